"""Finds the system's headers, and tests for Windows, outside core/os/."""

import re
from collections.abc import Iterator
from pathlib import Path

FOLDERS = ["core", "formats", "library", "plugins", "programs", "viewer_export"]
# Both systems have these, and they hold no call to the system.
PORTABLE = re.compile(r"""
    (assert|ctype|errno|float|inttypes|limits|locale|math|setjmp|std[a-z]+|string|time)\.h  # ISO C
    | (endian|getopt|strings|[a-z]+intrin)\.h
    | (archive\w*|bzlib|csv|iconv|jansson|lzma|sqlite3|utf8proc|uthash|xxhash|zlib|zstd\w*)\.h
    | (diagconv|libxml)/.*
""", re.VERBOSE)


def faults() -> Iterator[str]:
    for file in sorted(file for folder in FOLDERS for file in Path(folder).rglob("*.[ch]")):
        if file.is_relative_to("core/os/posix") or file.is_relative_to("core/os/windows"):
            continue
        text = file.read_text()
        for header in re.findall(r"^#\s*include <([^>]+)>", text, re.MULTILINE):
            is_for_queues = header == "pthread.h" and file.is_relative_to("core/os")
            if not PORTABLE.fullmatch(header) and not is_for_queues:
                yield f"{file} includes <{header}>: call the system through core/os/"
        if "_WIN32" in text and not file.is_relative_to("core/include"):
            yield f"{file} tests for Windows: put what differs into core/os/"
