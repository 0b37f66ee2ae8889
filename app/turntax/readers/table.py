"""Spreadsheet or Markdown text to a header and rows, and cells to numbers."""

import csv
import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

from turntax.core.errors import InputError
from turntax.core.text import spelling

SEPARATORS = ("|", "\t", ";", ",", "  ", " ")
LONGEST_ROW = 100_000  # characters; the csv module refuses cells not much longer
LIKELY_POINT, UNKNOWN = "likely point", "unknown"  # decimal marks where no cell shows one
COLOUR = re.compile(r"\x1b(?:\[[0-9;?]{0,30}[A-Za-z]|[()][A-Z0-9])")  # tput's reset also selects a character set
MARGIN = "> \ufeff\u00a0"  # quoting and indentation; a tab may be an empty first cell
MARKUP = re.compile(r"\*\*|`|</?(?:b|i|u|em|strong|code)>|\\(?=[_~*])")
CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
JSON_KEY = re.compile(r'" ?:')
COMMON = re.compile(r"[0-9]{1,15}(?:\.(?:[0-9]{1,2}|[0-9]{4,20}))?")  # most cells; they have one reading
NUMBER = re.compile(r"([-+]?)([\d.,_' ]+)([eE][-+]?\d+)?")


class Row(NamedTuple):
    """The cells of one line, its number in the text, and the last line above it that had only one cell."""

    line: int
    cells: list[str]
    title: str = ""

    def cell(self, column: int) -> str:
        """The cell in a column, empty where the row stops short."""
        return self.cells[column] if column < len(self.cells) else ""


class Header(NamedTuple):
    """A table's column names, in lower case, and what separates its cells."""

    separator: str
    names: list[str]


class Table(NamedTuple):
    """A header and the rows below it."""

    header: Header
    rows: list[Row]


def plain_lines(text: str) -> list[str]:
    """A text's lines, without terminal colours, quoting or indentation."""
    text = COLOUR.sub("", text).replace("│", "|").replace("┃", "|").replace("\r\n", "\n").replace("\r", "\n")
    return [line.lstrip(MARGIN).rstrip(" ") for line in text.split("\n")]


def split(line: str, separator: str) -> list[str]:
    """The cells of a line; none where it is too long to be a row."""
    if len(line) > LONGEST_ROW:
        return []
    if "*" in line or "`" in line or "<" in line or "\\" in line:
        line = MARKUP.sub("", line)
    if separator == "|":
        cells = line.strip().split("|")
        if not cells[-1]:  # a framed row, perhaps behind a log's prefix
            cells = cells[1:-1]
        elif not cells[0]:
            cells = cells[1:]
    elif separator.startswith(" "):
        cells = [cell for cell in line.split(separator) if cell.strip()]
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip().strip("*_") for cell in cells]


def is_blank(cells: list[str]) -> bool:
    """Whether a row is empty or only a Markdown rule."""
    return not "".join(cells).strip("-:=+ ─━┼╇├┤")


def header_in(line: str, accepts: Callable[[list[str]], bool]) -> Header | None:
    """The line as a header, if some separator splits it into names that `accepts` takes."""
    if JSON_KEY.search(line):
        return None
    for separator in SEPARATORS:
        if separator in line and not (separator.startswith(" ") and "|" in line):
            cells = (CAMEL_HUMP.sub(" ", cell) if cell[:1].islower() else cell for cell in split(line, separator))
            names = [" ".join(cell.lower().split()) for cell in cells]
            if accepts(names):
                return Header(separator, names)
    return None


def tables(lines: Iterable[str], accepts: Callable[[list[str]], bool], most_rows: float = math.inf) -> list[Table]:
    """Each table in plain lines whose header `accepts` takes, without blank rows. Stops one row past `most_rows`."""
    found: list[Table] = []
    title, rows = "", 0  # the last line of only one cell, and the rows of all the tables
    for position, line in enumerate(lines, 1):
        cells = split(line, found[-1].header.separator) if found and line else [line.strip("|`")]
        if is_blank(cells):
            continue
        if not cells[0].isdecimal() and (header := header_in(line, accepts)):
            found.append(Table(header, []))
        elif len(cells) > 1 and (cells[0][:1].isdigit() or any(cells[1:])):
            found[-1].rows.append(Row(position, cells, title))
            if (rows := rows + 1) > most_rows:
                break
        else:
            title = cells[0].strip("#*: ")
    return found


def reading(cell: str, decimal: str) -> float | None:
    """The finite number that a cell spells with this decimal mark, if it spells one."""
    if not cell.isascii():
        cell = spelling.plain(unicodedata.normalize("NFKC", cell))
    found = NUMBER.fullmatch(cell.strip())
    digits = spelling.plain_decimal(found[2], decimal) if found else None
    if not found or digits is None:
        return None
    if found[3] and found[2].strip(" ").strip("0123456789" + decimal):  # 1.000E+03 groups no thousands
        return None
    value = float(found[1] + digits + (found[3] or ""))
    return value if math.isfinite(value) else None


def rough_number(cell: str) -> float | None:
    """A cell's number with a decimal point or else a decimal comma, where nothing else shows which it has."""
    return reading(cell, ".") or reading(cell, ",")


def decimal_mark(cells: Iterable[str], separator: str = "") -> str:
    """The decimal mark of the first cell that can have only one; else LIKELY_POINT, or UNKNOWN between semicolons."""
    for cell in cells:
        marks = [mark for mark in ".," if not cell.isdecimal() and reading(cell, mark) is not None]
        if len(marks) == 1:
            return marks[0]
    return UNKNOWN if separator == ";" else LIKELY_POINT


def number(cell: str, line: int, decimal: str = LIKELY_POINT, whole: bool = False) -> float | None:
    """A cell's number, or None where it holds none. `decimal` is from `decimal_mark`; `whole` marks a count."""
    if COMMON.fullmatch(cell):
        return float(cell)
    values = {value for mark in ".," if (value := reading(cell, mark)) is not None}
    if len(values) < 2:
        return values.pop() if values else None
    small, large = sorted(values, key=abs)  # 1,234 and 1.234 each have two readings
    mark = "." if reading(cell, ".") == small else ","
    if whole:
        return small if mark == decimal and small.is_integer() else large
    if decimal in (".", ","):
        return small if mark == decimal else large
    if decimal == LIKELY_POINT and mark == ".":
        return small
    raise InputError(f"Line {line}: {cell} could be {large:.0f} or {small:.4f}. Write it as one of those.")
