"""The lab's pictures. Each takes a frame and gives a matplotlib figure."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from game_core.errors import printable
from wildlab.lab.wording import OBSERVED
from wildlab.stats.jackknife import column_names

_BLUE, _GREY, _ORANGE = "#1f5fa8", "#8a8f98", "#d9731a"
_WIDTH, _LINE = 8.0, 0.22  # Inches.
_LONGEST_LABEL = 48
_FEWEST_GAMES = 30  # A cell of a heat map with fewer is left grey.


def _labels(names: Iterable[object]) -> list[str]:
    """matplotlib reads text between dollar signs as a formula."""
    texts = (printable(str(name)) for name in names)
    short = (text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…" for text in texts)
    return [text.replace("$", r"\$") for text in short]


def _rows(frame: pd.DataFrame, names: Sequence[str], axis: str, mark: float | None) -> tuple[Figure, Any]:
    labels = _labels(map(": ".join, frame[list(names)].astype(str).to_numpy()))
    width = max(_WIDTH, 5 + 0.11 * max(map(len, labels), default=0))
    figure = Figure(figsize=(width, 1.3 + _LINE * len(frame)), layout="constrained")
    axes = figure.subplots()
    axes.set_yticks(range(len(frame)), labels, size=9)
    axes.set(xlabel=axis, ylim=(-0.7, len(frame) - 0.3))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    if mark is not None:
        axes.axvline(mark, color="0.3", linewidth=0.8)
    return figure, axes


def _dots(axes: Any, frame: pd.DataFrame, name: str, rows: Any, colour: str, label: str) -> None:
    value, low, high = (100 * frame[column].to_numpy(float) for column in column_names(name))
    axes.hlines(rows, low, high, color=colour)
    axes.plot(value, rows, "o", color=colour, markersize=4, label=label)


def _bounded(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """A dot without an interval would look the surest of all."""
    known = frame[column_names(name)[1]].notna()
    return frame[known] if known.any() else frame


def forest(frame: pd.DataFrame, name: str, names: Sequence[str], axis: str, mark: float | None = 0) -> Figure:
    """Each row's figure with its interval. Mere correlations are grey, and come last."""
    frame = _bounded(frame, name)
    causal = frame.get("evidence", pd.Series("", frame.index)) != OBSERVED
    kinds = pd.factorize(frame["kind"])[0] if "kind" in frame else 0
    frame = frame.assign(causal=causal, order=-kinds).sort_values(["causal", "order", name], kind="stable")
    figure, axes = _rows(frame, names, axis, mark)
    own = "expert" if "beginner" in frame else "causal"
    for wanted, colour, label in ((True, _BLUE, own), (False, _GREY, OBSERVED)):
        if len(rows := np.flatnonzero(frame["causal"] == wanted)):
            _dots(axes, frame.iloc[rows], name, rows, colour, label)
    if "beginner" in frame:
        _dots(axes, frame, "beginner", np.arange(len(frame)) - 0.25, _ORANGE, "beginner")
    if not causal.all() or "beginner" in frame:
        figure.legend(loc="outside upper right", ncols=3, frameon=False)
    return figure


def before_and_after(frame: pd.DataFrame, band: tuple[float, float] | None = None) -> Figure:
    frame = _bounded(frame, "after").sort_values("before", kind="stable")
    figure, axes = _rows(frame, ["name"], "Win rate (%)", None)
    if band:
        axes.axvspan(100 * band[0], 100 * band[1], color="#2e9e5b", alpha=0.12, label="target")
    rows = np.arange(len(frame))
    _dots(axes, frame, "before", rows + 0.15, _ORANGE, "before")
    _dots(axes, frame, "after", rows - 0.15, _BLUE, "after")
    figure.legend(loc="outside upper right", ncols=3, frameon=False)
    return figure


def heat(frame: pd.DataFrame, rows: str, columns: str, name: str, scale: str, centre: float | None) -> Figure:
    """A figure for each row and column. Without a centre, the colours run from 0 to 100."""
    lines = list(dict.fromkeys(frame[rows]))
    others = list(dict.fromkeys(frame[columns]))
    others = lines if set(others) == set(lines) else others
    enough = (frame["games"] >= min(_FEWEST_GAMES, frame["games"].max())) | (centre is None)
    table = frame[enough].pivot_table(name, rows, columns).reindex(index=lines, columns=others)
    values = table.to_numpy(float) * (1 if name == "lead" or name.endswith("margin") else 100)
    side = min(0.32, 12 / max(len(lines), len(others)))
    room = 0.07 * max(map(len, _labels(others)))
    figure = Figure(
        figsize=(max(_WIDTH, 3 + side * len(others)), 1.8 + room + side * len(lines)), layout="constrained"
    )
    axes = figure.subplots()
    if centre is None:
        colours: dict[str, Any] = {"cmap": "Blues", "vmin": 0, "vmax": 100}
    else:
        reach = max(float(np.abs(np.nan_to_num(values - centre)).max()), 1e-9)
        colours = {"cmap": "RdBu", "vmin": centre - reach, "vmax": centre + reach}
    picture = axes.imshow(values, aspect="auto", interpolation="none", **colours)
    axes.set_facecolor("0.85")
    upright: dict[str, Any] = {"rotation": 60, "ha": "right", "rotation_mode": "anchor"} if room > 0.4 else {}
    axes.set_xticks(range(len(others)), _labels(others), size=9, **upright)
    axes.set_yticks(range(len(lines)), _labels(lines), size=9)
    axes.set_xlabel(columns.capitalize())
    figure.colorbar(picture, label=scale)
    return figure


def histogram(frame: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(_WIDTH, 3), layout="constrained")
    axes = figure.subplots()
    axes.bar(frame["winning_margin"], 100 * frame["share"], color=_BLUE)
    axes.set(xlabel="The winner's margin (points)", ylabel="Games (%)")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def ladder_curves(odds: pd.DataFrame, player: pd.DataFrame, titles: Mapping[str, str]) -> Figure:
    """A panel for each Automa, and in it a line for each level. `player` has the points to mark."""
    automas = odds.groupby("automa", sort=False)
    figure = Figure(figsize=(1.6 + 4.4 * len(automas), 4), layout="constrained")
    for axes, (automa, own) in zip(
        figure.subplots(1, len(automas), sharey=True, squeeze=False)[0], automas, strict=True
    ):
        levels = own.groupby("level", sort=False)
        for shade, (level, cells) in zip(np.linspace(0.85, 0.05, len(levels)), levels, strict=True):
            rate, low, high = (100 * cells[column].to_numpy(float) for column in column_names("win_rate"))
            colour, errors = colormaps["viridis"](shade), [rate - low, high - rate]
            axes.errorbar(
                list(cells["difficulty"]), rate, errors, fmt="o-", color=colour, markersize=4, label=level
            )
        if len(you := player[player["automa"] == automa]):
            rate, low, high = (100 * you[column].to_numpy(float) for column in column_names("win_rate"))
            beside = (
                np.array([list(own["difficulty"].unique()).index(name) for name in you["difficulty"]]) + 0.12
            )
            axes.errorbar(beside, rate, [rate - low, high - rate], fmt="D", color="#d55e00", label="you")
        axes.axhspan(45, 55, color="0.9", zorder=0, label="a fair game")
        axes.set(title=_labels([titles[str(automa)]])[0], ylim=(-2, 102))
        axes.tick_params(axis="x", labelsize=9)
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel("The player's win rate (%), with 95% intervals")
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles[::-1], labels[::-1], loc="outside right center", frameon=False)
    return figure
