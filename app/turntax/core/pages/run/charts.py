"""The Run page's charts: wall clock by turn, and context by turn."""

from turntax.core.model.run import PARTS, Run, added
from turntax.core.plot.chart import DASHED, DOTTED, MARGIN, NARROW, Chart, text_width
from turntax.core.text import html
from turntax.core.text.formats import count, duration, fixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

NAMES = {
    "trips": "Tools",
    "overhead": "Overhead",
    "weights": "Weights",
    "offload": "Weights in RAM",
    "start": "Starting context",
    "growth": "Context growth",
    "prefill": "Prompts",
    "compaction": "Compaction",
}
SHORT_NAMES = {"offload": "In RAM", "start": "Start", "growth": "Growth", "compaction": "Compacting"}
SHORT_MARGIN = 92
NO_MARKER = {
    "start": "The cache outweighs the weights from the first turn",
    "beyond": "The cache overtakes the weights only beyond this run",
    "never": "The cache never overtakes the weights",
    "compacted": "Compaction keeps the cache below the weights",
}
HIGHEST_RANGE = 1.5  # times the total; a wider range runs off the top
LEAST_NAMED = 0.015  # of an estimated run; a thinner band goes without a label
SMOOTH, TOOTHED, HOVERED = 20, 96, 120  # points for a plain curve, for a sawtooth at most, and for tooltips


def sampled(run: Run, hover: bool) -> list[int]:
    """The turn counts to draw. Each compaction takes two for its step, and a little of the curve between."""
    return run.sample_turns(HOVERED if hover else min(SMOOTH + 5 * run.compactions // 2, TOOTHED))


def totals(columns: dict[str, list[float]]) -> list[float]:
    """The whole elapsed time at each point of a curve."""
    return [added(parts) for parts in zip(*[columns[part] for part in PARTS if columns[part][-1]])] or [0.0]


def mark_turns(chart: Chart, run: Run) -> None:
    """The crossover and the first turn that does not fit, clear of the curve's high end where they can be."""
    crossover, misfit = run.crossover(), run.first_misfit()
    if crossover.case == "within":
        turns = fixed(crossover.turns or 0, 1)
        texts = ("Cache overtakes weights after %s turns" % turns, "Crossover at " + turns, "Crossover")
        chart.marker(crossover.turns or 0, texts[1:] if chart.narrow else texts, "growth")
    elif not chart.narrow:
        chart.note(0, chart.y_end, [NO_MARKER[crossover.case]], "muted", 7, before=False)
    if misfit:
        chart.marker(misfit[0] - 1, ("Turn %s does not fit" % count(misfit[0]), "Does not fit"), "ink", 1)


def mark_half_turns(chart: Chart, turns: int, total: float, written: "Callable[[float], str]") -> None:
    """Name the dot at half the turns."""
    texts = ("Half the turns: " + written(total), "Half the turns", "½ the turns")
    # Before the dot there is open sky and after it the bands, so only what fits before it is offered.
    fitting = [text for text in texts if text_width(text) < chart.across(turns) * 1.1]
    chart.note(turns, total, fitting or texts[2:], "ink", -13)


class Clock:
    """Elapsed time stacked into its parts.

    `dashed` is a run to draw as a line, with its long and its short name; `half` is one
    to mark as a dot. `time` writes seconds, and `likely` is the range of the total.
    A `pinned` run is drawn as far as it fits.
    """

    def __init__(
        self, run: Run, pinned: Run | None, time: "Callable[[float], str]", likely: tuple[float, float] | None
    ) -> None:
        self.run, self.pinned, self.time, self.likely = run, pinned, time, likely
        self.pinned_misfit = pinned.first_misfit() if pinned else None
        if pinned and self.pinned_misfit:
            self.pinned = Run(dict(pinned.inputs, T=self.pinned_misfit[0] - 1))
        self.dashed: tuple[tuple[str, str], Run] | None = None
        self.half: Run | None = None

    def chart(self, size: "Sequence[int]", dark: bool, hover: bool) -> Chart:
        """The chart at a size in pixels, with tooltips if the pointer may `hover`."""
        run, pinned = self.run, self.pinned
        turns, narrow = sampled(run, hover), size[0] < NARROW
        columns, runs = run.curve(turns), [run, pinned] if pinned else [run]
        top = max(
            [each.total for each in runs] + [min(self.likely[1], run.total * HIGHEST_RANGE) if self.likely else 0]
        )
        chart = Chart(size, dark, max([each.turns for each in runs]), top, SHORT_MARGIN if narrow else MARGIN)
        names = dict(NAMES, **SHORT_NAMES) if narrow else NAMES
        chart.axes("turns", "Wall clock", timed=True)
        lower, labels = [0.0] * len(turns), []
        for part in [part for part in PARTS if columns[part][-1]]:
            upper = [below + seconds for below, seconds in zip(lower, columns[part])]
            chart.band(turns, lower, upper, part)
            if columns[part][-1] >= run.total * LEAST_NAMED or not self.likely:
                labels.append(self._label((lower[-1] + upper[-1]) / 2, names[part], columns[part][-1], part))
            lower = upper
        self._veil(chart, turns)
        if self.likely:
            chart.line([run.turns, run.turns], [self.likely[0], min(self.likely[1], chart.y_end)], "ink", width=2.5)
        if self.dashed:
            line = totals(self.dashed[1].curve(turns))
            chart.line(turns, line, "ink", DASHED, 1.5)
            labels.append(self._label(line[-1], self.dashed[0][1 if narrow else 0], line[-1], "ink"))
        if pinned:
            theirs = sampled(pinned, False)
            chart.line(theirs, totals(pinned.curve(theirs)), "ink", width=2.25)
            chart.dot(pinned.turns, pinned.total, "ink")
            if pinned.turns >= run.turns:
                labels.append((pinned.total, float(pinned.turns), "Pinned", self._outcome(pinned, narrow), "ink"))
        chart.end_labels(labels)
        self._mark_points(chart)
        if hover:
            chart.tips(turns[1:], (_clock_tip(turns[i], lower[i], columns, i) for i in range(1, len(turns))))
        return chart

    def _outcome(self, pinned: Run, narrow: bool) -> str:
        """The pinned run's total, which one that does not fit lacks."""
        return ("no fit" if narrow else "does not fit") if self.pinned_misfit else self.time(pinned.total)

    def _label(self, y: float, text: str, seconds: float, tone: str) -> tuple[float, float, str, str, str]:
        return y, float(self.run.turns), text, self.time(seconds), tone

    def _veil(self, chart: Chart, turns: list[int]) -> None:
        """Shade the turns that do not fit, or else those that go deeper than the measurements."""
        run, misfit = self.run, self.run.first_misfit()
        first = misfit[0] if misfit else run.first_turn_over(run.inputs["depth"]) if "depth" in run.inputs else None
        if first:
            veiled = [first - 1] + [turn for turn in turns if turn >= first]
            chart.band(veiled, [0.0] * len(veiled), totals(run.curve(veiled)), "paper", 0.62 if misfit else 0.42)
        if first and not misfit:
            chart.note(run.turns, 0, ["Not measured"], "ink", -9)

    def _mark_points(self, chart: Chart) -> None:
        """Half the turns, the markers, and the end of a shorter pinned run. Dots go first, since notes avoid them."""
        run, pinned = self.run, self.pinned
        half = self.half if self.half and self.half.turns < run.turns else None
        if half:
            chart.dot(half.turns, half.total, "ink")
        mark_turns(chart, run)
        if pinned and pinned.turns < run.turns:
            chart.note(pinned.turns, pinned.total, ("Pinned: " + self._outcome(pinned, False), "Pinned"), "ink", -13)
        if half:
            mark_half_turns(chart, half.turns, half.total, self.time)


def _clock_tip(turn: int, elapsed: float, columns: dict[str, list[float]], i: int) -> str:
    rows = [(NAMES[part], duration(columns[part][i])) for part in reversed(PARTS) if columns[part][-1]]
    heading = "After turn %s: %s" % (count(turn), duration(elapsed))
    return html.tip(heading, rows + [("Context", count(columns["context"][i]) + " tokens")])


def context_chart(run: Run, pinned: Run | None, size: "Sequence[int]", dark: bool, hover: bool) -> Chart:
    """The context of each turn, against the levels that matter."""
    runs = [run, pinned] if pinned else [run]
    highest = max([each.largest_context for each in runs])
    chart = Chart(size, dark, max([each.turns for each in runs]), highest)
    chart.axes("turns", "Context, tokens")
    turns = sampled(run, hover)
    contexts = run.curve(turns)["context"]
    chart.band(turns, [0.0] * len(turns), contexts, "start", 0.45)
    chart.line(turns, contexts, "growth")
    labels = [(contexts[-1], float(run.turns), "Last turn", count(contexts[-1]), "growth")]
    if pinned:
        theirs = sampled(pinned, False)
        chart.line(theirs, pinned.curve(theirs)["context"], "ink")
        last = pinned.context(pinned.turns - 1)
        labels.append((last, pinned.turns, "Pinned", count(last), "ink"))
    limit = run.context_limit()
    levels = (("Crossover", run.crossover().tokens, "weights"), ("Most that fits", limit and limit[0], "ink"))
    for text, tokens, tone in levels:
        if tokens and 0 < tokens <= chart.y_end:
            chart.line([0, chart.x_end], [tokens, tokens], tone, DOTTED, 1.25)
            labels.append((tokens, chart.x_end, text, count(tokens), tone))
    chart.end_labels(labels)
    if hover:
        tips = (html.tip("Turn " + count(n), [("Context", count(c))]) for n, c in zip(turns[1:], contexts[1:]))
        chart.tips(turns[1:], tips)
    return chart
