"""Each machine's figures, as the page's table and as plain records."""

from turntax.core.pages.compare import words
from turntax.core.pages.fitting import misfit_words
from turntax.core.scenario.contenders import Contender
from turntax.core.scenario.writing import address_of
from turntax.core.text import html
from turntax.core.text.formats import escape, exact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEADINGS = ("Machine", "Whole run", "Decode<small>tokens/s</small>", "Prompt<small>tokens/s</small>")
ROW = '<tr data-machine="%s" data-total="%s"><th scope="row"><a href="%s">%s</a><small>%s</small></th>%s</tr>'
CELLS = "<td>%s<small>%s</small></td><td>%s <span>%s</span></td><td>%s <span>%s</span></td>"
MISFIT = '<td colspan="3" class="reason">%s</td>'


def reason(machine: Contender) -> str:
    """Why it cannot run this; empty where it can."""
    return " ".join(misfit_words(machine.run)).strip(" ")


def record(machine: Contender) -> "dict[str, Any]":
    """A row of `turntax.compare`. What a machine lacks is None."""
    choice, setup, ranged = machine.choice, machine.setup, machine.low < machine.high
    decode, prompt = machine.decode_rates(), machine.prompt_rates() or (None, None)
    return {
        "device": choice.device if choice else None,
        "cards": choice.cards if choice else 1,
        "backend": setup.machine.backend if setup.machine else None,
        "split": choice.split if choice else "layer",
        "name": words.name(machine),
        "fits": machine.fits,
        "basis": setup.basis,
        "total": machine.total,
        "total_low": machine.low if ranged else None,
        "total_high": machine.high if ranged else None,
        "tools": machine.tools,
        "prefill": machine.prefill,
        "decode": machine.decode,
        "rate_first": decode[0],
        "rate_last": decode[1],
        "prefill_first": prompt[0],
        "prefill_last": prompt[1],
        "offloaded": setup.offloaded,
        "reason": reason(machine),
        "link": address_of(setup.link),
    }


def _speeds(machine: Contender) -> tuple[str, ...]:
    """Decode at the first and the last turn, then the same for the prompt."""
    return words.rates(machine, machine.decode_rates()) + words.rates(machine, machine.prompt_rates())


def plain_cells(machine: Contender) -> tuple[str, ...]:
    """Its name, total, range, decode and prompt speeds and remark, for a terminal."""
    if not machine.fits:
        return words.name(machine), "", "", "", "", reason(machine)
    speeds = _speeds(machine)
    figures = words.time(machine), words.likely(machine), " ".join(speeds[:2]), " ".join(speeds[2:])
    return (words.name(machine),) + figures + (words.remark(machine),)


def table(ranked: list[Contender], linked: bool) -> str:
    """The table. A drag leaves the addresses unwritten: a click waits for the full answer."""
    rows = []
    for machine in ranked:
        if machine.fits:
            cells = CELLS % ((words.time(machine), words.likely(machine)) + _speeds(machine))
            remark = words.remark(machine)
        else:
            cells, remark = MISFIT % reason(machine), ""
        key = escape(machine.choice.key) if machine.choice else ""
        address = escape(address_of(machine.setup.link)) if linked else "index.html"
        rows.append(ROW % (key, exact(machine.total), address, escape(words.name(machine)), remark, cells))
    return html.table(HEADINGS, rows)
