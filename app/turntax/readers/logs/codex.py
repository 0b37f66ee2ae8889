"""Codex CLI's rollout files."""

import re

from turntax.analysis.trace import UNKNOWN, Request
from turntax.core.text.formats import counted
from turntax.readers.logs.fields import Row, cached_tokens, part, tokens, when, word
from turntax.readers.logs.rows import QUESTIONS, RowReader
from turntax.readers.logs.thread import Usage, summary_tokens

KINDS = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
PROMPTS = ("user_message", "task_started", "turn_started")
COPY_SECONDS = 1.0  # a fork copies its parent's rows within this time
UUID7 = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}(?=-7)")  # its first 48 bits are a time
# Rows that carry the bulk of a file, and of which only the time and the kind matter.
BULKY = re.compile(
    r'\{"timestamp": ?"([^"]{0,40})", ?(?:"ordinal": ?\d+, ?)?"type": ?"(response_item|event_msg)", ?"payload": ?\{'
    r'"type": ?"(\w{1,40}_call|\w{1,40}_output|reasoning|agent_\w{1,40}|\w{1,40}_end|item_completed)"'
    r'(?!.{0,80}"request_user_input")'
)


def birth(name: str) -> str:
    """The part of a version 7 UUID that sorts by time; empty for any other name."""
    return found[0] if (found := UUID7.match(name)) else ""


class CodexReader(RowReader):
    """A request is a `token_count` event with a new cumulative total."""

    name = "Codex CLI"

    def __init__(self) -> None:
        super().__init__()
        self.current = self.thread("")
        self.gap: Request | None = None  # set while the model writes a request that is not yet counted
        self.asked = False  # the model's last tool call was a question to a person
        self.totals: set[str] = set()
        self.session = self.parent = ""
        self.forked, self.inherited = UNKNOWN, False
        self.copied = 0
        self.items_first = False  # this version writes a request's items before its count
        self.uncounted: Row = {}  # the usage of a call that no count has reported yet
        self.in_use = 0  # the model of the turn

    @staticmethod
    def recognises(row: Row) -> bool:
        return row.get("type") in KINDS and bool(part(row, "payload"))

    def skim(self, line: str) -> Row | None:
        if head := BULKY.match(line):
            return {"timestamp": head[1], "type": head[2], "payload": {"type": head[3]}}
        return None

    def take(self, row: Row) -> None:
        payload, time = part(row, "payload"), when(row, "timestamp")
        outer, kind = row.get("type"), word(payload, "type")
        if outer == "turn_context":
            self.in_use = self.model(word(payload, "model"))
        if outer == "session_meta":
            self.take_session(payload, time)
        elif self.parent and (turn := birth(word(payload, "turn_id"))):
            self.inherited = turn < birth(self.session)
        info = part(payload, "info")
        is_count = "last_token_usage" in info
        if self.inherited or time <= self.forked + COPY_SECONDS:
            if is_count and self.is_new(info, time):
                self.copied += 1
        elif is_count:
            self.take_count(info, time)
        elif outer == "token_usage_record":
            self.uncounted = part(payload, "usage")
        elif outer == "compacted" or kind == "context_compacted":
            self.take_compaction(word(payload, "message"))
        elif outer == "response_item":
            self.take_item(payload, kind, time)
        elif kind in PROMPTS:
            self.gap = None  # an interrupted request is never counted
            self.current.received(time, person=True)

    def take_session(self, payload: Row, time: float) -> None:
        """Start a session, unless this is the parent's header that a fork has copied."""
        name, source = word(payload, "id"), part(payload, "source")
        if self.parent and (name in (self.parent, self.session) or time <= self.forked + COPY_SECONDS):
            return
        spawn = part(part(source, "subagent"), "thread_spawn")
        self.session, self.parent = name, word(payload, "forked_from_id") or word(spawn, "parent_thread_id")
        self.forked, self.inherited = time if self.parent else UNKNOWN, False
        self.current, self.gap = self.thread(name if "subagent" in source else ""), None

    def take_item(self, payload: Row, kind: str, time: float) -> None:
        """Note a tool's result, a person's message or the model's output."""
        thread, role = self.current, payload.get("role")
        if kind.endswith("_output"):
            thread.received(time, person=self.asked)
        elif role == "user" and not thread.tools:  # after a tool, it is the harness that writes in this role
            thread.received(time, person=True)
        elif role == "assistant" or kind == "reasoning" or kind.endswith("_call"):
            self.asked = payload.get("name") in QUESTIONS
            # Old versions write a request's items after its count, when no new request can have begun.
            begun = thread.tools or thread.person or thread.compacted or not thread.requests
            if self.gap or self.items_first or begun:
                self.gap = self.gap or thread.upcoming()
                thread.wrote(time)

    def is_new(self, info: Row, time: float) -> bool:
        """Whether a count is a request not seen before. Rate-limit updates repeat one; estimates have no input."""
        last, total = part(info, "last_token_usage"), part(info, "total_token_usage")
        key = f"{last.get('input_tokens')} {total.get('input_tokens', time)} {total.get('output_tokens')}"
        if key in self.totals:
            return False
        if not tokens(last, "input_tokens"):
            if tokens(last, "output_tokens"):
                self.left_out.add(key)
            return False
        self.totals.add(key)
        return True

    def usage(self, counts: Row) -> Usage:
        """A call's counts. The cache's tokens are part of its input, and reasoning is part of its output."""
        cached, written = cached_tokens(counts, "cached_input_tokens"), tokens(counts, "cache_write_input_tokens")
        return Usage(tokens(counts, "input_tokens"), tokens(counts, "output_tokens"), cached, written, 0, self.in_use)

    def take_count(self, info: Row, time: float) -> None:
        """Record a request."""
        if not self.is_new(info, time):
            return
        thread, usage = self.current, self.usage(part(info, "last_token_usage"))
        if not thread.requests:
            self.items_first = bool(self.gap)
        thread.add(self.gap or thread.upcoming(), usage)
        if not self.gap:
            thread.wrote(time)
        thread.ends_at(thread.written)
        self.gap, self.uncounted = None, {}

    def take_compaction(self, summary: str) -> None:
        """Mark the next request, however often the compaction is reported."""
        thread, length = self.current, summary_tokens(summary)
        thread.compacted, self.gap = True, None
        if self.uncounted:
            usage, self.uncounted = self.usage(self.uncounted), {}
            self.record_aside("", usage)
            thread.summary = usage.output
        elif summary and thread.requests:
            # The call that wrote the summary may be the last request, whose output is already counted.
            logged = not (thread.tools or thread.person) and thread.requests[-1].output > length / 2
            thread.summary = 0.0 if logged else length

    def notices(self) -> list[str]:
        copied = f"Left out {counted(self.copied, 'request')} that this fork copied from its parent."
        return super().notices() + ([copied] if self.copied else [])
