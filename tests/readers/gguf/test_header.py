import contextlib
import os
import random
import struct
import tracemalloc

import gguf
import pytest

from tests.ggufs import MODELS, saved, write
from tests.readers.test_intake import fed
from turntax.core.errors import InputError
from turntax.core.model.shape import checked_shape, sizes
from turntax.readers.gguf import HeaderReader
from turntax.readers.gguf.formats import FILE_TYPES, TENSOR_TYPES
from turntax.readers.intake import Intake, Shard, read_file, read_text


def header_bytes(path):
    """A file up to the end of its table of tensors, by the gguf package's reader."""
    last = gguf.GGUFReader(path).tensors[-1].field
    return path.read_bytes()[: last.offset + sum(part.nbytes for part in last.parts)]


def start(tensors=0, keys=1):
    return struct.pack("<4sIQQ", b"GGUF", 3, tensors, keys) + struct.pack("<Q", 1) + b"a"


def test_formats_are_those_of_the_gguf_package():
    sizes = {int(kind): (kind.name.lower(), *size) for kind, size in gguf.GGML_QUANT_SIZES.items()}
    del sizes[gguf.GGMLQuantizationType.Q8_1]  # only ever a step of arithmetic
    assert sizes.items() <= TENSOR_TYPES.items()
    names = {int(kind): kind.name.partition("_")[2].lower().removesuffix("_moe") for kind in gguf.LlamaFileType}
    del names[gguf.LlamaFileType.GUESSED]
    assert names.items() <= FILE_TYPES.items()


@pytest.mark.parametrize("step", [1, 7, 4096])
def test_keys_and_tensors_are_those_that_the_gguf_package_reads(tmp_path, step):
    path = saved(tmp_path, "gemma4", {"tokenizer.chat_template": "x" * 5000, "scale": 0.5}, words=1500, kind="Q4_0")
    data, reader, theirs = header_bytes(path), HeaderReader(), gguf.GGUFReader(path)
    for at in range(0, len(data), step):
        assert reader.next_slice
        reader.feed(data[at : at + step])
    keys, tensors = reader.finish()
    assert [(each.name, each.dimensions, each.size) for each in tensors] == [
        (each.name, tuple(each.shape), each.n_bytes) for each in theirs.tensors
    ]
    long = {"tokenizer.chat_template", "tokenizer.ggml.tokens", "tokenizer.ggml.token_type"}
    assert {key: list(value) if type(value) is tuple else value for key, value in keys.items()} == {
        key: None if key in long else field.contents() for key, field in theirs.fields.items() if "GGUF." not in key
    }


def test_a_60_gb_file_is_read_no_further_than_its_header_and_is_not_held(tmp_path):
    path = saved(tmp_path, keys={"tokenizer.huggingface.json": "x" * 40_000_000})
    os.truncate(path, 60 * 10**9)
    intake = Intake(60 * 10**9)
    tracemalloc.start()
    with path.open("rb") as file:
        while intake.next_slice:
            intake.feed(file.read(intake.next_slice))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (intake.seen < 50e6, peak < 30e6) == (True, True)
    assert intake.finish() == read_file(saved(tmp_path))


def test_a_header_cut_anywhere_is_refused(tmp_path):
    data = header_bytes(saved(tmp_path, words=20))
    for end in [*range(4, 100), *range(100, len(data), 13), len(data) - 1]:
        with pytest.raises(InputError, match="ends within its header"):
            fed(data[:end])
    assert fed(data) == read_file(saved(tmp_path))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"GGUF\1\0\0\0" + bytes(16), "version 1"),
        (b"GGUF\0\0\0\3" + bytes(16), "big-endian"),
        (start(tensors=2**60), "tensors, and the limit"),
        (start(keys=2**60), "keys, and the limit"),
        (start() + struct.pack("<IQ", 8, 2**63), "longer than the limit"),
        (start() + struct.pack("<IIQ", 9, 4, 2**40), "longer than the limit"),
        (start() + struct.pack("<IIQ", 9, 8, 2**40), "strings, and the limit"),
        (start() + struct.pack("<IIQQ", 9, 8, 2, 2**64 - 1), "longer than the limit"),
        (start() + struct.pack("<IIQ", 9, 9, 1), "unknown type 9"),
        (start(keys=2) + bytes(99), "no readable name"),
        (start(keys=2) + struct.pack("<IBQ1s", 0, 0, 1, b"a"), "appears twice"),
        (start(1, 0) + struct.pack("<I", 2**31), "dimensions, and the limit"),
        (start(1, 0) + struct.pack("<IQIQ", 1, 32, 139, 0), "type 139, which is not known"),
        (start(1, 0) + struct.pack("<IQIQ", 1, 33, 8, 0), "impossible shape"),
        (start(1, 0) + struct.pack("<IQIQ", 1, 32, 8, 64), "does not start where"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_impossible_claim_is_refused_without_waiting_for_more(data, cause):
    with pytest.raises(InputError, match=cause):
        HeaderReader().feed(data)


@pytest.mark.parametrize("architecture", MODELS)
def test_a_corrupt_header_gives_a_model_or_one_plain_line(tmp_path, architecture):
    split = 20 if architecture == "llama" else 0
    data = header_bytes(write(tmp_path / "tiny.gguf", architecture, *MODELS[architecture], words=9, split=split)[0])
    chance, refusals = random.Random(architecture), []
    for _ in range(150):
        at = chance.randrange(4, chance.choice([1200, len(data)]))
        patch = chance.choice([b"\0", b"\1", b"\xff" * 4, bytes(4), b"\xff" * 8, chance.randbytes(1)])
        try:
            model = fed(data[:at] + patch + data[at + len(patch) :])
            assert isinstance(model, Shard) or sizes(checked_shape(model.shape()), "q4_k_m")["W"] > 0
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 75
    assert all(text.isprintable() and len(text) < 500 and "link" not in text for text in refusals)


def test_no_damage_to_the_table_of_tensors_makes_the_model_larger(tmp_path):
    path = saved(tmp_path)
    data, stored = path.read_bytes(), read_file(path).inputs()["stored"]
    end = len(header_bytes(path))
    for at in range(end - 120, end):
        with contextlib.suppress(InputError):
            assert fed(data[:at] + b"\x22" + data[at + 1 :]).inputs()["stored"] <= stored


def test_text_that_starts_with_the_word_is_text():
    text = "GGUF speeds\ncontext,tokens/s\n0,50\n8000,40\n"
    assert fed(text.encode()) == read_text(text)
