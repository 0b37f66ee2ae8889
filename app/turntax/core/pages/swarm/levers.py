"""What to change so that a card carries more agents, or any."""

from turntax.core.fields import FIELDS
from turntax.core.model.decline import Decline
from turntax.core.model.swarm import Swarm
from turntax.core.pages.swarm.answer import swarm_of
from turntax.core.scenario.levers import Change, smaller_formats
from turntax.core.text.formats import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.scenario.resolve import Setup

# Name, label, factor, and the key that it scales without and with `kvmem`.
SCALINGS = (
    ("think", "Twice the think time", 2, "think", "L"),
    ("tokens", "Half the tokens", 0.5, "tokens", "N"),
    ("slots", "Twice the slots", 2, "slots", "kvmem"),
)


def _scalings(inputs: dict[str, float]) -> list[Change]:
    """Each of SCALINGS, kept within its input's valid range."""
    changes = []
    for name, label, factor, plain_key, engine_key in SCALINGS:
        field = FIELDS[engine_key if "kvmem" in inputs else plain_key]
        value = min(max(inputs[field.key] * factor, field.low), field.high)
        changes.append(Change(name, label, {field.key: value}, {}))
    return changes


def _ways_to_fit(setup: "Setup") -> list[Change]:
    """Run's remedies, or where only `kvmem` is too small, a shorter run and more of it."""
    from turntax.core.scenario.remedies import remedies  # most swarms fit

    ways = [way.change for way in remedies(setup)]
    if ways:
        return ways
    last = (Decline(setup.inputs).first_misfit() or 1) - 1
    stop = [Change("stop", "Stop after turn " + count(last), {"T": float(last)}, {})] if last else []
    return stop + [Change("slots", "Twice the memory", _scalings(setup.inputs)[2].values, {})]


def _now(setup: "Setup", change: Change) -> dict[str, float | None]:
    """The present values of the inputs that a change sets."""
    return {key: setup.inputs.get(key) for key in change.values}


def levers(setup: "Setup", swarm: Swarm) -> list[tuple[Change, Swarm]]:
    """Up to three changes, each with the swarm that results."""
    changes = _scalings(setup.inputs) if swarm.fits else _ways_to_fit(setup)
    if swarm.fits and swarm.engine and setup.machine:  # a picked machine has no more memory to give
        changes[2:] = [change for change, usual in smaller_formats(setup, "kvquant") if usual][:1]
    changes = [change for change in changes if change.texts or change.values != _now(setup, change)]  # twice 0 is 0
    results = [(change, swarm_of(change.made_to(setup))) for change in changes]
    return [result for result in results if result[1].fits]
