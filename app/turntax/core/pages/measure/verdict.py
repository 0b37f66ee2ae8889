"""What measured points say of the model, in plain sentences."""

from turntax.core.model.fit import ROUNDING, Line, bandwidths, depths, fit_floor, fit_line, gives_slope
from turntax.core.text.formats import count, counted, duration, number, percent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from turntax.core.model.fit import Points

UNUSABLE = ("falling", "steep")


class Verdict:
    """What the points show, as a kind and plain sentences. `usable` is whether they can calibrate Run."""

    def __init__(self, kind: str, *sentences: str) -> None:
        self.kind = kind
        self.sentences = [sentence for sentence in sentences if sentence]
        self.text = " ".join(self.sentences)
        self.usable = kind not in UNUSABLE


def measure_next(contexts: list[float]) -> str:
    """Where another measurement would tell the most."""
    if contexts[0] >= 8192:
        return "Measure next at a depth near 0."
    return "Measure next at a depth of %s tokens or more." % count(max(16384, 2 * contexts[-1]))


def verdict(points: "Points", inputs: dict[str, float], unknown: "Sequence[str]" = ()) -> Verdict:
    """What the points say of the model, within `tolerance`. It names no bandwidth while W or k is `unknown`."""
    contexts = depths(points)
    if not contexts:
        return Verdict("one-depth", "Nothing was measured with one stream.", "Measure at depths 0 and 16,384.")
    if len(contexts) == 1:
        said = "Only one depth was measured, %s. It sets the speed there, but not its slope."
        return Verdict("one-depth", said % counted(contexts[0], "token"), measure_next(contexts))
    if not gives_slope(points):
        said = "Depths from %s to %s tokens are too close to give a slope." % (count(contexts[0]), count(contexts[-1]))
        return Verdict("too-close", said, measure_next(contexts))
    line, floor, tolerance = fit_line(points), fit_floor(points, inputs), inputs["tolerance"]
    floor_fits = not unknown and floor.worst_error <= tolerance + ROUNDING
    if line.slope <= 0 and not (floor_fits and inputs["k"] == 0):
        return Verdict(
            "falling",
            "The time per token does not rise with context, as reading a cache would make it.",
            "Check that ms and tokens/s are not swapped, and that the engine was warm and otherwise idle.",
            measure_next(contexts),
        )
    if floor_fits:
        said = "One bandwidth fits: %s GB/s %s." % (number(floor.bandwidth), judged(floor, tolerance))
        return Verdict("one-bandwidth", said, slope_doubt(line, contexts, inputs))
    if line.intercept <= 0:
        return Verdict(
            "steep",
            "This is no straight line from context 0: the best one leaves no time for the weights.",
            "Check whether the cache spilled out of memory, and measure next at shallower depths.",
        )
    if line.worst_error > tolerance + ROUNDING:
        return Verdict(
            "no-line",
            "This is no straight line: the best one %s." % judged(line, tolerance),
            "Sliding windows, sparse attention and a cache that spills out of memory all bend it.",
            "Repeat the runs, and measure around the depths that your agent reaches.",
        )
    fits = "A straight line %s." % judged(line, tolerance)
    if len(contexts) == 2:
        fits = "Two depths always lie on a line, so measure a third to test it."
    doubt = slope_doubt(line, contexts, inputs)
    if unknown:
        return Verdict(
            "line", fits, doubt, "Pick the model, or give its %s, to see the bandwidths." % " and ".join(unknown)
        )
    said = "Two bandwidths are needed: the best single one, %s GB/s, %s."
    said = said % (number(floor.bandwidth), judged(floor, tolerance))
    return Verdict("two-bandwidths", said, two_bandwidths(line, inputs), fits, doubt)


def judged(line: Line, tolerance: float) -> str:
    """A worst error beside the tolerance, as the rest of a sentence."""
    side = "within" if line.worst_error <= tolerance + ROUNDING else "beyond"
    error = "is at worst %s off" % percent(line.worst_error) if line.worst_error else "meets every point"
    return "%s, %s the tolerance of %s" % (error, side, percent(tolerance))


def slope_doubt(line: Line, contexts: list[float], inputs: dict[str, float]) -> str:
    """A warning where the whole rise could be noise."""
    rise = line.slope * (contexts[-1] - contexts[0])
    if not inputs["k"] or rise > inputs["tolerance"] * line.at(contexts[0]):
        return ""
    return "The time rises by only %s, so the slope is uncertain. %s" % (duration(rise), measure_next(contexts))


def two_bandwidths(line: Line, inputs: dict[str, float]) -> str:
    """The two bandwidths of a line, or why the model's bytes cannot give it."""
    if not inputs["k"]:
        return "With k at 0 no bandwidth explains the rise, so check k."
    weights, cache = bandwidths(line, inputs)
    if not weights:
        return "F alone would take longer than a token does at context 0, so check F and k."
    return "The weights are read at %s GB/s and the cache at %s GB/s." % (number(weights), number(cache))
