"""A chart as plain columns, which Bokeh draws on the page and image.py draws as SVG."""

from turntax.core.plot.palette import colour, ink
from turntax.core.plot.ticks import dollar_ticks, number_ticks, time_ticks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    Numbers = Sequence[float]

# In the order of drawing. Positions are in the chart's own units; dx and dy are pixels, right and down.
LAYERS = {
    "grid": ("xs", "ys", "color", "width", "dash"),
    "bands": ("xs", "ys", "color", "alpha"),
    "lines": ("xs", "ys", "color", "width", "dash"),
    "dots": ("x", "y", "color", "edge"),
    "labels": ("x", "y", "text", "color", "align", "dx", "dy", "weight"),
    "tips": ("left", "right", "bottom", "top", "tip"),
}
FONT = 12
GAP = 6  # between two labels in a row
LINE = 15  # the height of a label
TOP, BOTTOM = 20, 24
NARROW = 520  # below this width, labels drop their values
LEFT = 59  # a wide chart's left margin. It holds "180 min", so that a drag seldom moves the axis
MARGIN = 126  # on the right, for the names of the lines
HEADROOM = 1.04
SOLID, DASHED, DOTTED = "solid", "6 4", "2 3"


def text_width(text: str, font: float = FONT) -> float:
    """A guess in pixels, since no font can be measured from here."""
    return len(text) * font * 0.56


def spread(wanted: list[float], low: float, high: float, apart: float) -> list[float]:
    """Ascending heights, moved as little as will leave them `apart` and within the bounds."""
    groups: list[tuple[int, float]] = []  # of labels that touch: how many, and the best height for the lowest
    for height in wanted:
        size, start = 1, height
        while groups and groups[-1][1] + groups[-1][0] * apart > start:  # it runs into the group below, so they join
            below, their_start = groups.pop()
            size, start = below + size, (below * their_start + size * (start - below * apart)) / (below + size)
        groups.append((size, start))
    heights = [start + i * apart for size, start in groups for i in range(size)]
    last = len(heights) - 1
    return [min(max(height, low + i * apart), high - (last - i) * apart) for i, height in enumerate(heights)]


class Chart:
    """Both axes start at 0. Colours are named by tone."""

    def __init__(self, size: "Sequence[int]", dark: bool, x_end: float, y_end: float, right: int = MARGIN) -> None:
        self.width, self.height = size
        self.narrow = self.width < NARROW
        self.dark = dark
        self.x_end, self.y_end = x_end or 1, (y_end or 1) * HEADROOM
        self.left, self.right = (32, min(right, MARGIN - 18)) if self.narrow else (LEFT, right)
        self._indent = 0  # what long tick labels have added to the left margin
        self.rows: dict[str, list[tuple[Any, ...]]] = {layer: [] for layer in LAYERS}
        self.taken: list[tuple[float, float, float]] = []  # left, right and height, in pixels, of what notes avoid
        self._tips: tuple[Numbers, Iterable[str]] = (), ()

    def across(self, x: float) -> float:
        """The pixels from the left axis to x."""
        return x / self.x_end * max(self.width - self.left - self.right, 1)

    def up(self, y: float) -> float:
        """The pixels from the bottom axis to y."""
        return y / self.y_end * max(self.height - TOP - BOTTOM, 1)

    def below_top(self, pixels: float) -> float:
        """The y that lies so far under the top."""
        return self.y_end * (1 - pixels / self.up(self.y_end))

    def axes(self, x_title: str, y_title: str, timed: bool = False, whole: bool = True, priced: bool = False) -> None:
        """Quiet grid lines and their labels. The x title follows its last tick; the y title stands above its axis."""
        most = max(int(self.up(self.y_end) / 32), 4)
        levels = (time_ticks if timed else dollar_ticks if priced else number_ticks)(self.y_end, most)
        self._indent = max(int(max([text_width(text, FONT + 1) for _, text in levels])) + 9 - self.left, 0)
        self.left += self._indent
        for y, text in levels:
            self.rows["grid"].append(([0, self.x_end], [y, y], colour("rule" if y else "edge", self.dark), 1, SOLID))
            self.label(0, y, text, align="right", dx=-7)
        self.label(0, self.y_end, y_title, dx=1 - self.left, dy=-12)
        span = self.across(self.x_end)
        room = span + self.right - text_width(x_title) - 9  # the title takes the place of any tick beyond this
        most = max(int(span / (40 if self.narrow else 56)), 3)
        ticks = number_ticks(self.x_end, most, whole)
        if len(ticks) > 1 and self.across(ticks[1][0]) + text_width(ticks[1][1]) / 2 >= room:
            ticks = number_ticks(self.x_end, 2 * most, whole)[:2]  # or 0 would be the only one
        for x, text in ticks:
            half = text_width(text) / 2
            if not x or half + GAP <= self.across(x) < room - half:
                self.label(x, 0, text, align="center", dy=13)
        if room > span + 22:
            self.label(self.x_end, 0, x_title, dx=22, dy=13)
        else:
            self.label(self.x_end, 0, x_title, align="right", dx=self.right - 1, dy=13)

    def band(self, xs: "Numbers", lower: "Numbers", upper: "Numbers", tone: str, alpha: float = 1) -> None:
        """The area between two curves."""
        outline = list(xs) + list(reversed(xs)), list(upper) + list(reversed(lower))
        self.rows["bands"].append(outline + (colour(tone, self.dark), alpha))

    def line(self, xs: "Numbers", ys: "Numbers", tone: str, dash: str = SOLID, width: float = 2) -> None:
        """A curve."""
        self.rows["lines"].append((list(xs), list(ys), colour(tone, self.dark), width, dash))

    def dot(self, x: float, y: float, tone: str) -> None:
        """A point, ringed so that it shows on any ground."""
        self.rows["dots"].append((x, y, colour(tone, self.dark), colour("paper", self.dark)))
        self.taken.append((self.across(x) - 4, self.across(x) + 4, self.up(y)))

    def label(
        self,
        x: float,
        y: float,
        text: str,
        tone: str = "muted",
        align: str = "left",
        dx: float = 0,
        dy: float = 0,
        bold: bool = True,
    ) -> None:
        """Text centred on y. The muted tone is never bold."""
        weight = "bold" if bold and tone != "muted" else "normal"
        self.rows["labels"].append((x, y, text, ink(tone, self.dark), align, dx, dy, weight))

    def note(self, x: float, y: float, texts: "Sequence[str]", tone: str, dy: float = 0, before: bool = True) -> None:
        """The first of these wordings that fits beside a point, clear of dots and other notes; or else none."""
        at, span, base = self.across(x), self.across(self.x_end), self.up(y)
        places = []
        for text in texts:
            width = text_width(text)
            sides = [(text, at - 7 - width, width), (text, at + 7, width)]
            places += sides if before else sides[::-1]
        # A wording may reach a little past its point. Failing that, the shortest goes wherever the plot has room.
        near = [place for place in places if -place[2] / 5 <= place[1] <= span - place[2] * 0.9]
        top, step = self.up(self.y_end) - 6, LINE if dy > 0 else -LINE
        for drop in (dy, dy + step, -dy, -dy - step, dy + 2 * step):
            height = base - drop
            if not 7 <= height <= top:
                continue
            row = [box for box in self.taken if abs(box[2] - height) < LINE - 3]
            for text, left, width in near or places[-2:]:
                start = max(min(left, span - width), 0)
                if not (row and any(start < box[1] + GAP and box[0] < start + width + GAP for box in row)):
                    self.taken.append((start, start + width, height))
                    align, edge = ("right", start + width) if left < at else ("left", start)
                    self.label(x, y, text, tone, align, edge - at, drop)
                    return

    def marker(self, x: float, texts: "Sequence[str]", tone: str, row: int = 0, before: bool = True) -> None:
        """An upright line, with a note on one of the rows at the top."""
        self.line([x, x], [0, self.below_top(row * LINE)], tone, DOTTED, 1.25)
        self.note(x, self.y_end, texts, tone, 7 + row * LINE, before)

    def key(self, row: int, text: str, tone: str, dash: str, width: float) -> None:
        """A sample of a line and its name at the top left, for lines too close together to carry labels."""
        y = self.below_top(7 + row * LINE)
        self.line([0, 16 * self.x_end / self.across(self.x_end)], [y, y], tone, dash, width)
        self.label(0, y, text, tone, dx=20)
        self.taken.append((0, 20 + text_width(text), self.up(y)))

    def end_labels(self, labels: "list[tuple[float, float, str, str, str]]") -> None:
        """Each (y, x, name, value, tone) in the margin near its y, with a leader from an x that ends short of it."""
        labels, top = sorted(labels), self.up(self.y_end) + TOP - 7
        valued = len(labels) * (2 * LINE + 1) <= top and not (self.narrow and len(labels) > 2)
        apart = 2 * LINE + 1 if valued else min(LINE, top / max(len(labels), 1))
        shift = 7 if valued else 0
        heights = spread([self.up(label[0]) for label in labels], 3 + shift, top - shift, apart)
        for (y, x, name, value, tone), height in zip(labels, heights):
            if valued and value:  # first, or its ground would cover the name's descenders
                self.label(self.x_end, 0, value, dx=8, dy=shift - height)
            self.label(self.x_end, 0, name, tone, dx=8, dy=-height - shift)
            if x < self.x_end:  # level for most of the way, or it would read as a forecast
                elbow = max(x, self.x_end * (1 - 14 / self.across(self.x_end)))
                self.line([x, elbow, self.x_end], [y, y, (height + shift) / self.up(1)], "edge", DOTTED, 1)

    def tips(self, xs: "Numbers", tips: "Iterable[str]") -> None:
        """HTML to show while the pointer is nearest to each x. It is slow to write, so pass a generator."""
        self._tips = xs, tips

    def _tip_rows(self) -> "list[tuple[Any, ...]]":
        xs, tips = self._tips
        edges = [0.0] + [(a + b) / 2 for a, b in zip(xs, xs[1:])] + [self.x_end]
        return [(edges[i], edges[i + 1], 0, self.y_end, tip) for i, tip in enumerate(tips)]

    def readout(self, name: str, with_tips: bool = True) -> "dict[str, dict[str, Any]]":
        """The properties of this chart's Bokeh models, by tag."""
        if with_tips:
            self.rows["tips"] += self._tip_rows()
        tag = "chart:" + name + ":"
        models: dict[str, dict[str, Any]] = {
            tag + "x": {"start": -self._indent / self.across(1), "end": self.x_end},  # a new border would take a frame
            tag + "y": {"end": self.y_end},
            tag + "text": {"background_fill_color": colour("paper", self.dark)},
            tag + "plot": {"min_border_left": self.left - self._indent, "min_border_right": self.right},
        }
        for layer, names in LAYERS.items():
            rows = self.rows[layer]
            models[tag + layer] = {"data": {column: [row[i] for row in rows] for i, column in enumerate(names)}}
        return models


def blank(size: "Sequence[int]", dark: bool, text: str = "") -> Chart:
    """A chart with nothing to show but why. The label may be empty, but BokehJS fails on a text layer with none."""
    chart = Chart(size, dark, 1, 1, right=32)
    chart.label(0.5, 0.5, text, align="center")
    return chart
