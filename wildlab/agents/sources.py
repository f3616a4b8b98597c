"""The modules that a user wrote, as against installed ones. They may be edited while a process runs."""

import functools
import hashlib
import importlib.util
import site
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from game_core.game import LOADED
from game_core.registry import game_entry, game_names

TOOLKIT = ("wildlab", "game_core")


@functools.cache
def _libraries() -> tuple[Path, ...]:
    folders = sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()
    return tuple(Path(folder).resolve() for folder in folders)


@functools.cache
def _is_library(file: str) -> bool:
    return any(map(Path(file).resolve().is_relative_to, _libraries()))


def _file_of(module: str) -> str:
    return str(getattr(sys.modules.get(module), "__dict__", {}).get("__file__") or "")


def _package(module: str) -> str:
    return module.partition(".")[0]


def is_users(module: str | None) -> bool:
    """Code that has no file, such as a notebook's, is the user's too."""
    package = _package(module or "__main__")
    if package in TOOLKIT or package in sys.stdlib_module_names:
        return False
    folders = getattr(sys.modules.get(package), "__dict__", {}).get("__path__", ())
    place = _file_of(module or "") or next(iter(folders), "")
    return package == "__main__" or not place or not _is_library(place)


def is_users_to_import(module: str) -> bool:
    """`is_users`, for one that need not be loaded yet. This loads nothing."""
    if (package := _package(module)) in sys.modules or package in sys.stdlib_module_names:
        return is_users(package)
    spec = importlib.util.find_spec(package)
    places = [spec.origin] if spec and spec.origin else spec.submodule_search_locations if spec else None
    return any(not _is_library(place) for place in places or ())


def source_digest(module: str) -> str | None:
    """Of its file as that is now, which need not be what was loaded."""
    with suppress(OSError):
        return hashlib.sha256(Path(_file_of(module)).read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    return None


def reloadable(also: Iterable[str] = ()) -> list[str]:
    """The user's loaded modules, and these. Games and compiled extensions can be loaded only once."""
    files = {name: _file_of(name) for name in list(sys.modules)}
    fixed = {
        *TOOLKIT,
        "__main__",
        "__mp_main__",
        *(_package(entry.module) for entry in map(game_entry, game_names()) if entry),
        *(_package(game.state.__module__) for game in LOADED.values()),
        *(_package(name) for name, file in files.items() if file.endswith(tuple(EXTENSION_SUFFIXES))),
    }
    wanted = set(also)
    return [
        name
        for name, file in files.items()
        if file.endswith(".py")
        and not fixed & {_package(name), _package(getattr(sys.modules.get(name), "__name__", name))}
        and (name in wanted or is_users(name))
    ]


def forget(modules: Iterable[str]) -> None:
    """Have their files read again at the next import."""
    for name in modules:
        module = sys.modules.pop(name, None)
        # Python takes bytecode for current if the file's size and its time, to the second, are as they were.
        if bytecode := getattr(module, "__cached__", None):
            with suppress(OSError):
                Path(bytecode).unlink()
        package, _, inner = name.rpartition(".")
        getattr(sys.modules.get(package), "__dict__", {}).pop(inner, None)
    importlib.invalidate_caches()
