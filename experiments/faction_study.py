"""How do D.E.I.'s factions fare against each other and the Automas, and what does each module change?

Run `python -m experiments.faction_study --out DIR` for a table and three heat maps.
"""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from experiments.studies import add_note, as_png, draw_rates, run_study
from game_core.content.files import write_files
from wildlab import InputError, load_game, sweep
from wildlab.output.frames import frame_csv

GAMES = 4000
FILES = ("factions.csv", "factions.png", "modules.png", "automas.png")
MODULES = (
    "none",
    "weather",
    "informant",
    "industrial",
    "equipment",
    "mercenaries",
    "citadel",
    "yeager",
    "retribution",
    "boost-market",
    "all",
)
ANY_RIVAL = "random"


def _matches(options: dict[str, Any]) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """A faction, its rival, and the modules to play them with."""
    game = load_game("dei")
    items = game.setup(factions="random", **options).items
    factions = [item.name for item in items if item.kind == "faction" and not item.name.endswith(" Automa")]
    yield from ((one, other, MODULES[:1]) for one, other in combinations(factions, 2))
    yield from ((faction, ANY_RIVAL, MODULES) for faction in factions)
    for automa in game.automas:
        for faction in factions:
            try:
                game.setup(factions=[faction], automas=automa, **options)
            except InputError:  # They share their pieces.
                continue
            yield faction, f"automa:{automa}", MODULES


def study(games: int = GAMES, seed: int = 0, progress: bool = False, **options: Any) -> pd.DataFrame:
    """A row for each cell, with the win rate of the heuristic as `faction`. `options` may be `content`."""
    parts = []
    for faction, rival, modules in _matches(options):
        automa = rival.startswith("automa:")
        agents, factions = ["heuristic", rival if automa else "heuristic"], [faction, rival][: 2 - automa]
        grid = {"modules": list(modules)}
        both = sweep(
            "dei",
            grid,
            games=games,
            seed=seed,
            agents=agents,
            factions=factions,
            progress=progress,
            **options,
        )
        parts.append(both.iloc[::2].assign(faction=faction, rival=rival))
        if not automa and rival != ANY_RIVAL:
            parts.append(both.iloc[1::2].assign(faction=rival, rival=faction))
    frame = pd.concat(parts, ignore_index=True)
    swept = ["faction", "rival", "modules"]
    frame = frame[[*swept, *frame.columns.drop(swept)]]
    frame.attrs = parts[-1].attrs | {"swept": swept}
    return frame


def _figure(title: str, panels: dict[str, pd.DataFrame], across: str) -> Figure:
    rows = [cells["faction"].nunique() for cells in panels.values()]
    width = 2 + 0.95 * max(cells[across].nunique() for cells in panels.values())
    figure = Figure(figsize=(width, 1 + sum(0.7 + 0.5 * n for n in rows)), layout="constrained")
    axes = figure.subplots(len(panels), squeeze=False, height_ratios=rows)[:, 0]
    for panel, (name, cells) in zip(axes, panels.items(), strict=True):
        draw_rates(panel, cells, "faction", across)
        panel.set_title(name)
    figure.suptitle(title, fontweight="bold")
    add_note(figure, cells)
    return figure


def heat_maps(frame: pd.DataFrame) -> list[Figure]:
    """In the order of FILES."""
    rivals, title = frame["rival"], "D.E.I.: the win rate of the heuristic as each faction"
    automas = {
        f"against {name}": frame[rivals == name] for name in rivals.unique() if name.startswith("automa:")
    }
    return [
        _figure(
            title,
            {"against itself as each other, with no module": frame[rivals.isin(frame["faction"])]},
            "rival",
        ),
        _figure(
            title, {"against itself as a random other, by module": frame[rivals == ANY_RIVAL]}, "modules"
        ),
        _figure(f"{title}, by module", automas, "modules"),
    ]


def save(frame: pd.DataFrame, out: str | Path) -> list[Path]:
    contents: list[str | bytes] = [frame_csv(frame), *map(as_png, heat_maps(frame))]
    return write_files(out, dict(zip(FILES, contents, strict=True)))


def main() -> None:
    run_study("faction_study", __doc__, GAMES, FILES, study, save)


if __name__ == "__main__":
    main()
