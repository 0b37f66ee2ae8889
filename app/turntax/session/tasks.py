"""Files and fetches in flight. Each ends as edits, which the page puts in order among the reader's actions."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from turntax.analysis.series import Series
from turntax.analysis.trace import AgentLog
from turntax.analysis.workload import workload
from turntax.core.errors import InputError
from turntax.core.text.formats import counted, number, percent
from turntax.readers.config import Model
from turntax.readers.hub import HubReply, HubRequest, hub_reading
from turntax.readers.intake import Intake, Reading, Shard, Shards
from turntax.session import giving

if TYPE_CHECKING:
    from turntax.core.messages import Edit, Progress, SeriesList, Task, TaskResult

UNREADABLE = "It could not be read. It may be a folder, or a file that has since changed."


class Tasks:
    """One page's tasks. `series` and `log` are what was read last: a link cannot hold all of either."""

    def __init__(self) -> None:
        self.series: list[Series] = []
        self.log: AgentLog | None = None
        self.log_id = 0.0
        self._points: list[str] = []  # each series as a link holds it
        self._batch = 0
        self._results: dict[int, TaskResult] = {}
        self._intake: Intake | None = None  # files are read one after another
        self._fetches: dict[int, Generator[HubRequest, HubReply, Model]] = {}
        self._shards = Shards()
        self._last_parts: dict[tuple[str, int, int], int] = {}  # for each split GGUF, the task that read a part last

    def results(self, batch: int) -> list["TaskResult"]:
        """How the tasks of the page's latest batch went: those that the reader started together."""
        if batch != self._batch:
            self._batch, self._results = batch, {}
        return list(self._results.values())

    def series_list(self, points: str) -> "SeriesList | None":
        """The series to choose from, while a link's points are those of one of them."""
        if not points or points not in self._points:
            return None
        return {"labels": [series.label for series in self.series], "chosen": self._points.index(points)}

    def report(self, task: "Task", text: str, failed: bool = False) -> None:
        """Say how a task is going, beside the control that started it."""
        self._results[task["id"]] = {"place": task["place"], "name": task["name"], "text": text, "failed": failed}

    def advance(self, task: "Task", data: bytes, gap: float) -> "Progress":
        """Take one step. A task that fails changes nothing."""
        try:
            if task["step"] == "series":
                return {"edits": [giving.read_edit(giving.series_given(self.series[int(task["value"])]))]}
            return self._fetch(task, data) if task["step"] in ("hub", "fetched") else self._read(task, data, gap)
        except InputError as error:
            self.report(task, str(error), failed=True)
            return {"edits": []}

    def _keep_series(self, series: list[Series]) -> None:
        self.series, self._points = series, [giving.thinned(each.points) for each in series]

    def _read(self, task: "Task", data: bytes, gap: float) -> "Progress":
        intake = Intake(task["size"], task["name"]) if task["step"] == "open" else self._intake
        self._intake = None  # it is kept only if this step neither fails nor ends the file
        if task["step"] == "unreadable" or not intake:
            raise InputError(UNREADABLE)
        intake.feed(data)
        if not intake.next_slice or intake.seen >= intake.size:
            return {"edits": self._edits(task, intake.finish(), gap)}
        self._intake = intake
        size = f" of {number(intake.size / 1e6)} MB" if intake.size >= 1e6 else ""
        self.report(task, f"Reading, {percent(round(intake.seen / intake.size, 2))}{size}")
        return {"wants": intake.next_slice}

    def _fetch(self, task: "Task", data: bytes) -> "Progress":
        first = task["step"] == "hub"
        asking = hub_reading(task["name"]) if first else self._fetches.pop(task["id"])
        try:
            request = next(asking) if first else asking.send(HubReply(task["status"], data))
        except StopIteration as end:
            return {"edits": self._edits(task, end.value, 0)}
        self._fetches[task["id"]] = asking
        self.report(task, "Fetching…")
        return {"fetch": {"url": request.url, "headers": request.headers, "limit": request.limit}}

    def _joined(self, task: "Task", shard: Shard) -> Model | None:
        """The model, once this part completes it. Only the latest part's result says what is still missing."""
        if earlier := self._results.get(self._last_parts.get(shard.identity, -1)):
            earlier["text"] = "Read a part of a split GGUF."
        self._last_parts[shard.identity] = task["id"]
        return self._shards.add(shard)

    def _edits(self, task: "Task", found: Reading | Shard, gap: float) -> list["Edit"]:
        reading = self._joined(task, found) if isinstance(found, Shard) else found
        if reading is None:
            self.report(task, self._shards.missing)
            return []
        if isinstance(reading, Model):
            given, said = giving.model_given(reading), [f"Read the model {reading.name}.", *reading.caveats]
        elif isinstance(reading, AgentLog):
            self.log, self.log_id = reading, giving.log_id(reading)
            self._keep_series(giving.timed_series(reading) or self.series)
            given = giving.log_given(reading, workload(reading, gap), gap)
            said = [f"Read {counted(reading.requests, 'request')} ({reading.format})."]
        else:
            self._keep_series(reading.series)
            given = giving.series_given(self.series[giving.best_series(self.series)])
            said = [f"Read a benchmark with {len(self.series):,} series.", *reading.notices]
        self.report(task, " ".join(said))
        return [giving.read_edit(given)]
