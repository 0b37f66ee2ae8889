"""The Run page's own notes."""

from turntax.core.fields import FIELDS
from turntax.core.pages.notes import Note
from turntax.core.text import html
from turntax.core.text.formats import count, counted, duration, rough_duration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.model.run import Run
    from turntax.core.scenario.resolve import Setup

OF_A_MACHINE = ("cards", "offload", "efficiency")


def remarks(setup: "Setup", run: "Run") -> list[Note]:
    """On a log, on inputs that have nothing to act on, on a budget and on the depth of measurements."""
    return _logged(setup) + _idle_inputs(setup) + _budget(run) + _depth(run)


def _took(setup: "Setup") -> str:
    work = setup.link.part("work").numbers
    return "The logged run took %s." % rough_duration(work["elapsed"]) if "elapsed" in work else ""


def plea_for_machine(setup: "Setup") -> str:
    """What stands in place of the finding while a log is timed on an engine that nobody chose."""
    if setup.has_engine or not setup.is_logged:
        return ""
    return (_took(setup) + " The time above rests on a default model or card, not on yours.").strip(" ")


def _logged(setup: "Setup") -> list[Note]:
    is_replayed = setup.has_engine and setup.is_logged and _took(setup)
    return [Note(_took(setup), embedded=False)] if is_replayed else []


def _idle_inputs(setup: "Setup") -> list[Note]:
    inputs, link, notes = setup.inputs, setup.link, []
    if inputs.get("hit", 1) < 1 and "P" not in inputs and "P" not in setup.off:  # a log gives hit, but not P
        notes.append(Note("Prefix cache misses cost nothing here until a machine or P gives a prompt speed."))
    if "pp" in link.typed and "P" in setup.off:
        button = html.edit_button("hand-back", "P", "Turn it on")
        notes.append(Note("Prefill is off, so your prompt speed (pp) has no effect.", True, button))
    idle = [key for key in OF_A_MACHINE if link.typed.get(key)]
    if idle and not (setup.machine or link.has_own_engine()):
        named = ", ".join(["%s (%s)" % (FIELDS[key].label, key) for key in idle])
        notes.append(Note("Without a picked machine, this has no effect: %s." % named, True))
    return notes


def _budget(run: "Run") -> list[Note]:
    if "budget" not in run.inputs:
        return []
    turns = run.turns_within(run.inputs["budget"])
    holds = "A budget of %s holds " % duration(run.inputs["budget"])
    return [
        Note(holds + counted(turns, "turn") + ".", markup=holds + html.figure("budget_turns", turns, "", "b") + ".")
    ]


def _depth(run: "Run") -> list[Note]:
    if "depth" not in run.inputs:
        return []
    past = run.first_turn_over(run.inputs["depth"])
    beyond = " The curve is shaded from turn %s, which goes deeper." % count(past) if past else ""
    return [Note("Calibrated from measurements to %s tokens of context.%s" % (count(run.inputs["depth"]), beyond))]
