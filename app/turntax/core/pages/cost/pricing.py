"""A link's bill: its workload, at its list prices and the reader's own."""

from turntax.core.fields import with_defaults
from turntax.core.model.bill import Bill
from turntax.core.model.prices import Prices
from turntax.core.model.run import Run
from turntax.core.scenario.hosted import PRICE_KEYS, list_prices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.scenario.link import Link
    from turntax.core.scenario.resolve import Setup

WORK_KEYS = ("T", "C0", "D", "N", "hit", "window", "keep", "summary")


def own_prices(link: "Link") -> list[str]:
    """The keys of the prices that the reader has typed."""
    return [key for _, key in PRICE_KEYS if key in link.typed]


def bill_of(setup: "Setup") -> Bill:
    """The bill. Nothing about a local model or machine has a say in it."""
    link = setup.link
    inputs = with_defaults({key: setup.inputs[key] for key in WORK_KEYS if key in setup.inputs})
    if link.part("work").numbers.get("cold") == 0:  # a log whose first request was mostly cached
        inputs["warm"] = 1.0
    listed = Prices(list_prices(link).numbers)
    return Bill(Run(inputs), listed.changed({kind: link.typed[key] for kind, key in PRICE_KEYS if key in link.typed}))


def rebilled(bill: Bill, changes: dict[str, float]) -> Bill:
    """The bill with some inputs changed."""
    return Bill(Run(dict(bill.run.inputs, **changes)), bill.prices)


def first_too_long(bill: Bill) -> int | None:
    """The first turn whose context the model would refuse."""
    return bill.run.first_turn_over(bill.prices.limit) if bill.prices.limit else None


def first_long(bill: Bill) -> int | None:
    """The first turn that pays long-context prices."""
    return None if bill.prices.tier is None else bill.run.first_turn_over(bill.prices.tier)
