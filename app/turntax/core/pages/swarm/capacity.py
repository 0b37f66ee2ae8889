"""How the card's capacity falls over the run, as a chart and in words."""

from turntax.core.plot.chart import DASHED, DOTTED, SOLID, Chart
from turntax.core.text import html
from turntax.core.text.formats import count, counted, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from turntax.core.model.decline import Decline

PIXELS_PER_TOOTH = 4  # narrower teeth run together, so the band between their ends is drawn instead
TIPS = 40
# Each line's place in Decline.capacity, name, tone and dash.
LINES = ((2, "Knee", "growth", SOLID), (1, "Caches kept", "prefill", DOTTED), (0, "Slots", "weights", DASHED))


def capacity_chart(decline: "Decline", size: "Sequence[int]", dark: bool, brief: bool) -> Chart:
    """The knee, the cliff and the slots at each turn. Early turns can hold thousands, so the top is cut off."""
    run, at = decline.run, decline.at_turn
    blurred = run.compactions * PIXELS_PER_TOOTH > size[0]
    turns = decline.sample_turns(10 if brief else 40, opening_only=blurred)
    rows = [at(turn) for turn in turns]
    middle = decline.capacity((run.context(0) + run.largest_context) / 2)
    highest = max([max(row[1:]) for row in rows])
    top = max(min(highest, 3 * max(middle[1:]) or highest), decline.agents * 1.2)
    chart = Chart(size, dark, run.turns, top)
    chart.axes("turns", "Agents")
    labels = [(decline.agents, chart.x_end, "Your " + count(decline.agents), "", "ink")]
    for place, text, tone, dash in LINES:
        chart.line(turns, [min(row[place], chart.y_end) for row in rows], tone, dash)
        if blurred:
            ends = [min(decline.capacity(context)[place], chart.y_end) for context in (run.cycle.top(), run.keep)]
            chart.band([turns[-1], run.turns], ends[:1] * 2, ends[1:] * 2, tone, 0.35)
        last = at(run.turns)[place]
        labels.append((min(last, chart.y_end), chart.x_end, text, number(last), tone))
    chart.line([0, chart.x_end], [decline.agents, decline.agents], "ink", width=1)
    chart.end_labels(labels)
    for row, (turn, text) in enumerate(_events(decline)):
        chart.marker(turn, ("%s from turn %s" % (text, count(turn)), text), "ink", row, before=False)
    if not brief:
        tipped = sorted({1 + (run.turns - 1) * i // (TIPS - 1) for i in range(TIPS)})
        chart.tips(tipped, (_tip(decline, turn) for turn in tipped))
    return chart


def _events(decline: "Decline") -> list[tuple[int, str]]:
    """The turns from which something goes wrong. A misfit stands for all that starts with it."""
    names = {decline.first_queueing(): "Queues"}
    loss = decline.first_loss()
    names[loss] = "Queues and loses caches" if loss in names else "Loses caches"
    names[decline.first_misfit()] = "Nothing fits"
    return sorted([(turn, text) for turn, text in names.items() if turn])


def _tip(decline: "Decline", turn: int) -> str:
    rows = [(text, number(decline.at_turn(turn)[place])) for place, text, _, _ in LINES]
    return html.tip("Turn " + count(turn), [("Context", count(decline.run.context(turn - 1)))] + rows)


def capacity_words(decline: "Decline") -> str:
    """When the reader's agents start to queue and to lose their caches, and when nothing fits."""
    queueing, loss, misfit = decline.first_queueing(), decline.first_loss(), decline.first_misfit()
    queues = "queueing starts at turn " + count(queueing) if queueing else "the card never fills"
    caches = "caches are lost from turn " + count(loss) if loss else "every cache is kept"
    text = "With %s, %s, and %s." % (counted(decline.agents, "agent"), queues, caches)
    return text + (" From turn %s, not even one context fits." % count(misfit) if misfit else "")
