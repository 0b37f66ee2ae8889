"""Models, machines, benchmarks and logs, as people bring them together."""

import json
from itertools import permutations

import pytest

import turntax
from tests.benches import (
    CONFIG,
    CONFIG_K,
    LLAMA_3B,
    QWEN_8B,
    QWEN_14B_K,
    batched_bench,
    latency,
    llama_bench,
    step_seconds,
)
from tests.engines import SAMPLES, needs_samples
from tests.readers.logs.writers import claude_session, server_log, server_task
from tests.tabs import Tab
from turntax.core.model.swarm import Swarm

GIB = 2**30 / 1e9
LOG = claude_session(20)
UNTIMED = "context,output\n1000,50\n2000,50\n3000,50\n"
STEPS = {
    "model": lambda page: page.edit(model="qwen3-14b"),
    "card": lambda page: page.edit(device="rtx-4090"),
    "log": lambda page: page.read(LOG),
    "benchmark": lambda page: page.read(llama_bench()),
}


def sample(prefix):
    return next((SAMPLES / "benchmarks").glob(prefix + "*")).read_text(encoding="utf-8")


def has_measured_latencies(run, base=0.012):
    last = run.values["C0"] + (run.values["T"] - 1) * run.values["D"]
    expected = latency(run.values["C0"], base), latency(last, base)
    return (run.figures["itl_first"], run.figures["itl_last"]) == pytest.approx(expected, rel=1e-4)


def batched_step(tab, streams):
    """The seconds of a step at a context of 4,096."""
    return Swarm(tab.values | {"kvmem": 9}, tab.setup.extra, 4096).engine.step_seconds(streams)


@pytest.mark.parametrize("order", list(permutations(STEPS))[::3], ids="-".join)
def test_a_log_is_replayed_on_the_measured_engine(order):
    page = Tab("measure.html")
    for step in order:
        STEPS[step](page)
    contexts = [1000 + 100 * j for j in range(20)]
    prefill = sum(context * (1 + context / 2 / 20000) / 3000 for context in contexts)  # nothing is cached
    assert page.figures["replay"] == pytest.approx(sum(50 * latency(c) for c in contexts) + 19 * 2 + prefill, rel=1e-3)
    run, swarm = page.follow("use"), page.follow("use", 1)
    assert has_measured_latencies(run)
    expected = [QWEN_14B_K, 8.38 * GIB, 24 * GIB, 20, 2]
    assert [run.values[key] for key in ("k", "stored", "memory", "T", "L")] == pytest.approx(expected, rel=1e-3)
    assert run.text("chosen") == "Qwen3 14B Q4_K_M on RTX 4090"
    assert swarm.values["kvmem"] == pytest.approx((24 - 1.5 - 8.38) * GIB, rel=1e-3)
    assert page.figures["recommended"] == swarm.figures["recommended"] >= 1
    assert (page.go("run").link, page.go("swarm").link) == (run.link, swarm.link)


@pytest.mark.parametrize("file", [llama_bench(), llama_bench(LLAMA_3B)], ids=["recognised", "unknown"])
@pytest.mark.parametrize("link", ["", "W=3&k=0", "W=40&k=5000&F=2", "W=9&k=1e6&F=900&draft=4&accept=0.8&Bk=5&B=9"])
def test_use_these_reproduces_the_latencies_and_keeps_a_typed_w(link, file):
    run = Tab(f"measure.html?{link}").read(file).reload().follow("use")
    assert has_measured_latencies(run)
    assert run.values["W"] == Tab("index.html?" + link).setup.link.typed.get("W", run.values["W"])


def test_a_file_of_another_model_is_set_aside_in_view_until_the_reader_decides():
    page = Tab("measure.html").edit(model="gemma-3-27b", quant="q4_k_m")
    chosen = page.values
    assert page.read(llama_bench()).values == chosen
    assert "set aside: they are of another model, Qwen3 14B" in page.notices[0]
    assert page.figures["intercept"] == pytest.approx(0.012, rel=1e-3)
    assert page.press("notes", "Use the file’s model").values["k"] == QWEN_14B_K
    assert not page.notices


def test_the_same_size_in_another_architecture_is_another_model():
    page = Tab("measure.html").edit(model="qwen3.5-27b").read(llama_bench(("gemma3 27B Q8_0", 26.73, 27.01)))
    assert page.setup.aside == "model"


def test_a_second_file_leaves_nothing_of_the_first():
    alone = Tab("measure.html").read(llama_bench(QWEN_8B, 0.03, prompts=False))
    after = Tab("measure.html").read(llama_bench() + batched_bench()).reload().read(llama_bench(QWEN_8B, 0.03, False))
    assert after.link == alone.link
    assert ("P" in alone.values, alone.setup.extra, alone.text("chosen")) == (False, [], "Qwen3 8B Q8_0")


def test_a_picked_model_does_not_inherit_a_files_format():
    page = Tab("measure.html").read(llama_bench(QWEN_8B)).edit(model="gpt-oss-120b")
    assert page.values["stored"] == turntax.run(model="gpt-oss-120b").inputs["stored"]


@pytest.mark.parametrize("files", list(permutations([CONFIG, llama_bench(LLAMA_3B)])))
def test_a_config_takes_the_size_of_the_file_that_was_timed(files):
    page = Tab("measure.html").read(*files)
    assert (page.values["k"], page.values["stored"]) == pytest.approx((CONFIG_K, 3.18 * GIB), rel=1e-4)


def test_a_changed_config_under_a_catalog_name_keeps_its_own_numbers():
    config = json.dumps(json.loads(CONFIG) | {"_name_or_path": "qwen3-14b"})
    assert Tab("index.html").read(config).reload().edit(kvquant="q8_0").values["k"] == CONFIG_K * 8.5 / 16


def test_naming_the_model_and_card_afterwards_keeps_the_latencies_and_the_steps():
    run = (
        Tab("measure.html")
        .read(batched_bench())
        .go("run")
        .edit(model="qwen3-14b", quant="q4_k_m", device="a100-sxm-80gb")
    )
    assert has_measured_latencies(run)
    assert batched_step(run, 8) == pytest.approx(step_seconds(8, 4096), rel=1e-3)


@pytest.mark.parametrize("device", ["", "rtx-5090"])
def test_a_smaller_format_shrinks_the_bytes_but_not_the_overhead(device):
    run = Tab("index.html?T=9").edit(device=device).read(llama_bench())
    before, latency_before = run.values, run.figures["itl_first"]
    after = run.edit(quant="q3_k_m").values
    assert 0 < before["overhead"] == pytest.approx(after["overhead"], rel=0.1)
    assert 0 < latency_before - run.figures["itl_first"] < 0.012 * (1 - after["W"] / before["W"])


@pytest.mark.parametrize("choice", [{"model": "qwen3-8b"}, {"device": "rtx-5090"}, {"cards": 2}, {"backend": "vulkan"}])
def test_measurements_wait_while_another_model_or_machine_is_chosen(choice):
    first = {"model": "qwen3-14b", "device": "rtx-4090", "cards": 1, "backend": "cuda"}
    run = Tab("index.html?T=9").edit(**first).read(llama_bench() + batched_bench())
    run.edit(**choice)
    assert (run.setup.basis, run.setup.extra, "set aside" in run.notices[0]) == ("estimate", [], True)
    assert has_measured_latencies(run.edit(**first))
    assert not run.notices


def test_the_reader_can_say_that_measurements_are_of_the_chosen_card_after_all():
    run = Tab("index.html?T=9").edit(device="rtx-4090").read(llama_bench()).edit(device="rtx-5090")
    assert has_measured_latencies(run.press("notes", "They are of this one"))


def test_a_benchmark_that_fitted_the_card_says_nothing_of_a_run_that_needs_offload():
    run = Tab("index.html?T=9").edit(device="rtx-4090").read(llama_bench())
    on_card = run.values["B"]
    assert has_measured_latencies(run)
    assert (run.edit(T=80).setup.offloaded > 0, run.values["B"]) == (True, pytest.approx(on_card, rel=0.05))
    assert run.figures["itl_first"] > 2 * latency(12000)


def test_a_bandwidth_above_the_cards_peak_is_questioned():
    assert "above the 273 GB/s peak" in Tab("measure.html").edit(device="dgx-spark").read(llama_bench()).notices[0]


@pytest.mark.parametrize("files", list(permutations([llama_bench(), batched_bench()])))
def test_a_batched_table_and_a_plain_one_of_one_engine_complete_each_other(files):
    run = Tab("measure.html").read(files[0]).reload().read(files[1]).go("run")
    assert (run.text("chosen"), run.values["depth"]) == ("Qwen3 14B Q4_K_M", 32768 + 16)
    assert batched_step(run, 8) == pytest.approx(step_seconds(8, 4096), rel=1e-3)


def test_what_was_tried_on_run_is_what_a_log_is_replayed_on():
    run = Tab("measure.html").read("context,ms\n0,20\n20000,30\n").go("run")
    measured = run.go("measure").read(LOG).figures["replay"]
    faster = run.press("ranking:rest", "Twice the bandwidth").go("measure").read(LOG).figures["replay"]
    assert faster - 38 == pytest.approx((measured - 38) / 2)


def test_points_and_a_w_ask_for_k():
    page = Tab("measure.html").edit(W=7, points="0: 10 ms\n32k: 20 ms").reload()
    assert (page.text("headline").startswith("<strong>A straight line"), "give its k" in page.text("notes")) == (
        True,
        True,
    )
    assert "give its" not in page.edit(k=131072).reload().text("notes")  # typed, though it is the default


def test_on_measure_w_says_what_was_measured_and_on_run_it_asks_what_if():
    page = Tab("measure.html?C0=0").edit(points="0: 10 ms\n32k: 20 ms", W=7, k=100000).edit(W=8)
    assert page.go("run").figures["itl_first"] == pytest.approx(0.010)
    assert page.go("run").edit(W=4).figures["itl_first"] == pytest.approx(0.005)


def test_a_log_answers_its_own_question_and_asks_for_a_machine():
    page = Tab("measure.html").read(LOG)
    for tab in (page, page.reload()):
        assert tab.text("headline").startswith("<strong>This run took ")
        assert ("Pick a model and a machine" in tab.text("finding"), "replay" in tab.figures) == (True, False)
        assert (tab.shown["slot:fit"]["hidden"], "Turns" in tab.text("workload")) == (True, True)
    assert "on your machine it would take" in page.edit(model="qwen3-14b", device="rtx-4090").reload().text("headline")


def test_a_logs_answer_is_of_its_own_run_whatever_was_typed():
    pick = "measure.html?model=qwen3-14b&device=rtx-4090"
    plain, typed = Tab(pick).read(LOG), Tab(pick + "&T=500&N=9000").read(LOG)
    assert (typed.text("headline"), typed.figures) == (plain.text("headline"), plain.figures)
    assert "Your own N = 9,000 tokens, T = 500 turns stand in place of the workload’s" in typed.go("run").text("notes")


def test_a_log_that_does_not_fit_lists_what_would_make_it():
    page = Tab("measure.html?W=10&k=1e6&B=100&kbits=16&memory=12").read(LOG)
    assert "would not fit" in page.text("headline")
    page.press("replay", "Cache at q8_0")
    total = sum(50 * (10e9 + (1000 + 100 * j) * 1e6 * 8.5 / 16) / 100e9 for j in range(20)) + 19 * 2
    assert page.figures["replay"] == pytest.approx(total)


def test_typed_values_outlast_a_log_and_the_gap_only_moves_its_waits():
    page = Tab("measure.html").read(LOG).edit(T=99)
    for _ in range(2):  # the page asks again when it is resized
        assert (page.edit(gap=1).send().values["T"], page.values["L"]) == (99, 1.5)
    assert page.edit(gap=10).values["L"] == 2
    assert "Give the log again" in page.reload().edit(gap=1).notices[0]


def test_a_second_log_inherits_nothing_from_the_first():
    page = Tab("measure.html?B=500&W=7").read(LOG).reload().read(UNTIMED)
    assert (page.values["R"], page.values["L"], page.values.get("hit")) == (2, 1.5, None)
    assert "R × L = 3" in page.text("workload")


def test_a_log_without_output_is_not_replayed_as_free():
    page = Tab("measure.html?R=0&k=0&W=8&B=400&N=100").read("context,output\n1000,0\n2000,0\n")
    assert page.figures["replay"] == pytest.approx(2 * 100 * 0.02)
    assert "100 tokens" in page.text("workload")


def test_a_servers_timings_calibrate_unless_a_benchmark_does():
    log = server_log(
        *[server_task("terse", j, 50 * j, 3000 * j + 1000, 3000 * j, 99, 0, 0.02 + j / 1000) for j in range(6)]
    )
    assert Tab("index.html").read(log).figures["itl_first"] == pytest.approx(0.02, rel=0.03)
    for files in permutations([llama_bench(), log]):
        assert has_measured_latencies(Tab("index.html").read(*files))


@needs_samples
def test_a_shared_benchmark_keeps_its_prefill():
    assert Tab("measure.html").read(sample("lb08")).reload().follow("use").figures["total"] == pytest.approx(
        3574, rel=0.002
    )


@needs_samples
def test_a_typed_k_and_a_file_give_one_verdict():
    first, second = Tab("measure.html").edit(k=200000).read(sample("lb03")), Tab("measure.html").read(sample("lb03"))
    assert first.link == second.edit(k=200000).link


@needs_samples
def test_a_plain_and_a_batched_sample_give_one_answer_from_the_deeper_fit():
    files = sample("lb03"), sample("bb02")
    one, other = (Tab("swarm.html?device=dgx-spark").read(*order) for order in (files, files[::-1]))
    assert (one.link, bool(one.setup.extra), one.values["depth"] >= 32768) == (other.link, True, True)


@needs_samples
def test_a_file_replaces_an_example_whole():
    from turntax.catalog.examples import examples

    alone = Tab("measure.html").read(sample("lb02")).link
    released = "measure.html?W=14&k=131072&B=800&model=custom&points=12000:19.5ms;170000:45.4ms"
    assert {Tab(address).read(sample("lb02")).link for address in [released, *dict(examples("measure")).values()]} == {
        alone
    }


def test_a_replay_names_its_engine_only_where_the_reader_chose_one(tmp_path):
    path = tmp_path / "session.jsonl"
    path.write_text(LOG)
    for inputs in ({}, {"device": "rtx-4090"}, {"model": "qwen3-32b"}):
        record = turntax.read(path, **inputs)
        assert (record["replay_engine"], "Pick a model and a device" in record["notices"][0]) == (None, True)
    assert turntax.read(path, "W=10&k=0&B=800")["replay"] == pytest.approx(20 * 50 * 0.0125 + 19 * 2)
    assert turntax.read(path, W=10, k=0, B=500)["replay"] == pytest.approx(20 * 50 * 0.02 + 19 * 2)
