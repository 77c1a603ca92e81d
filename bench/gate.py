"""How often `compare --fail-above 5` errs on a real host program, on this machine."""

import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from measure import ROOT, Setup

TRIALS = 40
RUN_COUNTS = 1, 3, 7
SLOWDOWNS = "even", "partial"
EVENTS = 10


def build(setup: Setup) -> Path:
    program = setup.folder / "subject"
    subprocess.run(["cc", "-O2", "-pthread", "-I", ROOT / "marker" / "include",
                    ROOT / "bench" / "gate_subject" / "subject.c",
                    setup.programs.parent / "lib" / "libdiagconv_marker.a", "-o", program],
                   check=True)
    return program


def record(setup: Setup, program: Path, slowed_event: int) -> None:
    """The sides take turns, as docs/gate.md advises, so that a busy spell hits them all.

    The first runs of a side also form the smaller sides."""
    for number in range(max(RUN_COUNTS)):
        for side in "before", "same", *SLOWDOWNS:
            log = setup.folder / "run.dlf"
            event = slowed_event if side in SLOWDOWNS else 0
            subprocess.run([program, log, str(event), side], stdout=subprocess.DEVNULL, check=True)
            for runs in RUN_COUNTS:
                folder = setup.folder / f"{side}_{runs}"
                folder.mkdir(exist_ok=True)
                if number < runs:
                    shutil.copyfile(log, folder / f"{number}.dlf")


def judge(setup: Setup, side: str, runs: int) -> tuple[int, set[int]]:
    """Returns the exit status, and the events that fail."""
    result = subprocess.run([setup.diagconv, "compare", setup.folder / f"before_{runs}",
                             setup.folder / f"{side}_{runs}", "--fail-above", "5", "--json"],
                            capture_output=True)
    if not result.stdout:
        raise SystemExit(result.stderr.decode())
    changes = json.loads(result.stdout)["changes"]
    return result.returncode, {change["id"] for change in changes if change["regression"]}


def run(setup: Setup) -> None:
    program = build(setup)
    false_alarms: Counter[int] = Counter()
    found: Counter[tuple[int, str]] = Counter()
    for trial in range(TRIALS):
        slowed_event = 1 + trial % EVENTS
        record(setup, program, slowed_event)
        for runs in RUN_COUNTS:
            false_alarms[runs] += judge(setup, "same", runs)[0] != 0
            for side in SLOWDOWNS:
                found[runs, side] += slowed_event in judge(setup, side, runs)[1]
    print(f"a host program of {EVENTS} events, in {TRIALS} trials at --fail-above 5")
    print("  runs a side  false alarms  found: all spans +20%  a fifth of them 3 times as long")
    for runs in RUN_COUNTS:
        holds = false_alarms[runs] <= 0.05 * TRIALS and found[runs, "partial"] >= 0.9 * TRIALS
        target = f"  at most 5% and at least 90%: {'holds' if holds else 'MISSED'}"
        print(f"  {runs:11}{false_alarms[runs]:14}{found[runs, 'even']:23}"
              f"{found[runs, 'partial']:33}{target if runs > 1 else ''}")
