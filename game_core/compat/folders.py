"""Wildlab's top-level `agents` and `experiments`, beside a user's own of the same name.

A user's package or module takes the name whole. A user's plain folder would lose to any installed package,
so Wildlab's package looks there first, and offers its own names only where the user has none.
"""

import importlib.util
import runpy
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

SHARED = ("agents", "experiments")


def _is_wildlabs(parent: str | Path) -> bool:
    return Path(parent, "game_core", "contract.py").is_file()


def _projects() -> list[str]:
    """The entries of `sys.path` that hold neither Wildlab nor installed libraries."""
    return [
        e
        for e in map(str, sys.path)
        if not e.endswith(("site-packages", "dist-packages")) and not _is_wildlabs(e)
    ]


class _SharedPath(Sequence[str]):
    """A package's `__path__`. As a namespace package's does, it follows `sys.path`."""

    def __init__(self, name: str, own: Path) -> None:
        self._name, self._own = name, own

    def users(self) -> list[str]:
        """Python's own finders are asked, as an editable install's entry on `sys.path` is no folder."""
        specs = (PathFinder.find_spec(self._name, [entry]) for entry in _projects())
        found = [folder for spec in specs if spec for folder in spec.submodule_search_locations or ()]
        folders = [*(Path(folder).absolute() for folder in found), self._own.with_name(self._name)]
        return [str(folder) for folder in dict.fromkeys(folders) if folder.is_dir() and folder != self._own]

    def __iter__(self) -> Iterator[str]:
        return iter([*self.users(), str(self._own)])

    def __getitem__(self, index: Any) -> Any:
        return [*iter(self)][index]

    def __len__(self) -> int:
        return len(self.users()) + 1

    def __repr__(self) -> str:
        return repr(list(self))


def _holds_code(spec: ModuleSpec | None) -> bool:
    """A folder of results, such as `experiments/runs`, hides no module."""
    folders = spec.submodule_search_locations or () if spec else ()
    return bool(spec and spec.loader) or any(any(Path(folder).glob("*.py")) for folder in folders)


def is_users(name: str, path: Sequence[str] | None) -> bool:
    """Whether this module, which may have a released name, is the user's to give."""
    top = name.partition(".")[0]
    if top not in SHARED:
        return False
    if not isinstance(getattr(sys.modules.get(top), "__path__", None), _SharedPath):
        return True
    folders = path.users() if isinstance(path, _SharedPath) else path or []
    return _holds_code(PathFinder.find_spec(name, folders))


def _users_package(name: str) -> ModuleSpec | None:
    """It may lie later on `sys.path` than Wildlab, or be known only to the finder of an editable install."""
    if (spec := PathFinder.find_spec(name, _projects())) and spec.loader:
        return spec
    for finder in sys.meta_path[sys.meta_path.index(PathFinder) + 1 :]:
        spec = finder.find_spec(name, None)
        if spec and spec.origin and not any(map(_is_wildlabs, Path(spec.origin).parents[:2])):
            return spec
    return None


def share(name: str, released: Callable[[str], Any]) -> Callable[[str], Any]:
    """For the end of the package's `__init__`. From the getter of its names, gives its `__getattr__`."""
    package: Any = sys.modules[name]
    if name == "__main__":  # `python -m NAME` has found a wheel's single module, and wants its package run.
        runpy.run_module(importlib.import_module(package.__spec__.name).__name__, None, name, alter_sys=True)
        sys.exit()
    if (spec := _users_package(name)) and spec.loader:
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
        return released
    file = Path(package.__file__)  # In a wheel it is a single module: see setup.py.
    own = file.parent if file.stem == "__init__" else file.with_name(f"wildlab_{name}")
    package.__path__ = _SharedPath(name, own)
    package.__package__, package.__spec__.submodule_search_locations = name, package.__path__

    def get(attribute: str) -> Any:
        if is_users(f"{name}.{attribute}", package.__path__):
            return importlib.import_module(f"{name}.{attribute}")
        return released(attribute)

    return get
