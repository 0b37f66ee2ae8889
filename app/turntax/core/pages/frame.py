"""A page's readout: its own regions and charts, and the controls, notices and tabs that every page has."""

from turntax.core.fields import FIELDS
from turntax.core.pages import embed, share
from turntax.core.pages.controls import control
from turntax.core.pages.notes import notice_text
from turntax.core.plot.image import stand_in
from turntax.core.registry import NAMES
from turntax.core.scenario import catalog
from turntax.core.scenario.link import MACHINE, MODEL, PRESENTATION
from turntax.core.scenario.writing import write_link
from turntax.core.text import html
from turntax.core.text.formats import escape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.messages import ChartModels, Readout, Regions, Status
    from turntax.core.pages.base import Page

USUAL_SIZE = (768, 330)
# Back undoes each of these edits.
UNDOABLE = (
    MODEL + MACHINE + ("swap-machine", "cards", "workload", "hosted", "reset", "try", "read", "hand-back", "estimate")
)
TASK_PLACES = ("files", "hub", "csv")
UNANSWERED = {
    "engine": " waits for the full engine to load…",
    "turn": " waits its turn…",
    "lost": ": The full engine stopped before this was done. Press Retry, then give it again.",
}
CLEAR_RESULTS = '<button type="button" data-clear-results aria-label="Dismiss">×</button>'
TEXT_BOXES = ("points", "extra")


def readout_of(page: "Page") -> "Readout":
    """Everything that a page shows."""
    regions = _regions(page)
    regions.update(page.regions())
    if not (page.brief or page.hasty):
        regions.update(share.panel(page, "levers" in regions))
    charts: ChartModels = {}
    for name in page.STAGE if page.hasty else [name for name in page.CHARTS if page.draws(name)]:
        chart = page.chart(name, page.message.get("sizes", {}).get(name, USUAL_SIZE))
        if page.message.get("svg"):
            regions["drawing:" + name] = {"svg": stand_in(chart)}
        else:
            charts.update(chart.readout(name, not page.hasty))
    return {"status": _status(page), "regions": regions, "charts": charts}


def _status(page: "Page") -> "Status":
    """What the readout says of the page as a whole."""
    texts = page.link.texts
    state: Status = {
        "id": page.message.get("id"),
        "link": write_link(page.link),
        "title": page.title + " · turntax",
        "theme": texts.get("theme", ""),
        "embed": "embed" in texts,
        "undoable": any(edit[0] in UNDOABLE for edit in page.message.get("edits", ())),
        "pending": page.is_pending(),
    }
    listing = "find" in page.message or "offer" in texts or (page.OFFERS and page.message.get("sharing"))
    if not page.brief and not catalog.is_provided() and (listing or page.wants_catalog()):
        state["needs_catalog"] = True
    if "image" in page.message:
        state["download"] = share.image(page, page.message["image"])
    return state


def _regions(page: "Page") -> "Regions":
    """The frame's regions."""
    derived, refused = page.derived(), [notice.key for notice in page.link.notices]
    found: Regions = {
        "subject": {"text": html.unbroken(page.subject())},
        "notes": {"html": "".join([note.html for note in page.notes()])},
        "difference": {
            "text": html.unbroken(page.comparison()) or "Pin this scenario, then change the inputs to compare the two."
        },
    }
    for key in _moving(page) if page.brief else page.KEYS:
        value = derived.get(key, page.inputs.get(key))
        found.update(control(key, page.setup, value, key in refused, key in derived))
    found.update(_notices(page))
    if not page.brief:
        found.update(_at_rest(page))
        found.update(_tasks(page))
        found.update(embed.regions(page))
    if "find" in page.message and not page.brief and catalog.is_provided():  # the rest does not wait for it
        found.update(page.picker(page.message["find"]))
    return found


def _moving(page: "Page") -> list[str]:
    """The sliders that a drag can move: those that it edits, and those that follow from other inputs."""
    edited = [edit[0].rpartition(":")[2] for edit in page.message.get("edits", ())]
    sliders = [key for key in page.KEYS if FIELDS[key].slider]
    return [key for key in sliders if key in edited or page.setup.origin(key) not in ("default", "typed")]


def _place(page: "Page", key: str) -> str:
    """The tag of the region where a notice on a key belongs: beside the control that was just used, or else afloat."""
    if not any(edit[0] == key for edit in page.message.get("edits", ())):
        return "notices"
    if key in page.KEYS or key in TEXT_BOXES:
        return "notices:" + key
    return "notices:share" if key in PRESENTATION else "notices:picker" if "find" in page.message else "notices"


def _notices(page: "Page") -> "Regions":
    beside = () if page.brief else page.KEYS + TEXT_BOXES + ("share", "picker")
    markup = {"notices:" + key: "" for key in beside}
    problems = page.problems()
    if embed.has_offers(page):
        from turntax.core.pages.offers import unknown_offers

        problems = problems + unknown_offers(page)
    markup["notices"] = "".join([html.notice(problem) for problem in problems])
    for notice in reversed(page.link.notices):
        place = _place(page, notice.key)
        markup[place] = html.notice(notice_text(notice, page.setup)) + markup.get(place, "")
    return {tag: {"html": markup[tag]} for tag in markup}


def _tasks(page: "Page") -> "Regions":
    """How each file and each fetch went, and those that still wait, beside the controls that asked for them."""
    lines = dict.fromkeys(TASK_PLACES, "")

    def add(place: str, text: str, failed: bool, dismissable: bool) -> None:
        button = CLEAR_RESULTS if dismissable and not lines[place] else ""
        lines[place] += html.note(button + text, failed)

    for result in page.solved.get("tasks", ()):
        text = "<b>%s</b>: %s" % (escape(result["name"]), escape(result["text"]))
        add(result["place"], text, result["failed"], True)
    for task in page.message.get("waiting", ()):
        lost = task["cause"] == "lost"
        add(task["place"], "<b>%s</b>%s" % (escape(task["name"]), UNANSWERED[task["cause"]]), lost, lost)
    found: Regions = {"tasks:" + place: {"html": lines[place]} for place in TASK_PLACES}
    found["tasks:files:picker"] = {"html": ""}
    if "find" in page.message:  # the open picker covers the page's list
        found["tasks:files"], found["tasks:files:picker"] = found["tasks:files:picker"], found["tasks:files"]
    return found


def _at_rest(page: "Page") -> "Regions":
    """What a drag cannot change, or changes out of sight."""
    texts, pinned = page.link.texts, bool(page.pinned)
    found: Regions = {
        "title": {"text": page.title},
        "announce": {"text": page.summary()},
        "caption": {"text": html.unbroken(embed.caption(page)).replace(" = ", "\u00a0=\u00a0")},
        "chosen": {"text": page.chosen()},
        "picker-result": {"text": page.headline()},
        "open": {"href": page.href()},
        "compare": {"data-pinned": pinned},
        "pin": {"text": "Pin this instead" if pinned else "Pin to compare"},
        "unpin": {"hidden": not pinned},
        "input:workload": {"value": "log" if page.setup.is_logged else texts.get("workload", "")},
    }
    for key in ("title", "theme", "extra"):
        found["input:" + key] = {"value": texts.get(key, "")}
    for name in NAMES:
        found["nav:" + name] = found["nav:%s:article" % name] = {"href": page.href(name)}
    for name in page.CHARTS:
        found["frame:" + name] = {"aria-label": page.chart_text(name)}
    for key in page.KEYS:
        found["control:" + key] = {"data-offered": key in page.offered, "data-origin": page.setup.origin(key)}
    return found
