"""What a page says beside its answer: notices on bad values, and notes on what the answer rests on."""

from turntax.core.fields import FIELDS
from turntax.core.pages.naming import BACKENDS
from turntax.core.scenario import evidence
from turntax.core.scenario.first_format import OWN_MODEL, UNKNOWN_MODEL, is_labelled
from turntax.core.text import html
from turntax.core.text.formats import count, counted, escape, number, quoted, spoken

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.scenario.link import Notice
    from turntax.core.scenario.resolve import Setup

ENGINE_SUPPLIERS = ("model", "machine", "estimate", "measured")
WHOSE = {
    "model": "the model’s",
    "machine": "the machine’s",
    "estimate": "the estimate",
    "measured": "what was measured",
    "workload": "the workload’s",
}
MOST_NAMED = 4


class Note:
    """A remark as plain `text` and as HTML. The API reports a `warning` among its notices.

    One that is only of use to whoever sets the scenario up is not `embedded`.
    """

    def __init__(
        self, text: str, warning: bool = False, buttons: str = "", markup: str = "", embedded: bool = True
    ) -> None:
        self.text = text
        self.warning = warning
        self.embedded = embedded
        self.html = html.note(
            html.unbroken(markup or escape(text)) + (" " + buttons if buttons else ""), warning, embedded
        )


def notice_text(notice: "Notice", setup: "Setup") -> str:
    """A notice's cause, and what is used instead."""
    key, fallback = notice.key, notice.fallback
    if fallback is None and key in setup.inputs:
        fallback = "Using %s." % spoken(FIELDS[key], setup.inputs[key])
    elif fallback is None:
        fallback = "Using %s." % quoted(setup.link.texts[key]) if key in setup.link.texts else "Leaving it off."
    return (notice.cause + " " + fallback).strip(" ")


def setup_notes(setup: "Setup") -> list[Note]:
    """Where a link's parts do not simply add up. Every page that uses the engine shows these."""
    kinds = (_labels, _set_aside, _doubts, _other_offload, _overrides, _thin_evidence)
    return [note for notes_on in kinds for note in notes_on(setup)]


def _labels(setup: "Setup") -> list[Note]:
    texts = setup.link.texts
    if not is_labelled(setup.link) or (texts.get("model") in (OWN_MODEL, UNKNOWN_MODEL) and "device" not in texts):
        return []
    text = "This link gives its own W, k and B, so its names are only labels."
    return [Note(text, buttons=html.edit_button("estimate", "", "Estimate from the names"), embedded=False)]


def _set_aside(setup: "Setup") -> list[Note]:
    link = setup.link
    here = html.edit_button("measured-here", "", "They are of this one")
    if setup.aside == "model":
        facts = link.part("measured")
        named = link.part("measured_shape").word("name") or facts.word("name") or link.part("measured_on").word("model")
        size = " (%s GB)" % number(facts.numbers["size"]) if "size" in facts.numbers else ""
        text = "Your measurements are set aside: they are of another model, %s%s." % (named or "unnamed", size)
        if evidence.contradicts_file(link):
            here = html.edit_button("model", "", "Use the file’s model") + here
        return [Note(text, True, here)]
    if setup.aside == "machine":
        text = "Your measurements are set aside: they were made on another machine, %s (%s, %s)."
        noted = link.part("measured_on")
        cards = "one of them" if noted.word("split") == evidence.ONE_CARD else noted.word("split")
        return [Note(text % (noted.word("device"), cards, BACKENDS.get(noted.word("backend"), "")), True, here)]
    return []


def _doubts(setup: "Setup") -> list[Note]:
    if not setup.machine:
        return []
    from turntax.core.pages.doubts import doubts  # the reference's plain page has no machine

    return [Note(text, True, buttons) for text, buttons in doubts(setup, setup.machine)]


def _other_offload(setup: "Setup") -> list[Note]:
    if not setup.measured or setup.measured_offloaded == setup.offloaded:
        return []
    text = "Your speeds are taken as measured with %s in system RAM, and are scaled to this run's %s."
    then = counted(setup.measured_offloaded, "layer") if setup.measured_offloaded else "no layers"
    return [Note(text % (then, count(setup.offloaded)))]


def _thin_evidence(setup: "Setup") -> list[Note]:
    """Where an estimate is much less sure than usual."""
    machine = setup.machine
    if not machine or setup.basis != "estimate":
        return []
    if not setup.model.shape:
        return [
            Note("Without a model this is only the usual share of the peak bandwidth. Pick one for a real estimate.")
        ]
    if machine.split == "tensor":
        text = "A tensor split is uncertain: decode can be %s times faster or slower, by the link between the cards."
        return [Note(text % number(machine.spread(setup.model.shape, setup.inputs, setup.offloaded, 0, False)[0], 2))]
    return []


def _overrides(setup: "Setup") -> list[Note]:
    """Typed values that stand in place of what a pick or a measurement gives, where they could be overlooked."""
    engine = _overriding(setup, ENGINE_SUPPLIERS) if setup.model.shape or setup.machine else []
    return engine + _overriding(setup, ("workload",))


def _overriding(setup: "Setup", suppliers: tuple[str, ...]) -> list[Note]:
    typed = setup.link.typed
    keys = [key for key in sorted(typed) if setup.suppliers.get(key) in suppliers and key != "kvmem"]
    if not keys:
        return []
    named = ", ".join([html.assignment(key, typed[key]) for key in keys[:MOST_NAMED]])
    more = " and more" if len(keys) > MOST_NAMED else ""
    verb = "stands" if len(keys) == 1 else "stand"
    overridden = [setup.suppliers[key] for key in keys]
    whose = " and ".join([WHOSE[supplier] for supplier in suppliers if supplier in overridden])
    text = "Your own %s%s %s in place of %s." % (named, more, verb, whose)
    return [Note(text, buttons=html.edit_button("hand-back", ",".join(keys), "Hand back"))]
