"""Real modem logs to pcapng against md5sum, and the cost of each of many small modem logs."""

import json

from batches import SMALL_LOGS, require_index
from measure import FIXTURES, Command, Setup, measure, require, show, show_ratio
from modem import write_distinct_copies, write_small_logs

SIZE = 500_000_000


def convert_to_pcapng(setup: Setup) -> None:
    captures = setup.reference / "captures"
    expected = json.loads((captures / "modem" / "expected.json").read_text())
    unit = b"".join((captures / name).read_bytes().removesuffix(b"\x7E") + b"\x7E"
                    for name in expected)
    repeats = -(-SIZE // len(unit))
    messages = repeats * sum(sum(log["signalling"].values()) for log in expected.values())
    log, output = setup.folder / "log", setup.folder / "out"
    write_distinct_copies(unit, log, repeats)
    ours: Command = [setup.diagconv, "convert", log, "--to", "pcapng", "-o", output]
    costs = measure([ours, ["md5sum", log]], setup.rounds, [output, setup.folder / "unused"])
    manifest = json.loads((output / "log" / "manifest.json").read_text())
    require(manifest["tables"]["signalling"]["rows"] == messages, "the pcapng")
    print(f"{SIZE // 1_000_000} MB of QMDL to pcapng, with {messages:,} messages")
    show(["diagconv --to pcapng", "md5sum"], costs)
    show_ratio(costs[0].cpu_seconds / costs[1].cpu_seconds, at_most=3)
    log.unlink()


def convert_small_logs(setup: Setup) -> None:
    """With the default outputs. `cp -r` shows how much of the cost is that of making files."""
    journey = FIXTURES / "journey.qmdl"
    logs, output, copy = (setup.folder / name for name in ("small", "out", "copy"))
    write_small_logs(logs, SMALL_LOGS)
    [cost] = measure([[setup.diagconv, "convert", logs, "-o", output]], 1, [output])
    require_index(output, SMALL_LOGS)
    [copying] = measure([["cp", "-r", output, copy]], 1, [copy])
    print(f"{SMALL_LOGS:,} modem logs of {journey.stat().st_size:,} bytes")
    show(["convert", "cp -r of its output"], [cost, copying])
    each_ms = cost.cpu_seconds / SMALL_LOGS * 1e3
    verdict = "holds" if each_ms <= 6 else "MISSED"
    print(f"  {each_ms:.2f} CPU ms for each log; the target of at most 6 {verdict}")


def run(setup: Setup) -> None:
    convert_to_pcapng(setup)
    convert_small_logs(setup)
