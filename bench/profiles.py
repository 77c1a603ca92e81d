"""sysMon and TLP captures: memory against their size, and speed against the vendor's parser."""

import os
from pathlib import Path

from measure import Command, Setup, count_file_lines, measure


def compare_with_vendor(setup: Setup, arguments: Command, csv: str, lines: int) -> None:
    vendor = os.environ.get("VENDOR_SYSMON_PARSER")
    programs = [setup.programs / "sysmon_parser"] + ([Path(vendor)] if vendor else [])
    folders = [setup.folder / f"parsed-{index}" for index in range(len(programs))]
    for folder in folders:
        folder.mkdir(exist_ok=True)
    costs = measure([[program, *arguments, "--outdir", folder]
                     for program, folder in zip(programs, folders)], setup.rounds)
    for name, cost, folder in zip(["diagconv", "vendor"], costs, folders):
        if count_file_lines(folder / csv) != lines:
            raise SystemExit(f"{csv} of {name} is not whole")
        print(f"  {name:10}{cost.cpu_seconds:6.2f} CPU s {cost.megabytes:7.1f} MB")
    print(f"  ratio {costs[1].cpu_seconds / costs[0].cpu_seconds:.1f}" if vendor else
          "  no ratio: VENDOR_SYSMON_PARSER does not name the vendor's parser")


def sysmon_capture(setup: Setup, samples: int) -> Path:
    path = setup.folder / "sysmon.bin"
    setup.generate("make_sysmon.py", "rotating", path, "--arch", "v68", "--samples", str(samples))
    return path


def run(setup: Setup) -> None:
    print("sysmon_parser, 200,000 samples")
    compare_with_vendor(setup, [sysmon_capture(setup, 200_000)], "raw_pmu.csv", 200_001)

    print("sysmon_parser --tlp, 50 threads by 10,000 samples")
    tlp = setup.folder / "tlp.bin"
    setup.generate("make_tlp.py", tlp, "--threads", "50", "--samples", "10000")
    compare_with_vendor(setup, ["--tlp", tlp], "SysMontlp_rawdata.csv", 10_002)

    print("2,000,000 samples")
    large, output = sysmon_capture(setup, 2_000_000), setup.folder / "large"
    costs = measure([[setup.programs / "sysmon_parser", large, "--outdir", output],
                     [setup.programs / "diagconv", "convert", large, "-o", output]], rounds=1)
    for name, cost in zip(["sysmon_parser", "diagconv convert"], costs):
        print(f"  {name:18}{cost.cpu_seconds:6.2f} CPU s {cost.megabytes:7.1f} MB")
