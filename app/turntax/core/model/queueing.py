"""The closed queue: agents alternate between thinking and a card whose speed depends on how many are on it."""

from math import exp, log

from turntax.core.model.bisection import last_true, last_true_near

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

NEGLIGIBLE = 1e-13  # a state this much less likely than the peak cannot move a mean


def hull_corners(heights: list[float]) -> list[int]:
    """The indices at which the least concave curve over the heights bends, as far as its peak."""
    corners = [0]
    for c in range(1, heights.index(max(heights)) + 1):
        while len(corners) > 1:
            a, b = corners[-2], corners[-1]
            if (heights[b] - heights[a]) * (c - a) > (heights[c] - heights[a]) * (b - a):
                break
            corners.pop()
        corners.append(c)
    return corners


class ClosedQueue:
    """Exponential turns and think times. `turn_rate(b)` is turns a second with b streams decoding.

    `last_dip` is the largest b whose rate is below that of b − 1, if there is one.
    """

    def __init__(self, turn_rate: "Callable[[int], float]", slots: int, think: float, last_dip: int = 0) -> None:
        self.turn_rate = turn_rate
        self.slots = slots
        self.think = think
        self.last_dip = last_dip

    def _peak(self, agents: int) -> int:
        """The likeliest count of agents on the card, from the last dip up. An idle card adds nothing to any mean."""
        rate, slots, think = self.turn_rate, self.slots, self.think
        first = min(self.last_dip or 1, agents)
        return last_true(lambda n: n + think * rate(n if n < slots else slots) <= agents + 1, first, agents)

    def _around_one_peak(self, agents: int, negligible: float) -> tuple[int, list[float]]:
        """As `weights`, where there is no dip. In balance, p(n) · think · rate(n) = p(n − 1) · (agents − n + 1)."""
        rate, slots, think, peak = self.turn_rate, self.slots, self.think, self._peak(agents)
        full = think * rate(slots)
        n, weight, weights = peak, 1.0, [1.0]
        while n > 0 and weight > negligible:
            weight *= (think * rate(n) if n < slots else full) / (agents - n + 1)
            n -= 1
            weights.append(weight)
        weights.reverse()
        fewest, n, weight = n, peak, 1.0
        while n < agents and weight > negligible:
            n += 1
            weight *= (agents - n + 1) / (think * rate(n) if n < slots else full)
            weights.append(weight)
        return fewest, weights

    def _across_dips(self, agents: int) -> list[float]:
        """The weights from an idle card up, in logarithms: between two peaks they can fall below any float."""
        rate, slots, think, peak = self.turn_rate, self.slots, self.think, self._peak(agents)
        logs, top = [0.0], 0.0
        for n in range(1, agents + 1):
            logs.append(logs[-1] + log((agents - n + 1) / (think * rate(min(n, slots)))))
            top = logs[-1] if n == 1 else max(top, logs[-1])
            if n > peak and logs[-1] < top + log(NEGLIGIBLE):
                break
        return [exp(each - top) for each in logs]

    def weights(self, agents: int, negligible: float = NEGLIGIBLE) -> tuple[int, list[float]]:
        """The fewest agents that are likely on the card, and the relative probability of each count from there."""
        if not self.think:
            return agents, [1.0]
        return (0, self._across_dips(agents)) if self.last_dip else self._around_one_peak(agents, negligible)

    def means(self, agents: int, negligible: float = NEGLIGIBLE) -> tuple[float, float, float]:
        """Turns a second, and the mean seconds of a response and of its wait for a slot."""
        n, weights = self.weights(agents, negligible)
        rate, slots = self.turn_rate, self.slots
        total = turns = present = waiting = 0.0
        full = rate(slots)
        for weight in weights:
            total += weight
            present += weight * n
            if n > slots:
                waiting += weight * (n - slots)
                turns += weight * full
            else:
                turns += weight * rate(n)
            n += 1
        return turns / total, present / turns, waiting / turns  # Little's Law; agents/X − think would lose digits

    def most_within(self, seconds: float, cap: int) -> int:
        """The most agents, from 1 to cap, whose mean response is within the given time."""
        rate = self.turn_rate
        batch = last_true(lambda b: b <= seconds * rate(b), 1, self.slots)
        guess = max(int(min(rate(batch) * (seconds + self.think), cap)), 1)  # the answer if nothing varied
        return last_true_near(lambda agents: self.means(agents)[1] <= seconds, 1, cap, guess)
