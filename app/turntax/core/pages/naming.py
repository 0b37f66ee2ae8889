"""A scenario in plain words, with names as people write them."""

from turntax.core.scenario.first_format import OWN_MODEL, UNKNOWN_MODEL
from turntax.core.text.formats import count, counted, format_name, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.model.run import Run
    from turntax.core.scenario.resolve import Setup

BACKENDS = {
    "cuda": "CUDA",
    "rocm": "ROCm",
    "vulkan": "Vulkan",
    "metal": "Metal",
    "mlx": "MLX",
    "sycl": "SYCL",
    "cpu": "CPU",
}


def model_name(setup: "Setup") -> str:
    """The model and its format, or a link's label for them; empty without either."""
    model, texts = setup.model, setup.link.texts
    if model.shape:
        return (model.part.word("name") + " " + format_name(model.quant_name)).strip(" ")
    if texts.get("model", OWN_MODEL) in (OWN_MODEL, UNKNOWN_MODEL) or "W" not in setup.link.typed:
        return ""
    return " ".join([texts[key] for key in ("model", "quant") if key in texts])


def machine_name(setup: "Setup") -> str:
    """The machine, or a link's label for it; empty without either."""
    if setup.machine:
        return setup.machine.name
    return setup.link.texts.get("device", "") if "B" in setup.link.typed else ""


def chosen(setup: "Setup") -> str:
    """The model on the machine, as far as either is named."""
    return " on ".join([name for name in (model_name(setup), machine_name(setup)) if name])


def engine_words(setup: "Setup") -> str:
    """The model and the machine, described where they have no names."""
    inputs = setup.inputs
    model = model_name(setup) or ("your model" if _is_only_timed(setup) else "a %s GB model" % number(inputs["W"]))
    unnamed = "your machine" if setup.basis == "measured" else "a card that reads %s GB/s" % number(inputs["B"])
    return "%s on %s" % (model, machine_name(setup) or unnamed)


def described(setup: "Setup") -> tuple[str, ...]:
    """The inputs whose values `engine_words` gives for want of a name."""
    has_machine = machine_name(setup) or setup.basis == "measured"
    has_model = model_name(setup) or _is_only_timed(setup)
    return (() if has_model else ("W",)) + (() if has_machine else ("B",))


def _is_only_timed(setup: "Setup") -> bool:
    """Whether the model's speed was measured, but its size is unknown."""
    return setup.basis == "measured" and not setup.knows("W")


def workload_words(run: "Run") -> str:
    """The agent's turns and context."""
    first, most = run.context(0), run.largest_context
    context = "at %s tokens of context" % count(first)
    if most > first:
        context = "as its context grows from %s to %s tokens" % (count(first), count(most))
    return "An agent takes %s %s" % (counted(run.turns, "turn"), context)
