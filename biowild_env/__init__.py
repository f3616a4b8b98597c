"""BioWild, by C. Scott Davis and R. Eric Smith. The shipped cards are stand-ins, not the published ones."""

from typing import TYPE_CHECKING, Any

from game_core.registry import register_env

if TYPE_CHECKING:
    from game_core.aec_env import GameAECEnv
    from game_core.game import Setup

__all__ = ["aec_env"]

register_env("BioWild-v0", "biowild")
register_env("BioWild-v1", "biowild", layout="v1")


def aec_env(game: "str | Setup" = "biowild", **options: Any) -> "GameAECEnv":
    """BioWild as a PettingZoo AEC environment."""
    from game_core.aec_env import GameAECEnv

    return GameAECEnv(game, **options)
