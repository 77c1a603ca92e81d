"""Marker logs: speed against Babeltrace 2, and memory against the size of the input."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import ctf
from measure import Command, count_lines, measure


def generate(generator: Path, log: Path, markers: int) -> Path:
    subprocess.run([sys.executable, generator, log, "--markers", str(markers)], check=True)
    return log


def compare_speed(program: Path, log: Path, rounds: int) -> None:
    trace = log.with_suffix(".ctf")
    ctf.write_trace(log, trace)
    ours: Command = [program, "table", log, "markers"]
    peer: Command = ["babeltrace2", trace]
    events = count_lines(peer)
    if count_lines(ours) != events + 1:
        sys.exit("the two programs do not print the same number of events")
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True)
    parser.add_argument("--generator", type=Path, default=Path("../shared/tools/make_markers.py"))
    parser.add_argument("--markers", type=int, default=2_000_000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        large = generate(options.generator, Path(folder, "large.dlf"), options.markers)
        small = generate(options.generator, Path(folder, "small.dlf"), options.markers // 10)
        compare_speed(options.program, large, options.rounds)
        show_memory(options.program, large, options.rounds)
        show_memory(options.program, small, options.rounds)


main()
