"""The picture of how a run's work was shared out."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from .canvas import VERMILION, add_legend, dots, label_axes, new_figure
from .view import View, length


def draw_load(view: View) -> Figure:
    view.end_at_to("unit")
    rows, count = view.rows, length(view.rows)
    total = rows["seconds"].sum()
    spent = f"{total:,.1f}" if total >= 1 else f"{total:.2g}"
    title = f"A {view.result.job['kind']} job: {count:,} units in {spent} thread-seconds"
    figure, (load, estimates) = new_figure(view, title, 2)

    ranks = int(view.result.attempts["ranks"][rows["attempt"]].max())
    seconds = np.bincount(rows["rank"], rows["seconds"], minlength=ranks)
    load.bar(np.arange(len(seconds)), seconds, width=0.8 if ranks <= 64 else 1)
    load.axhline(seconds.mean(), color=VERMILION, linestyle="--", label="mean")
    add_legend(load)
    label_axes(load, "rank", "thread-seconds", "Load on each rank")

    estimates.loglog(rows["cost"], rows["seconds"], marker="o", **dots(count))
    span = [
        min(rows["cost"].min(), rows["seconds"].min()),
        max(rows["cost"].max(), rows["seconds"].max()),
    ]
    estimates.plot(span, span, color=VERMILION, linestyle="--", label="as estimated")
    add_legend(estimates)
    estimates.set(xlabel="estimated seconds", ylabel="measured seconds", title="Time of each unit")
    return figure
