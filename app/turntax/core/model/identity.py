"""Whether a benchmark's file can be of a model."""

from turntax.core.model.shape import as_file

SAME_COUNT = 0.05  # a file can hold a head or a drafting layer that a config's count leaves out
SAME_CACHE = 0.02


def could_be(shape: dict[str, float], facts: dict[str, float], recognised: dict[str, float]) -> bool:
    """`facts` can hold a file's `size` in GB, `params` in billions and `mixture`; `recognised` is its shape."""
    if "params" in facts and abs(shape["total"] / facts["params"] - 1) > SAME_COUNT:
        return False
    if "mixture" in facts and bool(facts["mixture"]) != ("moe" in shape):
        return False
    if recognised:
        ours, theirs = shape.get("kv", 0), recognised.get("kv", 0)
        if abs(ours - theirs) > SAME_CACHE * theirs:
            return False
    return "size" not in facts or as_file(shape, facts["size"], "") is not None
