"""Parse JSON that may be huge or deep. Depth is checked first: on Pyodide, a stack overflow ends the interpreter."""

import json
import re
from typing import Any

from turntax.core.errors import InputError

DEEPEST = 100
STRING = re.compile(r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?')
# What JSON is made of outside its strings. Anything else ends a run, so a log's "[0, end)" opens nothing.
# A run that is shorter than the limit cannot pass it.
RUN = re.compile(rf"[\[{{][\[\]{{}}\s,:\d.+\-EINaefilnrstuy]{{{DEEPEST},}}+")
ONE_KIND, NOT_BRACKETS = bytes.maketrans(b"{}", b"[]"), bytes(set(range(256)) - set(b"[]{}"))
DECODER = json.JSONDecoder()
FIRST_WINDOW = 4096  # characters
LONGEST_WORD = len("-Infinity")
BRACKET = re.compile(r"[\[\]{}]")
CLOSERS = {"[": "]", "{": "}"}
PIECE = re.compile(rf"{STRING.pattern}|[\[\]{{}},]")  # a string, a bracket or a comma


def could_be_deep(text: str) -> bool:
    """Whether text has enough opening brackets to pass the limit."""
    return len(text) > DEEPEST and text.count("{") + text.count("[") > DEEPEST


def is_shallow(bare: str) -> bool:
    """A quick proof for most JSON without its strings: each round takes away the innermost level."""
    brackets = bare.encode(errors="replace").translate(ONE_KIND, NOT_BRACKETS)
    for _ in range(DEEPEST // 2):
        brackets = brackets.replace(b"[]", b"")
    return brackets.count(b"[") <= DEEPEST // 2


def check_nesting(text: str) -> None:
    """Raise InputError if any JSON within the text nests past the limit."""
    if not could_be_deep(text) or is_shallow(bare := STRING.sub("", text)):
        return
    for run in RUN.finditer(bare):
        depth = 0
        for bracket in BRACKET.finditer(bare, run.start(), run.end()):
            depth = depth + 1 if bracket[0] in "[{" else max(depth - 1, 0)
            if depth > DEEPEST:
                raise InputError(f"The JSON is nested too deeply: the limit is {DEEPEST} levels.")


def shortened(text: str, start: int, pieces: int) -> str | None:
    """The JSON that starts here, cut after so many strings, brackets and commas, and closed again; None if shorter."""
    closers = []
    for count, piece in enumerate(PIECE.finditer(text, start)):
        sign = text[piece.start()]
        if sign in CLOSERS:
            closers.append(CLOSERS[sign])
        elif not closers or (sign in "]}" and len(closers) == 1):
            break
        elif sign in "]}":
            closers.pop()
        elif sign == "," and count > pieces:
            return text[start : piece.start()] + "".join(reversed(closers))
        if count > 2 * pieces:  # no JSON goes on for so long without a comma
            break
    return None


def json_at(text: str, start: int, decoder: json.JSONDecoder = DECODER) -> tuple[Any, int]:
    """The JSON object or array that starts here, and where it ends. Raises as `json.loads` does, or InputError.

    It reads ever wider windows, so that the work is in proportion to the value and not to the text around it.
    """
    width = FIRST_WINDOW
    while True:
        window = text[start : start + width]
        check_nesting(window)
        try:
            value, end = decoder.raw_decode(window)
        except json.JSONDecodeError as error:
            ran_out = error.pos >= width - LONGEST_WORD or error.msg.startswith("Unterminated string")
            if not ran_out or start + width >= len(text):
                raise json.JSONDecodeError(error.msg, text, start + error.pos) from None
            width = 4 * width if 8 * width < len(text) - start else len(text)  # or else it would be most of the rest
        else:
            return value, start + end
