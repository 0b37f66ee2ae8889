"""Every frame of a drag works through the same texts, so their results are kept. MicroPython has no functools."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Function = TypeVar("Function", bound=Callable[..., Any])

MOST_KEPT = 64
ABSENT = object()


def remembered(function: "Function") -> "Function":
    """The same pure function, keeping its recent results. Callers share a result, so they must not change it."""
    results: dict[Any, Any] = {}

    def look_up(*arguments: "Any") -> "Any":
        result = results.get(arguments, ABSENT)
        if result is ABSENT:
            if len(results) >= MOST_KEPT:
                results.clear()
            result = results[arguments] = function(*arguments)
        return result

    return look_up  # type: ignore[return-value]  # it has the function's own signature
