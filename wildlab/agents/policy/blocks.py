"""A policy's network on a group of rows, in vector registers. It gives the same bits as `rows.py`.

The weights are packed in blocks of WIDTH units. A block goes through all the rows of a group before the next
one does, so that it stays in the processor's nearest cache. Inputs and units that are 0 are skipped.
"""

from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

import numpy as np

from game_core.contract import Choices, Counter, offer
from game_core.jit import (
    Array,
    Floats,
    Ints,
    Record,
    field,
    inline_rule,
    kernel,
    reads,
    row,
    rule,
    scratch,
    writes,
)
from game_core.jit.hardware import claim
from game_core.jit.sparse import add_rows, compress, load_at
from game_core.jit.vectors import WIDTH, Vector, splat, store, where_positive
from game_core.network import Lanes, aligned
from wildlab.agents.policy.sampling import exponentiate, note_decision, offer_marked

GROUP = 32
MOST_UNITS = 2**14  # Of a layer, and of an observation.


class Packing(Record):
    """A packed network is its centre, its layers and its heads. A block is its biases and its weights."""

    inputs: int = field(np.int64)
    width: int = field(np.int64)
    layers: int = field(np.int64)  # Without the heads.
    heads: int = field(np.int64)  # Where those start.
    length: int = field(np.int64)


class Active(Record):
    """The inputs of one row's layer that are not 0."""

    count: int = field(np.int64)
    # They have more than they need, so that the rows of a group fall in different sets of the cache.
    number: Ints = field(np.int32, MOST_UNITS + WIDTH + 8)
    size: Floats = field(np.float32, MOST_UNITS + WIDTH + 8)


Weights: TypeAlias = Annotated[Array, reads(np.float32, None)]
Packings: TypeAlias = Annotated[Array, reads(Packing, 1)]
Seen: TypeAlias = Annotated[Array, writes(np.float32, 1, None)]  # One observation, and zeros to fill a block.
Actives: TypeAlias = Annotated[Array, writes(Active, 2, "group")]  # For the layers in turn.


def _in_blocks(size: int) -> int:
    return -(-size // WIDTH) * WIDTH


def _floats(length: int) -> Array:
    return aligned(Lanes, length // WIDTH).view(np.float32)


def _layers(network: Any) -> list[tuple[Array, Array]]:
    matrices = network.first, *network.hidden, network.heads.T
    return list(zip(matrices, (*network.biases, network.head_biases), strict=True))


def packed(networks: Sequence[Any]) -> tuple[Array, Array]:
    """Networks of one shape, end to end, and their `Packing`."""
    (inputs, width), layers = networks[0].first.shape, _layers(networks[0])
    ends = np.cumsum(
        [_in_blocks(inputs), *(_in_blocks(len(biases)) * (1 + len(matrix)) for matrix, biases in layers)]
    )
    weights = _floats(len(networks) * int(ends[-1]))
    for network, own in zip(networks, np.split(weights, len(networks)), strict=True):
        centre, *tables = np.split(own, ends[:-1])
        centre[:inputs] = network.centre
        for table, (matrix, biases) in zip(tables, _layers(network), strict=True):
            for number, block in enumerate(table.reshape(-1, 1 + len(matrix), WIDTH)):
                units, left = slice(number * WIDTH, (number + 1) * WIDTH), len(biases) - number * WIDTH
                block[0, :left], block[1:, :left] = biases[units], matrix[:, units]
    return weights, np.array([(inputs, width, len(layers) - 1, ends[-2], ends[-1])], Packing.dtype)


def room_for(network: Any, rows: int = GROUP) -> tuple[Array, Array]:
    """One thread's `Seen` and `Actives`."""
    return _floats(_in_blocks(len(network.centre)))[None], np.empty((2, rows), Active.dtype)


@inline_rule
def take_in(weights: Array, start: int, packing: Packing, seen: Array, active: Active) -> None:
    """An observation, for the network that begins at `start`."""
    listed = 0
    for first in range(0, packing.inputs, WIDTH):
        centred = load_at(seen, first) - load_at(weights, start + first)
        listed = compress(active.number, active.size, listed, centred, first)
    active.count = listed


@rule
def run_layers(weights: Array, start: int, packing: Packing, actives: Array, rows: int) -> None:
    """From what was taken into `actives[0]` up to the heads. It adds in the order of `rows.layer`."""
    start += -(-packing.inputs // WIDTH) * WIDTH
    for depth in range(packing.layers):
        for first in range(0, packing.width, WIDTH):
            for i in range(rows):
                given, made = row(actives[depth & 1], i), row(actives[~depth & 1], i)
                biases = load_at(weights, start)
                sums = add_rows(biases, weights, start + WIDTH, given.number, given.size, given.count)
                listed = made.count if first else 0
                made.count = compress(made.number, made.size, listed, where_positive(sums, sums), first)
            start += (1 + (packing.width if depth else packing.inputs)) * WIDTH


@inline_rule
def head_sum(weights: Array, start: int, active: Active, parity: int) -> Vector:
    """Every other input, as in `rows.head`."""
    result = splat(0.0)
    for k in range(parity, active.count, 2):
        result += load_at(weights, start + (1 + active.number[k]) * WIDTH) * active.size[k]
    return result


@inline_rule
def score_choices(
    weights: Array, start: int, packing: Packing, actives: Array, i: int, choices: Choices
) -> None:
    """After `run_layers`: the logits of a row's listed outputs, which are in rising order."""
    active, logits, ready = row(actives[packing.layers & 1], i), scratch(Lanes).of, -1
    for k in range(choices.count):
        lane = choices.action[k] & WIDTH - 1
        if choices.action[k] - lane != ready:
            ready = choices.action[k] - lane
            first = start + packing.heads + ready * (1 + packing.width)
            both = head_sum(weights, first, active, 0) + head_sum(weights, first, active, 1)
            store(logits, load_at(weights, first) + both)
        choices.score[k] = logits[lane]


@kernel("trained policies")
def forward_blocks(
    weights: Weights,
    packings: Packings,
    observations: Annotated[Array, reads(np.float32, "rows", "inputs")],
    masks: Annotated[Array, reads(np.int8, "rows", "actions")],
    seeds: Annotated[Array, reads(np.uint64, "rows")],
    actions: Annotated[Array, writes(np.int64, "rows")],
    log_probabilities: Annotated[Array, writes(np.float32, "rows")],
    values: Annotated[Array, writes(np.float32, "rows")],
    table: Annotated[Array, writes(np.float64, "rows", "actions", optional=True)],
    seen: Seen,
    actives: Actives,
    taken: Counter,
) -> None:
    """As `rows.forward`."""
    choices, packing = scratch(Choices), row(packings, 0)
    while True:
        first = claim(taken, GROUP)
        rows = min(GROUP, len(masks) - first)
        if rows <= 0:
            return
        for i in range(rows):
            for k in range(observations.shape[1]):
                seen[0, k] = observations[first + i, k]
            take_in(weights, 0, packing, seen[0], row(actives[0], i))
        run_layers(weights, 0, packing, actives, rows)
        for i in range(first, first + rows):
            offer_marked(choices, masks[i])
            offer(choices, masks.shape[1])  # The value.
            score_choices(weights, 0, packing, actives, i - first, choices)
            choices.count -= 1
            values[i], total = choices.score[choices.count], exponentiate(choices)
            note_decision(choices, total, seeds[i], i, actions, log_probabilities, table)
