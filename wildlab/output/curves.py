"""A learning curve as a picture."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

import pandas as pd

from game_core.errors import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def curve_png(curve: pd.DataFrame, title: str, notice: str) -> bytes:
    return as_png(curve_figure(curve, title, notice))


def as_png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110, metadata={"Software": None})
    return picture.getvalue()


def curve_figure(curve: pd.DataFrame, title: str, notice: str) -> Figure:
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter, PercentFormatter

    with rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(8, 4.5), layout="constrained")
        axes = figure.subplots()
        lines, labels = [], []
        for name, points in curve.groupby("opponent", sort=False):
            lines += axes.plot(points["steps"], points["win_rate"], marker=".")
            axes.fill_between(points["steps"], points["ci_low"], points["ci_high"], alpha=0.2, linewidth=0)
            fewest, most = points["games"].min(), points["games"].max()
            games = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
            labels.append(f"against {printable(str(name))} ({games} games a point)")
        axes.legend(lines, labels, loc="best")
        axes.set(title=printable(title), xlabel="Steps", ylabel="Win rate, with 95% interval", ylim=(0, 1.01))
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
        figure.supxlabel(printable(notice), fontsize=8, wrap=True)
    return figure
