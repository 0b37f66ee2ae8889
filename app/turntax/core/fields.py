"""Each numeric input, declared once. Values are in the link's units everywhere: GB, GB/s, bytes, tokens, seconds."""

GB = 1e9
SMALLEST = 1e-30  # a non-zero value below this could overflow a figure


class Field:
    """One link key. A default of None means off; a valid range that starts at SMALLEST means "above 0"."""

    def __init__(
        self,
        key: str,
        label: str,
        unit: str,
        hint: str,
        valid: tuple[float, float],
        default: float | None = None,
        slider: tuple[float, float] | None = None,
        log: bool = False,
        whole: bool = False,
    ) -> None:
        self.key = key
        self.label = label
        self.unit = unit
        self.hint = hint
        self.low, self.high = valid
        self.default = default
        self.slider = slider
        self.log = log
        self.whole = whole

    @property
    def supplied(self) -> bool:
        """Whether a part of a link can give this input, so that turning it off has to be remembered."""
        return self.key not in READERS_ALONE and self not in PRICES


# fmt: off
# The defaults are the reference text's, which calls W and k plausible guesses.
RUN = (
    Field("W", "Weights read per token", "GB", "14 GB is about a 27B model at 4 bits.",
          (SMALLEST, 1e4), 14, (0.5, 500), log=True),
    Field("k", "KV cache per token", "bytes", "2 × layers × KV heads × head size × bytes.",
          (0, 1e8), 131072, (4096, 4194304), log=True),
    Field("B", "Effective bandwidth", "GB/s", "What the engine sustains, below peak.",
          (SMALLEST, 1e6), 800, (20, 10000), log=True),
    Field("C0", "Context at turn 1", "tokens", "System prompt, tools and task.",
          (0, 1e7), 12000, (0, 200000)),
    Field("D", "Context added per turn", "tokens", "Tool results plus the agent's own output.",
          (0, 1e6), 2000, (0, 20000)),
    Field("N", "Output per turn", "tokens", "Everything decoded, reasoning included.",
          (1, 1e6), 400, (10, 8000), log=True),
    Field("R", "Round trips per turn", "trips", "Tool calls that the agent waits for.",
          (0, 1000), 2, (0, 10)),
    Field("L", "Time per round trip", "s", "Tool time plus prefilling its result.",
          (0, 86400), 1.5, (0, 60)),
    Field("T", "Turns", "turns", "Model calls from start to finish.",
          (1, 100000), 80, (1, 1000), log=True, whole=True),
)

TERMS = (
    Field("Bk", "Cache bandwidth", "GB/s", "The rate at which the cache is read. Empty means B.", (SMALLEST, 1e9)),
    Field("overhead", "Overhead per token", "s", "Time that moves no bytes, such as launching kernels.", (0, 1e4)),
    Field("F", "Fixed cache", "GB", "Read per token but not growing: full windows, recurrent state.", (0, 1e4)),
    Field("P", "Prefill rate", "tokens/s", "Prompt speed at no context. Turns prefill on.", (SMALLEST, 1e9)),
    Field("Pc", "Prefill halves at", "tokens", "The context at which prompt speed has halved.", (SMALLEST, 1e12)),
    Field("hit", "Prefix cache hits", "share", "Share of earlier context not prefilled again. Empty means 1.", (0, 1)),
    Field("cold", "Cold start", "", "1 prefills the starting context in turn 1.", (0, 1), whole=True),
    Field("window", "Compact at", "tokens", "The context limit that triggers compaction.", (1, 1e12)),
    Field("keep", "Context kept", "tokens", "Left after compaction. Empty means C0 plus the summary.", (0, 1e8)),
    Field("summary", "Summary length", "tokens", "Written at each compaction. Empty means 2,000.", (0, 1e6)),
    Field("draft", "Drafted per pass", "tokens", "Turns speculative decoding on.", (0, 1000), whole=True),
    Field("accept", "Acceptance rate", "share", "The chance that a drafted token is kept.", (0, 1)),
    Field("draft_cost", "Cost of a draft", "share", "One drafted token as a share of a pass. Empty means 0.", (0, 1)),
    Field("stored", "Weights held", "GB", "All weights in memory, every expert included. Empty means W.", (0, 1e5)),
    Field("memory", "Device memory", "GB", "A card sold as 24 GB holds 24 GiB.", (SMALLEST, 1e6)),
    Field("reserve", "Memory kept free", "GB", "For the engine's buffers and the display.", (0, 1e6)),
    Field("maxctx", "Model's context limit", "tokens", "The longest context that the model accepts.", (1, 1e12)),
    Field("We", "Routed experts read", "GB", "The part of W that is routed experts.", (0, 1e4)),
    Field("routed", "Share of experts used", "share", "Experts per token over all experts.", (SMALLEST, 1)),
    Field("budget", "Time budget", "s", "Shows how many turns fit in this time.", (SMALLEST, 1e12)),
)

# The defaults are the reference article's, for an RX 9070 XT; cv is a guess.
SWARM = (
    Field("agents", "Live agents", "agents", "Agents in the session, decoding or not.",
          (1, 10000), 12, (1, 200), log=True, whole=True),
    Field("slots", "Decode slots", "slots", "Streams that the engine decodes at once.",
          (1, 10000), 8, (1, 128), log=True, whole=True),
    Field("tokens", "Mean output per turn", "tokens", "Everything decoded, reasoning included.",
          (1, 1e6), 354, (10, 8000), log=True),
    Field("rate", "Rate per slot", "tokens/s", "One stream's speed with every slot busy.",
          (SMALLEST, 1e6), 38.9, (1, 500), log=True),
    Field("think", "Think time", "s", "Off the card between turns, in tools.",
          (0, 86400), 4, (0, 120)),
    Field("cv", "Spread of turn lengths", "", "Standard deviation over mean; 1 is exponential.",
          (0, 10), 0.8, (0, 3)),
    Field("wave", "Wave size", "agents", "Agents that return from a tool call together.",
          (1, 10000), 1, (1, 16), whole=True),
)

SWARM_TERMS = (
    Field("limit", "Response limit", "s", "Finds how many agents keep p95 within it.", (SMALLEST, 1e9)),
    Field("kvmem", "KV cache memory", "GB", "Derives slots and rate from the model on Run.", (SMALLEST, 1e6)),
    Field("hostcache", "Host cache", "GB", "RAM for caches of agents with no slot. Empty is up to 8 GiB.", (0, 1e6)),
    Field("Bmove", "Cache move rate", "GB/s", "Between a slot and the host cache. Empty means 4.", (SMALLEST, 1e6)),
)

# The reader's say in a picked machine and in its estimate.
MACHINE = (
    Field("cards", "Cards", "", "How many of the device work together.", (1, 8), whole=True),
    Field("offload", "Layers in system RAM", "", "Their experts, for a mixture. Empty is as few as fit.",
          (0, 1000), whole=True),
    Field("tg", "Your decode speed", "tokens/s", "At no context. Corrects the estimate.", (1e-3, 1e6)),
    Field("pp", "Your prompt speed", "tokens/s", "At no context. Corrects the estimate.", (1e-3, 1e9)),
)

# These follow from a link's parts, and are rarely typed.
DERIVED = (
    Field("efficiency", "Bandwidth efficiency", "share", "B is the device's peak times this.", (SMALLEST, 1)),
    Field("wbits", "Bits per weight read", "", "The mean over the weights that one token reads.", (0.5, 64)),
    Field("sbits", "Bits per weight held", "", "The mean over all weights. Empty means as read.", (0.5, 64)),
    Field("ebits", "Bits per expert weight", "", "For the routed experts. Empty means as read.", (0.5, 64)),
    Field("kbits", "Bits per cached value", "", "The cache's quantisation.", (0.5, 64)),
    Field("state", "Recurrent state", "GB", "The part of F that cache quantisation leaves alone.", (0, 1e4)),
    Field("Wh", "Weights read from RAM", "GB", "The part of W that is offloaded to the host.", (0, 1e4)),
    Field("Bh", "RAM bandwidth", "GB/s", "The rate at which offloaded weights are read.", (SMALLEST, 1e6)),
    Field("per_stream", "Cost of a stream", "s", "What each further stream adds to a step, beyond bytes.", (0, 1e4)),
    Field("Sh", "Weights held in RAM", "GB", "The part of the stored weights that is offloaded.", (0, 1e5)),
    Field("kh", "Cache held in RAM", "share", "The share of the cache that is offloaded.", (0, 1)),
    Field("hostmem", "System RAM", "GB", "What the host can hold of a model.", (0, 1e6)),
    Field("depth", "Deepest measurement", "tokens", "The longest context that B and Bk were fitted to.", (0, 1e12)),
)

PRICES = (
    Field("price_in", "Input", "$/M", "Tokens that no cache holds.", (0, 1000)),
    Field("price_read", "Cache read", "$/M", "Context that was sent before.", (0, 1000)),
    Field("price_write", "Cache write", "$/M", "New tokens. 0 means as input.", (0, 1000)),
    Field("price_out", "Output", "$/M", "Reasoning included.", (0, 1000)),
)

MEASURE = (
    Field("tolerance", "Tolerance", "share", "The worst error that still counts as a fit.", (0.001, 1), 0.05),
    Field("gap", "Longest tool wait", "s", "Longer gaps count as time away.", (SMALLEST, 1e7), 300),
)
# fmt: on

NUMERIC = RUN + TERMS + SWARM + SWARM_TERMS + MACHINE + DERIVED + PRICES + MEASURE
FIELDS = {field.key: field for field in NUMERIC}
DEFAULTS = {field.key: float(field.default) for field in NUMERIC if field.default is not None}
READERS_ALONE = ("cards", "offload", "tg", "pp", "efficiency", "budget", "limit", "hostcache", "Bmove")

# A term, and the key without which it does nothing.
NEEDS = (
    ("Pc", "P"),
    ("cold", "P"),
    ("draft", "accept"),
    ("accept", "draft"),
    ("draft_cost", "draft"),
    ("keep", "window"),
    ("summary", "window"),
    ("reserve", "memory"),
)


def with_defaults(given: dict[str, float]) -> dict[str, float]:
    """The given values, and the default of each basic input that is absent."""
    return dict(DEFAULTS, **given)
