"""`dataset`: any agents' games as arrays, for imitation and offline learning."""

import json
import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import RenderableType

from game_core.batch.batch import Batch
from game_core.batch.turns import layout_of, rows_of_turn, turn_of
from game_core.chance import MAX_SEED, scrambled
from game_core.content.files import as_path, format_problem
from game_core.errors import InputError, whole_number
from game_core.events import NOBODY
from game_core.game import FilePath, Game, Setup
from game_core.jit import Array
from game_core.players import automa_of
from game_core.pool import Pool, default_layout, pooled
from wildlab.agents.lineup import Lineup, line_up, make_agent
from wildlab.options import Options, verb
from wildlab.output.notebook import Result
from wildlab.output.terminal import text
from wildlab.progress import progress_bar
from wildlab.storage.folder import writing

DATASET_FORMAT = 1
MAX_BYTES = 2**32  # Of observations.
_VALUES_AT_ONCE = 2**19  # Observed in one step of a batch.
_MOST_GAMES = 10**7


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Result):
    """A row for each choice, in the order of the games and then of play.

    docs/reference/agents.md has the columns.
    """

    observations: Array
    masks: Array
    actions: Array
    returns: Array
    games: Array
    seats: Array
    players: Array
    decks: Array
    about: dict[str, Any]

    def __len__(self) -> int:
        return len(self.actions)

    def arrays(self) -> dict[str, Array]:
        return {part.name: getattr(self, part.name) for part in fields(self)[:-1]}

    def save(self, out: FilePath) -> Path:
        """As a compressed `.npz` file, which `numpy.load` reads too. No file is replaced."""
        path = _new_file(out)
        partial, named = path.with_name(f".{path.name}.partial"), dict[str, Any](self.arrays())
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with partial.open("wb") as file:
                    np.savez_compressed(file, about=json.dumps(self.about), **named)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
        return path

    @classmethod
    def load(cls, file: FilePath) -> "Dataset":
        path = as_path("a dataset", file)
        try:
            with np.load(path) as stored:
                about = json.loads(stored["about"].item())
                if problem := format_problem(about["format"], DATASET_FORMAT):
                    raise InputError(f"{path}: {problem}")
                return cls(**{part.name: stored[part.name] for part in fields(cls)[:-1]}, about=about)
        except InputError:
            raise
        except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path}: cannot be read as a dataset of Wildlab's: {error}") from None

    def to_dict(self) -> dict[str, Any]:
        return self.about | {"choices": len(self)}

    def tables(self) -> list[RenderableType]:
        about, sizes = (
            self.about,
            f"{self.observations.shape[1]:,} observed values and {self.masks.shape[1]} actions",
        )
        games = f"{about['games']:,} games of {', '.join(about['agents'])}"
        return [
            text(f"{len(self):,} choices from {games}, with {sizes}", "bold"),
            text(about["notice"], "yellow"),
        ]


def _new_file(out: FilePath) -> Path:
    path = as_path("out", out)
    path = path if path.suffix.casefold() == ".npz" else path.with_name(f"{path.name}.npz")
    if path.exists():
        raise InputError(f"{path} exists. Choose another name")
    return path


@verb
def dataset(
    game: str | Game | Setup,
    *,
    options: Options,
    layout: str | None = None,
    decks: object = None,
    reward: str = "result",
) -> Dataset:
    """Play `games` games, and keep every choice. `out` is a file to save them in."""
    if options.out is not None:
        _new_file(options.out)
    games = whole_number("games", options.games, 1, _MOST_GAMES)
    seed = whole_number("seed", options.seed, 0, MAX_SEED)
    setup, lineup = line_up(
        pooled(game, decks, options.setup), options.agents or "heuristic", options.threads
    )
    chosen = setup.game.layout(default_layout(setup.game, decks) if layout is None else layout)
    options.announce((*setup.notes, *lineup.notes), lineup.notes)
    size, parts, kept = max(_VALUES_AT_ONCE // chosen.observation.size(), 1), list[list[Array]](), 0
    with progress_bar(options.progress) as advance:
        for first in range(0, games, size):
            numbers = np.arange(first, min(first + size, games))
            seeds = scrambled(scrambled(np.array([seed], np.uint64)) + numbers.astype(np.uint64))
            batch = Batch(
                setup, len(seeds), seed=seeds, reward=reward, layout=chosen.name, threads=options.threads
            )
            parts.append(_played(batch, lineup, seeds, numbers))
            kept, done = kept + parts[-1][0].nbytes, first + len(seeds)
            if kept * games / done > MAX_BYTES:
                raise InputError(
                    f"{games:,} games would take {kept * games / done / 2**30:.1f} GB, and the limit is "
                    f"{MAX_BYTES // 2**30}. Make several datasets, with different seeds"
                )
            advance(done, games)
    about = {"format": DATASET_FORMAT, "game": setup.game.name, "layout": chosen.name, "reward": reward}
    about |= {"agents": list(lineup.names), "games": games, "seed": seed, "settings": dict(setup.settings)}
    about |= {
        "content_digest": setup.digest,
        "stand_ins": bool(setup.stand_ins),
        "notice": setup.stand_in_notice,
    }
    columns: Any = map(np.concatenate, zip(*parts, strict=True))
    result = Dataset(*columns, about)  # type: ignore[call-arg]
    if options.out is not None:
        result.save(options.out)
    return result


def _played(batch: Batch, lineup: Lineup, seeds: Array, numbers: Array) -> list[Array]:
    """The columns of a `Dataset`. The players' seats are drawn for each game."""
    driver, game, agents = batch._driver, batch.setup.game, dict[int, Any]()
    given = [
        name if agent is None else agent for name, agent in zip(lineup.names, lineup.agents, strict=True)
    ]
    keys = [next(n for n, other in enumerate(given) if other is own) for own in given]
    for key in set(keys):
        if not automa_of(given[key]):
            agents[key] = make_agent(game, given[key])
    if any(layout_of(agent, game).remembers for agent in agents.values()):
        driver.remember()
    driver.seating["rotation"] = NOBODY
    batch.reset(seed=seeds)
    steps, paid = [], np.zeros((len(batch), batch.setup.seats))
    while not batch.finished.all():
        turn, actions = turn_of(batch), np.zeros(len(batch), np.int64)
        live, seats = turn.game_ids, turn.seats
        players = (seats - driver.states["rotation"][live]) % batch.setup.seats
        for key, agent in agents.items():
            if len(rows := np.flatnonzero(np.take(keys, players) == key)):
                actions[live[rows]] = agent.act(rows_of_turn(turn, rows))
        steps.append((turn.observations, turn.masks, actions[live], paid[live, seats], live, seats, players))
        paid += batch.step(actions)
    order = np.concatenate([step[4] for step in steps]).argsort(kind="stable")
    seen, masks, actions, before, live, seats, players = (
        np.concatenate(c)[order] for c in zip(*steps, strict=True)
    )
    decks = batch.decks[live] if isinstance(batch.setup, Pool) else np.full(len(live), -1)
    returns = (paid[live, seats] - before).astype(np.float32)
    return [seen, masks, actions, returns, numbers[live], seats, players, decks]
