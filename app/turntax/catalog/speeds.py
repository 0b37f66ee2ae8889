"""Published speeds, each with its source. docs/devices.md describes the table."""

import csv
from pathlib import Path
from typing import NamedTuple

USUAL_PROMPT = 512  # llama-bench's default


class Speed(NamedTuple):
    """One published rate. A text is empty, and a number None, where the source does not say."""

    device: str
    cards: int
    split: str  # layer or tensor
    host: str
    offload: int | None  # layers in host memory: their experts for a mixture, else whole
    engine: str
    backend: str
    model: str
    quant: str
    file_gb: float | None
    cache: str
    flash: bool | None
    ubatch: int | None
    test: str  # tg for decode, pp for prefill
    tokens: int | None
    depth: int  # tokens in the context before the test
    rate: float  # tokens/s
    year: int
    via: str  # parsed, transcribed or second-hand
    url: str
    at: str  # the file, line or run within the source
    note: str

    @property
    def oddness(self) -> int:
        """How many tokens its test is from the usual length."""
        return abs((self.tokens or USUAL_PROMPT) - USUAL_PROMPT)

    @property
    def is_current(self) -> bool:
        """Whether it ran on what the estimate is for: llama.cpp with flash attention, or MLX, since 2025."""
        return self.year >= 2025 and self.engine in ("llama.cpp", "mlx-lm") and self.flash is not False


def read_table(name: str) -> list[dict[str, str]]:
    """The rows of a CSV file of the catalog."""
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def optional_int(text: str) -> int | None:
    return int(text) if text else None


def series(row: dict[str, str], url: str) -> list[Speed]:
    """A Speed for each `depth:rate` pair in a row of speeds.csv."""
    points = [point.split(":") for point in row["rates"].split()]
    return [
        Speed(
            device=row["device"],
            cards=int(row["cards"]),
            split=row["split"] or "layer",
            host=row["host"],
            offload=optional_int(row["offload"]),
            engine=row["engine"],
            backend=row["backend"],
            model=row["model"],
            quant=row["quant"],
            file_gb=float(row["file_gb"]) if row["file_gb"] else None,
            cache=row["cache"],
            flash=row["flash"] == "1" if row["flash"] else None,
            ubatch=optional_int(row["ubatch"]),
            test=row["test"],
            tokens=optional_int(row["tokens"]),
            depth=int(depth),
            rate=float(rate),
            year=int(row["year"]),
            via=row["via"],
            url=url,
            at=row["at"],
            note=row["note"],
        )
        for depth, rate in points
    ]


def speeds() -> list[Speed]:
    """Every published rate. The files are read on each call, never on import."""
    urls = {row["source"]: row["url"] for row in read_table("speed_sources.csv")}
    return [speed for row in read_table("speeds.csv") for speed in series(row, urls[row["source"]])]
