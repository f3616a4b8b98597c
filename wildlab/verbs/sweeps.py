"""`sweep`: one simulation for each point of a grid of settings, in one frame."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from game_core.batch.turns import is_agent, name_of
from game_core.errors import Faults, InputError, index_of, quoted
from game_core.game import Game, Setup, as_setup
from game_core.sources import MIXED_NOTICE
from wildlab.options import Options, verb
from wildlab.output.frames import SUMMARY_FORMAT, frame_csv, records
from wildlab.output.simulation import Simulation
from wildlab.output.sweep import Sweep
from wildlab.progress import progress_bar
from wildlab.runner.chunks import origin_column
from wildlab.runner.games import SimulationJob
from wildlab.runner.runs import Run, Venue, prepare
from wildlab.storage.chunks import digest
from wildlab.storage.writer import Command
from wildlab.verbs.simulation import DEFAULT_GAMES, simulated

MAX_POINTS = 1000


@verb
def sweep(game: str | Game | Setup, grid: Mapping[str, Sequence[Any]], *, options: Options) -> pd.DataFrame:
    """`games` games at each point, on one seed. `grid` lists values of settings, `agents` or ITEM.FIELD.

    The frame has a column for each of those, and `simulate`'s rows for the players, or for the items named.
    """
    return swept(game, grid, dict(options.setup), options.playing, Venue.of(options))


def swept(
    game: str | Game | Setup,
    grid: Mapping[str, Sequence[Any]],
    options: dict[str, Any],
    common: dict[str, Any],
    venue: Venue,
) -> pd.DataFrame:
    _check_grid(grid, options)
    points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    faults, runs, numbers = Faults(), [], [name for name in grid if "." in str(name)]
    for point in points:  # Every point is checked before the first game.
        with faults:
            settings = options | {name: value for name, value in point.items() if name not in numbers}
            playing = common | {"agents": settings.pop("agents", common["agents"])}
            if not (numbers or isinstance(game, Setup)):
                runs.append(prepare(game, settings, **playing))
                continue
            setup = (
                game.with_settings(**settings)
                if isinstance(game, Setup) and settings
                else as_setup(game, settings)
            )
            changes = {_number(setup, name): _whole(point[name]) for name in numbers}
            runs.append(prepare(setup.with_numbers(changes) if changes else setup, {}, **playing))
    faults.raise_any()

    named = {
        name: [
            _whole(value) if name in numbers else _label(value, f"{name} {n}")
            for n, value in enumerate(values, 1)
        ]
        for name, values in grid.items()
    }
    labels = [dict(zip(grid, values, strict=True)) for values in product(*named.values())]
    contents = [(run.setup.digest, run.lineup.described(run.setup)) for run in runs]
    arguments = runs[0].described(DEFAULT_GAMES) | {
        "sweep": "; ".join(f"{name}={'|'.join(map(str, named[name]))}" for name in grid),
        "sweep_digest": digest(repr(contents).encode())[:16],
    }
    players, frames = max(run.setup.seats for run in runs), []
    command = Command("sweep", arguments, {"content": runs[0].setup})
    with venue.opened(command, runs[0]) as engine, progress_bar(venue.progress) as advance:
        played = 0
        for number, (label, run) in enumerate(zip(labels, runs, strict=True)):

            def report(done: int, wanted: int, played: int = played, left: int = len(runs) - number) -> None:
                advance(played + done, played + left * wanted)

            texts = {name: str(value) for name, value in label.items()}
            job = SimulationJob(run.setup, run.lineup, run.seed, labels=texts, players=players)
            result = simulated(run, engine, f"point{number:03d}", job, report)
            played += result.games
            held = (
                result.items[result.items["name"].isin([_number(run.setup, name)[0] for name in numbers])]
                if numbers
                else None
            )
            rows = result.players if held is None else held
            rows = pd.DataFrame(label, rows.index).join(rows).assign(stand_ins=result.stand_ins)
            frames.append(rows if numbers else rows.join(_origins(result)))
        frame = _joined(frames, runs, list(grid))
        engine.finish(lambda: _files(frame))
    return frame


def _number(setup: Setup, name: str) -> tuple[str, str]:
    """The item and the field of ITEM.FIELD."""
    item, _, field = name.rpartition(".")
    items = list(dict.fromkeys(number.item for number in setup.numbers()))
    item = items[index_of("item", item, items)]
    fields = [number.field for number in setup.numbers() if number.item == item]
    return item, fields[index_of(f"number of {item}", field.casefold().replace("defense", "defence"), fields)]


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, str) and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", value) else value


def _origins(result: Simulation) -> pd.DataFrame:
    """Each player's mean points by source."""
    means = result.points.pivot_table("mean_points", "player", "origin", sort=False)
    return means.rename(columns=origin_column).rename_axis(index=None, columns=None)


def _joined(frames: list[pd.DataFrame], runs: list[Run], names: list[str]) -> pd.DataFrame:
    frame = pd.concat(frames, ignore_index=True)
    origins = {origin_column(origin): origin for origin in runs[0].setup.game.scores.values()}
    frame = Sweep(frame.fillna(dict.fromkeys(origins, 0.0)))
    notices = dict.fromkeys(run.setup.stand_in_notice for run in runs if run.setup.stand_ins)
    frame.attrs = {
        "game": runs[0].setup.game.name,
        "seed": runs[0].seed,
        "swept": names,
        "origins": {column: origin for column, origin in origins.items() if column in frame},
        "settings": {  # Those that are the same at every point.
            name: value
            for name, value in runs[0].setup.settings.items()
            if all(run.setup.settings.get(name) == value for run in runs)
        },
        "notice": next(iter(notices), "") if len(notices) < 2 else MIXED_NOTICE,
        "notes": list(dict.fromkeys(note for run in runs for note in run.notes)),
    }
    return frame


def _check_grid(grid: Mapping[str, Sequence[Any]], options: Mapping[str, Any]) -> None:
    if not isinstance(grid, Mapping) or not grid:
        raise InputError(f"the grid must give a list of values for each setting, not {quoted(grid)}")
    for name, values in grid.items():
        if isinstance(values, str | pd.DataFrame) or not hasattr(values, "__len__") or not len(values):
            raise InputError(f"the sweep of {quoted(name)} needs a list of values, not {quoted(values)}")
        if name in options:
            raise InputError(f"{quoted(name)} is both swept and set. Remove one")
    if (size := math.prod(map(len, grid.values()))) > MAX_POINTS:
        raise InputError(f"the grid has {size:,} points, and the limit is {MAX_POINTS:,}")


def _label(value: Any, unnamed: str = "") -> Any:
    if isinstance(value, pd.DataFrame):
        return unnamed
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


def _files(frame: pd.DataFrame) -> dict[str, str]:
    return {"sweep.json": json.dumps(sweep_summary(frame), indent=1) + "\n", "sweep.csv": frame_csv(frame)}
