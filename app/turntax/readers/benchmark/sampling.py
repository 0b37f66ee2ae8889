"""Which readers a long text is worth giving to. They go line by line, which is slow, so each is tried on samples."""

import re
from collections.abc import Callable, Iterator

from turntax.readers.benchmark.columns import column_series
from turntax.readers.benchmark.objects import object_sheets
from turntax.readers.benchmark.records import table_sheets
from turntax.readers.benchmark.timings import timing_series
from turntax.readers.benchmark.tools import measurements
from turntax.readers.table import plain_lines

OPENING = 100_000  # characters: a text up to this long goes to every reader, and a spreadsheet has to start within them
SAMPLES, REACH = 4, 4000  # the places that are tried for each mark, and the characters on either side of one

# What the tools print near a speed. Each pattern starts with plain letters, which `re` finds quickly.
TEST_NAME = r"tg(?<![\w+/]tg)\d+ *[|@\t]"
ROW_MARKS = (TEST_NAME, r"_(?:TG t/s|s_mean|ts(?<=avg_ts)|tg(?<=speed_tg))")
TIMING_MARKS = (r"eval(?: rate: +[\d.,]+ tok| time = +[\d.,]+ ms / +\d+ runs)", r"Generation: [\d.,]+ t", "ion_tps=")
# The JSON of llama-benchy and of Ollama can be too long for a sample. These keys are theirs alone.
BENCHY_REPORT, OLLAMA_REPLY = '"tg_throughput":', re.compile(r'"eval_count": ?\d+,\s*"eval_duration"')


def samples(text: str, mark: str) -> Iterator[str]:
    """The text around the first few places that have a mark."""
    pattern, end = re.compile(mark), 0
    for _ in range(SAMPLES):
        if not (found := pattern.search(text, end)):
            return
        end = found.end() + REACH
        yield text[max(found.start() - REACH, 0) : end]


def any_sample(text: str, marks: tuple[str, ...], holds_speed: Callable[[list[str]], bool]) -> bool:
    """Whether the lines around some mark hold a speed."""
    return any(holds_speed(plain_lines(sample)) for mark in marks for sample in samples(text, mark))


def may_hold_rows(text: str) -> bool:
    """Whether a text may hold a benchmarking tool's rows, as a table or as JSON."""

    def holds_speed(lines: list[str]) -> bool:
        sheets = table_sheets(lines, [])[0] + object_sheets("\n".join(lines), [])
        return any(measurements(sheets, []))

    return len(text) <= OPENING or BENCHY_REPORT in text or any_sample(text, ROW_MARKS, holds_speed)


def may_hold_timings(text: str) -> bool:
    """Whether a text may hold the timings that follow a reply."""

    def holds_speed(lines: list[str]) -> bool:
        return bool(timing_series(lines, [], beside_table=False))

    return len(text) <= OPENING or bool(OLLAMA_REPLY.search(text)) or any_sample(text, TIMING_MARKS, holds_speed)


def may_hold_columns(text: str) -> bool:
    """Whether a text may hold a spreadsheet of speeds, usable or not."""
    notices: list[str] = []
    return len(text) <= OPENING or bool(column_series(plain_lines(text[:OPENING]), notices, pairs=False) or notices)
