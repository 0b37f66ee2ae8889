"""A seeded simulation of a swarm: gamma turn lengths, exponential think times, and slots taken in order of arrival."""

from array import array
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush, heapreplace
from itertools import chain, islice
from math import inf, log
from random import Random
from statistics import fmean, stdev
from typing import Any, TypeVar

from turntax.core.errors import InputError
from turntax.core.model.law import Law
from turntax.core.model.swarm import Swarm

BATCHES = 10
STUDENT_T = 2.262  # the 97.5th percentile with BATCHES − 1 degrees of freedom
TURNS_PER_BATCH = 6000
TURNS_PER_QUICK_BATCH = 800  # enough to tell that a count is well within a limit, or well past it
WARM_UP_TURNS = 2000
CYCLES_PER_BATCH = 2  # a large swarm remembers for about one turn of every agent, so batches must be longer
WARM_UP_CYCLES = 4
TURNS_PER_YIELD = 1000
FIXED_BELOW = 1e-6  # a cv too small for the gamma sampler's arithmetic
DRAWS_PER_BLOCK, BLOCKS_KEPT = 2048, 96  # about 4 MB: the draws of one usual simulation, and half of another
PERCENTILES = (0.5, 0.95, 0.99)
# Separate streams give every agent count the same turns, so that neighbouring counts differ by little noise.
OPENING_SEED, LENGTH_SEED, THINK_SEED = 1, 2, 3

Item = TypeVar("Item")
State = tuple[Any, ...]  # a random generator's
Turn = tuple[float, float, float]  # seconds since the previous turn ended, wait, response


@dataclass(frozen=True)
class Estimate:
    """A simulated value and the half-width of its 95% confidence interval."""

    value: float
    half_width: float


@dataclass(frozen=True)
class Spread:
    """The distribution of a time, in seconds."""

    mean: Estimate
    p50: Estimate
    p95: Estimate
    p99: Estimate


@dataclass(frozen=True)
class Simulation:
    """What a simulation showed. Throughput is in tokens a second."""

    wait: Spread
    response: Spread
    throughput: Estimate


@lru_cache(BLOCKS_KEPT)
def block_of_draws(state: State, shape: float, scale: float) -> tuple[Sequence[float], State]:
    """The next gamma draws, and the state after them. A search reuses the same ones for every count that it tries."""
    random = Random()
    random.setstate(state)
    if shape == 1:  # the same values as gammavariate gives, in a third of the time
        draws = [-log(1.0 - random.random()) * scale for _ in range(DRAWS_PER_BLOCK)]
    else:
        draws = [random.gammavariate(shape, scale) for _ in range(DRAWS_PER_BLOCK)]
    return array("d", draws), random.getstate()


def gamma_sampler(seed: int, shape: float, scale: float) -> Callable[[], float]:
    """Draws the same gamma values on every run. A shape of 1 is exponential."""

    def blocks(state: State) -> Iterator[Sequence[float]]:
        while True:
            draws, state = block_of_draws(state, shape, scale)
            yield draws

    return chain.from_iterable(blocks(Random(seed).getstate())).__next__


def length_sampler(seed: int, cv: float, under_way: bool = False) -> Callable[[], float]:
    """Draws gamma turn lengths of mean 1, or those of turns found `under_way`, which are longer."""
    return gamma_sampler(seed, 1 / cv**2 + under_way, cv**2) if cv >= FIXED_BELOW else lambda: 1.0


def opening_state(law: Law, agents: int, cv: float) -> tuple[list[tuple[float, float, float]], deque[float]]:
    """The decoding and the queued turns at time 0, near the steady state so that a short warm-up is enough."""
    rate, response, _ = law.queue.means(agents)
    present = min(round(rate * response), agents)
    streams = min(present, law.slots)
    queued = deque((i + streams - present) / rate for i in range(present - streams))
    wait, seconds = len(queued) / rate, law.turn_seconds(max(streams, 1))
    length = length_sampler(OPENING_SEED, cv, under_way=True)
    decoding = []
    for stream in range(streams):
        whole, share_done = length(), (stream + 0.5) / streams
        decoding.append((whole * (1 - share_done), -whole * share_done * seconds - wait, wait))
    return sorted(decoding), queued


def finished_turns(law: Law, agents: int, cv: float, wave: int) -> Iterator[Turn]:
    """Every turn as it ends, for ever.

    All streams advance at one speed, so `work`, the mean turns that a stream would have decoded by now, orders their
    ends in a heap whatever the speed does. Waves of min(wave, thinking) come at the rate that gives every thinking
    agent the same chance a second, 1/think, as it has alone.
    """
    slots = law.slots
    seconds_by_streams = [0.0] + [law.turn_seconds(b) for b in range(1, min(slots, agents) + 1)]
    pause_by_thinking = [0.0] + [law.think * min(wave, n) / n for n in range(1, agents + 1)]  # between waves
    length, exponential = length_sampler(LENGTH_SEED, cv), gamma_sampler(THINK_SEED, 1, 1)
    decoding, queued = opening_state(law, agents, cv)  # (work at the end, arrival, wait) and arrivals
    streams = len(decoding)
    thinking = agents - streams - len(queued)
    now = work = gap = 0.0
    until_wave = exponential()  # in mean pauses, which change with `thinking`
    while True:
        pause, turn_seconds = pause_by_thinking[thinking], seconds_by_streams[streams]
        to_wave = until_wave * pause if thinking else inf
        to_end = (decoding[0][0] - work) * turn_seconds if streams else inf
        if to_end < to_wave:
            now += to_end
            if pause:
                until_wave -= to_end / pause
            thinking += 1
            work, arrival, wait = decoding[0]
            if queued:
                oldest = queued.popleft()
                heapreplace(decoding, (work + length(), oldest, now - oldest))
            else:
                heappop(decoding)
                streams -= 1
            yield gap + to_end, wait, now - arrival
            gap = 0.0
        else:
            gap += to_wave
            if streams:
                now += to_wave
                work += to_wave / turn_seconds
            else:  # restarting the clocks on an idle card keeps short turns from drowning in long think times
                now = work = 0.0
            until_wave = exponential()
            still_thinking = thinking - wave if wave < thinking else 0
            while thinking > still_thinking:
                thinking -= 1
                if streams < slots:
                    heappush(decoding, (work + length(), now, 0.0))
                    streams += 1
                else:
                    queued.append(now)


def next_turns(turns: Iterator[Item], count: int) -> Generator[None, None, list[Item]]:
    """The next `count` turns."""
    taken: list[Item] = []
    while len(taken) < count:
        taken += islice(turns, min(TURNS_PER_YIELD, count - len(taken)))
        yield
    return taken


def estimate(value: float, by_batch: Sequence[float]) -> Estimate:
    """A value from all the turns, with the uncertainty that its scatter between batches shows."""
    return Estimate(value, STUDENT_T * stdev(by_batch) / BATCHES**0.5)


def percentile(batches: list[list[float]], share: float) -> Estimate:
    """A percentile of the times in sorted batches of one size."""
    by_batch = [batch[int(share * len(batch))] for batch in batches]
    # It lies among the batches' own, so only that slice needs sorting together.
    low, high = min(by_batch), max(by_batch)
    below = sum(bisect_left(batch, low) for batch in batches)
    near = sorted(chain(*(batch[bisect_left(batch, low) : bisect_right(batch, high)] for batch in batches)))
    return estimate(near[int(share * sum(map(len, batches))) - below], by_batch)


def spread(batches: list[list[float]]) -> Generator[None, None, Spread]:
    """The distribution of the times in sorted batches of one size."""
    means = [fmean(batch) for batch in batches]
    estimates = [estimate(fmean(means), means)]
    for share in PERCENTILES:
        yield
        estimates.append(percentile(batches, share))
    return Spread(*estimates)


def lone_p95(swarm: Swarm, cv: float) -> Generator[None, None, float]:
    """The p95 response where no agent slows another. It takes only the lengths of a simulation's turns."""
    lengths = iter(length_sampler(LENGTH_SEED, cv), None)
    yield from next_turns(lengths, WARM_UP_TURNS)
    batches = []
    for _ in range(BATCHES):
        batches.append(sorted((yield from next_turns(lengths, TURNS_PER_BATCH))))
    return swarm.lone_response * percentile(batches, 0.95).value


def simulate(swarm: Swarm, agents: int, cv: float, wave: int, quick: bool = False) -> Generator[None, None, Simulation]:
    """Waits, responses and throughput in the steady state; the same on every run."""
    if not swarm.fits:
        raise InputError("Not even one context fits in kvmem, so there is no swarm to simulate.")
    turns = finished_turns(swarm.law_at(agents), agents, cv, wave)
    size = max(TURNS_PER_QUICK_BATCH if quick else TURNS_PER_BATCH, CYCLES_PER_BATCH * agents)
    yield from next_turns(turns, max(WARM_UP_TURNS, WARM_UP_CYCLES * agents))
    gaps, waits, responses = [], [], []
    for _ in range(BATCHES):
        batch = yield from next_turns(turns, size)
        gaps.append(fmean([turn[0] for turn in batch]))
        waits.append(sorted([turn[1] for turn in batch]))
        yield
        responses.append(sorted([turn[2] for turn in batch]))
        yield
    wait = yield from spread(waits)
    response = yield from spread(responses)
    gap = estimate(fmean(gaps), gaps)
    throughput = swarm.tokens / gap.value
    return Simulation(wait, response, Estimate(throughput, throughput * gap.half_width / gap.value))
