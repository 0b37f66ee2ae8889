import html
import json
import re

import pytest

import turntax
from tests.browser.reader import query
from tests.catalog.test_hosted import reply
from tests.engines import on_micropython
from tests.plain_bill import OPUS, billed_total, billed_turns
from tests.readers.logs.writers import claude_result, lines, stamp
from tests.scenarios import figures_of, flat, labels_of, shown, text_of
from turntax.cli import main
from turntax.core.fields import with_defaults
from turntax.core.scenario.parts import sealed


def page(link="", **message):
    return shown(link, "cost", **message)


def value(readout, name="dollars"):
    return figures_of(readout)[name][0]


def test_the_plain_page():
    readout = page()
    figures = figures_of(readout)
    assert text_of(readout["headline"]) == "$2.91 for 80 turns on Claude Opus 5.6"
    assert text_of(readout["finding"]).startswith("Re-reading the context is the largest cost (48.8%)")
    texts = {"dollars_uncached": "$29.76", "dollars_hourly": "$3.42", "dollars_broken": "$37.04"}
    texts |= {"dollars_half_price": "$1.46", "crossover_turns": "after 40 turns"}
    assert {name: figures[name][1] for name in texts} == texts
    assert value(readout, "dollars_half_turns") == pytest.approx(billed_total(with_defaults({"T": 40}), OPUS))
    assert labels_of(readout, "spend")["Re-reading leads after 40 turns"] == pytest.approx(40)
    assert "2 Jan 2027" in text_of(readout["dated"])


def test_the_cheapest_window_is_one_click_away():
    totals = {w: billed_total(with_defaults({"window": w}), OPUS) for w in range(16_000, 172_000, 2000)}
    readout, best = page(), min(totals, key=totals.get)
    assert value(readout, "cheapest_window") == best
    assert f'value="window={best}"' in readout["savings"]["html"]
    tried = page(edits=[["try", f"window={best}"]])
    assert value(tried) == pytest.approx(totals[best])
    assert text_of(tried["difference"]).endswith("less (21%). Pinned: $2.91 with no compaction.")


def test_the_other_models_are_ranked_and_each_is_what_picking_it_gives():
    markup = page("T=160")["rivals"]["html"]
    rows = re.findall(r'data-press="hosted" value="([^"]+)".*?\$([\d.]+)</td>', markup)
    assert len(rows) == 19
    assert [float(total) for _, total in rows] == sorted(float(total) for _, total in rows)
    for key, total in rows:
        assert figures_of(page("T=160", edits=[["hosted", key]]))["dollars"][1] == "$" + total
    assert markup.count("stack refused") == 1  # 330,000 tokens pass only Kimi K2.7's limit


@pytest.mark.parametrize("link", ["", "hosted=gpt-6.2-sol"])
def test_a_written_link_holds_its_prices_and_they_outrank_the_table(link):
    written = query("?" + page(link)["status"]["link"])
    older = written["prices"].partition(";seal:")[0].replace(";out:", ";out:1")  # 20 becomes 120, and 10 becomes 110
    reopened = page(f"{link}&prices={sealed(older, written.get('hosted', ''))}")
    assert value(reopened) == pytest.approx(value(page(link)) + 0.032 * 100)
    assert ";out:1" in reopened["status"]["link"]
    assert text_of(reopened["rivals"]).count("$") == 21  # today's prices of the same model are there to pick


def test_a_visit_to_cost_leaves_the_links_of_other_pages_alone():
    assert "prices" not in page(page("T=7")["status"]["link"])["nav:run"]["href"]


def test_a_plain_link_and_a_written_one_need_no_catalog():
    links = ["", page("hosted=claude-haiku-5-5")["status"]["link"] + "&embed=1"]
    messages = [{"page": "cost", "link": link} for link in links]
    plain, embed = map(flat, on_micropython("from turntax.core.respond import respond", "respond(row)", messages))
    assert (value(plain), value(embed)) == pytest.approx((2.912, 0.35895))
    assert (plain["status"].get("needs_catalog"), embed["status"].get("needs_catalog")) == (True, None)


@pytest.mark.parametrize("text", ["10", "$10", "10,00", "$10.00/MTok", "10 $/M", "10 USD per 1M tokens"])
def test_a_typed_price_overrides_the_list_until_it_is_handed_back(text):
    typed = page(edits=[["price_out", text]])
    assert value(typed) == pytest.approx(2.912 - 0.32)
    assert text_of(typed["headline"]).endswith("at your prices")
    for edit in (["hand-back", "price_out"], ["price_out", ""]):
        assert page(typed["status"]["link"], edits=[edit])["status"]["link"] == page()["status"]["link"]


@pytest.mark.parametrize("text", ["$0.01/1k", "€4", "-1", "$"])
def test_a_price_in_another_unit_is_refused(text):
    with pytest.raises(turntax.InputError, match="price_in"):
        turntax.cost(price_in=text)


def test_an_embeds_reader_can_choose_an_offered_model_and_go_back_to_the_authors():
    authored = page("embed=1&offer=gpt-6.2-sol&price_out=10")["status"]["link"]
    markup = "".join(region.get("html", "") for region in page(authored).values())
    own, offered = (html.unescape(text) for text in re.findall(r'data-press="choose" value="([^"]*)"', markup))
    chosen = page(authored, edits=[["choose", offered]])
    assert value(chosen) == pytest.approx(1.456)
    assert page(chosen["status"]["link"], edits=[["choose", own]])["status"]["link"] == authored


def test_warnings():
    assert "Turn 496 passes the 1,000,000 tokens" in turntax.cost(T=500).notices[0]
    assert "the run costs $37.04" in turntax.cost(R=1, L=400).notices[0]
    assert turntax.cost(R=1, L=400, hosted="gpt-6.2-sol").notices == []
    assert "From turn 96" in text_of(page("hosted=gemini-3.1-pro-preview&T=160")["notes"])


def test_a_local_model_has_no_say():
    report = turntax.cost(model="llama-2-7b", device="rtx-4090", Pc=1000)
    assert (report.dollars, report.notices) == (pytest.approx(2.912), [])


def test_the_worked_lines_add_up():
    working = text_of(page("hosted=claude-haiku-5-5&T=200&hit=0.9&window=130000")["working"])
    lines = re.findall(r"([\d,.]+) tokens × \$([\d.]+)/M \+ ([\d,.]+) tokens × \$([\d.]+)/M = \$([\d.]+\d)", working)
    assert len(lines) == 4
    for line in lines:
        short, cheap, long, dear, total = (float(number.replace(",", "")) for number in line)
        assert (short * cheap + long * dear) / 1e6 == pytest.approx(total, rel=1e-4)


def test_the_table_has_each_turn():
    inputs = with_defaults({"window": 60_000, "hit": 0.9})
    rows = list(turntax.cost(window=60_000, hit=0.9).source.rows())
    assert [row["turn_dollars"] for row in rows] == pytest.approx([each.total() for each in billed_turns(inputs, OPUS)])


def test_the_command_and_the_api_give_the_pages_figures(capsys):
    link = "hosted=gpt-6.2-sol&T=160"
    assert main(["report", "cost.html?" + link, "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)["figures"]
    assert figures == turntax.cost(hosted="GPT-6.2 Sol", T=160).figures == turntax.report(link).figures
    on_page = {name: found for name, (found, _) in figures_of(page(link)).items()}
    assert on_page == pytest.approx({name: found for name, found in figures.items() if found is not None})


def session(model):
    """Five requests a minute apart. Each writes 10,000 tokens for an hour, and outputs 500."""
    rows = []
    for j in range(5):
        rows.append(claude_result(60 * j))
        rows.append(reply(f"m{j}", model, 10_000 * j, 0, 10_000, 500, timestamp=stamp(60 * j + 50)))
    return lines(*rows)


SESSION_DOLLARS = (50 * 3 + 100_000 * 0.3 + 50_000 * 6 + 2500 * 15) / 1e6  # on Claude Sonnet 4.5


def read(tmp_path, model, link=""):
    (tmp_path / "log.jsonl").write_text(session(model))
    return turntax.read(tmp_path / "log.jsonl", link)


def test_a_logs_link_holds_its_bill_its_duration_and_its_model(tmp_path):
    record = read(tmp_path, "claude-sonnet-4-5-20250929", "model=qwen3-8b&device=rtx-4090")
    assert record["dollars"] == pytest.approx(SESSION_DOLLARS)
    readout = page(record["link"])
    assert value(readout) == pytest.approx(SESSION_DOLLARS, rel=0.02)  # its turns are even, so the fit agrees
    assert "Claude Sonnet 4.5 (1-hour writes)" in text_of(readout["headline"])
    changed = page(readout["status"]["link"], edits=[["T", "50"], ["hosted", "gpt-6.2-sol"]])
    assert text_of(changed["headline"]).endswith("on GPT-6.2 Sol")
    expected = [SESSION_DOLLARS, 290, turntax.run(record["link"]).total]
    for each in (readout, changed):
        assert [value(each, name) for name in ("log_dollars", "elapsed", "local_total")] == pytest.approx(expected)


def test_a_log_that_starts_on_a_cached_prompt_is_not_charged_for_writing_it(tmp_path):
    rows = []
    for j in range(5):  # 30,000 tokens are cached from the start, and each request writes 100 more
        rows.append(claude_result(60 * j))
        rows.append(reply(f"m{j}", "claude-sonnet-4-5", 30_000 + 100 * j, 100, 0, 500, timestamp=stamp(60 * j + 50)))
    (tmp_path / "log.jsonl").write_text(lines(*rows))
    report = turntax.cost(turntax.read(tmp_path / "log.jsonl")["link"])
    assert report.dollars == pytest.approx((50 * 3 + 151_000 * 0.3 + 500 * 3.75 + 2500 * 15) / 1e6, rel=0.01)
    assert report.notices == []


def test_a_log_of_an_unknown_model_has_no_bill_and_its_name_stays_private(tmp_path):
    record = read(tmp_path, "secret-finetune")
    readout = page(record["link"])
    assert (record["dollars"], value(readout, "log_dollars"), value(readout, "local_total")) == (None, None, None)
    assert "No list price is known for its 5 requests" in text_of(readout["log"])
    assert "secret" not in json.dumps(readout)
