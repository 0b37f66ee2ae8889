"""Reports, readings and the catalog as text for a terminal. The finding comes first, and the link last."""

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Any, cast

from turntax.core.fields import DERIVED, FIELDS
from turntax.core.pages.captions import answer
from turntax.core.pages.controls import SUPPLIERS
from turntax.core.pages.run.charts import NAMES
from turntax.core.pages.run.levers import remark_on
from turntax.core.pages.run.page import RunPage
from turntax.core.text.figures import FIGURES, label, shown
from turntax.core.text.formats import count, counted, dollars, duration, number, percent, printable, spoken
from turntax.reports import Report, unsaid

if TYPE_CHECKING:
    from turntax.core.pages.compare.page import ComparePage

Row = tuple[str, ...]
ORIGINS = {name: words[0] for name, words in SUPPLIERS.items()} | {"typed": "yours"}


def columns(rows: Iterable[Row], indent: str = "") -> str:
    """Rows with their cells lined up."""
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join(indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def titled(title: str, rows: Iterable[Row]) -> str:
    """Rows under a title; nothing if there are none."""
    table = columns(rows, "  ")
    return f"{title}\n{table}" if table else ""


def lines(texts: Iterable[str]) -> str:
    """The texts that are not empty, each on one line. A file's words cannot steer the terminal."""
    return "\n".join(printable(text) for text in texts if text)


def paragraphs(*parts: str) -> str:
    """The parts that are not empty, a blank line apart."""
    return "\n\n".join(filter(None, parts))


def input_row(key: str, value: float) -> Row:
    """An input's key, value and label."""
    return key, spoken(FIELDS[key], value), FIELDS[key].label


def stated_inputs(report: Report) -> list[Row]:
    """The inputs that the figures rest on, each with its origin. Measure's figures include a run's."""
    page = report.source
    keys = page.stated() + (RunPage(page.setup, {}, {}).stated() if report.page == "measure" else [])
    rows = {key: (*input_row(key, page.inputs[key]), ORIGINS[page.setup.origin(key)]) for key in keys}
    rows |= {key: (*input_row(key, value), "derived") for key, value in page.derived().items()}
    return [rows[key] for key in FIELDS if key in rows]


def run_tables(page: RunPage) -> str:
    """Where a run's time goes, and what would shorten it."""
    wording, spent = page.wording, sorted(page.parts.items(), key=lambda part: -part[1])
    parts = [(NAMES[part], page.time(time), wording.share(time / page.run.total)) for part, time in spent if time]
    levers = [
        (lever.label, page.time(lever.total), wording.saving(lever, "%s"), remark_on(lever, bool(page.misfit)))
        for lever in page.levers()
    ]
    return paragraphs(titled("Where the time goes", parts), titled("The run with one change", levers))


def machines_table(page: "ComparePage") -> str:
    """A line for each of Compare's machines."""
    from turntax.core.pages.compare import table, words  # the other pages do without them

    rows: list[Row] = [("Machine", "Run", "Likely", "Decode tokens/s", "Prompt tokens/s", "")]
    for machine in page.ranked:
        if machine.fits:
            rows.append((words.name(machine), *table.figures(machine, "%s to %s"), words.remark(machine)))
        else:
            rows.append((words.name(machine), "", "", "", "", table.reason(machine)))
    return columns(rows)


def figures_table(report: Report) -> str:
    """The figures that have a value, under the names that `--json` gives them."""
    named = [name for name, value in report.figures.items() if name in FIGURES and value is not None]
    return titled("Figures", ((name, shown(name, report.figures[name]), label(name, report.page)) for name in named))


def report_text(report: Report) -> str:
    """The answer and what qualifies it, then the page's tables, its inputs and its link."""
    page = report.source
    opening = lines([answer(page), page.finding(), page.comparison()])
    remarks = lines(unsaid([*report.notices, *(note.text for note in page.notes()), page.subject()], page.finding()))
    if report.page == "compare":
        tables = machines_table(cast("ComparePage", page))
    else:
        tables = paragraphs(run_tables(report.solved_run) if report.page == "run" else "", figures_table(report))
    return paragraphs(opening, remarks, tables, titled("Inputs", stated_inputs(report)), report.link)


def series_text(record: dict[str, Any]) -> str:
    """The verdict on a file's latencies, then each series and its line."""
    found = [record["verdict"]] if "verdict" in record else []
    for place, series in enumerate(record["series"], 1):
        used = " (used)" if place == record.get("chosen") and len(record["series"]) > 1 else ""
        found.append(f"Series {place}{used}: {printable(series['label'])}, {counted(len(series['points']), 'point')}")
        if series["slope"] is not None:
            line = f"{shown('intercept', series['intercept'])} + {shown('slope', series['slope'])} × context"
            found.append(f"  {line}, at worst {percent(series['worst_error'])} off")
    return "\n".join(found)


def log_text(record: dict[str, Any]) -> str:
    """What a logged run took and would take, then its totals, the gaps that were left out, and what it lacks."""
    findings = [
        f"This run took {duration(record['elapsed'])}" if record["elapsed"] else "",
        "" if record["dollars"] is None else f"At list prices it cost {dollars(record['dollars'])}",
        f"Replay: {duration(record['replay'])} with {record['replay_engine']}" if record["replay_engine"] else "",
        *(
            f"To make it fit: {remedy['label']} ({duration(remedy['total'])}, {counted(remedy['agents'], 'agent')})"
            for remedy in record["remedies"]
        ),
    ]
    kinds = {"before a person": record["gaps_before_a_person"], "over the limit": record["gaps_over_the_limit"]}
    gaps = [
        f"{counted(found['number'], 'gap')} {kind} ({duration(found['seconds'])})"
        for kind, found in kinds.items()
        if found["number"]
    ]
    facts = [
        f"{record['format']}: {counted(record['requests'], 'request')}, context from {count(record['context_first'])}"
        f" to {count(record['context_last'])} tokens, {count(record['output_tokens'])} tokens of output",
        f"Left out: {' and '.join(gaps)}" if gaps else "",
        *(f"Missing {', '.join(keys)}: {why}" for why, keys in groupby(record["missing"], record["missing"].get)),
    ]
    return paragraphs(lines(findings), lines(facts), series_text(record))


def config_text(record: dict[str, Any]) -> str:
    """A model's parameters, and the working of its sizes."""
    total, active = (number(record[key] / 1e9, 4) for key in ("parameters_total", "parameters_active"))
    return titled(f"{printable(record['name'])}: {total}B parameters, {active}B active", record["working"].items())


def record_text(record: dict[str, Any]) -> str:
    """What a file held, what qualifies that, the inputs that follow, and their link."""
    found = {"config": config_text, "benchmark": series_text, "agent-log": log_text}[record["kind"]](record)
    inputs, hidden = record["inputs"], [field.key for field in DERIVED]
    if not {"W", "k"} <= inputs.keys():  # fitted bandwidths mean something only beside the model's own sizes
        hidden += ["B", "Bk"]
    rows = [input_row(key, inputs[key]) for key in FIELDS if key in inputs and key not in hidden]
    return paragraphs(found, lines(record["notices"]), titled("Inputs", rows), record["link"])


def listing_text(section: str, rows: list[dict[str, Any]]) -> str:
    """Rows of the catalog, under a line of headings."""
    headings, cells = LISTINGS[section]
    return columns([("id", "name", *headings), *((row["id"], row["name"], *cells(row)) for row in rows)])


def model_cells(row: dict[str, Any]) -> Row:
    total, active = (number(row[key] / 1e9) + "B" for key in ("parameters_total", "parameters_active"))
    return total, active, spoken(FIELDS["k"], row["k"]), count(row["maxctx"]) if row["maxctx"] else ""


def device_cells(row: dict[str, Any]) -> Row:
    return row["kind"], f"{number(row['peak'])} GB/s", row["backends"]


def workload_cells(row: dict[str, Any]) -> Row:
    return (row["description"],)


LISTINGS = {
    "model": (("parameters", "active", "cache per token", "context limit"), model_cells),
    "device": (("kind", "peak", "backends"), device_cells),
    "workload": (("description",), workload_cells),
}
