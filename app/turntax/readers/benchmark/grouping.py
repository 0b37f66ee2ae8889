"""Gather measurements into series, so that no series mixes models or settings."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from turntax.analysis.series import Point, Series, Step
from turntax.core.text.formats import printable
from turntax.readers.benchmark.limits import check_series
from turntax.readers.benchmark.models import file_name, machine_of, model_of
from turntax.readers.benchmark.tools import Measurement, Settings, Test

LONGEST_LABEL = 300
REPEATABLE = 0.05  # the same test twice, further apart than this, points to a setting that the text does not show
UNLIKE = 1.25  # a factor that even casual timings of one set-up do not differ by
FULL_PROMPT = 512  # shorter prompts leave a card partly idle
BATCH_SIZES = ("n_batch", "n_ubatch")  # they change prompt speed only
# A table that does not state one of these may continue a table that does.
OPTIONAL = {"title", "device", "build", "loaded", *BATCH_SIZES}
UNNAMED = {"model", "sheet", "params", "n_expert", "loaded"}
BARE = {"title", "device", "backend", "size", "column"}  # values that explain themselves in a label


class Run(NamedTuple):
    """The times of each test at one setting."""

    settings: dict[str, str]
    times: dict[Test, list[float]]


def grouped(measurements: Iterable[Measurement], notices: list[str]) -> list[Series]:
    """One series for each model and setting that has a generation speed."""
    runs: list[Run] = []
    kin: dict[frozenset[tuple[str, str]], list[Run]] = defaultdict(list)
    for run in single_runs(measurements):
        others = kin[frozenset(item for item in run.settings.items() if item[0] not in OPTIONAL)]
        if earlier := next((other for other in reversed(others) if continues(other, run)), None):
            absorb(earlier, run, notices)
        else:
            others.append(run)
            runs.append(run)
            check_series(len(runs))
    return series_from(runs, notices)


def series_from(runs: list[Run], notices: list[str]) -> list[Series]:
    """The labelled series of those runs that timed one stream's generation."""
    timed = [run for run in runs if any(test.streams == 1 for test in generations(run))]
    if any(run.times and not generations(run) for run in runs):
        notices.append("Settings with prompt rows only were left out. Add -n 32 to time generation.")
    if len(timed) < sum(bool(generations(run)) for run in runs):
        notices.append("Settings with batches only were left out. Time a batch of 1 as well.")
    return [series_of(run, label) for run, label in zip(timed, labels([run.settings for run in timed]), strict=True)]


def single_runs(measurements: Iterable[Measurement]) -> Iterable[Run]:
    """Each sheet's rows by setting, with the second occurrence of a test in a second run."""
    runs: dict[tuple[int, Settings, int], Run] = {}
    seen: Counter[tuple[int, Settings, Test]] = Counter()
    for sheet, settings, test, seconds in measurements:
        seen[sheet, settings, test] += 1
        key = (sheet, settings, seen[sheet, settings, test])
        if key not in runs:
            runs[key] = Run(dict(settings), {})
        runs[key].times[test] = [seconds]
    return runs.values()


def generations(run: Run) -> list[Test]:
    """A run's tests of generation."""
    return [test for test in run.times if not test.prompt]


def continues(earlier: Run, run: Run) -> bool:
    """Whether a run repeats an earlier one, or takes it to other depths with nothing stated differently."""
    if any(earlier.settings.get(key, run.settings[key]) != run.settings[key] for key in OPTIONAL & run.settings.keys()):
        return False
    same = earlier.settings == run.settings
    repeated = (test for test in run.times if not test.prompt and test in earlier.times)
    return all(same and abs(run.times[test][0] / earlier.times[test][0] - 1) <= REPEATABLE for test in repeated)


def absorb(earlier: Run, run: Run, notices: list[str]) -> None:
    """Add a run's times to those of the run that it continues."""
    if any(earlier.settings.get(key) != run.settings.get(key) for key in BATCH_SIZES):
        notices.append("Tables that differ in batch size were joined for generation, which it does not affect.")
        stated = any(key in run.settings and key not in earlier.settings for key in BATCH_SIZES)
        other = earlier if stated else run
        for test in [test for test in other.times if test.prompt]:
            del other.times[test]
    if any(test in earlier.times for test in generations(run)):
        notices.append("Repeated runs that agree were averaged.")
    earlier.settings.update(run.settings)
    for test, times in run.times.items():
        earlier.times.setdefault(test, []).extend(times)


def labels(settings: list[dict[str, str]]) -> list[str]:
    """For each series, its model's name and the settings that tell it from others of that name."""
    names = [model_of(each).name or each.get("title", "") for each in settings]
    found = []
    for name, own in zip(names, settings, strict=True):
        namesakes = [each for other, each in zip(names, settings, strict=True) if other == name]
        keys = dict.fromkeys(key for each in namesakes for key in each if key not in UNNAMED)
        differing = [key for key in keys if any(each.get(key) != own.get(key) for each in namesakes)]
        phrases = [name, *(phrase(key, own, name) for key in differing)]
        found.append(printable(", ".join(filter(None, phrases))[:LONGEST_LABEL]))
    totals, seen = Counter(found), Counter[str]()
    for index, label in enumerate(found):
        seen[label] += 1
        if totals[label] > 1:
            found[index] = f"{label}, run {seen[label]}" if label else f"Run {seen[label]}"
    return [label or "An unnamed model" for label in found]


def phrase(key: str, settings: dict[str, str], name: str) -> str:
    """One setting, as a label words it."""
    value = settings.get(key, "")
    if key == "model_filename":
        return "" if file_name(value) == name else file_name(value)
    if key in BARE:
        return value
    return f"{key} {value or 'not stated'}"


def mean_points(pairs: Iterable[tuple[float, list[float]]]) -> list[Point]:
    """The mean time at each context, in order."""
    times: dict[float, list[float]] = defaultdict(list)
    for context, seconds in pairs:
        times[context] += seconds
    return [(context, fmean(times[context])) for context in sorted(times)]


def telling_prompts(run: Run) -> list[Test]:
    """The prompts that kept the device busy: the full ones or else the longest, and any shorter that beat them all."""
    times = {test: fmean(seconds) for test, seconds in run.times.items() if test.prompt}
    enough = min(FULL_PROMPT, max((test.tokens for test in times), default=0))
    fastest = min((seconds for test, seconds in times.items() if test.tokens >= enough), default=0)
    return [test for test, seconds in times.items() if test.tokens >= enough or seconds < fastest]


def series_of(run: Run, label: str) -> Series:
    """A run as points, prompt points and batched steps."""
    steps = [Step(test.streams, test.context, fmean(run.times[test])) for test in generations(run) if test.streams > 1]
    return Series(
        label,
        mean_points((test.context, run.times[test]) for test in generations(run) if test.streams == 1),
        mean_points((test.context, run.times[test]) for test in telling_prompts(run)),
        sorted(steps),
        model_of(run.settings),
        machine_of(run.settings),
    )
