"""Finds a format, a metric or a plugin's table that the core, an exporter or a page names."""

import csv
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

FOLDERS = ["core", "viewer_export"]
# This page is no exporter: it shows the two tables that a batch itself makes.
BATCH_INDEX = Path("viewer_export/pages/index")
CATALOG = Path("plugins/decoders/metrics/catalog.csv")
STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
STRING_OR_COMMENT = re.compile(rf"({STRING})|/\*.*?\*/|(?<!\S)//[^\n]*", re.DOTALL)
# Asking for a table by a fixed name is a fault, whatever the name.
LOOK_UP = re.compile(r'\b(?:dc_is_table|dc_table_named|dc_model_find)\([^()"]*"(\w+)"')


def output_of(build: Path, *arguments: str | Path) -> str:
    return subprocess.run([build / "bin/diagconv", *arguments], stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True).stdout


def formats(build: Path) -> set[str]:
    readers = re.findall(r"^(\w+) \S+, reader of the (\w+) family", output_of(build, "plugins"),
                         re.MULTILINE)
    return {name for reader in readers for name in reader}


def metrics() -> set[str]:
    with CATALOG.open() as file:
        return {row["name"] for row in csv.DictReader(file) if row["kind"] == "metric"}


def tables(build: Path) -> tuple[set[str], set[str]]:
    """The names of tables, and of their kinds. Some tables exist only once there are records."""
    checks = "".join(output_of(build, "plugins", "check", plugin)
                     for plugin in (build / "lib/diagconv/plugins").iterdir())
    declared = re.findall(r"^ +table (\w+): (\w+)", checks, re.MULTILINE)
    infos = "".join(output_of(build, "info", log) for log in Path("fixtures").iterdir())
    filled = re.findall(r"^ +(\w+) +\d+ rows?$", infos, re.MULTILINE)
    return {name for name, _ in declared} | set(filled), {kind for _, kind in declared}


def without_comments(source: str) -> str:
    return STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), source)


def faults(build: Path) -> Iterator[str]:
    table_names, kinds = tables(build)
    known = {"format": formats(build), "metric": metrics(), "table": table_names}
    yield from (f"found no {what} to look for" for what, names in known.items() if not names)
    # Formats and metrics count wherever they stand. Tables are named with everyday words, such as
    # "threads", so they count as a whole string only, and not if that is also the name of a kind.
    patterns = {
        "format": re.compile(rf"\b({'|'.join(known['format'])})\b", re.IGNORECASE),
        "metric": re.compile(rf"\b({'|'.join(known['metric'])})\b", re.IGNORECASE),
        "table": re.compile(rf"""["'`]({'|'.join(table_names - kinds)})["'`]"""),
        "table, to look it up,": LOOK_UP,
    }
    files = (file for folder in FOLDERS for file in Path(folder).rglob("*")
             if not file.is_relative_to(BATCH_INDEX))
    for file in sorted(file for file in files if file.suffix in (".c", ".h", ".js", ".ts")):
        for number, line in enumerate(without_comments(file.read_text()).split("\n"), 1):
            for what, pattern in patterns.items():
                # An exporter may write a format that a reader reads, and is then named for it.
                own = {file.parent.name} if what == "format" else set()
                for name in sorted(set(pattern.findall(line)) - own):
                    yield f"{file}:{number}: names the {what} {name}"
