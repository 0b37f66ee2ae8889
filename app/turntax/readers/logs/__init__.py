"""Readers of agent logs, one module for each format. Each keeps only numbers and the models' names.

`log_reader` is the entry for logs that are read line by line, and `log_of_document` for whole JSON documents.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from turntax.analysis.trace import AgentLog
from turntax.readers.logs.atif import AtifReader
from turntax.readers.logs.claude import BOOKKEEPING, ClaudeReader
from turntax.readers.logs.cline import ClinePanelReader, ClineReader
from turntax.readers.logs.codex import KINDS, CodexReader
from turntax.readers.logs.csv_log import CsvReader, first_csv_header
from turntax.readers.logs.fields import Row, parsed, parts
from turntax.readers.logs.gemini import GeminiReader, QwenReader
from turntax.readers.logs.llama_server import ServerReader
from turntax.readers.logs.opencode import OpenCodeReader
from turntax.readers.logs.pi import PiReader
from turntax.readers.logs.rows import RowReader
from turntax.readers.nesting import json_at

LogReader = RowReader | ServerReader | CsvReader
# Qwen Code's rows look like Claude Code's, so it is asked first.
FORMATS: tuple[type[RowReader], ...] = (
    *(CodexReader, QwenReader, ClaudeReader, PiReader, GeminiReader),
    *(OpenCodeReader, ClineReader, ClinePanelReader, AtifReader),
)
ROW_KINDS = "|".join((*KINDS, *BOOKKEEPING, "user", "assistant", "gemini", "session", "message"))
ROW_CUE = re.compile(f'"type": ?"(?:{ROW_KINDS})"')
SERVER_CUES = re.compile(r"\| task "), re.compile("id_task"), re.compile("eval time")
SAMPLE = 12  # lines of a block that are examined for each cue, which keeps a refusal quick
OPENING_ROWS = 1000  # the first rows of a document, which decide its format
OPENING_OBJECTS = 30  # the same for objects that are in no list
LONGEST_FIRST_ROW, LONGEST_LATER_ROW = 1_000_000, 4000  # characters that are worth examining, in a first block or not
TABLE_RULE = re.compile(r"\| ?:?---")
STRAY_TIMINGS = 2  # up to so many server requests beside a table or another log were pasted along with it
ROW_LIST = re.compile(r'\[|\{.{0,200000}?"(?:messages|steps)": ?\[', re.DOTALL)
OBJECT, LIST_END = re.compile(r'\{\s*+"'), re.compile(r"\s*+\]")
MOST_BREAKS = 20  # in one document


def lines_with(cue: re.Pattern[str], block: str) -> Iterator[str]:
    """The lines of a block that hold a cue."""
    end = 0
    while found := cue.search(block, end):
        end = block.find("\n", found.end()) + 1 or len(block)
        yield block[block.rfind("\n", 0, found.start()) + 1 : end].strip(" \t\n\ufeff")


def formats_of(rows: Iterable[Row]) -> Iterator[type[RowReader]]:
    """The format of each row that has one."""
    return filter(None, (next((each for each in FORMATS if each.recognises(row)), None) for row in rows))


def log_reader(block: str, lines_before: int) -> LogReader | None:
    """A reader for the log that some whole lines belong to. They vote, so that a stray one does not decide."""
    longest = LONGEST_LATER_ROW if lines_before else LONGEST_FIRST_ROW
    lines = islice(lines_with(ROW_CUE, block), SAMPLE)
    rows = (parsed(line) or {} for line in lines if line.startswith("{") and len(line) < longest)
    votes: Counter[type[RowReader] | type[ServerReader]] = Counter(formats_of(rows))
    server_votes = max(sum(map(ServerReader.recognises, islice(lines_with(cue, block), SAMPLE))) for cue in SERVER_CUES)
    few_timings = server_votes and block.count("prompt eval time") <= STRAY_TIMINGS
    timings_are_stray = few_timings and (votes or TABLE_RULE.search(block))
    if server_votes and not timings_are_stray:
        votes[ServerReader] = server_votes
    may_be_csv = not lines_before and (few_timings or votes.total() <= 1)
    if may_be_csv and (header := first_csv_header(block)):
        return CsvReader(header)
    if not votes:
        return None
    reader_class, _ = votes.most_common(1)[0]
    return reader_class()


def head_and_rows(document: object) -> tuple[Row, list[Row]]:
    """The object around a document's list of rows, and those rows. The list may also stand alone."""
    head = document if isinstance(document, dict) else {"messages": document}
    return head, parts(head, "messages") or parts(head, "steps")


def document_format(document: object) -> type[RowReader] | None:
    """The format that most of a document's first rows have, if any."""
    _, rows = head_and_rows(document)
    votes = Counter(islice(formats_of(rows[:OPENING_ROWS]), SAMPLE))
    return votes.most_common(1)[0][0] if votes else None


def log_of_document(document: object) -> AgentLog | None:
    """The log that a whole JSON document holds, if any."""
    if not (reader_class := document_format(document)):
        return None
    reader = reader_class()
    reader.read_document(*head_and_rows(document))
    return reader.finish()


def log_of_broken_document(text: str, start: int) -> AgentLog | None:
    """The log in the whole rows of a JSON document that is cut off or damaged, if any."""
    if not (opening := ROW_LIST.match(text, start)):
        return None
    rows = whole_rows(text, opening.end(), OPENING_ROWS)
    head = parsed(opening[0] + "]}") or {}
    if log := log_of_document(head | {"messages": rows}):
        log.notices.append("The file is cut off or damaged. Only its whole messages were read.")
    return log


def log_of_objects(text: str, start: int) -> AgentLog | None:
    """The log in several JSON objects in a row, if any: they are its rows, as `jq` prints them, or one is all of it."""
    objects = whole_rows(text, start, OPENING_OBJECTS)
    return next(filter(None, map(log_of_document, [objects, *objects])), None)


def whole_rows(text: str, place: int, opening: int) -> list[Row]:
    """The objects from a place to the end of their list, or only the first `opening` if those have no format.

    After damage, reading goes on at the next object that has one.
    """
    rows: list[Row] = []
    is_lost, breaks, tried = False, 0, 0
    while breaks < MOST_BREAKS and (start := OBJECT.search(text, place)):
        if not is_lost and LIST_END.match(text, place):
            break
        if (tried := tried + 1) == opening and not document_format(rows):
            break
        try:
            row, place = json_at(text, start.start())
        except ValueError:
            is_lost, breaks, place = True, breaks + 1, start.end()
        else:
            is_lost = is_lost and not any(formats_of([row]))
            if not is_lost:
                rows.append(row)
    return rows
