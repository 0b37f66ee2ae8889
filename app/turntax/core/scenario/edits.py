"""The one way to change a link. An edit is a key and its text; the keys that are not the link's own are in ACTIONS."""

from turntax.core.errors import InputError
from turntax.core.fields import FIELDS
from turntax.core.registry import entry
from turntax.core.scenario import evidence
from turntax.core.scenario.keys import EMBED_PARTS
from turntax.core.scenario.labels import fill_labels
from turntax.core.scenario.link import KEYS, PRESENTATION, Link, Notice
from turntax.core.scenario.offers import choose
from turntax.core.scenario.reading import read_query, set_key
from turntax.core.scenario.setting import hand_back, note_what_is_in_view, set_one
from turntax.core.scenario.trying import changed
from turntax.core.scenario.writing import scenario_query
from turntax.core.text.formats import linked
from turntax.core.text.units import slider_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


def edited(link: Link, edits: "Sequence[Sequence[str]]") -> Link:
    """The link after these edits, in their order. A bad one changes nothing and leaves a notice."""
    link = link.copy()
    for name, text in edits:
        _make(link, *_plain_edit(link, name, text))
    return link


def _make(link: Link, key: str, text: str) -> None:
    link.notices = [notice for notice in link.notices if notice.key != key]
    if key not in PRESENTATION and "measured_on" not in link.texts:  # a link written by hand has no note yet
        note_what_is_in_view(link)
    try:
        if key in ACTIONS:
            ACTIONS[key](link, text)
        else:
            set_one(link, key, text)
    except InputError as error:
        link.notices.append(Notice(key, str(error), None))
    if key not in PRESENTATION:
        evidence.bind(link)


def _plain_edit(link: Link, name: str, text: str) -> tuple[str, str]:
    """The key and the text that an edit stands for. A slider gives its position, and a tick box 1 or 0."""
    if name.startswith("slider:"):
        field = FIELDS[name.partition(":")[2]]
        return field.key, linked(field, slider_value(field, float(text)))
    if ":" in name:
        return _ticked(link, name, text == "1")
    return KEYS.get(name.lower(), name), text


def _ticked(link: Link, name: str, ticked: bool) -> tuple[str, str]:
    """The edit for one tick of an embed's list, such as show:T or parts:chart."""
    key, _, item = name.partition(":")
    listed = link.listed(key) or (entry(link.page).offered if key == "show" else EMBED_PARTS)
    items = [other for other in listed if other not in (item, "none")]
    if ticked:
        items.append(item)
    return key, ",".join(items) or ("none" if key == "show" else item)  # an embed keeps its last part


def _try(link: Link, query: str) -> None:
    """Pin the scenario unless one is pinned, then make a lever's changes. An empty value hands a key back."""
    if "pin" not in link.texts:
        _pin_current(link, "")
    pairs = [pair.partition("=") for pair in query.split("&")]
    texts = {key: text for key, _, text in pairs if not (text and key in FIELDS)}
    link.become(changed(link, read_query(query, ()).typed, texts))


def _set_all(link: Link, query: str) -> None:
    """Set several keys at once."""
    for pair in query.split("&"):
        key, _, text = pair.partition("=")
        set_one(link, key, text)


def _reset(link: Link, _: str) -> None:
    blank = Link()
    blank.texts = {key: link.texts[key] for key in ("theme", "embed") if key in link.texts}
    link.become(blank)


def _pin_current(link: Link, _: str) -> None:
    set_key(link, "pin", scenario_query(link))


def _estimate(link: Link, _: str) -> None:
    fill_labels(link)


def _measured_here(link: Link, _: str) -> None:
    """Take the measurements to be of the chosen model and machine after all."""
    if evidence.contradicts_file(link):
        link.drop("measured", "measured_shape")
    link.drop("measured_on")


def _read(link: Link, query: str) -> None:
    """Replace each part that a file gave, whole."""
    from turntax.core.scenario.taking import take  # only the full engine reads files

    take(link, read_query(query))


def _swap_machine(link: Link, text: str) -> None:
    from turntax.core.scenario.lineup import swap_machine  # only Compare lists machines

    swap_machine(link, text)


ACTIONS: "dict[str, Callable[[Link, str], None]]" = {
    "reset": _reset,
    "pin-current": _pin_current,
    "try": _try,
    "set": _set_all,
    "choose": choose,
    "hand-back": hand_back,
    "estimate": _estimate,
    "measured-here": _measured_here,
    "read": _read,
    "swap-machine": _swap_machine,
}
