"""A model's parts summed into the numbers of its shape, which core/model/shape.py lists."""

import re
from collections import Counter, defaultdict

from turntax.core.errors import InputError
from turntax.core.fields import GB
from turntax.core.model.shape import CLASSES, STATE_BYTES
from turntax.readers.config.parts import Cache, Weight

# The matrices that llama.cpp widens, by their names in checkpoints and in GGUF files.
# fmt: off
NAMED_CLASSES = {
    "v_proj": "value", "in_proj_qkv": "value", "attn_v": "value", "attn_qkv": "value",
    "o_proj": "out", "attn_output": "out",
    "down_proj": "down", "ffn_down": "down", "ffn_down_shexp": "down", "ffn_down_exps": "down",
}
# fmt: on
BITS_KEYS = {"xup": "xbits", "xdown": "xbits", "table": "tbits"}
K_BLOCK = 256
LAYER_NUMBER = re.compile(r"\d+")


def class_of(weight: Weight) -> str:
    """The class of tensors that a weight is quantised with."""
    if not weight.read:
        return "table"
    if weight.role in ("embedding", "head"):
        return "head"
    if weight.role in ("router", "other"):
        return "router"
    named = NAMED_CLASSES.get(weight.name.removesuffix(".weight").rpartition(".")[2], "rest")
    if weight.role == "expert":
        return "xdown" if named == "down" else "xup"
    return named


def weight_numbers(weights: list[Weight], bits: list[float]) -> dict[str, float]:
    """Billions of parameters by class, which classes have odd rows, and the bits as shipped."""
    size, odd = Counter[str](), Counter[str]()  # by class: its values, and those in rows that no K-quant block divides
    group_size, group_bits = Counter[str](), defaultdict[str, float](float)  # by the key that holds the group's width
    experts = []
    for weight, width in zip(weights, bits, strict=True):
        name = class_of(weight)
        size[name] += weight.size
        odd[name] += weight.size if weight.row % K_BLOCK else 0
        group = BITS_KEYS.get(name, "bits")
        group_size[group] += weight.size
        group_bits[group] += weight.size * width
        if group == "xbits":
            experts.append(weight)
    routed = group_size["xbits"]
    shipped = {group: round(group_bits[group] / count, 9) for group, count in group_size.items() if count}
    if "bits" not in shipped:
        raise InputError("The model has no weights that every token reads.")
    return {
        "moe": len({tuple(LAYER_NUMBER.findall(weight.name)[:1]) for weight in experts}),
        "total": size.total() / 1e9,
        "active": sum(weight.read for weight in weights) / 1e9,
        "routed": sum(weight.read for weight in experts) / routed if routed else 0,
        "xall": routed / 1e9,
        # These only divide up the totals, so three digits are enough.
        **{name: float(f"{size[name] / 1e9:.3g}") for name in ("xdown", "head", "value", "out", "down", "router")},
        "odd": sum(2**place for place, name in enumerate(CLASSES) if 2 * odd[name] > size[name]),
        **{key: value for key, value in shipped.items() if key == "bits" or value != shipped["bits"]},
    }


def cache_numbers(caches: list[Cache]) -> dict[str, float]:
    """The values that the caches hold, and the arithmetic that attends to them."""
    return {
        "rec": sum(cache.kind == "state" for cache in caches),
        "kv": sum(cache.values for cache in caches if cache.kind == "growing"),
        "win": sum(cache.values * cache.window for cache in caches if cache.kind == "window") / 1e6,
        "state": sum(cache.values for cache in caches if cache.kind == "state") * STATE_BYTES / GB,
        "attn": sum(cache.flops for cache in caches if not cache.window) / 1e6,
        "attnw": sum(cache.flops * cache.window for cache in caches) / 1e9,
    }
