"""The Compare page's names and sentences."""

from turntax.core.model.memory import LIMITS, NO_CONTEXT
from turntax.core.pages.naming import BACKENDS
from turntax.core.scenario.contenders import MACHINE_VALUES, Contender
from turntax.core.text.formats import count, counted, escape, rough, rough_duration

SHORT_LIMITS = {"memory": "out of memory", "hostmem": "out of RAM", "maxctx": "past the context limit"}
WORTH_TELLING = 1.1  # a smaller ratio between two speeds explains nothing
MOSTLY = 0.5
LONGEST_FINDING = 150  # characters; 6-compare.css keeps room for so many, so that nothing below moves in a drag
NO_LESSON = ("", "", "", "")


def name(machine: Contender) -> str:
    """A machine as people write it, with any unusual backend or split."""
    choice, picked = machine.choice, machine.setup.machine
    if not (choice and picked):
        return "Your machine"
    options = [BACKENDS[choice.backend]] if choice.backend else []
    if choice.split == "tensor":
        options.append("tensor")
    return picked.name + (" (%s)" % ", ".join(options) if options else "")


def in_sentence(machine: Contender) -> str:
    """Its name after other words: the RTX 4090, your machine."""
    if not machine.choice:
        return "your machine"
    if machine.own:
        return "your " + name(machine)
    return name(machine) if machine.choice.cards > 1 else "the " + name(machine)


def opening(text: str) -> str:
    """Text that starts a sentence."""
    return text[0].upper() + text[1:]


def time(machine: Contender) -> str:
    """Its total, with no more digits than a comparison of estimates has earned."""
    return rough_duration(machine.total)


def likely(machine: Contender) -> str:
    """The 80% range of its total, with a shared unit said once; empty without one."""
    if machine.low == machine.high:
        return ""
    low, high = rough_duration(machine.low), rough_duration(machine.high)
    amount, _, unit = low.partition(" ")
    return "%s to %s" % (amount if high.endswith(" " + unit) else low, high)


def remark(machine: Contender) -> str:
    """What sets a row apart, in a few words: why it does not fit, or what it offloads and what it rests on."""
    setup, misfit = machine.setup, machine.run.first_misfit()
    if misfit:
        limit = machine.run.context_limit()
        if limit and limit[0] == NO_CONTEXT:
            return "the weights do not fit"
        return "%s at turn %s" % (SHORT_LIMITS[misfit[1]], count(misfit[0]))
    basis = "measured" if setup.basis == "measured" else "yours" if machine.own else ""
    if basis == "yours" and any(key in setup.link.typed for key in MACHINE_VALUES):
        basis = "your values"
    layers = "%s in RAM" % counted(setup.offloaded, "layer") if setup.offloaded else ""
    return ", ".join([text for text in (basis, layers) if text])


def verdict(fitting: list[Contender]) -> tuple[str, str]:
    """The answer, and the words that complete it."""
    if not fitting:
        return "No machine here", "can run it"
    best = fitting[0]
    total = "about %s for %s" % (time(best), counted(best.run.turns, "turn"))
    if len(fitting) > 1 and best.is_close_to(fitting[1]):
        return "Too close to call", "at " + total
    return name(best), ("is fastest: " if len(fitting) > 1 else "takes ") + total


def finding(ranked: list[Contender]) -> tuple[str, str]:
    """How the rest stand to the fastest, then what a look at tokens/s would miss; as plain text and as HTML."""
    fitting = [each for each in ranked if each.fits]
    text = _standing(fitting) if len(fitting) > 1 else _advice(ranked)
    before, tone, cause, after = _lesson(fitting) if len(fitting) > 1 else NO_LESSON
    if not cause or len(text + before + cause + after) > LONGEST_FINDING:
        return text, escape(text)
    text += " " + before
    return text + cause + after, '%s<b class="%s">%s</b>%s' % (escape(text), tone, cause, after)


def _advice(ranked: list[Contender]) -> str:
    """What to do where fewer than two machines can run it."""
    if not ranked:
        return "Add a machine to compare."
    if not ranked[0].fits:
        limit = ranked[0].run.context_limit()
        if limit and limit[1] == "maxctx":
            return "The run starts too near %s for compaction to help. Try a shorter context." % LIMITS["maxctx"]
        return "Try a smaller format, compaction, more system RAM or a larger machine."
    return "No other machine here can run it." if len(ranked) > 1 else "Add another machine to compare it with."


def _standing(fitting: list[Contender]) -> str:
    best, second = fitting[:2]
    close = [each for each in fitting[1:] if each.is_close_to(best)]
    if second in close:
        names = in_sentence(best), in_sentence(second)
        listed = "%s, %s and %d more" % (names + (len(close) - 1,)) if len(close) > 1 else " and ".join(names)
        return "The ranges of %s overlap widely." % listed
    doubt = "; %s is too uncertain to rule out" % in_sentence(close[0]) if close else ""
    return "Next is %s, at %s%s." % (in_sentence(second), time(second), doubt)


def upset(fitting: list[Contender]) -> tuple[Contender, Contender] | None:
    """A machine that decodes faster at first than another, yet clearly finishes later; then that other.

    The reader's own machine is tried first, and then the fastest ones.
    """
    rated = [(each, each.decode_rates()[0]) for each in fitting]
    for slow, rate in [pair for pair in rated if pair[0].own] + rated:
        for quick, lower in rated:
            if quick is slow:
                break
            if rate > lower * WORTH_TELLING and not slow.is_close_to(quick):
                return slow, quick
    return None


def _lesson(fitting: list[Contender]) -> tuple[str, str, str, str]:
    """What tokens/s alone would miss, as a sentence in pieces: its start, a colour, the cause in it, and its end."""
    pair, best, last = upset(fitting), fitting[0], fitting[-1]
    if pair:
        slow, quick = pair
        before = "%s starts with more tokens/s than %s, but loses on "
        return _loss(before % (opening(in_sentence(slow)), in_sentence(quick)), slow, quick, "decoding at depth")
    if best.tools > best.total * MOSTLY:
        after = " is %d%% of the fastest run, and no machine shortens that." % min(100 * best.tools / best.total, 99)
        return "", "trips", "Waiting for tools", after
    if last.total < best.total * WORTH_TELLING or last.is_close_to(best):
        return NO_LESSON
    before = "The slowest takes %s times as long as the fastest, and loses most on " % rough(last.total / best.total)
    return _loss(before, last, best, "decoding")


def _loss(before: str, slow: Contender, quick: Contender, decoding: str) -> tuple[str, str, str, str]:
    """A lesson that ends with where one machine loses most time to another."""
    if slow.prefill - quick.prefill > slow.decode - quick.decode:
        return before, "prefill", "prompt processing", "."
    return before, "weights", decoding, "."
