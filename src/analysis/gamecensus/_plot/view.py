"""The rows that a picture shows, as the keys `table`, `column`, `where` and `to` choose them."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from keyword import iskeyword
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._program import call
from .._result import Result, Table
from .request import Request, ViewError

# The tables that a job may leave empty, and the key that fills each.
FILLED_BY = {
    "divide": "--divide",
    "mates": "--game mirror",
    "suite": "a --depth that some line of the suite is within",
    "positions": "--keep all",
    "pairs": "--keep all",
    "grundy": "--grundy --keep all",
    "path": "--paths",
    "trails": "--paths and more than one piece",
}
# The keys, any of which a file may have stored, that make `export` drop or rearrange rows.
ROW_KEYS = ("where", "sort", "unique", "index", "to", "matrix")

Conditions = dict[str, list[str]]
"""A row must have one of the listed values in each named column."""


class View:
    def __init__(self, result: Result, request: Request) -> None:
        self.result, self.request = result, request
        self.table, self.column = request.table, column_name(result, request.column)
        self.summary = result.tables.get("summary", {})
        tables = {**result.tables, "units": result.units}
        if self.table not in tables:
            raise ViewError(
                f"cannot draw the table '{self.table}' (choose from: {', '.join(tables)})"
            )
        self.stored = tables[self.table]
        if not length(self.stored):
            cure = FILLED_BY[self.table]
            raise ViewError(f"the table '{self.table}' is empty: a job fills it with {cure}")
        if is_name(self.column):
            self.stored_values(self.column)

        self.conditions, self.expressions = split_where(request.where)
        self.chosen = np.ones(length(self.stored), bool)
        for name, values in self.conditions.items():
            self.chosen &= matches(self.stored_values(name), values)
        if self.expressions:
            all_hold = " and ".join(f"({expression})" for expression in self.expressions)
            self.chosen &= self.evaluate(all_hold) != 0
        if not self.chosen.any():
            wanted = [f"{name} = {' or '.join(each)}" for name, each in self.conditions.items()]
            wanted += self.expressions
            raise ViewError(f"no row of the table '{self.table}' has {' and '.join(wanted)}")
        self.left_out = ~self.chosen  # by `where`
        self.rows = select(self.stored, self.chosen) if request.where else self.stored

    def end_at_to(self, *names: str) -> None:
        """Drops the rows in which one of these columns is past `to`."""
        if (to := self.request.to) is None:
            return
        if not names:
            raise ViewError(f"--to: the picture of the table '{self.table}' has no axis to end")
        for name in names:
            self.chosen &= self.stored_values(name) <= to
        if not self.chosen.any():
            raise ViewError(f"--to: the table '{self.table}' has no row up to {to}")
        self.rows = select(self.stored, self.chosen)

    def values(self, name: str) -> NDArray[Any]:
        return self.stored_values(name)[self.chosen]

    def stored_values(self, name: str) -> NDArray[Any]:
        """A column, or what the summary says of each row's configuration, or an expression."""
        if name in self.stored:
            return self.stored[name]
        if name in self.summary and "config" in self.stored:
            return self.summary[name].take(self.stored["config"])
        if is_name(name):
            raise ViewError(f"the table '{self.table}' has no column '{name}'")
        return self.evaluate(name)

    def evaluate(self, expression: str) -> NDArray[np.float64]:
        """The program alone knows the language, so it prints the value in every stored row."""
        if self.table == "units":
            raise ViewError("the table 'units' takes no expression: write COLUMN=VALUE")
        heading = " ".join(expression.split())  # of one line
        keys = [f"--table={self.table}", f"--column={heading}", "--format=csv"]
        keys += [f"--{key}=" for key in ROW_KEYS]
        with tempfile.TemporaryFile("w+") as printed:
            call(["export", *keys, "--", self.request.path], printed)
            printed.seek(0)
            return np.loadtxt(printed, skiprows=1, ndmin=1)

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


def is_name(text: str) -> bool:
    return text.isidentifier()


def split_where(items: tuple[str, ...]) -> tuple[Conditions, list[str]]:
    """The items of the form COLUMN=VALUE, and the expressions."""
    conditions: Conditions = {}
    expressions = []
    for item in items:
        if plain := re.fullmatch(r"(\w+)=([^=].*)", item):
            conditions.setdefault(plain[1], []).append(plain[2])
        else:
            expressions.append(item)
    return conditions, expressions


def column_name(result: Result, item: str) -> str:
    """The column that an item such as first-trapped names. Any other item stays as it is."""
    name = item.lower().replace("-", "_")
    return name if any(name in table for table in result.tables.values()) else item


def columns_read(item: str) -> set[str]:
    """The columns that an item of `where` or `column` names."""
    if conditions := split_where((item,))[0]:
        return set(conditions)
    return {name for name in re.findall(r"\b[a-z]\w*\b(?!\s*\()", item) if not iskeyword(name)}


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
