"""The snippets and the image, as any engine writes them."""

import re
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.engines import on_both, on_cpython
from tests.scenarios import figures_of, flat, shown, text_of
from turntax.core.registry import NAMES

SETUP = "from turntax.core.respond import respond"
SITE = "https://example.org/a_(b)/"
PICK = "model=qwen3.6-27b&device=rtx-4090&T=20"
TITLE = '<b>"x"</b> {{% y %}} [gallery] *z*'


def readouts(evaluate, *pages_and_links):
    rows = [{"page": page, "link": link, "address": SITE, "image": "svg"} for page, link in pages_and_links]
    return [flat(readout) for readout in evaluate(SETUP, "respond(row)", rows)]


@on_both
def test_the_snippets_keep_a_title_as_text(evaluate):
    (readout,) = readouts(evaluate, ("run", "W=7&embed=1&title=" + quote(TITLE)))
    link, frame, markdown = (readout["share-" + name]["value"] for name in ("link", "frame", "markdown"))
    assert link.startswith(SITE + "index.html?W=7&")
    assert "embed" not in link
    assert not re.search(r"<b|\{|\[", frame)
    iframe = ElementTree.fromstring(frame.split("\n")[0].replace(" data-turntax", ""))
    assert (iframe.get("title"), iframe.get("src")) == (TITLE, link + "&embed=1")
    anchor, image, _ = MarkdownIt().parseInline(markdown)[0].children
    assert anchor.attrs["href"] == link.replace("(b)", "%28b%29")
    assert image.attrs["src"] == "turntax-run.png"
    assert image.content.startswith("16 min 37 s")


def image_lines(readout):
    return [node.text for node in ElementTree.fromstring(readout["status"]["download"]["text"]).findall("{*}text")]


def exports(link, page="run"):
    """The words of the image, and those of the Markdown."""
    (readout,) = readouts(on_cpython, (page, link))
    alt = MarkdownIt().parseInline(readout["share-markdown"]["value"])[0].children[1]
    return " ".join(image_lines(readout)), "".join(token.content for token in alt.children)


@on_both
def test_each_pages_image_has_its_title_and_an_address_without_presentation(evaluate):
    answers = readouts(evaluate, *[(page, "T=9&think=9&title=Our+box&show=none&parts=chart") for page in NAMES])
    for readout in answers:
        if readout["status"].get("download"):  # a page that needs the catalog has none in a bare preview
            lines = image_lines(readout)
            assert lines[0] == "Our box"
            assert not re.search("title=|show=|parts=", "".join(lines))
    assert "T=9" in "".join(image_lines(answers[0])).partition(SITE)[2]


@pytest.mark.parametrize("page", NAMES)
def test_no_caption_is_a_list_of_symbols(page):
    for words in exports("W=7&N=800&think=9", page):
        assert " = " not in words


def test_a_floor_says_so_and_tells_its_run_in_words():
    for words in exports("W=7&N=800"):
        assert "at best: a floor" in words
        assert "80 turns as its context grows from 12,000 to 170,000 tokens, with a 7 GB model" in words
        assert "Output per turn: 800 tokens." in words
        assert "Weights read per token" not in words


def test_an_estimate_keeps_its_range():
    figures = figures_of(shown(PICK))
    for words in exports(PICK):
        assert f"an estimate: likely {figures['total_low'][1]} to {figures['total_high'][1]}" in words
        assert "on RTX 4090" in words


@pytest.mark.parametrize("page", ["run", "compare", "swarm", "measure"])
def test_an_export_names_the_model(page):
    for words in exports(PICK, page):
        assert "Qwen3.6 27B" in words


def test_a_ranking_keeps_the_winners_range():
    for words in exports(PICK, "compare"):
        assert re.search(r"an estimate: likely [\d.]+ (\w+ )?to [\d.]+ min", words)


def test_an_export_does_not_say_its_verdict_twice():
    for words in exports("title=Our+box&W=8&k=131072&points=0:10ms;16000:20ms;32000:30ms", "measure"):
        assert words.count("Two bandwidths") == 1


def test_an_address_is_printed_whole_or_not_at_all():
    image, _ = exports(f"{PICK}&pin=model:qwen3-32b,device:dgx-spark")
    assert "example.org" not in image
    assert image.endswith("Made with turntax")


def test_a_comparison_names_both_sides_and_the_one_that_does_not_fit():
    link = f"{PICK}&pin=model:qwen3-32b,device:rtx-3090,T:20"
    readout = shown(link)
    for words in (*exports(link), text_of(readout["difference"])):
        assert re.search(r"This run \(Qwen3.6 27B \S+ on RTX 4090\) fits", words)
        assert re.search(r"The pinned run, with Qwen3 32B \S+ on RTX 3090, does not fit", words)


@pytest.mark.parametrize(
    ("page", "link", "offered", "left_out"),
    [
        ("run", "P=900&show=budget", {"W", "P", "budget"}, {"window"}),
        ("swarm", "limit=20", {"think", "limit"}, {"W", "kvmem"}),
        ("swarm", "kvmem=10", {"agents", "kvmem", "W"}, {"think", "slots"}),
    ],
)
def test_an_author_is_offered_the_inputs_that_have_a_say(page, link, offered, left_out):
    (readout,) = readouts(on_cpython, (page, link))
    assert {key for key in offered | left_out if not readout["offer:" + key]["hidden"]} == offered
