"""Embeds in a post on another origin."""

import contextlib
import json
import re
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from playwright.sync_api import expect

import turntax
from tests.browser.conftest import wait_for_engine
from tests.browser.hosting import serving
from tests.browser.reader import PHONE, POINTS, box, enter, expect_total, figure, go, query, settle, slider
from tests.core.pages.test_swarm_page import simulated
from tests.scenarios import shown, text_of
from turntax.core.registry import NAMES, PAGES

SANDBOXES = ("", 'sandbox="allow-scripts allow-same-origin"', 'sandbox="allow-scripts"')
NO_STORAGE = """
for (const [owner, name] of [[window, "localStorage"], [window, "sessionStorage"], [window, "indexedDB"],
                             [window, "caches"], [Document.prototype, "cookie"]]) {
    const used = () => console.error(name + " was used");
    Object.defineProperty(owner, name, { get: used, set: used, configurable: true });
}"""
LONG_TITLE = (
    "title="
    + "What a night of unattended refactoring costs on one consumer card, and what would cut it".replace(" ", "+")
)
OVERFLOW = "[document.documentElement.scrollWidth - innerWidth, document.documentElement.scrollHeight - innerHeight]"
LOWEST_PART = """Math.max(...[...document.querySelectorAll(".bench > *, .aftermath > *")].map(
    (part) => part.getBoundingClientRect().bottom))"""


def iframe(host, link, attributes=""):
    style = "width:100%;border:0"
    return f'<iframe src="{host.url}{link}" title="A figure" height="700" style="{style}" {attributes}></iframe>'


@pytest.fixture
def post(visit):
    """Opens a blog post with that body, and gives its page and its embeds once they answer."""
    with contextlib.ExitStack() as stack:

        def open_post(body, **options):
            head = '<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">'
            content = f'{head}<body style="max-width:720px;margin:auto">{body}<p style="height:2000px">'.encode()

            class Blog(BaseHTTPRequestHandler):
                def do_GET(self):
                    self.send_response(200)
                    self.send_header("Content-Type", "text/html; charset=utf-8")
                    self.end_headers()
                    self.wfile.write(content)

                def log_message(self, *arguments):
                    pass

            page = visit(stack.enter_context(serving(Blog)).origin + "/", engine=None, **options)
            frames = [handle.content_frame() for handle in page.query_selector_all("iframe[title]")]
            for frame in frames:
                frame.frame_element().scroll_into_view_if_needed()  # a browser paints no frame that is out of sight
                wait_for_engine(frame, "preview")
            return page, frames

        yield open_post


def pyodide_requests(host):
    return [path for path in host.requests if re.search(r"pyodide|\.bin", path)]


def test_three_frames_in_a_post_answer_alone_on_the_preview_in_any_sandbox(post, host):
    body = "".join(iframe(host, f"index.html?T={20 + i}&embed=1", sandbox) for i, sandbox in enumerate(SANDBOXES))
    page, frames = post(body, script=NO_STORAGE, allow=["can escape its sandboxing"])
    for i, frame in enumerate(frames):
        enter(frame, "W", str(i + 1))
    for i, frame in enumerate(frames):
        expect_total(frame, T=20 + i, W=i + 1)
        link = query(frame.get_by_role("link", name="Open in").get_attribute("href"))
        assert (link["W"], link["T"], link.get("embed")) == (str(i + 1), str(20 + i), None)
    assert not pyodide_requests(host)
    with page.context.expect_page() as opened:
        frames[0].get_by_role("link", name="Open in").click()
    opened.value.wait_for_load_state()
    expect_total(opened.value, T=20, W=1)
    assert page.context.cookies() == []


def test_the_host_keeps_its_scrolling_focus_and_history(post, host):
    body = "<input autofocus>" + iframe(host, "index.html?embed=1")
    page, (frame,) = post(body, **PHONE)
    expect(page.locator("input")).to_be_focused()
    before = page.evaluate("[scrollY, history.length, location.href]"), frame.url
    slider(frame, "T").press("End")
    enter(frame, "W", "7")
    expect_total(frame, W=7, T=1000)
    assert (page.evaluate("[scrollY, history.length, location.href]"), frame.url) == before
    chart = frame.locator("[data-chart=clock]").bounding_box()
    x, y = chart["x"] + 120, chart["y"] + chart["height"] - 40
    touch = page.context.new_cdp_session(page)
    for kind, rise in (("touchStart", 0), *[("touchMove", 20 * step) for step in range(1, 7)], ("touchEnd", None)):
        points = [] if rise is None else [{"x": x, "y": y - rise}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function("scrollY > 50", timeout=15_000)


def test_the_wheel_over_the_chart_scrolls_the_host(post, host):
    page, (frame,) = post("<input autofocus>" + iframe(host, "index.html?embed"))
    frame.locator("[data-chart=clock]").hover()
    expect(page.locator("input")).to_be_focused()
    page.mouse.wheel(0, 120)
    page.wait_for_function("scrollY > 100", timeout=15_000)
    assert not pyodide_requests(host)


PICK = "model=qwen3.6-27b&device=rtx-4090&T=20"
ON_EVERY_PAGE = [
    "",
    "parts=chart",
    "parts=headline,inputs",
    f"show=none&pin=T:40,agents:4&{LONG_TITLE}",
    f"{PICK}&pin=model:qwen3-32b,device:dgx-spark",
    "model=qwen3-32b&device=rtx-4090&show=W,T,tg",
]
CASES = {
    "run": [f"{PICK}&offer=dgx-spark,rtx-3090,gpt-oss-120b", "show=window,budget,T&window=80000&budget=600&memory=20"],
    "swarm": ["kvmem=10&W=5.5&k=147000&B=500&C0=2400&D=300&T=60&show=agents,think,kvmem,T&limit=25", "kvmem=0.1"],
    "measure": [POINTS, "points=0:20ms;8192:45ms;16384:26ms&show=W,k,tolerance"],
}
# Each frame's address and height, as the Share panel of release 0.1.0 wrote them. People have published these.
RELEASED = json.loads(Path(__file__).with_name("embeds_of_release_1.json").read_text(encoding="utf-8"))
# The times in view that stand on two lines.
BROKEN_TIMES = r"""() => {
    const texts = document.createTreeWalker(document.querySelector(".layout"), NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) {
        for (const time of texts.currentNode.data.matchAll(/\d[\d.]*\s(ms|s|min|h|d)\b(\s\d+\s(s|min|h)\b)?/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, time.index);
            range.setEnd(texts.currentNode, time.index + time[0].length);
            if (new Set([...range.getClientRects()].map((line) => line.top)).size > 1) broken.push(time[0]);
        }
    }
    return broken;
}"""


@pytest.mark.parametrize("entry", PAGES, ids=NAMES)
def test_the_snippets_height_fits_at_every_width_with_little_to_spare(visit, entry):
    page = visit(entry.file + "?embed=1", has_touch=True)  # touch targets are the taller ones
    for link in ON_EVERY_PAGE + CASES.get(entry.name, []):
        go(page, link + "&embed=1")
        if "offer" in link:
            expect(page.locator(".offers button").first).to_be_visible()
        height = int(re.search(r'height="(\d+)"', page.input_value("#share-frame"))[1])
        for width in (900, 590, 460, 320):
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(OVERFLOW) == [0, 0], (link, width)
            assert page.evaluate(BROKEN_TIMES) == [], (link, width)
        settle(page)
        foot = page.locator(".embed-foot").bounding_box()
        assert foot["y"] - page.evaluate(LOWEST_PART) < 120, link


def test_a_released_snippet_still_fits_the_height_that_it_was_given(visit):
    pages = {}
    for address, height in RELEASED:
        file, _, link = address.partition("?")
        page = pages[file] = pages.get(file) or visit(file + "?embed=1", has_touch=True)
        page.set_viewport_size({"width": 320, "height": height})
        go(page, link)
        assert page.evaluate(OVERFLOW) == [0, 0], address


def visible_inputs(page):
    return page.locator("[data-input]:visible").evaluate_all("boxes => boxes.map((box) => box.dataset.input)")


def test_the_chart_can_stand_alone(visit):
    page = visit("index.html?embed=1&parts=chart&pin=W:7&budget=600")
    expect(page.locator("[data-chart=clock]")).to_be_visible()
    assert page.locator(".layout").inner_text().strip() == "Open in turntax"
    assert visible_inputs(page) == []


def test_show_offers_optional_inputs_too(visit):
    page = visit("index.html?embed=1&show=window,D&window=80000")
    assert visible_inputs(page) == ["D", "window"]
    enter(page, "window", "")
    expect_total(page)
    expect(box(page, "window")).to_be_visible()


def test_a_pick_shows_inputs_that_the_page_folds_away_and_needs_no_catalog(visit, host):
    page = visit(shown(f"{PICK}&embed=1&show=W,tg,Bk,efficiency")["open"]["href"] + "&embed=1")
    settle(page)
    assert visible_inputs(page) == ["W", "tg", "Bk", "efficiency"]
    assert not [path for path in host.requests if "catalog" in path]


def test_offered_machines_answer_on_the_preview_and_reset_restores_the_authors(post, host):
    page, (frame,) = post(iframe(host, f"index.html?{PICK}&offer=dgx-spark&embed=1", SANDBOXES[2]), script=NO_STORAGE)
    reset, authors = frame.get_by_role("button", name="Reset"), figure(frame, "total").inner_text()
    expect(reset).to_be_hidden()
    before = page.evaluate("[scrollY, history.length]")
    frame.get_by_role("button", name="DGX Spark").click()
    expect(frame.get_by_role("button", name="DGX Spark")).to_have_attribute("aria-pressed", "true")
    wanted = turntax.run(model="qwen3.6-27b", device="dgx-spark", T=20).total
    assert float(figure(frame, "total").get_attribute("data-value")) == pytest.approx(wanted)
    reset.dispatch_event("click")  # a real click would first scroll it into view
    expect(figure(frame, "total")).to_have_text(authors)
    expect(reset).to_be_hidden()
    assert page.evaluate("[scrollY, history.length]") == before
    assert not pyodide_requests(host)


def test_every_link_opens_a_new_tab(visit):
    page = visit("compare.html?embed=1&show=T")  # its table's links are written anew by each answer
    enter(page, "T", "5")
    settle(page)
    targets = page.locator("[data-sheet] a[href]").evaluate_all("links => links.map((link) => link.target)")
    assert len(targets) > 10
    assert set(targets) == {"_blank"}


def test_the_script_fits_its_own_frames_and_heeds_no_other_window(post, host):
    links = ("index.html?embed=1&show=none", "index.html?embed=1&show=W,k,B,C0,D,N,R,L,T,budget")
    script = f'<script src="{host.url}embed.js" async></script>'
    body = "".join(
        iframe(host, link, f"data-turntax {sandbox}") + script
        for link, sandbox in zip(links, SANDBOXES[::2], strict=True)
    )
    page, frames = post(
        "<style>iframe { box-sizing: border-box; border: 3px solid !important }</style><iframe id=other></iframe>"
        + body
    )

    def heights():
        for frame in frames:
            frame.frame_element().scroll_into_view_if_needed()
            settle(frame)
            frame.wait_for_function("Math.abs(document.body.offsetHeight - innerHeight) <= 1", timeout=15_000)
            assert frame.evaluate(OVERFLOW) == [0, 0]
        return [frame.evaluate("innerHeight") for frame in frames]

    short, tall = heights()
    assert short < 650 < tall
    enter(frames[1], "budget", "600")  # adds a note
    assert heights()[1] > tall
    enter(frames[1], "budget", "")
    assert heights() == [short, tall]
    message = "parent.postMessage({ turntax: 'height', height: 50 }, '*')"
    page.evaluate(message)
    page.query_selector("#other").content_frame().evaluate(message)
    assert heights() == [short, tall]
    assert page.locator("#other").bounding_box()["height"] > 100


def test_a_swarm_with_a_limit_loads_pyodide_only_on_request(post, host):
    _, (frame,) = post(iframe(host, "swarm.html?limit=30&embed=1", SANDBOXES[2]))
    slider(frame, "think").press("ArrowRight")
    settle(frame)
    assert not pyodide_requests(host)
    frame.locator("[data-wake]:visible").click()
    expect(figure(frame, "most_agents")).to_have_attribute("data-value", re.compile(r"^[1-9]"), timeout=60_000)


def test_a_swarm_shows_the_limits_answer_that_its_author_saw_and_reset_brings_it_back(post, host):
    seen = simulated("limit=20&parts=headline,finding,inputs")
    snippet = seen["share-frame"]["value"].replace('src="', 'src="' + host.url)
    _, (frame,) = post(snippet)
    headline = text_of(seen["headline"])
    expect(frame.locator(".headline")).to_have_text(headline)
    expect(frame.locator("[data-wake]:visible")).to_have_count(0)
    slider(frame, "think").press("ArrowRight")
    expect(frame.locator("[data-wake]:visible")).to_have_count(1)
    frame.get_by_role("button", name="Reset").click()
    expect(frame.locator(".headline")).to_have_text(headline)
    assert not pyodide_requests(host)


def test_a_tooltip_stays_within_a_narrow_frame(visit):
    page = visit("?embed=1", viewport={"width": 328, "height": 700})
    place, tip = page.locator("[data-chart=clock]").bounding_box(), page.locator(".bk-Tooltip")
    for x in (70, 110, 150, 190):
        page.mouse.move(place["x"] + x, place["y"] + place["height"] / 2, steps=3)
        settle(page)
        expect(tip).to_contain_text("After turn")
        expect(tip).to_be_in_viewport(ratio=0.99)
