"""Places on a picture for the nodes of a graph that has none of its own."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from game_core.jit import members
from game_core.render.picture import Box


@lru_cache(maxsize=64)
def cells_for(neighbours: tuple[int, ...]) -> list[tuple[int, int]]:
    """A column and a row for each node, so that near nodes lie near. `neighbours` has a set for each."""
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse.csgraph import shortest_path

    size = len(neighbours)
    linked = np.zeros((size, size))
    for node, others in enumerate(neighbours):
        linked[node, list(members(others))] = 1
    apart = shortest_path(linked, directed=False)
    apart[np.isinf(apart)] = apart[np.isfinite(apart)].max() + 1
    # Classical scaling gives two coordinates, and each node then takes the grid's nearest free cell.
    centring = np.eye(size) - 1 / size
    points = np.zeros((size, 2))
    points[:, :size] = np.linalg.eigh(-centring @ apart**2 @ centring)[1][:, :-3:-1].round(6)
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-6)
    columns = math.ceil(math.sqrt(1.4 * size))
    rows = math.ceil(1.3 * size / columns)
    cells = np.array([(column, row) for row in range(rows) for column in range(columns)])
    cost = ((points[:, None] * (columns - 1, rows - 1) - cells) ** 2).sum(axis=2)
    return [(int(column), int(row)) for column, row in cells[linear_sum_assignment(cost)[1]]]


def boxes_for(cells: Sequence[Sequence[int]], area: Box, gap: float) -> list[Box]:
    """`gap` is the part of a cell that stays free for the links."""
    columns, rows = (sorted({cell[axis] for cell in cells}) for axis in range(2))
    width, height = area.width / len(columns), area.height / len(rows)
    return [
        Box(
            area.x + (columns.index(column) + gap / 2) * width,
            area.y + (rows.index(row) + gap / 2) * height,
            (1 - gap) * width,
            (1 - gap) * height,
        )
        for column, row in cells
    ]
