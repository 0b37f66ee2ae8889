"""What a file or a paste is, from its content: by its first bytes, or by its whole text."""

import json
import re

from turntax.analysis.trace import AgentLog
from turntax.core.errors import InputError
from turntax.readers.benchmark import Benchmark, read_benchmark
from turntax.readers.config import Model, is_config, read_config
from turntax.readers.logs import document_format, log_of_broken_document, log_of_document, log_of_objects
from turntax.readers.nesting import json_at, shortened

Reading = Model | Benchmark | AgentLog

LARGEST_TEXT = 20_000_000  # bytes of anything that is read whole, and characters of one line of a log
# A JSON document of over a million characters is parsed in full only if its first pieces are of a config or a log.
LONG_DOCUMENT, OPENING_PIECES = 1_000_000, 50_000
ACCEPTED = (
    "Accepted: a model's GGUF or config.json; speeds from llama.cpp, llama-benchy, Ollama or MLX; a log of "
    "Claude Code, Codex CLI, OpenCode, Gemini CLI, Qwen Code, Cline, Roo Code, pi or llama-server, or an ATIF "
    "trajectory; or a table of speeds or requests by context."
)
BINARY = f"This is a binary file, not text. {ACCEPTED}"

SIGNATURE_LENGTH = 512  # bytes that are enough for every signature
# Text can start with the word too, so the version's first byte, or a zero among its four, is part of the signature.
GGUF = re.compile(rb"GGUF(?:[\0-\x08]|.{1,3}\0|\Z)", re.DOTALL)
USE_CONFIG = "Read the config.json beside it, or a GGUF."
REFUSED = (
    (rb"SQLite format 3\0", "a SQLite database. For OpenCode, run `opencode export` and read the JSON that it writes."),
    (rb'.{4}\0{4}\{\s*"', f"a safetensors file, whose header does not give the size of the cache. {USE_CONFIG}"),
    (rb"PK\x03\x04.*data\.pkl|\x80[\x02-\x05]\x8a", f"a PyTorch checkpoint. {USE_CONFIG}"),
    (rb"(lmgg|fmgg|tjgg).{0,3}\0", "a GGML file, the format before GGUF. Read the model's GGUF or config.json."),
    (
        rb"PK\x03\x04.*(\[Content_Types]\.xml|_rels/|xl/|docProps/|opendocument)|\xd0\xcf\x11\xe0",
        "a spreadsheet or an office document. Paste its table, or save it as CSV.",
    ),
    (
        rb"PK\x03\x04|\x1f\x8b|\x28\xb5\x2f\xfd|\xfd7zXZ|BZh\d1AY|7z\xbc\xaf|Rar!\x1a|.{257}ustar(\0|  \0)",
        "an archive or a compressed file. Unpack it first.",
    ),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|%PDF-", "an image or a PDF. Paste the text that it shows."),
    (
        rb"version https://git-lfs\.",
        "a Git LFS pointer, not the file that it stands for. Run `git lfs pull`, or give the Hugging Face address.",
    ),
)
JSON_START = re.compile(r"^[^{\[\n]*+(?=\{\s*+[\"'/}]|\{\s*+\Z|\[\s*+\{)", re.MULTILINE)


def is_gguf(start: bytes) -> bool:
    """Whether these are the first bytes of a GGUF."""
    return bool(GGUF.match(start))


def refuse_other_formats(start: bytes) -> None:
    """Raise if a file's first bytes show a format that people may well try, and that is not read."""
    for signature, description in REFUSED:
        if re.match(signature, start[:SIGNATURE_LENGTH], re.DOTALL):
            raise InputError(f"This is {description}")


def read_whole(text: str, in_log: bool) -> Reading | None:
    """The config, benchmark or log in a whole text, if any. A fault is raised only if no part can be read.

    `in_log` says that the text began as a line-based log, whose own reader has the better message.
    """
    if not text or text.isspace():
        raise InputError(f"This is empty. {ACCEPTED}")
    fault = ""
    try:
        if reading := read_json(text, in_log):
            return reading
    except InputError as error:
        fault = str(error)
    if benchmark := read_benchmark(text):
        return benchmark
    if "\0" in text:
        fault = BINARY
    if fault and not in_log:
        raise InputError(fault)
    return None


def read_json(text: str, in_log: bool) -> Model | AgentLog | None:
    """The config or the log in a text's JSON, if any; InputError where that is broken."""
    found = JSON_START.search(text) if "{" in text else None
    if not found or is_unrelated(text, start := found.end()):
        return None
    document, fault = document_at(text, start)
    if is_config(document):
        return read_config(document)
    log = log_of_broken_document(text, start) if fault else log_of_document(document)
    if not (log or in_log) and isinstance(document, dict):
        log = log_of_objects(text, start)
    if fault and not log:
        raise InputError(fault)
    return log


def is_unrelated(text: str, start: int) -> bool:
    """Whether the JSON here is long, and opens like no config or log."""
    if len(text) < LONG_DOCUMENT or not (opening := shortened(text, start, OPENING_PIECES)):
        return False
    document, fault = document_at(opening, 0)
    return not (fault or is_config(document) or document_format(document))


def document_at(text: str, start: int) -> tuple[object, str]:
    """The JSON value that starts here, or else a sentence on why it is broken."""
    try:
        return json_at(text, start)[0], ""
    except json.JSONDecodeError as error:
        return None, f"Broken JSON at line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}."
    except InputError as error:
        return None, str(error)
    except ValueError:
        return None, "Broken JSON: a number has too many digits."
