"""What the Run page advises: which levers lead and which are folded away, and the best window."""

from turntax.core.pages.run import levers
from turntax.core.text import html
from turntax.core.text.formats import count, counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.messages import Region, Regions, Solved
    from turntax.core.model.run import Run
    from turntax.core.scenario.levers import Lever

NO_WAY = {
    "memory": "No format, cache type or window makes it fit. Try a smaller model or more memory.",
    "hostmem": "No format, cache type or window makes it fit. Try a smaller model or more system RAM.",
    "maxctx": "No setting makes it fit. Start from a shorter context, or pick a model with a longer limit.",
}
FORGETS = "What a summary forgets is not priced."


def ranking(every: "list[Lever]", wording: levers.Wording, misfit: bool, plain: bool, footer: str) -> "Regions":
    """All levers as two tables. Unless the page is `plain`, only the changes that can really be made are in view."""
    first = every if plain else [lever for lever in every if lever.change.practical and (lever.fits or misfit)]
    rest = [lever for lever in every if lever not in first]
    return {
        "ranking": {"html": levers.ranking(first, wording, misfit) + footer},
        "what-if": {"hidden": not rest},
        "ranking:rest": {"html": levers.ranking(rest, wording, misfit)},
    }


def to_come() -> "Regions":
    """The advice's regions, empty until the search for it has been made."""
    cards: Region = {"html": html.CARDS_TO_COME, "class": "cards three"}
    return {"levers": cards, "ranking": {"html": ""}, "what-if": {"hidden": True}}


def savings(every: "list[Lever]", wording: levers.Wording) -> str:
    """The cards of a run that fits: the settings that shorten it."""
    useful = [lever for lever in every if lever.change.practical and lever.fits and lever.saving > 0]
    return levers.cards(useful, wording, False)


def ways_to_fit(ways: "list[Lever]", every: "list[Lever]", wording: levers.Wording, limit: str) -> str:
    """The cards of a run that one of memory.LIMITS stops: the remedies, or failing those any change that fits."""
    cards = levers.cards(ways or [lever for lever in every if lever.fits], wording, True)
    return cards or '<p class="quiet">%s</p>' % NO_WAY[limit]


def compaction(run: "Run", solved: "Solved", wording: levers.Wording) -> str:
    """The run's compactions, and the best window once the full engine has found it."""
    text = "This run has %s. %s " % (counted(run.compactions, "compaction"), FORGETS) if run.compactions else ""
    if "best_window" not in solved:
        return text + "The window that makes it shortest: " + html.PENDING
    best = solved["best_window"]
    if not best:
        return text + ("No window makes this run fit." if run.first_misfit() else "No window beats never compacting.")
    window, total = best
    return text + "Of the windows that fit, compacting at %s makes it shortest: %s.%s %s" % (
        html.figure("best_window", window, count(window) + " tokens", "b"),
        wording.written(total),
        "" if run.compactions else " " + FORGETS,
        "" if run.inputs.get("window") == window else html.edit_button("window", str(window), "Use that window"),
    )
