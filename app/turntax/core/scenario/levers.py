"""What to change about a run, ranked by the time that it saves. Each lever is an edit, resolved like any other."""

from turntax.core.fields import FIELDS
from turntax.core.model.run import NOISE, Run
from turntax.core.model.window import estimated_window
from turntax.core.scenario.resolve import Setup, resolve
from turntax.core.scenario.trying import changed
from turntax.core.text.formats import count, format_name, linked, percent

USUAL_FORMATS = {"quant": ("q8_0", "q4_k_m", "q3_k_m"), "kvquant": ("q8_0", "q4_0")}
USUAL_MLX = ("mlx-8bit", "mlx-4bit", "mlx-3bit")
WORTH_REQUANTISING = 0.95  # the largest share of today's bits that counts as an alternative
SPECULATION = {"draft": 3.0, "accept": 0.6, "draft_cost": 0.1}  # a guess at a modest draft model
ENGINE_KEYS = ("W", "k", "F", "B")
OFFLOADS_TRIED = 4

# Name, label, factor, the keys that it scales, and those that follow by themselves unless they are typed.
SCALINGS = (
    ("half_weights", "Half the weights", 0.5, ("W",), ("We", "stored")),
    ("half_cache", "Half the cache", 0.5, ("k", "F"), ("state",)),
    ("half_start", "Half the starting context", 0.5, ("C0",), ()),
    ("half_growth", "Half the context added per turn", 0.5, ("D",), ()),
    ("half_output", "Half the output per turn", 0.5, ("N",), ()),
    ("half_trips", "Half the round trips", 0.5, ("R",), ()),
    ("double_bandwidth", "Twice the bandwidth", 2, ("B",), ("Bk",)),
)


class Change:
    """Values to type and text keys to set. A `practical` one is a setting; the others ask what if."""

    def __init__(
        self, name: str, label: str, values: dict[str, float], texts: dict[str, str], practical: bool = True
    ) -> None:
        self.name = name
        self.label = label
        self.values = values
        self.texts = texts
        self.practical = practical

    def then(self, other: "Change") -> "Change":
        """Both changes together."""
        label = "%s, %s" % (self.label, other.label[0].lower() + other.label[1:])
        values, texts = dict(self.values, **other.values), dict(self.texts, **other.texts)
        return Change(self.name + "+" + other.name, label, values, texts)

    def made_to(self, setup: Setup) -> Setup:
        """A setup with this change."""
        return resolve(changed(setup.link, self.values, self.texts))

    @property
    def query(self) -> str:
        """The text of the edit "try" that makes it."""
        pairs = [key + "=" + linked(FIELDS[key], self.values[key]) for key in sorted(self.values)]
        return "&".join(pairs + [key + "=" + self.texts[key] for key in sorted(self.texts)])


class Lever:
    """A change and the run that results."""

    def __init__(self, change: Change, setup: Setup, total: float) -> None:
        self.change, self.name, self.label = change, change.name, change.label
        self.setup = change.made_to(setup)
        self.run = Run(self.setup.inputs)
        self.total = self.run.total
        self.saving = total - self.total if abs(total - self.total) > total * NOISE else 0.0  # negative where it costs
        self._before = setup.inputs

    @property
    def fits(self) -> bool:
        """Whether its run fits."""
        return self.run.first_misfit() is None

    @property
    def changes(self) -> dict[str, float]:
        """The inputs that it gives other values."""
        after = self.setup.inputs
        return {key: after[key] for key in after if self._before.get(key) != after[key]}

    @property
    def moves_bytes(self) -> bool:
        """Whether it changes the model or the machine, and not the agent."""
        changes = self.changes
        return any(key in changes for key in ENGINE_KEYS)


def scaling(setup: Setup, name: str) -> Change:
    """One of SCALINGS."""
    _, label, factor, keys, followers = next(row for row in SCALINGS if row[0] == name)
    scaled = [key for key in keys if key in setup.inputs] + [key for key in followers if key in setup.link.typed]
    return Change(name, label, {key: setup.inputs[key] * factor for key in scaled}, {}, False)


def half_turns(setup: Setup) -> Change:
    """Half the turns; an odd count rounds up."""
    return Change("half_turns", "Half the turns", {"T": (setup.inputs["T"] + 1) // 2}, {}, False)


def smaller_formats(setup: Setup, key: str) -> list[tuple[Change, bool]]:
    """Each smaller `quant` or `kvquant`, largest first, and whether it is a usual one."""
    today = setup.inputs.get("wbits" if key == "quant" else "kbits")
    if not today or (setup.model.shape and ("W" if key == "quant" else "k") in setup.link.typed):
        return []  # nothing says what the bytes would be
    from turntax.core.model.quants import CACHE_BITS, WEIGHT_BITS
    from turntax.core.model.shape import formats_for

    model, usual = setup.model, USUAL_FORMATS[key]
    table = [row for row in CACHE_BITS if row[0] != "fp8"] if key == "kvquant" else list(WEIGHT_BITS)
    if key == "quant" and model.shape:
        names = formats_for(model.shape, setup.machine.backend if setup.machine else "")
        table, today = [(name, model.sizes(name, "")["sbits"]) for name in names], setup.inputs["sbits"]
        usual += USUAL_MLX

    def change(name: str) -> Change:
        if key == "quant":
            return Change("weights_" + name, "Weights at " + format_name(name), {}, {key: name})
        return Change("cache_" + name, "Cache at " + name, {}, {key: name})

    return [(change(name), name in usual) for name, bits in table if bits <= today * WORTH_REQUANTISING]


def offload_variants(setup: Setup) -> list[dict[str, float]]:
    """The inputs as they are and with fewer layers offloaded, which a narrower window would allow."""
    layers = 0 if "offload" in setup.link.typed else setup.offloaded
    fewer = sorted({layers * i // OFFLOADS_TRIED for i in range(OFFLOADS_TRIED)}) if layers else []
    return [setup.inputs] + [resolve(changed(setup.link, {"offload": float(n)}, {})).inputs for n in fewer]


def compacting(setup: Setup, window: float) -> Change:
    """Compaction at a window."""
    compacts = Run(dict(setup.inputs, window=window)).compactions
    label = "Compact at %s tokens" % count(window) if compacts else "Never compact"
    return Change("compaction", label, {"window": float(window)}, {})


def best_compaction(setup: Setup, total: float, windows: "list[int | None] | None" = None) -> Lever | None:
    """The quickest of these windows that fits, or of the estimated ones."""
    windows = windows or [estimated_window(Run(inputs)) for inputs in offload_variants(setup)]
    levers = [Lever(compacting(setup, window), setup, total) for window in sorted({w for w in windows if w})]
    fitting = [lever for lever in levers if lever.fits]
    return min(fitting, key=lambda lever: lever.total) if fitting else None


def _settings(setup: Setup) -> list[Change]:
    """The changes, but for compaction, that a reader can make to a real server."""
    inputs, changes = setup.inputs, []
    for key in ("quant", "kvquant"):
        changes += [change for change, usual in smaller_formats(setup, key) if usual][:2]
    if "P" in inputs and inputs.get("hit", 1) < 1:
        label = "Repair the prefix cache, which misses %s" % percent(1 - inputs["hit"])
        changes.append(Change("prefix_cache", label, {"hit": 1.0}, {}))
    if setup.model.shape and "draft" not in inputs:
        changes.append(Change("speculation", "Speculative decoding", SPECULATION, {}))
    return changes


def is_valid(change: Change) -> bool:
    """Whether a change keeps every input within its range."""
    return all(FIELDS[key].low <= change.values[key] <= FIELDS[key].high for key in change.values)


def ranked(setup: Setup, best_window: int | None = None) -> list[Lever]:
    """Every lever that saves or costs time, by saving."""
    total = Run(setup.inputs).total
    changes = _settings(setup) + [half_turns(setup)] + [scaling(setup, row[0]) for row in SCALINGS]
    levers = [Lever(change, setup, total) for change in changes if is_valid(change)]
    compaction = best_compaction(setup, total, [best_window] if best_window else None)
    if compaction and compaction.saving > 0:
        levers.append(compaction)
    # MicroPython's sort is not stable, so the name settles a tie.
    return sorted([lever for lever in levers if lever.saving], key=lambda lever: (-lever.saving, lever.name))
