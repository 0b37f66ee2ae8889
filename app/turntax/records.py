"""A file's reading as plain data, for the command and the API."""

from os import PathLike
from typing import Any

from turntax.analysis.capacity import recommended_agents
from turntax.analysis.jobs import finished
from turntax.analysis.series import Series
from turntax.analysis.trace import AgentLog
from turntax.analysis.workload import Workload, workload
from turntax.core.errors import InputError
from turntax.core.model.fit import fit_line, gives_slope
from turntax.core.model.size_lines import size_lines
from turntax.core.pages import naming
from turntax.core.pages.measure import agent
from turntax.core.pages.measure.engine import LINE, Trial
from turntax.core.respond import page_for
from turntax.core.scenario.edits import edited
from turntax.core.scenario.link import Link
from turntax.core.scenario.remedies import remedies
from turntax.core.scenario.resolve import Setup, resolve
from turntax.core.scenario.taking import FROM_LOG
from turntax.core.scenario.writing import address_of
from turntax.readers.benchmark import Benchmark
from turntax.readers.config import Model
from turntax.readers.hub import is_hub_address
from turntax.readers.hub.fetching import fetched
from turntax.readers.intake import Reading, read_file
from turntax.session import giving
from turntax.session.outcome import crowd_of, outcome_of

Record = dict[str, Any]
NO_MACHINE = "No machine is chosen, so `replay` is on the reference's default engine. Pick a model and a device."


def reading_at(source: str | PathLike[str]) -> Reading:
    """What a file holds, or the model at a Hugging Face address."""
    return fetched(source) if isinstance(source, str) and is_hub_address(source) else read_file(source)


def record_of(reading: Reading, link: Link, series: int | None, quant: str) -> Record:
    """The kind, what was found, and the link that it leads to. `series` counts from 1; `quant` is the caller's."""
    if isinstance(reading, Model):
        kind, (setup, found) = "config", config_found(reading, link, quant)
    elif isinstance(reading, AgentLog):
        kind, (setup, found) = "agent-log", log_found(reading, link, series)
    else:
        kind, (setup, found) = "benchmark", benchmark_found(reading, link, series)
    page = "measure" if kind == "benchmark" and setup.basis != "measured" else "run"
    found["notices"] = list(dict.fromkeys(found["notices"] + page_for(setup.link.on("run")).notices()))
    return {"kind": kind, "inputs": setup.given(), "link": address_of(setup.link, page)} | found


def taken(link: Link, given: Link) -> Link:
    """The link with what a file gave."""
    return edited(link, [giving.read_edit(given)])


def config_found(model: Model, link: Link, quant: str) -> tuple[Setup, Record]:
    """A model's sizes and their working."""
    link = taken(link, giving.model_given(model))
    setup = resolve(edited(link, [("quant", quant)]) if quant else link)
    held = setup.model
    return setup, {
        "name": model.name,
        "parameters_total": model.parameters_total,
        "parameters_active": model.parameters_active,
        "working": dict(size_lines(held.shape, held.quant, held.kvquant, model.cache_terms())),
        "notices": list(model.caveats),
    }


def series_record(series: Series) -> Record:
    """A series' points, and its line where the depths give one."""
    line = fit_line(series.points) if gives_slope(series.points) else None
    fit = {name: getattr(line, name, None) for name in LINE}
    return {"label": series.label, "points": [*map(list, series.points)], "prompts": [*map(list, series.prompts)]} | fit


def place_of(series: list[Series], number: int | None) -> int:
    """The place of the series that the reader asked for, or else of the best."""
    if number is not None and not 1 <= number <= len(series):
        raise InputError(f"There is no series {number}: the file has {len(series)}.")
    return giving.best_series(series) if number is None else number - 1


def judged(setup: Setup, place: int) -> Record:
    """The verdict on a link's points, and which model they are taken to be of."""
    trial = Trial(setup)
    notices = [note.text for note in trial.identity()]
    if trial.unknown and setup.basis == "measured":
        notices.append("The link reproduces the latencies. Its B and Bk are real only with the model's W and k.")
    return {"chosen": place + 1, "verdict": trial.verdict.text, "notices": notices}


def benchmark_found(benchmark: Benchmark, link: Link, number: int | None) -> tuple[Setup, Record]:
    """Every series, and the link with one of them."""
    place = place_of(benchmark.series, number)
    setup = resolve(taken(link, giving.series_given(benchmark.series[place])))
    found = judged(setup, place)
    found["notices"] += benchmark.notices
    return setup, {"series": [*map(series_record, benchmark.series)]} | found


def log_found(log: AgentLog, link: Link, number: int | None) -> tuple[Setup, Record]:
    """An agent's totals, what its log lacks, the gaps that were left out, and the run on the link's engine."""
    gap, timed = resolve(link).inputs["gap"], giving.timed_series(log)
    load, place = workload(log, gap), place_of(timed, number)
    link = taken(link, giving.log_given(log, load, gap))
    setup = resolve(link if number is None else taken(link, giving.series_given(timed[place])))
    totals = ("format", "requests", "context_first", "context_last", "output_tokens", "subagent_requests")
    found: Record = {name: getattr(log, name) for name in totals} | {
        "elapsed": log.elapsed(gap),
        "dollars": setup.link.part("work").numbers.get("dollars"),
        "gaps_before_a_person": load.person_gaps._asdict(),
        "gaps_over_the_limit": load.long_gaps._asdict(),
        "missing": load.missing,
        "series": [*map(series_record, timed)],
        "swarm_link": address_of(agent.swarm_link(setup), "swarm"),
    }
    found |= replayed(log, load, setup)
    uses_own_timings = number is not None or setup.link.part("measured").word("source") == FROM_LOG
    if timed and uses_own_timings:
        verdict = judged(setup, place)
        found |= verdict | {"notices": found["notices"] + verdict["notices"]}
    return setup, found


def replayed(log: AgentLog, load: Workload, setup: Setup) -> Record:
    """The run on the link's engine. It is named only if the reader chose it, and only then printed."""
    outcome, chosen = finished(outcome_of(log, load, setup)), setup.has_engine
    return {
        "replay": outcome["replay"],
        "replay_error": outcome["error"],
        "replay_engine": naming.engine_words(setup) if chosen else None,
        "recommended": outcome["agents"],
        "remedies": [
            {"label": way.label, "total": way.total, "agents": finished(recommended_agents(crowd_of(way.setup)))}
            for way in remedies(setup)
        ],
        "notices": [outcome["carried"] if chosen else NO_MACHINE, *outcome["remarks"]],
    }
