"""The Share panel: a page as a link, an embed, a Markdown snippet and an image."""

from turntax.core.pages import captions, embed
from turntax.core.plot.image import chart_size, poster
from turntax.core.scenario import catalog
from turntax.core.scenario.keys import EMBED_PARTS
from turntax.core.scenario.link import CARRIED, LINEUP, PRESENTATION
from turntax.core.scenario.writing import address_of
from turntax.core.text.formats import escape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.messages import Download, Regions
    from turntax.core.pages.base import Page

MARKDOWN_SYNTAX = "\\`*_[]<>&$~|!{}"
IMAGE_TYPES = {"png": "image/png", "svg": "image/svg+xml"}


def markdown_text(text: str) -> str:
    """Text that stays text in Markdown."""
    for char in MARKDOWN_SYNTAX:  # the backslash is first
        text = text.replace(char, "\\" + char)
    return text


def site(page: "Page") -> str:
    """The address that the site is served from."""
    return page.message.get("address", "")


def file_name(page: "Page", extension: str) -> str:
    """The name of a download."""
    return "turntax-%s.%s" % (page.link.page, extension)


def frame_snippet(page: "Page", height: int) -> str:
    """An iframe that works alone, then the script that fits its height."""
    link = page.embedded()
    form = '<iframe src="%s" title="%s" height="%d" loading="lazy" style="width:100%%;border:0" data-turntax></iframe>'
    title = escape(page.title).replace("{", "&#123;").replace("[", "&#91;")  # no shortcode for Hugo or WordPress
    frame = form % (escape(site(page) + address_of(link)), title, height)
    return frame + '\n<script src="%s" async></script>' % escape(site(page) + "embed.js")


def markdown_snippet(page: "Page", address: str) -> str:
    """The PNG, with the answer as its text, linked to the live page."""
    words = captions.verdict(page) + " " + captions.scenario(page)
    target = address.replace("(", "%28").replace(")", "%29")
    return "[![%s](%s)](%s)" % (markdown_text(words.strip(" ")), file_name(page, "png"), target)


def panel(page: "Page", has_levers: bool) -> "Regions":
    """What the panel offers to copy, and the choices for an embed: its parts, and the inputs that have a say."""
    address, parts = site(page) + page.href(), embed.shown_parts(page)
    regions: Regions = {
        "share-link": {"value": address},
        "share-frame": {"value": frame_snippet(page, embed.frame_height(page, has_levers))},
        "share-markdown": {"value": markdown_snippet(page, address)},
        "share-inputs": {"hidden": "inputs" not in parts},
        "share-offers": {"hidden": not page.OFFERS},
        "offer-list": {},
        "select:offer": {},
    }
    for part in EMBED_PARTS:
        regions["part:" + part] = {"hidden": part == "levers" and not has_levers}
        regions["parts:" + part] = {"checked": part in parts, "disabled": parts == [part]}
    useful, derived = page.stated() + page.offered, page.derived()
    for key in page.KEYS:
        regions["offer:" + key] = {"hidden": key not in useful or key in derived}
        regions["show:" + key] = {"checked": key in page.offered}
    if page.message.get("sharing") and catalog.is_provided():
        from turntax.core.pages.offers import editor

        regions.update(editor(page))
    return regions


def image(page: "Page", kind: str) -> "Download":
    """The page's main charts as a download. A PNG travels as SVG, and the browser paints it."""
    charts = [page.chart(name, chart_size(len(page.stage()), page.least_chart_height())) for name in page.stage()]
    title, finding = captions.answer(page), captions.reasons(page)
    if "title" in page.link.texts:
        title, finding = page.title, captions.verdict(page)
    link = page.link.without(*[key for key in PRESENTATION + CARRIED + LINEUP if key != "pin"])  # someone may type it
    text = poster(charts, title, finding, captions.scenario(page), site(page) + page.href(link=link))
    return {"name": file_name(page, kind), "type": IMAGE_TYPES[kind], "text": text}
