"""The `turntax` command."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from turntax.core.errors import InputError

CHOICE_HELP = {
    "model": "fill in a model from the catalog, such as qwen3-32b",
    "quant": "its weights' quantisation, such as q4_k_m",
    "kvquant": "its cache's quantisation, such as q8_0",
    "device": "fill in a device from the catalog, such as rtx-4090",
    "backend": "what runs on it: cuda, rocm, vulkan, metal, mlx, sycl or cpu",
    "cards": "how many of the device",
    "split": "how several cards share the model: layer or tensor",
    "offload": "layers to keep in host memory; by default as few as fit",
    "host": "the host's memory, such as ddr5-5600-2ch-64gb",
    "workload": "a preset for the agent",
    "machines": "the rows of compare.html, such as rtx-4090,2xrtx-3090,dgx-spark",
    "hosted": "a hosted model for cost.html, such as gpt-6.2-sol",
    "efficiency": "the share of the device's peak bandwidth that decoding sustains",
}

LISTS = {
    "models": "list the catalog's models, for --model",
    "devices": "list the catalog's devices, for --device and --host",
    "workloads": "list the presets for the agent, for --workload",
}
INTERRUPTED, PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE


class Parser(argparse.ArgumentParser):
    """Reports bad usage as it does bad input: in one line."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def parser() -> Parser:
    """The commands and their options."""
    top = Parser(prog="turntax", description="The wall-clock cost of LLM agent runs.")
    commands = top.add_subparsers(dest="command", required=True)
    serve = commands.add_parser("serve", help="build the site and serve it on this machine")
    serve.add_argument("--port", type=int, help="default: 8000, or a free one")
    build = commands.add_parser("build", help="write the static site")
    build.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR", help="default: dist")
    build.add_argument("--url", default="", help="where the site will be served, for its preview images")
    report = commands.add_parser("report", help="print the figures of a link")
    report.add_argument("link", nargs="?", default="", help="a whole address, swarm.html?agents=12 or W=7&T=40")
    read = commands.add_parser("read", help="read a model config, a benchmark or an agent log")
    read.add_argument("file", help="a path, or hf:owner/name to fetch a config from Hugging Face")
    read.add_argument(
        "--link", default="", help="inputs to start from, such as gap=600, or the link from an earlier file"
    )
    read.add_argument("--series", type=int, metavar="N", help="which of a benchmark's series to use, from 1")
    for name, purpose in LISTS.items():
        listing = commands.add_parser(name, help=purpose)
        listing.add_argument("words", nargs="*", help="only the rows that all of these find, such as: rtx 24gb")
        listing.add_argument("--json", action="store_true", help="print every column as JSON")
    for command in (report, read):
        for key in CHOICE_HELP:
            command.add_argument(f"--{key}", help=CHOICE_HELP[key])
        command.add_argument("--json", action="store_true", help="print unrounded values as JSON")
    return top


def listed(arguments: argparse.Namespace) -> str:
    """What one of LISTS prints."""
    from turntax import api, printing
    from turntax.core.scenario import catalog

    section, words = arguments.command.removesuffix("s"), " ".join(arguments.words)
    found = {row["id"] for row in catalog.matching(section, words)}
    if not found:
        raise InputError(f"The catalog has no {section} that matches {words!r}.")
    rows = [row for row in getattr(api, arguments.command)() if row["id"] in found]
    return json.dumps(rows) if arguments.json else printing.listing_text(section, rows)


def output(arguments: argparse.Namespace) -> str:
    """What `report` or `read` prints."""
    from turntax import api, printing  # here, so that Ctrl+C while they load is caught

    chosen = {key: value for key in CHOICE_HELP if (value := getattr(arguments, key))}
    if arguments.command == "read":
        record = api.read(arguments.file, arguments.link, series=arguments.series, **chosen)
        return json.dumps(record) if arguments.json else printing.record_text(record)
    report = api.report(arguments.link, **chosen)
    if not arguments.json:
        return printing.report_text(report)
    sys.stderr.writelines(f"{notice}\n" for notice in report.notices)
    keys = ["inputs", "figures", "basis", "flags"]
    if report.page == "compare":
        keys.append("rows")
    return json.dumps({key: getattr(report, key) for key in keys})


def publish(arguments: argparse.Namespace) -> int:
    """Build or serve the site."""
    from turntax import site  # slow to import, and `report` should answer at once

    try:
        if arguments.command == "serve":
            site.serve_site(arguments.port)
        else:
            print(f"Wrote {site.build_site(arguments.out, arguments.url)}")
    except site.BuildError as error:
        print(f"turntax: {error}", file=sys.stderr)
        return 1
    return 0


def run_command(argv: Sequence[str] | None) -> int:
    """Run a command, and write out all that it printed."""
    try:
        arguments = parser().parse_args(argv)
        if arguments.command in ("serve", "build"):
            return publish(arguments)
        print(listed(arguments) if arguments.command in LISTS else output(arguments))
        return 0
    finally:
        print(end="", flush=True)  # a failure to write should come now, and not as Python exits


def main(argv: Sequence[str] | None = None) -> int:
    """The command's exit code: 2 for bad input, and 1 for a failed build or a failure to write."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows code page lacks signs such as ×
    try:
        return run_command(argv)
    except InputError as error:
        print("turntax:", *str(error).split(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries the write again as it exits
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        print(f"turntax: {error}", file=sys.stderr)
        return 1
