"""DuckDB, pyarrow and sqlite3 read every table of every kind of input, and find the CSV's cells.

Run by scripts/test-data-readers, with the build folder as the argument.
"""

import csv
import io
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.parquet
from truth import (
    ROOT,
    TYPES,
    Row,
    as_csv_tells,
    build_recipes,
    cells_of,
    gather_inputs,
    parse_rows,
    utc_of,
)

DIAGCONV = Path(sys.argv.pop(1)).resolve() / "bin" / "diagconv"


def diagconv(*arguments: str | Path) -> str:
    return subprocess.run([DIAGCONV, *arguments], check=True, capture_output=True,
                          encoding="utf-8").stdout


class Table:
    """One table of one converted input, with the rows of its CSV file as the truth."""

    def __init__(self, folder: Path, name: str, columns: list[Row]) -> None:
        manifest = json.loads((folder / "manifest.json").read_text())
        self.folder, self.name, self.input = folder, name, manifest["input"]
        self.parquet = folder / f"{name}.parquet"
        self.columns = [column[0] for column in columns]
        self.types = [column[1] for column in columns]
        # A CSV file lacks the prefix that tells a format's tables from those of the others.
        plain = name if name in manifest["tables"] else name.split("_", 1)[1]
        with open(folder / f"{plain}.csv", newline="", encoding="utf-8") as file:
            self.header, *lines = csv.reader(file)
        if self.columns != self.header:
            self.header.insert(0, "input")
            lines = [[self.input, *line] for line in lines]
        self.rows = parse_rows(lines, self.types)

    def types_in(self, tool: int, unsigned: str) -> list[str]:
        """A counter is unsigned only where it has to be."""
        return [unsigned if name in ("uint", "code") and any((row[at] or 0) >> 63
                                                             for row in self.rows)
                else str(TYPES[name][tool]) for at, name in enumerate(self.types)]


def tables_in(folder: Path) -> list[Table]:
    database = sqlite3.connect(folder / "tables.sqlite")
    listing = "SELECT column_name, type FROM columns WHERE table_name = ? ORDER BY rowid"
    filled = "SELECT 1 FROM \"{}\" LIMIT 1"  # an empty table has no file
    tables = [Table(folder, name, database.execute(listing, [name]).fetchall())
              for name, in database.execute("SELECT table_name FROM tables").fetchall()
              if database.execute(filled.format(name)).fetchall()]
    database.close()
    return tables


class Readers(unittest.TestCase):
    folder: Path
    options: list[str | Path]
    tables: list[Table]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        plugins = build_recipes(cls.folder)
        # Past the end of a row group, and at the edges of the encodings' blocks.
        gather_inputs(cls.folder / "in", recipe_rows=(1, 2, 9, 257, 258, 66000))
        cls.options = ["--plugin-dir", plugins, "--layout", ROOT / "layouts/lte_serving_cell.xml"]
        for shard in "1/2", "2/2":
            diagconv("convert", cls.folder / "in", "-o", cls.folder / "out", "--shard", shard,
                     "--to", "csv,parquet,sqlite", *cls.options)
        cls.tables = [table for path in sorted(cls.folder.glob("out/**/tables.sqlite"))
                      for table in tables_in(path.parent)]

    def check_each_table(self, read: Callable[[Table], Iterable[Iterable[Any]]]) -> None:
        for table in self.tables:
            with self.subTest(input=table.input, table=table.name):
                self.assertEqual(table.columns, table.header)
                rows = as_csv_tells(read(table))
                self.assertEqual(len(rows), len(table.rows))
                for row, expected in zip(rows, table.rows):
                    if row != expected:
                        self.assertEqual(row, expected)

    def test_each_input_has_each_of_its_tables_in_all_three_forms(self) -> None:
        for log in (self.folder / "in").iterdir():
            folder = self.folder / "out" / "in" / log.name
            names = {table.name for table in self.tables if table.folder == folder}
            self.assertEqual({path.stem for path in folder.glob("*.parquet")}, names)
            self.assertEqual(len(list(folder.glob("*.csv"))), len(names))
            self.assertTrue(names)

    def test_pyarrow_reads_the_cells_of_the_csv(self) -> None:
        def read(table: Table) -> Iterable[Row]:
            data = pyarrow.parquet.read_table(table.parquet)
            data.validate(full=True)
            self.assertEqual(data.column_names, table.columns)
            self.assertEqual([str(each) for each in data.schema.types],
                             table.types_in(1, "uint64"))
            return zip(*map(cells_of, data.columns))
        self.check_each_table(read)

    def test_duckdb_reads_the_cells_of_the_csv(self) -> None:
        def read(table: Table) -> Iterable[Row]:
            data = duckdb.read_parquet(str(table.parquet))
            self.assertEqual([str(each) for each in data.types],
                             table.types_in(2, "UBIGINT"))
            return list(data.project(", ".join(
                f'epoch_us("{column}")' if kind == "utc" else f'"{column}"'
                for column, kind in zip(table.columns, table.types))).fetchall())
        self.check_each_table(read)

    def test_sqlite3_reads_the_cells_of_the_csv(self) -> None:
        def plain(cell: Any, kind: str) -> Any:
            if kind == "utc" and cell:
                return utc_of(cell)
            if kind == "uint" and isinstance(cell, bytes):
                self.assertGreaterEqual(int(cell), 2**63)
                return int(cell)
            return cell

        def read(table: Table) -> Iterable[Iterable[Any]]:
            database = sqlite3.connect(table.folder / "tables.sqlite")
            rows = database.execute(f'SELECT * FROM "{table.name}"').fetchall()
            database.close()
            return (map(plain, row, table.types) for row in rows)
        self.check_each_table(read)

    def test_the_sqlite3_program_finds_each_database_sound(self) -> None:
        for path in self.folder.glob("out/**/tables.sqlite"):
            verdict = subprocess.check_output(["sqlite3", path, "PRAGMA integrity_check"])
            self.assertEqual(verdict, b"ok\n")

    def test_query_prints_the_cells_of_the_csv(self) -> None:
        def read(table: Table) -> Iterable[Row]:
            answer = diagconv("query", f'SELECT * FROM "{table.name}"', table.input, *self.options)
            header, *lines = csv.reader(io.StringIO(answer, newline=""))
            self.assertEqual(header, table.columns)
            return parse_rows(lines, table.types)
        self.check_each_table(read)

    def test_statistics_are_those_of_each_row_group(self) -> None:
        for table in self.tables:
            file = pyarrow.parquet.ParquetFile(table.parquet)
            for group in range(file.num_row_groups):
                for index, column in enumerate(file.read_row_group(group).columns):
                    statistics = file.metadata.row_group(group).column(index).statistics
                    values = [cell for cell in cells_of(column) if cell is not None]
                    self.assertEqual(statistics.null_count, len(column) - len(values))
                    bounds = (min(values), max(values)) if values else ()
                    is_long = any(len(str(bound)) > 1024 for bound in bounds)
                    if table.types[index] == "utc" and values:
                        self.assertEqual((statistics.min_raw, statistics.max_raw), bounds)
                    elif values and not is_long:
                        self.assertEqual((statistics.min, statistics.max), bounds)

    def test_the_files_of_all_shards_are_one_data_set(self) -> None:
        for name in {table.name for table in self.tables}:
            tables = [table for table in self.tables if table.name == name]
            types = {pair for table in tables for pair in zip(table.columns, table.types)}
            self.assertEqual(len(types), len(dict(types)), f"a column of {name} has two types")
            by_name = len({tuple(table.columns) for table in tables}) > 1
            data = duckdb.read_parquet(f"{self.folder}/out/**/{name}.parquet",
                                       union_by_name=by_name)
            self.assertEqual(dict(data.aggregate("input, count(*)").fetchall()),
                             {table.input: len(table.rows) for table in tables if table.rows})

    def test_a_huge_counter_is_pointed_out(self) -> None:
        for rows, is_huge in (1, False), (2, True):
            told = subprocess.run([DIAGCONV, "convert", self.folder / f"in/recipe-{rows}", "--to",
                                   "parquet", "-o", self.folder / "huge", *self.options],
                                  check=True, capture_output=True).stderr
            self.assertEqual(b"2^63 or more, so it is unsigned" in told, is_huge)

    def test_the_manual_reads_a_campaign_whatever_its_logs_are_called(self) -> None:
        folder = self.folder / "manual"
        names = ["_first/a.dlf", "_b.dlf", "day=1/c [2].dlf", "{d,e}*?%20\\.dlf"]
        for name in names:
            (folder / "campaign" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / "fixtures/pipeline.dlf", folder / "campaign" / name)
        diagconv("convert", folder / "campaign", "--to", "parquet", "-o", folder / "out")
        with open(ROOT / "fixtures/pipeline.spans.csv", encoding="utf-8") as file:
            rows = len(names) * (len(file.readlines()) - 1)
        blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/sql.md").read_text(), re.DOTALL)
        script = "\n".join(blocks) + """
print(len(in_duckdb), len(in_pandas), len(in_polars.collect()), in_spark.count(),
      dict(in_spark.dtypes)["cycles"])"""
        printed = subprocess.check_output(
            [sys.executable, "-c", script], cwd=folder, text=True,
            env={**os.environ, "JAVA_HOME": f"{sys.prefix}/lib/jvm", "SPARK_LOCAL_IP": "127.0.0.1",
                 "PYSPARK_SUBMIT_ARGS": "--conf spark.ui.enabled=false pyspark-shell"})
        self.assertEqual(printed.split(), [str(rows)] * 4 + ["bigint"])

    def test_parquet_keeps_units_and_descriptions(self) -> None:
        path = self.folder / "out/in/recipe-1/awkward.parquet"
        metadata = pyarrow.parquet.read_metadata(path)
        self.assertEqual(metadata.metadata[b"last.unit"], b"ms")
        self.assertEqual(metadata.metadata[b"number.description"], b"Counts the rows.")
        self.assertEqual(metadata.row_group(0).column(0).compression, "ZSTD")


if __name__ == "__main__":
    unittest.main()
