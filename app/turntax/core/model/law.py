"""Little's Law and the exact queue, for slots whose turns take a known time."""

from turntax.core.model.bisection import last_true
from turntax.core.model.queueing import ClosedQueue, hull_corners

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


def knee_of(slots: int, think: float, service: float) -> float:
    """The agents that just keep every slot busy."""
    return slots * (1 + think / service)


def where_full(ranges: "Sequence[tuple[str, float]]", knee_in: "Callable[[str], float]") -> tuple[str, float]:
    """The range of agents in which the card fills, and the knee. That is a range's end where the next is too slow."""
    found = ("", 0.0)
    for name, most in ranges:
        knee = knee_in(name)
        if knee <= found[1]:
            break
        if most > found[1]:
            found = (name, min(knee, most))
        if knee <= most:
            break
    return found


class Law:
    """Slots on which a turn takes `turn_seconds(b)` while b streams decode. Rates are in turns a second.

    `shape` is that of the rate against b: "straight", "concave" or "any". Only up to `measured` streams can it fall.
    """

    def __init__(
        self, slots: int, think: float, turn_seconds: "Callable[[float], float]", shape: str, measured: int = 0
    ) -> None:
        self.slots = slots
        self.think = think
        self.turn_seconds = turn_seconds
        self.shape = shape
        self.service = turn_seconds(slots)
        self.knee = knee_of(slots, think, self.service)
        self._rates = {0: 0.0}
        self._corners: Sequence[int] = ()
        self.peak_rate, last_dip = slots / self.service, 0
        for streams in range(1, min(measured, slots) + 1):
            self.peak_rate = max(self.peak_rate, self.turn_rate(streams))
            if self.turn_rate(streams) < self.turn_rate(streams - 1):
                last_dip = streams
        self.queue = ClosedQueue(self.turn_rate, slots, think, last_dip)

    def turn_rate(self, streams: int) -> float:
        """Turns a second while that many streams decode."""
        rate = self._rates.get(streams)
        if rate is None:
            rate = self._rates[streams] = streams / self.turn_seconds(streams)
        return rate

    def _useful_batches(self) -> "Sequence[int]":
        """The batch sizes that no mix of a smaller and a larger one beats, from 0 up."""
        if self.shape == "straight":
            return (0, self.slots)
        if self.shape == "concave":
            return range(self.slots + 1)
        return hull_corners([self.turn_rate(b) for b in range(self.slots + 1)])

    def steady_batches(self, agents: float) -> tuple[int, int]:
        """The batch sizes between which the best case alternates; the same one twice where the card is full."""
        corners = self._corners = self._corners or self._useful_batches()
        # A steady batch of b keeps b + think · rate(b) agents going.
        i = last_true(lambda i: corners[i] + self.think * self.turn_rate(corners[i]) <= agents, 0, len(corners) - 1)
        return corners[i], corners[min(i + 1, len(corners) - 1)]

    def best_case(self, agents: float) -> tuple[float, float]:
        """Turns a second and the response, were the agents spread as evenly over time as can be."""
        (low, high), rate, think = self.steady_batches(agents), self.turn_rate, self.think
        spare = agents - low - think * rate(low)
        if low == high:
            return rate(low), (low + max(spare, 0)) / rate(low)
        width, gain = high - low, rate(high) - rate(low)
        share = spare / (width + think * gain)
        turns = rate(low) + share * gain
        return turns, (low + share * width) / turns
