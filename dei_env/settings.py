"""The options of a game, and the rulings that a user can change."""

from typing import Annotated, Literal, get_args

from pydantic import Field, field_validator

from dei_env.constants import SCRAPPERS, SEATS, Module
from game_core.content.fields import Listed, Names
from game_core.errors import unknown
from game_core.settings import BaseSettings

MODULES = tuple(module.name.lower().replace("_", "-") for module in Module)
ALL = "all"
# Modules that rule each other out, and why.
EITHER = {
    ("industrial", "black"): "they are two Markets for one place on the table",
    ("citadel", "yeager"): "in Citadel mode Yeager guards the walls, and is no ordinary Drone",
}
AUTOMAS = ("fauns", "chrono")
Difficulty = Literal["easy", "normal", "hard", "harder", "brutal", "nightmare"]
DIFFICULTIES: tuple[str, ...] = get_args(Difficulty)
MAX_HANDICAP = 200
REVISION = 2  # Of the rules. docs/reference/dei.md says what each changed.
# By revision: what its rules did where there is now a setting, if that is not the default.
EARLIER = {1: {"fauns_enlist": "outpost", "fauns_unpaid_climb": "detour", "automa_holds_citadel": False}}
# A table without an Automa does not list these, and so keeps the digest that revision 1 gave it.
OF_AUTOMAS = {"automa_mission", "fauns_enlist", "fauns_unpaid_climb", "automa_holds_citadel", "handicap"}
RANDOM = "random"
BASE = "base"


Counts = Annotated[tuple[Annotated[int, Field(ge=0, le=SCRAPPERS)], ...], Listed]


class Settings(BaseSettings):
    seats: int | None = Field(
        default=None, ge=2, le=SEATS, description="2 to 4. By default one for each agent or faction, or 2."
    )
    factions: Names = Field(
        default=(),
        description="One for each player who is no Automa: a name, 'base' for any of the base game's, or "
        "'random' for any at all. Those left out are 'base', or 'random' after a 'random'.",
    )
    automas: Names = Field(
        default=(), description="Automas that play, after the other players: fauns, chrono."
    )
    difficulty: Difficulty = Field(
        default="normal", description=f"The Automas' decks: {', '.join(DIFFICULTIES)}."
    )
    modules: Names = Field(
        default=(), description=f"Modules to play with: {', '.join(MODULES)}; or all, or none."
    )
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
    boosts_are_held: bool = Field(
        default=True, description="Whether a Candy Boost from the Vending Machine waits for the next phase."
    )

    automa_mission: Literal["round", "turn"] = Field(
        default="round",
        description="Whether an Automa's mission step comes once all seats have had phase 3 (round), "
        "or at the end of its own turn in that phase (turn).",
    )
    fauns_enlist: Literal["lair", "outpost"] = Field(
        default="lair",
        description="Whether the Fauns Automa's coloured Enlist goes to its Lair on an Outpost of that "
        "colour (lair), or to any such Outpost (outpost).",
    )
    fauns_unpaid_climb: Literal["stay", "detour"] = Field(
        default="stay",
        description="Without a Technology, whether the Fauns Automa gives up a Move that would lead to a "
        "Roof (stay), or chooses as if there were no Roofs (detour).",
    )
    automa_holds_citadel: bool = Field(
        default=True,
        description="Whether an Automa holds and Loots the Citadel unless a player has three of its walls.",
    )
    handicap: int = Field(
        default=0,
        ge=-MAX_HANDICAP,
        le=MAX_HANDICAP,
        description=f"Against an Automa, the Supplies that each player starts with, up to {MAX_HANDICAP}. "
        "If it is negative, each Automa starts with that many instead.",
    )

    @property
    def either(self) -> list[tuple[str, str]]:
        """The pairs of modules from which each game draws one."""
        return [pair for pair in EITHER if ALL in self.modules and not set(pair) & set(self.modules)]

    @property
    def certain_modules(self) -> set[str]:
        """Those that every game has."""
        rest = set(MODULES).difference(*EITHER) if ALL in self.modules else set()
        black = {"black"} if ALL not in self.modules and "industrial" not in self.modules else set()
        return set(self.modules) - {ALL} | rest | black

    @property
    def possible_modules(self) -> set[str]:
        return self.certain_modules.union(*self.either)

    @field_validator("later_scrappers")
    @classmethod
    def _one_for_each_later_seat(cls, counts: tuple[int, ...]) -> tuple[int, ...]:
        if len(counts) != SEATS - 1:
            raise ValueError(f"it takes {SEATS - 1} numbers, as in 3,3,4")
        return counts

    @field_validator("modules")
    @classmethod
    def _known_modules(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        names = tuple(name.replace("_", "-").replace(" ", "-") for name in names)
        for name in names:
            if name not in (*MODULES, ALL, "none"):
                raise ValueError(unknown("module", name, (*MODULES, ALL, "none")))
        for pair, reason in EITHER.items():
            if set(pair) <= set(names):
                raise ValueError(f"{' and '.join(pair)} cannot be combined: {reason}")
        if "none" in names and set(names) != {"none"}:
            raise ValueError("'none' cannot be combined with a module")
        return tuple(name for name in (ALL, *MODULES) if name in names)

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
