"""Checked access to a config's fields, under whichever name the file uses and with its family's defaults."""

import json
import re
from dataclasses import dataclass
from typing import Any, TypeGuard

from turntax.core.errors import InputError
from turntax.readers.config.families import Facts, defaults, family_name
from turntax.readers.config.names import preferred, spellings

TEXT_MODELS = ("text_config", "language_config", "llm_config", "thinker_config")
SECTIONS = ("attn_config", "ffn_config")  # MPT and DBRX group ordinary fields under these
INHERITED = ("torch_dtype", "tie_word_embeddings", "quantization")  # from a multimodal file's top level
LARGEST = 10**9
MOST_LAYERS = 1000
# Each layer looks at the fields again, so these limits keep any file quick. Real ones stay far below them.
MOST_FIELDS = 500
LONGEST: dict[type, int] = {str: 5 * MOST_LAYERS, list: 2 * MOST_LAYERS, dict: 100}
READ_ONCE = ("quantization", "per_layer_config")
NUMBER = re.compile(r"\s{0,9}\d{1,30}(\.\d\d?)?\s{0,9}")


def is_config(document: object) -> TypeGuard[dict[str, Any]]:
    """Whether parsed JSON looks like a model's config, complete or not."""
    marks = ("model_type", "architectures", *TEXT_MODELS, *spellings("num_hidden_layers"), "hidden_size")
    if not isinstance(document, dict) or "avg_ts" in document:  # a llama-bench row has a model_type too
        return False
    return any(mark in document for mark in marks)


def shown(value: object) -> str:
    """A value as the file spells it, cut short enough for a one-line message."""
    text = json.dumps(value, default=str)
    return text if len(text) <= 40 else text[:39] + "…"


def unquoted(value: object) -> object:
    """A number that was written as text, as a number. Anything else is left as it is."""
    return float(value) if isinstance(value, str) and NUMBER.fullmatch(value) else value


def whole(name: str, value: object, least: int = 1) -> int:
    """`value` as an integer from `least` up, or an error that names its field."""
    value = unquoted(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= LARGEST or value % 1:
        raise InputError(f"{name} must be a whole number from {least} to {LARGEST:,}, not {shown(value)}.")
    return int(value)


def positive(name: str, value: object) -> float:
    """`value` as a number above 0, or an error that names its field."""
    value = unquoted(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= LARGEST:
        raise InputError(f"{name} must be a number above 0, not {shown(value)}.")
    return value


def mapping(name: str, value: object) -> dict[str, Any]:
    """`value` as a JSON object, empty for null."""
    if value is not None and not isinstance(value, dict):
        raise InputError(f"{name} must be an object, not {shown(value)}.")
    return value or {}


def sequence(name: str, value: object) -> list[Any]:
    """`value` as a JSON list, empty for null."""
    if value is not None and not isinstance(value, list):
        raise InputError(f"{name} must be a list, not {shown(value)}.")
    return value or []


@dataclass(frozen=True)
class Settings:
    """The text model's fields, seen whole or from one layer."""

    family: str
    fields: dict[str, Any]
    defaults: Facts
    asked: set[str]  # each name that the reader looked for
    listed: dict[str, set[int]]  # each list of layer numbers that it has read
    found: dict[str, Any]  # what `get` has answered, since every layer asks again
    layer: int = 0

    def name(self, field: str) -> str:
        """The file's own name for `field`."""
        for name in spellings(field):
            if self.fields.get(name) is not None:
                return name
        return field

    def get(self, field: str) -> Any:
        """The file's value, else the family's. A null in the file means off, and "auto" means derived."""
        if field not in self.found:
            self.found[field] = self._looked_up(field)
        return self.found[field]

    def _looked_up(self, field: str) -> Any:
        names = spellings(field)
        self.asked.update(names)
        absent = self.fields.keys().isdisjoint(names)
        value: Any = self.defaults.get(field) if absent else self.fields.get(self.name(field))
        if field not in READ_ONCE and type(value) in LONGEST and len(value) > LONGEST[type(value)]:
            raise InputError(f"{self.name(field)} is far longer than any model's.")
        return None if value == "auto" else value

    def text(self, field: str) -> str:
        """A name, empty where the field is absent. Some files wrap it in an object."""
        value = self.get(field)
        value = value.get("name") if isinstance(value, dict) else value
        return value[:100] if isinstance(value, str) else ""

    def layer_numbers(self, name: str, value: object) -> set[int]:
        """The list of layer numbers in the field `name`, which some files write as one string. It is read once."""
        if name not in self.listed:
            entries = value.split(",") if isinstance(value, str) else sequence(name, value)
            self.listed[name] = {whole(name, entry, least=0) for entry in entries}
        return self.listed[name]

    def entry(self, field: str) -> Any:
        """The value for this layer, where the field is a list by layer."""
        value = self.get(field)
        if not isinstance(value, list):
            return value
        if self.layer >= len(value):
            raise InputError(f"{self.name(field)} lists {len(value)} layers, and the model has more.")
        return value[self.layer]

    def count(self, field: str, fallback: int | None = None, least: int = 1) -> int:
        """A whole number, required unless there is a fallback."""
        value = self.entry(field)
        if value is not None:
            return whole(self.name(field), value, least)
        if fallback is None:
            raise InputError(f"The config has no {field}, which this model's size depends on.")
        return fallback

    def optional(self, field: str) -> int:
        """A whole number, 0 where the field is absent or off."""
        return self.count(field, 0, least=0)

    def flag(self, field: str, fallback: bool = False) -> bool:
        """A switch."""
        value = self.get(field)
        if value not in (None, True, False):
            raise InputError(f"{self.name(field)} must be true or false, not {shown(value)}.")
        return fallback if value is None else bool(value)

    def items(self, field: str) -> list[Any]:
        """A list, empty where the field is absent."""
        return sequence(self.name(field), self.get(field))

    def section(self, field: str) -> dict[str, Any]:
        """A nested object, empty where the field is absent."""
        return mapping(self.name(field), self.get(field))

    def fact(self, name: str, fallback: Any = None) -> Any:
        """Something that the family's code does and no file states."""
        return self.defaults.get(f"${name}", fallback)

    def at(self, layer: int) -> "Settings":
        """The settings as one layer sees them."""
        return Settings(self.family, self.fields, self.defaults, self.asked, self.listed, self.found, layer)

    def overridden(self, changes: dict[str, Any]) -> "Settings":
        """The settings with some fields replaced, under any of their names. A null changes nothing."""
        given = {preferred(name): value for name, value in changes.items() if value is not None}
        if not given:
            return self
        return Settings(self.family, self.fields | given, self.defaults, self.asked, self.listed, {}, self.layer)


def text_fields(document: dict[str, Any]) -> dict[str, Any]:
    """The language model's own fields, out of any multimodal wrapper."""
    for key in TEXT_MODELS:
        if inner := mapping(key, document.get(key)):
            inherited = {name: document[name] for field in INHERITED for name in spellings(field) if name in document}
            own = {name: value for name, value in inner.items() if value is not None or name not in inherited}
            return text_fields(inherited | own | {"model_type": own.get("model_type") or document.get("model_type")})
    return document


def settings_of(document: dict[str, Any]) -> Settings:
    """The settings of a parsed config.json."""
    text = text_fields(document)
    fields = {name: value for name, value in text.items() if name not in SECTIONS}
    for name in SECTIONS:
        fields = mapping(name, text.get(name)) | fields
    if len(fields) > MOST_FIELDS:
        raise InputError(f"The config has {len(fields):,} fields; the most that is read is {MOST_FIELDS}.")
    model_type = text.get("model_type") or ""
    if not isinstance(model_type, str):
        raise InputError(f"model_type must be a name, not {shown(model_type)}.")
    family = family_name(model_type)
    return Settings(family, fields, defaults(family, nested=text is not document), set(), {}, {})
