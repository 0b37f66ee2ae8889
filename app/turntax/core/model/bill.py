"""The dollars of one agent run on a hosted model, summed over the run's own stretches. No loop over turns."""

from turntax.core.model.prices import Prices, Rates
from turntax.core.model.run import Crossover, Run, added
from turntax.core.model.stretch import ENDLESS, Stretch, turns_up_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

PARTS = ("output", "new", "missed", "read", "compaction")


def _sum_of(parts: dict[str, float]) -> float:
    return added(tuple([parts[part] for part in PARTS]))


class Bill:
    """What a run costs. Each request reads the input of the one before from the cache, and writes the rest to it.

    Where the run's inputs have `warm`, the first request finds its own context cached too.
    """

    def __init__(self, run: Run, prices: Prices) -> None:
        self.run = run
        self.prices = prices
        self.hit = run.inputs.get("hit", 1.0)
        self.warm = "warm" in run.inputs
        self.parts = self.spent(run.turns)
        self.total = _sum_of(self.parts)

    def at(self, prices: Prices) -> "Bill":
        """The same run at other prices."""
        return Bill(self.run, prices)

    def _spans(self, stretch: Stretch, end: int) -> list[tuple[int, int, Rates]]:
        """A stretch's requests from 1 up to `end`, as (first, end, rates) on each side of the long-context tier."""
        tier = self.prices.tier
        edge = ENDLESS if tier is None else max(turns_up_to(tier, stretch.base, stretch.step), 1)
        spans = [(1, min(edge, end), self.prices.short), (edge, end, self.prices.long)]
        return [span for span in spans if span[0] < span[1]]

    def _add_stretch(self, parts: dict[str, float], stretch: Stretch, turns: int, times: int) -> None:
        """Add a stretch's first `turns` requests, so many times. What its first one writes is added apart."""
        output = self.run.inputs["N"] * times
        parts["output"] += output * self.prices.at(stretch.base).output
        for first, end, rates in self._spans(stretch, turns):
            requests = end - first
            earlier = times * requests * (stretch.context(first - 1) + stretch.context(end - 2)) / 2
            parts["output"] += requests * output * rates.output
            parts["new"] += times * requests * stretch.step * rates.write
            parts["missed"] += earlier * (1 - self.hit) * rates.write
            parts["read"] += earlier * self.hit * rates.read

    def compaction_dollars(self, ended: Stretch) -> float:
        """A request that reads a stretch's last context and outputs the summary, and the write of what is kept."""
        summary, keep, context = self.run.summary, self.run.keep, ended.top()
        rates = self.prices.at(context)
        reading = context * (self.hit * rates.read + (1 - self.hit) * rates.write) if summary else 0.0
        return reading + summary * rates.output + keep * self.prices.at(keep).write

    def spent(self, turns: int) -> dict[str, float]:
        """The dollars of each of PARTS after so many turns."""
        opening, cycle = self.run.opening, self.run.cycle
        parts = dict.fromkeys(PARTS, 0.0)
        if turns:
            cached = opening.base * self.hit if self.warm else 0
            rates = self.prices.at(opening.base)
            parts["read"], parts["new"] = cached * rates.read, (opening.base - cached) * rates.write
            self._add_stretch(parts, opening, min(turns, opening.turns), 1)
        if turns > opening.turns:
            cycles, last = divmod(turns - opening.turns - 1, cycle.turns)
            self._add_stretch(parts, cycle, last + 1, 1)
            parts["compaction"] = self.compaction_dollars(opening)
            if cycles:
                self._add_stretch(parts, cycle, cycle.turns, cycles)
                parts["compaction"] += cycles * self.compaction_dollars(cycle)
        return parts

    def total_after(self, turns: int) -> float:
        """The dollars after so many turns."""
        return _sum_of(self.spent(turns))

    def turn_dollars(self, j: int) -> float:
        """The dollars of turn j, from 0. The turn that a compaction makes room for pays for it."""
        return self.total_after(j + 1) - self.total_after(j)

    def rows(self) -> "Iterator[dict[str, float]]":
        """Each turn's context and dollars, for a table."""
        before = self.spent(0)
        for turn in range(1, self.run.turns + 1):
            after = self.spent(turn)
            row = {"turn": turn, "context_tokens": self.run.context(turn - 1)}
            # The difference of two sums is good to far less than a billionth of a dollar, but no further.
            row.update({part + "_dollars": round(after[part] - before[part], 10) for part in PARTS})
            row["turn_dollars"] = sum([row[part + "_dollars"] for part in PARTS])
            row["spent_dollars"] = sum(after.values())
            yield row
            before = after

    def expiry_dollars(self) -> float:
        """What it adds if the cache has expired when the run's longest request is sent."""
        context = self.run.largest_context
        rates, cached = self.prices.at(context), max(context - self.run.inputs["D"], 0)
        return cached * self.hit * (rates.write - rates.read) if self.run.turns > 1 else 0.0

    def _overtaking(self, stretch: Stretch) -> float | None:
        """The first place in a stretch where a request's cache read costs as much as the rest of it."""
        for first, end, rates in self._spans(stretch, stretch.turns):
            gain = self.hit * rates.read - (1 - self.hit) * rates.write  # for each token of the request before
            if gain <= 0:
                continue
            short_by = (self.run.inputs["N"] * rates.output + stretch.step * rates.write) / gain
            short_by -= stretch.context(first - 1)
            if short_by <= 0:
                return first
            if stretch.step and first + short_by / stretch.step <= end - 1:
                return first + short_by / stretch.step
        return None

    def crossover(self) -> Crossover:
        """Where re-reading the context becomes most of what a turn costs."""
        run = self.run
        stretches = [(0, run.opening), (run.opening.turns, run.cycle)] if run.compacts else [(0, run.opening)]
        for before, stretch in stretches:
            place = self._overtaking(stretch)
            if place is not None:
                turns, tokens = float(before + place), stretch.base + place * stretch.step
                return Crossover("within" if turns <= run.turns - 1 else "beyond", turns, tokens)
        return Crossover("compacted" if run.compacts else "never", None, None)

    def figures(self) -> dict[str, float | None]:
        """Its own figures by their public names."""
        return {
            "dollars": self.total,
            "dollars_uncached": self.at(self.prices.uncached()).total,
            "read_share": self.parts["read"] / self.total if self.total else 0.0,
            "crossover_turns": self.crossover().turns,
        }
