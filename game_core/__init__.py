"""The game contract, and everything that is written once against it."""

from typing import TYPE_CHECKING

from game_core import compat
from game_core.lazy import lazy_names

if TYPE_CHECKING:
    from game_core.batch.batch import Batch
    from game_core.batch.turns import Agent, Turn
    from game_core.conformance import check_game
    from game_core.errors import InputError
    from game_core.game import load_game
    from game_core.registry import game_names

__all__ = ["Agent", "Batch", "InputError", "Turn", "check_game", "game_names", "load_game"]

_HOMES = {
    "Agent": "game_core.batch.turns",
    "Batch": "game_core.batch.batch",
    "InputError": "game_core.errors",
    "Turn": "game_core.batch.turns",
    "check_game": "game_core.conformance",
    "game_names": "game_core.registry",
    "load_game": "game_core.game",
}

__getattr__, __dir__ = lazy_names(__name__, _HOMES)

compat.install()
