"""What a change saves, in words, cards and rows. Run's totals are seconds and Cost's are dollars."""

from turntax.core.model.run import NOISE
from turntax.core.text import html
from turntax.core.text.formats import percent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from turntax.core.scenario.levers import Change

WHOLE = '<span class="whole">%s</span>'


class Savings:
    """Changes to one `total`. `written` gives an amount as text, and `share` a part of the total."""

    def __init__(
        self, total: float, written: "Callable[[float], str]", share: "Callable[[float], str]" = percent
    ) -> None:
        self.total, self.written, self.share = total, written, share

    def effect(self, after: float, at_most: bool = False, form: str = WHOLE) -> str:
        """What a new total saves or adds. `form` wraps the amount."""
        gain = self.total - after
        if abs(gain) <= self.total * NOISE:
            return "saves nothing"
        verb = "adds" if gain < 0 else "saves at most" if at_most else "saves"
        text = verb + " " + form % self.written(abs(gain))
        return "%s (%s)" % (text, self.share(abs(gain) / self.total)) if self.total else text

    def rivals(self, two: "Sequence[tuple[str, str, float, str]]") -> str:
        """Cards for two changes, and which one wins. Each is a label, its total's name and value, and a remark."""
        totals, cards = [total for _, _, total, _ in two], []
        tie = max(totals) - min(totals) <= self.total * NOISE
        for label, name, total, remark in two:
            badge = "a tie" if tie else "✓ wins" if total == min(totals) else ""
            cards.append(html.card(label, html.figure(name, total), remark, badge))
        return "".join(cards)

    def row(self, change: "Change", after: float, remark: str = "", at_most: bool = False) -> str:
        """A change in a `ranking`, with a bar for the share that it saves."""
        bar = '<span class="bar" style="width:%d%%"></span>' % (100 * max(1 - after / self.total, 0) + 0.5)
        name = change.label + ("<small>%s</small>" % remark if remark else "") + bar
        attempt = html.try_button(change.query, change.label)
        return html.row((name, self.effect(after, at_most), WHOLE % self.written(after), attempt))


def ranking(rows: list[str]) -> str:
    """A table of changes; nothing without any."""
    return html.table(("Change", "Effect", "New total", '<span class="unseen">Compare</span>'), rows) if rows else ""
