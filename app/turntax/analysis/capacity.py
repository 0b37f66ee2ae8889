"""The swarm's answers that need the simulation: the advice under waves or a limit, and every figure together."""

from collections.abc import Generator

from turntax.analysis.simulation import Estimate, Simulation, lone_p95, simulate
from turntax.core.model.swarm import MOST_AGENTS, SLOWDOWN, Swarm

GUESSES = 8  # after this many, a search halves its range, which bounds it however noisy the simulation is
CLOCK_SLACK = 1 + 1e-9  # the simulated clock rounds, and a fixed turn of exactly the limit is within it
CLEAR_MARGIN = 1.5  # a quick simulation decides where the limit is this many of its half-widths away
STATISTICS = ("p50", "p95", "p99", "mean")


class Trials:
    """Simulations of one swarm at several counts of agents, each run once."""

    def __init__(self, swarm: Swarm) -> None:
        self.swarm = swarm
        self.done: dict[tuple[int, bool], Simulation] = {}
        self._lowest_limit: float | None = None

    def simulation(self, agents: int, quick: bool = False) -> Generator[None, None, Simulation]:
        """The simulation of this many agents."""
        if (agents, quick) not in self.done:
            inputs = self.swarm.inputs
            self.done[agents, quick] = yield from simulate(self.swarm, agents, inputs["cv"], int(inputs["wave"]), quick)
        return self.done[agents, quick]

    def lowest_limit(self) -> Generator[None, None, float]:
        """The p95 response of agents that do not hinder each other."""
        if self._lowest_limit is None:
            self._lowest_limit = yield from lone_p95(self.swarm, self.swarm.inputs["cv"])
        return self._lowest_limit

    def response(self, agents: int, statistic: str, limit: float) -> Generator[None, None, float]:
        """The "mean" or the "p95" response, sure enough to tell on which side of the limit it lies."""
        found: Estimate = getattr((yield from self.simulation(agents, quick=True)).response, statistic)
        if abs(found.value - limit) <= CLEAR_MARGIN * found.half_width:
            found = getattr((yield from self.simulation(agents)).response, statistic)
        return found.value

    def most_within(self, statistic: str, limit: float, cap: int) -> Generator[None, None, int]:
        """A count up to `cap` whose response is within the limit while one more's is not; 0 if none is."""
        swarm = self.swarm
        low, high, advised = swarm.unhindered, cap + 1, swarm.advised()
        seconds = {low: (yield from self.lowest_limit()) if statistic == "p95" else swarm.lone_response}
        if seconds[low] > limit * CLOCK_SLACK:
            return 0
        while high - low > 1:
            if low < advised < high:  # settled first, so that a search capped there agrees with this one
                agents = advised
            elif len(seconds) < GUESSES:
                agents = next_guess(swarm, seconds, limit, low, high)
            else:
                agents = min((low + high) // 2, 2 * low)
            seconds[agents] = yield from self.response(agents, statistic, limit)
            if seconds[agents] <= limit * CLOCK_SLACK:
                low = agents
            else:
                high = agents
        return low

    def most_agents(self) -> Generator[None, None, int]:
        """The most agents whose p95 is within `limit`. It stays before a cliff whose cost is unknown."""
        swarm = self.swarm
        cap = swarm.cliff if swarm.cliff and swarm.unpriced(MOST_AGENTS) else MOST_AGENTS
        return (yield from self.most_within("p95", swarm.inputs["limit"], cap))

    def recommended(self) -> Generator[None, None, int]:
        """The law's advice, lowered where waves or the limit call for it. A limit that no count meets is set aside."""
        swarm, known = self.swarm, self.swarm.recommended()
        if known is not None:
            return known
        counts = [advised := swarm.advised()]
        if swarm.inputs["wave"] > 1:
            accepted = max(SLOWDOWN * swarm.lone_response, swarm.exact(advised)[1] or 0)
            counts.append((yield from self.most_within("mean", accepted, advised)))
        if "limit" in swarm.inputs:
            counts.append((yield from self.most_within("p95", swarm.inputs["limit"], advised)))
        return min(count for count in counts if count)


def next_guess(swarm: Swarm, seconds: dict[int, float], limit: float, low: int, high: int) -> int:
    """A count between low, which is within the limit, and high, which is not or is untried.

    A simulated response is close to a line in the exact mean response, which costs next to nothing to invert.
    """
    mean = swarm.exact(low)[1] or 0
    slope = 1.0  # until a count has failed: the wait that more agents add falls on every turn alike
    if high in seconds:
        slope = ((swarm.exact(high)[1] or 0) - mean) / (seconds[high] - seconds[low])
    return max(swarm.most_within(mean + slope * (limit - seconds[low]), high - 1), low + 1)


def recommended_agents(swarm: Swarm) -> Generator[None, None, int]:
    """`swarm.recommended()`, simulated where it has to be."""
    return Trials(swarm).recommended()


def simulated_figures(simulation: Simulation | None) -> dict[str, float | None]:
    """A simulation's figures by name, each with its 95% half-width as NAME_error; all None without one."""
    estimates = {"throughput_mean": simulation and simulation.throughput}
    for time in ("wait", "response"):
        for statistic in STATISTICS:
            estimates[f"{time}_{statistic}"] = simulation and getattr(getattr(simulation, time), statistic)
    figures: dict[str, float | None] = {}
    for name, estimate in estimates.items():
        figures[name] = estimate.value if estimate else None
        figures[f"{name}_error"] = estimate.half_width if estimate else None
    return figures


def swarm_figures(swarm: Swarm) -> Generator[None, None, dict[str, float | None]]:
    """Every Swarm figure by its public name. `most_agents` and `lowest_limit` are None without `limit`."""
    trials, figures = Trials(swarm), swarm.figures()
    figures |= simulated_figures((yield from trials.simulation(swarm.agents)) if swarm.fits else None)
    figures["recommended"] = yield from trials.recommended()
    figures["most_agents"] = figures["lowest_limit"] = None
    if "limit" in swarm.inputs:
        figures["most_agents"] = (yield from trials.most_agents()) if swarm.fits else 0
        figures["lowest_limit"] = (yield from trials.lowest_limit()) if swarm.fits else None
    return figures
