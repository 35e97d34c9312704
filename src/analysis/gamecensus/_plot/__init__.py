"""The natural picture of each result. Not public: users reach it through `gamecensus plot`."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from .._program import RunError
from .._result import DamagedError, Result, ResultError, load
from . import chess, diagram, sweep, units, walk, wythoff
from .canvas import STYLE, Painter, fix_layout
from .request import Request, ViewError
from .view import View, column_name, columns_read, length

PAINTERS: dict[str, Painter] = {
    "counts": chess.draw_growth,
    "divide": chess.draw_divide,
    "stats": chess.draw_growth,
    "mates": chess.draw_mates,
    "suite": chess.draw_suite,
    "summary": sweep.draw_sweep,
    "pieces": sweep.draw_sweep,
    "positions": wythoff.draw_positions,
    "pairs": wythoff.draw_pairs,
    "grundy": wythoff.draw_grundy,
    "path": walk.draw_paths,
    "trails": walk.draw_paths,
    "units": units.draw_load,
}

# Where no table is named, the first of these with rows is drawn for a single configuration.
DETAILS = ("suite", "divide", "stats", "counts", "grundy", "positions", "path")


def natural_table(result: Result, request: Request) -> str:
    if summary := result.tables.get("summary"):
        if request.column and columns_read(column_name(result, request.column)) <= set(summary):
            return "summary"
        where = tuple(item for item in request.where if columns_read(item) <= set(summary))
        if length(View(result, Request(request.path, "summary", where=where)).rows) > 1:
            return "summary"
    present = [name for name in DETAILS if name in result.tables]
    return next((name for name in present if length(result.tables[name])), present[-1])


def draw(result: Result, request: Request) -> Figure:
    if request.table == "unvisited":  # its squares are the gaps in the path
        request = replace(request, table="path")
    request = replace(request, table=request.table or natural_table(result, request))
    view = View(result, request)
    if request.together and PAINTERS[view.table] is not walk.draw_paths:
        raise ViewError(f"--together is for a walk's path, and this is the table '{view.table}'")
    figure = PAINTERS[view.table](view)
    fix_layout(view, figure)
    request.check_dots(figure.get_figwidth(), figure.get_figheight())
    return figure


def read_request(path: str, settings: tuple[str, ...]) -> Request:
    """Each setting is NAME=VALUE. `where` and `column` come item by item."""
    texts: dict[str, list[str]] = {}
    for name, _, value in (setting.partition("=") for setting in settings):
        texts.setdefault(name.replace("-", "_"), []).append(value)
    readers: dict[str, Any] = {
        "table": "".join,
        "column": lambda items: items[0] if len(items) == 1 else "",
        "where": tuple,
        "to": lambda items: int(items[0]),
        "title": lambda items: os.fsencode(items[0]).decode(errors="replace"),
        "figure_size": lambda items: tuple(map(float, items[0].split("x"))),
        "dpi": lambda items: int(items[0]),
        "together": lambda items: items == ["true"],
    }
    return Request(path, **{name: readers[name](items) for name, items in texts.items()})


def main(path: str, picture: str, *settings: str) -> int:
    """Returns the exit status."""
    request = read_request(path, settings)
    try:
        if path.lower().endswith(".pgn"):
            diagram.draw_diagrams(request, picture)
        else:
            with matplotlib.rc_context(STYLE):
                draw(load(path), request).savefig(picture, dpi=request.dpi)
    except (ResultError, RunError, ViewError, OSError, MemoryError) as error:
        print(f"gamecensus: {error}", file=sys.stderr)
        if isinstance(error, RunError):
            return 2 if error.status == 2 else 1
        return 1 if isinstance(error, (DamagedError, OSError, MemoryError)) else 2
    return 0
