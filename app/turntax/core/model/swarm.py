"""How many agents one card keeps responsive: on fixed slots, or with `kvmem` on the Run page's engine."""

import math

from turntax.core.fields import FIELDS
from turntax.core.model.batch import HELD, LOST, PARKED, Batch
from turntax.core.model.law import Law, where_full
from turntax.core.model.queueing import NEGLIGIBLE
from turntax.core.model.run import Run
from turntax.core.model.slots import Slots, cache_ranges, rounded_down
from turntax.core.model.stretch import SLACK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MOST_AGENTS = int(FIELDS["agents"].high)
HEADROOM = 0.8  # the target, as a share of the knee
SLOWDOWN = 2  # the mean response that the advice accepts, as a multiple of a lone agent's


class Engine:
    """The Run page's model and machine, with every agent at one context: the run's largest unless given."""

    def __init__(self, inputs: dict[str, float], extra: "Sequence[tuple[float, float]]", context: float | None) -> None:
        self.run = Run(inputs)
        self.batch = Batch(inputs, extra)
        self.room = Slots(self.run)
        self.context = self.run.largest_context if context is None else context
        self.slots = self.room.on_card(self.context)
        self.cliff = self.room.cliff(self.context)

    def step_seconds(self, streams: float) -> float:
        """The time in which each of that many streams gains one token."""
        return self.batch.step_seconds(streams, self.batch.token.cache_seconds(self.context))

    def law(self, cache: str, think: float) -> Law:
        """The law where every returning agent's cache is HELD, PARKED or LOST."""
        batch = self.batch
        shape = "any" if batch.extra or batch.expert_seconds else "concave"
        measured = int(batch.extra[-1][0]) + 1 if batch.extra else 0
        return Law(self.slots, think, batch.turn_timer(self.context, cache), shape, measured)

    def host_cache_for(self, agents: int) -> float:
        """The `hostcache` that keeps the caches of this many agents."""
        return max(agents - self.slots, 0) * self.room.parked_size(self.context)


class Swarm:
    """One card and its agents. Where no context `fits`, counts and rates are 0 and times are None.

    Agents take turns, and a server drops the oldest cache first. So with one agent more than the slots every turn
    moves a cache, and with one more than the `cliff` every turn has lost its own. Each of those ranges has its Law.
    """

    def __init__(
        self, inputs: dict[str, float], extra: "Sequence[tuple[float, float]]" = (), context: float | None = None
    ) -> None:
        self.inputs = inputs
        self.extra = extra
        self.agents = int(inputs["agents"])
        self.engine = engine = Engine(inputs, extra, context) if "kvmem" in inputs else None
        self.cliff = engine.cliff if engine else None
        self._laws: dict[str, Law] = {}
        self._advised: int | None = None
        self.ranges: list[tuple[str, float]] = [(HELD, math.inf)]
        if engine:
            self.slots, self.tokens, self.think = engine.slots, inputs["N"], inputs["R"] * inputs["L"]
            self.ranges = cache_ranges(engine.slots, engine.cliff)
        else:
            self.slots, self.tokens, self.think = int(inputs["slots"]), inputs["tokens"], inputs["think"]
        self.fits = self.slots > 0
        self.full_cache, self.knee = HELD, 0.0
        if self.fits:
            self.full_cache, self.knee = where_full(self.ranges, lambda cache: self.law(cache).knee)
        self.service = self.law(self.full_cache).service if self.fits else None
        self.rate = self.tokens / self.service if self.service else 0.0
        kept = [(cache, most) for cache, most in self.ranges if cache != LOST and self.fits]
        self.target = max([min(HEADROOM * self.law(cache).knee, most) for cache, most in kept] + [0.0])

    def law(self, cache: str) -> Law:
        """The law for one range of agents."""
        if cache not in self._laws:
            if self.engine:
                self._laws[cache] = self.engine.law(cache, self.think)
            else:
                service = self.tokens / self.inputs["rate"]
                self._laws[cache] = Law(self.slots, self.think, lambda _: service, "straight")
        return self._laws[cache]

    def cache_at(self, agents: float) -> str:
        """Where the cache of a returning agent is, in a swarm of this many."""
        if self.cliff is None or agents <= self.slots:
            return HELD
        return PARKED if agents <= self.cliff else LOST

    def law_at(self, agents: float) -> Law:
        """The law that holds for this many agents."""
        return self.law(self.cache_at(agents))

    @property
    def ceiling(self) -> float:
        """The most tokens a second that any number of agents can get."""
        if not self.fits:
            return 0.0
        last = self.tokens * self.law(self.ranges[-1][0]).peak_rate
        return max([self.throughput_bound(most) for _, most in self.ranges[:-1]] + [last])

    @property
    def lone_response(self) -> float:
        """The mean turn of an agent that has the card to itself."""
        return self.law(HELD).turn_seconds(1)

    def best_case(self, agents: float) -> tuple[float, float]:
        """The most tokens a second and the shortest mean response that this many agents (above 0) can get."""
        turns, response = self.law_at(agents).best_case(agents)
        return self.tokens * turns, response

    def throughput_bound(self, agents: float) -> float:
        """The best case's tokens a second."""
        return self.best_case(agents)[0] if self.fits else 0.0

    def response_bound(self, agents: float) -> float | None:
        """The best case's mean response."""
        return self.best_case(agents)[1] if self.fits else None

    def exact(self, agents: int, negligible: float = NEGLIGIBLE) -> tuple[float, float | None, float | None]:
        """Tokens a second, mean response and mean wait, with exponential turns and think times."""
        if not self.fits:
            return 0.0, None, None
        turns, response, wait = self.law_at(agents).queue.means(agents, negligible)
        return self.tokens * turns, response, wait

    def most_within(self, seconds: float, cap: int) -> int:
        """The most agents, from 1 to cap, whose exact mean response is within the given time."""
        agents = 1
        for cache, most in self.ranges:
            agents = max(agents, self.law(cache).queue.most_within(seconds, int(min(cap, most))))
            if agents < most or agents == cap:
                break
        return agents

    def is_exact(self) -> bool:
        """Whether the exact means hold for `cv` and `wave`. While nobody waits, they hold for any `cv`."""
        inputs = self.inputs
        return self.agents == 1 or (inputs["wave"] == 1 and (inputs["cv"] == 1 or self.agents <= self.slots))

    def is_bursty(self) -> bool:
        """Whether waves or the spread of turns can make the mean response longer than the exact one."""
        return not self.is_exact() and (self.inputs["wave"] > 1 or self.inputs["cv"] > 1)

    def unpriced(self, agents: int) -> bool:
        """Whether this many agents lose their caches at a cost that only `P` could tell."""
        return self.fits and self.cache_at(agents) == LOST and "P" not in self.inputs

    def utilisation(self, agents: float) -> float | None:
        """The load offered to the card; 1 at the knee."""
        return agents / self.knee if self.fits else None

    def kingman_wait(self, utilisation: float) -> float | None:
        """Kingman's mean wait for an open queue with one server as fast as all the slots; None from full load up."""
        if self.service is None or utilisation * SLACK >= 1:
            return None
        variability = (self.inputs["wave"] + self.inputs["cv"] ** 2) / 2
        return utilisation / (1 - utilisation) * variability * self.service / self.slots

    def kingman(self, agents: float) -> float | None:
        """Kingman's mean wait with this many agents."""
        return self.kingman_wait(self.utilisation(agents) or 0)

    @property
    def unhindered(self) -> int:
        """The most agents that are each as quick as one alone. No advice goes below it."""
        return 1 if self.engine else self.slots

    @property
    def whole_target(self) -> int:
        """The target as a count that can be advised."""
        return min(max(rounded_down(self.target), self.unhindered), MOST_AGENTS)

    def advised(self) -> int:
        """The agents to run by the law and the exact queue. Waves and a limit can only lower it."""
        if not self.fits:
            return 0
        if not self.engine:
            return self.whole_target
        if self._advised is None:
            self._advised = self.most_within(SLOWDOWN * self.lone_response * SLACK, self.whole_target)
        return self._advised

    def recommended(self) -> int | None:
        """The agents to run; None where `limit` or `wave` leaves that to the simulation."""
        advised = self.advised()
        may_be_lowered = advised > self.unhindered and ("limit" in self.inputs or self.inputs["wave"] > 1)
        return None if may_be_lowered else advised

    @property
    def problems(self) -> list[str]:
        """One line for each term that does not do what its reader would expect."""
        if self.engine:
            return self.engine.run.problems
        lines = ["Measured step costs (extra) have no effect without kvmem."] if self.extra else []
        return lines + (["Host cache (hostcache) has no effect without kvmem."] if "hostcache" in self.inputs else [])

    def figures(self) -> dict[str, float | None]:
        """The figures of the law and of the exact queue, by their public names."""
        throughput, response, wait = self.exact(self.agents)
        return {
            "recommended": self.recommended(),
            "service": self.service,
            "knee": self.knee,
            "target": self.target,
            "cliff": self.cliff,
            "ceiling": self.ceiling,
            "throughput_bound": self.throughput_bound(self.agents),
            "response_bound": self.response_bound(self.agents),
            "throughput": throughput,
            "response": response,
            "wait": wait,
        }

    def changed(self, changes: dict[str, float]) -> "Swarm":
        """The swarm with some inputs replaced."""
        return Swarm(dict(self.inputs, **changes), self.extra, self.engine.context if self.engine else None)
