"""The Run page's levers: a few side by side under the chart, and all of them ranked."""

from turntax.core.pages import savings
from turntax.core.text import html
from turntax.core.text.formats import counted, duration, number, percent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from turntax.core.scenario.levers import Lever

MOST_CARDS = 3
CAVEATS = {"speculation": "depends on the model and its draft"}


def _rough_percent(share: float) -> str:
    return number(share * 100, 2) + "%"


class Wording(savings.Savings):
    """How savings on one run read. Where measured time may hold overhead that fewer bytes leave, they are `bounded`."""

    def __init__(self, total: float, time: "Callable[[float], str]", bounded: bool) -> None:
        super().__init__(total, time, percent if time is duration else _rough_percent)
        self.bounded = bounded

    def is_bound(self, lever: "Lever") -> bool:
        """Whether a lever's saving is only the most that it can be."""
        return self.bounded and lever.moves_bytes

    def saving(self, lever: "Lever", form: str = savings.WHOLE) -> str:
        """A lever's saving in words; `form` wraps the time."""
        return self.effect(lever.total, self.is_bound(lever), form)


def two_levers(halves: "list[Lever]", wording: Wording) -> str:
    """Half the weights and half the turns, and which one wins."""
    lighter, shorter = halves
    changes = number(lighter.setup.inputs["W"], 4) + " GB", counted(shorter.run.turns, "turn")
    return wording.rivals(
        [
            (lever.label, lever.name, lever.total, "<span>%s:</span> %s" % (change, wording.saving(lever)))
            for lever, change in zip(halves, changes)
        ]
    )


def _by_setting(levers: "list[Lever]") -> "dict[str, list[Lever]]":
    """The levers that set the same keys, such as two formats of the cache."""
    groups: dict[str, list[Lever]] = {}
    for lever in levers:
        groups.setdefault(",".join(sorted(list(lever.change.values) + list(lever.change.texts))), []).append(lever)
    return groups


def cards(levers: "list[Lever]", wording: Wording, fitting: bool) -> str:
    """The first few levers, each with its total and one click. A second step of one setting, and a guess, come last."""
    mildest = [max(group, key=lambda lever: lever.total) for group in _by_setting(levers).values()]
    sure = [lever for lever in levers if fitting or (lever in mildest and lever.name not in CAVEATS)]
    shown = (sure + [lever for lever in levers if lever not in sure])[:MOST_CARDS]
    markup = []
    for lever in shown:
        remark = "fits" if fitting else CAVEATS.get(lever.name) or wording.saving(lever)
        attempt = html.try_button(lever.change.query, lever.label)
        markup.append(html.card(lever.label, wording.written(lever.total), remark + " " + attempt))
    return "".join(markup)


def remark_on(lever: "Lever", misfit: bool) -> str:
    """Whether a lever's run fits, where that is news, and what its saving depends on."""
    fit = "makes the run fit" if misfit and lever.fits else "" if lever.fits else "does not fit"
    return ", ".join([text for text in (fit, CAVEATS.get(lever.name)) if text])


def ranking(levers: "list[Lever]", wording: Wording, misfit: bool) -> str:
    """Levers as a table, in their order."""
    return savings.ranking(
        [wording.row(lever.change, lever.total, remark_on(lever, misfit), wording.is_bound(lever)) for lever in levers]
    )
