"""BokehJS, cut down to the models that the pages use."""

import re
from collections.abc import Iterable, Iterator

from turntax.site.patches import PatchError, replaced
from turntax.site.tools import BuildError

PATCH = "bokehjs.py"
MODULE = re.compile(r"^/\* (\S+) \*/ function _\(require, module, exports, __esModule, __esExport\) \{$", re.MULTILINE)
LIST_END = "\n], 0, {"
CLASS = re.compile(r"^    class (\w+) extends ", re.MULTILINE)
REQUIRE = re.compile(r"\brequire\((\d+)\)")
# Bokeh's own waits on a timer and then for a frame, which skips every other frame of a drag.
THROTTLE = """
    exports.throttle = (paint) => {
        let request, next;
        const frame = () => new Promise((resolve) => { request = requestAnimationFrame(resolve); });
        const throttled = () => next ??= frame().then(() => { next = null; paint(); });
        throttled.stop = () => cancelAnimationFrame(request);
        return throttled;
    };"""
# Each paint writes a style sheet for each kind of mark. Even the same text again makes the browser restyle the page.
RESTYLE = "this.el.textContent = css;"
# Where neither side of the pointer has room for a tooltip, Bokeh lets it run off the window.
BESIDE = ("sx - width - arrow_size.width", "sx + arrow_size.width")
ICONS = "exports.default = `"


def model_names(value: object) -> Iterator[str]:
    """The type of each model in a serialised document."""
    if isinstance(value, dict):
        if value.get("type") == "object":
            yield value["name"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from model_names(item)


def reachable(bodies: list[str]) -> set[int]:
    """The numbers of the modules that module 0 requires, directly or not."""
    found, waiting = set(), [0]
    while waiting:
        if (number := waiting.pop()) not in found and number < len(bodies):  # beyond are WebGL and MathJax
            found.add(number)
            waiting += map(int, REQUIRE.findall(bodies[number]))
    return found


class Bundle:
    """Bokeh's bundle: a prelude, then a numbered list of modules."""

    def __init__(self, source: str) -> None:
        self.prelude, *rest = MODULE.split(source.rpartition(LIST_END)[0])
        self.paths = rest[::2]
        self.bodies = [body.rstrip().removesuffix(",") for body in rest[1::2]]
        if not self.paths:
            raise PatchError(PATCH, "BokehJS is not a numbered list of modules")

    def number(self, path: str, holding: str) -> int:
        """The number of a module, which has to hold that text still."""
        if path not in self.paths or holding not in self.bodies[self.paths.index(path)]:
            raise PatchError(PATCH, f"BokehJS has no {path} with `{holding}`")
        return self.paths.index(path)

    def rewrite(self, path: str, old: str, new: str) -> None:
        """Replace a text that a module has to hold still."""
        number = self.number(path, old)
        self.bodies[number] = self.bodies[number].replace(old, new)

    def register_only(self, models: Iterable[str]) -> None:
        """Bokeh registers every model, and so requires them all."""
        wanted = {name.rpartition(".")[2] for name in models}
        homes = [
            (number, name)
            for number, body in enumerate(self.bodies)
            for name in CLASS.findall(body)
            if name in wanted and self.paths[number].startswith(("models/", "document/"))
        ]
        if missing := sorted(wanted - {name for _, name in homes}):
            raise BuildError(f"The site ships BokehJS's core models only, and a chart uses {', '.join(missing)}.")
        classes = ", ".join(f"require({number}).{name}" for number, name in homes)
        base = self.number("base.js", "exports.register_models")
        main = self.number("models/main.js", "register_models")
        self.bodies[main] = f"require({base}).register_models([{classes}], true); }}"

    def text(self) -> str:
        """The bundle as an ES module, without the modules that nothing requires."""
        kept = reachable(self.bodies)
        head = "function (require, module, exports, __esModule, __esExport) {"
        modules = ",\n".join(head + body if number in kept else "" for number, body in enumerate(self.bodies))
        embed = self.number("embed/standalone.js", "function add_document_standalone")
        document = self.number("document/document.js", "static from_json(")
        aliases = f'"embed/standalone": {embed}, "document/document": {document}'  # what runtime/charts.js requires
        prelude = replaced(PATCH, self.prelude, "})(this, function", "})(globalThis, function")  # `this` is undefined
        return f"{prelude}{modules}{LIST_END}{aliases}}}, {{}});}});"


def trimmed(source: str, models: Iterable[str]) -> str:
    """BokehJS with only these models, no maps and no toolbar icons, painting on every frame."""
    bundle = Bundle(source)
    bundle.register_only(models)
    bundle.bodies[bundle.number("proj4/lib/index.js", "exports.default")] = (
        "__esModule(); exports.default = () => null; }"
    )
    bundle.bodies[bundle.number("core/util/throttle.js", ".stop = ")] = f"__esModule(); {THROTTLE} }}"
    bundle.rewrite("core/dom.js", RESTYLE, f"if (this.el.textContent !== css) {RESTYLE}")
    for left in BESIDE:
        bundle.rewrite("models/ui/tooltip.js", f"left: {left},", f"left: adjust_left({left}),")
    icons = bundle.number("styles/icons.css.js", ICONS)
    bundle.bodies[icons] = bundle.bodies[icons].partition(ICONS)[0] + 'exports.default = ""; }'
    return bundle.text()
