"""The rows of a comparison, held to Run and to a turn-by-turn sum."""

from random import Random

import pytest

import turntax
from tests.benches import CONFIG, LLAMA_3B, llama_bench
from tests.tabs import Tab
from turntax.core.scenario import catalog
from turntax.core.scenario.lineup import Choice, parse_table, table_text
from turntax.core.scenario.parts import SEAL, parse_part, part_text

THREE = "rtx-4090,2xrtx-3090,dgx-spark"
QWEN = {"model": "qwen3-14b", "T": 12, "machines": THREE}


def by_device(link="", **inputs):
    return {row["device"]: row for row in turntax.compare(link, **inputs)}


def totals(link="", **inputs):
    return {device: row["total"] for device, row in by_device(link, **inputs).items()}


def test_the_spark_beats_a_mac_that_decodes_faster():
    rows = turntax.compare(
        model="qwen3-coder-30b-a3b", quant="q8_0", D=5000, N=200, T=25, machines="m2-ultra-192gb,dgx-spark"
    )
    spark, mac = rows
    assert (spark["device"], mac["device"]) == ("dgx-spark", "m2-ultra-192gb")
    assert mac["rate_first"] > spark["rate_first"]
    assert spark["total_high"] < mac["total_low"]


@pytest.mark.parametrize("seed", range(25))
def test_each_row_is_run_on_that_machine(seed):
    random = Random(seed)
    devices = random.sample([row["id"] for row in catalog.rows("device")], 4)
    cards = {device: random.choice((1, 1, 2, 4)) for device in devices}
    inputs = {"model": random.choice(catalog.rows("model"))["id"], "quant": random.choice(("q4_k_m", "q8_0"))}
    inputs |= random.choice(({"T": 5}, {"T": 300}, {"workload": "long-session"}, {"kvquant": "q8_0", "hit": 0.9}))
    inputs |= random.choice(({}, {"host": "ddr4-3200-8ch-256gb"}))
    rows = turntax.compare(machines=[f"{cards[device]}x{device}" for device in devices], **inputs)
    assert [(not row["fits"], row["total"]) for row in rows] == sorted((not row["fits"], row["total"]) for row in rows)
    assert {row["device"]: row["cards"] for row in rows} == cards
    for row in rows:
        opened = turntax.report(row["link"])
        window = {"window": opened.inputs["window"]} if "window" in opened.inputs else {}
        picked = turntax.run(device=row["device"], cards=row["cards"], **inputs | window)
        assert opened.total == row["total"] == picked.total
        assert (row["fits"], row["offloaded"]) == (picked.misfit_turn is None, picked.offloaded)
        assert (row["total_low"], row["total_high"]) == (picked.total_low, picked.total_high)
        assert bool(row["reason"]) != row["fits"]


def test_the_parts_and_the_speeds_are_those_of_a_turn_by_turn_sum():
    (row,) = turntax.compare(model="qwen3-14b", T=12, machines="rtx-4090")
    v = turntax.report(row["link"]).inputs
    contexts = [12000 + 2000 * turn for turn in range(12)]
    latencies = [v["overhead"] + v["W"] / v["B"] + context * v["k"] / 1e9 / v["Bk"] for context in contexts]
    prompts = [range(12000)] + [range(context - 1600, context) for context in contexts[1:]]
    prefill = sum((1 + (place + 0.5) / v["Pc"]) / v["P"] for prompt in prompts for place in prompt)
    assert (row["tools"], row["prefill"], row["decode"]) == pytest.approx((36, prefill, 400 * sum(latencies)))
    assert (row["rate_first"], row["rate_last"]) == pytest.approx((1 / latencies[0], 1 / latencies[-1]))
    assert row["prefill_last"] == pytest.approx(v["P"] / (1 + 34000 / v["Pc"]))


@pytest.mark.parametrize("window", [None, 500000])
def test_the_context_limit_makes_every_machine_compact(window):
    for row in turntax.compare(model="gpt-oss-20b", T=200, window=window, machines=THREE):
        run = turntax.report(row["link"])
        assert row["fits"]
        assert run.inputs["window"] == run.inputs["maxctx"] == 131072


def test_a_narrower_window_stays():
    (row,) = turntax.compare(model="gpt-oss-20b", T=200, window=50000, machines="dgx-spark")
    assert turntax.report(row["link"]).inputs["window"] == 50000


@pytest.mark.parametrize("model", ["qwen3-14b", "gpt-oss-20b", "kimi-k2.5", "deepseek-v3"])
def test_machines_with_other_usual_formats_hold_the_same_weights(model):
    rows = turntax.compare(model=model, device="h200", machines="h200,rtx-4090,m3-ultra-512gb:mlx")
    desktop = turntax.run(model=model, device="rtx-4090").inputs["stored"]
    assert [turntax.report(row["link"]).inputs["stored"] for row in rows] == [desktop] * 3


@pytest.mark.parametrize(
    "own",
    [
        {"B": 300},
        {"memory": 8},
        {"offload": 9},
        {"overhead": 0.02},
        {"P": None},
        {"efficiency": 0.3},
        {"tg": 31, "pp": 700},
    ],
)
def test_what_is_typed_of_one_machine_stays_with_it(own):
    found, plain = totals(device="rtx-4090", **QWEN | own), totals(**QWEN)
    run = turntax.run(model="qwen3-14b", T=12, device="rtx-4090", **own)
    assert found == plain | {"rtx-4090": run.total}
    assert run.total != plain["rtx-4090"]


def test_two_of_the_picked_card_are_another_machine():
    one, two = sorted(
        turntax.compare(device="rtx-3090", B=99, machines="rtx-3090,2xrtx-3090"), key=lambda row: row["cards"]
    )
    assert turntax.report(one["link"]).inputs["B"] == 99
    assert two["total"] == totals()["rtx-3090"]


def test_a_picked_machine_joins_the_usual_ones_with_its_cards_to_itself():
    rows = by_device(model="qwen3-14b", device="p40", cards=3, split="tensor")
    assert (rows["p40"]["cards"], rows["p40"]["split"]) == (3, "tensor")
    assert {device: row["total"] for device, row in rows.items() if device != "p40"} == totals(model="qwen3-14b")


def test_a_measured_machine_takes_part_after_another_is_picked():
    measured = turntax.run(model="qwen3-14b", T=12, device="p40", cards=2, tg=20, pp=300)
    rows = by_device(turntax.run(measured.link, device="rtx-4090", cards=1).link, machines=THREE)
    assert (rows["p40"]["total"], rows["p40"]["basis"]) == (measured.total, "measured")
    assert {device: row["total"] for device, row in rows.items() if device != "p40"} == totals(**QWEN)


@pytest.mark.parametrize("picks", [{}, {"device": "rtx-4090"}, {"device": "h200"}])
@pytest.mark.parametrize("quant", ["", "q6_k"])
def test_a_benchmark_takes_part_as_run_has_it(picks, quant):
    run = Tab("index.html?T=12").edit(**picks).read(llama_bench())
    run = run.edit(quant=quant) if quant else run
    rows = turntax.compare(run.link, machines=THREE)
    (own,) = [row for row in rows if row["basis"] == "measured"]
    assert own["device"] == picks.get("device")
    assert own["total"] == pytest.approx(run.figures["total"], rel=1e-12)
    reports = [turntax.report(row["link"]) for row in rows]
    assert [report.total for report in reports] == [row["total"] for row in rows]
    assert [report.inputs["stored"] for report in reports] == pytest.approx([run.values["stored"]] * len(rows), 0.03)
    assert not any("set aside" in notice for report in reports for notice in report.notices)


def test_two_speeds_make_a_machine_that_has_no_name():
    rows = by_device(tg=40, pp=900, C0=0, **QWEN)
    assert (rows[None]["rate_first"], rows[None]["prefill_first"]) == pytest.approx((40, 900))
    assert turntax.report(rows[None]["link"]).total == rows[None]["total"]
    assert totals(C0=0, **QWEN) == {device: row["total"] for device, row in rows.items() if device}


def test_measurements_of_an_unknown_model_are_not_taken_for_the_usual_one():
    tab = Tab("compare.html").read(llama_bench(LLAMA_3B, 0.02).replace("llama", "mystery"))
    assert totals(tab.link) == totals()
    assert "Pick the model that you measured" in tab.notices[0]


def test_a_model_from_a_file_runs_on_every_machine():
    tab = Tab("compare.html?T=5").read(CONFIG)
    rows = by_device(tab.link)
    assert rows["dgx-spark"]["total"] == pytest.approx(tab.go("run").edit(device="dgx-spark").figures["total"])


def test_a_link_of_format_1_compares_the_model_that_it_names():
    old = "index.html?W=9&k=163840&B=600&T=12&model=qwen3-14b&quant=q8_0&device=rtx-4090&memory=25.77"
    assert totals(old, machines=THREE) == totals(quant="q8_0", **QWEN)
    calibrated = old + "&Bk=500&P=2000&depth=30000"
    assert totals(calibrated, machines=THREE)[None] == turntax.run(calibrated).total


def test_every_device_survives_the_table():
    machines = [
        (Choice(row["id"], 1, key), row["parts"][key]) for row in catalog.rows("device") for key in row["parts"]
    ]
    read = [(choice.key, rated.partition(SEAL)[0]) for choice, rated in parse_table(table_text(machines))]
    assert read == [(choice.key, numbers) for choice, numbers in machines]


@pytest.mark.parametrize("inputs", [{}, QWEN])
def test_a_written_link_outlasts_a_refit(inputs, monkeypatch):
    link, before = turntax.report("compare.html", **inputs).link, totals(**inputs)

    def refitted(section, rows=catalog._rows_of):
        def halved(text):
            part = parse_part(text)
            return part_text(
                part.words,
                {key: value / (1 + (key in ("peak", "hostbw", "active"))) for key, value in part.numbers.items()},
            )

        return [row | {"parts": {key: halved(text) for key, text in row["parts"].items()}} for row in rows(section)]

    monkeypatch.setattr(catalog, "_rows_of", refitted)
    assert totals(link) == before != totals(**inputs)
    assert len(link) < 2600


def test_a_link_that_is_cut_short_is_filled_in_again():
    link = turntax.report("compare.html", **QWEN).link
    assert all(totals(link[:-cut]) == totals(**QWEN) for cut in (1, 5, 200, 700))


def test_machines_as_people_write_them():
    assert totals(machines="RTX 4090; 2 × RTX 3090, DGX Spark, rtx-4090:cuda,") == totals(machines=THREE)
    assert list(totals(machines="RX 6900 XT")) == ["rx-6900-xt"]


@pytest.mark.parametrize(
    ("machines", "cause"),
    [
        ("rtx-4090,rtx-9999", "no device “rtx-9999”"),
        ("9xrtx-3090", "1 to 8 cards"),
        ("0xrtx-3090", "1 to 8 cards"),
        ("rtx-4090:metal", "does not run metal"),
        ("rtx-4090:fast", "can follow a colon"),
        (",".join(f"{n}x{device}" for n in range(1, 9) for device in ("p40", "t4", "l4")), "up to 16 machines"),
    ],
)
def test_a_bad_machine_is_named(machines, cause):
    with pytest.raises(turntax.InputError, match=cause):
        turntax.compare(machines=machines)
