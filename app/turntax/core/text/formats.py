"""Numbers as text, the same on every interpreter: all rounding goes through integers, and ties go up."""

import math

from turntax.core.fields import GB, SMALLEST, Field

LARGE = 1e15  # a float has no more digits to show
SMALL = 1e-5
SUPERSCRIPTS = dict(zip("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
YEAR = 365.25 * 86400
# Seconds in the small unit, small units in the large one, large units at which the next row takes over.
CLOCK = ((1, 60, 60, "%d min %02d s"), (60, 60, 24, "%d h %02d min"), (3600, 24, 365, "%d d %d h"))
ROUGH_UNITS = ((90, 1, "s"), (99.5, 60, "min"), (48, 3600, "h"), (365, 86400, "d"))  # limit, seconds and name
# Nobody gives these to a thousandth, so "1,008" can only be grouped.
COUNTS = ("tokens", "bytes", "turns", "agents", "slots", "GB/s")


def _nearest(scaled: float) -> int:
    """The nearest integer. The nudge lets 1.005, which is stored a hair low, round as it is written."""
    return int(scaled + 0.5 + min(scaled * 4e-16, 0.01))


def _grouped(digits: str) -> str:
    return digits if len(digits) < 4 else _grouped(digits[:-3]) + "," + digits[-3:]


def _pointed(units: int, places: int) -> str:
    """`units` over 10 to the `places`, written out."""
    digits = str(units)
    digits = "0" * (places + 1 - len(digits)) + digits
    return _grouped(digits[:-places]) + "." + digits[-places:] if places else _grouped(digits)


def number(value: float, digits: int = 3) -> str:
    """Significant digits, with the whole part kept and trailing zeros dropped: 47.4, 106,812, 1.5 × 10¹⁸."""
    if not math.isfinite(value):
        return "n/a"
    if value <= 0:
        return "−" + number(-value, digits) if value else "0"
    power = math.floor(math.log10(value))
    if SMALL <= value < LARGE:
        places = max(digits - 1 - power, 0)
        text = _pointed(_nearest(value * 10.0**places), places)
        return text.rstrip("0").rstrip(".") if places else text
    half = power // 2  # 10.0**power alone can leave a float's range
    lead = number(value / 10.0**half / 10.0 ** (power - half), digits)
    if lead == "10":
        lead, power = "1", power + 1
    return lead + " × 10" + "".join([SUPERSCRIPTS[char] for char in str(power)])


def rounded(value: float, digits: int) -> float:
    """A value of 0 or more, with at most `digits` whole digits, rounded to that many significant ones."""
    scale = 10.0 ** (digits - 1 - math.floor(math.log10(value or 1)))
    return _nearest(value * scale) / scale


def fixed(value: float, places: int) -> str:
    """So many decimals, with thousands commas. A value that would show as 0 gets two significant digits."""
    if value < 0:
        return "−" + fixed(-value, places)
    if not value < LARGE:
        return number(value)
    units = _nearest(value * 10.0**places)
    return _pointed(units, places) if units or not value else number(value, 2)


def count(value: float) -> str:
    """A whole number: 106,812."""
    return fixed(value, 0)


def counted(value: float, noun: str) -> str:
    """A number with its singular noun: 1 turn, 47.4 turns."""
    text = number(value)
    return text + " " + noun + ("" if text == "1" else "s")


def format_name(quant: str) -> str:
    """A format of weights as a file name has it: Q4_K_M, MLX 4-bit."""
    return "MLX %s-bit" % quant[4:-3] if quant.startswith("mlx-") else quant.upper()


def duration(seconds: float) -> str:
    """A time in the units that suit it: 19.5 ms, 7.79 s, 21 min 17 s, 4 d 7 h, 12.3 years."""
    if seconds < 0:
        return "−" + duration(-seconds)
    if 1e-7 <= seconds < 0.9995:
        return number(seconds * 1e6) + " µs" if seconds < 0.9995e-3 else number(seconds * 1e3) + " ms"
    if seconds < 59.95:
        return number(seconds) + " s"
    if seconds < YEAR:
        for unit, per_large, limit, form in CLOCK:
            parts = divmod(_nearest(seconds / unit), per_large)
            if parts[0] < limit:
                return form % parts
    return counted(seconds / YEAR, "year")


def rough(value: float) -> str:
    """An estimated number, to two significant digits: 47, 1,900."""
    return number(rounded(value, 2) if 0 < value < LARGE else value, 2)


def rough_duration(seconds: float) -> str:
    """An estimated time in one unit, to two significant digits: 47 s, 8.4 min, 2.1 h."""
    for limit, unit, name in ROUGH_UNITS:
        if 1 <= seconds < limit * unit:
            return rough(seconds / unit) + " " + name
    return duration(seconds)


def percent(share: float) -> str:
    """A share as 32.4%. Only a whole share shows as 100%."""
    return ("over 99.9" if 0.9995 <= share < 1 - 1e-12 else number(share * 100)) + "%"


def dollars(amount: float) -> str:
    """Money to the cent, or to two significant digits where it is small: $0.018, $2.91, $1,235."""
    if amount < 0:
        return "−" + dollars(-amount)
    return "$" + (number(amount, 2) if amount < 0.0995 else fixed(amount, 2 if amount < 999.995 else 0))


def size(amount: float) -> str:
    """Bytes, in binary units below a gigabyte and in decimal GB from there: 128 KiB, 14 GB."""
    if amount < 1023.5:
        return counted(amount, "byte")
    if amount < 1023.5 * 1024:
        return number(amount / 1024) + " KiB"
    return number(amount / 1048576) + " MiB" if amount < GB else number(amount / GB) + " GB"


def exact(value: float) -> str:
    """A value as a link holds it."""
    return ("%.15g" % value).replace("e+", "e") if value else "0"


def groups_commas(field: Field) -> bool:
    """Whether "1,500" can only be fifteen hundred in this field."""
    return field.unit in COUNTS or field.key in ("P", "pp")


def dot_may_group(field: Field, text: str) -> bool:
    """Whether the dot in a number may mark thousands, as in much of Europe: 12.000 tokens, 131.072 bytes."""
    if not (4 < len(text) < 8 and text[-4] == "." and text[0] != "0" and field.unit in COUNTS):
        return False
    if field.whole:
        return text.endswith("000")
    return len(text) == 5 or (field.unit != "GB/s" and (text[-1] == "0" or int(text[:-4] + text[-3:]) % 1024 == 0))


def linked(field: Field, value: float) -> str:
    """`exact`, with a fourth decimal in the rare case that three would read as thousands."""
    text = exact(value)
    return text + "0" if "." in text and dot_may_group(field, text) else text


def typed(field: Field, value: float) -> str:
    """A value as its text box shows it, which always parses back to the same value."""
    text = linked(field, value)
    if value < 1000 or "e" in text or not groups_commas(field):
        return text
    whole, point, fraction = text.partition(".")
    return _grouped(whole) + point + fraction


def spoken(field: Field, value: float) -> str:
    """A value with its unit: 14 GB, 128 KiB, 1 turn, 95%."""
    unit = field.unit
    if field.key == "cold":
        return "on" if value else "off"
    if unit == "share":
        return percent(value)
    if unit == "s" and value > 120:
        return duration(value)
    if unit == "bytes" and value and value % 512 == 0:
        in_mib = value >= 1048576 and value % 131072 == 0
        return number(value / 1048576, 5) + " MiB" if in_mib else number(value / 1024, 6) + " KiB"
    text = number(value, 4)
    if text == "1" and unit.endswith("s") and unit != "s" and "/" not in unit:
        unit = unit[:-1]
    return text + " " + unit if unit else text


def valid_range(field: Field) -> str:
    """What a field accepts: above 0, to 10,000 GB."""
    if field.key == "cold":
        return "0 or 1"
    low = "above 0," if field.low == SMALLEST else number(field.low)
    unit = "(100%)" if field.unit == "share" else field.unit
    return ("%s to %s %s" % (low, number(field.high), unit)).strip() + (", whole" if field.whole else "")


def escape(text: str) -> str:
    """Text that stays text in HTML and in its attributes."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;").replace("'", "&#x27;")


def printable(text: str) -> str:
    """One trimmed line, without control characters, direction overrides or halves of surrogate pairs."""
    kept = []
    for char in text:
        code = ord(char)
        if char in "\t\n\u2028\u2029":
            kept.append(" ")
        elif 32 <= code < 127 or not (
            code < 160 or 0x202A <= code <= 0x202E or 0x2066 <= code <= 0x2069 or 0xD800 <= code <= 0xDFFF
        ):
            kept.append(char)
    return "".join(kept).strip(" ")


def quoted(text: str) -> str:
    """A user's text, cut to fit in a message."""
    return "“%s%s”" % (printable(text[:40]), "…" if len(text) > 40 else "")
