"""Make Panel's and Bokeh's packages import a module when one of its names is first used.

`import panel` otherwise defines every widget, pane and template, which is most of the time that Pyodide takes to start.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from turntax.site.patches import PatchError, replaced

PACKAGES = """
    panel panel/io panel/layout panel/models panel/pane panel/template panel/theme panel/widgets
    bokeh/embed bokeh/io bokeh/plotting bokeh/models bokeh/models/annotations bokeh/models/annotations/html
    bokeh/models/renderers bokeh/models/ui bokeh/models/widgets
"""
# Each of these modules defines an object of its own name, which has to replace it in the package.
EAGER = {"cache", "config", "depends", "state"}
# Every component imports the default design, and that imports all widgets to colour one of them.
DESIGN = "panel/theme/native.py"
NO_WIDGETS = "from ..widgets.indicators import Number", "class Number: ..."
OLDEST_PYTHON = (3, 11)  # that runs the build
# Bokeh's modules have newer syntax than that, so only the statements that export names are parsed. Such a statement
# goes on while its lines start with a space, a closing bracket or a comment.
EXPORTS = re.compile(r"^(?:__all__ = |from \S+ import \*).*(?:\n+[ )\]#].*)*", re.MULTILINE)
LOOKUP = """
def __getattr__(name, homes={homes!r}):
    from importlib import import_module
    if name not in homes:
        raise AttributeError(name)
    module, attribute = homes[name]
    value = import_module(module, __name__)
    globals()[name] = value = getattr(value, attribute) if attribute else value
    return value
"""


def public_names(module: Path) -> Iterator[str]:
    """What `import *` would take from a module or package: the strings in its __all__, and its own star imports."""
    source = module / "__init__.py" if module.is_dir() else module.with_suffix(".py")
    exports = "\n".join(EXPORTS.findall(source.read_text(encoding="utf-8")))
    for node in ast.parse(exports).body:
        if is_export_list(node):
            yield from (item.value for item in ast.walk(node) if isinstance(item, ast.Constant))  # type: ignore[misc]
        elif isinstance(node, ast.ImportFrom):
            yield from public_names(source.parent.joinpath(*str(node.module).split(".")))


def is_export_list(node: ast.stmt) -> bool:
    """Whether a statement sets __all__."""
    return isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"


def homes_of(node: ast.ImportFrom, package: Path) -> dict[str, tuple[str, str | None]]:
    """The module and attribute behind each name that a relative import binds."""
    module = "." * node.level + (node.module or "")
    if not node.module:
        return {alias.asname or alias.name: (module + alias.name, None) for alias in node.names}
    if node.names[0].name == "*":
        return {name: (module, name) for name in public_names(package.joinpath(*node.module.split(".")))}
    return {alias.asname or alias.name: (module, alias.name) for alias in node.names}


def lazy_source(package: Path) -> str:
    """A package's __init__.py with its own imports deferred."""
    homes: dict[str, tuple[str, str | None]] = {}
    # Panel's circular imports resolve only in this order.
    kept = ["from . import io, reactive"] if package.name == "panel" else []
    body = ast.parse((package / "__init__.py").read_bytes(), feature_version=OLDEST_PYTHON).body
    body = [node for node in body if not is_export_list(node) and getattr(node, "name", None) != "__getattr__"]
    used = {part.id for node in body for part in ast.walk(node) if isinstance(part, ast.Name)}
    for node in body:
        if isinstance(node, ast.ImportFrom) and node.level and node.module not in EAGER:
            found = homes_of(node, package)
            homes |= found
            kept += [f"__getattr__({name!r})" for name in found if name in used]
        else:
            kept.append(ast.unparse(node))
    if not homes:
        raise PatchError("lazy.py", f"the package {package.name} has no relative imports to defer")
    # The table goes first, because the imports that remain may come back to this package for a name.
    future = [line for line in kept if line.startswith("from __future__")]
    return "\n".join([*future, LOOKUP.format(homes=homes), *(line for line in kept if line not in future)])


def defer_imports(site_packages: Path) -> None:
    """Rewrite the packages in place."""
    try:
        sources = {name: lazy_source(site_packages / name) for name in PACKAGES.split()}
        design = replaced("lazy.py", (site_packages / DESIGN).read_text(encoding="utf-8"), *NO_WIDGETS)
    except FileNotFoundError as error:
        raise PatchError("lazy.py", f"there is no {Path(error.filename).relative_to(site_packages)}") from error
    except SyntaxError as error:
        raise PatchError("lazy.py", f"the oldest Python that runs the build cannot parse {error.text!r}") from error
    (site_packages / DESIGN).write_text(design, encoding="utf-8")
    for name, source in sources.items():
        (site_packages / name / "__init__.py").write_text(source, encoding="utf-8")
