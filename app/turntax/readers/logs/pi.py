"""pi's session files."""

from turntax.readers.logs.fields import Row, cached_tokens, context_tokens, part, tokens, when, word
from turntax.readers.logs.rows import QUESTIONS, RowReader
from turntax.readers.logs.thread import Usage, summary_tokens

INPUT_ROLES = ("user", "bashExecution", "toolResult")


def usage_of(usage: Row, model: int) -> Usage:
    """The counts in a `usage`, whose `input` leaves out what the cache read or wrote."""
    cached, written = cached_tokens(usage, "cacheRead"), tokens(usage, "cacheWrite")
    for_an_hour = min(tokens(usage, "cacheWrite1h"), written)
    context = context_tokens(usage, "input", cached, written)
    return Usage(context, tokens(usage, "output"), cached, written - for_an_hour, for_an_hour, model)


class PiReader(RowReader):
    """A request is an assistant's message. The file is a tree, but every branch took its time, so all are read."""

    name = "pi"
    in_use = 0  # the model of the last request

    @staticmethod
    def recognises(row: Row) -> bool:
        kind = row.get("type")
        return (kind == "session" and "cwd" in row) or (kind == "message" and "role" in part(row, "message"))

    def take(self, row: Row) -> None:
        thread, message, time = self.thread(), part(row, "message"), when(row, "timestamp")
        name, role = word(row, "id") + word(row, "timestamp"), message.get("role")
        if role == "assistant" or (role not in INPUT_ROLES and part(message, "usage")):
            self.in_use = self.model(word(message, "model"))
            self.record(thread, name, usage_of(part(message, "usage"), self.in_use), time)
            return
        # Summaries, and tools that call a model, have counts of their own.
        aside = usage_of(part(message or row, "usage"), self.in_use)
        self.record_aside(name, aside)
        if role in INPUT_ROLES:
            thread.received(time, person=role != "toolResult" or message.get("toolName") in QUESTIONS)
        elif row.get("type") == "compaction":
            thread.compact(aside.output or summary_tokens(word(row, "summary")))
