"""A page's answer in plain words that can stand alone, in an image or in Markdown."""

from turntax.core.fields import FIELDS
from turntax.core.text.formats import spoken

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.pages.base import Page

MOST_INPUTS = 8


def answer(page: "Page") -> str:
    """The headline, and how sure it is."""
    return ", ".join([text for text in (page.headline(), page.qualifier()) if text])


def reasons(page: "Page") -> str:
    """The finding and the comparison."""
    return (page.finding() + " " + page.comparison()).strip(" ")


def verdict(page: "Page") -> str:
    """The answer and its reasons, or the reasons alone where they open with it."""
    first, rest = answer(page), reasons(page)
    return rest if rest.startswith(first) else first + ". " + rest


def _in_words(key: str, value: float) -> str:
    field = FIELDS[key]
    text = spoken(field, value)
    return "%s: %s" % (field.label, text.partition(" ")[0] if field.unit == key else text)


def scenario(page: "Page") -> str:
    """What was asked: the page's subject or else its names, then the reader's own inputs that it does not tell."""
    subject, said = page.subject(), page.in_subject()
    origins = ("typed",) if subject else ("typed", "default")
    keys = [key for key in page.stated() if page.setup.origin(key) in origins and key not in said]
    inputs = [_in_words(key, page.inputs[key]) + "." for key in keys[:MOST_INPUTS]]
    more = ["And %d more." % (len(keys) - MOST_INPUTS)] if len(keys) > MOST_INPUTS else []
    names = page.names(page.setup)
    return " ".join([subject or (names and names + ".")] + inputs + more).strip(" ")
