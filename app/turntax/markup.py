"""Each page's HTML, with the default figures already in place."""

import re
from functools import cache
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup, escape

from turntax.assets import STATIC
from turntax.catalog.compiled import provide_catalog, section
from turntax.catalog.examples import examples
from turntax.core.fields import FIELDS
from turntax.core.pages.frame import USUAL_SIZE, readout_of
from turntax.core.plot.image import shapes
from turntax.core.plot.palette import SANS, TONES
from turntax.core.registry import PAGES
from turntax.core.respond import page_for
from turntax.core.scenario.link import Link
from turntax.core.text.units import slider_steps

if TYPE_CHECKING:
    from turntax.core.messages import Regions

ACCENTS = {"W": "weights", "k": "growth", "C0": "growth", "D": "growth"}


class UnfilledTag(LookupError):
    """A template has a tag that no readout of its page fills."""


def palette_css() -> Markup:
    """The tones as CSS variables that follow the colour scheme."""
    tones = "".join(f"--{tone}:light-dark({light},{dark});" for tone, (light, dark) in TONES.items())
    return Markup(f"body:has(>[data-sheet]),[data-sheet]{{{tones}--sans:{SANS}}}")


@cache
def environment() -> jinja2.Environment:
    """The templates, with what is the same on every page."""
    loader = jinja2.FileSystemLoader(STATIC / "pages")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    templates.globals |= {
        "pages": PAGES,
        "fields": FIELDS,
        "tones": ACCENTS,
        "workloads": section("workload"),
        "hosted": section("hosted"),
        "palette": palette_css(),
        "logo": Markup((STATIC / "favicon.svg").read_text(encoding="utf-8")),
        "slider_steps": slider_steps,
    }
    return templates


def body(name: str) -> str:
    """A page's sheet, as it reads before any engine has answered."""
    provide_catalog()
    page = page_for(Link(name))
    regions: Regions = readout_of(page)["regions"]
    filled = readout_of(page_for(Link(name), {"find": {}}))["regions"].keys()

    def properties(tag: str) -> Markup:
        given = {key: value for key, value in regions.get(tag, {}).items() if key not in ("html", "text")}
        pairs = [
            key if value is True else f'{key}="{escape(value)}"' for key, value in given.items() if value is not False
        ]
        return Markup(" ".join([f' data-tag="{tag}"', *pairs]))

    def content(tag: str) -> Markup:
        region = regions.get(tag, {})
        return Markup(region["html"]) if "html" in region else escape(region.get("text", ""))

    def drawing(chart: str) -> Markup:
        width, height = USUAL_SIZE[0] // (len(page.stage()) if chart in page.stage() else 1), USUAL_SIZE[1]
        return Markup(f'<svg viewBox="0 0 {width} {height}">{shapes(page.chart(chart, (width, height)))}</svg>')

    own = {
        "page": name,
        "offerable": [FIELDS[key] for key in page.KEYS],
        "has_drop_zone": page.HAS_DROP_ZONE,
        "examples": examples(name),
        "is_filled": filled.__contains__,
        **{function.__name__: function for function in (properties, content, drawing)},
    }
    html = environment().get_template(f"{name}.html").render(own)
    if unfilled := [tag for tag in re.findall(r'data-tag="([^"]+)"', html) if tag not in filled]:
        raise UnfilledTag(f"{name}.html has tags that nothing fills: {', '.join(unfilled)}.")
    return html
