"""The time of a logged run on another engine, request by request, and how close Run's formula comes to it."""

import math
from array import array
from collections.abc import Generator, Sequence
from typing import NamedTuple

from turntax.analysis.trace import AgentLog, Request
from turntax.analysis.workload import Workload, gap_kind, piece_starts
from turntax.core.model.run import SUMMARY, Run
from turntax.core.model.token import TokenCost

POINTS = 400
BATCH = 500  # requests between yields


class Replay(NamedTuple):
    """The seconds that the real requests would take, and the contexts to draw."""

    seconds: float
    error: float  # by what share Run's total is longer; negative where it is shorter
    columns: dict[str, list[float]]  # "turn" from 1, "real" and "model" contexts


def prompt_tokens(token: TokenCost, before: Request | None, request: Request) -> float:
    """The tokens that a request prefills: what the log says was not cached, or else what Run would assume."""
    if request.cached >= 0:
        return max(request.context - request.cached, 0)
    if before is None:
        return request.context
    return token.prompt_tokens(request.context, max(request.context - before.context - before.output, 0))


def extremes(values: Sequence[float], count: int) -> set[int]:
    """The places of the lowest and the highest value in each of `count` equal spans."""
    size = math.ceil(len(values) / count)
    spans = [range(start, min(start + size, len(values))) for start in range(0, len(values), size)]
    return {pick(span, key=values.__getitem__) for span in spans for pick in (min, max)}


def context_columns(real: Sequence[float], model: Sequence[float]) -> dict[str, list[float]]:
    """At most POINTS turns of both contexts, with the ends, the peaks and the drops of each."""
    turns = list(range(len(real)))
    if len(turns) > POINTS:
        count = (POINTS - 2) // 4
        turns = sorted({0, turns[-1]} | extremes(real, count) | extremes(model, count))
    return {"turn": [j + 1 for j in turns], "real": [real[j] for j in turns], "model": [model[j] for j in turns]}


def replay(log: AgentLog, load: Workload, inputs: dict[str, float]) -> Generator[None, None, Replay]:
    """The logged run on the engine in `inputs`. Their N, R and L are used only where the log lacks its own."""
    inputs = load.applied(inputs)
    run = Run(inputs)
    token, timed = run.token, "L" in load.inputs
    seconds = 0.0 if timed else log.requests * inputs["R"] * inputs["L"]
    real, model = array("d"), array("d")
    starts, before = set(piece_starts(log)), None
    for turn, request in enumerate(log.main):
        if not turn % BATCH:
            yield
        output = request.output if "N" in load.inputs else inputs["N"]
        decoded = max(output - 1, 0) if log.prefill_gives_token else output
        seconds += decoded * token.token_seconds(request.context)
        if turn or log.series or inputs.get("cold"):  # a server's own log shows what its first request prefilled
            prefilled = prompt_tokens(token, None if turn in starts else before, request)
            seconds += token.prefill_seconds(prefilled, request.context)
        if turn and request.compacted:
            summary = SUMMARY if math.isnan(request.summary) else request.summary
            seconds += summary * token.token_seconds(real[-1])
        if timed:
            kind = gap_kind(request.wait, request.tools, request.person, inputs["gap"])
            seconds += {"tool": request.wait, "untimed": inputs["L"]}.get(kind, 0.0)
        real.append(request.context)
        model.append(run.context(turn))
        before = request
    error = run.total / seconds - 1 if seconds else 1.0
    return Replay(seconds, error, context_columns(real, model))
