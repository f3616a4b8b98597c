"""The options of a game, and the rulings that a user can change."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from dei_env.terms import SCRAPPERS, SEATS
from game_core.errors import unknown
from game_core.settings import BaseSettings

MODULES = ("weather",)
AUTOMAS = ("fauns", "chrono")
DIFFICULTIES = ("easy", "normal", "hard")
RANDOM = "random"


def _listed(value: Any) -> Any:
    """A list, or one text with commas."""
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        raise ValueError("it should be a list, or one text with commas")
    tidy = [" ".join(item.casefold().split()) if isinstance(item, str) else item for item in items]
    return tuple(item for item in tidy if item != "")


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Counts = Annotated[tuple[Annotated[int, Field(ge=0, le=SCRAPPERS)], ...], BeforeValidator(_listed)]


class Settings(BaseSettings):
    seats: int | None = Field(
        default=None, ge=2, le=SEATS, description="2 to 4. By default one for each agent or faction, or 2."
    )
    factions: Names = Field(
        default=(),
        description="One for each player who is no Automa, by name or 'random'. All random if empty.",
    )
    automas: Names = Field(
        default=(), description="Automas that play, after the other players: fauns, chrono."
    )
    difficulty: Literal["easy", "normal", "hard"] = Field(
        default="normal", description="The Automas' decks: easy, normal or hard."
    )
    modules: Names = Field(default=(), description="Modules to play with: weather, all or none.")
    map: str = Field(default="", description="A map's name in maps.toml. If empty, the tiles are shuffled.")

    later_scrappers: Counts = Field(
        default=(3, 3, 4),
        description="The Scrappers that enter with the second, third and fourth player. The first has 2.",
    )
    rival_constructions: bool = Field(default=False, description="Whether rivals' Constructions may be used.")
    tie_is_enough: bool = Field(default=False, description="Whether a Move may end in a tie for Majority.")
    one_buy_a_phase: bool = Field(default=True, description="Whether only one card a phase may go face down.")
    automa_needs_majority: bool = Field(default=True, description="Whether an Automa's Move needs Majority.")
    minority_units: Literal["board", "move"] = Field(
        default="board",
        description="The Chrono Cult looks at Units Free by Minority if none is Free by Majority "
        "on the whole board (board), or if none of those can make the Move at hand (move).",
    )
    weather_binds_automa: bool = Field(default=True, description="Whether Weather affects the Automas.")
    weather_strikes: Literal["round", "phase"] = Field(
        default="round",
        description="Whether Weather strikes after each round's last phase, or after every phase.",
    )

    @field_validator("later_scrappers")
    @classmethod
    def _one_for_each_later_seat(cls, counts: tuple[int, ...]) -> tuple[int, ...]:
        if len(counts) != SEATS - 1:
            raise ValueError(f"it takes {SEATS - 1} numbers, as in 3,3,4")
        return counts

    @field_validator("modules")
    @classmethod
    def _known_modules(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if name not in (*MODULES, "all", "none"):
                raise ValueError(unknown("module", name, (*MODULES, "all", "none")))
        if "none" in names and set(names) != {"none"}:
            raise ValueError("'none' cannot be combined with a module")
        return tuple(name for name in MODULES if name in names or "all" in names)

    @field_validator("automas")
    @classmethod
    def _known_automas(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        names = tuple(name.removeprefix("automa:") for name in names)
        for name in names:
            if name not in AUTOMAS:
                raise ValueError(unknown("Automa", name, AUTOMAS))
            if names.count(name) > 1:
                raise ValueError("an Automa has one set of pieces, and so takes one seat")
        return names
