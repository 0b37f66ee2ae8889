"""A Scenario's parameters, generated from the core's declarations of inputs and figures."""

import math
from typing import Any

import param

from turntax.catalog.compiled import provide_catalog
from turntax.core.fields import NUMERIC, Field
from turntax.core.model.quants import CACHE_BITS
from turntax.core.model.shape import GGUF_FORMATS, MLX_FORMATS, SERVER_FORMATS
from turntax.core.pages.naming import BACKENDS
from turntax.core.pages.run.page import RunPage
from turntax.core.scenario import catalog
from turntax.core.scenario.link import MACHINE, MODEL, Link
from turntax.core.scenario.resolve import resolve
from turntax.core.text.figures import FIGURES
from turntax.core.text.formats import format_name

PICKS = (*MODEL, *MACHINE, "workload")
RUN_FIGURES = (*RunPage(resolve(Link()), {}, {}).figures(), "budget_turns", "misfit_turn")
FEWEST_STEPS = 200  # of a slider


class NumberBox(param.Number):  # type: ignore[type-arg]
    """A number that Panel should show in a box. It would make a slider of the bounds, and a slider cannot hold None."""

    def get_soft_bounds(self) -> tuple[None, None]:
        return None, None


class IntegerBox(param.Integer):  # type: ignore[type-arg]
    """As NumberBox."""

    def get_soft_bounds(self) -> tuple[None, None]:
        return None, None


class BestWindow(IntegerBox):
    """Its search takes milliseconds, so a Scenario makes it only when this is read or watched."""

    def __get__(self, scenario: Any, owner: Any = None) -> Any:
        best = None if scenario is None else scenario.solved()["best_window"]
        return best[0] if best else None


def slider_step(low: float, high: float) -> float:
    """A round step for a linear slider, from which its lowest value is a whole number of steps."""
    step = 10.0 ** math.floor(math.log10((high - low) / FEWEST_STEPS))
    return min(step, low) if low else step


def number_of(field: Field, value: float | None) -> float | None:
    """An input as its parameter holds it. One that follows from extreme others can be out of range."""
    if value is None:
        return None
    value = min(max(value, field.low), field.high)
    return int(value) if field.whole else value


def number(field: Field) -> Any:
    """A numeric input. Where it has no default, None turns it off."""
    label = f"{field.label} ({field.unit})" if field.unit and not field.whole else field.label
    options: dict[str, Any] = {"bounds": (field.low, field.high), "softbounds": field.slider}
    options |= {"default": number_of(field, field.default), "label": label, "doc": field.hint}
    if not field.slider:
        return IntegerBox(**options) if field.whole else NumberBox(**options)
    return param.Integer(**options) if field.whole else param.Number(step=slider_step(*field.slider), **options)


def choice(label: str, unchosen: str, names: dict[str, str]) -> Any:
    """One of these values, by their labels, or None."""
    return param.Selector(objects={unchosen: None} | names, default=None, label=label)


def catalog_names(section: str) -> dict[str, str]:
    """The ids of a section of the catalog, by name."""
    return {row["name"]: row["id"] for row in catalog.rows(section)}


def choices() -> dict[str, Any]:
    """Each of PICKS. The options do not follow other picks: a Select that loses its option would choose another."""
    provide_catalog()
    formats = [*GGUF_FORMATS, *MLX_FORMATS, *(name for names in SERVER_FORMATS.values() for name in names)]
    return {
        "model": choice("Model", "None", catalog_names("model")),
        "quant": choice("Weights", "The usual format", {format_name(name): name for name in formats}),
        "kvquant": choice("Cache", "The usual format", {name: name for name, _ in CACHE_BITS}),
        "device": choice("Device", "None", catalog_names("device")),
        "backend": choice("Backend", "The usual one", {label: name for name, label in BACKENDS.items()}),
        "split": choice("Split between cards", "The usual one", {"By layer": "layer", "By tensor": "tensor"}),
        "host": choice("System RAM", "The usual one", catalog_names("host")),
        "workload": choice("Workload", "The reference’s", catalog_names("workload")),
    }


def results() -> dict[str, Any]:
    """What follows from the inputs. Only the Scenario sets these."""
    figures = {name: NumberBox(None, label=FIGURES[name][0], constant=True) for name in RUN_FIGURES}
    return figures | {
        "best_window": BestWindow(None, label="The window that makes the run shortest", constant=True),
        "fits": param.Boolean(label="The run fits", constant=True),
        "basis": param.String(doc="What the figures rest on: floor, estimate or measured.", constant=True),
        "headline": param.String(constant=True),
        "finding": param.String(constant=True),
        "parts": param.Dict(doc="The run's seconds by what they are spent on.", constant=True),
        "notices": param.List(constant=True),
        "link": param.String(doc="The scenario's address on any turntax site.", constant=True),
    }


def parameters() -> dict[str, Any]:
    """Every parameter by name, in the order in which `pn.Param` shows them."""
    return choices() | {field.key: number(field) for field in NUMERIC} | results()
