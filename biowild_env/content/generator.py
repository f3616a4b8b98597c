"""Generated decks: stand-ins made from a number. What a number gives must never change."""

import functools
import random
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from biowild_env.constants import DOMAINS, PLACES, STANCES, Domain

T = TypeVar("T")

TEST_DECKS = 1000  # Numbers below this are the test set, which nothing is trained or tuned on.
MAX_NUMBER = 10**9 - 1
# In tenths of a point of damage: what a Stance is worth in all, and a point of each stat.
_BUDGET, _ATTACK, _DEFENCE, _SPEED = 100, 10, 6, 1
_CHEAPEST, _DEAREST = -35, 62
_PAIRS = 3  # Of cards that work together, in a deck of combos.


class Face(NamedTuple):
    stats: tuple[int, int, int]
    text: str


class Made(NamedTuple):
    name: str
    domain: Domain
    faces: tuple[Face, ...]


class Priced(NamedTuple):
    text: str
    worth: int


@functools.cache
def tables() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[1] / "data" / "generator.toml").read_text("utf-8"))


class _Maker:
    def __init__(self, number: int) -> None:
        # Python keeps `random()` the same in every version, and promises that of no other method.
        self.random = random.Random(number).random
        self.character: str = self.one_of(list(tables()["characters"]))
        self.theme = self.own = Domain(self.below(DOMAINS))

    def below(self, limit: int) -> int:
        return int(self.random() * limit)

    def one_of(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return sorted(options, key=lambda _: self.random())

    def filled(self, part: Sequence[Any], domain: Domain | None = None) -> Priced:
        text, worth = part[:2]
        least, most = part[2:] or (1, 1)
        n = least + self.below(most - least + 1)
        named = self.one_of([self.theme, *Domain]) if domain is None else domain
        text = text.format(n=n, D=named.name.title(), own=self.own.name.title())
        return Priced(re.sub(r"\ba (?=Air|Earth)", "an ", text), worth * n)

    def part(self, kind: str) -> Priced:
        return self.filled(self.one_of(tables()["parts"][kind]))

    def joined(self, pattern: str, often: Priced, effect: Priced) -> Priced:
        return Priced(pattern.format(often.text, effect.text), often.worth * effect.worth // 100)

    def perhaps_if(self, effect: Priced, one_in: int) -> Priced:
        if self.below(one_in) or re.search(r"\b(if|first|last|ties|Speed|Domain)\b|\.", effect.text):
            return effect
        return self.joined("if {}, {}", self.part("condition"), effect)

    def of_family(self, family: str) -> Priced:
        match family:
            case "bonus" if self.below(4) == 0:
                stat = self.one_of([Priced("+1 Attack", _ATTACK), Priced("+1 Defence", _DEFENCE)])
                return self.joined("{1} for each {0}", self.part("counted"), stat)
            case "bonus":
                return self.perhaps_if(self.part(family), 1)
            case "trait":
                return self.perhaps_if(self.part(family), 4)
            case "fires" if self.below(4) == 0:
                return self.joined("{}, {}", self.part("recurring"), self.part("small"))
            case "fires":
                return self.joined("{}, {}", self.part("trigger"), self.perhaps_if(self.part("effect"), 5))
            case "trick" if self.below(3) == 0:
                return self.part("whole")
            case "trick":
                return self.joined("{}, {}", Priced("When revealed", 100), self.part(family))
            case "sacrifice":
                return self.joined("{}: {}", self.part("price"), self.part(self.one_of(["effect", "combat"])))
        return self.part(family)

    def ability(self) -> Priced:
        shares = tables()["characters"][self.character]
        family = self.one_of([family for family, share in shares.items() for _ in range(share)])
        if family == "none":
            return Priced("", 0)
        while True:
            parts = [self.of_family(family)]
            if self.character != "plain" and self.below(7) == 0:
                parts.append(self.part("drawback"))
            if _CHEAPEST <= (worth := sum(part.worth for part in parts)) <= _DEAREST:
                return Priced("\n".join(f"{part.text[0].upper()}{part.text[1:]}." for part in parts), worth)

    def face(self, ability: Priced) -> Face:
        """What the ability leaves of the budget is spent on stats."""
        speed = 1 + self.below(8)
        left = _BUDGET - ability.worth - _SPEED * speed
        attack = max((left * (54 + self.below(22)) // 100 + _ATTACK // 2) // _ATTACK, 1)
        defence = max((left - _ATTACK * attack + _DEFENCE // 2) // _DEFENCE, 0)
        return Face((attack, defence, speed), ability.text)

    def planted(self) -> dict[int, Priced]:
        """The halves of some combos, by the card that has each."""
        halves = []
        for combo in self.shuffled(tables()["combos"])[: _PAIRS * (self.character == "combos")]:
            halves += [self.filled(combo[half], self.theme) for half in ("first", "second")]
        return dict(zip(self.shuffled(range(PLACES)), halves, strict=False))


def character(number: int) -> str:
    return _Maker(number).character


def made_deck(number: int) -> list[Made]:
    """Six cards of each Domain. Their names end in the deck's number."""
    maker = _Maker(number)
    cards: list[Made] = []
    planted, first_names = maker.planted(), maker.shuffled(tables()["first_names"])
    for domain in Domain:
        maker.own = domain
        for animal in maker.shuffled(tables()[domain.name.title()])[: PLACES // DOMAINS]:
            abilities = [maker.ability() for _ in range(STANCES)]
            if half := planted.get(len(cards)):
                abilities[maker.below(STANCES)] = Priced(f"{half.text}.", half.worth)
            name = f"{first_names[len(cards)]} {animal} {number}"
            cards.append(Made(name, domain, tuple(map(maker.face, abilities))))
    return cards


def number_in_name(name: str) -> int | None:
    """The number of the generated deck that a card of this name could come from."""
    match = re.fullmatch(r"(\w+) \w+ ([0-9]{1,9})", name)
    return int(match[2]) if match and match[1].title() in tables()["first_names"] else None
