"""The rows that the tools print as JSON or SQL."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from turntax.readers.benchmark.limits import MOST_ROWS, check_rows
from turntax.readers.benchmark.records import CUT_OFF, Record, Sheet
from turntax.readers.nesting import json_at

SPEED_KEY = re.compile(r'"(?:avg_ts|speed_tg)"\s*:')
OBJECT = re.compile(r'\{\s*+"\w++"\s*+:')
INSERT = re.compile(r"INSERT INTO \w+ \(([\w, ]{1,5000})\) VALUES \(('.{0,20000})")
MOST_BRACES = 200  # between the start of an object and the key that it is found by
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)  # as a CSV would hold them


def object_sheets(text: str, notices: list[str]) -> list[Sheet]:
    """A sheet for all flat rows, and one for each of llama-benchy's reports."""
    sheets = [
        list(objects_with(SPEED_KEY, text, notices)),
        list(inserted_rows(text, notices)),
        *benchy_reports(text, notices),
    ]
    return [Sheet(rows, {}) for rows in sheets if rows]


def objects_with(key: re.Pattern[str], text: str, notices: list[str]) -> Iterator[Record]:
    """Each JSON object that has a key. Decoding them one by one survives log lines between them and a missing end."""
    places = [found.start() for found in islice(key.finditer(text), 2 * MOST_ROWS)]
    line, count = 1, 0
    for before, place, after in zip([0, *places], places, [*places[1:], len(text)], strict=False):
        line += text.count("\n", before, place)
        if fields := enclosing_object(text[before:after], place - before):
            check_rows(count := count + 1)
            yield Record(line, {name: cell if type(cell) is str else as_cell(cell) for name, cell in fields.items()})
    broken, last = len(places) - count, text.rfind("{")
    if places and OBJECT.match(text, last) and "}" not in text[last:]:
        notices.append(CUT_OFF)
        if last < places[-1]:  # it was counted among the broken
            broken -= 1
    if broken:
        notices.append(f"Results skipped because they are not valid JSON: {broken:,}.")


def enclosing_object(text: str, place: int) -> dict[str, object] | None:
    """The innermost JSON object around a place in a text. Other objects, and braces in strings, may come between."""
    opening = place
    for _ in range(MOST_BRACES):
        if (opening := text.rfind("{", 0, opening)) < 0:
            break
        if OBJECT.match(text, opening):
            with suppress(ValueError):
                fields, end = json_at(text, opening, DECODER)
                if end > place:
                    return dict(fields)
    return None


def as_cell(value: object) -> str:
    """A JSON value as the same tool's CSV would hold it."""
    return str(int(value)) if isinstance(value, bool) else value if isinstance(value, str) else ""


def inserted_rows(text: str, notices: list[str]) -> Iterator[Record]:
    """The statements of llama-bench's SQL."""
    line, start = 1, 0
    for count, found in enumerate(INSERT.finditer(text), 1):
        names = found[1].replace(" ", "").split(",")
        if "avg_ts" not in names:
            return
        check_rows(count)
        line, start = line + text.count("\n", start, found.start()), found.start()
        values, closed, _ = found[2].rpartition("')")
        cells = next(csv.reader([values + "'"], quotechar="'", skipinitialspace=True))
        if closed and len(cells) == len(names):
            yield Record(line, dict(zip(names, cells, strict=True)))
        else:
            notices.append(f"Line {line} does not have a value for each of its columns, and was skipped.")


def benchy_reports(text: str, notices: list[str]) -> Iterator[list[Record]]:
    """llama-benchy's JSON reports, as the rows of their tables. Reading stops at a damaged one."""
    end, line = 0, 1
    last = text.rfind('"tg_throughput"')
    while end < last and (start := OBJECT.search(text, end)):
        line += text.count("\n", end, start.start())
        try:
            report, end = json_at(text, start.start(), DECODER)
            rows = list(benchy_rows(report, line)) if "benchmarks" in report else []
        except (ValueError, KeyError, TypeError, AttributeError):
            notices.append("A llama-benchy report is cut off or altered. Paste it whole, or its table.")
            return
        line += text.count("\n", start.start(), end)
        yield rows


def benchy_rows(report: dict[str, Any], line: int) -> Iterator[Record]:
    """A prompt row and a generation row for each run in a report."""
    for run in report["benchmarks"]:
        for kind, size in (("pp", "prompt_size"), ("tg", "response_size")):
            name = f"ctx_{kind}" if run.get("is_context_prefill_phase") else f"{kind}{run[size]}"
            test = f"{name} @ d{run['context_size']} (c{run['concurrency']})"
            speed = as_cell((run[f"{kind}_throughput"] or {}).get("mean"))
            yield Record(line, {"model": as_cell(report.get("model")), "test": test, "t/s": speed, "ttfr (ms)": ""})
