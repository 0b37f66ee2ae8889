"""The picker, while it is open: the catalog's choices, the formats, the machine's options and the working."""

from turntax.core.fields import FIELDS
from turntax.core.model.quants import CACHE_BITS
from turntax.core.model.shape import GGUF_FORMATS, formats_for
from turntax.core.model.size_lines import size_lines
from turntax.core.pages.naming import BACKENDS
from turntax.core.scenario import catalog
from turntax.core.scenario.filling import DEFAULT_HOST
from turntax.core.scenario.parts import parse_part
from turntax.core.text import html
from turntax.core.text.formats import escape, format_name, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.messages import Region, Regions
    from turntax.core.scenario.link import Link
    from turntax.core.scenario.resolve import Setup

NO_MATCH = '<p class="quiet">Nothing matches.</p>'


def picker(setup: "Setup", find: dict[str, str]) -> "Regions":
    """The picker's regions, for its search texts."""
    texts, machine = setup.link.texts, setup.machine
    regions = model_picker(setup, find.get("model", ""), texts.get("quant", ""), setup.model.formats({})[0])
    regions["choices:device"] = {"html": _choices(setup, "device", find.get("device", ""))}
    regions["select:host"] = host_select(setup.link)
    device = catalog.by_id("device", texts.get("device", "")) if machine else None
    names = sorted([parse_part(text).word("backend") for text in device["parts"].values()]) if device else []
    backends = [(name, BACKENDS[name]) for name in names]
    selects = {
        "backend": (backends, machine.backend if machine else ""),
        "cards": (
            [(str(n), str(n)) for n in range(1, int(FIELDS["cards"].high) + 1)],
            str(machine.cards if machine else 1),
        ),
        "split": ([("layer", "By layer"), ("tensor", "By tensor")], texts.get("split", "layer")),
    }
    for key in selects:
        regions["select:" + key] = html.select(selects[key][0], selects[key][1])
    regions["option:host"] = {"hidden": not (machine and machine.has_host)}
    regions["option:split"] = {"hidden": not (machine and machine.cards > 1)}
    regions["option:backend"] = regions["option:cards"] = {"hidden": not machine}
    return regions


def model_picker(setup: "Setup", query: str, quant: str, usual: str) -> "Regions":
    """The models, their formats and the working. `usual` stands where the reader has chosen no `quant`."""
    caches = [(name, name) for name, _ in CACHE_BITS]
    return {
        "choices:model": {"html": _choices(setup, "model", query)},
        "select:quant": html.select(*_formats(setup, quant, usual)),
        "select:kvquant": html.select(caches, setup.model.kvquant or setup.link.texts.get("kvquant", "f16")),
        "picker-working": {"html": html.terms(_working(setup))},
    }


def host_select(link: "Link") -> "Region":
    """The list of system memories."""
    return html.select([(row["id"], row["name"]) for row in catalog.rows("host")], link.texts.get("host", DEFAULT_HOST))


def choice_button(key: str, text: str, pressed: bool, name: str, detail: str) -> str:
    """One row of a list of choices, which makes an edit."""
    form = '<button type="button" data-press="%s" value="%s" aria-pressed="%s">%s <small>%s</small></button>'
    return form % (key, text, str(pressed).lower(), escape(name), detail)


def _choices(setup: "Setup", section: str, query: str) -> str:
    """A button for each row that the search finds. The chosen one, pressed again, is let go."""
    part = setup.link.part("shape" if section == "model" else "rated")
    chosen = setup.link.texts.get(section) if part else None
    rows = [(row["id"], row["name"], row["detail"]) for row in catalog.matching(section, query)]
    if chosen and not catalog.by_id(section, chosen):
        rows.insert(0, (chosen, part.word("name"), "yours"))
    buttons = [
        choice_button(section, "" if key == chosen else key, key == chosen, name, detail) for key, name, detail in rows
    ]
    return "".join(buttons) or NO_MATCH


def _formats(setup: "Setup", chosen: str, usual: str) -> tuple[list[tuple[str, str]], str]:
    """The formats that this model can have, each with its size, after the one that it has unless told otherwise."""
    model = setup.model
    if not model.shape:
        return [("", "The usual one")] + [(name, format_name(name)) for name in GGUF_FORMATS], chosen

    def sized(label: str, quant: str) -> str:
        return "%s, %s GB" % (label, number(model.sizes(quant, "")["stored"]))

    first = sized("Usual: " + format_name(usual) if usual else "As the file has it", usual)
    names = formats_for(model.shape, setup.machine.backend if setup.machine else "")
    names += [model.quant] if chosen and model.quant and model.quant not in names else []
    return [("", first)] + [(name, sized(format_name(name), name)) for name in names], model.quant if chosen else ""


def _cited(section: str, key: str, name: str) -> str:
    """A name, with a link to where the catalog's figures for it came from."""
    row = catalog.by_id(section, key)
    return escape(name) + (" " + html.source(row["source"]) if row else "")


def _working(setup: "Setup") -> list[tuple[str, str]]:
    """For the chosen model and machine: a heading with the source, then the arithmetic."""
    model, machine, texts, sections = setup.model, setup.machine, setup.link.texts, []
    if model.shape:
        lines = [
            "<var>%s</var>: %s" % (key, escape(line))
            for key, line in size_lines(model.shape, model.quant, model.kvquant)
        ]
        sections.append((_cited("model", texts.get("model", ""), model.part.word("name")), "<br>".join(lines)))
    if machine:
        sizes, row = machine.memory(), catalog.by_id("device", texts["device"])
        lines = [
            "%s GB/s and %s TFLOPS at peak" % (number(machine.numbers["peak"], 4), number(machine.numbers["flops"])),
            "<var>memory</var>: %s GB" % number(sizes["memory"], 4),
            "<var>reserve</var>: %s GB %s" % (number(sizes["reserve"], 4), escape(row["note"]) if row else ""),
        ]
        sections.append((_cited("device", texts["device"], machine.name), "<br>".join(lines)))
    return sections
