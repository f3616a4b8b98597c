"""The entries of the Candy Boost Pack's content files. docs/reference/dei-content.md describes them."""

from typing import Annotated, Literal

from pydantic import Field

from dei_env.constants import MAX_FIGURES, MAX_GOALS, MAX_LEADERS, MAX_PILE, MAX_SPARES, MAX_TOKENS, SCRAPPERS
from dei_env.content import schema
from dei_env.content.schema import Phrases
from dei_env.state import ALL_FACTIONS
from game_core.content.entries import Named
from game_core.content.fields import Effects, Lower, Phrase, Several, number

MAX_STARTING_CARDS = 12
_MOST_SKILLS = 12


class Noted(Named):
    note: Phrase = ""  # Shown with it, to say which of it the rulebook does not give.


class Skill(Noted):
    abilities: Annotated[list[Phrase], Several, Field(max_length=8)]


Skills = Annotated[list[Skill], Field(max_length=_MOST_SKILLS)]


class Token(Noted):
    abilities: Phrases
    reveal: Phrase = ""


class Leader(Noted):
    skills: Skills = Field(default=[])
    without: Annotated[Literal["", "citadel"], Lower] = ""


class Figure(Named):
    role: Annotated[Literal["leader", "companion", "machine", "mercenary", "ally"], Lower]
    strength: int = number(1, 30)
    range: int = number(2, 8)
    gait: Annotated[Literal["adjacent", "bridges", "tunnel", "links"], Lower] = "adjacent"
    effects: Effects = ""
    hire: Phrase = ""
    supplies: int = number(0, 30)
    skills: Skills = Field(default=[])


class FactionCard(Named):
    effects: Effects
    copies: int = number(1, MAX_STARTING_CARDS, 1)


class Goal(Named):
    figure: str = Field(default="", max_length=60)
    effects: Effects


class Faction(Named):
    leader: str = Field(default="", max_length=60)
    automa: Annotated[Literal["", "fauns", "chrono"], Lower] = ""
    scrappers: int = number(SCRAPPERS, SCRAPPERS)
    skills: Skills = Field(default=[])
    leaders: list[Leader] = Field(default=[], max_length=MAX_LEADERS)
    tokens: list[Token] = Field(default=[], max_length=MAX_TOKENS)
    figures: list[Figure] = Field(default=[], max_length=MAX_FIGURES)
    cards: list[FactionCard] = Field(max_length=MAX_STARTING_CARDS)
    spares: list[FactionCard] = Field(default=[], max_length=MAX_SPARES)
    missions: list[Goal] = Field(default=[], max_length=MAX_GOALS)


class MarketCard(schema.Ware):
    market: Annotated[
        Literal["red", "blue", "green", "industrial", "informant", "equipment", "starter"], Lower
    ]
    moment: Phrase = ""
    moment_for: dict[str, Phrase] = Field(default={}, max_length=ALL_FACTIONS)
    abilities: Phrases = Field(default=[])


class Advantage(Named):
    colour: Annotated[Literal["yellow", "purple"], Lower]
    abilities: Phrases


class Mission(schema.Mission):
    condition: Phrase = ""
    late_every: int = number(0, 20)


class AhabCard(Named):
    rounds: Annotated[Literal["early", "late"], Lower]
    condition: Phrase = ""
    effects: Effects


class YeagerCard(Named):
    effects: Effects
    copies: int = number(1, MAX_PILE, 1)


class Penalty(Named):
    rank: int = number(1, 9, 1)
    abilities: Phrases
    copies: int = number(1, MAX_PILE, 1)
