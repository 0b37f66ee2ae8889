"""Searches for the last whole number that passes a test."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def last_true(holds: "Callable[[int], bool]", low: int, high: int) -> int:
    """The last whole number from low to high before `holds` turns false; low is taken to hold."""
    while low < high:
        middle = (low + high + 1) // 2
        if holds(middle):
            low = middle
        else:
            high = middle - 1
    return low


def last_true_near(holds: "Callable[[int], bool]", low: int, high: int, guess: int) -> int:
    """As last_true, in few tests when the guess is close."""
    stride = 1
    while low < high and low <= guess <= high:
        if guess == low or holds(guess):
            low, guess = guess, guess + stride
        else:
            high, guess = guess - 1, guess - stride
        stride *= 2
    return last_true(holds, low, high)
