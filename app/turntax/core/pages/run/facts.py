"""What a picked model does on a picked machine: its speeds, its memory, and what others have published of it."""

from turntax.core.fields import GB
from turntax.core.model import memory
from turntax.core.pages.notes import Note
from turntax.core.scenario import catalog
from turntax.core.text import html
from turntax.core.text.formats import count, counted, number, rough

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.model.run import Run
    from turntax.core.scenario.resolve import Setup

GIB = 2**30 / GB
BASIS_WORDS = {"floor": "at best", "estimate": "estimated", "measured": "measured"}


def _speed(label: str, rate: str, remark: str) -> str:
    return "<div><header>%s</header><strong>%s</strong> tokens/s<p>%s</p></div>" % (label, rate, remark)


def speeds(setup: "Setup", run: "Run", figures: dict[str, float | None]) -> str:
    """Decode and prompt speed at the first turn, and at the deepest."""
    token, deepest = run.token, run.largest_context
    shown = rough if setup.basis == "estimate" else number
    remark = "%s at full context" % shown(1 / token.token_seconds(deepest))
    if figures["rate_low"] and figures["rate_high"]:
        remark = "likely %s to %s<br>%s" % (rough(figures["rate_low"]), rough(figures["rate_high"]), remark)
    else:
        remark = BASIS_WORDS[setup.basis] + "<br>" + remark
    text = _speed("Decode, turn 1", shown(figures["rate_first"] or 0), remark)
    if figures["prefill_first"]:
        origin = setup.origin("P")
        shown = rough if origin == "estimate" else number
        remark = "%s<br>%s at full context" % (BASIS_WORDS.get(origin, "yours"), shown(token.prompt_rate(deepest)))
        text += _speed("Prompt processing", shown(figures["prefill_first"]), remark)
    return text


def memory_bar(setup: "Setup", run: "Run") -> str:
    """Weights, cache and reserve at the run's largest context, against the device."""
    inputs = run.inputs
    if "memory" not in inputs:
        return ""
    context = min(run.largest_context, inputs.get("maxctx", run.largest_context))
    weights, cache = memory.on_device(inputs, context)
    sizes = (
        ("weights", "weights", weights),
        ("growth", "cache", cache),
        ("trips", "reserve", inputs.get("reserve", 0)),
    )
    used = weights + cache + inputs.get("reserve", 0)
    whole = max(used, inputs["memory"])
    bar = "".join(
        ['<i style="width:%d%%;background:var(--%s)"></i>' % (100 * gb / whole + 0.5, tone) for tone, _, gb in sizes]
    )
    edge = '<b style="left:%d%%"></b>' % (100 * inputs["memory"] / whole + 0.5)
    in_ram = memory.on_host(inputs, context)
    verdict = "fits" if used <= inputs["memory"] * (1 + 1e-9) else "%s GB over" % number(used - inputs["memory"])
    if verdict == "fits" and context < run.largest_context:
        verdict = "holds %s tokens" % count(context)
    if in_ram > inputs.get("hostmem", in_ram):
        verdict = "the RAM is full"
    addition = " + ".join(['<span class="%s">%s %s</span>' % (tone, number(gb), name) for tone, name, gb in sizes])
    proviso = "at the model’s limit of %s tokens" % count(context) if context < run.largest_context else "&nbsp;"
    if in_ram:
        proviso = "with %s (%s GB) in system RAM" % (counted(setup.offloaded, "layer"), number(in_ram))
    form = '<header>Memory, %s GiB (%s GB): <b>%s</b></header><div class="gauge">%s</div><p>%s GB<br>%s</p>'
    return form % (number(inputs["memory"] / GIB), number(inputs["memory"]), verdict, bar + edge, addition, proviso)


def could_be_published(setup: "Setup") -> bool:
    """Whether this is a plain set-up, such as people publish benchmarks of."""
    machine, link = setup.machine, setup.link
    if not (machine and "shape" in link.texts and machine.split == "layer" and setup.basis == "estimate"):
        return False
    return not setup.link.typed.get("offload") and setup.model.kvquant in ("", "f16") and "W" not in link.typed


def published(setup: "Setup") -> list[Note]:
    """The published speeds of this very set-up, where the catalog is at hand and has them."""
    machine, texts = setup.machine, setup.link.texts
    if not (machine and catalog.is_provided() and could_be_published(setup)):
        return []
    key = (texts["model"], setup.model.quant_name, texts["device"], machine.backend, str(machine.cards))
    row = catalog.by_id("published", "|".join(key))
    if not row:
        return []
    text = "Published for this set-up%s: %s." % (" without offload" if setup.offloaded else "", row["detail"])
    return [Note(text, buttons=html.source(row["source"]), embedded=False)]
