"""What a benchmark's settings say about its model and its machine."""

import re

from turntax.analysis.series import MachineFacts, ModelFacts
from turntax.core.fields import GB
from turntax.readers.table import rough_number

SCALES = {"": 1.0, "mib": 2.0**20, "gib": 2.0**30, "m": 1e6, "b": 1e9}
AMOUNT = re.compile(r"([\d.,e+\s']{1,30})([a-z]*)")
# llama.cpp describes a model as its architecture, its size class and its quantisation: "qwen3moe 30B.A3B Q8_0".
MIXTURE = re.compile(
    r"moe|\ba\d+(\.\d+)?b\b|\dx\d+(\.\d+)?[be]\b|\dbx\d+e"
    r"|mixtral|gpt-oss|deepseek[2-9]|llama4|qwen3next|minimax|kimi|dbrx"
)
DENSE = re.compile(
    r"(llama|qwen(2|2vl|3|3vl|35)?|gemma[234]?|phi[23]|mistral3|command-r|cohere2|glm4|granite|olmo2?|seed_oss)"
    r" [\d.]+b "
)
BACKEND = re.compile(r"(?<![a-z])(cuda|rocm|hip|vulkan|metal|mtl|mlx|sycl|cpu)(?![a-z])")
BACKEND_NAMES = {"hip": "rocm", "mtl": "metal"}


def amount(cell: str) -> float | None:
    """Bytes from "3.56 GiB", or a count from "6.74 B"; a bare number is either."""
    found = AMOUNT.fullmatch(cell.lower())
    if not found or found[2] not in SCALES:
        return None
    value = rough_number(found[1])
    return value * SCALES[found[2]] if value else None


def is_mixture(description: str, experts: str) -> bool | None:
    """Whether the model is a mixture of experts; None where neither its log nor its description tells."""
    if experts:
        return experts not in ("0", "1")
    if MIXTURE.search(description.lower()):
        return True
    return False if DENSE.match(description.lower()) else None


def file_name(path: str) -> str:
    """The last part of a path from any system."""
    return re.split(r"[/\\]", path)[-1]


def model_of(settings: dict[str, str]) -> ModelFacts:
    """The model that a run's settings describe."""
    name, file = settings.get("model", ""), file_name(settings.get("model_filename", ""))
    size = amount(settings.get("size", ""))
    is_llama_bench = "backend" in settings and "size" in settings
    unstated = "f16" if is_llama_bench else ""  # it leaves out a column that is at its default
    types = dict.fromkeys(settings.get(key, unstated) for key in ("type_k", "type_v"))
    return ModelFacts(
        name=name or file,
        size=size / GB if size else None,
        parameters=amount(settings.get("params", "")),
        cache_type="/".join(filter(None, types)),
        mixture=is_mixture(f"{name} {file}", settings.get("n_expert", "")),
    )


def backend_of(settings: dict[str, str]) -> str:
    """The backend that did the work. llama-bench's column lists all that it was built with, so it counts last."""
    if settings.get("ngl") == "0" or settings.get("dev") == "none" or settings.get("backend") == "BLAS":
        return "cpu"
    for key in ("dev", "loaded", "backend"):
        named = {BACKEND_NAMES.get(name, name) for name in BACKEND.findall(settings.get(key, "").lower())}
        if len(named) == 1:
            return str(named.pop())
    return ""


def machine_of(settings: dict[str, str]) -> MachineFacts:
    """The machine that a run's settings describe."""
    layers = settings.get("n_cpu_moe", "")
    overridden = settings.get("ot", "none") != "none"  # a pattern may have moved any layers
    is_known = re.fullmatch(r"[0-9]{1,4}", layers) and not overridden
    return MachineFacts(backend_of(settings), int(layers) if is_known else None)
