"""Each patch names itself when its target has moved."""

import json
import subprocess

import pytest

from turntax.site import parts
from turntax.site.patches import FOLDER, PatchError, bokehjs, lazy, micropython
from turntax.site.tools import write_files


@pytest.mark.parametrize("target", micropython.REPLACEMENTS)
def test_micropythons_loader(target):
    source = (parts.node_modules() / parts.MICROPYTHON / "micropython.mjs").read_text(encoding="utf-8")
    assert target not in micropython.patched_loader(source)
    with pytest.raises(PatchError, match=r"patches/micropython\.py"):
        micropython.patched_loader(source.replace(target, "moved"))


@pytest.mark.parametrize("caller", micropython.CALLERS.values(), ids=micropython.CALLERS)
def test_micropythons_webassembly(caller):
    wasm = (parts.node_modules() / parts.MICROPYTHON / "micropython.wasm").read_bytes()
    assert len(micropython.patched_wasm(wasm)) == len(wasm)
    with pytest.raises(PatchError, match=r"patches/micropython\.py"):
        micropython.patched_wasm(wasm.replace(caller, b""))


@pytest.mark.parametrize(
    "target",
    [
        "\n], 0, {",
        "core/util/throttle.js",
        "proj4/lib/index.js",
        "styles/icons.css.js",
        bokehjs.RESTYLE,
        *bokehjs.BESIDE,
        "exports.register_models",
        "function add_document_standalone",
        "})(this, function",
    ],
)
def test_bokehjs(target):
    source = (parts.packages() / "bokeh/server/static/js/bokeh.js").read_text(encoding="utf-8")
    with pytest.raises(PatchError, match=r"patches/bokehjs\.py"):
        bokehjs.trimmed(source.replace(target, "moved"), ["Plot"])


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"panel/__init__.py": b"from panel.pane import HTML"},
        {"panel/__init__.py": b"from .pane import HTML\ntype Newer = HTML"},
    ],
)
def test_lazy_packages(tmp_path, files):
    write_files(tmp_path, files)
    with pytest.raises(PatchError, match=r"patches/lazy\.py"):
        lazy.defer_imports(tmp_path)


def test_a_modules_names_are_found_although_its_syntax_is_newer_than_this_python(tmp_path):
    files = {
        "shapes/__init__.py": b"from .round import *\n__all__ = ['Square']\n",
        "shapes/round.py": b"__all__ = (\n    'Circle',  # (round)\n    'Oval',\n)\n\nnewer syntax = Circle | Oval\n",
    }
    write_files(tmp_path, files)
    assert list(lazy.public_names(tmp_path / "shapes")) == ["Circle", "Oval", "Square"]


def on_node(patch, script):
    """What a script prints, or the message of its error, with the patch's exports as `patch`."""
    address = json.dumps((FOLDER / patch).as_uri())
    program = f"""Object.assign(globalThis, {{ self: globalThis, reportError: console.log }});
        const patch = await import({address});
        try {{ {script} }} catch (error) {{ console.log(error.message) }}"""
    return subprocess.check_output(["node", "--input-type=module", "-e", program], text=True).strip()


@pytest.mark.parametrize(
    ("patch", "script"),
    [
        ("bokeh_paint.js", "patch.paintWhenWhole({ renderer_views: new Map([[1, {}]]) })"),
        ("pyodide.js", "await patch.withFiles({ 'pyodide.asm.wasm': null }, async () => {})"),
        ("pyodide.js", "patch.withoutEval({ runPython: () => false })"),
    ],
)
def test_the_patches_in_the_browser(patch, script):
    assert f"site/patches/{patch} no longer fits" in on_node(patch, script)


def test_a_plot_takes_its_columns_in_turn_and_paints_only_afterwards():
    script = """const log = [];
        const spare = new Proxy({}, { get: () => () => {} });
        const kinds = ["selection", "nonselection", "muted", "decimated"];
        const spares = Object.fromEntries(kinds.map((kind) => [`${kind}_glyph`, spare]));
        const idle = { ...spares, glyph: spare, _update_masked_indices() {}, update_position() {}, update_data() {} };
        const glyph = (name) => ({ ...idle, async set_data() {
            log.push(`${name}(`); await null; plot.paint(); log.push(")") } });
        const [a, b] = [glyph("a"), glyph("b")];
        const plot = { renderer_views: new Map([[1, a], [2, b]]), paint: () => log.push("paint") };
        const empty = { _paint_empty() {}, _paint_outline() {}, _paint_overlays() {} };
        Object.assign(plot, empty, { canvas_view: { overlays: { prepare() {}, el: { style: {} } } } });
        plot.request_repaint = () => plot.paint();
        patch.paintWhenWhole(plot);
        const updates = [a.update_data(), b.update_data(), a.update_data()];
        plot.paint();
        await Promise.all(updates);
        console.log(log.join(""))"""
    assert on_node("bokeh_paint.js", script) == "a()b()paint"
