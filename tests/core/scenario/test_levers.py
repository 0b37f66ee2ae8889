import math

import pytest

import turntax
from tests.engines import on_cpython, on_micropython
from tests.plain_run import EVERY_TERM, compacting_inputs, extreme_inputs, played_total
from tests.tabs import Tab
from turntax.core.fields import with_defaults
from turntax.core.model.run import Run
from turntax.core.pages.run.page import RunPage
from turntax.core.scenario.link import Link
from turntax.core.scenario.resolve import resolve


def levers(given, window=None):
    link = Link()
    link.typed = dict(given)
    page = RunPage(resolve(link), {}, {"best_window": (window, 0)} if window else {})
    return {lever.name: lever for lever in page.levers()}


@pytest.mark.parametrize(("turns", "half"), [(2, 1), (80, 40), (81, 41)])
def test_half_of_an_odd_count_rounds_up(turns, half):
    assert levers({"T": turns})["half_turns"].changes == {"T": half}


def test_half_the_weights_halves_what_is_held_too():
    assert levers({"W": 4, "We": 2, "stored": 60})["half_weights"].changes == {"W": 2, "We": 1, "stored": 30}


def test_the_default_ranking():
    assert [(name, round(lever.saving, 2), lever.moves_bytes) for name, lever in levers({}).items()] == [
        ("half_turns", 743.41, False),
        ("double_bandwidth", 518.55, True),
        ("half_output", 518.55, False),
        ("half_weights", 280, True),
        ("half_cache", 238.55, True),
        ("half_growth", 207.09, False),
        ("compaction", round(1277.10208 - played_total(with_defaults({"window": 66000})), 2), False),
        ("half_trips", 120, False),
        ("half_start", 31.46, False),
    ]


def test_each_total_is_that_of_the_changed_run():
    inputs = with_defaults(EVERY_TERM | {"wbits": 16, "kbits": 16})
    found = levers(inputs, 20000)
    assert len(found) == 14
    assert found["half_cache"].changes == {"k": 65536, "F": 0.2}
    assert found["double_bandwidth"].changes == {"B": 1600, "Bk": 600}
    assert (found["compaction"].label, found["compaction"].changes) == ("Compact at 20,000 tokens", {"window": 20000})
    for lever in found.values():
        assert lever.total == pytest.approx(played_total(inputs | lever.changes))
        assert lever.saving == pytest.approx(played_total(inputs) - lever.total)


@pytest.mark.parametrize("terms", [{}, {"T": 300}, {"P": 962, "hit": 0.9}, {"keep": 3000}, EVERY_TERM])
def test_the_estimated_window_is_close_to_the_best(terms):
    inputs = with_defaults(terms)
    least = min(played_total(inputs | {"window": window}, number=float) for window in range(5000, 170000, 1000))
    assert levers(terms)["compaction"].total == pytest.approx(least, rel=0.005)


def test_less_output_at_the_same_growth_is_more_to_prefill():
    assert levers({"P": 10})["half_output"].saving == pytest.approx(518.55104 - 79 * 200 / 10)


@pytest.mark.parametrize(
    ("given", "dropped"),
    [
        ({"T": 1}, {"half_turns", "half_growth", "compaction"}),
        ({"k": 0, "summary": 0}, {"half_cache", "half_start", "half_growth", "compaction"}),
        ({"L": 0}, {"half_trips"}),
        ({"N": 1}, {"half_output", "compaction"}),
    ],
)
def test_levers_that_do_nothing_or_are_impossible_are_dropped(given, dropped):
    assert levers({}).keys() - levers(given).keys() == dropped


@pytest.mark.parametrize(
    ("given", "offered"),
    [
        ({"wbits": 16}, {"weights_q8_0", "weights_q4_k_m"}),
        ({"wbits": 4.8944, "kbits": 8.5}, {"weights_q3_k_m", "cache_q4_0"}),
        ({"wbits": 4, "kbits": 4.5}, set()),
    ],
)
def test_quantisation_alternatives(given, offered):
    assert levers(given).keys() - levers({}).keys() == offered


def test_a_coarse_format_is_offered_only_where_nothing_else_fits():
    found = levers({"wbits": 4.8944, "memory": 10, "k": 0})  # q3_k_m leaves 11.4 GB of 14, and iq3_xxs 9.3
    assert [name for name in found if found[name].fits and found[name].change.practical] == ["weights_iq3_xxs"]


def test_ways_that_make_the_run_fit_come_first():
    found = levers({"memory": 26})  # room for 91,552 tokens, of 170,000
    assert list(found)[:5] == ["compaction", "stop", "half_turns", "half_cache", "half_growth"]
    assert [lever.fits for lever in found.values()] == [True] * 5 + [False] * 5


def test_compaction_stays_within_the_limit_even_at_a_cost():
    lever = levers({"maxctx": 17000})["compaction"]
    assert (lever.changes, lever.fits, lever.saving < 0) == ({"window": 16000}, True, True)


def test_a_broken_prefix_cache_is_the_first_thing_to_mend():
    first = turntax.run("P=700&Pc=46000&hit=0&T=40").levers[0]
    assert (first["name"], first["total"]) == ("prefix_cache", pytest.approx(turntax.run("P=700&Pc=46000&T=40").total))


def test_the_advised_window_is_the_best_that_fits():
    report = turntax.run("W=16.5&k=81920&F=0.44&B=665&memory=25.77&reserve=1.61")
    runs = [Run(with_defaults(report.inputs | {"window": window})) for window in range(16000, 170000, 2000)]
    best = min((run for run in runs if not run.first_misfit()), key=lambda run: run.total)
    assert turntax.run(report.link, window=report.best_window).total == pytest.approx(best.total)
    assert turntax.run(report.link, window=report.best_window).misfit_turn is None


@pytest.mark.parametrize(
    "pick",
    [
        {"model": "qwen3-32b", "quant": "bf16", "device": "rtx-4090"},
        {"model": "gemma-3-27b", "device": "rtx-4090"},
        {"model": "qwen3.6-35b-a3b", "device": "rx-9070-xt", "offload": 0},
        {"model": "llama-3.1-70b", "device": "m4-max-40c-64gb"},
    ],
    ids=lambda pick: pick["model"],
)
def test_each_way_to_fit_does_fit_in_the_time_that_it_says_with_one_click(pick):
    page = Tab(turntax.run(**pick).link)
    assert "does not fit" in page.text("headline").replace("</span>", "")
    ways = [lever for lever in page.session.page().levers() if lever.fits and lever.change.practical][:3]
    assert ways
    for way in ways:
        tried = page.reload().press("ranking", way.label)
        assert ("misfit_turn" in tried.figures, tried.figures["total"]) == (False, pytest.approx(way.total))


@pytest.mark.parametrize(
    ("pick", "name", "label"),
    [
        ({"device": "rtx-5090"}, "weights_q4_k_m", "Weights at Q4_K_M"),
        ({"device": "rtx-5090"}, "cache_q8_0", "Cache at q8_0"),
        ({"device": "m4-max-40c-64gb", "backend": "mlx"}, "weights_mlx-4bit", "Weights at MLX 4-bit"),
    ],
)
def test_a_lever_names_its_format_as_people_write_it(pick, name, label):
    page = Tab(turntax.run(model="qwen3-8b", quant="bf16", T=10, **pick).link).session.page()
    assert {lever.name: lever.label for lever in page.levers()}[name] == label


def test_a_window_that_only_costs_time_is_advised_against():
    lever = levers({"k": 0, "window": 20000})["compaction"]
    assert (lever.label, lever.total) == ("Never compact", pytest.approx(800))


def test_any_valid_input_ranks_alike_on_micropython():
    setup = """
from turntax.core.pages.run.page import RunPage
from turntax.core.scenario.link import Link
from turntax.core.scenario.resolve import resolve
def ranked(inputs):
    link = Link()
    link.typed = inputs
    return RunPage(resolve(link), {}, {}).levers()
"""
    expression = "[[x.total, x.saving, x.name, x.label, x.change.query, x.fits] for x in ranked(row)]"
    rows = [row | {"wbits": 16, "kbits": 16} for row in compacting_inputs(7, 40) + extreme_inputs(8, 80)]
    found = on_cpython(setup, expression, rows)
    assert all(math.isfinite(lever[0] + lever[1]) for ranking in found for lever in ranking)
    for ours, theirs in zip(found, on_micropython(setup, expression, rows), strict=True):
        assert [lever[2:] for lever in theirs] == [lever[2:] for lever in ours]
        assert [lever[0] for lever in theirs] == pytest.approx([lever[0] for lever in ours], rel=1e-12)
