"""What was measured, and what it was measured on.

`measured` holds what a file said of itself, and `measured_shape` the catalog's model that it was recognised as. What a
file leaves open is noted in `measured_on` once the reader has chosen it, so that a later choice is something to try.
"""

from turntax.core.scenario.link import EVIDENCE, Link
from turntax.core.scenario.parts import part_text, plain_word, sealed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

RATES = ("tg", "pp")
SIZES = ("W", "k", "F")
EVERY_KEY = EVIDENCE + RATES + ("measured", "measured_shape", "measured_on")
MACHINE_WORDS = ("device", "backend", "split")
ONE_CARD = "none"  # the `split` that is noted for it


def has_evidence(link: Link) -> bool:
    """Whether the link holds any measurement."""
    return any(key in link.texts for key in EVIDENCE) or has_rates(link)


def has_rates(link: Link) -> bool:
    """Whether the reader has typed `tg` or `pp`."""
    return "tg" in link.typed or "pp" in link.typed


def machine_words(link: Link) -> dict[str, str]:
    """What tells the chosen machine from any other."""
    if "rated" not in link.texts:
        return {}
    cards = link.typed.get("cards", 1)
    split = "%d by %s" % (cards, link.texts.get("split", "layer")) if cards > 1 else ONE_CARD
    return {"device": link.texts["device"], "backend": link.part("rated").word("backend"), "split": split}


def note_setup(link: Link, words: dict[str, str], sizes: dict[str, float]) -> None:
    """Add names, and SIZES or `offload`, to `measured_on`, where neither it nor the file says already."""
    facts, noted = link.part("measured"), link.part("measured_on")
    if "measured_shape" in link.texts:
        words = {name: words[name] for name in words if name != "model"}
        sizes = {key: sizes[key] for key in sizes if key not in SIZES}
    words = dict({name: words[name] for name in words if name not in facts.words}, **noted.words)
    sizes = dict({key: sizes[key] for key in sizes if key not in facts.numbers}, **noted.numbers)
    if words or sizes:
        link.texts["measured_on"] = sealed(part_text(words, sizes))


def bind(link: Link) -> None:
    """Note the reader's choices as what was measured, where that is still open."""
    if not has_evidence(link):
        link.drop(*EVERY_KEY)
    elif not link.has_own_engine():
        words = machine_words(link)
        words.update({key: link.texts[key] for key in ("quant", "kvquant") if key in link.texts})
        if "shape" in link.texts and not contradicts_file(link):
            words["model"] = link.texts["model"]
        note_setup(link, words, {key: link.typed[key] for key in SIZES + ("offload",) if key in link.typed})


def with_sizes_noted(link: Link, sizes: "Mapping[str, float | None]") -> Link:
    """The link with these of SIZES as the measured model's, whatever was noted before. None leaves one open."""
    link, noted = link.copy(), link.part("measured_on")
    numbers = {key: noted.numbers[key] for key in noted.numbers if key not in sizes}
    numbers.update({key: value for key, value in sizes.items() if value is not None})
    link.put("measured_on", sealed(part_text(noted.words, numbers)) if noted.words or numbers else "")
    return link


def contradicts_file(link: Link) -> bool:
    """Whether a file that was read cannot be of the picked model."""
    if not ("shape" in link.texts and "measured" in link.texts):
        return False
    from turntax.core.model.identity import could_be  # most links hold no file

    return not could_be(link.part("shape").numbers, link.part("measured").numbers, link.part("measured_shape").numbers)


def of_another_model(link: Link) -> bool:
    """Whether the measurements are of another model than the chosen one."""
    noted = link.part("measured_on").word("model")
    return contradicts_file(link) or (bool(noted) and noted != plain_word(link.texts.get("model", "")))


def set_aside(link: Link) -> str:
    """Why the measurements do not apply: "model", "machine", or "own" for a typed engine. Empty where they do."""
    noted, chosen = link.part("measured_on"), machine_words(link)
    if of_another_model(link):
        return "model"
    if noted.word("device") and any(noted.word(name) != chosen.get(name) for name in MACHINE_WORDS):
        return "machine"
    return "own" if link.has_own_engine() and has_evidence(link) and not has_rates(link) else ""
