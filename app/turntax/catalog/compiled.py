"""The catalog as the plain rows that the core reads, so that the preview needs no readers."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from turntax.core.scenario import catalog
from turntax.core.scenario.parts import part_text
from turntax.core.text.formats import count, number

if TYPE_CHECKING:
    from turntax.catalog.devices import Device
    from turntax.catalog.models import ModelRow
    from turntax.core.scenario.catalog import Row

COMPILED = Path(__file__).with_name("compiled.json")  # the build puts it in the site's copy of this package


class LazyRow(dict[str, object]):
    """A row that asks `later` for its costly values on first use. A command needs those of few rows, if any."""

    later: Callable[[], dict[str, object]]

    def __missing__(self, key: str) -> object:
        values = self.later()
        self.update(values)
        return values[key]


def row_of(
    names: tuple[str, str, str],
    source: str,
    words: str = "",
    later: Callable[[], dict[str, object]] = dict,
    **values: object,
) -> "Row":
    """A row whose `names` are its id, its name and its short name. `words` find it too."""
    search = " ".join(map(catalog.letters, [*names, *words.split()]))
    row = LazyRow({"id": names[0], "name": names[1], "note": "", "search": search, "source": source} | values)
    row.later = later
    return cast("Row", row)


def shape_text(row: "ModelRow") -> str:
    """The numbers that a link holds for a model of the catalog."""
    return part_text({"name": row.name, "repo": row.repo}, row.model.shape())


def model_values(row: "ModelRow") -> dict[str, object]:
    """What a model's row takes from its config."""
    billions = (row.published_total or row.model.parameters_total) / 1e9
    return {"detail": number(billions) + "B", "parts": {"": shape_text(row)}}


def model_rows() -> list["Row"]:
    """Each model with its shape."""
    from turntax.catalog.models import models

    return [
        row_of((row.id, row.name, row.repo.rpartition("/")[2]), row.source, row.repo, partial(model_values, row))
        for row in models()
    ]


def device_values(device: "Device") -> dict[str, object]:
    """A device's bandwidth, and the numbers that a link holds for it on each backend. The usual one has no name."""
    from turntax.catalog.machines import machine_numbers

    parts = {
        "" if backend == device.backend else backend: part_text(
            {"name": device.short, "kind": device.kind, "backend": backend}, machine_numbers(device.id, backend)
        )
        for backend in device.backends
    }
    return {"detail": f"{number(device.peak)} GB/s", "parts": parts}


def device_rows() -> list["Row"]:
    """Each device with its rated figures and the constants of its estimate."""
    from turntax.catalog.devices import devices

    rows = []
    for device in devices():
        names, later = (device.id, device.name, device.short), partial(device_values, device)
        rows.append(row_of(names, device.sources[0], device.search, later, note=device.reserve.purpose))
    return rows


def host_rows() -> list["Row"]:
    """Each memory that can hold what is offloaded."""
    from turntax.catalog.devices import hosts
    from turntax.catalog.machines import host_numbers

    rows = []
    for host in hosts():
        parts = {"": part_text({}, host_numbers(host.id))}
        rows.append(row_of((host.id, host.short, host.name), host.sources[0], detail="", parts=parts))
    return rows


def workload_rows() -> list["Row"]:
    """Each preset with its inputs."""
    from turntax.catalog.workloads import workloads

    rows = []
    for row in workloads():
        parts = {"": part_text({"name": row.name}, row.numbers)}
        rows.append(row_of((row.id, row.name, row.name), row.source, detail=row.description, parts=parts))
    return rows


def hosted_rows() -> list["Row"]:
    """Each hosted model that the Cost page offers, with its prices."""
    from turntax.catalog.hosted import price_table

    table, rows = price_table(), []
    for row in table.rows:
        if row.shown:
            names, parts = (row.id, row.name, row.name), {"": row.part_text(table.date)}
            rows.append(row_of(names, table.source, row.provider, detail=row.provider, parts=parts))
    return rows


def first_speed(name: str, rates: list[list[float]]) -> str:
    """The first of some [depth, tokens/s] in words."""
    depth, rate = rates[0]
    return f"{name} {number(rate)} tokens/s" + (f" at {count(depth)} tokens" if depth else "")


def published_rows() -> list["Row"]:
    """The shallowest published speeds of each set-up, by "model|quant|device|backend|cards"."""
    from turntax.catalog.published import published

    rows: list[Row] = []
    for key, found in published().items():
        tests = {"decode": found["tg"], "prompt processing": found["pp"]}
        detail = ", ".join(first_speed(name, rates) for name, rates in tests.items() if rates)
        # It is only ever looked up by its id.
        rows.append(
            {"id": key, "name": "", "detail": detail, "note": "", "search": "", "source": found["url"], "parts": {}}
        )
    return rows


SECTIONS: dict[str, Callable[[], list["Row"]]] = {
    "model": model_rows,
    "device": device_rows,
    "host": host_rows,
    "workload": workload_rows,
    "hosted": hosted_rows,
    "published": published_rows,
}


@cache
def section(name: str) -> list["Row"]:
    """One of SECTIONS, worked out on first use."""
    return SECTIONS[name]()


def catalog_json() -> bytes:
    """The whole catalog, for the site."""
    # Asking for a LazyRow's parts makes it whole.
    sections = {name: [{"parts": row["parts"], **row} for row in section(name)] for name in SECTIONS}
    return json.dumps(sections, ensure_ascii=False, separators=(",", ":")).encode()


def provide_catalog() -> None:
    """Let the core read the catalog."""
    if COMPILED.is_file():
        catalog.provide_json(COMPILED.read_text(encoding="utf-8"))
    else:
        catalog.provide(section)
