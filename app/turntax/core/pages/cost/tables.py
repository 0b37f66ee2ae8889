"""The Cost page's comparisons: changes to the agent, troubles with the cache, and other models."""

from turntax.core.model.bill import PARTS
from turntax.core.model.prices import Prices
from turntax.core.model.run import NOISE
from turntax.core.pages.cost.pricing import first_too_long, rebilled
from turntax.core.pages.cost.words import NAMES
from turntax.core.pages.savings import WHOLE, Savings, ranking
from turntax.core.scenario import catalog
from turntax.core.scenario.levers import Change, half_turns, is_valid, scaling
from turntax.core.scenario.parts import parse_part
from turntax.core.text import html
from turntax.core.text.formats import count, counted, dollars, escape, fixed, percent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.model.bill import Bill
    from turntax.core.scenario.resolve import Setup

HALVED = ("half_start", "half_growth", "half_output")
# For each figure: the case, and what happens in it.
CACHE_CASES = (
    ("dollars_expired", "It expires once", "A break before the longest request: its context is written again."),
    ("dollars_hourly", "Writes last an hour", "Dearer writes, which outlast such a break."),
    ("dollars_uncached", "No cache at all", "Every token is plain input."),
    (
        "dollars_broken",
        "It misses on every turn",
        "The prompt’s start keeps changing, or each wait outlasts the cache.",
    ),
)


def two_levers(bill: "Bill", figures: dict[str, float | None]) -> str:
    """Half the price and half the turns, and which one wins."""
    wording, cards = Savings(bill.total, dollars), []
    for label, name, change in (
        ("Half the price", "dollars_half_price", "Every token"),
        ("Half the turns", "dollars_half_turns", counted((bill.run.turns + 1) // 2, "turn")),
    ):
        total = figures[name] or 0
        cards.append((label, name, total, "<span>%s:</span> %s" % (change, wording.effect(total))))
    return wording.rivals(cards)


def _changes(setup: "Setup", bill: "Bill", cheapest: "Bill | None") -> list[Change]:
    changes = [half_turns(setup)] + [scaling(setup, name) for name in HALVED]
    if bill.hit < 1:
        changes.append(Change("cache", "Repair the cache, which misses " + percent(1 - bill.hit), {"hit": 1.0}, {}))
    if cheapest:
        window = cheapest.run.inputs["window"]
        changes.append(Change("compaction", "Compact at %s tokens" % count(window), {"window": window}, {}))
    return [change for change in changes if is_valid(change)]


def savings(setup: "Setup", bill: "Bill", cheapest: "Bill | None") -> str:
    """The changes to the agent that save money, best first."""
    tried = [(rebilled(bill, change.values).total, change) for change in _changes(setup, bill, cheapest)]
    tried.sort(key=lambda pair: (pair[0], pair[1].name))
    wording = Savings(bill.total, dollars)
    return ranking([wording.row(change, total) for total, change in tried if total < bill.total * (1 - NOISE)])


def cache_cases(bill: "Bill", figures: dict[str, float | None]) -> str:
    """What the run costs when the cache fails, or is bought for longer."""
    wording, rows = Savings(bill.total, dollars), []
    for name, case, remark in CACHE_CASES:
        total = figures[name]
        if total is not None:
            effect = wording.effect(total)
            rows.append(html.row(("%s<small>%s</small>" % (case, remark), effect, WHOLE % html.figure(name, total))))
    return html.table(("Case", "Effect", "Total"), rows)


def _rival_row(key: str, name: str, bill: "Bill", dearest: float, current: bool) -> str:
    """A model's name, which picks it, and its bill as a bar in the chart's colours."""
    form = '<i style="width:%s%%;background:var(--%s)"></i>'
    widths = [(100 * bill.parts[part] / dearest, NAMES[part][2]) for part in PARTS]
    bar = "".join([form % (fixed(width, 1), tone) for width, tone in widths if width >= 0.1])
    label = escape(name) if current else html.edit_button("hosted", key, escape(name), True)
    mark, kind = ("†\u00a0", "stack refused") if first_too_long(bill) else ("", "stack")
    return html.row((label, mark + dollars(bill.total), '<span class="%s">%s</span>' % (kind, bar)), current)


def rivals(bill: "Bill", name: str) -> str:
    """The same run at each hosted model's list prices, cheapest first. `name` is that of the run's own prices."""
    found, own = [], name
    for row in catalog.rows("hosted"):
        listed = parse_part(row["parts"][""]).numbers
        if row["name"] != name or listed != bill.prices.listed:
            found.append((bill.at(Prices(listed)), row["name"], row["id"]))
            if row["name"] == name:  # the list has changed since the link was written
                own += " (this link)"
    found.append((bill, own, ""))
    found.sort(key=lambda each: (each[0].total, each[1]))
    rows = [_rival_row(key, label, each, found[-1][0].total or 1, not key) for each, label, key in found]
    refused = any(first_too_long(each[0]) for each in found)
    footnote = '<p class="quiet">† The run’s context passes this model’s limit.</p>' if refused else ""
    key = [
        '<b style="--tone:var(--%s)">%s</b>' % (NAMES[part][2], NAMES[part][0]) for part in PARTS if bill.parts[part]
    ]
    return html.table(("Model", "The run", '<span class="key">%s</span>' % "".join(key)), rows) + footnote
