"""What the ready-made studies share: heat maps of win rates, and a command line."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wildlab import InputError, load_game
from wildlab.agents.expert.agent import levels_of
from wildlab.output import terminal
from wildlab.output.curves import as_png as as_png
from wildlab.output.sweep import sweep_table


def ladder() -> list[str]:
    """D.E.I.'s levels of skill, from the weakest up."""
    return list(levels_of(load_game("dei")))


def draw_rates(panel: Axes, cells: pd.DataFrame, down: str, across: str) -> None:
    """Each cell's win rate and interval. Rows and columns are in the order of their first cells."""
    rows, columns = list(cells[down].unique()), list(cells[across].unique())
    if set(rows) == set(columns):
        columns = rows
    rates = cells.pivot(index=down, columns=across, values="win_rate")
    panel.imshow(100 * rates.loc[rows, columns], cmap="RdBu_r", vmin=0, vmax=100, aspect="auto")
    panel.set_xticks(range(len(columns)), columns, parse_math=False)
    panel.set_yticks(range(len(rows)), rows, parse_math=False)
    for cell in cells.to_dict("records"):
        panel.text(
            columns.index(cell[across]),
            rows.index(cell[down]),
            f"{cell['win_rate']:.1%}\n{100 * cell['ci_low']:.1f}–{100 * cell['ci_high']:.1f}",
            ha="center",
            va="center",
            fontsize="small",
            color="white" if abs(cell["win_rate"] - 0.5) > 0.3 else "black",
        )


def add_note(figure: Figure, frame: pd.DataFrame) -> None:
    note = f"{frame['games'].iloc[0]:,} games a cell, with 95% intervals."
    if frame["stand_ins"].any():
        note += " Stand-in decks and content: this is not the published game."
    figure.supxlabel(note, fontsize="medium")


def run_study(
    name: str,
    description: str | None,
    games: int,
    files: Sequence[str],
    study: Callable[..., pd.DataFrame],
    save: Callable[[pd.DataFrame, str], list[Path]],
) -> None:
    parser = argparse.ArgumentParser(prog=f"python -m experiments.{name}", description=description)
    out = name.replace("_", "-")
    parser.add_argument("--out", default=out, metavar="DIR", help=f"where the files go (default: {out})")
    parser.add_argument("--games", type=int, default=games, metavar="N", help="for each cell")
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    parser.add_argument("--content", metavar="DIR", help="your own content files")
    parser.add_argument("--encoding", metavar="NAME", help="that of those files (default: detected)")
    args = parser.parse_args()
    try:
        for path in (Path(args.out, file) for file in files):
            if path.exists():
                raise InputError(f"{path} exists. Choose another folder with --out")
        frame = study(args.games, args.seed, progress=True, content=args.content, encoding=args.encoding)
        terminal.show(sweep_table(frame), terminal.text(frame.attrs["notice"], "yellow"))
        terminal.show(*(terminal.text(f"Wrote {path}") for path in save(frame, args.out)))
    except InputError as error:
        print(*(f"Error: {problem}" for problem in error.problems), sep="\n", file=sys.stderr)
        sys.exit(2)
