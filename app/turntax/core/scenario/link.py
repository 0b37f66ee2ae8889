"""The link is the whole state. It holds causes, in independent parts, and never a value that follows from them."""

from turntax.core.fields import FIELDS
from turntax.core.registry import NAMES
from turntax.core.scenario.parts import Part, parse_part

# The text keys of each part of a scenario. Numeric keys are the reader's typed values, but for tg and pp.
MODEL = ("model", "quant", "kvquant")
MACHINE = ("device", "backend", "split", "host")
CHOSEN = ("workload", "hosted", "machines")
EVIDENCE = ("points", "prompts", "steps")
# The inputs that a model gives, and those that an estimate or a measurement does.
SIZE_KEYS = ("W", "k", "F", "stored", "We", "routed", "wbits", "sbits", "ebits", "kbits", "state")
SPEED_KEYS = ("overhead", "B", "Bk", "Bh", "P", "Pc")
# Each key that holds a part's numbers, and the keys whose names those numbers stand for.
NUMBERS = {
    "shape": ("model",),
    "rated": ("device", "backend"),
    "ram": ("host",),
    "work": ("workload",),
    "prices": ("hosted",),
    "measured": (),
    "measured_shape": (),
    "measured_on": (),
}
ENGINE_PARTS = ("shape", "rated", "measured")
NUMBER_KEYS = tuple(sorted(NUMBERS))
# The numbers that only Compare rests on, which lineup.py fills in. They do not travel to other pages.
LINEUP = ("lineup_shape", "lineup_ram", "lineup_measured", "lineup")
SCENARIO_TEXTS = ("extra", MODEL[0], MACHINE[0]) + MODEL[1:] + MACHINE[1:] + CHOSEN + EVIDENCE + ("off", "typed")

# Presentation is no part of the scenario. Each page has its own PAGE_OWNED; another's travel as pin_swarm and so on.
PAGE_OWNED = ("pin", "show", "parts", "offer")
PRESENTATION = ("pin", "title", "show", "parts", "offer", "theme", "embed", "answer")
CARRIED = tuple([key + "_" + page for key in PAGE_OWNED for page in NAMES])

# In the order of writing. The numbers come last, since a link that is cut short can have them filled in again.
TEXT_KEYS = SCENARIO_TEXTS + PRESENTATION + CARRIED + NUMBER_KEYS + LINEUP
KEYS = {key.lower(): key for key in list(FIELDS) + list(TEXT_KEYS)}


class Notice:
    """What was wrong with a key, and what stands for it instead: a `fallback` of None is whatever value is in use.

    Where a value was `refused`, the command and the API stop.
    """

    def __init__(self, key: str, cause: str, fallback: str | None = "", refused: bool = True) -> None:
        self.key = key
        self.cause = cause
        self.fallback = fallback
        self.refused = refused


class Link:
    """One page's link: the reader's `typed` numbers, the `texts` of all other keys, and `notices` on what was wrong."""

    def __init__(self, page: str = "run") -> None:
        self.page = page
        self.typed: dict[str, float] = {}
        self.texts: dict[str, str] = {}
        self.notices: list[Notice] = []

    def copy(self) -> "Link":
        """A link that can be edited without changing this one."""
        other = Link(self.page)
        other.typed, other.texts, other.notices = dict(self.typed), dict(self.texts), list(self.notices)
        return other

    def become(self, other: "Link") -> None:
        """Take another link's keys and notices."""
        self.typed, self.texts, self.notices = other.typed, other.texts, other.notices

    def on(self, page: str) -> "Link":
        """A copy for another page. This page's pin and embed settings travel along, and that page's come into use."""
        other = self.copy()
        if page == self.page:
            return other
        other.page = page
        other.drop(*LINEUP)
        for key in PAGE_OWNED:
            other.put(key + "_" + self.page, self.texts.get(key, ""))
            other.put(key, other.texts.pop(key + "_" + page, ""))
        return other

    def without(self, *keys: str) -> "Link":
        """A copy that lacks these keys."""
        other = self.copy()
        other.drop(*keys)
        return other

    def drop(self, *keys: str) -> None:
        """Remove these keys."""
        for key in keys:
            self.typed.pop(key, None)
            self.texts.pop(key, None)

    def put(self, key: str, text: str) -> None:
        """Set a text key to a value in its standard form, or remove it with an empty one."""
        self.texts[key] = text
        if not text:
            del self.texts[key]

    def part(self, key: str) -> Part:
        """The words and numbers under one of NUMBERS."""
        return parse_part(self.texts.get(key, ""))

    def listed(self, key: str) -> list[str]:
        """The items of a key that holds a list, such as `off`."""
        return self.texts[key].split(",") if key in self.texts else []

    def mark(self, key: str, item: str, present: bool) -> None:
        """Put an item in a key's list, or take it out."""
        items = [other for other in self.listed(key) if other != item]
        self.put(key, ",".join(sorted(items + [item] if present else items)))

    def has_own_engine(self) -> bool:
        """Whether it gives W, k and B itself, and no part's numbers. Its names and points are then only labels."""
        typed, texts = self.typed, self.texts
        return "W" in typed and "k" in typed and "B" in typed and not any(key in texts for key in ENGINE_PARTS)
