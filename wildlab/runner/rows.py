"""One row for each game, as an Arrow table."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from wildlab.runner.chunks import Chunk, origin_column
from wildlab.stats.tally import WHOLE


def game_rows(chunk: Chunk, labels: Mapping[str, str], players: int = 0) -> pa.Table:
    """`labels` are columns of one value. Columns for up to `players` are there, and empty past the seats."""
    size, seats = chunk.points.shape
    games = np.arange(chunk.first, chunk.first + size)
    columns = {name: pa.repeat(pa.scalar(text, pa.string()), size) for name, text in labels.items()}
    columns |= {
        "game": games,
        "deal": games // chunk.group,
        "rotation": (games % seats).astype(np.int8),
        "decisions": chunk.decisions,
    }
    names = pa.array([item.name for item in chunk.setup.items], pa.string())
    for player in range(seats):
        held = np.ascontiguousarray(chunk.held[:, player])
        cells = np.flatnonzero(held.view(np.bool_)) if held.max(initial=0) < 2 else _repeated(held)
        starts = np.zeros(size + 1, np.int32)
        np.cumsum(held.sum(axis=1, dtype=np.int32), out=starts[1:])
        items = pa.DictionaryArray.from_arrays(cells.astype(np.int32) % max(len(names), 1), names, safe=False)
        columns[f"share_{player}"] = chunk.shares[:, player] / WHOLE
        columns[f"points_{player}"] = np.ascontiguousarray(chunk.points[:, player])
        columns[f"items_{player}"] = pa.ListArray.from_arrays(starts, items)
    table = pa.table(columns)
    for player in range(seats, players):
        for name in ("share", "points", "items"):
            table = table.append_column(f"{name}_{player}", pa.nulls(size, table[f"{name}_0"].type))
    origins = chunk.origins()
    for player in range(max(seats, players)):
        for origin, points in zip(chunk.setup.game.scores.values(), origins, strict=True):
            column = pa.array(points[:, player]) if player < seats else pa.nulls(size, pa.int32())
            table = table.append_column(f"{origin_column(origin)}_{player}", column)
    return table


def _repeated(held: np.ndarray) -> np.ndarray:
    cells = np.flatnonzero(held)
    return np.repeat(cells, held.ravel()[cells])
