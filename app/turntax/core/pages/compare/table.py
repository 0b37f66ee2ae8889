"""Each machine's figures, as the page's table and as plain records."""

from turntax.core.pages.compare import words
from turntax.core.pages.fitting import misfit_words
from turntax.core.scenario.contenders import Contender
from turntax.core.scenario.writing import address_of
from turntax.core.text import html
from turntax.core.text.formats import escape, exact, number, rough

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEADINGS = ("Machine", "Whole run", "Decode<small>tokens/s</small>", "Prompt<small>tokens/s</small>")
ROW = '<tr data-machine="%s" data-total="%s"><th scope="row"><a href="%s">%s</a><small>%s</small></th>%s</tr>'
CELLS = "<td>%s<small>%s</small></td><td>%s</td><td>%s</td>"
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


def figures(machine: Contender, form: str) -> tuple[str, ...]:
    """Its total, range, decode speed and prompt speed. `form` joins a speed at the first turn to that at the last."""
    shown = rough if machine.setup.basis == "estimate" else number
    speeds = [
        form % (shown(rates[0]), shown(rates[1])) if rates else "unknown"
        for rates in (machine.decode_rates(), machine.prompt_rates())
    ]
    return words.time(machine), words.likely(machine), speeds[0], speeds[1]


def table(ranked: list[Contender], linked: bool) -> str:
    """The table. A drag leaves the addresses unwritten: a click waits for the full answer."""
    rows = []
    for machine in ranked:
        if machine.fits:
            cells = CELLS % figures(machine, "%s <span>→ %s</span>")
            remark = words.remark(machine)
        else:
            cells, remark = MISFIT % reason(machine), ""
        key = escape(machine.choice.key) if machine.choice else ""
        address = escape(address_of(machine.setup.link)) if linked else "index.html"
        rows.append(
            ROW % (key, exact(machine.total), address, html.unbroken(escape(words.name(machine))), remark, cells)
        )
    return html.table(HEADINGS, rows)
