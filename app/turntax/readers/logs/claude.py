"""Claude Code's session files and its stream-json output."""

import re
from collections import defaultdict
from statistics import median

from turntax.analysis.trace import AgentLog, Requests
from turntax.readers.logs.fields import Row, cached_tokens, context_tokens, part, parts, tokens, when, word
from turntax.readers.logs.rows import QUESTIONS, RowReader
from turntax.readers.logs.thread import Thread, Usage, share, summary_tokens

BOOKKEEPING = ("file-history-snapshot", "queue-operation", "permission-mode", "last-prompt", "ai-title")
PROGRESS = re.compile(r'\{[^{]{0,400}"type":"progress"')  # these repeat a subagent's whole conversation
NEEDED = re.compile(r'"(?:user|assistant|usage|compact_boundary|result)"')  # a row without one of these is not parsed
PLACEHOLDER = 40  # a reply's count at its start is below this; a whole tool call's is above
UNCOUNTED = "The log holds placeholders for the output tokens of some or all requests. They are left out."

Place = tuple[Requests, int]


def blocks(message: Row) -> list[Row]:
    """A message's content blocks; plain text is one block."""
    content = message.get("content")
    return parts(message, "content") if type(content) is list else [{"text": content}]


def subagent_of(row: Row) -> str:
    """The name of the subagent that a row belongs to; empty for the main context."""
    if row.get("isSidechain") is True:
        return word(row, "agentId") or "sidechain"
    return word(row, "parent_tool_use_id")


def usage_of(usage: Row, model: int = 0) -> Usage:
    """The counts in a message's `usage`, whose `input_tokens` leave out what the cache read or wrote."""
    cached, written = cached_tokens(usage, "cache_read_input_tokens"), tokens(usage, "cache_creation_input_tokens")
    for_an_hour = min(tokens(part(usage, "cache_creation"), "ephemeral_1h_input_tokens"), written)
    context = context_tokens(usage, "input_tokens", cached, written)
    return Usage(context, tokens(usage, "output_tokens"), cached, written - for_an_hour, for_an_hour, model)


def model_total(counts: Row, model: int) -> Usage:
    """One model's counts in a result's `modelUsage`, which covers the whole session and its subagents."""
    read, written = tokens(counts, "cacheReadInputTokens"), tokens(counts, "cacheCreationInputTokens")
    context = tokens(counts, "inputTokens") + read + written
    return Usage(context, tokens(counts, "outputTokens"), read, written, 0, model)


def spread(total: int, places: list[Place]) -> None:
    """Give some requests equal shares of a total of output tokens."""
    for number, (requests, place) in enumerate(places):
        requests[place] = requests[place]._replace(output=share(total, len(places), number))


class ClaudeReader(RowReader):
    """A request is the `assistant` rows that share a message id.

    A row without a `stop_reason` may hold its reply's output count from when the reply began. The stream output has
    only such rows, and gives the true totals in its `result` rows.
    """

    name = "Claude Code"

    def __init__(self) -> None:
        super().__init__()
        self.questions: set[str] = set()  # the ids of the tool calls that a person answers
        self.boundaries: set[str] = set()  # the ids of the compactions, which a resumed session writes again
        self.stopped: set[Thread] = set()  # the threads with a row from a reply's end
        self.totalled = self.totalled_context = self.totalled_output = 0  # the main requests that results cover
        self.model_totals: dict[tuple[str, int], Usage] = {}  # by session and model
        self.last_counts: tuple[Row, str] | None = None  # the `usage` and the model that gave `last_usage`
        self.last_usage = Usage(0, 0, -1)
        self.averaged = self.uncounted = False

    @staticmethod
    def recognises(row: Row) -> bool:
        kind = word(row, "type")
        return (
            kind in BOOKKEEPING
            or "isSidechain" in row
            or (kind in ("user", "assistant") and bool(part(row, "message")))
        )

    def skim(self, line: str) -> Row | None:
        return {} if PROGRESS.match(line) or not NEEDED.search(line) else None

    def take(self, row: Row) -> None:
        kind = row.get("type")
        if kind == "assistant" or part(part(row, "message"), "usage"):
            self.take_output(row, self.thread(subagent_of(row)))
        elif kind == "user":
            self.take_input(row, self.thread(subagent_of(row)))
        elif kind == "result":
            self.take_result(row)
        elif row.get("subtype") == "compact_boundary" and word(row, "uuid") not in self.boundaries:
            self.thread(subagent_of(row)).compacted = True
            if name := word(row, "uuid"):
                self.boundaries.add(name)

    def take_output(self, row: Row, thread: Thread) -> None:
        """Start a request, or complete one whose earlier rows held partial usage."""
        message = part(row, "message")
        name, model = word(message, "id") or word(row, "requestId") or word(row, "uuid"), word(message, "model")
        if "<synthetic>" in (name, model):
            return
        usage = part(message, "usage")
        if usage.get("speed") == "fast" and "isSidechain" in row:  # a stream's totals go by the plain name
            model += "-fast"
        if (usage, model) != self.last_counts:  # a reply has a row for each block, mostly with the same counts
            self.last_usage = usage_of(usage, self.model(model))
            self.last_counts = usage, model
        self.record(thread, name, self.last_usage, when(row, "timestamp"))
        if message.get("stop_reason", "") is not None:
            self.stopped.add(thread)
        for block in parts(message, "content"):
            if block.get("name") in QUESTIONS:
                self.questions.add(word(block, "id"))

    def take_input(self, row: Row, thread: Thread) -> None:
        """Note a tool's result, a person's message or a compaction's summary."""
        content = blocks(part(row, "message"))
        calls = [word(block, "tool_use_id") for block in content if block.get("type") == "tool_result"]
        if row.get("isCompactSummary"):
            thread.summary = summary_tokens("".join(word(block, "text") for block in content))
        elif calls or not row.get("isMeta"):
            thread.received(when(row, "timestamp"), not calls or not self.questions.isdisjoint(calls))

    def take_result(self, row: Row) -> None:
        """Share a result's output among the main requests since the last result, unless they already add up to it."""
        for name in (by_model := part(row, "modelUsage")):
            model = self.model(name.partition("[")[0])  # such as "[1m]", which the messages leave out
            self.model_totals[word(row, "session_id"), model] = model_total(part(by_model, name), model)
        requests, total = self.thread().requests, usage_of(part(row, "usage"))
        places = range(self.totalled, len(requests))
        if not (total.output and places):
            return
        self.totalled_context += sum(requests[place].context for place in places)
        is_cumulative = total.context == self.totalled_context  # it covers the earlier results' requests too
        output = total.output - self.totalled_output if is_cumulative else total.output
        if output > 1.1 * sum(requests[place].output for place in places):
            spread(output, [(requests, place) for place in places])
            self.averaged = True
        self.totalled, self.totalled_output = len(requests), self.totalled_output + output

    def placeholders(self, thread: Thread) -> range:
        """The places of a thread's requests whose output is still a placeholder."""
        first = 0 if thread.subagent else self.totalled
        outputs = () if thread in self.stopped else thread.requests.column("output")[first:]
        return range(first, len(thread.requests)) if outputs and median(outputs) < PLACEHOLDER else range(0)

    def replace_placeholders(self) -> None:
        """Give them what is left of their model's total, or else nothing."""
        left: defaultdict[int, int] = defaultdict(int)
        for total in self.model_totals.values():
            left[total.model] += total.output
        waiting: defaultdict[int, list[Place]] = defaultdict(list)
        seen = set()
        for thread in self.threads.values():
            unknown, requests = self.placeholders(thread), thread.requests
            for place, (model, output) in enumerate(zip(*map(requests.column, ("model", "output")), strict=True)):
                seen.add(model)
                if place in unknown:
                    waiting[model].append((requests, place))
                else:
                    left[model] -= output
        for model, places in waiting.items():
            spread(max(left[model], 0), places)
            self.uncounted |= left[model] <= 0
        for total in self.model_totals.values():
            if seen and total.model not in seen:  # a small model's side jobs have no rows of their own
                self.record_aside("", total)

    def notices(self) -> list[str]:
        return super().notices() + ([UNCOUNTED] if self.uncounted else [])

    def finish(self) -> AgentLog | None:
        self.replace_placeholders()
        if log := super().finish():
            log.output_is_mean = self.averaged
        return log
