import json

import pytest

from turntax.analysis.series import ModelFacts, Step
from turntax.core.errors import InputError
from turntax.readers.benchmark import read_benchmark
from turntax.readers.benchmark.models import is_mixture

TESTS = {"pp512": 1000, "tg32": 50, "pp512 @ d8192": 500, "tg32 @ d8192": 40}
POINTS, PROMPTS = [(16, 0.02), (8208, 0.025)], [(256, 0.001), (8448, 0.002)]
SHALLOW, DEEP = {"tg32": 50}, {"tg32 @ d8192": 40}


def markdown(names, rows):
    return "".join("| " + " | ".join(map(str, row)) + " |\n" for row in [names, ["---:"] * len(names), *rows])


def bench(tests=TESTS, model="llama 8B Q4_0", **settings):
    names = ["model", "size", "params", "backend", *settings, "test", "t/s"]
    start = [model, "4.00 GiB", "8.03 B", "CUDA", *settings.values()]
    return markdown(names, [[*start, test, f"{speed:.2f} ± 0.10"] for test, speed in tests.items()])


def objects(**settings):
    model = {"model_type": "llama 8B Q4_0", "model_size": 2**32, "model_n_params": 8030000000, "backends": "CUDA"}
    rows = [(512, 0, 0, 1000), (0, 32, 0, 50), (512, 0, 8192, 500), (0, 32, 8192, 40)]
    return [
        model | settings | {"n_prompt": p, "n_gen": n, "n_depth": d, "test_time": str(v), "avg_ts": v, "stddev_ts": 0.1}
        for p, n, d, v in rows
    ]


def as_csv(rows, separator=","):
    return "\n".join(separator.join(f'"{cell}"' for cell in row) for row in [rows[0], *map(dict.values, rows)])


def as_lines(rows):
    return "\n".join(map(json.dumps, rows))


def each_line(form, text):
    return "\n".join(form.format(line) for line in text.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        bench(),
        bench().replace("\n", "\r\n"),
        bench().removesuffix(" |\n"),
        bench().replace(".", ","),
        bench(ot="blk.(1|2).ffn=CPU"),
        each_line("> > {}", bench()),
        each_line("    \x1b[1m{}\x1b[0m\t", bench()),
        each_line("[12:00:01] {}", bench()),
        each_line("{}\nllama-bench: benchmark 1/4: starting\n", bench()),
        bench().replace(" | ", "\t").replace("| ", "").replace(" |", ""),
        f"Here it is, at 50 t/s:\n```\n{bench()}\nbuild: abc1234 (7000)\n```\n" + markdown(list("abcdef"), [range(6)]),
        bench() + bench(),
        bench(TESTS | {"pp16": 90}),
        bench().replace("@ d", "@pp"),
        as_csv(objects()),
        as_csv(objects(), ";"),
        as_lines(objects(tensor_buft_overrides="blk.[0-9]{2}=CPU")),
        "ggml_cuda_init: found 1 CUDA devices:\n" + json.dumps(objects(), indent=2).replace("},", "}\nwarning\n,"),
        json.dumps(objects()),
    ],
)
def test_llama_bench_however_it_is_pasted(text):
    (series,) = read_benchmark(text).series
    assert series[:4] == ("llama 8B Q4_0", POINTS, PROMPTS, [])
    assert series.model == ModelFacts("llama 8B Q4_0", pytest.approx(4.294967296), pytest.approx(8.03e9), "f16", False)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (bench() + bench(model="qwen3 8B Q4_0"), ["", "qwen3 8B Q4_0"]),
        (bench(SHALLOW, fa=0) + bench(DEEP, fa=1), [", fa 0", ", fa 1"]),
        (bench(SHALLOW) + bench(DEEP, type_k="q8_0"), [", type_k not stated", ", type_k q8_0"]),
        (bench() + bench(n_ubatch=2048), [", n_ubatch not stated", ", n_ubatch 2048"]),
        (f"Device 0: Ant, x\n{bench(SHALLOW)}ggml_vulkan: 0 = Bee | x\n{bench(DEEP)}", [", Ant", ", Bee"]),
        (f"## Before\n{bench(SHALLOW)}After:\n{bench(DEEP)}", [", Before", ", After"]),
        (f"{bench()}build: aaaaaaa (1)\n{bench()}build: bbbbbbb (2)", [", build aaaaaaa", ", build bbbbbbb"]),
        (bench(SHALLOW) + bench({"tg32": 70}), [", run 1", ", run 2"]),
        (as_lines(objects(model_filename="/m/a.gguf") + objects(model_filename="b.gguf")), [", a.gguf", ", b.gguf"]),
        (as_lines(objects(future=1) + objects(future=2)), [", future 1", ", future 2"]),
        (
            markdown(["model", "test", "t/s (old)", "t/s (new)", "Speedup"], [["llama 8B Q4_0", "tg32", 4, 5, 1.25]]),
            [", t/s (old)", ", t/s (new)"],
        ),
    ],
)
def test_labels_say_what_differs(text, labels):
    assert [series.label.removeprefix("llama 8B Q4_0") for series in read_benchmark(text).series] == labels


@pytest.mark.parametrize(("short", "kept"), [(400, []), (1250, [(64, 0.0008)])], ids=["starved", "busy"])
def test_a_short_prompt_counts_only_where_it_beats_the_long_ones(short, kept):
    (series,) = read_benchmark(bench({"pp128": short, "pp2048": 500, "tg32": 50})).series
    assert series.prompts == [*kept, (1024, 0.002)]


def test_a_later_table_takes_a_run_deeper():
    text = f"## My card\n{bench({'pp512': 9, 'tg32': 50})}## At depth\n{bench(DEEP | {'pp512': 1000}, n_ubatch=2048)}"
    (series,), (notice,) = read_benchmark(text)
    assert (series.points, series.prompts) == (POINTS, PROMPTS[:1])
    assert "batch size" in notice


def test_repeats_are_averaged():
    (series,) = read_benchmark(bench(SHALLOW) + bench({"tg32": 51})).series
    assert series.points == [(16, pytest.approx((1 / 50 + 1 / 51) / 2))]


@pytest.mark.parametrize(
    "text",
    [bench()[:-14], bench()[:-30], as_csv(objects())[:-9], as_lines(objects())[:-21], json.dumps(objects())[:-22]],
)
def test_a_cut_off_last_line_is_skipped(text):
    (series,), notices = read_benchmark(text)
    assert (series.points, notices) == (POINTS[:1], ["The last line is cut off, and was skipped."])


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (bench(TESTS | {"tg32 @ d99": float("nan")}), "Line 7 was skipped: its t/s is “nan ± 0.10”"),
        (bench(TESTS | {"tg32 @ d99": 0}), "Line 7 was skipped"),
        (bench(TESTS | {"pp512+tg32": 300}), "(-pg)"),
        (bench() + bench({"pp512": 9}, fa=1), "prompt rows only"),
        (as_lines(objects()) + '\n{"n_gen": 32, "avg_ts": 4,5}', "not valid JSON"),
    ],
)
def test_skipped_rows_get_a_notice(text, notice):
    (series,), (said,) = read_benchmark(text)
    assert series.points == POINTS
    assert notice in said


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (bench({"pp512": 1000}), "Add -n 32"),
        (bench({}), "no whole rows"),
        ("| tg32 | 50 | 40 |", "no header"),
        ('{"benchmarks": [{"tg_throughput": {"mean"', "cut off"),
        ("".join(bench(SHALLOW, ngl=layers) for layers in range(501)), "over 500"),
        (bench() + "\n" * 1_000_000, "1,000,000 lines"),
        ("context,ms\n" + "1,2\n" * 25_001, "25,000 rows"),
    ],
    ids=range(7),
)
def test_an_unusable_benchmark_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        read_benchmark(text)


SWEEP = [[512, 32, 0, 1000, 50], [512, 32, 8192, 500, 40]]
SWEEP_TABLE = markdown(["PP", "TG", "N_KV", "S_PP t/s", "S_TG t/s"], SWEEP)
BATCHED = [[512, 32, 1, 544, 1000, 50], [512, 32, 4, 2176, 990, 100], [8192, 32, 1, 8224, 500, 40]]
BATCHED_NAMES = ["PP", "TG", "B", "N_KV", "S_PP t/s", "S_TG t/s"]


def keyed(keys, rows):
    return as_lines([dict(zip(keys.split(), row, strict=True)) for row in rows])


@pytest.mark.parametrize("text", [SWEEP_TABLE, keyed("pp tg n_kv speed_pp speed_tg", SWEEP)])
def test_sweep_bench(text):
    (series,) = read_benchmark(text).series
    assert series[:5] == ("An unnamed model", POINTS, PROMPTS, [], ModelFacts())


def test_a_loading_log_names_the_model_of_the_next_table_only():
    log = (
        "print_info: file size = 2.00 GiB (4.5 BPW)\nprint_info: n_expert = 64\nprint_info: model params = 4.00 B\n"
        "print_info: general.name = Tiny\nllama_kv_cache: size = 9 MiB, K (q8_0): 6 MiB, V (q4_0): 3 MiB\n"
    )
    first, second = read_benchmark(log + SWEEP_TABLE + SWEEP_TABLE).series
    assert (first.model, second.model) == (ModelFacts("Tiny", 2.147483648, 4e9, "q8_0/q4_0", True), ModelFacts())


@pytest.mark.parametrize("text", [markdown(BATCHED_NAMES, BATCHED), keyed("pp tg pl n_kv speed_pp speed_tg", BATCHED)])
def test_batched_bench(text):
    (series,) = read_benchmark(text).series
    assert series[1:4] == ([(528, 0.02), (8208, 0.025)], [(256, 0.001), (4096, 0.002)], [Step(4, 528, 0.04)])


@pytest.mark.parametrize("flag", ["is_pp_shared", "is_tg_separate"])
def test_batches_that_are_not_separate_streams_are_skipped(flag):
    (series,), (notice,) = read_benchmark(f"main: n_kv_max = 9, {flag} = 1\n" + markdown(BATCHED_NAMES, BATCHED))
    assert (len(series.points), series.batched, "skipped" in notice) == (2, [], True)


def benchy(tests, names=("model", "test", "t/s (total)", "ttfr (ms)")):
    return markdown(names, [["org/m", test, speed, speed] for test, speed in tests.items()])


BENCHY_RUNS = [
    {"concurrency": 1, "context_size": depth, "prompt_size": 512, "response_size": 32}
    | {"pp_throughput": {"mean": prompt}, "tg_throughput": {"mean": generation}}
    for depth, prompt, generation in [(0, 1000, 50), (8192, 500, 40)]
]


@pytest.mark.parametrize(
    ("text", "deep_prompt"),
    [
        (benchy(TESTS | {"tg32 (c4)": 150}), 4352),
        (benchy(TESTS, ("model", "test_name", "t_s_mean", "t_s_req_mean")), 4352),
        (json.dumps({"model": "org/m", "benchmarks": BENCHY_RUNS}, indent=2), 4352),
        (benchy({"ctx_pp @ d8192": 700, "ctx_tg @ d8192": 41} | TESTS), 8448),
    ],
)
def test_llama_benchy_prefills_the_depth_too_unless_it_was_cached(text, deep_prompt):
    (series,) = read_benchmark(text).series
    assert series[:3] == ("org/m", [(512 + 16, 0.02), (8192 + 512 + 16, 0.025)], [(256, 0.001), (deep_prompt, 0.002)])


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        *[(name, True) for name in ("qwen3moe 30B.A3B Q8_0", "gemma4 26B.A4B Q8_0", "llama 8x7B F16", "gpt-oss 20B")],
        *[(name, False) for name in ("llama 70B Q4_0", "qwen35 27B Q8_0", "gemma3 0.3B F16")],
        *[(name, None) for name in ("llama ?B Q4_0", "newcomer 90B Q4_0", "")],
    ],
)
def test_mixtures(description, expected):
    assert is_mixture(description, "") is expected


@pytest.mark.parametrize("unit", [bench(), '{"', '{\\"', '"avg_ts":{"a":[', "|", "1", " ", "1,"])
def test_a_long_tail_costs_the_table_nothing(unit):
    """A quadratic step would take minutes here."""
    text = bench() + unit * (300 if unit == bench() else 500_000 // len(unit))
    assert read_benchmark(text).series[0].points == POINTS


@pytest.mark.parametrize("name", ["±", "+/-", "StdDev", "change (%)"])
def test_a_column_of_spreads_is_no_setting(name):
    rows = [(test, speed, speed / 100) for test, speed in TESTS.items()]
    (series,) = read_benchmark(markdown(["test", "t/s", name], rows)).series
    assert series.points == POINTS


def test_a_table_that_names_no_speed_says_so():
    with pytest.raises(InputError, match="names test and t/s"):
        read_benchmark(markdown(["test", "before", "after"], [(test, speed, speed) for test, speed in TESTS.items()]))
