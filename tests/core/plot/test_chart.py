from itertools import combinations, pairwise
from random import Random

import pytest

from tests.scenarios import messages
from turntax.core.plot.chart import FONT, Chart, spread, text_width
from turntax.core.respond import page_for
from turntax.core.scenario.opening import parse_link


@pytest.mark.parametrize(
    ("wanted", "heights"),
    [([20, 60], [20, 60]), ([50, 50], [45, 55]), ([0, 0, 0], [0, 10, 20]), ([40, 99, 100], [40, 90, 100])],
)
def test_spread_moves_labels_as_little_as_it_can(wanted, heights):
    assert spread(wanted, 0, 100, 10) == heights


def test_spread_labels_never_touch():
    random = Random(3)
    for _ in range(200):
        heights = spread(sorted(random.uniform(0, 100) for _ in range(random.randint(1, 11))), 0, 100, 10)
        assert all(above - below >= 10 - 1e-9 for below, above in pairwise([-10, *heights, 110]))


@pytest.mark.parametrize("before", [True, False])
@pytest.mark.parametrize("x", [0, 1, 30, 50, 99, 100])
def test_a_note_stays_within_the_chart(x, before):
    chart, text = Chart((290, 200), False, 100, 100), "Turn 12,345 does not fit"
    chart.note(x, 50, [text], "ink", before=before)
    ((_, _, _, _, align, dx, _, _),) = chart.rows["labels"]
    start = chart.left + chart.across(x) + dx - text_width(text) * (align == "right")
    assert 0 <= start <= chart.width - text_width(text)


def boxes(chart):
    """Each label's text, left edge, right edge and height, in pixels."""
    for x, y, text, _, align, dx, dy, _ in chart.rows["labels"]:
        left = chart.left + chart.across(x) + dx - text_width(text) * {"left": 0, "center": 0.5, "right": 1}[align]
        yield text, left, left + text_width(text), chart.up(y) - dy


ODD = {
    "run": [
        "",
        "T=1",
        "D=0",
        "T=100000&window=80000",
        "pin=T:200",
        "pin=T:30",
        "pin=T:81",
        "k=98304&memory=16&depth=9000",
    ],
    "swarm": ["", "think=0", "slots=1", "kvmem=1", "agents=10000", "tokens=2000&pin=tokens:354", "kvmem=40&agents=3"],
}


@pytest.mark.parametrize("size", [(288, 172), (358, 228), (768, 368)])
@pytest.mark.parametrize("name", ODD)
def test_no_two_labels_collide(name, size):
    for link in ODD[name] + [message["link"] for message in messages(200) if message["page"] == name]:
        page = page_for(parse_link(link, name), {"brief": True})
        for chart in page.CHARTS:
            alone = chart not in page.STAGE or page.regions().get("charts", {}).get("data-single")
            width = size[0] // (1 if alone else len(page.STAGE))
            for a, b in combinations(boxes(page.chart(chart, (width, size[1]))), 2):
                assert a[2] <= b[1] or b[2] <= a[1] or abs(a[3] - b[3]) >= FONT - 1, (link, chart, a, b)


@pytest.mark.parametrize("end", [4, 13, 24, 69, 210, 700])
def test_the_narrowest_axis_still_has_a_scale(end):
    chart = Chart((140, 170), False, end, 300, right=4)
    chart.axes("agents", "Throughput")
    assert sum(1 for x, y, _, _, align, *_ in chart.rows["labels"] if align == "center") >= 2


@pytest.mark.parametrize("width", [360, 768])
def test_long_tick_labels_move_the_axis_but_not_the_plots_border(width):
    borders, margins = set(), set()
    for seconds in (8, 1200, 11_000, 1e13):
        chart = Chart((width, 330), False, 80, seconds)
        chart.axes("turns", "Wall clock", timed=True)
        models = chart.readout("a")
        border, axis = models["chart:a:plot"], models["chart:a:x"]
        frame = width - border["min_border_left"] - border["min_border_right"]
        origin = border["min_border_left"] + frame * -axis["start"] / (axis["end"] - axis["start"])
        assert origin == pytest.approx(chart.left)
        borders.add(border["min_border_left"])
        margins.add(chart.left)
    assert len(borders) == 1
    assert len(margins) == (4 if chart.narrow else 2)
