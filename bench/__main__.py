"""Runs the benchmarks that are named, or all."""

import argparse
import tempfile
from pathlib import Path

import batches
import cores
import frames
import gate
import growth
import markers
import marking
import measurements
import merging
import message_db
import modem
import profiles
import release
import report
import shapes
import signalling
import sql
from measure import Setup

BENCHMARKS = {"markers": markers.run, "profiles": profiles.run, "modem": modem.run,
              "batches": batches.run, "shapes": shapes.run, "marking": marking.run,
              "measurements": measurements.run, "message_db": message_db.run,
              "signalling": signalling.run, "sql": sql.run, "merging": merging.run,
              "cores": cores.run, "report": report.run, "gate": gate.run,
              "growth": growth.run, "frames": frames.run, "release": release.run}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=BENCHMARKS)
    parser.add_argument("--programs", type=Path, required=True)
    parser.add_argument("--reference", type=Path, default=Path("../shared"))
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    if not (options.reference / "tools").is_dir():
        parser.error(f"the reference generators and logs are not in {options.reference}")
    for name in [options.only] if options.only else BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            BENCHMARKS[name](Setup(options.programs, options.reference, Path(folder),
                                   options.rounds))


main()
