"""What the library has found in some logs.

Opening takes a quick look, which is enough for most reads. The complete one makes every table, to
count its rows and to find all problems. It is taken only when something needs it.
"""

import os
import sys
import warnings
from dataclasses import dataclass
from types import FrameType

from . import _library

_MOST_WARNED = 5


class Error(Exception):
    """A log or an option cannot be used. The message names the file and the cause."""

    @staticmethod
    def of(message: str) -> "Error":
        """If Ctrl-C has caused the failure, this raises its KeyboardInterrupt instead."""
        if message.endswith("the reading was interrupted"):
            _library.raise_interruption()
        return Error(message)


class DamageWarning(UserWarning):
    """The tables lack something that the logs should hold, or may mislead."""


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    unit: str
    description: str


@dataclass(frozen=True)
class Problem:
    input: str
    kind: str
    meaning: str
    count: int
    bytes: int
    first_offsets: list[int]
    is_harmless: bool

    def __str__(self) -> str:
        parts = [self.input, self.kind, self.meaning]
        if self.first_offsets:
            parts[2] = f"{self.count}, first at offset {self.first_offsets[0]} ({self.meaning})"
        return ": ".join(filter(None, parts))


@dataclass(frozen=True)
class Outline:
    kind: str
    description: str
    row_count: int
    columns: dict[str, Column]


def _warn(problems: list[Problem]) -> None:
    # What leaves a whole log out, or could make an answer wrong, comes first.
    problems.sort(key=lambda problem: bool(problem.first_offsets))
    lines = [str(problem) for problem in problems[:_MOST_WARNED]]
    if len(problems) > _MOST_WARNED:
        lines.append(f"and {len(problems) - _MOST_WARNED} more: see .problems")
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level, frame = level + 1, frame.f_back
    warnings.warn("\n".join(lines), DamageWarning, stacklevel=level)


class Survey:
    def __init__(self, found: "_library._Log") -> None:
        self.is_complete = False
        self.problems: list[Problem] = []
        self._take(found)

    def _take(self, found: "_library._Log") -> None:
        handle, error, tables, problems = found
        if error:
            raise Error.of(error)
        known = {(each.input, each.kind, each.meaning) for each in self.problems}
        self.handle = handle
        self.tables = {name: Outline(kind, description, rows,
                                     {column[0]: Column(*column) for column in columns})
                       for name, kind, description, rows, columns in tables}
        self.problems = [Problem(*problem) for problem in problems]
        news = [each for each in self.problems
                if not each.is_harmless and (each.input, each.kind, each.meaning) not in known]
        if news:
            _warn(news)

    def complete(self) -> "Survey":
        if not self.is_complete:
            self._take(_library.complete(self.handle))
            self.is_complete = True
        return self
