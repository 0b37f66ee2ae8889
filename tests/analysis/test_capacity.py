import json
import math

import pytest

from tests.swarms import SMALL_MODEL, swarm_of
from turntax.analysis import capacity
from turntax.analysis.capacity import Trials, recommended_agents, swarm_figures
from turntax.analysis.jobs import finished
from turntax.analysis.simulation import simulate


def figures(given):
    return finished(swarm_figures(swarm_of(given)))


@pytest.mark.parametrize(("given", "limit", "wave"), [({}, 30, 1), ({}, 300, 4), (SMALL_MODEL, 15, 1)])
def test_most_agents_is_where_the_simulated_p95_crosses(given, limit, wave, monkeypatch):
    swarm, tried = swarm_of(given | {"wave": wave}), []
    monkeypatch.setattr(capacity, "simulate", lambda *job: tried.append(job) or simulate(*job))
    most = finished(Trials(swarm).most_within("p95", limit, 10000))
    within, over = (finished(simulate(swarm, agents, 0.8, wave)).response.p95.value for agents in (most, most + 1))
    assert within <= limit < over
    full = [job for job in tried if not job[-1]]
    assert len(full) <= 4


@pytest.mark.parametrize("given", [{}, {"cv": 2, "wave": 3}, SMALL_MODEL])
def test_the_lowest_limit_is_the_simulated_p95_of_agents_that_never_wait(given):
    swarm = swarm_of(given)
    simulated = finished(simulate(swarm, swarm.unhindered, swarm.inputs["cv"], int(swarm.inputs["wave"])))
    assert finished(Trials(swarm).lowest_limit()) == pytest.approx(simulated.response.p95.value, rel=1e-3)


@pytest.mark.parametrize(("limit", "most"), [(9, 0), (10.5, 2), (30.5, 6)])
def test_a_limit_on_fixed_turns(limit, most):
    # On two slots with no think time, n agents respond in 10 s × n/2.
    given = {"slots": 2, "tokens": 10, "rate": 1, "think": 0, "cv": 0, "limit": limit}
    assert figures(given)["most_agents"] == most


@pytest.mark.parametrize(("limit", "recommended"), [(1, 8), (5.5, 1), (7.3, 4), (100, 8)])
def test_a_limit_sets_the_recommendation_up_to_the_target(limit, recommended):
    # Ten slots, so a target of 8; n agents with fixed turns and no think time respond in 5 + n/2 seconds.
    given = {"kvmem": 10.5, "W": 10, "k": 1e5, "C0": 10000, "T": 1, "R": 0, "cv": 0, "limit": limit}
    assert figures(given)["recommended"] == finished(recommended_agents(swarm_of(given))) == recommended


def test_a_turn_of_exactly_the_limit_is_within_it():
    assert figures({"tokens": 10, "rate": 1, "cv": 0, "limit": 10})["most_agents"] == 8


def test_a_loose_limit_does_not_raise_the_advice():
    roomy = {"kvmem": 60, "k": 20000, "T": 10}
    assert finished(recommended_agents(swarm_of(roomy | {"limit": 120}))) == swarm_of(roomy).recommended() == 30


def test_a_limit_that_nobody_meets_is_set_aside_and_the_lowest_is_given():
    found = figures({"limit": 20, "cv": 1})
    assert (found["most_agents"], found["recommended"]) == (0, 9)
    assert found["lowest_limit"] == pytest.approx(354 / 38.9 * math.log(20), rel=0.02)  # an exponential's p95
    assert figures({"limit": found["lowest_limit"], "cv": 1})["most_agents"] >= 8


def test_waves_lower_the_advice_until_the_mean_is_within_twice_a_lone_agents():
    swarm = swarm_of({"kvmem": 60, "k": 20000, "T": 10, "L": 10, "wave": 16})
    count = finished(recommended_agents(swarm))
    within, over = (finished(simulate(swarm, agents, 0.8, 16)).response.mean.value for agents in (count, count + 1))
    assert count < swarm.advised()
    assert within <= 2 * swarm.exact(1)[1] < over


def test_a_limit_allows_no_count_whose_lost_caches_have_no_price():
    assert figures({"kvmem": 100, "limit": 1e6})["most_agents"] == 4


def test_the_search_stops_at_its_cap():
    assert finished(Trials(swarm_of({})).most_within("p95", 1e9, 50)) == 50


def test_figures_at_the_defaults():
    found = figures({})
    assert found["recommended"] == finished(recommended_agents(swarm_of({}))) == 9
    assert (found["throughput"], found["response"], found["wait"]) == pytest.approx((295.65, 10.37, 1.27), abs=0.005)
    p95 = finished(simulate(swarm_of({}), 12, 0.8, 1)).response.p95
    assert (found["response_p95"], found["response_p95_error"]) == (p95.value, p95.half_width)
    assert [name for name, value in found.items() if value is None] == ["cliff", "most_agents", "lowest_limit"]


def test_figures_where_no_context_fits():
    found = figures({"kvmem": 1, "limit": 30})
    assert found.keys() == figures({}).keys()
    assert set(json.loads(json.dumps(found)).values()) == {0, None}
    assert (found["recommended"], found["most_agents"], found["response_p95"]) == (0, 0, None)
