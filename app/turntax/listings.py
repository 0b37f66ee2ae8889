"""The catalog as flat rows, for a table."""

from typing import Any

from turntax.catalog import devices, models, workloads
from turntax.core.model.shape import sizes

Listing = list[dict[str, Any]]


def model_listing() -> Listing:
    """Each model's parameters, its cache in bytes per token at 16 bits, and its context limit."""
    rows = []
    for row in models.models():
        shape = row.model.shape()
        rows.append(
            {
                "id": row.id,
                "name": row.name,
                "parameters_total": row.model.parameters_total,
                "parameters_active": row.model.parameters_active,
                "layers": int(shape["layers"]),
                "k": sizes(shape, "", "")["k"],
                "maxctx": int(shape["maxctx"]) if "maxctx" in shape else None,
                "repo": row.repo,
                "source": row.source,
            }
        )
    return rows


def device_listing() -> Listing:
    """Each device's rated figures: `peak` in GB/s, `flops` in TFLOPS, `memory` and `reserve` in GB."""
    return [
        {"id": device.id, "name": device.name, "maker": device.maker, "kind": device.kind}
        | device.numbers()
        | {"backends": ", ".join(device.backends), "source": device.sources[0]}
        for device in devices.devices()
    ]


def workload_listing() -> Listing:
    """Each preset for the agent, with its inputs."""
    return [
        {"id": row.id, "name": row.name, "description": row.description} | row.numbers | {"source": row.source}
        for row in workloads.workloads()
    ]
