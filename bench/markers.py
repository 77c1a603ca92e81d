"""Marker logs: speed against Babeltrace 2, and memory against the size of the input."""

import statistics
import subprocess
from pathlib import Path

import ctf
from measure import Command, Setup, count_lines, measure


def generate(setup: Setup, markers: int) -> Path:
    log = setup.folder / f"{markers}.dlf"
    setup.generate("make_markers.py", log, "--markers", str(markers))
    return log


def compare_speed(program: Path, log: Path, rounds: int) -> None:
    trace = log.with_suffix(".ctf")
    ctf.write_trace(log, trace)
    ours: Command = [program, "table", log, "markers"]
    peer: Command = ["babeltrace2", trace]
    events = count_lines(peer)
    if count_lines(ours) != events + 1:
        raise SystemExit("the two programs do not print the same number of events")
    costs = measure([ours, peer], rounds)
    for name, cost in zip(["diagconv table", "babeltrace2"], costs):
        print(f"{name:16}{events:>10,} events {cost.cpu_seconds:6.2f} CPU s "
              f"{events / cost.cpu_seconds:>12,.0f} a second")
    print(f"ratio {costs[1].cpu_seconds / costs[0].cpu_seconds:.1f}")


def show_memory(program: Path, log: Path, rounds: int) -> None:
    output = log.with_suffix(".out")
    [cost] = measure([[program, "convert", log, "-o", output]], rounds)
    chart = output / log.name / "gantt.svg"
    print(f"diagconv convert {log.stat().st_size / 1e6:6.1f} MB in {cost.cpu_seconds:6.2f} CPU s, "
          f"memory {cost.megabytes:.1f} MB, chart {chart.stat().st_size / 1e6:.2f} MB")


def show_drawing(log: Path, rounds: int) -> None:
    report = log.with_suffix(".out") / log.name / "report.html"
    script = Path(__file__).with_name("report.js")
    seconds = statistics.median(float(subprocess.check_output(["node", script, report])) / 1000
                                for _ in range(rounds))
    print(f"report.html {report.stat().st_size / 1e6:.1f} MB, drawn after {seconds:.2f} s")


def run(setup: Setup) -> None:
    program = setup.programs / "diagconv"
    large = generate(setup, 2_000_000)
    compare_speed(program, large, setup.rounds)
    show_memory(program, large, setup.rounds)
    show_drawing(large, setup.rounds)
    show_memory(program, generate(setup, 200_000), setup.rounds)
