"""Predicts each point from a fit that has not seen it, and sets the ranges from the errors."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from turntax.catalog.fitting.points import Point
from turntax.catalog.fitting.priors import generation
from turntax.catalog.fitting.regression import Machine, Regression, guesses
from turntax.core.model.estimate import shares_between, spread, token_costs

Key = Callable[[Point], tuple[str, ...]]

FOLDS = 20
HOLDS, MOST_HOLDS = 0.8, 0.9
PRIOR_PAIRS = 4  # a generation's own scatter counts for half once it has this many pairs
WORST = math.log(3)  # an error beyond this says no more about scatter
LEAST_DEEP = 0.2  # most machines have no deep run, so their slopes are less sure than the trials' are
LEAST_HOST = 0.25  # a handful of hosts cannot show that all reach the same share of their rated speed
LEAST_TENSOR = math.log(2)  # a handful of runs cannot show a tensor split to be surer than this
NO_WIDTHS = {
    name % test: 0.0 for name in ("%ssd", "%sdeep", "host%ssd", "%slayer", "%stensor") for test in ("tg", "pp")
} | {"hostanysd": 0.0}
DESKTOP_PEAK = 150  # GB/s; whoever has faster memory than this names it


@dataclass(frozen=True)
class Trial:
    """A point, with the constants and the doubt that a fit without its `fold` gave its machine."""

    point: Point
    fold: int
    constants: dict[str, float]
    doubt: float
    error: float  # the logarithm of estimated over measured

    @cached_property
    def on_host(self) -> tuple[float, float]:
        point, speed = self.point, self.point.speed
        machine = point.rated() | self.constants
        costs = token_costs(point.shape, point.sizes, machine, speed.cards, speed.split, point.offload)
        return shares_between(costs, point.context)

    @cached_property
    def with_host_unnamed(self) -> "Trial":
        """The trial of a reader who leaves the host at its default."""
        point = replace(self.point, speed=self.point.speed._replace(host=""))
        return replace(self, point=point, error=math.log(point.rate(self.constants) / point.speed.rate))


def by_pair(point: Point) -> tuple[str, ...]:
    return point.pair


def by_chip(point: Point) -> tuple[str, ...]:
    return (point.device.chip,)


def left_out(regression: Regression, key: Key) -> list[Trial]:
    """A trial of each point on current software. Points with one key share a fold, and neighbouring keys do not."""
    points = regression.points
    fold_of = {group: place % FOLDS for place, group in enumerate(sorted({key(point) for point in points}))}
    folds = np.array([fold_of[key(point)] for point in points])
    fits = [regression.fit(folds != fold) for fold in range(FOLDS)]
    trials = []
    for point, fold, machine in zip(points, folds.tolist(), regression.machine_of, strict=True):
        if point.speed.is_current:
            constants = guesses() | fits[fold].constants[machine]
            error = math.log(point.rate(constants) / point.speed.rate)
            trials.append(Trial(point, fold, constants, float(fits[fold].doubts[machine]), error))
    return trials


def family(machine: Machine) -> Hashable:
    """Machines whose measurements scatter alike."""
    return generation(machine[0]), machine[1]


def split_by(split: str, trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.point.speed.cards > 1 and trial.point.speed.split == split]


class Ranges:
    """The widths of one test's ranges: each the least with which four in five of the trials that it bears on hold."""

    def __init__(self, test: str, trials: Sequence[Trial]) -> None:
        self.test = test
        plain = [trial for trial in trials if not trial.point.offload and trial.point.speed.cards == 1]
        pairs = defaultdict(list)
        for trial in plain + split_by("layer", trials):
            pairs[family(trial.point.machine), trial.point.pair].append(min(abs(trial.error), WORST))
        self.errors = defaultdict(list)
        for (group, _), errors in pairs.items():
            self.errors[group].append(fmean(errors))
        self.usual = fmean(error for errors in self.errors.values() for error in errors)

        self.widths = {"scale": 0.0}
        self.widen("scale", [trial for trial in plain if trial.point.band == 0], by_pair)
        self.widen(test + "deep", [trial for trial in plain if trial.point.band > 1], by_pair, least=LEAST_DEEP)
        self.widen(test + "layer", split_by("layer", trials), by_pair)
        # Hosts and the links between cards differ from one owner to the next, so each chip is one witness of them.
        offloaded = [trial for trial in trials if trial.point.offload]
        if test == "tg":
            self.widen("hosttgsd", [trial for trial in offloaded if trial.point.speed.host], by_chip, LEAST_HOST)
            desktops = [trial for trial in offloaded if trial.point.rated()["hostbw"] < DESKTOP_PEAK]
            self.widen("hostanysd", [trial.with_host_unnamed for trial in desktops], by_chip, self.widths["hosttgsd"])
        else:  # a prompt does not depend on the host's memory
            self.widen("hostppsd", offloaded, by_chip)
        self.widen(test + "tensor", split_by("tensor", trials), by_chip, least=LEAST_TENSOR)

    def of(self, machine: Machine, doubt: float) -> dict[str, float]:
        """A machine's widths. Its own is wider where its family scatters, and where little is known of it."""
        errors = self.errors.get(family(machine), [])
        scatter = (sum(errors) + PRIOR_PAIRS * self.usual) / (len(errors) + PRIOR_PAIRS)
        return self.widths | {self.test + "sd": self.widths["scale"] * math.hypot(scatter, doubt)}

    def width(self, trial: Trial) -> float:
        """The logarithm of the factor that the page would show for the trial, on the side where it erred."""
        point, speed = trial.point, trial.point.speed
        machine = NO_WIDTHS | self.of(point.machine, trial.doubt)
        any_host = trial.error > 0 and not speed.host
        decode, prefill = spread(machine, speed.cards, speed.split, point.context, trial.on_host, any_host)
        return math.log(decode if self.test == "tg" else prefill)

    def widen(self, name: str, trials: list[Trial], witness: Key, least: float = 0) -> None:
        """Set one width, by bisection. Few witnesses understate how the next will differ, so more must then hold."""
        witnesses = max(len({witness(trial.point) for trial in trials}), 1)
        wanted = min(HOLDS * (witnesses + 1) / witnesses, MOST_HOLDS) * len(trials)
        low, high = least, 4.0
        for _ in range(10):
            self.widths[name] = (low + high) / 2
            if sum(abs(trial.error) <= self.width(trial) for trial in trials) >= wanted:
                high = self.widths[name]
            else:
                low = self.widths[name]
        self.widths[name] = high


def widths_when_left_out(test: str, trials: list[Trial]) -> list[float]:
    """Each trial's width, from ranges that were set without its fold."""
    ranges = [Ranges(test, [trial for trial in trials if trial.fold != fold]) for fold in range(FOLDS)]
    return [ranges[trial.fold].width(trial) for trial in trials]
