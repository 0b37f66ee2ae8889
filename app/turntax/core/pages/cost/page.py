"""The Cost page: what one agent's run costs on a hosted model, and what would make it cheaper."""

from turntax.core.fields import PRICES
from turntax.core.model.bill import PARTS, Bill
from turntax.core.model.cheapest import cheapest_window
from turntax.core.model.run import NOISE
from turntax.core.pages import naming
from turntax.core.pages.base import Page
from turntax.core.pages.cost import tables, words
from turntax.core.pages.cost.chart import spend_chart
from turntax.core.pages.cost.notes import cost_notes
from turntax.core.pages.cost.pricing import WORK_KEYS, bill_of, own_prices, rebilled
from turntax.core.pages.cost.working import working
from turntax.core.pages.run.features import USUAL_WINDOW, switch
from turntax.core.scenario import catalog
from turntax.core.scenario.hosted import list_prices, logged_prices
from turntax.core.text import html
from turntax.core.text.formats import counted, dollars, escape, percent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from turntax.core.messages import Message, Regions, Solved
    from turntax.core.pages.cost.logged import Logged
    from turntax.core.pages.notes import Note
    from turntax.core.plot.chart import Chart
    from turntax.core.scenario.resolve import Setup

TABLE = ("dollars_first", "dollars_last", "read_share")


class CostPage(Page):
    """It prices tokens. The only times that it states are a log's own, and that log's on the reader's machine."""

    KEYS = WORK_KEYS + tuple([field.key for field in PRICES])
    STAGE = CHARTS = ("spend",)
    HAS_DROP_ZONE = True
    OFFERS = ("hosted",)

    def __init__(self, setup: "Setup", message: "Message", solved: "Solved") -> None:
        super().__init__(setup, message, solved)
        self.bill = bill_of(setup)
        self.run = self.bill.run
        self.other = bill_of(self.pinned) if self.pinned else None
        self.listed = list_prices(self.link)
        self.day = words.day(self.listed.word("date"))
        self.own = own_prices(self.link)
        self.name = "your prices" if self.own else self.listed.word("name")

    def _logged(self) -> "Logged | None":
        if not self.setup.is_logged:
            return None
        from turntax.core.pages.cost.logged import Logged  # most links have no log

        return Logged(self.link)

    def _bill_figures(self) -> dict[str, float | None]:
        bill, turns, figures = self.bill, self.run.turns, self.bill.figures()
        figures["dollars_first"], figures["dollars_last"] = bill.turn_dollars(0), bill.turn_dollars(turns - 1)
        figures["dollars_half_price"] = bill.total / 2
        figures["dollars_half_turns"] = bill.total_after((turns + 1) // 2)
        figures["dollars_expired"] = bill.total + bill.expiry_dollars()
        figures["dollars_broken"] = rebilled(bill, {"hit": 0.0}).total
        hourly = "hour" in bill.prices.listed and "price_write" not in self.own
        figures["dollars_hourly"] = bill.at(bill.prices.hourly()).total if hourly else None
        return figures

    def figures(self) -> dict[str, float | None]:
        figures, cheapest, logged = self._bill_figures(), self._cheapest(), self._logged()
        figures["cheapest_window"] = cheapest.run.inputs["window"] if cheapest else None
        figures["dollars_cheapest"] = cheapest.total if cheapest else None
        figures.update(logged.figures() if logged else {})
        return figures

    def _cheapest(self) -> Bill | None:
        return cheapest_window(self.run.inputs, self.bill.prices)

    def rows(self) -> "Iterator[dict[str, float]]":
        return self.bill.rows()

    def names(self, setup: "Setup") -> str:
        part = list_prices(setup.link)
        same = part.word("date") == self.listed.word("date")
        return part.word("name") + ("" if same else " as of " + words.day(part.word("date")))

    def caption(self, leave_out: "Sequence[str]" = ()) -> str:
        real = self.link.part("work").numbers.get("dollars")
        log = "" if real is None else " · the log itself cost " + dollars(real)
        return "%s · list prices of %s%s" % (super().caption(leave_out), self.day, log)

    def subject(self) -> str:
        agent = "Even turns fitted to your log" if self.setup.is_logged else naming.workload_words(self.run)
        return "%s, at %s." % (agent, "your own prices" if self.own else "the list prices of " + self.day)

    def in_subject(self) -> "Sequence[str]":
        return ("T",) if self.setup.is_logged else ("T", "C0", "D")

    def qualifier(self) -> str:
        return ""  # a picked machine's estimate has no say in a bill

    def headline(self) -> str:
        return "%s for %s" % (dollars(self.bill.total), self._extent())

    def _extent(self) -> str:
        turns = counted(self.run.turns, "even turn" if self.setup.is_logged else "turn")
        return "%s %s %s" % (turns, "at" if self.own else "on", self.name)

    def finding(self) -> str:
        return words.finding(self.bill, "{1}")

    def comparison(self) -> str:
        if not self.other:
            return ""
        pinned, differences = self.other.total, self.pinned_differences()
        if not differences:
            return "Pinned: %s. Change an input to see the difference." % dollars(pinned)
        gain = pinned - self.bill.total
        verdict = "%s %s" % (dollars(abs(gain)), "less" if gain > 0 else "more")
        verdict += " (%s)" % percent(abs(gain) / pinned) if pinned else ""
        verdict = verdict if abs(gain) > pinned * NOISE else "the same"
        return "%s costs %s. Pinned: %s with %s." % (self.named("This run"), verdict, dollars(pinned), differences)

    def problems(self) -> list[str]:
        return self.run.problems

    def wants_catalog(self) -> bool:
        return "embed" not in self.link.texts  # for the other models

    def notes(self) -> "list[Note]":
        return cost_notes(self.setup, self.bill)

    def chart(self, name: str, size: "Sequence[int]") -> "Chart":
        return spend_chart(self.bill, self.other, size, self.dark, not self.brief)

    def chart_text(self, name: str) -> str:
        parts = self.bill.parts
        named = ["%s %s" % (words.NAMES[part][0], dollars(parts[part])) for part in PARTS if parts[part]]
        return "Dollars by turn. %s. Its parts: %s." % (self.headline(), ", ".join(named) or "none")

    def regions(self) -> "Regions":
        bill, figures = self.bill, self._bill_figures()
        total = html.figure("dollars", bill.total, element="strong")
        regions: Regions = {
            "headline": {"html": "%s <span>for %s</span>" % (total, escape(self._extent()))},
            "finding": {"html": words.finding(bill, html.STRESS)},
            "levers": {"html": tables.two_levers(bill, figures)},
        }
        article: dict[str, Callable[[], str]] = {
            "rivals": self._rivals,
            "cache": lambda: tables.cache_cases(bill, figures),
            "table": lambda: self._table(figures),
            "working": lambda: html.terms(working(bill)),
        }
        regions.update(self.in_view(article))
        if not self.brief:  # the search for a window can take more than a frame
            regions.update(self._advice())
            regions.update(self._sources())
        return regions

    def _rivals(self) -> str:
        return tables.rivals(self.bill, "Your prices" if self.own else self.name) if catalog.is_provided() else ""

    def _table(self, figures: dict[str, float | None]) -> str:
        crossover = html.figure("crossover_turns", figures["crossover_turns"], words.crossover(self.bill))
        rows = html.figure_rows(figures, TABLE) + [html.row(("Re-reading overtakes the rest of a turn", crossover))]
        return html.table(("Quantity", "Value"), rows)

    def _advice(self) -> "Regions":
        cheapest = self._cheapest()
        window = cheapest.run.inputs["window"] if cheapest else USUAL_WINDOW
        if cheapest:
            text = "Compacting at %s is cheapest: %s, with %s. What a summary forgets is not priced." % (
                html.figure("cheapest_window", window, element="b"),
                html.figure("dollars_cheapest", cheapest.total),
                counted(cheapest.run.compactions, "compaction"),
            )
        else:
            text = "No compaction window is cheaper than never compacting."
        regions: Regions = {
            "savings": {"html": tables.savings(self.setup, self.bill, cheapest)},
            "compaction": {"html": text},
        }
        regions.update(switch(self.setup, "window", {"window": window}))
        return regions

    def _sources(self) -> "Regions":
        """Where the prices and the workload come from."""
        logged, its_model = self._logged(), logged_prices(self.link).word("name")
        unpicked = "Your log’s: " + its_model if its_model else self.listed.word("name")
        return {
            "hint:hit": {"text": "Share of earlier context read from the cache. Empty means 1."},
            "log": {"html": logged.cards() if logged else "", "hidden": not logged},
            "input:hosted": {"value": self.link.texts.get("hosted", "") if "prices" in self.link.texts else ""},
            "hosted:unpicked": {"text": unpicked, "hidden": not its_model},
            "dated": {"html": "List prices of %s, per million tokens." % self.day},
        }


PAGE = CostPage
