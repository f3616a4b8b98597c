"""How do D.E.I.'s factions fare against each other and the Automas, and what does each module change?

Run `python -m experiments.faction_study --out DIR` for a table and four heat maps.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from experiments.studies import add_note, as_png, draw_rates, ladder, run_study
from game_core.content.files import write_files
from wildlab import InputError, load_game, sweep
from wildlab.output.frames import frame_csv

GAMES = 4000
LADDER_GAMES = 400
FILES = ("factions.csv", "factions.png", "modules.png", "automas.png", "levels.png")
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


def _cells(
    faction: str, rival: str, modules: Sequence[str], level: str, **options: Any
) -> Iterator[pd.DataFrame]:
    automa = rival.startswith("automa:")
    agents, factions = [level, rival if automa else level], [faction, rival][: 2 - automa]
    both = sweep("dei", {"modules": list(modules)}, agents=agents, factions=factions, **options)
    yield both.iloc[::2].assign(faction=faction, rival=rival)
    if not automa and rival != ANY_RIVAL:
        yield both.iloc[1::2].assign(faction=rival, rival=faction)


def study(
    games: int = GAMES,
    seed: int = 0,
    progress: bool = False,
    levels: Sequence[str] = ("heuristic",),
    **options: Any,
) -> pd.DataFrame:
    """A row for each cell, with the win rate of `agent` as `faction`. `options` may be `content`.

    The last of the `levels` plays every cell. The others play only a random rival, with no module.
    """
    matches = list(_matches(options))
    playing: dict[str, Any] = {"games": games, "seed": seed, "progress": progress} | options
    cells = [(*match, levels[-1]) for match in matches]
    cells[:0] = [
        (one, other, MODULES[:1], level)
        for level in levels[:-1]
        for one, other, _ in matches
        if other == ANY_RIVAL
    ]
    parts = [part for cell in cells for part in _cells(*cell, **playing)]
    frame = pd.concat(parts, ignore_index=True)
    swept, origins = ["faction", "rival", "modules"], frame.filter(regex="^from_").columns
    frame = frame[[*swept, *frame.columns.drop(swept)]].fillna(dict.fromkeys(origins, 0.0))
    frame.attrs = parts[-1].attrs | {"swept": swept}
    return frame


def _figure(title: str, panels: dict[str, pd.DataFrame], across: str) -> Figure:
    rows = [cells["faction"].nunique() for cells in panels.values()]
    width = 2 + 0.95 * max(7, *(cells[across].nunique() for cells in panels.values()))  # The note needs 7.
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
    alike = frame[(frame["rival"] == ANY_RIVAL) & (frame["modules"] == MODULES[0])]
    frame = frame[frame["agent"] == frame["agent"].iloc[-1]]
    rivals, title = frame["rival"], f"D.E.I.: the win rate of the {frame['agent'].iloc[0]} as each faction"
    levels = {"against its own level as a random other": alike}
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
        *[_figure("D.E.I.: each faction's win rate, by level", levels, "agent")]
        * (alike["agent"].nunique() > 1),
    ]


def save(frame: pd.DataFrame, out: str | Path) -> list[Path]:
    contents: list[str | bytes] = [frame_csv(frame), *map(as_png, heat_maps(frame))]
    return write_files(out, dict(zip(FILES, contents, strict=False)))


def main() -> None:
    run_study("faction_study", __doc__, LADDER_GAMES, FILES, partial(study, levels=ladder()), save)


if __name__ == "__main__":
    main()
