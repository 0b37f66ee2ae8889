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

# Every answer is written here: MicroPython is slow to grow a text, and needs a collection to find this much room.
BUFFER = io.BytesIO(1 << 18)  # type: ignore[arg-type]

gc.threshold(-1)  # type: ignore[attr-defined]  # garbage is collected after an answer has left, not on the way to it


def offer(text_of: "Callable[[str], str]") -> None:
    """Provide the catalog, given the JSON of each section by name. A section is read on first use."""
    catalog.provide(remembered(lambda name: json.loads(text_of(name))))


def answer(message: str) -> str:
    """The answer as the page takes it: the sheet's part of the readout, and the charts' columns."""
    readout = respond(json.loads(message))
    shown = {"status": readout["status"], "regions": readout["regions"]}
    BUFFER.seek(0)
    json.dump({"readout": shown, "charts": readout["charts"]}, BUFFER, separators=(",", ":"))  # type: ignore[arg-type]
    size = BUFFER.tell()
    BUFFER.seek(0)
    return BUFFER.read(size).decode()
