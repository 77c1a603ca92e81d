"""Real modem logs, repeated to 1 GB: `info` against a program that only reads them."""

import json
import re
import struct
import subprocess
from binascii import crc_hqx
from collections.abc import Iterator
from pathlib import Path

from measure import FIXTURES, Command, Setup, measure, require, show, show_ratio

SIZE = 1_000_000_000
REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
SOUND_REMAINDER = 0x1D0F  # of CRC-16/X-25, with its bits in crc_hqx's order
LOG, WRAPPER = 0x10, 0x98


def packet_of(frame: bytes) -> bytes:
    """Empty if the frame is damaged."""
    packet = re.sub(b"\x7D(.)", lambda escape: bytes([escape[1][0] ^ 0x20]), frame, flags=re.S)
    is_sound = crc_hqx(packet.translate(REVERSED_BITS), 0xFFFF) == SOUND_REMAINDER
    return packet[:-2] if is_sound else b""


def frame_of(packet: bytes) -> bytes:
    crc = crc_hqx(packet.translate(REVERSED_BITS), 0xFFFF) ^ 0xFFFF
    checked = packet + crc.to_bytes(2, "big").translate(REVERSED_BITS)
    return checked.replace(b"\x7D", b"\x7D\x5D").replace(b"\x7E", b"\x7D\x5E") + b"\x7E"


def start_of(packet: bytes) -> int:
    """Where the command is, behind the wrapper that names a SIM."""
    return 8 if packet and packet[0] == WRAPPER else 0


def log_records(stream: bytes) -> Iterator[bytes]:
    for packet in map(packet_of, stream.split(b"\x7E")):
        packet = packet[start_of(packet):]
        at = 4
        while packet and packet[0] == LOG and at < len(packet):
            [length] = struct.unpack_from("<H", packet, at)
            yield packet[at:at + length]
            at += length


def write_copies(unit: bytes, path: Path, copies: int) -> None:
    with path.open("wb") as file:
        for _ in range(copies):
            file.write(unit)


def write_distinct_copies(stream: bytes, path: Path, copies: int) -> None:
    """The lowest byte of each log packet's stamp becomes the copy's number. The analyses would skip
    exact copies as a stretch that was logged twice."""
    frames = [(frame, packet_of(frame)) for frame in stream.split(b"\x7E")[:-1]]
    with path.open("wb") as file:
        for copy in range(copies):
            for frame, packet in frames:
                stamp = start_of(packet) + 8
                if len(packet) > stamp and packet[stamp - 8] == LOG:
                    file.write(frame_of(packet[:stamp] + bytes([copy % 256]) + packet[stamp + 1:]))
                else:
                    file.write(frame + b"\x7E")


def write_small_logs(folder: Path, count: int) -> None:
    """A last packet tells the logs apart, as copies would count only once in the roll-ups."""
    journey = (FIXTURES / "journey.qmdl").read_bytes()
    for number in range(count):
        path = folder / str(number // 100) / f"{number}.qmdl"
        path.parent.mkdir(parents=True, exist_ok=True)
        last = struct.pack("<BxHHHQI", LOG, 16, 16, 0x1100, 0, number)
        path.write_bytes(journey + frame_of(last))


def real_stream(reference: Path) -> bytes:
    logs = sorted((reference / "captures" / "diag").glob("*.mi2log"))
    return b"".join(log.read_bytes().removesuffix(b"\x7E") + b"\x7E" for log in logs)


def write_real_qmdl(setup: Setup, path: Path) -> int:
    """Returns the number of its log packets."""
    stream = real_stream(setup.reference)
    repeats = -(-SIZE // len(stream))
    write_distinct_copies(stream, path, repeats)
    return repeats * sum(1 for _ in log_records(stream))


def run(setup: Setup) -> None:
    path = setup.folder / "log"
    packets = write_real_qmdl(setup, path)
    ours: Command = [setup.diagconv, "info", "--json", path]
    info = json.loads(subprocess.check_output(ours, stderr=subprocess.DEVNULL))
    # The reader also keeps a packet behind stray bytes, which log_records does not.
    require(info["tables"]["log_packets"]["rows"] >= packets, "the table of packets")
    print(f"info on 1 GB of QMDL, with {packets:,} log packets")
    costs = measure([ours, ["md5sum", path]], setup.few_rounds)
    show(["diagconv info", "md5sum"], costs)
    show_ratio(costs[0].cpu_seconds / costs[1].cpu_seconds, at_most=1)
