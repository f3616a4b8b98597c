"""How often does each D.E.I. Automa beat the heuristic, by faction, difficulty and Weather?

Run `python -m experiments.automa_study --out DIR` for a table and a heat map.
"""

import argparse
import io
import sys
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from experiments import terminal
from experiments.frames import frame_csv
from experiments.sweeps import sweep
from game_core import InputError, load_game
from game_core.files import write_files

GAMES = 21_000  # For each of the 48 cells: a million in all.
FILES = ("automas.csv", "automas.png")
DIFFICULTIES = ("easy", "normal", "hard")
WEATHER = {"none": "no Weather", "weather": "with Weather"}


def study(games: int = GAMES, seed: int = 0, progress: bool = False, **options: Any) -> pd.DataFrame:
    """One row for each cell, with the Automa's win rate. `options` may give `content=DIR`."""
    game = load_game("dei")
    automas = [f"automa:{name}" for name in game.automas]
    named = [item.name for item in game.setup(**options).items if item.kind == "faction"]
    grid = {
        "agents": [f"heuristic,{automa}" for automa in automas],
        "modules": list(WEATHER),
        "factions": [name for name in named if not name.endswith(" Automa")],
        "difficulty": list(DIFFICULTIES),
    }
    frame = sweep(game, grid, games=games, seed=seed, progress=progress, **options)
    rows = frame[frame["agent"].isin(automas)].drop(columns="agents").reset_index(drop=True)
    rows.attrs = frame.attrs | {"swept": list(grid)[1:]}
    return rows


def heat_map(frame: pd.DataFrame) -> Figure:
    """A panel for each Automa, without and with Weather."""
    automas = frame["agent"].unique()
    height = 1.2 + len(automas) * (0.7 + 0.55 * frame["factions"].nunique())
    figure = Figure(figsize=(9, height), layout="constrained")
    panels = figure.subplots(len(automas), len(WEATHER), sharey=True, squeeze=False)
    for automa, axes in zip(automas, panels, strict=True):
        for (modules, label), panel in zip(WEATHER.items(), axes, strict=True):
            _draw(panel, frame[(frame["agent"] == automa) & (frame["modules"] == modules)])
            panel.set_title(f"{automa}, {label}")
    figure.colorbar(panels[0, 0].images[0], ax=panels, label="The Automa's win rate (%)", shrink=0.7)
    figure.suptitle("D.E.I. Automas' win rates, by difficulty and the heuristic's faction", fontweight="bold")
    note = f"{frame['games'].iloc[0]:,} games a cell, with 95% intervals."
    if frame["stand_ins"].any():
        note += " Stand-in decks and content: this is not the published game."
    figure.supxlabel(note, fontsize="medium")
    return figure


def _draw(panel: Axes, cells: pd.DataFrame) -> None:
    factions = list(cells["factions"].unique())
    rates = cells.pivot(index="factions", columns="difficulty", values="win_rate")
    panel.imshow(
        100 * rates.loc[factions, list(DIFFICULTIES)], cmap="RdBu_r", vmin=0, vmax=100, aspect="auto"
    )
    panel.set_xticks(range(len(DIFFICULTIES)), DIFFICULTIES)
    panel.set_yticks(range(len(factions)), factions, parse_math=False)
    for cell in cells.to_dict("records"):
        panel.text(
            DIFFICULTIES.index(cell["difficulty"]),
            factions.index(cell["factions"]),
            f"{cell['win_rate']:.1%}\n{100 * cell['ci_low']:.1f}–{100 * cell['ci_high']:.1f}",
            ha="center",
            va="center",
            fontsize="small",
            color="white" if abs(cell["win_rate"] - 0.5) > 0.3 else "black",
        )


def save(frame: pd.DataFrame, out: str | Path) -> list[Path]:
    picture = io.BytesIO()
    heat_map(frame).savefig(picture, format="png", dpi=110, metadata={"Software": None})
    return write_files(out, dict(zip(FILES, (frame_csv(frame), picture.getvalue()), strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.automa_study", description=__doc__)
    parser.add_argument(
        "--out", default="automa-study", metavar="DIR", help="where the two files go (default: automa-study)"
    )
    parser.add_argument("--games", type=int, default=GAMES, metavar="N", help="for each cell")
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    parser.add_argument("--content", metavar="DIR", help="your own content files")
    args = parser.parse_args()
    try:
        for path in (Path(args.out, name) for name in FILES):
            if path.exists():
                raise InputError(f"{path} exists. Choose another folder with --out")
        frame = study(args.games, args.seed, progress=True, content=args.content)
        terminal.show(terminal.sweep_table(frame), terminal.text(frame.attrs["notice"], "yellow"))
        terminal.show(*(terminal.text(f"Wrote {path}") for path in save(frame, args.out)))
    except InputError as error:
        print(*(f"Error: {problem}" for problem in error.problems), sep="\n", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
