"""How a card's capacity falls as a run's context grows."""

from turntax.core.model.batch import Batch
from turntax.core.model.bisection import last_true
from turntax.core.model.law import knee_of, where_full
from turntax.core.model.run import Run
from turntax.core.model.slots import Slots, cache_ranges
from turntax.core.model.stretch import SLACK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

CONTEXT_STEPS = 2**17  # finer than a run has turns
TEETH_IN_FULL = 12  # more teeth than this are too narrow to show every sample


def _spread(turns: int, count: int) -> list[int]:
    """Up to `count` turns from 1 to the last, closer together at first, where capacity falls fastest."""
    if turns <= count:
        return list(range(1, turns + 1))
    return sorted({1 + int((turns - 1) * (i / (count - 1)) ** 1.5) for i in range(count)})


class Decline:
    """The capacity of a swarm with `kvmem` at each turn. Turns count from 1."""

    def __init__(self, inputs: dict[str, float], extra: "Sequence[tuple[float, float]]" = ()) -> None:
        self.agents = inputs["agents"]
        self.think = inputs["R"] * inputs["L"]
        self.batch = Batch(inputs, extra)
        self.run = Run(inputs)
        self.room = Slots(self.run)
        self._known: dict[float, tuple[int, int, float]] = {}  # every tooth has the same contexts

    def capacity(self, context: float) -> tuple[int, int, float]:
        """The slots, the cliff and the knee while every agent is at this context."""
        if context not in self._known:
            self._known[context] = self._capacity(context)
        return self._known[context]

    def _capacity(self, context: float) -> tuple[int, int, float]:
        slots = self.room.on_card(context)
        if not slots:
            return 0, 0, 0.0
        cliff = self.room.cliff(context)

        def knee_in(cache: str) -> float:
            return knee_of(slots, self.think, self.batch.turn_timer(context, cache)(slots))

        return slots, cliff, where_full(cache_ranges(slots, cliff), knee_in)[1]

    def first_queueing(self) -> int | None:
        """The first turn at which the agents outnumber the knee."""
        return self._first_failing(lambda context: self.agents <= self.capacity(context)[2] * SLACK)

    def first_loss(self) -> int | None:
        """The first turn at which the card and the host cannot keep every agent's cache."""
        return self._first_failing(lambda context: self.agents <= self.room.cliff(context))

    def at_turn(self, turn: int) -> tuple[int, int, float]:
        """The capacity at a turn's context."""
        return self.capacity(self.run.context(turn - 1))

    def sample_turns(self, count: int, opening_only: bool = False) -> list[int]:
        """Ascending turns that trace every stretch between compactions, with up to `count` in each."""
        run = self.run
        turns = _spread(min(run.opening.turns, run.turns), count)
        if run.compactions and not opening_only:
            tooth = _spread(run.cycle.turns, min(count, max(count * TEETH_IN_FULL // run.compactions, 4)))
            starts = range(run.opening.turns, run.turns, run.cycle.turns)
            turns += [start + turn for start in starts for turn in tooth if start + turn < run.turns] + [run.turns]
        return turns

    def first_misfit(self) -> int | None:
        """The first turn at which not even one context fits."""
        return self._first_failing(lambda context: self.room.on_card(context) > 0)

    def _first_failing(self, holds: "Callable[[float], bool]") -> int | None:
        """The first turn that fails a test which small contexts pass and large ones fail."""
        run = self.run
        start, span = run.context(0), run.largest_context - run.context(0)
        if not holds(start):
            return 1
        if holds(run.largest_context):
            return None
        # Compaction makes contexts rise and fall with the turn, so search over contexts, then check actual turns.
        steps = last_true(lambda i: holds(start + span * i / CONTEXT_STEPS), 0, CONTEXT_STEPS)
        turn = run.first_turn_over(start + span * steps / CONTEXT_STEPS)
        while turn and holds(run.context(turn - 1)):
            turn = run.first_turn_over(run.context(turn - 1))
        return turn
