"""Every input that follows from a link, with its origin: typed, else measured, else estimated, else the default."""

from turntax.core.fields import DEFAULTS, FIELDS, NEEDS
from turntax.core.model import memory
from turntax.core.model.run import Run
from turntax.core.scenario.evidence import has_evidence, set_aside
from turntax.core.scenario.first_format import OWN_MODEL, UNKNOWN_MODEL
from turntax.core.scenario.held import HeldModel, with_own_sizes
from turntax.core.scenario.hosted import PRICE_KEYS, list_prices
from turntax.core.scenario.link import Link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.scenario.machine import Machine

NO_ROOM = 1e-6  # GB; `kvmem` cannot be 0


class Setup:
    """A link, resolved.

    `suppliers` says where each input would come from if it were not typed or off: "default", "workload", "model",
    "machine", "estimate" or "measured". `basis` is what the decode speed rests on: "floor", "estimate" or "measured".
    """

    def __init__(self, link: Link) -> None:
        self.link = link
        self.model = HeldModel(link)
        self.machine = _machine(link)
        self.inputs = dict(DEFAULTS, **link.typed)
        self.suppliers = dict.fromkeys(DEFAULTS, "default")
        self.off = link.listed("off")
        self.offloaded = self.measured_offloaded = 0  # layers in host memory, in this run and when it was measured
        self.aside = set_aside(link) if has_evidence(link) else ""
        self.measured: dict[str, float] = {}  # the inputs of the model as it was measured
        self.basis = "measured" if "depth" in link.typed else "floor"

    def origin(self, key: str) -> str:
        """Where an input comes from: "typed", "off" or its supplier. Empty where it is simply absent."""
        if key in self.link.typed:
            return "typed"
        if key in self.inputs:
            return self.suppliers[key]
        return "off" if key in self.off and key in self.suppliers else ""

    def given(self) -> dict[str, float]:
        """The inputs that are not mere defaults. A `kvmem` that only follows from the memory is the Swarm's alone."""
        given = {key: self.inputs[key] for key in self.inputs if self.origin(key) != "default"}
        if self.link.page != "swarm" and "kvmem" not in self.link.typed:
            given.pop("kvmem", None)
        return given

    def knows(self, key: str) -> bool:
        """Whether W or k is that of a real model, and not just the default."""
        link = self.link
        if link.has_own_engine() and link.texts.get("model", UNKNOWN_MODEL) == UNKNOWN_MODEL:
            return self.inputs[key] != DEFAULTS[key]  # such a link writes out the defaults too
        return self.origin(key) != "default" or link.texts.get("model") == OWN_MODEL

    @property
    def has_engine(self) -> bool:
        """Whether the reader has said what the run would be on: a model on a machine, or measurements."""
        is_timed = self.basis == "measured" or bool(self.measured)
        return is_timed or (self.origin("B") != "default" and self.knows("W"))

    @property
    def is_logged(self) -> bool:
        """Whether the workload came from a log."""
        return bool(self.link.part("work").word("source"))

    def supply(self, supplier: str, values: dict[str, float]) -> None:
        """Take a part's values, but for those that the reader has typed or turned off."""
        self.suppliers.update(dict.fromkeys(values, supplier))
        self.inputs.update({key: values[key] for key in values if key not in self.off} if self.off else values)
        typed = self.link.typed
        self.inputs.update({key: typed[key] for key in typed if key in values})

    def spread(self, context: float, slower: bool) -> tuple[float, float] | None:
        """For an estimate, the factors on decode and prefill at the `slower` or the faster end of its 80% range."""
        if not (self.machine and self.basis == "estimate"):
            return None
        decode, prefill = self.machine.spread(self.model.shape, self.inputs, self.offloaded, context, slower)
        return decode, prefill if self.origin("P") == "estimate" else 1.0

    def total_range(self, run: Run) -> tuple[float, float] | None:
        """For an estimate, the 80% range of its run's total."""
        context = (run.context(0) + run.largest_context) / 2
        fast, slow = self.spread(context, False), self.spread(context, True)
        return (run.bounds(fast[0], fast[1])[0], run.bounds(slow[0], slow[1])[1]) if fast and slow else None

    @property
    def spare_memory(self) -> float:
        """The GB that the weights leave for a swarm's caches. F is left in: the Swarm charges it to each stream."""
        return max((memory.room(self.inputs) or 0) + memory.on_device(self.inputs, 0)[1], NO_ROOM)

    @property
    def extra(self) -> list[tuple[int, float]]:
        """What a batched step costs beyond its bytes, as (streams, seconds): typed, else from a batched benchmark."""
        from turntax.core.text.pairs import parse_extra, parse_steps  # only the Swarm needs these

        texts = self.link.texts
        if "extra" in texts:
            return parse_extra(texts["extra"])
        if not (self.measured and "steps" in texts):
            return []
        from turntax.core.model.calibration import step_costs

        return step_costs(dict(DEFAULTS, **self.measured), parse_steps(texts["steps"]))


def resolve(link: Link) -> Setup:
    """The inputs of a link. It is pure, so equal links give equal figures however they came about."""
    setup = Setup(link)
    if "work" in link.texts:
        work = link.part("work").numbers
        setup.supply("workload", {key: work[key] for key in work if key in FIELDS})
    if link.page == "cost":
        listed = list_prices(link).numbers
        setup.supply("hosted", {key: listed[kind] for kind, key in PRICE_KEYS if kind in listed})
    if setup.model.shape or setup.model.file or "measured_on" in link.texts:
        _supply_sizes(setup)
    if setup.machine:
        setup.supply("machine", setup.machine.memory())
    if setup.machine or has_evidence(link):
        _supply_speeds(setup)
    _drop_idle_terms(setup)
    if "memory" in setup.inputs:
        _supply_cache_memory(setup)
    return setup


def _machine(link: Link) -> "Machine | None":
    if "rated" not in link.texts:
        return None
    from turntax.core.scenario.machine import machine_of  # the reference's plain page needs no estimate

    return machine_of(link)


def _supply_sizes(setup: Setup) -> None:
    model = setup.model
    sizes = model.sizes(model.quant, model.kvquant) if model.shape else model.measured_sizes()
    own = with_own_sizes(sizes, setup.link.typed)
    setup.supply(model.origin, {key: own[key] for key in sizes})


def _supply_speeds(setup: Setup) -> None:
    """The estimate, then what measurements make of it."""
    from turntax.core.scenario.speeds import Speeds, at_bandwidth  # the reference's plain page has neither

    typed, machine = setup.link.typed, setup.machine
    speeds = Speeds(setup.link, setup.model, machine, setup.inputs)
    if has_evidence(setup.link) and not setup.aside:
        speeds.correct()
    setup.offloaded, setup.measured_offloaded = speeds.offloaded, speeds.measured_offloaded
    setup.measured = speeds.measured
    own = typed.get("B", machine.peak * typed.get("efficiency", 0) if machine else 0)
    if "P" in speeds.estimated and "cold" not in setup.suppliers:
        setup.supply("estimate", {"cold": 1.0})
    setup.supply("estimate", at_bandwidth(speeds.estimated, own))
    setup.supply("measured", at_bandwidth(speeds.corrected, own))
    if "B" in speeds.corrected and not own:
        setup.basis = "measured"
    elif machine and "depth" not in typed:
        setup.basis = "estimate"


def _drop_idle_terms(setup: Setup) -> None:
    """Leave out each term that needs an absent one. A typed term stays, for a notice, unless that one is turned off."""
    inputs = setup.inputs
    for term, needed in NEEDS:
        if term in inputs and needed not in inputs and (needed in setup.off or term not in setup.link.typed):
            del inputs[term]


def _supply_cache_memory(setup: Setup) -> None:
    """The Swarm's `kvmem`."""
    inputs, spare = setup.inputs, setup.spare_memory
    setup.supply("machine", {"kvmem": spare})
    if setup.machine and "kvmem" in inputs:  # a picked machine has no more than that, whatever was typed
        inputs["kvmem"] = min(inputs["kvmem"], spare)
    if setup.machine and not setup.machine.has_host and setup.link.page == "swarm":
        setup.supply("machine", {"hostmem": setup.machine.memory()["reserve"]})  # all that is left for a host cache
