"""What every page has: its inputs, a finding, charts, a comparison and a way to be shared."""

from turntax.core.fields import NEEDS
from turntax.core.pages import naming
from turntax.core.pages.notes import Note, notice_text
from turntax.core.registry import entry
from turntax.core.scenario.opening import pinned_link
from turntax.core.scenario.resolve import resolve
from turntax.core.scenario.writing import address_of
from turntax.core.text import html

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence
    from typing import Any

    from turntax.core.messages import Message, Regions, Solved
    from turntax.core.plot.chart import Chart
    from turntax.core.scenario.link import Link
    from turntax.core.scenario.resolve import Setup

    Row = Mapping[str, float | str | None]

NAMED_DIFFERENCES = 2
LEAST_CHART_HEIGHT = 140
FEATURES = {"window": "compaction", "P": "prefill", "draft": "speculation"}  # what is off without each key


class Page:
    """One page for one link. The page, the command and the API all take its figures and notices from here."""

    KEYS: tuple[str, ...] = ()  # the inputs that have a control on the page
    STAGE: tuple[str, ...] = ()  # the charts beside the headline
    CHARTS: tuple[str, ...] = ()  # all of them
    HAS_DROP_ZONE = False  # on the page itself; otherwise it is in the picker
    OFFERS: tuple[str, ...] = ("model", "device")  # the sections of the catalog that an embed can offer as buttons
    SIMULATED = False  # whether its figures include the results of its first job

    def __init__(self, setup: "Setup", message: "Message", solved: "Solved") -> None:
        self.setup, self.link, self.inputs = setup, setup.link, setup.inputs
        self.basis = setup.basis
        self.entry = entry(setup.link.page)
        self.message, self.solved = message, solved
        texts = self.link.texts
        self.brief = bool(message.get("brief"))
        self.hasty = bool(message.get("hasty")) and "embed" not in texts  # an embed's height has to be right at once
        self.dark = texts["theme"] == "dark" if "theme" in texts else bool(message.get("dark"))
        self.title = texts.get("title", self.entry.question)
        self.offered = [key for key in self.link.listed("show") or self.entry.offered if key in self.KEYS]
        pinned = pinned_link(self.link)
        self.pinned = resolve(pinned) if pinned else None

    # What each page defines.

    def headline(self) -> str:
        """The answer in a few plain words."""
        raise NotImplementedError

    def finding(self) -> str:
        """Why that is the answer, as plain text."""
        raise NotImplementedError

    def figures(self) -> dict[str, float | None]:
        """The page's figures by their public names."""
        raise NotImplementedError

    def chart(self, name: str, size: "Sequence[int]") -> "Chart":
        """One of CHARTS at a size in pixels."""
        raise NotImplementedError

    def chart_text(self, name: str) -> str:
        """What a chart shows, for readers who cannot see it."""
        raise NotImplementedError

    def regions(self) -> "Regions":
        """The page's own figures, tables and sentences."""
        raise NotImplementedError

    def rows(self) -> "Iterator[Row]":
        """The page's table, for CSV. It holds numbers and the product's own words, never a user's text."""
        raise NotImplementedError

    # What a page may define.

    def subject(self) -> str:
        """What is being asked about, in a plain sentence."""
        return ""

    def in_subject(self) -> "Sequence[str]":
        """The keys whose values the subject tells."""
        return ()

    def qualifier(self) -> str:
        """How sure the headline is, as plain words to follow it."""
        return "an estimate" if self.basis == "estimate" else ""

    def least_chart_height(self) -> int:
        """The pixels that a chart on the stage needs to be legible."""
        return LEAST_CHART_HEIGHT

    def comparison(self) -> str:
        """How this scenario differs from the pinned one, as plain text; empty without one."""
        return ""

    def notes(self) -> list[Note]:
        """Remarks that qualify the answer."""
        return []

    def problems(self) -> list[str]:
        """Inputs that are valid but do not do what their reader would expect."""
        return []

    def flags(self) -> dict[str, list[str]]:
        """The arguments that start each server as the figures assume."""
        return {}

    def names(self, setup: "Setup") -> str:
        """What this scenario or the pinned one runs on, as far as that has a name."""
        return naming.chosen(setup)

    def derived(self) -> dict[str, float]:
        """Inputs that follow from others here, and so cannot be edited."""
        return {}

    def stated(self) -> list[str]:
        """The keys that the answer rests on."""
        return [key for key in self.KEYS if key in self.inputs]

    def telling(self) -> "Sequence[str]":
        """The keys in which a difference from the pinned scenario can change the answer."""
        return self.KEYS

    def stage(self) -> "Sequence[str]":
        """Those of STAGE that are in view."""
        return self.STAGE

    def records(self) -> "list[dict[str, Any]]":
        """The rows of an answer that is a table, for the API."""
        return []

    def chosen(self) -> str:
        """The words on the button that opens the picker."""
        return naming.chosen(self.setup) or "Pick a model and a machine"

    def picker(self, find: dict[str, str]) -> "Regions":
        """The picker's regions, for its search texts."""
        from turntax.core.pages.picker import picker  # it needs the catalog, so only once it is open

        return picker(self.setup, find)

    def is_pending(self) -> bool:
        """Whether the headline awaits a result of the full engine."""
        return False

    def wants_catalog(self) -> bool:
        """Whether the catalog would add to an answer that can be given without it."""
        return False

    def embedded(self) -> "Link":
        """The link of this page's embed."""
        link = self.link.copy()
        link.put("embed", "1")
        return link

    # What follows from those.

    def draws(self, name: str) -> bool:
        """Whether a chart or a costly region is wanted now. A drag redraws only those in view."""
        return not self.brief or name in self.message.get("seen", (name,))

    def in_view(self, writers: "Mapping[str, Callable[[], str]]") -> "Regions":
        """The HTML of those regions of the article that are wanted now."""
        return {tag: {"html": writers[tag]()} for tag in writers if self.draws(tag)}

    def summary(self) -> str:
        """The headline and the finding."""
        return self.headline() + ". " + self.finding()

    def notices(self) -> list[str]:
        """All that the page marks as a notice, as plain text."""
        remarks = [notice_text(notice, self.setup) for notice in self.link.notices] + self.problems()
        return remarks + [note.text for note in self.notes() if note.warning]

    def caption(self, leave_out: "Sequence[str]" = ()) -> str:
        """The names, and the inputs that they do not stand for, in one line of plain text."""
        keys = [key for key in self.stated() if self.setup.origin(key) in ("default", "typed", "workload")]
        values = [html.assignment(key, self.inputs[key]) for key in keys if key not in leave_out]
        return " · ".join([text for text in [self.names(self.setup)] + values if text])

    def named(self, words: str) -> str:
        """Words for this side of a comparison, with its model and machine. Mere labels that both share are left out."""
        ours, theirs = self.names(self.setup), self.names(self.pinned or self.setup)
        telling = ours != theirs or self.setup.machine or self.setup.model.shape
        return "%s (%s)" % (words, ours) if ours and telling else words

    def pinned_differences(self) -> str:
        """The pinned scenario's names and values where they differ from this one's."""
        ours, theirs = self.setup, self.pinned or self.setup
        keys = [key for key in self.telling() if theirs.inputs.get(key) != ours.inputs.get(key)]
        idle = [term for term, needed in NEEDS if needed not in theirs.inputs and term not in FEATURES]
        keys = [key for key in keys if key not in idle]  # "no speculation" says it for all of that feature's terms
        # What follows from a name or from another input is no difference of its own.
        causes = [key for key in keys if {ours.origin(key), theirs.origin(key)} & {"typed", "off", "workload"}]
        named = [self.names(theirs) or "nothing picked"] if self.names(theirs) != self.names(ours) else []
        if theirs.model.kvquant != ours.model.kvquant and theirs.model.shape:
            named.append("the cache at " + (theirs.model.kvquant or "f16"))
        named += [_difference(key, theirs.inputs) for key in (causes if causes or named else keys)]
        rest = len(named) - NAMED_DIFFERENCES
        return ", ".join(named[:NAMED_DIFFERENCES]) + (" and %d more" % rest if rest > 0 else "")

    def href(self, page: str = "", link: "Link | None" = None) -> str:
        """The relative address of a whole page with this link, or with another."""
        return address_of((link or self.link).without("embed", "answer"), page)


def _difference(key: str, inputs: dict[str, float]) -> str:
    return html.assignment(key, inputs[key]) if key in inputs else "no " + FEATURES.get(key, key)
