"""Ways of choosing actions and comparing results that several test files share."""

import numpy as np
from gymnasium.utils.env_checker import data_equivalence

ENV_ID = "biowild_env:BioWild-v0"


def sample(masks, random):
    """A random legal action for one mask, or for each of an array of them."""
    return (masks * (1 + random.random(masks.shape))).argmax(axis=-1)


def masked(masks):
    return masks.argmin(axis=-1)


def same(one, other):
    return data_equivalence(one, other, exact=True)


def play_out(env, info, seed=0):
    """The results of each step of a single environment, played at random to its end."""
    random, steps = np.random.default_rng(seed), []
    while not (steps and steps[-1][2]):
        steps.append(env.step(sample(info["action_mask"], random)))
        info = steps[-1][4]
    return tuple(steps)


def play_steps(envs, count, seed=0):
    """The results of a reset and some random steps of a vector environment."""
    random, results = np.random.default_rng(seed), [envs.reset(seed=seed)]
    for _ in range(count):
        results.append(envs.step(sample(results[-1][-1]["action_mask"], random)))
    return tuple(results)


def arrays_in(value):
    if isinstance(value, dict):
        value = tuple(value.values())
    if isinstance(value, np.ndarray) and value.dtype != object:
        yield value
    elif isinstance(value, tuple | list | np.ndarray):
        for part in value:
            yield from arrays_in(part)


def scribble(value):
    """Overwrite every array within a result."""
    for array in arrays_in(value):
        array[...] = 1


class SeededAgent:
    """Plays at random, from each row's own seed."""

    def act(self, turn):
        return [
            np.flatnonzero(mask)[int(seed) % int(mask.sum())]
            for mask, seed in zip(turn.masks, turn.seeds, strict=True)
        ]


class Acting:
    """An agent made from a function."""

    def __init__(self, act):
        self.act = act
