"""The look that all pictures share."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from typing import Any, Callable

from cycler import cycler
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from .captions import omissions
from .request import ViewError
from .view import View

Painter = Callable[[View], Figure]

# The palette of Okabe and Ito, and viridis: both stay distinct with any colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#56B4E9", "#CC79A7", "#000000")
BLUE, VERMILION = COLOURS[:2]
GREY = "#CCCCCC"
MARKERS = "osD^vP*"
MAX_PANELS = 36
# Above this many points, markers shrink to dots and vector formats embed them as an image.
MANY_POINTS = 5000
LETTERS_AN_INCH = 11
LAYOUT_DPI = 100  # for measuring; the picture is saved at its own
PAD = 0.07  # inches around each panel and title

STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.titlesize": "medium",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": PAD,
    "figure.constrained_layout.w_pad": PAD,
    "image.cmap": "viridis",
    "pdf.fonttype": 42,  # TrueType, since publishers refuse Type 3
}


def wrap(text: str, inches: float) -> str:
    """Breaks a title into lines, keeping each "key = value" whole, and dollars as dollars."""
    width = max(10, round(inches * LETTERS_AN_INCH))
    lines = [
        textwrap.fill(line.replace(" = ", "\0=\0"), width, break_on_hyphens=False)
        for line in text.splitlines()
    ]
    return "\n".join(lines).replace("\0", " ").replace("$", r"\$")


def arrange(count: int) -> tuple[int, int]:
    """The rows and columns of so many panels."""
    if count > MAX_PANELS:
        raise ViewError(
            f"that is {count} panels, and a picture holds {MAX_PANELS}: choose some with --where"
        )
    columns = count if count <= 3 else math.ceil(math.sqrt(count))
    return math.ceil(count / columns), columns


def new_figure(
    view: View, title: str, count: int = 1, *, square: bool = False, height: float | None = None
) -> tuple[Figure, list[Axes]]:
    """A titled figure with `count` panels. The request's own size comes first, and its own title
    replaces both this one and the note on what `where` left out."""
    rows, columns = arrange(count)
    width = {1: 7.0, 2: 5.0}.get(columns, 3.6)
    shape = 1.1 if square else 0.7 if count == 1 else 0.8
    size = view.request.figure_size or (columns * width, height or rows * width * shape + 0.3)
    figure = Figure(figsize=size, dpi=LAYOUT_DPI)
    FigureCanvasAgg(figure)
    figure.suptitle(
        wrap(title if view.request.title is None else view.request.title, 0.9 * size[0])
    )
    if view.request.title is None and (note := omissions(view)):
        figure.supxlabel(wrap(note, 1.1 * size[0]), fontsize="small")
    return figure, [figure.add_subplot(rows, columns, panel + 1) for panel in range(count)]


def fix_layout(view: View, figure: Figure) -> None:
    """Places panels of a fixed shape for good. Call it when the figure has all that takes up room.

    Matplotlib misjudges the margins of such panels, so they are laid out as free ones. Unless a
    size was asked for, the figure then gets just the height that they need.
    """
    panels: list[Any] = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    first, aspect = panels[0], panels[0].get_aspect()
    if aspect == "auto" or not first.get_in_layout():
        return
    for axes in panels:
        axes.set_aspect("auto")
    figure.draw_without_rendering()
    unused = first.bbox.height - first.bbox.width * aspect * first.get_data_ratio()
    if unused > 0 and not view.request.figure_size:
        figure.set_figheight(
            (figure.bbox.height - first.get_gridspec().nrows * unused) / figure.dpi
        )
        figure.draw_without_rendering()
    for axes in panels:
        axes.set_position(axes.get_position())  # which takes it out of the layout
        axes.set_aspect(aspect)
        axes.apply_aspect()


def panel_inches(axes: Axes) -> float:
    """About how wide a panel will be."""
    figure: Any = axes.figure
    grid: Any = axes.get_gridspec()
    return float(figure.get_figwidth() / grid.ncols)


def label_axes(axes: Axes, x: str, y: str, title: str = "") -> None:
    """Labels a panel whose x axis counts in whole numbers."""
    axes.set(xlabel=x, ylabel=y, title=wrap(title, panel_inches(axes)))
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


def add_legend(axes: Axes, handles: Sequence[Artist] | None = None) -> None:
    """A legend below the panel, where it covers nothing. Its markers are never tiny."""
    handles = handles or axes.get_legend_handles_labels()[0]
    if not handles:
        return
    inches = (max(len(str(handle.get_label())) for handle in handles) + 7) / LETTERS_AN_INCH
    legend = axes.legend(
        handles=handles,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=4.2,  # in font sizes, which clears the ticks and the axis's label
        ncol=max(1, int(panel_inches(axes) / inches)),
        fontsize="small",
        frameon=False,
    )
    for line in legend.findobj(Line2D):
        line.set_markersize(6)


def add_colour_bar(
    figure: Figure, panels: list[Axes], colours: ScalarMappable, label: str, **marks: Any
) -> None:
    """One scale for all the panels."""
    shrink = 0.7 if len(panels) < 4 else 0.4
    figure.colorbar(colours, ax=panels, label=label, shrink=shrink, **marks)
