"""Real against predicted: scripted agents on a llama-server that is started with the flags that turntax prints."""

import math
import shutil
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import turntax
from tests.llama_server import WORDS, serving, write_model

TOOLS = ("llama-server", "llama-bench", "llama-batched-bench")
MISSING = (
    "The engine benchmark needs llama.cpp on PATH. Install it with `conda install -c conda-forge llama.cpp`, "
    "`brew install llama.cpp` or `winget install llama.cpp`."
)
LAYERS, WIDTH = 8, 512
TOOL_SECONDS = 600
# Each turn prefills 129 tokens: the new ones, and the last of the reply. On a CPU, llama.cpp takes a third longer for
# each of 129 than of 128, and several times longer for a handful. So the calibration's prompts have that very size.
BENCH = "llama-bench -t 1 -fa 1 -p 129 -n 32 -d 0,512,1024,1536 -r 3"
BATCHED_BENCH = "llama-batched-bench -t 1 -fa on -c 4096 -npp 128,480,1280 -ntg 32 -npl 1,2"
RUN = {"C0": 256, "D": 160, "N": 32, "T": 8, "R": 1, "L": 0.25, "cold": 1}
# Every agent stays at one context, as the Swarm assumes. `kvmem` holds two slots of 512 tokens.
SWARM = {"C0": 480, "D": 160, "N": 32, "T": 1, "R": 1, "L": 0.5, "agents": 4, "cv": 0, "kvmem": 0.005}
SWARMS = {"caches kept in host memory": {}, "caches lost, `hostcache=0`": {"hostcache": 0}}
TURNS_EACH = 12
LONE_RUNS = 3  # in a round; their target is the tightest


class Trial(NamedTuple):
    """One measurement in seconds, beside its prediction. A swarm also counts the turns that `lost` their cache."""

    name: str
    target: str
    real: float
    predicted: float
    lost: int = 0
    turns: int = 0


def calibrated(link, model, command):
    """The link with the table that one of llama.cpp's benchmarks prints for the model."""
    table = model.with_name("table.md")
    done = subprocess.run([*command.split(), "-m", model], capture_output=True, check=True, timeout=TOOL_SECONDS)
    table.write_bytes(done.stdout)
    return turntax.read(table, link)["link"]


def run_seconds(server, random):
    """The wall clock of one agent that appends each reply and each tool result to its context."""
    context, start = random.choices(WORDS, k=RUN["C0"]), time.perf_counter()
    for _ in range(RUN["T"]):
        context += server.complete(context, RUN["N"])["tokens"] + random.choices(WORDS, k=RUN["D"] - RUN["N"])
        time.sleep(RUN["R"] * RUN["L"])
    return time.perf_counter() - start


def think_times(random):
    """Exponential think times, taken at even quantiles so that a short run has the right mean."""
    times = [-SWARM["R"] * SWARM["L"] * math.log((i + 0.5) / TURNS_EACH) for i in range(TURNS_EACH)]
    return random.sample(times, TURNS_EACH)


def agent_turns(server, random, first_done):
    """The response and the tokens prefilled of each turn after the first, while every other agent still runs."""
    fresh = SWARM["D"] - SWARM["N"]
    history, turns = random.choices(WORDS, k=SWARM["C0"] - fresh), []
    for seconds in think_times(random):
        if first_done.wait(seconds):
            break
        start = time.perf_counter()
        answer = server.complete(history + random.choices(WORDS, k=fresh), SWARM["N"])
        turns.append((time.perf_counter() - start, answer["timings"]["prompt_n"]))
    first_done.set()
    return turns[1:]


def swarm_turns(server, random):
    first_done, agents = threading.Event(), SWARM["agents"]
    with ThreadPoolExecutor(agents) as pool:
        jobs = [pool.submit(agent_turns, server, Random(random.random()), first_done) for _ in range(agents)]
        return [turn for job in jobs for turn in job.result()]


def trials(model, random):
    """One round. Each trial has its own calibration right before it, since a machine's speed drifts."""
    for _ in range(LONE_RUNS):
        link = calibrated(turntax.read(model)["link"], model, BENCH)
        run = turntax.run(link, **RUN)
        with serving(model, run.flags["llama.cpp"]) as server:
            yield Trial(f"One agent's run of {RUN['T']} turns", "5%", run_seconds(server, random), run.total)
    for name, changes in SWARMS.items():
        swarm = turntax.swarm(calibrated(link, model, BATCHED_BENCH), **SWARM, **changes)
        with serving(model, swarm.flags["llama.cpp"]) as server:
            slots, turns = server.ask("/props")["total_slots"], swarm_turns(server, random)
        label = f"Mean response of {SWARM['agents']} agents on {slots} slots, {name}"
        lost = sum(prefilled > SWARM["C0"] / 2 for _, prefilled in turns)
        yield Trial(label, "20%", fmean(seconds for seconds, _ in turns), swarm.response_mean, lost, len(turns))


def print_row(repeats):
    """The means of one trial's repeats, and the range of their errors."""
    real, predicted = fmean(each.real for each in repeats), fmean(each.predicted for each in repeats)
    errors = [each.predicted / each.real - 1 for each in repeats]
    turns = sum(each.turns for each in repeats)
    lost = f"{sum(each.lost for each in repeats)} of {turns}" if turns else ""
    times = f"{real:.2f} s | {predicted:.2f} s | {predicted / real - 1:+.1%} | {repeats[0].target}"
    print(f"| {repeats[0].name} | {times} | {len(repeats)}: {min(errors):+.0%} to {max(errors):+.0%} | {lost} |")


def report_engine(seed, rounds):
    """Print the table of docs/swarm.md."""
    if not all(map(shutil.which, TOOLS)):
        print(MISSING)
        return
    with tempfile.TemporaryDirectory() as scratch:
        model, random = write_model(Path(scratch, "model.gguf"), LAYERS, WIDTH), Random(seed)
        results = [trial for _ in range(rounds) for trial in trials(model, random)]
    print("\n| On llama-server, means | Real | Predicted | Error | Target | Trials, and their errors | Caches lost |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in dict.fromkeys(trial.name for trial in results):
        print_row([trial for trial in results if trial.name == name])
