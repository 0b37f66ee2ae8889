"""The wall clock of one agent run: an opening stretch, whole compaction cycles and a remainder. No loop over turns."""

from turntax.core.fields import FIELDS, GB, NEEDS
from turntax.core.model.bisection import last_true
from turntax.core.model.memory import context_limits
from turntax.core.model.stretch import ENDLESS, SLACK, Stretch, turns_up_to
from turntax.core.model.token import FLAT, TokenCost
from turntax.core.text.formats import number

PARTS = ("trips",) + FLAT + ("start", "growth", "prefill", "compaction")
FLOOR_KEYS = ("W", "k", "C0", "D", "N", "R", "L", "T", "window", "keep", "summary")
SUMMARY = 2000.0  # tokens, where `summary` is absent
NOISE = 1e-12  # a smaller share of the total is rounding, not a saving


def added(parts: tuple[float, ...]) -> float:
    """The parts' sum. Python's own rounds differently on CPython and MicroPython."""
    total = 0.0
    for seconds in parts:
        total += seconds
    return total


def floor_run(inputs: dict[str, float], bandwidth: float) -> "Run":
    """The same turns and contexts by the reference's formula alone."""
    return Run(dict({key: inputs[key] for key in FLOOR_KEYS if key in inputs}, B=bandwidth))


def stretches(inputs: dict[str, float]) -> tuple[float, int, int]:
    """The context that compaction keeps, the turns before the first one, and those between two. Both 0 without it."""
    keep = inputs.get("keep", inputs["C0"] + inputs.get("summary", SUMMARY))
    cycle = turns_up_to(inputs["window"], keep, inputs["D"]) if "window" in inputs else 0
    if cycle <= 1:  # a window has to hold what is kept and what one turn adds
        return keep, 0, 0
    return keep, max(turns_up_to(inputs["window"], inputs["C0"], inputs["D"]), 1), cycle


def largest_context(inputs: dict[str, float]) -> float:
    """The largest context of a run. No model or machine has a say in it."""
    keep, opening, cycle = stretches(inputs)
    turns, step = int(inputs["T"]), inputs["D"]
    if not cycle or turns <= opening:
        return inputs["C0"] + (turns - 1) * step
    return max(inputs["C0"] + (opening - 1) * step, keep + (min(cycle, turns - opening) - 1) * step)


class Crossover:
    """Where the cache's time passes the weights'.

    `case` is "start" (`turns` is 0), "within" or "beyond" this run, or, with `turns` None, "never" (k or D is 0) or
    "compacted" (the window keeps the context below it). `tokens` is None where no context would be enough.
    """

    def __init__(self, case: str, turns: float | None, tokens: float | None) -> None:
        self.case = case
        self.turns = turns
        self.tokens = tokens


class Run:
    """One run. Turn j counts from 0; a turn that a method reports counts from 1, as people do."""

    def __init__(self, inputs: dict[str, float]) -> None:
        self.inputs = inputs
        self.turns = int(inputs["T"])
        self.token = token = TokenCost(inputs)
        start = inputs["C0"]
        # What every turn pays alike: the first of PARTS.
        self.steady = tuple([inputs["R"] * inputs["L"]] + [inputs["N"] * token.flat[term] for term in FLAT])
        self.summary = inputs.get("summary", SUMMARY)
        self.keep, opening, cycle = stretches(inputs)
        self.compacts = cycle > 0
        cold = token.prefill_seconds(start, start) if inputs.get("cold") else 0.0
        self.opening = Stretch(inputs, token, start, opening or ENDLESS, cold)
        self.cycle = Stretch(inputs, token, self.keep, cycle or ENDLESS)
        self.compactions = self._place(self.turns - 1)[0]
        seconds = self._seconds(self.turns)
        self.parts, self.total = dict(zip(PARTS, seconds)), added(seconds)
        self.largest_context = largest_context(inputs)

    def _place(self, j: int) -> tuple[int, Stretch, int]:
        """The compactions up to and including turn j, the turn's stretch, and its index there."""
        if j < self.opening.turns:
            return 0, self.opening, j
        cycles, i = divmod(j - self.opening.turns, self.cycle.turns)
        return cycles + 1, self.cycle, i

    def context(self, j: int) -> float:
        """The context of turn j."""
        _, stretch, i = self._place(j)
        return stretch.context(i)

    def compaction_seconds(self, ended: Stretch) -> float:
        """The time to write the summary at a stretch's last context and to prefill what is kept."""
        return self.summary * self.token.token_seconds(ended.top()) + self.token.prefill_seconds(self.keep, self.keep)

    def turn_parts(self, j: int) -> tuple[float, ...]:
        """The seconds of turn j, in the order of PARTS. The turn that a compaction makes room for pays for it."""
        inputs, token = self.inputs, self.token
        compactions, stretch, i = self._place(j)
        context, ended = stretch.context(i), self.cycle if compactions > 1 else self.opening
        return self.steady + (
            inputs["N"] * token.cache_seconds(min(context, inputs["C0"])),
            inputs["N"] * token.slope * max(context - inputs["C0"], 0),
            stretch.prefill_seconds(i),
            self.compaction_seconds(ended) if compactions and not i else 0.0,
        )

    def turn_seconds(self, j: int) -> float:
        """The whole of turn j."""
        return added(self.turn_parts(j))

    def curve(self, turns: list[int]) -> dict[str, list[float]]:
        """For ascending turn counts: the elapsed seconds of each of PARTS, and the last finished turn's "context"."""
        opening = self.opening
        first, base, step = opening.turns, opening.base, opening.step
        early = [n for n in turns if n <= first] if turns[-1] > first else turns
        start, growth, prefill = opening.sums(early)
        columns = {
            "start": start,
            "growth": growth,
            "prefill": prefill,
            "compaction": [0.0] * len(early),
            "context": [base + (n - 1) * step if n else base for n in early],
        }
        for part, seconds in zip(PARTS, self.steady):
            columns[part] = [n * seconds for n in turns] if seconds else [0.0] * len(turns)
        if len(early) < len(turns):
            self._extend(columns, turns[len(early) :])
        return columns

    def _extend(self, columns: dict[str, list[float]], turns: list[int]) -> None:
        """Add the rows of turn counts past the first compaction: the opening, whole cycles and the remainder."""
        first, length, keep, step = self.opening.turns, self.cycle.turns, self.keep, self.cycle.step
        cycles = [(n - first - 1) // length for n in turns]
        rests = [(n - first - 1) % length + 1 for n in turns]
        sums = zip(("start", "growth", "prefill"), self.opening.sums([first]), self.cycle.sums(rests + [length]))
        for part, (before,), rest in sums:
            whole = rest.pop()
            columns[part] += [before + q * whole + seconds for q, seconds in zip(cycles, rest)]
        once, again = self.compaction_seconds(self.opening), self.compaction_seconds(self.cycle)
        columns["compaction"] += [once + q * again for q in cycles]
        columns["context"] += [keep + (m - 1) * step for m in rests]

    def _seconds(self, n: int) -> tuple[float, ...]:
        """The seconds after n turns, in the order of PARTS."""
        columns = self.curve([n])
        return tuple([columns[part][0] for part in PARTS])

    def sample_turns(self, count: int) -> list[int]:
        """About `count` ascending turn counts to plot, with 0, T and both sides of each compaction that fits."""
        if self.turns <= count:
            return list(range(self.turns + 1))
        total, first, length = self.compactions, self.opening.turns, self.cycle.turns
        teeth = min(total, count * 3 // 8)
        # With too many teeth to draw, an even grid would alias: draw some of them true, from top to bottom.
        span, steps = self.turns if teeth == total else first, max(count - 2 * teeth - 1, 1)
        grid = [span * i // steps for i in range(steps + 1)]
        if not total:
            return grid
        tops = [first + (total - 1) * i // max(teeth - 1, 1) * length for i in range(teeth)]
        return sorted(set(grid + tops + [n + 1 for n in tops] + [self.turns]))

    def turns_within(self, seconds: float) -> int:
        """How many whole turns finish in this time, however many the run plans."""

        def is_in_time(turns: int) -> bool:
            return added(self._seconds(turns)) <= seconds * SLACK

        low, high = 0, 1
        while is_in_time(high):
            low, high = high, high * 2
        return last_true(is_in_time, low, high - 1)

    def crossover(self) -> Crossover:
        """Where reading the cache starts to take longer than reading the weights."""
        inputs = self.inputs
        lead = (self.token.weights_as_cache - inputs.get("F", 0)) * GB
        tokens = 0.0 if lead <= 0 else lead / inputs["k"] if inputs["k"] else None
        if tokens is not None and tokens <= inputs["C0"]:
            return Crossover("start", 0.0, tokens)
        if tokens is None or not inputs["D"]:
            return Crossover("never", None, tokens)
        # A cycle can top out up to one step above the opening.
        for before, stretch in ((0, self.opening), (self.opening.turns, self.cycle)):
            if not self.compacts or tokens <= stretch.top():
                turns = before + (tokens - stretch.base) / stretch.step
                return Crossover("within" if turns <= self.turns else "beyond", turns, tokens)
        return Crossover("compacted", None, tokens)

    def first_turn_over(self, context: float) -> int | None:
        """The first turn of this run whose context is above `context`."""
        for before, stretch in ((0, self.opening), (self.opening.turns, self.cycle)):
            under = turns_up_to(context, stretch.base, stretch.step)
            if under < stretch.turns and before + under < self.turns:
                return before + under + 1
        return None

    def context_limit(self) -> tuple[float, str] | None:
        """The longest context that fits, and the key of memory.LIMITS that sets it."""
        limits = context_limits(self.inputs)
        return limits[0] if limits else None

    def first_misfit(self) -> tuple[int, str] | None:
        """The first turn that does not fit, and the key of memory.LIMITS that stops it."""
        limit = self.context_limit()
        turn = self.first_turn_over(limit[0]) if limit else None
        return (turn, limit[1]) if limit and turn else None

    @property
    def problems(self) -> list[str]:
        """One line for each term that does not do what its reader would expect."""
        inputs = self.inputs
        lines = [
            "%s (%s) has no effect without %s (%s)." % (FIELDS[key].label, key, FIELDS[needed].label, needed)
            for key, needed in NEEDS
            if inputs.get(key) and needed not in inputs
        ]
        if "window" in inputs and not self.compacts:
            lines.append(
                "A window of %s tokens has no room for a turn: compaction keeps %s and a turn adds %s. "
                "Compaction is off." % (number(inputs["window"]), number(self.keep), number(inputs["D"]))
            )
        elif self.compacts and inputs["C0"] > inputs["window"]:
            lines.append("C0 is already past the window, so turn 1 runs over it and turn 2 compacts.")
        return lines

    def bounds(self, decode: float, prefill: float) -> tuple[float, float]:
        """The total if decode and prefill are both faster by these factors, and if both are slower by them."""
        parts = self.parts
        decoding = self.total - parts["trips"] - parts["prefill"]
        fast, slow = decoding / decode + parts["prefill"] / prefill, decoding * decode + parts["prefill"] * prefill
        return parts["trips"] + fast, parts["trips"] + slow

    def figures(self) -> dict[str, float | None]:
        """Its own figures by their public names."""
        inputs, last = self.inputs, self.turns - 1
        latency, crossover = self.token.token_seconds(inputs["C0"]), self.crossover()
        return {
            "total": self.total,
            "itl_first": latency,
            "itl_last": self.token.token_seconds(self.context(last)),
            "rate_first": 1 / latency,
            "decode_first": inputs["N"] * latency,
            "turn_first": self.turn_seconds(0),
            "turn_last": self.turn_seconds(last),
            "growth_share": self.parts["growth"] / self.total,
            "crossover_turns": crossover.turns,
            "crossover_tokens": crossover.tokens,
            "prefill_first": self.token.prompt_rate(inputs["C0"]) if self.token.prefills else None,
        }
