"""Panels that show a small board cell by cell: its grid, and a number in each cell."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

MAX_SIDE = 70  # in cells; a larger board gets neither a grid nor numbers
SMALLEST_FONT, LARGEST_FONT = 4.5, 11  # in points
DIGIT_WIDTH = 0.75  # in font sizes, with some room to spare

Bounds = tuple[int, int, int, int]
"""The least and greatest x, then y, of the cells."""


def is_small(bounds: Bounds) -> bool:
    left, right, bottom, top = bounds
    return max(right - left, top - bottom) < MAX_SIDE


def show_cells(axes: Axes, bounds: Bounds) -> None:
    """Shows these cells as squares, with a margin on a large board."""
    left, right, bottom, top = bounds
    margin = 0.5 if is_small(bounds) else 0.03 * max(right - left, top - bottom)
    axes.set(xlim=(left - margin, right + margin), ylim=(bottom - margin, top + margin))
    axes.set_aspect("equal")


def draw_grid(axes: Axes, bounds: Bounds) -> None:
    """Lines between the cells."""
    left, right, bottom, top = bounds
    style: dict[str, Any] = {"color": "#BBBBBB", "linewidth": 0.4, "zorder": 0.5, "label": "_grid"}
    axes.vlines(np.arange(left, right) + 0.5, bottom - 0.5, top + 0.5, **style)
    axes.hlines(np.arange(bottom, top) + 0.5, left - 0.5, right + 0.5, **style)


def cell_points(figure: Figure, axes: Axes) -> float:
    """The side of a cell, once the layout is fixed."""
    left, right = axes.get_xlim()
    return float(axes.get_window_extent().width / (right - left) * 72 / figure.dpi)


def font_size(cell: float, largest_number: int) -> float | None:
    """The size at which numbers fit their cells, or None if they could not be read."""
    size = min(LARGEST_FONT, cell / (DIGIT_WIDTH * max(2, len(str(largest_number))) + 0.1))
    return size if size >= SMALLEST_FONT else None


def write_numbers(axes: Axes, cells: Iterable[tuple[int, int, int]], **style: Any) -> None:
    for x, y, number in cells:
        axes.text(x, y, str(number), ha="center", va="center_baseline", in_layout=False, **style)
