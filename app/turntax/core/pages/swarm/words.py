"""The Swarm's headline, finding and comparison."""

from turntax.core.model.batch import LOST
from turntax.core.model.decline import Decline
from turntax.core.model.swarm import MOST_AGENTS, Engine, Swarm
from turntax.core.pages.fitting import misfit_words
from turntax.core.text import html
from turntax.core.text.formats import count, counted, duration, number, percent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from turntax.core.pages.swarm.answer import Answer


def advice(swarm: Swarm, recommended: int | None) -> str:
    """The agents to run. While the simulation, which can lower it, is pending, that is an upper limit."""
    return "up to " + counted(swarm.advised(), "agent") if recommended is None else counted(recommended, "agent")


def misfit(engine: Engine) -> str:
    """Why not even one context fits: in Run's words, unless only `kvmem` is too small."""
    inputs = engine.run.inputs
    if engine.run.first_misfit():
        return " ".join(misfit_words(engine.run))
    text = "Turn %s does not fit the %s GB for caches, with its reply."
    return text % (count(Decline(inputs).first_misfit() or 1), number(inputs["kvmem"]))


class Words:
    """An answer in sentences, with times written by `time`. As `markup`, its figures and what is pending are HTML."""

    def __init__(self, answer: "Answer", time: "Callable[[float], str]", markup: bool = False) -> None:
        self.answer, self.swarm = answer, answer.swarm
        self.time = time
        self.markup = markup
        self.limit = answer.swarm.inputs.get("limit")
        self.out_of_reach = answer.most_agents == 0 and answer.swarm.fits

    def _figure(self, name: str, value: float | None, text: str) -> str:
        return html.figure(name, value, html.unbroken(text)) if self.markup else text

    def _advice(self) -> str:
        return self._figure("recommended", self.answer.recommended, advice(self.swarm, self.answer.recommended))

    def headline(self) -> tuple[str, str]:
        """The answer in a few words, and what qualifies it."""
        if not self.swarm.fits:
            return self._figure("recommended", 0, "No agent fits"), ""
        if not self.out_of_reach:
            return self._advice(), "to run at once" + self.limit_words()
        lowest = self._figure("lowest_limit", self.answer.lowest_limit, duration(self.answer.lowest_limit or 0))
        remedy = "no count meets %s; the lowest limit is %s" % (duration(self.limit or 0), lowest)
        return self._figure("most_agents", 0, "Out of reach"), remedy

    def limit_words(self) -> str:
        """The limit's own answer, to follow the advice."""
        most = self.answer.most_agents
        if self.limit is None:
            return ""
        if most is None:
            return "; limit pending"
        agents = self._figure("most_agents", most, count(most))
        return "; p95 stays within %s with up to %s" % (duration(self.limit), agents)

    def finding(self) -> str:
        """Why that is the advice, and how the reader's own count fares."""
        if self.swarm.engine and not self.swarm.fits:
            return misfit(self.swarm.engine)
        text = self._reason() + " " + self._yours()
        return text + " " + html.PENDING if self.markup and self.answer.is_pending else text

    def _reason(self) -> str:
        swarm, agents = self.swarm, self.answer.recommended
        if self.out_of_reach:
            return "Even a lone agent misses that p95. Without the limit, run %s." % self._advice()
        full = "The card is full at " + counted(swarm.knee, "agent")
        if agents is None:
            return "%s; %s may allow fewer." % (full, "the limit" if self.limit else "waves")
        if agents == MOST_AGENTS:
            return "%s, and this page counts no further than %s." % (full, count(MOST_AGENTS))
        if self.limit and agents == self.answer.most_agents and not swarm.unpriced(agents + 1):
            return "%s would take p95 past the limit." % counted(agents + 1, "agent")
        if agents == swarm.cliff:
            return "That is as many caches as the card and the host cache keep."
        if agents < swarm.whole_target:
            waves = "in waves, " if agents < swarm.advised() else ""
            return "%s, but %s%s would double a lone agent's response." % (full, waves, count(agents + 1))
        if agents == swarm.slots > swarm.target or swarm.target < 1:
            return "%s, and %s." % (full, "has no room for a second" if agents == 1 else "each has a slot of its own")
        return "%s, and the advice leaves at least a fifth spare." % full

    def response(self) -> str:
        """The mean response. Turns less varied than exponential ones lie between the bound and the exact mean."""
        answer, swarm = self.answer, self.swarm
        least = "at least " if swarm.unpriced(swarm.agents) else ""
        if answer.response is not None:
            return least + self.time(answer.response)
        low, high = self.time(swarm.response_bound(swarm.agents) or 0), self.time(answer.exact_response)
        if swarm.is_bursty():
            return "%s%s (bursts are pending)" % (least, high)
        return least + low if least or low == high else "%s to %s" % (low, high)

    def _yours(self) -> str:
        swarm = self.swarm
        if swarm.agents == 1:
            return "Your one agent's turn takes %s." % self.response()
        lost = " caches are lost and" if swarm.cache_at(swarm.agents) == LOST else ""
        text = "With your %s,%s a turn takes %s, against %s alone."
        return text % (count(swarm.agents), lost, self.response(), self.time(swarm.lone_response))

    def summary(self) -> str:
        """The advice and the response in a few words."""
        if not self.swarm.fits:
            return "no agent fits"
        return "run %s, %s a turn" % (advice(self.swarm, self.answer.recommended), self.response())


def _advice_change(ours: "Answer", theirs: "Answer") -> str:
    if ours.recommended is None or theirs.recommended is None:
        return "the advice is pending"
    gain = ours.recommended - theirs.recommended
    if not gain:
        return "the advice is the same"
    return "the advice is %s %s" % (counted(abs(gain), "agent"), "more" if gain > 0 else "fewer")


def _response_change(ours: "Answer", theirs: "Answer") -> str:
    if any(each.response is None and each.swarm.is_bursty() for each in (ours, theirs)):
        return "the response is pending"
    now, before = ours.exact_response, theirs.exact_response
    if (ours.response and theirs.response) or ours.swarm.is_bursty() or theirs.swarm.is_bursty():
        now, before = ours.response or now, theirs.response or before
    if abs(now - before) <= before * 5e-4:
        return "a turn is as long"
    if now > 3 * before:
        return "a turn is %s times as long" % number(now / before, 2)
    change = "longer" if now > before else "shorter"
    return "a turn is %s %s (%s)" % (duration(abs(now - before)), change, percent(abs(now - before) / before))


def change_from(theirs: "Answer", ours: "Answer") -> str:
    """How the advice and the response differ from the pinned ones."""
    if not (ours.swarm.fits and theirs.swarm.fits):
        return "the agents fit" if ours.swarm.fits else "no agent fits"
    return "%s, and %s" % (_advice_change(ours, theirs), _response_change(ours, theirs))
