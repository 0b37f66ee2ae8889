"""Tools' tables that were damaged, or pasted among other things."""

import json

import pytest

from tests.readers.benchmark.test_timings import llama_cli, ollama
from tests.readers.benchmark.test_tools import (
    BENCHY_RUNS,
    POINTS,
    PROMPTS,
    SWEEP_TABLE,
    TESTS,
    as_csv,
    as_lines,
    bench,
    markdown,
    objects,
)
from turntax.analysis.series import MachineFacts
from turntax.readers.benchmark import OPENING, read_benchmark
from turntax.readers.intake import read_text


def as_sql(rows):
    create = "CREATE TABLE IF NOT EXISTS llama_bench (\n  n_gen INTEGER,\n  avg_ts REAL\n);\n\n"
    values = (", ".join(f"'{cell}'" for cell in row.values()) for row in rows)
    return create + "".join(f"INSERT INTO llama_bench ({', '.join(rows[0])}) VALUES ({each});\n" for each in values)


def without_header(table):
    return table.split("\n", 2)[2]


@pytest.mark.parametrize(
    "text",
    [
        *(bench().replace("±", sign) for sign in ("┬▒", "Â±", "卤", "?", "", "+-")),
        bench().replace("50.00 ± 0.10", "**50.00** ± 0.10").replace("40.00 ± 0.10", "~40 (warm)"),
        bench().replace("t/s", "tokens/s"),
        without_header(bench(ngl=99, fa=1)),
        without_header(bench()).replace(" | ", "\t").replace("| ", "").replace(" |", ""),
        bench().replace("llama 8B", "Llama\u00a08B", 1),
        "| 512 | 32 | 0 | 0.512 | 1000.00 | 0.640 | 50.00 |\n| 512 | 32 | 8192 | 1.024 | 500.00 | 0.800 | 40.00 |",
        as_sql(objects()),
        markdown(["test", "t/s", "VRAM (GB)", "GPU power"], [(*row, at, at) for at, row in enumerate(TESTS.items())]),
        markdown(["test", "depth", "t/s"], [(test[:5], test.partition("d")[2] or 0, v) for test, v in TESTS.items()]),
    ],
)
def test_a_table_survives_its_journey(text):
    (series,), notices = read_text(text)
    assert (series.points, series.prompts, notices) == (POINTS, PROMPTS, [])


def test_rows_without_a_header_keep_their_settings_apart():
    first, second = read_text(
        without_header(bench(k="q8_0", v="q4_0")) + without_header(bench(k="f16", v="f16"))
    ).series
    assert (first.model.cache_type, second.model.cache_type, second.points) == ("q8_0/q4_0", "f16", POINTS)


def test_batched_rows_without_a_header():
    text = "|512|32|1|544|0.512|1000|0.64|50|1.152|472|\n|512|32|2|1088|1.024|1000|0.8|80|1.824|596|"
    (series,) = read_text(text).series
    assert (series.points, series.batched) == ([(528, 0.02)], [(2, 528, 0.025)])


def test_llama_benchy_rows_without_a_header():
    text = "| m | pp512 @ d8192 | 500.0 ± 1 | | 9 ± 1 | 9 ± 1 | 9 ± 1 |\n| m | tg32 @ d8192 | 40.0 ± 1 | 41 ± 1 | | | |"
    (series,) = read_text(text).series
    assert (series.points, series.prompts) == ([(8720, 0.025)], [(4352, 0.002)])


@pytest.mark.parametrize("table", [bench(), SWEEP_TABLE, "context,t/s\n16,50\n8208,40\n"], ids=range(3))
@pytest.mark.parametrize(
    ("stray", "notice"),
    [
        ("prompt eval time = 9.00 ms / 20 tokens\n eval time = 9.00 ms / 50 tokens\n", "llama-server"),
        ('{"benchmarks": [{"tg_throughput": {"mean"\n', "llama-benchy"),
        ("ctx;a t/s;b t/s\n0;900;9\n", "could be the generation speed"),
    ],
    ids=range(3),
)
def test_a_stray_part_costs_the_table_nothing(table, stray, notice):
    for text in (f"{table}\n{stray}", f"{stray}\n{table}"):
        (series,), notices = read_text(text)
        assert series.points == POINTS
        assert any(notice in said for said in notices)


def test_the_totals_below_a_sweep_are_no_measurement():
    (series,), (notice,) = read_text(SWEEP_TABLE + llama_cli(1024, 700, 64, 45))
    assert (series.points, "timing lines" in notice) == (POINTS, True)


@pytest.mark.parametrize("tail", ["| 512 | 32 | 9000 | 450 | 3", "| 512 | 32 | 9000 | 450.5 |\n\nDone"])
def test_a_damaged_row_is_not_read_as_a_spreadsheet(tail):
    (series,), (notice,) = read_text(SWEEP_TABLE + tail)
    assert (series.points, "skipped" in notice) == (POINTS, True)


def test_a_spreadsheet_may_have_as_many_columns_as_the_table_above():
    text = markdown(["test", "t/s"], TESTS.items()) + "\n" + markdown(["context", "t/s"], [(0, 9), (8000, 8)])
    (first, second), notices = read_text(text)
    assert (first.points, second.points, notices) == (POINTS, [(0, 1 / 9), (8000, 1 / 8)], [])


def test_a_spreadsheet_may_have_its_contexts_across_the_top():
    text = markdown(["Context", "1k", "8k"], [("Prefill t/s", 1000, 500), ("Decode t/s", 50, 40), ("VRAM (GB)", 9, 11)])
    (series,), notices = read_text(text)
    assert (series.points, series.prompts, notices) == (
        [(1000, 0.02), (8000, 0.025)],
        [(500, 0.001), (4000, 0.002)],
        [],
    )


def test_each_kind_in_one_text_is_read():
    report = json.dumps({"model": "org/m", "benchmarks": BENCHY_RUNS})
    text = f"{bench()}\n{report}\n{report.replace('org/m', 'org/n')}\n{ollama(20, 9, 200, 50)}\ncontext,t/s\n0,50\n"
    labels = [series.label for series in read_text(text).series]
    assert labels == ["llama 8B Q4_0", "org/m", "org/n", "Ollama", "Measurements"]


@pytest.mark.parametrize(
    "text",
    [bench(), SWEEP_TABLE, as_csv(objects()), as_lines(objects()), as_sql(objects()), ollama(20, 9, 200, 50)],
    ids=range(6),
)
def test_a_tools_output_is_found_deep_in_a_log(text):
    noise = "loading the context, at 40 Mbit/s\n" * (OPENING // 20)
    assert read_benchmark(noise) is None
    assert read_benchmark(noise + text) == read_benchmark(text)


@pytest.mark.parametrize(
    ("text", "machine"),
    [
        (bench(ngl=99, n_cpu_moe=12), MachineFacts("cuda", 12)),
        (bench(ngl=0), MachineFacts("cpu")),
        (bench().replace("CUDA", "MTL,BLAS"), MachineFacts("metal")),
        (bench().replace("CUDA", "CUDA,Vulkan"), MachineFacts()),
        (bench(dev="Vulkan1").replace("CUDA", "CUDA,Vulkan"), MachineFacts("vulkan")),
        (f"found 2 ROCm devices:\n Device 0: Ant, x\n Device 1: Bee, x\n{bench()}", MachineFacts("rocm")),
        (as_lines(objects(n_cpu_moe=0)), MachineFacts("cuda", 0)),
        (as_lines(objects(n_cpu_moe=0, tensor_buft_overrides="exps=CPU")), MachineFacts("cuda")),
        (as_lines(objects(backends="CPU")), MachineFacts("cpu")),
        ("ggml_metal_device_init: GPU name:   MTL0 (Ant Pro)\n" + SWEEP_TABLE, MachineFacts("metal")),
        (
            "cli -ncmoe 8\nload: using device Vulkan0 (Ant (RADV)) (0000:01:00.0) - 9 MiB free\n"
            + llama_cli(9, 9, 9, 9),
            MachineFacts("vulkan", 8),
        ),
    ],
    ids=range(11),
)
def test_where_it_ran(text, machine):
    assert read_text(text).series[0].machine == machine
