"""What an embed shows of a page, and how tall a frame that takes."""

from turntax.core.scenario import catalog
from turntax.core.scenario.keys import EMBED_PARTS
from turntax.core.scenario.writing import write_link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.messages import Regions
    from turntax.core.pages.base import Page

# Pixels that the pieces take in 5-embed.css at 320 px wide, where they are tallest. The chart takes what is left.
EDGES, HEADLINE, LEVERS, INPUT, BUTTON_ROW = 64, 52, 118, 64, 50
SLACK = 60  # beyond a chart's least height, so that a sentence that grows takes its room from the chart
CHART_ALONE = 300
OTHER_WORDS = 60  # another machine may bring a warning with it
# For each kind of text, the characters that fit a line there and the height of the line.
TITLE, FINDING, SMALL = (26, 23), (38, 20), (44, 17)


def shown_parts(page: "Page") -> list[str]:
    """Those of EMBED_PARTS that the author chose."""
    return page.link.listed("parts") or list(EMBED_PARTS)


def has_offers(page: "Page") -> bool:
    """Whether there are machines or models to offer, and the catalog is at hand to name them."""
    return "offer" in page.link.texts and catalog.is_provided()


def _text_height(text: str, kind: tuple[int, int]) -> int:
    columns = len(text) + sum([char > "ɏ" for char in text])  # most other scripts are wider
    per_line, line_height = kind
    return (columns + per_line - 1) // per_line * line_height


def _offers_height(page: "Page") -> int:
    if not has_offers(page):
        return 0
    from turntax.core.pages.offers import choices

    rows = sum([(len(found) + 1) // 2 for _, found in choices(page, page.link)])
    return BUTTON_ROW * rows + OTHER_WORDS if rows else 0


def frame_height(page: "Page", has_levers: bool) -> int:
    """A height at which the embed needs no scrolling, at any width."""
    parts = shown_parts(page)
    inputs = [key for key in page.offered if key not in page.derived()]
    heights = {
        "title": _text_height(page.title, TITLE),
        "headline": HEADLINE,
        "finding": _text_height(page.finding(), FINDING),
        "chart": max(CHART_ALONE if parts == ["chart"] else 0, page.least_chart_height() + SLACK),
        "levers": LEVERS if has_levers else 0,
        "inputs": INPUT * len(inputs),
        "notes": sum([_text_height(note.text, SMALL) for note in page.notes() if note.embedded]),
        "caption": _text_height(caption(page), SMALL),
    }
    comparison = _text_height(page.comparison(), SMALL) if "headline" in parts or "finding" in parts else 0
    edges = EDGES if "chart" in parts else EDGES + SLACK
    return edges + sum([heights[part] for part in parts]) + comparison + _offers_height(page)


def caption(page: "Page") -> str:
    """The names, and the inputs that the reader has no control for."""
    return page.caption(page.offered if "inputs" in shown_parts(page) else ())


def regions(page: "Page") -> "Regions":
    """The parts to leave out, the offered buttons, and the way back to what the author set."""
    parts, written, offers = shown_parts(page), write_link(page.link), ""
    if "embed" in page.link.texts and has_offers(page):
        from turntax.core.pages.offers import buttons

        offers = buttons(page)
    return {
        "layout": {
            "data-without": " ".join([part for part in EMBED_PARTS if part not in parts]),
            "style": "--least-chart:%dpx" % page.least_chart_height(),
        },
        "offers": {"html": offers},
        "restore": {"disabled": page.message.get("authored", written) == written},
    }
