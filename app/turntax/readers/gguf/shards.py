"""A model that is split over several GGUF files. Only the first holds its keys, and each holds some of its tensors."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from turntax.core.errors import InputError
from turntax.core.text.formats import quoted
from turntax.readers.config import Model
from turntax.readers.gguf.header import Header, at_most, damaged
from turntax.readers.gguf.keys import Keys
from turntax.readers.gguf.model import gguf_model

NUMBERING = re.compile(r"-\d{5}-of-\d{5}(?!.*-\d{5}-of-\d{5})")
MOST_SHARDS = 2048
MOST_LISTED = 6


class Shard(NamedTuple):
    """One file of a split model: part `number` of `total`, counted from 1, of a model with `tensors` in all."""

    name: str
    number: int
    total: int
    tensors: int
    header: Header

    @property
    def stem(self) -> str:
        """The model's name in the file's, if that is numbered."""
        return PurePosixPath(NUMBERING.split(self.name)[0]).name if NUMBERING.search(self.name) else ""

    @property
    def identity(self) -> tuple[str, int, int]:
        """What the parts of one model share."""
        return self.stem, self.total, self.tensors

    def siblings(self) -> list[str]:
        """The names of the other files, as llama-gguf-split numbers them."""
        if not NUMBERING.search(self.name):
            raise InputError(
                f"{quoted(self.name)} is part {self.number} of {self.total} of a split GGUF, and the others are found"
                f" by name. Give the files their own names, which end as -00001-of-{self.total:05}.gguf does."
            )
        others = (number for number in range(1, self.total + 1) if number != self.number)
        return [NUMBERING.sub(f"-{number:05}-of-{self.total:05}", self.name) for number in others]


def read_header(header: Header, name: str) -> Model | Shard:
    """The model in the file of this name, or the part of a model that it is."""
    split = Keys(header.keys, "split")
    if (total := at_most(MOST_SHARDS, split.count("count", 0), "parts")) <= 1:
        return gguf_model(header, PurePosixPath(name).stem if name.lower().endswith(".gguf") else "")
    if (number := split.count("no") + 1) > total:
        raise damaged(f"it claims to be part {number:,} of {total}")
    return Shard(name, number, total, split.count("tensors.count"), header)


class Shards:
    """Joins shards that arrive in any order. Those of different models are kept apart by their names and counts."""

    def __init__(self) -> None:
        self._models: dict[tuple[str, int, int], dict[int, Shard]] = {}
        self.missing = ""  # a sentence on what the last shard's model still lacks

    def add(self, shard: Shard) -> Model | None:
        """The model, once this shard completes it."""
        held = self._models.setdefault(shard.identity, {})
        held[shard.number] = shard
        absent = [number for number in range(1, shard.total + 1) if number not in held]
        self.missing = missing_words(absent, shard.total) if absent else ""
        if absent:
            return None
        del self._models[shard.identity]
        tensors = [tensor for number in sorted(held) for tensor in held[number].header.tensors]
        if len(tensors) != shard.tensors:
            raise InputError(
                f"These {shard.total} files hold {len(tensors):,} tensors, and their model has {shard.tensors:,}."
                " They are not all parts of the same GGUF."
            )
        return gguf_model(Header(held[1].header.keys, tensors), shard.stem)


def missing_words(absent: list[int], total: int) -> str:
    """Which parts are still to come."""
    *first, last = map(str, absent)
    if len(absent) > MOST_LISTED:
        first, last = first[: MOST_LISTED - 1], f"{len(absent) - MOST_LISTED + 1} more"
    parts = f"parts {', '.join(first)} and {last} are" if first else f"part {last} is"
    return f"This GGUF is split into {total} files, and {parts} still missing."


def joined(parts: Sequence[object]) -> Model:
    """The model in files that are named as all the parts of one."""
    shards = Shards()
    for part in parts:
        if isinstance(part, Shard) and (model := shards.add(part)):
            return model
    raise InputError(f"These {len(parts)} files are named as the parts of one GGUF, but their headers disagree.")
