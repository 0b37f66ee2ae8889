"""The Measure page's answer to an agent's log: how long it took, and how long it would take on the reader's machine."""

from turntax.core.fields import FIELDS, NUMERIC
from turntax.core.model.run import Run
from turntax.core.pages import naming
from turntax.core.pages.fitting import misfit_words
from turntax.core.scenario.remedies import remedies
from turntax.core.scenario.resolve import Setup, resolve
from turntax.core.text import html
from turntax.core.text.formats import counted, duration, escape, rough_duration, rounded, spoken

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.messages import LogOutcome
    from turntax.core.scenario.link import Link

MISSING_WITH_ANOTHER = ("keep", "summary", "tokens", "think")  # the row of window, N or L gives their reason


def as_logged(setup: Setup) -> Setup:
    """The setup with the log's own run, whatever the reader has typed in its place."""
    typed = [key for key in list(setup.link.typed) + setup.off if setup.suppliers.get(key) == "workload"]
    if not (typed and setup.is_logged):
        return setup
    link = setup.link.without(*typed)
    for key in typed:
        link.mark("off", key, False)
    return resolve(link)


def swarm_link(setup: Setup) -> "Link":
    """The link for the Swarm. Where the memory is unknown, the agents take turns on one slot of this engine."""
    if "kvmem" in setup.inputs:
        return setup.link
    run, inputs, link = Run(setup.inputs), setup.inputs, setup.link.copy()
    context, token = run.largest_context, run.token
    prompt = token.prompt_tokens(context, min(run.opening.fresh, context))
    seconds = inputs["N"] * token.token_seconds(context) + token.prefill_seconds(prompt, context)
    values = {"slots": 1.0, "rate": inputs["N"] / seconds, "tokens": inputs["N"], "think": inputs["R"] * inputs["L"]}
    link.typed.update({key: rounded(min(values[key], FIELDS[key].high), 7) for key in values})
    return link


def headline(setup: Setup, run: Run) -> str:
    """The real duration, and the one on the reader's machine."""
    work = setup.link.part("work").numbers
    took = "This run made " + counted(work["T"], "request")
    if "elapsed" in work:
        took = "This run took " + rough_duration(work["elapsed"])
    if not setup.has_engine:
        return took
    there = "it would not fit" if run.first_misfit() else "it would take " + rough_duration(run.total)
    return "%s; on your machine %s" % (took, there)


def finding(setup: Setup, run: Run) -> str:
    """What the time on the reader's machine rests on, or what it still needs."""
    if not setup.has_engine:
        lacking = "a model" if setup.machine else "a machine" if setup.knows("W") else "a model and a machine"
        return "Pick %s, or give a benchmark, to time it on yours." % lacking
    basis = {"floor": "a floor", "estimate": "an estimate", "measured": "from your measurements"}[setup.basis]
    return " ".join(("That is %s, for %s." % (basis, naming.engine_words(setup)),) + misfit_words(run)).strip(" ")


def replayed(setup: Setup, outcome: "LogOutcome | None") -> str:
    """The log request by request, and how many such agents the machine carries. It needs the log itself."""
    if not (outcome and setup.has_engine):
        return ""
    total = html.figure("replay", outcome["replay"], duration(outcome["replay"]), "b")
    agents = html.figure("recommended", outcome["agents"], counted(outcome["agents"], "such agent"), "b")
    form = "<p>Replayed request by request, it takes %s. The machine carries %s. %s</p>"
    return form % (total, agents, escape(outcome["carried"]))


def ways_to_fit(setup: Setup) -> str:
    """The changes that each make the run fit, if it does not."""
    ways = remedies(setup) if setup.has_engine else []
    rows = [
        html.row((way.label, rough_duration(way.total), html.try_button(way.change.query, way.label))) for way in ways
    ]
    return html.table(("To make it fit", "New total", '<span class="unseen">Try</span>'), rows) if rows else ""


def workload_table(setup: Setup, outcome: "LogOutcome | None") -> str:
    """Each input that the log gave and, while it is at hand, what it lacks and what was left out."""
    work, missing = setup.link.part("work").numbers, outcome["missing"] if outcome else {}
    rows = []
    for field in NUMERIC:
        key = field.key
        if key in work or (key in missing and key not in MISSING_WITH_ANOTHER):
            value = spoken(field, work[key]) if key in work else "missing<small>%s</small>" % escape(missing[key])
            rows.append(html.row(("%s <var>%s</var>" % (field.label, key), value)))
    remarks = [html.note(escape(remark)) for remark in outcome["extent"] + outcome["remarks"]] if outcome else []
    return html.table(("From the log", "Value"), rows) + '<ul class="notes">%s</ul>' % "".join(remarks)
