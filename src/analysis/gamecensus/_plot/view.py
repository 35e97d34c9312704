"""The rows that a picture shows, as the keys `table`, `column` and `where` choose them."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._result import Result, Table

# The tables that a job may leave empty, and the key that fills each.
FILLED_BY = {
    "divide": "--divide",
    "positions": "--keep all",
    "pairs": "--keep all",
    "grundy": "--grundy --keep all",
    "path": "--paths",
    "trails": "--paths and more than one piece",
}

Conditions = dict[str, list[str]]
"""A row must have one of the listed values in each named column."""


class ViewError(ValueError):
    """What was asked for cannot be drawn."""


class View:
    def __init__(self, result: Result, table: str, column: str, where: Conditions) -> None:
        self.result, self.table, self.column, self.where = result, table, column, where
        self.summary = result.tables.get("summary", {})
        tables = {**result.tables, "units": result.units}
        if table not in tables:
            raise ViewError(f"unknown table '{table}' (choose from: {', '.join(tables)})")
        self.rows = tables[table]
        if not length(self.rows):
            raise ViewError(f"the table '{table}' is empty: a job fills it with {FILLED_BY[table]}")
        if column:
            self.values(column)
        if where:
            met = [matches(self.values(name), values) for name, values in where.items()]
            self.rows = select(self.rows, np.all(met, axis=0))
        if not length(self.rows):
            wanted = [f"{name} = {' or '.join(values)}" for name, values in where.items()]
            raise ViewError(f"no row of the table '{table}' has {' and '.join(wanted)}")

    def values(self, name: str) -> NDArray[Any]:
        """A column of the rows, or else what the summary says of each row's configuration."""
        if name in self.rows:
            return self.rows[name]
        if name in self.summary and "config" in self.rows:
            return self.summary[name].take(self.rows["config"])
        raise ViewError(f"the table '{self.table}' has no column '{name}'")

    def configurations(self) -> Iterator[tuple[dict[str, Any], Table]]:
        """Each configuration among the rows: its line of the summary, and its own rows."""
        configs = self.rows["config"]
        edges = [0, *(np.flatnonzero(np.diff(configs)) + 1), len(configs)]
        for first, end in zip(edges, edges[1:]):
            line = {name: column[configs[first]] for name, column in self.summary.items()}
            yield line, select(self.rows, slice(first, end))


def length(rows: Table) -> int:
    return len(next(iter(rows.values())))


def select(rows: Table, chosen: NDArray[Any] | slice) -> Table:
    return {name: column[chosen] for name, column in rows.items()}


def fold(word: str) -> str:
    return word.lower().replace("_", "-").replace("è", "e")


def integer(text: str) -> int:
    try:
        return int(text) if "e" not in text.lower() else int(Decimal(text))
    except (ValueError, ArithmeticError):
        raise ViewError(f"where: '{text}' is not an integer") from None


def matches(column: NDArray[Any], values: list[str]) -> NDArray[np.bool_]:
    if isinstance(column[0], str):
        words = [fold(value) for value in values]
        return np.isin(column, [item for item in set(column) if fold(item) in words])
    return np.isin(column, [integer(value) for value in values])
