"""What passes between a page and an engine. These are only types: import them under TYPE_CHECKING."""

from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict

Edit = Sequence[str]  # a key and its text; see scenario/edits.py


class Task(TypedDict, total=False):
    """One step of work that only the full engine can do. Steps with the same `id` belong to one file or one fetch."""

    id: int
    place: str  # where its result is shown: files, hub or csv
    step: str  # open, slice, unreadable, hub, fetched, series or csv
    name: str  # of a file, or a Hub address
    size: int
    status: int  # of a reply
    value: str


class Waiting(TypedDict):
    """A task that the engine knows nothing of."""

    place: str
    name: str
    cause: str  # it waits for the "engine" to load or for its "turn", or was "lost" when the engine stopped


class Message(TypedDict, total=False):
    """A question: a link, the edits to make to it, and what the page needs to draw."""

    id: int
    page: str
    link: str
    edits: Sequence[Edit]
    brief: bool  # in mid-drag, what nobody can see is left out
    hasty: bool  # a full question follows, so this answer leaves out searches, tooltips and the article's charts
    seen: Sequence[str]  # the charts and regions in view
    address: str  # of the site
    dark: bool
    sizes: dict[str, Sequence[int]]
    svg: bool  # draw the charts as SVG, since BokehJS has not arrived
    find: dict[str, str]  # the picker's search texts, while it is open
    sharing: bool  # the Share panel is open
    authored: str  # an embed's link as its author set it
    image: str  # png or svg, to download
    catalog: str  # as JSON, in answer to `needs_catalog`; the preview's worker takes it out
    task: Task
    bytes: bytes
    batch: int  # counts the groups of tasks that the reader started together
    waiting: Sequence[Waiting]
    revision: int


class Download(TypedDict):
    """A file for the browser to save."""

    name: str
    type: str
    text: str


class Request(TypedDict):
    """Something for the page to fetch, up to `limit` bytes."""

    url: str
    headers: dict[str, str]
    limit: int


class Progress(TypedDict, total=False):
    """What a task needs next: a slice of so many bytes, or a reply. It ends with the `edits` that it comes to."""

    wants: int
    fetch: Request
    edits: list[Edit]


class Status(TypedDict, total=False):
    """What a readout says of the page as a whole. Without a `link`, the last good one stands."""

    id: int | None
    link: str
    title: str
    theme: str
    embed: bool
    undoable: bool  # the edits deserve an entry in the history
    pending: bool  # the headline awaits a result of the full engine
    needs_catalog: bool
    download: Download
    progress: Progress
    answer: int
    revision: int


# An element's properties: "html", "text", "value", "checked", or any attribute. A boolean toggles its attribute.
Region = dict[str, str | bool]
Regions = dict[str, Region]
ChartModels = dict[str, dict[str, Any]]  # the properties of Bokeh's models, by tag


class Readout(TypedDict):
    """An answer."""

    status: Status
    regions: Regions
    charts: ChartModels


class TaskResult(TypedDict):
    """How one file or one fetch went, or how far it has come."""

    place: str
    name: str
    text: str
    failed: bool


class SeriesList(TypedDict):
    """The series of the benchmark that was read last."""

    labels: list[str]
    chosen: int


class LogOutcome(TypedDict):
    """A log replayed on the link's engine."""

    replay: float
    error: float
    agents: int
    carried: str
    extent: list[str]
    remarks: list[str]
    missing: dict[str, str]
    trace: dict[str, list[float]]


class Solved(TypedDict):
    """What the full engine adds for these very inputs. Each is absent until it has been worked out."""

    best_window: NotRequired[tuple[int, float] | None]
    figures: NotRequired[dict[str, Any]]
    others: NotRequired[dict[str, float]]  # simulated figures of the Swarm's levers and pin
    log: NotRequired[LogOutcome]
    series: NotRequired[SeriesList]
    tasks: NotRequired[list[TaskResult]]
