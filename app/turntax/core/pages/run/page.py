"""The Run page: how long one agent's run takes, and what would shorten it."""

from turntax.core.fields import FIELDS, MACHINE, RUN, TERMS
from turntax.core.model.run import NOISE, PARTS, Run, floor_run
from turntax.core.pages import naming
from turntax.core.pages.base import Page
from turntax.core.pages.fitting import misfit_words, whose_limit
from turntax.core.pages.notes import Note, setup_notes
from turntax.core.pages.run import advice, charts, levers, words
from turntax.core.pages.run.features import features
from turntax.core.pages.run.remarks import plea_for_machine, remarks
from turntax.core.pages.run.working import working
from turntax.core.scenario.levers import Lever, half_turns, ranked, scaling
from turntax.core.text import html
from turntax.core.text.formats import count, counted, duration, escape, number, rough_duration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from turntax.core.messages import Message, Regions, Solved
    from turntax.core.plot.chart import Chart
    from turntax.core.scenario.resolve import Setup

TABLE = ("itl_first", "itl_last", "rate_first", "decode_first", "turn_first", "turn_last", "growth_share")
WITH_A_PICK = ("rate_low", "rate_high", "prefill_first", "floor", "offloaded")
BASIS = {"floor": "at best: a floor", "estimate": "an estimate", "measured": "as measured"}
MORE_LABELS = 50  # pixels; an estimate has more parts to name
PICK = ' <button type="button" class="plain whole-page" data-opens="picker">Pick yours</button>'
CACHE_APART = "The cache is read at Bk = %s GB/s."


class RunPage(Page):
    """With nothing picked or measured, it is the reference's simple page."""

    KEYS = tuple([field.key for field in RUN + TERMS + MACHINE if field.key != "cards"]) + ("efficiency",)
    STAGE = ("clock",)
    CHARTS = ("clock", "context")

    def __init__(self, setup: "Setup", message: "Message", solved: "Solved") -> None:
        super().__init__(setup, message, solved)
        self.run = run = Run(self.inputs)
        self.parts = run.parts
        self.misfit = run.first_misfit()
        self.other = Run(self.pinned.inputs) if self.pinned else None
        self.picked = bool(setup.machine or setup.model.shape or setup.measured)
        self.time = rough_duration if setup.basis == "estimate" else duration
        self.wording = levers.Wording(run.total, self.time, setup.basis == "measured" and "overhead" not in self.inputs)
        self._halves: list[Lever] = []
        fastest = max(self.inputs["B"], self.inputs.get("Bk", 0))
        self.floor = floor_run(self.inputs, setup.machine.peak if setup.machine else fastest)
        self.range = setup.total_range(run)

    def halves(self) -> list[Lever]:
        """The run with half the weights, and with half the turns. They are worked out on first use."""
        if not self._halves:
            changes = scaling(self.setup, "half_weights"), half_turns(self.setup)
            self._halves = [Lever(change, self.setup, self.run.total) for change in changes]
        return self._halves

    def figures(self) -> dict[str, float | None]:
        return dict(self.own_figures(), **{lever.name: lever.total for lever in self.halves()})

    def own_figures(self) -> dict[str, float | None]:
        """The figures of this very run, without those of its halves."""
        run, setup = self.run, self.setup
        figures = run.figures()
        rate = figures["rate_first"] or 0
        fastest = max(run.token.speedup / self.floor.token.token_seconds(self.inputs["C0"]), rate)
        fast, slow = setup.spread(self.inputs["C0"], False), setup.spread(self.inputs["C0"], True)
        figures["rate_low"] = rate / slow[0] if slow else None
        figures["rate_high"] = min(rate * fast[0], fastest) if fast else None
        figures["total_low"], figures["total_high"] = self.range or (None, None)
        figures["floor"], figures["offloaded"] = self.floor.total, setup.offloaded
        if "budget" in self.inputs:
            figures["budget_turns"] = run.turns_within(self.inputs["budget"])
        if run.context_limit():
            figures["misfit_turn"] = self.misfit[0] if self.misfit else None
        return figures

    def levers(self) -> list[Lever]:
        """The changes to the run, best first. Where it does not fit, the ways that make it fit lead."""
        return self._after(self._remedies())

    def _remedies(self) -> list[Lever]:
        if not self.misfit:
            return []
        from turntax.core.scenario.remedies import remedies  # most runs fit

        return remedies(self.setup)

    def _after(self, ways: list[Lever]) -> list[Lever]:
        """These ways to make the run fit, then the other levers by their saving."""
        best = self.solved.get("best_window")
        by_saving = ranked(self.setup, best[0] if best else None)
        if not self.misfit:
            return by_saving
        rest = [lever for lever in by_saving if lever.name not in [way.name for way in ways]]
        return ways + [lever for lever in rest if lever.fits] + [lever for lever in rest if not lever.fits]

    def rows(self) -> "Iterator[dict[str, float]]":
        from turntax.core.model.turns import turn_rows

        return turn_rows(self.inputs)

    def flags(self) -> dict[str, list[str]]:
        from turntax.core.model.flags import run_flags
        from turntax.core.pages.serving import placement_of

        return run_flags(self.run, placement_of(self.setup))

    def subject(self) -> str:
        return "%s, with %s." % (naming.workload_words(self.run), naming.engine_words(self.setup))

    def in_subject(self) -> "Sequence[str]":
        return ("T", "C0", "D") + naming.described(self.setup)

    def qualifier(self) -> str:
        if self.misfit:
            return ""
        likely = ": likely %s to %s" % (self.time(self.range[0]), self.time(self.range[1])) if self.range else ""
        return BASIS[self.setup.basis] + likely

    def least_chart_height(self) -> int:
        return super().least_chart_height() + (MORE_LABELS if self.setup.machine else 0)

    def headline(self) -> str:
        if self.misfit:
            return "Turn %s does not fit" % count(self.misfit[0])
        about = "About " if self.setup.basis == "estimate" else ""
        return "%s%s for %s" % (about, self.time(self.run.total), counted(self.run.turns, "turn"))

    def finding(self) -> str:
        return self._finding("{1}", "")

    def _finding(self, stress: str, pick_button: str) -> str:
        """Why the run does not fit, a plea for a machine, or what dominates it. `stress` is as in words.finding."""
        if self.misfit:
            return misfit_words(self.run)[1] + whose_limit(self.run)
        plea = plea_for_machine(self.setup)
        return plea + pick_button if plea else words.finding(self.run, self.parts, stress, self.wording.share)

    def comparison(self) -> str:
        other = self.other
        if not other:
            return ""
        differences, gain = self.pinned_differences(), other.total - self.run.total
        theirs = "does not fit" if other.first_misfit() else self.time(other.total)
        if not differences:
            return "Pinned: %s. Change an input to see the difference." % theirs
        share = self.wording.share(abs(gain) / other.total)
        verdict = "is %s %s (%s)" % (self.time(abs(gain)), "shorter" if gain > 0 else "longer", share)
        if self.misfit or other.first_misfit():
            verdict = "does not fit" if self.misfit else "fits"
        elif abs(gain) <= other.total * NOISE:
            verdict = "is just as long"
        pinned = "The pinned run, with %s, does not fit." % differences
        if not other.first_misfit():
            pinned = "Pinned: %s with %s." % (theirs, differences)
        return "%s %s. %s" % (self.named("This run"), verdict, pinned)

    def problems(self) -> list[str]:
        return self.run.problems

    def wants_catalog(self) -> bool:
        # For a published figure, which an embed does not show.
        return bool(self.setup.machine and self.setup.model.shape) and "embed" not in self.link.texts

    def notes(self) -> list[Note]:
        notes = [Note(misfit_words(self.run)[0] + " Its times are given as if it did.", True)] if self.misfit else []
        notes += setup_notes(self.setup) + remarks(self.setup, self.run)
        if self.setup.machine:
            from turntax.core.pages.run.facts import published

            notes += published(self.setup)
        return notes

    def chart(self, name: str, size: "Sequence[int]") -> "Chart":
        if name == "context":
            return charts.context_chart(self.run, self.other, size, self.dark, not self.brief)
        clock = charts.Clock(self.run, self.other, self.time, None if self.misfit else self.range)
        if self.setup.machine:
            clock.dashed = ("Floor", "Floor"), self.floor
        else:
            lighter, shorter = self.halves()
            clock.dashed, clock.half = (("Half the weights", "½ weights"), lighter.run), shorter.run
        return clock.chart(size, self.dark, not self.brief)

    def chart_text(self, name: str) -> str:
        run = self.run
        if name == "context":
            text = "Context by turn: %s tokens at first, %s at most, with %s."
            return text % (count(run.context(0)), count(run.largest_context), counted(run.compactions, "compaction"))
        parts = ["%s %s" % (charts.NAMES[part], self.time(self.parts[part])) for part in PARTS if self.parts[part]]
        return "Wall clock by turn. %s. Its parts: %s." % (self.headline(), ", ".join(parts))

    def regions(self) -> "Regions":
        inputs, plain = self.inputs, not (self.picked or self.misfit)
        regions: Regions = {
            "headline": {"html": self._headline(), "data-basis": self.setup.basis},
            "finding": {"html": self._finding(html.STRESS, PICK)},
            "hint:B": {"text": CACHE_APART % number(inputs["Bk"]) if "Bk" in inputs else FIELDS["B"].hint},
            "hint:L": {"text": "Tool time alone." if "P" in inputs else FIELDS["L"].hint},
            "hint:W": {"text": "Read for each token." if self.picked else FIELDS["W"].hint},
        }
        regions.update(self._facts())
        if not self.brief:
            regions.update(features(self.setup, self.run))
            regions.update(self._serving())
        if self.hasty:
            regions.update(advice.to_come())
        elif not self.brief or (plain and self.draws("ranking")):  # a picked machine's levers take more than a frame
            regions.update(self._advice(plain))
        if plain:
            regions["levers"] = {"html": levers.two_levers(self.halves(), self.wording), "class": "cards"}
        article: dict[str, Callable[[], str]] = {
            "table": self._table,
            "compaction": lambda: advice.compaction(self.run, self.solved, self.wording),
            "working": lambda: html.terms(working(self.run, self.parts)),
        }
        regions.update(self.in_view(article))
        return regions

    def _headline(self) -> str:
        if self.misfit:
            return "<strong>Turn %s does not fit</strong>" % html.figure("misfit_turn", self.misfit[0])
        total = html.figure("total", self.run.total, self.time(self.run.total), "strong")
        basis = BASIS[self.setup.basis]
        if self.range:
            low, high = [html.figure(name, s, self.time(s)) for name, s in zip(("total_low", "total_high"), self.range)]
            basis += ": likely %s to %s" % (low, high)
        return "%s <span>for %s, %s</span>" % (total, counted(self.run.turns, "turn"), basis)

    def _facts(self) -> "Regions":
        setup, speeds, bar = self.setup, "", ""
        if self.picked or "memory" in self.inputs:
            from turntax.core.pages.run import facts  # the reference's simple page has none

            speeds = facts.speeds(setup, self.run, self.own_figures()) if self.picked else ""
            bar = facts.memory_bar(setup, self.run)
        return {
            "speeds": {"html": speeds},
            "memory": {"html": bar},
            "engine": {"open": not self.picked or "embed" in self.link.texts, "data-picked": self.picked},
            "own-speeds": {"hidden": not (self.picked or "tg" in self.inputs or "pp" in self.inputs)},
            "offloading": {"hidden": not (setup.machine and setup.machine.has_host and setup.model.shape)},
        }

    def _advice(self, plain: bool) -> "Regions":
        ways = self._remedies()
        every = self._after(ways)
        regions = advice.ranking(every, self.wording, bool(self.misfit), plain, self._spare_memory())
        if self.misfit:
            cards = advice.ways_to_fit(ways, every, self.wording, self.misfit[1])
            regions["levers"] = {"html": cards, "class": "cards three"}
        elif not plain:
            regions["levers"] = {"html": advice.savings(every, self.wording), "class": "cards three"}
        return regions

    def _serving(self) -> "Regions":
        markup = ""
        if self.setup.machine and self.setup.model.shape and not self.misfit:
            from turntax.core.pages.serving import commands

            markup = commands(self.setup, self.flags())
        return {"serving": {"hidden": not markup}, "commands": {"html": markup}}

    def _table(self) -> str:
        figures = self.figures()
        names = TABLE + (tuple([name for name in WITH_A_PICK if figures[name]]) if self.picked else ())
        names += ("half_weights", "half_turns") if self.picked or self.misfit else ()
        if self.misfit:
            names += ("total",) + (("total_low", "total_high") if self.range else ())
        crossover = html.row(("Cache overtakes the weights", words.crossover(self.run)))
        return html.table(("Quantity", "Value"), html.figure_rows(figures, names) + [crossover])

    def _spare_memory(self) -> str:
        """The offer of what the weights leave free to the Swarm."""
        if self.misfit or "kvmem" not in self.inputs or "memory" not in self.inputs:
            return ""
        form = '<p>The weights leave %s GB for caches. <a href="%s">See how many agents that carries.</a></p>'
        return form % (number(self.setup.spare_memory), escape(self.href("swarm")))


PAGE = RunPage
