"""The timings that Ollama, mlx-lm and llama-cli print after a reply. The replies of one model make one series."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from turntax.analysis.series import FEWEST_DECODED, Series
from turntax.readers.benchmark.cells import MOST_TOKENS, TOKENS_PER_SECOND
from turntax.readers.benchmark.grouping import UNLIKE, Run, series_from
from turntax.readers.benchmark.limits import check_rows, check_series
from turntax.readers.benchmark.objects import objects_with
from turntax.readers.benchmark.surroundings import LONGEST_LINE, note
from turntax.readers.benchmark.tools import Test
from turntax.readers.table import reading

FEWEST_PREFILLED = 256  # a shorter prompt does not fill a batch
# What each tool prints, in lower case. <name> is a number, a space is any spaces, and "= " is a colon or a table's bar.
# `tg` is the generation's rate and `tg_ms` its time; either ends a reply's timings. `pp` is the same for the prompt.
FORMS = {
    "Ollama": (
        r"total duration(?P<start>)",
        r"prompt eval count= <prompt>",
        r"prompt eval cached= <cached>",
        r"prompt eval rate= <pp> tok",
        r"eval count= <output>",
        r"eval rate= <tg> tok",
    ),
    "mlx-lm": (
        r"prompt= <prompt> tokens, <pp> tokens-per-sec",
        r"\[batch_generate\] generation= <mixed>",
        r"generation= <output> tokens, <tg> tokens-per-sec",
        r"(?P<trials>)timing with prompt_tokens=<prompt> (?:,|and) generation_tokens=<output>"
        r"(?:, batch_size=<streams>)?",
        r"(?P<average>averages: )?prompt_tps=<pp>, generation_tps=<tg>,",
    ),
    "llama-cli": (
        r"generate: <reused> prefix-match hit",  # llama-cpp-python
        r"prompt eval time = <pp_ms> ms / <prompt> tokens",
        r"eval time = <tg_ms> ms / <output> runs",
        r"eval time = <server> ms / \d+ tokens",
        r"prompt: <pp> t/s \| generation: <tg> t/s",
    ),
}
NUMBER = r"\d{1,18}+(?:[.,]\d{1,18}+){0,3}+"
CUE = re.compile(r"eval|total duration|tokens-per-sec|_tps=|timing with|prefix-match|generation: ")
COMMAND = re.compile(r"""(?:ollama run (?:--\S+ )*|mlx.*--model[ =]+["']?)([\w./:~-]+)""")
API_KEY = re.compile(r'"eval_duration"\s*:')
API_NAMES = {
    "prompt_eval_count": "prompt",
    "prompt_eval_cached_count": "cached",
    "prompt_eval_duration": "pp_ns",
    "eval_count": "output",
    "eval_duration": "tg_ns",
}
SKIPPED = {
    "server": "llama-server's timing lines were skipped: without the rest of its log they do not show their context.",
    "mixed": "The totals of mlx-lm's batch_generate were skipped: they do not say how many prompts there were.",
}
UNCOUNTED = (
    "These timings do not count the prompt, so only the first generation speed was taken, as the speed at no context. "
    "For other depths, run llama-bench with -d."
)


def compiled(form: str) -> re.Pattern[str]:
    """A form as a regular expression."""
    form = form.replace("= <", r"\** [:=|]\** <").replace(" ", r"\s*+")
    return re.compile(re.sub(r"(?<!\?P)<(\w+)>", lambda name: f"(?P<{name[1]}>{NUMBER})", form))


PATTERNS = [(tool, compiled(form)) for tool, forms in FORMS.items() for form in forms]
# Finds the forms in order, and so takes "prompt eval count" whole and never its "eval count".
ANY_FORM = re.compile("|".join(re.sub(r"\(\?P<\w+>", "(?:", pattern.pattern) for _, pattern in PATTERNS))
COUNTS = {"prompt", "cached", "reused", "output", "streams"}


class Reply(NamedTuple):
    """The numbers that a tool printed for one reply, by their names in FORMS and API_NAMES."""

    line: int
    settings: dict[str, str]
    numbers: dict[str, float]

    def seconds(self, phase: str, tokens: float) -> float | None:
        """The seconds that a token took in a phase, "pp" or "tg"."""
        spent = self.numbers.get(f"{phase}_ms", 0) / 1e3 or self.numbers.get(f"{phase}_ns", 0) / 1e9
        return TOKENS_PER_SECOND.token_seconds(tokens / spent if spent else self.numbers.get(phase, 0))


def printed(line: str) -> Iterator[tuple[str, dict[str, float]]]:
    """The tool and the numbers of each form in a lower-case line."""
    for place in ANY_FORM.finditer(line):
        tool, found = next((tool, found) for tool, form in PATTERNS if (found := form.match(line, place.start())))
        texts = {name: text for name, text in found.groupdict().items() if text is not None}
        yield tool, {name: value_of(text, name in COUNTS) for name, text in texts.items()}


def value_of(text: str, is_count: bool) -> float:
    """A printed number. In a count any mark groups thousands; elsewhere the last mark is the decimal one."""
    if is_count:
        return float(text.replace(",", "").replace(".", ""))
    return reading(text, "," if text.rfind(",") > text.rfind(".") else ".") or 0.0


def api_replies(text: str, notices: list[str]) -> Iterator[Reply]:
    """The replies of Ollama's API."""
    for line, cells in objects_with(API_KEY, text, notices):
        numbers = {name: abs(reading(cells[key], ".") or 0) for key, name in API_NAMES.items() if key in cells}
        yield Reply(line, {"title": "Ollama"} | ({"model": cells["model"]} if "model" in cells else {}), numbers)


def replies(lines: list[str], notices: list[str]) -> list[Reply]:
    """Every reply's timings, with what the lines above say of its model and machine."""
    found: list[Reply] = []
    facts: dict[str, str] = {}  # from the lines since the last reply
    settings = {tool: {"title": tool} for tool in FORMS}
    settings["mlx-lm"]["backend"] = "mlx"
    numbers: dict[str, float] = {}
    first_trial = 0
    for position, line in enumerate(lines, 1):
        note(line, {}, facts)
        if ("ollama run" in line or "--model" in line) and (command := COMMAND.search(line[:LONGEST_LINE])):
            facts["model"] = command[1]
        if not CUE.search(lower := line.lower()):
            continue
        for tool, said in printed(lower):
            notices += [SKIPPED[name] for name in SKIPPED if name in said]
            if said.keys() & {"start", "trials", *SKIPPED}:
                numbers, first_trial = {}, len(found)
            elif "prompt" in said.keys() & numbers.keys():  # the reply before this one lost its end
                numbers = {}
            numbers |= said
            if said.keys() & {"tg", "tg_ms"}:
                if "average" in said and "trials" in numbers:
                    del found[first_trial:]
                settings[tool] = settings[tool] | facts | {"title": tool}
                found.append(Reply(position, settings[tool], dict(numbers)))
                facts = {}
                check_rows(len(found))
                # The trials below one "Timing with" line share its counts.
                numbers = numbers if "trials" in numbers and "average" not in said else {}
    if found and "trials" not in numbers and numbers.keys() & COUNTS:
        notices.append("The last timings are cut off, and were skipped.")
    return found


def timing_series(lines: list[str], notices: list[str], beside_table: bool) -> list[Series]:
    """A series for each model. Beside a table, llama-cli's lines are skipped: llama.cpp ends its tables with them."""
    found = [*replies(lines, notices), *api_replies("\n".join(lines), notices)]
    if beside_table and any(reply.settings["title"] == "llama-cli" for reply in found):
        notices.append("The timing lines beside the table were skipped: they may add up all of its rows.")
        found = [reply for reply in found if reply.settings["title"] != "llama-cli"]
    counted = [reply for reply in found if "prompt" in reply.numbers]
    if found and not counted:
        notices.append(UNCOUNTED)
    elif len(counted) < len(found):
        notices.append("Timings that do not count their prompt were skipped.")
    models: dict[tuple[tuple[str, str], ...], list[ReplySeries]] = {}
    for reply in counted or found[:1]:
        add_reply(reply, models.setdefault(tuple(sorted(reply.settings.items())), []), notices)
        check_series(sum(map(len, models.values())))
    return series_from([each.run for runs in models.values() for each in runs], notices)


class ReplySeries:
    """The replies that make one series."""

    def __init__(self, settings: dict[str, str]) -> None:
        self.run = Run(settings, {})
        self.near: dict[int, float] = {}  # the last time of a token in each band of similar contexts
        self.held = 0.0  # tokens that the last reply left in the cache
        self.fastest_prompt = math.inf

    def add_prompt(self, reply: Reply) -> None:
        """Note the time of a reply's prompt, where it is long enough and was really read."""
        said = reply.numbers
        tokens = said.get("prompt", 0) - said.get("cached", 0)
        seconds = reply.seconds("pp", tokens)
        if seconds and FEWEST_PREFILLED <= tokens <= MOST_TOKENS:
            # Without a "cached" line, Ollama's rate counts the tokens that it found in its cache as read.
            may_be_cached = reply.settings["title"] == "Ollama" and "cached" not in said and 3 * self.held > tokens
            if not may_be_cached or seconds >= 0.9 * self.fastest_prompt:
                test = Test(True, said.get("cached", 0) + said.get("reused", 0), tokens)
                self.run.times.setdefault(test, []).append(seconds)
                self.fastest_prompt = min(self.fastest_prompt, seconds)
        self.held = said.get("prompt", 0) + said.get("output", 0)


def add_reply(reply: Reply, runs: list[ReplySeries], notices: list[str]) -> None:
    """Add a reply to its model's last series, or start another where the two disagree at about the same context."""
    said = reply.numbers
    output, streams = said.get("output", 0), int(said.get("streams", 1))
    test = Test(False, said.get("prompt", 0) + said.get("reused", 0), output, streams)
    seconds = reply.seconds("tg", output)
    if not runs:
        runs.append(ReplySeries(reply.settings))
    if not seconds or not streams or test.context > MOST_TOKENS or ("output" in said and output < FEWEST_DECODED):
        notices.append(f"The generation on line {reply.line} was skipped: it is too short, or has no valid speed.")
    else:
        is_one_trial = "trials" in said and "average" not in said
        if streams == 1 and not is_one_trial:
            band = int(math.log(test.context + 5000, 1.1))  # a tenth of the context wide, and 500 tokens at least
            earlier = runs[-1].near.get(band, seconds)
            if max(earlier, seconds) > UNLIKE * min(earlier, seconds):
                notices.append(f"The speed on line {reply.line} is unlike an earlier one, so it starts another series.")
                runs.append(ReplySeries(reply.settings))
            runs[-1].near[band] = seconds
        runs[-1].run.times.setdefault(test, []).append(streams * seconds)
    if streams == 1:
        runs[-1].add_prompt(reply)
