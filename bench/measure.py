"""Runs programs, and measures their CPU time and memory."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass
class Setup:
    programs: Path
    generators: Path
    folder: Path  # for inputs and outputs
    rounds: int

    def generate(self, generator: str, *arguments: str | Path) -> None:
        subprocess.run([sys.executable, self.generators / generator, *arguments], check=True)


@dataclass
class Cost:
    cpu_seconds: float  # user and system, of the program and its children
    megabytes: float  # peak resident memory


def run_once(command: Command) -> Cost:
    # GNU time, because a child of this process would inherit its peak memory.
    with tempfile.NamedTemporaryFile("r") as report:
        subprocess.run(["time", "-f", "%U %S %M", "-o", report.name, *command], check=True,
                       stdout=subprocess.DEVNULL)
        user, system, kilobytes = map(float, report.read().split())
    return Cost(user + system, kilobytes * 1024 / 1e6)


def measure(commands: Sequence[Command], rounds: int) -> list[Cost]:
    """The median time and the highest memory of each. They take turns, so noise hits all."""
    results = [[run_once(command) for command in commands] for _ in range(rounds)]
    return [Cost(statistics.median(cost.cpu_seconds for cost in costs),
                 max(cost.megabytes for cost in costs)) for costs in zip(*results)]


def count_lines(command: Command) -> int:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        return sum(1 for _ in process.stdout)


def count_file_lines(path: Path) -> int:
    return count_lines(["cat", path])
