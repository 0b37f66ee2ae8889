"""The ways that people and tools write a model's place on Hugging Face."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from turntax.core.errors import InputError
from turntax.core.text.formats import quoted

LONGEST = 2000  # characters
SITE = r"(?i:hf:(?://)?(?:models/)?|(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/)"
REVISION = r"refs/(?:pr|convert)/[\w.-]+|[\w.%+-]+"
ADDRESS = re.compile(
    rf"{SITE}?(?P<repo>\w[\w.-]*/\w[\w.-]*)(?:@(?P<at>{REVISION}))?(?::(?P<quant>[\w.-]+))?(?:@(?P<at_end>{REVISION}))?"
    rf"(?:/(?P<view>tree|blob|resolve|raw|commit)/(?P<revision>{REVISION}))?(?:/(?P<path>[^?#]*))?"
    r"(?:\?(?:(?:[^#]*&)?show_file_info=(?P<shown>[^&#]*))?[^#]*)?(?:#.*)?",
    re.ASCII,
)


class Address(NamedTuple):
    """A repository at a revision. `file` is a GGUF or a config in it; without one, `folder` is where to look."""

    repo: str
    revision: str = "main"
    quant: str = ""
    folder: str = ""
    file: str = ""


def is_hub_address(text: str) -> bool:
    """Whether a text names the Hub outright, and so is no path of a file."""
    return bool(re.match(SITE, text.strip()))


def parse_address(text: str) -> Address:
    """The parts of an id, or of the address of a model's page or of one of its files."""
    match = ADDRESS.fullmatch(text.strip()) if len(text) <= LONGEST else None
    if not match or match["repo"].partition("/")[0].lower() in ("hf.co", "huggingface.co"):
        raise InputError(
            f"{quoted(text)} is not a Hugging Face id. An id looks like Qwen/Qwen3-32B or Qwen/Qwen3-32B-GGUF:Q4_K_M."
        )
    if match["repo"].startswith(("datasets/", "spaces/", "collections/")):
        raise InputError(f"{quoted(text)} is on Hugging Face, but is not a model.")
    revision = unquote(match["revision"] or match["at"] or match["at_end"] or "main")
    path = unquote(match["shown"] or match["path"] or "").strip("/")
    if {".", ".."} & {revision, *path.split("/")}:
        raise InputError(f"{quoted(text)} leads out of its repository.")
    # Ollama writes :latest for the usual quantisation.
    quant = "" if match["quant"] == "latest" else match["quant"] or ""
    if quant.lower().endswith(".gguf"):
        quant, path = "", quant
    address = Address(match["repo"].removesuffix(".git"), revision, quant)
    if path.lower().endswith(".gguf") or path.rpartition("/")[2] == "config.json":
        return address._replace(file=path)
    # Any other file stands for the model in its folder, and any other page for the repository.
    if not match["view"]:
        return address
    return address._replace(folder=path if match["view"] == "tree" else path.rpartition("/")[0])
