"""The document that `opencode export` prints."""

import math
import re
from itertools import pairwise

from turntax.readers.logs.fields import Row, cached_tokens, context_tokens, part, parts, tokens, when, word
from turntax.readers.logs.rows import QUESTIONS, RowReader, latest
from turntax.readers.logs.thread import Thread, Usage, summary_tokens

VERSION = re.compile(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})")
OLD_VERSIONS = (0, 0, 1), (1, 3, 16)  # from the first to before the second, `output` includes the reasoning


def steps(info: Row, content: list[Row]) -> list[tuple[Row, list[Row]]]:
    """Each request of a message, as its counts and its parts. The message's own counts repeat its last step's."""
    ends = [place for place, each in enumerate(content) if each.get("type") == "step-finish"]
    if not ends:
        return [(part(info, "tokens"), content)]
    return [(part(content[end], "tokens"), content[start:end]) for start, end in pairwise([0, *ends])]


def written_at(piece: Row) -> float:
    """When the model finished writing a part. A tool starts as soon as its call is written."""
    times = part(part(piece, "state"), "time") or part(piece, "time")
    keys = ("start", "ran") if piece.get("type") == "tool" else ("end", "completed")
    return latest(when(times, key) for key in keys)


def answered_at(tool: Row) -> float:
    """When a tool ended."""
    return latest((when(part(part(tool, "state"), "time"), "end"), when(part(tool, "time"), "completed")))


class OpenCodeReader(RowReader):
    """A request is a step of an assistant's message. Version 1 has `info` and `parts`; version 2 is flat."""

    name = "OpenCode"
    reasoning_apart = True

    @staticmethod
    def recognises(row: Row) -> bool:
        flat = row.get("type") in ("user", "assistant") and "created" in part(row, "time")
        return flat or ("parts" in row and "role" in part(row, "info"))

    def read_document(self, head: Row, rows: list[Row]) -> None:
        self.subagent = word(part(head, "info"), "parentID")
        if version := VERSION.match(word(part(head, "info"), "version")):
            self.reasoning_apart = not OLD_VERSIONS[0] <= tuple(map(int, version.groups())) < OLD_VERSIONS[1]
        super().read_document(head, rows)

    def usage(self, counts: Row, info: Row) -> Usage:
        """A step's counts. Their total, where there is one, shows whether `output` includes the reasoning."""
        cached, written = cached_tokens(part(counts, "cache"), "read"), tokens(part(counts, "cache"), "write")
        context = context_tokens(counts, "input", cached, written)
        output, reasoning = tokens(counts, "output"), tokens(counts, "reasoning")
        total = tokens(counts, "total")
        is_apart = self.reasoning_apart or reasoning > output or total == context + output + reasoning
        if is_apart and total != context + output:
            output += reasoning
        model = self.model(word(info, "modelID") or word(part(info, "model"), "id"))
        return Usage(context, output, cached, written, 0, model)

    def take(self, row: Row) -> None:
        info, content = part(row, "info") or row, parts(row, "parts") or parts(row, "content")
        thread, role = self.thread(self.subagent), info.get("role") or info.get("type")
        if role == "assistant" or (role != "compaction" and part(info, "tokens")):
            self.take_reply(thread, info, content)
        elif role == "user":
            automatic = [each.get("synthetic") or each.get("auto") for each in content]
            if not (automatic and all(automatic)):  # such as the request for a summary, and the "continue" after it
                thread.received(when(part(info, "time"), "created"), person=True)
        elif role == "compaction" and info.get("status", "completed") == "completed":
            aside = self.usage(part(info, "tokens"), info)
            self.record_aside(word(info, "id"), aside)
            thread.compact(aside.output or summary_tokens(word(info, "summary")))

    def take_reply(self, thread: Thread, info: Row, content: list[Row]) -> None:
        """Record a message's requests. Its `completed` time includes its tools."""
        times = part(info, "time")
        for number, (counts, pieces) in enumerate(steps(info, content)):
            tools = [piece for piece in pieces if piece.get("type") == "tool"]
            ended = latest([when(times, "streamed"), *map(written_at, pieces)])
            if not tools or math.isnan(ended):
                ended = latest((ended, when(times, "completed")))
            name = f"{info['id']} {number}" if word(info, "id") else ""
            self.record(thread, name, self.usage(counts, info), ended)
            if tools:
                asked = any((tool.get("tool") or tool.get("name")) in QUESTIONS for tool in tools)
                thread.received(latest(map(answered_at, tools)), asked)
        if info.get("summary") is True and "error" not in info:
            thread.compact(0.0)  # the summary was this message's output
