"""An agent's log reduced to numbers: one record for each model call."""

import math
import struct
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, repeat
from typing import Any, NamedTuple

from turntax.analysis.series import Series
from turntax.core.errors import InputError
from turntax.core.fields import DEFAULTS
from turntax.core.text.formats import counted

MOST_REQUESTS = 500_000  # the page sums them up in one step, which must stay short
MOST_TOKENS = 1_000_000_000  # a larger count is damage, not a request
FASTEST = 20_000  # tokens a second, beyond any agent's run
UNKNOWN = math.nan
CODES = "iiid???fdiii"  # of the fields of Request
RECORD = struct.Struct("=" + CODES)


class Request(NamedTuple):
    """One model call, and what came between it and the call before."""

    context: int
    output: int
    cached: int = -1  # negative where the log does not say
    wait: float = UNKNOWN  # seconds off the model
    tools: bool = False  # the wait was for tools; parallel calls make one wait
    person: bool = False  # the wait ended with a person's message
    compacted: bool = False
    summary: float = UNKNOWN  # tokens written for that compaction, beyond the output of logged requests
    seconds: float = UNKNOWN  # from the end of the call before (for the first, its own start) to this one's end
    write_5m: int = 0  # tokens of the context that were written to a provider's cache, at its usual lifetime
    write_1h: int = 0
    model: int = 0  # its place in the log's `models`


SECONDS_AT = struct.calcsize("=" + CODES[: Request._fields.index("seconds")])


class Billed(NamedTuple):
    """One model call as a provider charges it. The four kinds of input add up to its context."""

    model: str  # as the log writes it, or empty: look it up, but never show it
    input: int
    read: int
    write_5m: int
    write_1h: int
    output: int


class Requests:
    """The requests of one context in order, packed so that each takes 47 bytes."""

    def __init__(self, requests: Iterable[Request] = ()) -> None:
        self._packed = bytearray()
        for request in requests:
            self.append(request)

    @classmethod
    def of_columns(cls, **columns: Iterable[float]) -> "Requests":
        """The requests with these values in the named fields, and the defaults in the others."""
        requests = cls()
        fields = [columns.get(name, repeat(default)) for name, default in Request(0, 0)._asdict().items()]
        for record in map(RECORD.pack, *fields):
            requests._packed += record
        return requests

    def __len__(self) -> int:
        return len(self._packed) // RECORD.size

    def __iter__(self) -> Iterator[Request]:
        return map(Request._make, RECORD.iter_unpack(self._packed))

    def __getitem__(self, index: int) -> Request:
        return Request._make(RECORD.unpack_from(self._packed, index * RECORD.size))

    def __setitem__(self, index: int, request: Request) -> None:
        RECORD.pack_into(self._packed, index * RECORD.size, *request)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Requests) and self._packed == other._packed

    def column(self, name: str) -> "array[Any]":
        """One field of every request, copied without a loop over them."""
        place = Request._fields.index(name)
        code = CODES[place].replace("?", "B")
        start, width = struct.calcsize("=" + CODES[:place]), struct.calcsize(code)
        cells = bytearray(len(self) * width)
        for byte in range(width):
            cells[byte::width] = self._packed[start + byte :: RECORD.size]
        return array(code, cells)

    def set_seconds(self, seconds: float) -> None:
        """Change the last request's `seconds`."""
        struct.pack_into("=d", self._packed, SECONDS_AT - RECORD.size, seconds)

    def append(self, request: Request) -> None:
        """Add a request at the end."""
        if len(self._packed) >= MOST_REQUESTS * RECORD.size:
            raise InputError(f"The log holds more than the limit of {MOST_REQUESTS:,} requests. Read a part of it.")
        self._packed += RECORD.pack(*request)


@dataclass
class AgentLog:
    """The main context's requests, at least one. The others, such as subagents', are only counted and billed."""

    format: str
    main: Requests
    others: list[Requests] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    series: list[Series] = field(default_factory=list)
    models: list[str] = field(default_factory=lambda: [""], repr=False)
    output_is_mean: bool = False  # the log gives only totals of output, which its requests share equally
    prefill_gives_token: bool = False  # its series time a reply from the first token on, which the prefill made

    @property
    def subagent_requests(self) -> int:
        return sum(map(len, self.others))

    @property
    def requests(self) -> int:
        return len(self.main)

    @property
    def context_first(self) -> int:
        return self.main[0].context

    @property
    def context_last(self) -> int:
        return self.main[-1].context

    @cached_property
    def output_tokens(self) -> int:
        return sum(self.main.column("output"))

    @property
    def billed(self) -> Iterator[Billed]:
        """Every request that the log counts, once, whatever its context."""
        for each in chain(self.main, *self.others):
            read = max(each.cached, 0)
            plain = max(each.context - read - each.write_5m - each.write_1h, 0)
            yield Billed(self.models[each.model], plain, read, each.write_5m, each.write_1h, each.output)

    def elapsed(self, gap: float = DEFAULTS["gap"]) -> float | None:
        """The run's real seconds, without waits for a person or of over `gap`. None if most requests are untimed."""
        total, timed = 0.0, 0
        for seconds, wait, person in zip(*map(self.main.column, ("seconds", "wait", "person")), strict=True):
            if math.isnan(seconds):
                continue
            timed += 1
            # Where the log does not time the wait by itself, all of the time could be time away.
            idle = seconds if math.isnan(wait) else wait
            total += max(seconds - idle, 0.0) if person or idle > gap else seconds
        # Some converters stamp every step with the time of the conversion.
        return total if 2 * timed > self.requests and total > self.output_tokens / FASTEST else None


def agent_log(name: str, main: Requests, others: list[Requests], notices: list[str]) -> AgentLog:
    """A log of the main context, with a notice for the requests that were kept apart from it."""
    apart = sum(map(len, others))
    if apart:
        notices = [f"Kept apart: {counted(apart, 'request')} of subagents or other contexts.", *notices]
    return AgentLog(name, main, others, notices)
