"""What each tool's rows mean: which tokens were timed, and from what depth."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from turntax.core.errors import InputError
from turntax.core.text.formats import quoted
from turntax.readers.benchmark.cells import TOKENS_PER_SECOND, folded, leading, tokens_in, unit_in
from turntax.readers.benchmark.headings import MEASURED, TEST, depth_of
from turntax.readers.benchmark.records import Record, Sheet
from turntax.readers.table import number

BENCHY_PROMPT = 2048  # llama-benchy's default --pp
# One name for what the formats of a tool call differently.
ALIASES = {
    "model_type": "model",
    "model_size": "size",
    "model_n_params": "params",
    "backends": "backend",
    "build_commit": "build",
    "gpu_info": "device",
    "n_gpu_layers": "ngl",
    "flash_attn": "fa",
    "n_threads": "threads",
    "avg_ts": "t/s",
    "t/s (total)": "t/s",
    "t_s_mean": "t/s",
    "test_name": "test",
    "s_pp t/s": "speed_pp",
    "s_tg t/s": "speed_tg",
    "pl": "b",
    "depth": "n_depth",
    "context": "n_depth",
    "devices": "dev",
    "ncmoe": "n_cpu_moe",
    "tensor_buft_overrides": "ot",
}
# Columns that hold a test or its results. Any other column is a setting, so a new one can never be pooled.
NOT_A_SETTING = re.compile(
    r"|test|test_time|n_(prompt|gen|depth|kv|kv_max)|build_number|(avg|stddev|samples)_.*|pp|tg|b|t|t s|t_(pp|tg).*"
    r"|speed.*|.*t/s.*|.*\(ms\)|.*_(mean|std)|sar|spec_acceptance_rate|rss.hwm.*|vram.delta.*|notes?|comments?|#"
    r"|(±|\+/?-).*|(std|stdev|std.?dev|sd|σ|spread|variance|error|delta|change|gain|speedup)( ?\(?%\)?)?"
)
Settings = tuple[tuple[str, str], ...]


class Test(NamedTuple):
    """What was timed: `tokens` prompt or generated tokens in each of `streams`, from a context of `depth`."""

    prompt: bool
    depth: float
    tokens: float
    streams: int = 1

    @property
    def context(self) -> float:
        """The mean position of the tokens that were timed."""
        return self.depth + self.tokens / 2


class Measurement(NamedTuple):
    """The seconds that one stream's token took in a test."""

    sheet: int
    settings: Settings
    test: Test
    seconds: float


class Cells:
    """A record's cells under their common names. One that is unusable raises InputError, which skips its row."""

    def __init__(self, record: Record, names: list[str], decimal: str) -> None:
        self.line, self.decimal = record.line, decimal
        self.text = dict(zip(names, record.cells.values(), strict=True))

    def unusable(self, name: str) -> InputError:
        """The reason to skip a row for one of its cells."""
        return InputError(f"Line {self.line} was skipped: its {name} is {quoted(self.text.get(name, ''))}.")

    def count(self, name: str, absent: str = "") -> float:
        """A cell's whole number."""
        value = tokens_in(self.text.get(name, absent), self.line, self.decimal)
        if value is None or value % 1:
            raise self.unusable(name)
        return value

    def seconds(self, name: str) -> float:
        """Seconds per token, from a cell of tokens/s such as "58.72 ± 0.20"."""
        speed = number(leading(self.text.get(name, ""))[0], self.line, self.decimal)
        if not (seconds := TOKENS_PER_SECOND.token_seconds(speed or 0)):
            raise self.unusable(name)
        return seconds


@lru_cache(maxsize=64)
def common_names(names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The common name of each column, and those of the columns that are settings."""
    common = [ALIASES.get(name.lower(), name.lower()) for name in names]
    results = {name for name in common if NOT_A_SETTING.fullmatch(name) or MEASURED.search(name) or unit_in(name)}
    return common, [name for name in common if name not in results]


def measurements(sheets: list[Sheet], notices: list[str]) -> Iterator[Measurement]:
    """Every usable measurement, with a notice for each kind of row that is not."""
    spellings: dict[tuple[str, ...], Settings] = {}  # the first spelling of some settings stands for the others
    for index, sheet in enumerate(sheets):
        facts = {ALIASES.get(name, name): value for name, value in sheet.facts.items() if name != "n_kv_max"}
        around = {key: facts[key] for key in ("title", "device", "build", "loaded") if key in facts}
        state: dict[str, float] = {}
        for record in sheet.rows:
            names, setting_names = common_names(tuple(record.cells))
            cells = Cells(record, names, sheet.decimal)
            stated = {name: cell for name in setting_names if (cell := cells.text[name])}
            try:
                if "speed_tg" in cells.text:  # these tools name no model, so only a table's own rows belong together
                    settings = facts | stated | {"sheet": str(index)}
                    timed = batched_tests(cells, settings) if "b" in cells.text else sweep_tests(cells)
                else:
                    settings = around | stated
                    timed = benchy_tests(cells, state, notices) if is_benchy(cells) else bench_tests(cells)
                spelled = spellings.setdefault((*settings, *map(folded, settings.values())), tuple(settings.items()))
                for test, seconds in timed:
                    yield Measurement(index, spelled, test, seconds)
            except InputError as reason:
                notices.append(str(reason))


def is_prompt(test: re.Match[str]) -> bool:
    """Whether a match of TEST names a test of prompt processing."""
    return test["phase"].lower() == "pp"


def bench_tests(cells: Cells) -> Iterator[tuple[Test, float]]:
    """llama-bench: a prompt or a generation after a depth, named in Markdown and numbered elsewhere."""
    if "test" not in cells.text:
        prompt, generated, depth = cells.count("n_prompt", "0"), cells.count("n_gen"), cells.count("n_depth", "0")
    elif (test := TEST.fullmatch(cells.text["test"])) and test["tokens"]:
        size, depth = float(test["tokens"]), depth_of(test) or cells.count("n_depth", "0")
        prompt, generated = (size, float(test["then_generated"] or 0)) if is_prompt(test) else (0, size)
    else:
        raise cells.unusable("test")
    if prompt and generated:
        raise InputError("Rows that time a prompt and a generation together (-pg) were skipped. Use -d instead.")
    yield Test(bool(prompt), depth, prompt or generated), cells.seconds("t/s")


def is_benchy(cells: Cells) -> bool:
    """Whether a row is llama-benchy's, which times requests to a server."""
    return "est_ppt (ms)" in cells.text or "ttfr (ms)" in cells.text or "t_s_req_mean" in cells.text


def benchy_tests(cells: Cells, state: dict[str, float], notices: list[str]) -> Iterator[tuple[Test, float]]:
    """llama-benchy. A row's meaning depends on those before it, which `state` remembers."""
    test = TEST.fullmatch(cells.text["test"])
    if not test:
        raise cells.unusable("test")
    if int(test["streams"] or 1) > 1:
        raise InputError("Rows with several requests at once were skipped: they include the others' prefill.")
    size, depth = float(test["tokens"] or 0), depth_of(test)
    if test["caching"]:
        state["cached"] = True
    elif is_prompt(test):
        state["prompt"] = size
        # Without prefix caching, the depth is prefilled with the prompt and counted in its speed.
        timed = Test(True, depth, size) if "cached" in state else Test(True, 0, depth + size)
        yield timed, cells.seconds("t/s")
    else:
        if "prompt" not in state:
            notices.append(
                "llama-benchy generates after a prompt. With no pp row above, that was taken as 2,048 tokens."
            )
        yield Test(False, depth + state.get("prompt", BENCHY_PROMPT), size), cells.seconds("t/s")


def sweep_tests(cells: Cells) -> Iterator[tuple[Test, float]]:
    """llama-sweep-bench: a generation and a prompt, each from a context of N_KV."""
    depth = cells.count("n_kv")
    yield Test(False, depth, cells.count("tg", "0")), cells.seconds("speed_tg")
    if "speed_pp" in cells.text:
        yield Test(True, depth, cells.count("pp")), cells.seconds("speed_pp")


def batched_tests(cells: Cells, settings: dict[str, str]) -> Iterator[tuple[Test, float]]:
    """llama-batched-bench: B streams each prefill PP tokens and then generate; its speeds are totals."""
    prompt, generated, streams = cells.count("pp"), cells.count("tg"), int(cells.count("b"))
    if not streams:
        raise cells.unusable("b")
    shared = settings.get("is_pp_shared") == "1" or cells.count("n_kv") < streams * prompt
    if streams > 1 and (shared or settings.get("is_tg_separate") == "1"):
        raise InputError("Batches that share a prompt (-pps) or decode one by one (-tgs) were skipped.")
    yield Test(False, prompt, generated, streams), streams * cells.seconds("speed_tg")
    if streams == 1 and prompt:
        yield Test(True, 0, prompt), cells.seconds("speed_pp")
