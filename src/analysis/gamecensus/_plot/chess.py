"""Pictures of mirror chess, perft and distinct positions."""

from __future__ import annotations

from itertools import cycle

from matplotlib.figure import Figure

from .canvas import BLUE, GREY, MARKERS, VERMILION, add_legend, dots, label_axes, new_figure
from .view import View

MEANINGS = {
    "plays": "games",
    "nodes": "move sequences",
    "single": "positions of one line",
    "lines": "games that mate",
}
VERDICTS = {"agrees": BLUE, "counted": GREY, "differs": VERMILION}


def is_mirror(view: View) -> bool:
    return "mirror" in (view.result.job["kind"], view.result.job.get("game"))


def subject(view: View) -> str:
    job = view.result.job
    name = "Mirror chess" if is_mirror(view) else "Perft" if job["kind"] == "perft" else "Chess"
    start = str(job.get("fen", "startpos")).split()[0]
    usual = start in ("startpos", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR")
    place = "" if usual else f" from {start}"
    return name + place + (f" after {job['moves']}" if job.get("moves") else "")


def meaning(column: str) -> str:
    return MEANINGS.get(column, column.replace("_", " "))


def count_columns(view: View) -> list[str]:
    counts = list(view.rows)[1:]
    return [view.column] if view.column in counts else counts


def draw_growth(view: View) -> Figure:
    view.end_at_to("n")
    figure, (growth, branching) = new_figure(view, subject(view), 2)
    step = "move" if is_mirror(view) else "ply"
    n, names = view.rows["n"], count_columns(view)
    for name, marker in zip(names, cycle(MARKERS)):
        counts = view.rows[name].astype(float)
        growth.plot(n[counts > 0], counts[counts > 0], marker=marker, label=meaning(name))
    growth.set_ylim(0.5, 4 * max(1, *(float(view.rows[name].max()) for name in names)))
    growth.set_yscale("log")
    add_legend(growth)
    label_axes(growth, f"{step} n", "count", "Growth")

    counts = view.rows[names[0]].astype(float)
    defined = (counts[:-1] > 0) & (n[1:] == n[:-1] + 1)
    branching.plot(n[1:][defined], counts[1:][defined] / counts[:-1][defined], marker="o")
    ratio = f"{meaning(names[0])} at n over those at n − 1"
    label_axes(branching, f"{step} n", ratio, "Branching ratio")
    for axes in (growth, branching):
        axes.grid(alpha=0.3)
    return figure


def draw_divide(view: View) -> Figure:
    names, moves = count_columns(view), list(view.rows["move"])
    depth = view.result.job["depth"]
    view.end_at_to()
    title, height = f"{subject(view)}: depth {depth} by first move", max(3, 1.2 + 0.18 * len(moves))
    figure, panels = new_figure(view, title, len(names), height=height)
    for axes, name in zip(panels, names):
        axes.barh(moves, view.rows[name].astype(float))
        axes.set_ylim(len(moves) - 0.4, -0.6)
        axes.set_xlim(left=0)
        label_axes(axes, meaning(name), "first move")
    return figure


def draw_mates(view: View) -> Figure:
    view.end_at_to("n")
    names = [view.column] if view.column in ("lines", "proof_games") else ["lines", "proof_games"]
    figure, panels = new_figure(view, f"{subject(view)}: mates by the man that moves", len(names))
    n, men = view.rows["n"], view.rows["man"]
    for axes, name in zip(panels, names):
        counts = view.rows[name].astype(float)
        for man, marker in zip(dict.fromkeys(men), cycle(MARKERS)):
            shown = (men == man) & (counts > 0)
            axes.plot(n[shown], counts[shown], marker=marker, label=man)
        axes.set(xlim=(n.min() - 0.5, n.max() + 0.5), ylim=(0.5, 4 * max(1, counts.max())))
        axes.set_yscale("log")
        axes.grid(alpha=0.3)
        add_legend(axes)
        label_axes(axes, "move n", meaning(name))
    return figure


def draw_suite(view: View) -> Figure:
    view.end_at_to("line")
    figure, (axes,) = new_figure(view, f"{subject(view)}: the counts of a suite")
    found = view.rows["found"].astype(float)
    for verdict, colour in VERDICTS.items():
        shown = view.rows["verdict"] == verdict
        if count := int(shown.sum()):
            style = {"marker": "X" if verdict == "differs" else "o", "color": colour, **dots(count)}
            axes.plot(view.rows["line"][shown], found[shown], label=f"{verdict} ({count})", **style)
    axes.set_yscale("symlog")
    axes.set_ylim(-0.5, 4 * max(1, found.max()))
    add_legend(axes)
    label_axes(axes, "line of the file", "count found")
    return figure
