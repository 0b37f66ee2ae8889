"""Remarks that qualify a bill."""

from turntax.core.fields import PRICES
from turntax.core.pages.cost.pricing import WORK_KEYS, first_long, first_too_long, own_prices, rebilled
from turntax.core.pages.notes import Note
from turntax.core.scenario.hosted import list_prices
from turntax.core.text import html
from turntax.core.text.formats import count, counted, dollars, duration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.model.bill import Bill
    from turntax.core.scenario.link import Link
    from turntax.core.scenario.resolve import Setup

ALIKE = 0.1  # a log's own bill and that of its even turns need no word while they are this close


def cost_notes(setup: "Setup", bill: "Bill") -> list[Note]:
    """All of them, warnings first."""
    link, name = setup.link, list_prices(setup.link).word("name")
    return _too_long(bill, name) + _slow_tools(setup, bill) + _tier(bill) + _unlike_log(link, bill) + _own(link, name)


def _too_long(bill: "Bill", name: str) -> list[Note]:
    turn = first_too_long(bill)
    text = "Turn %s passes the %s tokens of context that %s accepts. The bill is as if it did not."
    return [Note(text % (count(turn), count(bill.prices.limit or 0), name), True)] if turn else []


def _slow_tools(setup: "Setup", bill: "Bill") -> list[Note]:
    """Waits that may outlast the cache, unless the link says how often it hits."""
    wait, life = setup.inputs["R"] * setup.inputs["L"], bill.prices.listed.get("life")
    if not life or wait <= life or "hit" in setup.inputs:
        return []
    text = "Each turn waits %s for tools, and the cache may last only %s. If it expires each time, the run costs %s."
    text = text % (duration(wait), counted(life / 60, "minute"), dollars(rebilled(bill, {"hit": 0.0}).total))
    return [Note(text, True, html.edit_button("hit", "0", "Price it so"))]


def _tier(bill: "Bill") -> list[Note]:
    turn = first_long(bill)
    if not turn:
        return []
    text = "From turn %s, whole requests over %s tokens pay long-context prices. That adds %s."
    added = bill.total - bill.at(bill.prices.untiered()).total
    return [Note(text % (count(turn), count(bill.prices.tier or 0), dollars(added)))]


def _unlike_log(link: "Link", bill: "Bill") -> list[Note]:
    """Why the headline is not the log's own bill, where the reader has changed nothing."""
    real = link.part("work").numbers.get("dollars")
    changed = "hosted" in link.texts or own_prices(link) or any(key in link.typed for key in WORK_KEYS)
    if not real or changed or abs(bill.total - real) <= ALIKE * real:
        return []
    text = "The log’s own %s counts every request as it was. "
    text += "The chart’s %s is for even turns of the main agent on one model"
    text += "." if "hit" in bill.run.inputs else ", with a cache. The log counts no cached tokens."
    return [Note(text % (dollars(real), dollars(bill.total)))]


def _own(link: "Link", name: str) -> list[Note]:
    keys = own_prices(link)
    if not keys:
        return []
    text = "Your own prices stand in place of those of %s." % name
    text += "" if len(keys) == len(PRICES) else " The others are still its list prices."
    return [Note(text, buttons=html.edit_button("hand-back", ",".join(keys), "Use the list prices"), embedded=False)]
