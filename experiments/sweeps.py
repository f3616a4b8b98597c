"""`sweep`: one simulation for each point of a grid of settings, in one frame."""

import json
import math
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from itertools import accumulate, product
from pathlib import Path
from typing import Any

import pandas as pd

from agents.lineup import Agents
from experiments.progress import progress_bar
from experiments.simulation import SUMMARY_FORMAT, frame_csv, prepare, records
from game_core.errors import Faults, InputError, quoted
from game_core.files import write_files
from game_core.game import FilePath, Game
from game_core.turns import is_agent, name_of

MAX_POINTS = 1000


def sweep(
    game: str | Game,
    grid: Mapping[str, Sequence[Any]],
    *,
    games: int = 100_000,
    agents: Agents = "heuristic",
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """`games` games at each point, all on one seed. `grid` lists the values of settings, or of `agents`.

    The frame has a column for each of those, and then `simulate`'s rows for the players.
    """
    _check_grid(grid, options)
    points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    faults, runs = Faults(), []
    for point in points:  # Every point is checked before the first game.
        with faults:
            settings = options | point
            lineup = settings.pop("agents", agents)
            runs.append(prepare(game, settings, games=games, agents=lineup, seed=seed, threads=threads))
    faults.raise_any()

    frames = []
    starts = [0, *accumulate(run.games for run in runs)]
    with progress_bar(starts.pop(), progress) as advance:
        for point, run, start in zip(points, runs, starts, strict=True):
            result = run.play(lambda done, start=start: advance(start + done))  # type: ignore[misc]
            labels = pd.DataFrame(
                {name: _label(value) for name, value in point.items()}, result.players.index
            )
            frames.append(labels.join(result.players).assign(stand_ins=result.stand_ins))
    frame = pd.concat(frames, ignore_index=True)
    notices = dict.fromkeys(run.setup.stand_in_notice for run in runs if run.setup.stand_ins)
    frame.attrs = {
        "game": runs[0].setup.game.name,
        "seed": runs[0].seed,
        "swept": list(grid),
        "settings": {  # Those that are the same at every point.
            name: value
            for name, value in runs[0].setup.settings.items()
            if all(run.setup.settings[name] == value for run in runs)
        },
        "notice": next(iter(notices), "") if len(notices) < 2 else _MIXED_NOTICE,
        "notes": list(dict.fromkeys(note for run in runs for note in run.notes)),
    }
    return frame


_MIXED_NOTICE = "Stand-ins are in use. Results describe these, not the published game."


def _check_grid(grid: Mapping[str, Sequence[Any]], options: Mapping[str, Any]) -> None:
    if not isinstance(grid, Mapping) or not grid:
        raise InputError(f"the grid must give a list of values for each setting, not {quoted(grid)}")
    for name, values in grid.items():
        if isinstance(values, str) or not hasattr(values, "__len__") or not len(values):
            raise InputError(f"the sweep of {quoted(name)} needs a list of values, not {quoted(values)}")
        if name in options:
            raise InputError(f"{quoted(name)} is both swept and set. Remove one")
    if (size := math.prod(map(len, grid.values()))) > MAX_POINTS:
        raise InputError(f"the grid has {size:,} points, and the limit is {MAX_POINTS:,}")


def _label(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return ",".join(str(_label(part)) for part in value) or "none"
    if is_agent(value):
        return name_of(value)
    return str(value) if isinstance(value, Path) else value


def sweep_summary(frame: pd.DataFrame) -> dict[str, Any]:
    """What `--json` prints."""
    about = {name: frame.attrs[name] for name in ("game", "seed", "swept", "settings", "notice")}
    head = {
        "format": SUMMARY_FORMAT,
        "wildlab": version("wildlab"),
        "stand_ins": bool(frame["stand_ins"].any()),
    }
    return head | about | {"rows": records(frame)}


def save_sweep(frame: pd.DataFrame, out: FilePath) -> list[Path]:
    summary = json.dumps(sweep_summary(frame), indent=1) + "\n"
    return write_files(out, {"sweep.json": summary, "sweep.csv": frame_csv(frame)})
