"""The entries of Fateforge's content files, each checked by itself.

docs/reference/fateforge-content.md has them.
"""

from typing import Annotated, Literal

from pydantic import Field

from fateforge_env.constants import (
    DICE,
    ENEMIES,
    FACES,
    GOLD,
    HENCHMEN,
    MAX_CHAPTERS,
    MAX_ROUNDS,
    MAX_SKILLS,
    MORALE_TOKENS,
    MOST_FOOD,
    SEATS,
    SKILL_GOLD,
    ZONES,
)
from game_core.content.entries import Named, Part
from game_core.content.fields import Effects, Lower, Several, number

MAX_HEALTH = 30
MAX_ENERGY = 9
MAX_RANGE = 4
MAX_STEPS = 6
Name = Annotated[str, Field(min_length=1, max_length=60)]
NameOrNone = Annotated[str, Field(max_length=60)]
Zones = Annotated[list[Name], Several, Field(max_length=ZONES)]


class Die(Named):
    faces: list[Effects] = Field(min_length=FACES, max_length=FACES)


class Power(Named):
    effects: Effects = ""
    each_round: Effects = ""
    traits: Effects = ""


class Ware(Power):
    gold: int = Field(ge=0, le=GOLD)
    cost: Effects = ""
    health: int = number(0, 4)
    energy: int = number(0, 2)
    range: int = number(0, 2)


class Equipment(Ware):
    die: NameOrNone = ""


class Skill(Ware):
    gold: int = Field(ge=0, le=SKILL_GOLD)
    upgrades: NameOrNone = ""


class Hero(Named):
    health: int = Field(ge=1, le=MAX_HEALTH)
    energy: int = number(0, MAX_ENERGY)
    range: int = number(0, MAX_RANGE)
    dice: list[Name] = Field(min_length=DICE, max_length=DICE)
    skills: list[Skill] = Field(default=[], max_length=MAX_SKILLS)


class PetSkill(Power):
    on_panic: Effects = ""


class Pet(Named):
    morale: int = Field(ge=1, le=MORALE_TOKENS)
    steps: int = Field(ge=0, le=MAX_STEPS)
    range: int = number(0, MAX_RANGE)
    die: Name = "Pet die"
    skills: list[PetSkill] = Field(default=[], max_length=MAX_SKILLS)


class Henchman(Named):
    health: int = Field(ge=1, le=MAX_HEALTH)
    range: int = number(0, MAX_RANGE)
    results: Effects


class Enemy(Named):
    health: int = Field(ge=1, le=MAX_HEALTH)
    health_per_hero: int = number(0, 10)
    range: int = number(0, MAX_RANGE)
    leader: bool = False
    white: bool = False
    blocker: bool = False
    same_zone: Effects = ""
    adjacent: Effects = ""
    further: Effects = ""


class Spell(Named):
    school: Annotated[Literal["imperial", "shamanic"], Lower]
    target: Annotated[Literal["caster", "most heroes", "closest hero", "weakest hero", "most enemies"], Lower]
    effects: Effects = ""
    token: Annotated[Literal["", "burning", "binding", "warding", "fury"], Lower] = ""


class Zone(Part):
    name: Name
    at: list[Annotated[int, Field(ge=0, lt=ZONES)]] = Field(default=[], max_length=2)
    adjacent: Zones = Field(default=[])
    doors: Zones = Field(default=[])
    portals: Zones = Field(default=[])
    barricade: Zones = Field(default=[])
    blockade: Zones = Field(default=[])
    start: bool = False
    exit: bool = False
    difficult: bool = False
    warren: bool = False
    trap: bool = False
    fountain: bool = False
    gems: int = number(0, 5)
    food: int = number(0, MOST_FOOD)
    token: Annotated[Literal["", "exploration", "pet exploration", "rune"], Lower] = ""
    finds: Effects = ""


class Placing(Part):
    name: Name
    zone: Name


class Group(Placing):
    count: int = number(1, ENEMIES)
    round: int = number(1, MAX_ROUNDS, 1)
    heroes: int = number(2, SEATS, 2)


class Objectives(Part):
    """In the order of `Objective`."""

    leaders: int = number(0, ENEMIES)
    enemies: int = number(0, ENEMIES)
    gems: int = number(0, 30)
    runes: int = number(0, ZONES)
    explored: int = number(0, ZONES)
    escorted: int = number(0, HENCHMEN)


class Scene(Named):
    rounds: int = Field(ge=1, le=MAX_ROUNDS)
    objectives: Objectives = Objectives()
    per_extra_hero: Objectives = Objectives()
    zones: list[Zone] = Field(min_length=1, max_length=ZONES)
    enemies: list[Group] = Field(default=[], max_length=ENEMIES)
    henchmen: list[Placing] = Field(default=[], max_length=HENCHMEN)

    def needs(self, heroes: int) -> list[int]:
        return [
            base + more * (heroes - 2)
            for (_, base), (_, more) in zip(self.objectives, self.per_extra_hero, strict=True)
        ]


class Campaign(Named):
    scenes: Annotated[list[Name], Several] = Field(min_length=1, max_length=MAX_CHAPTERS)
    pets: bool = False
