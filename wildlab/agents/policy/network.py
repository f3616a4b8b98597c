"""A trained network, run in compiled code: no torch, and each row's result is the same in any batch."""

import math
from dataclasses import dataclass, fields
from typing import Annotated, NamedTuple

import numpy as np

from game_core.chance import mix
from game_core.contract import MAX_ACTIONS, Choices, Counter, offer
from game_core.jit import SOME, Array, kernel, reads, rule, scratch, writes
from game_core.jit.hardware import claim
from game_core.threads import together

_ROWS_FOR_A_THREAD = 64
_PORTION = 16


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

    def fits(self, inputs: int, actions: int) -> bool:
        """Whether the arrays agree with each other and with these sizes."""
        if self.biases.ndim != 2 or not self.biases.size:
            return False
        layers, width = self.biases.shape
        wanted = (inputs,), (inputs, width), (layers - 1, width, width), (layers, width)
        arrays = self.arrays().values()
        shapes = tuple(array.shape for array in arrays)
        return shapes == (*wanted, (actions + 1, width), (actions + 1,)) and all(
            array.dtype == np.float32 and np.isfinite(array).all() for array in arrays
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
        weights = self.centre, self.first, self.hidden, self.biases, self.heads, self.head_biases
        run, taken, size = forward.bind("Wildlab"), np.zeros(1, np.int64), max(self.first.shape)

        def work() -> None:
            room = np.empty((2, size), np.float32), np.empty(size, np.int64)
            run(*weights, observations, masks, seeds, *result, table, *room, taken)

        together(work, min(threads, rows // _ROWS_FOR_A_THREAD))
        return result


@rule
def layer(weights: Array, bias: Array, inputs: Array, index: Array, live: int, outputs: Array) -> None:
    """`inputs` has only the values that are not zero, and `index` their rows. Four at a time saves stores."""
    width = len(bias)
    for unit in range(width):
        outputs[unit] = bias[unit]
    for k in range(0, live - 3, 4):
        a, b, c, d = weights[index[k]], weights[index[k + 1]], weights[index[k + 2]], weights[index[k + 3]]
        p, q, r, s = inputs[k], inputs[k + 1], inputs[k + 2], inputs[k + 3]
        for unit in range(width):
            outputs[unit] += (p * a[unit] + q * b[unit]) + (r * c[unit] + s * d[unit])
    for k in range(live - live % 4, live):
        a, p = weights[index[k]], inputs[k]
        for unit in range(width):
            outputs[unit] += p * a[unit]


@rule
def head(weights: Array, inputs: Array, index: Array, live: int) -> float:
    even = odd = np.float32(0)
    for k in range(0, live - 1, 2):
        even += inputs[k] * weights[index[k]]
        odd += inputs[k + 1] * weights[index[k + 1]]
    if live % 2:
        even += inputs[live - 1] * weights[index[live - 1]]
    return float(even + odd)


@kernel("trained policies")
def forward(
    centre: Annotated[Array, reads(np.float32, "inputs")],
    first: Annotated[Array, reads(np.float32, "inputs", "width")],
    hidden: Annotated[Array, reads(np.float32, "further layers", "width", "width")],
    biases: Annotated[Array, reads(np.float32, SOME, "width")],
    heads: Annotated[Array, reads(np.float32, "outputs", "width")],
    head_biases: Annotated[Array, reads(np.float32, "outputs")],
    observations: Annotated[Array, reads(np.float32, "rows", "inputs")],
    masks: Annotated[Array, reads(np.int8, "rows", "actions")],
    seeds: Annotated[Array, reads(np.uint64, "rows")],
    actions: Annotated[Array, writes(np.int64, "rows")],
    log_probabilities: Annotated[Array, writes(np.float32, "rows")],
    values: Annotated[Array, writes(np.float32, "rows")],
    table: Annotated[Array, writes(np.float64, "rows", "actions", optional=True)],
    room: Annotated[Array, writes(np.float32, 2, "room")],
    index: Annotated[Array, writes(np.int64, "room")],
    taken: Counter,
) -> None:
    """`table` gets every probability, unless it is empty. Threads share `taken`, a counter from 0."""
    choices = scratch(Choices)
    inputs, outputs = room[0], room[1]
    i = -1
    while True:
        i = i + 1 if (i + 1) % _PORTION else claim(taken, _PORTION)
        if i >= len(masks):
            return
        seen, mask, live = observations[i], masks[i], 0
        for k in range(len(centre)):
            inputs[live], index[live] = seen[k] - centre[k], k
            live += seen[k] != centre[k]
        for depth in range(len(biases)):
            layer(hidden[depth - 1] if depth else first, biases[depth], inputs, index, live, outputs)
            live = 0
            for k in range(first.shape[1]):
                inputs[live], index[live] = outputs[k], k
                live += outputs[k] > 0
        values[i] = head_biases[len(mask)] + head(heads[len(mask)], inputs, index, live)

        choices.count, top = 0, -np.inf
        for action in range(len(mask)):
            if mask[action]:
                choices.score[choices.count] = head_biases[action] + head(heads[action], inputs, index, live)
                top = max(top, choices.score[choices.count])
                offer(choices, action)
        total = 0.0
        for k in range(choices.count):
            choices.score[k] = math.exp(choices.score[k] - top)
            total += choices.score[k]
        left = total * ((mix(seeds[i]) >> np.uint64(11)) / 2.0**53)
        for k in range(choices.count):
            if left >= 0 and choices.score[k] > 0:
                actions[i], log_probabilities[i] = choices.action[k], math.log(choices.score[k] / total)
            left -= choices.score[k]
            if len(table):
                table[i, choices.action[k]] = choices.score[k] / total
