"""A whole page as a Panel app: a Scenario, its Charts, and the sheet that holds the words and the inputs."""

import asyncio
import json
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, cast

import panel as pn

from turntax.core.respond import page_class
from turntax.core.scenario.writing import write_link
from turntax.session.session import Session
from turntax.views.pane import Chart, Pane
from turntax.views.scenario import LOCK, Scenario
from turntax.views.sheet import Sheet, standalone_sheet

if TYPE_CHECKING:
    from turntax.core.messages import ChartModels, Message, Readout

REST = 0.05  # seconds without a message before heavy work starts
STEP = 0.008  # seconds of heavy work before waiting messages get their turn
DISPLAY = ("address", "dark", "sizes")  # what a message says about the browser that sent it


def call_later(seconds: float, callback: Callable[[], None]) -> None:
    """Schedule a change to models. A server's change only under their document's lock."""
    document = pn.state.curdoc
    if document and document.session_context:
        document.add_timeout_callback(callback, round(seconds * 1000))
    else:
        asyncio.get_running_loop().call_later(seconds, callback)


class App(Pane):
    """One page of a scenario, which it makes unless one is given. Each follows the other's changes.

    With `adopt`, the static site has drawn the page already and bridge.py carries the messages.
    """

    def __init__(
        self, page: str, scenario: Scenario | None = None, adopt: bool = False, owns_page: bool = False
    ) -> None:
        super().__init__(scenario or Scenario(page + ".html"))
        self._page = page
        self._session = Session(page)
        self._job: Iterator[Readout | None] | None = None
        self._revision = 0  # counts the changes that did not come from the page
        self._answers = 0
        self._charts = [Chart(self.scenario, name, on_page=True) for name in page_class(page).CHARTS]
        self.charts = {chart.chart: chart.plot for chart in self._charts}
        self.scenario.param.watch(lambda event: self.redraw(), "link")
        if adopt:
            self.sheet = Sheet(self.receive)
            return
        from turntax.markup import body  # the static site needs no templates at run time

        self.sheet = standalone_sheet()(
            self.receive,
            markup=body(page),
            charts=[chart.pane for chart in self._charts],
            chart_names=list(self.charts),
            owns_page=owns_page,
            sizing_mode="stretch_width",
            margin=0,
        )
        self.receive({"page": page, "link": self._scenario_link()})

    def __panel__(self) -> Sheet:
        self.sheet.displays += 1
        return self.sheet

    @property
    def link(self) -> str:
        """The current state as a query."""
        return write_link(self._session.setup.link)

    @property
    def columns(self) -> "ChartModels":
        """All that its charts show, by tag."""
        return {tag: values for chart in self._charts for tag, values in chart.shown.items()}

    def receive(self, message: "Message") -> None:
        """Answer a message, then start on its heavy work in place of any that is under way."""
        with LOCK:
            self._job = None
            if message.get("revision", self._revision) != self._revision:  # sent before the page saw Python's edit
                message = message | {"link": self.link, "edits": []}
            self._show(self._session.answer(message))
            if message.get("brief"):  # a drag's step has one frame, so the scenario waits until the slider rests
                return
            if "id" in message and not self._session.idle:  # only a browser's messages have an id
                self._job = self._session.work()
                call_later(REST, partial(self._work, self._job))
            self.scenario.adopt(self._session.setup.link)

    def redraw(self) -> None:
        """Show a change that was made elsewhere. A browser that shows it then asks for the heavy results."""
        with LOCK:
            if (link := self._scenario_link()) != self.link:
                self._revision += 1
                display = {key: value for key, value in self._session.message.items() if key in DISPLAY}
                self.receive(cast("Message", display | {"page": self._page, "link": link}))

    def _scenario_link(self) -> str:
        return write_link(self.scenario.held.on(self._page))

    def _work(self, job: Iterator["Readout | None"]) -> None:
        """One step of heavy work, unless a newer message has replaced it."""
        with LOCK:
            if job is not self._job:
                return
            since = perf_counter()
            for readout in job:
                if readout:
                    self._show(readout)
                if readout or perf_counter() - since > STEP:  # two readouts in one step could travel as the last alone
                    call_later(0, partial(self._work, job))
                    return

    def _show(self, readout: "Readout") -> None:
        """The charts' columns go to Bokeh's models, and the rest to the sheet."""
        for chart in self._charts:
            chart.fill(readout["charts"])
        self._answers += 1  # makes each answer a change, so that the page always hears it
        status = readout["status"] | {"answer": self._answers, "revision": self._revision}
        # A notebook puts this inside a script element, which any </script> in it would end.
        self.sheet.readout = json.dumps({"status": status, "regions": readout["regions"]}).replace("<", r"\u003c")
