"""Logs, their tables and their problems."""

import html
import importlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _library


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


def _as_text(title: str, rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n  ".join([title, *lines])


def _as_html(title: str, rows: Sequence[Sequence[str]]) -> str:
    lines = ("".join(f'<td style="text-align:left">{html.escape(cell)}</td>' for cell in row)
             for row in rows)
    return f"<p>{html.escape(title)}</p><table><tr>{'</tr><tr>'.join(lines)}</tr></table>"


@dataclass(frozen=True, repr=False, eq=False)
class Table:
    """It holds no rows: each use reads them anew. Polars, DuckDB and pyarrow take it as it is."""

    name: str
    kind: str
    description: str
    row_count: int
    columns: dict[str, Column]
    problems: list[Problem]  # of its logs
    _handle: object

    def __len__(self) -> int:
        return self.row_count

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return _library.read(self._handle, self.name)

    def batches(self) -> Iterator[Any]:
        """Yields the rows as pyarrow.RecordBatch, for a table that is larger than memory."""
        try:
            with importlib.import_module("pyarrow").RecordBatchReader.from_stream(self) as reader:
                yield from reader
        except OSError as error:
            raise Error.of(str(error)) from None

    def to_arrow(self) -> Any:
        """Returns a pyarrow.Table."""
        try:
            return importlib.import_module("pyarrow").table(self)
        except OSError as error:
            raise Error.of(str(error)) from None

    def to_pandas(self) -> Any:
        """Returns a DataFrame, in which integers stay exact beside empty cells. Needs pyarrow."""
        pandas, pyarrow = map(importlib.import_module, ("pandas", "pyarrow"))
        exact = {pyarrow.int64(): pandas.Int64Dtype(), pyarrow.uint64(): pandas.UInt64Dtype()}
        return self.to_arrow().to_pandas(types_mapper=exact.get, split_blocks=True)

    def _outline(self) -> tuple[str, list[Sequence[str]]]:
        return (f"Table {self.name}: {self.row_count:,} rows. {self.description}".rstrip(),
                [(each.name, each.type, each.unit, each.description)
                 for each in self.columns.values()])

    def __repr__(self) -> str:
        return _as_text(*self._outline())

    def _repr_html_(self) -> str:
        return _as_html(*self._outline())


@dataclass(frozen=True, repr=False, eq=False)
class Log(Mapping[str, Table]):
    """The tables of some logs, by their names. It holds no file or process, so needs no closing."""

    inputs: list[str]
    tables: dict[str, Table]
    problems: list[Problem]

    def __getitem__(self, name: str) -> Table:
        if name not in self.tables:
            raise KeyError(f"there is no table {name!r}; there are {', '.join(self.tables)}")
        return self.tables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)

    def _outline(self) -> tuple[str, list[Sequence[str]]]:
        more = f" and {len(self.inputs) - 1} more" if len(self.inputs) > 1 else ""
        grave = sum(not problem.is_harmless for problem in self.problems)
        return (f"Log {self.inputs[0]}{more}" + (f", with problems: {grave}" if grave else ""),
                [(each.name, f"{each.row_count:,} rows", each.description)
                 for each in self.tables.values()])

    def __repr__(self) -> str:
        return _as_text(*self._outline())

    def _repr_html_(self) -> str:
        return _as_html(*self._outline())
