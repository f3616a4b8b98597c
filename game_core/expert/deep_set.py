"""A value network for a position with many like parts, such as Regions or pieces (Zaheer et al., 2017).

One layer reads the position as a whole. A second reads the whole and one part at a time, and its outputs are
added up. So the weights serve any number of parts, in any order.
"""

from collections.abc import Mapping
from itertools import accumulate

import numpy as np

from game_core.expert.expertise import SHARED, Untrained
from game_core.jit import Array, Floats, Ints, Record, clear, field, inline_rule, rule, scratch
from game_core.jit.vectors import WIDTH, Vector, load, store, total, where_positive
from game_core.network import (
    MAX_INPUTS,
    Gradient,
    Inputs,
    Lanes,
    Network,
    activate,
    blame_head,
    blame_layer,
    blame_row,
    layer,
    output,
)

MAX_PARTS, MAX_DETAILS = 64, 2048
HEAD_ROWS = 4
PART_SHARE = 0.25  # Scales each part's output, since there are many.
_LARGEST = 8.0
_ADAPTING_RATE = 0.03  # As a multiple of the usual one: such a network ships already learnt.


class Description(Record):
    """The inputs for one position. Those past its room are left out."""

    head: int = field(np.int64)  # The first of the HEAD_ROWS.
    second: int = field(np.int64)  # From a row of the whole to its twin in the parts' layer.
    parts: int = field(np.int64)
    details: int = field(np.int64)
    ends: Ints = field(np.int32, MAX_PARTS)  # Of each part's details.
    whole: Inputs = field(Inputs)
    row: Ints = field(np.int32, MAX_DETAILS)
    size: Floats = field(np.float32, MAX_DETAILS)


@inline_rule
def begin_description(description: Description, head: int, second: int) -> None:
    description.head, description.second = head, second
    description.parts = description.details = description.whole.count = 0


@inline_rule
def note(description: Description, row: int, size: float = 1.0) -> None:
    """Something about the whole."""
    if size != 0 and description.whole.count < MAX_INPUTS:
        activate(description.whole, row, min(size, _LARGEST))


@inline_rule
def detail(description: Description, row: int, size: float = 1.0) -> None:
    """Something about the part at hand."""
    description.row[description.details], description.size[description.details] = row, min(size, _LARGEST)
    description.details += description.details < MAX_DETAILS - 1


@inline_rule
def end_part(description: Description) -> None:
    if description.parts < MAX_PARTS:
        description.ends[description.parts] = description.details
        description.parts += 1


@inline_rule
def part_layer(network: Network, description: Description, shared: Lanes, first: int, end: int) -> Vector:
    hidden = load(shared.of)
    for index in range(first, end):
        hidden += load(network.rows[description.row[index]]) * description.size[index]
    return hidden


@rule
def estimate(network: Network, description: Description) -> float:
    shared, pooled, first = scratch(Lanes), scratch(Lanes), 0
    value = output(network, description.head, layer(network, description.whole, 0))
    store(shared.of, layer(network, description.whole, description.second))
    clear(pooled)
    for part in range(description.parts):
        hidden = part_layer(network, description, shared, first, description.ends[part])
        store(pooled.of, load(pooled.of) + where_positive(hidden, hidden))
        first = description.ends[part]
    return value + PART_SHARE * total(load(pooled.of) * load(network.rows[description.head + 2]))


@rule
def blame_estimate(network: Network, gradient: Gradient, description: Description, error: float) -> None:
    shared, pooled, slope, slopes = scratch(Lanes), scratch(Lanes), scratch(Lanes), scratch(Lanes)
    whole, head, first = description.whole, description.head, 0
    store(slope.of, blame_head(network, gradient, head, layer(network, whole, 0), error))
    blame_layer(gradient, whole, 0, slope)
    store(shared.of, layer(network, whole, description.second))
    clear(pooled)
    clear(slopes)
    for part in range(description.parts):
        hidden = part_layer(network, description, shared, first, description.ends[part])
        store(pooled.of, load(pooled.of) + where_positive(hidden, hidden))
        store(slope.of, where_positive(hidden, load(network.rows[head + 2])) * (PART_SHARE * error))
        store(slopes.of, load(slopes.of) + load(slope.of))
        for index in range(first, description.ends[part]):
            blame_row(gradient, description.row[index], load(slope.of) * description.size[index])
        first = description.ends[part]
    blame_row(gradient, head + 2, load(pooled.of) * (PART_SHARE * error))
    blame_layer(gradient, whole, description.second, slopes)


def starts(*sizes: int, first: int = 0) -> tuple[int, ...]:
    """Where blocks of rows of these sizes start, and last where they end."""
    return tuple(accumulate(sizes, initial=first))


def first_weights(random: np.random.Generator, head: int, *seeded: slice) -> Untrained:
    """The head comes last. Rows outside `seeded` start at 0, so that an input never met changes no value."""
    rows = np.zeros((head + HEAD_ROWS, WIDTH), np.float32)
    for block in (*seeded, slice(head, None)):
        rows[block] = random.normal(0, 0.06, rows[block].shape)
    return Untrained(rows, np.full(len(rows), _ADAPTING_RATE), np.full(len(rows), SHARED))


def carry(before: Array, rows: Array, kept: Mapping[int, int]) -> None:
    """No row is about an item."""
    rows[:] = before
