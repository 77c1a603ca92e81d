"""Runs the benchmarks that are named, or all."""

import argparse
import tempfile
from pathlib import Path

import markers
import marking
import profiles
from measure import Setup

BENCHMARKS = {"markers": markers.run, "marking": marking.run, "profiles": profiles.run}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=BENCHMARKS)
    parser.add_argument("--programs", type=Path, required=True)
    parser.add_argument("--generators", type=Path, default=Path("../shared/tools"))
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not options.generators.is_dir():
        parser.error(f"the reference generators are not in {options.generators}")
    for name in [options.only] if options.only else BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            BENCHMARKS[name](Setup(options.programs, options.generators, Path(folder),
                                   options.rounds))


main()
