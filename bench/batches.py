"""Many inputs: the cost of each, the gain from a second core, and the cost of an archive."""

import csv
import shutil
import struct
import subprocess
from pathlib import Path

from measure import FIXTURES, Command, Setup, measure, require, show, show_ratio

SMALL_LOGS = 10_000


def require_index(output: Path, logs: int) -> None:
    with (output / "index.csv").open() as index:
        require(sum(bool(row["report"]) for row in csv.DictReader(index)) == logs, str(output))


def convert_small_logs(setup: Setup) -> None:
    logs, output = setup.folder / "small", setup.folder / "out"
    for number in range(SMALL_LOGS):
        folder = logs / str(number // 100)
        folder.mkdir(parents=True, exist_ok=True)
        # A last record tells the logs apart, as copies would count only once in the roll-ups.
        last = struct.pack("<HHQI", 16, 0x1100, 0, number)
        (folder / f"{number}.dlf").write_bytes((FIXTURES / "workload.dlf").read_bytes() + last)
    command: Command = [setup.diagconv, "convert", logs, "-o", output]
    [first] = measure([command], 1, [output])
    require_index(output, SMALL_LOGS)
    [again] = measure([command], 1)
    copy = setup.folder / "copy"
    [copying] = measure([["cp", "-r", output, copy]], 1, [copy])
    print(f"{SMALL_LOGS:,} logs of {(FIXTURES / 'workload.dlf').stat().st_size:,} bytes")
    for name, cost in [("convert", first), ("the same again", again),
                       ("cp -r of its output", copying)]:
        print(f"  {name:26}{cost.wall_seconds:7.2f} s, {cost.megabytes:.1f} MB, "
              f"{cost.cpu_seconds / SMALL_LOGS * 1e3:.2f} CPU ms for each input")
    for folder in logs, output, copy:
        shutil.rmtree(folder)


def write_campaign(setup: Setup, folder: Path) -> int:
    folder.mkdir()
    setup.generate("make_markers.py", folder / "markers.dlf", "--markers", "200000")
    setup.generate("make_sysmon.py", "rotating", folder / "sysmon.bin", "--samples", "50000")
    real = (setup.reference / "captures" / "diag" / "sprint.mi2log").read_bytes()
    (folder / "modem.qmdl").write_bytes(real * 5)
    for log in list(folder.iterdir()):
        for copy in range(7):
            shutil.copy(log, folder / f"{copy}-{log.name}")
    return len(list(folder.iterdir()))


def compare_jobs(setup: Setup, source: Path, logs: int) -> None:
    print(f"{logs} logs in {source.name}, -j 2 against -j 1, in elapsed time")
    outputs = [setup.folder / "1", setup.folder / "2"]
    one, two = measure([[setup.diagconv, "convert", source, "-j", output.name, "-o", output]
                        for output in outputs], setup.rounds, outputs)
    require_index(outputs[0], logs)
    subprocess.run(["diff", "-rq", *outputs], check=True)
    print(f"  {one.wall_seconds:.2f} s and {two.wall_seconds:.2f} s")
    show_ratio(one.wall_seconds / two.wall_seconds, at_least=1.7)


def compare_with_tar(setup: Setup, archive: Path, logs: int) -> None:
    print(f"{archive.name}, against unpacking it first")
    outputs = [setup.folder / "1", setup.folder / "2"]
    steps = 'tar xf "$1" -C "$2" && "$0" convert "$2/campaign" -o "$2/out"'
    costs = measure([[setup.diagconv, "convert", archive, "-o", outputs[0]],
                     ["sh", "-c", steps, setup.diagconv, archive, outputs[1]]],
                    setup.rounds, outputs)
    require_index(outputs[0], logs)
    require_index(outputs[1] / "out", logs)
    show(["convert", "tar x, then convert"], costs)
    show_ratio(costs[0].cpu_seconds / costs[1].cpu_seconds, at_most=1.2)


def run(setup: Setup) -> None:
    convert_small_logs(setup)
    campaign, archive = setup.folder / "campaign", setup.folder / "campaign.tar.gz"
    logs = write_campaign(setup, campaign)
    subprocess.run(["tar", "czf", archive, "-C", setup.folder, campaign.name], check=True)
    compare_jobs(setup, campaign, logs)
    compare_jobs(setup, archive, logs)
    compare_with_tar(setup, archive, logs)
