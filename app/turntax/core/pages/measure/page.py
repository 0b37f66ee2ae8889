"""The Measure page: the model against the reader's own latencies, and the reader's own agent on their machine."""

from turntax.core.fields import FIELDS
from turntax.core.model.run import Run
from turntax.core.pages.base import Page
from turntax.core.pages.measure import agent, charts
from turntax.core.pages.measure.engine import Trial, in_use, speeds_text
from turntax.core.pages.notes import Note, setup_notes
from turntax.core.plot.chart import blank
from turntax.core.scenario.evidence import SIZES
from turntax.core.text.formats import counted, escape
from turntax.core.text.pairs import typed_points

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from turntax.core.messages import LogOutcome, Message, Regions, Solved
    from turntax.core.pages.base import Row
    from turntax.core.plot.chart import Chart
    from turntax.core.scenario.resolve import Setup

HEADLINES = {
    "one-bandwidth": "One bandwidth fits",
    "two-bandwidths": "Two bandwidths",
    "line": "A straight line",
    "no-line": "No straight line",
    "steep": "No straight line",
    "falling": "A falling line",
    "too-close": "Depths too close",
    "one-depth": "One depth only",
}
BUTTON = '<a class="button%s" href="%s">%s</a>'


class MeasurePage(Page):
    """A log's answer leads where there is one; otherwise the verdict on the points does."""

    KEYS = ("W", "k", "F", "tolerance", "B", "gap")
    STAGE = ("fit", "trace")
    CHARTS = STAGE
    OFFERS = ()
    HAS_DROP_ZONE = True

    def __init__(self, setup: "Setup", message: "Message", solved: "Solved") -> None:
        super().__init__(setup, message, solved)
        self.trial = Trial(setup)
        self.points = self.trial.points
        self.logged = setup.is_logged
        self.agent = agent.as_logged(setup)
        self.run = Run(self.agent.inputs)

    def figures(self) -> dict[str, float | None]:
        return self.trial.figures()

    def rows(self) -> "Iterator[Row]":
        for point in self.points:
            implied = self.trial.implied(point)
            yield {"context_tokens": point[0], "seconds_per_token": point[1], "implied_B_GB_per_second": implied}

    def stated(self) -> list[str]:
        keys = () if self.trial.unknown else SIZES
        return [key for key in keys + ("tolerance",) if key in self.inputs] if self.points else []

    def stage(self) -> "Sequence[str]":
        return ("trace",) if self.logged and not self.points else ("fit",)

    def qualifier(self) -> str:
        return ""  # its headlines are about what was measured, whatever is picked

    def headline(self) -> str:
        if self.logged:
            return agent.headline(self.agent, self.run)
        return HEADLINES[self.trial.verdict.kind] if self.points else "No latencies yet"

    def finding(self) -> str:
        if self.logged:
            return agent.finding(self.agent, self.run)
        if not self.points:
            return "Add two or more measurements to test what the model predicts."
        return self.trial.verdict.sentences[0]

    def notes(self) -> list[Note]:
        sentences = self.trial.verdict.sentences if self.points else []
        if not self.logged:  # the first is the finding
            sentences = sentences[1:]
        notes = [Note(sentence) for sentence in sentences] + self.trial.identity() + setup_notes(self.setup)
        if self.link.part("work").numbers.get("limit_on_gaps", self.inputs["gap"]) != self.inputs["gap"]:
            notes.append(
                Note("The link holds the log's waits at another limit. Give the log again to apply this one.", True)
            )
        return notes

    def notices(self) -> list[str]:
        return ([self.trial.verdict.text] if self.points else []) + super().notices()

    def chart_text(self, name: str) -> str:
        if name == "trace":
            return "The log's context by request. The table below has its means."
        return "Time per token by context. %s The table below has the values." % self.summary()

    def chart(self, name: str, size: "Sequence[int]") -> "Chart":
        if name not in self.stage():
            return blank(size, self.dark)
        if name == "fit":
            return charts.fit_chart(self.trial, self.run, size, self.dark, not self.brief)
        trace = self.solved["log"]["trace"] if "log" in self.solved else None
        return charts.trace_chart(self.run, trace, size, self.dark)

    def regions(self) -> "Regions":
        measured = " <span>%s</span>" % counted(len(self.points), "point") if self.points and not self.logged else ""
        refused, outcome = any(notice.key == "points" for notice in self.link.notices), self.solved.get("log")
        regions: Regions = {
            "headline": {"html": "<strong>%s</strong>%s" % (self.headline(), measured), "data-long": self.logged},
            "finding": {"text": self.finding()},
            "use": {"html": self._next_steps()},
            "points": {"html": self.trial.table() if self.points else ""},
            "input:points": {"aria-invalid": str(refused).lower()},
            "series": {"html": self._series()},
            "agent": {"hidden": not self.logged},
            "replay": {"html": self._replay(outcome) if self.logged else ""},
            "workload": {"html": agent.workload_table(self.setup, outcome) if self.logged else ""},
            "hint:W": {"text": FIELDS["W"].hint if self.setup.origin("W") == "default" else "Read for each token."},
            "hint:B": {
                "text": "Your latencies give this." if self.setup.origin("B") == "measured" else FIELDS["B"].hint
            },
        }
        regions.update({"slot:" + name: {"hidden": name not in self.stage()} for name in self.STAGE})
        if not refused:  # a list with one bad line stays as typed, to be put right
            regions["input:points"]["value"] = typed_points(self.link.texts["points"]) if self.points else ""
        return regions

    def _replay(self, outcome: "LogOutcome | None") -> str:
        return agent.replayed(self.agent, outcome) + ("" if self.brief else agent.ways_to_fit(self.agent))

    def _series(self) -> str:
        """The file's series, to choose from where there are several."""
        series = self.solved.get("series")
        if not series or len(series["labels"]) == 1:
            return '<p class="quiet series">%s</p>' % escape(series["labels"][0]) if series else ""
        options = [
            '<option value="%d"%s>%s</option>'
            % (place, " selected" if place == series["chosen"] else "", escape(label))
            for place, label in enumerate(series["labels"])
        ]
        label = '<label class="labelled" for="series">Choose one of %d series</label>' % len(options)
        return label + '<select id="series" data-task="series" style="width:100%%">%s</select>' % "".join(options)

    def _next_steps(self) -> str:
        """Buttons that take what was measured to the other pages."""
        using = agent.as_logged(in_use(self.trial.setup) if self.points else self.setup)
        measured = bool(self.points) and using.basis == "measured"
        if not (measured or self.logged):
            usable = self.points and self.trial.verdict.usable and not using.aside
            return "<p>These times fit no engine with this model. Check their unit, W and k.</p>" if usable else ""
        label = "Use these in Run" if measured else "Open in Run"
        buttons = BUTTON % (" primary", escape(self.href("run", using.link)), label)
        if self.logged and not using.has_engine:
            buttons = '<button type="button" class="primary" data-opens="picker">Pick a machine</button>'
        elif self.logged:
            buttons += BUTTON % ("", escape(self.href("swarm", agent.swarm_link(using))), "Open in Swarm")
        speeds = speeds_text(using, not self.trial.unknown) if measured else ""
        return '<div class="buttons">%s</div><p class="quiet">%s</p>' % (buttons, speeds)


PAGE = MeasurePage
