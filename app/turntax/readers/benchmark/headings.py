"""What the heading of a column says that it holds."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from turntax.readers.benchmark.cells import TOKENS_PER_SECOND, Unit, unit_in


def words(pattern: str) -> re.Pattern[str]:
    """A pattern that matches whole words only. Digits and underscores end a word."""
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])")


# "tg32 @ d4096", and its variants: ik_llama.cpp's "tg32@pp4096", llama-benchy's "ctx_pp @ d4096 (c2)".
TEST = re.compile(
    r"(?P<caching>ctx_)?(?P<phase>pp|tg) ?(?P<tokens>\d{0,9})(?:\+tg(?P<then_generated>\d{1,9}))?"
    r"(?: ?@ ?(?:d|pp)? ?(?P<depth>\d{1,9})(?P<thousands>k?))?(?: ?\(c(?P<streams>\d{1,9})\))?",
    re.IGNORECASE,
)
DEPTH = words(r"depth|n_kv|n_past|position|d")
CONTEXT = words(r"[ck]onte[xk]te?o?s?|context[a-z]+|ctx|kv[ _](?:len|length|tokens)|seq(?:uence)?[ _]?len(?:gth)?|isl")
PROMPT_LENGTH = re.compile(r"(?:# |n_|num_)?(?:(?:prompt|input)[ _]?\(?)?(?:tokens|length|len|size)?\)?|c")
ALLOCATED = words(r"max|maximum|limit|window|n_ctx|num_ctx|allocated")
OUTPUT_LENGTH = re.compile(
    r"(?:# |n_|num_|max_)?(?:output|out|generated|gen|completion|response|new|osl)(?:[ _]?\(?(?:tokens|length|len)\)?)?"
    r"|tokens (?:generated|out)|eval[ _]count"
)
PHASE = words(
    r"(?P<prefill>(?<!after )(?<!at )(?<!without )(?<!excluding )prompt"
    r"|prefill|pre-fill|input|pp|in(?= t[ok/]|\)?$)|read|ingest(?:ion)?|processing|encode)"
    r"|decod(?:e|ing)|gen|generat(?:e|ed|ion)|output|out|tg|eval|response|completion|predict(?:ed|ion)?|write|itl|tpot|tbt"
)
PER_TOKEN = words(r"itl|tpot|tbt|inter.token|per.(?:output.)?token")
SPEED = words(r"speed|rate|latency|throughput")
RATE_BY_NAME = words(r"tg|pp|rate|throughput")
NOT_A_SPEED = words(
    r"load|ttft|ttfr|first|total|overall|e2e|end.to.end|wall|elapsed|duration|sampl(?:e|ing)|std|stdev|stddev|sd"
    r"|error|delta|diff|change|gain|drop|speedup|hit|accept(?:ance)?|requests?|req|incl(?:uding)?"
)
EXTREME = words(r"peak|max|min|best|worst|p9\d+")
# Columns that measure something other than speed.
MEASURED = re.compile(
    r"[%°±]|(?<![a-z])(?:[kmg]i?b|v?ram|mem|memory|rss|usage|used|util[a-z]*|temp|temperature|power|watts|w|fan|rpm"
    r"|[mg]hz|ppl|perplexity)(?![a-z])"
)
LONGEST_CONTEXT_NAME = 5  # words; more make a sentence

Kind = Literal["context", "output", "decode", "prefill", "speed", "other"]


class Heading(NamedTuple):
    """A column's kind, where "speed" is one that names no phase, and what its name adds about the test."""

    kind: Kind
    unit: Unit | None = None
    depth: float | None = None
    tokens: float = 0


def depth_of(test: re.Match[str]) -> float:
    """The depth in a match of TEST."""
    return float(test["depth"] or 0) * (1000 if test["thousands"] else 1)


@lru_cache(maxsize=1024)
def heading(name: str) -> Heading:
    """What a lower-case name heads."""
    unit, phase = unit_in(name), PHASE.search(name)
    if not name or (not unit and MEASURED.search(name)):
        return Heading("other")
    if not unit and not SPEED.search(name):
        named = DEPTH.search(name) or CONTEXT.search(name) or (PROMPT_LENGTH.fullmatch(name) and name != "size")
        if named and len(name.split()) <= LONGEST_CONTEXT_NAME and not TEST.match(name):
            return Heading("context")
        if OUTPUT_LENGTH.fullmatch(name):
            return Heading("output")
    if NOT_A_SPEED.search(name) or not (unit or phase or SPEED.search(name)):
        return Heading("other")
    if unit and PER_TOKEN.search(name):
        unit = unit._replace(per_token=True)
    elif not unit and RATE_BY_NAME.search(name):
        unit = TOKENS_PER_SECOND
    kind: Kind = "speed"
    if phase:
        kind = "prefill" if phase["prefill"] else "decode"
    if (test := TEST.match(name)) and test["tokens"] and not test["then_generated"]:
        return Heading(kind, unit, depth_of(test), float(test["tokens"]))
    return Heading(kind, unit)
