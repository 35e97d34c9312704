"""Pictures of the two-heap games, with a panel for each configuration, all on one scale."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from .._result import Table
from . import cells
from .canvas import (
    MARKERS,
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
from .view import View, length, select

MAX_ELONGATION = 4  # the cells of a longer, thinner array are stretched


def lay_out(view: View, subject: str, x: str, y: str) -> tuple[Figure, list[Axes], list[Table]]:
    shared, differing = split_keys(view)
    if view.request.to is not None and view.table != "pairs" and "size" in shared:
        shared["size"] = min(shared["size"], view.request.to + 1)
    count = len(np.unique(view.rows["config"]))
    figure, panels = new_figure(
        view, title(subject, view, shared), count, square=view.table != "pairs"
    )
    tables = []
    for axes, (line, rows) in zip(panels, view.configurations()):
        label_axes(axes, x, y, caption({name: line[name] for name in differing}, shared))
        axes.yaxis.set_major_locator(whole_ticks())
        tables.append(rows)
    return figure, panels, tables


def draw_positions(view: View) -> Figure:
    view.end_at_to("x", "y")
    figure, panels, tables = lay_out(view, "P-positions", "heap x", "heap y")
    side = int(max(view.rows["x"].max(), view.rows["y"].max(), 1))
    bounds = (0, side, 0, side)
    for axes, rows in zip(panels, tables):
        axes.plot(rows["x"], rows["y"], marker="o", **dots(length(rows)))
        cells.show_cells(axes, bounds)
    if cells.is_small(bounds):
        fix_layout(view, figure)
        cell = cells.cell_points(figure, panels[0])
        for axes in panels:
            cells.draw_grid(axes, bounds)
            axes.lines[0].set_markersize(min(14, 0.75 * cell))
    return figure


def draw_pairs(view: View) -> Figure:
    view.end_at_to("n")
    figure, panels, tables = lay_out(view, "P-positions (a, b)", "pair n", "heap")
    names = [view.column] if view.column in ("a", "b") else ["b", "a"]
    for axes, rows in zip(panels, tables):
        for name, marker in zip(names, MARKERS):
            label = {"a": "smaller heap a", "b": "larger heap b"}[name]
            axes.plot(rows["n"], rows[name], marker=marker, label=label, **dots(length(rows)))
        if axes is not panels[0]:
            axes.sharex(panels[0])
            axes.sharey(panels[0])
    add_legend(panels[-1])
    panels[0].autoscale()
    return figure


def draw_grundy(view: View) -> Figure:
    view.end_at_to("x", "y")
    # A strip of a few values of x lies on its side.
    across, up = ("y", "x") if view.rows["y"].max() > 2 * view.rows["x"].max() else ("x", "y")
    figure, panels, tables = lay_out(view, "Sprague-Grundy values", f"heap {across}", f"heap {up}")
    width, height = (int(view.rows[name].max()) + 1 for name in (across, up))
    bounds, largest = (0, width - 1, 0, height - 1), int(view.rows["value"].max())
    shape = max(height / width, 1 / MAX_ELONGATION)
    scale = Normalize(0, max(1, largest))
    for axes, rows in zip(panels, tables):
        values = np.full((height, width), np.nan, np.float32)
        values[rows[up], rows[across]] = rows["value"]
        image = axes.imshow(values, norm=scale, origin="lower", interpolation="nearest")
        axes.set_aspect(1 if cells.is_small(bounds) else shape * width / height)
    add_colour_bar(figure, panels, image, "Grundy value", ticks=whole_ticks())
    if not cells.is_small(bounds):
        return figure

    if 0 in view.rows["value"]:
        add_legend(panels[-1], [Patch(color=VERMILION, label="value 0")])
    fix_layout(view, figure)
    size = cells.font_size(cells.cell_points(figure, panels[0]), largest)
    for axes, rows in zip(panels, tables):
        zeros = select(rows, rows["value"] == 0)
        axes.bar(zeros[across], 1, 1, zeros[up] - 0.5, color=VERMILION, linewidth=0)
        axes.set(xlim=(-0.5, width - 0.5), ylim=(-0.5, height - 0.5))
        pale = rows["value"] > 0.55 * largest
        for chosen, colour in [(pale, "black"), (~pale, "white")] if size else []:
            numbers = zip(*(rows[name][chosen].tolist() for name in (across, up, "value")))
            cells.write_numbers(axes, numbers, fontsize=size, color=colour)
    return figure
