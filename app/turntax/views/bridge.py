"""Joins the Panel app in Pyodide's worker to the page. The only module that may use Bokeh's private names."""

import asyncio
import json
from collections.abc import Callable
from typing import Any

from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.document.events import DocumentChangedEvent

from turntax.views.app import App

PLAIN = {int, float, str}


class ColumnSerializer(Serializer):
    """Passes a column of plain values through whole. Visiting each would cost more than a frame."""

    def _encode_list(self, obj: list[Any]) -> Any:
        return obj if PLAIN.issuperset(map(type, obj)) else super()._encode_list(obj)


def chart_document(app: App) -> Document:
    """A document of the app's charts, with ids that depend on nothing that the interpreter did before."""
    models = {model for chart in app.charts.values() for model in chart.references()}
    for number, model in enumerate(sorted(models, key=lambda model: (len(model.id), model.id))):
        model._id = f"m{number}"  # type: ignore[attr-defined]
    document = Document()
    for chart in app.charts.values():
        document.add_root(chart)
    return document


class Bridge:
    """One page's app. It posts each answer as JSON: the sheet's readout, and a patch for the Bokeh document."""

    def __init__(self, page: str, post: Callable[[str], object]) -> None:
        self.app = App(page, adopt=True)
        self.document = chart_document(self.app)
        self.references = set(self.document.models)
        self.post = post
        self.events: list[DocumentChangedEvent] = []
        self.attached = False
        self.document.on_change(self.collect)
        self.app.sheet.param.watch(lambda event: self.flush(event.new), "readout")

    def receive(self, text: str, data: bytes | None = None) -> None:
        """Answer a message from the page."""
        self.app.receive(json.loads(text) | ({} if data is None else {"bytes": data}))

    def collect(self, event: DocumentChangedEvent) -> None:
        """Keep a change for the next readout or, if none follows, for the end of this turn of the event loop."""
        if not self.events:
            asyncio.get_running_loop().call_soon(self.flush)
        self.events.append(event)

    def flush(self, readout: str = "null") -> None:
        """Post a readout, which is JSON already, with the changes so far."""
        if readout == "null" and not self.events:
            return
        events = ColumnSerializer(references=self.references, deferred=False).encode(self.events)
        changes: dict[str, object] = {"patch": {"events": events}}
        if not self.attached:  # a patch holds only what changed here, and another engine has drawn the page's charts
            changes["charts"] = self.app.columns
        self.events, self.attached, rest = [], True, json.dumps(changes)
        self.post(f'{{"readout": {readout}, {rest[1:]}')


def rehearse(page: str) -> dict[str, object]:
    """A page's charts for BokehJS. It also answers a message, so that the build sees all that this imports."""
    bridge = Bridge(page, lambda answer: None)
    document = bridge.document.to_json(deferred=False)
    document.pop("defs", None)  # Panel's own models, which the page does without
    charts = {"names": list(bridge.app.charts), "document": json.loads(json.dumps(document))}
    bridge.receive(json.dumps({"id": 1, "page": page, "link": "T=7&agents=7", "edits": [], "address": ""}))
    return charts
