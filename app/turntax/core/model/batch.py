"""What a batch of streams costs on the Run page's engine."""

from turntax.core.model.memory import cache_size
from turntax.core.model.token import TokenCost

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# Where an agent's cache is when it returns: in its slot, in host memory, or gone.
HELD, PARKED, LOST = "held", "parked", "lost"
MOVE_RATE = 4.0  # GB/s, where `Bmove` is absent: a guess between llama.cpp's saves and its loads (docs/swarm.md)


def extra_seconds(extra: "Sequence[tuple[float, float]]", streams: float) -> float:
    """The measured cost of a step beyond its bytes: lines between the pairs, then the last one's cost per stream."""
    low, low_seconds = 1.0, 0.0
    for high, high_seconds in extra:
        if streams == high:
            return high_seconds
        if streams < high:
            return low_seconds + (high_seconds - low_seconds) * (streams - low) / (high - low)
        low, low_seconds = high, high_seconds
    return low_seconds * streams / low


def experts_read(routed: float, streams: float) -> float:
    """The expert weights that the streams read together, as a multiple of what one reads."""
    if routed < 1e-9:  # no two streams meet, and 1 − routed would round away
        return streams
    return float(1 - (1 - routed) ** streams) / routed


def expert_seconds(inputs: dict[str, float], token: TokenCost) -> float:
    """The part of a token's time that reads routed experts. They are the first weights to be offloaded."""
    if inputs.get("routed", 1) == 1:
        return 0.0
    weights = inputs["W"]
    experts, offloaded = min(inputs.get("We", 0), weights), min(inputs.get("Wh", 0), weights)
    in_host = min(experts, offloaded)
    on_card = experts - in_host
    seconds = token.flat["offload"] * in_host / offloaded if in_host else 0.0
    return seconds + (token.flat["weights"] * on_card / (weights - offloaded) if on_card else 0.0)


class Batch:
    """Streams that decode together, each with a cache of its own."""

    def __init__(self, inputs: dict[str, float], extra: "Sequence[tuple[float, float]]") -> None:
        self.inputs = inputs
        self.extra = extra
        self.token = TokenCost(inputs)
        self.routed = inputs.get("routed", 1)
        self.expert_seconds = expert_seconds(inputs, self.token)
        self.shared_seconds = self.token.flat_seconds - self.expert_seconds
        self.fresh = max(inputs["D"] - inputs["N"], 0)
        self.move_rate = inputs.get("Bmove", MOVE_RATE)
        self.upper_bound = not (extra or "per_stream" in inputs)

    def bytes_seconds(self, streams: float, cache_seconds: float) -> float:
        """A step's overhead and reads, given the time to read one stream's cache."""
        seconds = self.shared_seconds + streams * cache_seconds
        if self.expert_seconds:
            seconds += self.expert_seconds * experts_read(self.routed, streams)
        return seconds

    def compute_seconds(self, streams: float) -> float:
        """What the streams after the first add to a step beyond their bytes: as measured, else as estimated."""
        if self.extra:
            return extra_seconds(self.extra, streams)
        return self.inputs.get("per_stream", 0) * (streams - 1)

    def step_seconds(self, streams: float, cache_seconds: float) -> float:
        """The time in which every stream gains one token."""
        return self.bytes_seconds(streams, cache_seconds) + self.compute_seconds(streams) / self.token.speedup

    def prefill_seconds(self, context: float) -> float:
        """A turn's prefill where the agent's cache was kept."""
        return self.token.prefill_seconds(self.token.prompt_tokens(context, min(self.fresh, context)), context)

    def move_seconds(self, context: float) -> float:
        """The time to copy one agent's cache out of a slot and another's into it."""
        return 2 * cache_size(self.inputs, context + self.inputs["N"]) / self.move_rate

    def entry_seconds(self, context: float, cache: str) -> float:
        """The time from a turn's taking a slot to its first token, where its `cache` is HELD, PARKED or LOST."""
        seconds = self.prefill_seconds(context)
        if cache != HELD:
            seconds += self.move_seconds(context)
        if cache == LOST:  # never cheaper than a move, which is all that can be said without P
            seconds = max(seconds, self.token.prefill_seconds(context, context))
        return seconds

    def turn_timer(self, context: float, cache: str) -> "Callable[[float], float]":
        """A turn's seconds by batch size. An entry takes the whole card, so a stream sits through everyone's."""
        tokens, entry = self.inputs["N"], self.entry_seconds(context, cache)
        cache_seconds = self.token.cache_seconds(context)
        if self.extra or self.expert_seconds:
            return lambda streams: tokens * self.step_seconds(streams, cache_seconds) + streams * entry
        # A straight line, which is several times quicker to follow in a drag.
        alone = tokens * self.step_seconds(1, cache_seconds) + entry
        each = tokens * (cache_seconds + self.compute_seconds(2) / self.token.speedup) + entry
        return lambda streams: alone + (streams - 1) * each
