"""What every view of a Scenario has in common, and the view of one chart."""

from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

import panel as pn
from bokeh.core.property.validation import validate
from panel.viewable import Viewable, Viewer

from turntax.core.errors import InputError
from turntax.core.pages.frame import USUAL_SIZE
from turntax.core.pages.run.page import RunPage
from turntax.core.plot.palette import colour
from turntax.views.charts import chart_plot, tagged
from turntax.views.scenario import Scenario
from turntax.views.sheet import plot_frame

if TYPE_CHECKING:
    from turntax.core.messages import ChartModels, Message, Solved

CARD = {"padding": "8px 16px", "border-radius": "8px"}  # as in panes.css
NARROWEST = 200  # pixels; a chart that is hidden or not yet laid out reports less


@cache
def load_extension() -> None:
    """Give the notebook Panel's scripts, once."""
    pn.extension()


class Pane(Viewer):
    """A view of a Scenario. It is built once, and `redraw` updates it in place whenever the scenario changes.

    Keywords such as `width` and `margin` go to its outermost layout.
    """

    def __init__(self, scenario: Scenario, **layout: Any) -> None:
        if not isinstance(scenario, Scenario):
            raise InputError(f"A pane is made from a turntax.Scenario, not {type(scenario).__name__}.")
        super().__init__()  # type: ignore[no-untyped-call]
        self.scenario = scenario
        self._layout: dict[str, Any] = layout if "width" in layout else {"sizing_mode": "stretch_width"} | layout

    def follow(self) -> None:
        """Draw the scenario now, and after each change."""
        self.redraw()
        self.scenario.param.watch(lambda event: self.redraw(), "link")

    def redraw(self) -> None:
        """Bring what it shows up to date."""
        raise NotImplementedError

    def run_page(self, message: "Message | None" = None, solved: "Solved | None" = None) -> RunPage:
        """The scenario's Run page, in Panel's theme unless its link has one."""
        theme: Message = {"dark": pn.config.theme == "dark"}
        return RunPage(self.scenario.setup, theme | (message or {}), solved or {})

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        load_extension()
        return super()._repr_mimebundle_(include, exclude)  # type: ignore[no-untyped-call]


class Chart(Pane):
    """One of Run's charts: "clock", the wall clock by turn and its parts, or "context".

    A whole page has its charts `on_page`, and calls `fill` itself: it also draws each step of a drag.
    """

    def __init__(self, scenario: Scenario, chart: str = "clock", *, on_page: bool = False, **layout: Any) -> None:
        super().__init__(scenario, **layout)
        self.chart = chart
        self.plot = chart_plot(chart)
        self._models = tagged(self.plot)
        self.shown: ChartModels = {}
        if on_page:
            return
        if chart not in RunPage.CHARTS:
            raise InputError(f"There is no chart {chart!r}. Choose from {', '.join(RunPage.CHARTS)}.")
        self._layout.setdefault("margin", (5, 10))
        self._layout.setdefault("height", None if self._layout.get("sizing_mode") == "stretch_both" else USUAL_SIZE[1])
        self._size = self._layout.get("width") or USUAL_SIZE[0], self._layout["height"] or USUAL_SIZE[1]
        for side in ("outer_width", "outer_height"):
            self.plot.on_change(side, self._resize)
        self.follow()

    @cached_property
    def pane(self) -> "pn.pane.Bokeh":
        """The plot without its frame. The static site never asks for it, and so ships without Panel's panes."""
        return pn.pane.Bokeh(self.plot, sizing_mode="stretch_both", margin=0)

    @cached_property
    def _frame(self) -> Viewable:
        return plot_frame()(child=self.pane, **self._layout)

    def __panel__(self) -> Viewable:
        return self._frame

    def fill(self, charts: "ChartModels") -> None:
        """Give its models those of a readout's columns that are theirs and have changed."""
        with validate(False):
            for tag, model in self._models.items():
                if tag in charts and self.shown.get(tag) != charts[tag]:
                    self.shown[tag] = charts[tag]
                    model.update(**charts[tag])

    def redraw(self) -> None:
        page = self.run_page()
        columns = page.chart(self.chart, self._size).readout(self.chart)
        self._frame.styles = CARD | {"background": colour("paper", page.dark)} | self._layout.get("styles", {})
        document = self.plot.document
        if document and document.session_context:  # a server's models change only under their document's lock
            document.add_next_tick_callback(partial(self.fill, columns))
        else:
            self.fill(columns)
            pn.io.push_notebook(self.pane)

    def _resize(self, attr: str, old: Any, new: Any) -> None:
        """The core places labels in pixels, so it needs the size that the browser gave the plot."""
        width, height = self._size
        size = (new, height) if attr == "outer_width" else (width, new)
        if size != self._size and size[0] >= NARROWEST and size[1] >= NARROWEST / 2:
            self._size = size
            self.redraw()
