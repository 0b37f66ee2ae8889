import html
import re
from urllib.parse import urlencode

import numpy
import pytest

import turntax
from tests.scenarios import figures_of, flat, labels_of, shown, text_of
from tests.swarms import TWO_SLOTS
from turntax.core.model.decline import Decline
from turntax.core.pages.run.page import RunPage
from turntax.core.pages.swarm.page import SwarmPage
from turntax.core.scenario.opening import parse_link
from turntax.core.scenario.resolve import resolve
from turntax.session.session import Session

ARTICLE = {
    "4": ["108.1", "108.1", "9.10 s", "9.10 s"],
    "8": ["216.2", "216.2", "9.10 s", "9.10 s"],
    "12": ["311.2", "295.6", "9.65 s", "10.37 s"],
    "16": ["311.2", "310.7", "14.20 s", "14.23 s"],
    "24": ["311.2", "311.2", "23.30 s", "23.30 s"],
}


def swarm(link=""):
    return shown(link, "swarm")


def simulated(link):
    session = Session("swarm")
    session.answer({"page": "swarm", "link": link})
    return flat([readout for readout in session.work() if readout][-1])


def test_default_figures():
    figures = {name: value for name, (value, _) in figures_of(swarm()).items()}
    expected = {"recommended": 9, "service": 9.10, "knee": 11.52, "target": 9.21, "ceiling": 311.2}
    expected |= {"throughput_bound": 311.2, "response_bound": 9.65, "throughput": 295.65, "response": 10.37}
    assert {name: figures[name] for name in expected} == pytest.approx(expected, abs=0.005)
    assert figures["response_p95"] is None  # not simulated yet


def test_the_table_is_the_articles():
    rows = re.findall(r'<th scope="row">(\d+).*?</th>(.*?)</tr>', swarm()["regimes"]["html"])
    table = {agents: re.findall(r"<td>(.*?)</td>", cells) for agents, cells in rows}
    assert {agents: table[agents] for agents in ARTICLE} == ARTICLE


def test_the_knee_the_target_and_the_readers_count_are_marked():
    labels = labels_of(swarm(), "throughput")
    assert [labels[text] for text in ("Knee 11.5", "Target 9.2", "Your 12")] == pytest.approx(
        [11.52, 9.21, 12], abs=0.01
    )


def test_kingman_is_set_beside_the_exact_wait():
    assert re.search(r"9 agents.* 3\.34 s.* 0\.06 s", text_of(swarm()["kingman"]))


def test_the_commands_are_the_apis_flags():
    link = "model=llama-3.1-8b&quant=q4_k_m&kvquant=q8_0&device=rtx-4090&T=30&agents=3"
    readout, flags = swarm(link), turntax.swarm(link).flags
    llama, vllm = re.findall(r"<pre data-copied>(.*?)</pre>", readout["commands"]["html"])
    assert llama.split() == ["llama-server", "--model", "Llama-3.1-8B-Q4_K_M.gguf", *flags["llama.cpp"]]
    assert vllm.split()[3:] == flags["vllm"]
    assert "--parallel 3 --ctx-size 211200 --flash-attn on --cache-type-k q8_0" in llama
    assert "Llama 3.1 8B Q4_K_M on RTX 4090" in text_of(readout["subject"])
    assert "upper bound" not in text_of(readout["notes"])


def test_the_headline_includes_waves_or_says_that_they_are_pending():
    link = "think=30&cv=0.3&wave=12&agents=27"
    assert swarm(link)["status"]["pending"]
    assert "pending" in text_of(swarm(link)["finding"])
    finding = text_of(simulated(link)["finding"])
    assert f"a turn takes {turntax.swarm(link).response_mean:.1f} s" in finding
    assert "pending" not in finding


def test_even_turns_are_said_to_lie_between_the_bound_and_the_exact_mean():
    assert "9.65 s to 10.4 s" in text_of(swarm()["finding"])
    assert 9.65 < turntax.swarm(cv=0).response_mean < 10.37


def test_a_limits_answer_stands_in_the_headline():
    assert figures_of(swarm("limit=30"))["recommended"] == (None, "up to 9 agents")
    assert text_of(simulated("limit=30")["headline"]).endswith("p95 stays within 30 s with up to 16")


def test_a_limit_out_of_reach_offers_the_lowest_that_works():
    readout = simulated("limit=20")
    assert re.fullmatch(r"Out of reach no count meets 20 s.* 23\.5 s", text_of(readout["headline"]))
    assert "Without the limit, run 9 agents" in text_of(readout["finding"])
    lowest = re.search(r'data-press="limit" value="(.*?)"', readout["notes"]["html"])[1]
    assert turntax.swarm(limit=lowest).most_agents >= 8


def test_an_embed_shows_what_its_author_saw_until_an_input_changes():
    seen = simulated("think=30&cv=0.3&wave=12&agents=27&limit=18&pin=wave:4")
    address = html.unescape(re.search(r'src="(.*?)"', seen["share-frame"]["value"])[1])
    embed = swarm(address)
    assert not embed["status"]["pending"]
    for tag in ("headline", "finding", "levers", "difference"):
        assert text_of(embed[tag]) == text_of(seen[tag])
    assert "answer" not in embed["open"]["href"]
    assert shown(address, "swarm", edits=[["think", "31"]])["status"]["pending"]
    assert swarm(address.replace("answer=", "answer=x"))["status"]["pending"]


def test_past_the_cliff_the_page_names_the_host_cache_that_removes_it():
    link = urlencode(TWO_SLOTS)
    readout, report = swarm(link), turntax.swarm(link)
    assert (report.recommended, report.cliff, round(report.response)) == (2, 2, 58)
    assert "--cache-ram 26400" in report.notices[0]
    assert report.notices[0] in text_of(readout["notes"])
    assert labels_of(readout, "response")["Caches lost"] == 2.5
    size = re.search(r'data-press="hostcache" value="(.*?)"', readout["notes"]["html"])[1]
    mended = turntax.swarm(link, hostcache=size)
    assert (mended.cliff, mended.flags["llama.cpp"][-2:]) == (4, ["--cache-ram", "26400"])


def test_unified_memory_keeps_no_more_caches_than_its_reserve_holds():
    report = turntax.swarm(model="qwen3-4b", device="m4-16gb", T=1, agents=40)
    cache = (12_000 + 400) * report.inputs["k"] / 1e9
    assert report.cliff == report.source.swarm.slots + int(16 * 2**30 / 3e9 / cache)
    assert "more than the system has free" in report.notices[0]


def test_a_change_that_changes_nothing_is_not_offered():
    assert ["think time" in text_of(swarm(link)["levers"]) for link in ("think=1", "think=0")] == [True, False]


def test_a_model_without_a_machine_is_not_credited_with_the_default_rate():
    assert "Pick a machine to time gpt-oss" in text_of(swarm("model=gpt-oss-120b")["subject"])


def test_a_lost_cache_without_a_prompt_speed_is_said_to_be_unpriced():
    assert "at least" in text_of(swarm("kvmem=100")["finding"])
    assert "cannot be priced" in turntax.swarm(kvmem=100).notices[0]


@pytest.mark.parametrize("link", ["model=qwen3-32b&device=h200", "model=deepseek-v3&device=rtx-4090", "memory=8"])
def test_a_misfit_is_said_in_runs_words(link):
    run, said = RunPage(resolve(parse_link(link)), {}, {}), text_of(swarm(link)["finding"])
    assert said.startswith(run.headline())
    assert said.endswith(run.finding().split(". ")[0].rstrip(".") + ".")
    assert (turntax.swarm(link).recommended, turntax.swarm(link).flags["vllm"]) == (0, [])


@pytest.mark.parametrize(
    "link", ["", "kvmem=20&T=10", "kvmem=10", "model=qwen3-8b&device=rtx-4090&T=10", "model=qwen3-32b&device=h200"]
)
def test_each_lever_does_what_its_card_says(link):
    cards = re.findall(r'<strong>(\d+) agent.*?data-press="try" value="(.*?)"', swarm(link)["levers"]["html"])
    assert cards
    for agents, query in cards:
        tried = shown(link, "swarm", edits=[["try", html.unescape(query)]])
        assert figures_of(tried)["recommended"][0] == int(agents) > 0


@pytest.mark.parametrize("link", ["", "agents=10000", "tokens=1&rate=1000&think=0", "agents=9", "tokens=3000&cv=2"])
def test_a_table_row_has_one_unit(link):
    readout = simulated(link)
    for row in re.findall(r"</th><td>.*?</tr>", readout["tails"]["html"] + readout["regimes"]["html"]):
        assert len(set(re.findall(r"\d (s|ms|µs|min|h|d)\b", row))) == 1


def test_the_capacity_chart_draws_every_tooth_in_its_shape():
    link = "kvmem=40&window=60000&T=1000"
    lines, decline = swarm(link)["chart:capacity:lines"]["data"], Decline(resolve(parse_link(link)).inputs)
    drawn = numpy.interp(range(1, 1001), lines["xs"][0], lines["ys"][0])
    assert decline.run.compactions > 40
    assert drawn == pytest.approx([decline.at_turn(turn)[2] for turn in range(1, 1001)], abs=1)
    assert swarm("kvmem=40&window=60000&T=100000")["chart:capacity:bands"]["data"]["xs"][0][:2] == [25, 100000]


def test_with_kvmem_the_four_inputs_are_derived():
    readout = swarm("kvmem=3.4&W=5.5&k=147000&C0=2400&T=1")
    boxes = {key: readout[f"input:{key}"] for key in ("slots", "tokens", "think")}
    assert {key: (box["value"], box["disabled"]) for key, box in boxes.items()} == {
        "slots": ("8", True),
        "tokens": ("400", True),
        "think": ("3", True),
    }
    assert "5.63 times as productive" in text_of(readout["working"])
    assert "upper bound" in text_of(readout["notes"])


def test_a_context_that_outgrows_the_memory_names_its_turn():
    readout = swarm("kvmem=10")  # 10 GB is 76,293 tokens, which turn 33's 76,000 and its reply pass
    assert figures_of(readout)["recommended"][0] == 0
    assert "Turn 33" in text_of(readout["finding"])
    assert 'value="T=32"' in readout["levers"]["html"]
    assert figures_of(swarm("kvmem=10&T=32"))["recommended"][0] == 1
    assert labels_of(readout, "capacity")["Nothing fits from turn 33"] == 33


@pytest.mark.parametrize(
    ("link", "agents"),
    [("think=0", 8), ("slots=1", 1), ("agents=2", 9), ("kvmem=8&k=0", 10000), ("slots=1&think=0", 1)],
)
def test_edges_give_sensible_advice(link, agents):
    assert figures_of(swarm(link))["recommended"][0] == agents


@pytest.mark.parametrize("link", ["", "tokens=2000", "k=0", "T=1000&F=2"])
@pytest.mark.parametrize("key", ["limit", "kvmem"])
def test_each_optional_input_is_offered_with_a_value_that_works(link, key):
    value = re.search(r'value="(\d+)"', swarm(link)[f"offer-{key}"]["html"])[1]
    readout = shown(link, "swarm", edits=[[key, value]])
    assert readout[f"offer-{key}"]["html"] == readout["notices"]["html"] == ""
    assert figures_of(readout)["knee"][0] > 1


def test_the_exact_curve_keeps_its_bend_among_ten_thousand_agents():
    lines = swarm("agents=10000")["chart:throughput:lines"]["data"]
    assert {9, 11, 13} <= set(lines["xs"][1])


def test_where_nothing_fits_the_stage_shows_how_the_room_runs_out():
    readout = swarm("kvmem=10")
    assert readout["charts"]["data-single"]
    assert 33 in labels_of(readout, "throughput").values()


def test_no_line_breaks_between_a_number_and_its_unit():
    assert "3\u00a0h\u00a010\u00a0min, against 9.1\u00a0s alone" in swarm("agents=10000")["finding"]["html"]


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("kvmem=90&P=900&pin=kvmem:90", "with no prefill"),
        ("W=7&pin=agents:12", "Change an input"),
        ("agents=24&cv=1&pin=agents:16,cv:1", "the advice is the same, and a turn is 9.07 s longer"),
        ("slots=16&pin=slots:8", "the advice is 9 agents more"),
        ("kvmem=90&extra=2:9&pin=kvmem:90", "longer .* with extra = none"),
        ("think=60&agents=40&wave=16&pin=think:60,agents:40", "agents fewer, and a turn is 8.* longer .* wave = 1"),
        ("kvmem=1&pin=kvmem:90", "Here, no agent fits"),
    ],
)
def test_a_comparison_states_the_difference_and_its_cause(link, words):
    assert re.search(words, text_of(simulated(link)["difference"]))


def test_a_comparison_includes_waves_before_the_pin_is_simulated():
    link = "think=30&wave=12&agents=27&pin=think:30,agents:27"
    report = turntax.swarm(link)
    page = SwarmPage(resolve(parse_link(link, "swarm")), {}, {"figures": report.figures})
    assert f"{report.response_mean - report.response:.2f} s longer" in page.comparison()


def test_the_pinned_point_is_drawn():
    dots = swarm("agents=24&pin=agents:16")["chart:response:dots"]["data"]
    assert (dots["x"], dots["y"]) == ([16, 24], pytest.approx([14.23, 23.30], abs=0.005))


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("", "leaves at least a fifth spare"),
        ("slots=1&think=0", "full at 1 agent, and has no room for a second"),
        ("think=0", "each has a slot of its own"),
        ("kvmem=60&k=20000&T=10", "but 31 would double"),
        ("kvmem=8&k=0", "counts no further than 10,000"),
        ("kvmem=1", "Turn 1 does not fit the 1 GB for caches"),
    ],
)
def test_the_finding_gives_the_true_reason(link, reason):
    assert reason in text_of(swarm(link)["finding"])
