"""Text as it arrives. A log is read line by line and never held, and anything else is kept to be read whole."""

import codecs
import io
import json
import re

from turntax.core.errors import InputError
from turntax.core.text.formats import counted
from turntax.readers.logs import LogReader, log_reader
from turntax.readers.logs.csv_log import CsvReader
from turntax.readers.logs.llama_server import ServerReader
from turntax.readers.nesting import check_nesting
from turntax.readers.recognising import ACCEPTED, BINARY, LARGEST_TEXT, Reading, read_whole

LARGEST_LOG = 1_000_000_000  # bytes
BLOCK = 1 << 18  # input is cut again at these fixed places, so that no result depends on the caller's slices
TOO_LARGE_LOG = "This is no GGUF, and is larger than 1 GB, the limit for a log. Read a part of it."
TOO_LARGE_TEXT = "This is larger than 20 MB, the limit for a JSON document or any text but a line-based agent log."
DOCUMENT = re.compile(r'\s*+(?:\[\s*+[\[{"]|\{[ \t]*+\n)')  # JSON that is not one object a line


class TextStream:
    """Reads one text of `size` bytes: `feed` it slices of any length, then `finish`."""

    def __init__(self, size: int) -> None:
        if size > LARGEST_LOG:
            raise InputError(TOO_LARGE_LOG)
        self.size, self.seen = size, 0
        self._bytes = bytearray()
        self._decoder: io.IncrementalNewlineDecoder | None = None
        self._whole: list[str] = []  # the text so far, while it is small enough to be read whole
        self._document = False
        self._open: list[str] = []  # the line that has not ended yet
        self._open_length = self._lines = self._overlong = 0
        self._reader: LogReader | None = None

    def feed(self, chunk: bytes) -> None:
        """Take the next slice."""
        if self.seen + len(self._bytes) + len(chunk) > LARGEST_LOG:
            raise InputError(TOO_LARGE_LOG)
        for start in range(0, len(chunk), BLOCK):
            self._bytes += memoryview(chunk)[start : start + BLOCK]
            if len(self._bytes) >= BLOCK:
                self._take(bytes(self._bytes[:BLOCK]), final=False)
                del self._bytes[:BLOCK]

    @property
    def next_slice(self) -> int:
        """The bytes worth feeding in one step. A CSV and a server's log are dense, and slow for their size."""
        return BLOCK if isinstance(self._reader, CsvReader | ServerReader) else 8 * BLOCK

    def finish(self) -> Reading:
        """What the file held."""
        self._take(bytes(self._bytes), final=True)
        self._end_line("")
        if self._reader and (log := self._reader.finish()):
            if self._overlong:
                log.notices.append(f"Skipped {counted(self._overlong, 'line')} of over 20 MB.")
            return log
        if not self._is_large() and (reading := read_whole("".join(self._whole), bool(self._reader))):
            return reading
        if self._reader:
            empty = f"This holds no finished request with token counts. It was read as: {self._reader.name}."
            raise InputError(self._reader.lack or empty)
        raise InputError(f"{TOO_LARGE_TEXT if self._is_large() else 'This text was not recognised.'} {ACCEPTED}")

    def _is_large(self) -> bool:
        return max(self.size, self.seen) > LARGEST_TEXT

    def _take(self, block: bytes, final: bool) -> None:
        """Decode a block, and pass on the lines that it ends."""
        first = self._decoder is None
        if self._decoder is None:
            decoder = codecs.getincrementaldecoder(json.detect_encoding(block))(errors="replace")
            self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        text = self._decoder.decode(block, final)
        self.seen += len(block)
        if first:
            if text.count("\ufffd") > len(text) / 4:
                raise InputError(BINARY)
            if DOCUMENT.match(text):
                self._document = True
                check_nesting(text)
        if not self._is_large():
            self._whole.append(text)
        elif self._document:
            raise InputError(TOO_LARGE_TEXT)
        if not self._document:
            self._split(text)

    def _split(self, text: str) -> None:
        """Add text to the open line, and read every line that it ends."""
        head, newline, rest = text.partition("\n")
        self._open_length += len(head)
        if self._open_length <= LARGEST_TEXT:
            self._open.append(head)
        elif not self._reader:
            raise InputError(TOO_LARGE_TEXT)
        if newline:
            cut = rest.rfind("\n") + 1
            self._end_line(newline + rest[:cut])
            self._open, self._open_length = [rest[cut:]], len(rest) - cut

    def _end_line(self, following: str) -> None:
        """Read the open line and the whole lines that follow it."""
        if self._open_length > LARGEST_TEXT:
            self._open, self._overlong = [], self._overlong + 1
        block = "".join([*self._open, following])
        self._open = []
        self._reader = self._reader or log_reader(block, self._lines)
        if self._reader:
            self._reader.read(block)
        else:
            self._lines += block.count("\n")
