"""The same commands on today's programs and on release 0.2, which is built from git."""

import subprocess
from pathlib import Path

import modem
from batches import SMALL_LOGS
from measure import ROOT, Command, Setup, measure, require, show, show_ratio
from sql import GROUP_BY

RELEASE_COMMIT = "17f0f5d"
QMDL_BYTES = 100_000_000


def build_release(folder: Path) -> Path:
    """Returns the folder of its programs. An earlier build is used again."""
    build = folder / "build"
    if not (build / "bin" / "diagconv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE_COMMIT])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        subprocess.run(["env", f"BUILD={build}", folder / "scripts" / "build"], check=True,
                       stdout=subprocess.DEVNULL)
    return build / "bin"


def compare(setup: Setup, release: Path, title: str, arguments: Command, target: float,
            rounds: int = 0) -> None:
    print(title)
    outputs = [setup.folder / "today", setup.folder / "release"]
    writes_files = arguments[0] == "convert"
    options: list[Command] = [["-o", output] if writes_files else [] for output in outputs]
    commands: list[Command] = [[setup.diagconv, *arguments, *options[0]],
                               [release / "diagconv", *arguments, *options[1]]]
    costs = measure(commands, rounds or setup.rounds, outputs)
    require(not writes_files or all((output / "index.csv").exists() for output in outputs),
            "the output")
    show(["today", "release 0.2"], costs)
    show_ratio(costs[0].cpu_seconds / costs[1].cpu_seconds, at_most=target)


def compare_on_markers(setup: Setup, release: Path) -> None:
    log, other = setup.folder / "markers.dlf", setup.folder / "other.dlf"
    setup.generate("make_markers.py", log, "--markers", "2000000")
    setup.generate("make_markers.py", other, "--markers", "2000000", "--seed", "2")
    works: list[tuple[str, Command, float]] = [
        ("default outputs", ["convert", log], 0.5),
        ("Parquet", ["convert", log, "--to", "parquet"], 0.5),
        ("a GROUP BY over the spans", ["query", GROUP_BY.format("spans"), log], 0.5),
        ("summary", ["summary", log], 0.33),
        ("info", ["info", log], 0.33),
        ("compare", ["compare", log, other], 0.33),
    ]
    for title, arguments, target in works:
        compare(setup, release, f"2,000,000 markers: {title}", arguments, target)


def compare_on_profiles(setup: Setup, release: Path) -> None:
    log = setup.folder / "profile.bin"
    setup.generate("make_sysmon.py", "rotating", log, "--arch", "v68", "--samples", "200000")
    compare(setup, release, "200,000 sysMon samples: default outputs", ["convert", log], 0.5)
    setup.generate("make_tlp.py", log, "--threads", "50", "--samples", "10000")
    compare(setup, release, "TLP, 50 threads by 10,000 samples: default outputs",
            ["convert", log], 0.5)


def compare_on_modem_logs(setup: Setup, release: Path) -> None:
    log, logs = setup.folder / "real.qmdl", setup.folder / "small"
    stream = modem.real_stream(setup.reference)
    modem.write_distinct_copies(stream, log, -(-QMDL_BYTES // len(stream)))
    compare(setup, release, "100 MB of real QMDL: default outputs", ["convert", log], 1)
    modem.write_small_logs(logs, SMALL_LOGS)
    compare(setup, release, f"{SMALL_LOGS:,} small modem logs: default outputs",
            ["convert", logs], 0.5, rounds=1)


def run(setup: Setup) -> None:
    release = build_release(setup.programs.resolve().parent / "release-0.2")
    compare_on_markers(setup, release)
    compare_on_profiles(setup, release)
    compare_on_modem_logs(setup, release)
