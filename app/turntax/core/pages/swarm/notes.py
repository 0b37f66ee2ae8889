"""What qualifies the Swarm's figures. The page shows these, and the API reports the warnings."""

import math

from turntax.core.fields import FIELDS
from turntax.core.model.batch import LOST, PARKED
from turntax.core.model.flags import LLAMA_SLOTS, MIB, cache_ram
from turntax.core.model.slots import free_ram
from turntax.core.model.swarm import Engine, Swarm
from turntax.core.pages.notes import Note
from turntax.core.pages.swarm import words
from turntax.core.text import html
from turntax.core.text.formats import count, counted, duration, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.pages.swarm.answer import Answer

UPPER_BOUND = "Throughput is an upper bound: real batched steps take longer than their bytes."
MOST_HOST_CACHE = FIELDS["hostcache"].high


def swarm_notes(answer: "Answer") -> list[Note]:
    """The notes on one answer."""
    swarm, engine = answer.swarm, answer.swarm.engine
    if engine and not swarm.fits:
        return [Note(words.misfit(engine), True)]
    notes = _limit(answer)
    if engine:
        notes += _cliff(swarm, engine) + [_room(swarm, engine)] + _host_size(engine)
        notes += [Note(UPPER_BOUND, True)] if engine.batch.upper_bound else []
    if min(swarm.slots, max(swarm.agents, swarm.advised())) > LLAMA_SLOTS:
        notes.append(Note("llama.cpp allows %d slots, so these figures are for vLLM." % LLAMA_SLOTS, True))
    return notes


def _limit(answer: "Answer") -> list[Note]:
    if answer.most_agents != 0 or not answer.lowest_limit:
        return []
    text = "No count of agents keeps p95 within %s, so the advice leaves the limit out. The lowest limit is %s."
    seconds = math.ceil(answer.lowest_limit * 10) / 10
    button = html.edit_button("limit", "%.1f" % seconds, "Use the lowest") if seconds <= FIELDS["limit"].high else ""
    return [Note(text % (duration(answer.swarm.inputs["limit"]), duration(answer.lowest_limit)), True, button)]


def _room(swarm: Swarm, engine: Engine) -> Note:
    text = "%s GB for caches holds %s of %s tokens, and the %s GB host cache keeps %s more."
    slots, tokens = counted(swarm.slots, "slot"), count(engine.room.tokens(engine.context))
    parked = count(engine.cliff - engine.slots) if engine.cliff > engine.slots else "no"
    text %= (number(swarm.inputs["kvmem"]), slots, tokens, number(engine.room.host_cache), parked)
    if swarm.cache_at(swarm.agents) == PARKED:
        text += " Moving caches takes %s a turn." % duration(engine.batch.move_seconds(engine.context))
    return Note(text)


def _host_size(engine: Engine) -> list[Note]:
    spare = free_ram(engine.run.inputs)
    if engine.room.host_cache <= spare:
        return []
    return [Note("The host cache is larger than the %s GB of system RAM that is free." % number(spare), True)]


def _remedy(swarm: Swarm, engine: Engine, agents: int) -> tuple[str, str]:
    """The host cache that keeps this many agents' caches, in words, and a button for it where the RAM holds it."""
    size = math.ceil(engine.host_cache_for(agents) * 10) / 10
    mebibytes = cache_ram(size, agents - engine.slots, engine.room.parked_size(engine.context))
    if mebibytes * MIB > min(free_ram(swarm.inputs), MOST_HOST_CACHE):
        return "would take %s GB of RAM, more than the system has free." % number(mebibytes * MIB), ""
    text = "takes a host cache of %s GB: --cache-ram %d, with room to swap." % (number(size, 4), mebibytes)
    return text, html.edit_button("hostcache", "%.1f" % size, "Use that")


def _cliff(swarm: Swarm, engine: Engine) -> list[Note]:
    """Where the reader's agents are past the cliff, or the advice stops at it: the host cache that would help."""
    if swarm.cache_at(swarm.agents) == LOST:
        prefill = engine.batch.entry_seconds(engine.context, LOST)
        cost = ", which takes " + duration(prefill)
        if swarm.unpriced(swarm.agents):
            cost = ". Without a prompt speed, P, that cannot be priced, so real turns take longer"
        remedy, button = _remedy(swarm, engine, swarm.agents)
        text = "Past %s, every turn has lost its cache and prefills its whole context%s. Keeping %s caches %s"
        text %= (counted(engine.cliff, "agent"), cost, count(swarm.agents), remedy)
        return [Note(text, True, button, embedded=False)]  # the finding says that caches are lost
    more = swarm.changed({"hostcache": MOST_HOST_CACHE}).advised() if swarm.advised() == engine.cliff else 0
    if more <= engine.cliff:
        return []
    remedy, button = _remedy(swarm, engine, more)
    text = "The card could carry %s. Keeping their caches %s" % (counted(more, "agent"), remedy)
    return [Note(text, False, button, embedded=False)]
