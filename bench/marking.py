"""What a marker costs: against a barectf tracer, on the POSIX port, and on Hexagon."""

import csv
import os
import subprocess
from pathlib import Path

from measure import ROOT, Command, Setup, measure

MARKERS = 100_000_000
POSIX_MARKERS = 10_000_000


def build(setup: Setup) -> Path:
    program, sources = setup.folder / "cost", ROOT / "bench" / "marker_cost"
    subprocess.run(["barectf", "generate", sources / "barectf.yaml"], cwd=setup.folder, check=True)
    subprocess.run(["cc", "-O2", "-pthread", "-I", setup.folder, "-I", ROOT / "marker" / "include",
                    sources / "cost.c", setup.folder / "barectf.c",
                    setup.programs.parent / "lib" / "libdiagconv_marker.a", "-o", program],
                   check=True)
    return program


def hexagon_packets(setup: Setup) -> int:
    """The packets of a span with no marker inside, less its net packets."""
    firmware, workload = setup.folder / "firmware", ROOT / "examples" / "workload"
    subprocess.run([ROOT / "scripts" / "build-hexagon", firmware, workload / "hexagon.c",
                    workload / "workload.c"], check=True)
    table: Command = [setup.programs / "diagconv", "table", "-", "spans"]
    log = subprocess.check_output(["qemu-hexagon", firmware])
    spans = subprocess.check_output(table, input=log)
    return min(int(span["packets"]) - int(span["net_packets"])
               for span in csv.DictReader(spans.decode().splitlines()))


def run(setup: Setup) -> None:
    program = build(setup)
    os.environ["MARKER_PREFIX"] = str(setup.folder / "markers")
    ours, peer, posix = measure([[program, "diagconv", str(MARKERS)],
                                 [program, "barectf", str(MARKERS)],
                                 [program, "posix", str(POSIX_MARKERS)]], setup.rounds)
    print("a marker, apart from reading the clock and counters")
    print(f"  diagconv {ours.cpu_seconds / MARKERS * 1e9:6.1f} ns")
    print(f"  barectf  {peer.cpu_seconds / MARKERS * 1e9:6.1f} ns")
    print(f"  ratio {peer.cpu_seconds / ours.cpu_seconds:.1f}")
    print("the whole cost")
    print(f"  POSIX, with the file {posix.cpu_seconds / POSIX_MARKERS * 1e9:.0f} ns")
    print(f"  Hexagon under QEMU   {hexagon_packets(setup)} packets")
