"""The Python package, installed by the pip of a Python for Windows."""

import csv
import json
import os
import tarfile
import unittest
from pathlib import Path

from support import FIXTURES, SOURCE, WINE, Case, windows_path

PYTHON = os.environ.get("WINDOWS_PYTHON")


@unittest.skipUnless(PYTHON, "there is no micromamba, with which to get Python for Windows")
class Wheel(Case):
    def python(self, *arguments, **options):
        site = {"PYTHONPATH": windows_path(self.folder / "пакеты")}
        return self.execute(WINE, PYTHON, *arguments, variables=site, **options)

    def test_installed_package_and_its_command_give_the_rows_of_linux(self):
        wheel, = SOURCE.glob("build-windows/diagconv-*-win_amd64.whl")
        pip, = Path(PYTHON).parent.glob("Lib/ensurepip/_bundled/pip-*.whl")
        self.python(windows_path(pip / "pip"), "install", "--no-index", "--no-compile",
                    "--disable-pip-version-check", "--target", "пакеты", windows_path(wheel))
        Path("журнал").mkdir()
        with tarfile.open("журнал/logs.tar", "w", format=tarfile.GNU_FORMAT) as archive:
            archive.add(FIXTURES / "workload.dlf", "日志.dlf")
        table = self.linux("table", "журнал/logs.tar", "spans").stdout
        packets = [int(row["packets"]) for row in csv.DictReader(table.decode().splitlines())]

        told = self.python(windows_path(SOURCE / "tests/windows/wheel_user.py"), "журнал").stdout
        self.assertEqual(json.loads(told), {"packets": packets, "answer": [len(packets)]})
        self.assertEqual(self.python("-m", "diagconv", "table", "журнал\\logs.tar", "spans").stdout,
                         table)
        self.python("-m", "diagconv", "table", "--no-such-option", status=2)
