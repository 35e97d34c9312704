"""Pictures of walks, with a panel for each piece and the squares coloured by their step."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from .._result import Table
from .canvas import MANY_POINTS, VERMILION, label_axes, new_figure, whole_ticks
from .captions import caption, split_keys, title
from .view import View, length, select

MAX_LINES = 20_000  # more leaps than this would hide each other, so squares are drawn instead
CELLS = 500  # along the longer side of a picture of squares


def trails_of(view: View) -> View:
    """The merged path lists a shared start only once, so each piece is drawn from its trail."""
    if view.table == "path" and (view.values("pieces") > 1).all():
        return View(view.result, "trails", view.column, view.where)
    return view


def draw_paths(view: View) -> Figure:
    view = trails_of(view)
    configs = np.unique(view.rows["config"])
    shared, differing = split_keys(view.summary, configs)
    walks = [
        (line, piece, rows)
        for line, rows in view.configurations()
        for piece in np.unique(rows["piece"])
    ]
    figure, panels = new_figure(title("Walk", shared), len(walks), square=True)
    pieces = view.result.tables["pieces"]
    for axes, (line, piece, rows) in zip(panels, walks):
        if line["pieces"] > 1:
            rows = select(rows, rows["piece"] == piece)
        row = np.flatnonzero((pieces["config"] == line["config"]) & (pieces["piece"] == piece))[0]
        ending = {name: column[row] for name, column in pieces.items()}

        keys = {name: line[name] for name in differing}
        names = [caption(keys), f"piece {piece}" if line["pieces"] > 1 else ""]
        label_axes(axes, "x", "y", ", ".join(filter(None, [*names, f"{ending['terms']:,} terms"])))
        axes.yaxis.set_major_locator(whole_ticks())
        colours = draw_leaps(axes, rows) if length(rows) <= MAX_LINES else draw_squares(axes, rows)
        figure.colorbar(colours, ax=axes, label="term n", shrink=0.8, ticks=whole_ticks())
        mark_ends(axes, rows, ending)
        frame(axes, rows)
    return figure


def draw_leaps(axes: Axes, rows: Table) -> ScalarMappable:
    points = np.column_stack([rows["x"], rows["y"]])
    leaps = LineCollection(
        list(np.stack([points[:-1], points[1:]], axis=1)),
        array=rows["n"][1:],
        norm=Normalize(rows["n"][0], rows["n"][-1]),
        linewidths=min(1.5, 45 / np.sqrt(length(rows))),
        rasterized=length(rows) > MANY_POINTS,
    )
    axes.add_collection(leaps)
    return leaps


def draw_squares(axes: Axes, rows: Table) -> ScalarMappable:
    """Gathers the squares into cells, each coloured by its last visit."""
    x, y = rows["x"] - rows["x"].min(), rows["y"] - rows["y"].min()
    cell = max(x.max(), y.max()) // CELLS + 1
    visits = np.full((y.max() // cell + 1, x.max() // cell + 1), np.nan)
    visits[y // cell, x // cell] = rows["n"]
    left, bottom = rows["x"].min() - 0.5, rows["y"].min() - 0.5
    extent = (left, left + cell * visits.shape[1], bottom, bottom + cell * visits.shape[0])
    scale = Normalize(rows["n"][0], rows["n"][-1])
    return axes.imshow(visits, norm=scale, origin="lower", extent=extent, interpolation="nearest")


def mark_ends(axes: Axes, rows: Table, ending: dict[str, Any]) -> None:
    end = {"trapped": "trapped on", "limit": "reached max-terms on", "stopped": "stopped on"}
    marks = [
        (0, ending["start"], "start on", "o", "white"),
        (-1, ending["last"], end[ending["status"]], "X", VERMILION),
    ]
    for row, square, words, marker, colour in marks:
        if rows["square"][row] == square:
            place = rows["x"][row], rows["y"][row]
            style: dict[str, Any] = {"color": colour, "markeredgecolor": "black", "markersize": 10}
            axes.plot(*place, marker, label=f"{words} {square}", **style)
    if axes.lines:
        axes.legend(loc="upper right", fontsize="small", frameon=False)


def frame(axes: Axes, rows: Table) -> None:
    """Shows a square part of the board, with room for the legend above the walk."""
    left, bottom = rows["x"].min(), rows["y"].min()
    side = max(rows["x"].max() - left, rows["y"].max() - bottom, 1)
    axes.set(
        xlim=(left - 0.1 * side, left + 1.1 * side),
        ylim=(bottom - 0.04 * side, bottom + 1.16 * side),
        aspect="equal",
    )
