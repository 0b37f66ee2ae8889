import itertools
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import turntax
from tests.benches import QWEN_14B_K
from turntax.assets import PACKAGE
from turntax.core.registry import NAMES


def test_a_run_is_the_sum_of_its_turns():
    expected = sum(400 * (7e9 + (12000 + 2000 * j) * 65536) / 800e9 + 3 for j in range(40))
    assert turntax.run("W=7", k="64 KiB", t=40).total == pytest.approx(expected)
    assert turntax.turns(W=7, k=65536, T=40)[-1]["elapsed_seconds"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"W": -1}, "W"),
        ({"T": float("nan")}, "T"),
        ({"B": float("inf")}, "B"),
        ({"turnz": 3}, "turnz"),
        ({"model": "qwen"}, "qwen3-8b"),
        ({"device": "abacus"}, "rtx-4090"),
        ({"model": "qwen3-8b", "quant": "q9"}, "q8_0"),
        ({"quant": "q4_k_m"}, "model"),
    ],
)
def test_a_bad_input_raises_and_is_never_replaced_by_a_default(inputs, cause):
    with pytest.raises(turntax.InputError, match=cause):
        turntax.run(**inputs)


def test_keywords_use_the_catalog_and_numbers_override_it():
    inputs = turntax.run(B=500, kvquant="Q8_0", device="rtx-4090", model="qwen3-14b", cold=True).inputs
    assert (inputs["k"], inputs["B"], inputs["memory"], inputs["cold"]) == (QWEN_14B_K * 8.5 / 16, 500, 25.77, 1)


def test_a_link_gives_its_report_back():
    for report in (turntax.run(model="gpt-oss-20b", window=5e4), turntax.swarm(kvmem=20, agents=3)):
        assert turntax.report(report.link) == report


def test_no_window_beats_the_best():
    best = turntax.run(window=turntax.run().best_window).total
    assert best <= min(turntax.run(window=window).total for window in range(16000, 180000, 2000))
    assert turntax.run(T=2).best_window is None


def test_catalog_names_as_people_write_them():
    assert turntax.run(model="Qwen3 14B", device="RTX 4090") == turntax.run(model="qwen3-14b", device="rtx-4090")


def test_an_unknown_key_gets_a_notice_only_where_it_was_typed():
    assert "“bandwith”" in turntax.report("W=7&bandwith=900").notices[0]
    assert turntax.report("W=7&amp;t=40").notices == turntax.report("index.html?W=7&utm_source=feed").notices == []


def test_a_report_has_the_times_parts_and_a_short_repr():
    report = turntax.run(T=40)
    assert (report.parts["trips"], report.parts["weights"]) == pytest.approx((40 * 2 * 1.5, 40 * 400 * 14 / 800))
    assert sum(report.parts.values()) == pytest.approx(report.total)
    assert repr(report) == "<Report: 8 min 54 s for 40 turns>"


@pytest.mark.parametrize("page", NAMES)
def test_a_report_shows_itself_in_a_notebook(page):
    report = turntax.report(page + ".html?W=7&k=1000&B=500&model=<img>&points=0:18ms;8192:22ms")
    card = ElementTree.fromstring(report._repr_html_())
    assert report.headline in "".join(card.itertext())
    assert card.find(".//svg/polyline") is not None
    assert card.find(".//img") is None


def test_only_the_views_need_panel():
    program = """
import sys
sys.modules.update(dict.fromkeys(["panel", "param", "bokeh", "numpy", "pandas"]))
from turntax import *
run(model="qwen3-8b", device="rtx-4090")._repr_html_(), sweep(T=[1, 2]), models(), devices(), swarm(agents=2)
try:
    view()
except ImportError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=PACKAGE.parent, capture_output=True, text=True)
    assert done.stderr == ""
    assert "`panel` extra" in done.stdout


def test_a_sweep_is_each_combination_with_the_last_keyword_fastest():
    table = pd.DataFrame(turntax.sweep("R=0", W=np.array([7, 14]), k="64 KiB", t=range(1, 4)))
    assert [*zip(table["W"], table["T"], strict=True)] == [*itertools.product([7, 14], [1, 2, 3])]
    for row in table.itertuples():
        tokens = sum(row.W * 1e9 + (12000 + 2000 * j) * 65536 for j in range(row.T))
        assert (row.k, row.total) == (65536, pytest.approx(400 * tokens / 800e9))
    assert (table["T"].dtype, table["fits"].dtype) == (np.int64, bool)


def test_each_row_of_a_sweep_is_that_run():
    lists = {"tg": [None, 30], "window": [None, 3e4], "quant": ["Q8_0", None], "device": ["RTX 4090", "dgx-spark"]}
    lists |= {"model": ["qwen3-32b", "gpt-oss-20b"]}
    rows = turntax.sweep(**lists, T=30)
    for row, values in zip(rows, itertools.product(*lists.values()), strict=True):
        report = turntax.run(**dict(zip(lists, values, strict=True)), T=30)
        assert report.figures.keys() - row.keys() == {"half_weights", "half_turns"}
        assert all(row[name] == report.figures[name] for name in row.keys() & report.figures.keys())
        assert (row["fits"], row["basis"]) == (report.misfit_turn is None, report.basis)
    assert {row["device"] for row in rows} == {"rtx-4090", "dgx-spark"}
    assert (len(turntax.sweep()), turntax.sweep(T=[])) == (1, [])


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"T": range(1, 1000), "N": range(1, 1000)}, "at most 100,000"),
        ({"T": itertools.count(1)}, "at most 100,000"),
        ({"T": [40, 0]}, "T = "),
        ({"turnz": [1]}, "turnz"),
        ({"quant": ["q8_0"]}, "model"),
    ],
)
def test_a_sweep_refuses_what_a_run_would_and_too_many_runs(inputs, cause):
    with pytest.raises(turntax.InputError, match=cause):
        turntax.sweep(**inputs)


@pytest.mark.parametrize("key", ["model", "device", "workload"])
def test_every_listed_id_can_be_picked(key):
    table = pd.DataFrame(getattr(turntax, key + "s")())
    assert [row[key] for row in turntax.sweep(**{key: table["id"]})] == [*table["id"].unique()]


def test_the_listings_hold_the_catalogs_figures():
    models, devices = (pd.DataFrame(rows).set_index("id") for rows in (turntax.models(), turntax.devices()))
    assert (models.k["qwen3-14b"], models.layers["qwen3-14b"]) == (QWEN_14B_K, 40)
    assert (devices.peak["rtx-4090"], devices.memory["rtx-4090"]) == (1008, 25.77)


def test_only_machines_may_be_a_list_in_a_comparison():
    assert len(turntax.compare(machines=["rtx-4090", "dgx-spark"])) == 2
    assert turntax.compare(machines=np.array(["rtx-4090", "rtx-3090"])) == turntax.compare(machines="rtx-4090,rtx-3090")
    with pytest.raises(turntax.InputError, match="T = "):
        turntax.compare(T=["10", "200"])
