"""What a CSV of requests leaves unsaid and its numbers show: rows of totals, units, order and waits."""

import math
from array import array
from collections.abc import Sequence
from itertools import chain, pairwise, repeat

from turntax.analysis.trace import UNKNOWN, Requests
from turntax.core.text.formats import counted
from turntax.readers.logs.clock import DAY

ROUNDING = 1.0  # seconds by which rounded times can make requests overlap
# A duration over its output tokens. Below QUICKEST it cannot be milliseconds; above SLOWEST it is hardly seconds.
QUICKEST, SLOWEST = 0.3, 3.0
LONG_REQUEST = 300  # seconds


class Tally:
    """The sums of some rows' contexts and outputs."""

    rows = context = output = 0

    def add(self, row: tuple[int, int]) -> None:
        self.rows, self.context, self.output = self.rows + 1, self.context + row[0], self.output + row[1]

    def is_sum(self, row: tuple[int, int], least: int) -> bool:
        """Whether a row holds these sums, and they are of at least so many rows."""
        return row[0] == self.context and row[1] == self.output and self.rows >= least

    def is_mean(self, row: tuple[int, int]) -> bool:
        """Whether a row holds the means, rounded either way."""
        return self.rows > 1 and max(abs(row[0] - self.context / self.rows), abs(row[1] - self.output / self.rows)) < 1


def total_rows(rows: Requests, unlabelled: set[int]) -> set[int]:
    """The places of the rows that sum up the others: all of them, or those since the last such row.

    Two rows can add up to a third by chance, so there it must also be `unlabelled`, as a row of means must.
    """
    contexts, outputs = rows.column("context"), rows.column("output")
    if len(rows) > 3 and (2 * contexts[0], 2 * outputs[0]) == (sum(contexts), sum(outputs)):
        return {0}
    found, whole, section = set(), Tally(), Tally()
    for place, row in enumerate(zip(contexts, outputs, strict=True)):
        least = 2 if place in unlabelled else 3
        if whole.is_sum(row, least) or section.is_sum(row, least) or (place in unlabelled and whole.is_mean(row)):
            found.add(place)
            section = Tally()
        else:
            whole.add(row)
            section.add(row)
    return found


def mostly_overlap(starts: Sequence[float], durations: Sequence[float]) -> bool:
    """Whether most requests, in order of time, would start before the last had ended."""
    timed = sorted(each for each in zip(starts, durations, strict=True) if not math.isnan(sum(each)))
    overlaps = sum(after - start < duration - ROUNDING for (start, duration), (after, _) in pairwise(timed))
    return 2 * overlaps > len(timed) - 1 > 0


def are_milliseconds(starts: Sequence[float], durations: Sequence[float], outputs: Sequence[int]) -> bool:
    """Whether durations make sense only as milliseconds: as seconds they would overlap, or be far too slow."""
    total = sum(duration for duration in durations if duration > 0)
    pace = total / max(sum(outputs), 1)
    too_slow = pace > SLOWEST and total > LONG_REQUEST * len(durations)
    return too_slow or (pace > QUICKEST and mostly_overlap(starts, durations))


def in_sequence(rows: Requests, starts: Sequence[float], durations: Sequence[float], notices: list[str]) -> Requests:
    """The rows in order of time, each with the wait since the one before it ended."""
    # Clock times without a date start again at midnight, so their rows keep their order.
    passes_midnight = max(starts) < DAY and any(after < before - DAY / 2 for before, after in pairwise(starts))
    order: Sequence[int] = range(len(rows))
    is_shuffled = any(after < before for before, after in pairwise(starts))
    if is_shuffled and not passes_midnight and math.isfinite(sum(starts)):
        order = sorted(order, key=starts.__getitem__)
    waits = array("d", (starts[j] - starts[i] - durations[i] for i, j in pairwise(order)))
    ends = (starts[j] + (durations[j] if durations[j] > 0 else 0.0) for j in order)
    steps = array("d", (after - before for before, after in pairwise(ends)))
    if passes_midnight:
        waits = array("d", (wait + DAY if wait < -DAY / 2 else wait for wait in waits))
        steps = array("d", (step % DAY for step in steps))
    if overlaps := sum(wait < -ROUNDING for wait in waits):
        notices.append(
            f"No wait is known for {counted(overlaps, 'request')} that started before the last had ended. "
            "Time must be a request's start, and duration its seconds."
        )
    return Requests.of_columns(
        **{name: map(rows.column(name).__getitem__, order) for name in ("context", "output", "cached")},
        wait=chain([0.0], (max(wait, 0.0) if wait >= -ROUNDING else UNKNOWN for wait in waits)),
        tools=chain([False], repeat(True)),
        seconds=chain([durations[order[0]]], steps),
    )
