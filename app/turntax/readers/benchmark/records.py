"""Find the tools' tables among log lines and prose, and give each row as named cells."""

import math
import re
from typing import NamedTuple

from turntax.readers.benchmark.cells import TOKENS_PER_SECOND, leading, unit_in
from turntax.readers.benchmark.headings import TEST
from turntax.readers.benchmark.limits import check_rows
from turntax.readers.benchmark.surroundings import note
from turntax.readers.table import Header, decimal_mark, header_in, is_blank, reading, split

SIGNATURES = (
    {"test_name", "t_s_mean"},
    {"n_gen", "avg_ts"},
    {"n_kv", "s_tg t/s"},
    {"n_kv", "speed_tg"},
)
SWEEP_RESULTS = ["n_kv", "t_pp s", "s_pp t/s", "t_tg s", "s_tg t/s"]
SWEEP_COLUMNS = {7: ["pp", "tg", *SWEEP_RESULTS], 10: ["pp", "tg", "b", *SWEEP_RESULTS, "t s", "s t/s"]}
MAYBE_HEADER = re.compile(r"t/s|tok\w*/s|tps|per sec|avg_ts|t_s_mean|speed_tg")
WITH_SPREAD = re.compile(r"[\d.,]+ ?[^\d., ]")
SIZE, CACHE_TYPE = re.compile(r"[\d.,]+ [GM]iB"), re.compile(r"b?f16|f32|i?q\d_\w+")
FRACTION = re.compile(r"\d[.,]\d")  # a row of results has one
CUT_OFF = "The last line is cut off, and was skipped."


class Record(NamedTuple):
    """One row or object."""

    line: int
    cells: dict[str, str]


class Sheet(NamedTuple):
    """The records that were printed together, and what the lines around them say."""

    rows: list[Record]
    facts: dict[str, str]
    decimal: str = "."


def is_header(names: list[str]) -> bool:
    """Whether these columns are those of a known tool."""
    named_tests = "test" in names and any(unit_in(name) == TOKENS_PER_SECOND for name in names)
    return named_tests or any(signature.issubset(names) for signature in SIGNATURES)


def side_by_side(line: int, cells: dict[str, str]) -> list[Record]:
    """A row's record, or one for each column of a comparison such as "t/s (before)" and "t/s (after)"."""
    if "test" not in cells or "t/s" in cells or "t/s (total)" in cells:
        return [Record(line, cells)]
    speeds = [name for name in cells if unit_in(name) == TOKENS_PER_SECOND]
    return [Record(line, cells | {"t/s": cells[name], "column": name}) for name in speeds]


def lost_sweep_header(line: str) -> Header | None:
    """The header of a row of llama-sweep-bench or llama-batched-bench, known by its prompt's tokens ÷ time = speed."""
    names = SWEEP_COLUMNS.get(line.count("|") - 1, [])
    values = [reading(cell, ".") or 0 for cell in split(line, "|")] if names else []
    if not names or len(values) != len(names):
        return None
    row = dict(zip(names, values, strict=True))
    is_row = row["pp"] > 0 and math.isclose(row["pp"] * row.get("b", 1), row["t_pp s"] * row["s_pp t/s"], rel_tol=0.02)
    return Header("|", names) if is_row else None


def lost_header(line: str) -> Header | None:
    """The header of a row of llama-bench or llama-benchy that was pasted without it, as far as the row shows it."""
    separator = "|" if "|" in line else "\t"
    cells = split(line, separator) if separator in line and ("tg" in line or "pp" in line) else []
    at = next((at for at, cell in enumerate(cells[:-1]) if len(cell) > len("tg") and TEST.fullmatch(cell)), None)
    if at is None:
        return None
    is_bench, results = at > 3 and bool(SIZE.fullmatch(cells[1])), len(cells) - at - 1
    is_benchy = at == 1 and results > 3
    has_speed = is_bench or WITH_SPREAD.match(cells[at + 1])
    if not has_speed or not (results == 1 or is_benchy):
        return None
    known = ["model", "size", "params", "backend"] if is_bench else ["model"]
    names = (known + [f"column {place + 1}" for place in range(len(known), at)])[:at]
    caches = (place for place in range(len(known), at) if CACHE_TYPE.fullmatch(cells[place]))
    for place, name in zip(caches, ("type_k", "type_v"), strict=False):
        names[place] = name
    names += ["test", "t/s"]
    if is_benchy:
        names += [f"result {place} (ms)" for place in range(results - 2)] + ["ttfr (ms)"]
    return Header(separator, names)


def table_sheets(lines: list[str], notices: list[str]) -> tuple[list[Sheet], set[int]]:
    """A sheet for each table, and the numbers of the lines that they take up. Log lines may come between rows."""
    sheets: list[tuple[Header, list[Record], dict[str, str]]] = []
    header, framed = None, False
    taken: set[int] = set()
    rows: list[Record] = []
    above: dict[str, str] = {}  # the facts of the table above the current line
    below: dict[str, str] = {}  # and of the table that comes next
    last = next((position for position in range(len(lines), 0, -1) if lines[position - 1].strip("`\t")), 0)
    for position, line in enumerate(lines, 1):
        if not line or line.startswith(("{", '[{"', "INSERT INTO")):
            continue
        stated = header_in(line, is_header) if MAYBE_HEADER.search(line.lower()) else None
        cells = row_cells(line, header, framed) if header and header.separator in line else []
        in_table = header and (len(cells) == len(header.names) or position - 1 in taken)
        if found := stated or (None if in_table else lost_header(line) or lost_sweep_header(line)):
            header, framed, rows = found, line.endswith("|"), []
            above, below = below, {}
            sheets.append((header, rows, above))
            cells = [] if stated else row_cells(line, header, framed)
        taken.add(position)
        if stated:
            continue
        if cells and is_blank(cells):
            if rows and "--" in line and line.startswith("|"):  # the rule of some other table
                header = None
                if not FRACTION.search(lines[position - 2]):  # that table's header
                    taken.discard(position - 1)
                    rows[:] = [row for row in rows if row.line < position - 1]
        elif header and len(cells) == len(header.names):
            rows += side_by_side(position, dict(zip(header.names, cells, strict=True)))
            check_rows(len(taken) - 2 * len(sheets))
        elif header and position == last and (line.startswith(("|", '"')) or 2 * len(cells) > len(header.names)):
            notices.append(CUT_OFF)
        elif header and 2 * len(cells) > len(header.names) and FRACTION.search(line):
            notices.append(f"Line {position} does not have the header's {len(header.names)} cells, and was skipped.")
        else:
            taken.discard(position)
            note(line, above, below)
    if sheets and not any(rows for _, rows, _ in sheets):
        notices.append("The table has a header and no whole rows.")
    return [Sheet(rows, facts, sheet_decimal(header, rows)) for header, rows, facts in sheets], taken


def row_cells(line: str, header: Header, framed: bool) -> list[str]:
    """A line's cells, without one that may be cut short."""
    cells = split(line, header.separator)
    if framed and not line.rstrip().endswith("|") and cells and not WITH_SPREAD.match(cells[-1]):
        return cells[:-1]
    spare = len(cells) - len(header.names)
    if spare > 0 and "ot" in header.names:  # llama-bench prints a tensor override's bars unescaped
        at = header.names.index("ot")
        cells[at : at + spare + 1] = ["|".join(cells[at : at + spare + 1])]
    return cells


def sheet_decimal(header: Header, rows: list[Record]) -> str:
    """The decimal mark of a table's speeds."""
    speeds = [name for name in header.names if MAYBE_HEADER.search(name)]
    return decimal_mark((leading(row.cells[name])[0] for row in rows for name in speeds), header.separator)
