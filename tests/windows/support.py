"""Runs the unpacked zip under Wine, and the Linux build beside it. See scripts/test-windows."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
FIXTURES = SOURCE / "fixtures"
PACKAGE = Path(os.environ["WINDOWS_PACKAGE"])
LINUX = Path(os.environ["LINUX_PROGRAMS"])
WINE = os.environ["WINELOADER"]
DIAGCONV = [WINE, str(PACKAGE / "bin/diagconv.exe")]
MINGW = ["x86_64-w64-mingw32-gcc-posix", "-I", PACKAGE / "include"]


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Case(unittest.TestCase):
    """Each test has a folder of its own, which is the working folder."""

    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        os.chdir(self.folder)
        self.addCleanup(os.chdir, SOURCE)

    def execute(self, *command, status=0, variables={}, given=b""):
        result = subprocess.run(command, capture_output=True, input=given, timeout=300,
                                env=os.environ | variables)
        result.stderr = result.stderr.decode()
        if status is not None:
            self.assertEqual(result.returncode, status, result.stderr)
        return result

    def windows(self, *arguments, **options):
        return self.execute(*DIAGCONV, *arguments, **options)

    def linux(self, *arguments, **options):
        return self.execute(LINUX / "diagconv", *arguments, **options)

    def place_log(self, path, fixture="jobs.dlf"):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(FIXTURES / fixture, path)

    def build(self, source, output, *options):
        Path(output).parent.mkdir(parents=True, exist_ok=True)
        self.execute(*MINGW, SOURCE / source, "-o", output, *options)

    def converted(self, output="out"):
        """The folders that hold a whole conversion."""
        return sorted(str(path.parent.relative_to(output))
                      for path in Path(output).rglob("manifest.json"))
