"""Many runs at once, as rows."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice, product
from math import prod
from typing import Any

from turntax.core.errors import InputError
from turntax.core.fields import FIELDS, RUN
from turntax.core.pages.run.page import RunPage
from turntax.core.scenario.link import Link
from turntax.core.scenario.resolve import Setup, resolve
from turntax.core.text.formats import count
from turntax.keywords import Edit, Value, check_formats, checked_link, edit_text, in_order, key_named, strictly_edited

MOST_RUNS = 100_000


def values_of(given: Value | Iterable[Value]) -> list[Value]:
    """The values that a keyword sweeps over. Of an endless series it takes just enough to be refused."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given]
    return list(islice(given, MOST_RUNS + 1))


def input_of(setup: Setup, key: str) -> Value:
    """An input as the run used it: a name as the catalog has it, a number in the link's unit, or None."""
    if key not in FIELDS:
        return setup.link.texts.get(key)
    value = setup.inputs.get(key)
    return int(value) if value is not None and FIELDS[key].whole else value


def row_of(setup: Setup, keys: Iterable[str]) -> dict[str, Any]:
    """These inputs of a run, and its figures. `half_weights` and `half_turns` would take two more runs each."""
    page = RunPage(setup, {}, {})
    row: dict[str, Any] = {key: input_of(setup, key) for key in keys}
    row.update(page.own_figures())
    row.update(misfit_turn=row.get("misfit_turn"), fits=not page.misfit, basis=setup.basis)
    return row


def swept_rows(text: str, inputs: Mapping[str, Value | Iterable[Value]]) -> list[dict[str, Any]]:
    """A row for each combination of the keywords' values. The last keyword varies fastest."""
    axes = {key_named(name): values_of(given) for name, given in inputs.items()}
    if prod(map(len, axes.values())) > MOST_RUNS:
        raise InputError(f"A sweep takes at most {count(MOST_RUNS)} runs. Use fewer values, or split it.")
    start = checked_link(text, {}, "run")
    texts = [[edit_text(key, value) for value in values] for key, values in axes.items()]
    # The longest axis is edited last, so that the most combinations share their first edits.
    order = in_order(sorted(axes, key=lambda key: len(axes[key])))
    columns = list(dict.fromkeys([*axes, *(field.key for field in RUN)]))

    @cache
    def shared_link(edits: tuple[Edit, ...]) -> Link:
        """The link after the first edits of a combination, which many others begin with too."""
        return strictly_edited(shared_link(edits[:-1]), edits[-1:]) if edits else start

    rows = []
    for combination in product(*texts):
        chosen = dict(zip(axes, combination, strict=True))
        edits = tuple((key, chosen[key]) for key in order)
        setup = resolve(strictly_edited(shared_link(edits[:-1]), edits[-1:]))
        check_formats(setup, edits)
        rows.append(row_of(setup, columns))
    return rows
