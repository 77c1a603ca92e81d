"""Prints each break of the layers: python3 tests/layers BUILD, from the root of the checkout."""

import sys
from pathlib import Path

import includes
import names
import system_headers


def main() -> int:
    build = Path(sys.argv[1])
    faults = [*names.faults(build), *includes.faults(build), *system_headers.faults()]
    print("\n".join(faults) or "The layers hold.")
    return 1 if faults else 0


sys.exit(main())
