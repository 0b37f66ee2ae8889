"""The one controller: a message in, a readout out. Both engines call it, and it keeps no state."""

from turntax.core.pages.frame import readout_of
from turntax.core.registry import entry
from turntax.core.scenario import catalog
from turntax.core.scenario.opening import parse_link
from turntax.core.scenario.resolve import resolve
from turntax.core.text import html

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.messages import Message, Readout, Regions, Solved
    from turntax.core.pages.base import Page
    from turntax.core.scenario.link import Link


def page_class(name: str) -> "type[Page]":
    """The PAGE of a page's folder. It is imported by name, so that the preview loads only the page that it shows."""
    page: type[Page] = __import__("turntax.core.pages.%s.page" % entry(name).name, None, None, ["PAGE"]).PAGE
    return page


def page_for(link: "Link", message: "Message | None" = None, solved: "Solved | None" = None) -> "Page":
    """A link's page."""
    return page_class(link.page)(resolve(link), message or {}, solved or {})


def link_after(message: "Message") -> "Link":
    """The message's link with its edits made."""
    link = parse_link(message["link"], message["page"])
    if not message.get("edits"):
        return link
    from turntax.core.scenario.edits import edited  # a link's first answer needs none

    return edited(link, message["edits"])


def apology(message: "Message", error: Exception) -> "Readout":
    """The answer to a message that could not be worked out. It holds no link, so the last good one stands."""
    text = "That could not be worked out (%s: %s). The figures are for the inputs before it."
    text = text % (type(error).__name__, error)
    regions: Regions = {"notices": {"html": html.notice(text)}}
    for dialog in ("share", "picker"):  # an open dialog covers the page's notice
        regions["notices:" + dialog] = {"html": html.notice(text, False)}
    return {"status": {"id": message.get("id")}, "regions": regions, "charts": {}}


def respond(message: "Message") -> "Readout":
    """Always an answer, since the page sends nothing more until it has one."""
    try:
        return readout_of(page_for(link_after(message), message))
    except catalog.CatalogNeeded:
        return {"status": {"id": message.get("id"), "needs_catalog": True}, "regions": {}, "charts": {}}
    except Exception as error:
        return apology(message, error)
