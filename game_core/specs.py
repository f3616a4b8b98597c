"""An environment's spec as JSON, whatever its content was given as. Minari stores that with a dataset."""

import dataclasses
import json
import tempfile
from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from typing import Any

import numpy as np
from gymnasium.envs.registration import EnvSpec

from game_core.batch.turns import name_of
from game_core.content.files import format_problem, own_files, write_files
from game_core.errors import InputError
from game_core.game import Setup, as_setup, load_game

SPEC_FORMAT = 1
# The keywords of an environment that are not its game's content or settings.
_OWN = {"opponent", "seat", "reward", "illegal", "render_mode", "layout", "decks", "mask_in_observation"}
_OWN |= {"frameskip", "num_envs", "autoreset_mode", "threads", "max_episode_steps", "vectorization_mode"}


def packed(setup: Setup) -> dict[str, Any]:
    return {
        "format": SPEC_FORMAT,
        "name": setup.game.name,
        "files": setup.files(),
        "settings": dict(setup.settings),
    }


def unpacked(game: Mapping[str, Any]) -> Setup:
    if not (isinstance(game.get("files"), dict) and {"format", "name", "settings"} <= game.keys()):
        raise InputError(
            "the game is a dict, but not one from an environment's spec. Give its name or a Setup"
        )
    if problem := format_problem(game["format"], SPEC_FORMAT):
        raise InputError(f"the game in this spec: {problem}")
    with tempfile.TemporaryDirectory() as folder, own_files(folder):
        write_files(folder, game["files"])
        return load_game(game["name"]).setup(**({"content": folder} if game["files"] else game["settings"]))


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, range | np.ndarray | set):
        return list(value)
    if isinstance(value, PathLike):
        return fspath(value)
    raise InputError(
        f"the spec cannot be JSON, since it holds the object {name_of(value)}. "
        "Give an opponent by its name, such as policy:DIR or module:object"
    )


def _is_plain(value: object) -> bool:
    if isinstance(value, list | tuple | dict):
        parts: Iterable[object] = value.values() if isinstance(value, dict) else value
        return all(map(_is_plain, parts))
    return isinstance(value, str | int | float | None)


class Spec(EnvSpec):
    """In JSON, content that was given as a `Setup`, a frame or a `Path` becomes the texts of its files."""

    @classmethod
    def of(cls, spec: EnvSpec) -> "Spec":
        own = cls.__new__(cls)
        vars(own).update(vars(spec))
        return own

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EnvSpec) and vars(self) == vars(other)

    def to_json(self) -> str:
        own = {name: value for name, value in self.kwargs.items() if name in _OWN}
        content = {name: value for name, value in self.kwargs.items() if name not in _OWN}
        if not _is_plain(content) and own.get("decks") is None:
            content = {"game": packed(as_setup(content.pop("game"), content))}
        kwargs = json.loads(json.dumps(content | own, default=_plain))
        return EnvSpec.to_json(dataclasses.replace(self, kwargs=kwargs))
