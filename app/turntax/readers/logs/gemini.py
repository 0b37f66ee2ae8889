"""The chat files of Gemini CLI, and of its fork Qwen Code."""

from turntax.analysis.trace import UNKNOWN
from turntax.readers.logs.claude import subagent_of
from turntax.readers.logs.fields import Row, cached_tokens, part, parts, tokens, when, word
from turntax.readers.logs.rows import QUESTIONS, RowReader, latest
from turntax.readers.logs.thread import Usage


def is_from_person(content: list[Row]) -> bool:
    """Whether a message to the model is a person's own, or their answer to a tool's question."""
    tools = [word(part(each, "functionResponse"), "name") for each in content if "functionResponse" in each]
    return not tools or any(tool in QUESTIONS for tool in tools)


class GeminiReader(RowReader):
    """A request is a `gemini` message, which is written again each time that it gains its counts or a tool's result."""

    name = "Gemini CLI"

    @staticmethod
    def recognises(row: Row) -> bool:
        kind = row.get("type")
        return kind == "gemini" or (kind == "user" and row.keys() >= {"id", "timestamp", "content"})

    def skim(self, line: str) -> Row | None:
        return {} if line.startswith('{"$set"') else None  # these repeat the whole history

    def read_document(self, head: Row, rows: list[Row]) -> None:
        super().read_document(head, [head, *rows])

    def take(self, row: Row) -> None:
        if "sessionId" in row and "type" not in row:
            self.subagent = word(row, "sessionId") if row.get("kind") == "subagent" else ""
        thread, time = self.thread(self.subagent), when(row, "timestamp")
        if row.get("type") == "gemini" or part(row, "tokens"):
            counts, model = part(row, "tokens"), self.model(word(row, "model"))
            output = tokens(counts, "output") + tokens(counts, "thoughts")
            usage = Usage(tokens(counts, "input"), output, cached_tokens(counts, "cached"), model=model)
            self.record(thread, word(row, "id"), usage, time)
            if calls := parts(row, "toolCalls"):
                # Old versions write a reply without text only when its tools have ended, which hides the wait.
                done = latest(when(call, "timestamp") for call in calls)
                asked = any(call.get("name") in QUESTIONS for call in calls)
                thread.received(done if done > thread.written else UNKNOWN, asked)
        elif row.get("type") == "user":
            thread.received(time, is_from_person(parts(row, "content")))


class QwenReader(RowReader):
    """A request is an `assistant` row. The telemetry rows repeat its counts."""

    name = "Qwen Code"

    @staticmethod
    def recognises(row: Row) -> bool:
        return "uuid" in row and ("parts" in part(row, "message") or "systemPayload" in row or "usageMetadata" in row)

    def take(self, row: Row) -> None:
        thread, kind, time = self.thread(subagent_of(row)), row.get("type"), when(row, "timestamp")
        if kind == "assistant" or part(row, "usageMetadata"):
            counts, model = part(row, "usageMetadata"), self.model(word(row, "model"))
            context = tokens(counts, "promptTokenCount")
            # Backends differ in whether the candidates include the reasoning. The total always does.
            output = max(tokens(counts, "candidatesTokenCount"), tokens(counts, "totalTokenCount") - context)
            usage = Usage(context, output, cached_tokens(counts, "cachedContentTokenCount"), model=model)
            self.record(thread, word(row, "uuid"), usage, time)
        elif kind in ("user", "tool_result"):
            content = parts(part(row, "message"), "parts")
            thread.received(time, is_from_person(content) if content else kind == "user")
        elif row.get("subtype") == "chat_compression":
            thread.compact()
