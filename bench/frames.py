"""The Python package against converting to CSV and reading that, both into pandas."""

import json
import os
import subprocess
from pathlib import Path

from measure import FIXTURES, ROOT, Setup, require, show_ratio

# Runs where pandas is. The workers' CPU time is not known while they live, so it takes wall time.
TIMING = """
import json, shutil, statistics, subprocess, sys, time, diagconv, pandas
program, log, table, out, rounds = sys.argv[1:]

def through_library():
    return diagconv.open(log)[table].to_pandas()

def through_csv():
    subprocess.run([program, "convert", log, "--to", "csv", "-q", "-o", out], check=True)
    return pandas.read_csv(f"{out}/{log.rsplit('/', 1)[-1]}/{table}.csv")

def timed(way):
    shutil.rmtree(out, ignore_errors=True)
    start = time.perf_counter()
    rows = len(way())
    return time.perf_counter() - start, rows

results = [[timed(through_library), timed(through_csv)] for _ in range(int(rounds))]
print(json.dumps([(statistics.median(s for s, _ in way), way[0][1]) for way in zip(*results)]))
"""


def run(setup: Setup) -> None:
    build = ROOT / "build-wheel-release"
    python = subprocess.check_output([ROOT / "scripts/install-wheel", build], text=True).strip()

    def seconds(log: Path, table: str, rounds: int) -> tuple[float, float]:
        ours, theirs = json.loads(subprocess.check_output(
            [python, "-W", "ignore", "-c", TIMING, build / "site/diagconv/bin/diagconv", log, table,
             setup.folder / "out", str(rounds)],
            env={**os.environ, "PYTHONPATH": str(build / "site")}))
        require(ours[1] == theirs[1] > 0, table)
        print(f"{log.name}: {ours[1]:,} rows of {table} into pandas")
        print(f"  {'diagconv.open':26}{ours[0]:7.4f} s\n  {'through CSV':26}{theirs[0]:7.4f} s")
        return ours[0], theirs[0]

    large = setup.folder / "markers.dlf"
    setup.generate("make_markers.py", large, "--markers", "2000000")
    ours, theirs = seconds(large, "markers", setup.few_rounds)
    show_ratio(theirs / ours, at_least=5, what="wall time")
    for name, table in ("pipeline.dlf", "spans"), ("modem.qmdl", "signalling"), \
            ("sysmon.bin", "samples"):
        show_ratio(seconds(FIXTURES / name, table, 5 * setup.rounds)[0] / 0.010, at_most=1,
                   what="units of 10 ms")
