"""The full engine's side of one page. The link is still the whole state: this only adds results that take time."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any, cast

from turntax.analysis.trace import AgentLog
from turntax.analysis.workload import workload
from turntax.core.fields import DEFAULTS
from turntax.core.pages.frame import readout_of
from turntax.core.pages.share import file_name
from turntax.core.respond import apology, link_after, page_class
from turntax.core.scenario.edits import edited
from turntax.core.scenario.link import Link
from turntax.core.scenario.resolve import resolve
from turntax.session import giving
from turntax.session.jobs import Job, jobs_for
from turntax.session.tables import csv_text, request_rows
from turntax.session.tasks import Tasks

if TYPE_CHECKING:
    from turntax.core.messages import Message, Progress, Readout, Solved, Task
    from turntax.core.pages.base import Page

PASSING = ("image", "task", "bytes")  # the parts of a message that later readouts must not act on again


class Session:
    """Answers one page's messages. Between them, `work` yields fuller readouts as heavy results come in."""

    def __init__(self, page: str) -> None:
        self.message: Message = {"page": page, "link": ""}
        self.setup = resolve(Link(page))
        self.tasks = Tasks()
        self._results: dict[str, tuple[str, Any]] = {}  # for each job's name, its key and its result
        self._running: dict[str, tuple[str, Generator[None, None, Any]]] = {}
        self._csv: Generator[None, None, str] | None = None

    def answer(self, message: "Message") -> "Readout":
        """The answer to a message, whatever goes wrong."""
        try:
            self.setup, self.message = resolve(self._at_its_gap(link_after(message))), message
            self.tasks.results(message.get("batch", 0))
            progress = self._advance(message["task"]) if "task" in message else None
            readout = readout_of(self.page())
        except Exception as error:
            return apology(message, error)
        finally:
            self.message = cast("Message", {key: value for key, value in self.message.items() if key not in PASSING})
        if progress is not None:
            readout["status"]["progress"] = progress
        return readout

    def page(self) -> "Page":
        """The current link's page, with the results that are ready."""
        solved = cast("Solved", {job.name: self._results[job.name][1] for job in self._jobs() if self._is_done(job)})
        solved["tasks"] = self.tasks.results(self.message.get("batch", 0))
        if series := self.tasks.series_list(self.setup.link.texts.get("points", "")):
            solved["series"] = series
        return page_class(self.setup.link.page)(self.setup, self.message, solved)

    @property
    def idle(self) -> bool:
        """Whether nothing is left to work out."""
        return not self._csv and all(map(self._is_done, self._jobs()))

    def work(self) -> Generator["Readout | None"]:
        """The heavy work for the current link, in short steps. If it is dropped, the next carries on where it can."""
        try:
            if self._csv:
                text, self._csv = (yield from _steps(self._csv)), None
                download = {"name": file_name(self.page(), "csv"), "type": "text/csv", "text": text}
                yield cast(
                    "Readout",
                    {"status": {"id": self.message.get("id"), "download": download}, "regions": {}, "charts": {}},
                )
            for job in [job for job in self._jobs() if not self._is_done(job)]:
                if self._running.get(job.name, ("",))[0] != job.key:
                    self._running[job.name] = job.key, job.start()
                self._results[job.name] = job.key, (yield from _steps(self._running[job.name][1]))
                del self._running[job.name]
                yield readout_of(self.page())
        except Exception as error:
            self._csv, self._running = None, {}
            yield apology(self.message, error)

    def _log(self, link: Link) -> AgentLog | None:
        """The log that was read last, while it is the link's workload."""
        log = self.tasks.log
        return log if log and link.part("work").numbers.get("log") == self.tasks.log_id else None

    def _at_its_gap(self, link: Link) -> Link:
        """The link with its log's workload derived again, if the reader has changed `gap` since the log was read."""
        log, gap = self._log(link), link.typed.get("gap", DEFAULTS["gap"])
        if not log or link.part("work").numbers["limit_on_gaps"] == gap:
            return link
        return edited(link, [giving.read_edit(giving.work_given(log, workload(log, gap), gap))])

    def _jobs(self) -> list[Job]:
        return [] if self.message.get("brief") else jobs_for(self.setup, self._log(self.setup.link))

    def _is_done(self, job: Job) -> bool:
        return job.name in self._results and self._results[job.name][0] == job.key

    def _advance(self, task: "Task") -> "Progress":
        if task["step"] != "csv":
            return self.tasks.advance(task, bytes(self.message.get("bytes", b"")), self.setup.inputs["gap"])
        link = self.setup.link
        log = self._log(link) if link.page == "measure" and "points" not in link.texts else None
        if log or next(self.page().rows(), None):
            self._csv = csv_text(request_rows(log) if log else self.page().rows())
        else:
            self.tasks.report(task, "There is nothing to save yet. Add measurements or a log.", True)
        return {"edits": []}


def _steps(job: Generator[None, None, Any]) -> Generator[None, None, Any]:
    """As `yield from job`, except that the job can be resumed after this generator is closed."""
    while True:
        try:
            next(job)
        except StopIteration as end:
            return end.value
        yield
