"""Windows writes what Linux writes, byte for byte."""

import os
import shutil
from pathlib import Path

from support import FIXTURES, LINUX, PACKAGE, SOURCE, WINE, Case

CAPTURES = Path(os.environ.get("DIAGCONV_CAPTURES", SOURCE.parent / "shared/captures"))
EXPORTERS = "csv,dlf,gantt,html,mspdi,paje,parquet,pcapng,perfetto,sqlite,xml"


def contents(folder):
    """The state of a batch is left out, as it holds paths and the times of files."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*")
            if path.is_file() and ".diagconv" not in path.as_posix()}


class SameOutput(Case):
    def assert_same_files(self, fewest):
        ours, theirs = contents("windows"), contents("linux")
        self.assertEqual(sorted(ours), sorted(theirs))
        self.assertEqual([name for name in ours if ours[name] != theirs[name]], [])
        self.assertGreaterEqual(len(ours), fewest)

    def assert_same_conversion(self, *arguments, fewest):
        status = self.linux("convert", *arguments, "-o", "linux", status=None).returncode
        told = self.windows("convert", *arguments, "-o", "windows", status=status).stderr
        self.assertNotIn("not a plugin", told)
        self.assert_same_files(fewest)

    def test_every_fixture_gives_the_same_files(self):
        shutil.copytree(FIXTURES, "logs", ignore=shutil.ignore_patterns("generator", "released"))
        self.assert_same_conversion("logs", "--to", EXPORTERS, fewest=300)

    def test_every_capture_gives_the_same_files(self):
        if not CAPTURES.is_dir() and "DIAGCONV_NEEDS_CAPTURES" not in os.environ:
            self.skipTest("there are no reference captures")
        shutil.copytree(CAPTURES, "logs")
        self.assert_same_conversion("logs", fewest=500)

    def test_merged_run_gives_the_same_files(self):
        logs = ["camera.dlf", "camera_sysmon.bin", "camera_tlp.bin"]
        for log in logs:
            self.place_log(log, log)
        self.assert_same_conversion("--merge", *logs, fewest=20)

    def test_every_command_prints_the_same(self):
        for log in "workload.dlf", "workload_faster.dlf", "modem.qmdl":
            self.place_log(log, log)
        for command in [
            ["info", "modem.qmdl"], ["summary", "modem.qmdl"], ["table", "workload.dlf", "spans"],
            ["query", "select event, count(*), '\\' from spans group by 1", "workload.dlf"],
            ["compare", "workload.dlf", "workload_faster.dlf"],
            ["trend", "workload.dlf", "workload_faster.dlf", "workload.dlf"],
        ]:
            with self.subTest(command[0]):
                expected = self.linux(*command, status=None)
                self.assertTrue(expected.stdout, expected.stderr)
                printed = self.windows(*command, status=expected.returncode).stdout
                self.assertEqual(printed.decode(), expected.stdout.decode())

    def test_sdk_parsers_write_the_same_files(self):
        for log in "sysmon.bin", "sysmontlp.bin":
            self.place_log(log, log)
        for program, arguments in [
            ("sysmon_parser", "sysmon.bin --tlp sysmontlp.bin --outdir {}/new"),
            ("SysmonParser", "sysmon.bin {}/old default"),
        ]:
            self.execute(LINUX / program, *arguments.format("linux").split())
            self.execute(WINE, PACKAGE / f"bin/{program}.exe",
                         *arguments.format("windows").replace("/", "\\").split())
        # Windows needs no second name that differs only in letter case.
        for path in Path("linux").rglob("*_island.csv"):
            path.unlink()
        self.assert_same_files(fewest=5)
