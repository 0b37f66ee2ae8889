import csv
import re
from collections import Counter

from tests.engines import SAMPLES, needs_samples
from turntax.catalog.devices import devices, hosts
from turntax.catalog.speeds import read_table, speeds

DEVICES = {device.id: device for device in devices()}
SPEEDS = speeds()


def test_a_series_becomes_one_speed_for_each_depth():
    spark = [speed for speed in SPEEDS if (speed.device, speed.model) == ("dgx-spark", "gpt-oss-120b")]
    decode = [speed for speed in spark if speed.test == "tg" and speed.at == "benches/dgx-spark/dgx-spark.md"]
    assert [speed.depth for speed in decode] == [0, 4096, 8192, 16384, 32768]
    first = decode[0]
    assert (first.rate, first.file_gb, first.flash, first.ubatch, first.offload) == (58.72, 63.37, True, 2048, 0)
    assert first.url == "https://github.com/ggml-org/llama.cpp"


def test_every_speed_names_a_machine_of_the_catalog():
    host_ids = {"", *(host.id for host in hosts())}
    for speed in SPEEDS:
        assert speed.backend in DEVICES[speed.device].backends, speed
        assert speed.host in host_ids, speed
        assert speed.split in ("layer", "tensor"), speed
        assert speed.offload != 0 or not speed.host, speed


def test_every_speed_is_a_credited_rate():
    for speed in SPEEDS:
        assert speed.test in ("tg", "pp"), speed
        assert speed.rate > 0, speed
        assert speed.via in ("parsed", "transcribed", "second-hand"), speed
        assert re.fullmatch(r"https://\S+", speed.url), speed


def test_every_source_is_used():
    assert {row["source"] for row in read_table("speed_sources.csv")} == {
        row["source"] for row in read_table("speeds.csv")
    }


def test_no_run_is_listed_twice():
    runs = Counter(speed._replace(via="", note="") for speed in SPEEDS)
    assert [run for run, count in runs.items() if count > 1] == []


@needs_samples
def test_the_table_holds_the_sampled_rates():
    with (SAMPLES / "measurements" / "speeds.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["device"] != "Ryzen 7 7800X3D"]  # no row has its cores
    sampled = {(row["model"], row["test"], float(row["tokens_per_s"])) for row in rows}
    assert sampled <= {(speed.model, speed.test, speed.rate) for speed in SPEEDS}
