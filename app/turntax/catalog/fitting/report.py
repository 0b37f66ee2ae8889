"""The accuracy of the estimate on left-out points, as the table in docs/estimate.md."""

import math
import re
from collections.abc import Iterable

import numpy as np

from turntax.catalog.fitting.points import Point
from turntax.catalog.fitting.streams import left_out_errors
from turntax.catalog.fitting.study import TESTS, Study
from turntax.catalog.fitting.trials import Trial, by_chip, left_out, widths_when_left_out

NAMES = {"tg": "Decode", "pp": "Prefill"}
TABLE = re.compile(r"(?<=<!-- fit -->\n).*(?=<!-- end -->)", re.DOTALL)
HEAD = (
    "| Set-ups | Points | Pair left out | …and sized by name | Chip left out | Range | Holds |\n"
    "|---|--:|--:|--:|--:|--:|--:|"
)
KINDS = {
    "short": "to 2,000 tokens",
    "middle": "between",
    "deep": "from 16,000 tokens",
    "offload": "offloaded",
    "layer": "split by layer",
    "tensor": "split by tensor",
    "intel": "on Intel's cards",
}


def kind_of(point: Point) -> str:
    """The row of the table that counts a point."""
    if point.device.maker == "Intel":
        return "intel"
    if point.offload:
        return "offload"
    if point.speed.cards > 1:
        return point.speed.split
    return ("short", "middle", "deep", "deep")[point.band]


def percentiles(errors: Iterable[float]) -> tuple[float, float]:
    """The median and the 90th percentile of logarithmic errors, in percent of the measured rate."""
    median, ninetieth = np.percentile([100 * abs(math.expm1(error)) for error in errors], [50, 90])
    return float(median), float(ninetieth)


def cell(errors: Iterable[float]) -> str:
    return "{:.0f} / {:.0f}%".format(*percentiles(errors))


def error_by_name(trial: Trial) -> float:
    """The error when the weights are sized from their format's name, as the picker sizes them."""
    return math.log(trial.point.rate(trial.constants, by_name=True) / trial.point.speed.rate)


def rows(study: Study, test: str) -> list[str]:
    """A line for each kind of set-up."""
    trials, strangers = study.trials[test], left_out(study.regressions[test], by_chip)
    widths = widths_when_left_out(test, trials)
    lines = []
    for kind, words in KINDS.items():
        places = [place for place, trial in enumerate(trials) if kind_of(trial.point) == kind]
        cells = [
            f"{NAMES[test]}, {words}",
            str(len(places)),
            cell(trials[place].error for place in places),
            cell(error_by_name(trials[place]) for place in places),
            cell(strangers[place].error for place in places),
            f"×{math.exp(np.median([widths[place] for place in places])):.2f}",
            f"{np.mean([abs(trials[place].error) <= widths[place] for place in places]):.0%}",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return lines


def table(study: Study) -> str:
    """The table, and a line on what it rests on."""
    batches = left_out_errors(study.batches)
    lines = [HEAD, *(line for test in TESTS for line in rows(study, test))]
    lines.append(f"| Decode, 2 to 32 streams | {len(batches)} | {cell(batches)} | | | | |")
    scored = [trial.point for test in TESTS for trial in study.trials[test]]
    chips, models = len({point.device.chip for point in scored}), len({point.model for point in scored})
    lines.append(f"\nThese are {len({point.setup for point in scored})} set-ups of {models} models on {chips} chips.\n")
    return "\n".join(lines)
