"""`open_run`: reading a run's folder, in memory that does not grow with its games."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from experiments import statistics
from experiments.store import CHUNKS, GAMES, MANIFEST, read_chunk, read_manifest
from game_core.errors import InputError, quoted, unknown
from game_core.files import as_path
from game_core.game import FilePath

_SUMS = ["count", "share", "games", "deals"]


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    manifest: dict[str, Any]

    @property
    def summary(self) -> dict[str, Any]:
        """What the command printed with `--json`."""
        path = self.folder / ("sweep.json" if self.manifest["command"]["verb"] == "sweep" else "summary.json")
        if not self.manifest["finished"]:
            raise InputError(f"{self.folder}: the run is unfinished. The same command resumes it")
        try:
            return dict(json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError):
            raise InputError(f"{path}: missing or damaged. The same command writes it again") from None

    def rows(self, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
        """The games, a chunk at a time."""
        for table in self._tables():
            for name in set(columns or ()) - set(table.column_names):
                raise InputError(unknown("column", name, table.column_names))
            yield (table.select(list(columns)) if columns else table).to_pandas()

    def items(self, where: str | None = None) -> pd.DataFrame:
        """Each item's win rate, over the games that a pandas query picks, such as `"decisions > 70"`."""
        total: pd.DataFrame | None = None
        for table in self._tables():
            picked = table.filter(_picked(table, where)) if where else table
            if len(picked):
                total = _item_sums(picked) if total is None else total.add(_item_sums(picked), fill_value=0)
        sums = pd.DataFrame(columns=["name", *_SUMS]) if total is None else total.sort_index().reset_index()
        rows = [
            (*labels, int(games), *statistics.wilson(share / count, deals))
            for *labels, count, share, games, deals in sums.itertuples(index=False)
        ]
        columns = [*sums.columns.drop(_SUMS), "games", "win_rate", "ci_low", "ci_high"]
        frame = pd.DataFrame(rows, columns=columns)
        frame.attrs["notice"] = self.manifest["notice"]
        return frame

    def _tables(self) -> Iterator[pa.Table]:
        """A last chunk that was cut off before its ledger is left out."""
        ledgers, files = ({p.name.partition(".")[0] for p in self._files(part)} for part in (CHUNKS, GAMES))
        for name in sorted(ledgers | files if self.manifest["finished"] else ledgers):
            if (chunk := read_chunk(self.folder, name)) is None:
                raise InputError(f"{self.folder}: the chunk {name} is damaged. The same command replays it")
            if chunk[1] is not None:
                yield pq.read_table(pa.BufferReader(chunk[1]))

    def _files(self, part: str) -> Iterator[Path]:
        return (self.folder / part).glob("[!.]*-*")


def _picked(table: pa.Table, where: str) -> Any:
    scalars = table.select([name for name in table.column_names if not name.startswith("items_")])
    try:
        picked = np.asarray(scalars.to_pandas().eval(where))
    except Exception as error:  # pandas raises all sorts.
        raise InputError(
            f"where={quoted(where)}: {error}. Columns: {', '.join(scalars.column_names)}"
        ) from None
    if picked.dtype != bool or picked.shape != (len(table),):
        raise InputError(f"where={quoted(where)} must be true or false for each game")
    return picked


def _item_sums(table: pa.Table) -> pd.DataFrame:
    """A deal's games count as one in the interval, however they went."""
    parts, labels = [], table.column_names[: table.column_names.index("game")]
    for player in range(sum(name.startswith("items_") for name in table.column_names)):
        held = table[f"items_{player}"]
        rows = pc.list_parent_indices(held)
        columns = {"game": "game", "deal": "deal", "share": f"share_{player}"} | {
            name: name for name in labels
        }
        own = {name: table[column].take(rows) for name, column in columns.items()}
        parts.append(pa.table(own | {"name": pc.list_flatten(held)}))
    counts = [("share", "count"), ("share", "sum"), ("game", "count_distinct"), ("deal", "count_distinct")]
    sums = (
        pa.concat_tables(parts)
        .group_by([*labels, "name"])
        .aggregate(counts)
        .to_pandas()
        .set_index([*labels, "name"])
    )
    frame: pd.DataFrame = sums[["_".join(count) for count in counts]]
    return frame.set_axis(_SUMS, axis=1)


def open_run(folder: FilePath) -> StoredRun:
    """The run that `out=` or `--out` kept in this folder, finished or not."""
    path = as_path("the run's folder", folder)
    if not (path / MANIFEST).is_file():
        raise InputError(f"{path}: there is no {MANIFEST}, so it is not a run's folder")
    return StoredRun(path, read_manifest(path))
