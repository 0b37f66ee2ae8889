"""A bill in sentences."""

from turntax.core.model.bill import PARTS
from turntax.core.text.formats import counted, escape, percent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.model.bill import Bill

# For each part: its label, its name in a sentence, and its tone.
NAMES = {
    "output": ("Output", "Output", "weights"),
    "new": ("New input", "New input", "prefill"),
    "missed": ("Cache misses", "Context that misses the cache", "start"),
    "read": ("Re-reading", "Re-reading the context", "growth"),
    "compaction": ("Compaction", "Compacting the context", "compaction"),
}
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def day(date: str) -> str:
    """2027-01-02 as 2 Jan 2027, in HTML."""
    for number, month in enumerate(MONTHS, 1):
        if date[4:8] == "-%02d-" % number:
            return escape("%s %s %s" % (date[8:].lstrip("0"), month, date[:4]))
    return "an unknown date"


def finding(bill: "Bill", stress: str) -> str:
    """The largest part and the share of re-reading; `stress` is the form for a part's tone and name."""
    if not bill.total:
        return "At these prices the run is free."
    parts, compacts = bill.parts, bill.run.compactions
    largest = max(PARTS, key=lambda part: parts[part])
    _, name, tone = NAMES[largest]
    text = "%s is the largest cost (%s)" % (stress.format(tone, name), percent(parts[largest] / bill.total))
    growing = bill.run.inputs["D"] and not compacts
    if largest in ("read", "missed"):
        if growing:
            return text + ": paid again each turn, it rises with the square of the turns."
        return text + (", even with compaction." if compacts else ": each turn pays for all of it again.")
    if not parts["read"]:
        return text + "."
    share = percent(parts["read"] / bill.total)
    if compacts:
        return "%s. Compaction holds %s to %s." % (text, stress.format("growth", "re-reading"), share)
    reading = stress.format("growth", NAMES["read"][1])
    return ("%s. %s (%s) rises with the square of the turns." if growing else "%s. %s is %s.") % (text, reading, share)


def crossover(bill: "Bill") -> str:
    """When re-reading becomes most of a turn's cost."""
    found = bill.crossover()
    if found.turns is None:
        return "never, with compaction" if found.case == "compacted" else "never"
    when = "from turn 2" if found.turns == 1 else "after " + counted(found.turns, "turn")
    return "beyond this run: " + when if found.case == "beyond" else when
