"""What a benchmark measured for one model at one setting."""

from typing import NamedTuple

Point = tuple[float, float]  # context in tokens, seconds per token
FEWEST_DECODED = 8  # fewer tokens time the engine's overhead, not its speed


class ModelFacts(NamedTuple):
    """What a file says of its model. Empty or None means that it does not say."""

    name: str = ""
    size: float | None = None  # GB held; a mixture of experts reads less than this per token
    parameters: float | None = None
    cache_type: str = ""  # such as "q8_0", or "q8_0/q4_0" where K and V differ
    mixture: bool | None = None


class MachineFacts(NamedTuple):
    """What a file says of where it ran. Empty or None means that it does not say."""

    backend: str = ""  # cuda, rocm, vulkan, metal, mlx, sycl or cpu
    offloaded: int | None = None  # layers whose experts stayed in host memory (--n-cpu-moe)


class Step(NamedTuple):
    """One decode step that gave each of several streams a token."""

    streams: int
    context: float  # of each stream
    seconds: float


class Series(NamedTuple):
    """Measurements in order of context. A point's context is the mean position of the tokens that were timed."""

    label: str
    points: list[Point]
    prompts: list[Point]
    batched: list[Step]
    model: ModelFacts = ModelFacts()
    machine: MachineFacts = MachineFacts()
