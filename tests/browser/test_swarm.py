"""The Swarm page's slower answers. The tests share one page, since Pyodide takes seconds to start."""

import csv

import pytest
from playwright.sync_api import expect

import turntax
from tests.browser.reader import box, go, open_share, value

SIMULATED = "[data-figure=response_p95]:not([data-value=null])"


@pytest.fixture(scope="module")
def page(module_visit):
    return module_visit("swarm.html", engine="pyodide")


@pytest.mark.parametrize(
    "link", ["agents=12", "limit=24&think=9", "kvmem=20&T=10&agents=5&extra=8:4", "think=0&slots=1"]
)
def test_the_page_and_the_api_agree(page, link):
    go(page, link)
    expect(page.locator(SIMULATED)).to_be_attached()
    report = turntax.swarm(link)
    for name in ("recommended", "service", "knee", "target", "ceiling", "throughput", "response", "response_p95"):
        assert value(page, name) == pytest.approx(report.figures[name], rel=1e-6), name


def test_a_drag_is_answered_during_a_long_search_and_shows_no_old_result(page):
    go(page, "agents=12")
    expect(page.locator(SIMULATED)).to_be_attached()
    go(page, "agents=12&slots=3000&limit=60&cv=2")
    simulated_at_each_step = page.evaluate(
        """async (simulated) => {
        const slider = document.querySelector("[data-slider=think]");
        const counts = [];
        for (let step = 1; step <= 5; step++) {
            slider.value = Math.round(slider.max * step / 6);
            slider.dispatchEvent(new Event("input", { bubbles: true }));
            while (document.querySelector("[data-sheet][data-busy]")) await new Promise(requestAnimationFrame);
            counts.push(document.querySelectorAll(simulated).length);
        }
        return counts;
    }""",
        SIMULATED,
    )
    assert simulated_at_each_step == [0] * 5
    expect(box(page, "think")).to_have_value("100")


def test_the_table_is_saved(page):
    go(page, "agents=12")
    open_share(page)
    with page.expect_download() as saved:
        page.locator("[data-task=csv]").click()
    rows = list(csv.DictReader(saved.value.path().read_text().splitlines()))
    assert float(rows[11]["throughput_tokens_per_second"]) == pytest.approx(295.65, abs=0.005)
