"""What a marker costs: against barectf and Tracy, on the POSIX port, and on Hexagon."""

import csv
import os
import shutil
import statistics
import subprocess
from pathlib import Path

from measure import ROOT, Command, Setup, measure, require, show_ratio

MARKERS = 100_000_000
POSIX_MARKERS = 10_000_000
SCOPES = 2_000_000


def build(setup: Setup) -> Path:
    program, sources = setup.folder / "cost", ROOT / "bench" / "marker_cost"
    subprocess.run(["barectf", "generate", sources / "barectf.yaml"], cwd=setup.folder, check=True)
    subprocess.run(["cc", "-O2", "-pthread", "-I", setup.folder, "-I", ROOT / "marker" / "include",
                    sources / "cost.c", setup.folder / "barectf.c",
                    setup.programs.parent / "lib" / "libdiagconv_marker.a", "-o", program],
                   check=True)
    return program


def hexagon_packets(setup: Setup) -> dict[str, int]:
    """The packets of a span with no marker inside, less its net packets."""
    firmware = setup.folder / "firmware"
    subprocess.run([ROOT / "scripts" / "build-hexagon", firmware,
                    ROOT / "tests" / "programs" / "scopes_hexagon.c", "-DLOOKUP_PACKETS=0"],
                   check=True)
    table: Command = [setup.programs / "diagconv", "table", "-", "spans"]
    log = subprocess.check_output(["qemu-hexagon", firmware])
    spans = list(csv.DictReader(subprocess.check_output(table, input=log).decode().splitlines()))
    return {kind: min(int(span["packets"]) - int(span["net_packets"])
                      for span in spans if span["event"] == event)
            for kind, event in (("numbered", "2"), ("by name", "whole_function"))}


def build_scope(setup: Setup, name: str, *flags: str | Path) -> Path:
    program = setup.folder / name
    subprocess.run(["c++", "-O2", "-pthread", "-I", ROOT / "marker" / "include",
                    ROOT / "bench" / "marker_cost" / "scope.cpp", *flags, "-o", program],
                   check=True)
    return program


def tracy_command(setup: Setup) -> Command | None:
    """Tracy listens and broadcasts on the network, so it runs in a namespace that has none."""
    isolated = ["unshare", "--map-root-user", "--net"]
    if not shutil.which("micromamba") or subprocess.run([*isolated, "true"]).returncode:
        return None
    tracy = setup.folder / "tracy"
    subprocess.run(["micromamba", "create", "-y", "-q", "-p", tracy, "-c", "conda-forge",
                    "tracy-profiler-client=0.13.1"], check=True)
    program = build_scope(setup, "zone", "-DTRACY_ENABLE", f"-I{tracy}/include/tracy",
                          f"-L{tracy}/lib", f"-Wl,-rpath,{tracy}/lib", "-lTracyClient")
    return [*isolated, "env", "TRACY_NO_SYS_TRACE=1", "TRACY_NO_INVARIANT_CHECK=1", program]


def compare_scopes(setup: Setup) -> None:
    """The numbered calls have their cheapest form: the static archive, and a handle at hand."""
    libraries, log = setup.programs.resolve().parent / "lib", setup.folder / "scopes.dlf"
    numbered = build_scope(setup, "numbered", "-DNUMBERED", libraries / "libdiagconv_marker.a")
    scope = build_scope(setup, "scope", f"-L{libraries}", f"-Wl,-rpath,{libraries}",
                        "-ldiagconv_marker")
    logged = ["env", f"DIAGCONV_MARKERS={log}"]
    commands: dict[str, Command] = {"dcm_start and dcm_end": [*logged, numbered],
                                    "DCM_SCOPE": [*logged, scope],
                                    "DCM_SCOPE with no log": [scope]}
    if tracy := tracy_command(setup):
        commands["Tracy's zone, kept in memory"] = tracy
    rounds = [{name: float(subprocess.check_output([*command, str(SCOPES)]))
               for name, command in commands.items()} for _ in range(setup.rounds)]
    require(setup.rows(log, "spans") == SCOPES, "the log of scopes")
    ns = {name: statistics.median(costs[name] for costs in rounds) for name in commands}
    print("a span on the POSIX port" + ("" if tracy else "; Tracy needs micromamba and unshare"))
    for name, cost in ns.items():
        print(f"  {name:29}{cost:6.1f} ns")
    show_ratio(ns["DCM_SCOPE"] / ns["dcm_start and dcm_end"], at_most=1.2)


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
    for kind, packets in hexagon_packets(setup).items():
        print(f"  Hexagon under QEMU, {kind}: {packets} packets")
    compare_scopes(setup)
