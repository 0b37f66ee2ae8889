"""Fit the Run page's context model, a line or a sawtooth, to a log's contexts."""

import math
from collections.abc import Sequence
from itertools import pairwise
from operator import mul
from statistics import fmean
from typing import NamedTuple

from turntax.core.fields import with_defaults
from turntax.core.model.run import Run

SAMPLES = 300  # turns on which sawtooths are compared
GOOD_ENOUGH = 0.03  # a closer fit is not worth moving the keys from what the log shows
STEPS = (0.3, 0.1, 0.03, 0.01)  # shares of the window by which the search moves keys
ROUNDS = 6  # the most moves of each size
MOVES = (("window",), ("keep",), ("C0",), ("window", "keep"))  # the keys that move together


class Piece(NamedTuple):
    """The turns between two drops of the context."""

    turns: int
    mean: float
    slope: float

    def first(self, step: float) -> float:
        """The context at the piece's first turn, on a line of this slope through its mean."""
        return self.mean - step * (self.turns - 1) / 2

    def last(self, step: float) -> float:
        """As `first`, at its last turn."""
        return 2 * self.mean - self.first(step)


def piece(contexts: Sequence[float]) -> Piece:
    """The least-squares line through some contexts."""
    turns, total = len(contexts), sum(contexts)
    # In whole numbers, this is exact and several times quicker than statistics.linear_regression.
    moment = 2 * sum(map(mul, range(turns), contexts)) - (turns - 1) * total
    return Piece(turns, total / turns, 6 * moment / (turns**3 - turns) if turns > 1 else 0.0)


def shared_slope(pieces: list[Piece]) -> float:
    """The least-squares slope of parallel lines through the pieces, or 0 where they fall."""
    weights = [each.turns**3 - each.turns for each in pieces]
    return max(fmean([each.slope for each in pieces], weights), 0.0) if any(weights) else 0.0


def line(whole: Piece, step: float) -> dict[str, float]:
    """C0 and D for a run without compaction; the line keeps the mean context even where it would start below 0."""
    if whole.first(step) < 0:
        step = 2 * whole.mean / (whole.turns - 1)
    return {"C0": max(whole.first(step), 0.0), "D": step}


def with_room(keys: dict[str, float]) -> dict[str, float]:
    """The nearest sawtooth that Run accepts: no negative context, and a window that holds a turn."""
    start, keep = max(keys["C0"], 0.0), max(keys["keep"], 0.0)
    return keys | {"C0": start, "keep": keep, "window": max(keys["window"], start, keep + 1.01 * keys["D"], 1.0)}


def sawtooth(pieces: list[Piece], step: float) -> dict[str, float]:
    """The keys as the pieces show them: `window` just above their mean end, and `keep` at their mean start."""
    ended, begun = pieces[:-1], pieces[1:]
    tops = [each.last(step) for each in ended]
    top = fmean(tops, [each.turns for each in ended])
    keep = fmean([each.first(step) for each in begun], [each.turns for each in begun])
    window = max(tops) if max(tops) - min(tops) < step else top + step / 2
    return with_room({"C0": pieces[0].first(step), "D": step, "keep": keep, "window": window + min(step / 4, 1)})


def misfit(keys: dict[str, float], contexts: Sequence[float], kept: float) -> float:
    """The model's mean distance from the contexts, plus the two errors that move its total, all as shares.

    Bias moves the decode time. An error in `kept`, the tokens left after all the drops, moves the prefill time.
    """
    run = Run(with_defaults(keys | {"T": len(contexts)}))
    prefill = abs(run.compactions * keys["keep"] - kept) / (kept + len(contexts) * keys["D"])
    turns = range(0, len(contexts), math.ceil(len(contexts) / SAMPLES))
    errors = [run.context(turn) - contexts[turn] for turn in turns]
    decode = (sum(map(abs, errors)) + 2 * abs(sum(errors))) / max(sum(contexts[turn] for turn in turns), 1)
    return decode + prefill / 4


def refined(keys: dict[str, float], contexts: Sequence[float], kept: float) -> dict[str, float]:
    """The sawtooth moved, in ever smaller steps, to follow pieces of uneven length and height. D stays."""
    least = misfit(keys, contexts, kept)
    for share in STEPS:
        if least <= GOOD_ENOUGH:
            break
        for _ in range(ROUNDS):
            step = share * keys["window"]
            moves = [{key: keys[key] + way for key in move} for move in MOVES for way in (step, -step)]
            trials = [with_room(keys | move) for move in moves]
            error, best = min((misfit(trial, contexts, kept), index) for index, trial in enumerate(trials))
            if error > 0.98 * least:
                break
            least, keys = error, trials[best]
    return keys


def growth(contexts: Sequence[float], starts: list[int]) -> dict[str, float]:
    """C0 and D for contexts whose pieces begin at `starts`, with `window` and `keep` where a sawtooth follows them."""
    pieces = [piece(contexts[start:end]) for start, end in pairwise([*starts, len(contexts)])]
    step = shared_slope(pieces)
    if len(pieces) == 1 or not step:
        return line(piece(contexts), step)
    return refined(sawtooth(pieces, step), contexts, sum(contexts[start] for start in starts[1:]))
