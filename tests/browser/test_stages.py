"""The three stages: the static page, the preview and Pyodide's takeover, and what happens when one fails."""

import io

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

from tests.browser import reader
from tests.browser.conftest import wait_for_engine
from tests.browser.reader import FAILED_LOADS, SAVE_DATA, expect_total, settle
from turntax.core.registry import PAGES

TOTAL = "[data-figure=total] >> nth=0"
FAILURE = "[data-notice]:has([data-retry])"
# What the first chart holds: the end of each range, and every column.
PLOTTED = """() => [...Bokeh.documents[0].roots()[0].references()]
  .filter((model) => model.tags.length && (model.data || model.end))
  .map(({ tags, data, end }) => [tags[0], data instanceof Map ? Object.fromEntries(data) : (data ?? end)])
  .sort()"""
SHIFTS = """window.shifted = 0;
const add = (list) => list.getEntries().forEach((entry) => (shifted += entry.value));
new PerformanceObserver(add).observe({ type: "layout-shift" });"""


def enter(page, **inputs):
    for key, value in inputs.items():
        reader.enter(page, key, str(value))


def numbers(value):
    """Every number in nested lists and dicts, in a fixed order."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, list):
        return [number for item in value for number in numbers(item)]
    return [] if isinstance(value, str) else [value]


def pyodide_requests(host):
    return [path for path in host.requests if "pyodide" in path or path.endswith(".bin")]


@pytest.mark.parametrize("way", ["without JavaScript", "from disk"])
def test_the_static_page_labels_its_default_figures(visit, site, way):
    if way == "from disk":
        page = visit(f"{site.as_uri()}/index.html?W=7", engine=None, allow=["CORS", "Failed to load", "preload"])
    else:
        page = visit("?W=7", engine=None, java_script_enabled=False)
    expect(page.locator("html")).to_have_attribute("data-engine", "static")
    expect(page.get_by_text("default figures")).to_be_visible()
    expect(page.locator(TOTAL)).to_be_visible()
    expect(page.locator("[data-chart] > svg").first).to_be_visible()
    assert float(page.get_attribute(TOTAL, "data-value")) == pytest.approx(reader.summed())


def test_a_link_shows_its_own_figures_first_and_nothing_shifts(visit, host):
    host.hold("micropython.*")
    host.hold("bokeh.*")
    host.hold("pyodide.*.js")
    page = visit("?W=7&T=40", engine=None, script=SHIFTS)
    expect(page.locator("[data-slider=W]")).to_be_visible()
    expect(page.locator("[data-figure]:visible")).to_have_count(0)
    host.release("micropython.*")
    expect_total(page, W=7, T=40)
    expect(page.locator(TOTAL)).to_be_visible()  # without waiting for BokehJS
    host.release("bokeh.*")
    wait_for_engine(page, "preview")
    page.take_over()
    assert page.evaluate("shifted") < 0.01


def test_advice_follows_a_links_figures_and_a_picks(visit):
    page = visit("?" + reader.PICK, script=SAVE_DATA)
    cards = page.locator(".aftermath .card")
    expect(cards.first).to_be_visible()
    before = cards.all_inner_texts()
    reader.open_picker(page)
    page.locator("[data-press=device][value=rtx-5090]").click()
    settle(page)
    assert cards.all_inner_texts() not in ([], before)
    assert len(reader.plotted(page, "clock:tips")["tip"]) == reader.DEFAULTS["T"]


def before_bokehjs(visit, host, link, **options):
    host.hold("bokeh.*")
    host.hold("pyodide.*.js")
    page = visit(link, engine=None, **options)
    page.locator("html[data-drawn]").wait_for(state="attached")
    settle(page)
    return page


@pytest.mark.parametrize("file", [page.file for page in PAGES])
@pytest.mark.parametrize("options", [{}, reader.PHONE | {"color_scheme": "dark", "device_scale_factor": 2}])
def test_the_arrival_of_bokehjs_does_not_show(visit, host, file, options):
    page = before_bokehjs(visit, host, f"{file}?W=7&T=40", **options)

    def picture():
        return Image.open(io.BytesIO(page.locator("[data-chart]").first.screenshot())).convert("L")

    svg = picture()
    host.release("bokeh.*")
    wait_for_engine(page, "preview")
    expect(page.locator("[data-chart] > svg")).to_have_count(0)
    changed = sum(ImageChops.difference(svg, picture()).histogram()[64:])
    moved = sum(ImageChops.difference(svg, ImageChops.offset(svg, 1, 1)).histogram()[64:])
    assert changed < moved / 4  # far less than a shift by one pixel would change


def test_a_drag_redraws_the_chart_before_bokehjs_arrives(visit, host):
    page = before_bokehjs(visit, host, "?W=7")
    chart = page.locator("[data-chart]").first
    before = chart.inner_html()
    page.locator("[data-slider=T]").evaluate(
        "(slider) => { slider.stepUp(5); slider.dispatchEvent(new Event('input', { bubbles: true })) }"
    )
    settle(page)
    assert chart.inner_html() != before
    host.release("bokeh.*")
    wait_for_engine(page, "preview")
    assert reader.plotted(page, "clock:x") == int(page.input_value("[data-input=T]")) > 80


def test_the_takeover_loses_nothing(visit):
    page = visit("?W=7")
    enter(page, B=400, T=40, N=100)
    enter(page, N=400)  # changed and changed back
    expect_total(page, W=7, B=400, T=40)
    plotted, canvas = page.evaluate(PLOTTED), page.query_selector("[data-chart] canvas")
    page.fill("[data-input=L]", "2.")

    page.take_over()
    expect_total(page, W=7, B=400, T=40)
    assert numbers(page.evaluate(PLOTTED)) == pytest.approx(numbers(plotted))
    assert canvas.evaluate("(canvas) => canvas.isConnected")
    expect(page.locator("[data-input=L]")).to_be_focused()
    page.keyboard.type("5\n")
    expect_total(page, W=7, B=400, T=40, L=2.5)

    enter(page, W=14, B=800, T=80, L=1.5)  # the values that Pyodide's own models began with
    expect_total(page)
    assert numbers(page.evaluate(PLOTTED)) == pytest.approx(numbers(visit().evaluate(PLOTTED)))


def test_a_drag_is_held_across_the_takeover(visit):
    page = visit()
    slider = page.locator("[data-slider=W]")
    box = slider.bounding_box()

    def drag_to(share):
        page.mouse.move(box["x"] + box["width"] * share, box["y"] + box["height"] / 2, steps=8)

    drag_to(0.5)
    page.mouse.down()
    drag_to(0.7)
    held = slider.input_value()
    page.take_over()
    expect(slider).to_have_value(held)
    drag_to(0.9)
    page.mouse.up()
    page.wait_for_function("Number(new URLSearchParams(location.search).get('W')) > 200")
    settle(page)
    expect_total(page, W=float(page.input_value("[data-input=W]")))
    assert int(slider.input_value()) > int(held)


@pytest.mark.parametrize(
    ("pattern", "fault"), [("pyodide.*.js", "missing"), ("pyodide.*.wasm", "cut"), ("panel.*.bin", "cut")]
)
def test_the_preview_goes_on_when_pyodide_cannot_load(visit, host, pattern, fault):
    host.faults[pattern] = fault
    page = visit(engine=None, allow=FAILED_LOADS)
    expect(page.locator(FAILURE)).to_contain_text("unavailable", timeout=60_000, use_inner_text=True)
    enter(page, W=7)
    expect_total(page, W=7)
    expect(page.locator("html")).to_have_attribute("data-engine", "preview")
    if pattern.endswith(".wasm"):
        host.release(pattern)
        page.locator(FAILURE).get_by_role("button", name="Retry").click()
        wait_for_engine(page, "pyodide")
        expect(page.locator(FAILURE)).to_have_count(0)
        expect_total(page, W=7)


def test_the_preview_returns_when_the_worker_dies_in_silence(visit):
    page = visit(engine="pyodide", allow=["engine stopped"])
    worker = next(worker for worker in page.workers if "pyodide" in worker.url)
    with worker.expect_event("close"):
        worker.evaluate("setTimeout(close)")
    enter(page, W=7)
    expect_total(page, W=7)
    expect(page.locator("html")).to_have_attribute("data-engine", "preview")
    expect(page.locator(FAILURE)).to_be_visible()


def test_pyodide_answers_without_the_preview_or_bokehjs(visit, host):
    host.faults |= {"micropython.*": "missing", "bokeh.*": "missing"}
    page = visit("?W=7", engine=None, allow=FAILED_LOADS, script=SAVE_DATA)
    expect(page.locator("[data-chart] > svg[data-answered]").first).to_be_visible(timeout=60_000)
    expect_total(page, W=7)
    expect(page.locator(FAILURE)).to_contain_text("BokehJS")
    expect(page.locator(FAILURE)).not_to_contain_text("MicroPython")
    host.release("bokeh.*")
    page.locator(FAILURE).get_by_role("button", name="Retry").click()
    wait_for_engine(page, "pyodide")
    assert reader.plotted(page, "clock:x") == 80


@pytest.mark.parametrize(("link", "script"), [("", SAVE_DATA), ("?embed=1", None)], ids=["Save-Data", "embed"])
def test_pyodide_waits_until_something_needs_it(visit, host, link, script):
    page = visit(link, engine=None, script=script)
    wait_for_engine(page, "preview")
    page.press("[data-slider]:visible >> nth=0", "End")
    settle(page)
    assert pyodide_requests(host) == []
    with page.expect_download() as download:
        page.dispatch_event("[data-task=csv]", "click")
    assert download.value.suggested_filename.endswith(".csv")
