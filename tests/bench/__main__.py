"""`python build.py bench`: prints start-up and response figures as Markdown tables."""

import argparse
import functools
import itertools
import statistics
import sys
import tempfile
from pathlib import Path
from random import Random

from playwright.sync_api import sync_playwright

import turntax
from tests.bench import features, response, startup, workloads
from tests.bench.baseline import baseline_files
from tests.bench.engine import report_engine
from tests.bench.network import Line, Throttled, as_sent
from tests.browser.hosting import serving
from turntax.core.registry import PAGES
from turntax.core.text.formats import duration, number
from turntax.site.assemble import site_files

DEVICES = {"desktop": (25, 1), "phone": (5, 4)}  # Mbit/s, and how many times slower the CPU is
ROUNDS = {"desktop": 5, "pages": 3, "phone": 1, "engine": 4}
MILESTONES = {"drawn": "Figures and chart", "plotted": "Bokeh's chart", "pyodide": "Pyodide answers"}
VISITS = ("first", "repeat")
ENGINES = ("preview", "pyodide")
SCALES = (1, 10)
STOCK = f"/stock/index.html{startup.LINK}"
NAMES_ONLY = "index.html?model=qwen3-32b&device=rtx-4090"
STARTS = {page.tab: page.file + startup.LINK for page in PAGES} | {"Run, by catalog names": NAMES_ONLY}
DRAGS = {page.tab: page.file for page in PAGES} | {
    "Run, T = 100,000": "index.html?T=100000",
    "Run, compacting and pinned": "index.html?T=400&window=80000&P=1500&pin=T:400",
    "Run, with a pick": NAMES_ONLY,
    "Swarm on the engine": "swarm.html?kvmem=20&T=30",
    "Measure, with points": "measure.html?W=8&k=57344&points=0:17.6ms;8192:21.9ms;32768:34.9ms",
}


def table(*headings):
    print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")


def row(*texts):
    print(f"| {' | '.join(texts)} |", flush=True)


def medians(runs, key):
    return [statistics.median(column) for column in zip(*(run[key] for run in runs), strict=True)]


def cells(runs, key):
    seconds, size = medians(runs, key)
    return f"{seconds:.2f} s", f"{size / 1e6:.2f} MB"


def times_sooner(ours, stock, key):
    return f"{medians(stock, key)[0] / medians(ours, key)[0]:.1f}"


def loads(playwright, line, origin, paths, device, rounds):
    """The visits to each path. The paths take turns, so that a slow spell of the machine is shared among them."""
    line.megabits, slowdown = DEVICES[device]
    runs = [[] for _ in paths]
    for _ in range(rounds):
        for path, done in zip(paths, runs, strict=True):
            milestones = startup.STOCK if path == STOCK else startup.OURS
            done.append(startup.visits(playwright, line, origin, path, milestones, slowdown))
    return runs


def report_device(playwright, line, origin, rounds, device):
    ours, stock = loads(playwright, line, origin, [f"/site/{STARTS['Run']}", STOCK], device, rounds)
    table(f"{device.capitalize()}, medians of {rounds}", "turntax", "Sent", "Stock", "Sent", "Times sooner")
    for key in itertools.product(VISITS, MILESTONES):
        label = f"{MILESTONES[key[1]]}, {key[0]} visit"
        row(label, *cells(ours, key), *cells(stock, key), times_sooner(ours, stock, key))


def report_pages(playwright, line, origin, rounds):
    paths = [f"/site/{link}" for link in STARTS.values()]
    *pages, stock = loads(playwright, line, origin, [*paths, STOCK], "desktop", rounds)
    for milestone in ("drawn", "pyodide"):
        heading = f"{MILESTONES[milestone]}, medians of {rounds}"
        table(heading, "First visit", "Sent", "Times sooner", "Repeat visit", "Times sooner")
        first, repeat = ((visit, milestone) for visit in VISITS)
        for name, ours in zip(STARTS, pages, strict=True):
            again = cells(ours, repeat)[0], times_sooner(ours, stock, repeat)
            row(name, *cells(ours, first), times_sooner(ours, stock, first), *again)


def report_drag(playwright, site):
    table("Plot updates in a drag, as a share of idle frames", "Preview", "Pyodide")
    for name, link in DRAGS.items():
        rates = [response.drag_rates(playwright, site + link, engine) for engine in ENGINES]
        row(name, *(f"{updates:.0f} of {idle:.0f}, {updates / idle:.0%}" for idle, updates in rates))


def report_pick(playwright, site):
    table("The picker, without Pyodide", "Opens", "First pick", "Median pick", "Slowest pick", "Median with advice")
    for page in [page for page in PAGES if page.name != "cost"]:  # Cost has a plain list
        opens, picks, advice = response.pick_seconds(playwright, site + page.file)
        times = opens, picks[0], statistics.median(picks), max(picks), statistics.median(advice)
        row(page.tab, *map(duration, times))


def timed_row(name, runs):
    row(name, *(duration(statistics.median(column)) for column in zip(*runs, strict=True)))


def report_links(playwright, site, random):
    table("A link, medians of 3", "Page answers", "Page, every result", "Command", "API")
    with startup.fresh_profile(playwright) as context:
        for name, (file, make) in workloads.LINKS.items():
            with response.opened(context, site + file, "pyodide") as page:
                for scale in SCALES:
                    runs = [features.link_seconds(page, file, make(random, scale)) for _ in range(3)]
                    timed_row(f"{name}, × {scale}", runs)


def report_files(playwright, site, random):
    table("A file", "Page", "Command", "API")
    with startup.fresh_profile(playwright) as context, tempfile.TemporaryDirectory() as scratch:
        page = response.opened(context, site + "measure.html", "pyodide")
        for name, write in workloads.FILES.items():
            for scale in SCALES:
                path = write(Path(scratch), random, scale)
                timed_row(f"{name}, {number(path.stat().st_size / 1e6, 2)} MB", [features.file_seconds(page, path)])
        table("Refusing 19.5 MB, medians of 3", "Page", "Command", "API")
        for name, write in workloads.UNRELATED.items():
            path = write(Path(scratch), random)
            timed_row(name, [features.file_seconds(page, path, readable=False) for _ in range(3)])


def report_sweeps(random):
    table("`turntax.sweep`", *(f"{1000 * scale:,} runs" for scale in SCALES))
    sizes = [workloads.sweep_inputs(random, scale) for scale in SCALES]
    for name in sizes[0]:
        sweeps = [functools.partial(turntax.sweep, **size[name]) for size in sizes]
        timed_row(f"With {name}", [map(features.seconds_of, sweeps) for _ in range(3)])


def report_memory(playwright, site):
    table("Memory", f"After {response.WARM_UP} changes", f"After {response.MEASURED:,} more")
    for engine in ENGINES:
        before, after = response.memory(playwright, site + "index.html", engine)
        for part, *sizes in zip(("page's heap", "whole process"), before, after, strict=True):
            row(f"{engine}, {part}", *(f"{size / 1e6:.1f} MB" for size in sizes))


START_UP = {
    "desktop": functools.partial(report_device, device="desktop"),
    "pages": report_pages,
    "phone": functools.partial(report_device, device="phone"),
}
RESPONSE = {"drag": report_drag, "pick": report_pick, "memory": report_memory}
SEEDED = {"links": report_links, "files": report_files}
SECTIONS = (*START_UP, *RESPONSE, *SEEDED)


def main():
    parser = argparse.ArgumentParser(prog="python build.py bench", description=__doc__)
    parser.add_argument("--only", choices=(*SECTIONS, "sweeps", "engine"), action="append", help="may be repeated")
    parser.add_argument("--rounds", type=int, help=f"loads of each page, or trials on the engine (default: {ROUNDS})")
    parser.add_argument("--seed", type=int, default=1, help="for the links, the files and the agents (1)")
    options = parser.parse_args()
    if not options.only or "engine" in options.only:
        report_engine(options.seed, options.rounds or ROUNDS["engine"])
    if not options.only or "sweeps" in options.only:
        report_sweeps(Random(options.seed))
    if wanted := [name for name in options.only or SECTIONS if name in SECTIONS]:
        report_site(wanted, options)


def report_site(wanted, options):
    """The sections that need a browser."""
    line = Line()
    with serving(functools.partial(Throttled, line)) as server, tempfile.TemporaryDirectory() as scratch:
        line.files = {"/blank.html": b"<link rel=icon href=data:,>"}
        line.files |= {f"/site/{name}": content for name, content in site_files().items()}
        if START_UP.keys() & wanted:
            stock = baseline_files(Path(scratch), f"{server.origin}/stock/")
            line.files |= {f"/stock/{name}": content for name, content in stock.items()}
        for content in line.files.values():
            as_sent(content)  # compressed ahead of the timed loads
        with sync_playwright() as playwright:
            for name in wanted:
                line.megabits, site = 1000, f"{server.origin}/site/"
                if name in START_UP:
                    START_UP[name](playwright, line, server.origin, options.rounds or ROUNDS[name])
                elif name in RESPONSE:
                    RESPONSE[name](playwright, site)
                else:
                    SEEDED[name](playwright, site, Random(options.seed))


try:
    main()
except KeyboardInterrupt:
    sys.exit(130)
