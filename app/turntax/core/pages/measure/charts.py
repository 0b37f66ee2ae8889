"""The Measure page's charts: time per token by context, and a log's context by turn."""

from turntax.core.model.run import Run
from turntax.core.pages.measure.engine import Trial
from turntax.core.plot.chart import DASHED, SOLID, Chart
from turntax.core.text import html
from turntax.core.text.formats import count, duration, percent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

TRACE_POINTS = 96


def fit_chart(trial: Trial, run: Run, size: "Sequence[int]", dark: bool, hover: bool) -> Chart:
    """The points with both fits; without points, what the link predicts."""
    points = trial.points
    end = max(points[-1][0] * 1.05 if points else run.largest_context, 1000)
    fits = ((trial.line, "Line", "growth", SOLID), (trial.floor, "One B", "weights", DASHED))
    lines = [([fit.at(0), fit.at(end)], name, fit.worst_error, tone, dash) for fit, name, tone, dash in fits if fit]
    if not points:
        lines = [([run.token.token_seconds(0), run.token.token_seconds(end)], "Predicted", 0, "weights", DASHED)]
    chart = Chart(size, dark, end, max([y for _, y in points] + [max(line[0]) for line in lines]) * 1.1)
    chart.axes("context", "Time per token", timed=True)
    labels = []
    for ys, name, error, tone, dash in lines:
        chart.line([0, end], ys, tone, dash)
        labels.append((max(ys[1], 0), chart.x_end, name, "≤ %s off" % percent(error) if error else "", tone))
    chart.end_labels(labels)
    for context, seconds in points:
        chart.dot(context, seconds, "ink")
    if points and hover:
        tips = (html.tip(count(c) + " tokens", [("Measured", duration(y))]) for c, y in points)
        chart.tips([context for context, _ in points], tips)
    return chart


def trace_chart(run: Run, trace: dict[str, list[float]] | None, size: "Sequence[int]", dark: bool) -> Chart:
    """The context of each request while the log is at hand, and otherwise as the link has it."""
    sampled = run.sample_turns(TRACE_POINTS)[1:]
    turns: Sequence[float] = trace["turn"] if trace else sampled
    contexts = trace["real"] if trace else run.curve(sampled)["context"]
    chart = Chart(size, dark, turns[-1], max(contexts))
    chart.axes("requests", "Context, tokens")
    chart.band(turns, [0.0] * len(turns), contexts, "start", 0.45)
    chart.line(turns, contexts, "growth", width=2.5)
    chart.end_labels(
        [(contexts[-1], chart.x_end, "Your log" if trace else "Even turns", count(contexts[-1]), "growth")]
    )
    chart.tips(turns, (html.tip("Request " + count(t), [("Context", count(c))]) for t, c in zip(turns, contexts)))
    return chart
