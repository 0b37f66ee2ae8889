import json
import math
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from turntax.catalog.fitting.regression import Regression, guesses
from turntax.catalog.fitting.report import TABLE, kind_of, percentiles, table
from turntax.catalog.fitting.study import Study, constants_json
from turntax.catalog.fitting.trials import by_pair, left_out, widths_when_left_out
from turntax.catalog.machines import fitted

PAGE = Path(__file__).parents[2] / "docs" / "estimate.md"
STALE = "run `python build.py fit`"


@pytest.fixture(scope="module")
def study():
    return Study()


def measuring(point, rate):
    return replace(point, speed=point.speed._replace(rate=rate))


def test_the_committed_constants_are_the_fits(study):
    fresh, kept = json.loads(constants_json(study.constants)), fitted()
    assert (fresh["names"], fresh["machines"].keys()) == (kept["names"], kept["machines"].keys()), STALE
    for part in ("shared", "host"):
        assert fresh[part] == pytest.approx(kept[part], rel=0.02), STALE
    for key, values in fresh["machines"].items():
        assert values == pytest.approx(kept["machines"][key], rel=0.02), STALE


def test_the_documented_figures_are_the_fits(study):
    written = TABLE.search(PAGE.read_text(encoding="utf-8")).group()
    fresh, kept = ([float(each) for each in re.findall(r"\d+\.?\d*", text)] for text in (table(study), written))
    assert fresh == pytest.approx(kept, rel=0.02, abs=1), STALE


@pytest.mark.parametrize(
    ("test", "kind", "median", "ninetieth"),
    [
        ("tg", "short", 10, 28),
        ("tg", "deep", 12, 40),
        ("tg", "offload", 30, math.inf),
        ("pp", "short", 20, math.inf),
        ("pp", "deep", 30, math.inf),
    ],
)
def test_left_out_errors_meet_their_targets(study, test, kind, median, ninetieth):
    reached = percentiles(trial.error for trial in study.trials[test] if kind_of(trial.point) == kind)
    assert reached[0] <= median
    assert reached[1] <= ninetieth


@pytest.mark.parametrize("test", ["tg", "pp"])
def test_ranges_hold_four_times_in_five(study, test):
    trials = study.trials[test]
    held = [abs(trial.error) <= width for trial, width in zip(trials, widths_when_left_out(test, trials), strict=True)]
    assert 0.76 <= np.mean(held) <= 0.85


@pytest.mark.parametrize("test", ["tg", "pp"])
def test_the_regression_works_with_the_formula_that_ships(study, test):
    regression, chance = study.regressions[test], random.Random(1)
    constants = {name: value * chance.uniform(0.5, 2) for name, value in guesses().items()}
    seconds = regression.work @ [constants[name] for name in regression.names]
    assert seconds == pytest.approx(
        [1 / point.rate(constants | {"ubatch": point.ubatch}) for point in regression.points]
    )


def test_the_fit_recovers_known_speeds_despite_outliers(study):
    truth = guesses() | {"layer": 25, "route": 70, "read": 1.3, "cache": 1.6}
    points = [point for point in study.regressions["tg"].points if point.speed.is_current][::2]
    spoiled = [measuring(p, p.rate(truth) / (4 if place % 15 == 0 else 1)) for place, p in enumerate(points)]
    regression = Regression("tg", spoiled, list(study.machines.values()))
    fit = regression.fit(np.ones(len(points), bool))
    rates = [p.rate(truth | fit.constants[place]) for p, place in zip(points, regression.machine_of, strict=True)]
    assert percentiles(math.log(rate / p.rate(truth)) for rate, p in zip(rates, points, strict=True))[1] < 5


def test_a_left_out_pair_has_no_say_in_its_own_estimate(study):
    points = study.regressions["tg"].points[::4]
    pair = next(point.pair for point in points if point.speed.is_current)

    def constants(factor):
        changed = [measuring(point, point.speed.rate * factor) if point.pair == pair else point for point in points]
        trials = left_out(Regression("tg", changed, list(study.machines.values())), by_pair)
        return [[trial.constants for trial in trials if (trial.point.pair == pair) == own] for own in (True, False)]

    (own, others), (own_after, others_after) = constants(1), constants(3)
    assert own == own_after
    assert others != others_after
