"""Runs every tests/*_test.c against the Windows build, but for what shared_tests.ini leaves out.

A test that calls our code in its own process is built for Windows. Any other is the one from the
Linux build, and finds the programs for Windows on its PATH. Arguments choose some of the tests.
"""

import configparser
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import LINUX, MINGW, PACKAGE, SOURCE, WINE, windows_path

BUILD = SOURCE / "build-windows"
CORES = len(os.sched_getaffinity(0))
CASES = {path.stem: re.findall(r"\bCASE\((\w+)\)", path.read_text())
         for path in sorted(SOURCE.glob("tests/*_test.c"))}
PLAN = configparser.ConfigParser(interpolation=None)
PLAN.optionxform = str
PLAN.read(Path(__file__).with_suffix(".ini"))
IN_PROCESS = PLAN["in process"]["tests"].split()
LEFT_OUT = PLAN["left out"]


def check_plan():
    cases = {f"{test}.{case}" for test in CASES for case in CASES[test]}
    for name in [*IN_PROCESS, *LEFT_OUT]:
        if name not in CASES and name not in cases:
            sys.exit(f"shared_tests.ini names {name}, which is no test")
        if LEFT_OUT.get(name) == "":
            sys.exit(f"shared_tests.ini does not say why {name} is left out")


def write_tools(folder):
    """Returns the script with which the test's shell starts. Each program notes that it has run."""
    for program in "diagconv", "sysmon_parser", "SysmonParser":
        command = shlex.join([WINE, str(PACKAGE / f"bin/{program}.exe")])
        (folder / program).write_text(f'#!/bin/sh\necho >>{folder}/used\nexec {command} "$@"\n')
        (folder / program).chmod(0o755)
    (folder / "used").touch()
    compiler = shlex.quote(f"{MINGW[0]} -I {SOURCE}/tests/windows/posix -include threads.h")
    (folder / "tools").write_text(f"PATH={folder}:{LINUX}:$PATH PLUGIN_CC={compiler} SO=dll\n")
    return str(folder / "tools")


def left_out_of(test):
    return [case for case in CASES[test] if test in LEFT_OUT or f"{test}.{case}" in LEFT_OUT]


def passes(test):
    started = time.monotonic()
    command = [WINE, BUILD / f"tests/{test}.exe"] if test in IN_PROCESS else [
        LINUX.parent / "tests" / test]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        variables = {"DIAGCONV_TESTED_TOOLS": write_tools(Path(folder)),
                     "DIAGCONV_LEFT_OUT": " ".join(left_out_of(test)),
                     "WINEPATH": windows_path(BUILD / "bin")}
        status = subprocess.run(["timeout", "900", *command], env=os.environ | variables,
                                stdin=subprocess.DEVNULL, stdout=output, stderr=output).returncode
        output.seek(0)
        printed = output.read().decode(errors="replace")
        starts = len(Path(folder, "used").read_text())
        if test not in IN_PROCESS and not starts and " OK ]" in printed:
            status, printed = 1, "It ran nothing for Windows: list it in shared_tests.ini.\n"
    verdict = f"FAILED\n{printed}" if status else "passed"
    print(f"{test}: {time.monotonic() - started:.0f} s, {starts} programs, {verdict}", flush=True)
    return not status


def main():
    check_plan()
    tests = [test for test in sys.argv[1:] or CASES if test not in LEFT_OUT]
    if built := [test for test in tests if test in IN_PROCESS]:
        subprocess.run(["cmake", "--build", BUILD, "--parallel", str(CORES), "--target", *built],
                       check=True, stdout=subprocess.DEVNULL)
    # One more than there are cores, as a program under Wine often waits for Wine's server.
    with ThreadPoolExecutor(CORES + 1) as pool:
        failed = [test for test, passed in zip(tests, pool.map(passes, tests)) if not passed]
    # Wine fails to start one program in thousands, so a test gets a second try. Both are printed.
    failed = [test for test in failed if not passes(test)]
    left_out = sum(len(left_out_of(test)) for test in CASES)
    print(f"{left_out} of {sum(map(len, CASES.values()))} cases are left out.")
    if failed:
        sys.exit(f"These failed: {' '.join(failed)}")


if __name__ == "__main__":
    main()
