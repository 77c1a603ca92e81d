"""Logs of shapes that would make a careless converter slow or large."""

import itertools
import random
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

from measure import FIXTURES

RECORD = struct.Struct("<HHQ")
PACKET = struct.Struct("<4sBBHIIIIBBHI")
MARKER = struct.Struct("<IB3xQIIQQ")
MARKER_CODE, STAMP, START, END = 0x0D1A, 16494 * 86400 * 800 << 16, 1, 2
MARKERS_A_PACKET = 100

Marks = Iterable[tuple[int, int]]  # event and type


def thread_records(thread: int, marks: Marks) -> Iterator[bytes]:
    entries = (MARKER.pack(event, kind, step * 20, 500_000, 0, step * 300, step * 500)
               for step, (event, kind) in enumerate(marks))
    for sequence in itertools.count():
        batch = list(itertools.islice(entries, MARKERS_A_PACKET))
        if not batch:
            return
        payload = PACKET.pack(b"PMRK", 1, 1, len(batch), thread, sequence, 19_200_000, 0, 3, 64, 0,
                              1) + b"".join(batch)
        yield RECORD.pack(RECORD.size + len(payload), MARKER_CODE, STAMP) + payload


def write_threads(path: Path, threads: Iterable[Marks]) -> None:
    with path.open("wb") as file:
        for thread, marks in enumerate(threads):
            file.writelines(thread_records(thread, marks))


def spans_of(events: Iterable[int]) -> Marks:
    return ((event, kind) for event in events for kind in (START, END))


def distinct_events(path: Path, count: int) -> None:
    write_threads(path, [spans_of(range(count))])


def endless_starts(path: Path, count: int) -> None:
    write_threads(path, [((number // 2 * (number % 2), START) for number in range(count))])


def deep_recursion(path: Path, count: int) -> None:
    write_threads(path, [((1, kind) for kind in (START, END) for _ in range(count))])


def overlapping_spans(path: Path, count: int) -> None:
    write_threads(path, [((event, kind) for kind in (START, END) for event in range(count))])


def many_threads(path: Path, count: int) -> None:
    write_threads(path, (spans_of(range(20)) for _ in range(count)))


def noise_after(fixture: str, path: Path, size: int) -> None:
    """The fixture in front has the file taken for a log."""
    path.write_bytes((FIXTURES / fixture).read_bytes() + random.Random(1).randbytes(size))


def shreds_of(fixture: str, path: Path, size: int) -> None:
    """Pieces that look right at first sight cost a reader more than noise."""
    log, chance = (FIXTURES / fixture).read_bytes(), random.Random(1)
    starts = (chance.randrange(len(log) - 40) for _ in range(size // 40))
    path.write_bytes(log + b"".join(log[start:start + 40] for start in starts))
