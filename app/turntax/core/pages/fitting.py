"""Whether a run fits, in words. Every page says it the same way."""

from turntax.core.model import memory
from turntax.core.model.memory import LIMITS
from turntax.core.text.formats import count, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.model.run import Run

WHOSE_LIMIT = {
    "maxctx": " That is the model's context limit.",
    "memory": " The device's memory holds no more.",
    "hostmem": " The system's RAM holds no more.",
}


def misfit_words(run: "Run") -> tuple[str, str]:
    """What does not fit and at which turn, and by how much; two empty texts where the run fits."""
    misfit, limit, inputs = run.first_misfit(), run.context_limit(), run.inputs
    if not (misfit and limit):
        return "", ""
    what = "Turn %s does not fit %s." % (count(misfit[0]), LIMITS[misfit[1]])
    if limit[0] >= 0:
        return what, "Its context would pass the %s tokens that fit." % count(limit[0] // 1)
    return what, _shortfall(inputs, limit[1])


def whose_limit(run: "Run") -> str:
    """A sentence that names what limits the context; empty where not even the weights fit."""
    limit = run.context_limit()
    return WHOSE_LIMIT[limit[1]] if limit and limit[0] >= 0 else ""


def _shortfall(inputs: dict[str, float], key: str) -> str:
    """By how much the weights are too large for the memory that `key` names, and for both memories together."""
    on_device = -(memory.room(inputs) or 0)
    if not (inputs.get("Sh") and "hostmem" in inputs):
        return "The weights alone need %s GB more." % number(on_device)
    in_ram = memory.on_host(inputs, 0) - inputs["hostmem"]
    if on_device + in_ram > 0:
        together = "The weights alone need %s GB more than the device and the system's RAM hold together."
        return together % number(on_device + in_ram)
    if key == "hostmem":
        return "The offloaded weights need %s GB more." % number(in_ram)
    return "The weights that are not offloaded need %s GB more." % number(on_device)
