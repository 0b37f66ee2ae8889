import re

import pytest

from tests.scenarios import figures_of, labels_of, shown, text_of
from tests.tabs import Tab

PUBLISHED = {
    "total": (1277.10208, "21 min 17 s"),
    "itl_first": (0.01946608, "19.5 ms"),
    "itl_last": (0.0453528, "45.4 ms"),
    "rate_first": (51.371, "51.4 tokens/s"),
    "decode_first": (7.786432, "7.79 s"),
    "turn_first": (10.786432, "10.8 s"),
    "turn_last": (21.14112, "21.1 s"),
    "growth_share": (0.324318, "32.4%"),
    "crossover_turns": (47.4058, "after 47.4 turns"),
    "crossover_tokens": (106811.5, "at 106,812 tokens"),
    "half_weights": (997.10208, "16 min 37 s"),
    "half_turns": (533.69344, "8 min 54 s"),
}


def test_default_figures():
    expected = {name: (pytest.approx(value, rel=1e-5), text) for name, (value, text) in PUBLISHED.items()}
    assert figures_of(shown()) == expected


@pytest.mark.parametrize(("limit", "turns"), [(100, 0), (30_000, 10), (250_000, 120)])
def test_a_pinned_run_is_drawn_only_as_far_as_it_fits(limit, turns):
    readout = shown(f"pin=T:5000,maxctx:{limit}")
    seconds = sum(3 + 400 * (14 + (12_000 + 2000 * turn) * 131072e-9) / 800 for turn in range(turns))
    dots = readout["chart:clock:dots"]["data"]
    assert (dots["x"][0], dots["y"][0]) == (turns, pytest.approx(seconds))
    assert readout["chart:clock:x"]["end"] == max(turns, 80)
    assert readout["chart:clock:y"]["end"] < 1.1 * max(seconds, PUBLISHED["total"][0])
    assert any("does not fit" in label for label in labels_of(readout, "clock"))


def test_the_stack_and_both_levers_end_at_their_figures():
    readout = shown()
    tops = [max(ys) for ys in readout["chart:clock:bands"]["data"]["ys"]]
    assert tops == pytest.approx([240, 800, 862.91456, 1277.10208])
    assert readout["chart:clock:lines"]["data"]["ys"][0][-1] == pytest.approx(997.10208)
    dots = readout["chart:clock:dots"]["data"]
    assert (dots["x"], dots["y"]) == ([40], [pytest.approx(533.69344)])
    assert labels_of(readout, "clock")["Cache overtakes weights after 47.4 turns"] == pytest.approx(47.4058, abs=1e-4)


@pytest.mark.parametrize(
    ("link", "turns", "words"),
    [
        ("C0=200000", 0, "from the first turn"),
        ("D=100", 948.115, "beyond this run: after 948.1 turns, at 106,812 tokens"),
        ("D=0", None, "never, as the context does not grow"),
        ("k=0", None, "never, as the cache does not grow"),
        ("window=60000", None, "never, as compaction keeps the context under 106,812 tokens"),
    ],
)
def test_each_crossover_has_its_words_and_leaves_the_axis_alone(link, turns, words):
    readout = shown(link)
    assert words in text_of(readout["table"])
    assert figures_of(readout)["crossover_turns"][0] == pytest.approx(turns, abs=1e-3)
    assert readout["chart:clock:x"]["end"] == 80


@pytest.mark.parametrize(
    ("link", "largest"),
    [
        ("", "Reading the weights"),
        ("L=60", "Waiting for tools"),
        ("T=500", "Context growth"),
        ("P=50", "Prompt processing"),
    ],
)
def test_the_finding_names_the_largest_cost(link, largest):
    assert largest in text_of(shown(link)["finding"]).partition(" is the largest")[0]


@pytest.mark.parametrize(("link", "winner", "turns"), [("T=81", 1, "41 turns"), ("T=1", 0, "1 turn")])
def test_the_winning_lever_is_marked_and_an_odd_half_rounds_up(link, winner, turns):
    cards = shown(link)["levers"]["html"].split('<div class="card')[1:]
    assert ["wins" in card for card in cards] == [place == winner for place in (0, 1)]
    assert f">{turns}:" in cards[1]


@pytest.mark.parametrize(
    ("link", "said"), [("", True), ("T=500", True), ("D=0", False), ("window=50000", False), ("k=5000", False)]
)
def test_the_finding_dwells_on_growth_only_where_it_matters(link, said):
    assert bool(re.search("square of the turns|twice the turns quadruple", text_of(shown(link)["finding"]))) == said


def test_a_run_that_cannot_happen_has_no_time_in_its_headline():
    readout = shown("memory=24&reserve=1")  # 9 GB is 68,664 tokens, which turn 30's 70,000 passes
    assert text_of(readout["headline"]) == "Turn 30 does not fit"
    assert "68,664 tokens" in text_of(readout["finding"])
    assert figures_of(readout)["total"][0] == pytest.approx(1277.10208)
    assert text_of(readout["levers"]).startswith("Compact at 66,000 tokens")


@pytest.mark.parametrize(("given", "after"), [("", 15), ("&kvmem=10", 10), ("&kvmem=off", None)])
def test_the_swarm_gets_what_the_weights_leave_unless_the_reader_set_its_memory(given, after):
    assert Tab("index.html?memory=24" + given).edit(W=9).go("swarm").values.get("kvmem") == after


@pytest.mark.parametrize(
    ("link", "basis", "pattern"),
    [
        ("", "floor", r"21 min 17 s for 80 turns, at best: a floor"),
        (
            "model=qwen3.6-35b-a3b&device=rtx-5090",
            "estimate",
            r"\d\.?\d? min for 80 turns, an estimate: likely .* to .* min",
        ),
        ("points=0:17.5ms;100000:33.884ms", "measured", r"21 min 17 s for 80 turns, as measured"),
    ],
)
def test_the_headline_says_what_it_rests_on(link, basis, pattern):
    headline = shown(link)["headline"]
    assert (headline["data-basis"], bool(re.fullmatch(pattern, text_of(headline)))) == (basis, True)


def test_an_estimate_lies_within_its_range_and_above_the_references_floor():
    figures = {name: value for name, (value, _) in figures_of(shown("model=qwen3-8b&device=rtx-4090&T=9")).items()}
    inputs = Tab("index.html?model=qwen3-8b&device=rtx-4090").values
    floor = sum(3 + 400 * (inputs["W"] + (12000 + 2000 * j) * inputs["k"] / 1e9) / 1008 for j in range(9))
    assert figures["floor"] == pytest.approx(floor)
    assert floor < figures["total_low"] < figures["total"] < figures["total_high"]
    assert figures["rate_low"] < figures["rate_first"] < figures["rate_high"]


def test_a_pick_shows_its_memory_its_commands_and_what_was_published_of_it():
    readout = shown("model=gpt-oss-120b&device=dgx-spark&T=20")
    assert "fits" in text_of(readout["memory"])
    assert "llama-server --model gpt-oss-120B-MXFP4.gguf --parallel 1 --ctx-size 50432" in text_of(readout["commands"])
    assert re.search(r'Published for this set-up: decode [\d.]+ tokens/s.*href="https://', readout["notes"]["html"])


def test_offloaded_weights_are_a_band_of_their_own():
    assert "Weights in RAM" in labels_of(shown("model=qwen3.6-35b-a3b&device=rx-9070-xt"), "clock")


def test_where_no_one_change_makes_the_run_fit_a_format_and_compaction_together_do():
    link = "W=19.5&k=262144&stored=20&memory=25.77&reserve=1.7&wbits=4.9&kbits=16"  # room for 15,525 tokens
    best = re.search(r'<tbody>(.*?)data-press="try" value="([^"]*)"', shown(link)["ranking"]["html"])
    assert re.search(r"ache at q8_0, compact at [\d,]+ tokens<small>makes the run fit", best[1])
    tried = shown(link, edits=[["try", best[2].replace("&amp;", "&")]])
    assert "misfit_turn" not in figures_of(tried)
    assert "kvquant=q8_0" in tried["status"]["link"]


def test_a_calibrated_run_says_so_and_caps_the_byte_levers():
    readout = shown("depth=32768")
    assert "Calibrated" in text_of(readout["notes"])
    assert "Not measured" in labels_of(readout, "clock")
    assert ["at most" in card for card in readout["levers"]["html"].split("</div>")[:2]] == [True, False]


def test_a_pin_names_a_missing_feature_once():
    assert text_of(shown("draft=3&accept=0.6&draft_cost=0.1&pin=T:80")["difference"]).endswith("with no speculation.")


def test_a_pin_draws_both_runs_and_states_the_difference():
    readout = shown("W=7&pin=W:14")
    assert "4 min 40 s shorter (21.9%)" in text_of(readout["difference"])
    assert pytest.approx(1277.10208) in [ys[-1] for ys in readout["chart:clock:lines"]["data"]["ys"]]


def test_the_best_window_is_pending_until_it_is_solved():
    assert "data-pending" in shown()["compaction"]["html"]
    assert figures_of(Tab("index.html").shown)["best_window"] == (66000, "66,000 tokens")


def test_a_drag_draws_as_many_points_for_any_number_of_turns():
    sizes = {len(shown(f"T={turns}", brief=True)["chart:clock:bands"]["data"]["xs"][0]) for turns in (1000, 100000)}
    assert len(sizes) == 1
