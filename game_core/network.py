"""Small networks over sparse inputs, evaluated and trained inside compiled code.

All of an expert's weights are rows of one table. A layer is the sum of the rows of its active inputs.
Gradients are summed as whole numbers, so that it does not matter which thread played which game.
"""

import math

import numpy as np

from game_core.chance import Stream, fraction
from game_core.jit import Array, Flags, Floats, Ints, Record, Table, field, inline_rule, rule
from game_core.jit.hardware import CACHE_LINE
from game_core.jit.vectors import WIDTH, Vector, add_whole, load, splat, total, where_positive

MAX_ROWS = 20480
MAX_INPUTS = 256
GRAIN = 2.0**16  # A gradient of 1, as a whole number.


class Network(Record):
    rows: Table[Floats] = field(np.float32, MAX_ROWS, WIDTH)
    unit: float = field(np.float64)  # The points that a value of 1 stands for.
    padding: Ints = field(np.int64, 7)  # Rows load faster if none straddles a cache line.


class Gradient(Record):
    rows: Table[Ints] = field(np.int32, MAX_ROWS, WIDTH)
    touched: Flags = field(np.bool_, MAX_ROWS)


class Inputs(Record):
    """The active ones: a row, and what it is multiplied by."""

    count: int = field(np.int64)
    row: Ints = field(np.int32, MAX_INPUTS)
    size: Floats = field(np.float32, MAX_INPUTS)


class Lanes(Record):
    """A vector in memory, where single lanes can be read and written."""

    of: Floats = field(np.float32, WIDTH)


def aligned(kind: type[Record], length: int = 1) -> Array:
    """`kind.zeros`, starting on a cache line."""
    size = kind.dtype.itemsize * length
    room = np.zeros(size + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    return room[start : start + size].view(kind.dtype)


@inline_rule
def activate(inputs: Inputs, row: int, size: float) -> None:
    inputs.row[inputs.count], inputs.size[inputs.count] = row, size
    inputs.count += 1


@inline_rule
def layer(network: Network, inputs: Inputs, offset: int, first: int = 0) -> Vector:
    """Several layers may share their inputs. Each then has its rows at an `offset` from theirs."""
    result = splat(0.0)
    for index in range(first, inputs.count):
        result += load(network.rows[inputs.row[index] + offset]) * inputs.size[index]
    return result


@inline_rule
def output(network: Network, head: int, hidden: Vector) -> float:
    """A head has two rows: one for the rectified layer, and one for the layer as it is."""
    return total(hidden * (where_positive(hidden, load(network.rows[head])) + load(network.rows[head + 1])))


@inline_rule
def weight(network: Network, cell: int) -> float:
    """A single weight. Cells are numbered row by row."""
    return network.rows[cell // WIDTH][cell & WIDTH - 1]


@inline_rule
def blame_row(gradient: Gradient, row: int, error: Vector) -> None:
    add_whole(gradient.rows[row], error * GRAIN)
    gradient.touched[row] = True


@inline_rule
def blame_weight(gradient: Gradient, cell: int, error: float) -> None:
    gradient.rows[cell // WIDTH][cell & WIDTH - 1] += int(error * GRAIN)
    gradient.touched[cell // WIDTH] = True


@rule
def blame_layer(gradient: Gradient, inputs: Inputs, offset: int, error: Lanes, first: int = 0) -> None:
    for index in range(first, inputs.count):
        blame_row(gradient, inputs.row[index] + offset, load(error.of) * inputs.size[index])


@inline_rule
def blame_head(network: Network, gradient: Gradient, head: int, hidden: Vector, error: float) -> Vector:
    """Returns the error of the layer."""
    blame_row(gradient, head, where_positive(hidden, hidden) * error)
    blame_row(gradient, head + 1, hidden * error)
    return (where_positive(hidden, load(network.rows[head])) + load(network.rows[head + 1])) * error


@inline_rule
def logistic(logit: float) -> float:
    return 1 / (1 + math.exp(min(-logit, 60.0)))


@inline_rule
def clipped(value: float, limit: float) -> float:
    return max(min(value, limit), -limit)


@rule
def softmax(scores: Floats, count: int) -> None:
    """Turn the first `count` logits into probabilities."""
    top, whole = -np.inf, 0.0
    for index in range(count):
        top = max(top, scores[index])
    for index in range(count):
        scores[index] = math.exp(max(scores[index] - top, -60.0))
        whole += scores[index]
    for index in range(count):
        scores[index] *= 1 / whole


@rule
def sampled(chances: Floats, count: int, stream: Stream) -> int:
    """One of the first `count`, by their probabilities. Rounding never picks one that has none."""
    left, last = fraction(stream), 0
    for index in range(count):
        if chances[index] > 0:
            left, last = left - chances[index], index
            if left < 0:
                break
    return last
