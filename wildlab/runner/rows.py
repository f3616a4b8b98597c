"""One row for each game, as Arrow tables and Parquet files."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from experiments.chunks import Chunk
from experiments.tally import WHOLE

_COUNTED = ("game", "deal")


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
    return table


def _repeated(held: np.ndarray) -> np.ndarray:
    cells = np.flatnonzero(held)
    return np.repeat(cells, held.ravel()[cells])


def parquet(tables: Sequence[pa.Table]) -> bytes:
    """The same bytes, however the games were cut into tables. Tables with labels go label by label."""
    labels = tables[0].column_names[: tables[0].column_names.index("game")]
    by_label: dict[tuple[str, ...], list[pa.Table]] = {}
    for table in tables:
        by_label.setdefault(tuple(table[name][0].as_py() for name in labels), []).append(table)
    names = [name + ".list.element" * name.startswith("items_") for name in tables[0].column_names]
    file = pa.BufferOutputStream()
    with pq.ParquetWriter(
        file,
        tables[0].schema,
        use_dictionary=[name for name in names if name not in _COUNTED],
        column_encoding=dict.fromkeys(_COUNTED, "DELTA_BINARY_PACKED"),
        write_statistics=list(_COUNTED),
        store_schema=False,  # Readers then get plain lists of text.
    ) as writer:
        for parts in by_label.values():
            writer.write_table(pa.concat_tables(parts).combine_chunks())
    return bytes(file.getvalue().to_pybytes())
