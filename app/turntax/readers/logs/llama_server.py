"""llama-server's log: its requests, and the engine's speed that their timings show."""

import re
from dataclasses import dataclass

from turntax.analysis.trace import UNKNOWN, AgentLog, Request, agent_log
from turntax.core.text.formats import counted
from turntax.readers.logs.clock import log_time
from turntax.readers.logs.conversations import Conversations
from turntax.readers.logs.timings import Timings

TIMED = re.compile(r"eval time += +(?P<ms>\d{1,12}(?:[.,]\d+)?) ms / +(?P<count>\d{1,9}) (?:tokens|runs)")
RATE = re.compile(r"(\d{1,9}(?:[.,]\d+)?) tokens per second")
CUES = ("eval time", "processing task", "new prompt", "stop processing", "slot released", "kv cache rm", "print_timing")
CUE = re.compile("|".join((*CUES, "loading model")))
OTHER_TOOLS = re.compile("_(?:perf_|print_timings:)")  # llama-cli and the benchmarks
TASK = re.compile(r'id +(\d{1,9}) \| task +(\d{1,12}) +\||id_slot"?[=:] ?(\d{1,9})[ ,]+"?id_task"?[=:] ?(\d{1,12})')
PORT = re.compile(r'(?:^|[ "])\[ *(\d{4,5})\] ')  # a router's prefix for each model's process
PROMPT = re.compile(r"(?:n_prompt_tokens|task\.n_tokens) = (\d{1,9})")
REUSED = re.compile(r'kv cache rm \[(\d{1,9}),|\bp0"?[=:] ?(\d{1,9})')
HELD = re.compile(r'\bn_(?:past|tokens)"? ?[=:] ?(\d{1,9})[ ,].{0,200}truncated"? ?[=:] ?(?:0|false)')
LONGEST_LINE = 2000  # a longer one is a prompt or a reply, which could quote a log
GUESSED = "The log names no conversations, so the grouping is a guess from the requests' sizes and cached tokens."


def leaves_out_first(line: str, count: int, seconds: float) -> bool:
    """Whether a line's rate is for one token fewer than its count, as in new versions: the prefill made that one."""
    rate = RATE.search(line)
    return rate is not None and round(float(rate[1].replace(",", ".")) * seconds) == count - 1


@dataclass(slots=True)
class Task:
    """A request while its lines come in."""

    number: int
    slot: int
    began: int  # how many requests had finished
    start: float
    alone: bool  # no other task ran beside it
    end: float = UNKNOWN
    prompt: int | None = None  # the tokens of its whole prompt
    reused: int | None = None  # those that it found in the cache
    held: int | None = None  # those in the slot at its end
    prefill: tuple[int, float] | None = None  # tokens, seconds
    decode: tuple[int, float] | None = None
    first_is_free: bool = False  # the decode time leaves out the first token, which the prefill made
    released: bool = False

    def context(self, prefilled: int, output: int) -> int | None:
        """The prompt's whole length, by the most direct line that this version prints."""
        if self.prompt is not None:
            return self.prompt
        if self.reused is not None:
            return self.reused + prefilled
        # The slot ends with the prompt and all the output but its last token.
        return None if self.held is None else max(self.held - output + 1, prefilled)


class Server:
    """One model, from its loading on."""

    def __init__(self) -> None:
        self.tasks: dict[int, Task] = {}
        self.named: Task | None = None  # the task that the timing lines below its name belong to
        self.recorded: dict[int, int] = {}  # the task that has just ended in a slot
        self.conversations = Conversations()
        self.timings = Timings()
        self.first_is_free = False
        self.unfinished = 0  # requests without both timing lines
        self.unplaced = 0  # requests whose context is not shown
        self.shared = 0  # requests that ran beside another

    def task(self, slot: int, number: int) -> Task:
        """The task in a slot, which ends the one before it."""
        if slot not in self.tasks or self.tasks[slot].number != number:
            self.close(slot)
            busy = [task for task in self.tasks.values() if not (task.released or task.decode)]
            for task in busy:
                task.alone = False
            for done in [task.slot for task in self.tasks.values() if task.decode and task.prompt is not None]:
                self.close(done)
            self.tasks[slot] = Task(number, slot, self.conversations.finished, UNKNOWN, not busy)
        return self.tasks[slot]

    def close(self, slot: int) -> None:
        """Record a slot's task, if it finished."""
        if not (task := self.tasks.pop(slot, None)):
            return
        self.recorded[slot] = task.number
        if not (task.prefill and task.decode):
            if task.prompt or task.prefill or not task.released:
                self.unfinished += 1
            return
        (prefilled, prefill_seconds), (output, decode_seconds) = task.prefill, task.decode
        if (context := task.context(prefilled, output)) is None:
            self.unplaced += 1
            return
        start = task.start if task.start <= task.end else task.end - prefill_seconds - decode_seconds
        request = Request(context, output, max(context - prefilled, 0), wait=0.0, seconds=task.end - start)
        self.conversations.add(request, task.began, start, task.end)
        if task.alone:
            decoded = output - 1 if task.first_is_free else output
            self.timings.add(context, task.prefill, (decoded, decode_seconds))
            self.first_is_free |= task.first_is_free
        else:
            self.shared += 1

    def close_all(self) -> None:
        """Record what the log's end leaves open."""
        for slot in list(self.tasks):
            self.close(slot)

    def take(self, line: str) -> None:
        """Note one line. Versions differ in whether a task's release or its timings come first."""
        timing = TIMED.search(line)
        if ids := TASK.search(line):
            slot, number = int(ids[1] or ids[3]), int(ids[2] or ids[4])
            if self.recorded.get(slot) == number and "processing task" not in line:
                return  # such as the draft statistics below its timings
            self.recorded.pop(slot, None)
            self.named = self.task(slot, number)
        elif not timing:
            return
        if (task := self.named) is None:
            if "prompt eval" in line:
                self.unplaced += 1
            return
        if timing:
            spent = int(timing["count"]), float(timing["ms"].replace(",", ".")) / 1000
            if "prompt eval" in line:
                task.prefill = spent
            else:
                task.decode, task.first_is_free = spent, leaves_out_first(line, *spent)
        elif "processing task" in line:
            task.start = log_time(line)
        elif found := PROMPT.search(line):
            task.prompt = int(found[1])
        elif (found := REUSED.search(line)) and task.reused is None:
            task.reused = int(found[1] or found[2])
        elif "stop processing" in line or "slot released" in line:
            task.released, task.end = True, log_time(line)
            task.held = int(found[1]) if (found := HELD.search(line)) else None
        if not task.released and ids and (timing or "print_timing" in line):
            task.end = log_time(line)
        if task.released and task.decode:
            self.close(task.slot)
            self.named = None


class ServerReader:
    """A request is a task's two timing lines. Each model that is loaded has its own contexts and series."""

    name = "llama-server"
    lack = ""  # why it held no request, where that can be told

    def __init__(self) -> None:
        self.servers: list[Server] = []
        self.ports: dict[str, Server] = {}

    @staticmethod
    def recognises(line: str) -> bool:
        """Whether a line is one of the server's about a task."""
        return (
            len(line) < LONGEST_LINE and bool(TASK.search(line) or TIMED.search(line)) and not OTHER_TOOLS.search(line)
        )

    def read(self, block: str) -> None:
        """Note some whole lines."""
        for line in filter(CUE.search, block.replace("\u00a0", " ").split("\n")):
            if len(line) > LONGEST_LINE or OTHER_TOOLS.search(line):
                continue
            port = found[1] if "] " in line and (found := PORT.search(line)) else ""
            if "loading model" in line:
                self.ports.pop(port, None)
                continue
            if port not in self.ports:
                self.ports[port] = Server()
                self.servers.append(self.ports[port])
            self.ports[port].take(line)

    def finish(self) -> AgentLog | None:
        """The log, if it held a request. Its main context is the one with the most requests."""
        for server in self.servers:
            server.close_all()
        unplaced = sum(server.unplaced for server in self.servers)
        threads = [thread for server in self.servers for thread in server.conversations.threads()]
        if not threads:
            if unplaced:
                self.lack = (
                    "These llama-server timings do not show their context. "
                    "Include the lines with “new prompt” or “stop processing”."
                )
            return None
        skipped = (
            (sum(server.unfinished for server in self.servers), "Skipped {}, cancelled or cut off."),
            (unplaced, "Skipped {} whose context the log does not show."),
            (sum(server.shared for server in self.servers), "The speeds leave out {} that ran beside another."),
        )
        notices = [text.format(counted(count, "request")) for count, text in skipped if count]
        if len(threads) > 1 or any(server.conversations.guessed for server in self.servers):
            notices.append(GUESSED)
        main = max(threads, key=len)
        log = agent_log(self.name, main, [thread for thread in threads if thread is not main], notices)
        log.prefill_gives_token = any(server.first_is_free for server in self.servers)
        timed = [server.timings for server in self.servers if server.timings.decodes]
        log.series = [
            timings.series(self.name if len(timed) == 1 else f"{self.name}, model load {place}")
            for place, timings in enumerate(timed, 1)
        ]
        return log
