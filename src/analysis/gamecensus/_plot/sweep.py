"""Pictures of a sweep: curves along one swept key, or maps over two."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap, LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator
from numpy.typing import NDArray

from .._result import Table
from .canvas import (
    COLOURS,
    GREY,
    MARKERS,
    MAX_PANELS,
    add_colour_bar,
    add_legend,
    dots,
    label_axes,
    new_figure,
    whole_ticks,
)
from .captions import caption, split_keys, title, words
from .request import ViewError
from .view import View, length

# Hollow markers let curves that coincide show through each other.
JOINED = {"linestyle": "-", "linewidth": 1, "fillstyle": "none", "markeredgewidth": 1}
# Rows that are not what they seem: the column, its value, and words for the legend.
EXCEPTIONS = (
    ("status", "limit", "given up at the limit"),
    ("formula", "differs", "formula differs"),
)

SUBJECTS = {"walk": ("Walk", "Sweep of walks"), "wythoff": ("Game", "Sweep of games")}

Group = tuple[str, NDArray[np.intp]]


def ranks(column: NDArray[Any]) -> NDArray[np.intp]:
    return np.unique(column, return_inverse=True)[1]


def spans_decades(values: NDArray[Any]) -> bool:
    return bool(0 < 30 * float(values.min()) < values.max())


def swept_keys(view: View, differing: list[str]) -> Table:
    """The keys that tell rows apart. One that merely follows from earlier ones is left out."""
    swept, seen = {}, np.zeros(length(view.rows), np.intp)
    keys = {name: view.summary[name][view.rows["config"]] for name in differing}
    keys |= {name: view.rows[name] for name in ("config", "piece") if name in view.rows}
    for name, values in keys.items():
        finer = ranks(seen * len(values) + ranks(values))
        if finer.max() > seen.max():
            swept[name], seen = values, finer
    return swept


def groups(sweep: Sweep, apart_from: list[str], most: int) -> list[Group]:
    """The caption and rows of each combination of the other keys; none if there are over `most`."""
    keys = {name: values for name, values in sweep.keys.items() if name not in apart_from}
    count = sweep.count
    numbers = np.zeros(count, np.intp)
    for values in keys.values():
        numbers = ranks(numbers * count + ranks(values))
    if numbers.max() >= most:
        return []
    members = [np.flatnonzero(numbers == number) for number in range(numbers.max() + 1)]
    members.sort(key=lambda rows: int(rows[0]))
    firsts = [{name: keys[name][rows[0]] for name in keys} for rows in members]
    return [(caption(first, sweep.shared), rows) for first, rows in zip(firsts, members)]


class Sweep:
    def __init__(self, view: View) -> None:
        self.view, self.count = view, length(view.rows)
        name = view.column or ("count" if "count" in view.rows else "terms")
        self.values, self.meaning = view.values(name), words(name)
        if self.values.dtype == object:
            raise ViewError(f"the column '{name}' is not a number, and cannot be drawn")
        self.logarithmic = spans_decades(self.values)
        column, word, self.exception = next(rule for rule in EXCEPTIONS if rule[0] in view.rows)
        self.excepted = view.rows[column] == word

        self.shared, differing = split_keys(view)
        one, many = SUBJECTS[view.result.job["kind"]]
        several = len(np.unique(view.rows["config"])) > 1
        self.title = title(many if several else one, view, self.shared)
        self.keys = swept_keys(view, differing)

    def axis_keys(self) -> list[str]:
        """The keys that could be axes. The best apply to every row, and have the most values."""
        keys = {name: values for name, values in self.keys.items() if values.dtype != object}
        keys.pop("piece", None)
        return sorted(keys, key=lambda name: (-1 in keys[name], -len(np.unique(keys[name]))))


def draw_sweep(view: View) -> Figure:
    sweep = Sweep(view)
    if view.request.to is not None:
        view.end_at_to(*sweep.axis_keys()[:1])
        sweep = Sweep(view)
    numeric = sweep.axis_keys()
    if numeric and (curves := groups(sweep, numeric[:1], len(COLOURS))):
        return draw_curves(sweep, numeric[0], sweep.keys[numeric[0]], curves)
    if len(numeric) > 1 and (maps := groups(sweep, numeric[:2], MAX_PANELS)):
        return draw_maps(sweep, numeric[0], numeric[1], maps)
    if not numeric and (bars := groups(sweep, [], MAX_PANELS)):
        return draw_bars(sweep, bars)
    return draw_curves(sweep, "config", view.rows["config"], [("", np.arange(sweep.count))])


def axis_label(sweep: Sweep, key: str) -> str:
    """A side of the leaper that does not change is given as its number."""
    sides = f"{sweep.shared.get('leaper_m', 'm')}:{sweep.shared.get('leaper_n', 'n')}"
    return words(key).replace("m:n", sides)


def draw_curves(sweep: Sweep, key: str, x: NDArray[Any], curves: list[Group]) -> Figure:
    figure, (axes,) = new_figure(sweep.view, sweep.title)
    for (name, rows), marker in zip(curves, MARKERS):
        rows = rows[~sweep.excepted[rows]]
        style: dict[str, Any] = dots(sweep.count) | (JOINED if len(rows) <= 60 else {})
        rows = rows[np.argsort(x[rows])]
        axes.plot(x[rows], sweep.values[rows], marker=marker, label=name, **style)
    if sweep.excepted.any():
        places = x[sweep.excepted], sweep.values[sweep.excepted]
        axes.plot(*places, "kx", label=sweep.exception, rasterized=dots(sweep.count)["rasterized"])
    if len(curves) > 1 or sweep.excepted.any():
        add_legend(axes)
    if sweep.logarithmic:
        axes.set_yscale("log")
    label_axes(axes, axis_label(sweep, key), sweep.meaning)
    axes.grid(alpha=0.3)
    return figure


def draw_bars(sweep: Sweep, bars: list[Group]) -> Figure:
    figure, (axes,) = new_figure(sweep.view, sweep.title, height=max(2.2, 1.2 + 0.25 * len(bars)))
    names = [
        name + (f" ({sweep.exception})" if sweep.excepted[rows[0]] else "") for name, rows in bars
    ]
    values = [sweep.values[rows[0]] for _, rows in bars]
    drawn = axes.barh(names, values, log=sweep.logarithmic)
    axes.bar_label(drawn, [f"{value:,.0f}" for value in values], padding=3)
    axes.margins(x=0.25)
    axes.set(xlabel=sweep.meaning, ylabel="configuration" if len(bars) > 1 else "")
    axes.invert_yaxis()
    return figure


def cell_edges(centres: NDArray[Any]) -> NDArray[Any]:
    """Each cell reaches half way to its neighbours, so that unevenly swept keys leave no gaps."""
    steps = np.diff(centres) if len(centres) > 1 else np.ones(1)
    return np.append(
        centres - np.append(steps[0], steps)[: len(centres)] / 2, centres[-1] + steps[-1] / 2
    )


def scale_marks(values: NDArray[Any]) -> dict[str, Any]:
    """The options of a colour bar. A short logarithmic one may hold a single power of ten."""
    if not spans_decades(values):
        return {"ticks": whole_ticks()}
    if values.max() > 1000 * float(values.min()):
        return {}
    return {"ticks": LogLocator(subs=(1, 2, 5)), "format": "%d"}


def draw_maps(sweep: Sweep, x_key: str, y_key: str, maps: list[Group]) -> Figure:
    figure, panels = new_figure(sweep.view, sweep.title, len(maps))
    ordinary = sweep.values if sweep.excepted.all() else sweep.values[~sweep.excepted]
    scale = (LogNorm if spans_decades(ordinary) else Normalize)(ordinary.min(), ordinary.max())
    for axes, (name, rows) in zip(panels, maps):
        xs, x = np.unique(sweep.keys[x_key][rows], return_inverse=True)
        ys, y = np.unique(sweep.keys[y_key][rows], return_inverse=True)
        edges = cell_edges(xs), cell_edges(ys)
        values, excepted = np.full((2, len(ys), len(xs)), np.nan)
        values[y, x] = sweep.values[rows]
        excepted[y, x] = np.where(sweep.excepted[rows], 1, np.nan)
        mesh = axes.pcolormesh(*edges, values, norm=scale, rasterized=True)
        axes.pcolormesh(*edges, excepted, cmap=ListedColormap([GREY]), rasterized=True)
        label_axes(axes, axis_label(sweep, x_key), axis_label(sweep, y_key), name)
        axes.yaxis.set_major_locator(whole_ticks())
        if axes is not panels[0]:
            axes.sharex(panels[0])
            axes.sharey(panels[0])
    panels[0].autoscale(tight=True)
    add_colour_bar(figure, panels, mesh, sweep.meaning, **scale_marks(ordinary))
    if sweep.excepted.any():
        add_legend(panels[-1], [Patch(color=GREY, label=sweep.exception)])
    return figure
