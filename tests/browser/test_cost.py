"""The Cost page: in the preview, in an embed, and with a log."""

import csv
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.reader import (
    PHONE,
    box,
    choose_files,
    enter,
    figure,
    open_share,
    plotted,
    query,
    settle,
    slider,
    value,
)
from tests.core.pages.test_cost_page import SESSION_DOLLARS, session


def saved(page, button):
    with page.expect_download() as saving:
        page.get_by_role("button", name=button).click()
    return saving.value.path()


def test_the_preview_prices_picks_and_takes_a_typed_price(visit):
    page = visit("cost.html")
    expect(figure(page, "dollars")).to_have_text("$2.91")
    assert max(max(ys) for ys in plotted(page, "spend:bands")["ys"]) == pytest.approx(2.912)
    expect(page.locator(".rivals tbody tr")).to_have_count(20)
    page.locator(".rivals").get_by_role("button", name="GPT-6.2 Sol").click()
    expect(figure(page, "dollars")).to_have_text("$1.46")
    expect(page.get_by_label("Hosted model")).to_have_value("gpt-6.2-sol")
    page.get_by_label("Hosted model").select_option(label="Gemini 3.1 Pro")
    enter(page, "T", "160")
    expect(figure(page, "dollars")).to_have_text("$10.68")
    expect(box(page, "price_write")).to_have_value("")
    enter(page, "price_read", "$0")
    expect(figure(page, "read_share")).to_have_text("0%")
    page.get_by_role("button", name="Use the list prices").click()
    expect(box(page, "price_read")).to_have_value("0.2")
    open_share(page)
    assert "tier:200000" in query(page.locator("#share-link").input_value())["prices"]
    assert "$10.68" in "".join(ElementTree.parse(saved(page, "SVG")).getroot().itertext())


def test_an_embed_answers_its_sliders_and_a_phone_does_not_scroll_sideways(visit):
    embed = visit("cost.html?embed=1", **PHONE)
    expect(slider(embed, "D")).to_be_visible()
    enter(embed, "T", "160")
    expect(figure(embed, "dollars")).to_have_text("$8.34")
    for page in (embed, visit("cost.html?T=100000&hit=0.5", **PHONE)):
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_logs_bill_and_times_reach_another_readers_preview(visit):
    page = visit("cost.html", engine="pyodide")
    choose_files(page, {"log.jsonl": session("claude-sonnet-4-5")})
    expect(figure(page, "log_dollars")).to_have_text("$0.37")
    page.locator(".logged").get_by_role("button", name="Pick a model and a machine").click()
    for choice in ("qwen3-8b", "rtx-4090"):
        page.locator(f"#picker button[value={choice}]").click()
    page.locator("#picker [data-closes]").click()
    expect(page.locator(".logged")).to_contain_text("RTX 4090")
    open_share(page)
    rows = list(csv.DictReader(saved(page, "CSV").read_text(encoding="utf-8").splitlines()))
    assert sum(float(row["turn_dollars"]) for row in rows) == pytest.approx(value(page, "dollars"))
    other = visit(page.locator("#share-link").input_value())
    expected = [SESSION_DOLLARS, 290, value(page, "local_total")]
    assert [value(other, name) for name in ("log_dollars", "elapsed", "local_total")] == pytest.approx(expected)
