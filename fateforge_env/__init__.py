"""The Combat Scenes of Fateforge: Chronicles of Kaan, with the pets and spells of Kin of the Wild.

All the shipped heroes, pets, dice, enemies and scenes are stand-ins, not the published ones.
"""

from typing import TYPE_CHECKING, Any

from game_core.registry import register_env

if TYPE_CHECKING:
    from game_core.aec_env import GameAECEnv
    from game_core.game import Setup

__all__ = ["aec_env"]

register_env("Fateforge-v0", "fateforge")


def aec_env(game: "str | Setup" = "fateforge", **options: Any) -> "GameAECEnv":
    """Fateforge as a PettingZoo AEC environment: an agent for each hero, and one reward for them all."""
    from game_core.aec_env import GameAECEnv

    return GameAECEnv(game, **options)
