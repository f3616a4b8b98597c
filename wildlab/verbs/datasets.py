"""`dataset`: any agents' games as arrays, for imitation and offline learning."""

from typing import Any

import numpy as np

from game_core.batch.batch import Batch
from game_core.batch.turns import layout_of, rows_of_turn, turn_of
from game_core.chance import MAX_SEED, scrambled
from game_core.errors import InputError, whole_number
from game_core.events import NOBODY
from game_core.game import Game, Setup
from game_core.jit import Array
from game_core.players import automa_of
from game_core.pool import Pool, default_layout, pooled
from wildlab.agents.lineup import Lineup, line_up, make_agent
from wildlab.options import Options, verb
from wildlab.output.dataset import DATASET_FORMAT, Dataset, new_file
from wildlab.progress import progress_bar

MAX_BYTES = 2**32  # Of observations.
_VALUES_AT_ONCE = 2**19  # Observed in one step of a batch.
_MOST_GAMES = 10**7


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
        new_file(options.out)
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
