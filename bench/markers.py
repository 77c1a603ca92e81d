"""Marker logs: speed against Babeltrace 2, XML against CSV, and the size of the pages."""

from pathlib import Path

import ctf
from measure import (Command, Setup, count_file_lines, count_lines, measure, require, show,
                     show_ratio)


def compare_with_babeltrace(setup: Setup, log: Path) -> int:
    trace = log.with_suffix(".ctf")
    ctf.write_trace(log, trace)
    ours: Command = [setup.diagconv, "table", log, "markers"]
    peer: Command = ["babeltrace2", trace]
    events = count_lines(peer)
    require(count_lines(ours) == events + 1, "the table of markers")
    print(f"{events:,} markers to CSV")
    costs = measure([ours, peer], setup.rounds)
    show(["diagconv table", "babeltrace2"], costs)
    show_ratio(costs[1].cpu_seconds / costs[0].cpu_seconds, at_least=10)
    show_ratio(costs[1].wall_seconds / costs[0].wall_seconds, at_least=15, what="time by the clock")
    return events


def compare_xml_with_csv(setup: Setup, log: Path, events: int) -> None:
    print("all their tables as XML, and as CSV")
    folders = [setup.folder / "xml", setup.folder / "csv"]
    costs = measure([[setup.diagconv, "convert", log, "--to", folder.name, "-o", folder]
                     for folder in folders], setup.rounds, folders)
    require(count_lines(["grep", "^<row", folders[0] / log.name / "markers.xml"]) == events, "XML")
    require(count_file_lines(folders[1] / log.name / "markers.csv") == events + 1, "CSV")
    show(["--to xml", "--to csv"], costs)
    show_ratio(costs[0].cpu_seconds / costs[1].cpu_seconds, at_most=2)


def show_pages(setup: Setup, log: Path) -> None:
    print("their default outputs")
    output = setup.folder / "default"
    show(["diagconv convert"],
         measure([[setup.diagconv, "convert", log, "-o", output]], setup.rounds, [output]))
    print(f"  gantt.svg {(output / log.name / 'gantt.svg').stat().st_size / 1e6:.2f} MB")


def run(setup: Setup) -> None:
    log = setup.folder / "markers.dlf"
    setup.generate("make_markers.py", log, "--markers", "2000000")
    compare_xml_with_csv(setup, log, compare_with_babeltrace(setup, log))
    show_pages(setup, log)
