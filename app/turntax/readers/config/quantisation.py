"""The bits that each weight takes in the checkpoint that a config describes, scales and zero points included."""

from collections import ChainMap
from collections.abc import Callable, Mapping
from typing import Any

from turntax.core.errors import InputError
from turntax.core.model.recipes import TYPE_BITS
from turntax.readers.config.modules import Modules, own_names
from turntax.readers.config.parts import Weight
from turntax.readers.config.settings import Settings, mapping, positive, sequence, shown, whole

Scheme = dict[str, Any]
Rule = Callable[[Weight], float | None]  # None leaves a weight at the model's dtype

DTYPE_BITS = {"float32": 32, "float": 32, "fp32": 32, "float16": 16, "half": 16, "fp16": 16, "bfloat16": 16, "bf16": 16}
SKIP_LISTS = ("modules_to_not_convert", "ignore", "ignored_layers", "exclude_modules", "llm_int8_skip_modules")
IMPLIED_METHODS = {"load_in_4bit": "bitsandbytes", "quant_algo": "modelopt", "group_size": "mlx"}
MATRICES = ("linear", "expert")
SCALE_BITS = 16


def dtype_bits(config: Settings) -> int:
    """The bits of a weight that is not quantised."""
    dtype = str(config.get("torch_dtype") or "bfloat16").lower().removeprefix("torch.")
    if dtype not in DTYPE_BITS:
        raise InputError(f"{config.name('torch_dtype')} is {shown(dtype)}, not float32, float16 or bfloat16.")
    return DTYPE_BITS[dtype]


def method_of(scheme: Scheme) -> str:
    """The quantiser's name. MLX, and early versions of some others, write none."""
    implied = next((method for key, method in IMPLIED_METHODS.items() if key in scheme), "")
    return str(scheme.get("quant_method") or implied).lower()


def shipped_bits(config: Settings, weights: list[Weight]) -> list[float]:
    """The bits per value of each weight."""
    plain, scheme = dtype_bits(config), config.section("quantization")
    if not scheme:
        return [plain] * len(weights)
    method = method_of(scheme)
    if method not in METHODS:
        raise InputError(
            f"quantization_config has quant_method {shown(method)}, which is not modelled."
            " Remove quantization_config and choose a quantisation."
        )
    modules = Modules([weight.name for weight in weights])
    rule = METHODS[method](scheme, modules)
    skipped = modules.named(name for key in SKIP_LISTS for name in sequence(key, scheme.get(key)))
    return [plain if weight.name in skipped else rule(weight) or plain for weight in weights]


def members(scheme: Scheme, key: str) -> dict[str, Scheme]:
    """An object whose every value is an object of settings."""
    return {name: mapping(f"Each entry of {key}", own) for name, own in mapping(key, scheme.get(key)).items()}


def bit_width(name: str, value: object) -> float:
    """A stated number of bits."""
    if (bits := positive(f"quantization_config's {name}", value)) > 32 or bits < 1:
        raise InputError(f"quantization_config's {name} must be from 1 to 32, not {bits}.")
    return bits


def per_group(overhead: float, size: object) -> float:
    """A group's overhead spread over its values. With no groups there is one scale a row, which is negligible."""
    return 0 if size in (None, -1, 0) else overhead / whole("quantization_config's group_size", size)


def uniform(bits: float, roles: tuple[str, ...] = MATRICES) -> Rule:
    """The same bits for every weight in some roles."""
    return lambda weight: bits if weight.role in roles else None


def fp8(scheme: Scheme, _: Modules) -> Rule:
    """Eight-bit floats. Their scales, one to a block of 128 × 128 or coarser, are negligible."""
    if other := next((key for key in ("store_dtype", "expert_dtype") if scheme.get(key, "fp8") != "fp8"), None):
        raise InputError(f"quantization_config sets {other}, a mix of precisions that is not modelled.")
    return uniform(TYPE_BITS["fp8"])


def packed_integers(scheme: Scheme, modules: Modules) -> Rule:
    """AWQ, GPTQ and AutoRound: each group has a 16-bit scale and a packed zero point."""

    def bits_of(own: Mapping[str, Any]) -> float:
        bits = bit_width("bits", own.get("bits", own.get("w_bit")))
        group_size = own.get("group_size", own.get("q_group_size"))
        return bits if bits >= 16 else bits + per_group(SCALE_BITS + bits, group_size)

    # GPTQModel's patterns start with "-:" to leave modules alone, or "+:" to give them other settings.
    dynamic: dict[str, Scheme | None] = {}
    for key, own in reversed(members(scheme, "dynamic").items()):  # the first that matches wins
        named = modules.named(["re:" + key.removeprefix("+:").removeprefix("-:")])
        dynamic |= dict.fromkeys(named, None if key.startswith("-:") else own)
    extra = {name: own for key, own in members(scheme, "extra_config").items() for name in own_names(key)}
    roles = (*MATRICES, "head") if scheme.get("lm_head") else MATRICES

    def rule(weight: Weight) -> float | None:
        if weight.name in extra:
            return bits_of(ChainMap(extra[weight.name], scheme))
        own = dynamic.get(weight.name, {})
        return None if weight.role not in roles or own is None else bits_of(ChainMap(own, scheme) if own else scheme)

    return rule


def mlx(scheme: Scheme, _: Modules) -> Rule:
    """MLX quantises the embeddings too, and lists the modules that differ by name."""
    modules = {name: own for key, own in scheme.items() if isinstance(own, dict | bool) for name in own_names(key)}

    def rule(weight: Weight) -> float | None:
        own = modules.get(weight.name, True)
        if own is False or weight.role == "other":
            return None
        own = scheme if own is True else own
        # An affine group has a 16-bit scale and a 16-bit bias; the floating-point modes have one 8-bit scale.
        overhead = 2 * SCALE_BITS if own.get("mode", "affine") == "affine" else 8
        group_size = own.get("group_size") or scheme.get("group_size")
        return bit_width("bits", own.get("bits")) + per_group(overhead, group_size)

    return rule


def group_bits(weights: Scheme) -> float:
    """The bits of one of compressed-tensors' groups. Floating-point groups have an 8-bit scale."""
    bits = bit_width("num_bits", weights.get("num_bits"))
    zero_point = 0 if weights.get("symmetric", True) else bits
    return bits + per_group(8 if weights.get("type") == "float" else SCALE_BITS + zero_point, weights.get("group_size"))


def config_groups(scheme: Scheme, modules: Modules) -> Rule:
    """compressed-tensors and ModelOpt: groups of settings, each for named modules or for every linear one."""
    if mapping("sparsity_config", scheme.get("sparsity_config")).get("format", "dense") != "dense":
        raise InputError("quantization_config has a sparsity_config, and sparse weights are not modelled.")
    groups = members(scheme, "config_groups").values()
    if not groups:
        algorithm = str(scheme.get("quant_algo")).lower()
        if algorithm not in ("fp8", "nvfp4"):
            raise InputError(f"quantization_config has no config_groups, and its quant_algo is {shown(algorithm)}.")
        return uniform(TYPE_BITS[algorithm])
    named: dict[str, float] = {}
    general = None
    for group in groups:
        bits = group_bits(mapping("weights", group.get("weights")))
        targets = sequence("targets", group.get("targets")) or ["Linear"]
        named.update(dict.fromkeys(modules.named(targets).difference(named), bits))  # the first group wins
        general = bits if "Linear" in targets else general

    def rule(weight: Weight) -> float | None:
        fallback = general if weight.role in MATRICES else None
        return None if weight.role == "other" else named.get(weight.name, fallback)

    return rule


def bitsandbytes(scheme: Scheme, _: Modules) -> Rule:
    """Four-bit blocks of 64 have a 32-bit scale, or an 8-bit one with a 32-bit scale for every 256 of those."""
    if not scheme.get("load_in_4bit"):
        return uniform(TYPE_BITS["int8"])
    return uniform(4 + (8 + 32 / 256 if scheme.get("bnb_4bit_use_double_quant") else 32) / 64)


METHODS: dict[str, Callable[[Scheme, Modules], Rule]] = {
    "fp8": fp8,
    "fbgemm_fp8": fp8,
    "mxfp4": lambda *_: uniform(TYPE_BITS["mxfp4"], ("expert",)),
    "awq": packed_integers,
    "gptq": packed_integers,
    "auto-round": packed_integers,
    "mlx": mlx,
    "compressed-tensors": config_groups,
    "modelopt": config_groups,
    "bitsandbytes": bitsandbytes,
}
