"""The rulings that a user can change."""

from typing import Literal

from pydantic import Field

from biowild_env.constants import MAX_STAT, ROUNDS
from game_core.settings import BaseSettings


class Settings(BaseSettings):
    hands: int = Field(default=1, ge=1, le=3, description="Hands in a game, 1 to 3. Their damage is summed.")
    domain_mode: Literal["advantage", "kinship"] = Field(
        default="advantage",
        description="advantage: the fighter of the better Domain gets the Domain bonus. "
        "kinship: a fighter gets it once for each other own face-up card of its Domain.",
    )
    domain_attack: int = Field(
        default=0, ge=0, le=MAX_STAT, description="Attack in the Domain bonus, 0 to 99."
    )
    domain_defence: int = Field(
        default=0, ge=0, le=MAX_STAT, description="Defence in the Domain bonus, 0 to 99."
    )
    domain_speed: int = Field(default=1, ge=0, le=MAX_STAT, description="Speed in the Domain bonus, 0 to 99.")
    sacrifice_limit: int = Field(
        default=ROUNDS,
        ge=0,
        le=ROUNDS,
        description="Sacrifices that each player may make in one turn, 0 to 9. 9 is no limit.",
    )
    sacrifice_fighter: bool = Field(default=True, description="Whether the fighter itself may be Sacrificed.")
