"""D.E.I.: Divide et Impera, with the Automas and Weather of its Candy Boost Pack.

The shipped tiles, cards, Missions and Automa decks are stand-ins, not the published ones.
"""

from typing import TYPE_CHECKING, Any

from game_core.registry import register_env

if TYPE_CHECKING:
    from game_core.aec_env import GameAECEnv
    from game_core.game import Setup

__all__ = ["aec_env"]

register_env("DEI-v0", "dei")


def aec_env(game: "str | Setup" = "dei", **options: Any) -> "GameAECEnv":
    """D.E.I. as a PettingZoo AEC environment."""
    from game_core.aec_env import GameAECEnv

    return GameAECEnv(game, **options)
