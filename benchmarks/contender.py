"""One version of Wildlab as a contender: it does the jobs that are named on standard input, and times each.

`release.py` runs this file under today's code and under a release's, so it uses only released names.
The seed is fixed, so that both play the very same games.
"""

import importlib
import json
import sys
import tempfile
from functools import cache
from time import perf_counter
from typing import Any

import gymnasium
import numpy as np

from game_core import Batch, load_game

verbs = importlib.import_module("experiments")
_STEPS = 40


@cache
def _setup(game: str) -> Any:
    return load_game(game).setup()


def simulate(game: str, agents: str, games: int) -> tuple[float, int]:
    started = perf_counter()
    verbs.simulate(_setup(game), agents=agents, games=games, seed=0, threads=1)
    return perf_counter() - started, games


def step(env_id: str, size: int) -> tuple[float, int]:
    """Choosing the actions is off the clock."""
    envs, random, seconds = gymnasium.make_vec(env_id, size, threads=1), np.random.default_rng(0), 0.0
    _, info = envs.reset(seed=0)
    for _ in range(_STEPS):
        actions = ((1 + random.random(info["action_mask"].shape, np.float32)) * info["action_mask"]).argmax(
            axis=1
        )
        started = perf_counter()
        *_, info = envs.step(actions)
        seconds += perf_counter() - started
    return seconds, _STEPS * size


def single(env_id: str) -> tuple[float, int]:
    """Whole episodes with their resets, always on the first legal action."""
    env, steps = gymnasium.make(env_id), 0
    started = perf_counter()
    for seed in range(_STEPS):
        (_, info), over = env.reset(seed=seed), False
        while not over:
            _, _, over, _, info = env.step(info["action_mask"].argmax())
            steps += 1
    return perf_counter() - started, steps


def first_uses(game: str) -> tuple[float, float]:
    """For an empty cache: the time of the first simulation, and of the first replay, search and batch."""
    with tempfile.TemporaryDirectory() as folder:
        started = perf_counter()
        verbs.simulate(game, games=100, out=folder)
        simulated = perf_counter()
        verbs.replay(folder, 0)
    verbs.simulate(game, games=1, agents="mcts:2")
    batch = Batch(game, 4, seed=0)
    batch.step(batch.advise().argmax(axis=1))
    batch.redeal()
    return simulated - started, perf_counter() - simulated


def main() -> None:
    jobs: dict[str, Any] = {"simulate": simulate, "step": step, "single": single, "first_uses": first_uses}
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(jobs[name](*arguments)), flush=True)


if __name__ == "__main__":
    main()
