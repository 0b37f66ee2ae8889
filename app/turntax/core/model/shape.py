"""A model as a few plain numbers, its shape, and the sizes that follow from it in any format.

A number that is 0 is left out. Parameters are counted in billions.

layers, moe, rec     layers in all, with routed experts, and with a recurrent state
total, active        parameters held, and read for one token
experts, routed      experts in a layer, and the share of them that a token uses
xall, xdown          parameters in routed experts, and in their down matrices
head, value, out, down, router   parameters in those classes of recipes.py
odd                  the classes whose rows are no multiple of 256: a sum of 2 ** place in CLASSES
bits, xbits, tbits   bits as shipped; those of experts and of lookup tables, where they differ
fp4                  1 if the experts were trained in MXFP4, and so stay in it
lean                 1 if Unsloth's files of this mixture are of its older kind, with narrow attention too
kv, win, state       cached values a token; millions of values in full windows; GB of recurrent state
attn, attnw          attention's FLOPs for one token: millions per token of context; billions for full windows
maxctx               the context limit
"""

from turntax.core.errors import InputError
from turntax.core.model.quants import cache_bits, quant_named
from turntax.core.model.recipes import LEAN_UNSLOTH, PLAIN, TYPE_BITS, UNSLOTH, class_bits, recipe
from turntax.core.text.formats import rounded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CLASSES = ("xdown", "xup", "down", "rest", "head", "table", "value", "out")
SHARED_CLASSES = ("head", "value", "out", "down", "router")  # every token reads these, and the "rest"
STATE_BYTES = 4  # llama.cpp keeps recurrent state as float32, and so do the configs that name a type for it
MOST_FILE_BITS = 17  # 16, and a file's own additions
LEAST_SHARED_BITS = 3  # of the weights beside experts that cannot shrink
SAME_SIZE = 0.02
FOUR_BITS = 5.5  # the most that a checkpoint of about 4 bits takes

# Each engine's formats that are worth offering, best first.
# fmt: off
GGUF_FORMATS = (
    "bf16", "q8_0", "q6_k", "q5_k_m", "q4_k_m", "q4_k_s", "mxfp4", "iq4_xs", "q3_k_m", "iq3_xxs", "q2_k", "iq2_xxs",
)
# fmt: on
MLX_FORMATS = ("bf16", "mlx-8bit", "mlx-6bit", "mlx-5bit", "mlx-4bit", "mlx-3bit")
SERVER_FORMATS = {"cuda": ("fp8", "nvfp4", "awq"), "rocm": ("fp8", "awq")}

_LATEST: "list[tuple[dict[str, float], dict[Any, Any]]]" = [({}, {})]


def _known_of(shape: dict[str, float]) -> "dict[Any, Any]":
    """The answers so far for this shape. Only the latest shape's are kept: a drag asks for them on every frame."""
    latest, known = _LATEST[0]
    if shape != latest:
        known = {}
        _LATEST[0] = dict(shape), known
    return known


def parameters(shape: dict[str, float]) -> tuple[float, float, float]:
    """Billions of parameters: those that every token reads, the routed experts, and the lookup tables."""
    experts = shape.get("xall", 0)
    shared = shape["active"] - experts * shape.get("routed", 0)
    return shared, experts, max(shape["total"] - shared - experts, 0)


def has_odd_rows(shape: dict[str, float], name: str) -> bool:
    """Whether the rows of a class of tensors are no multiple of 256."""
    return name in CLASSES and int(shape.get("odd", 0)) // 2 ** CLASSES.index(name) % 2 == 1


def widths(shape: dict[str, float], quant: str) -> tuple[float, float, float]:
    """The mean bits of each of `parameters`' three groups in a format, or as shipped."""
    quant = quant_named(quant)
    if not quant:
        return shape["bits"], shape.get("xbits", shape["bits"]), shape.get("tbits", shape["bits"])
    known = _known_of(shape)
    if quant not in known:
        known[quant] = mixed_widths(shape, quant)
    bits: tuple[float, float, float] = known[quant]
    return bits


def mixed_widths(shape: dict[str, float], quant: str) -> tuple[float, float, float]:
    """`widths` in a named format, from the type that it gives each class of tensors."""
    shared, experts, _ = parameters(shape)
    # Attention takes two FLOPs for each cached value and each head that shares it.
    heads_per_value = shape.get("attn", 0) * 1e6 / 2 / (shape.get("kv") or 1)
    chosen = recipe(LEAN_UNSLOTH.get(quant, quant) if shape.get("lean") else quant, experts > 0, heads_per_value > 3.9)

    def bits(name: str) -> float:
        return class_bits(chosen, name, has_odd_rows(shape, "rest" if name == "query" else name))

    # The query matrices are as large as the output ones.
    counts = [(name, shape.get(name, 0)) for name in SHARED_CLASSES] + [("query", shape.get("out", 0))]
    rest = bits("rest")
    mean = rest + sum([count * (bits(name) - rest) for name, count in counts]) / shared
    if shape.get("fp4") or not experts:
        return mean, TYPE_BITS["mxfp4"], bits("table")
    up = bits("xup")
    return mean, up + shape.get("xdown", 0) / experts * (bits("xdown") - up), bits("table")


def gigabytes_held(shape: dict[str, float], bits: tuple[float, float, float]) -> float:
    """The size of all weights at these `widths`."""
    shared, experts, tables = parameters(shape)
    return (shared * bits[0] + experts * bits[1] + tables * bits[2]) / 8


def sizes(shape: dict[str, float], quant: str = "", kvquant: str = "") -> dict[str, float]:
    """The link inputs that apply to the model. With no names, weights are as shipped and the cache has 16 bits."""
    known = _known_of(shape)
    if (quant, kvquant) not in known:
        known[quant, kvquant] = sizes_at(shape, widths(shape, quant), cache_bits(kvquant))
    return dict(known[quant, kvquant])


def sizes_at(shape: dict[str, float], bits: tuple[float, float, float], kbits: float) -> dict[str, float]:
    """`sizes` at these `widths`, and so many bits for a cached value."""
    shared, experts, _ = parameters(shape)
    experts_read = experts * shape.get("routed", 0) * bits[1] / 8
    read, held = shared * bits[0] / 8 + experts_read, gigabytes_held(shape, bits)
    figures = {
        "W": read,
        "F": shape.get("win", 0) / 1000 * kbits / 8 + shape.get("state", 0),
        "stored": held,
        "We": experts_read,
        "routed": shape.get("routed", 0),
        "wbits": read * 8 / shape["active"],
        "sbits": held * 8 / shape["total"],
        "ebits": bits[1] if experts and bits[1] != bits[0] else 0,
        "state": shape.get("state", 0),
    }
    inputs = {key: rounded(value, 6) for key, value in figures.items() if value}
    inputs.update({"k": shape.get("kv", 0) * kbits / 8, "kbits": kbits})
    if shape.get("maxctx"):
        inputs["maxctx"] = shape["maxctx"]
    return inputs


def checked_shape(shape: dict[str, float]) -> dict[str, float]:
    """A shape from a link, if a model could have it."""
    usable = all(0 <= value <= 1e12 for value in shape.values()) and shape.get("routed", 0) <= 1
    if usable and shape.get("layers", 0) >= 1 and 0 < shape.get("active", 0) <= shape.get("total", 0):
        shared, experts, _ = parameters(shape)
        classes = sum([shape.get(name, 0) for name in SHARED_CLASSES])
        adds_up = shared > 0 and classes <= shared * 1.01 and shared + experts <= shape["total"] * 1.01
        routes = bool(experts) == bool(shape.get("routed")) and shape.get("xdown", 0) <= experts
        if adds_up and routes and "bits" in shape and all(0.5 <= bits <= 64 for bits in widths(shape, "")):
            return shape
    raise InputError("The model's numbers in this link do not add up. Choose the model again.")


def as_file(shape: dict[str, float], gigabytes: float, quant: str = "") -> dict[str, float] | None:
    """The model as shipped in a file of this size, said to be a `quant`. None if no file of it has that size."""
    shared, experts, tables = parameters(shape)
    quant = quant_named(quant)
    fixed = experts * TYPE_BITS["mxfp4"] / 8 if shape.get("fp4") else 0
    free = shared + tables + (0 if fixed else experts)
    most = MOST_FILE_BITS * (2 if quant == "f32" else 1)
    if not (LEAST_SHARED_BITS if fixed else 1) <= (gigabytes - fixed) * 8 / free <= most:
        return None
    bits = widths(shape, format_of_file(shape, gigabytes, quant))
    scale = (gigabytes - fixed) / (gigabytes_held(shape, bits) - fixed)
    filed = dict(shape)
    filed.update({"bits": rounded(bits[0] * scale, 6), "tbits": rounded(bits[2] * scale, 6)})
    if experts:
        filed["xbits"] = rounded(bits[1] * (1 if fixed else scale), 6)
    return filed


def format_of_file(shape: dict[str, float], gigabytes: float, quant: str) -> str:
    """The format nearest to a file's size, among those that its name allows.

    llama.cpp describes Unsloth's files by the plain format that they start from, so such a name allows both.
    """
    names = [quant] if quant else list(GGUF_FORMATS)
    if quant in PLAIN:
        names += sorted([name for name in UNSLOTH if name[3:].split("_")[0] == quant.split("_")[0]])
    misses = [(abs(gigabytes_held(shape, widths(shape, name)) / gigabytes - 1), name) for name in names]
    return quant if quant and misses[0][0] <= SAME_SIZE else min(misses)[1]


def shipped_bits(shape: dict[str, float]) -> float:
    """The mean bits of all weights as shipped."""
    return gigabytes_held(shape, widths(shape, "")) * 8 / shape["total"]


def ships_quantised(shape: dict[str, float]) -> bool:
    """Whether the model's own files are narrower than 16 bits."""
    return shipped_bits(shape) < 16 * (1 - SAME_SIZE)


def usual_quant(shape: dict[str, float], kind: str, backend: str) -> str:
    """The format that people run on a kind of device: card, server, unified or system. "" is as shipped."""
    if kind == "server":
        return "" if ships_quantised(shape) else "fp8" if backend in SERVER_FORMATS else "q8_0"
    if shape.get("fp4") and shape["bits"] >= 16:
        return "mxfp4"  # the experts as shipped and the rest at 8 bits, which is the GGUF that ggml-org publishes
    if shipped_bits(shape) <= FOUR_BITS:
        return ""
    return "mlx-4bit" if backend == "mlx" else "q4_k_m"


def formats_for(shape: dict[str, float], backend: str) -> list[str]:
    """The formats worth offering for this model, largest first."""
    if shape.get("fp4"):  # the experts are nearly all of it, and no format changes them
        return ["bf16", "mxfp4"]
    if backend == "mlx":
        offered = shrinking(shape, MLX_FORMATS)
    else:
        # MXFP4 is for experts only. It earns its place where their rows keep the K-quants from shrinking them.
        with_mxfp4 = has_odd_rows(shape, "xup") or has_odd_rows(shape, "xdown")
        offered = shrinking(shape, [name for name in GGUF_FORMATS if with_mxfp4 or name != "mxfp4"])
        offered += shrinking(shape, SERVER_FORMATS.get(backend, ()))
    return [name for _, name in sorted(offered, reverse=True)]


def shrinking(shape: dict[str, float], names: tuple[str, ...] | list[str]) -> list[tuple[float, str]]:
    """(Size, name) of each format that is clearly smaller than those before it."""
    kept: list[tuple[float, str]] = []
    for name in names:
        held = gigabytes_held(shape, widths(shape, name))
        if not kept or held < kept[-1][0] * (1 - SAME_SIZE):
            kept.append((held, name))
    return kept
