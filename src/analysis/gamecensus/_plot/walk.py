"""Pictures of walks: each piece alone, coloured by step, or together in their own colours."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from .._result import Table
from . import boards, cells
from .canvas import (
    COLOURS,
    MANY_POINTS,
    VERMILION,
    add_colour_bar,
    add_legend,
    dots,
    fix_layout,
    label_axes,
    new_figure,
    whole_ticks,
)
from .captions import caption, split_keys, title
from .request import ViewError
from .view import View, length, select

MAX_LINES = 20_000  # more leaps than this would hide each other, so squares are drawn instead
CELLS = 500  # along the longer side of a picture of squares
ENDINGS = {"trapped": "trapped on", "limit": "given up on", "stopped": "stopped on"}


@dataclass(frozen=True)
class Trail:
    """The squares of one piece that are shown."""

    line: dict[str, Any]  # of the summary
    piece: dict[str, Any]  # its line of the table `pieces`
    rows: Table
    in_turn: bool  # whether `n` counts the piece's own terms, so that a leap joins n to n + 1


def trails_of(view: View) -> list[Trail]:
    pieces, trails = view.result.tables["pieces"], []
    for line, rows in view.configurations():
        for number in np.unique(rows["piece"]):
            (row,) = np.flatnonzero(
                (pieces["config"] == line["config"]) & (pieces["piece"] == number)
            )
            own = select(rows, rows["piece"] == number) if line["pieces"] > 1 else rows
            piece = {name: column[row] for name, column in pieces.items()}
            trails.append(Trail(line, piece, own, line["pieces"] == 1 or view.table == "trails"))
    return trails


def draw_paths(view: View) -> Figure:
    # The merged path lists a shared start only once, so each piece is drawn from its trail.
    if view.table == "path" and (view.summary["pieces"][np.unique(view.rows["config"])] > 1).all():
        view = View(view.result, replace(view.request, table="trails"))
    view.end_at_to("n")
    trails, together = trails_of(view), view.request.together
    groups = [[trail] for trail in trails]
    if together:
        groups = [list(each) for _, each in itertools.groupby(trails, lambda t: t.line["config"])]
    if (most := max(map(len, groups))) > len(COLOURS):
        raise ViewError(
            f"that is {most} pieces, and a board has colours for {len(COLOURS)}: choose some with "
            "--where piece=N"
        )
    shared, differing = split_keys(view)
    subject = "Walk" if trails[0].line is trails[-1].line else "Walks"
    figure, panels = new_figure(view, title(subject, view, shared), len(groups), square=True)
    bounds = bounds_of(view.rows)
    steps = ScalarMappable(Normalize(0, max(2, view.rows["n"].max())))
    for axes, group in zip(panels, groups):
        keys = {name: group[0].line[name] for name in differing}
        if len(group) == 1 and group[0].line["pieces"] > 1:
            keys["piece"] = group[0].piece["piece"]
        names = [caption(keys, shared), describe_length(group)]
        label_axes(axes, "x", "y", ", ".join(filter(None, names)))
        axes.yaxis.set_major_locator(whole_ticks())
        if together:
            draw_together(axes, group, bounds)
        else:
            draw_trail(axes, group[0], steps, bounds)
            add_legend(axes, mark_ends(axes, group[0], VERMILION))
        cells.show_cells(axes, bounds)
    if not together:
        add_colour_bar(figure, panels, steps, "term n", ticks=whole_ticks())
    if cells.is_small(bounds):
        fix_layout(view, figure)
        draw_boards(figure, panels, groups, bounds)
    return figure


def bounds_of(rows: Table) -> cells.Bounds:
    """Those of the squares, widened about a narrow walk so that it gets a panel of some width."""
    left, right, bottom, top = (int(f(rows[name])) for name in "xy" for f in (np.min, np.max))
    least = max(right - left, top - bottom, 4) // 2
    return left, max(right, left + least), bottom, max(top, bottom + least)


def describe_length(trails: list[Trail]) -> str:
    shown = sum(length(trail.rows) for trail in trails)
    whole = sum(trail.piece["terms"] for trail in trails)
    *others, last = (f"{trail.piece['terms']:,}" for trail in trails)
    each = f"{', '.join(others)} and {last}" if others else last
    if shown < whole and trails[0].in_turn:
        return f"{shown:,} of {whole:,} terms"
    return f"{each} term{'' if whole == 1 else 's'}"


def draw_together(axes: Axes, trails: list[Trail], bounds: cells.Bounds) -> None:
    """The longest trail is drawn first, so that it hides no other."""
    handles = {}
    for trail, colour in sorted(zip(trails, COLOURS), key=lambda pair: -length(pair[0].rows)):
        draw_trail(axes, trail, ScalarMappable(Normalize(0, 1), ListedColormap([colour])), bounds)
        number, marks = trail.piece["piece"], mark_ends(axes, trail, colour)
        words = [f"piece {number}", *(str(mark.get_label()) for mark in marks)]
        handles[number] = Line2D([], [], color=colour, label=", ".join(words))
    add_legend(axes, [handles[number] for number in sorted(handles)])


def draw_trail(axes: Axes, trail: Trail, colours: ScalarMappable, bounds: cells.Bounds) -> None:
    rows = trail.rows
    style: dict[str, Any] = {"norm": colours.norm, "cmap": colours.cmap}
    if length(rows) > MAX_LINES:
        draw_squares(axes, rows, style)
        return
    # Where rows between two terms were left out, the piece did not leap from one to the other.
    joined = np.diff(rows["n"]) <= (1 if trail.in_turn else trail.line["pieces"])
    points = np.column_stack([rows["x"], rows["y"]])
    leaps = LineCollection(
        list(np.stack([points[:-1], points[1:]], axis=1)[joined]),
        array=rows["n"][1:][joined],
        linewidths=np.clip(50 / max(bounds[1] - bounds[0], bounds[3] - bounds[2]), 0.5, 1.5),
        rasterized=length(rows) > MANY_POINTS,
        **style,
    )
    axes.add_collection(leaps)
    if not joined.all():
        size = dots(length(rows))["markersize"] ** 2
        axes.scatter(rows["x"], rows["y"], size, rows["n"], linewidths=0, **style)


def draw_squares(axes: Axes, rows: Table, style: dict[str, Any]) -> None:
    """Gathers the squares into cells, each coloured by its last visit."""
    x, y = rows["x"] - rows["x"].min(), rows["y"] - rows["y"].min()
    cell = max(x.max(), y.max()) // CELLS + 1
    visits = np.full((y.max() // cell + 1, x.max() // cell + 1), np.nan)
    visits[y // cell, x // cell] = rows["n"]
    left, bottom = rows["x"].min() - 0.5, rows["y"].min() - 0.5
    extent = (left, left + cell * visits.shape[1], bottom, bottom + cell * visits.shape[0])
    axes.imshow(visits, origin="lower", extent=extent, interpolation="nearest", **style)


def mark_ends(axes: Axes, trail: Trail, end_colour: str) -> list[Line2D]:
    """Marks the piece's first and last squares, if they are shown."""
    rows, piece, marks = trail.rows, trail.piece, []
    for row, n, square, words, marker, colour in [
        (0, 1, piece["start"], "start on", "o", "white"),
        (-1, piece["terms"], piece["last"], ENDINGS[piece["status"]], "X", end_colour),
    ]:
        if rows["square"][row] == square and (rows["n"][row] == n or not trail.in_turn):
            style: dict[str, Any] = {"color": colour, "markeredgecolor": "black", "markersize": 10}
            place = rows["x"][row], rows["y"][row]
            marks += axes.plot(*place, marker, label=f"{words} {square}", clip_on=False, **style)
    return marks


def draw_boards(
    figure: Figure, panels: list[Axes], groups: list[list[Trail]], bounds: cells.Bounds
) -> None:
    """Shows the squares with their labels, if those can be read."""
    left, right, bottom, top = bounds
    places = list(itertools.product(range(left, right + 1), range(bottom, top + 1)))
    labels = [
        [(x, y, boards.label(board, x, y)) for x, y in places if boards.is_on(board, x, y)]
        for board in (group[0].line["board"] for group in groups)
    ]
    cell = cells.cell_points(figure, panels[0])
    size = cells.font_size(cell, max(label for each in labels for _, _, label in each))
    if not size:
        return
    halo = [withStroke(linewidth=0.35 * size, foreground="white")]
    for axes, each in zip(panels, labels):
        cells.draw_grid(axes, bounds)
        cells.write_numbers(axes, each, fontsize=size, path_effects=halo)
        across = max(10, 0.9 * min(cell, 3 * size))  # so that marks show from behind the labels
        for mark in axes.lines:
            mark.set_markersize(across)
        for squares in axes.findobj(PathCollection):
            squares.set_sizes([across**2])
