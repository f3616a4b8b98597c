"""The options of a game, and the rulings that a user can change."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from fateforge_env.constants import SEATS
from game_core.content.fields import Names, folded
from game_core.settings import BaseSettings

RANDOM = "random"
NOTHING = "none"


def _as_text(value: Any) -> Any:
    """Purchases by hero, as the one text that a command line would give."""
    if not isinstance(value, Mapping):
        return value
    lists = {hero: [wares] if isinstance(wares, str) else wares for hero, wares in value.items()}
    if not all(isinstance(wares, list | tuple) for wares in lists.values()):
        raise ValueError("each hero's purchases should be a list, or one text with commas")
    return folded(
        "; ".join(f"{hero}: {', '.join(map(str, wares)) or NOTHING}" for hero, wares in lists.items())
    )


class Settings(BaseSettings):
    seats: int | None = Field(
        default=None,
        ge=2,
        le=SEATS,
        description="2 to 4 heroes. By default one for each agent or name, or 2.",
    )
    scene: str = Field(default="", description="A scene's name. If empty or 'random', each game draws one.")
    campaign: str = Field(default="", description="A campaign's name, in place of a scene.")
    heroes: Names = Field(default=(), description="In order: a name or 'random'. Those left out are random.")
    pets: Names = Field(
        default=(),
        description="In the heroes' order: a name, 'random' or 'none'. Those left out are random, "
        "or none after a 'none'.",
    )
    purchases: Annotated[str, BeforeValidator(_as_text), Field(max_length=4000)] = Field(
        default="",
        description="As in 'Rogue: Silent Step I, Shield, food; Archer: none'. Heroes left out buy at "
        "random. 'none' alone buys nothing for anybody.",
    )

    one_kind_of_reroll: bool = Field(
        default=True, description="Whether re-rolling a hero's misses and the pet die exclude each other."
    )
    pets_are_closest: bool = Field(
        default=True, description="Whether a pet by itself counts as the closest hero for an action band."
    )
