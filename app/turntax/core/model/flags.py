"""The arguments that make llama.cpp's server or vLLM run as the figures assume."""

import math

from turntax.core.fields import GB
from turntax.core.model import memory
from turntax.core.model.quants import CACHE_BITS, cache_bits, with_cache_scaled
from turntax.core.model.run import Run
from turntax.core.model.slots import SLOT_STEP, Slots, cache_room, how_many_fit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.model.swarm import Swarm

MIB, GIB = 2**20 / GB, 2**30 / GB
LLAMA_SLOTS = 256  # the most that llama.cpp allows
ALL_LAYERS = 999
MICRO_BATCH = 512  # llama.cpp's default
LARGEST_SHARE = 0.98  # vLLM refuses a share that is not free, and the driver takes some
SAFE_IN_A_SHELL = "0123456789._-/"  # beside the letters


class Placement:
    """Where the weights are. `offloaded` of the `layers` keep `host_gb` in host memory: their `experts`, or all."""

    def __init__(
        self,
        cards: int = 1,
        split: str = "layer",
        offloaded: int = 0,
        layers: int = 0,
        experts: bool = False,
        host_gb: float = 0.0,
        micro_batch: int = MICRO_BATCH,
    ) -> None:
        self.cards = cards
        self.split = split
        self.offloaded = offloaded
        self.layers = layers
        self.experts = experts
        self.host_gb = host_gb
        self.micro_batch = micro_batch  # the prompt tokens at a time that P rests on
        self.cache_format = ""  # its name, where the model has one


class Server:
    """The slots that one engine is given, with its cache at a width that it has. It is shrunk until it fits."""

    def __init__(self, run: Run, bits: float, room: float | None, slots: int, agents: int) -> None:
        inputs = with_cache_scaled(run.inputs, bits / run.inputs.get("kbits", 16))
        self.tokens = Slots(run).tokens(run.largest_context)
        self.slots = slots
        if room is not None and memory.cache_size(inputs, min(run.largest_context, self.tokens)) > room and inputs["k"]:
            fitting = (room - memory.cache_size(inputs, 0)) * GB / inputs["k"]
            self.tokens = max(int(fitting / SLOT_STEP), 1) * SLOT_STEP
        if room is not None:
            self.slots = max(min(slots, how_many_fit(room, memory.cache_size(inputs, self.tokens))), 1)
        self.agents = agents
        self.cache_size = memory.cache_size(inputs, min(run.largest_context + inputs["N"], self.tokens))


def llama_cache(inputs: dict[str, float], name: str) -> tuple[str, float]:
    """The name and the bits of llama.cpp's cache type: the named one, or else the nearest to `kbits`."""
    bits = inputs.get("kbits", 16)
    if name and "fp8" not in name and cache_bits(name) == bits:
        return name, bits
    return min([row for row in CACHE_BITS if row[0] != "fp8"], key=lambda row: abs(row[1] - bits))


def llama_placement(placement: Placement) -> list[str]:
    """The layers for the cards. llama.cpp counts the output as one more layer, and keeps the first ones in the host."""
    dense = placement.offloaded and not placement.experts
    flags = ["--n-gpu-layers", "%d" % (placement.layers + 1 - placement.offloaded if dense else ALL_LAYERS)]
    if placement.offloaded and placement.experts:
        flags += ["--n-cpu-moe", "%d" % placement.offloaded]
    return flags + (["--split-mode", placement.split] if placement.cards > 1 else [])


def cache_ram(host_cache: float, parked: int, cache_gb: float) -> int:
    """llama.cpp's MiB of host cache. It saves one cache before it loads the next, so it needs room for one more."""
    return math.ceil(max(host_cache, (parked + 1) * cache_gb if parked > 0 else 0) / MIB - 1e-6)


def llama_flags(run: Run, room: float | None, slots: int, agents: int, placement: Placement) -> list[str]:
    """llama-server's arguments for `agents` that all keep their caches."""
    cache_type, bits = llama_cache(run.inputs, placement.cache_format)
    server = Server(run, bits, room, min(slots, LLAMA_SLOTS), agents)
    flags = ["--parallel", "%d" % server.slots, "--ctx-size", "%d" % (server.slots * server.tokens)]
    halves = cache_type.split("/")
    flags += ["--flash-attn", "on", "--cache-type-k", halves[0], "--cache-type-v", halves[-1]]
    flags += llama_placement(placement)
    if placement.micro_batch != MICRO_BATCH:
        flags += ["--ubatch-size", "%d" % placement.micro_batch]
    parked = agents - server.slots
    if parked > 0:  # copies of idle slots would take the room of the caches that need it
        flags.append("--no-cache-idle-slots")
    if "kvmem" in run.inputs:
        flags += ["--cache-ram", "%d" % cache_ram(Slots(run).host_cache, parked, server.cache_size)]
    return flags


def vllm_memory(inputs: dict[str, float], cards: int) -> list[str]:
    """vLLM's share of the memory. Its own buffers lie within that share, so it gets half of the reserve."""
    if "memory" in inputs:
        share = 1 - inputs.get("reserve", 0) / 2 / inputs["memory"]
        return ["--gpu-memory-utilization", "0.%02d" % max(int(100 * min(share, LARGEST_SHARE) + 1e-9), 1)]
    return ["--kv-cache-memory-bytes", "%d" % (inputs["kvmem"] * GB / cards + 0.5)] if "kvmem" in inputs else []


def vllm_flags(run: Run, room: float | None, slots: int, agents: int, placement: Placement) -> list[str]:
    """The arguments of `vllm serve` for `agents` that all keep their caches."""
    quantised, cards = run.inputs.get("kbits", 16) < 12, placement.cards
    server = Server(run, 8 if quantised else 16, room, slots, agents)
    flags = ["--max-num-seqs", "%d" % server.slots, "--max-model-len", "%d" % server.tokens]
    flags += vllm_memory(run.inputs, cards) + ["--enable-prefix-caching"]
    if quantised:
        flags += ["--kv-cache-dtype", "fp8"]
    if cards > 1:
        flags += ["--tensor-parallel-size" if placement.split == "tensor" else "--pipeline-parallel-size", "%d" % cards]
    if placement.host_gb:
        flags += ["--cpu-offload-gb", "%d" % math.ceil(placement.host_gb / cards / GIB)]
        flags += ["--cpu-offload-params", "experts"] if placement.experts else []
    if agents > server.slots:  # the host holds a copy of what is on the card too
        flags += ["--kv-offloading-size", "%d" % max(math.ceil(agents * server.cache_size / GIB), 1)]
    return flags


def run_flags(run: Run, placement: Placement) -> dict[str, list[str]]:
    """Each engine's arguments for one slot, as long as the run needs or as fits. Empty where the weights do not fit."""
    room = memory.room(run.inputs)
    if not Slots(run).weights_fit:
        return {"llama.cpp": [], "vllm": []}
    run = Run({key: value for key, value in run.inputs.items() if key != "kvmem"})
    room = None if room is None else cache_room(run.inputs, room + memory.on_device(run.inputs, 0)[1])
    return {"llama.cpp": llama_flags(run, room, 1, 1, placement), "vllm": vllm_flags(run, room, 1, 1, placement)}


def swarm_flags(swarm: "Swarm", recommended: int, placement: Placement) -> dict[str, list[str]]:
    """Each engine's arguments for both the advice and the reader's own count. Empty where no context fits."""
    if not swarm.fits:
        return {"llama.cpp": [], "vllm": []}
    if not swarm.engine:  # no context is known, so each engine takes the longest that fits
        llama = ["--parallel", "%d" % min(swarm.slots, LLAMA_SLOTS)]
        return {"llama.cpp": llama, "vllm": ["--max-num-seqs", "%d" % swarm.slots, "--max-model-len", "auto"]}
    run, room = swarm.engine.run, cache_room(swarm.inputs, swarm.inputs["kvmem"])
    agents = max(recommended, swarm.agents)
    slots = min(swarm.slots, agents)
    kept = agents if agents <= swarm.engine.cliff else recommended
    return {
        "llama.cpp": llama_flags(run, room, slots, kept, placement),
        "vllm": vllm_flags(run, room, slots, kept, placement),
    }


def shell_word(text: str) -> str:
    """A name that a shell takes as one plain word, and a program not as an option."""
    kept = [char if "a" <= char <= "z" or "A" <= char <= "Z" or char in SAFE_IN_A_SHELL else "-" for char in text]
    return "".join(kept).lstrip("-")


def commands(flags: dict[str, list[str]], name: str = "", repo: str = "", quant: str = "") -> dict[str, str]:
    """Each engine's whole command. `repo` is named only where its own weights, or fp8 made from them, are meant."""
    file = shell_word(name) or "MODEL"
    if quant:
        file += "-" + shell_word(quant).upper()
    weights = [shell_word(repo) or "MODEL"]
    if quant == "fp8":
        weights += ["--quantization", "fp8"]
    elif quant not in ("", "bf16"):
        weights = ["MODEL"]
    starts = {"llama.cpp": ["llama-server", "--model", file + ".gguf"], "vllm": ["vllm", "serve"] + weights}
    return {engine: " ".join(starts[engine] + flags[engine]) if flags[engine] else "" for engine in flags}
