"""A Stance as a table of small whole numbers, for the layout v1.

docs/reference/biowild-v1.md lists the codes.
Policies are trained on these codes, so none may change its meaning.
"""

import functools
import zlib
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from biowild_env.constants import EFFECT_ROWS, EFFECT_VALUES, ROUNDS
from biowild_env.content.abilities import abilities_of, wording
from biowild_env.content.deck import Stance
from biowild_env.content.language.syntax import (
    ALL_DOMAINS,
    HIDDEN,
    NEXT_ROUND,
    OUT_OF_PLAY,
    THIS_ROUND,
    WINDOWS,
    Amount,
    Cards,
    Clause,
    Compare,
    Condition,
    Do,
    Excess,
    Exists,
    Fact,
    Gauge,
    Measure,
    Measured,
    Not,
    Quality,
    Relation,
    Span,
    Tallied,
    Value,
    Zone,
)
from biowild_env.vocabulary import LEAVING, MOMENTS, Pick, Verb, Whose

LARGEST = 127
RELATIVE = -1  # As a threshold: the comparison is with another quantity.
ANY_OTHER_TRAIT = 7
ZONES = [zone for zone in Zone if zone.value <= Zone.PLAYED.value]
EITHER_WINDOW, LEAVES_PLAY, SEVERAL_MOMENTS = range(MOMENTS + 1, MOMENTS + 4)


class Price(IntEnum):
    NONE = 0
    ITSELF = 1
    ONE_CARD = 2
    SEVERAL_CARDS = 3
    ANY_NUMBER = 4
    TOKENS = 5
    DAMAGE = 6
    OTHER = 7


class Choice(IntEnum):
    NONE = 0
    MAY = 1
    OPTION = 2
    OPPONENT_MAY = 3
    OPPONENTS_OPTION = 4


class Duration(IntEnum):
    NONE = 0
    THIS_ROUND = 1
    NEXT_ROUND = 2
    SEVERAL_ROUNDS = 3
    THE_HAND = 4
    WHILE_FACE_UP = 5


class Quantity(IntEnum):
    """What a condition tests, or an amount counts."""

    NONE = 0
    # Cards.
    FIGHTERS = 1
    FACE_UP = 2
    PREVIOUS = 3
    FACE_DOWN = 4
    OUT_OF_PLAY = 5
    OTHER_CARDS = 6
    # What cards have.
    ATTACK = 7
    DEFENCE = 8
    SPEED = 9
    TOKENS = 10
    DOMAINS = 11
    # As `Tally`.
    DAMAGE = 12
    HEALING = 13
    HITS = 14
    BLOCKS = 15
    SACRIFICES = 16
    LOSSES = 17
    TURNS = 18
    FIRSTS = 19
    # As `Gauge`.
    ROUND = 20
    ROUNDS_LEFT = 21
    ROUNDS_PLAYED = 22
    AGE = 23
    THAT_MUCH = 24
    THAT_MANY = 25
    # As `Fact`.
    FIRST = 26
    SECOND = 27
    DONE = 28
    ODD_ROUND = 29
    HAS_ATTACKED = 30
    DIFFERENCE = 31
    SEVERAL = 32


class EffectRow(NamedTuple):
    verb: int
    moment: int
    scope: int
    subject: int
    price: int
    choice: int
    condition: int
    condition_group: int
    threshold: int
    target: int
    target_group: int
    detail: int
    amount: int
    per: int
    per_group: int
    duration: int


def _group(cards: Cards | None) -> int:
    """Whose they are + 4 × their Domains as bits + 32 if the card itself is left out."""
    if cards is None:
        return 0
    domains = ANY_OTHER_TRAIT * bool(cards.traits)
    for trait in cards.traits[:1]:
        if trait.quality is Quality.DOMAIN:
            domains = trait.value ^ ALL_DOMAINS * trait.negated
    return (Whose.ITSELF if cards.zone is Zone.THIS else cards.whose) + 4 * domains + 32 * cards.other


def _counted(cards: Cards) -> Quantity:
    kinds = {
        Zone.FIGHTER: Quantity.FIGHTERS,
        Zone.FACE_UP: Quantity.FACE_UP,
        Zone.PREVIOUS: Quantity.PREVIOUS,
    }
    kinds |= dict.fromkeys(HIDDEN, Quantity.FACE_DOWN) | dict.fromkeys(OUT_OF_PLAY, Quantity.OUT_OF_PLAY)
    return kinds.get(cards.zone, Quantity.OTHER_CARDS)


def _quantity(value: Value | None) -> tuple[int, int]:
    """With its group. That of a tally is whose it is + 4 × its period."""
    match value:
        case Measured(Measure.CARDS, cards):
            return _counted(cards), _group(cards)
        case Measured(Measure.STAT, cards, stat):
            return Quantity.ATTACK + stat, _group(cards)
        case Measured(measure, cards):
            return Quantity[measure.name], _group(cards)
        case Tallied(tally, whose, period):
            return Quantity.DAMAGE + tally, whose + 4 * period
        case Gauge():
            return Quantity[value.name], 0
        case Excess():
            return Quantity.DIFFERENCE, _quantity(value.value)[1]
    return Quantity.NONE, 0


def _test(condition: Condition | None) -> tuple[int, int, int]:
    """A quantity, its group, and the least that will do. A negative quantity is to be below that instead."""
    match condition:
        case None:
            return Quantity.NONE, 0, 0
        case Fact():
            return Quantity[condition.name], 0, 1
        case Exists(cards):
            return _counted(cards), _group(cards), 1
        case Not(inner):
            quantity, group, least = _test(inner)
            return -quantity, group, least
        case Compare(value, relation, than):
            quantity, group = _quantity(value)
            below = relation in (Relation.LESS, Relation.AT_MOST)
            below |= relation is Relation.EQUAL and than == Amount()
            least = than.fixed + (relation in (Relation.MORE, Relation.AT_MOST) or than == Amount())
            return -quantity if below else quantity, group, RELATIVE if than.of else least
    return Quantity.SEVERAL, 0, 0


def _moment(moments: int) -> int:
    if moments & moments - 1:
        return EITHER_WINDOW if moments == WINDOWS else SEVERAL_MOMENTS if moments & ~LEAVING else LEAVES_PLAY
    return moments.bit_length()


def _price(price: tuple[Do, ...]) -> Price:
    match price:
        case ():
            return Price.NONE
        case (Do(Verb.SACRIFICE, Cards(Zone.THIS)),):
            return Price.ITSELF
        case (Do(Verb.SACRIFICE, cards),):
            one = cards.number == 1 or cards.single
            return (
                Price.ANY_NUMBER
                if cards.pick is Pick.UP_TO
                else Price.SEVERAL_CARDS
                if not one
                else Price.ONE_CARD
            )
        case (Do(Verb.REMOVE_TOKENS),):
            return Price.TOKENS
        case (Do(Verb.DAMAGE),):
            return Price.DAMAGE
    return Price.OTHER


def _duration(span: Span | None) -> Duration:
    if span is None:
        return Duration.NONE
    if span.tied or span.last >= ROUNDS:
        return Duration.WHILE_FACE_UP if span.tied else Duration.THE_HAND
    return {THIS_ROUND: Duration.THIS_ROUND, NEXT_ROUND: Duration.NEXT_ROUND}.get(
        span, Duration.SEVERAL_ROUNDS
    )


def _detail(do: Do) -> int:
    """As bits: the stats, or the kinds of damage with 8 for damage dealt, or the Domains."""
    if do.verb <= Verb.NO_LOSSES:
        return 1 << do.stat | (do.verb is Verb.SWAP) << do.detail
    return do.detail if do.verb in (Verb.ADD_DOMAINS, Verb.SET_DOMAINS) else do.stat | do.dealt << 3


def _row(clause: Clause, choice: Choice, condition: Condition | None, do: Do) -> EffectRow:
    target, amount = do.target, do.amount or Amount(do.target.number)
    return EffectRow(
        1 + do.verb,
        _moment(clause.moments),
        clause.scope + 3 * clause.limit,
        _group(clause.subject),
        _price(clause.price),
        choice,
        *_test(condition),
        ZONES.index(target.zone) + 16 * (1 + target.pick) * bool(target.number),
        _group(target),
        _detail(do),
        amount.times if amount.of else amount.fixed,
        *_quantity(amount.of),
        _duration(do.span),
    )


def _rows(clause: Clause) -> Iterator[EffectRow]:
    for part in clause.parts:
        asked = Choice.OPTION if len(part.options) > 1 else Choice.MAY if part.may else Choice.NONE
        choice = Choice(asked + 2 * (part.theirs and asked != Choice.NONE))
        for do in sum(part.options, ()):
            yield _row(clause, choice, part.condition or clause.only_if, do)
        for do in part.otherwise:
            yield _row(clause, Choice.NONE, part.condition and Not(part.condition), do)


def effect_rows(clauses: tuple[Clause, ...]) -> list[EffectRow]:
    """A row for each effect. Equal changes to several stats share one."""
    rows: list[EffectRow] = []
    for row in (row for clause in clauses for row in _rows(clause)):
        alike = rows and row.verb == 1 + Verb.CHANGE and row._replace(detail=rows[-1].detail) == rows[-1]
        if alike and not rows[-1].detail & row.detail and row.choice in (Choice.NONE, Choice.MAY):
            row = row._replace(detail=rows.pop().detail | row.detail)
        rows.append(row)
    return rows


@functools.lru_cache(maxsize=1024)
def _text(clauses: tuple[Clause, ...]) -> tuple[list[int], list[list[int]]]:
    rows = [[min(max(value, -LARGEST), LARGEST) for value in row] for row in effect_rows(clauses)]
    checksum = zlib.crc32(wording(clauses).encode()) if clauses else 0
    table = [*rows, *[[0] * EFFECT_VALUES] * EFFECT_ROWS][:EFFECT_ROWS]
    return [min(len(rows), LARGEST), checksum & LARGEST, checksum >> 7 & LARGEST], table


def described(stance: Stance) -> tuple[list[int], list[list[int]]]:
    """Its stats, its number of effects and a checksum of its text in two parts; and its first effects."""
    about, table = _text(abilities_of(stance.ability))
    return [*stance.stats, *about], table
