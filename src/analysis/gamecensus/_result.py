"""Loading a finished file, as docs/format.md describes it."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import h5py
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas

FORMAT_VERSION = 1
HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
ROWS_HASHED_AT_ONCE = 1 << 16

Table = dict[str, NDArray[Any]]
"""Columns of equal length by name, as `pandas.DataFrame` takes them."""


class ResultError(ValueError):
    """A file is not a finished result that this version can read."""


class DamagedError(ResultError):
    """A result is not as it was written."""


@dataclass(frozen=True, eq=False)
class Result:
    """All that a finished file holds. Counts that may pass 64 bits are Python integers."""

    job: dict[str, Any]
    tables: dict[str, Table] = field(repr=False)
    units: Table = field(repr=False)
    attempts: Table = field(repr=False)
    digest: str

    def frame(self, table: str | None = None, *, floats: bool = False) -> pandas.DataFrame:
        """A table, by default the first, or "units" or "attempts", as a pandas frame.

        Counts stay exact Python integers unless `floats` is set. NumPy's functions, such as
        `log`, need floats, which keep about 16 digits.
        """
        import pandas

        tables = {**self.tables, "units": self.units, "attempts": self.attempts}
        columns = tables[choose_table(table or next(iter(tables)), list(tables))]
        return pandas.DataFrame(
            {
                name: column.astype(float) if floats and holds_counts(column) else column
                for name, column in columns.items()
            }
        )


def holds_counts(column: NDArray[Any]) -> bool:
    return column.dtype == object and all(isinstance(item, int) for item in column[:1])


def choose_table(name: str, names: list[str]) -> str:
    if name not in names:
        raise ResultError(f"there is no table '{name}' (choose from: {', '.join(names)})")
    return name


def load(path: str | os.PathLike[str], table: str | None = None) -> Result:
    """Reads a finished result into memory, or just one `table`, and checks it against its digest.

    Raises OSError if the file cannot be opened, and ResultError if it is unfinished, damaged, of
    a newer format or no result at all, or if it has no such table.
    """
    name = os.fspath(path)
    # Given an open file instead of a name, HDF5 takes no lock, whatever its version or settings.
    with open(name, "rb") as stream:
        if stream.read(len(HDF5_SIGNATURE)) != HDF5_SIGNATURE:
            raise ResultError(f"{name} is not a gamecensus result")
        try:
            with h5py.File(stream, "r") as file:
                require_complete(name, attributes(file))
                return read_result(file, table)
        except ResultError:
            raise
        except (OSError, KeyError, RuntimeError, TypeError, ValueError) as error:
            raise DamagedError(f"{name} is damaged: {error}") from error


def members(group: h5py.Group) -> dict[str, Any]:
    """A group's members by name, in the order of their creation.

    Plain iteration has HDF5 sort the links, and if one of them is damaged HDF5 1.10 then frees
    memory that it never set, which kills Python. So they are taken as they lie, and sorted here.
    """
    links: list[tuple[int, str]] = []
    group.id.links.iterate(
        lambda name, link: links.append((link.corder, name.decode())),
        info=True,
        order=h5py.h5.ITER_NATIVE,
    )
    return {name: group[name] for _, name in sorted(links)}


def attributes(node: h5py.Group) -> dict[str, Any]:
    return {
        name: value.decode() if isinstance(value, bytes) else np.asarray(value).tolist()
        for name, value in node.attrs.items()
    }


def require_complete(name: str, root: dict[str, Any]) -> None:
    if root.get("format") != "gamecensus":
        raise ResultError(f"{name} is not a gamecensus result")
    if root["format_version"] > FORMAT_VERSION:
        raise ResultError(
            f"{name} has format version {root['format_version']}, and this package reads up to "
            f"version {FORMAT_VERSION}: upgrade gamecensus"
        )
    if root["state"] == "shard":
        raise ResultError(f"{name} is one shard of a job: join the shards with 'gamecensus merge'")
    if root["state"] != "complete":
        raise ResultError(
            f"{name} is partial, with no results yet: finish it with 'gamecensus run'"
        )


def read_result(file: h5py.File, wanted: str | None) -> Result:
    root, groups = attributes(file), members(file["results"])
    chosen = list(groups) if wanted is None else [choose_table(wanted, list(groups))]
    tables, summary = {}, ""
    for name, group in groups.items():
        columns = members(group)
        types = {title: attributes(column)["type"] for title, column in columns.items()}
        if name in chosen:
            stored = read_columns(group)
            tables[name] = {title: decode(stored[title], types[title]) for title in stored}
        rows_hash = hash_rows(stored) if name in chosen else attributes(group)["sha256"]
        summary += f"table {name} {len(next(iter(columns.values())))} {rows_hash}\n"
        for title, column in columns.items():
            summary += f"column {title} {types[title]} {column.dtype.itemsize}\n"
    if hashlib.sha256(summary.encode()).hexdigest() != root["digest"]:
        raise ValueError("its results do not match its digest")

    truths = {"true": True, "false": False}
    keys = {key: truths.get(value, value) for key, value in attributes(file["job"]).items()}
    return Result(
        job={"kind": root["kind"], **keys},
        tables=tables,
        units=read_units(file["units"]),
        attempts={name: decode(column) for name, column in read_columns(file["attempts"]).items()},
        digest=root["digest"],
    )


def read_columns(group: h5py.Group) -> Table:
    columns = {name: column[()] for name, column in members(group).items()}
    if len({len(column) for column in columns.values()}) != 1:
        raise ValueError(f"the columns of {group.name} differ in length")
    return columns


def hash_rows(stored: Table) -> str:
    count = len(next(iter(stored.values())))
    rows = hashlib.sha256()
    for first in range(0, count, ROWS_HASHED_AT_ONCE):
        block = [column[first : first + ROWS_HASHED_AT_ONCE] for column in stored.values()]
        rows.update(np.rec.fromarrays(block).tobytes())
    return rows.hexdigest()


def decode(column: NDArray[Any], stored_type: str = "text") -> NDArray[Any]:
    if column.dtype.kind != "S":
        return column
    convert = int if stored_type == "count" else bytes.decode
    # Text columns repeat a few words over up to millions of rows, which can share them.
    values = {item: convert(item) for item in set(column.tolist())}
    return np.array([values[item] for item in column.tolist()], dtype=object)


def read_units(group: h5py.Group) -> Table:
    """Joins the halves of the counters, and gives each counter a column: NAME_0, NAME_1, ..."""
    stored, counters = read_columns(group), {}
    for name in filter(None, attributes(group)["counters"].split(",")):
        high, low = (stored.pop(f"{name}_{half}").astype(object) for half in ("high", "low"))
        for index, values in enumerate((high << 64 | low).T):
            counters[f"{name}_{index}"] = values
    return {name: decode(column) for name, column in stored.items()} | counters
