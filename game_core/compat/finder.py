"""Imports by a released name. A module that has moved is the same object under both names."""

import importlib
import pkgutil
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from game_core.compat import folders, renames
from game_core.compat.names import KEYWORDS, MEMBERS, MODULES, NAMES

_PACKAGES = {old.rpartition(".")[0] for old in MODULES}
_PATCHED = {place.partition(":")[0] for place in (*KEYWORDS, *MEMBERS)}


class Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name not in MODULES and name not in NAMES and name not in _PATCHED:
            return None
        if folders.is_users(name, path):
            return None
        spec = PathFinder.find_spec(name, path)
        if (
            spec and spec.loader
        ):  # It is still there. A folder that holds only a stale __pycache__ has no loader.
            spec.loader = _Extending(spec.loader)  # type: ignore[assignment]
            return spec
        return ModuleSpec(name, _Moved, is_package=name in _PACKAGES) if name in MODULES else None  # type: ignore[arg-type]


class _Moved:
    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        old = module.__name__
        if old not in _PACKAGES:  # A package stays an object of its own, to hold its modules' old names.
            sys.modules[old] = module = importlib.import_module(MODULES[old])
        _offer(module, old)


class _Extending:
    """A module's own loader, after which the module gets its old names."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_loader"), name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        renames.apply(module)
        if module.__name__ in MODULES or module.__name__ in NAMES:
            _offer(module, module.__name__)


def _offer(module: ModuleType, old: str) -> None:
    """Let `module` give all that the released module `old` did."""
    home, moved = MODULES.get(old, old), NAMES.get(old, {})

    def find(name: str) -> Any:
        if name in moved:
            return pkgutil.resolve_name(moved[name] if ":" in moved[name] else f"{home}:{moved[name]}")
        if name == "__all__":
            return [*(own for own in vars(importlib.import_module(home)) if not own.startswith("_")), *moved]
        own = name.startswith("__") or PathFinder.find_spec(name, vars(module).get("__path__", []))
        if module.__name__ == home or own:
            raise AttributeError(f"module {old!r} has no attribute {name!r}")
        return getattr(importlib.import_module(home), name)

    vars(module)["__getattr__"] = find
