"""Loading a finished file, as docs/format.md describes it."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass, field
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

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


def load(path: str | os.PathLike[str]) -> Result:
    """Reads a finished result into memory, and checks it against its digest.

    Raises OSError if the file cannot be opened, and ResultError if it is unfinished, damaged, of
    a newer format or no result at all.
    """
    name = os.fspath(path)
    # Given an open file instead of a name, HDF5 takes no lock, whatever its version or settings.
    with open(name, "rb") as stream:
        if stream.read(len(HDF5_SIGNATURE)) != HDF5_SIGNATURE:
            raise ResultError(f"{name} is not a gamecensus result")
        try:
            with h5py.File(stream, "r") as file:
                require_complete(name, attributes(file))
                return read_result(file)
        except ResultError:
            raise
        except (OSError, KeyError, RuntimeError, ValueError) as error:
            raise DamagedError(f"{name} is damaged: {error}") from error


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


def read_result(file: h5py.File) -> Result:
    root = attributes(file)
    tables, summary = {}, ""
    for name in file["results"]:
        group = file["results"][name]
        stored = read_columns(group)
        types = {title: attributes(column)["type"] for title, column in group.items()}
        summary += summarise(name, stored, types)
        tables[name] = {title: decode(stored[title], types[title]) for title in stored}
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
    # Indexing by name raises on a damaged dataset, where items() would give None.
    columns = {name: group[name][()] for name in group}
    if len({len(column) for column in columns.values()}) != 1:
        raise ValueError(f"the columns of {group.name} differ in length")
    return columns


def summarise(name: str, stored: Table, types: dict[str, str]) -> str:
    """The lines that a table adds to the digest."""
    count = len(next(iter(stored.values())))
    rows = hashlib.sha256()
    for first in range(0, count, ROWS_HASHED_AT_ONCE):
        block = [column[first : first + ROWS_HASHED_AT_ONCE] for column in stored.values()]
        rows.update(np.rec.fromarrays(block).tobytes())
    return f"table {name} {count} {rows.hexdigest()}\n" + "".join(
        f"column {title} {types[title]} {column.itemsize}\n" for title, column in stored.items()
    )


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
