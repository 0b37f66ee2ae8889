"""The Measure page's test of the model against the reader's latencies."""

from turntax.core.fields import DEFAULTS, FIELDS
from turntax.core.model.fit import fit_floor, fit_line, gives_slope, implied_bandwidth
from turntax.core.pages.measure.verdict import verdict
from turntax.core.pages.notes import Note
from turntax.core.scenario.evidence import SIZES, with_sizes_noted
from turntax.core.scenario.first_format import MEASURED_RESULTS
from turntax.core.scenario.held import HeldModel, with_own_sizes
from turntax.core.scenario.measuring import points_in
from turntax.core.scenario.resolve import Setup, resolve
from turntax.core.text import html
from turntax.core.text.formats import count, duration, number

LINE = ("intercept", "slope", "worst_error")
SAME_FILE = 0.15  # a typed W leaves out the embeddings, or is in GiB
# Measured times already hold any speculation.
SUPERSEDED = MEASURED_RESULTS + ("overhead", "efficiency", "draft", "accept", "draft_cost")
DECODE, PREFILL = ("overhead", "B", "Bk"), ("P", "Pc")


class Trial:
    """A link's points against the model that they were measured on, which need not be the picked one."""

    def __init__(self, setup: Setup) -> None:
        link = setup.link.without("model", "shape") if setup.aside == "model" else setup.link
        self.setup = resolve(link) if link is not setup.link else setup
        self.points = points_in(link.texts.get("points", ""))
        self.facts = link.part("measured")
        own = {key: link.typed[key] for key in SIZES if key in link.typed}
        sizes = HeldModel(link).measured_sizes() if self.points else self.setup.inputs
        self.inputs = dict(DEFAULTS, **with_own_sizes(sizes, own))
        self.inputs["tolerance"] = setup.inputs["tolerance"]
        self.unknown = [key for key in ("W", "k") if not self.setup.knows(key)]
        self.verdict = verdict(self.points, self.inputs, self.unknown)
        self.line = fit_line(self.points) if gives_slope(self.points) else None
        self.floor = fit_floor(self.points, self.inputs) if self.points and not self.unknown else None

    def figures(self) -> dict[str, float | None]:
        """The fitted line by its public names."""
        return {name: getattr(self.line, name, None) for name in LINE}

    def implied(self, point: tuple[float, float]) -> float | None:
        """The one bandwidth that gives a point, where the model is known."""
        return None if self.unknown else implied_bandwidth(point, self.inputs)

    def identity(self) -> list[Note]:
        """A note on the model that a benchmark measured: the one that it matches, or a typed W that it contradicts."""
        model, typed = self.setup.model, self.setup.link.typed
        if "size" not in self.facts.numbers:
            return []
        size, dense = self.facts.numbers["size"], self.facts.numbers.get("mixture") == 0
        read = model.sizes("", "")["W"] if model.shape and not dense else size  # at most, for an unknown mixture
        excess = typed.get("W", read) / read - 1
        if excess > SAME_FILE or (dense and excess < -SAME_FILE):
            per_token = " and reads %s GB for a token" % number(read) if read != size else ""
            text = "The file has %s GB of weights%s, which does not match your W of %s GB."
            button = html.edit_button("hand-back", ",".join(SIZES), "Use the file’s")
            return [Note(text % (number(size), per_token, number(typed["W"])), True, button)]
        if model.shape:
            cache = " and a cache at " + self.facts.word("kvquant") if self.facts.word("kvquant") else ""
            text = "The file matches %s. It was timed with %s GB of weights%s."
            return [Note(text % (model.part.word("name"), number(size), cache))]
        lacking = " but not " + " or ".join(self.unknown) if self.unknown else ""
        return [Note("The file gives %s GB of weights%s." % (number(size), lacking))]

    def table(self) -> str:
        """Each point beside both fits."""
        rows = []
        for context, seconds in self.points:
            implied = self.implied((context, seconds))
            cells = [
                count(context),
                duration(seconds),
                number(1 / seconds),
                number(implied) if implied else "needs W and k",
            ]
            off = [_signed(fit.at(context) / seconds - 1) if fit else "n/a" for fit in (self.line, self.floor)]
            rows.append(html.row(cells + off))
        text = html.table(
            ("Context", "Per token", "Tokens/s", "Implied B, GB/s", "Line's error", "One B's error"), rows
        )
        if not self.line:
            return text
        fit = tuple([html.figure(name, getattr(self.line, name)) for name in LINE])
        return text + "<p>The line is %s + %s × context, and its worst error is %s.</p>" % fit


def in_use(setup: Setup) -> Setup:
    """The setup in which Run gives the measured latencies: no typed speeds, and the typed sizes as those measured."""
    link = setup.link.without(*SUPERSEDED)
    using = resolve(with_sizes_noted(link, {key: link.typed[key] for key in SIZES if key in link.typed}))
    if using.basis == "measured" and "depth" not in using.inputs and gives_slope(points_in(link.texts["points"])):
        plain = resolve(with_sizes_noted(using.link.without("k", "F"), {"k": None, "F": None}))
        return plain if "depth" in plain.inputs else using  # the reader's k and F could not give the slope
    return using


def speeds_text(setup: Setup, real: bool) -> str:
    """What measurements set, as a sentence. Bandwidths are `real` only beside the model's own W and k."""
    keys = [key for key in (DECODE + PREFILL if real else PREFILL) if setup.origin(key) == "measured"]
    values = ["%s = %s %s" % (key, number(setup.inputs[key]), FIELDS[key].unit) for key in keys]
    sentences = (
        (values, "They set %s." % ", ".join(values)),
        ("overhead" in keys, "B is what remains beside the usual overhead."),
        ("P" in keys, "With prefill on, L means tool time alone."),
        ("steps" in setup.link.texts, "The batches give the Swarm's step costs."),
    )
    return " ".join([sentence for applies, sentence in sentences if applies])


def _signed(share: float) -> str:
    return "0%" if abs(share) < 5e-4 else ("+" if share > 0 else "") + number(share * 100, 2) + "%"
