"""The preview's main module. It runs on MicroPython, where runtime/preview.worker.js calls it."""

import gc
import io
import json

from turntax.core.memo import remembered
from turntax.core.respond import respond
from turntax.core.scenario import catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ANSWER_BYTES = 1 << 18  # room for a long answer from the start: MicroPython takes quadratic time to grow a text

gc.threshold(-1)  # type: ignore[attr-defined]  # garbage is collected after an answer has left, not on the way to it


def offer(text_of: "Callable[[str], str]") -> None:
    """Provide the catalog, given the JSON of each section by name. A section is read on first use."""
    catalog.provide(remembered(lambda name: json.loads(text_of(name))))


def answer(message: str) -> str:
    """The answer as the page takes it: the sheet's part of the readout, and the charts' columns."""
    readout = respond(json.loads(message))
    text = io.StringIO(ANSWER_BYTES)  # type: ignore[arg-type]
    shown = {"status": readout["status"], "regions": readout["regions"]}
    json.dump({"readout": shown, "charts": readout["charts"]}, text, separators=(",", ":"))
    return text.getvalue()
