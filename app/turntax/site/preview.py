"""What the preview runs: for each page, the modules that it can import, as MicroPython's bytecode."""

import ast
import gzip
import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from turntax.catalog.compiled import provide_catalog
from turntax.core.respond import respond
from turntax.core.scenario import catalog
from turntax.site import parts
from turntax.site.cache import cached
from turntax.site.patches.micropython import patched_wasm
from turntax.site.tools import SITE, output, run_time_imports, write_files

PROGRAM, FILES = "preview_program", "preview_files"


def wasm() -> bytes:
    """The interpreter."""
    return patched_wasm((parts.node_modules() / parts.MICROPYTHON / "micropython.wasm").read_bytes())


def module_name(path: str) -> str:
    """turntax/core/text/__init__.py is turntax.core.text."""
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def imported_names(source: bytes) -> Iterator[str]:
    """Each dotted name that a module imports at run time, be it a module or something in one."""
    for node in run_time_imports(ast.parse(source)):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        yield from (prefix + alias.name for alias in node.names)


def reachable(imports: dict[str, list[str]], roots: Iterable[str]) -> set[str]:
    """The roots, the modules that they import, directly or not, and the packages that hold them."""
    found: set[str] = set()
    waiting = list(roots)
    while waiting:
        if (name := waiting.pop()) and name not in found:
            found.add(name)
            waiting += [name.rpartition(".")[0], *imports.get(name, ())]
    return found


def opens_on_catalog(page: str) -> bool:
    """Whether a page has no answer for its plain address until the catalog has come."""
    catalog.provide(None)
    try:
        return "link" not in respond({"page": page, "link": ""})["status"]
    finally:
        provide_catalog()


def compiled(sources: dict[str, bytes]) -> dict[str, bytes]:
    """The bytecode of each source, by the source's path."""

    def make(folder: Path) -> None:
        write_files(folder, sources)
        compiler = parts.mpy_cross()
        for path in sources:
            # -O3 leaves out line numbers and assertions. So does the empty file name: no traceback is ever shown.
            output(f"Compiling {path} for MicroPython", [compiler, "-O3", "-s", "", path], folder)

    folder = cached("core", (parts.MPY_CROSS, sources), "Compiling the core", make)
    return {path: (folder / path).with_suffix(".mpy").read_bytes() for path in sources}


def packed(head: bytes, bytecode: dict[str, bytes]) -> bytes:
    """The bytecode of FILES, that of each other module, and a line of JSON with their places.

    Hosts would not gzip it, so it is gzipped here.
    """
    ends = list(accumulate(map(len, bytecode.values()), initial=len(head)))
    places = dict(zip((f"/{path.removesuffix('.py')}.mpy" for path in bytecode), pairwise(ends), strict=True))
    index = json.dumps(places, separators=(",", ":")).encode()
    return gzip.compress(b"".join([head, *bytecode.values(), b"\n", index]), mtime=0)


def bundles(app: dict[str, bytes], pages: Iterable[str]) -> dict[str, bytes]:
    """Each page's bundle. The registry imports a page by name, so the page's whole folder counts as imported."""
    sources = {path: code for path, code in app.items() if path.startswith("turntax/core/") and path.endswith(".py")}
    sources |= {f"{name}.py": (SITE / f"{name}.py").read_bytes() for name in (PROGRAM, FILES)}
    sources["turntax/__init__.py"] = b""  # the real one is the Python API
    imports = {module_name(path): list(imported_names(source)) for path, source in sources.items()}
    bytecode = compiled(sources)

    def bundle(page: str) -> bytes:
        own = [module_name(path) for path in sources if path.startswith(f"turntax/core/pages/{page}/")]
        wanted = reachable(imports, [PROGRAM, *own])
        modules = {path: code for path, code in bytecode.items() if module_name(path) in wanted}
        return packed(bytecode[f"{FILES}.py"], modules)

    return {page: bundle(page) for page in pages}
