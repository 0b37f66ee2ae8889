"""What the logs made of JSON rows share, whether they hold a row a line or a list of rows in one document."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable

from turntax.analysis.trace import UNKNOWN, AgentLog, Requests, agent_log
from turntax.core.errors import InputError
from turntax.core.text.formats import counted
from turntax.readers.logs.fields import Row, parsed
from turntax.readers.logs.thread import Thread, Usage, with_usage

LONGEST_NAME = 100
# Every format's counts have one of these keys. A chat that only looks like an agent's log has none.
COUNT_KEYS = re.compile(r'oken(?:s|Count)": ?[\d{]'), re.compile(r'"usage": ?\{')
LINES_BEFORE_COUNTS = 1000  # after so many lines without such a key, none is parsed until one comes
UNREPORTED_CACHE = (
    "Every count of cached tokens is 0, which usually means that the server does not report them. "
    "The prefix cache is taken to work; set hit=0 if it did not."
)
# The tools, of all the agents, whose result is a person's answer.
QUESTIONS = (
    *("AskUserQuestion", "ExitPlanMode", "request_user_input", "question", "plan_exit"),
    *("ask_user", "ask_user_question", "exit_plan_mode", "ask_question", "ask_followup_question"),
)


def latest(times: Iterable[float]) -> float:
    """The last of the times that are known."""
    return max((time for time in times if not math.isnan(time)), default=UNKNOWN)


def has_only_zero_cache_counts(requests: Requests) -> bool:
    """Whether a log counts 0 for every use of a cache, as agents do when their server reports none."""
    cached = requests.column("cached")
    writes = any(requests.column("write_5m")) or any(requests.column("write_1h"))
    return max(cached[1:], default=-1) == 0 and cached[0] <= 0 and not writes


class RowReader(ABC):
    """Reads a log of JSON rows into threads. A format says which rows are its own, and what each one means."""

    name: str
    lack = ""  # why it held no request, where that can be told
    subagent = ""  # whose rows come next, in the formats that say so in a header

    def __init__(self) -> None:
        self.threads: dict[str, Thread] = {}
        self.places: dict[str, int] = {}  # by a request's name, its place in its thread
        self.homes: dict[str, Thread] = {}  # by a request's name, its thread, unless that is the main one
        self.models = {"": 0}  # each model's number
        self.left_out: set[str] = set()  # the names of the requests without an input count
        self.damaged = self.lines = 0
        self.has_counts = False
        self.unit = "line"  # what a notice calls a row

    @staticmethod
    @abstractmethod
    def recognises(row: Row) -> bool:
        """Whether a row, request or not, is of this format."""

    @abstractmethod
    def take(self, row: Row) -> None:
        """Note one row."""

    def skim(self, line: str) -> Row | None:
        """What matters of a row, where its start shows that without parsing the rest."""
        return None

    def thread(self, subagent: str = "") -> Thread:
        """A subagent's thread, or the main one for an empty name."""
        if subagent not in self.threads:
            self.threads[subagent] = Thread(bool(subagent))
        return self.threads[subagent]

    def model(self, name: str) -> int:
        """A model's place among those that the log has named."""
        return self.models.setdefault(name[:LONGEST_NAME], len(self.models))

    def record(self, thread: Thread, name: str, usage: Usage, ended: float) -> None:
        """Add a request, or complete the one of this name. One without input is left out, unless a later row has it."""
        if name in self.places:
            self.complete(name, usage, ended)
        elif not usage.context:
            self.left_out.add(name or f"unnamed {len(self.left_out)}")
        else:
            if name:
                self.places[name] = len(thread.requests)
                if thread.subagent:
                    self.homes[name] = thread
                self.left_out.discard(name)
            thread.add(thread.upcoming(), usage)
            thread.lasted_until(ended)

    def complete(self, name: str, usage: Usage, ended: float) -> None:
        """Note a further row of a request, which may have fuller counts."""
        thread, place = self.homes.get(name) or self.thread(), self.places[name]
        known = thread.requests[place]
        if usage.output > known.output or usage.context > known.context:
            fuller = with_usage(known, usage) if usage.context else known
            thread.requests[place] = fuller._replace(output=max(usage.output, known.output))
        if place == len(thread.requests) - 1:  # a resumed session may write earlier requests again
            thread.lasted_until(ended)

    def record_aside(self, name: str, usage: Usage) -> None:
        """Add a request that is billed but is no turn of the run, such as one that wrote a summary."""
        if usage.context or usage.output:
            self.record(self.thread("aside"), name, usage, UNKNOWN)

    def read(self, block: str) -> None:
        """Note the rows of some whole lines. Lines that neither start nor end as JSON are noise."""
        self.has_counts = self.has_counts or any(key.search(block) for key in COUNT_KEYS)
        if self.lines > LINES_BEFORE_COUNTS and not self.has_counts:
            return
        lines = block.split("\n")
        self.lines += len(lines)
        for place, line in enumerate(lines, 1):
            if (line := line.lstrip(" \t\ufeff")).startswith("{"):
                # Only the file's last line lacks a line end, and only parsing shows whether it is cut off.
                row = self.skim(line) if place < len(lines) and line.endswith("}") else None
                self.note(parsed(line) if row is None else row)
            elif line.endswith("}"):
                self.damaged += 1

    def read_document(self, head: Row, rows: list[Row]) -> None:
        """Note a document's rows. Its `head` is the object around them, if any."""
        self.unit = "message"
        for row in rows:
            self.note(row)

    def note(self, row: Row | None) -> None:
        """Take a row, or count it as damaged."""
        try:
            if row:
                self.take(row)
        except InputError:  # a limit, not damage
            raise
        except (ValueError, OverflowError):
            row = None
        if row is None:
            self.damaged += 1

    def notices(self) -> list[str]:
        """What was skipped or left out."""
        said = []
        if self.damaged:
            said.append(f"Skipped {counted(self.damaged, 'cut-off or damaged ' + self.unit)}.")
        if self.left_out:
            said.append(f"Left out {counted(len(self.left_out), 'request')} that failed or had no input count.")
        return said

    def finish(self) -> AgentLog | None:
        """The log, if it held a request. In a file of only subagents, the one with the most requests is the run."""
        threads = [thread for thread in self.threads.values() if thread.requests]
        if not threads:
            return None
        main = max(threads, key=lambda thread: (not thread.subagent, len(thread.requests)))
        notices = self.notices()
        if has_only_zero_cache_counts(main.requests):
            notices.append(UNREPORTED_CACHE)
            for place in range(1, len(main.requests)):
                main.requests[place] = main.requests[place]._replace(cached=-1)
        if main.subagent:
            notices.append("This is a subagent's log.")
        log = agent_log(self.name, main.requests, [each.requests for each in threads if each is not main], notices)
        log.models = list(self.models)
        return log
