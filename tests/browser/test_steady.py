"""Nothing moves under a finger while the words above the sliders change length, and a drag rebuilds nothing."""

import pytest

from tests.browser.reader import PICK, SAVE_DATA, expect_in_sight, go, slider

TOPS = """[".stage [data-chart]", ".compare", "[data-slider]:enabled"].map((selector) => {
  const shown = [...document.querySelectorAll(selector)].find((each) => each.checkVisibility());
  return Math.round(shown.getBoundingClientRect().top + scrollY);
})"""
# Takes T through these shares of its slider. Gives what was added to or taken from the subject and the plot's elements.
REBUILT = """async (shares) => {
  const slider = document.querySelector("[data-slider=T]");
  const plot = Bokeh.index.roots[0];
  const rebuilt = [];
  const observer = new MutationObserver((changes) => rebuilt.push(...changes.map(({ target }) => target.nodeName)));
  const marks = [...plot.renderer_views.values()].map((view) => view.shadow_el);
  for (const part of [document.querySelector(".subject"), plot.frame.shadow_el, ...marks]) {
    observer.observe(part, { childList: true, subtree: true });
  }
  const ends = new Set([plot.model.x_range.end]);
  for (const share of shares) {
    slider.value = slider.max * share;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    while (ends.size === ends.add(plot.model.x_range.end).size) await new Promise(requestAnimationFrame);
    await plot.ready;
  }
  return rebuilt;
}"""


@pytest.mark.parametrize("width", [320, 390])
@pytest.mark.parametrize(
    ("file", "links"),
    [
        ("index.html", ["", "T=1", "T=1000", "C0=200000&T=999", "window=50000"]),
        ("index.html", ["pin=T:80", "pin=T:400&D=20000&window=80000&P=300"]),
        ("swarm.html", ["", "think=120", "slots=128&agents=200", "limit=30"]),
    ],
)
def test_the_chart_and_the_sliders_stay_put(visit, file, links, width):
    page = visit(file, viewport={"width": width, "height": 700}, has_touch=True)
    tops = []
    for link in links:
        go(page, link)
        tops.append(page.evaluate(TOPS))
    assert tops == tops[:1] * len(links)


@pytest.mark.parametrize(("link", "width"), [("?W=7", 1280), ("?W=7", 390), (f"?{PICK}", 1280)])
def test_a_drag_rebuilds_no_text_and_no_part_of_the_plot(visit, link, width):
    page = visit(link, script=SAVE_DATA, viewport={"width": width, "height": 800})
    assert page.evaluate(REBUILT, [0.01, 0.05, 0.1, 0.2, 0.6, 1]) == []


def test_a_limit_that_is_pending_leaves_the_slider_on_a_small_screen(visit):
    page = visit("swarm.html?limit=120&slots=16", viewport={"width": 360, "height": 640}, has_touch=True)
    assert "pending" in page.inner_text(".headline")
    expect_in_sight(slider(page, "agents"))
