"""Pictures of the Wythoff games, with a panel for each configuration."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._result import Table
from .canvas import MARKERS, add_legend, dots, label_axes, new_figure, whole_ticks
from .captions import caption, split_keys, title
from .view import View, length


def lay_out(view: View, subject: str, x: str, y: str) -> tuple[Figure, list[tuple[Axes, Table]]]:
    configs = np.unique(view.rows["config"])
    shared, differing = split_keys(view.summary, configs)
    figure, panels = new_figure(title(subject, shared), len(configs), square=True)
    filled = []
    for axes, (line, rows) in zip(panels, view.configurations()):
        label_axes(axes, x, y, caption({name: line[name] for name in differing}))
        axes.yaxis.set_major_locator(whole_ticks())
        filled.append((axes, rows))
    return figure, filled


def draw_positions(view: View) -> Figure:
    figure, panels = lay_out(view, "P-positions", "heap x", "heap y")
    for axes, rows in panels:
        axes.plot(rows["x"], rows["y"], marker="o", **dots(length(rows)))
        side = max(rows["x"].max(), rows["y"].max(), 1)
        limits = (-0.03 * side, 1.03 * side)
        axes.set(xlim=limits, ylim=limits, aspect="equal")
    return figure


def draw_pairs(view: View) -> Figure:
    figure, panels = lay_out(view, "P-positions (a, b)", "pair n", "heap")
    for axes, rows in panels:
        for name, marker in zip([view.column] if view.column in ("a", "b") else "ba", MARKERS):
            axes.plot(rows["n"], rows[name], marker=marker, label=name, **dots(length(rows)))
        add_legend(axes, loc="upper left")
    return figure


def draw_grundy(view: View) -> Figure:
    figure, panels = lay_out(view, "Sprague-Grundy values", "heap x", "heap y")
    for axes, rows in panels:
        side = max(rows["x"].max(), rows["y"].max()) + 1
        values = np.full((side, side), np.nan, np.float32)
        values[rows["y"], rows["x"]] = rows["value"]
        image = axes.imshow(values, origin="lower", interpolation="nearest")
        figure.colorbar(image, ax=axes, label="value", shrink=0.8, ticks=whole_ticks())
    return figure
