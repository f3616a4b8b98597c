"""What an ability says, with every reading settled. Equal trees are equal abilities."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, TypeVar

from biowild_env.constants import ROUNDS, Stat
from biowild_env.vocabulary import Limit, Moment, Period, Pick, Reading, Scope, Tally, Verb, Whose

T = TypeVar("T")


class AbilityError(ValueError):
    pass


class Node:
    """The parts of a tree are frozen dataclasses, tuples, enums and numbers."""

    __slots__: tuple[str, ...] = ()

    def but(self: T, **changes: Any) -> T:
        return replace(self, **changes)  # type: ignore[type-var]


class Zone(Enum):
    PLAYER = auto()  # No card at all.
    THIS = auto()
    THAT = auto()  # What the last step touched, or what set the ability off.
    FIGHTER = auto()
    PREVIOUS = auto()
    NEXT = auto()
    LAST = auto()  # The face-down card at the end of a line.
    FACE_UP = auto()
    FACE_DOWN = auto()
    ADJACENT = auto()
    DESTROYED = auto()
    SACRIFICED = auto()
    GONE = auto()
    PLAYED = auto()
    # These stand only in a sentence whose reading is not yet settled.
    IMPLIED = auto()
    IT = auto()
    THEY = auto()
    THE_OTHER = auto()  # "That creature".
    ITS_OWNER = auto()
    RIVAL = auto()  # The fighter that faces the subject.


HIDDEN = (Zone.NEXT, Zone.LAST, Zone.FACE_DOWN)
OUT_OF_PLAY = (Zone.DESTROYED, Zone.SACRIFICED, Zone.GONE)


class Relation(Enum):
    AT_LEAST = auto()
    AT_MOST = auto()
    MORE = auto()
    LESS = auto()
    EQUAL = auto()


class Quality(Enum):
    DOMAIN = auto()  # `value` has a bit for each Domain that will do.
    STANCE = auto()
    ABILITY = auto()
    TOKENS = auto()
    WITHIN = auto()  # It is one of `cards`.
    KIN = auto()  # It shares a Domain with `cards`.
    SAME_STANCE = auto()
    BEATS = auto()  # Its Domain has the advantage over that of `cards`.
    STAT = auto()  # `value` is the stat, here and in the next two.
    # These four choose among the cards that have the other traits.
    HIGHEST = auto()
    LOWEST = auto()
    OLDEST = auto()
    NEWEST = auto()


EXTREMES = (Quality.HIGHEST, Quality.LOWEST, Quality.OLDEST, Quality.NEWEST)


@dataclass(frozen=True, slots=True)
class Trait(Node):
    quality: Quality
    value: int = 0
    negated: bool = False
    cards: Cards | None = None
    reading: Reading = Reading.CURRENT
    relation: Relation = Relation.AT_LEAST
    than: Amount | None = None


@dataclass(frozen=True, slots=True)
class Cards(Node):
    zone: Zone
    whose: Whose = Whose.BOTH
    other: bool = False  # The card that has the ability is left out.
    traits: tuple[Trait, ...] = ()
    number: int = 0  # How many of them are picked. 0 takes them all.
    pick: Pick = Pick.OWNER
    depth: int = 1  # How many cards are "next".
    unowned: bool = field(default=False, compare=False)  # The text does not say whose, so the verb may.
    unplaced: bool = field(default=False, compare=False)  # The text says neither face up nor face down.
    attacking: bool | None = field(default=None, compare=False)  # "The attacker", or "the defender".
    plural: bool = field(
        default=False, compare=False
    )  # "Opposing fighters", as against "the opposing fighter".

    @property
    def single(self) -> bool:
        """Whether the words name one particular card."""
        one_sided = self.zone in (Zone.FIGHTER, Zone.PREVIOUS, Zone.NEXT, Zone.LAST)
        pronoun = self.zone in (Zone.THIS, Zone.THAT, Zone.IT, Zone.IMPLIED, Zone.THE_OTHER)
        return pronoun or (one_sided and self.whose is not Whose.BOTH and self.depth == 1)

    @property
    def extreme(self) -> bool:
        return any(trait.quality in EXTREMES for trait in self.traits)

    def having(self, *traits: Trait) -> Cards:
        ordered = sorted(dict.fromkeys(self.traits + traits), key=lambda trait: trait.quality.value)
        return self.but(traits=tuple(ordered))


THIS = Cards(Zone.THIS)
THAT = Cards(Zone.THAT)
YOU = Cards(Zone.PLAYER, Whose.OWN)
OPPONENT = Cards(Zone.PLAYER, Whose.OPPOSING)
OWN_FIGHTER = Cards(Zone.FIGHTER, Whose.OWN)
OPPOSING_FIGHTER = Cards(Zone.FIGHTER, Whose.OPPOSING)


class Measure(Enum):
    CARDS = auto()
    STAT = auto()  # Summed over the cards; of the highest or the lowest, that one value.
    TOKENS = auto()
    DOMAINS = auto()


@dataclass(frozen=True, slots=True)
class Measured(Node):
    measure: Measure
    cards: Cards
    stat: Stat = Stat.ATTACK
    reading: Reading = Reading.CURRENT


@dataclass(frozen=True, slots=True)
class Tallied(Node):
    tally: Tally
    whose: Whose
    period: Period


class Gauge(Enum):
    ROUND = auto()
    ROUNDS_LEFT = auto()
    ROUNDS_PLAYED = auto()
    AGE = auto()
    THAT_MUCH = auto()
    THAT_MANY = auto()


@dataclass(frozen=True, slots=True)
class Excess(Node):
    """By how much one value is above another, or with `either_way` how far apart they are."""

    value: Value
    over: Value
    either_way: bool = False


Value = Measured | Tallied | Gauge | Excess


@dataclass(frozen=True, slots=True)
class Amount(Node):
    """`fixed`, and `times` for every `per` of a value. `most` caps its size."""

    fixed: int = 0
    times: int = 0
    of: Value | None = None
    per: int = 1
    rounds_up: bool = False
    most: int = 0


@dataclass(frozen=True, slots=True)
class Compare(Node):
    value: Value
    relation: Relation
    than: Amount


@dataclass(frozen=True, slots=True)
class Exists(Node):
    cards: Cards


class Fact(Enum):
    FIRST = auto()
    SECOND = auto()  # Neither holds until initiative is settled.
    DONE = auto()  # The last step did all that it was to do, or the coin showed heads.
    ODD_ROUND = auto()
    HAS_ATTACKED = auto()  # The owner, in this round.


@dataclass(frozen=True, slots=True)
class Not(Node):
    condition: Condition


@dataclass(frozen=True, slots=True)
class AllOf(Node):
    conditions: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class AnyOf(Node):
    conditions: tuple[Condition, ...]


Condition = Compare | Exists | Fact | Not | AllOf | AnyOf


@dataclass(frozen=True, slots=True)
class Span(Node):
    """The rounds that an effect lasts for, counted from this one."""

    first: int
    last: int
    tied: bool = False  # It holds only while its card is face up.


THIS_ROUND, NEXT_ROUND, FOR_GOOD = Span(0, 0), Span(1, 1), Span(0, ROUNDS)
WHILE_FACE_UP = Span(0, ROUNDS, tied=True)
ALL_DOMAINS = 0b111
# As bits of `Harm`.
ATTACKS, ABILITIES, ALL_HARM = 0b001, 0b110, 0b111


@dataclass(frozen=True, slots=True)
class Do(Node):
    """One effect. `stat`, `detail` and `dealt` are those of a `Step`."""

    verb: Verb
    target: Cards
    amount: Amount | None = None
    stat: int = 0
    detail: int = 0
    dealt: bool = False
    span: Span | None = None
    second: Cards | None = None  # The card that the target changes places with.

    @property
    def lasts(self) -> bool:
        return self.verb < Verb.DAMAGE


@dataclass(frozen=True, slots=True)
class Part(Node):
    """Effects that share a condition. The owner chooses among several `options`."""

    options: tuple[tuple[Do, ...], ...]
    condition: Condition | None = None
    may: bool = False
    otherwise: tuple[Do, ...] = ()
    theirs: bool = False  # It is the opponent who may, or who chooses.

    @property
    def effects(self) -> tuple[Do, ...]:
        return sum(self.options, ()) + self.otherwise


WINDOWS = 1 << Moment.OWN_TURN | 1 << Moment.ANSWER


@dataclass(frozen=True, slots=True)
class Clause(Node):
    """One ability. It fires at its `moments`, or is used in those windows; with none, it simply holds."""

    parts: tuple[Part, ...]
    scope: Scope = Scope.FIGHTER
    moments: int = 0
    subject: Cards | None = None  # To whom the moment comes.
    price: tuple[Do, ...] = ()
    only_if: Condition | None = None  # For an ability that is used.
    limit: Limit = Limit.NONE

    @property
    def used(self) -> bool:
        return self.moments & WINDOWS != 0

    @property
    def effects(self) -> tuple[Do, ...]:
        return tuple(effect for part in self.parts for effect in part.effects)


def races(do: Do) -> bool:
    """Whether an effect is about who is first in this round."""
    if do.span and do.span.first:
        return False
    if do.verb <= Verb.NO_LOSSES:
        return do.stat == Stat.SPEED or (do.verb is Verb.SWAP and do.detail == Stat.SPEED)
    return Verb.FIRST <= do.verb <= Verb.SLOWER_FIRST


def _children(node: object) -> Iterator[Any]:
    if isinstance(node, tuple):
        yield from node
    elif isinstance(node, Node):
        yield from (getattr(node, name) for name in node.__slots__)


def find(node: object, kind: type[T]) -> Iterator[T]:
    """All the parts of this kind in a tree, outermost first."""
    if isinstance(node, kind):
        yield node
    for child in _children(node):
        if isinstance(child, (Node, tuple, kind)):
            yield from find(child, kind)


def rewrite(node: T, change: Callable[[Any], Any]) -> T:
    """The tree with `change` applied to each node, innermost first."""
    if isinstance(node, tuple):
        return tuple(rewrite(child, change) for child in node)  # type: ignore[return-value]
    if isinstance(node, Node):
        return change(type(node)(*(rewrite(child, change) for child in _children(node))))  # type: ignore[no-any-return]
    return node
