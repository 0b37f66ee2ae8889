import json
import math
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.engines import on_cpython, on_micropython, on_pyodide
from tests.scenarios import compare_messages, figures_of, flat, messages, shown, text_of
from turntax.catalog.compiled import catalog_json
from turntax.core.pages.run.page import RunPage
from turntax.core.respond import respond
from turntax.core.scenario import remedies

MESSAGES = [*messages(2000), *compare_messages(60)]
SETUP = f"""
from turntax.core.respond import respond
from turntax.core.scenario import catalog
catalog.provide_json({catalog_json().decode()!r})
"""
UNROUNDED = re.compile(r'data-(?:value|total)="([^"]*)"')


@pytest.fixture(scope="module")
def answers():
    """Each interpreter's readouts for MESSAGES."""
    engines = (on_cpython, on_micropython, on_pyodide)
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda on: [*map(flat, on(SETUP, "respond(row)", MESSAGES))], engines))


def alike(a, b):
    """Identical text, and numbers within 1e-9, those inside markup included."""
    if a == b:
        return True
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(alike(a[key], b[key]) for key in a)
    if isinstance(a, list):
        return len(a) == len(b) and all(map(alike, a, b))
    if isinstance(a, str):
        ours, theirs = UNROUNDED.split(a), UNROUNDED.split(b)
        values = ([json.loads(value) for value in parts[1::2]] for parts in (ours, theirs))
        return ours[::2] == theirs[::2] and alike(*values)
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-13)


@pytest.mark.parametrize("engine", [1, 2], ids=["micropython", "pyodide"])
def test_each_engine_answers_as_cpython_does(answers, engine):
    for message, expected, answer in zip(MESSAGES, answers[0], answers[engine], strict=True):
        assert [tag for tag in expected | answer if not alike(expected.get(tag, {}), answer.get(tag, {}))] == [], (
            message
        )


def test_every_message_is_answered_without_nan_or_inf(answers):
    for message, answer in zip(MESSAGES, answers[0], strict=True):
        assert "link" in answer["status"], (message, answer["notices"])
        figures = {tag: part for tag, part in answer.items() if not tag.startswith("notices")}
        text = json.dumps(figures, allow_nan=False).replace("<td>n/a</td>", "")
        assert not re.search(r"\b(nan|inf)\b|n/a", text), message


def test_an_answers_link_gives_the_same_figures(answers):
    for message, answer in zip(MESSAGES[:300], answers[0], strict=False):
        again = shown(answer["status"]["link"], message["page"], brief=message.get("brief", False))
        assert figures_of(again) == figures_of(answer)


def test_a_hasty_answer_has_every_figure_and_notice_of_the_full_one(answers):
    for message, full in zip(MESSAGES[:300], answers[0], strict=False):
        hasty = flat(json.loads(json.dumps(respond(message | {"hasty": True}))))
        assert figures_of(hasty) == figures_of(full)
        assert [hasty[tag] for tag in ("status", "notices", "notes")] == [
            full["status"],
            full["notices"],
            full["notes"],
        ]


@pytest.mark.parametrize("page", ["run", "swarm"])
def test_a_hasty_answer_makes_no_search_for_advice(page, monkeypatch):
    monkeypatch.setattr(remedies, "remedies", lambda setup: 1 / 0)
    too_long = "model=qwen3-32b&device=rtx-4090"
    assert "ZeroDivisionError" in text_of(shown(too_long, page)["notices"])
    assert "link" in shown(too_long, page, hasty=True)["status"]


def test_an_exception_is_answered_and_keeps_the_link(monkeypatch):
    monkeypatch.setattr(RunPage, "regions", lambda page: 1 / 0)
    answer = shown("T=7")
    assert answer["status"] == {"id": 1}
    assert "ZeroDivisionError" in text_of(answer["notices"])
