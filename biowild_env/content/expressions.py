"""From the cards, amounts and conditions of a clause to the postfix terms that the rules evaluate."""

from typing import NamedTuple

from biowild_env.constants import ROUNDS
from biowild_env.content.language.syntax import (
    EXTREMES,
    AllOf,
    Amount,
    AnyOf,
    Cards,
    Compare,
    Condition,
    Excess,
    Exists,
    Fact,
    Gauge,
    Measure,
    Measured,
    Not,
    Quality,
    Relation,
    Tallied,
    Trait,
    Value,
    Zone,
)
from biowild_env.vocabulary import LAST_CARD, TALLIES, Code, Reading, Whose


class Term(NamedTuple):
    code: Code
    a: int = 0
    b: int = 0


Terms = tuple[Term, ...]


def op(code: Code, a: int = 0, b: int = 0) -> Terms:
    return (Term(code, a, b),)


def number(value: int) -> Terms:
    return op(Code.NUMBER, 0, value)


def _zone(cards: Cards) -> Terms:
    match cards.zone:
        case Zone.THIS:
            return op(Code.ITSELF)
        case Zone.PLAYER:
            return op(Code.FIGHTER, cards.whose)
        case Zone.NEXT:
            return op(Code.AHEAD, cards.whose, (1 << cards.depth) - 1)
        case Zone.FACE_DOWN:
            return op(Code.AHEAD, cards.whose, (1 << ROUNDS) - 1)
        case Zone.LAST:
            return op(Code.AHEAD, cards.whose, LAST_CARD)
        case Zone.ADJACENT:
            return op(Code.BESIDE, 0, 0b11) + op(Code.FACE_UP, Whose.BOTH) + op(Code.AND)
    return op(Code[cards.zone.name], cards.whose)


def _reading(cards: Cards, reading: Reading) -> Reading:
    """A fighter that has fallen has totals of 0. Any other card that has left is read as printed."""
    return Reading.TOTAL if reading is Reading.CURRENT and cards.zone is Zone.FIGHTER else reading


def _with_stat(cards: Cards, trait: Trait) -> Terms:
    assert trait.than
    zone, than = _zone(cards), amount_terms(trait.than)
    at_least = op(Code.STAT_AT_LEAST, trait.value, _reading(cards, trait.reading))
    reaching, passing = zone + than + at_least, zone + than + number(1) + op(Code.PLUS) + at_least
    return {
        Relation.AT_LEAST: reaching,
        Relation.MORE: passing,
        Relation.AT_MOST: zone + passing + op(Code.WITHOUT),
        Relation.LESS: zone + reaching + op(Code.WITHOUT),
        Relation.EQUAL: reaching + passing + op(Code.WITHOUT),
    }[trait.relation]


def _with_trait(cards: Cards, trait: Trait) -> Terms:
    """A set that has, of these cards, just those with the trait."""
    if trait.quality is Quality.STAT:
        return _with_stat(cards, trait)
    if trait.cards:
        codes = {Quality.KIN: Code.KIN, Quality.SAME_STANCE: Code.SAME_STANCE, Quality.BEATS: Code.BETTER}
        return cards_terms(trait.cards) + (op(codes[trait.quality]) if trait.quality in codes else ())
    codes = {
        Quality.DOMAIN: Code.OF_DOMAIN,
        Quality.STANCE: Code.IN_STANCE,
        Quality.ABILITY: Code.WITH_ABILITY,
        Quality.TOKENS: Code.WITH_TOKENS,
    }
    return _zone(cards) + op(codes[trait.quality], trait.value)


def cards_terms(cards: Cards) -> Terms:
    terms = _zone(cards)
    for index, trait in enumerate(cards.traits):
        if trait.quality in EXTREMES:
            continue
        if index == 0 and not trait.negated and not trait.cards:
            terms = _with_trait(cards, trait)
        else:
            terms += _with_trait(cards, trait) + op(Code.WITHOUT if trait.negated else Code.AND)
    if cards.other:
        terms += op(Code.ITSELF) + op(Code.WITHOUT)
    for trait in cards.traits:
        if trait.quality in EXTREMES:
            terms += op(Code[trait.quality.name], trait.value, trait.reading)
    return terms


def value_terms(value: Value) -> Terms:
    match value:
        case Gauge.ROUNDS_PLAYED:
            return op(Code.ROUND) + number(1) + op(Code.MINUS)
        case Gauge():
            return op(Code[value.name])
        case Tallied(tally, whose, period):
            return op(Code.TALLY, whose, period * TALLIES + tally)
        case Excess(one, other, either_way):
            left, right = value_terms(one), value_terms(other)
            least = right + left + op(Code.MINUS) if either_way else number(0)
            return left + right + op(Code.MINUS) + least + op(Code.MAX)
        case Measured(Measure.STAT, cards, stat, reading):
            summed = cards_terms(cards) + op(Code.STAT, stat, _reading(cards, reading))
            if cards.extreme:  # Cards that tie count once.
                summed += cards_terms(cards) + op(Code.COUNT) + number(1) + op(Code.MAX) + op(Code.DIVIDE)
            return summed
    codes = {Measure.CARDS: Code.COUNT, Measure.TOKENS: Code.TOKENS, Measure.DOMAINS: Code.DOMAINS}
    return cards_terms(value.cards) + op(codes[value.measure])


def amount_terms(amount: Amount) -> Terms:
    if amount.of is None:
        return number(amount.fixed)
    terms = value_terms(amount.of)
    if amount.per > 1:
        terms += (number(amount.per - 1) + op(Code.PLUS)) * amount.rounds_up
        terms += number(amount.per) + op(Code.DIVIDE)
    if amount.times != 1:
        terms += number(amount.times) + op(Code.TIMES)
    if amount.fixed:
        terms += number(amount.fixed) + op(Code.PLUS)
    if amount.most:
        terms += (
            number(amount.most) + op(Code.MIN) if amount.times > 0 else number(-amount.most) + op(Code.MAX)
        )
    return terms


def condition_terms(condition: Condition) -> Terms:
    """Its value is 0 or 1."""
    match condition:
        case Fact.FIRST | Fact.SECOND:
            return op(Code.FIRST, condition is Fact.SECOND)
        case Fact.DONE | Fact.HAS_ATTACKED:
            return op(Code[condition.name])
        case Fact.ODD_ROUND:
            return op(Code.ROUND) + number(1) + op(Code.AND)
        case Not(Exists(cards)):
            return cards_terms(cards) + op(Code.NOT)
        case Not(inner):
            return condition_terms(inner) + op(Code.NOT)
        case Exists(cards):
            return cards_terms(cards) + op(Code.NOT) + op(Code.NOT)
        case AllOf(conditions) | AnyOf(conditions):
            join = op(Code.AND if isinstance(condition, AllOf) else Code.OR)
            return sum(
                (condition_terms(each) + join for each in conditions[1:]), condition_terms(conditions[0])
            )
    assert isinstance(condition, Compare)
    left, right = value_terms(condition.value), amount_terms(condition.than)
    if condition.relation is Relation.EQUAL:
        return left + right + op(Code.EQUAL)
    both = left + right if condition.relation in (Relation.AT_LEAST, Relation.LESS) else right + left
    return both + op(Code.AT_LEAST) + op(Code.NOT) * (condition.relation in (Relation.MORE, Relation.LESS))


def guard_terms(condition: Condition | None) -> Terms:
    """A guard passes on any value but 0."""
    if condition is None:
        return ()
    return cards_terms(condition.cards) if isinstance(condition, Exists) else condition_terms(condition)
