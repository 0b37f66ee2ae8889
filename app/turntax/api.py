"""The Python API. Inputs are link keys, given as numbers in the link's units or as text such as "128 KiB"."""

import re
from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any, cast

from turntax.catalog.compiled import provide_catalog
from turntax.core.errors import InputError
from turntax.core.model.turns import turn_rows
from turntax.core.registry import NAMES, entry
from turntax.core.text.formats import quoted
from turntax.keywords import Value, checked_link, checked_setup, edits_of, page_named
from turntax.reports import Report, report_of
from turntax.sweeps import swept_rows

if TYPE_CHECKING:
    from turntax.views.app import App
    from turntax.views.scenario import Scenario

__all__ = ["InputError", "Report", "compare", "cost", "read", "report", "run", "swarm", "turns", "view"]
__all__ += ["devices", "models", "sweep", "workloads"]

BARE_ADDRESS = re.compile(rf"(https?://\S+|(\S*/)?(index|{'|'.join(NAMES)})(\.html)?/?)?\??", re.IGNORECASE)

provide_catalog()


def run(link: str = "", /, **inputs: Value) -> Report:
    """How long a run takes: `run(W=7, T=40).total`. A link gives the starting values."""
    return report_of(checked_setup(link, inputs, "run"))


def compare(link: str = "", /, **inputs: Value | Iterable[str]) -> list[dict[str, Any]]:
    """A row for each machine, fastest first: `compare(model="gpt-oss-120b", machines="dgx-spark,4xrtx-3090")`."""
    machines = inputs.get("machines")
    if isinstance(machines, Iterable) and not isinstance(machines, str):
        inputs["machines"] = ",".join(map(str, machines))
    return report_of(checked_setup(link, cast("dict[str, Value]", inputs), "compare")).rows


def cost(link: str = "", /, **inputs: Value) -> Report:
    """What a run costs on a hosted model: `cost(hosted="gpt-6.2-sol", T=160).dollars`."""
    return report_of(checked_setup(link, inputs, "cost"))


def swarm(link: str = "", /, **inputs: Value) -> Report:
    """How many agents a card keeps responsive: `swarm(think=10).recommended`."""
    return report_of(checked_setup(link, inputs, "swarm"))


def report(link: str, /, **inputs: Value) -> Report:
    """The figures of whichever page a link names or, without a link, the keywords are for."""
    if "=" not in link and not BARE_ADDRESS.fullmatch(link.strip()):
        raise InputError(f"{quoted(link)} is not a link. Give an address, swarm.html?agents=12 or W=7&T=40.")
    return report_of(checked_setup(link, inputs, page_named(link, inputs)))


def turns(link: str = "", /, **inputs: Value) -> list[dict[str, float]]:
    """One row for each turn of a run, as in the page's CSV."""
    return list(turn_rows(checked_setup(link, inputs, "run").inputs))


def sweep(link: str = "", /, **inputs: Value | Iterable[Value]) -> list[dict[str, Any]]:
    """A row of inputs and Run figures for each combination of the lists: `sweep(W=[7, 14], T=range(10, 100))`."""
    return swept_rows(link, inputs)


def models() -> list[dict[str, Any]]:
    """The catalog's models. Each `id` is a value for `model`."""
    from turntax.listings import model_listing  # it loads the readers, which a run does without

    return model_listing()


def devices() -> list[dict[str, Any]]:
    """The catalog's devices. Each `id` is a value for `device` and, where its kind is "system", for `host`."""
    from turntax.listings import device_listing

    return device_listing()


def workloads() -> list[dict[str, Any]]:
    """The presets for the agent. Each `id` is a value for `workload`."""
    from turntax.listings import workload_listing

    return workload_listing()


def read(
    source: str | PathLike[str], link: str = "", /, *, series: int | None = None, **inputs: Value
) -> dict[str, Any]:
    """What a config, a GGUF, a benchmark or an agent log holds, put into a link. `hf:owner/name` fetches a model."""
    from turntax.records import reading_at, record_of

    start = checked_link(link, inputs, "measure")  # first, since a large file takes a while
    return record_of(reading_at(source), start, series, dict(edits_of(inputs)).get("quant", ""))


def view(link: "str | Scenario" = "", /, *, page: str = "", **inputs: Value) -> "App":
    """A whole page as a Panel view, of a link or of a Scenario that other views share. It needs the `panel` extra."""
    from turntax.views.app import App
    from turntax.views.scenario import Scenario

    if isinstance(link, Scenario) and inputs:
        raise InputError("Set the inputs on the Scenario itself.")
    scenario = link if isinstance(link, Scenario) else Scenario(link, name="Scenario", **inputs)
    return App(entry(page or scenario.held.page).name, scenario)
