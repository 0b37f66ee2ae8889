import math

import pytest

from tests.engines import on_both, on_cpython, on_micropython
from tests.plain_run import (
    EACH_TERM,
    EVERY_TERM,
    compacting_inputs,
    extreme_inputs,
    played,
    played_total,
    running_sums,
)
from turntax.core.fields import with_defaults
from turntax.core.model import memory
from turntax.core.model.run import PARTS, Run

SETUP = """
from turntax.core.fields import with_defaults
from turntax.core.model import memory
from turntax.core.model.run import Run
def run(row): return Run(with_defaults(row))
def crossing(row): c = run(row).crossover(); return [c.case, c.turns, c.tokens]
"""


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


def check_table(evaluate, expression, rows):
    found = evaluate(SETUP, expression, [given for given, _ in rows])
    for (given, expected), value in zip(rows, found, strict=True):
        assert value == pytest.approx(expected), given


def check_against_the_loop(inputs):
    run = Run(inputs)
    curve = run.curve(list(range(run.turns + 1)))
    assert [curve[part][0] for part in PARTS] == [0] * len(PARTS)
    turns = list(running_sums(inputs))
    for j, (context, parts, sums) in enumerate(turns):
        rounding = 1e-13 * float(sums["start"])  # growth is a difference of contexts, which floats round
        assert math.isclose(run.context(j), context, rel_tol=1e-12), (inputs, j)
        assert curve["context"][j + 1] == run.context(j)
        for part, seconds in zip(PARTS, run.turn_parts(j), strict=True):
            slack = rounding if part == "growth" else 0
            assert math.isclose(seconds, parts[part], rel_tol=1e-9, abs_tol=slack), (inputs, j, part)
            assert math.isclose(curve[part][j + 1], sums[part], rel_tol=1e-9, abs_tol=slack), (inputs, j, part)
            assert min(seconds, curve[part][j + 1]) >= 0
    assert run.total == close(float(sum(turns[-1][2].values())))
    assert run.parts == {part: curve[part][-1] for part in PARTS}
    assert run.largest_context == close(float(max(context for context, _, _ in turns)))


@on_both
def test_the_reference_figures(evaluate):
    assert evaluate(SETUP, "run(row).figures()", [{}])[0] == {
        "total": close(1277.10208),
        "itl_first": close(0.01946608),
        "itl_last": close(0.0453528),
        "rate_first": pytest.approx(51.371, abs=5e-4),
        "decode_first": close(7.786432),
        "turn_first": close(10.786432),
        "turn_last": close(21.14112),
        "growth_share": pytest.approx(0.324318, abs=5e-7),
        "crossover_turns": pytest.approx(47.4, abs=0.05),
        "crossover_tokens": pytest.approx(106812, abs=0.5),
        "prefill_first": None,
    }


@pytest.mark.parametrize("terms", [*EACH_TERM, EVERY_TERM], ids=str)
def test_each_term_matches_the_loop(terms):
    check_against_the_loop(with_defaults(terms))


def test_tight_windows_match_the_loop():
    for inputs in compacting_inputs(1, 250):
        check_against_the_loop(inputs)


def test_the_whole_valid_range_matches_the_loop():
    for inputs in extreme_inputs(2, 250):
        # Fractions would take minutes over 1,000 drafts, and see a step of 1e-30 that no float context can hold.
        step = inputs["D"] if inputs["D"] > 1e-6 or not inputs["C0"] else 0
        drafts = {"draft": min(inputs["draft"], 8)} if "draft" in inputs else {}
        check_against_the_loop(inputs | drafts | {"T": min(inputs["T"], 12), "D": step})


@pytest.mark.parametrize("terms", [{}, EVERY_TERM])
def test_the_longest_run_matches_the_loop(terms):
    inputs = with_defaults(terms | {"T": 100000})
    assert Run(inputs).total == close(played_total(inputs, number=float))


def test_no_valid_input_gives_nan_or_inf():
    for inputs in extreme_inputs(3, 600):
        run = Run(inputs)
        values = [value for value in run.figures().values() if value is not None]
        values += [value for column in run.curve(run.sample_turns(20)).values() for value in column]
        values += [run.largest_context, run.turns_within(inputs.get("budget", 1))]
        assert all(0 <= value < math.inf for value in values), inputs


def test_micropython_gives_the_same_results():
    rows = compacting_inputs(4, 60) + extreme_inputs(5, 60)
    setup = (
        SETUP + "def every(r): return [r.figures(), r.curve(r.sample_turns(9)), float(r.turns_within(99)), r.problems]"
    )
    expression = "every(run(row)) + [run(row).first_misfit()]"
    assert on_micropython(setup, expression, rows) == on_cpython(setup, expression, rows)


@on_both
def test_crossover(evaluate):
    even = {"W": 10, "k": 100000}  # the cache weighs as much as the weights at 100,000 tokens
    rows = [
        (even, ["within", 44, 100000]),
        (even | {"T": 44}, ["within", 44, 100000]),
        (even | {"T": 43}, ["beyond", 44, 100000]),
        (even | {"C0": 100000}, ["start", 0, 100000]),
        (even | {"C0": 200000, "D": 0}, ["start", 0, 100000]),
        (even | {"D": 0}, ["never", None, 100000]),
        (even | {"k": 0}, ["never", None, None]),
        (even | {"k": 0, "F": 11}, ["start", 0, 0]),
        (even | {"Bk": 400, "F": 1}, ["within", 14, 40000]),
        (even | {"draft": 4, "accept": 0.8}, ["within", 44, 100000]),
        (even | {"window": 99000}, ["compacted", None, 100000]),
        (even | {"window": 128000}, ["within", 44, 100000]),
        (even | {"window": 14000}, ["within", 44, 100000]),
        # The opening tops out at 99,000 after 44 turns; the next stretch reaches 100,500.
        (even | {"C0": 13000, "keep": 90500, "window": 100600}, ["within", 48.75, 100000]),
    ]
    check_table(evaluate, "crossing(row)", rows)


@on_both
def test_first_misfit(evaluate):
    rows = [
        ({}, None),
        ({"memory": 40}, None),
        ({"memory": 24}, [34, "memory"]),  # 10 GB hold 76,293 tokens; turn 34 has 78,000
        ({"memory": 30, "stored": 17, "reserve": 2, "F": 1}, [34, "memory"]),
        ({"memory": 24, "maxctx": 32000}, [12, "maxctx"]),
        ({"memory": 24, "window": 76000}, None),
        ({"memory": 13, "k": 0}, [1, "memory"]),
        ({"memory": 13, "C0": 0}, [1, "memory"]),
        ({"memory": 14, "k": 0}, None),
        ({"maxctx": 170000}, None),
        ({"maxctx": 169999}, [80, "maxctx"]),
    ]
    check_table(evaluate, "run(row).first_misfit()", rows)


@pytest.mark.parametrize(
    ("given", "room"), [({}, None), ({"memory": 24, "F": 1, "reserve": 2}, 7), ({"memory": 4}, -10)]
)
def test_room(given, room):
    assert memory.room(with_defaults(given)) == room


def test_searches_match_the_loop():
    for inputs in compacting_inputs(6, 150):
        run, turns = Run(inputs), list(played(inputs | {"T": 60}))
        for limit in (0, 20, 45, 90):
            over = [j + 1 for j, (context, _) in enumerate(turns[: run.turns]) if context > limit]
            assert run.first_turn_over(limit) == min(over, default=None), inputs
        exactly = float(sum(sum(parts.values()) for _, parts in turns[:50]))
        assert (run.turns_within(exactly), run.turns_within(exactly - 0.001)) == (50, 49), inputs


@on_both
def test_turns_within(evaluate):
    rows = [({"budget": 10}, 0), ({"budget": 1277.10208}, 80), ({"budget": 1e12, "k": 0}, 10**11)]
    check_table(evaluate, "run(row).turns_within(row['budget'])", rows)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (EVERY_TERM, []),
        ({"window": 16000}, []),
        ({"window": 15999}, ["15,999 tokens has no room for a turn"]),
        ({"window": 9000, "keep": 1000}, ["already past the window"]),
        ({"Pc": 1, "hit": 0, "cold": 1}, ["(Pc) has no effect without Prefill rate (P)", "(cold)"]),
        ({"draft": 4}, ["without Acceptance rate (accept)"]),
        ({"keep": 4}, ["without Compact at (window)"]),
    ],
)
def test_problems(given, words):
    for expected, line in zip(words, Run(with_defaults(given)).problems, strict=True):
        assert expected in line


@pytest.mark.parametrize("turns", [1, 80, 101, 800, 100000])
@pytest.mark.parametrize("terms", [{}, {"window": 60000}, {"window": 16000}, {"window": 1e6, "keep": 990000}])
def test_sample_turns(turns, terms):
    run = Run(with_defaults(terms | {"T": turns}))
    sample = run.sample_turns(100)
    assert sample == sorted(set(sample))
    assert (sample[0], sample[-1]) == (0, turns)
    assert min(turns, 70) < len(sample) <= 101
    assert max(run.curve(sample)["context"]) == run.largest_context
    if run.compactions <= 37:
        drops = [j for j in range(1, turns) if run.context(j) < run.context(j - 1)]
        assert len(drops) == run.compactions
        assert {n for j in drops for n in (j, j + 1)} <= set(sample)
