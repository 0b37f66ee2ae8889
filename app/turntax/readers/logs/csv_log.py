"""A CSV of requests, one a row: time, context, output, cached, duration."""

import math
import re
from array import array
from functools import lru_cache
from itertools import compress
from operator import itemgetter

from turntax.analysis.trace import MOST_TOKENS, UNKNOWN, AgentLog, Request, Requests
from turntax.core.errors import InputError
from turntax.core.text.formats import counted
from turntax.readers.logs.clock import DAY, EPOCH_MILLISECONDS, readings
from turntax.readers.logs.csv_repairs import are_milliseconds, in_sequence, mostly_overlap, total_rows
from turntax.readers.table import LONGEST_ROW, Header, decimal_mark, header_in, is_blank, number, plain_lines, split

ALIASES = {
    "time": ("time", "timestamp", "start", "start time", "started", "datetime"),
    "context": ("context", "ctx", "input", "prompt", "context length", "context size"),
    "output": ("output", "completion", "generated", "output length"),
    "cached": ("cached", "cached input", "cached prompt", "cache read", "cache read input", "prompt cache hit"),
    "duration": ("duration", "latency"),
}
COLUMNS = {alias: column for column, aliases in ALIASES.items() for alias in aliases}
MILLISECONDS = {"ms", "msec", "milliseconds"}
UNITS = MILLISECONDS | {"s", "sec", "secs", "seconds", "token", "tokens", "tok", "utc"}
RATE = re.compile(r"(/|per[ _]?)(s|tok)|\btps\b")
SPEED = re.compile(r"speed|throughput|tpot|\bitl\b|(generation|decod(e|ing)|eval)[ _]?\(?(time|duration|ms|s)\b")
CUES = re.compile("output|completion|generated"), re.compile("context|ctx|input|prompt")  # a header has both
ABSENT = re.compile(r"|[-–—?.]+|#?n/?a|nan|null|none|nil", re.IGNORECASE)
FOOTER = re.compile(r"#(?!n/a|\S*[!?]$)|(grand |sub)?(totals?|sum|mean|average)\b", re.IGNORECASE)
UNIT = re.compile(r"(?<=\d)\s?(ms|s|tokens)$")
BARE = re.compile(r"[0-9]{1,15}(\.[0-9]{1,2})?")  # most cells; they have one reading
SIMPLE_ROW = r"\d[\d.:TZ-]{{0,40}}+(?: [\d.:]{{1,20}}+)?(?:{0}[\w.:-]{{0,99}}+){{1,99}}"
PLAIN_ROW = re.compile(r"\d{1,9}\|\d{1,9}\|\d{0,9}\|(\d{1,9}(\.(\d\d?|\d{4,}))?)?", re.ASCII)
NO_SECONDS = re.compile(r"(?<![\d:])\d\d?:\d\d(?![\d:])")
EPOCH_SECONDS = 1e9  # the year 2001
OTHER_TABLE = "Skipped a table of requests with different columns. Give it as a file of its own."
TITLE_LINES, TITLE_LENGTH = 200, 100_000  # the most lines and characters above the header
MOST_FAULTS = 1000  # rows without one request among them, which show a table of something else
NO_COUNTS = "This table's first rows have no context and output tokens."
SERIAL_DAYS = 43831, 73051  # 2020 to 2100


def words(name: str) -> list[str]:
    """The words of a column's name."""
    return re.findall(r"[a-z]+", name)


@lru_cache(maxsize=1024)
def column(name: str) -> str:
    """The documented column that a name stands for, if any."""
    return "" if RATE.search(name) else COLUMNS.get(" ".join(w for w in words(name) if w not in UNITS), "")


def is_header(names: list[str]) -> bool:
    """Whether these names head requests, and not a benchmark that lists its output length."""
    found = set(map(column, names)) - {""}
    # Beside a speed, a lone "time" is how long the test took.
    stamped = any(column(name) == "time" and words(name)[0] != "time" for name in names)
    is_sequence = stamped or "cached" in found or {"time", "duration"} <= found
    has_speed = any(RATE.search(name) or SPEED.search(name) for name in names)
    return {"context", "output"} <= found and (is_sequence or not has_speed)


def csv_header(line: str) -> Header | None:
    """A plain line as the header of a table of requests."""
    if len(line) >= 2000 or not all(cue.search(line.lower()) for cue in CUES):
        return None
    header = header_in(line, is_header)
    return None if header and header.separator == " " and not all(map(column, header.names)) else header


def first_csv_header(text: str) -> Header | None:
    """The header of a table of requests at the start of a text, perhaps below a title."""
    lines = plain_lines(text[:TITLE_LENGTH])[:TITLE_LINES]
    return next(filter(None, map(csv_header, lines)), None)


class CsvReader:
    """A request is a row below the header."""

    name = "CSV of requests"
    lack = ""

    def __init__(self, header: Header) -> None:
        self.header, self.line = header, 0
        self.places = {column(name): place for place, name in reversed(list(enumerate(header.names)))}
        self.in_milliseconds = {column(name) for name in header.names if MILLISECONDS.intersection(words(name))}
        self.simple = re.compile(SIMPLE_ROW.format(header.separator) if header.separator in ",;\t" else "(?!)")
        self.bare = itemgetter(*(self.places.get(name, -1) for name in ("context", "output", "cached", "duration")))
        self.begun = False  # the lines that come next are below the header
        self.decimal = ""  # the decimal mark, once there are rows to show it
        self.unclosed = ""  # a row whose quoted cell goes on to the next line
        self.rows = Requests()  # each holds its duration in `wait` until the rows are in order
        self.times = array("d"), array("d")  # with the day first in a date, and with the month first
        self.unlabelled: set[int] = set()  # the rows whose first cell, unlike the first row's, is no number
        self.numbered = False  # the first row starts with a number
        self.by_date = False  # times are written with a clock
        self.skipped = self.faulty = 0  # rows without counts, and rows that could not be read
        self.fault = ""  # of the first row that could not be read
        self.notices: list[str] = []

    def read(self, block: str) -> None:
        """Note some whole lines. Only the file's last can lack a line end."""
        lines = plain_lines(block)
        rows = [(self.line + at, cells) for at, line in enumerate(lines, 1) if (cells := self.cells(line))]
        self.line += len(lines) - 1
        if rows and rows[-1][0] > self.line and len(rows[-1][1]) < len(self.header.names):
            rows.pop()
            self.notices.append("Skipped the last line, which is cut off.")
        if rows and not self.decimal:
            timed = (UNIT.sub("", self.cell(cells, name)) for _, cells in rows for name in ("duration", "time"))
            self.decimal = decimal_mark(timed, self.header.separator)
        for line, cells in rows:
            self.take(line, cells)
            if self.faulty + self.skipped > MOST_FAULTS and not self.rows:
                raise InputError(self.fault or NO_COUNTS)

    def cells(self, line: str) -> list[str]:
        """A row's cells; none for titles, notes and blank rows, or while a quoted cell goes on to the next line."""
        if self.begun and not self.unclosed and self.simple.fullmatch(line):  # most rows
            return line.split(self.header.separator)
        if header := csv_header(line):
            self.begun = header.names == self.header.names
            if not self.begun and OTHER_TABLE not in self.notices:
                self.notices.append(OTHER_TABLE)
            return []
        line, self.unclosed = self.unclosed + line, ""
        if self.begun and line.count('"') % 2 and f'{self.header.separator}"' in self.header.separator + line:
            self.unclosed = line[:LONGEST_ROW]
            return []
        cells = split(line, self.header.separator) if self.begun else []
        if len(line) > LONGEST_ROW:
            self.skipped += 1
        return [] if is_blank(cells) or FOOTER.match(cells[0]) else cells

    def cell(self, cells: list[str], name: str) -> str:
        """A row's cell in a documented column; empty where it has no value."""
        place = self.places.get(name, len(cells))
        return cells[place] if place < len(cells) and not ABSENT.fullmatch(cells[place]) else ""

    def value(self, line: int, cell: str, whole: bool) -> float | None:
        """A cell's number, without its unit."""
        return float(cell) if BARE.fullmatch(cell) else number(UNIT.sub("", cell), line, self.decimal, whole)

    def count(self, line: int, cells: list[str], name: str) -> int:
        """A row's tokens in a column; -1 where it has none."""
        if not (cell := self.cell(cells, name)):
            return -1
        value = self.value(line, cell, whole=True)
        if value is None or not 0 <= value <= MOST_TOKENS:
            raise InputError(f"Line {line}: {name} must be a number of tokens, from 0 to {MOST_TOKENS:,}.")
        return round(value)

    def seconds(self, line: int, cell: str, name: str) -> float | None:
        """A cell's number as seconds, from milliseconds where it or its header says so."""
        value = self.value(line, cell, whole=False)
        if value is None:
            return None
        small = cell.endswith("ms") or name in self.in_milliseconds
        return value / 1000 if small or value > EPOCH_MILLISECONDS else value

    def instants(self, line: int, cells: list[str], name: str) -> tuple[float, float]:
        """A row's time or duration in seconds, by both readings of a date."""
        if not (cell := self.cell(cells, name)):
            return UNKNOWN, UNKNOWN
        value = None if ":" in cell else self.seconds(line, cell, name)
        both = readings(cell) if value is None else (value, value)
        if not any(each >= 0 for each in both):
            fix = "needs its seconds" if NO_SECONDS.search(cell) else "must be seconds, 0 or more, or a clock time"
            raise InputError(f"Line {line}: {name} {fix}, such as {'2026-03-21 10:05:59' if name == 'time' else 4.2}.")
        return both

    def take(self, line: int, cells: list[str]) -> None:
        """Record one row, or note its fault."""
        try:
            if not (request := self.plain_request(cells) or self.any_request(line, cells)):
                return
            instants = self.instants(line, cells, "time")
        except InputError as fault:
            self.faulty, self.fault = self.faulty + 1, self.fault or str(fault)
            return
        if not self.rows:
            self.numbered, self.by_date = cells[0][:1].isdigit(), ":" in self.cell(cells, "time")
        elif not cells[0] or (self.numbered and not cells[0][:1].isdigit()):
            self.unlabelled.add(len(self.rows))
        self.rows.append(request)
        for times, time in zip(self.times, instants, strict=True):
            times.append(time)

    def plain_request(self, cells: list[str]) -> Request | None:
        """As any_request, several times quicker, for a whole row of bare numbers."""
        if len(cells) != len(self.header.names) or "duration" in self.in_milliseconds:
            return None
        texts = self.bare([*cells, ""])
        if not PLAIN_ROW.fullmatch("|".join(texts)):
            return None
        context, output, cached, duration = texts
        request = Request(int(context), int(output), int(cached or -1), float(duration or UNKNOWN))
        return request if request.cached <= request.context else None

    def any_request(self, line: int, cells: list[str]) -> Request | None:
        """A row's counts and duration, if it has them."""
        if sum(map(bool, cells)) == 1 and not cells[0][:1].isdigit():
            return None  # a note
        if any(cells[len(self.header.names) :]):
            raise InputError(f"Line {line} has more cells than the header. Put a number with a comma in quotes.")
        context, output, cached = (self.count(line, cells, name) for name in ("context", "output", "cached"))
        if context < 0 or output < 0:
            self.skipped += 1
            return None
        if cached > context:
            raise InputError(f"Line {line}: cached is more than context. The context must include the cached tokens.")
        return Request(context, output, cached, self.instants(line, cells, "duration")[0])

    def drop_totals(self) -> None:
        """Take out the rows that sum up the others."""
        if totals := total_rows(self.rows, self.unlabelled):
            kept = [place not in totals for place in range(len(self.rows))]
            self.rows = Requests(compress(self.rows, kept))
            self.times = array("d", compress(self.times[0], kept)), array("d", compress(self.times[1], kept))
            self.notices.append(f"Skipped {counted(len(totals), 'row')} with the sums or means of the others.")

    def in_seconds(self, starts: "array[float]") -> tuple["array[float]", "array[float]"]:
        """The starts and the durations, where the header leaves their unit to the numbers."""
        durations = self.rows.column("wait")
        # A spreadsheet's dates as day numbers: read as seconds, they would be far closer together than the durations.
        if SERIAL_DAYS[0] < min(starts) < SERIAL_DAYS[1] and max(starts) - min(starts) < sum(durations) / 100:
            starts = array("d", (start * DAY for start in starts))
        has_unit = any(column(name) == "duration" and UNITS.intersection(words(name)) for name in self.header.names)
        if has_unit or not are_milliseconds(starts, durations, self.rows.column("output")):
            return starts, durations
        counted_from_zero = not self.by_date and "time" not in self.in_milliseconds and max(starts) < EPOCH_SECONDS
        both = counted_from_zero and not mostly_overlap(starts, durations)
        what = "times and durations" if both else "durations"
        self.notices.append(
            f"Read the {what} as milliseconds, since they are too long for seconds. "
            "If they are seconds, name the column duration_s."
        )
        scaled = array("d", (start / 1000 for start in starts)) if both else starts
        return scaled, array("d", (duration / 1000 for duration in durations))

    def starts(self) -> "array[float]":
        """The rows' times, by the reading of their dates that more of them have, or that keeps them within a week."""
        unknown = [sum(map(math.isnan, times)) for times in self.times]
        if unknown[0] != unknown[1] or self.times[0].tobytes() == self.times[1].tobytes():
            return self.times[unknown.index(min(unknown))]
        known = [[time for time in times if not math.isnan(time)] for times in self.times]
        spans = [max(times, default=0) - min(times, default=0) for times in known]
        if min(spans) > 7 * DAY:
            raise InputError("These dates could start with the day or with the month. Write them as 2026-03-21.")
        return self.times[spans.index(min(spans))]

    def finish(self) -> AgentLog | None:
        """The log, if the table held a request."""
        if 2 * self.faulty > len(self.rows):  # no stray rows, but a table that means something else
            raise InputError(self.fault)
        if not self.rows:
            return None
        if self.faulty:
            self.notices.append(f"Skipped {counted(self.faulty, 'row')} that could not be read. {self.fault}")
        self.drop_totals()
        main = in_sequence(self.rows, *self.in_seconds(self.starts()), self.notices)
        if self.skipped:
            self.notices.append(f"Skipped {counted(self.skipped, 'row')} without a context and an output.")
        if self.unclosed:
            self.notices.append("Skipped the end of the file, from a quote that is never closed.")
        return AgentLog(self.name, main, notices=self.notices)
