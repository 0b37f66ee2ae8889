import csv
import json
import os
import signal
import subprocess
import sys
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

import turntax
from tests.benches import CONFIG, CONFIG_K, llama_bench
from tests.browser.hosting import serving
from tests.engines import SAMPLES, needs_samples
from tests.readers.logs.writers import claude_session
from turntax.assets import PACKAGE
from turntax.cli import main
from turntax.core.registry import NAMES

FIELDS = {
    "configs": ("config", {"parameters_total", "parameters_active"}),
    "benchmarks": ("benchmark", {"series"}),
    "agent-logs": ("agent-log", {"requests", "context_first", "context_last", "output_tokens"}),
}
NOT_MODELLED = {"deepseek-v4-flash.json", "glm-5.1.json"}


@pytest.fixture
def command(capsys):
    def run(*arguments):
        code = main([*map(str, arguments)])
        out, err = capsys.readouterr()
        if code:
            assert (code, out, err.count("\n")) == (2, "", 1)
            return err
        return json.loads(out) if "--json" in arguments else out

    return run


def test_report_as_json(command):
    run, swarm = command("report", "W=7&T=40", "--json"), command("report", "swarm.html?agents=12", "--json")
    assert run.keys() == swarm.keys() == {"inputs", "figures", "basis", "flags"}
    assert run["figures"]["total"] == pytest.approx(
        sum(3 + (7e9 + (12000 + 2000 * j) * 131072) / 2e9 for j in range(40))
    )
    assert [swarm["figures"][name] for name in ("recommended", "throughput", "response")] == pytest.approx(
        [9, 295.65, 10.37], 1e-3
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "command"),
        (("report", "W=-1"), "W"),
        (("report", "T=1.5&k=much"), "much"),
        (("report", "running late"), "not a link"),
        (("report", "--device", "4090"), "rtx-4090"),
        (("read", "absent\nfile"), "No such file"),
        (("read", "."), "Cannot read"),
        (("read", "empty"), "Accepted"),
        (("read", "bench.md", "--series", "2"), "no series 2"),
        (("read", "hf:no id"), "Hugging Face id"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(command, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    Path("empty").touch()
    Path("bench.md").write_text(llama_bench(), encoding="utf-8")
    assert cause in command(*arguments)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        status = {"/some/open/resolve/main/config.json": 200, "/some/gated/resolve/main/config.json": 401}
        self.send_response(status.get(self.path, 404))
        self.end_headers()
        self.wfile.write(CONFIG.encode())

    def log_message(self, *_):
        pass


def test_hugging_face(command, monkeypatch):
    with serving(Hub) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.origin + "/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert command("read", "hf:some/open", "--json")["inputs"]["k"] == CONFIG_K
        assert "gated" in command("read", "hf:some/gated")
        assert "no config.json" in command("read", "hf:some/missing")


@needs_samples
@pytest.mark.parametrize("folder", FIELDS)
def test_every_sample(command, folder):
    kind, fields = FIELDS[folder]
    for path in sorted(set((SAMPLES / folder).iterdir()) - {SAMPLES / folder / "INDEX.tsv"}):
        record = command("read", path, "--json")
        if path.name in NOT_MODELLED:
            assert "not modelled" in record
            continue
        assert record["kind"] == kind
        assert fields <= record.keys()
        assert record["inputs"].items() <= turntax.report(record["link"]).inputs.items()
        assert record["link"] in command("read", path)


@needs_samples
def test_a_samples_link_reproduces_its_published_line(command):
    with (SAMPLES / "benchmarks" / "INDEX.tsv").open(encoding="utf-8") as index:
        rows = [row for row in csv.DictReader(index, delimiter="\t") if row["intercept_ms"]]
    for row in rows:
        record = command("read", SAMPLES / "benchmarks" / row["file"], "--json")
        assert record["series"][0].keys() == {"label", "points", "prompts", "intercept", "slope", "worst_error"}
        run = turntax.run(record["link"], C0=0, D=20000, T=2)
        line = float(row["intercept_ms"]) / 1e3, float(row["slope_ns_per_token"]) / 1e9
        assert (run.itl_first, (run.itl_last - run.itl_first) / 20000) == pytest.approx(line, rel=0.02), row["file"]


def test_bandwidths_are_printed_only_for_a_known_model(command, tmp_path):
    (pairs := tmp_path / "pairs.txt").write_text("0 50 tok/s\n30000 25 tok/s\n", encoding="utf-8")
    assert "GB/s" not in command("read", pairs)
    assert "500 GB/s" in command("read", pairs, "--link", "W=10&k=100000")


def test_a_log_that_does_not_fit_prints_what_would_make_it(command, tmp_path):
    (log := tmp_path / "session.jsonl").write_text(claude_session(20), encoding="utf-8")
    assert "To make it fit: Cache at q8_0" in command("read", log, "--link", "W=10&k=1e6&kbits=16&memory=12")


@pytest.mark.parametrize("page", NAMES)
@pytest.mark.parametrize("query", ["", "model=qwen3-32b&device=rtx-4090&workload=short-fix&limit=30&pin=T:4&tg=30"])
def test_a_report_starts_with_its_finding_and_ends_with_its_link(command, page, query):
    report = turntax.report(f"{page}.html?{query}")
    first, second, *rest, last = command("report", f"{page}.html?{query}").splitlines()
    assert first.startswith(report.headline.replace("\xa0", " "))
    assert (second, last) == (report.finding, report.link)
    assert not [line for line in rest if "<" in line or line.endswith(":") or "  none  " in line]


def test_without_a_link_the_options_choose_the_page(command):
    assert command("report", "--hosted", "gpt-6.2-sol") == command("report", "cost.html?hosted=gpt-6.2-sol")
    assert len(command("report", "--machines", "rtx-4090,dgx-spark", "--json")["rows"]) == 2


def test_the_catalog_is_listed_and_searched(command):
    assert command("models", "--json") == turntax.models()
    assert len(command("workloads").splitlines()) == 1 + len(turntax.workloads())
    _, *rows = command("devices", "RTX", "3090").splitlines()
    assert sorted(row.split()[0] for row in rows) == ["rtx-3090", "rtx-3090-ti"]
    assert "abacus" in command("devices", "abacus")


def started(*arguments, stdout=subprocess.PIPE, **environment):
    line = [sys.executable, "-m", "turntax", *arguments]
    return subprocess.Popen(
        line, cwd=PACKAGE.parent, env=os.environ | environment, stdout=stdout, stderr=subprocess.PIPE
    )


@pytest.mark.parametrize("arguments", [["report"], ["models", "--json"], ["--help"]])
def test_a_closed_pipe_is_no_error_to_report(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with started(*arguments, stdout=writing, PYTHONUNBUFFERED="") as process:
        os.close(writing)
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("code_page", ["cp1252", "cp437"])
def test_a_code_page_that_lacks_a_sign(code_page):
    with started("report", "compare.html", PYTHONIOENCODING=code_page) as process:
        out, err = process.communicate()
    assert (process.returncode, err) == (0, b"")
    *lines, link = out.decode(code_page).splitlines()
    assert link == turntax.report("compare.html").link
    assert ("?" in "".join(lines)) == (code_page == "cp437")  # which has no ×


def test_ctrl_c(monkeypatch, capsys):
    monkeypatch.setattr("turntax.api.report", lambda *_: signal.default_int_handler(signal.SIGINT, None))
    assert (main(["report"]), *capsys.readouterr()) == (130, "", "")
