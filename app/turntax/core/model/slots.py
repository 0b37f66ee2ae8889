"""How many agents' caches fit on the card and in host memory."""

import math

from turntax.core.fields import FIELDS, GB
from turntax.core.model import memory
from turntax.core.model.batch import HELD, LOST, PARKED
from turntax.core.model.run import Run
from turntax.core.model.stretch import SLACK

MOST_SLOTS = int(FIELDS["slots"].high)
SLOT_STEP = 256  # tokens; llama.cpp rounds each slot up to a multiple of this
HOST_CACHE = 8 * 2**30 / GB  # where `hostcache` is absent and the host has room: llama.cpp's default


def rounded_down(value: float) -> int:
    """The whole part of a value, where 7.999999999999999 counts as 8."""
    return int(value * SLACK)


def how_many_fit(room: float, each: float) -> int:
    """How many caches of one size fit, up to MOST_SLOTS."""
    return MOST_SLOTS if each * MOST_SLOTS <= room else rounded_down(room / each)


def free_ram(inputs: dict[str, float]) -> float:
    """The GB of host memory that offloaded weights leave; endless where the host is unknown."""
    return max(inputs.get("hostmem", math.inf) - inputs.get("Sh", 0), 0)


def cache_room(inputs: dict[str, float], on_device: float) -> float:
    """The GB of whole caches that fit, given the device's room. Offloaded layers keep their share `kh` in the host."""
    hosted = inputs.get("kh", 0)
    rooms = [on_device / (1 - hosted) if hosted < 1 else math.inf]
    if hosted:
        rooms.append(free_ram(inputs) / hosted)
    return min(rooms)


def cache_ranges(slots: int, cliff: int) -> list[tuple[str, float]]:
    """Where a returning agent's cache is, and up to how many agents."""
    return [(HELD, slots), (PARKED, cliff), (LOST, math.inf)]


class Slots:
    """The room for a run's caches. Each method takes the context at which a turn starts."""

    def __init__(self, run: Run) -> None:
        self.inputs = inputs = run.inputs
        self.reply = max(inputs["N"], run.summary if run.compactions else 0)
        self.host_cache = inputs.get("hostcache", min(HOST_CACHE, free_ram(inputs)))
        self.longest = inputs.get("maxctx", math.inf)
        self.weights_fit = memory.NO_CONTEXT not in [limit for limit, _ in memory.context_limits(inputs)]

    def tokens(self, context: float) -> int:
        """The tokens of a slot that holds the context and the longest reply, within the model's limit."""
        return int(min(math.ceil((context + self.reply) / SLOT_STEP) * SLOT_STEP, self.longest))

    def holds(self, context: float) -> bool:
        """Whether the weights fit and the model accepts the context."""
        return self.weights_fit and context <= self.longest * SLACK

    def on_card(self, context: float) -> int:
        """How many slots `kvmem` holds."""
        if not self.holds(context):
            return 0
        inputs = self.inputs
        room = cache_room(inputs, inputs["kvmem"])
        slots = how_many_fit(room, memory.cache_size(inputs, self.tokens(context)))
        if not slots and "memory" in inputs:  # what fits on Run has a slot: the reserve takes its reply
            return min(how_many_fit(room, memory.cache_size(inputs, context)), 1)
        return slots

    def parked_size(self, context: float) -> float:
        """The GB of host memory that an agent takes while it has no slot."""
        return memory.cache_size(self.inputs, context + self.inputs["N"])

    def cliff(self, context: float) -> int:
        """The most agents that keep their caches, in a slot or in the host cache."""
        slots = self.on_card(context)
        return slots + how_many_fit(self.host_cache, self.parked_size(context)) if slots else 0
