"""Match a file's regular expressions against many names at once, in a time that is known beforehand.

Python's `re` can take hours over a short pattern, and cannot be stopped. Here the names are the lines of one text,
and a set of places in that text is one integer, with a bit for each place. A pattern is followed from its end to its
start, keeping the places from which the rest of it matches, so nothing is ever tried twice.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from turntax.core.errors import InputError
from turntax.readers.config.settings import shown

Step = Callable[[int], int]  # from the places where a piece of a pattern may end to those where it may start

TOKEN = re.compile(
    r"\((?:\?(?:[:=!]|<[=!]|P<\w+>))?"  # a group's opening
    r"|(?:[*+?]|\{\d{1,3}\}|\{\d{0,3},\d{0,3}\})\??"  # a repeat
    r"|\[\^?\]?(?:\\.|[^\]\\]){0,200}\]?"  # a class of characters
    r"|\\?.",
    re.DOTALL,
)
REPEATS = {"*": "0,", "+": "1,", "?": "0,1"}
DEEPEST = 20  # groups within groups

# Work is counted in nanoseconds on an ordinary processor, and not timed, so that a file fares alike on all.
MOST_WORK = 4e8
TOKEN_WORK, CLASS_WORK, PLACE_WORK, CHARACTER_WORK, NAME_WORK = 3000, 100_000, 0.06, 3, 200


@dataclass
class Budget:
    """The work that is left for one file's patterns."""

    left: float = MOST_WORK

    def spend(self, work: float) -> None:
        """Raise once it has all been spent."""
        self.left -= work
        if self.left < 0:
            raise InputError(
                "quantization_config has more patterns, or more intricate ones, than can be matched quickly."
                " Remove quantization_config and choose a quantisation."
            )


class Lines:
    """Lines of ASCII to match. The first character's place is the highest bit."""

    def __init__(self, lines: list[str], budget: Budget) -> None:
        self._text = "".join(line + "\n" for line in lines).encode()
        self._budget = budget
        self._alphabet = set("".join(set(lines)))
        self._holding: dict[str, int] = {}
        self._all = (1 << len(self._text)) - 1
        self._ends = self._places_of({"\n"})
        self._starts = (self._ends >> 1) | (1 << len(self._text) >> 1)
        self._numbers = {}  # of each line, by where it starts
        start = 0
        for number, line in enumerate(lines):
            self._numbers[start] = number
            start += len(line) + 1

    def matching(self, patterns: list[str]) -> list[int]:
        """The numbers of the lines at whose start any of the patterns matches, as `re.match` would have it."""
        places = 0
        for pattern in patterns:
            self._budget.spend(TOKEN_WORK * (len(pattern) + 1))
            tokens = TOKEN.findall(pattern)[::-1]
            try:
                step = self._choice(tokens, 0)
                if tokens:
                    raise ValueError("a ) closes nothing")
            except InputError:
                raise
            except (ValueError, re.error) as error:
                raise InputError(
                    f"quantization_config has an invalid pattern, or a rare kind: {shown(pattern)}."
                ) from error
            places |= step(self._all) & self._starts
        self._budget.spend(len(self._text) * CHARACTER_WORK / 2 + places.bit_count() * NAME_WORK)
        return [self._numbers[found.start()] for found in re.finditer("1", f"{places:0{len(self._text)}b}")]

    def _choice(self, tokens: list[str], depth: int) -> Step:
        """Take alternatives from the end of `tokens`, up to a closing bracket."""
        if depth > DEEPEST:
            raise ValueError("too deep")
        branches: list[list[Step]] = [[]]
        while tokens and tokens[-1] != ")":
            token = tokens.pop()
            if token == "|":
                branches.append([])
            elif token[0] in "*+?{":
                if not branches[-1] or (tokens and tokens[-1][0] in "*+?{"):
                    raise ValueError("nothing to repeat")
                branches[-1].append(self._repeated(branches[-1].pop(), token))
            else:
                branches[-1].append(self._group(token, tokens, depth) if token[0] == "(" else self._single(token))

        def step(ends: int) -> int:
            starts = 0
            for branch in branches:
                places = ends
                for piece in reversed(branch):
                    self._spend_on(places)
                    places = piece(places) if places else 0
                self._spend_on(places)
                starts |= places
            return starts

        return step

    def _group(self, opening: str, tokens: list[str], depth: int) -> Step:
        """A group, which may look ahead, or behind at plain characters."""
        before = len(tokens)
        looks_behind = opening.startswith("(?<")
        inside = takewhile(lambda token: token != ")", reversed(tokens))
        if looks_behind and any(token[0] in "(|*+?{^$" for token in inside):
            raise ValueError("a look behind at more than characters")
        inner = self._choice(tokens, depth + 1)
        width = before - len(tokens) if looks_behind else 0
        if not tokens:
            raise ValueError("a ( is never closed")
        tokens.pop()
        if opening[-1] not in "=!":
            return inner
        seen = inner(self._all) >> width
        allowed = seen if opening[-1] == "=" else self._all ^ seen
        return lambda ends: ends & allowed

    def _single(self, token: str) -> Step:
        """An anchor, or one character."""
        if token in ("^", r"\A", "$", r"\Z"):
            anchors = self._starts if token in ("^", r"\A") else self._ends
            return lambda ends: ends & anchors
        if token == r"\b":
            words = self._characters(r"\w")
            edges = words ^ (words >> 1)
            return lambda ends: ends & edges
        if token == r"\B":
            raise ValueError("not supported")
        holding = self._characters(token)
        return lambda ends: (ends << 1) & holding

    def _repeated(self, inner: Step, token: str) -> Step:
        """A piece that comes from `least` to `most` times."""
        bounds = (REPEATS.get(token[0]) or token.strip("{}?")).split(",")
        if bounds == [""]:
            raise ValueError("a { opens no repeat")
        least, most = int(bounds[0] or 0), int(bounds[-1] or len(self._text))

        def step(places: int) -> int:
            for _ in range(least):
                self._spend_on(places)
                places = inner(places)
            for _ in range(most - least):
                self._spend_on(places, 2)
                further = places | inner(places)
                if further == places:
                    break
                places = further
            return places

        return step

    def _characters(self, token: str) -> int:
        """The places of the characters that a token accepts."""
        if token not in self._holding:
            if not token.isascii() or "\\u" in token.lower() or token.startswith("[["):
                raise ValueError("a class that is slow to compile, or that Python warns of")
            self._budget.spend(CLASS_WORK)
            self._holding[token] = self._places_of(set(filter(re.compile(token).fullmatch, self._alphabet)))
        return self._holding[token]

    def _places_of(self, characters: set[str]) -> int:
        self._budget.spend(len(self._text) * CHARACTER_WORK)
        return int(self._text.translate(b"".join(b"%d" % (chr(code) in characters) for code in range(256))), 2)

    def _spend_on(self, places: int, operations: int = 1) -> None:
        self._budget.spend(operations * (TOKEN_WORK / 5 + places.bit_length() * PLACE_WORK))
