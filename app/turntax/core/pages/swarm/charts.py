"""The Swarm page's charts: throughput and response by agents, and Kingman's wait."""

from turntax.core.model.queueing import NEGLIGIBLE
from turntax.core.model.swarm import MOST_AGENTS, Swarm
from turntax.core.plot.chart import DASHED, DOTTED, LINE, SOLID, Chart, blank
from turntax.core.text import html
from turntax.core.text.formats import count, counted, duration, fixed, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from turntax.core.pages.swarm.answer import Answer

POINTS, POINTS_IN_A_DRAG = 40, 6
EXACT_IN_A_DRAG = 300  # agents; beyond them the exact curve takes more than a frame, so it waits for a rest
UNSEEN = 1e-3  # states this unlikely move a curve by less than a pixel
KINGMAN_LOADS = [
    i / 100 for i in (0, 10, 20, 30, 40, 50, 55, 60, 65, 70, 74, 78, 81, 84, 86, 88, 90, 91, 92, 93, 94, 95)
]


def axis_end(swarms: list[Swarm]) -> int:
    """Far enough to show every knee and the reader's count."""
    reach = max([max(2 * swarm.knee, 1.15 * swarm.agents, 4) for swarm in swarms])
    return int(min(reach + 1, MOST_AGENTS))


def counts_for(swarm: Swarm, end: int, points: int) -> list[int]:
    """Counts of agents from 1 to the end: evenly spread, around the knee's bend, and on both sides of each step."""
    counts = [1 + (end - 1) * i // (points - 1) for i in range(points)]
    counts += [int(swarm.knee * share) for share in (0.8, 1, 1.2)] + [swarm.agents]
    counts += [int(most) + side for _, most in swarm.ranges[:-1] for side in (0, 1)]
    return sorted({agents for agents in counts if 0 < agents <= end})


class Curve:
    """One swarm's throughput and response at some counts of agents."""

    def __init__(self, swarm: Swarm, end: int, brief: bool) -> None:
        self.counts = counts_for(swarm, end, POINTS_IN_A_DRAG if brief else POINTS)
        wanted = not brief or end <= EXACT_IN_A_DRAG
        means = [swarm.exact(agents, UNSEEN if brief else NEGLIGIBLE) for agents in self.counts] if wanted else []
        self.exact = {"throughput": [row[0] for row in means], "response": [row[1] or 0 for row in means]}


class Curves:
    """Throughput and response against agents, worked out once for both charts. `answers` are those that fit."""

    def __init__(self, answer: "Answer", pinned: "Answer | None", brief: bool) -> None:
        self.answer, self.swarm, self.brief = answer, answer.swarm, brief
        self.answers = [each for each in (pinned, answer) if each and each.swarm.fits]
        self.end = axis_end([each.swarm for each in self.answers] or [self.swarm])
        self._curves: list[Curve] = []
        self._bounds: list[tuple[float, float, float]] = []

    def _work_out(self) -> None:
        swarm = self.swarm
        self._curves = [Curve(each.swarm, self.end, self.brief) for each in self.answers]
        if swarm.fits:  # fixed slots give straight lines, which need only their corners
            counts = self._curves[-1].counts if swarm.engine else [1, min(swarm.knee, self.end), self.end]
            self._bounds = [(agents,) + swarm.best_case(agents) for agents in counts]

    def chart(self, name: str, size: "Sequence[int]", dark: bool) -> Chart:
        """The "throughput" or the "response" chart."""
        if not self.answers:
            return blank(size, dark, "No " + name)
        if not self._curves:
            self._work_out()
        rises = name == "throughput"
        bound = [row[1 if rises else 2] for row in self._bounds]
        points = [each.throughput if rises else each.response or each.exact_response for each in self.answers]
        top = max(bound + points + [max(curve.exact[name] + [0]) for curve in self._curves])
        chart = Chart(size, dark, self.end, top * (1.3 if rises else 1.12), right=9)
        chart.axes("agents", "Throughput, tokens/s" if rises else "Mean response", timed=not rises)
        tone = "weights" if rises else "growth"
        if bound:
            chart.line([row[0] for row in self._bounds], bound, tone, DASHED, 1.5)
        for each, curve, y in zip(self.answers, self._curves, points):
            own = each is self.answer
            if curve.exact[name]:
                chart.line(curve.counts, curve.exact[name], tone if own else "muted", width=2.5 if own else 1.5)
            chart.dot(each.swarm.agents, y, "ink" if own else "muted")
        self._annotate(chart, rises, points)
        if bound and not self.brief:
            curve = self._curves[-1]
            chart.tips(curve.counts, (self._tip(n, y, rises) for n, y in zip(curve.counts, curve.exact[name])))
        return chart

    def _annotate(self, chart: Chart, rises: bool, points: list[float]) -> None:
        """The marks are named on the throughput chart, and the lines on the response chart."""
        keys = [] if rises else self._keys()
        for row, (text, tone, dash, width) in enumerate(keys):
            chart.key(row, text, tone, dash, width)
        for x, texts, tone, before in self._marks():
            if rises:
                chart.marker(x, texts, tone, before=before)
            else:
                chart.line([x, x], [0, chart.below_top(len(keys) * LINE + 2)], tone, DOTTED, 1.25)
        for each, y in reversed(list(zip(self.answers, points))):
            own, agents = each is self.answer, each.swarm.agents
            name = ("Your " if own else "Pinned ") + count(agents)
            texts = [name + ", in bursts", name] if each.response and each.swarm.is_bursty() else [name]
            chart.note(agents, y, texts, "ink" if own else "muted", 13 if rises else -13, before=not rises)
        cliff = self.swarm.cliff
        if cliff and cliff < self.end:
            chart.band([cliff + 0.5, self.end], [0, 0], [chart.y_end, chart.y_end], "trips", 0.22)
            texts = ["Caches lost, cost unknown"] if self.swarm.unpriced(self.end) else []
            chart.note(cliff + 0.5, 0, texts + ["Caches lost", "Lost"], "ink", -10, before=False)

    def _keys(self) -> list[tuple[str, str, str, float]]:
        keys = [("Exact", "growth", SOLID, 2.5), ("Bound", "growth", DASHED, 1.5)] if self.swarm.fits else []
        return keys + ([("Pinned", "muted", SOLID, 1.5)] if self.answers[0] is not self.answer else [])

    def _marks(self) -> "list[tuple[float, Sequence[str], str, bool]]":
        """The knee, and the target or else the advice: a place, wordings, a tone, and whether they stand before it."""
        swarm, advised = self.swarm, self.answer.recommended
        if not swarm.fits:
            return []
        lower: tuple[float, Sequence[str]] = (swarm.target, ("Target " + fixed(swarm.target, 1), "Target"))
        if advised and (swarm.engine or advised != int(swarm.target)):
            lower = (advised, ("Advice " + count(advised), "Advice"))
        marks = [(swarm.knee, ["Knee " + number(swarm.knee)], "ink", False), lower + ("muted", True)]
        return [mark for mark in marks if mark[0] <= self.end]

    def _tip(self, agents: int, exact: float, rises: bool) -> str:
        throughput, response = self.swarm.best_case(agents)
        if rises:
            values = [fixed(rate, 1) + " tokens/s" for rate in (exact, throughput)]
        else:
            values = [duration(exact), duration(response)]
        return html.tip(counted(agents, "agent"), [("Exact", values[0]), ("Bound", values[1])])


def kingman_chart(swarm: Swarm, size: "Sequence[int]", dark: bool) -> Chart:
    """Kingman's wait against the load on the card."""
    waits = [swarm.kingman_wait(load) or 0 for load in KINGMAN_LOADS]
    chart = Chart(size, dark, 1, waits[-1])
    chart.axes("load", "Mean wait, open-queue approximation", timed=True, whole=False)
    chart.line(KINGMAN_LOADS, waits, "growth")
    at_target = swarm.kingman_wait(0.8) or 0
    chart.dot(0.8, at_target, "ink")
    chart.note(0.8, at_target, ("%s at the target" % duration(at_target), "Target"), "ink", -13)
    chart.line([1, 1], [0, chart.y_end], "ink", DOTTED, 1.25)
    chart.end_labels([(chart.y_end / 2, 1, "Knee", "full load", "ink")])
    return chart
