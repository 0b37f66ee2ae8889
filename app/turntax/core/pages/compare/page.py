"""The Compare page: which machine finishes this agent's run first."""

from turntax.core.model.backends import runs_format
from turntax.core.pages import naming
from turntax.core.pages.base import Page
from turntax.core.pages.compare import table, words
from turntax.core.pages.compare.chart import bar_chart, least_height
from turntax.core.pages.notes import Note, setup_notes
from turntax.core.scenario.contenders import Contender, Contest
from turntax.core.scenario.evidence import has_evidence
from turntax.core.scenario.lineup import with_lineup
from turntax.core.scenario.resolve import resolve
from turntax.core.text import html
from turntax.core.text.formats import count, counted, escape, format_name, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from turntax.core.messages import Message, Regions, Solved
    from turntax.core.pages.base import Row
    from turntax.core.plot.chart import Chart
    from turntax.core.scenario.resolve import Setup

ID_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789-."
SHARED_TERMS = ("draft", "accept", "draft_cost", "W", "k", "F", "maxctx")  # typed on Run, and the same on every machine


class ComparePage(Page):
    """Every machine runs the same model, in the same formats, through the same turns."""

    KEYS = ("T", "C0", "D", "N", "R", "L", "hit", "window", "keep", "summary")
    OFFERS = ("model",)
    STAGE = CHARTS = ("machines",)

    def __init__(self, setup: "Setup", message: "Message", solved: "Solved") -> None:
        super().__init__(setup, message, solved)
        self.link = with_lineup(setup.link)
        self.contest = contest = Contest(self.link)
        self.ranked, self.fitting = contest.ranked, contest.fitting
        self.model = naming.model_name(contest.shared)
        self.basis = self.fitting[0].setup.basis if self.fitting else "estimate"

    def figures(self) -> dict[str, float | None]:
        best = table.record(self.fitting[0]) if self.fitting else {}
        return {name: best.get(name) for name in ("total", "total_low", "total_high")}

    def records(self) -> "list[dict[str, Any]]":
        return [table.record(machine) for machine in self.ranked]

    def rows(self) -> "Iterator[Row]":
        for row in self.records():
            # A link can bring names of its own, so only what looks like an id of the catalog is written.
            for key in ("device", "backend"):
                if not row[key] or row[key].startswith("-") or row[key].strip(ID_LETTERS):
                    row[key] = None
            row["fits"], row["link"] = int(row["fits"]), self.message.get("address", "") + row["link"]
            del row["name"]
            yield row

    def names(self, setup: "Setup") -> str:
        cache = self.contest.shared.model.kvquant
        return self.model + (", cache at " + cache if cache else "")

    def chosen(self) -> str:
        return "%s on %s" % (self.model, counted(len(self.ranked), "machine"))

    def picker(self, find: dict[str, str]) -> "Regions":
        from turntax.core.pages.compare.choosing import picker  # only once it is open

        return picker(self.contest, find)

    def subject(self) -> str:
        return "%s, with %s." % (naming.workload_words(self.contest.run), self.names(self.setup))

    def in_subject(self) -> "Sequence[str]":
        return ("T", "C0", "D", "window") if self.contest.forced_window else ("T", "C0", "D")

    def qualifier(self) -> str:
        likely = words.likely(self.fitting[0]) if self.fitting else ""
        return "an estimate: likely " + likely if likely else ""

    def headline(self) -> str:
        return " ".join(words.verdict(self.fitting))

    def finding(self) -> str:
        return words.finding(self.ranked)[0]

    def caption(self, leave_out: "Sequence[str]" = ()) -> str:
        shared, window = self.contest.shared, self.contest.forced_window
        terms = [html.assignment(key, shared.inputs[key]) for key in SHARED_TERMS if key in shared.link.typed]
        if window:
            terms.append("compacted at the model’s limit of %s tokens" % count(window))
            leave_out = tuple(leave_out) + ("window",)
        return " · ".join([super().caption(leave_out)] + terms)

    def problems(self) -> list[str]:
        return self.contest.run.problems

    def notes(self) -> list[Note]:
        own = [machine for machine in self.ranked if machine.own]
        return self._on_the_link(own) + self._on_measurements(own) + self._on_the_run() + self._on_the_model()

    def _on_the_link(self, own: list[Contender]) -> list[Note]:
        """What Run would remark on for the reader's own machine, or else for what all machines share."""
        if self.setup.aside == "model":
            return setup_notes(self.setup)
        setup = own[0].setup if own else self.contest.shared
        # A window that the model's limit forces is not the reader's own.
        return setup_notes(resolve(setup.link.without("window")) if self.contest.forced_window else setup)

    def _on_measurements(self, own: list[Contender]) -> list[Note]:
        if self.contest.is_usual_model and (has_evidence(self.link) or "depth" in self.link.typed):
            return [Note("Pick the model that you measured, and your machine takes part as measured.", True)]
        text = "%s has no prompt speed, so its bar leaves prefill out and is too short. Give it one on Run."
        return [Note(text % words.opening(words.in_sentence(each)), True) for each in own if not each.prompt_rates()]

    def _on_the_run(self) -> list[Note]:
        contest, notes = self.contest, []
        if contest.forced_window:
            text = "The run would pass the model’s limit of %s tokens, so every machine compacts there, %s."
            times = "once" if contest.run.compactions == 1 else count(contest.run.compactions) + " times"
            notes.append(Note(text % (count(contest.forced_window), times)))
        if contest.run.token.speedup != 1:
            text = "Speculative decoding, set on Run, makes every machine decode %s times as fast."
            notes.append(Note(text % number(contest.run.token.speedup, 2)))
        return notes

    def _on_the_model(self) -> list[Note]:
        quant = self.contest.shared.model.quant
        if all(runs_format(each.setup.machine.backend, quant) for each in self.fitting if each.setup.machine):
            return []
        text = "Not every machine here loads %s. Those that do not are timed with weights of the same size."
        return [Note(text % format_name(quant))]

    def chart(self, name: str, size: "Sequence[int]") -> "Chart":
        return bar_chart(self.ranked, size, self.dark, not self.brief)

    def least_chart_height(self) -> int:
        return least_height(max(len(self.ranked), 3))

    def chart_text(self, name: str) -> str:
        bars = [words.name(each) + " " + (words.time(each) if each.fits else "does not fit") for each in self.ranked]
        return "The whole run on each machine, fastest first: %s." % ("; ".join(bars) or "none")

    def regions(self) -> "Regions":
        answer, rest = words.verdict(self.fitting)
        rest = html.figure("total", self.fitting[0].total, html.unbroken(rest)) if self.fitting else rest
        regions: Regions = {
            "headline": {"html": "<strong>%s</strong> <span>%s</span>" % (escape(answer), rest)},
            "finding": {"html": html.unbroken(words.finding(self.ranked)[1]).replace(" × ", "\u00a0×\u00a0")},
        }
        if self.draws("table"):
            regions["table"] = {"html": table.table(self.ranked, not self.brief)}
        if not self.brief:
            regions["assumed"] = {"text": self._assumed()}
            regions["hint:L"] = {"text": "Tool time alone."}
        return regions

    def _assumed(self) -> str:
        """What the page chose where the reader has not."""
        contest, sentences = self.contest, []
        if contest.is_usual_model:
            sentences.append("Until you pick a model, this is %s." % contest.shared.model.part.word("name"))
        if contest.shared.model.quant and "quant" not in self.link.texts:
            why = "that you measured" if contest.is_measured else "that most people run on a desktop"
            sentences.append("%s is the format %s." % (format_name(contest.shared.model.quant), why))
        hosted = [
            each.setup.inputs["hostmem"] for each in self.ranked if "hostmem" in each.setup.inputs and not each.own
        ]
        if hosted:
            sentences.append("A card offloads what it cannot hold to system RAM, up to %s GB." % number(hosted[0], 2))
        return " ".join(sentences)


PAGE = ComparePage
