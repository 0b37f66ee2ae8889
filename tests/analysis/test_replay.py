import random

import pytest

from turntax.analysis.jobs import finished
from turntax.analysis.replay import POINTS, replay
from turntax.analysis.trace import AgentLog, Request, Requests
from turntax.analysis.workload import workload
from turntax.core.fields import with_defaults

ENGINE = {"W": 10, "B": 1000, "k": 1e6}  # a token takes 10 ms, and 1 µs for each token of context


def replayed(requests, **inputs):
    log, inputs = AgentLog("test", Requests(requests)), with_defaults(ENGINE | inputs)
    return finished(replay(log, workload(log, inputs["gap"]), inputs))


def agent(turns, start, keep, window, growth, summary=0):
    """An agent that compacts when its context would pass the window."""
    requests = [Request(start, 200)]
    for _ in range(turns - 1):
        context = requests[-1].context + growth()
        over = context > window
        cached = 0 if over else requests[-1].context + 200
        requests.append(Request(keep if over else context, 200, cached, 1.5, True, False, over, summary))
    return requests


RUN = [
    Request(10000, 100, 0),
    Request(20000, 200, 9000, 3, True),
    Request(30000, 50, 20000, 999, True),
    Request(5000, 100, 0, 60, person=True, compacted=True, summary=400),
]
DECODE = 100 * 0.02 + 200 * 0.03 + 50 * 0.04 + 400 * 0.04 + 100 * 0.015


@pytest.mark.parametrize(
    ("inputs", "seconds"),
    [
        ({}, DECODE + 3),
        ({"gap": 1000}, DECODE + 1002),
        ({"P": 1000}, DECODE + 3 + 10 + 11 + 10 + 5),
    ],
)
def test_seconds_by_hand(inputs, seconds):
    assert replayed(RUN, **inputs).seconds == pytest.approx(seconds)


def test_a_warm_start_prefills_nothing():
    assert replayed([Request(10000, 100, 9000)], P=1000, cold=1, R=0).seconds == pytest.approx(2)


def test_the_readers_inputs_stand_in_for_what_the_log_lacks():
    result = replayed([Request(1000, 100), Request(2000, 100)], R=2, L=5, P=1000, hit=0.5)
    assert result.seconds == pytest.approx(1.1 + 1.2 + 2 * 10 + (900 + 550) / 1000)
    assert result.error == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("window", [1e9, 50000, 51000, 52999, 16000])
@pytest.mark.parametrize("turns", [30, 100, 1000])
def test_the_model_of_a_regular_run_is_exact(turns, window):
    result = replayed(agent(turns, 12000, 9000, window, lambda: 2000, summary=700), P=900, Pc=30000)
    assert result.error == pytest.approx(0, abs=1e-5)
    assert result.columns["model"] == pytest.approx(result.columns["real"], rel=1e-5)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("inputs", [{}, {"P": 1500, "Pc": 30000}])
def test_the_model_of_a_lumpy_run_is_within_a_tenth(seed, inputs):
    chance = random.Random(seed)
    requests = agent(400, 20000, 30000, 160000, lambda: 200 + int(chance.lognormvariate(6.4, 1.4)), summary=3000)
    assert abs(replayed(requests, **inputs).error) < 0.1


def test_columns_keep_every_peak_and_drop():
    requests = agent(5000, 1000, 500, 40000, lambda: 130)
    columns = replayed(requests).columns
    drops = [turn for turn, request in enumerate(requests, 1) if request.compacted]
    assert len(columns["turn"]) == len(columns["model"]) <= POINTS
    assert columns["real"] == [requests[turn - 1].context for turn in columns["turn"]]
    assert {1, 5000, *drops, *(turn - 1 for turn in drops)} <= set(columns["turn"])
