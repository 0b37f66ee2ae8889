"""The preview as it ships: the patched interpreter, each page's bytecode and the worker's script."""

import gzip
import json
import subprocess
from pathlib import Path

import pytest

from tests.core.test_respond import alike
from tests.scenarios import messages
from turntax.catalog.compiled import catalog_json, provide_catalog
from turntax.core.registry import NAMES
from turntax.core.respond import respond
from turntax.site import interpreter, preview, scripts
from turntax.site.tools import write_files


@pytest.fixture(scope="module")
def bundles():
    return preview.bundles(interpreter.app_files(), NAMES)


@pytest.mark.parametrize("page", NAMES)
def test_it_answers_as_cpython_does(bundles, tmp_path, page):
    provide_catalog()
    picked = {"page": page, "link": "model=qwen3-32b", "edits": [["device", "rtx-3090"]], "find": {"model": "qwen"}}
    asked = [picked, *(message for message in messages(60 * len(NAMES)) if message["page"] == page)]
    asked = [message | {"id": number + 1, "svg": number % 2} for number, message in enumerate(asked)]
    files = {
        "preview.mjs": scripts.page_scripts()["preview.js"],
        "micropython.wasm": preview.wasm(),
        "core.dat": bundles[page],
        "catalog.json": catalog_json(),
    }
    write_files(tmp_path, files)
    command = ["node", Path(__file__).with_name("preview_worker.mjs"), *(tmp_path / name for name in files)]
    lines = subprocess.check_output(command, input=json.dumps(asked), encoding="utf-8").split("\n")[:-1]
    for message, line in zip(asked, lines, strict=True):
        answer = json.loads(json.loads(line)["answer"])
        expected = json.loads(json.dumps(respond(message)))
        assert alike(answer["readout"] | {"charts": answer["charts"]}, expected), message


def test_a_bundle_leaves_out_the_other_pages(bundles):
    index = json.loads(gzip.decompress(bundles["run"]).rpartition(b"\n")[2])
    assert [name for name in index if name.endswith("/page.mpy")] == ["/turntax/core/pages/run/page.mpy"]


def test_imports_are_followed_through_packages_and_names():
    imports = {"main": ["a.b.name", "c"], "a": ["d"], "a.b": ["main"], "unused": ["e"]}
    assert preview.reachable(imports, ["main"]) == {"main", "a", "a.b", "a.b.name", "c", "d"}
