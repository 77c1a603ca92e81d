"""The installed Python package gives pandas, Polars and DuckDB the cells of the CSV files.

Run by scripts/test-python, with the package on the PYTHONPATH.
"""

import csv
import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import diagconv
import duckdb
import pandas
import polars
import pyarrow
from truth import ROOT, Row, as_csv_tells, build_recipes, cells_of, gather_inputs, parse_rows

FIXTURES = ROOT / "fixtures"
PIPELINE = FIXTURES / "pipeline.dlf"
PACKAGE = Path(diagconv.__file__).parent
COMMAND = PACKAGE.parent / "bin" / "diagconv"


def pandas_rows(table: diagconv.Table) -> Iterable[Row]:
    frame = table.to_pandas()
    return zip(*([None if pandas.isna(cell) else int(cell.asm8.view("int64")) if
                  isinstance(cell, pandas.Timestamp) else cell for cell in frame[name].tolist()]
                 for name in table.columns))


def polars_rows(table: diagconv.Table) -> list[Row]:
    return list(polars.DataFrame(table).with_columns(
        polars.col(polars.Datetime("us", "UTC")).dt.epoch("us")).rows())


def duckdb_rows(table: diagconv.Table) -> Iterable[Row]:
    cells = ", ".join(f'epoch_us("{name}")' if column.type == "utc" else f'"{name}"'
                      for name, column in table.columns.items())
    return list(duckdb.from_arrow(table).project(cells).fetchall())


def input_of(row: Iterable[Any]) -> str:
    return str(next(iter(row)))


def count_spans(path: Path) -> int:
    return len(diagconv.open(path)["spans"].to_arrow())


class Package(unittest.TestCase):
    folder: Path
    plugins: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.plugins = build_recipes(cls.folder)

    def setUp(self) -> None:
        warnings.simplefilter("ignore", diagconv.DamageWarning)

    def recipe(self, rows: int) -> diagconv.Table:
        path = self.folder / f"recipe-{rows}"
        path.write_text(f"RECIPE awkward {rows} last ms good")
        return diagconv.open(path, plugin_dir=self.plugins)["awkward"]

    def convert(self, *arguments: str | Path) -> Path:
        out = Path(tempfile.mkdtemp(dir=self.folder))
        subprocess.run([COMMAND, "convert", "--to", "csv", "-o", out, "--plugin-dir", self.plugins,
                        *arguments], check=True, capture_output=True)
        return out

    def assert_rows(self, found: Iterable[Iterable[Any]], expected: list[Row]) -> None:
        rows = as_csv_tells(found)
        self.assertEqual(len(rows), len(expected))
        for row, wanted in zip(rows, expected):
            if row != wanted:
                self.assertEqual(row, wanted)

    def assert_equals_csv(self, folder: Path, *inputs: Any, **options: Any) -> None:
        """pandas reads after the quick look alone, and the others after the complete one."""
        log, quick = (diagconv.open(*inputs, **options) for _ in range(2))
        files = {path.stem for path in folder.glob("*.csv")}
        self.assertLessEqual(files, set(log))
        for name, table in log.tables.items():
            if name not in files:  # an empty table gets none
                self.assertEqual(quick[name].to_pandas().shape, (0, len(table.columns)))
                continue
            with open(folder / f"{name}.csv", newline="", encoding="utf-8") as file:
                header, *lines = csv.reader(file)
            self.assertEqual((list(table.columns), len(table)), (header, len(lines)))
            rows = parse_rows(lines, [column.type for column in table.columns.values()])
            for read in pandas_rows, polars_rows, duckdb_rows:
                with self.subTest(log=log.inputs, table=name, reader=read.__name__):
                    self.assert_rows(read(quick[name] if read is pandas_rows else table), rows)

    def test_every_table_of_every_kind_of_input_equals_its_csv(self) -> None:
        gather_inputs(self.folder / "in", recipe_rows=(1, 4200))
        manifests = list(self.convert(self.folder / "in").rglob("manifest.json"))
        self.assertEqual(len(manifests), len(list((self.folder / "in").iterdir())))
        for manifest in manifests:
            path = json.loads(manifest.read_text())["input"]
            # Its plugin would cost each read of the other logs a new worker.
            plugins = self.plugins if "recipe" in path else None
            self.assert_equals_csv(manifest.parent, path, plugin_dir=plugins)

    def test_a_merged_run_with_options_equals_its_csv(self) -> None:
        logs = [FIXTURES / name for name in ("camera.dlf", "camera_sysmon.bin", "camera_tlp.bin")]
        out = self.convert("--merge", "--window", "0.5:", "--names", FIXTURES / "names.csv", *logs)
        self.assert_equals_csv(out / "merged", logs, merge=True, window=(0.5, None),
                               names=FIXTURES / "names.csv")

    def test_a_window_takes_times_of_day_as_text(self) -> None:
        for end, rows in ("2025-03-04T12:00:04Z", 0), ("2025-03-04T12:00:05Z", 1):
            log = diagconv.open(FIXTURES / "modem.qmdl", window=("2025-03-04T12:00:00Z", end))
            self.assertEqual(len(log["signalling"]), rows)

    def test_an_archive_is_its_logs_one_after_the_other(self) -> None:
        archive = FIXTURES / "field.zip"
        table = diagconv.open(archive)["signalling"]
        expected = []
        for path in self.convert(archive).rglob("signalling.csv"):
            name = json.loads((path.parent / "manifest.json").read_text())["input"]
            with open(path, newline="", encoding="utf-8") as file:
                expected += [[name, *line] for line in list(csv.reader(file))[1:]]
        rows = parse_rows(expected, [column.type for column in table.columns.values()])
        self.assertGreater(len({row[0] for row in rows}), 1)
        self.assert_rows(sorted(polars_rows(table), key=input_of),
                         sorted(rows, key=input_of))

    def test_a_query_has_the_cells_and_types_of_its_table(self) -> None:
        table = self.recipe(300)
        answer = diagconv.query("SELECT * FROM awkward", self.folder / "recipe-300",
                                plugin_dir=self.plugins).to_arrow().drop_columns("input")
        answer.validate(full=True)
        for name, column in zip(answer.column_names, answer.columns):
            self.assertEqual(cells_of(column), cells_of(table.to_arrow()[name]), name)
        self.assertTrue(answer.schema.remove_metadata().equals(
            table.to_arrow().schema.remove_metadata(), check_metadata=True))

    def test_a_computed_column_gets_a_type_that_holds_all_its_values(self) -> None:
        answer = diagconv.query(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 70000) "
            "SELECT i, iif(i < 70000, i, 0.5) a, iif(i < 70000, NULL, 'x') a, iif(i > 1, i, 'y') b "
            "FROM n", PIPELINE)
        self.assertEqual(polars.DataFrame(answer).row(-1, named=True),
                         {"i": 70000, "a": 0.5, "a:2": "x", "b": "70000"})

    def test_counters_are_signed_unless_one_is_too_large_for_that(self) -> None:
        spans = polars.DataFrame(diagconv.open(PIPELINE)["spans"])
        steps = spans["cycles"].sort(descending=True).diff()
        cycles = pandas.read_csv(FIXTURES / "pipeline.spans.csv")["cycles"]
        cycles = cycles.sort_values(ascending=False)
        self.assertEqual(steps.min(), cycles.diff().min())
        with self.assertWarnsRegex(diagconv.DamageWarning, r"2\^63"):
            frame = self.recipe(2).to_pandas()
        self.assertEqual(frame.iloc[:, 1].tolist(), [0, 2**64 - 1])
        self.assertEqual(str(frame["number"].dtype), "Int64")
        self.assertEqual(str(frame["time_utc"].dt.tz), "UTC")

    def test_a_frame_can_be_changed(self) -> None:
        for rows in 2, 9000:
            frame = self.recipe(rows).to_pandas()
            frame.iloc[0] = frame.iloc[1]
            self.assertEqual(frame["last"].iloc[0], 10)

    def test_units_and_descriptions_travel_and_are_shown(self) -> None:
        table = self.recipe(1)
        schema = pyarrow.table(table).schema
        self.assertEqual(schema.field("last").metadata[b"unit"], b"ms")
        self.assertEqual(schema.field("number").metadata[b"description"], b"Counts the rows.")
        self.assertRegex(repr(table), r"number +uint +Counts the rows\.")
        odd = self.folder / os.fsdecode(b"<b>\xe9.dlf")
        odd.symlink_to(PIPELINE)
        self.assertIn(r"&lt;b&gt;\xe9.dlf", diagconv.open(odd)._repr_html_())

    def test_a_fault_names_the_file_and_the_cause(self) -> None:
        with self.assertRaisesRegex(diagconv.Error, "missing.dlf: .*No such file"):
            diagconv.open(PIPELINE, "missing.dlf")
        with self.assertRaisesRegex(diagconv.Error, "unknown option --windows"):
            diagconv.open(PIPELINE, windows="1:2")
        with self.assertRaisesRegex(diagconv.Error, "no such table: span; .* spans"):
            diagconv.query("SELECT * FROM span", PIPELINE)
        with self.assertRaisesRegex(KeyError, "there are .*spans"):
            diagconv.open(PIPELINE)["span"]

    def test_damage_is_warned_of_once(self) -> None:
        cut = self.folder / "cut.dlf"
        cut.write_bytes(PIPELINE.read_bytes()[:-3])
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            log = diagconv.open(cut)
            for table in log.values():
                table.to_pandas()
        self.assertEqual([(each.category, each.filename) for each in caught],
                         [(diagconv.DamageWarning, __file__)])
        self.assertIn(str(cut), {each.input for each in log.problems if not each.is_harmless})
        with self.assertRaisesRegex(diagconv.Error, "cut.dlf: it is damaged"):
            diagconv.open(cut, strict=True)

    def test_ctrl_c_stops_an_opening_a_read_and_a_query(self) -> None:
        # Python sets no handler if it was started in the background, where the signal is ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        table = self.recipe(3)
        self.assertEqual(len(table), 3)
        path = self.folder / "recipe-3"
        path.write_text("RECIPE awkward 1000000000000 last ms good")
        endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n"
        for work in (lambda: diagconv.open(path, plugin_dir=self.plugins, window=(1e8, None)),
                     table.to_pandas, lambda: diagconv.query(endless, PIPELINE)):
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            start = time.monotonic()
            with self.assertRaises(KeyboardInterrupt):
                work()
            self.assertLess(time.monotonic() - start, 20)

    def test_a_table_streams_in_bounded_memory(self) -> None:
        def resident_bytes() -> int:
            return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")

        before, most, rows, size = resident_bytes(), 0, 0, 0
        for batch in self.recipe(1_500_000).batches():
            most = max(most, resident_bytes())
            rows, size = rows + len(batch), size + batch.nbytes
        self.assertEqual(rows, 1_500_000)
        self.assertLess(most - before, size / 3)

    def test_a_forked_process_gets_workers_of_its_own(self) -> None:
        warnings.simplefilter("ignore", DeprecationWarning)
        expected = len(pandas.read_csv(FIXTURES / "pipeline.spans.csv"))
        self.assertEqual(count_spans(PIPELINE), expected)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            self.assertEqual(pool.map(count_spans, [PIPELINE] * 4), [expected] * 4)
        self.assertEqual(count_spans(PIPELINE), expected)

    def test_the_package_needs_only_python_and_the_c_library(self) -> None:
        files = [*PACKAGE.rglob("*.so"), *PACKAGE.glob("bin/*"), *PACKAGE.glob("libexec/*")]
        loaded = re.findall(r"(\S+)\.so\S* => (\S+)",
                            subprocess.check_output(["ldd", *files], text=True))
        self.assertEqual({name for name, path in loaded if not path.startswith(str(PACKAGE))}
                         - {"libm", "libgcc_s", "libstdc++"}, {"libc"})
        # The shipped layouts make this table.
        script = "import diagconv, sys; print(len(diagconv.open(sys.argv[1])['cell_measurements']))"
        rows = subprocess.check_output(["/usr/bin/python3", "-S", "-c", script,
                                        FIXTURES / "drive.dlf"])
        self.assertGreater(int(rows), 0)

    def test_the_manual_goes_from_a_log_to_a_plot_and_from_a_campaign_to_a_frame(self) -> None:
        page = (ROOT / "docs/python.md").read_text()
        (self.folder / "fixtures").symlink_to(FIXTURES)
        script = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
        printed = subprocess.check_output([sys.executable, "-W", "ignore", "-c", script],
                                          cwd=self.folder, text=True)
        self.assertIn("field.zip/phone-4/modem.qmdl", printed)
        self.assertEqual((self.folder / "cycles.png").read_bytes()[:4], b"\x89PNG")


if __name__ == "__main__":
    unittest.main()
