import csv
import io

import pytest

from tests.benches import CONFIG, CONFIG_K, QWEN_8B, latency, llama_bench
from tests.readers.logs.writers import claude_session
from tests.tabs import Tab
from turntax.core.scenario import catalog
from turntax.session import jobs

LOG = claude_session(5, text="<b>private words</b>")


@pytest.mark.parametrize(
    "bad", [b"", b"\x89PNG\r\n\x1a\n\0\0\xff\xfe" * 9, "Dear diary", '{"model_type": "llama"', "[" * 999]
)
def test_a_bad_file_changes_nothing(bad):
    page = Tab("measure.html").read(llama_bench(), LOG)
    before = page.link, page.figures["replay"], page.text("series")
    assert "data-notice" in page.read(bad).text("tasks:files")
    assert (page.link, page.figures["replay"], page.text("series")) == before


@pytest.mark.parametrize("page", ["index", "swarm", "measure"])
def test_files_given_together_each_keep_their_own_result_on_any_page(page):
    tab = Tab(page + ".html").read("Dear diary", llama_bench(), LOG)
    first, second, third = tab.text("tasks:files").split("<li")[1:]
    assert ("data-notice" in first, "file 1" in first) == (True, True)
    assert "file 2</b>: Read a benchmark" in second
    assert "file 3</b>: Read 5 requests" in third
    assert (tab.values["T"], tab.setup.basis) == (5, "measured")


def test_a_task_that_waits_for_the_engine_says_so_as_text():
    tab = Tab("index.html").send(waiting=[{"place": "files", "name": "<i>a.md", "cause": "engine"}])
    assert "&lt;i&gt;a.md</b> waits" in tab.shown["tasks:files"]["html"]


def test_no_text_of_a_log_is_shown_or_linked():
    assert "private" not in str(Tab("measure.html").read(LOG).shown)


def test_a_replay_goes_with_the_workload_that_it_is_of():
    page = Tab("measure.html").read(llama_bench(), LOG)
    link, replay = page.link, page.figures["replay"]
    assert "replay" not in page.edit(reset="").figures
    page.question = {"link": link, "edits": []}  # Back
    assert page.send().settle().figures["replay"] == replay


def test_another_series_is_one_more_edit():
    page = Tab("measure.html").read(llama_bench() + llama_bench(QWEN_8B, base=0.02))
    page.make(page.step(step="series", value="1")["edits"])
    assert page.figures["intercept"] == pytest.approx(0.02, rel=1e-3)
    assert 'value="1" selected' in page.text("series")


def test_a_simulation_is_never_shown_for_other_inputs():
    page = Tab("swarm.html")
    assert page.figures["response_p95"]
    page.question = {"link": page.link, "edits": [["agents", "20"]]}
    assert "response_p95" not in page.send().figures
    assert page.settle().figures["response_p95"] > page.figures["response"]


@pytest.mark.parametrize("edit", [["title", "Ours"], ["theme", "dark"], ["show:cv", "1"], ["parts:notes", "0"]])
def test_presentation_recomputes_nothing_and_an_export_states_the_results(edit, monkeypatch):
    page = Tab("swarm.html?think=30&cv=0.3&wave=12&agents=27&limit=18")
    advised = page.figures["recommended"]
    monkeypatch.setattr(jobs, "swarm_figures", None)
    page.question = {"link": page.link, "edits": [edit]}
    assert (page.send(image="svg").figures["recommended"], page.session.idle) == (advised, True)
    assert f"{advised:.0f} agents" in page.answer["status"]["download"]["text"]
    assert not page.answer["status"]["pending"]


def test_a_written_link_never_needs_the_catalog(monkeypatch):
    link = Tab("index.html").edit(model="gpt-oss-20b", device="rtx-4090").link
    monkeypatch.setattr(catalog, "_rows_of", None)
    for page in ("index", "swarm", "measure"):
        assert Tab(f"{page}.html?{link}").edit(T=9, quant="q8_0").values["k"] == 24576


def test_a_config_is_sized_anew_after_a_reload_and_can_go_back():
    first = Tab("index.html").read(CONFIG)
    later = first.reload().edit(quant="q8_0", kvquant="q8_0")
    expected = first.values["W"] * 8.5 / 16, CONFIG_K * 8.5 / 16
    assert (later.values["W"], later.values["k"]) == pytest.approx(expected, rel=1e-3)
    assert later.edit(quant="", kvquant="").link == first.link


@pytest.mark.parametrize(
    ("address", "file", "column", "last"),
    [
        ("index.html?T=3&k=0&W=8&B=800&N=100&R=1&L=1", None, "elapsed_seconds", 6),
        ("swarm.html", None, "throughput_bound_tokens_per_second", 311.2),
        ("measure.html", llama_bench(), "seconds_per_token", latency(32768 + 16)),
        ("measure.html", LOG, "context", 1400),
    ],
    ids=["run", "swarm", "points", "log"],
)
def test_csv(address, file, column, last):
    page = Tab(address).read(file) if file else Tab(address)
    page.step(step="csv", place="csv")
    rows = list(csv.DictReader(io.StringIO(page.settle().download["text"])))
    assert float(rows[-1][column]) == pytest.approx(last, rel=1e-4)


def test_an_empty_table_is_not_saved():
    page = Tab("measure.html")
    page.step(step="csv", place="csv")
    assert "data-notice" in page.settle().text("tasks:csv")
    assert not page.download
