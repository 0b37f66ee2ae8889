"""Find spreadsheets of speeds in a text, and undo the ways in which people lay them out."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from turntax.readers.benchmark.cells import ending, folded, unit_in
from turntax.readers.benchmark.headings import PHASE, heading
from turntax.readers.benchmark.layout import SAMPLE, SETTING, context_column
from turntax.readers.benchmark.limits import MOST_ROWS, check_rows
from turntax.readers.table import Header, Row, Table, tables

ROW_OF_CONTEXTS = re.compile(r"(context|ctx|depth)( length| size| depth)?( \(?tokens\)?)?|prompt (tokens|length)")
NOT_A_NAME = re.compile(r"^\W*\d[\d.,]* ?(ki?)?\W*( ?(tokens|ctx|context))?$|=|^.{61}")
SUMMARY = {"total", "sum", "mean", "average", "avg", "median"}
TWO_PHASES = re.compile(r"(\w+) ?/ ?(\w+)(.*)")  # "pp / tg (t/s)"
PAIR = re.compile(
    r"[-*•|\t ]*+((?:\d{1,3}(?:[.,]\d{3}){1,2}|\d{1,9}(?:\.\d{1,3})?)(?: ?ki?)?(?: tokens| context| ctx)?)"  # context
    r"(?:,?(?:[\t ;:|=→>*]|[-–—](?=[ >]))++|,(?!.*,))(~?\d[\d.,]{0,20}[a-z/ ]{0,20})[\t |*.]*+",  # speed
    re.IGNORECASE,
)


def spreadsheets(lines: list[str], notices: list[str], pairs: bool) -> list[Table]:
    """Each table of contexts and numbers, tidied. `pairs` allows rows with no header, where there is no table."""
    found = tables(lines, lambda names: is_header(names) or is_sideways(names), MOST_ROWS)
    check_rows(sum(len(table.rows) for table in found))
    found = [upright(table) if is_sideways(table.header.names) else table for table in found]
    for above, table in pairwise(found):
        if not above.rows and "tokens" in table.header.names:  # no header, but a row of units below one
            above.rows.extend([Row(0, table.header.names), *table.rows])
            table.rows.clear()
    found = list(filter(holds_numbers, found)) or (bare_pairs(lines) if pairs else [])
    return [tidied(table, notices) for table in found]


def is_header(names: list[str]) -> bool:
    """Whether a line's cells could head contexts and speeds."""
    if not 1 < len(names) <= 50 or any(map(NOT_A_NAME.search, names)):
        return False
    headings = [heading(name) for name in names]
    kinds = [each.kind for each in headings]
    if "context" not in kinds:
        return any(each.kind == "decode" and each.depth is not None for each in headings)  # such as "tg128 t/s"
    return kinds[0] == "context" or bool({"decode", "prefill", "speed"}.intersection(kinds))


def is_sideways(names: list[str]) -> bool:
    """Whether a line is a row of contexts, such as "Context | 1k | 8k", with the speeds in the rows below it."""
    if not 2 < len(names) <= 50 or not ROW_OF_CONTEXTS.fullmatch(names[0]):
        return False
    return not is_header(names) and sum(map(starts_with_number, names[1:])) >= 2


def upright(table: Table) -> Table:
    """A sideways table with its rows as columns. It has no rows unless one of those is named as a speed."""
    first, *contexts = table.header.names
    names = [first, *(row.cells[0].lower() for row in table.rows)]
    if not is_header(names) or not any(heading(name).kind in ("decode", "speed") for name in names):
        return Table(table.header, [])
    cells = ([context, *(row.cell(at) for row in table.rows)] for at, context in enumerate(contexts, 1) if context)
    return Table(Header(table.header.separator, names), [Row(table.rows[0].line, each) for each in cells])


def holds_numbers(table: Table) -> bool:
    """Whether numbers follow a header at once, as they do not follow a sentence that names context and speed."""
    names, spaced = table.header.names, table.header.separator == " "
    context = context_column(names, table.rows[:SAMPLE])
    for row in table.rows[:5]:
        amounts = {at for at, cell in enumerate(row.cells) if starts_with_number(cell)}
        is_prose = spaced and len(row.cells) > len(names) + 1
        if not is_prose and amounts - {context} and (context is None or context in amounts):
            return True
    return False


def starts_with_number(cell: str) -> bool:
    """Whether a cell starts with a digit, perhaps after a sign."""
    return cell.lstrip("~≈-−+. ")[:1].isdigit()


def bare_pairs(lines: list[str]) -> list[Table]:
    """Lines of two numbers as a table, where they have units or are most of the text."""
    pairs = (Row(at, [pair[1], pair[2]]) for at, line in enumerate(lines, 1) if (pair := PAIR.fullmatch(line)))
    rows = list(islice(pairs, MOST_ROWS + 1))
    check_rows(len(rows))
    with_units = sum(bool(unit_in(ending(row.cells[1]))) for row in rows)
    if 2 * with_units > len(rows) or (len(rows) > 1 and 2 * len(rows) >= sum(map(bool, lines))):
        return [Table(Header("", ["context", "speed"]), rows)]
    return []


def tidied(table: Table, notices: list[str]) -> Table:
    """A table whose names include their units, and whose rows are measurements with one value under each name."""
    names = list(table.header.names)
    if not any(map(starts_with_number, table.rows[0].cells)):
        units = [table.rows[0].cell(at).lower() for at in range(len(names))]
        names = [f"{name} {unit}" if unit_in(unit) else name for name, unit in zip(names, units, strict=True)]
    rows = []
    for row in data_rows(table, notices):
        if row.cell(len(names))[:1].isdigit():
            notices.append(f"Line {row.line} has more cells than the header. Put a number with a comma in quotes.")
        else:
            rows.append(row._replace(cells=[row.cell(at) for at in range(len(names))]))
    for at, name in reversed(list(enumerate(names))):
        if (both := TWO_PHASES.fullmatch(name)) and PHASE.match(both[1]) and PHASE.match(both[2]):
            names[at : at + 1] = both[1] + both[3], both[2] + both[3]
            for row in rows:
                row.cells[at : at + 1] = two_values(row.cells[at])
        elif SETTING.search(name):
            fill_down(rows, at)
    return Table(Header(table.header.separator, names), rows)


def data_rows(table: Table, notices: list[str]) -> Iterator[Row]:
    """The rows of measurements, down to the header of any other table."""
    above = 0  # another table's header is set apart by a blank line above it or a rule below it
    for row, below in zip(table.rows, [*table.rows[1:], None], strict=True):
        if any(map(starts_with_number, row.cells)):
            if not SUMMARY.intersection(folded(cell) for cell in row.cells if cell[:1].isalpha()):
                unit_apart = table.header.separator == " " and len(row.cells) == 3 and row.cells[2][:1].isalpha()
                yield row._replace(cells=[row.cells[0], " ".join(row.cells[1:])]) if unit_apart else row
        elif below and row is not table.rows[0] and all(row.cells[:2]) and below.line > above + 2:
            notices.append(f"The table from line {row.line} was skipped: it names no context and generation speed.")
            return
        above = row.line


def two_values(cell: str) -> list[str]:
    """The halves of "900 / 80" or "900 t/s / 80 t/s"; both empty where a cell does not have two."""
    halves = re.split(r" ?/ ?(?=~?\d)", cell)
    return halves if len(halves) == 2 else ["", ""]


def fill_down(rows: list[Row], at: int) -> None:
    """Repeat the names in a column whose cells were merged, which leaves each name on its first row only."""
    cells = [row.cells[at] for row in rows]
    if not any(above and above == below for above, below in pairwise(cells)):
        for above, row in pairwise(rows):
            row.cells[at] = row.cells[at] or above.cells[at]
