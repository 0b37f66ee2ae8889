"""Each page's picture for chat apps and social sites: its default poster as a PNG."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, urlsplit

from turntax.catalog.examples import examples
from turntax.core.messages import Message
from turntax.core.plot.palette import colour
from turntax.core.registry import entry
from turntax.core.respond import respond
from turntax.site import parts
from turntax.site.cache import cached
from turntax.site.tools import SITE, BuildError, output

WIDTH, HEIGHT = 1200, 630
ADDRESS = re.compile(r"(?P<origin>https?://[\w.:-]+)(?P<path>(/[^?#\s]*)?)", re.IGNORECASE)
RASTERISER = SITE / "rasterise.mjs"


def site_address(url: str) -> str:
    """The address of the site's folder, ending in a slash; empty if none was given."""
    if not url:
        return ""
    match = ADDRESS.fullmatch(url.strip())
    if not match:
        raise BuildError(f"The site's address has to look like https://example.org/turntax/, and is {url!r}.")
    return f"{match['origin'].lower()}{match['path'].removesuffix('index.html').rstrip('/')}/"


def poster(page: str, address: str) -> str:
    """The SVG that the page's own button would download, for its default inputs and under its question."""
    inputs = urlsplit(examples(page)[0].address).query if page == "measure" else ""  # its defaults hold no points
    link = f"title={quote(entry(page).question)}&{inputs}"
    message: Message = {"id": 0, "page": page, "link": link, "image": "svg", "address": address}
    return respond(message)["status"]["download"]["text"]


def images(pages: Iterable[str], address: str) -> dict[str, bytes]:
    """The PNG of each page."""
    posters = {page: poster(page, address) for page in pages}
    job = {"posters": posters, "width": WIDTH, "height": HEIGHT, "ground": colour("paper", dark=False)}
    modules = parts.node_modules()

    def paint(folder: Path) -> None:
        output("Painting the preview images", ["node", RASTERISER, modules], folder, json.dumps(job))

    key = (job, modules.parent.name, RASTERISER.read_bytes())
    folder = cached("images", key, "Painting the preview images", paint)
    return {page: (folder / f"{page}.png").read_bytes() for page in posters}
