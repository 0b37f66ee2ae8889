"""Times as logs and spreadsheets write them, in seconds. Only differences are used."""

import re
from datetime import UTC, date, datetime

from turntax.analysis.trace import UNKNOWN

DAY = 86400
EPOCH_MILLISECONDS = 1e11  # a larger Unix time is in milliseconds: as seconds, this is the year 5138
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
ELAPSED = re.compile(r"(?<![\d.])(\d{1,9})\.(\d\d)\.(\d{3})\.(\d{3})(?![\d.])")  # llama.cpp's minutes.s.ms.µs
MICROSECONDS = re.compile(r'"time": ?(\d{1,18}),')  # the same in its JSON log, where 0 means no timestamps
EPOCH = re.compile(r'timestamp"?[=:] ?(\d{9,10})\b')
ISO = re.compile(r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?")
SYSLOG = re.compile(r"([A-Z][a-z]{2} +\d\d?) (\d\d:\d\d:\d\d(?:\.\d+)?)")
CLOCK = re.compile(r"(?<!\d)(\d{1,4}):(\d\d):(\d\d(?:[.,]\d+)?) ?(?:([ap])\.?m\.?)?(?: ?(?:utc|gmt|z))?", re.IGNORECASE)
DATE_PART = re.compile(r"\d{1,4}|[a-z]+")


def moment(text: str) -> float:
    """An ISO 8601 time, in UTC unless it says otherwise; UNKNOWN where it is none."""
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return UNKNOWN
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()


def midnight(year: int, month: int, day: int) -> float:
    """The start of a day; UNKNOWN where there is no such day."""
    try:
        return (date(year + 2000 if year < 100 else year, month, day) - date(1970, 1, 1)).total_seconds()
    except ValueError:
        return UNKNOWN


def midnights(text: str) -> tuple[float, float]:
    """The start of a written date if its day comes first, and if its month does. No date at all is day 0."""
    parts = DATE_PART.findall(text.lower())
    numbers = [int(part) for part in parts if part.isdigit()]
    named = [MONTHS.index(part[:3]) + 1 for part in parts if part[:3] in MONTHS]
    if named and 1 <= len(numbers) <= 2:
        day, year = numbers if len(numbers) == 2 else (numbers[0], 2000)
        if day > 31:
            day, year = year, day
        return midnight(year, named[0], day), midnight(year, named[0], day)
    if len(numbers) != 3:
        return (UNKNOWN, UNKNOWN) if parts else (0.0, 0.0)
    first, second, third = numbers
    if first > 31:
        return midnight(first, second, third), midnight(first, second, third)
    return midnight(third, second, first), midnight(third, first, second)


def readings(text: str) -> tuple[float, float]:
    """A time with seconds, read day first and month first; UNKNOWN for a reading that it cannot have."""
    if ISO.fullmatch(text):
        time = moment(text.replace("/", "-"))
        return time, time
    if not (clock := CLOCK.search(text)):
        return UNKNOWN, UNKNOWN
    hour = int(clock[1])
    if clock[4]:
        hour = hour % 12 + (12 if clock[4].lower() == "p" else 0)
    seconds = hour * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    day_first, month_first = midnights(f"{text[: clock.start()]} {text[clock.end() :]}")
    return day_first + seconds, month_first + seconds


def log_time(line: str) -> float:
    """The time on a log's line: the server's own, or else that of Docker, systemd or a wrapper."""
    if found := MICROSECONDS.search(line):
        return int(found[1]) / 1e6 or UNKNOWN
    if found := ELAPSED.search(line):
        return int(found[1]) * 60 + int(found[2]) + int(found[3]) / 1e3 + int(found[4]) / 1e6
    if found := EPOCH.search(line):
        return float(found[1])
    found = ISO.search(line) or SYSLOG.search(line) or CLOCK.search(line)
    return readings(found[0])[0] if found else UNKNOWN
