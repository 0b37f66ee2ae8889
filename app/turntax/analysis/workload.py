"""The Run and Swarm inputs that an agent's log holds."""

import math
from array import array
from dataclasses import dataclass
from itertools import count, filterfalse
from operator import mul
from statistics import fmean
from typing import NamedTuple

from turntax.analysis.growth import growth
from turntax.analysis.trace import AgentLog
from turntax.core.fields import DEFAULTS, FIELDS
from turntax.core.text.formats import counted

# A log is cut into pieces, within which the context only grows: at compactions, and where it falls by over this share.
DROP = 0.2
COMPACTION = ("window", "keep", "summary")
ONE_REQUEST = "The log holds only one request."


class Gaps(NamedTuple):
    """Some gaps between requests, and the seconds of those that the log times."""

    number: int
    seconds: float


@dataclass
class Workload:
    """What a log says about its agent. Each derivable link key is in `inputs`, or in `missing` with the reason."""

    inputs: dict[str, float]
    missing: dict[str, str]
    person_gaps: Gaps
    long_gaps: Gaps
    pieces: int
    notices: list[str]

    def applied(self, inputs: dict[str, float]) -> dict[str, float]:
        """The inputs with this log's own in their place. Compaction is on only if the log has it."""
        return {key: value for key, value in inputs.items() if key not in COMPACTION} | self.inputs


def piece_starts(log: AgentLog) -> list[int]:
    """The places of the requests that do not continue the one before."""
    contexts, kept = log.main.column("context"), 1 - DROP
    steps = zip(count(1), contexts, contexts[1:], log.main.column("compacted")[1:])
    return [0, *(turn for turn, before, context, compacted in steps if compacted or context < kept * before)]


def gap_kind(wait: float, tools: bool, person: bool, limit: float) -> str:
    """What came before a request: "person", "long", "tool", "untimed" (a tool), or "none"."""
    if person:
        return "person"
    if wait > limit:
        return "long"
    if not tools:
        return "none"
    return "untimed" if math.isnan(wait) else "tool"


def gaps_by_kind(log: AgentLog, limit: float) -> dict[str, Gaps]:
    """The gaps of each kind."""
    found = {kind: array("d") for kind in ("person", "long", "tool", "untimed", "none")}
    for wait, tools, person in zip(*map(log.main.column, ("wait", "tools", "person")), strict=True):
        found[gap_kind(wait, tools, person, limit)].append(wait)
    return {kind: Gaps(len(waits), sum(filterfalse(math.isnan, waits), 0.0)) for kind, waits in found.items()}


# Each function below gives its keys a number, or the reason why the log holds none.


def output_keys(log: AgentLog) -> dict[str, float | str]:
    """The turns, and their output's mean and spread."""
    outputs = log.main.column("output")
    mean = fmean(outputs)
    if not mean:
        return {"T": log.requests} | dict.fromkeys(("N", "tokens", "cv"), "The log counts no output tokens.")
    spread = math.sqrt(max(sum(map(mul, outputs, outputs)) / len(outputs) / mean**2 - 1, 0))
    keys: dict[str, float | str] = {"T": log.requests, "N": mean, "tokens": mean, "cv": spread}
    if log.requests == 1:
        keys["cv"] = ONE_REQUEST
    elif log.output_is_mean:
        keys["cv"] = "The log gives only the total of its output."
    return keys


def wait_keys(gaps: dict[str, Gaps], turns: int) -> dict[str, float | str]:
    """R and L, and the Swarm's think time: their product, the mean tool wait per turn."""
    tool, untimed = gaps["tool"].number, gaps["untimed"].number
    if tool:
        trips, mean = (tool + untimed) / turns, gaps["tool"].seconds / tool
        return {"R": trips, "L": mean, "think": trips * mean}
    if turns == 1:
        why = ONE_REQUEST
    elif untimed or gaps["none"].number > 1:
        why = "The log does not time the waits between requests."
    else:
        why = "Every gap came before a person's message or was over the limit."
    only_people = gaps["person"].number == turns - 1 > 0
    return {"R": 0.0 if only_people else why, "L": why, "think": why}


def cache_keys(log: AgentLog, starts: list[int]) -> dict[str, float | str]:
    """The cached share of the previous request's context, within the pieces."""
    cached = offered = 0
    counts = log.main.column("cached")
    for start in starts:
        counts[start] = -1
    for before, served in zip(log.main.column("context"), counts[1:], strict=False):
        if served >= 0:
            cached += min(served, before)
            offered += before
    return {"hit": cached / offered if offered else "No request that continues another has a cached count."}


def start_keys(log: AgentLog) -> dict[str, float | str]:
    """`cold`, where the log shows whether the first request prefilled most of its context."""
    first = log.main[0]
    return {"cold": float(2 * first.cached < first.context)} if first.cached >= 0 else {}


def summary_tokens(log: AgentLog, starts: list[int]) -> float | str:
    """The mean tokens written where a new piece starts. A drop that is no compaction writes none."""
    summaries, compacted = log.main.column("summary"), log.main.column("compacted")
    written = [summaries[start] for start in starts if compacted[start]]
    known = [tokens for tokens in written if not math.isnan(tokens)]
    if written and not known:
        return "The log marks compactions but does not hold their summaries."
    return fmean(known) * len(written) / (len(starts) - 1) if known else 0.0


def context_keys(log: AgentLog, starts: list[int]) -> dict[str, float | str]:
    """The starting context, its growth and its compaction."""
    keys: dict[str, float | str] = dict(growth(log.main.column("context"), starts))
    if len(starts) == log.requests:
        keys["D"] = ONE_REQUEST if log.requests == 1 else "No request continues the one before it."
    if "window" in keys:
        return keys | {"summary": summary_tokens(log, starts)}
    why = "The context never compacts or drops." if len(starts) == 1 else "The context does not grow between its drops."
    return keys | dict.fromkeys(COMPACTION, why)


def linkable(key: str, value: float) -> float:
    """A value at six digits, within its key's valid range."""
    return min(max(float(f"{value:.6g}"), float(FIELDS[key].low)), float(FIELDS[key].high))


def workload(log: AgentLog, gap: float = DEFAULTS["gap"]) -> Workload:
    """The inputs that a log holds, leaving out gaps before a person's message and gaps over `gap` seconds."""
    starts = piece_starts(log)
    gaps = gaps_by_kind(log, gap)
    keys = context_keys(log, starts) | output_keys(log) | wait_keys(gaps, log.requests) | cache_keys(log, starts)
    keys |= start_keys(log)
    found = {key: value for key, value in keys.items() if not isinstance(value, str)}
    inputs = {key: linkable(key, value) for key, value in found.items()}
    notices = [
        f"The log gives {key} = {value:,.10g}, outside what a link holds. The link has {inputs[key]:,.10g}."
        for key, value in found.items()
        if not FIELDS[key].low <= value <= FIELDS[key].high
    ]
    if gaps["tool"].number and gaps["untimed"].number:
        notices.append(f"Taken to last as long as the others: {counted(gaps['untimed'].number, 'untimed tool wait')}.")
    if abs(inputs["C0"] - log.context_first) > DROP * log.context_first and not notices:
        notices.append(f"C0 is where the fit to all requests starts. The first one had {log.context_first:,} tokens.")
    missing = {key: why for key, why in keys.items() if isinstance(why, str)}
    return Workload(inputs, missing, gaps["person"], gaps["long"], len(starts), notices)
