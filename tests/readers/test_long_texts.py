"""A long text is refused for little more work than its opening takes, unless it holds something to read."""

import json
import sys

import pytest

from tests.readers.benchmark.test_timings import llama_cli, ollama_reply
from tests.readers.benchmark.test_tools import BENCHY_RUNS, POINTS, bench
from tests.readers.logs import agents
from tests.readers.test_intake import CONFIG
from turntax.core.errors import InputError
from turntax.readers import nesting
from turntax.readers.intake import read_text

EVENT = '{"id": 7, "type": "user", "model_type": "tree", "avg_ts": 0.5, "message": "done, at last"}'
# Each is a start, a part that repeats, and an end.
UNRELATED = {
    "lines": ("", "2026-05-04 09:00:00 | INFO | a job took 3.5 ms\n", ""),
    "timing words": ("", "tg3 | generation_tps=5, eval time = 3 ms, 9 tokens-per-sec, eval_duration=4\n", ""),
    "JSON lines": ("", EVENT + "\n", ""),
    "a chat": ("", '{"type": "user", "message": {"text": "How many tokens is this?"}}\n', ""),
    "an array": ("[", EVENT + ",\n", "{}]"),
    "an object on one line": ('{"messages": [', EVENT + ",", "{}]}"),
    "a cut-off array": ("[", EVENT + ",\n", ""),
    "two columns": ("id,value\n", "1234,0.123456789\n", ""),
    "a table of prompts": ("instruction,input,output\n", "Translate,good morning,bonjour\n", ""),
    "one line": ("", "word ", ""),
    "binary": ("", "\0\1\2abc", ""),
}


def work_to_refuse(text, monkeypatch):
    """The calls that Python makes, and the characters that are given to the JSON parser."""
    calls = parsed = 0
    check_nesting = nesting.check_nesting

    def count_call(*_):
        nonlocal calls
        calls += 1

    def count_characters(window):
        nonlocal parsed
        parsed += len(window)
        check_nesting(window)

    with monkeypatch.context() as patch:
        patch.setattr(nesting, "check_nesting", count_characters)
        sys.setprofile(count_call)
        try:
            with pytest.raises(InputError):
                read_text(text)
        finally:
            sys.setprofile(None)
    return calls, parsed


@pytest.mark.parametrize("name", UNRELATED)
def test_the_work_to_refuse_a_text_hardly_grows_with_it(name, monkeypatch):
    start, part, end = UNRELATED[name]
    short, long = (start + part * (size // len(part)) + end for size in (2_000_000, 8_000_000))
    (calls, parsed), (more_calls, more_parsed) = work_to_refuse(short, monkeypatch), work_to_refuse(long, monkeypatch)
    assert more_calls - calls < (len(long) - len(short)) / 100
    assert more_parsed <= parsed


def test_stray_words_do_not_hide_a_benchmark():
    noise = UNRELATED["timing words"][1].replace("tg3", "") * 2000
    stray = "tg3 | link is up\n" + llama_cli(9, 9, 1, 9)
    (series,), _ = read_text(stray + noise + bench() + noise + stray)
    assert series.points == POINTS


@pytest.mark.parametrize(
    "document",
    [ollama_reply(20, 100, 200, 50), {"model": "m", "benchmarks": BENCHY_RUNS}],
    ids=["Ollama", "llama-benchy"],
)
def test_a_report_may_be_longer_than_any_sample(document):
    assert read_text(json.dumps({"context": [7] * 300_000} | document, indent=2)) == read_text(json.dumps(document))


def test_a_long_config_and_a_long_log_are_read():
    config = json.loads(CONFIG) | {"id2label": {str(number): "label" for number in range(100_000)}}
    assert read_text(json.dumps(config)) == read_text(CONFIG)
    document = agents.cline(turns=agents.TURNS * 3000)
    document["messages"][0]["content"] = [{"type": "image", "data": "A" * 2_000_000}]
    assert read_text(json.dumps(document)).requests == 12_000
