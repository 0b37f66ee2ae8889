"""What a machine's memory holds: weights, caches and a reserve on the device, and what is offloaded on the host."""

from turntax.core.fields import GB

# What a misfit's key stands for.
LIMITS = {"memory": "the device's memory", "hostmem": "the system's RAM", "maxctx": "the model's context limit"}
NO_CONTEXT = -1.0  # the limit where the weights alone are too large


def cache_size(inputs: dict[str, float], tokens: float) -> float:
    """The GB of one stream's cache."""
    return inputs.get("F", 0) + tokens * inputs["k"] / GB


def on_device(inputs: dict[str, float], context: float) -> tuple[float, float]:
    """The GB of weights and of one stream's cache that the device holds."""
    cache = cache_size(inputs, context)
    return inputs.get("stored", inputs["W"]) - inputs.get("Sh", 0), cache * (1 - inputs.get("kh", 0))


def on_host(inputs: dict[str, float], context: float) -> float:
    """The GB of weights and cache that the host holds."""
    return inputs.get("Sh", 0) + cache_size(inputs, context) * inputs.get("kh", 0)


def room(inputs: dict[str, float]) -> float | None:
    """The GB that the device has left for the growing cache; negative where the rest is already too much."""
    if "memory" not in inputs:
        return None
    weights, fixed = on_device(inputs, 0)
    return inputs["memory"] - inputs.get("reserve", 0) - weights - fixed


def context_limits(inputs: dict[str, float]) -> list[tuple[float, str]]:
    """The longest context that each of LIMITS allows, tightest first."""
    limits = [(inputs["maxctx"], "maxctx")] if "maxctx" in inputs else []
    spare_ram = inputs["hostmem"] - on_host(inputs, 0) if "hostmem" in inputs else None
    hosted = inputs.get("kh", 0)
    for key, spare, share in (("memory", room(inputs), 1 - hosted), ("hostmem", spare_ram, hosted)):
        if spare is not None and spare < 0:
            limits.append((NO_CONTEXT, key))
        elif spare is not None and inputs["k"] * share:
            limits.append((spare * GB / (inputs["k"] * share), key))
    return sorted(limits)
