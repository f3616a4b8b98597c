"""`open_run`: reading a run's folder, in memory that does not grow with its games."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import starmap
from operator import and_
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from game_core.content.files import as_path
from game_core.errors import InputError, encodable, quoted, unknown, whole_number
from game_core.game import FilePath
from game_core.render import html
from wildlab.stats import intervals
from wildlab.storage.chunks import CHUNKS, GAMES, RUN, chunks_in, read_chunk
from wildlab.storage.manifest import MANIFEST

_SUMS = ["count", "share", "games", "deals"]


@dataclass(frozen=True, repr=False)
class StoredRun:
    """The result of `open_run`."""

    folder: Path
    manifest: dict[str, Any]

    def __repr__(self) -> str:
        return encodable(f"StoredRun(folder={self.folder!r}, manifest={self.manifest!r})")

    def _repr_html_(self) -> str:
        state = "finished" if self.manifest["finished"] else "unfinished"
        given = [(name, value) for name, value in self.manifest["command"].items() if value not in (None, "")]
        head = html.heading(f"The run in {self.folder}, {state}") + html.notice(
            self.manifest.get("notice", "")
        )
        return f"<div>{head}{html.table('', ('Option', 'Value'), given, (False, False))}</div>"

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

    def game(self, number: int) -> list[dict[str, Any]]:
        """The rows of one game: one for each version, or for each point of a sweep."""
        picked = pc.field("game") == whole_number("the game's number", number, 0, 2**62)
        return [row for table in self._tables(picked=picked) for row in table.to_pylist()]

    def items(self, where: str | None = None) -> pd.DataFrame:
        """Each item's win rate, over the games that a pandas query picks, such as `"decisions > 70"`."""
        total: pd.DataFrame | None = None
        caller = sys._getframe(1)  # For `@name`. pandas would look in the frame that calls it.
        variables = {**caller.f_globals, **caller.f_locals}
        for table in self._tables(coded=True):
            picked = table.filter(_picked(table, where, variables)) if where else table
            for more in starmap(_item_sums, _by_label(picked)) if len(picked) else ():
                total = more if total is None else total.add(more, fill_value=0)
        sums = pd.DataFrame(columns=["name", *_SUMS]) if total is None else total.sort_index().reset_index()
        rows = [
            (*labels, int(games), *intervals.wilson(share / count, deals))
            for *labels, count, share, games, deals in sums.itertuples(index=False)
        ]
        columns = [*sums.columns.drop(_SUMS), "games", "win_rate", "ci_low", "ci_high"]
        frame = pd.DataFrame(rows, columns=columns)
        frame.attrs["notice"] = self.manifest["notice"]
        return frame

    def _tables(self, coded: bool = False, picked: Any = None) -> Iterator[pa.Table]:
        """A last chunk that was cut off before its ledger is left out. `coded` items are dictionaries."""
        ledgers, files = (chunks_in(self.folder / part) for part in (CHUNKS, GAMES))
        for name in sorted(ledgers | files if self.manifest["finished"] else ledgers):
            if (chunk := read_chunk(self.folder, name)) is None:
                raise InputError(f"{self.folder}: the chunk {name} is damaged. The same command replays it")
            if chunk[1] is not None and picked is not None:  # The file's statistics pass over most chunks.
                yield pq.read_table(pa.BufferReader(chunk[1]), filters=picked)
            elif chunk[1] is not None:
                names = [column.path for column in pq.ParquetFile(pa.BufferReader(chunk[1])).schema]
                coded_names = [name for name in names if coded and name.startswith("items_")]
                yield pq.ParquetFile(pa.BufferReader(chunk[1]), read_dictionary=coded_names).read()


def _picked(table: pa.Table, where: str, variables: dict[str, Any]) -> Any:
    scalars = table.select([name for name in table.column_names if not name.startswith("items_")])
    try:
        picked = np.asarray(scalars.to_pandas().eval(where, local_dict=variables, global_dict={}))
    except Exception as error:  # pandas raises all sorts.
        raise InputError(
            f"where={quoted(where)}: {error}. Columns: {', '.join(scalars.column_names)}"
        ) from None
    if picked.dtype != bool or picked.shape != (len(table),):
        raise InputError(f"where={quoted(where)} must be true or false for each game")
    return picked


def _by_label(table: pa.Table) -> Iterator[tuple[dict[str, str], pa.Table]]:
    labels = table.column_names[: table.column_names.index("game")]
    if not labels:
        yield {}, table
        return
    for own in table.group_by(labels).aggregate([]).to_pylist():
        yield own, table.filter(reduce(and_, (pc.field(name) == value for name, value in own.items())))


def _item_sums(labels: dict[str, str], table: pa.Table) -> pd.DataFrame:
    """A deal's games count as one in the interval, however they went."""
    lists = [name for name in table.column_names if name.startswith("items_")]
    held = [table[name].combine_chunks() for name in lists]
    rows = [pc.list_parent_indices(own).to_numpy() for own in held]
    shares = [
        table[name.replace("items", "share")].to_numpy()[own] for name, own in zip(lists, rows, strict=True)
    ]
    items = pa.chunked_array([own.flatten() for own in held]).combine_chunks()
    codes, games, size = items.indices.to_numpy(), np.concatenate(rows), len(items.dictionary)
    sums = [np.bincount(codes, weights, size) for weights in (None, np.concatenate(shares))]
    for places in (games, np.unique(table["deal"], return_inverse=True)[1][games]):
        present = np.zeros((size, len(table)), bool)
        present[codes, places] = True
        sums.append(np.count_nonzero(present, axis=1))
    frame = pd.DataFrame(
        labels | {"name": items.dictionary.to_pylist()} | dict(zip(_SUMS, sums, strict=True))
    )
    return frame[frame["count"] > 0].set_index([*labels, "name"])


def open_run(folder: FilePath) -> StoredRun:
    """The run that `out=` or `--out` kept in this folder, finished or not."""
    path = as_path("the run's folder", folder)
    if not (path / MANIFEST).is_file():
        raise InputError(f"{path}: there is no {MANIFEST}, so it is not a run's folder")
    return StoredRun(path, RUN.read(path))
