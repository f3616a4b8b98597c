"""Writing a run's folder: its manifest, its games chunk by chunk, and its results."""

from __future__ import annotations

import gzip
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from game_core.content.files import encoded
from game_core.errors import InputError
from game_core.game import Game, Setup
from wildlab.stats.sums import Piece, Sums
from wildlab.storage.chunks import (
    CHUNKS,
    GAMES,
    RUN,
    RUN_FORMAT,
    chunk_name,
    chunks_in,
    digest,
    ledger_text,
    read_chunk,
)
from wildlab.storage.folder import claimed, replace_files, require_same, writing
from wildlab.storage.manifest import MANIFEST, revision_of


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


class Store:
    def __init__(self, folder: Path, manifest: dict[str, Any], note: Callable[[str], None]) -> None:
        self.folder, self.manifest, self.note = folder, manifest, note
        self._present = chunks_in(folder / CHUNKS) | chunks_in(folder / GAMES)

    def next_kept(self, job: str, index: int) -> int | None:
        later = (name.rpartition("-") for name in self._present if name > chunk_name(job, index))
        return min((int(n) for own, _, n in later if own == job and n.isdecimal()), default=None)

    def load(self, job: str, index: int) -> Piece | None:
        name = chunk_name(job, index)
        if name not in self._present:
            return None
        if chunk := read_chunk(self.folder, name):
            return chunk[0]
        self.note(f"{self.folder}: the chunk {name} is damaged or incomplete, and is played again.")
        return None

    def save(self, job: str, index: int, chunk: Piece) -> None:
        """The ledger goes last, and vouches for the rows."""
        name, files = chunk_name(job, index), {}
        ledger = {"run": self.manifest["run"], "chunk": name, "games": chunk.games, "rows": None}
        if chunk.identity:
            ledger["agents"] = chunk.identity
        if chunk.rows:
            from wildlab.storage.parquet import parquet

            files[f"{GAMES}/{name}.parquet"] = rows = parquet(chunk.rows)
            ledger["rows"] = digest(rows)
        ledger["sums"] = plain(chunk.sums)
        text = ledger_text(ledger | {"check": digest(ledger_text(ledger))})
        self.write(files | {f"{CHUNKS}/{name}.json.gz": gzip.compress(text, 1, mtime=0)})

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
                    self.note(f"{path} had been changed, and is kept as {aside.name}.")
        self.write(data)
        self.write_manifest(results=self.manifest["results"] | digests, **changes)

    def finish(self, files: Mapping[str, str | bytes]) -> None:
        self.write_results(files, finished=True)


def _outdated(manifest: Mapping[str, Any], command: Command) -> bool:
    """Whether the rules of these games have been corrected since the folder's run began."""
    game, then = command.game, revision_of(manifest)
    if manifest["command"].get("game") != game.name or then == game.revision:
        return False
    # A sweep, or a recheck of the rulings, has setups that the command does not list.
    listed = command.verb in ("simulate", "compare", "tournament")
    return (
        then > game.revision or not listed or any(setup.revised > then for setup in command.setups.values())
    )


@contextmanager
def opened(
    folder: Path, command: Command, played: Callable[[], str], note: Callable[[str], None]
) -> Iterator[Store]:
    described = command.described()
    with claimed(folder, MANIFEST):
        if (folder / MANIFEST).exists():
            manifest = RUN.read(folder)
            if not _outdated(manifest, command):
                require_same(folder, manifest["command"], described)
            if _outdated(manifest, command) or manifest.get("play_digest") != played():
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
                "revision": command.game.revision,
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
