"""The preview's file system, which serves the core's modules from memory. It runs on MicroPython.

MicroPython reads a module 24 bytes at a time, and from its usual files each read is a call to JavaScript.
preview.py puts this module at the head of a page's bundle, so importing the bundle mounts the rest of it.
"""

import io
import json
import os
import sys

FOLDER, FILE, MISSING = 0x4000, 0x8000, 2  # two modes and an error number


class Bundle:
    """Files by path, with the methods that MicroPython needs to import from them."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.places: dict[str, list[int]] = json.loads(data[data.rfind(b"\n") :])

    def mount(self, readonly: bool, mkfs: bool) -> None:
        """There is nothing to prepare."""

    def stat(self, path: str) -> tuple[int, ...]:
        """As os.stat, of which an import reads only the mode."""
        if path not in self.places and path + "/__init__.mpy" not in self.places:
            raise OSError(MISSING)
        return (FILE if path in self.places else FOLDER,) + (0,) * 9

    def open(self, path: str, mode: str) -> io.BytesIO:
        """A file to read."""
        start, end = self.places[path]
        return io.BytesIO(self.data[start:end])


with open(__file__, "rb") as file:  # noqa: PTH123  # MicroPython has no pathlib
    size = file.seek(0, 2)  # without a size, reading takes quadratic time
    file.seek(0)
    os.mount(Bundle(file.read(size)), "/core")  # type: ignore[attr-defined]
sys.path.insert(0, "/core")
