"""The series in spreadsheets whose columns hold contexts and speeds."""

import re
from itertools import chain, pairwise
from typing import NamedTuple

from turntax.analysis.series import Point, Series
from turntax.core.errors import InputError
from turntax.core.text.formats import quoted
from turntax.core.text.spelling import scale_of
from turntax.readers.benchmark import layout
from turntax.readers.benchmark.cells import ending, folded, leading, tokens_in, unit_in
from turntax.readers.benchmark.grouping import FULL_PROMPT, UNLIKE, labels
from turntax.readers.benchmark.headings import DEPTH, MEASURED, PHASE, TEST, words
from turntax.readers.benchmark.layout import Column
from turntax.readers.benchmark.limits import check_series
from turntax.readers.benchmark.models import machine_of
from turntax.readers.benchmark.tidying import spreadsheets
from turntax.readers.table import Row, Table, decimal_mark, number

THOUSANDS = words(r"(ki?)(?:tok|tokens)?|thousands?")
DEVICE, BACKEND = re.compile(r"gpu|card|device|hardware|machine|chip"), re.compile(r"backend|engine|runtime")
ZERO = re.compile(r"0+(?:[.,]0*)?")
NAME_THE_UNIT = "Head the columns “context” and either “ms per token” or “tokens/s”."


class Group(NamedTuple):
    """The points of one table's rows at one setting."""

    title: str
    machine: dict[str, str]
    points: list[Point]
    prompts: list[Point]


def column_series(lines: list[str], notices: list[str], pairs: bool) -> list[Series]:
    """A series for each speed column and each model or setting in the rows. `pairs` allows rows with no header."""
    found = spreadsheets(lines, notices, pairs)
    groups: list[Group] = []
    for table in found:
        try:
            groups += Spreadsheet(table, notices, titled=len(found) > 1).groups()
        except InputError as error:
            notices.append(str(error))
        check_series(len(groups))
    timed = [group for group in groups if group.points]
    for group in groups:
        if not group.points:
            join_prompts(group, timed, notices)
    return [
        Series(label, sorted(group.points), sorted(group.prompts), [], machine=machine_of(group.machine))
        for label, group in zip(labels([{"title": group.title} for group in timed]), timed, strict=True)
    ]


def join_prompts(group: Group, timed: list[Group], notices: list[str]) -> None:
    """Give the points of a table of prompt speeds to the series that it belongs to, if that is clear."""
    owners = [other for other in timed if not other.prompts and (other.title == group.title or len(timed) == 1)]
    if len(owners) == 1 and owners[0].machine == group.machine:
        owners[0].prompts.extend(group.prompts)
    else:
        notices.append("Prompt speeds with no generation speed beside them were left out.")


def phase_of(cell: str) -> str:
    """The phase that a cell names, "prefill" or "decode", if any."""
    phase = PHASE.match(cell.lower())
    if not phase:
        return ""
    return "prefill" if phase["prefill"] else "decode"


class Spreadsheet:
    """One table, with the part that each column plays."""

    def __init__(self, table: Table, notices: list[str], titled: bool) -> None:
        self.notices, self.titled = notices, titled
        names = table.header.names
        # A last column holds the title above each row, which may be what tells its series from the next.
        self.names = [*names, ""]
        self.rows = [row._replace(cells=[*row.cells, row.title]) for row in table.rows]
        self.context = layout.context_column(names, self.rows)
        self.output = layout.output_column(names, self.rows)
        self.speeds = layout.speed_columns(names, self.rows, {self.context, self.output})
        self.phase = next((at for at in range(len(names)) if all(phase_of(row.cell(at)) for row in self.rows)), None)
        self.marks = self.decimal_marks(table.header.separator)

    def decimal_marks(self, separator: str) -> list[str]:
        """Each column's decimal mark, from its own cells. Columns of speeds also go by one another."""
        digits = [[leading(row.cell(at))[0] for row in self.rows[: layout.SAMPLE]] for at in range(len(self.names))]
        speeds = {column.at: digits[column.at] for column in self.speeds}
        others = list(chain(*speeds.values()))
        return [decimal_mark(own + others if at in speeds else own, separator) for at, own in enumerate(digits)]

    def groups(self) -> list[Group]:
        """The points of each series in the table."""
        prefills = layout.likeliest([column for column in self.speeds if column.heading.kind == "prefill"])
        decodes = [column for column in self.speeds if column.heading.kind != "prefill"]
        decodes = layout.decode_columns(decodes, self.rows) if decodes else []
        prefills = [column for column in prefills if column.heading.unit and column.heading.unit.per_token]
        keys = self.setting_columns() if decodes or prefills else []
        setups = {column.at: setup_of(column, decodes, prefills) for column in decodes + prefills}
        whole_prompts = bool(prefills or self.phase is not None) and self.times_whole_prompts()
        groups: dict[tuple[str, ...], Group] = {}
        for column in decodes + prefills:
            for row in self.rows:
                named_phase = "" if self.phase is None else phase_of(row.cell(self.phase))
                is_prompt = column in prefills or named_phase == "prefill"
                if point := self.point(row, column, is_prompt, whole_prompts):
                    key = (*(folded(row.cell(at)) for at in keys), setups[column.at])
                    if key not in groups:
                        groups[key] = self.new_group(row, keys, column.name if key[-1] else "")
                        check_series(len(groups))
                    (groups[key].prompts if is_prompt else groups[key].points).append(point)
        for group in groups.values():
            self.notices += disagreements(group.points)
            if whole_prompts and (full := [point for point in group.prompts if 2 * point[0] >= FULL_PROMPT]):
                group.prompts[:] = full
        return list(groups.values())

    def setting_columns(self) -> list[int]:
        """The columns that tell series apart."""
        taken = {self.context, self.output, self.phase, *(column.at for column in self.speeds)}
        tests = [" ".join(row.cell(at) for at in (self.context, self.phase) if at is not None) for row in self.rows]
        keys = layout.setting_columns(self.names, self.rows, tests, taken)
        # With the tests as columns, each row is a set-up, named in its first cell.
        return sorted({0, *keys}) if self.context is None and 0 not in taken else keys

    def new_group(self, row: Row, keys: list[int], column_name: str) -> Group:
        """An empty group, named after a row's settings."""
        title = ", ".join(filter(None, [*(row.cell(at) for at in keys), column_name]))
        machine = {
            fact: row.cell(at)
            for fact, pattern in (("device", DEVICE), ("backend", BACKEND))
            for at in keys
            if pattern.fullmatch(self.names[at])
        }
        return Group(title or (row.title if self.titled else "") or "Measurements", machine, [], [])

    def times_whole_prompts(self) -> bool:
        """Whether a prompt speed is for reading the row's whole context, and not for reading on from that depth."""
        if self.context is None or DEPTH.search(self.names[self.context]):
            return False
        # No prompt is 0 tokens long.
        return not any(ZERO.fullmatch(leading(row.cell(self.context))[0]) for row in self.rows)

    def point(self, row: Row, column: Column, is_prompt: bool, whole_prompts: bool) -> Point | None:
        """The mean position and the time of the tokens that a cell timed; None, with a notice, where it is unusable."""
        try:
            context = (column.heading.depth or 0.0) if self.context is None else self.tokens(row, self.context)
            output = self.tokens(row, self.output) if self.output is not None and not is_prompt else None
            seconds = self.seconds(row, column, output)
        except InputError as error:
            self.notices.append(str(error))
            return None
        if context is None or seconds is None:
            if not is_prompt:
                self.notices.append(f"Line {row.line} was skipped: it does not hold a context and a speed above 0.")
            return None
        if is_prompt and whole_prompts and not column.heading.tokens:
            return context / 2, seconds
        return context + (output or column.heading.tokens) / 2, seconds

    def tokens(self, row: Row, at: int) -> float | None:
        """A cell's count, in the thousands that its heading may name."""
        thousands = THOUSANDS.search(self.names[at])
        scale = scale_of(thousands[1] or "k", "tokens") if thousands else None
        return tokens_in(row.cell(at), row.line, self.marks[at], scale or 1.0)

    def seconds(self, row: Row, column: Column, output: float | None) -> float | None:
        """A cell's seconds per token, in its own unit or else its heading's."""
        cell = row.cell(column.at)
        value, after = number(leading(cell)[0], row.line, self.marks[column.at]), ending(cell)
        if value is None or MEASURED.fullmatch(after) or after == "x":
            return None
        unit = unit_in(after) or column.heading.unit
        if not unit:
            raise InputError(f"Line {row.line}: {quoted(cell)} could be ms or tokens/s. {NAME_THE_UNIT}")
        if after == "k":
            value *= 1000
        if unit.per_token or (column.heading.unit and column.heading.unit.per_token):
            return unit.token_seconds(value)
        if output and column.heading.kind == "decode":
            return unit.token_seconds(value / output)
        if output or value * unit.seconds >= 1:
            raise InputError(
                f"Line {row.line}: {quoted(column.name)} could be the time of a token or of a whole request. "
                + NAME_THE_UNIT
            )
        return unit.token_seconds(value)


def setup_of(column: Column, decodes: list[Column], prefills: list[Column]) -> str:
    """What a heading says of its set-up, where a table compares several: "4090" from "tg 4090 (t/s)"."""

    def own_words(column: Column) -> str:
        return layout.GENERIC.sub("", PHASE.sub("", TEST.sub("", column.name)))

    if len(set(map(own_words, decodes))) < 2 and len(set(map(own_words, prefills))) < 2:
        return ""
    return own_words(column)


def disagreements(points: list[Point]) -> list[str]:
    """A notice where times at one context differ too much to be repeats."""
    for (context, fast), (same, slow) in pairwise(sorted(points)):
        if context == same and slow > UNLIKE * fast:
            return [f"Speeds at context {context:,.0f} disagree. If they are of different runs, add a “model” column."]
    return []
