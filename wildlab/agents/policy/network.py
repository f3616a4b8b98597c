"""A trained network, run in compiled code: no torch, and each row's result is the same in any batch."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from game_core.contract import MAX_ACTIONS
from game_core.jit import Array
from game_core.threads import together
from wildlab.agents.policy.blocks import MOST_UNITS, forward_blocks, packed, room_for
from wildlab.agents.policy.rows import forward

_ROWS_FOR_A_THREAD = 64
_ROWS_TO_PACK = 48  # For fewer, packing the weights costs more than it saves.


class Decisions(NamedTuple):
    actions: Array
    log_probabilities: Array  # Of those actions.
    values: Array


@dataclass(frozen=True)
class Network:
    """A ReLU perceptron whose hidden layers have one width. All is `float32`."""

    centre: Array  # inputs. Taken off an observation, so that most of it is zero and can be skipped.
    first: Array  # inputs × width
    hidden: Array  # further layers × width (in) × width (out)
    biases: Array  # layers × width
    heads: Array  # actions + 1 × width. The last row gives the value.
    head_biases: Array  # actions + 1

    def arrays(self) -> dict[str, Array]:
        return {part.name: getattr(self, part.name) for part in fields(self)}

    @property
    def sizes(self) -> tuple[int, int]:
        """The observed values, and the actions."""
        return len(self.centre), len(self.heads) - 1

    def packs(self, inputs: int, actions: int) -> bool:
        """Whether `blocks.py` can run it for these sizes. If not, `rows.py` names any fault."""
        return (
            self.has_shape(inputs, actions) and max(self.first.shape) <= MOST_UNITS and actions < MAX_ACTIONS
        )

    def fits(self, inputs: int, actions: int) -> bool:
        """Whether the arrays agree with each other and with these sizes, and all weights are finite."""
        return self.has_shape(inputs, actions) and all(
            np.isfinite(own).all() for own in self.arrays().values()
        )

    def has_shape(self, inputs: int, actions: int) -> bool:
        if self.biases.ndim != 2 or not self.biases.size:
            return False
        layers, width = self.biases.shape
        wanted = (inputs,), (inputs, width), (layers - 1, width, width), (layers, width)
        arrays = self.arrays().values()
        shapes = tuple(array.shape for array in arrays)
        return shapes == (*wanted, (actions + 1, width), (actions + 1,)) and all(
            array.dtype == np.float32 for array in arrays
        )

    def decide(self, observations: Array, masks: Array, seeds: Array, threads: int = 1) -> Decisions:
        """Draw a legal action for each row."""
        return self._run(observations, masks, seeds, np.empty((0, 0)), threads)

    def probabilities(self, observations: Array, masks: Array, threads: int = 1) -> Array:
        result = np.zeros(masks.shape)
        self._run(observations, masks, np.zeros(len(masks), np.uint64), result, threads)
        return result

    def _run(self, observations: Array, masks: Array, seeds: Array, table: Array, threads: int) -> Decisions:
        rows, actions = np.shape(masks)
        if (len(self.hidden) + 1, actions + 1) != (
            len(self.biases),
            len(self.heads),
        ) or actions > MAX_ACTIONS:
            raise ValueError(f"the network's layers do not fit each other and {actions} actions")
        observations, masks = np.asarray(observations, np.float32), np.asarray(masks, np.int8)
        seeds = np.asarray(seeds, np.uint64)
        result = Decisions(np.zeros(rows, np.int64), np.zeros(rows, np.float32), np.zeros(rows, np.float32))
        given, taken = (observations, masks, seeds, *result, table), np.zeros(1, np.int64)
        if rows >= _ROWS_TO_PACK and self.packs(observations.shape[-1], actions):
            weights = packed([self])

            def work() -> None:
                forward_blocks.bind("Wildlab")(*weights, *given, *room_for(self), taken)
        else:

            def work() -> None:
                size = max(self.first.shape)
                room = np.empty((2, size), np.float32), np.empty(size, np.int64)
                forward.bind("Wildlab")(*self.arrays().values(), *given, *room, taken)

        together(work, min(threads, rows // _ROWS_FOR_A_THREAD))
        return result
