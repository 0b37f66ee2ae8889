import csv
import json
import math
import random
import re

import pytest

from tests.engines import SAMPLES, needs_samples
from tests.readers.logs import agents
from tests.readers.logs.agents import DOCUMENTS, LINES, TEXTS, TURNS, millis, pi_entry, said
from tests.readers.logs.writers import claude_session, claude_user, codex_count, lines, server_log, server_task, stamp
from turntax.analysis.workload import workload
from turntax.core.errors import InputError
from turntax.readers.intake import read_file, read_text


def read(document):
    return read_text(json.dumps(document))


@needs_samples
def test_real_logs_have_their_counts():
    folder = SAMPLES / "agent-logs"
    rows = list(csv.DictReader((folder / "INDEX.tsv").read_text().splitlines(), delimiter="\t"))
    keys = "requests", "context_first", "context_last", "output_tokens"
    found = [[getattr(read_file(folder / row["file"]), key) for key in keys] for row in rows]
    assert rows
    assert found == [[int(row[key]) for key in keys] for row in rows]


@pytest.mark.parametrize("name", TEXTS)
def test_one_run_reads_the_same_in_every_format(name):
    log = read_text(TEXTS[name])
    assert (log.format, log.notices, log.elapsed()) == (name.partition(",")[0], [], 22)
    assert list(log.billed) == [("model", turn.fresh, turn.read, 0, 0, turn.output) for turn in TURNS]
    load = workload(log)
    untimed = name == "ATIF" or "panel" in name
    assert (load.inputs.get("L"), load.person_gaps) == (None if untimed else 4, (1, 91))
    assert "private" not in repr(log)


@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.parametrize("line", ["Exporting session: 1\n", '{"level": "warn"}\n'])
def test_a_document_may_be_indented_and_follow_another_line(name, line):
    assert read_text(line + json.dumps(DOCUMENTS[name], indent=2)) == read_text(TEXTS[name])


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_cut_off_keeps_its_whole_requests(name):
    text = TEXTS[name]
    log = read_text(text[: text.rindex("2400" if "2400" in text else "700")])
    assert log.requests >= 3
    assert list(log.billed)[:3] == list(read_text(text).billed)[:3]
    assert "cut" in log.notices[0]


@pytest.mark.parametrize("name", LINES)
def test_rows_written_twice_count_once(name):
    assert list(read_text(LINES[name] * 2).billed) == list(read_text(LINES[name]).billed)


@pytest.mark.parametrize("text", [*LINES.values(), claude_session(4), "context,output\n9,1\n9,1\n9,1\n9,1\n"])
@pytest.mark.parametrize(
    "stray", [lines(pi_entry(0, "user")), lines(claude_user(0)), server_log(server_task("terse", 0, 0, 900, 0, 9))]
)
def test_a_stray_part_of_another_log_does_not_choose_the_reader(text, stray):
    assert read_text(stray + text).requests == 4


def test_a_damaged_message_costs_only_itself():
    for document in (agents.opencode(), agents.cline(), agents.atif(), agents.cline_panel()):
        for indent in (None, 2):
            text = json.dumps(document, indent=indent)
            at = text.index("500")  # within the second request
            log = read_text(text[:at] + '"?' + text[at:])
            assert [request.context for request in log.main] == [1000, 1700, 2400]
            assert "damaged" in log.notices[0]


RUNS = TEXTS | {
    "Claude Code": claude_session(4),
    "Codex CLI": lines(*(codex_count(j, 900 * j, 900 + j, 9, 800) for j in range(4))),
}
INPUT = re.compile(r'("(?:input|input_tokens|inputTokens|tokensIn\\|prompt_tokens|promptTokenCount)": ?)\d+')


@pytest.mark.parametrize("name", RUNS)
def test_a_request_without_an_input_count_is_left_out_and_counted(name):
    last = [*INPUT.finditer(RUNS[name])][-1][0]
    if name == "Claude Code":  # each of its requests has the same three uncached tokens
        text = INPUT.sub(r"\1null", RUNS[name], count=1)
    else:
        text = RUNS[name].replace(last, INPUT.sub(r"\1null", last))
    log = read_text(text)
    assert (log.requests, log.notices) == (3, ["Left out 1 request that failed or had no input count."])


@pytest.mark.parametrize("name", RUNS)
def test_a_request_whose_role_is_mangled_is_known_by_its_counts(name):
    roles = [*re.finditer(r'(?<=: )"agent"|"(assistant|gemini|api_req_started|token_count)"', RUNS[name])]
    text = RUNS[name][: roles[-1].start()] + '"?"' + RUNS[name][roles[-1].end() :]
    assert list(read_text(text).billed) == list(read_text(RUNS[name]).billed)


@pytest.mark.parametrize("write", [agents.opencode, agents.cline, agents.atif, agents.pi, agents.gemini])
def test_zeros_from_a_server_that_reports_no_cache_are_not_misses(write):
    log = read(write(turns=[turn._replace(read=0) for turn in TURNS]))
    assert [request.cached for request in log.main] == [0, -1, -1, -1]
    assert ("hit" in workload(log).missing, "hit=0" in log.notices[0]) == (True, True)


def test_a_cache_that_is_written_and_never_read_did_miss():
    assert workload(read_text(claude_session(4))).inputs["hit"] == 0


def test_a_line_that_lost_its_start_is_counted():
    first, second, *rest = claude_session(4).splitlines(keepends=True)
    log = read_text("".join([first, second[9:], *rest]))
    assert (log.requests, log.notices) == (3, ["Skipped 1 cut-off or damaged line."])


def mutated(value, chance):
    if chance.random() < 0.03:
        return chance.choice([None, -1, 1e400, 10**400, "x", "", [], [1], {}, {"x": []}, True, 0.5])
    if isinstance(value, dict):
        return {key: mutated(each, chance) for key, each in value.items()}
    return [mutated(each, chance) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("name", TEXTS)
def test_values_of_any_type_give_a_log_or_a_refusal(name):
    chance, read_logs = random.Random(name), 0
    rows = [json.loads(line) for line in TEXTS[name].splitlines()]
    for _ in range(60):
        try:
            log = read_text(lines(*(mutated(row, chance) for row in rows)))
        except InputError:
            continue
        read_logs += 1
        assert all(map(math.isfinite, [*workload(log).inputs.values(), log.elapsed() or 0]))
        assert all(min(each[1:]) >= 0 for each in log.billed)
    assert read_logs > 40


def test_pi_bills_its_summaries_and_skips_requests_that_failed():
    rows = agents.pi()
    usage = {"input": 100, "output": 300, "cacheWrite": 900, "cacheWrite1h": 400}
    compaction = {"type": "compaction", "id": "c", "timestamp": stamp(50), "summary": "x", "usage": usage}
    rows[5:5] = [pi_entry(10, "assistant", model="model", usage={"input": 0}), compaction]
    log = read_text(lines(*rows))
    assert (log.requests, log.main[2].compacted, log.main[2].summary) == (4, True, 300)
    assert list(log.billed)[-1] == ("model", 100, 0, 500, 400, 300)


def test_opencodes_summary_is_a_request_and_the_prompts_around_it_are_no_persons():
    document = agents.opencode()
    document["messages"][2]["info"]["summary"] = True
    document["messages"][3]["parts"] = [{"type": "text", "synthetic": True}]
    request = read(document).main[2]
    assert (request.compacted, request.summary, request.person) == (True, 0, False)


def test_opencodes_steps_in_one_message_are_requests():
    document = agents.opencode()
    second = document["messages"].pop(2)
    second["parts"][0] = {"type": "text", "time": {"end": millis(9)}}
    document["messages"][1]["parts"] += second["parts"]
    document["messages"][1]["info"]["time"]["completed"] = millis(9)
    assert read(document) == read(agents.opencode())


def test_opencodes_total_outranks_the_version_that_began_the_session():
    document = agents.opencode("1.1.13")
    for message, turn in zip((each for each in document["messages"] if "id" in each["info"]), TURNS, strict=True):
        message["info"]["tokens"]["total"] = turn.context + turn.output
    assert read(document).output_tokens == 260


@pytest.mark.parametrize("place", [6, 7], ids=["before its request", "after it"])
@pytest.mark.parametrize(
    ("mark", "summary"),
    [
        (said(100, "condense_context", contextCondense={"summary": "word" * 50}), 50),
        (said(100, "sliding_window_truncation"), 0),
        (said(100, "text", conversationHistoryDeletedRange=[2, 9]), 0),
    ],
)
def test_a_panels_compaction_marks_the_request_that_it_shortened(place, mark, summary):
    rows = agents.cline_panel()
    rows[6]["text"] = json.dumps({"tokensIn": 1400, "tokensOut": 70})
    rows.insert(place, mark)
    assert [(each.context, each.summary) for each in read(rows).main if each.compacted] == [(1400, summary)]


@pytest.mark.parametrize("spelling", [str, lambda time: time / 1000], ids=["text", "seconds"])
def test_other_spellings_of_unix_time(spelling):
    assert read([row | {"ts": spelling(row["ts"])} for row in agents.cline_panel()]).elapsed() == 22


def test_a_panel_bills_its_subagents_totals():
    usage = said(113, "subagent_usage", text=json.dumps({"tokensIn": 9, "tokensOut": 500, "cacheReads": 7000}))
    log = read([*agents.cline_panel(), usage | {"modelInfo": {"modelId": "model"}}])
    assert (log.requests, list(log.billed)[-1]) == (4, ("model", 9, 7000, 0, 0, 500))


def test_atif_skips_copies_splits_merged_calls_and_keeps_subagents_apart():
    document = agents.atif() | {"subagent_trajectories": [agents.atif(), agents.atif()]}
    document["steps"][1]["is_copied_context"] = True
    document["steps"][5]["llm_call_count"] = 3
    document["steps"][3]["extra"] = {"context_management": {"type": "compaction"}}
    log = read(document)
    assert [request.context for request in log.main] == [1500, 1700, 800, 800, 800]
    assert (log.output_tokens, log.subagent_requests, log.main[1].compacted) == (210, 8, True)


@pytest.mark.parametrize("times", [lambda step: None, lambda step: stamp(step * 1e-5)])
def test_no_times_or_those_of_a_conversion_give_no_duration(times):
    document = agents.atif()
    for step in document["steps"]:
        step["timestamp"] = times(step["step_id"])
    assert read(document).elapsed() is None


@pytest.mark.parametrize(
    "document",
    [
        agents.opencode() | {"info": {"parentID": "p"}},
        agents.cline() | {"agent": "subagent"},
        {"sessionId": "s", "kind": "subagent", "messages": agents.gemini()},
    ],
)
def test_a_subagents_own_file_says_so(document):
    assert read(document).notices == ["This is a subagent's log."]
