"""The published speeds of set-ups that the picker can name exactly, as plain data for the page."""

from functools import cache
from typing import Any

from turntax.catalog.devices import devices
from turntax.catalog.models import models
from turntax.catalog.speeds import Speed, speeds
from turntax.core.errors import InputError
from turntax.core.model.quants import quant_named


def is_plain(speed: Speed) -> bool:
    """Whether it ran as the picker assumes: current software, a 16-bit cache, no offload and no tensor split."""
    return speed.is_current and speed.offload == 0 and speed.cache in ("", "f16") and speed.split == "layer"


def rates(run: list[Speed], test: str) -> list[list[float]]:
    """[depth, tokens/s] at each depth. Of several prompts at one depth, the nearest to the usual length counts."""
    tested = sorted((s for s in run if s.test == test), key=lambda s: -s.oddness)
    return [[depth, rate] for depth, rate in sorted({speed.depth: speed.rate for speed in tested}.items())]


def merit(run: list[Speed]) -> tuple[bool, int, bool, int]:
    """Sorts last the run to show: one that decodes, then the newest, first-hand and fullest."""
    return any(speed.test == "tg" for speed in run), run[0].year, run[0].via != "second-hand", len(run)


@cache
def published() -> dict[str, dict[str, Any]]:
    """`tg`, `pp` and `url` by "model|quant|device|backend|cards". Every size of a chip shares its speeds."""
    known, chips = {row.id for row in models()}, {device.id: device.chip for device in devices()}
    runs: dict[tuple[str, str, str, str, int], dict[tuple[str, int], list[Speed]]] = {}
    for speed in speeds():
        if speed.model in known and is_plain(speed):
            try:
                setup = (speed.model, quant_named(speed.quant), chips[speed.device], speed.backend, speed.cards)
            except InputError:  # a mix of its author's own
                continue
            runs.setdefault(setup, {}).setdefault((speed.url, speed.year), []).append(speed)
    found: dict[str, dict[str, Any]] = {}
    for (model, quant, chip, backend, cards), by_source in runs.items():
        run = max(by_source.values(), key=merit)
        figures = {"tg": rates(run, "tg"), "pp": rates(run, "pp"), "url": run[0].url}
        found |= {f"{model}|{quant}|{device}|{backend}|{cards}": figures for device in chips if chips[device] == chip}
    return found
