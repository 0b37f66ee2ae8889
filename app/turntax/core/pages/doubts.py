"""Warnings on what the picked machine cannot be or do."""

from turntax.core.model.backends import is_mlx, runs_format
from turntax.core.pages.naming import BACKENDS
from turntax.core.text import html
from turntax.core.text.formats import format_name, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.scenario.machine import Machine
    from turntax.core.scenario.resolve import Setup

    Doubts = list[tuple[str, str]]  # each one's plain text, and its buttons

ROUNDING = 1.001
# Backends that one device can have together.
SAME_DEVICE = (("cuda", "vulkan"), ("rocm", "vulkan"), ("sycl", "vulkan"), ("metal", "mlx"), ("cpu",))
CHECK = "Check that the measurements are of this model and machine, without speculation."


def doubts(setup: "Setup", machine: "Machine") -> "Doubts":
    """Each thing that speaks against a setup on its machine."""
    return _too_fast(setup, machine) + _other_backend(setup, machine) + _no_such_memory(setup, machine)


def _too_fast(setup: "Setup", machine: "Machine") -> "Doubts":
    measured = setup.measured.get("B", 0) if setup.knows("W") else 0
    bandwidth = max(measured, setup.link.typed.get("B", 0))
    if bandwidth > machine.peak * ROUNDING:
        text = "%s GB/s is above the %s GB/s peak of the %s. " % (number(bandwidth), number(machine.peak), machine.name)
        return [(text + (CHECK if bandwidth == measured else "No engine reads faster than that."), "")]
    from_ram, ram_peak = setup.measured.get("Bh", 0), machine.numbers.get("hostbw", 0)
    if ram_peak and from_ram > ram_peak * ROUNDING:
        text = "Your speed would have the system's RAM read at %s GB/s, above its peak of %s. "
        return [(text % (number(from_ram), number(ram_peak)) + "Check the RAM and the offloaded layers.", "")]
    return []


def _other_backend(setup: "Setup", machine: "Machine") -> "Doubts":
    """A backend, a format or a benchmark that does not go with the machine."""
    found, backend, quant = [], BACKENDS[machine.backend], setup.model.quant_name
    asked = setup.link.texts.get("backend", machine.backend)
    if asked != machine.backend:
        text = "The %s does not run %s, so this is with %s." % (machine.name, BACKENDS[asked], backend)
        found.append((text, html.edit_button("backend", "", "Keep " + backend)))
    if not runs_format(machine.backend, quant):
        text = "%s does not run %s weights. The figures are for a format of that size." % (backend, format_name(quant))
        button = html.edit_button("quant", "", "Use the usual format") if setup.model.quant else ""
        if is_mlx(quant) and machine.backend == "metal":
            button = html.edit_button("backend", "mlx", "Use MLX")
        found.append((text, button))
    timed = setup.model.file.word("engine")
    if (
        setup.measured
        and timed in BACKENDS
        and not any(timed in pair and machine.backend in pair for pair in SAME_DEVICE)
    ):
        text = "The benchmark was run with %s, which the %s does not have. Pick the machine that it is of."
        found.append((text % (BACKENDS[timed], machine.name), ""))
    return found


def _no_such_memory(setup: "Setup", machine: "Machine") -> "Doubts":
    typed, found = setup.link.typed, []
    if typed.get("offload") and not machine.has_host:
        text = "The %s has one memory for everything, so offload has no effect." % machine.name
        found.append((text, html.edit_button("hand-back", "offload", "Clear it")))
    if setup.link.page == "swarm" and typed.get("kvmem", 0) > setup.inputs.get("kvmem", 0):
        text = "kvmem = %s GB is more than the weights leave on the %s, so what they leave is used."
        button = html.edit_button("hand-back", "kvmem", "Use the machine’s")
        found.append((text % (number(typed["kvmem"]), machine.name), button))
    return found
