"""Games over random factions, modules and seats, checked as they are played.

`NUMBA_BOUNDSCHECK=1 python -m tests.dei.soak GAMES` runs as many as wanted; extremes.py runs a slice.
"""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from dei_env import observation
from dei_env.constants import BLOCK, Play
from dei_env.rules.invariants import describe_flaws, flaws_in
from dei_env.settings import EITHER, MODULES
from dei_env.state import State
from game_core import contract, load_game
from game_core.chance import AGENT_LANE, Stream, below, start
from game_core.contract import Choices
from game_core.events import Log
from game_core.jit import absent, clear, copy, kernel, row, rule, scratch
from game_core.jit.mode import BOUNDS_CHECKED

MAX_DECISIONS = 20_000
GAMES_A_TABLE = 250
RANDOM, GLUTTON, ADVISED = range(3)  # A glutton spends every Candy Boost that it can.
DEAD_END, ENDLESS = -1, -2


@rule
def choose(state, content, choices, stream, style):
    chosen = below(stream, choices.count)
    if style == ADVISED and below(stream, 8):
        contract.advise(state, content, choices)
        for index in range(choices.count):
            chosen = index if choices.score[index] > choices.score[chosen] else chosen
    for index in range(choices.count if style != RANDOM else 0):
        if (
            BLOCK + Play.BOOST <= choices.action[index] < BLOCK + Play.FACE_DOWN
            and style + below(stream, 2) < 3
        ):
            chosen = index
    return choices.action[chosen]


@rule
def play_one(state, content, seed, game, every):
    """0 if all is well, DEAD_END, ENDLESS, or a set of flaws. A copy is also redealt and observed."""
    choices, stream, twin, seen = (
        scratch(Choices),
        scratch(Stream),
        scratch(State),
        scratch(observation.Observation),
    )
    contract.begin(state, content, absent(Log), seed, game, game % content.seats)
    start(stream, seed, game, AGENT_LANE)
    styles = below(stream, 81)
    for decision in range(MAX_DECISIONS):
        if state.finished:
            return flaws_in(state, content)
        if (decision + game) % every == 0:
            copy(twin, state)
            contract.redeal(twin, content, decision // every % content.seats)
            clear(seen)
            contract.observe(twin, content, state.to_move, seen)
            if flaws_in(twin, content):
                return flaws_in(twin, content)
        contract.list_choices(state, content, choices)
        if choices.count < 2:
            return DEAD_END
        style = styles // 3**state.to_move % 3
        contract.apply(state, content, absent(Log), choose(state, content, choices, stream, style))
    return ENDLESS


@kernel("the soak")
def play_many(states, contents, seed, every, verdicts):
    for game in range(len(verdicts)):
        verdicts[game] = play_one(row(states, 0), row(contents, 0), seed, game, every)


def play_through(setup, games, seed, every=16):
    """Invariants are checked at the end of each game, and at one decision in `every`."""
    verdicts = np.zeros(games, np.int64)
    setup.game.bind(play_many)(State.zeros(), setup.content, seed, every, verdicts)
    for game in np.flatnonzero(verdicts)[:1]:
        fault = {DEAD_END: "a dead end", ENDLESS: "no end"}.get(verdicts[game]) or describe_flaws(
            verdicts[game]
        )
        raise AssertionError(f"game {game} of seed {seed} with {setup.settings}: {fault}")
    return games


def random_table(seed):
    rng = random.Random(seed)
    modules = {name for name in MODULES if rng.random() < 0.6}
    modules -= {rng.choice(pair) for pair in EITHER if modules >= set(pair)}
    seats = rng.randint(2, 4)
    return load_game("dei").setup(
        seats=seats,
        factions="random",
        modules=sorted(modules),
        automas=rng.sample(("fauns", "chrono"), rng.choice((0, 0, 0, 1, min(2, seats - 1)))),
        map=rng.choice(("", "", "", "Crossroads")),
        weather_strikes=rng.choice(("round", "round", "phase")),
        boosts_are_held=rng.random() < 0.5,
        rival_constructions=rng.random() < 0.2,
        tie_is_enough=rng.random() < 0.2,
        one_buy_a_phase=rng.random() < 0.8,
    )


def soak(games, seed, threads=1):
    """Returns how many games were played."""
    seeds = range(seed, seed + -(-games // GAMES_A_TABLE))
    with ThreadPoolExecutor(threads) as pool:
        return sum(pool.map(lambda table: play_through(random_table(table), GAMES_A_TABLE, table), seeds))


if __name__ == "__main__":
    assert BOUNDS_CHECKED
    print(f"{soak(int(sys.argv[1]), seed=1000, threads=2):,} games were sound.")
