"""The pieces of HTML that readouts are made of. Arguments are HTML already: escape users' text first."""

from turntax.core.fields import FIELDS
from turntax.core.text.figures import FIGURES, shown
from turntax.core.text.formats import escape, exact, spoken

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from turntax.core.messages import Region

# Stands in for the full engine's results. CSS shows the part that suits the engine's state.
PENDING = (
    '<span class="pending" data-pending><span>working…</span>'
    '<button type="button" class="plain" data-wake>Work it out</button></span>'
)
STRESS = '<b class="{0}">{1}</b>'  # for a finding's tone and the words in it
CARDS_TO_COME = '<div class="to-come"></div>'  # keeps their room, so that nothing moves when they arrive

UNITS = ("s", "ms", "µs", "min", "h", "d", "GB")


def unbroken(text: str) -> str:
    """Text in which no line can break between a number and its unit, or inside a time such as 4 min 40 s."""
    words = text.split(" ")
    units = [i for i in range(1, len(words)) if words[i].rstrip(",.;:)") in UNITS and "0" <= words[i - 1][-1:] <= "9"]
    joined = units + [i + 1 for i in units if words[i] in ("min", "h", "d") and i + 2 in units]
    return "".join([("\u00a0" if i in joined else " ") + words[i] for i in range(len(words))])[1:]


def figure(name: str, value: float | None, text: str = "", element: str = "span") -> str:
    """A named figure with its unrounded value, in its usual form unless `text` is given."""
    unrounded = "null" if value is None else exact(value)
    return '<%s data-figure="%s" data-value="%s">%s</%s>' % (
        element,
        name,
        unrounded,
        text or shown(name, value),
        element,
    )


def row(cells: "Sequence[str]", marked: bool = False) -> str:
    """A table row whose first cell is its heading."""
    data = "</td><td>".join(cells[1:])
    return '<tr%s><th scope="row">%s</th><td>%s</td></tr>' % (' class="marked"' if marked else "", cells[0], data)


def table(headings: "Sequence[str]", rows: "Sequence[str]") -> str:
    """A table of rows from `row`."""
    head = '</th><th scope="col">'.join(headings)
    return '<table><thead><tr><th scope="col">%s</th></tr></thead><tbody>%s</tbody></table>' % (head, "".join(rows))


def figure_rows(figures: dict[str, float | None], names: "Sequence[str]") -> list[str]:
    """A row with the label and the value of each named figure."""
    return [row((FIGURES[name][0], figure(name, figures[name]))) for name in names]


def card(label: str, value: str, remark: str, badge: str = "") -> str:
    """A lever: what it changes, where that leads, and a badge if it is the best."""
    form = '<div class="card%s"><header>%s <em>%s</em></header><strong>%s</strong><p>%s</p></div>'
    return form % (" wins" if badge else "", label, badge, value, remark)


def terms(pairs: "Sequence[tuple[str, str]]") -> str:
    """The items of a description list."""
    return "".join(["<dt>%s</dt><dd>%s</dd>" % pair for pair in pairs])


def note(text: str, warning: bool = False, embedded: bool = True) -> str:
    """One item of the list beneath the levers."""
    if warning:
        return '<li class="warning%s" data-notice>%s</li>' % ("" if embedded else " whole-page", text)
    return "<li%s>%s</li>" % ("" if embedded else ' class="whole-page"', text)


def notice(message: str, marked: bool = True) -> str:
    """Plain text that needs the reader's attention. A copy in a dialog is not `marked` as a second notice."""
    if not marked:
        return '<p class="notice">%s</p>' % escape(message)
    dismiss = '<button type="button" data-dismiss aria-label="Dismiss">×</button>'
    return '<p class="notice" data-notice><span>%s</span>%s</p>' % (escape(message), dismiss)


def edit_button(key: str, text: str, label: str, to_top: bool = False) -> str:
    """A button that makes one edit, and may bring the chart into view."""
    form = '<button type="button" class="plain" data-press="%s" value="%s"%s>%s</button>'
    return form % (key, escape(text), " data-to-top" if to_top else "", label)


def try_button(query: str, label: str) -> str:
    """A button that pins the scenario, sets the keys of a query and brings the chart into view."""
    form = (
        '<button type="button" class="plain" data-press="try" value="%s" aria-label="Try: %s" data-to-top>Try</button>'
    )
    return form % (escape(query), label)


def select(options: "Sequence[tuple[str, str]]", chosen: str) -> "Region":
    """A drop-down list of (value, plain label), with one of them chosen."""
    markup = ['<option value="%s">%s</option>' % (escape(value), escape(label)) for value, label in options]
    return {"html": "".join(markup), "value": chosen}


def source(address: str, label: str = "source") -> str:
    """A quiet link to where a figure came from."""
    return '<a class="quiet" href="%s" target="_blank" rel="noreferrer">%s</a>' % (escape(address), label)


def assignment(key: str, value: float) -> str:
    """A key and its value as plain text, with the unit unless the key already says it."""
    text = spoken(FIELDS[key], value)
    return "%s = %s" % (key, text.partition(" ")[0] if FIELDS[key].unit == key else text)


def tip(heading: str, rows: "Sequence[tuple[str, str]]") -> str:
    """A chart's tooltip, as cells of a grid of two columns. The page's CSS does not reach it."""
    cells = ['<span>%s</span><span style="text-align:right">%s</span>' % pair for pair in rows]
    return '<b style="grid-column:1/3">%s</b>%s' % (heading, "".join(cells))
