"""Benchmark output, as people paste it, to one series for each model and setting."""

import re
from typing import NamedTuple

from turntax.analysis.series import Series
from turntax.core.errors import InputError
from turntax.readers.benchmark.columns import column_series
from turntax.readers.benchmark.grouping import grouped
from turntax.readers.benchmark.limits import check_length
from turntax.readers.benchmark.objects import object_sheets
from turntax.readers.benchmark.records import table_sheets
from turntax.readers.benchmark.sampling import OPENING, TEST_NAME, may_hold_columns, may_hold_rows, may_hold_timings
from turntax.readers.benchmark.timings import SKIPPED, timing_series
from turntax.readers.benchmark.tools import measurements
from turntax.readers.table import plain_lines

MOST_NOTICES = 8


class Benchmark(NamedTuple):
    """The series in a text, in its order, and what was skipped or assumed in reading them."""

    series: list[Series]
    notices: list[str]


def read_benchmark(text: str) -> Benchmark | None:
    """The benchmark in a text; None where there is none, and InputError where it is ambiguous or unusable."""
    has_rows, has_timings, has_columns = may_hold_rows(text), may_hold_timings(text), may_hold_columns(text)
    if not (has_rows or has_timings or has_columns):
        return None
    check_length(text)
    lines = plain_lines(text)
    notices: list[str] = []
    sheets, taken = table_sheets(lines, notices) if has_rows else ([], set())
    objects = object_sheets("\n".join(lines), notices) if has_rows else []
    series = grouped(measurements(sheets + objects, notices), notices)
    if series:  # what a tool printed is not read again as a spreadsheet
        for position in taken:
            lines[position - 1] = ""
    if has_timings:
        series += timing_series(lines, notices, beside_table=bool(series))
    if has_columns:
        said: list[str] = []
        columns = column_series(lines, said, pairs=not series and len(text) <= OPENING)
        # A spreadsheet with a "test" column has been tried as a tool's table, in vain.
        notices = said if columns and sheets and not series else notices + said
        series += columns
    if series:
        return Benchmark(series, abridged(notices))
    if cause := next((said for said in notices if said != SKIPPED["server"]), ""):  # that log has its own reader
        raise InputError(f"This benchmark holds no usable generation speed. {cause}")
    if has_rows and any(re.search(TEST_NAME, line) for line in lines if line.startswith("|")):
        raise InputError(
            "These benchmark rows have no header that names test and t/s. Paste llama-bench's whole table."
        )
    return None


def abridged(notices: list[str]) -> list[str]:
    """The first few different notices, and a count of the rest."""
    different = list(dict.fromkeys(notices))
    rest = len(different) - MOST_NOTICES
    return different if rest <= 1 else [*different[:MOST_NOTICES], f"{rest:,} more notices are not shown."]
