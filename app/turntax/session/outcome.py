"""A log on a link's engine: its replay, how many such agents the machine carries, and what that takes for granted."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from turntax.analysis.capacity import recommended_agents
from turntax.analysis.replay import replay
from turntax.analysis.trace import AgentLog
from turntax.analysis.workload import Gaps, Workload
from turntax.core.model.swarm import Swarm
from turntax.core.pages.measure.agent import as_logged, swarm_link
from turntax.core.scenario.resolve import Setup, resolve
from turntax.core.text.formats import count, counted, duration, number, rough_duration

if TYPE_CHECKING:
    from turntax.core.messages import LogOutcome


def crowd_of(setup: Setup) -> Swarm:
    """A swarm of the setup's agent on its machine."""
    crowd = resolve(swarm_link(setup))
    return Swarm(crowd.inputs, crowd.extra)


def carried_words(setup: Setup, swarm: Swarm) -> str:
    """What the count of agents rests on."""
    if "kvmem" not in setup.inputs:
        return "They take turns on one slot: pick a machine to count batching."
    if not swarm.fits:
        return "The run's largest context does not fit."
    return f"{number(setup.inputs['kvmem'])} GB holds {counted(swarm.slots, 'context')} of the largest size."


def extent(log: AgentLog, load: Workload, gap: float) -> list[str]:
    """What the log spans, and the waits that were left out."""
    pieces = f" in {count(load.pieces)} pieces" if load.pieces > 1 else ""
    span = f"Context ran from {count(log.context_first)} to {count(log.context_last)} tokens{pieces}"
    kinds = {"before a message from a person": load.person_gaps, f"over {rough_duration(gap)}": load.long_gaps}
    left_out = [gap_words(gaps, reason) for reason, gaps in kinds.items() if gaps.number]
    said = [f"{span}, with {count(log.output_tokens)} tokens of output."]
    return [*said, f"Left out: {' and '.join(left_out)}."] if left_out else said


def gap_words(gaps: Gaps, reason: str) -> str:
    """Some gaps, and the time in them."""
    return f"{counted(gaps.number, 'gap')} {reason}" + (f" ({duration(gaps.seconds)})" if gaps.seconds else "")


def assumptions(inputs: dict[str, float], load: Workload) -> list[str]:
    """What a replay takes for granted where the log or the link is silent."""
    said = []
    if "N" in load.missing:
        said.append(f"The log counts no output, so each request is taken to write {number(inputs['N'])} tokens.")
    if "L" in load.missing and inputs["R"] * inputs["L"]:
        waited = duration(inputs["R"] * inputs["L"])
        said.append(f"The log times no tool waits, so each request is taken to wait R × L = {waited}.")
    if "P" not in inputs:
        said.append("Prefill is not counted until a machine or a benchmark gives its rate.")
    return said


def outcome_of(log: AgentLog, load: Workload, setup: Setup) -> Generator[None, None, "LogOutcome"]:
    """A log on this setup's engine."""
    setup = as_logged(setup)
    replayed = yield from replay(log, load, setup.inputs)
    swarm = crowd_of(setup)
    assumed = assumptions(setup.inputs, load) if setup.has_engine else []
    return {
        "replay": replayed.seconds,
        "error": replayed.error,
        "agents": (yield from recommended_agents(swarm)),
        "carried": carried_words(setup, swarm),
        "extent": extent(log, load, setup.inputs["gap"]),
        "remarks": [*assumed, *log.notices, *load.notices],
        "missing": load.missing,
        "trace": replayed.columns,
    }
