"""A benchmark is read in one step, so its work is bounded. The counts are what 20 MB of llama-bench JSON holds."""

from turntax.core.errors import InputError

MOST_LINES, MOST_ROWS, MOST_SERIES = 1_000_000, 25_000, 500
TOO_LARGE = "A benchmark may have up to 1,000,000 lines and 25,000 rows. Paste only the tables that you need."


def check_length(text: str) -> None:
    """Stop at more lines than can be read in a moment."""
    if text.count("\n") > MOST_LINES:
        raise InputError(TOO_LARGE)


def check_rows(rows: int) -> None:
    """Stop at more rows than can be read in a moment."""
    if rows > MOST_ROWS:
        raise InputError(TOO_LARGE)


def check_series(series: int) -> None:
    """Stop at more series than anyone could choose from."""
    if series > MOST_SERIES:
        raise InputError(f"This text holds over {MOST_SERIES} models or settings. Paste only those that you need.")
