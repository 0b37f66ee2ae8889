import bz2
import contextlib
import gzip
import io
import json
import lzma
import random
import sqlite3
import tarfile
import tracemalloc
import zipfile

import pytest

from tests.engines import SAMPLES, needs_samples
from tests.readers.logs.writers import claude_result, claude_session, codex_count, lines, server_log, server_task
from turntax.analysis.trace import AgentLog
from turntax.analysis.workload import workload
from turntax.core.errors import InputError
from turntax.core.fields import FIELDS
from turntax.readers.benchmark import Benchmark
from turntax.readers.config import Model, is_config
from turntax.readers.intake import Intake, read_file, read_text
from turntax.readers.recognising import LARGEST_TEXT
from turntax.readers.streaming import BLOCK, LARGEST_LOG

CONFIG = json.dumps(
    {
        "model_type": "llama",
        "hidden_size": 64,
        "intermediate_size": 256,
        "num_attention_heads": 4,
        "num_hidden_layers": 2,
        "vocab_size": 100,
    },
    indent=2,
)
SESSION = claude_session(4, text="naïve \u2028 🙂").replace("\\u2028", "\u2028").replace("\\u00ef", "ï")


def fed(data, step=1 << 20):
    intake = Intake(len(data))
    for start in range(0, len(data), step):
        intake.feed(data[start : start + step])
    return intake.finish()


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (CONFIG, Model),
        (json.dumps(json.loads(CONFIG)), Model),
        (f"Here it is:\n```json\n{CONFIG}\n```\nThanks", Model),
        (f"```{json.dumps(json.loads(CONFIG))}```", Model),
        ("context,tokens/s\n0,50\n8000,40\n", Benchmark),
        ("slot release: id  0 | task 0 | stop processing\ncontext,tokens/s\n0,50\n8000,40\n", Benchmark),
        ("context,output\n10,5\n", AgentLog),
        ("prompt tokens,generated tokens,generation time (s)\n1000,200,4\n8000,200,5\n", Benchmark),
        ("input,output,TPOT (ms)\n1000,200,20\n8000,200,25\n", Benchmark),
        ('context,tokens/s\n0,50\n8000,40\n{"model_type": "llama"}', Benchmark),
        ("context,tokens/s\n0,50\n8000,40\n\0\0\0", Benchmark),
        ("starting [up\n" * 40_000 + SESSION, AgentLog),
        (lines({"type": "something-new"}) * 20_000 + SESSION, AgentLog),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_the_kind_comes_from_the_content(text, kind):
    assert isinstance(read_text(text), kind)


@needs_samples
@pytest.mark.parametrize(("folder", "kind"), [("benchmarks", Benchmark), ("agent-logs", AgentLog)])
def test_real_files_are_recognised(folder, kind):
    assert {type(read_file(path)) for path in (SAMPLES / folder).iterdir() if path.stem != "INDEX"} == {kind}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("step", [1, 1001])
def test_encodings_line_ends_and_slices_change_nothing(encoding, step):
    log = fed(SESSION.replace("\n", "\r\n").encode(encoding), step)
    assert (log, log.requests, log.notices) == (read_text(SESSION), 4, [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty. Accepted"),
        (b"\xef\xbb\xbf \n", "empty. Accepted"),
        (random.Random(1).randbytes(5000), "binary.*Accepted"),
        (b"GGUF\3\0\0\0" + bytes(99), "names no architecture"),
        (b"Dear diary", "not recognised. Accepted"),
        (b'{"a": 1}', "not recognised. Accepted"),
        (b'{\n  "hidden_size": 64\n  "vocab_size": 1\n}', "Broken JSON at line 3, column 3"),
        (b'{"hidden_size": ' + b"9" * 5000 + b"}", "too many digits"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"a":\n' * 100_000, "nested too deeply"),
        (b'say "\n' + b'{"a":' * 100_000, "nested too deeply"),
        (b'{"a": 1}\n{"tg_throughput":' + b"[" * 100_000, "report is cut off or altered"),
        (lines(claude_result(1)).encode(), "no finished request"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        fed(data, 4096)


def zipped(name):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, SESSION)
    return data.getvalue()


def database():
    with contextlib.closing(sqlite3.connect(":memory:")) as store:
        store.execute("create table session (id)")
        return store.serialize()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (database(), "SQLite.*`opencode export`"),
        (zipped("session.jsonl"), "archive"),
        (gzip.compress(SESSION.encode()), "compressed"),
        (lzma.compress(SESSION.encode()), "compressed"),
        (bz2.compress(SESSION.encode()), "compressed"),
        (tarfile.TarInfo("session.jsonl").tobuf() + SESSION.encode(), "archive"),
        (zipped("[Content_Types].xml"), "save it as CSV"),
        (zipped("model/data.pkl"), "PyTorch.*config.json"),
        ((19).to_bytes(8, "little") + b'{"__metadata__":{}}', "safetensors.*config.json"),
        (b"tjgg\3\0\0\0", "before GGUF"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named_from_their_first_bytes_at_any_size(data, cause):
    with pytest.raises(InputError, match=cause):
        fed(data, 7)
    with pytest.raises(InputError, match=cause):
        Intake(60 * 10**9).feed(data.ljust(512))


def test_brackets_in_strings_are_not_nesting():
    assert read_text(claude_session(2, text='[{\\"' * 5000)).requests == 2


def test_a_file_that_cannot_be_opened(tmp_path):
    for path in (tmp_path, tmp_path / "absent"):
        with pytest.raises(InputError, match="Cannot read"):
            read_file(path)


def test_size_limits_apply_before_the_rest_is_read():
    with pytest.raises(InputError, match="1 GB"):
        Intake(LARGEST_LOG + 1).feed(SESSION.encode())
    with pytest.raises(InputError, match="20 MB"):
        Intake(LARGEST_TEXT + 1).feed(CONFIG.encode().ljust(BLOCK))


@pytest.mark.parametrize("step", [999_983, 10**9])
def test_the_limit_on_a_document_is_exact(step):
    data = json.dumps(json.loads(CONFIG)).encode().ljust(LARGEST_TEXT)
    assert isinstance(fed(data, step), Model)
    with pytest.raises(InputError, match="20 MB"):
        fed(data + b" ", step)


def test_long_lines_in_a_log():
    assert read_text(claude_session(2, text="x" * 3_000_000)) == read_text(claude_session(2))
    log = read_text(SESSION + "x" * (LARGEST_TEXT + 1) + "\n" + claude_session(6))
    assert (log.requests, log.notices) == (6, ["Skipped 1 line of over 20 MB."])


def test_a_line_that_is_nested_too_deeply_costs_only_itself():
    log = read_text(SESSION + '{"type":"user","a":' + "[" * 100_000)
    assert (log.requests, log.notices) == (4, ["Skipped 1 cut-off or damaged line."])


@pytest.mark.parametrize(
    "write", [lambda row: json.dumps(row, indent=2), lambda row: f"app-1 | {json.dumps(row)}"], ids=["jq", "docker"]
)
def test_a_logs_rows_may_be_indented_or_follow_a_prefix(write):
    rows = map(json.loads, claude_session(40).splitlines())
    assert read_text("\n".join(map(write, rows))) == read_text(claude_session(40))


def test_a_cut_off_last_line_is_skipped():
    log = read_text(SESSION[: SESSION.rindex("output_tokens")])
    assert (log.requests, log.notices) == (3, ["Skipped 1 cut-off or damaged line."])


def test_a_large_log_is_not_held():
    data = claude_session(300, text="x" * 100_000).encode()
    tracemalloc.start()
    log = fed(data, 1_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (log.requests, peak < len(data) / 8) == (300, True)


@pytest.mark.parametrize(
    "text",
    [
        SESSION,
        lines(*(codex_count(j, 900 * j, 900 + j, 9) for j in range(4))),
        server_log(*(server_task("terse", j, 9 * j, 900 + j, 0, 9) for j in range(3))),
        "time,context,output,cached,duration\n0,900,5,0,1\n10:00:09,1000,6,900,2\n20,100,7,90,1\n",
    ],
    ids=["claude", "codex", "server", "sheet"],
)
def test_damage_gives_valid_inputs_or_a_message_and_no_text(text):
    chance = random.Random(7)
    for _ in range(150):
        at = chance.randrange(len(text))
        damaged = text[:at] + chance.choice(["", "0", "9" * 12, "e99", "-", '"', "\n", ",", "null"]) + text[at + 1 :]
        try:
            log = read_text(damaged)
            load = workload(log)
        except InputError as error:
            said, inputs = str(error), {}
        else:
            said, inputs = repr((log, load)), load.inputs
        assert "private" not in said
        assert all(FIELDS[key].low <= value <= FIELDS[key].high for key, value in inputs.items())


def test_one_llama_bench_row_is_no_config():
    row = {"model_type": "llama 8B Q4_0", "n_prompt": 0, "n_gen": 32, "avg_ts": 50.0}
    assert not is_config(row)
    assert read_text(json.dumps(row)).series[0].points == [(16, 0.02)]


def test_a_dense_table_asks_for_smaller_slices_than_a_log_of_messages():
    table, log = Intake(10**7), Intake(10**7)
    table.feed(b"context,output\n" + b"1000,50\n" * 40_000)
    log.feed(claude_session(1000).encode())
    assert table.next_slice < log.next_slice
