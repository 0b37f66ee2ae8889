import pytest

from tests.engines import on_both
from tests.swarms import every_state, random_engines, swarm_of
from turntax.core.model.bisection import last_true, last_true_near
from turntax.core.model.queueing import ClosedQueue, hull_corners
from turntax.core.model.swarm import Swarm

SETUP = "from turntax.core.model.queueing import ClosedQueue"
MEANS = "ClosedQueue(lambda b, s=row[2]: b / s, row[1], row[3]).means(row[0])"


@on_both
def test_means_worked_by_hand(evaluate):
    cases = [  # agents, slots, service, think; turns a second, response, wait
        ([1, 8, 9, 4], [1 / 13, 9, 0]),
        ([2, 1, 1, 1], [4 / 5, 3 / 2, 1 / 2]),  # weights 1, 2, 2
        ([3, 2, 1, 1], [24 / 17, 9 / 8, 1 / 8]),  # weights 1, 3, 3, 1.5
        ([5, 2, 3, 0], [2 / 3, 7.5, 4.5]),
        ([10000, 8, 8, 4], [1, 9996, 9988]),
        ([10000, 10000, 9, 1], [1000, 9, 0]),
        ([10000, 1, 1, 1e-30], [1, 10000, 9999]),
        ([3, 1, 1e-30, 86400], [3 / 86400, 1e-30, 0]),
    ]
    for means, (_, expected) in zip(evaluate(SETUP, MEANS, [row for row, _ in cases]), cases, strict=True):
        assert means == pytest.approx(expected, rel=1e-9, abs=1e-40)


@pytest.mark.parametrize(
    "given", [{}, {"slots": 1, "think": 86400}, {"slots": 6950}, {"slots": 300, "think": 295}, {"kvmem": 9, "k": 1}]
)
@pytest.mark.parametrize("agents", [3, 150, 10000])
def test_leaving_out_unlikely_states_changes_nothing(given, agents):
    swarm = swarm_of(given)
    assert swarm.exact(agents) == pytest.approx(every_state(swarm, agents), rel=1e-6, abs=1e-9)
    assert len(swarm.law_at(agents).queue.weights(agents)[1]) < 2000


def test_random_engines_match_the_full_sum():
    for inputs, extra in random_engines(300):
        swarm = Swarm(inputs, extra)
        if swarm.fits:
            assert swarm.exact(swarm.agents) == pytest.approx(every_state(swarm, swarm.agents), rel=1e-6, abs=1e-8)


@pytest.mark.parametrize("agents", range(100, 1100, 50))
def test_a_throughput_cliff_gives_two_peaks_and_the_higher_wins(agents):
    swarm = swarm_of({"kvmem": 9, "k": 1, "L": 200}, [(60, 0), (64, 5)])
    assert swarm.exact(agents) == pytest.approx(every_state(swarm, agents), rel=1e-6, abs=1e-9)


def test_searches_find_every_boundary_from_every_guess():
    for last in range(1, 21):
        assert last_true(last.__ge__, 1, 20) == last
        assert {last_true_near(last.__ge__, 1, 20, guess) for guess in range(1, 21)} == {last}


@pytest.mark.parametrize(("seconds", "cap", "most"), [(1.49, 9, 1), (1.51, 9, 2), (0.1, 9, 1), (1e9, 9, 9), (5, 1, 1)])
def test_most_within(seconds, cap, most):
    assert ClosedQueue(float, 1, 1).most_within(seconds, cap) == most


@pytest.mark.parametrize(
    ("heights", "corners"),
    [([0, 1, 2, 3], [0, 3]), ([0, 3, 5, 6], [0, 1, 2, 3]), ([0, 3, 3, 8], [0, 1, 3]), ([0, 3, 4, 1], [0, 1, 2])],
)
def test_hull_corners(heights, corners):
    assert hull_corners(heights) == corners
