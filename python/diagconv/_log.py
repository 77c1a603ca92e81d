"""Logs and their tables."""

import html
import importlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _library
from ._survey import Column, Error, Problem, Survey


def _as_text(title: str, rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n  ".join([title, *lines])


def _as_html(title: str, rows: Sequence[Sequence[str]]) -> str:
    lines = ("".join(f'<td style="text-align:left">{html.escape(cell)}</td>' for cell in row)
             for row in rows)
    return f"<p>{html.escape(title)}</p><table><tr>{'</tr><tr>'.join(lines)}</tr></table>"


def _for_pandas(column: Any) -> Any:
    """pandas' own conversion of integers with empty cells would take longer than reading them."""
    numpy, pandas = map(importlib.import_module, ("numpy", "pandas"))
    kind = str(column.type)
    if kind not in ("int64", "uint64"):
        # A single chunk would be shared, and so could not be changed.
        return column.to_pandas().copy(deep=column.num_chunks == 1)
    if column.null_count == len(column):
        return pandas.arrays.IntegerArray(numpy.zeros(len(column), kind),
                                          numpy.ones(len(column), bool))
    values = numpy.concatenate([numpy.frombuffer(chunk.buffers()[1], kind, len(chunk))
                                for chunk in column.chunks])
    is_empty = column.is_null().to_numpy() if column.null_count else numpy.zeros(len(column), bool)
    return pandas.arrays.IntegerArray(values, is_empty.copy())


@dataclass(frozen=True)
class _Stream:
    capsule: object

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.capsule


@dataclass(frozen=True, repr=False, eq=False)
class Table:
    """It holds no rows: each use reads them anew. Polars, DuckDB and pyarrow take it as it is."""

    name: str
    _survey: Survey

    @property
    def kind(self) -> str:
        return self._survey.tables[self.name].kind

    @property
    def description(self) -> str:
        return self._survey.tables[self.name].description

    @property
    def columns(self) -> dict[str, Column]:
        return self._survey.tables[self.name].columns

    @property
    def problems(self) -> list[Problem]:
        """Those of its logs."""
        return self._survey.complete().problems

    def __len__(self) -> int:
        return self._survey.complete().tables[self.name].row_count

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        # Another reader cannot be asked to start anew, as to_arrow does.
        return _library.read(self._survey.complete().handle, self.name)

    def batches(self) -> Iterator[Any]:
        """Yields the rows as pyarrow.RecordBatch, for a table that is larger than memory."""
        try:
            with importlib.import_module("pyarrow").RecordBatchReader.from_stream(self) as reader:
                yield from reader
        except OSError as error:
            raise Error.of(str(error)) from None

    def to_arrow(self) -> Any:
        """Returns a pyarrow.Table."""
        pyarrow = importlib.import_module("pyarrow")
        while True:
            try:
                return pyarrow.table(_Stream(_library.read(self._survey.handle, self.name)))
            except OSError as error:
                fault = Error.of(str(error))
            if self._survey.is_complete:
                raise fault
            self._survey.complete()

    def to_pandas(self) -> Any:
        """Returns a DataFrame, in which integers stay exact beside empty cells. Needs pyarrow."""
        table = self.to_arrow()
        return importlib.import_module("pandas").DataFrame(
            dict(zip(table.column_names, map(_for_pandas, table.columns))), copy=False)

    def _outline(self) -> tuple[str, list[Sequence[str]]]:
        return (f"Table {self.name}: {len(self):,} rows. {self.description}".rstrip(),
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
    _survey: Survey

    @property
    def tables(self) -> dict[str, Table]:
        return {name: Table(name, self._survey) for name in self._survey.complete().tables}

    @property
    def problems(self) -> list[Problem]:
        return self._survey.complete().problems

    def __getitem__(self, name: str) -> Table:
        if name not in self._survey.tables and name not in self.tables:
            raise KeyError(f"there is no table {name!r}; there are {', '.join(self.tables)}")
        return Table(name, self._survey)

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)

    def _outline(self) -> tuple[str, list[Sequence[str]]]:
        more = f" and {len(self.inputs) - 1} more" if len(self.inputs) > 1 else ""
        grave = sum(not problem.is_harmless for problem in self.problems)
        name = os.fsencode(self.inputs[0]).decode(errors="backslashreplace")
        return (f"Log {name}{more}" + (f", with problems: {grave}" if grave else ""),
                [(each.name, f"{len(each):,} rows", each.description)
                 for each in self.tables.values()])

    def __repr__(self) -> str:
        return _as_text(*self._outline())

    def _repr_html_(self) -> str:
        return _as_html(*self._outline())
