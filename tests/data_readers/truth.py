"""The inputs that data tools are tried on, and the cells of CSV files, which are the truth."""

import shutil
import subprocess
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import pyarrow

ROOT = Path(__file__).resolve().parent.parent.parent
CAPTURES = ROOT.parent / "shared" / "captures"
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)

Row = tuple[Any, ...]


def text_of(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a cell."""
    is_guarded = cell[:1] == "'" and cell[1:].lstrip(" \t\n")[:1] in ("=", "+", "-", "@")
    return cell[1:] if is_guarded else cell


def microseconds(time: datetime) -> int:
    return (time - EPOCH) // timedelta(microseconds=1)


def utc_of(cell: str) -> int:
    return microseconds(datetime.fromisoformat(cell.replace("Z", "+00:00")))


# For each of our types: how the CSV spells it, and what Arrow and DuckDB must call it.
TYPES: dict[str, tuple[Callable[[str], Any], str, str]] = {
    "uint": (int, "int64", "BIGINT"),
    "int": (int, "int64", "BIGINT"),
    "real": (float, "double", "DOUBLE"),
    "text": (text_of, "string", "VARCHAR"),
    "code": (lambda cell: int(cell, 16), "int64", "BIGINT"),
    "bytes": (bytes.fromhex, "binary", "BLOB"),
    "seconds": (float, "double", "DOUBLE"),
    "utc": (utc_of, "timestamp[us, tz=UTC]", "TIMESTAMP WITH TIME ZONE"),
}


def parse_rows(lines: Iterable[Sequence[str]], types: Sequence[str]) -> list[Row]:
    parsers = [TYPES[name][0] for name in types]
    return [tuple(parse(cell) if cell else None for parse, cell in zip(parsers, line, strict=True))
            for line in lines]


def as_csv_tells(rows: Iterable[Iterable[Any]]) -> list[Row]:
    """A CSV file cannot tell an empty text from none."""
    return [tuple(None if cell in ("", b"") else cell for cell in row) for row in rows]


def cells_of(column: Any) -> list[Any]:
    is_time = pyarrow.types.is_timestamp(column.type)
    return list((column.cast("int64") if is_time else column).to_pylist())


def gather_inputs(folder: Path, recipe_rows: Iterable[int]) -> None:
    folder.mkdir()
    for pattern in "*.dlf", "*.qmdl", "*.hdf", "*.bin":
        for log in (ROOT / "fixtures").glob(pattern):
            shutil.copy(log, folder)
    for name in "diag/attach_sample.dlf", "modem/pixel5.qmdl", "markers/lossy.dlf":
        if (CAPTURES / name).exists():
            shutil.copy(CAPTURES / name, folder)
    for rows in recipe_rows:
        (folder / f"recipe-{rows}").write_text(f"RECIPE awkward {rows} last ms good")


def build_recipes(folder: Path) -> Path:
    """Returns a new folder with the plugin that reads the recipes."""
    plugins = folder / "plugins"
    plugins.mkdir()
    subprocess.run(["cc", "-shared", "-fPIC", "-I", ROOT / "core/include",
                    ROOT / "tests/plugins/recipes.c", "-o", plugins / "recipes.so"], check=True)
    return plugins
