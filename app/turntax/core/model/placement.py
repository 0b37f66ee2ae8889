"""Which weights and caches go to host memory when a model does not fit its card, as llama.cpp places them.

A mixture moves the experts of its first layers (--n-cpu-moe). A dense model moves whole layers with their caches
(-ngl).
"""

import math

from turntax.core.model.memory import cache_size

MOSTLY = 0.75  # a mixture with experts in more of its layers than this has its dense layers first


def is_mixture(shape: dict[str, float], sizes: dict[str, float]) -> bool:
    """Whether the model has routed experts to move."""
    return shape.get("moe", 0) > 0 and sizes.get("We", 0) > 0


def layers_before_experts(shape: dict[str, float], sizes: dict[str, float]) -> float:
    """The dense layers that open a mixture, which --n-cpu-moe counts although they move nothing."""
    if is_mixture(shape, sizes) and shape["moe"] > MOSTLY * shape["layers"]:
        return shape["layers"] - shape["moe"]
    return 0


def share_moved(shape: dict[str, float], sizes: dict[str, float], layers: float) -> float:
    """The share of the experts, or of a dense model's layers, that offloading so many layers moves."""
    skipped = layers_before_experts(shape, sizes)
    return min(max(layers - skipped, 0) / (shape["layers"] - skipped), 1)


def placed(shape: dict[str, float], sizes: dict[str, float], layers: float) -> dict[str, float]:
    """What the host takes: `Wh` GB read per token, `Sh` GB of weights held, and the share `kh` of the cache."""
    share, stored = share_moved(shape, sizes, layers), sizes.get("stored", sizes["W"])
    if not is_mixture(shape, sizes):
        return {"Wh": share * sizes["W"], "Sh": share * min(sizes["W"], stored), "kh": share}
    read = min(sizes["We"], sizes["W"])
    return {"Wh": share * read, "Sh": share * min(read / sizes.get("routed", 1), stored), "kh": 0.0}


def fewest_offloaded(shape: dict[str, float], sizes: dict[str, float], room_gb: float, context: float) -> int | None:
    """The fewest layers to offload for the weights and that much context to fit the room, or None if none will do."""
    cache = cache_size(sizes, context)
    excess = sizes.get("stored", sizes["W"]) + cache - room_gb
    if excess <= 0:
        return 0
    everything = placed(shape, sizes, shape["layers"])
    movable = everything["Sh"] + everything["kh"] * cache
    if excess > movable:
        return None
    skipped = layers_before_experts(shape, sizes)
    return int(skipped + math.ceil(excess / movable * (shape["layers"] - skipped)))
