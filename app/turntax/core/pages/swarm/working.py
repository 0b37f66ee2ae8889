"""The swarm's formulas with the reader's numbers in them, so that each figure can be checked by hand."""

from turntax.core.fields import GB
from turntax.core.model.batch import HELD, LOST, PARKED
from turntax.core.model.law import Law
from turntax.core.model.memory import cache_size
from turntax.core.model.slots import MOST_SLOTS, cache_room
from turntax.core.model.swarm import HEADROOM, Engine, Swarm
from turntax.core.pages.working import Reads, n, step
from turntax.core.text.formats import counted, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    Steps = list[tuple[str, str]]

WITH_CACHES = {HELD: "with caches in their slots", PARKED: "with caches moved", LOST: "with caches lost"}


def working(swarm: Swarm) -> "Steps":
    """Each step's name and formula, and its arithmetic."""
    engine = swarm.engine
    if not engine:
        text = "%s ÷ %s tokens/s" % (n(swarm.tokens), n(swarm.rate))
        return [step("Service time: S = tokens / rate", text, swarm.service, "s")] + _law_steps(swarm)
    if not swarm.fits:
        return _room_steps(engine) if engine.room.holds(engine.context) else []
    return _room_steps(engine) + _turn_steps(swarm, engine) + _law_steps(swarm)


def _law_steps(swarm: Swarm) -> "Steps":
    """From the service time to the knee, the target and the bounds."""
    slots, agents, service, think = n(swarm.slots), n(swarm.agents), n(swarm.service), n(swarm.think)
    knee = swarm.law(swarm.full_cache).knee
    sooner = ", but any more than %s fill the card" % n(swarm.knee) if swarm.knee < knee else ""
    steps = [step("Knee: slots · (1 + think/S)", "%s × (1 + %s ÷ %s)" % (slots, think, service), knee, "", sooner)]
    if swarm.target == HEADROOM * swarm.knee:
        steps.append(step("Target: 80% of the knee", "0.8 × " + n(swarm.knee), swarm.target))
    else:
        loads = ["min(0.8 × %s, %s)" % (n(swarm.law(cache).knee), n(most)) for cache, most in swarm.ranges[:2]]
        name = "Target: 80% of the knee with caches in their slots, or with caches moved, for as many as that holds"
        steps.append(step(name, "max(%s)" % ", ".join(loads), swarm.target))
    name = "min(agents / (S + think), slots / S)"
    text = "min(%s ÷ (%s + %s), %s ÷ %s)" % (agents, service, think, slots, service)
    if swarm.engine:
        name, text = _steady_rate(swarm.law_at(swarm.agents), swarm.agents)
    rate = swarm.throughput_bound(swarm.agents)
    turns = rate / swarm.tokens
    steps.append(step("Throughput bound: X = " + name, text, turns, "turns/s", ", or %s tokens/s" % n(rate)))
    text = "%s ÷ %s − %s" % (agents, number(turns, 9), think)  # a long think time cancels the first digits
    return steps + [step("Response bound: agents / X − think", text, swarm.response_bound(swarm.agents), "s")]


def _steady_rate(law: Law, agents: int) -> tuple[str, str]:
    """The formula and the arithmetic of the best case, where a turn's time depends on the batch."""
    low, high = law.steady_batches(agents)
    least, most = ["%s ÷ %s" % (n(b), n(law.turn_seconds(b))) if b else "0" for b in (low, high)]
    if low == high:
        return "b / S(b), for the most productive batch", least
    under, over = ["(%s + %s × %s)" % (n(b), n(law.think), rate) for b, rate in ((low, least), (high, most))]
    name = "b / S(b), which keeps b + think·X agents going; yours lie between b = %s and %s" % (n(low), n(high))
    return name, "%s + (%s − %s) × (%s − %s) ÷ (%s − %s)" % (least, most, least, n(agents), under, over, under)


def _cache(inputs: dict[str, float], tokens: float) -> str:
    """The size of one stream's cache, as arithmetic in brackets."""
    fixed = n(inputs["F"]) + " GB + " if "F" in inputs else ""
    return "(%s%s × %s GB)" % (fixed, n(tokens), n(inputs["k"] / GB))


def _room_steps(engine: Engine) -> "Steps":
    """How many caches the card and the host hold."""
    inputs, room, context = engine.run.inputs, engine.room, engine.context
    if engine.slots == MOST_SLOTS:
        return [("Slots", "The memory holds at least %s contexts, the most that this page counts." % n(MOST_SLOTS))]
    tokens = room.tokens(context)
    name = "Slots: %s over a slot's cache, which holds the largest context and a reply in steps of 256 tokens"
    memory = cache_room(inputs, inputs["kvmem"])
    fitting = memory / cache_size(inputs, tokens)
    whole = ", rounded down to " + n(engine.slots)
    if engine.slots > fitting + 1e-9:
        whole = ", and the reserve takes the rest of one"
    name = name % ("kvmem, with the offloaded layers' share in RAM," if inputs.get("kh") else "kvmem")
    steps = [step(name, "%s GB ÷ %s" % (n(memory), _cache(inputs, tokens)), fitting, "", whole)]
    if engine.slots:
        text = "%s + %s GB ÷ %s" % (n(engine.slots), n(room.host_cache), _cache(inputs, context + inputs["N"]))
        kept = engine.slots + room.host_cache / room.parked_size(context)
        name = "Cliff: slots, plus hostcache over the cache of a context and its output"
        steps.append(step(name, text, kept, "", ", rounded down to " + n(engine.cliff)))
    return steps


def _turn_steps(swarm: Swarm, engine: Engine) -> "Steps":
    """A turn's time on a full card, and in the batches that the reader's agents make."""
    inputs, batch = swarm.inputs, engine.batch
    reads, yours = Reads(inputs, batch.token.speedup), swarm.cache_at(swarm.agents)
    turns = [(b, yours) for b in sorted(set(swarm.law(yours).steady_batches(swarm.agents))) if b]
    full = (swarm.slots, swarm.full_cache)
    turns = [turn for turn in turns if turn != full] + [full]
    steps = [step("Think time: R·L", "%s × %s s" % (n(inputs["R"]), n(inputs["L"])), swarm.think, "s")]
    steps += reads.speculation() + _entry_steps(engine, reads, [cache for _, cache in turns])
    steps += [_step_of(engine, reads, b) for b in sorted(set([1] + [b for b, _ in turns]))]
    for b, cache in turns:
        entry = batch.entry_seconds(engine.context, cache)
        name = "%s %s: S(%s) = N·step" % ("Service time" if (b, cache) == full else "A turn", WITH_CACHES[cache], n(b))
        text = "%s × %s s" % (n(swarm.tokens), n(engine.step_seconds(b)))
        if entry:
            name, text = name + " + b·entry", text + " + %s × %s s" % (n(b), n(entry))
        steps.append(step(name, text, swarm.law(cache).turn_seconds(b), "s"))
    return steps


def _entry_steps(engine: Engine, reads: Reads, caches: list[str]) -> "Steps":
    """What a turn takes before its first token, for each of the places where its cache may be."""
    inputs, batch, context = engine.run.inputs, engine.batch, engine.context
    steps, prefill = [], batch.prefill_seconds(context)
    if prefill:
        new = min(batch.fresh, context)
        tokens = batch.token.prompt_tokens(context, new)
        text = "%s + %s × (%s − %s)" % (n(new), n(batch.token.miss), n(context), n(new))
        steps.append(step("A turn's prompt: max(D − N, 0), and 1 − hit of the rest", text, tokens, "tokens"))
        name = "Entry with caches in their slots: tokens%s / P" % (
            " · (1 + their mean place / Pc)" if "Pc" in inputs else ""
        )
        steps.append(step(name, reads.prefill(tokens, context), prefill, "s"))
    moved = batch.entry_seconds(context, PARKED)
    if PARKED in caches or LOST in caches:
        text = "2 × %s ÷ %s GB/s" % (_cache(inputs, context + inputs["N"]), n(batch.move_rate))
        name = "Entry with caches moved: one out and one in at Bmove" + (", and that prefill" if prefill else "")
        steps.append(step(name, text + (" + %s s" % n(prefill) if prefill else ""), moved, "s"))
    if LOST in caches and "P" in inputs:
        text = "max(%s, %s s)" % (reads.prefill(context, context), n(moved))
        name = "Entry with caches lost: the whole context's prefill, and no less than a move"
        steps.append(step(name, text, batch.entry_seconds(context, LOST), "s"))
    return steps


def _weights(engine: Engine, b: int) -> str:
    """The time to read the weights that b streams need, as arithmetic."""
    inputs, batch = engine.run.inputs, engine.batch
    offloaded = min(inputs.get("Wh", 0), inputs["W"])
    experts = min(inputs["We"], inputs["W"]) if batch.expert_seconds and b > 1 else 0
    spread = "(1 − (1 − %s)<sup>%s</sup>) ÷ %s" % (n(batch.routed), n(b), n(batch.routed))
    places = (
        (inputs["W"] - offloaded, max(experts - offloaded, 0), inputs["B"]),
        (offloaded, min(experts, offloaded), inputs.get("Bh", inputs["B"])),
    )
    terms = []
    for size, routed, rate in places:
        if routed:
            terms.append("(%s GB + %s GB × %s) ÷ %s GB/s" % (n(size - routed), n(routed), spread, n(rate)))
        elif size:
            terms.append("%s GB ÷ %s GB/s" % (n(size), n(rate)))
    return " + ".join(terms)


def _step_of(engine: Engine, reads: Reads, b: int) -> tuple[str, str]:
    """The time in which each of b streams gains a token."""
    inputs, compute = engine.run.inputs, engine.batch.compute_seconds(b)
    cache = "%s × %s ÷ %s" % (n(b), _cache(inputs, engine.context), reads.cache_rate)
    terms = [("overhead", n(inputs["overhead"]) + " s")] if inputs.get("overhead") else []
    terms += [("weights", _weights(engine, b)), ("b caches", cache)]
    if compute:
        terms.append(("extra" if engine.batch.extra else "(b − 1)·per_stream", n(compute) + " s"))
    names, text = " + ".join([name for name, _ in terms]), " + ".join([text for _, text in terms])
    if reads.faster:
        names, text = "(%s)%s" % (names, reads.faster_name), "(%s)%s" % (text, reads.faster)
    seconds = engine.step_seconds(b)
    gain = ", %s times as productive as one stream" % number(b * engine.step_seconds(1) / seconds) if b > 1 else ""
    return step("A step with b = %s: %s" % (counted(b, "stream"), names), text, seconds * 1e3, "ms", gain)
