"""The Run page under a finger."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.reader import (
    PHONE,
    PICK,
    SAVE_DATA,
    address_of,
    box,
    enter,
    expect_in_sight,
    go,
    number_in,
    settle,
    slider,
)

PLACES = """[...document.querySelectorAll(".stage [data-chart], [data-slider]")]
    .filter((part) => part.checkVisibility()).map((part) => Math.round(part.getBoundingClientRect().top))"""


@pytest.fixture(scope="module")
def shared(module_visit):
    return module_visit(script=SAVE_DATA, **PHONE)


@pytest.fixture
def page(shared):
    shared.set_viewport_size(PHONE["viewport"])
    go(shared, "W=14")
    shared.evaluate("scrollTo(0, 0)")
    return shared


def stroke(page, key, right, down):
    """Put a finger on a slider, well off its thumb, move it so many pixels and lift it."""
    place, screen = slider(page, key).bounding_box(), page.context.new_cdp_session(page)
    x, y = place["x"] + place["width"] * 0.8, place["y"] + place["height"] / 2
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    for step in range(1, 11) if right or down else ():
        point = {"x": x + right * step / 10, "y": y + down * step / 10}
        screen.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
    settle(page)  # the finger rests, so that the page does not coast
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)


def test_a_tap_and_a_sideways_drag_move_a_slider(page):
    stroke(page, "T", 0, 0)
    assert number_in(page, "T") > 80
    stroke(page, "T", -220, 8)
    assert number_in(page, "T") < 80


@pytest.mark.parametrize("right", [0, 40])
def test_a_swipe_that_scrolls_leaves_a_slider_alone(page, right):
    before = address_of(page), slider(page, "T").input_value()
    stroke(page, "T", right, -150)
    assert page.evaluate("scrollY") > 50
    assert (address_of(page), slider(page, "T").input_value()) == before
    slider(page, "T").evaluate("""slider => {  // as a screen reader does, with no finger and no key
        slider.stepUp(10);
        slider.dispatchEvent(new Event("change", { bubbles: true }));
    }""")
    expect(box(page, "T")).not_to_have_value("80")


@pytest.mark.parametrize("link", ["W=14", PICK, "model=gpt-oss-120b&device=dgx-spark"])
@pytest.mark.parametrize(("width", "height"), [(390, 844), (390, 664), (360, 640), (320, 640)])
def test_a_slider_is_on_the_first_screen(page, link, width, height):
    page.set_viewport_size({"width": width, "height": height})
    go(page, link)
    expect_in_sight(slider(page, "T"))


def test_a_refusal_stands_in_sight_below_its_box(page):
    box(page, "N").evaluate("box => box.scrollIntoView({ block: 'end' })")
    enter(page, "N", "lots")
    expect_in_sight(page.locator("[data-notice]"))
    expect_in_sight(box(page, "N"))


def test_a_links_bad_value_does_not_cover_its_control(page):
    go(page, "T=lots&W=x&B=-1")
    expect_in_sight(page.locator("[data-notice]").first)
    expect_in_sight(box(page, "T"))


@pytest.mark.parametrize(
    ("link", "width"),
    [(PICK, 320), (PICK, 390), (PICK, 768), ("model=qwen3-14b&device=rtx-4090", 1280), ("memory=24", 390)],
)
def test_nothing_jumps_as_a_slider_takes_a_run_from_fitting_to_not_fitting(page, link, width):
    page.set_viewport_size({"width": width, "height": 844})
    go(page, link + "&T=1")
    places, fits = [page.evaluate(PLACES)], set()
    for share in (0.1, 0.6, 1):
        for event in ("input", "change"):
            slider(page, "T").evaluate("(slider, share) => (slider.value = slider.max * share)", share)
            slider(page, "T").dispatch_event(event)
            settle(page)
            places.append(page.evaluate(PLACES))
        fits.add("not fit" in page.locator(".headline").inner_text())
    assert fits == {True, False}
    assert places == places[:1] * len(places)


def test_the_tab_key_goes_down_the_inputs_and_turns_back_only_for_the_cards(page):
    go(page, PICK)
    page.locator("[data-opens=picker]").focus()
    bottoms = []
    while not page.evaluate("document.activeElement.closest('.article')"):
        bottoms.append(page.evaluate("document.activeElement.getBoundingClientRect().bottom + scrollY"))
        page.keyboard.press("Tab")
    assert len(bottoms) > 20
    assert sum(later < earlier - 20 for earlier, later in pairwise(bottoms)) <= 1


def test_no_time_in_the_ranking_breaks_across_lines(page):
    times = page.locator("[data-tag=ranking] .whole")
    heights = times.evaluate_all("times => times.map((time) => time.offsetHeight)")
    assert len(heights) > 10
    assert max(heights) < 26  # one line of 13px text


@pytest.mark.parametrize("width", [320, 360, 390])
def test_a_headline_shows_all_of_its_words_on_a_limit(visit, width):
    page = visit("swarm.html?limit=120", script=SAVE_DATA, **PHONE | {"viewport": {"width": width, "height": 640}})
    words = page.locator(".headline > span")
    expect(words).to_contain_text("pending")
    assert words.evaluate("words => words.scrollHeight - words.clientHeight") <= 1
