"""Time and memory at a size and at ten times it, for one input, analysis or exporter at a time."""

import struct
from collections.abc import Callable
from functools import partial
from pathlib import Path

import hostile
import modem
from measure import FIXTURES, Setup, measure
from shapes import MOST_GROWTH, MOST_MEGABYTES, show_costs

FLOW_START, FLOW_END = 4, 5
STAMP_SECOND = 800 << 16

Writer = Callable[[Path, int], None]


def log_packet(record: bytes) -> bytes:
    return struct.pack("<HH", 0x10, len(record)) + record


def plain_frame(packet: bytes) -> bytes:
    return struct.pack("<BBH", 0x7E, 1, len(packet)) + packet + b"\x7E"


def flows(path: Path, count: int) -> None:
    hostile.write_threads(path, [((number % 1000, kind) for number in range(count))
                                 for kind in (FLOW_START, FLOW_END)])


def later_copies(log: Path, path: Path, copies: int) -> None:
    """Each copy starts where the one before it ended. The analyses would skip exact copies as a
    stretch that was logged twice."""
    records = list(modem.log_records(log.read_bytes()))
    stamps = [struct.unpack_from("<Q", record, 4)[0] for record in records]
    length = max(stamps) - min(stamps) + STAMP_SECOND
    with path.open("wb") as file:
        for copy in range(copies):
            file.writelines(record[:4] + struct.pack("<Q", stamp + copy * length) + record[12:]
                            for record, stamp in zip(records, stamps))


def different_logs(path: Path, count: int) -> None:
    path.mkdir()
    for number in range(count):
        events = [*range(9), 10 + number % 50, 100 + number // 50]
        hostile.write_threads(path / f"{number}.dlf", [hostile.spans_of(events)])


def show_growth(setup: Setup, name: str, size: int, write: Writer, *arguments: str) -> None:
    costs = []
    for factor in 1, 10:
        log, output = setup.folder / f"{name} {factor}", setup.folder / "out"
        write(log, size * factor)
        folder = ["-o", str(output)] if arguments[0] == "convert" else []
        costs += measure([[setup.diagconv, *arguments, log, *folder]], 1, [output])
        for path in log.iterdir() if log.is_dir() else [log]:
            path.unlink()
    show_costs(f"{size:,} {name}", *costs)


def run(setup: Setup) -> None:
    print(f"CPU time and memory at a size and at ten times it: within {MOST_GROWTH} times the "
          f"time, and {MOST_MEGABYTES} MB")

    def markers(path: Path, count: int) -> None:
        setup.generate("make_markers.py", path, "--markers", str(count))

    def whole_run(path: Path, seconds: int) -> None:
        setup.generate("make_run.py", path, "--seconds", str(seconds))

    def parts(path: Path, count: int) -> None:
        whole = setup.folder / "whole"
        events = (number % 9 for number in range(count * 500))
        hostile.write_threads(whole, [hostile.spans_of(events)])
        content = whole.read_bytes()
        path.mkdir()
        step = len(content) // count + 1
        for index in range(count):
            (path / f"log.{index}").write_bytes(content[index * step:(index + 1) * step])

    stream = modem.real_stream(setup.reference)
    packets = [log_packet(record) for record in modem.log_records(stream)]
    for name, unit, outputs in (
            ("HDF", b"".join(packets), "csv,gantt,html"),
            ("frames without HDLC", b"".join(map(plain_frame, packets)), "csv,gantt,html"),
            ("QMDL to pcapng", stream, "pcapng")):
        show_growth(setup, f"copies of real {name}", 4, partial(modem.write_copies, unit),
                    "convert", "--to", outputs)
    real = setup.reference / "captures" / "modem"
    for name, log, copies, outputs in (
            ("journeys of a phone", FIXTURES / "journey.qmdl", 500, "csv,gantt,html"),
            ("real LTE downloads", real / "data_sample.qmdl", 5, "csv,gantt,html"),
            ("real 5G logs", real / "pixel5.qmdl", 50, "csv,gantt,html"),
            ("real 5G logs to DLF", real / "pixel5.qmdl", 50, "dlf")):
        show_growth(setup, name, copies, partial(later_copies, log), "convert", "--to", outputs)
    show_growth(setup, "logs of a batch", 200, different_logs, "convert")
    show_growth(setup, "logs in a summary", 200, different_logs, "summary", "--json")
    show_growth(setup, "flows", 100_000, flows, "convert", "--to", "csv,gantt,html,perfetto")
    show_growth(setup, "seconds of a merged run", 100, whole_run, "convert", "--merge")
    show_growth(setup, "parts of a log", 300, parts, "convert", "--merge")
    for exporter in "parquet", "sqlite":
        show_growth(setup, f"markers to {exporter}", 100_000, markers, "convert", "--to", exporter)
    show_growth(setup, "markers in a summary", 100_000, markers, "summary")
    show_growth(setup, "markers in a query", 100_000, markers, "query",
                "select event, median(packets) from spans group by 1")
