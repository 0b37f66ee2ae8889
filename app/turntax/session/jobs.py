"""Each page's heavy work. A job is a generator that yields often, so that a newer link can replace it."""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple

from turntax.analysis.capacity import recommended_agents, swarm_figures
from turntax.analysis.trace import AgentLog
from turntax.analysis.window import advised_window
from turntax.analysis.workload import workload
from turntax.core.pages.swarm.answer import CARRIED, swarm_of
from turntax.core.pages.swarm.levers import levers
from turntax.core.scenario.opening import pinned_link
from turntax.core.scenario.resolve import Setup, resolve
from turntax.core.scenario.writing import scenario_query
from turntax.session.outcome import outcome_of


class Job(NamedTuple):
    """Work whose result is `name` in messages.Solved. The result is kept for as long as `key` stays the same."""

    name: str
    key: str
    start: Callable[[], Generator[None, None, Any]]


def jobs_for(setup: Setup, log: AgentLog | None = None) -> list[Job]:
    """The heavy work of a link's page, most wanted first. A title or a theme is in no key, so it restarts nothing."""
    link, key = setup.link, scenario_query(setup.link)
    if link.page == "run":
        return [Job("best_window", key, lambda: advised_window(setup))]
    if link.page == "swarm":
        return [
            Job("figures", key, lambda: swarm_figures(swarm_of(setup))),
            Job("others", f"{key} {link.texts.get('pin')}", lambda: other_swarms(setup)),
        ]
    if link.page == "measure" and log:
        return [Job("log", key, lambda: outcome_of(log, workload(log, setup.inputs["gap"]), setup))]
    return []


def other_swarms(setup: Setup) -> Generator[None, None, dict[str, float]]:
    """What the pin and each lever need of the simulation, under names such as pin_recommended."""
    found: dict[str, float] = {}
    if pin := pinned_link(setup.link):
        figures = yield from swarm_figures(swarm_of(resolve(pin)))
        found |= {f"pin_{name}": value for name in CARRIED if (value := figures[name]) is not None}
    for place, (_, swarm) in enumerate(levers(setup, swarm_of(setup))):
        if swarm.recommended() is None:
            found[f"lever{place}_recommended"] = yield from recommended_agents(swarm)
    return found
