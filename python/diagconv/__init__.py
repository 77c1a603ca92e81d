"""Opens the diagnostic logs of Qualcomm DSPs and modems as tables.

    log = diagconv.open("run.dlf")
    log["spans"].to_pandas()
    diagconv.query("SELECT input, max(cycles) FROM spans GROUP BY input", "campaign/")
"""

import os
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timezone
from typing import Any

if sys.platform == "win32":  # where a module cannot say in which folder its library lies
    os.add_dll_directory(os.path.join(os.path.dirname(__file__), "bin"))

from . import _library
from ._log import Log, Table
from ._survey import Column, DamageWarning, Error, Problem, Survey

__all__ = ["Column", "DamageWarning", "Error", "Log", "Problem", "Table", "open", "query"]

_Path = str | bytes | os.PathLike[str]


def open(*inputs: _Path | Iterable[_Path], **options: Any) -> Log:
    """Opens logs, folders and archives. Tables of one name are one table.

    The options are those of the command line, with _ for -: merge=True, window=(1.5, 2),
    names="names.csv", layout=["a.xml", "b.xml"], set={"marker.code": 0x0D1B}, and so on.
    """
    return _open(None, inputs, options)


def query(sql: str, *inputs: _Path | Iterable[_Path], **options: Any) -> Table:
    """Answers SQL about the logs, as `diagconv query` does. Takes the options of `open`."""
    return _open(sql, inputs, options)["answer"]


def _with_slashes(path: _Path) -> str:
    return os.fsdecode(path).replace(os.sep, "/")


def _spell(value: object) -> str:
    if isinstance(value, datetime):
        if value.tzinfo:
            value = value.astimezone(timezone.utc)
        return value.strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    if isinstance(value, str | bytes | os.PathLike):
        return _with_slashes(value)
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


def _words_of(name: str, value: object) -> Iterator[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        yield from [flag] if value else []
    elif isinstance(value, Mapping):
        yield from (f"{flag}={_spell(key)}={_spell(each)}" for key, each in value.items())
    elif isinstance(value, str | bytes) or not isinstance(value, Iterable):
        yield f"{flag}={_spell(value)}"
    elif name == "window":
        ends = [_spell(end) for end in value]
        separator = "/" if any(":" in end for end in ends) else ":"
        yield f"{flag}={separator.join(ends)}"
    else:
        yield from (f"{flag}={_spell(each)}" for each in value)


def _open(sql: str | None, inputs: Iterable[_Path | Iterable[_Path]],
          options: Mapping[str, object]) -> Log:
    paths = [_with_slashes(os.path.expanduser(path)) for given in inputs
             for path in ([given] if isinstance(given, str | bytes | os.PathLike) else given)]
    words = [word for name, value in options.items() for word in _words_of(name, value)]
    return Log(paths, Survey(_library.open(
        sql, tuple(map(os.fsencode, paths)), tuple(map(os.fsencode, words)),
        threading.main_thread().ident or 0)))
