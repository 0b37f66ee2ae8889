"""One context's timeline: the model writes, tools or a person answer, and the model writes again."""

from typing import NamedTuple

from turntax.analysis.trace import UNKNOWN, Request, Requests

CHARACTERS_PER_TOKEN = 4


class Usage(NamedTuple):
    """The counts of one request, as in Request."""

    context: int
    output: int
    cached: int
    write_5m: int = 0
    write_1h: int = 0
    model: int = 0


def with_usage(request: Request, usage: Usage) -> Request:
    """A request with these counts in place of its own."""
    return Request._make(usage[:3] + request[3:9] + usage[3:])  # several times quicker than `_replace`


def summary_tokens(text: str) -> float:
    """About how many tokens a summary took, where a log holds only its text; UNKNOWN without the text."""
    return len(text) / CHARACTERS_PER_TOKEN or UNKNOWN


def share(total: int, count: int, place: int) -> int:
    """One of `count` nearly equal whole numbers that add up to a total."""
    return (total + place) // count


class Thread:
    """One context's requests, and what has happened since the model last wrote."""

    def __init__(self, subagent: bool) -> None:
        self.subagent = subagent
        self.requests = Requests()
        self.compacted, self.summary = False, UNKNOWN
        self.ended = self.ended_before = UNKNOWN  # when the last request ended, and the one before it
        self.wrote(UNKNOWN)

    def wrote(self, time: float) -> None:
        """Note output from the model. A tool that finished before it kept nobody waiting."""
        self.written, self.answered = time, UNKNOWN
        self.tools = self.person = False

    def lasted_until(self, time: float) -> None:
        """Note output that belongs to the last request recorded."""
        self.wrote(time)
        self.ends_at(time)

    def ends_at(self, time: float) -> None:
        """Move the end of the last request recorded."""
        self.ended = time
        self.requests.set_seconds(max(time - self.ended_before, 0.0))

    def received(self, time: float, person: bool) -> None:
        """Note a tool's result or a person's message. The wait runs to the last of them, so parallel calls overlap."""
        self.answered = time
        self.person |= person
        self.tools |= not person

    def compact(self, summary: float = UNKNOWN) -> None:
        """Note a compaction before the next request, and the tokens written for it beyond the requests' output."""
        self.compacted, self.summary = True, summary

    def upcoming(self) -> Request:
        """The gap before a request that starts now, with its tokens still to be filled in."""
        if not self.requests:
            self.ended = self.answered  # the run starts with its first prompt
            return Request(0, 0, wait=0.0)
        wait = max(self.answered - self.written, 0.0)  # UNKNOWN comes through max in this order
        return Request(0, 0, -1, wait, self.tools, self.person, self.compacted, self.summary)

    def add(self, gap: Request, usage: Usage) -> None:
        """Record a request that followed this gap."""
        self.requests.append(with_usage(gap, usage))
        self.ended_before = self.ended
        self.compacted, self.summary = False, UNKNOWN
