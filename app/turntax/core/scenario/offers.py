"""The machines and models that an author offers the readers of an embed, and what choosing one does."""

from turntax.core.scenario import catalog
from turntax.core.scenario.filling import fill
from turntax.core.scenario.link import MACHINE, MODEL, NUMBERS, SIZE_KEYS, SPEED_KEYS, Link
from turntax.core.scenario.reading import raw_values, read_query
from turntax.core.scenario.writing import query_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# What gives way when another row is chosen. A typed W or B would otherwise stand under the new name.
REPLACED = {
    "model": MODEL + ("shape", "maxctx") + SIZE_KEYS,
    "device": MACHINE
    + ("rated", "ram", "cards", "offload", "memory", "reserve", "kvmem", "efficiency", "depth")
    + SPEED_KEYS,
    "hosted": ("hosted", "prices", "price_in", "price_read", "price_write", "price_out"),
}


def offered_rows(link: Link, sections: "Sequence[str]") -> "list[tuple[str, str, catalog.Row | None]]":
    """Each name in `offer`, the first of these sections that has it, and its row there; no row where none does."""
    return [_offered_row(name, sections) for name in link.listed("offer")]


def _offered_row(name: str, sections: "Sequence[str]") -> "tuple[str, str, catalog.Row | None]":
    for section in sections:
        row = catalog.find(section, name)
        if row:
            return name, section, row
    return name, "", None


def has_pick(link: Link, section: str) -> bool:
    """Whether a link's figures rest on a row of this section, and not merely bear its name."""
    return section in link.texts and any(NUMBERS[key][:1] == (section,) and key in link.texts for key in NUMBERS)


def pick_query(link: Link, section: str) -> str:
    """A link's own pick with its numbers and settings, as `choose` takes it."""
    return query_of(link.without(*[key for key in list(link.typed) + list(link.texts) if key not in REPLACED[section]]))


def choose(link: Link, query: str) -> None:
    """Replace a pick, and all that was set for it, with those in a query."""
    given = read_query(query)
    for section in [section for section in REPLACED if section in raw_values(query)]:
        link.drop(*REPLACED[section])
    link.typed.update(given.typed)
    link.texts.update(given.texts)
    fill(link)
