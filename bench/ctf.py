"""Rewrites a marker log as a CTF 1.8 trace: the same events, with a stream for each thread."""

import struct
from pathlib import Path

METADATA = """/* CTF 1.8 */
typealias integer { size = 8; align = 8; signed = false; } := u8;
typealias integer { size = 32; align = 8; signed = false; } := u32;
typealias integer { size = 64; align = 8; signed = false; } := u64;
trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; }; };
clock { name = ticks; freq = 19200000; };
typealias integer { size = 64; align = 8; signed = false; map = clock.ticks.value; } := stamp;
stream { event.header := struct { stamp timestamp; }; };
event {
    name = "marker";
    fields := struct {
        u32 run; u32 thread; u32 event_id; u8 type; u64 packets; u64 cycles; u32 clock_khz;
        u32 value;
    };
};
"""
MAGIC = struct.pack("<I", 0xC1FC1FC1)
RECORD_HEAD = struct.Struct("<H15xBHI16xI")  # length, kind, entries, thread, run
MARKER = struct.Struct("<IB3xQIIQQ")
EVENT = struct.Struct("<QIIIBQQII")
OF_MARKERS = 1


def write_trace(log: Path, folder: Path) -> None:
    data = log.read_bytes()
    streams: dict[int, bytearray] = {}
    at = 0
    while at < len(data):
        length, kind, _, thread, run = RECORD_HEAD.unpack_from(data, at)
        if kind == OF_MARKERS:
            stream = streams.setdefault(thread, bytearray(MAGIC))
            for event, mark, ticks, clock, value, packets, cycles in MARKER.iter_unpack(
                    data[at + RECORD_HEAD.size:at + length]):
                stream += EVENT.pack(ticks, run, thread, event, mark, packets, cycles, clock, value)
        at += length
    folder.mkdir()
    (folder / "metadata").write_text(METADATA)
    for thread, stream in streams.items():
        (folder / f"thread_{thread}").write_bytes(stream)
