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
from turntax.readers.logs.csv_log import CsvReader, csv_header
from turntax.readers.logs.fields import Row, parsed, parts
from turntax.readers.logs.gemini import GeminiReader, QwenReader
from turntax.readers.logs.llama_server import ServerReader
from turntax.readers.logs.opencode import OpenCodeReader
from turntax.readers.logs.pi import PiReader
from turntax.readers.logs.rows import RowReader
from turntax.readers.nesting import json_at
from turntax.readers.table import plain_lines

LogReader = RowReader | ServerReader | CsvReader
# Qwen Code's rows look like Claude Code's, so it is asked first.
FORMATS: tuple[type[RowReader], ...] = (
    *(CodexReader, QwenReader, ClaudeReader, PiReader, GeminiReader),
    *(OpenCodeReader, ClineReader, ClinePanelReader, AtifReader),
)
ROW_KINDS = "|".join((*KINDS, *BOOKKEEPING, "user", "assistant", "gemini", "session", "message"))
ROW_CUE = re.compile(f'"type": ?"(?:{ROW_KINDS})"')
SERVER_CUES = re.compile(r"\| task "), re.compile("id_task"), re.compile("eval time")
SAMPLE = 12  # lines of a block that are examined for each cue, so that any text is quick to turn down
OPENING_ROWS = 1000  # of a document, among which a log has to show what it is
LONGEST_FIRST_ROW, LONGEST_LATER_ROW = 1_000_000, 4000  # characters that are worth examining, in a first block or not
TITLE_LINES, TITLE_LENGTH = 200, 100_000  # the lines and the characters above a CSV's header
TABLE_RULE = re.compile(r"\| ?:?---")
STRAY_TIMINGS = 2  # so few requests beside a Markdown table are a remark on a benchmark, and no log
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
    for cue in SERVER_CUES:
        if count := sum(map(ServerReader.recognises, islice(lines_with(cue, block), SAMPLE))):
            votes[ServerReader] = max(votes[ServerReader], count)
    few_timings = ServerReader in votes and block.count("prompt eval time") <= STRAY_TIMINGS
    if few_timings and (len(votes) > 1 or TABLE_RULE.search(block)):
        del votes[ServerReader]
    if not lines_before and (few_timings or votes.total() <= 1):
        headers = filter(None, map(csv_header, plain_lines(block[:TITLE_LENGTH])[:TITLE_LINES]))
        if header := next(headers, None):
            return CsvReader(header)
    return votes.most_common(1)[0][0]() if votes else None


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
    rows = whole_rows(text, opening.end())
    head = parsed(opening[0] + "]}") or {}
    if log := log_of_document(head | {"messages": rows}):
        log.notices.append("The file is cut off or damaged. Only its whole messages were read.")
    return log


def whole_rows(text: str, place: int) -> list[Row]:
    """The rows of a list, from its first on. After damage, reading goes on at the next object that has a format."""
    rows: list[Row] = []
    is_lost, breaks, tried = False, 0, 0
    while breaks < MOST_BREAKS and (start := OBJECT.search(text, place)):
        if not is_lost and LIST_END.match(text, place):
            break
        if (tried := tried + 1) == OPENING_ROWS and not document_format(rows):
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
