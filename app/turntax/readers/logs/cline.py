"""Cline's two formats. Roo Code and Kilo Code write the older one too."""

import re
from collections import defaultdict
from contextlib import suppress

from turntax.analysis.trace import UNKNOWN
from turntax.readers.logs.fields import Row, cached_tokens, context_tokens, parsed, part, parts, tokens, when, word
from turntax.readers.logs.rows import QUESTIONS, RowReader
from turntax.readers.logs.thread import Usage, summary_tokens

# After these the run stands still until a person acts. The second kind is written only when they do.
ASKS = ("followup", "plan_mode_respond", "completion_result", "api_req_failed", "mistake_limit_reached")
ANSWERS = ("task", "user_feedback", "resume_task", "resume_completed_task")
SUMS = ("subagent_usage", "deleted_api_reqs")  # each holds the totals of requests that have no message
COUNTS = re.compile(r'\A\{.*"tokensIn":')  # in the text of a request, whatever has become of its kind
SURE = 2  # requests with cache reads that show how a provider counts them


def details(row: Row) -> Row:
    """The JSON in a message's text. Raises ValueError where it is damaged."""
    if (found := parsed(word(row, "text") or "{}")) is None:
        raise ValueError("text")
    return found


def provider_of(row: Row) -> str:
    """The provider that served a message, if it says."""
    return word(part(row, "modelInfo"), "providerId")


def usage_of(counts: Row, keys: tuple[str, str, str, str], inclusive: bool, model: int) -> Usage:
    """The counts under the keys for input, output, reads and writes. Input smaller than the last two excludes them."""
    context, cached, written = tokens(counts, keys[0]), cached_tokens(counts, keys[2]), tokens(counts, keys[3])
    if not inclusive or context < max(cached, 0) + written:
        context = context_tokens(counts, keys[0], cached, written)
    return Usage(context, tokens(counts, keys[1]), cached, written, 0, model)


class ClineReader(RowReader):
    """`<id>.messages.json`: a request is an assistant's message with `metrics`."""

    name = "Cline"
    asked = False

    @staticmethod
    def recognises(row: Row) -> bool:
        return row.get("role") == "assistant" and "inputTokens" in part(row, "metrics")

    def read_document(self, head: Row, rows: list[Row]) -> None:
        self.subagent = "subagent" if head.get("agent") in ("subagent", "teammate") else ""
        super().read_document(head, rows)

    def take(self, row: Row) -> None:
        thread, content = self.thread(self.subagent), parts(row, "content")
        if row.get("role") == "assistant" or part(row, "metrics"):
            keys = "inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens"
            usage = usage_of(part(row, "metrics"), keys, True, self.model(word(part(row, "modelInfo"), "id")))
            self.record(thread, word(row, "id"), usage, when(row, "ts"))
            self.asked = any(block.get("name") in QUESTIONS for block in content)
        elif row.get("role") == "user":
            results = any(block.get("type") == "tool_result" for block in content)
            thread.received(when(row, "ts"), self.asked or not results)


class ClinePanelReader(RowReader):
    """`ui_messages.json`: a request is an `api_req_started` message.

    A message has only the time at which it began, so the model's time and the tools' cannot be told apart.
    """

    name = "Cline"

    def __init__(self) -> None:
        super().__init__()
        self.inclusive: set[str] = set()  # the providers whose `tokensIn` includes the cache's tokens
        self.deleted: object = None  # the range of messages that truncation has dropped

    @staticmethod
    def recognises(row: Row) -> bool:
        return row.get("type") in ("say", "ask") and "ts" in row

    def read_document(self, head: Row, rows: list[Row]) -> None:
        """First find how each provider counts: Roo changed its way, and Cline's OpenAI-compatible one differs."""
        could_include: defaultdict[str, list[bool]] = defaultdict(list)
        for row in rows:
            with suppress(ValueError):
                counts = details(row) if row.get("say") == "api_req_started" else {}
                if "apiProtocol" in counts:
                    self.name = "Roo Code"
                if cache := tokens(counts, "cacheReads") + tokens(counts, "cacheWrites"):
                    could_include[provider_of(row)].append(tokens(counts, "tokensIn") >= cache)
        for provider, fits in could_include.items():
            if all(fits) and (len(fits) >= SURE or provider == "openai" or self.name == "Roo Code"):
                self.inclusive.add(provider)
        super().read_document(head, rows)

    def usage(self, row: Row) -> Usage:
        """The counts in a message's text."""
        model = self.model(word(part(row, "modelInfo"), "modelId"))
        keys = "tokensIn", "tokensOut", "cacheReads", "cacheWrites"
        return usage_of(details(row), keys, provider_of(row) in self.inclusive, model)

    def take(self, row: Row) -> None:
        thread, kind, time = self.thread(), row.get("say") or row.get("ask"), when(row, "ts")
        if kind == "api_req_started" or (kind not in SUMS and COUNTS.search(word(row, "text"))):
            waited = thread.person or not thread.requests
            thread.received(time if waited else UNKNOWN, waited)
            self.record(thread, str(row.get("ts", "")), self.usage(row), time)
        elif kind in SUMS:
            self.record_aside("", self.usage(row))
        elif thread.requests and not thread.person and kind not in ANSWERS:
            thread.lasted_until(time)
        if kind in ANSWERS or row.get("ask") in ASKS:
            thread.received(time, person=True)
        self.take_compaction(row, kind)

    def take_compaction(self, row: Row, kind: object) -> None:
        """Mark the request that a compaction shortened. Its message may stand before or after that request's."""
        deleted = row.get("conversationHistoryDeletedRange") or self.deleted
        if kind == "condense_context" and "contextCondense" in row:
            summary = summary_tokens(word(part(row, "contextCondense"), "summary"))
        elif kind == "compaction" and details(row).get("status") == "completed":
            summary = UNKNOWN
        elif kind == "sliding_window_truncation" or deleted != self.deleted:
            summary = 0.0
        else:
            return
        self.deleted, requests = deleted, self.thread().requests
        if len(requests) > 1 and requests[-1].context < requests[-2].context:
            requests[-1] = requests[-1]._replace(compacted=True, summary=summary)
        else:
            self.thread().compact(summary)
