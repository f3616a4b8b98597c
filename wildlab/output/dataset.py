"""The result of `dataset`, and its file."""

import json
import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import RenderableType

from game_core.content.files import as_path, format_problem
from game_core.errors import InputError
from game_core.game import FilePath
from game_core.jit import Array
from wildlab.output.notebook import Result
from wildlab.output.terminal import text
from wildlab.storage.folder import writing

DATASET_FORMAT = 1


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Result):
    """A row for each choice, in the order of the games and then of play.

    docs/reference/agents.md has the columns.
    """

    observations: Array
    masks: Array
    actions: Array
    returns: Array
    games: Array
    seats: Array
    players: Array
    decks: Array
    about: dict[str, Any]

    def __len__(self) -> int:
        return len(self.actions)

    def arrays(self) -> dict[str, Array]:
        return {part.name: getattr(self, part.name) for part in fields(self)[:-1]}

    def save(self, out: FilePath) -> Path:
        """As a compressed `.npz` file, which `numpy.load` reads too. No file is replaced."""
        path = new_file(out)
        partial, named = path.with_name(f".{path.name}.partial"), dict[str, Any](self.arrays())
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with partial.open("wb") as file:
                    np.savez_compressed(file, about=json.dumps(self.about), **named)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
        return path

    @classmethod
    def load(cls, file: FilePath) -> "Dataset":
        path = as_path("a dataset", file)
        try:
            with np.load(path) as stored:
                about = json.loads(stored["about"].item())
                if problem := format_problem(about["format"], DATASET_FORMAT):
                    raise InputError(f"{path}: {problem}")
                return cls(**{part.name: stored[part.name] for part in fields(cls)[:-1]}, about=about)
        except InputError:
            raise
        except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path}: cannot be read as a dataset of Wildlab's: {error}") from None

    def to_dict(self) -> dict[str, Any]:
        return self.about | {"choices": len(self)}

    def tables(self) -> list[RenderableType]:
        about, sizes = (
            self.about,
            f"{self.observations.shape[1]:,} observed values and {self.masks.shape[1]} actions",
        )
        games = f"{about['games']:,} games of {', '.join(about['agents'])}"
        return [
            text(f"{len(self):,} choices from {games}, with {sizes}", "bold"),
            text(about["notice"], "yellow"),
        ]


def new_file(out: FilePath) -> Path:
    path = as_path("out", out)
    path = path if path.suffix.casefold() == ".npz" else path.with_name(f"{path.name}.npz")
    if path.exists():
        raise InputError(f"{path} exists. Choose another name")
    return path
