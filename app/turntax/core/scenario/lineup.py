"""The machines that Compare lists, and the catalog's numbers for them, which its link holds as one table.

The table has a row for each machine. A cell that repeats the one above is left empty, which keeps the link short.
"""

from turntax.core.errors import InputError
from turntax.core.fields import FIELDS
from turntax.core.memo import remembered
from turntax.core.scenario import catalog, evidence
from turntax.core.scenario.filling import DEFAULT_HOST, name_formats
from turntax.core.scenario.keys import CHOICES
from turntax.core.scenario.link import Link, Notice
from turntax.core.scenario.parts import SEAL, is_whole, parse_part, sealed
from turntax.core.text.formats import quoted
from turntax.core.text.spelling import DIGITS

USUAL_MODEL = "qwen3.6-35b-a3b"
USUAL_MACHINES = (
    "rtx-5090,rtx-4090,2xrtx-3090,rtx-5060-ti-16gb,dgx-spark,"
    + "rx-7900-xtx,strix-halo-128gb,m3-ultra-256gb,m5-max-40c-128gb,m4-pro-64gb"
)
NO_MACHINES = "none"
MOST_MACHINES = 16
TOO_MANY = "A comparison holds up to %d machines." % MOST_MACHINES
MOST_CARDS = int(FIELDS["cards"].high)


class Choice:
    """So many of a device. Its `key` is how `machines` lists it: rtx-4090, 2xrtx-3090:tensor, m4-pro-64gb:mlx.

    An empty `backend` is the device's usual one.
    """

    def __init__(self, device: str, cards: int = 1, backend: str = "", split: str = "layer") -> None:
        self.device, self.cards, self.backend = device, cards, backend
        self.split = split if cards > 1 else "layer"
        name = "%dx%s" % (cards, device) if cards > 1 else device
        self.key = ":".join([word for word in (name, backend, self.split) if word not in ("", "layer")])

    def times(self, cards: int) -> "Choice":
        """The same with another count of cards."""
        return Choice(self.device, cards, self.backend, self.split)


def parse_choice(text: str) -> Choice:
    """One item of `machines`, such as "2 × RTX 3090". Its device is as it was written."""
    words = [word.strip(" ") for word in text.lower().replace("×", "x").replace("*", "x").split(":")]
    count, times, device = words[0].partition("x")
    if not (times and count and not count.strip(DIGITS + " ")):
        count, device = "1", words[0]
    cards = int(count.replace(" ", "")[:9])
    if not 1 <= cards <= MOST_CARDS:
        raise InputError("machines lists %s, but a machine has 1 to %d cards." % (quoted(text), MOST_CARDS))
    known = CHOICES["backend"] + CHOICES["split"]
    if any(word not in known for word in words[1:]):
        raise InputError("machines lists %s, but only these can follow a colon: %s." % (quoted(text), ", ".join(known)))
    backends = [word for word in words[1:] if word in CHOICES["backend"]]
    return Choice(
        device.strip(" "), cards, backends[-1] if backends else "", "tensor" if "tensor" in words else "layer"
    )


def _from_catalog(choice: Choice) -> tuple[Choice, str]:
    """A choice under the catalog's id, and its numbers."""
    row = catalog.named("device", choice.device)
    usual = parse_part(row["parts"][""]).word("backend")
    backend = "" if choice.backend == usual else choice.backend
    if backend not in row["parts"]:
        raise InputError("The %s does not run %s." % (row["name"], backend))
    return Choice(row["id"], choice.cards, backend, choice.split), row["parts"][backend]


def picked_choice(link: Link) -> Choice | None:
    """The machine that the link has picked for Run."""
    texts = link.texts
    if "rated" not in texts:
        return None
    backend = link.part("rated").word("backend") if "backend" in texts else ""
    return Choice(texts["device"], int(link.typed.get("cards", 1)), backend, texts.get("split", "layer"))


def measured_elsewhere(link: Link) -> Choice | None:
    """The machine that the link's measurements were made on, where another has been picked since."""
    if not (evidence.has_evidence(link) and evidence.set_aside(link) == "machine"):
        return None
    noted = link.part("measured_on")
    cards, _, split = noted.word("split").partition(" by ")
    return Choice(noted.word("device"), int(cards) if split else 1, noted.word("backend"), split)


def table_text(machines: list[tuple[Choice, str]]) -> str:
    """Machines and their numbers as a heading and rows."""
    lines, above = [], {"": ""}
    names = [pair.partition(":")[0] for pair in machines[0][1].split(";")] if machines else []
    for choice, numbers in machines:
        cells = dict([pair.split(":") for pair in numbers.split(";")])
        lines.append(",".join([choice.key] + ["" if cells[name] == above.get(name) else cells[name] for name in names]))
        above = cells
    return ";".join([",".join(["machine"] + names)] + lines)


@remembered
def parse_table(text: str) -> list[tuple[Choice, str]]:
    """The machines of a whole table, each with the `rated` of a link that picks it."""
    lines = [line.split(",") for line in text.partition(SEAL)[0].split(";")]
    machines, cells = [], lines[0]
    for line in lines[1:]:
        cells = [cell or above for cell, above in zip(line, cells)]
        choice, numbers = parse_choice(cells[0]), ";".join([":".join(pair) for pair in zip(lines[0][1:], cells[1:])])
        machines.append((choice, sealed(numbers, choice.device + "/" + choice.backend)))
    return machines


def _looked_up(link: Link) -> list[tuple[Choice, str]]:
    """The machines that a link names, each once. One that cannot be found leaves a notice."""
    machines: list[tuple[Choice, str]] = []
    text = link.texts.get("machines", USUAL_MACHINES)
    for name in text.split(",") if text.lower() != NO_MACHINES else ():
        try:
            choice, numbers = _from_catalog(parse_choice(name))
        except InputError as error:
            link.notices.append(Notice("machines", str(error), "Leaving it out."))
            continue
        if choice.key in [other.key for other, _ in machines]:
            continue
        if len(machines) == MOST_MACHINES:
            link.notices.append(Notice("machines", TOO_MANY, "Using the first %d." % MOST_MACHINES))
            break
        machines.append((choice, numbers))
    return machines


def _lacks(link: Link, key: str, names: str) -> bool:
    return not (key in link.texts and is_whole(link.texts[key], names))


def with_lineup(link: Link) -> Link:
    """A copy of a link with all the numbers that a comparison rests on. Those that it holds stay as they are."""
    link = link.copy()
    texts = link.texts
    if _lacks(link, "lineup", texts.get("machines", "")):
        machines = _looked_up(link)
        if "machines" in texts:
            texts["machines"] = ",".join([choice.key for choice, _ in machines]) or NO_MACHINES
        texts["lineup"] = sealed(table_text(machines), texts.get("machines", ""))
    if _lacks(link, "lineup_ram", texts.get("host", "")):
        host = catalog.find("host", texts.get("host", DEFAULT_HOST))
        if not host and not any(notice.key == "host" for notice in link.notices):
            link.notices.append(
                Notice("host", "The catalog has no host %s." % quoted(texts["host"]), "Using the usual.")
            )
        numbers = (host or catalog.named("host", DEFAULT_HOST))["parts"][""]
        texts["lineup_ram"] = sealed(numbers, texts.get("host", ""))
    _fill_measured(link)
    _fill_model(link)
    return link


def _fill_measured(link: Link) -> None:
    """Hold the numbers of the machine that was measured, where the link has picked another."""
    choice = measured_elsewhere(link)
    if not (choice and (not _lacks(link, "lineup_measured", choice.key) or catalog.by_id("device", choice.device))):
        link.drop("lineup_measured")
    elif _lacks(link, "lineup_measured", choice.key):
        link.texts["lineup_measured"] = sealed(table_text([_from_catalog(choice)]), choice.key)


def _fill_model(link: Link) -> None:
    """Where the link holds no model, hold the id and the shape of the one that it names, or else of the usual one."""
    texts = link.texts
    if "shape" in texts or "measured_shape" in texts:
        link.drop("lineup_shape")
        return
    if _lacks(link, "lineup_shape", texts.get("model", "")):
        named = catalog.find("model", texts["model"]) if "model" in texts else None
        row = named or catalog.named("model", USUAL_MODEL)
        text = "model:%s;source:%s;%s" % (row["id"], "label" if named else "usual", row["parts"][""])
        texts["lineup_shape"] = sealed(text, texts.get("model", ""))
    name_formats(link)


def listed_machines(link: Link) -> list[tuple[Choice, str]]:
    """The machines in the list of a link that has its lineup. The usual list takes in the one that it has picked."""
    machines, picked = parse_table(link.texts["lineup"]), picked_choice(link)
    if not picked:
        return machines
    own = picked, link.texts["rated"]
    merged = [own if is_same(machine, own) else machine for machine in machines]
    return merged if own in merged or "machines" in link.texts else [own] + merged


def is_same(one: tuple[Choice, str], other: tuple[Choice, str]) -> bool:
    """Whether two machines are as many of the same device on the same backend, be that named or the usual one."""
    a, b = one[0], other[0]
    alike = (a.device, a.cards, a.split) == (b.device, b.cards, b.split)
    return alike and parse_part(one[1]).word("backend") == parse_part(other[1]).word("backend")


def swap_machine(link: Link, text: str) -> None:
    """Make the edit "old>new" to the list of machines. Without an old one it adds, and without a new one it removes."""
    old, _, new = text.partition(">")
    keys = [choice.key for choice, _ in listed_machines(with_lineup(link))]
    if not old and len(keys) >= MOST_MACHINES:
        link.notices.append(Notice("swap-machine", TOO_MANY, "Remove one first."))
        return
    keys = [new if key == old else key for key in keys] if old else keys + [new]
    link.put("machines", ",".join([key for key in keys if key]) or NO_MACHINES)
