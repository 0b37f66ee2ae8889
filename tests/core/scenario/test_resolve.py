"""What follows from a link, and where each input comes from."""

from urllib.parse import parse_qsl, urlencode

import pytest

import turntax
from tests.scenarios import shown
from tests.tabs import Tab
from turntax.catalog import compiled
from turntax.core.scenario import catalog

PICK = "model=qwen3.5-27b&quant=q4_k_m&device=rtx-4090&T=20"


def test_names_alone_are_filled_from_the_catalog_however_they_are_spelled():
    picked = turntax.run(model="qwen3.6-27b", device="rtx-3090", quant="q4_k_m")
    assert picked.basis == "estimate"
    for link in ("?model=qwen3.6-27b&device=rtx-3090&quant=q4_k_m", "?model=Qwen3.6+27B&device=RTX+3090&quant=Q4_K_M"):
        assert turntax.run(link).figures == picked.figures


def test_the_preview_asks_for_the_catalog_only_where_a_name_has_no_numbers(monkeypatch):
    written = turntax.run(PICK).link
    monkeypatch.setattr(catalog, "_rows_of", None)
    assert shown(PICK)["status"] == {"id": 1, "needs_catalog": True}
    assert "link" in shown(written)["status"]
    catalog.provide_json(compiled.catalog_json().decode())
    assert "link" in shown(PICK)["status"]


def test_a_written_link_outlasts_a_refitted_catalog(monkeypatch):
    report = turntax.run(PICK)
    monkeypatch.setattr(catalog, "_rows_of", lambda section: [])
    assert turntax.run(report.link) == report


@pytest.mark.parametrize("cut", [3, 40, 300])
def test_a_link_that_was_cut_short_is_filled_in_again(cut):
    report = turntax.run(PICK)
    assert turntax.run(report.link[:-cut]).figures == report.figures


def test_a_name_edited_by_hand_gets_its_own_numbers():
    pairs = dict(parse_qsl(turntax.run(PICK).link.partition("?")[2])) | {"model": "qwen3-8b"}
    assert turntax.run("?" + urlencode(pairs)).figures == turntax.run(PICK, model="qwen3-8b").figures


@pytest.mark.parametrize("link", ["model=nosuch", "device=nosuch", "workload=nosuch"])
def test_a_name_that_nothing_can_fill_is_not_passed_off_as_the_answer(link):
    page = Tab("index.html?" + link)
    assert ("nosuch" in page.notices[0], "nosuch" in page.text("chosen") + page.text("subject")) == (True, False)


def test_a_format_that_does_not_exist_is_named():
    assert "q9" in Tab("index.html?model=qwen3-8b&quant=q9&T=5").notices[0]


def test_each_input_says_where_it_came_from_and_a_typed_one_can_be_handed_back():
    page = Tab("index.html?" + PICK).edit(pp=2000)
    words = {key: page.shown["origin:" + key]["text"] for key in ("W", "memory", "B", "P", "C0", "T")}
    assert list(words.values()) == ["model", "machine", "estimate", "measured", "default", "yours ↺"]
    before = page.link
    assert page.edit(W=9, B=500, P="off").shown["origin:W"]["aria-label"] == "W is yours. Use the model’s value"
    assert page.make([["hand-back", key] for key in ("W", "B", "P")]).figures == Tab("index.html?" + before).figures


def test_the_fit_is_judged_on_a_typed_w():
    page = Tab("index.html?" + PICK).edit(W=67, T=40, offload=0)
    assert (page.values["stored"] >= 67, page.figures["misfit_turn"]) == (True, 1)
    assert "weights leave" not in page.text("ranking")


def test_retyping_the_old_w_undoes_half_the_weights():
    page = Tab("index.html?" + PICK)
    first = page.values
    assert page.press("ranking:rest", "Half the weights").values["stored"] == pytest.approx(first["stored"] / 2)
    assert page.edit(W=first["W"]).values == pytest.approx(first)


def test_a_typed_cache_memory_is_held_to_the_picked_cards():
    page = Tab("swarm.html?T=10").edit(kvmem=90).edit(device="rtx-4090")
    assert page.values["kvmem"] == pytest.approx(22.5 * 2**30 / 1e9 - 14, abs=0.01)
    assert any("kvmem = 90 GB is more" in notice for notice in page.notices)


def test_a_cleared_cache_memory_stays_cleared():
    page = Tab("swarm.html?" + PICK)
    assert "kvmem" in page.values
    assert "kvmem" not in page.edit(kvmem="").go("run").go("swarm").values


@pytest.mark.parametrize("link", [PICK, "P=900&Pc=9000&cold=1&hit=0.9"])
@pytest.mark.parametrize("text", ["off", " OFF", ""])
def test_prefill_turns_off_with_its_dependent_terms_and_no_notice(link, text):
    page = Tab("index.html?" + link).edit(P=text).reload()
    assert ({"P", "Pc", "cold"} & page.values.keys(), page.notices) == (set(), [])
    assert {"Pc", "cold"} <= page.edit(P=500).values.keys()


def test_pins_and_an_embeds_inputs_belong_to_their_page():
    run = Tab("index.html?W=7").make([["pin-current", ""], ["show:D", "1"], ["W", "9"]])
    swarm = run.go("swarm")
    assert [key for key in ("agents", "think", "D") if swarm.shown["show:" + key]["checked"]] == ["agents", "think"]
    assert not swarm.shown["compare"]["data-pinned"]
    back = swarm.make([["pin-current", ""], ["think", "9"]]).go("measure").go("run")
    assert ("W = 7 GB" in back.text("difference").replace("\u00a0", " "), back.shown["show:D"]["checked"]) == (
        True,
        True,
    )
    assert back.go("swarm").shown["compare"]["data-pinned"]


def test_a_pin_keeps_its_own_model_and_machine_without_repeating_shared_numbers():
    page = Tab("index.html?" + PICK)
    total, length = page.figures["total"], len(page.link)
    assert len(page.make([["pin-current", ""]]).link) < length + 250
    pinned = page.edit(model="qwen3-8b", device="dgx-spark").reload().session.page().other
    assert pinned.total == pytest.approx(total)
    assert "Qwen3.5 27B Q4_K_M on RTX 4090" in page.text("difference")


def test_the_readers_rates_correct_the_estimate_and_keep_its_slopes():
    before, after = (turntax.run(PICK, C0=0, **own) for own in ({}, {"tg": 30, "pp": 1500}))
    assert (after.rate_first, after.prefill_first, after.basis) == (pytest.approx(30), pytest.approx(1500), "measured")
    assert after.itl_last - after.itl_first == pytest.approx(before.itl_last - before.itl_first)
    assert after.inputs["P"] * after.inputs["Pc"] == pytest.approx(before.inputs["P"] * before.inputs["Pc"])


@pytest.mark.parametrize(("written", "typed"), [("", {"tg": 30}), ("&tg=30", {})])
def test_a_rate_is_of_the_format_that_was_in_view(written, typed):
    own = turntax.run("model=qwen3.5-27b&device=rtx-4090&T=20&C0=0" + written, **typed)
    smaller = turntax.run(own.link, quant="q3_k_m")
    assert 30 < smaller.rate_first < 30 * own.inputs["W"] / smaller.inputs["W"]


def test_as_few_layers_are_offloaded_as_fit_unless_the_reader_says():
    pick = {"model": "qwen3.6-35b-a3b", "device": "rx-9070-xt"}
    auto = turntax.run(**pick)
    fewer = turntax.run(**pick, offload=auto.offloaded - 1)
    assert (auto.offloaded > 0, auto.misfit_turn, fewer.misfit_turn is None) == (True, None, False)
    assert turntax.run(**pick, T=2).offloaded < auto.offloaded
    assert turntax.run(**pick, cards=2).offloaded == 0


def test_the_hosts_memory_can_run_out():
    small, large = (
        turntax.run(model="glm-4.7", device="rtx-4090", T=5, host=host) for host in (None, "ddr5-4800-12ch-384gb")
    )
    assert (small.misfit_turn, large.misfit_turn) == (1, None)
