"""The Run page's sentences."""

from turntax.core.model.run import PARTS, Run
from turntax.core.text import html
from turntax.core.text.formats import count, fixed, percent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PHRASES = {
    "trips": "Waiting for tools",
    "overhead": "The engine's overhead on each token",
    "weights": "Reading the weights",
    "offload": "Reading weights from system RAM",
    "start": "Re-reading the starting context",
    "growth": "Context growth",
    "prefill": "Prompt processing",
    "compaction": "Compacting the context",
}
WORTH_A_MENTION = 0.1  # of the run


def finding(run: Run, parts: dict[str, float], stress: str, percentage: "Callable[[float], str]") -> str:
    """What dominates the run, and what comes next if that matters. `stress` is the form for a part's tone and name."""
    largest, second = sorted(PARTS, key=lambda part: (-parts[part], part))[:2]

    def named(part: str) -> str:
        return stress.format(part, PHRASES[part])

    def share(part: str) -> str:
        return percentage(parts[part] / run.total)

    text = "%s is the largest cost (%s)" % (named(largest), share(largest))
    if largest in ("growth", "start") and run.inputs.get("kh"):
        return text + ": part of the cache does not fit the card, and every token re-reads it from system RAM."
    if largest == "growth":
        why = ": each token re-reads all that came before, so twice the turns quadruple it."
        return text + (", even with compaction." if run.compactions else why)
    if largest == "prefill" and run.token.miss:
        return text + ": the prefix cache misses %s of the context on every turn." % percent(run.token.miss)
    if second == "growth" and parts[second] >= run.total * WORTH_A_MENTION and not run.compactions:
        return "%s. %s (%s) rises with the square of the turns." % (text, named(second), share(second))
    if parts[second] >= run.total * WORTH_A_MENTION:
        return "%s. %s comes next (%s)." % (text, named(second), share(second))
    return text + "."


def crossover(run: Run) -> str:
    """When the cache overtakes the weights, with both figures."""
    found = run.crossover()
    case, turns, tokens = found.case, found.turns, found.tokens
    when, where = "never", "as the cache does not grow" if tokens is None else "as the context does not grow"
    if case == "start":
        when, where = "from the first turn", "already past %s tokens" % count(tokens or 0)
    elif case == "compacted":
        where = "as compaction keeps the context under %s tokens" % count(tokens or 0)
    elif case != "never":
        when = "%safter %s turns" % ("beyond this run: " if case == "beyond" else "", fixed(turns or 0, 1))
        where = "at %s tokens" % count(tokens or 0)
    return html.figure("crossover_turns", turns, when) + ", " + html.figure("crossover_tokens", tokens, where)
