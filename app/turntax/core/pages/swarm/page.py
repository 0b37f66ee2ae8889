"""The Swarm page: how many agents one card keeps responsive."""

import math

from turntax.core.fields import FIELDS, RUN, SWARM, SWARM_TERMS, TERMS
from turntax.core.model.decline import Decline
from turntax.core.model.flags import swarm_flags
from turntax.core.model.memory import cache_size
from turntax.core.model.run import Run
from turntax.core.model.slots import Slots
from turntax.core.model.swarm import MOST_AGENTS
from turntax.core.pages import naming, serving
from turntax.core.pages.base import Page
from turntax.core.pages.notes import Note, setup_notes
from turntax.core.pages.swarm import capacity, charts, tables, words, working
from turntax.core.pages.swarm.answer import CARRIED, Answer, answer_text, carried_figures, recommended, swarm_of
from turntax.core.pages.swarm.levers import levers
from turntax.core.pages.swarm.notes import swarm_notes
from turntax.core.plot.chart import blank
from turntax.core.text import html
from turntax.core.text.figures import response_time
from turntax.core.text.formats import count, counted, duration, fixed, number, rough_duration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from turntax.core.messages import Message, Regions, Solved
    from turntax.core.pages.base import Row
    from turntax.core.plot.chart import Chart
    from turntax.core.scenario.link import Link
    from turntax.core.scenario.resolve import Setup

LIMIT_OFFERED, SLOTS_OFFERED = 3, 4  # lone turns, and contexts
OWN = tuple([field.key for field in SWARM + SWARM_TERMS])
ENGINE = tuple([field.key for field in RUN + TERMS]) + ("per_stream",)
MODEL = " Put in your own copy of the weights, at about the same size."
BASIS = {"floor": "", "estimate": ", as estimated", "measured": ", as measured"}


class SwarmPage(Page):
    """`found` holds the simulated figures that the headline, the levers and the comparison need."""

    KEYS = OWN + tuple([field.key for field in RUN]) + ("P",)
    STAGE = ("throughput", "response")
    CHARTS = STAGE + ("capacity", "kingman")
    SIMULATED = True

    def __init__(self, setup: "Setup", message: "Message", solved: "Solved") -> None:
        super().__init__(setup, message, solved)
        self.swarm = swarm_of(setup)
        if self.swarm.engine and setup.machine and "show" not in self.link.texts:
            self.offered = ["agents", "L"]  # think follows from L here; older embeds have no machine, nor room for L
        self.simulated = simulated = solved.get("figures", {})
        self.found = carried_figures(self.link)
        self.found.update({name: simulated[name] for name in CARRIED if simulated.get(name) is not None})
        self.found.update(solved.get("others", {}))
        self.answer = Answer(self.swarm, self.found)
        self.other = Answer(swarm_of(self.pinned), self.found, "pin_") if self.pinned else None
        self.time = rough_duration if self.swarm.engine and setup.basis == "estimate" else duration
        self.decline = Decline(self.inputs, self.swarm.extra) if self.swarm.engine else None
        self.curves = charts.Curves(self.answer, self.other, self.brief)

    def figures(self) -> dict[str, float | None]:
        return self.simulated or self.swarm.figures()

    def is_pending(self) -> bool:
        return self.answer.is_pending or bool(self.other and self.other.is_pending)

    def embedded(self) -> "Link":
        link = super().embedded()
        link.put("answer", answer_text(link, self.found))
        return link

    def flags(self) -> dict[str, list[str]]:
        agents = self.answer.recommended or self.swarm.advised()
        return swarm_flags(self.swarm, agents, serving.placement_of(self.setup))

    def rows(self) -> "Iterator[Row]":
        return tables.agent_rows(self.swarm, charts.axis_end([self.swarm]))

    def derived(self) -> dict[str, float]:
        swarm = self.swarm
        if not swarm.engine:
            return {}
        rate, think = float("%.4g" % swarm.rate), float("%.4g" % swarm.think)
        return {"slots": swarm.slots, "tokens": swarm.tokens, "rate": rate, "think": think}

    def stated(self) -> list[str]:
        keys, derived = OWN + ENGINE if self.swarm.engine else OWN, self.derived()
        return [key for key in keys if key in self.inputs and key not in derived]

    def telling(self) -> "Sequence[str]":
        return OWN + ENGINE if self.swarm.engine or (self.other and self.other.swarm.engine) else OWN

    def subject(self) -> str:
        swarm = self.swarm
        if not swarm.engine:
            named = naming.chosen(self.setup)
            slots = "%s of %s tokens/s" % (counted(swarm.slots, "slot"), number(swarm.rate))
            if self.setup.model.shape and not self.setup.machine and self.setup.origin("rate") == "default":
                return "Agents take turns on %s. Pick a machine to time %s." % (slots, named)
            return "Agents take turns on " + slots + (", with %s." % named if named else ".")
        text = "Agents of up to %s tokens share %s%s."
        return text % (count(swarm.engine.context), naming.engine_words(self.setup), BASIS[self.setup.basis])

    def qualifier(self) -> str:
        return super().qualifier() if self.swarm.engine and self.swarm.fits else ""

    def in_subject(self) -> "Sequence[str]":
        return naming.described(self.setup) if self.swarm.engine else ("slots", "rate")

    def headline(self) -> str:
        said = words.Words(self.answer, self.time)
        answer, qualifier = said.headline()
        if not self.swarm.fits:
            return answer
        return "%s: %s" % (answer, qualifier) if said.out_of_reach else "Run " + answer + said.limit_words()

    def finding(self) -> str:
        return words.Words(self.answer, self.time).finding()

    def comparison(self) -> str:
        if not (self.other and self.pinned):
            return ""
        theirs, differences = words.Words(self.other, self.time).summary(), self.pinned_differences()
        if self.pinned.link.texts.get("extra") != self.link.texts.get("extra"):
            differences += (", " if differences else "") + "extra = " + self.pinned.link.texts.get("extra", "none")
        if not differences:
            return "Pinned: %s. Change an input to see the difference." % theirs
        change = words.change_from(self.other, self.answer)
        return "%s, %s. Pinned, with %s: %s." % (self.named("Here"), change, differences, theirs)

    def problems(self) -> list[str]:
        return self.swarm.problems

    def notes(self) -> list[Note]:
        return swarm_notes(self.answer) + setup_notes(self.setup)

    def stage(self) -> "Sequence[str]":
        return self.STAGE[:1] if self._shows_capacity("throughput") else self.STAGE

    def _shows_capacity(self, name: str) -> bool:
        """Where nothing fits there is no throughput, so its place shows how the room runs out."""
        return name == "capacity" or (name == "throughput" and not self.curves.answers)

    def chart(self, name: str, size: "Sequence[int]") -> "Chart":
        if name == "kingman":
            return charts.kingman_chart(self.swarm, size, self.dark)
        if not self._shows_capacity(name):
            return self.curves.chart(name, size, self.dark)
        if not self.decline:
            return blank(size, self.dark)
        return capacity.capacity_chart(self.decline, size, self.dark, self.brief)

    def chart_text(self, name: str) -> str:
        swarm = self.swarm
        if self._shows_capacity(name):
            return "Capacity by turn. " + self._decline()
        if name == "kingman":
            return "Kingman's wait by load. " + self._kingman()
        shape = "reaches %s tokens/s near" % number(swarm.ceiling) if name == "throughput" else "climbs steeply from"
        cliff = " Past %s, caches are lost." % counted(swarm.cliff, "agent") if swarm.cliff else ""
        return "By agents, %s %s the knee at %s.%s The table below has the values." % (
            name,
            shape,
            number(swarm.knee),
            cliff,
        )

    def regions(self) -> "Regions":
        swarm, engine = self.swarm, bool(self.swarm.engine)
        said = words.Words(self.answer, self.time, markup=True)
        headline = html.unbroken("<strong>%s</strong> <span>%s</span>" % said.headline())
        regions: Regions = {
            "headline": {"html": headline, "data-limited": "limit" in self.inputs},
            "finding": {"html": html.unbroken(said.finding())},
            "charts": {"data-single": self._shows_capacity("throughput")},
            "engine-inputs": {"hidden": not engine},
            "fixed-inputs": {"hidden": engine},
            "hint:L": {"text": "Tool time alone." if "P" in self.inputs else FIELDS["L"].hint},
            "engine-terms": {"hidden": not engine},
            "engine-chart": {"hidden": not engine},
        }
        article: dict[str, Callable[[], str]] = {
            "tails": lambda: tables.tails(swarm, self.simulated),
            "table": lambda: tables.figures(swarm),
            "settings": self._settings,
            "commands": lambda: serving.commands(self.setup, self.flags()),
            "regimes": lambda: tables.regimes(swarm),
            "working": lambda: html.terms(working.working(swarm)),
            "decline": self._decline,
            "kingman": lambda: html.unbroken(self._kingman()),
        }
        regions.update(self.in_view(article))
        if self.hasty and engine:
            regions["levers"] = {"html": html.CARDS_TO_COME}
        elif not (self.brief and engine):  # an engine's levers take more than a frame
            regions["levers"] = {"html": self._levers()}
        if not self.brief:
            regions.update(self._offers())
        return regions

    def _offers(self) -> "Regions":
        """A button for each optional input that is off, with a value that suits this swarm."""
        inputs, limit, memory = self.inputs, "", ""
        if "limit" not in inputs and self.swarm.fits:
            seconds = min(math.ceil(self.swarm.lone_response * LIMIT_OFFERED), FIELDS["limit"].high)
            limit = html.edit_button("limit", "%d" % seconds, "Try a limit of " + duration(seconds), True)
        if "kvmem" not in inputs:
            run = Run(inputs)
            each = cache_size(inputs, Slots(run).tokens(run.largest_context))
            size = min(int(each * SLOTS_OFFERED) + 1, FIELDS["kvmem"].high)
            memory = html.edit_button("kvmem", "%d" % size, "Try it with %s GB" % count(size), True)
        return {"offer-limit": {"html": limit}, "offer-kvmem": {"html": memory}}

    def _levers(self) -> str:
        cards = []
        for place, (change, swarm) in enumerate(levers(self.setup, self.swarm)):
            agents = words.advice(swarm, recommended(swarm, self.found, "lever%d_" % place))
            remark = "knee at %s %s" % (number(swarm.knee), html.try_button(change.query, change.label))
            cards.append(html.card(change.label, agents, remark))
        return "".join(cards)

    def _settings(self) -> str:
        swarm = self.swarm
        if not swarm.fits:
            return "Nothing yet: first make one context fit."
        text = "Cap your orchestrator at <b>%s</b>. " % words.advice(swarm, self.answer.recommended)
        if swarm.engine:
            return (
                text
                + "These start a server with the slots, the context and the caches that the figures rest on."
                + MODEL
            )
        return text + "These set the slots. Pick a model and a machine, and they size the context and the caches too."

    def _decline(self) -> str:
        return capacity.capacity_words(self.decline) if self.decline else ""

    def _kingman(self) -> str:
        swarm = self.swarm
        if not swarm.fits:
            return ""
        agents = min(max(int(swarm.target), 1), MOST_AGENTS)
        wait, exact = swarm.kingman(agents), swarm.exact(agents)[2] or 0
        if wait is None:
            return "At %s the card is full, where the formula has no finite answer." % counted(agents, "agent")
        text = "At %s (a load of %s) it predicts a wait of %s, where the exact wait is %s."
        load = fixed(swarm.utilisation(agents) or 0, 2)
        return text % (counted(agents, "agent"), load, response_time(wait), response_time(exact))


PAGE = SwarmPage
