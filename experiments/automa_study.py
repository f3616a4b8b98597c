"""How often does each D.E.I. Automa beat the heuristic, by faction, difficulty and Weather?

Run `python -m experiments.automa_study --out DIR` for a table and a heat map.
"""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from experiments.studies import add_note, as_png, draw_rates, run_study
from game_core.content.files import write_files
from wildlab import load_game, sweep
from wildlab.output.frames import frame_csv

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
            cells = frame[(frame["agent"] == automa) & (frame["modules"] == modules)]
            draw_rates(panel, cells, "factions", "difficulty")
            panel.set_title(f"{automa}, {label}")
    figure.colorbar(panels[0, 0].images[0], ax=panels, label="The Automa's win rate (%)", shrink=0.7)
    figure.suptitle("D.E.I. Automas' win rates, by difficulty and the heuristic's faction", fontweight="bold")
    add_note(figure, frame)
    return figure


def save(frame: pd.DataFrame, out: str | Path) -> list[Path]:
    return write_files(out, dict(zip(FILES, (frame_csv(frame), as_png(heat_map(frame))), strict=True)))


def main() -> None:
    run_study("automa_study", __doc__, GAMES, FILES, study, save)


if __name__ == "__main__":
    main()
