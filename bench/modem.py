"""Real modem logs, repeated to 1 GB: `info` against programs that only read them."""

import json
import re
import struct
import subprocess
from binascii import crc_hqx
from collections.abc import Iterator
from pathlib import Path

from measure import Command, Setup, measure, require, show, show_ratio

SIZE = 1_000_000_000
REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
SOUND_REMAINDER = 0x1D0F  # of CRC-16/X-25, with its bits in crc_hqx's order
LOG, WRAPPER = 0x10, 0x98


def log_records(stream: bytes) -> Iterator[bytes]:
    for frame in stream.split(b"\x7E"):
        packet = re.sub(b"\x7D(.)", lambda escape: bytes([escape[1][0] ^ 0x20]), frame, flags=re.S)
        if crc_hqx(packet.translate(REVERSED_BITS), 0xFFFF) != SOUND_REMAINDER:
            continue
        packet = packet[8:-2] if packet[0] == WRAPPER else packet[:-2]
        at = 4
        while packet and packet[0] == LOG and at < len(packet):
            [length] = struct.unpack_from("<H", packet, at)
            yield packet[at:at + length]
            at += length


def write_copies(unit: bytes, path: Path, copies: int) -> None:
    with path.open("wb") as file:
        for _ in range(copies):
            file.write(unit)


def compare(setup: Setup, name: str, unit: bytes, packets: int, peer: str, target: float) -> None:
    path, repeats = setup.folder / "log", -(-SIZE // len(unit))
    write_copies(unit, path, repeats)
    ours: Command = [setup.diagconv, "info", "--json", path]
    info = json.loads(subprocess.check_output(ours, stderr=subprocess.DEVNULL))
    require(info["tables"]["log_packets"]["rows"] == packets * repeats, name)
    print(f"info on 1 GB of {name}, with {packets * repeats:,} log packets")
    costs = measure([ours, [peer, path]], setup.rounds)
    show(["diagconv info", peer], costs)
    show_ratio(costs[0].cpu_seconds / costs[1].cpu_seconds, at_most=target)


def real_stream(reference: Path) -> bytes:
    logs = sorted((reference / "captures" / "diag").glob("*.mi2log"))
    return b"".join(log.read_bytes().removesuffix(b"\x7E") + b"\x7E" for log in logs)


def run(setup: Setup) -> None:
    stream = real_stream(setup.reference)
    records = list(log_records(stream))
    compare(setup, "QMDL", stream, len(records), "md5sum", 1)
    compare(setup, "DLF", b"".join(records), len(records), "cat", 4)
