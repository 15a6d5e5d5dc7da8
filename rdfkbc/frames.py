"""Tables from Python: data frames of pandas, polars or Arrow, and iterables of dicts. None of those is imported."""

import csv
import io
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import digest

Table = Any
"""A data frame, or an iterable of dicts."""


@dataclass(frozen=True)
class Frame:
    """Rows that stand in for a file."""

    name: str
    rows: list[dict[str, Any]]

    @classmethod
    def of(cls, table: Table, name: str | None = None) -> "Frame":
        """Without a name it goes by its content."""
        rows = []
        for number, row in enumerate(_records(table), start=1):
            if not isinstance(row, Mapping):
                raise KbcError(f"Row {number} of a table is {row!r:.60}. Give a data frame, or a dict for each row.")
            rows.append({str(column): _plain(value) for column, value in row.items()})
        return cls(name or f"table-{digest(ascii(rows))[:8]}", rows)

    def __str__(self) -> str:
        return self.name

    @property
    def place(self) -> str:
        """What stands for a file's path."""
        return f"table:{self.name}"

    def as_csv(self) -> str:
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys(column for row in self.rows for column in row)))
        writer.writeheader()
        writer.writerows(self.rows)
        return text.getvalue()


def _is_frame(thing: object) -> bool:
    return hasattr(type(thing), "columns")


def inputs_of(arguments: Iterable[Any], is_single: Callable[[object], bool] = lambda _: False) -> Iterator[Any]:
    """Each path and each table. An argument may also be an iterable of them, whose dicts are the rows of one table."""

    def is_input(thing: object) -> bool:
        return isinstance(thing, str | os.PathLike | Mapping) or _is_frame(thing) or is_single(thing)

    for argument in arguments:
        members = list(argument) if isinstance(argument, Iterable) and not is_input(argument) else [argument]
        if rows := [member for member in members if isinstance(member, Mapping)]:
            yield Frame.of(rows)
        for member in (member for member in members if not isinstance(member, Mapping)):
            if not is_input(member):
                raise KbcError(f"{member!r:.60} is no path, data frame or dict. Give a dict for each row.")
            yield Frame.of(member) if _is_frame(member) else member


def _records(table: Any) -> Iterable[object]:
    if hasattr(type(table), "collect"):  # a lazy frame of polars
        table = table.collect()
    if hasattr(type(table), "notna"):  # pandas, whose index counts as a column if it has a name
        table = table.reset_index() if set(table.index.names) - {None, *table.columns} else table
        return list(table.astype(object).where(table.notna(), None).to_dict("records"))
    for method in ("to_dicts", "to_pylist"):
        if hasattr(type(table), method):
            return list(getattr(table, method)())
    return list(table)


def _plain(value: Any) -> Any:
    """As JSON would hold it. A column of whole numbers with gaps has become one of floats."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float):
        return None if math.isnan(value) else int(value) if value.is_integer() else value
    return value
