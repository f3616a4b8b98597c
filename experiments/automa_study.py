"""How often does each D.E.I. Automa win, by the player's level and faction, and by difficulty?

Run `python -m experiments.automa_study --out DIR` for a table and a heat map.
"""

from itertools import product
from pathlib import Path
from typing import Any, cast

import pandas as pd
from matplotlib.figure import Figure

from dei_env.setup import DEI
from experiments.studies import add_note, as_png, draw_rates, ladder, run_study
from game_core.content.files import write_files
from wildlab import load_game, sweep
from wildlab.output.frames import frame_csv

GAMES = 21_000  # For each of the heuristic's 48 cells: a million in all.
LADDER_GAMES = 1000  # For each of the ladder's 240.
FILES = ("automas.csv", "automas.png")
DIFFICULTIES = ("easy", "normal", "hard")
WEATHER = {"none": "no Weather", "weather": "with Weather"}


def _base_factions(options: dict[str, Any]) -> list[str]:
    named = [item.name for item in load_game("dei").setup(**options).items if item.kind == "faction"]
    return [name for name in named if not name.endswith(" Automa")]


def ladder_study(
    games: int = LADDER_GAMES, seed: int = 0, progress: bool = False, **options: Any
) -> pd.DataFrame:
    """The Automas' win rates against each level of the ladder, at every difficulty that the content has."""
    game, parts = load_game("dei"), []
    decks = cast(DEI, game.setup(**options)).box.automas
    for automa, level in product(game.automas, ladder()):
        known = {deck.difficulty for deck in decks if deck.automa == automa}
        grid = {
            "factions": _base_factions(options),
            "difficulty": [d for d in game.difficulties if d in known],
        }
        agents = [level, f"automa:{automa}"]
        both = sweep(game, grid, games=games, seed=seed, agents=agents, progress=progress, **options)
        parts.append(both.iloc[1::2].assign(level=level))
    frame = pd.concat(parts, ignore_index=True)
    swept = ["level", "factions", "difficulty"]
    origins = frame.filter(regex="^from_").columns
    frame = frame[[*swept, *frame.columns.drop(swept)]].fillna(dict.fromkeys(origins, 0.0))
    frame.attrs = parts[-1].attrs | {"swept": swept}
    return frame


def ladder_map(frame: pd.DataFrame) -> Figure:
    """A panel for each faction and Automa."""
    automas, factions = frame["agent"].unique(), frame["factions"].unique()
    figure = Figure(figsize=(1 + 5.6 * len(automas), 1 + 2.7 * len(factions)), layout="constrained")
    panels = figure.subplots(len(factions), len(automas), sharey=True, squeeze=False)
    for (faction, automa), panel in zip(product(factions, automas), panels.flat, strict=True):
        draw_rates(
            panel, frame[(frame["agent"] == automa) & (frame["factions"] == faction)], "level", "difficulty"
        )
        panel.set_title(f"{automa} against {faction}", parse_math=False)
    figure.suptitle("D.E.I. Automas' win rates, by difficulty and the player's level", fontweight="bold")
    add_note(figure, frame)
    return figure


def study(games: int = GAMES, seed: int = 0, progress: bool = False, **options: Any) -> pd.DataFrame:
    """The Automas' win rates against the heuristic, with and without Weather. `options` may be `content`."""
    game = load_game("dei")
    automas = [f"automa:{name}" for name in game.automas]
    grid = {
        "agents": [f"heuristic,{automa}" for automa in automas],
        "modules": list(WEATHER),
        "factions": _base_factions(options),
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
    figure = ladder_map(frame) if "level" in frame else heat_map(frame)
    return write_files(out, dict(zip(FILES, (frame_csv(frame), as_png(figure)), strict=True)))


def main() -> None:
    run_study("automa_study", __doc__, LADDER_GAMES, FILES, ladder_study, save)


if __name__ == "__main__":
    main()
