"""Seeded inputs for each page and reader, at the usual size or a multiple of it. The tests use none of them."""

import json
import os
from itertools import count

import turntax
from tests import ggufs
from tests.readers.benchmark.test_timings import llama_cli, mlx_generate, ollama
from tests.readers.logs import agents, writers


def requests(random, number):
    """(start, seconds, context, cached, output) of an agent with lumpy growth, which compacts near 150,000 tokens."""
    time, context, cached = 0.0, 14_000, 0
    for _ in range(number):
        output = round(random.lognormvariate(5.4, 1)) + 2
        seconds = (context - cached) / 1000 + output * 0.02
        yield time, seconds, context, cached, output
        time += seconds + random.lognormvariate(0.5, 1.2)
        grown = context + output + round(random.lognormvariate(6.4, 1.3))
        context, cached = (grown, context) if grown < 150_000 else (20_000, 0)


def tool_output(random, size):
    return 'def f(x):\n    return "y"\n' * round(random.expovariate(25 / size))


def claude_log(random, scale):
    """20 MB at the usual size."""
    rows = [writers.claude_user(0)]
    for name, (start, seconds, context, cached, output) in zip(count(), requests(random, 2000 * scale)):
        rows += [writers.claude_result(start, text=tool_output(random, 8000))]
        rows += [writers.claude_reply(start + seconds, f"m{name}", context, output, cached)] * 2
    return writers.lines(*rows)


def codex_log(random, scale):
    rows, total = [writers.codex(0, "session_meta", id="a")], 0
    for start, seconds, context, cached, output in requests(random, 1000 * scale):
        total += context
        rows += [
            writers.codex_item(start, "function_call_output", output=tool_output(random, 4000)),
            writers.codex_item(start + seconds, "function_call"),
            writers.codex_count(start + seconds, total, context, output, cached),
        ]
    return writers.lines(*rows)


def server_log(random, scale):
    tasks = [
        writers.server_task("timings first", task, start, context, cached, output, per_token=0.012 + context * 5e-8)
        for task, (start, _, context, cached, output) in enumerate(requests(random, 1000 * scale))
    ]
    return writers.server_log(*tasks)


def agent_log(rows_of):
    """The maker of a log of 500 requests in one of the formats of `agents`."""

    def make(random, scale):
        turns = [
            agents.Turn(round(start), round(start + seconds), round(start + seconds), context, cached, output + 10)
            for start, seconds, context, cached, output in requests(random, 500 * scale)
        ]
        rows = rows_of(turns=turns)
        return writers.lines(*rows) if isinstance(rows, list) else json.dumps(rows, indent=2)

    return make


def replies(timings_of):
    """The maker of what a tool prints after each of 8 replies."""

    def make(random, scale):
        prompts = [random.randint(300, 60_000) for _ in range(8 * scale)]
        return "".join(timings_of(size, 9e7 / (size + 6e4), 200, 5e6 / (size + 1e5)) for size in prompts)

    return make


def request_table(random, scale):
    rows = (f"{writers.stamp(t)},{c},{o},{h},{s:.2f}\n" for t, s, c, h, o in requests(random, 1000 * scale))
    return "time,context,output,cached,duration\n" + "".join(rows)


def llama_bench(random, scale):
    text = "| model | size | params | backend | ngl | test | t/s |\n|---|---|---|---|---|---|---|\n"
    for model in range(4 * scale):
        base, slope = random.uniform(0.005, 0.05), random.uniform(1e-7, 8e-7)
        for depth in range(0, 65536, 4096):
            name = f"| llama {model + 1}B Q8_0 | {model + 1.1:.2f} GiB | {model + 1.07:.2f} B | CUDA | 99 |"
            text += f"{name} pp512 @ d{depth} | {20 / (base + slope * depth):.2f} ± 1.00 |\n"
            text += f"{name} tg32 @ d{depth} | {1 / (base + slope * depth):.2f} ± 0.10 |\n"
    return text


def config(random, scale):
    layers = 48 * scale
    kinds = [random.choice(("full_attention", "sliding_attention")) for _ in range(layers)]
    sizes = {"hidden_size": 2560, "intermediate_size": 6912, "vocab_size": 100352, "sliding_window": 2048}
    heads = {"num_attention_heads": 20, "num_key_value_heads": 4}
    return json.dumps({"model_type": "olmo3", "num_hidden_layers": layers, "layer_types": kinds} | sizes | heads)


def written(make):
    """The maker of a file, from the maker of its text."""

    def write(folder, random, scale):
        path = folder / "file"
        path.write_text(make(random, scale), encoding="utf-8")
        return path

    return write


def gguf(folder, random, scale):
    """6 GB at the usual size, most of it a hole, with a real model's vocabulary at ten times that."""
    path = ggufs.saved(folder, words=random.randint(20_000, 25_000) * scale)
    os.truncate(path, 6 * 10**9 * scale)
    return path


def some(random, rows, number=1):
    return ",".join(row["id"] for row in random.sample(rows, number))


def picked_link(random, scale):
    picks = f"model={some(random, turntax.models())}&device={some(random, turntax.devices())}"
    return f"{picks}&T={random.randint(40, 120) * scale}"


def compare_link(random, scale):
    """Ten machines at either size, since a list holds at most 16."""
    picks = f"model={some(random, turntax.models())}&machines={some(random, turntax.devices(), 10)}"
    return f"{picks}&T={random.randint(40, 120) * scale}"


def cost_link(random, scale):
    return f"T={random.randint(100, 200) * scale}&hit=0.95&window={random.randint(60, 150) * 1000}"


def sweep_inputs(random, scale):
    """Of 1,000 runs at the usual size: without a pick, with one, and across the catalog."""
    models, devices = (some(random, rows, 10).split(",") for rows in (turntax.models(), turntax.devices()))
    turns = random.sample(range(1, 1000), 10 * scale)
    return {
        "no pick": {"W": range(1, 101), "T": turns},
        "a pick": {"model": models[0], "device": devices[0], "D": range(100, 10_100, 100), "T": turns},
        "10 models on 10 devices": {"model": models, "device": devices, "T": turns},
    }


def run_link(random, scale):
    terms = f"P={random.randint(800, 3000)}&Pc=30000&hit=0.97&window={random.randint(60, 150) * 1000}"
    return f"W={random.randint(3, 40)}&T={random.randint(100, 200) * scale}&{terms}"


def swarm_link(random, scale):
    return f"agents={random.randint(10, 20) * scale}&slots={6 * scale}&think={random.randint(3, 15)}"


def limited_swarm_link(random, scale):
    return f"agents={8 * scale}&kvmem={random.randint(12, 20) * scale}&W=9&k=40000&T=25&limit={random.randint(30, 45)}"


def measure_link(random, scale):
    points = (f"{c}:{15 + c * 2e-4 + random.random():.2f}ms" for c in random.sample(range(100_000), 8 * scale))
    return "W=9&points=" + ";".join(points)


LINKS = {
    "Run, with prefill and compaction": ("index.html", run_link),
    "Run, with a pick": ("index.html", picked_link),
    "Compare, ten machines": ("compare.html", compare_link),
    "Cost, with compaction": ("cost.html", cost_link),
    "Swarm, simulated": ("swarm.html", swarm_link),
    "Swarm on the engine, with a limit": ("swarm.html", limited_swarm_link),
    "Measure, typed pairs": ("measure.html", measure_link),
}
TEXTS = {
    "config.json": config,
    "llama-bench": llama_bench,
    "Ollama's timings": replies(ollama),
    "mlx-lm's timings": replies(mlx_generate),
    "llama-cli's timings": replies(llama_cli),
    "Claude Code log": claude_log,
    "Codex CLI log": codex_log,
    "llama-server log": server_log,
    "OpenCode export": agent_log(agents.opencode),
    "pi log": agent_log(agents.pi),
    "Gemini CLI log": agent_log(agents.gemini),
    "Cline log": agent_log(agents.cline),
    "ATIF trajectory": agent_log(agents.atif),
    "CSV of requests": request_table,
}
FILES = {"GGUF": gguf} | {name: written(make) for name, make in TEXTS.items()}


def unrelated(start, line, end):
    """A file of 19.5 MB, which is just within what is read whole."""

    def write(folder, random):
        path, size = folder / "unrelated.log", 19_500_000 // len(line(random))
        path.write_text(start + "".join(line(random) for _ in range(size)) + end, encoding="utf-8")
        return path

    return write


def event(random):
    return json.dumps({"id": random.randrange(1000, 9999), "type": "user", "ms": f"{random.random():.3f}"})


UNRELATED = {
    "A web server's log": unrelated("", lambda random: f'"GET /item/{random.random():.6f} HTTP/1.1" 200\n', ""),
    "JSON lines": unrelated("", lambda random: event(random) + "\n", ""),
    "A JSON document": unrelated('{"messages": [', lambda random: event(random) + ",\n", "{}]}"),
    "A CSV": unrelated("id,share\n", lambda random: f"{random.randrange(1000, 9999)},{random.random():.4f}\n", ""),
    "A log with timing words": unrelated("", lambda random: f"job done, eval time = {random.random():.2f} ms\n", ""),
}
