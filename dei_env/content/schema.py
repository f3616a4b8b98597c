"""The entries of D.E.I.'s content files, each checked by itself.

docs/reference/dei-content.md describes them.
"""

from typing import Annotated, Literal

from pydantic import Field

from dei_env.constants import CONSTRUCTIONS_EACH, MAX_DECK, MAX_POWERS, REGIONS, SEATS, WALLS
from dei_env.settings import Difficulty
from game_core.content.entries import Named, Part
from game_core.content.fields import Effects, Lower, Phrase, Several, number

OutpostColour = Annotated[Literal["red", "blue", "green"], Lower]
Phrases = Annotated[list[Phrase], Several, Field(max_length=MAX_POWERS)]
Pair = Annotated[list[str], Field(min_length=2, max_length=2)]


class Plot(Part):
    technology: int = number(0, 20)
    energy: int = number(0, 20)
    outposts: Annotated[list[OutpostColour], Several] = Field(default=[], max_length=3)
    refuge: bool = False
    drone: bool = False
    altar: bool = False


class Roof(Plot):
    faces: Annotated[Literal["north", "east", "south", "west"], Lower]
    elevator: bool = False


class Tile(Named):
    seats: int = number(2, SEATS, 2)
    ground: Plot = Plot()
    roofs: list[Roof] = Field(min_length=1, max_length=2)
    bridge: bool = False


class Region(Plot):
    name: str = Field(min_length=1, max_length=60)
    district: str = Field(min_length=1, max_length=60)
    roof: bool = False
    adjacent: Annotated[list[str], Several] = Field(default=[], max_length=REGIONS)


class Map(Named):
    regions: list[Region] = Field(min_length=2, max_length=REGIONS)
    elevators: list[Pair] = Field(default=[], max_length=REGIONS)
    bridges: list[Pair] = Field(default=[], max_length=REGIONS)
    walls: list[str] = Field(default=[], max_length=WALLS)
    big_ben: str = Field(default="", max_length=60)


class Drone(Named):
    effects: Effects


class StartingCard(Part):
    name: str = Field(min_length=1, max_length=60)
    effects: Effects
    copies: int = number(1, 12, 1)


class Faction(Named):
    leader: str = Field(default="", max_length=60)
    abilities: Phrases = Field(default=[])
    cards: list[StartingCard] = Field(max_length=12)


class Ware(Named):
    effects: Effects
    technology: int = number(0, 20)
    energy: int = number(0, 20)
    outposts: int = number(0, 5)
    supplies: int = number(0, 30)
    copies: int = number(1, MAX_DECK, 1)


class MarketCard(Ware):
    market: Annotated[Literal["red", "blue", "green", "black"], Lower]


class Advantage(Named):
    colour: OutpostColour
    abilities: Phrases


class Mission(Named):
    counts: Phrase
    every: int = number(1, 20, 1)
    supplies: int = Field(ge=0, le=30)
    late: int = Field(ge=0, le=30)


class AutomaDeck(Named):
    automa: Annotated[Literal["fauns", "chrono"], Lower]
    difficulty: Annotated[Difficulty, Lower]
    scrappers: int = number(2, 15)
    bases: int = number(0, CONSTRUCTIONS_EACH)
    garrison: int = number(0, 5)
    cards: list[Effects] = Field(min_length=1, max_length=MAX_DECK)
