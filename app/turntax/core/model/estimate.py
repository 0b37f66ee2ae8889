"""The speeds to expect of a model on a machine, and how far off they may be. docs/estimate.md gives the method.

A machine holds rated figures (`peak` in GB/s, `flops` in TFLOPS) and fitted constants, which that page lists. The fit
relies on a token's time being linear in each constant.
"""

import math

from turntax.core.fields import FIELDS, GB
from turntax.core.model.placement import placed, share_moved
from turntax.core.model.token import TokenCost

MILLI, MICRO = 1e-3, 1e-6
DEEP = 16000  # the context at which a range has done half of its widening


def doublings(cards: int) -> float:
    return math.log(cards) / math.log(2)


class Setup:
    """A model on a machine's cards. Work is in GB and GFLOP, which `bandwidth` and `gigaflops` turn into seconds."""

    def __init__(
        self, shape: dict[str, float], sizes: dict[str, float], machine: dict[str, float], cards: int, split: str
    ) -> None:
        self.shape, self.sizes, self.machine = shape, sizes, machine
        working = cards if split == "tensor" else 1  # with a layer split the cards take turns
        self.bandwidth = machine["peak"] * working
        self.gigaflops = machine["flops"] * 1000 * working
        self.handovers = cards - working
        # Cards that share a layer sum their results. A token waits for the rounds, and a prompt for the bytes.
        self.rounds = shape["layers"] * doublings(working)
        self.exchanges = shape["layers"] * 2 * (working - 1) / working
        self.attention = shape.get("attn", 0) / 1000  # GFLOP for each token of context

    def overhead(self) -> float:
        """The seconds of a decoded token that no format of the weights or the cache would shorten."""
        shape, machine = self.shape, self.machine
        launches = shape["layers"] * machine["layer"] + shape.get("moe", 0) * machine["route"]
        waits = self.handovers * machine["hop"] + self.rounds * machine["sync"]
        arithmetic = 2 * shape["active"] * machine["unpack"] / self.gigaflops
        recurrence = shape.get("state", 0) * machine["recur"] / self.bandwidth
        return (launches + waits) * MICRO + arithmetic + recurrence

    def cache_bandwidth(self, on_host: float) -> float:
        """The GB/s at which a decoded token reads the cache and attends to it, with a share of it on the host."""
        machine = self.machine
        bits = self.sizes.get("kbits", 16)
        token_gb = self.shape.get("kv", 0) * bits / 8 / GB
        gigaflop = self.attention / token_gb if token_gb else 0  # for each GB read
        # Each value of a quantised cache must be unpacked, which costs about as much as its fewer bytes save.
        reads = machine["cache"] + (machine["dequant"] * 16 / bits if bits < 16 else 0)
        seconds = reads / self.bandwidth + gigaflop * machine["attend"] / self.gigaflops
        if on_host:
            host_seconds = (machine["hostread"] + gigaflop * machine["hostattend"]) / machine["hostbw"]
            seconds += on_host * (host_seconds - seconds)
        return 1 / seconds

    def product_seconds(self) -> float:
        """The time to multiply one more token by the layers' weights. A prompt's tokens skip the head."""
        return 2 * (self.shape["active"] - self.shape.get("head", 0)) * self.machine["matmul"] / self.gigaflops

    def prompt_seconds(self) -> float:
        """The time of a prompt token at no context, with every weight on the device."""
        shape, machine = self.shape, self.machine
        # Each expert sees a few tokens of a micro-batch, and works as if it saw `tile` more.
        gigaflop = 2 * shape.get("xall", 0) * machine["tile"] / machine["ubatch"]
        gigaflop += shape.get("state", 0) * machine["scan"] + shape.get("attnw", 0) * machine["pattend"]
        gigabytes = self.sizes.get("stored", self.sizes["W"]) * machine["load"] / machine["ubatch"]
        waits = self.exchanges * machine["psync"] * MICRO
        return self.product_seconds() + gigaflop / self.gigaflops + gigabytes / self.bandwidth + waits

    def prompt_slope(self) -> float:
        """What each token of context adds to the time of a prompt token."""
        gigabytes = 2 * self.shape.get("kv", 0) / GB * self.machine["pcache"] * MILLI  # at 16 bits a value
        return self.attention * self.machine["pattend"] / self.gigaflops + gigabytes / self.bandwidth


def estimated(
    shape: dict[str, float], sizes: dict[str, float], machine: dict[str, float], cards: int, split: str, offload: int
) -> dict[str, float]:
    """The inputs that give a token its cost, each within what a link accepts. Without a host, `offload` is ignored."""
    setup = Setup(shape, sizes, machine, cards, split)
    host = placed(shape, sizes, offload if "hostbw" in machine else 0)
    prompt, slope = setup.prompt_seconds(), setup.prompt_slope()
    inputs = {
        "overhead": setup.overhead(),
        "B": setup.bandwidth / machine["read"],
        "Bk": setup.cache_bandwidth(host["kh"]),
        "per_stream": machine["stream"] * setup.product_seconds(),
    }
    if host["Wh"]:
        inputs.update({"Wh": host["Wh"], "Bh": machine["hostbw"] / machine["hostread"]})
        # A token crosses to the host and back in each layer whose experts are there.
        inputs["overhead"] += share_moved(shape, sizes, offload) * shape.get("moe", 0) * machine["hosthop"] * MICRO
        # A prompt is still computed on the card, to which the host's weights are copied for each micro-batch.
        prompt += host["Sh"] * machine["copy"] * MILLI / machine["ubatch"]
    inputs.update({"P": 1 / prompt, "Pc": prompt / slope if slope else FIELDS["Pc"].high})
    return {key: min(max(value, FIELDS[key].low), FIELDS[key].high) for key, value in inputs.items()}


def token_costs(
    shape: dict[str, float], sizes: dict[str, float], machine: dict[str, float], cards: int, split: str, offload: int
) -> list[TokenCost]:
    """A token's cost with everything on the device, and with so many layers offloaded."""
    held = {key: sizes.get(key, 0) for key in ("W", "k", "F")}
    return [TokenCost(dict(held, **estimated(shape, sizes, machine, cards, split, layers))) for layers in (0, offload)]


def shares_between(costs: list[TokenCost], context: float) -> tuple[float, float]:
    """The shares of a decoded and of a prompt token's time that are due to offloading, given the `token_costs`."""
    here, offloaded = costs
    decode = 1 - here.token_seconds(context) / offloaded.token_seconds(context)
    return max(decode, 0), max(1 - offloaded.prompt_rate(context) / here.prompt_rate(context), 0)


def spread(
    machine: dict[str, float], cards: int, split: str, context: float, on_host: tuple[float, float], any_host: bool
) -> tuple[float, float]:
    """For decode and prefill, the factor f such that four measurements in five lie from rate / f to rate × f.

    `on_host` is from `shares_between`. `any_host` allows for the slower memory of older desktops.
    """

    def factor(test: str, share: float, host_width: str) -> float:
        # Widths are logarithms. Depth and a layer split scale the machine's own; the rest are independent errors.
        widths = [machine[test + "sd"] * (1 + machine[test + "deep"] * context / (context + DEEP))]
        if split == "tensor":
            widths.append(machine[test + "tensor"] * math.sqrt(doublings(cards)))
        elif cards > 1:
            widths[0] *= 1 + machine[test + "layer"]
        if share:
            widths.append(share * machine[host_width])
        return math.exp(math.sqrt(sum([width * width for width in widths])))

    return factor("tg", on_host[0], "hostanysd" if any_host else "hosttgsd"), factor("pp", on_host[1], "hostppsd")
