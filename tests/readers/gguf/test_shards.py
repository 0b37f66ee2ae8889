from itertools import permutations

import pytest

from tests.ggufs import MODELS, saved, write
from tests.tabs import Tab
from turntax.core.errors import InputError
from turntax.readers.intake import Shards, read_file, read_one_file


def split(folder, name="tiny", kind="Q8_0", tensors=10):
    return write(folder / f"{name}.gguf", "llama", *MODELS["llama"], kind=kind, split=tensors)


def test_any_shard_on_disk_stands_for_the_whole(tmp_path):
    assert [read_file(part) for part in split(tmp_path)] == [read_file(saved(tmp_path))] * 3


def test_shards_join_in_any_order_and_may_come_twice(tmp_path):
    whole = read_file(saved(tmp_path))
    for first, second, third in permutations(map(read_one_file, split(tmp_path))):
        shards = Shards()
        assert [shards.add(shard) for shard in (first, second, first)] == [None] * 3
        assert shards.missing == f"This GGUF is split into 3 files, and part {third.number} is still missing."
        assert (shards.add(third), shards.missing) == (whole, "")


def test_the_shards_of_two_quantisations_are_kept_apart(tmp_path):
    large, small, shards = split(tmp_path, "a-Q8_0"), split(tmp_path, "a-Q4_0", "Q4_0"), Shards()
    found = [shards.add(read_one_file(part)) for pair in zip(large, reversed(small), strict=True) for part in pair]
    assert found == [None] * 4 + [read_file(large[0]), read_file(small[0])]


@pytest.mark.parametrize(("tensors", "words"), [(10, "parts 1 and 3 are"), (2, "parts 1, 3, 4, 5, 6 and 9 more are")])
def test_the_missing_parts_are_named(tmp_path, tensors, words):
    shards = Shards()
    shards.add(read_one_file(split(tmp_path, tensors=tensors)[1]))
    assert words in shards.missing


def test_a_sibling_that_is_absent_wrong_or_renamed(tmp_path):
    first, second, third = split(tmp_path)
    third.unlink()
    with pytest.raises(InputError, match=f"Cannot read .*{third.name}"):
        read_file(first)
    third.write_bytes(second.read_bytes())
    with pytest.raises(InputError, match="headers disagree"):
        read_file(first)
    split(tmp_path, "other", tensors=12)[2].replace(third)
    with pytest.raises(InputError, match="not all parts of the same"):
        read_file(first)
    with pytest.raises(InputError, match="part 2 of 3 of a split GGUF"):
        read_file(second.rename(tmp_path / "renamed.gguf"))


def test_a_page_says_what_each_of_two_quantisations_still_lacks(tmp_path):
    tab = Tab("measure.html")
    for part in (split(tmp_path, "a-Q8_0")[0], split(tmp_path, "a-Q4_0", "Q4_0")[1]):
        data = part.read_bytes()
        tab.tasks += 1
        tab.step(step="open", size=len(data), name=part.name)
        tab.step(data, step="slice", name=part.name)
    first, second = (result["text"] for result in tab.session.tasks.results(tab.batch))
    assert "parts 2 and 3 are still missing" in first
    assert "parts 1 and 3 are still missing" in second
