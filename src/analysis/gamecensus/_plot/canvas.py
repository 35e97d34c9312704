"""The look that all pictures share."""

from __future__ import annotations

import math
import textwrap
from typing import Any, Callable

from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .view import View, ViewError

Painter = Callable[[View], Figure]

# The palette of Okabe and Ito, and viridis: both stay distinct with any colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#56B4E9", "#CC79A7", "#000000")
BLUE, VERMILION = COLOURS[:2]
GREY = "#CCCCCC"
MARKERS = "osD^vP*"
MAX_PANELS = 36
# Above this many points, markers shrink to dots and vector formats embed them as an image.
MANY_POINTS = 5000

STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.titlesize": "medium",
    "figure.constrained_layout.use": True,
    "image.cmap": "viridis",
    "savefig.dpi": 130,
}


def wrap(text: str, width: int) -> str:
    """Breaks a title into lines, keeping each "key = value" whole."""
    return textwrap.fill(text.replace(" = ", "_=_"), width).replace("_=_", " = ")


def new_figure(title: str, count: int = 1, square: bool = False) -> tuple[Figure, list[Axes]]:
    """A titled figure with `count` panels."""
    if count > MAX_PANELS:
        raise ViewError(
            f"that is {count} panels, and a picture holds {MAX_PANELS}: choose some with --where"
        )
    columns = count if count <= 3 else math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    width = {1: 7.0, 2: 5.0}.get(columns, 3.6)
    height = width * (0.85 if square else 0.7 if count == 1 else 0.8)
    figure = Figure(figsize=(columns * width, rows * height + 0.3))
    figure.suptitle(wrap(title, round(columns * width * 10)))
    return figure, [figure.add_subplot(rows, columns, panel + 1) for panel in range(count)]


def label_axes(axes: Axes, x: str, y: str, title: str = "") -> None:
    """Labels a panel whose x axis counts in whole numbers."""
    axes.set(xlabel=x, ylabel=y, title=wrap(title, 42))
    axes.xaxis.set_major_locator(whole_ticks())


def whole_ticks() -> MaxNLocator:
    return MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def dots(count: int) -> dict[str, Any]:
    """The options of Axes.plot that draw `count` points legibly, with no line."""
    return {
        "linestyle": "none",
        "markersize": min(6, max(1, 50 / math.sqrt(count))),
        "markeredgewidth": 0,
        "rasterized": count > MANY_POINTS,
    }


def add_legend(axes: Axes, **options: Any) -> None:
    """A legend whose markers stay large, however small those in the picture are."""
    for line in axes.legend(**options).get_lines():
        line.set_markersize(6)
