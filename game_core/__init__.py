"""The game contract, and everything that is written once against it."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from game_core.batch import Batch
    from game_core.conformance import check_game
    from game_core.errors import InputError
    from game_core.registry import game_names, load_game
    from game_core.turns import Agent, Turn

__all__ = ["Agent", "Batch", "InputError", "Turn", "check_game", "game_names", "load_game"]

_HOMES = {
    "Agent": "turns",
    "Batch": "batch",
    "InputError": "errors",
    "Turn": "turns",
    "check_game": "conformance",
    "game_names": "registry",
    "load_game": "registry",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `wildlab --help` does not wait for numba."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
