"""Jobs that step Gymnasium environments. As for every peer, choosing the actions is off the clock."""

from time import perf_counter
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from benchmarks.timing import Job, Work

BATCH = 4096


def random_actions(masks: NDArray[Any], rng: np.random.Generator) -> NDArray[np.intp]:
    """A uniform choice among the legal actions of each row."""
    actions: NDArray[np.intp] = ((1 + rng.random(masks.shape, np.float32)) * masks).argmax(axis=-1)
    return actions


def vector_steps(env_id: str, threads: int | None = None, size: int = BATCH, **options: Any) -> Job:
    """A step that only starts a slot's next game is timed, but not counted."""
    envs, rng = gymnasium.make_vec(env_id, size, threads=threads, **options), np.random.default_rng(0)
    observations, info = envs.reset(seed=0)
    restarting = 0

    def job() -> Work:
        nonlocal observations, info, restarting  # Held until the next step returns, as a learner would.
        actions = random_actions(info["action_mask"], rng)
        started = perf_counter()
        observations, _, terminated, _, info = envs.step(actions)
        work = Work(perf_counter() - started, size - restarting)
        restarting = int(terminated.sum())
        return work

    return job


def single_steps(env_id: str) -> Job:
    """Whole episodes with their resets, through the wrappers that `gymnasium.make` adds."""
    env, rng = gymnasium.make(env_id), np.random.default_rng(0)
    env.reset(seed=0)
    assert isinstance(env.action_space, gymnasium.spaces.Discrete)
    unmasked = np.ones(env.action_space.n, np.int8)

    def job() -> Work:
        started = perf_counter()
        _, info = env.reset()
        seconds, steps, over = perf_counter() - started, 0, False
        while not over:
            action = int(random_actions(info.get("action_mask", unmasked), rng))
            started = perf_counter()
            _, _, terminated, truncated, info = env.step(action)
            seconds += perf_counter() - started
            steps, over = steps + 1, terminated or truncated
        return Work(seconds, steps)

    return job
