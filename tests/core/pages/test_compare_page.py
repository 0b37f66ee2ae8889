"""The Compare page, on both interpreters and as the command prints it."""

import csv
import json
import re

import pytest

import turntax
from tests.scenarios import shown, text_of
from tests.tabs import Tab
from turntax.cli import main
from turntax.core.scenario import catalog
from turntax.core.scenario.parts import part_text, sealed

READING = "model=qwen3-coder-30b-a3b&quant=q8_0&D=5000&N=200&T=25&machines=m2-ultra-192gb,dgx-spark"


def page(link="", **message):
    return shown(link, "compare", **message)


def listed(tab):
    return sorted(re.findall(r'data-machine="([^"]*)"', tab.text("table")))


def test_the_finding_says_why_tokens_a_second_mislead():
    readout = page(READING)
    assert text_of(readout["headline"]).startswith("DGX Spark is fastest: about")
    assert "The M2 Ultra 192 GB starts with more tokens/s than the DGX Spark" in text_of(readout["finding"])
    assert text_of(readout["finding"]).endswith("loses on prompt processing.")


def test_near_twins_are_too_close_to_call():
    readout = page("model=qwen3-8b&T=10&machines=rtx-4080,rtx-4080-super,m1-pro-32gb")
    assert text_of(readout["headline"]).startswith("Too close to call")
    assert "the RTX 4080 Super and the RTX 4080 overlap widely" in text_of(readout["finding"])


def test_the_usual_model_is_named_and_only_the_rows_take_it_to_run():
    tab = Tab("compare.html")
    assert "Until you pick a model, this is Qwen3.6 35B-A3B" in tab.text("assumed")
    run = tab.follow("table")
    assert run.figures["total"] == tab.figures["total"]
    assert "Qwen3.6 35B-A3B Q4_K_M" in run.text("chosen")
    assert tab.go("run").link == Tab("index.html").link


def test_rows_say_what_is_offloaded_and_what_does_not_fit_and_compaction_is_said_once():
    readout = page("model=gpt-oss-120b&machines=m4-pro-64gb,rtx-4090,dgx-spark")
    labels, table = readout["chart:machines:labels"]["data"]["text"], text_of(readout["table"])
    layers = turntax.run(model="gpt-oss-120b", device="rtx-4090", window=131072).offloaded
    assert f"{layers} layers in RAM" in labels
    assert f"RTX 4090{layers} layers in RAM" in table
    assert labels[-2:] == ["M4 Pro 64 GB", "the weights do not fit"]
    assert "The weights alone need" in table
    assert text_of(readout["notes"]).count("every machine compacts") == 1


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("machines=none", "Add a machine"),
        ("model=kimi-k2&machines=rtx-4060,m4-16gb", "Try a smaller format"),
        ("model=qwen3-8b&C0=900000", "context limit"),
        ("machines=dgx-spark", "Add another machine"),
    ],
)
def test_without_a_contest_the_page_says_what_to_do(link, words):
    assert words in text_of(page(link)["finding"])


def test_a_forced_window_is_not_called_the_readers_own():
    assert text_of(page("model=gpt-oss-20b&workload=long-session")["notes"]).count("131,072") == 1


def test_a_bar_is_as_long_as_its_parts():
    bands = page(READING)["chart:machines:bands"]["data"]["xs"][3:]  # after the legend's
    parts = [row[part] for row in turntax.compare(READING) for part in ("tools", "prefill", "decode")]
    assert [max(xs) - min(xs) for xs in bands] == pytest.approx(parts)


@pytest.mark.parametrize("size", [(288, 350), (816, 400)])
def test_a_very_slow_machine_does_not_squash_the_rest(size):
    link = "model=qwen3-32b&T=10&R=0&machines=b200,h200,h100-sxm,ddr4-3200-2ch-64gb"
    readout, rows = page(link, sizes={"machines": size}), turntax.compare(link)
    end = readout["chart:machines:x"]["end"]
    assert rows[2]["total_high"] < end < rows[3]["total"] / 5
    marks = [x for layer in ("bands", "lines") for xs in readout[f"chart:machines:{layer}"]["data"]["xs"] for x in xs]
    assert min(marks) >= 0
    assert max(min(ys) for ys in readout["chart:machines:bands"]["data"]["ys"]) < readout["chart:machines:y"]["end"]
    assert max(marks) <= end * (1 + 1e-12)


def test_machines_are_added_counted_and_removed():
    tab = Tab("compare.html?machines=dgx-spark").send(find={"device": "3090"})
    tab.press("choices:device", "GeForce RTX 3090 24").send(find={}).press("lineup", "More cards: RTX 3090")
    assert listed(tab) == ["2xrtx-3090", "dgx-spark"]
    tab.send(find={}).press("lineup", "Remove DGX Spark")
    assert listed(tab) == listed(tab.reload()) == listed(tab.go("cost").go("compare")) == ["2xrtx-3090"]
    assert listed(tab.send(find={}).press("lineup", "Remove 2")) == []


def test_a_bad_machine_leaves_a_notice_and_the_others():
    tab = Tab("compare.html?machines=rtx-4090,<b>nope")
    assert listed(tab) == ["rtx-4090"]
    assert "no device “<b>nope”" in tab.notices[0]


def test_a_format_that_some_cannot_load_is_named():
    assert "Not every machine here loads FP8" in text_of(page("quant=fp8")["notes"])
    assert not text_of(page("quant=q8_0")["notes"])


def test_a_measured_machine_without_a_prompt_speed_is_flagged():
    assert "leaves prefill out" in turntax.report("compare.html", model="qwen3-8b", tg=50).notices[0]


def test_the_csv_has_the_rows_and_no_text_from_the_link():
    numbers = Tab("index.html?device=dgx-spark").setup.link.part("rated")
    rated = sealed(part_text(numbers.words | {"name": "@<i>mine"}, numbers.numbers), "-cmd/")
    tab = Tab(f"compare.html?device=-cmd&rated={rated}")
    assert "<i>" not in "".join(region.get("html", "") for region in tab.shown.values())
    tab.step(step="csv", place="csv")
    rows, expected = list(csv.DictReader(tab.settle().download["text"].splitlines())), turntax.compare(tab.link)
    assert [float(row["total"]) for row in rows] == pytest.approx([row["total"] for row in expected])
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("-", "@", "=", "+"))]


def test_a_written_link_needs_no_catalog(monkeypatch):
    before = page()
    monkeypatch.setattr(catalog, "_rows_of", None)
    assert page(before["status"]["link"])["table"] == before["table"]
    assert page()["status"] == {"id": 1, "needs_catalog": True}


def test_the_command_prints_the_rows(capsys):
    assert main(["report", "compare.html?" + READING, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == turntax.compare(READING)
    assert main(["report", "compare.html", "--machines", "rtx-5090,m4-16gb"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("RTX 5090 takes about")
    assert re.search(r"M4 16 GB +Turn 1 does not fit", printed)


def test_a_full_list_takes_no_more():
    tab = Tab("compare.html?machines=" + ",".join(f"{n}x{device}" for n in range(1, 9) for device in ("p40", "t4")))
    assert "up to 16 machines" in tab.edit(**{"swap-machine": ">l4"}).notices[0]
    assert len(listed(tab)) == 16
