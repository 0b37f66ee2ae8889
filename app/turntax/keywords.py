"""Keywords as a link. They are link keys, given as numbers in the link's units or as text such as "128 KiB"."""

from collections.abc import Iterable, Mapping
from numbers import Real

from turntax.core.errors import InputError
from turntax.core.fields import FIELDS
from turntax.core.scenario.address import split_address
from turntax.core.scenario.edits import edited
from turntax.core.scenario.evidence import RATES
from turntax.core.scenario.link import KEYS, Link, Notice
from turntax.core.scenario.opening import parse_link
from turntax.core.scenario.reading import page_of, raw_values
from turntax.core.scenario.resolve import Setup, resolve
from turntax.core.text.formats import linked, quoted

Value = float | str | None
Edit = tuple[str, str]


def key_named(name: str) -> str:
    """The link key that a keyword spells, in any letter case."""
    if name.lower() not in KEYS:
        raise InputError(f"{quoted(name)} is not an input.")
    return KEYS[name.lower()]


def edit_text(key: str, value: Value) -> str:
    """A keyword's value as the text of an edit. A number is taken as it is, and is never read as grouped thousands."""
    if key in FIELDS and isinstance(value, Real) and abs(value) < float("inf"):
        return linked(FIELDS[key], float(value))
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


def in_order(keys: Iterable[str]) -> list[str]:
    """The order in which to set keys: the model and the device first, and last the speeds measured on them."""
    places = {"model": -2, "device": -1, "points": 1} | dict.fromkeys(RATES, 2)
    return sorted(keys, key=lambda key: places.get(key, 0))


def edits_of(inputs: Mapping[str, Value]) -> list[Edit]:
    """Keywords as edits."""
    values = {key_named(name): value for name, value in inputs.items()}
    return [(key, edit_text(key, values[key])) for key in in_order(values)]


def page_named(text: str, inputs: Mapping[str, Value]) -> str:
    """The page that a link names or, without a link, that the keywords are for."""
    return page_of(str(text) or "&".join(f"{key}=" for key in inputs))


def strictly_edited(link: Link, edits: Iterable[Edit]) -> Link:
    """The link after these edits. Where a page would refuse a value with a notice, this raises."""
    return unrefused(edited(link, list(edits)))


def unrefused(link: Link) -> Link:
    """The same link. It raises if one of its values was refused."""
    if refusals := [notice.cause for notice in link.notices if notice.refused]:
        raise InputError(" ".join(refusals))
    return link


def checked_link(text: str, inputs: Mapping[str, Value], page: str) -> Link:
    """A page's link with some inputs changed. A bad value raises; the notices that remain are remarks."""
    if not isinstance(text, str):
        raise InputError(f"A link is text, such as 'W=7&T=40', not {type(text).__name__}.")
    path, query = split_address(text)
    link = strictly_edited(parse_link(text, "" if path else page).on(page), edits_of(inputs))
    # An address may carry a site's own keys, but a bare query was typed by hand.
    if "?" not in text and (strays := [name for name in raw_values(query) if name and name.lower() not in KEYS]):
        cause = f"Ignored, since no input has that key: {', '.join(map(quoted, strays))}."
        link.notices.append(Notice("link", cause, refused=False))
    return link


def check_formats(setup: Setup, edits: Iterable[Edit]) -> None:
    """Raise if one of the edits chose a format that has no model to apply to."""
    has_model = "wbits" in setup.inputs or setup.link.page == "compare"  # Compare falls back on a model of its own
    if not has_model and any(text and key in ("quant", "kvquant") for key, text in edits):
        raise InputError("A quantisation needs a model. Choose one too, or start from a link that holds one.")


def checked_setup(text: str, inputs: Mapping[str, Value], page: str) -> Setup:
    """As checked_link, resolved."""
    setup = resolve(checked_link(text, inputs, page))
    check_formats(setup, edits_of(inputs))
    return setup
