"""The Run page under a reader's hands."""

import pytest
from playwright.sync_api import expect

from tests.browser.reader import (
    DEFAULTS,
    SAVE_DATA,
    address_of,
    box,
    enter,
    expect_total,
    figure,
    go,
    number_in,
    plotted,
    query,
    settle,
    slider,
    summed,
)


@pytest.fixture(scope="module")
def shared(module_visit):
    return module_visit(script=SAVE_DATA)


@pytest.fixture
def page(shared):
    shared.evaluate("scrollTo(0, 0)")
    go(shared, "W=14")
    return shared


def drag(page, key, share):
    """Press on the middle of a slider and move to that share of its length."""
    place = slider(page, key).bounding_box()
    y = place["y"] + place["height"] / 2
    page.mouse.move(place["x"] + place["width"] / 2, y)
    page.mouse.down()
    page.mouse.move(place["x"] + place["width"] * share, y, steps=3)


@pytest.mark.parametrize("key", DEFAULTS)
def test_a_slider_moves_the_figures_and_the_plot_by_mouse_and_by_keyboard(page, key):
    before = DEFAULTS[key], plotted(page, "clock:bands")
    for move in (lambda: (drag(page, key, 0.85), page.mouse.up()), lambda: page.keyboard.press("ArrowRight")):
        move()
        settle(page)
        value, bands = number_in(page, key), plotted(page, "clock:bands")
        assert value > before[0]
        assert bands != before[1]
        assert max(bands["ys"][-1]) == pytest.approx(summed(**{key: value}))
        expect_total(page, **{key: value})
        before = value, bands


def test_the_chart_is_repainted_before_a_slider_is_let_go(page):
    chart = page.locator("[data-chart=clock]")
    before = chart.screenshot()
    drag(page, "T", 0.9)
    settle(page)
    assert chart.screenshot() != before
    page.mouse.up()


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("k", "64 KiB", 65536),
        ("k", "262,144", 262144),
        ("C0", " 20k ", 20000),
        ("C0", "1e5", 100000),
        ("B", "1.2 TB/s", 1200),
        ("L", "250 ms", 0.25),
        ("L", "2,5", 2.5),
        ("W", "900", 900),  # beyond the slider
    ],
)
def test_values_as_people_type_them(page, key, text, value):
    enter(page, key, text)
    expect_total(page, **{key: value})
    expect(page.locator("[data-notice]")).to_have_count(0)


@pytest.mark.parametrize(
    ("key", "text", "named"),
    [
        ("W", "lots", ["W", "lots", "10,000", "7 GB"]),
        ("T", "0", ["T", "100,000", "80"]),
        ("L", "1,500", ["1.5", "1500"]),
        ("B", "<img src=x>", ["<img src=x>"]),
    ],
)
def test_a_bad_value_is_named_and_the_last_good_one_stays(page, key, text, named):
    enter(page, "W", "7")
    enter(page, key, text)
    for part in named:
        expect(page.locator("[data-notice]")).to_contain_text(part)
    expect(box(page, key)).to_have_attribute("aria-invalid", "true")
    expect_total(page, W=7)
    enter(page, key, "20")
    expect_total(page, **{"W": 7, key: 20})
    expect(page.locator("[data-notice]")).to_have_count(0)


def test_a_dismissed_notice_returns_with_the_same_mistake(page):
    for _ in range(2):
        enter(page, "W", "lots")
        page.get_by_role("button", name="Dismiss").click()
        expect(page.locator("[data-notice]")).to_have_count(0)


def test_an_answer_leaves_half_typed_text_alone(page):
    box(page, "C0").fill("5")
    page.emulate_media(color_scheme="dark")  # asks for a new readout
    settle(page)
    page.keyboard.type("0k\n")
    expect_total(page, C0=50000)
    page.emulate_media(color_scheme="light")


def test_a_click_lands_although_the_typed_value_redraws_its_button(page):
    box(page, "W").fill("28")
    page.locator("[data-press=try]").first.hover()
    page.mouse.down()
    expect_total(page, W=28)
    page.mouse.up()
    settle(page)
    assert "W:28" in query(address_of(page))["pin"]


def test_the_sliders_the_total_and_the_plot_are_in_view_together(page):
    for part in (*[slider(page, key) for key in DEFAULTS], figure(page, "total"), page.locator("[data-chart=clock]")):
        expect(part).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(
    ("feature", "key", "further"),
    [
        ("Prompt processing", "P", "hit"),
        ("Compaction", "window", "keep"),
        ("Speculative decoding", "draft", "accept"),
        ("Memory", "memory", "reserve"),
    ],
)
def test_a_feature_switches_on_with_its_further_terms_and_off_again(page, feature, key, further):
    page.locator(".more").evaluate("terms => (terms.open = true)")
    switch = page.get_by_role("switch", name=feature)
    expect(box(page, further)).to_be_hidden()
    switch.click()
    expect(switch).to_be_checked()
    expect(box(page, further)).to_be_visible()
    assert key in query(address_of(page))
    switch.click()
    expect(switch).not_to_be_checked()
    expect(box(page, further)).to_be_hidden()
    expect_total(page)
    expect(page.locator("[data-notice]")).to_have_count(0)
    page.locator(".more").evaluate("terms => (terms.open = false)")


def test_hovering_gives_the_time_at_that_turn(page):
    go(page, "T=2")
    page.locator("[data-chart=clock]").hover(position={"x": 200, "y": 200})
    expect(page.get_by_text(f"turn 1: {summed(T=1):.1f} s").last).to_be_visible()


@pytest.mark.parametrize("engine", ["preview", "pyodide"])
def test_an_exception_is_reported_and_the_page_answers_on(visit, engine):
    page = visit("?W=7", engine=engine)
    slider(page, "N").evaluate("slider => slider.dataset.edit = 'slider:no such input'")
    slider(page, "N").press("ArrowRight")
    expect(page.locator("[data-notice]")).to_contain_text("KeyError")
    slider(page, "N").evaluate("slider => slider.dataset.edit = 'slider:N'")
    enter(page, "T", "40")
    expect_total(page, W=7, T=40)
    expect(page.locator("[data-notice]")).to_have_count(0)


@pytest.mark.parametrize("width", [320, 600, 899, 900, 1000, 1199, 1200])
def test_the_longest_headline_stays_in_its_column(visit, width):
    page = visit("?T=100000&D=10&maxctx=900000", script=SAVE_DATA, viewport={"width": width, "height": 800})
    headline = page.locator(".headline")
    expect(headline).to_have_text("Turn 88,802 does not fit")
    assert headline.evaluate("line => line.scrollWidth - line.clientWidth") <= 0
