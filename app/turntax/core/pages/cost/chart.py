"""The Cost page's chart: dollars by turn, stacked into their parts."""

from turntax.core.model.bill import PARTS
from turntax.core.pages.cost import words
from turntax.core.pages.cost.pricing import first_long, first_too_long
from turntax.core.pages.cost.words import NAMES
from turntax.core.pages.run.charts import mark_half_turns, sampled
from turntax.core.plot.chart import DASHED, Chart
from turntax.core.text import html
from turntax.core.text.formats import count, dollars, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from turntax.core.model.bill import Bill

NO_MARKER = {
    "beyond": "Re-reading overtakes the rest only beyond this run",
    "never": "Re-reading never overtakes the rest",
    "compacted": "Compaction keeps re-reading below the rest",
}


def spend_chart(bill: "Bill", pinned: "Bill | None", size: "Sequence[int]", dark: bool, hover: bool) -> Chart:
    """The bill so far after each turn, with both levers and the pinned run."""
    run, bills = bill.run, [bill, pinned] if pinned else [bill]
    turns, end = sampled(run, hover), float(run.turns)
    spent = [bill.spent(n) for n in turns]
    chart = Chart(size, dark, max([each.run.turns for each in bills]), max([each.total for each in bills]))
    chart.axes("turns", "Spent so far", priced=True)
    lower, labels = [0.0] * len(turns), []
    for part in [part for part in PARTS if bill.parts[part]]:
        upper = [below + parts[part] for below, parts in zip(lower, spent)]
        chart.band(turns, lower, upper, NAMES[part][2])
        labels.append(((lower[-1] + upper[-1]) / 2, end, NAMES[part][0], dollars(bill.parts[part]), NAMES[part][2]))
        lower = upper
    chart.line(turns, [total / 2 for total in lower], "ink", DASHED, 1.5)
    labels.append((bill.total / 2, end, "Half the price", dollars(bill.total / 2), "ink"))
    if pinned:
        theirs = sampled(pinned.run, False)
        chart.line(theirs, [pinned.total_after(n) for n in theirs], "ink", width=2.25)
        chart.dot(pinned.run.turns, pinned.total, "ink")
        if pinned.run.turns >= run.turns:
            labels.append((pinned.total, float(pinned.run.turns), "Pinned", dollars(pinned.total), "ink"))
    chart.end_labels(labels)
    _mark_points(chart, bill, pinned)
    if hover:
        chart.tips(turns[1:], (_tip(bill, turns[i], lower[i], spent[i]) for i in range(1, len(turns))))
    return chart


def _mark_points(chart: Chart, bill: "Bill", pinned: "Bill | None") -> None:
    """Half the turns, the markers, and the end of a shorter pinned run. The dot goes first, since notes avoid it."""
    half = (bill.run.turns + 1) // 2
    if half < bill.run.turns:
        chart.dot(half, bill.total_after(half), "ink")
    _mark_turns(chart, bill)
    if pinned and pinned.run.turns < bill.run.turns:
        chart.note(pinned.run.turns, pinned.total, ("Pinned: " + dollars(pinned.total), "Pinned"), "ink", -13)
    if half < bill.run.turns:
        mark_half_turns(chart, half, bill.total_after(half), dollars)


def _mark_turns(chart: Chart, bill: "Bill") -> None:
    """The crossover, the start of long-context prices, and the model's limit."""
    crossover, long, refused = bill.crossover(), first_long(bill), first_too_long(bill)
    if crossover.case == "within":
        turns = crossover.turns or 0
        texts = ("Re-reading leads " + words.crossover(bill), "Crossover at " + number(turns), "Crossover")
        chart.marker(turns, texts[1:] if chart.narrow else texts, "growth")
    elif not chart.narrow:
        chart.note(0, chart.y_end, [NO_MARKER[crossover.case]], "muted", 7, before=False)
    if long and long > 1:
        chart.marker(long - 1, ("Long-context prices", "Dearer"), "muted", 1)
    if refused:
        chart.marker(refused - 1, ("Past the context limit", "Too long"), "ink", 2)


def _tip(bill: "Bill", turn: int, total: float, spent: dict[str, float]) -> str:
    rows = [(NAMES[part][0], dollars(spent[part])) for part in reversed(PARTS) if bill.parts[part]]
    heading = "After turn %s: %s" % (count(turn), dollars(total))
    return html.tip(heading, rows + [("Context", count(bill.run.context(turn - 1)) + " tokens")])
