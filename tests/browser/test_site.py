"""The built site as a whole: its size, its names, and the hosts and frames that it must work in."""

import hashlib
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.bench.network import as_sent
from tests.browser.conftest import wait_for_engine
from tests.browser.hosting import PREFIX, Host
from turntax.core.registry import NAMES, PAGES
from turntax.site import build_site
from turntax.site.cache import cache_folder
from turntax.site.tools import files_in

# Kilobytes sent for a link until its first chart, and until Pyodide answers. Each is the size reached; 3% more passes.
BUDGETS = {
    "run": (358, 8187),
    "compare": (374, 8168),
    "cost": (386, 8179),
    "swarm": (357, 8186),
    "measure": (335, 8164),
}
SLACK = 1.03
IMAGE = re.compile(r'<meta property="og:image" content="([^"]+)">')
HOSTING = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
POLICY = re.search(r"^Content-Security-Policy: (.*)", HOSTING, re.MULTILINE)[1]


def sent_kilobytes(site, addresses):
    """What these requests would cost from a host that uses gzip."""
    names = {urlsplit(address).path.removeprefix(PREFIX) for address in addresses}
    return round(sum(len(as_sent((site / name).read_bytes())) for name in names) / 1000)


def requested_before_drawn(page):
    """The addresses that a page asked for before its first chart."""
    return page.evaluate("""() => {
        const drawn = performance.getEntriesByName("turntax:drawn")[0].startTime;
        const before = performance.getEntriesByType("resource").filter(({ startTime }) => startTime < drawn);
        return before.map(({ name }) => name);
    }""")


@pytest.mark.parametrize("entry", PAGES, ids=NAMES)
def test_each_page_keeps_to_its_budgets_under_the_documented_policy(visit, host, site, entry):
    host.headers["Content-Security-Policy"] = POLICY
    page = visit(f"{entry.file}?W=7")
    first = [page.url, *requested_before_drawn(page)]
    assert not [address for address in first if "bokeh" in address or "pyodide" in address]
    page.take_over()
    sizes = sent_kilobytes(site, first), sent_kilobytes(site, host.requests)
    print(f'"{entry.name}": {sizes},')  # with -s, the table as it should be
    assert all(size <= budget * SLACK for size, budget in zip(sizes, BUDGETS[entry.name], strict=True))


def test_the_catalog_is_asked_for_at_once_only_by_a_link_that_needs_it(visit, host):
    host.hold("micropython.*")
    host.hold("pyodide.*.js")
    named = visit("licences.txt", engine=None, allow=["Failed to load"])
    with named.expect_request("**/catalog.*.json"):  # no engine has run, so none has said that it needs it
        named.goto(f"{host.url}?model=qwen3-32b&device=rtx-4090", wait_until="domcontentloaded")
    host.release("micropython.*")
    wait_for_engine(named, "preview")
    host.hold("catalog.*")
    expect(visit(named.input_value("#share-link")).locator("link[data-catalog]")).to_have_count(0)


@pytest.mark.parametrize("entry", PAGES, ids=NAMES)
def test_each_page_names_its_preview_image(site, entry):
    html = (site / entry.file).read_text(encoding="utf-8")
    assert '<meta name="twitter:card" content="summary_large_image">' in html
    assert Image.open(site / IMAGE.search(html)[1]).size == (1200, 630)


def test_the_sites_address_makes_that_of_each_image_whole(tmp_path):
    site = build_site(tmp_path, "https://example.org/turntax")
    address = IMAGE.search((site / "index.html").read_text(encoding="utf-8"))[1]
    assert address.startswith("https://example.org/turntax/assets/")
    assert (site / address.removeprefix("https://example.org/turntax/")).is_file()


def test_both_engines_start_in_a_frame_that_has_no_origin(visit, host, tmp_path):
    host.headers["Content-Security-Policy"] = POLICY
    frame = f'<iframe sandbox="allow-scripts" width="900" height="700" src="{host.url}?W=7"></iframe>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    host.hold("pyodide.*.js")
    with Host(tmp_path).running() as blog:
        inside = visit(blog.url, engine=None).frame_locator("iframe")
        wait_for_engine(inside, "preview")
        host.release("pyodide.*.js")
        wait_for_engine(inside, "pyodide")
        assert float(inside.locator("[data-figure=total]").first.get_attribute("data-value")) == pytest.approx(
            997.10208
        )


def test_assets_are_named_by_their_content(site):
    for name, content in files_in(site / "assets").items():
        assert hashlib.sha256(content).hexdigest().startswith(name.split(".")[1])


def test_the_site_carries_its_licences(site):
    text = (site / "licences.txt").read_text(encoding="utf-8")
    for name in (
        "Pyodide",
        "MicroPython",
        "Python",
        "panel",
        "bokeh",
        "param",
        "numpy",
        "jinja2",
        "narwhals",
        "pyyaml",
    ):
        assert re.search(f"^=+\n{name}\\b.*\n=+$", text, re.MULTILINE), name


def test_a_second_build_is_identical(tmp_path, monkeypatch):
    first = files_in(build_site(tmp_path / "first"))
    stages = tmp_path / "cache" / "stages"
    stages.mkdir(parents=True)
    for stage in (cache_folder() / "stages").glob("*-*"):
        if not stage.name.startswith(
            ("app-", "documents-", "bokehjs-", "core-", "scripts-", "images-")
        ):  # packing the third-party modules again would take long
            (stages / stage.name).symlink_to(stage)
    monkeypatch.setenv("TURNTAX_CACHE", str(stages.parent))
    assert files_in(build_site(tmp_path / "second")) == first
