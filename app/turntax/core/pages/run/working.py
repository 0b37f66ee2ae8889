"""The run's formulas with the reader's numbers in them, so that each figure can be checked by hand."""

from turntax.core.model.run import PARTS, Run
from turntax.core.model.stretch import turns_up_to
from turntax.core.pages.working import Reads, n, step
from turntax.core.text.formats import counted, duration

FLAT_NAMES = {"overhead": "Overhead", "offload": "Weights in system RAM"}
ALWAYS_WORKED = ("trips", "weights", "start", "growth")

TYPE_CHECKING = False
if TYPE_CHECKING:
    Steps = list[tuple[str, str]]
    Stretches = list[tuple[int, int, float]]  # how many there are of each, its turns, and its first context


def working(run: Run, parts: dict[str, float]) -> "Steps":
    """Each step's name and formula, and its arithmetic."""
    inputs, reads = run.inputs, Reads(run.inputs, run.token.speedup)
    steps = reads.speculation()
    for name, symbol, j in (("turn 1", "C0", 0), ("the last turn", "C", run.turns - 1))[: run.turns]:
        name = "One token at %s: %s" % (name, reads.token_name(reads.weights_name, reads.cache_name(symbol)))
        latency = run.token.token_seconds(run.context(j)) * 1e3
        steps.append(step(name, reads.token(reads.weights, reads.cache(run.context(j))), latency, "ms"))
    trips = "%s × %s × %s s" % (n(run.turns), n(inputs["R"]), n(inputs["L"]))
    weights = "%s × %s × %s ÷ %s%s" % (n(run.turns), n(inputs["N"]), reads.weights, reads.rate, reads.faster)
    steps.append(step("Round trips: T·R·L", trips, parts["trips"], "s"))
    steps.append(
        step("Weights: T·N·%s / B%s" % (reads.weights_name, reads.faster_name), weights, parts["weights"], "s")
    )
    for part, name, text in reads.flat:
        text = "%s × %s × %s%s" % (n(run.turns), n(inputs["N"]), text, reads.faster)
        steps.append(step("%s: T·N·%s%s" % (FLAT_NAMES[part], name, reads.faster_name), text, parts[part], "s"))
    steps += _cache_steps(run, reads, parts)
    if parts["prefill"]:
        steps += _prefill_steps(run, parts["prefill"])
    if parts["compaction"]:
        steps += _compaction_steps(run, reads, parts["compaction"])
    addition = " + ".join([n(parts[part]) for part in PARTS if parts[part] or part in ALWAYS_WORKED])
    steps.append(step("The whole run", addition, run.total, "s", ", or " + duration(run.total)))
    return steps + _crossover_steps(run, reads)


def _stretches(run: Run) -> "Stretches":
    """The opening, the whole cycles and the remainder."""
    if not run.compactions:
        return [(1, run.turns, run.opening.base)]
    cycles, rest = divmod(run.turns - run.opening.turns, run.cycle.turns)
    rows = [(1, run.opening.turns, run.opening.base), (cycles, run.cycle.turns, run.keep), (1, rest, run.keep)]
    return [(repeats, turns, first) for repeats, turns, first in rows if repeats and turns]


def _times(repeats: int, turns: int) -> str:
    return n(turns) if repeats == 1 else "%s × %s" % (n(repeats), n(turns))


def _summed(stretches: "Stretches", rise: float) -> tuple[str, float]:
    """The sum of every context in these stretches: each one's turns times the mean of its first and last."""
    terms, total = [], 0.0
    for repeats, turns, first in stretches:
        if turns:
            last = first + (turns - 1) * rise
            terms.append("%s × (%s + %s) ÷ 2" % (_times(repeats, turns), n(first), n(last)))
            total += repeats * turns * (first + last) / 2
    return " + ".join(terms) or "0", total


def _cache_steps(run: Run, reads: Reads, parts: dict[str, float]) -> "Steps":
    """The starting context and its growth."""
    start, rise, turns, output = run.inputs["C0"], run.inputs["D"], n(run.turns), n(run.inputs["N"])
    per, per_name = " ÷ " + reads.cache_rate + reads.faster, " / " + reads.cache_rate_name + reads.faster_name
    steps, level, level_name = [], start, "C0"
    growth_name = "T(T − 1)/2 · N·D·k"
    growth = "%s × %s ÷ 2 × %s × %s × %s" % (turns, n(run.turns - 1), output, n(rise), reads.k)
    if run.compactions:
        stretches = _stretches(run)
        lengths = " + ".join([_times(repeats, length) for repeats, length, _ in stretches])
        name = "Stretches: the context rises by D to the window, then starts again from " + n(run.keep)
        steps.append(step(name, lengths, run.turns, "turns", ", with " + counted(run.compactions, "compaction")))
        text, total = _summed(stretches, rise)
        steps.append(step("All contexts, ΣC: each stretch's turns × (first + last) / 2", text, total, "tokens"))
        if run.keep < start:
            under = turns_up_to(start, run.keep, rise)
            low = [(repeats, min(length, under), first) for repeats, length, first in stretches[1:]]
            text, lows = _summed(low, rise)
            others = run.turns - sum([repeats * length for repeats, length, _ in low])
            level, level_name = (others * start + lows) / run.turns, "C0′"
            name = "C0′: the mean of C0, or of the context where a compaction left less"
            steps.append(step(name, "(%s × %s + %s) ÷ %s" % (n(others), n(start), text, turns), level, "tokens"))
        growth_name = "N·(ΣC − T·%s)·k" % level_name
        growth = "%s × (%s − %s × %s) × %s" % (output, n(total), turns, n(level), reads.k)
    name = "Starting context: T·N·" + reads.cache_name(level_name) + per_name
    steps.append(step(name, "%s × %s × %s%s" % (turns, output, reads.cache(level), per), parts["start"], "s"))
    return steps + [step("Context growth: " + growth_name + per_name, growth + per, parts["growth"], "s")]


def _prefill_steps(run: Run, seconds: float) -> "Steps":
    """Prompt tokens, what their depth adds, and their time. A stretch's first turn has no new input."""
    inputs, rise, new, hit = run.inputs, run.inputs["D"], run.opening.fresh, run.inputs.get("hit", 1)
    later = [(repeats, turns - 1, first + rise) for repeats, turns, first in _stretches(run) if turns > 1]
    turns, cold = run.turns - 1 - run.compactions, inputs["C0"] if inputs.get("cold") else 0
    text, contexts = _summed(later, rise)
    steps = []
    if hit < 1 or "Pc" in inputs:
        name = "The contexts of the %s that prefill: all but turn 1" % counted(turns, "turn")
        steps.append(step(name + (" and those that compact" if run.compactions else ""), text, contexts, "tokens"))
    name, text = "Prompt tokens: max(D − N, 0) a turn", "%s × %s" % (n(turns), n(new))
    if hit < 1:
        name += ", and 1 − hit of the rest of its context"
        text += " + %s × (%s − %s)" % (n(1 - hit), n(contexts), text)
    if cold:
        name, text = name + ", and C0", text + " + " + n(cold)
    tokens = turns * new + (1 - hit) * (contexts - turns * new) + cold
    steps.append(step(name, text, tokens, "tokens"))
    if "Pc" not in inputs:
        return steps + [
            step("Prefill: prompt tokens / P", "%s ÷ %s tokens/s" % (n(tokens), n(inputs["P"])), seconds, "s")
        ]
    # A turn prefills from hit·(C − new) up to C, and those places add up to half the difference of the squares.
    text = "%s × (%s − %s × %s ÷ 2)" % (n(new), n(contexts), n(turns), n(new))
    places = new * (contexts - turns * new / 2)
    if hit < 1:
        rows = [(repeats, m, first + (m - 1) * rise / 2) for repeats, m, first in later]
        squares = sum([repeats * m * (mean**2 + rise**2 * (m * m - 1) / 12) for repeats, m, mean in rows])
        form = "%s × (%s² + %s² × (%s² − 1) ÷ 12)"
        terms = [form % (_times(repeats, m), n(mean), n(rise), n(m)) for repeats, m, mean in rows]
        name = "The squares of those contexts: turns × (mean² + D²·(turns² − 1) / 12)"
        steps.append(step(name, " + ".join(terms) or "0", squares))
        text = "%s² × %s + (1 − %s²) × %s ÷ 2" % (n(hit), text, n(hit), n(squares))
        places = hit**2 * places + (1 - hit**2) * squares / 2
    places += cold**2 / 2
    name = "Every prompt token's place in its context, summed"
    name += ": each prompt reaches from hit·(C − new) to C" if hit < 1 else ""
    steps.append(step(name, text + (" + %s² ÷ 2" % n(cold) if cold else ""), places))
    text = "(%s + %s ÷ %s) ÷ %s tokens/s" % (n(tokens), n(places), n(inputs["Pc"]), n(inputs["P"]))
    return steps + [step("Prefill: (prompt tokens + places / Pc) / P", text, seconds, "s")]


def _compaction_steps(run: Run, reads: Reads, seconds: float) -> "Steps":
    """The first compaction, each later one, and all of them."""
    name = "summary × one token at the old context" + (", and the prefill of keep" if "P" in run.inputs else "")
    refill = " + " + reads.prefill(run.keep, run.keep) if "P" in run.inputs else ""
    rounds = [("The first compaction: " + name, run.opening, 1), ("Each later one", run.cycle, run.compactions - 1)]
    if run.opening.top() == run.cycle.top():
        rounds = [("One compaction: " + name, run.opening, run.compactions)]
    steps, terms = [], []
    for name, ended, repeats in rounds:
        if repeats:
            text = "%s × %s%s" % (n(run.summary), reads.token(reads.weights, reads.cache(ended.top())), refill)
            steps.append(step(name, text, run.compaction_seconds(ended), "s"))
            terms.append("%s × %s s" % (n(repeats), n(run.compaction_seconds(ended))))
    return steps + [step("Compaction", " + ".join(terms), seconds, "s")]


def _crossover_steps(run: Run, reads: Reads) -> "Steps":
    """The context at which the cache takes as long as the weights, and the turns to reach it."""
    inputs, crossover = run.inputs, run.crossover()
    if not crossover.tokens:
        return []
    name, text = "W", reads.weights
    if inputs.get("Wh"):
        name = "((W − Wh)/B + Wh/Bh)·" + reads.cache_rate_name
        text = "(%s ÷ %s + %s) × %s" % (text, reads.rate, reads.flat[-1][2], reads.cache_rate)
    elif "Bk" in inputs:
        name, text = "W·Bk/B", "%s × %s ÷ %s" % (text, reads.cache_rate, reads.rate)
    if "F" in inputs:
        name, text = "(%s − F)" % name, "(%s − %s GB)" % (text, n(inputs["F"]))
    steps = [step("Crossover context: %s / k" % name, "%s ÷ %s" % (text, reads.k), crossover.tokens, "tokens")]
    if crossover.turns and not (run.compacts and crossover.tokens > run.opening.top()):
        text = "(%s − %s) ÷ %s" % (n(crossover.tokens), n(inputs["C0"]), n(inputs["D"]))
        steps.append(step("Crossover: (that context − C0) / D", text, crossover.turns, "turns"))
    return steps
