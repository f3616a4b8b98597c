"""The phrases of a sentence as it is written, before pronouns and defaults are settled."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from biowild_env.content.language.syntax import (
    ALL_DOMAINS,
    AbilityError,
    Amount,
    Cards,
    Condition,
    Do,
    Node,
    Quality,
    Relation,
    Trait,
    Value,
    Zone,
)
from biowild_env.vocabulary import Limit, Period, Pick, Scope, Tally, Whose

T = TypeVar("T")

IMPLIED, IT, THEY, RIVAL = Cards(Zone.IMPLIED), Cards(Zone.IT), Cards(Zone.THEY), Cards(Zone.RIVAL)


CHOSEN = Trait(Quality.DOMAIN, ALL_DOMAINS + 1)


class Parts(tuple[Any, ...]):
    """What a rule has matched: its words, and the phrases within it."""

    typed = ""  # Its first word, as written.
    words: tuple[str, ...] = ()  # All of them, with those of the phrases within it.
    also = False  # Its sentence has "also", "too" or the like.

    def all(self, *kinds: type[T]) -> list[T]:
        return [part for part in self if type(part) in kinds]

    def one(self, *kinds: type[T]) -> T | None:
        found = dict.fromkeys(self.all(*kinds))
        if len(found) > 1:
            raise AbilityError("it says two different things where one is meant")
        return next(iter(found), None)

    def the(self, *kinds: type[T]) -> T:
        found = self.one(*kinds)
        assert found is not None, kinds
        return found

    def get(self, default: T) -> T:
        found = self.one(type(default))
        return default if found is None else found


class Mark(Enum):
    THEN = auto()
    OTHERWISE = auto()
    INSTEAD = auto()
    INSTEAD_OF_ATTACKING = auto()
    OPTIONAL = auto()
    REPEATABLE = auto()
    CHOOSE = auto()
    THEY_CHOOSE = auto()
    THEIRS = auto()  # It is the opponent who may.
    OWN_CHOICE = auto()
    USE = auto()
    FACE_UP = auto()
    NEXT_ROUND = auto()
    FIGHTING = auto()
    EACH_ROUND = auto()
    ROUNDED_UP = auto()
    ROUNDED_DOWN = auto()
    REGARDLESS = auto()
    WHATEVER_DEFENCE = auto()
    OTHER = auto()
    INCLUDING = auto()
    LATER = auto()
    HALF = auto()
    BY_ATTACK = auto()
    EVERY_DOMAIN = auto()
    FINAL = auto()  # Nothing may be joined on, since it would seem to wait for the same event.
    UNSURE = auto()  # A Domain that is added, or that replaces the printed one.
    ALSO_WHEN = auto()  # Between two triggers.
    ONLY = auto()  # The effect is for when its condition fails.
    LEFT = auto()
    ALWAYS = auto()
    CHOOSE_DOMAIN = auto()
    TIED = auto()
    PRICE = auto()  # Just "Sacrifice", which must buy something.
    MUST = auto()
    THAT_ROUND = auto()  # Whichever round the ability works in.
    BONUSES = auto()  # A list of them, which takes in any that follow.
    LISTED = auto()  # Bonuses with only commas between them.
    DELAYED = auto()  # The trigger stood at the end.


class Joint(Enum):
    STOP = auto()
    AND = auto()
    COMMA = auto()
    THEN = auto()  # Or ", and", or "but": nothing that follows reaches back over it.
    OR = auto()
    COLON = auto()
    TO = auto()


class Noun(Enum):
    ONE = auto()
    MANY = auto()
    FIGHTER = auto()
    FIGHTERS = auto()


class Source(Enum):
    """As bits of `Harm`."""

    ATTACKS = 0b001
    OPPOSING_ABILITIES = 0b010
    ABILITIES = 0b110
    ALL = 0b111


class Window(Enum):
    """As bits, from `Moment.OWN_TURN` up."""

    OWN_TURN = 1
    ANSWER = 2
    BOTH = 3


class Deed(Enum):
    TAKEN = auto()
    DEALT = auto()
    TAKEN_BY_YOU = auto()
    HEALED = auto()


class Unknown(Enum):
    X = auto()
    ALL = auto()


@dataclass(frozen=True, slots=True)
class Signed(Node):
    value: int


@dataclass(frozen=True, slots=True)
class Kind(Node):
    """Cards as a noun describes them. Its zone is IMPLIED if it names none."""

    cards: Cards
    whose: Whose | None
    plural: bool
    period: Period | None = None
    every_domain: bool = False  # "Air and Water", as against "Air or Water".
    in_play: bool = False  # With no owner, that is on either side.


@dataclass(frozen=True, slots=True)
class Quantity(Node):
    number: int
    pick: Pick = Pick.OWNER
    other: bool = False


@dataclass(frozen=True, slots=True)
class Bound(Node):
    """With no `than`, the same stat of `like`."""

    relation: Relation
    than: Amount | None = None
    like: Cards = IMPLIED
    margin: int = 0
    bare: bool = False  # Just a number.


@dataclass(frozen=True, slots=True)
class Deeds(Node):
    """A tally of whoever `actor` turns out to be, or with `suffered` of their opponent."""

    tally: Tally
    actor: Cards = IMPLIED
    suffered: bool = False
    period: Period | None = None
    perfect: bool = False  # "Have taken", which looks back over the whole game.


@dataclass(frozen=True, slots=True)
class Order(Node):
    actor: Cards
    first: bool
    period: Period | None = None


@dataclass(frozen=True, slots=True)
class Played(Node):
    """A condition on the round in which this card was played."""

    condition: Condition


@dataclass(frozen=True, slots=True)
class If(Node):
    condition: Condition
    against: bool = False  # It is about the fighter that faces the subject.
    lasting: bool = False  # "While".


@dataclass(frozen=True, slots=True)
class Head(Node):
    """A trigger. With no `scope`, its subject decides that."""

    moments: int
    subject: Cards | None = None
    scope: Scope | None = None
    condition: Condition | None = None
    limit: Limit = Limit.NONE
    meets: Cards | None = None  # The other card that it names.
    iffy: bool = False  # It starts with "if".
    whenever: bool = False
    they: bool = False  # Its subject is that pronoun, taken for the opponent.
    bare: bool = False  # It names no subject.


@dataclass(frozen=True, slots=True)
class Scale(Node):
    of: Value
    per: int = 1


@dataclass(frozen=True, slots=True)
class Cap(Node):
    size: int


@dataclass(frozen=True, slots=True)
class Floor(Node):
    size: int


@dataclass(frozen=True, slots=True)
class Where(Node):
    amount: Amount


@dataclass(frozen=True, slots=True)
class Unless(Node):
    """What a player may do to avert the effect."""

    player: Cards
    effects: tuple[Do, ...]


@dataclass(frozen=True, slots=True)
class Whichever(Node):
    """When it is you who is meant, and when it is your opponent."""

    conditions: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class Segment(Node):
    """One subject and what it does, with the phrases before and after."""

    effects: tuple[Do, ...] = ()
    subject: Cards | None = None
    openers: tuple[Any, ...] = ()
    closers: tuple[Any, ...] = ()
    joint: Joint = Joint.STOP  # What comes before it.
    inflected: bool = False  # Its verb needs a subject: "gets", and not "get".
    verbless: bool = False
    also: bool = False
    modal: bool = False  # It has "may", "must" or "cannot", which a later verb may share.


@dataclass(frozen=True, slots=True)
class Sentence(Node):
    segments: tuple[Segment, ...]
