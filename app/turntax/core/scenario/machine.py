"""The machine that a link names: its memory, what of a model goes to its host, and the speeds expected of it."""

from turntax.core.memo import remembered
from turntax.core.model import memory
from turntax.core.model.bisection import last_true
from turntax.core.model.estimate import estimated, shares_between, spread, token_costs
from turntax.core.model.placement import fewest_offloaded, placed
from turntax.core.model.token import TokenCost
from turntax.core.scenario.link import Link
from turntax.core.scenario.parts import parse_part
from turntax.core.text.formats import rounded

# Where no model is picked: the median share of peak bandwidth in public benchmarks, and the factor of its 80% range.
ROUGH_EFFICIENCY, ROUGH_SPREAD = 0.66, 1.4
TOKEN_SIZES = ("W", "k", "F", "stored", "We", "routed", "kbits")  # the inputs that an estimate reads

TYPE_CHECKING = False
if TYPE_CHECKING:
    Items = tuple[tuple[str, float], ...]  # a dictionary in a form that can be a key


class Machine:
    """One or more of a device. `peak` is the bandwidth that can work on one token, in GB/s.

    Links that name the same machine share one, so nothing may change it.
    """

    def __init__(self, rated: str, ram: str, host_named: bool, cards: int, split: str, offload: float | None) -> None:
        device = parse_part(rated)
        self.numbers = dict(device.numbers, **parse_part(ram).numbers)
        self.kind, self.backend = device.word("kind"), device.word("backend")
        self.cards, self.split = cards, split if cards > 1 else "layer"
        self.name = ("%d × " % cards if cards > 1 else "") + device.word("name")
        self.peak = self.numbers["peak"] * (cards if self.split == "tensor" else 1)
        self.has_host, self.host_named, self.wanted_offload = bool(ram), host_named, offload

    def memory(self) -> dict[str, float]:
        """`memory`, `reserve` and, where it has a host, `hostmem`."""
        sizes = {key: self.numbers[key] * self.cards for key in ("memory", "reserve")}
        return dict(sizes, hostmem=self.numbers["hostmem"]) if self.has_host else sizes

    def offloaded(self, shape: dict[str, float], inputs: dict[str, float], context: float, given: float | None) -> int:
        """The layers in host memory: a `given` count, the reader's, or as few as fit and the host holds."""
        if not (shape and self.has_host and "memory" in inputs):
            return 0
        every = int(shape["layers"])
        given = self.wanted_offload if given is None else given
        if given is not None:
            return min(int(given), every)
        needed = fewest_offloaded(shape, inputs, inputs["memory"] - inputs.get("reserve", 0), context)

        def is_held(layers: int) -> bool:
            used = memory.on_host(dict(inputs, **placed(shape, inputs, layers)), context)
            return used <= inputs.get("hostmem", used)

        needed = every if needed is None else needed
        return needed if not needed or is_held(needed) else last_true(is_held, 0, needed)

    def speeds(self, shape: dict[str, float], inputs: dict[str, float], layers: int) -> dict[str, float]:
        """The estimated inputs of a model with so many layers offloaded. Without a model's shape there is only B."""
        if not shape:
            return {"B": rounded(self.peak * ROUGH_EFFICIENCY, 4)}
        return _speeds(self, tuple(shape.items()), _token_sizes(inputs), layers)

    def spread(
        self, shape: dict[str, float], inputs: dict[str, float], layers: int, context: float, slower: bool
    ) -> tuple[float, float]:
        """The factors by which real decode and prefill are `slower`, or faster, at that end of their 80% range.

        The default host is among the fastest desktops, so leaving it unnamed widens only the slow end.
        """
        if not shape:
            return ROUGH_SPREAD, 1.0
        on_host = (0.0, 0.0)
        if layers:
            on_host = shares_between(_token_costs(self, tuple(shape.items()), _token_sizes(inputs), layers), context)
        return spread(self.numbers, self.cards, self.split, context, on_host, slower and not self.host_named)


_shared = remembered(Machine)


def machine_of(link: Link) -> Machine:
    """The machine of a link that has its `rated` numbers."""
    texts, typed = link.texts, link.typed
    cards, split = int(typed.get("cards", 1)), texts.get("split", "layer")
    return _shared(texts["rated"], texts.get("ram", ""), "host" in texts, cards, split, typed.get("offload"))


def _token_sizes(inputs: dict[str, float]) -> "Items":
    return tuple([(key, inputs[key]) for key in TOKEN_SIZES if key in inputs])


@remembered
def _speeds(machine: Machine, shape: "Items", sizes: "Items", layers: int) -> dict[str, float]:
    speeds = estimated(dict(shape), dict(sizes), machine.numbers, machine.cards, machine.split, layers)
    return dict(placed(dict(shape), dict(sizes), layers), **speeds) if layers else speeds


@remembered
def _token_costs(machine: Machine, shape: "Items", sizes: "Items", layers: int) -> list[TokenCost]:
    return token_costs(dict(shape), dict(sizes), machine.numbers, machine.cards, machine.split, layers)
