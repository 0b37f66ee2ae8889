"""Which columns of a spreadsheet hold its contexts and speeds, and which tell its series apart."""

import re
from collections import Counter, defaultdict
from statistics import median
from typing import NamedTuple

from turntax.core.errors import InputError
from turntax.core.text.formats import quoted
from turntax.readers.benchmark.cells import TOKENS_PER_SECOND, ending, folded, leading, unit_in
from turntax.readers.benchmark.headings import ALLOCATED, EXTREME, MEASURED, Heading, heading, words
from turntax.readers.table import Row, rough_number

SETTING = re.compile(
    r"model|gpu|card|device|hardware|machine|chip|engine|backend|runtime|quant|setting|config|cache|series|flash|^fa$"
)
# Any other column of numbers is taken for a reading, such as "GPU memory" or "cache size".
COUNTED_SETTING = re.compile(
    r"(n.?)?(u?batch(.size)?|concurrency|threads|users|streams|gpus|(gpu.)?layers|ngl|cpu.?moe|fa|flash.att\w+|bits|bpw)"
)
NUMBERED = ("model", "gpu", "card", "device", "quant")  # their names may be numbers: 4090
REPEAT = words(r"run|trial|rep|repeat|repetition|iteration|attempt|sample")
COMPARED = words(r"old|new|before|after")
GENERIC = re.compile(r"\W|_|speed|rate|throughput|latency|avg|average|mean|tokens?|toks?|tps|per|sec(ond)?|\b[ts]\b")
SAME_SPEED = 1.05  # one speed in two units differs by its rounding
SAME_PHASE = 3  # set-ups that are compared differ less than prompt processing and generation do
SAMPLE = 200  # rows that are enough to tell what a column holds


class Column(NamedTuple):
    """A column of speeds."""

    at: int
    name: str
    heading: Heading


def numbers(rows: list[Row], at: int) -> list[float]:
    """Roughly, the numbers in a column's first rows."""
    digits = (leading(row.cell(at))[0] for row in rows[:SAMPLE])
    return [value for each in digits if (value := rough_number(each))]


def context_column(names: list[str], rows: list[Row]) -> int | None:
    """The column of contexts. Of several: one that varies, is not the allocated size, and is not just "tokens"."""

    def rank(at: int) -> tuple[bool, ...]:
        name = names[at]
        return len({row.cell(at) for row in rows}) < 2, bool(ALLOCATED.search(name)), name in ("tokens", "length")

    return min((at for at, name in enumerate(names) if heading(name).kind == "context"), key=rank, default=None)


def output_column(names: list[str], rows: list[Row]) -> int | None:
    """The column that counts generated tokens. "TG" is such a count only beside a speed that has a unit."""
    counts = [at for at, name in enumerate(names) if heading(name).kind == "output" or name == "tg"]
    speeds = (heading(name) for name in names if unit_in(name))
    has_speed = any(speed.kind in ("decode", "speed") and speed.unit and speed.unit.per_token for speed in speeds)
    for at in counts:
        cells = [row.cell(at) for row in rows[:SAMPLE]]
        is_count = all(value.is_integer() for value in numbers(rows, at)) and not any(map(unit_in, map(ending, cells)))
        if is_count and (has_speed or names[at] != "tg"):
            return at
    return None


def speed_columns(names: list[str], rows: list[Row], taken: set[int | None]) -> list[Column]:
    """The columns that hold speeds or times, by their heading or else by the unit in their cells."""
    columns = []
    tg_is_count = any(names[at] == "tg" for at in taken if at is not None)  # then "PP" counts tokens too
    for at, name in enumerate(names):
        head = heading(name)
        if at in taken or not numbers(rows, at) or (name == "pp" and tg_is_count):
            continue
        unit = next(filter(None, (unit_in(ending(row.cell(at))) for row in rows[:SAMPLE])), None)
        if head.kind in ("output", "context") and (unit or head.kind == "output"):
            head = Heading("decode" if head.kind == "output" else "prefill")
        elif head.kind == "other" and unit and unit.per_token and heading(f"{name} t/s").kind == "speed":
            head = Heading("speed")
        if head.kind in ("decode", "prefill", "speed"):
            columns.append(Column(at, name, head._replace(unit=head.unit or unit)))
    return columns


def likeliest(columns: list[Column]) -> list[Column]:
    """Of columns that could hold one phase's speed: those per token, then those that name it, then the averages."""

    def rank(column: Column) -> tuple[bool, ...]:
        unit = column.heading.unit
        return bool(unit and unit.per_token), column.heading.kind != "speed", not EXTREME.search(column.name)

    best = max(map(rank, columns), default=None)
    return [column for column in columns if rank(column) == best]


def decode_columns(columns: list[Column], rows: list[Row]) -> list[Column]:
    """The column of generation speeds, or one for each set-up that is compared; InputError where that is unclear."""
    first, *others = likeliest(columns)
    chosen = [first]
    for other in others:
        ratio = typical_seconds(first, rows) / typical_seconds(other, rows)
        apart = max(ratio, 1 / ratio)
        if first.heading.unit != other.heading.unit and apart <= SAME_SPEED:
            continue
        if not compares_setups(first, other, apart):
            raise InputError(
                f"Both {quoted(first.name)} and {quoted(other.name)} could be the generation speed. Put “decode” in "
                "the heading of each column that is, and “prefill” in that of any that is prompt processing."
            )
        chosen.append(other)
    return chosen


def typical_seconds(column: Column, rows: list[Row]) -> float:
    """A column's median time for a token."""
    return (column.heading.unit or TOKENS_PER_SECOND).token_seconds(abs(median(numbers(rows, column.at)))) or 1.0


def compares_setups(first: Column, other: Column, apart: float) -> bool:
    """Whether two columns, whose speeds are a factor `apart`, both hold generation speeds of set-ups that they name."""
    if first.heading.unit != other.heading.unit or first.name == other.name:
        return False
    if first.heading.kind == "decode" or (COMPARED.search(first.name) and COMPARED.search(other.name)):
        return True
    return apart <= SAME_PHASE and all(GENERIC.sub("", column.name) for column in (first, other))


def setting_columns(names: list[str], rows: list[Row], contexts: list[str], taken: set[int | None]) -> list[int]:
    """The columns that tell series apart: those named as settings, and those that explain why contexts repeat."""
    others = [at for at, name in enumerate(names) if at not in taken and not unit_in(name) and not REPEAT.search(name)]
    chosen = [at for at in others if is_setting(names[at], [row.cell(at) for row in rows[:SAMPLE]])]
    tests = [(context, *(folded(row.cell(at)) for at in chosen)) for context, row in zip(contexts, rows, strict=True)]
    if len(set(tests)) == len(tests):
        return chosen
    for at in others:
        cells = [folded(row.cell(at)) for row in rows]
        if explains_repeats(cells, tests):
            chosen.append(at)
            tests = [(*test, cell) for test, cell in zip(tests, cells, strict=True)]
    return sorted(chosen)


def is_setting(name: str, cells: list[str]) -> bool:
    """Whether a column is named as a setting, and does not hold readings."""
    endings = [ending(cell) for cell in cells if leading(cell)[0]]
    readings = sum(bool(not unit or MEASURED.match(unit) or unit_in(unit)) for unit in endings)
    if 2 * readings > len(cells):
        is_name = name in NUMBERED and min(Counter(cells).values()) > 1 and all(map(str.isdecimal, cells))
        return is_name or bool(COUNTED_SETTING.fullmatch(name))
    return bool(SETTING.search(name)) and not MEASURED.search(name)


def explains_repeats(cells: list[str], tests: list[tuple[str, ...]]) -> bool:
    """Whether a column tells repeated tests apart. Unlike a reading, a setting keeps its value for several tests."""
    tried: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for cell, test in zip(cells, tests, strict=True):
        tried[cell].add(test)
    sizes = [len(each) for each in tried.values()]
    is_text = not any(leading(cell)[0] for cell in list(tried)[:SAMPLE])
    splits_a_test = sum(sizes) > len(set(tests))
    tests_per_value = median(sizes) if is_text else min(sizes)
    return splits_a_test and tests_per_value > 1
