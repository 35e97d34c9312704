"""The natural picture of each result. Not public: users reach it through `gamecensus plot`."""

from __future__ import annotations

import sys

import matplotlib
from matplotlib.figure import Figure

from .._result import DamagedError, Result, ResultError, load
from . import chess, sweep, units, walk, wythoff
from .canvas import STYLE, Painter
from .view import Conditions, View, ViewError, length

PAINTERS: dict[str, Painter] = {
    "counts": chess.draw_growth,
    "divide": chess.draw_divide,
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
DETAILS = ("divide", "counts", "grundy", "positions", "path")


def natural_table(result: Result, column: str, where: Conditions) -> str:
    if "summary" in result.tables:
        summary = result.tables["summary"]
        chosen = {name: values for name, values in where.items() if name in summary}
        if column in summary or length(View(result, "summary", "", chosen).rows) > 1:
            return "summary"
    present = [name for name in DETAILS if name in result.tables]
    return next((name for name in present if length(result.tables[name])), present[-1])


def draw(result: Result, table: str = "", columns: str = "", conditions: str = "") -> Figure:
    """Takes the canonical texts of the keys `table`, `column` and `where`, or empty ones."""
    column = "" if "," in columns else columns
    where: Conditions = {}
    for condition in filter(None, conditions.split(",")):
        name, _, value = condition.partition("=")
        where.setdefault(name, []).append(value)
    view = View(result, table or natural_table(result, column, where), column, where)
    return PAINTERS[view.table](view)


def main(path: str, picture: str, *keys: str) -> int:
    """Returns the exit status."""
    try:
        with matplotlib.rc_context(STYLE):
            draw(load(path), *keys).savefig(picture)
    except (ResultError, ViewError, OSError, MemoryError) as error:
        print(f"gamecensus: {error}", file=sys.stderr)
        return 1 if isinstance(error, (DamagedError, OSError, MemoryError)) else 2
    return 0
