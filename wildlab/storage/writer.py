"""A run's folder: its manifest, and its games chunk by chunk. docs/runs.md describes the format."""

from __future__ import annotations

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from experiments.pieces import Piece, Sums
from experiments.run_folder import claimed, replace_files, require_same, writing
from game_core.errors import InputError
from game_core.files import encoded, format_problem, read_text
from game_core.game import Game, Setup

RUN_FORMAT = 1
MANIFEST = "manifest.json"
GAMES, CHUNKS = "games", "chunks"


class Command(NamedTuple):
    """All that decides a run's result. Threads and the scheduler do not."""

    verb: str
    arguments: Mapping[str, Any]
    setups: Mapping[str, Setup]  # By the folder that keeps a copy of the content.

    @property
    def game(self) -> Game:
        return next(iter(self.setups.values())).game

    def described(self) -> dict[str, Any]:
        several = len(self.setups) > 1
        about = {"verb": self.verb, "game": self.game.name, **self.arguments}
        for name, setup in self.setups.items():
            prefix = f"{name.rpartition('/')[2]} " * several
            about[f"{prefix}settings"] = {prefix + key: value for key, value in setup.settings.items()}
            about[f"{prefix}content_digest"] = setup.digest
        return dict(json.loads(json.dumps(about)))


def plain(sums: Sums) -> dict[str, Any]:
    return {name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in sums.items()}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        manifest = json.loads(read_text(path, []))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(
            f"{path}: it is not valid JSON: {error}. Restore it, or choose another folder"
        ) from None
    if isinstance(manifest, dict) and (problem := format_problem(manifest.get("format", 1), RUN_FORMAT)):
        raise InputError(f"{path}: {problem}")
    if not isinstance(manifest, dict) or not all(
        isinstance(manifest.get(key), dict) for key in ("command", "results")
    ):
        raise InputError(f"{folder} holds something other than a run of simulate, balance, compare or tune")
    return manifest


def chunk_name(job: str, index: int) -> str:
    return f"{job}-{index:08d}"


def read_chunk(folder: Path, name: str) -> tuple[Piece, bytes | None] | None:
    """A chunk's sums and its Parquet file, if it has one. None if either is missing or damaged."""
    try:
        ledger = json.loads(gzip.decompress((folder / CHUNKS / f"{name}.json.gz").read_bytes()))
        rows = (folder / GAMES / f"{name}.parquet").read_bytes() if ledger["rows"] else None
        if ledger["chunk"] != name or (rows is not None and digest(rows) != ledger["rows"]):
            return None
        if ledger["run"] != read_manifest(folder)["run"]:
            return None
        sums = {key: np.array(v, np.int64) if isinstance(v, list) else v for key, v in ledger["sums"].items()}
        return Piece(ledger["games"], sums), rows
    except (OSError, EOFError, ValueError, KeyError, TypeError, OverflowError, zlib.error):
        return None


class Store:
    def __init__(self, folder: Path, manifest: dict[str, Any], note: Callable[[str], None]) -> None:
        self.folder, self.manifest, self._note = folder, manifest, note
        self._present = {
            path.name.partition(".")[0] for part in (CHUNKS, GAMES) for path in (folder / part).glob("*-*")
        }

    def next_kept(self, job: str, index: int) -> int | None:
        later = (name.rpartition("-") for name in self._present if name > chunk_name(job, index))
        return min((int(n) for own, _, n in later if own == job and n.isdecimal()), default=None)

    def load(self, job: str, index: int) -> Piece | None:
        name = chunk_name(job, index)
        if name not in self._present:
            return None
        if chunk := read_chunk(self.folder, name):
            return chunk[0]
        self._note(f"{self.folder}: the chunk {name} is damaged or incomplete, and is played again.")
        return None

    def save(self, job: str, index: int, chunk: Piece) -> None:
        """The ledger goes last, and vouches for the rows."""
        name, files = chunk_name(job, index), {}
        ledger = {"run": self.manifest["run"], "chunk": name, "games": chunk.games, "rows": None}
        if chunk.rows:
            from experiments.game_rows import parquet

            files[f"{GAMES}/{name}.parquet"] = rows = parquet(chunk.rows)
            ledger["rows"] = digest(rows)
        text = json.dumps(ledger | {"sums": plain(chunk.sums)}, sort_keys=True, separators=(",", ":"))
        self.write(files | {f"{CHUNKS}/{name}.json.gz": gzip.compress(text.encode(), 1, mtime=0)})

    def write(self, files: Mapping[str, bytes]) -> None:
        try:
            with writing(self.folder):
                for parent in {(self.folder / name).parent for name in files}:
                    parent.mkdir(parents=True, exist_ok=True)
            replace_files(self.folder, files)
        except InputError as error:
            raise InputError(f"{error}. Once it can be, the same command resumes the run") from None

    def write_manifest(self, **changes: Any) -> None:
        self.manifest |= changes
        self.write({MANIFEST: (json.dumps(self.manifest, indent=1) + "\n").encode()})

    def write_results(self, files: Mapping[str, str | bytes], **changes: Any) -> None:
        """A file that the user has changed since it was written is moved aside."""
        data = {name: encoded(name, content) for name, content in files.items()}
        digests = {name: digest(content) for name, content in data.items()}
        with writing(self.folder):
            for name in data:
                path, known = self.folder / name, (digests[name], self.manifest["results"].get(name))
                if path.is_file() and digest(path.read_bytes()) not in known:
                    aside = next(
                        p for n in count(1) if not (p := path.with_name(f"{path.name}.{n}")).exists()
                    )
                    path.rename(aside)
                    self._note(f"{path} had been changed, and is kept as {aside.name}.")
        self.write(data)
        self.write_manifest(results=self.manifest["results"] | digests, **changes)

    def finish(self, files: Mapping[str, str | bytes]) -> None:
        self.write_results(files, finished=True)


@contextmanager
def opened(
    folder: Path, command: Command, played: Callable[[], str], note: Callable[[str], None]
) -> Iterator[Store]:
    described = command.described()
    with claimed(folder, MANIFEST):
        if (folder / MANIFEST).exists():
            manifest = read_manifest(folder)
            require_same(folder, manifest["command"], described)
            if manifest.get("play_digest") != played():
                raise InputError(
                    f"{folder} was played by Wildlab {manifest.get('wildlab')}, whose rules or heuristic "
                    "play these games otherwise. Read it with open_run, or choose another folder"
                )
            note(f"{folder} holds this run. Only what it lacks is played.")
            store = Store(folder, manifest, note)
        else:
            notices = dict.fromkeys(s.stand_in_notice for s in command.setups.values() if s.stand_ins)
            manifest = {
                "format": RUN_FORMAT,
                "wildlab": version("wildlab"),
                "command": described,
                "play_digest": played(),
                "run": digest(json.dumps(described, sort_keys=True).encode())[:16],
                "stand_ins": bool(notices),
                "notice": next(iter(notices), ""),
                "finished": False,
                "results": {},
            }
            store = Store(folder, manifest, note)
            store.write_manifest()
        store.write_results(
            {
                f"{place}/{name}": text
                for place, setup in command.setups.items()
                for name, text in setup.files().items()
            }
        )
        yield store
