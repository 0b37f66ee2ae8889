"""Slow and broken lines: what a reader is told, and that nothing they do meanwhile is lost."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import wait_for_engine
from tests.browser.reader import (
    FAILED_LOADS,
    PHONE,
    SAVE_DATA,
    box,
    enter,
    expect_in_sight,
    expect_query,
    expect_total,
    open_share,
    query,
    slider,
)

TROUBLE = "[data-notice]:has([data-retry])"
NAMED = "?model=qwen3-32b&device=rtx-4090&W=7"
STAGES = ["boot.*.js", "micropython.*"]  # while one is held, the page has no sheet, or a sheet and no answer
# A file, the name that the notice gives it, and the seconds after which docs/hosting.md says that it does.
PARTS = [
    ("boot.*.js", "boot.js", 10),
    ("preview.*.js", "MicroPython", 10),
    ("micropython.*", "MicroPython", 10),
    ("core.*", "MicroPython", 10),
    ("catalog.*", "The catalog", 10),
    ("bokeh.*", "BokehJS", 10),
    ("pyodide.*.js", "Pyodide", 30),
]
# What holds once only that part is awaited. An answer that was due when the clock jumps would count as lost.
QUIET_BUT_FOR = {
    "boot.js": "html[data-scripted]",
    "MicroPython": "html[data-booted]",
    "The catalog": "html[data-engine=preview]",
    "BokehJS": "html[data-drawn] [data-sheet]:not([data-busy])",
    "Pyodide": "html[data-plotted] [data-sheet]:not([data-busy])",
}


def early(visit, host, held, link="?W=7", **options):
    """A page that has had no answer, and has none until `held` is released."""
    for pattern in (held, "pyodide.*.js"):
        host.hold(pattern)
    page = visit(link, engine=None, allow=FAILED_LOADS, **options)
    page.locator("html[data-scripted]").wait_for(state="attached")
    return page


def with_clock(visit, host, link, **options):
    """A page whose timers the test can move on."""
    page = visit("licences.txt", engine=None, allow=FAILED_LOADS, **options)
    page.clock.install()
    page.goto(host.url + link, wait_until="domcontentloaded")
    return page


def pass_time_until_named(page, name, seconds):
    """Move the clock on by the stated time, once the part has been asked for and all else has stopped moving."""
    page.locator(QUIET_BUT_FOR[name]).wait_for(state="attached")
    notice = page.locator(TROUBLE).filter(has_text=name)
    for _ in range(5):  # the last bytes of another of the part's files start the wait again
        if not notice.count():
            page.clock.fast_forward(seconds * 1000)


@pytest.mark.parametrize("held", STAGES)
@pytest.mark.parametrize("link", ["?W=7", "?W=7&embed=1"])
def test_a_link_says_that_it_is_loading(visit, host, held, link):
    page = early(visit, host, held, link)
    expect(page.locator("[data-loading]")).to_be_in_viewport()
    expect(page.locator("[data-figure]:visible")).to_have_count(0)
    host.release(held)
    expect_total(page, W=7)
    expect(page.locator("[data-loading]")).to_be_hidden()


@pytest.mark.parametrize("held", STAGES)
def test_tabs_keep_the_links_values(visit, host, held):
    page = early(visit, host, held, "?W=7&T=40")
    page.get_by_role("navigation").get_by_role("link", name="Swarm").click(no_wait_after=True)
    page.wait_for_url("**/swarm.html*", wait_until="commit")
    assert query(page.url) == {"W": "7", "T": "40"}


def test_copy_waits_for_something_to_copy(visit, host):
    page = early(visit, host, "micropython.*", permissions=["clipboard-read", "clipboard-write"])
    page.locator("html[data-booted]").wait_for(state="attached")
    open_share(page)
    button = page.get_by_role("button", name="Copy link")
    button.click()
    expect(button).to_have_attribute("aria-busy", "true")
    expect(page.get_by_text("Copied")).to_have_count(0)
    host.release("micropython.*")
    expect(page.get_by_text("Copied")).to_be_visible()
    assert query(page.evaluate("navigator.clipboard.readText()"))["W"] == "7"


@pytest.mark.parametrize("held", STAGES)
def test_nothing_typed_or_dragged_is_lost(visit, host, held):
    page = early(visit, host, held, "?W=7&T=40&N=100")
    enter(page, "B", "400")
    enter(page, "T", "80")  # what the page held before the link was read
    slider(page, "R").press("Home")
    box(page, "L").fill("2.")
    host.release(held)
    page.wait_for_function("new URLSearchParams(location.search).get('B') === '400'")
    expect(box(page, "L")).to_be_focused()
    page.keyboard.type("5\n")
    expect_total(page, W=7, N=100, B=400, T=80, L=2.5, R=float(box(page, "R").input_value()))
    assert float(box(page, "R").input_value()) < 2


def test_a_button_pressed_before_the_script_arrives_still_acts(visit, host):
    page = early(visit, host, "boot.*.js")
    page.get_by_role("button", name="Share", exact=True).click()
    host.release("boot.*.js")
    expect(page.locator("#share")).to_be_visible()


def test_a_choice_made_before_the_first_answer_is_kept(visit, host):
    page = early(visit, host, "micropython.*")
    page.locator("html[data-booted]").wait_for(state="attached")
    open_share(page)
    page.select_option("#input-theme", "dark")
    host.release("micropython.*")
    expect_query(page, "theme", "dark")
    expect_total(page, W=7)


@pytest.mark.parametrize(("pattern", "name", "seconds"), PARTS)
@pytest.mark.parametrize("way", ["fails", "hangs"])
def test_a_part_in_trouble_is_named_and_retry_brings_it(visit, host, pattern, name, seconds, way):
    if way == "fails":
        host.faults[pattern] = "missing"
    else:
        host.hold(pattern)
    host.hold("pyodide.*.js")
    page = with_clock(visit, host, NAMED)
    if way == "hangs":
        pass_time_until_named(page, name, seconds)
    expect(page.locator(TROUBLE)).to_contain_text(name)
    stuck = host.faults.pop(pattern)  # what was asked for before stays stuck
    page.locator(TROUBLE).get_by_role("button", name="Retry").click()
    wait_for_engine(page, "pyodide" if name == "Pyodide" else "preview")
    expect(box(page, "W")).to_have_value("7")
    expect(page.locator(TROUBLE).filter(has_text=name)).to_have_count(0)
    host.faults[pattern] = stuck


def test_a_late_part_withdraws_its_notice_when_it_arrives(visit, host):
    host.hold("bokeh.*")
    page = with_clock(visit, host, "?W=7", script=SAVE_DATA)
    pass_time_until_named(page, "BokehJS", 10)
    expect(page.locator(TROUBLE)).to_contain_text("BokehJS")
    host.release("bokeh.*")
    wait_for_engine(page, "preview")
    expect(page.locator(TROUBLE)).to_have_count(0)


def test_either_script_starts_the_page_without_the_small_one(visit, host):
    host.hold("early.*")
    expect_total(visit("?W=7", allow=FAILED_LOADS), W=7)


def test_with_no_script_at_all_the_page_says_so_and_offers_retry(visit, host):
    host.faults |= {"early.*": "missing", "boot.*.js": "missing"}
    host.hold("pyodide.*.js")
    page = visit("?W=7", engine=None, allow=FAILED_LOADS)
    expect(page.locator("body")).to_have_css("opacity", "1")
    expect(page.get_by_text("default figures")).to_be_visible()
    for pattern in ("early.*", "boot.*.js"):
        host.release(pattern)
    page.get_by_role("link", name="Retry").click()
    expect_total(page, W=7)


def test_the_notice_of_a_page_without_scripts_can_be_dismissed(visit):
    notice = visit("?W=7", engine=None, java_script_enabled=False).locator(".unscripted")
    notice.get_by_text("×").click()
    expect(notice).to_be_hidden()


def test_with_no_engine_the_notice_promises_no_sliders(visit, host):
    host.faults |= {"micropython.*": "missing", "pyodide.*.js": "missing"}
    page = visit("?W=7", engine=None, allow=FAILED_LOADS)
    expect(page.locator(TROUBLE)).to_contain_text("The calculator could not load")
    assert "sliders" not in page.locator(TROUBLE).inner_text()
    expect(page.locator("[data-loading]")).to_be_hidden()


COVERED = """(control) => {
  const [a, notices] = [control.getBoundingClientRect(), [...document.querySelectorAll(".notice")]];
  const overlaps = (b) => b.width && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return notices.some((notice) => overlaps(notice.getBoundingClientRect()));
}"""


@pytest.mark.parametrize("link", ["", "?embed=1&show=W,T"])
def test_notices_leave_their_control_in_view_and_can_be_dismissed(visit, host, link):
    host.faults["bokeh.*"] = "missing"
    host.hold("pyodide.*.js")
    page = visit(link, engine=None, allow=FAILED_LOADS, **PHONE)
    expect(page.locator(TROUBLE)).to_be_visible()
    box(page, "T").evaluate("(box) => box.scrollIntoView({ block: 'end' })")
    enter(page, "T", "many")
    expect(page.locator("[data-notice]")).to_have_count(2)
    assert not box(page, "T").evaluate(COVERED)
    for left in (1, 0):
        page.locator("[data-notice] [data-dismiss]").last.click()
        expect(page.locator("[data-notice]")).to_have_count(left)


def test_a_link_that_is_loading_shows_no_default_as_its_own(visit, host):
    page = early(visit, host, "micropython.*", "cost.html?T=33&hosted=gpt-6.2-sol")
    models, unseen = page.locator(".controls select:visible").first, "rgba(0, 0, 0, 0)"
    expect(models).to_have_css("color", unseen)
    expect(page.locator(".origin:visible")).to_have_count(0)
    enter(page, "N", "300")
    box(page, "N").blur()
    expect(box(page, "N")).not_to_have_css("color", unseen)
    host.release("micropython.*")
    expect(models).to_have_value("gpt-6.2-sol")
    expect(models).not_to_have_css("color", unseen)


@pytest.mark.parametrize("parts", ["inputs", "title,inputs", "headline,inputs", "chart,inputs"])
def test_an_embeds_notice_does_not_cover_its_control(visit, parts):
    page = visit(f"?embed=1&parts={parts}&W=abc", script=SAVE_DATA, viewport={"width": 390, "height": 400})
    for part in (page.locator("[data-notice]"), box(page, "W"), slider(page, "W")):
        expect_in_sight(part)
