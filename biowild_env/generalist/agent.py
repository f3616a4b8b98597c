"""`generalist` as an agent."""

import hashlib
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from safetensors.numpy import load_file

from biowild_env.generalist.cards import read_deck
from biowild_env.generalist.features import Reading, Situation
from biowild_env.generalist.network import Weights, decide
from biowild_env.setup import BioWild
from biowild_env.state import Content
from game_core.batch.turns import Turn, answering, positions_of
from game_core.errors import InputError
from game_core.game import Setup
from game_core.jit import Array
from game_core.layouts import NATIVE
from game_core.network import aligned
from game_core.pool import Pool
from game_core.threads import thread_count, together

WEIGHTS = Path(__file__).parents[1] / "data" / "generalist.safetensors"
_ROWS_FOR_A_THREAD = 16
_READING = threading.Lock()


class Generalist:
    """Plays any deck without learning it. `weights` are those of `experiments.generalist_weights`."""

    name, layout = "generalist", NATIVE

    def __init__(self, threads: int | None = None, weights: Mapping[str, Array] | None = None) -> None:
        self.threads, self.weights = thread_count(threads), dict(weights or load_file(WEIGHTS))
        self._record = aligned(Weights)
        for name in Weights.dtype.names or ():
            self._record[name] = self.weights[name]
        self._decks: WeakKeyDictionary[Setup, tuple[Array, Array]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        return Generalist, (self.threads, self.weights)

    def __repr__(self) -> str:
        return "<Agent generalist>"

    @property
    def digest(self) -> str:
        weights = (array.tobytes() for _, array in sorted(self.weights.items()))
        return hashlib.sha256(b"".join(weights)).hexdigest()[:16]

    def check(self, setup: Setup) -> None:
        if setup.game.name != "biowild":
            raise InputError(f"generalist plays BioWild, not {setup.game.title}")

    @answering()
    def act(self, turn: Turn) -> Array:
        return self.decide(turn, np.zeros((0, 0)), Situation.zeros(0))

    @answering(0.0)
    def probabilities(self, turn: Turn) -> Array:
        """Rows × actions: how often `act` takes each."""
        self.decide(turn, shares := np.zeros(turn.masks.shape), Situation.zeros(0))
        normalised: Array = shares / shares.sum(axis=1, keepdims=True)
        return normalised

    def decide(self, turn: Turn, shares: Array, situations: Array) -> Array:
        """Unless they are empty, the last two get each row's probabilities and the network's inputs."""
        setup, states = positions_of(turn)
        actions, taken = np.zeros(len(states), np.int64), np.zeros(1, np.int64)
        seeds, run = np.ascontiguousarray(turn.seeds, np.uint64), setup.game.bind(decide)
        given = states, *self._read(setup, states), self._record, seeds, taken, actions
        threads = max(min(self.threads, len(states) // _ROWS_FOR_A_THREAD), 1)
        together(lambda: run(*given, shares, situations), threads)
        return actions

    def _read(self, setup: Any, states: Array) -> tuple[Array, Array]:
        """The contents as it appraises them, and their readings. A pool's decks are read as they come up."""
        with _READING:
            if setup not in self._decks:
                self.check(setup)
                self._decks[setup] = Content.zeros(len(setup.content)), Reading.zeros(len(setup.content))
            contents, readings = self._decks[setup]
            variants = np.minimum(states["variant"], len(readings) - 1)
            if len(new := np.unique(variants[readings["scale"][variants] == 0])):
                if isinstance(setup, Pool):
                    setup.fill(contents, new, "orderless", BioWild.orderless_content)
                else:
                    contents[:] = setup.orderless_content()
                for variant in new:
                    readings[variant] = read_deck(self.weights, contents[variant])[0]
        return contents, readings
