"""The parts of a run's folder, and the one reader of its chunks.

docs/reference/files.md describes the format.
"""

import gzip
import hashlib
import json
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from game_core.content.files import read_bytes
from wildlab.stats.sums import Piece, whole_array
from wildlab.storage.manifest import FolderFormat

RUN_FORMAT = 1
RUN = FolderFormat(
    "a run of simulate, balance, compare or tune",
    RUN_FORMAT,
    {"command": dict, "results": dict, "run": str, "finished": bool, "notice": str}
    | {"command.verb": str, "command.game": str, "command.agents": str, "command.seed": int},
)
GAMES, CHUNKS = "games", "chunks"
_CHUNK_FILE = re.compile(r"([\w-]+-[0-9]{8,})\.(?:json\.gz|parquet)")
_LEDGER_BYTES, _ROWS_MEGABYTES = 2**26, 200  # A larger file is no chunk's.


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def chunk_name(job: str, index: int) -> str:
    return f"{job}-{index:08d}"


def chunks_in(folder: Path) -> set[str]:
    """The names in a run's `chunks` or `games`, less strays such as a file manager's copies."""
    return {found[1] for path in folder.glob("*") if (found := _CHUNK_FILE.fullmatch(path.name))}


def ledger_text(ledger: Mapping[str, Any]) -> bytes:
    return json.dumps(ledger, sort_keys=True, separators=(",", ":")).encode()


def read_chunk(folder: Path, name: str) -> tuple[Piece, bytes | None] | None:
    """A chunk's sums and its Parquet file, if it has one. None if either is missing or damaged."""
    try:
        with gzip.open(folder / CHUNKS / f"{name}.json.gz") as file:
            ledger = dict(json.loads(file.read(_LEDGER_BYTES)))
        if (check := ledger.pop("check", None)) and check != digest(ledger_text(ledger)):
            return None
        rows = read_bytes(folder / GAMES / f"{name}.parquet", _ROWS_MEGABYTES) if ledger["rows"] else None
        if ledger["chunk"] != name or (rows is not None and digest(rows) != ledger["rows"]):
            return None
        if ledger["run"] != RUN.read(folder)["run"]:
            return None
        sums = {key: whole_array(v) if isinstance(v, list) else v for key, v in ledger["sums"].items()}
        return Piece(ledger["games"], sums, identity=ledger.get("agents")), rows
    except (OSError, EOFError, ValueError, KeyError, TypeError, OverflowError, RecursionError, zlib.error):
        return None
