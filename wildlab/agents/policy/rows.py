"""A policy's network on one row at a time."""

from typing import Annotated

import numpy as np

from game_core.contract import Choices, Counter
from game_core.jit import SOME, Array, kernel, reads, rule, scratch, writes
from game_core.jit.hardware import claim
from wildlab.agents.policy.sampling import exponentiate, note_decision, offer_marked

_PORTION = 16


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

        offer_marked(choices, mask)
        for k in range(choices.count):
            action = choices.action[k]
            choices.score[k] = head_biases[action] + head(heads[action], inputs, index, live)
        total = exponentiate(choices)
        note_decision(choices, total, seeds[i], i, actions, log_probabilities, table)
