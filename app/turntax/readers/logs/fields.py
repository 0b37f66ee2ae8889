"""The values in a log's JSON rows, whose types cannot be trusted."""

import json
from typing import Any

from turntax.analysis.trace import MOST_TOKENS, UNKNOWN
from turntax.readers.logs.clock import EPOCH_MILLISECONDS, moment
from turntax.readers.nesting import check_nesting

Row = dict[str, Any]
DECODER = json.JSONDecoder(strict=False)
MOST_PER_COUNT = MOST_TOKENS // 3  # three of them can make one context


def parsed(line: str) -> Row | None:
    """The object on a line, or None where it is damaged or nested too deeply."""
    try:
        check_nesting(line)
        row = DECODER.decode(line)
    except ValueError:
        return None
    return row if type(row) is dict else None


def part(row: Row, key: str) -> Row:
    """The object under a key; empty where there is none."""
    value = row.get(key)
    return value if type(value) is dict else {}


def parts(row: Row, key: str) -> list[Row]:
    """The objects in the list under a key."""
    value = row.get(key)
    return [each for each in value if type(each) is dict] if type(value) is list else []


def word(row: Row, key: str) -> str:
    """The string under a key; empty where there is none."""
    value = row.get(key)
    return value if type(value) is str else ""


def tokens(row: Row, key: str) -> int:
    """The token count under a key, 0 where there is none. Raises ValueError for one that is damaged."""
    value = row.get(key) or 0
    if type(value) is int and 0 <= value <= MOST_PER_COUNT:
        return value
    if type(value) not in (int, float, str) or not 0 <= float(value) <= MOST_PER_COUNT:
        raise ValueError(key)
    return int(value)


def cached_tokens(row: Row, key: str) -> int:
    """As `tokens`, but -1 where there is none: a log that does not count cached tokens may still have had them."""
    return -1 if row.get(key) is None else tokens(row, key)


def context_tokens(row: Row, key: str, cached: int, written: int) -> int:
    """The input under a key plus the cache's counts, which it leaves out; 0 if the input is null, and so unknown."""
    return 0 if row.get(key, 0) is None else tokens(row, key) + max(cached, 0) + written


def when(row: Row, key: str) -> float:
    """The time under a key in seconds, from ISO 8601 or Unix time; UNKNOWN where there is none."""
    value = row.get(key)
    if type(value) is str:
        if not value.isdecimal():
            return moment(value)
        value = float(value)
    if not isinstance(value, int | float) or not 0 <= value < 1000 * EPOCH_MILLISECONDS:
        return UNKNOWN
    return value / 1000 if value > EPOCH_MILLISECONDS else value
