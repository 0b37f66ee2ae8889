"""The catalog as plain data. The host program provides it: the preview only when a link or the picker needs it."""

from turntax.core.errors import InputError
from turntax.core.text.formats import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypedDict

    class Row(TypedDict):
        """One choice. `search` holds the words that find it. `parts` has its numbers by backend, the usual under ""."""

        id: str
        name: str
        detail: str
        note: str
        search: str
        source: str
        parts: dict[str, str]


_rows_of: "Callable[[str], list[Row]] | None" = None
MOST_SUGGESTED = 8
LONGEST_COMPARED = 80  # characters
SPELLINGS = 3  # the first words of `search` are a row's id, its name and its short name


class CatalogNeeded(Exception):
    """The answer needs the catalog, which has not been provided yet."""


def provide(rows_of: "Callable[[str], list[Row]] | None") -> None:
    """Set where the rows of each section come from, or that there are none."""
    global _rows_of
    _rows_of = rows_of


def provide_json(text: str) -> None:
    """Provide the catalog as the build compiled it."""
    import json

    sections = json.loads(text)
    provide(lambda section: sections[section])


def is_provided() -> bool:
    """Whether `rows` can answer."""
    return _rows_of is not None


def rows(section: str) -> "list[Row]":
    """The rows of "model", "device", "host", "workload", "hosted" or "published"."""
    if _rows_of is None:
        raise CatalogNeeded
    return _rows_of(section)


def letters(text: str) -> str:
    """A name without its letter case and punctuation."""
    return "".join([char for char in text.lower() if char.isalpha() or char.isdigit()])


def matching(section: str, query: str) -> "list[Row]":
    """The rows that every word of a query finds."""
    words = [letters(word) for word in query.split()]
    return [row for row in rows(section) if all(word in row["search"] for word in words)]


def by_id(section: str, key: str) -> "Row | None":
    """The row with this id."""
    for row in rows(section):
        if row["id"] == key:
            return row
    return None


def find(section: str, name: str) -> "Row | None":
    """The row whose id or name this spells, such as rtx-4090 for "RTX 4090"."""
    wanted, exact = letters(name), by_id(section, name)
    if exact:
        return exact
    spelled = [row for row in matching(section, wanted) if wanted in row["search"].split(" ")[:SPELLINGS]]
    return spelled[0] if spelled else None


def named(section: str, name: str) -> "Row":
    """As `find`, but where there is no such row an InputError names the nearest ones."""
    row = find(section, name)
    if row:
        return row
    near = matching(section, name) or _nearest(section, name)
    choices = ", ".join([row["id"] for row in near[:MOST_SUGGESTED]])
    if len(near) > MOST_SUGGESTED:
        choices += " and others"
    raise InputError("The catalog has no %s %s. Choose from %s." % (section, quoted(name), choices))


def _nearest(section: str, name: str) -> "list[Row]":
    """All rows, those first that have the most runs of three letters in common with a name."""
    wanted, every = letters(name[:LONGEST_COMPARED]), rows(section)
    runs = [wanted[start : start + 3] for start in range(len(wanted) - 2)]
    ranks = [(-len([run for run in runs if run in row["search"]]), place) for place, row in enumerate(every)]
    return [every[place] for _, place in sorted(ranks)]
