"""The bill worked through with the reader's numbers."""

from turntax.core.model.bill import PARTS
from turntax.core.model.prices import MILLION, Prices
from turntax.core.pages.cost.pricing import first_long
from turntax.core.pages.working import n
from turntax.core.text.formats import counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.model.bill import Bill

# For each part: what its tokens are, their sum from an empty cache without compaction, and their rate.
STEPS = {
    "output": ("Output", "T·N", "output"),
    "new": ("New input", "C0 + (T − 1)·D", "write"),
    "missed": ("Cache misses", "(1 − hit) × (T − 1)·(C0 + (T − 2)·D/2)", "write"),
    "read": ("Re-reading", "(T − 1)·(C0 + (T − 2)·D/2)", "read"),
}


def _tokens(bill: "Bill", short: float, long: float) -> dict[str, float]:
    """Each part's tokens, found by pricing one at `short` dollars below the long-context tier and `long` above."""
    listed = {"in": short * MILLION, "out": short * MILLION, "longin": long * MILLION, "longout": long * MILLION}
    return bill.at(Prices(listed if bill.prices.tier is None else dict(listed, tier=bill.prices.tier))).parts


def working(bill: "Bill") -> list[tuple[str, str]]:
    """A line for each part, and their sum."""
    run, prices, lines = bill.run, bill.prices, []
    sides = [(_tokens(bill, 1, 0), prices.short)]
    if first_long(bill):
        sides.append((_tokens(bill, 0, 1), prices.long))
    for part in [part for part in PARTS if part in STEPS and bill.parts[part]]:
        name, formula, rate = STEPS[part]
        form = "%s tokens × $%s/M"
        terms = [form % (n(each[part]), n(getattr(rates, rate) * MILLION)) for each, rates in sides if each[part]]
        if not (run.compactions or bill.warm):
            name += ": %s%s tokens" % ("hit × " if part == "read" and bill.hit < 1 else "", formula)
        lines.append((name, "%s = <b>$%s</b>" % (" + ".join(terms), n(bill.parts[part]))))
    if run.compactions:
        each = "$" + n(bill.compaction_dollars(run.opening))
        if run.compactions > 1:
            each += " + %s × $%s" % (n(run.compactions - 1), n(bill.compaction_dollars(run.cycle)))
        name = "%s: read the context, output a summary, write what is kept" % counted(run.compactions, "compaction")
        lines.append((name, "%s = <b>$%s</b>" % (each, n(bill.parts["compaction"]))))
    added = " + ".join(["$" + n(bill.parts[part]) for part in PARTS if bill.parts[part]]) or "$0"
    return lines + [("The whole run", "%s = <b>$%s</b>" % (added, n(bill.total)))]
