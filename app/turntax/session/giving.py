"""What a file gives a link, as the text of the edit "read". It depends on the file alone, and never on the link."""

import re
import zlib
from contextlib import suppress
from functools import cache

from turntax.analysis.billing import log_bill
from turntax.analysis.series import ModelFacts, Point, Series
from turntax.analysis.trace import AgentLog
from turntax.analysis.workload import Workload
from turntax.catalog.compiled import shape_text
from turntax.catalog.hosted import hosted_row, price_table, prices_of
from turntax.catalog.machines import devices_by_id, machine_numbers
from turntax.catalog.models import ModelRow, models
from turntax.core.errors import InputError
from turntax.core.fields import FIELDS
from turntax.core.model.estimate import estimated
from turntax.core.model.fit import gives_slope
from turntax.core.model.prices import Prices
from turntax.core.model.quants import cache_named, quant_in
from turntax.core.model.shape import as_file, ships_quantised, sizes
from turntax.core.scenario.catalog import letters
from turntax.core.scenario.held import AS_SHIPPED
from turntax.core.scenario.hosted import LOGGED
from turntax.core.scenario.keys import tidy
from turntax.core.scenario.link import Link
from turntax.core.scenario.parts import part_text, sealed
from turntax.core.scenario.taking import FROM_LOG
from turntax.core.scenario.writing import query_of
from turntax.core.text.formats import rounded
from turntax.core.text.pairs import MAX_PAIRS, write_points, write_steps
from turntax.readers.config import Model

SAME_ROW = 0.02  # parameter counts this close, in one architecture, name a row of the catalog
DIGITS = 6


def model_given(model: Model) -> Link:
    """A config's or a GGUF's model."""
    given, shape = Link(), model.shape()
    name = given.texts["model"] = tidy("model", model.name)[0] or "model"
    held = model.format or (AS_SHIPPED if ships_quantised(shape) else "")
    given.texts["shape"] = sealed(part_text({"name": name, "quant": held}, shape), name)
    given.put("quant", model.chosen_quant or "")
    return given


def squeezed(architecture: str) -> str:
    """A name as llama.cpp and a config would both spell it: qwen3_5_text and qwen35 are one."""
    return re.sub(r"[^a-z0-9]|text$", "", architecture.lower())


@cache
def recognised(facts: ModelFacts, label: str) -> ModelRow | None:
    """The catalog's model with this architecture and parameter count, unless the matches disagree on k."""
    if not (facts.name.split() and facts.parameters and facts.size):
        return None
    rows = [
        row
        for row in models()
        if squeezed(row.config.get("model_type", "")) == squeezed(facts.name.split()[0])
        and abs(row.model.parameters_total / facts.parameters - 1) <= SAME_ROW
        and as_file(row.model.shape(), facts.size)
    ]
    if len({row.model.inputs()["k"] for row in rows}) != 1:
        return None
    return next((row for row in rows if letters(row.id) in letters(label)), rows[0])


def usual_terms(shape: dict[str, float], backend: str) -> dict[str, float]:
    """The overhead and the prefill's slope on a typical device, which stand in until the reader picks a machine."""
    device = next(each for each in devices_by_id().values() if (backend or "cuda") in each.backends)
    speeds = estimated(shape, sizes(shape), machine_numbers(device.id, backend or "cuda"), 1, "layer", 0)
    return {key: rounded(speeds[key], 3) for key in ("overhead", "Pc") if 0 < speeds.get(key, 0) < 1e9}


def file_facts(series: Series, source: str) -> tuple[dict[str, str], dict[str, float]]:
    """What a benchmark says of its model and machine, as the words and the numbers of the link's `measured`."""
    facts = series.model
    words = {"name": facts.name, "source": source, "quant": quant_in(facts.name), "engine": series.machine.backend}
    with suppress(InputError):  # a cache type that we cannot size is left to the reader
        words["kvquant"] = cache_named(facts.cache_type)
    numbers = {} if facts.mixture is None else {"mixture": float(facts.mixture)}
    if series.machine.offloaded is not None:
        numbers["offload"] = series.machine.offloaded
    if facts.parameters:
        numbers["params"] = rounded(facts.parameters / 1e9, DIGITS)
    if facts.size and facts.size <= FIELDS["W"].high:
        numbers["size"] = rounded(facts.size, DIGITS)
        if facts.mixture is False:
            numbers["W"] = numbers["size"]
    return words, numbers


def thinned(points: list[Point]) -> str:
    """As many of the points as a link holds, evenly spread."""
    kept = min(len(points), MAX_PAIRS)
    return write_points([points[i * (len(points) - 1) // max(kept - 1, 1)] for i in range(kept)])


def series_given(series: Series, source: str = "benchmark") -> Link:
    """A series' measurements, with the model that they are of as far as the file tells."""
    given, (words, numbers) = Link(), file_facts(series, source)
    given.put("points", thinned(series.points))
    given.put("prompts", thinned(series.prompts))
    steps = [step for step in series.batched if step.streams <= FIELDS["slots"].high]
    given.put("steps", write_steps(list(steps[:MAX_PAIRS])))
    if row := recognised(series.model, series.label):
        given.texts["measured_shape"] = sealed(shape_text(row))
        numbers |= usual_terms(row.model.shape(), series.machine.backend)
    given.texts["measured"] = sealed(part_text(words, numbers))
    return given


def best_series(series: list[Series]) -> int:
    """The place of the first series that gives a slope, or else of the first."""
    return next((place for place, each in enumerate(series) if gives_slope(each.points)), 0)


def log_id(log: AgentLog) -> float:
    """A number that tells one log's workload from another's."""
    return float(zlib.crc32(log.main.column("context").tobytes() + log.main.column("output").tobytes()) % 10**DIGITS)


def bill_facts(log: AgentLog) -> tuple[dict[str, str], dict[str, float]]:
    """A log's dollars, and the prices of the model that it spent most on. The name comes from the price table."""
    bill = log_bill(log, prices_of)
    row = hosted_row(max(bill.by_model, key=bill.by_model.__getitem__, default=""))
    numbers: dict[str, float] = {"billed": log.requests + log.subagent_requests} if log.others else {}
    if not row:
        return {}, numbers
    name, listed = row.name, row.listed
    if bill.hourly and "hour" in listed:
        name, listed = f"{name} (1-hour writes)", Prices(listed).hourly().listed
    numbers |= {LOGGED + kind: price for kind, price in listed.items()}
    numbers |= {"unpriced": bill.unpriced} if bill.dollars is None else {"dollars": float(f"{bill.dollars:.12g}")}
    return {"model": name, "date": price_table().date}, numbers


def work_given(log: AgentLog, load: Workload, gap: float) -> Link:
    """A log's workload at a limit on its gaps, with its real duration."""
    given, numbers = Link(), load.inputs | {"log": log_id(log), "limit_on_gaps": gap}
    if elapsed := log.elapsed(gap):
        numbers["elapsed"] = float(f"{elapsed:.{DIGITS}g}")
    words, billed = bill_facts(log)
    given.texts = {
        "workload": "log",
        "work": sealed(part_text(words | {"source": log.format}, numbers | billed), "log"),
    }
    return given


def timed_series(log: AgentLog) -> list[Series]:
    """The measurements of the engine that a server's log holds."""
    return [series for series in log.series if series.points]


def log_given(log: AgentLog, load: Workload, gap: float) -> Link:
    """A log's workload, and its own timings if it has any."""
    given = work_given(log, load, gap)
    if timed := timed_series(log):
        given.texts |= series_given(timed[best_series(timed)], FROM_LOG).texts
    return given


def read_edit(given: Link) -> tuple[str, str]:
    """The edit that puts what was given into a link."""
    return "read", query_of(given)
