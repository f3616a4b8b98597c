"""The parts of a run's folder, and the one reader of its chunks. docs/runs.md describes the format."""

import gzip
import hashlib
import json
import zlib
from pathlib import Path

import numpy as np

from wildlab.stats.sums import Piece
from wildlab.storage.manifest import FolderFormat

RUN_FORMAT = 1
RUN = FolderFormat(
    "a run of simulate, balance, compare or tune", RUN_FORMAT, {"command": dict, "results": dict}
)
GAMES, CHUNKS = "games", "chunks"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def chunk_name(job: str, index: int) -> str:
    return f"{job}-{index:08d}"


def read_chunk(folder: Path, name: str) -> tuple[Piece, bytes | None] | None:
    """A chunk's sums and its Parquet file, if it has one. None if either is missing or damaged."""
    try:
        ledger = json.loads(gzip.decompress((folder / CHUNKS / f"{name}.json.gz").read_bytes()))
        rows = (folder / GAMES / f"{name}.parquet").read_bytes() if ledger["rows"] else None
        if ledger["chunk"] != name or (rows is not None and digest(rows) != ledger["rows"]):
            return None
        if ledger["run"] != RUN.read(folder)["run"]:
            return None
        sums = {key: np.array(v, np.int64) if isinstance(v, list) else v for key, v in ledger["sums"].items()}
        return Piece(ledger["games"], sums), rows
    except (OSError, EOFError, ValueError, KeyError, TypeError, OverflowError, zlib.error):
        return None
