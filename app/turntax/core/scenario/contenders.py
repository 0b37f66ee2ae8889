"""One run on each machine of a comparison. Each is a link of Run's own, resolved like any other."""

from turntax.core.memo import remembered
from turntax.core.model.run import Run, largest_context
from turntax.core.model.shape import format_of_file, usual_quant
from turntax.core.scenario import evidence
from turntax.core.scenario.filling import HAS_HOST
from turntax.core.scenario.first_format import MACHINE_RESULTS, MEASURED_RESULTS, MODEL_RESULTS
from turntax.core.scenario.held import HeldModel
from turntax.core.scenario.lineup import Choice, is_same, listed_machines, parse_table, picked_choice
from turntax.core.scenario.link import CARRIED, PRESENTATION, Link
from turntax.core.scenario.parts import SEAL, parse_part, sealed
from turntax.core.scenario.resolve import resolve
from turntax.core.scenario.trying import changed

PICK = ("device", "backend", "split", "cards", "rated", "ram")
# What a reader can type of one machine, and so says nothing of any other.
MACHINE_VALUES = (
    MACHINE_RESULTS + MEASURED_RESULTS + ("overhead", "offload", "per_stream", "Wh", "Bh", "Sh", "kh", "hostmem")
)
NOT_SHARED = set(PICK + MACHINE_VALUES + evidence.EVERY_KEY + PRESENTATION + CARRIED) - {"theme"}


class Contender:
    """A machine's run. `choice` is None for a measured machine that has no name, and `own` marks the reader's."""

    def __init__(self, choice: Choice | None, link: Link, own: bool = False) -> None:
        self.choice, self.own = choice, own
        self.setup = setup = resolve(link)
        self.run = run = Run(setup.inputs)
        self.total = run.total
        self.fits = run.first_misfit() is None
        self.low, self.high = setup.total_range(run) or (run.total, run.total)
        parts = run.parts
        self.tools = parts["trips"]
        self.prefill = parts["prefill"] + run.compactions * run.token.prefill_seconds(run.keep, run.keep)
        self.decode = run.total - self.tools - self.prefill

    def decode_rates(self) -> tuple[float, float]:
        """Its tokens/s at the first and at the last turn."""
        run, seconds = self.run, self.run.token.token_seconds
        return 1 / seconds(run.context(0)), 1 / seconds(run.context(run.turns - 1))

    def prompt_rates(self) -> tuple[float, float] | None:
        """Its prompt speed at the first and at the last turn, if it has one."""
        run, rate = self.run, self.run.token.prompt_rate
        return (rate(run.context(0)), rate(run.context(run.turns - 1))) if run.token.prefills else None

    def is_close_to(self, other: "Contender") -> bool:
        """Whether the two are too close to call: the total of one lies within the range of the other."""
        return self.low <= other.total <= self.high or other.low <= self.total <= other.high


class Contest:
    """The machines of a link that has its lineup.

    `shared` is the setup that all have in common, and `ranked` has the fastest first and those that do not fit last.
    `forced_window` is the compaction that the model's context limit imposes, or None.
    """

    def __init__(self, link: Link) -> None:
        self.is_usual_model = parse_part(link.texts.get("lineup_shape", "")).word("source") == "usual"
        self.is_measured = not self.is_usual_model and _holds_measurements(link)
        common, measured = _common_link(link), HeldModel(link) if self.is_measured else None
        self.usual_format = _usual_format(common, measured)
        common.put("quant", link.texts.get("quant", self.usual_format))
        common.put("kvquant", measured.kvquant if measured and measured.shape else link.texts.get("kvquant", ""))
        self.shared = resolve(common)
        self.run = Run(self.shared.inputs)
        self.forced_window = _forced_window(self.run)
        if self.forced_window:
            self.shared = resolve(changed(common, {"window": self.forced_window}, {}))
            self.run = Run(self.shared.inputs)
        self.link = link
        self.listed = self._contenders()
        # MicroPython's sort is not stable, so the place in the list settles a tie.
        order = sorted([(not each.fits, each.total, place) for place, each in enumerate(self.listed)])
        self.ranked = [self.listed[place] for _, _, place in order]
        self.fitting = [each for each in self.ranked if each.fits]

    def _contenders(self) -> list[Contender]:
        link, picked = self.link, picked_choice(self.link)
        machines, measured = listed_machines(link), self._measured_machine()
        if measured and not any(is_same(machine, measured) for machine in machines):
            machines = [measured] + machines
        found = []
        for machine in machines:
            own = self._on(machine[0], machine[1])
            is_picked = bool(picked and picked.key == machine[0].key)
            is_measured = bool(measured and is_same(machine, measured))
            if is_picked:
                _copy(link, own, MACHINE_VALUES + ("device", "backend", "ram", "off"))
            found.append(Contender(machine[0], self._measured(own) if is_measured else own, is_picked or is_measured))
        if self.is_measured and not measured:
            found.insert(0, Contender(None, self._unnamed(), True))
        return found

    def _measured_machine(self) -> tuple[Choice, str] | None:
        texts, picked = self.link.texts, picked_choice(self.link)
        if self.is_measured and "lineup_measured" in texts:
            return parse_table(texts["lineup_measured"])[0]
        return (picked, texts["rated"]) if self.is_measured and picked else None

    def _on(self, choice: Choice, rated: str) -> Link:
        """What all share, with one machine picked."""
        link = self.shared.link.copy()
        texts = link.texts
        texts["device"], texts["rated"] = choice.device, rated
        if choice.backend:
            texts["backend"] = choice.backend
        if choice.cards > 1:
            link.typed["cards"] = float(choice.cards)
        if choice.split != "layer":
            texts["split"] = choice.split
        if parse_part(rated).word("kind") in HAS_HOST:
            texts["ram"] = self.link.texts["lineup_ram"]
        return link

    def _measured(self, link: Link) -> Link:
        """A machine's link with the reader's measurements, which stay those of the format that was measured."""
        _copy(self.link, link, evidence.EVERY_KEY)
        quant = link.texts.get("quant", "")
        _copy(self.link, link, ("quant",))
        if link.part("measured").word("quant") == quant or HeldModel(link).quant == quant:
            return link
        return changed(link, {}, {"quant": quant})

    def _unnamed(self) -> Link:
        """The link of a measured machine that is not in the catalog. Its measurements are of the format in view."""
        link = self.shared.link.copy()
        if self.link.has_own_engine():
            link.drop("shape")
            _copy(self.link, link, MODEL_RESULTS + ("model", "quant", "device"))
        _copy(self.link, link, MACHINE_VALUES + evidence.EVERY_KEY + ("off",))
        if "measured" not in link.texts:
            evidence.bind(link)
        return link


def _copy(source: Link, target: Link, keys: tuple[str, ...]) -> None:
    """Give the target these keys as the source has them, or lacks them."""
    target.drop(*keys)
    target.typed.update({key: source.typed[key] for key in keys if key in source.typed})
    target.texts.update({key: source.texts[key] for key in keys if key in source.texts})


def _holds_measurements(link: Link) -> bool:
    """Whether a link holds measurements of its model, or the calibration that format 1 made of them."""
    if link.has_own_engine():
        return "depth" in link.typed
    aside = evidence.set_aside(link)
    return evidence.has_evidence(link) and (not aside or "lineup_measured" in link.texts)


def _forced_window(run: Run) -> float | None:
    """The model's context limit, where the run would pass it and compacting there would keep it within."""
    limit = run.inputs.get("maxctx")
    if not limit or run.largest_context <= limit:
        return None
    return limit if largest_context(dict(run.inputs, window=limit)) <= limit else None


@remembered
def _held_model(text: str) -> tuple[str, str]:
    """The `model` and the `shape` that a `lineup_shape` or a `measured_shape` stands for."""
    part, pairs = parse_part(text), text.partition(SEAL)[0].split(";")
    name = part.word("model") or part.word("name")
    return name, sealed(";".join([pair for pair in pairs if pair.partition(":")[0] not in ("model", "source")]), name)


def _common_link(link: Link) -> Link:
    """Run's link for the model and the workload, with nothing of any one machine."""
    common = link.on("run")
    common.notices = []
    common.drop(*[key for key in list(link.typed) + list(common.texts) if key in NOT_SHARED])
    texts = common.texts
    common.put("off", ",".join([key for key in link.listed("off") if key not in MACHINE_VALUES]))
    if "lineup_shape" in link.texts:  # sizes that were typed with no model picked are of some other model
        common.drop(*MODEL_RESULTS)
    if "shape" not in texts:
        texts["model"], texts["shape"] = _held_model(link.texts.get("lineup_shape") or link.texts["measured_shape"])
    return common


def _usual_format(common: Link, measured: HeldModel | None) -> str:
    """The weights' format where none is chosen: the one that was measured, else the usual one on a desktop."""
    shape = common.part("shape")
    if shape.word("quant"):  # the model is a quantised file
        return ""
    if measured and "size" in measured.file.numbers:
        return measured.file.word("quant") or format_of_file(shape.numbers, measured.file.numbers["size"], "")
    noted = measured.formats(measured.link.part("measured_on").words)[0] if measured else ""
    return noted or usual_quant(shape.numbers, "card", "cuda")
