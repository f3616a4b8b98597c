"""The numbers inside an ability: finding them, and changing them.

Each is a size. Its sign belongs to the wording, so a penalty stays a penalty, and no number reaches 0.
"""

import functools
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from biowild_env.constants import MAX_STAT, PLACES, ROUNDS, Stat
from biowild_env.content.abilities import Ability, abilities_of, parse_ability, phrase, shorthand_of
from biowild_env.content.language.lifting import lift
from biowild_env.content.language.syntax import (
    AllOf,
    Amount,
    AnyOf,
    Cards,
    Clause,
    Compare,
    Condition,
    Do,
    Excess,
    Exists,
    Gauge,
    Measure,
    Measured,
    Not,
    Part,
    Relation,
    Trait,
    Value,
    Zone,
)
from biowild_env.vocabulary import Verb, Whose

# Whether an effect is good for its target. One that is in neither set may be either.
_BOONS = {
    *(Verb.MULTIPLY, Verb.AT_LEAST, Verb.NO_LOSSES, Verb.DOMAIN_BONUS, Verb.MULTIPLY_DOMAIN_BONUS),
    *(Verb.FIRST, Verb.WIN_TIES, Verb.ATTACKS, Verb.ATTACK_AGAIN, Verb.ALWAYS_HIT, Verb.HIT_ON_TIE),
    *(Verb.UNPREVENTABLE, Verb.LESS_DAMAGE, Verb.HALVE_DAMAGE, Verb.CAP_DAMAGE, Verb.SHIELD, Verb.WARD),
    *(Verb.SACRIFICE_IN_ANSWER, Verb.WIN_DRAWS, Verb.NO_DESTROY, Verb.IMMUNE, Verb.HEAL),
}
_BANES = {
    *(Verb.HALVE, Verb.AT_MOST, Verb.NO_GAINS, Verb.NO_BOOSTS, Verb.NO_DOMAIN_BONUS, Verb.LAST),
    *(Verb.NO_ATTACK, Verb.NEVER_HIT, Verb.MORE_DAMAGE, Verb.MULTIPLY_DAMAGE, Verb.NO_HEALING),
    *(Verb.NO_TURNING, Verb.NO_SACRIFICE, Verb.BLANK, Verb.DAMAGE, Verb.SACRIFICE, Verb.DESTROY),
    *(Verb.TURN_DOWN, Verb.TAKE, Verb.GIVE, Verb.LOOK),
}
_FACTORS = (Verb.MULTIPLY, Verb.MULTIPLY_DOMAIN_BONUS, Verb.MULTIPLY_DAMAGE, Verb.ATTACKS)
_NAMES = {
    Verb.HEAL: "heal",
    Verb.ATTACKS: "attacks",
    Verb.ATTACK_AGAIN: "attacks",
    Verb.ADD_TOKENS: "tokens",
    Verb.REMOVE_TOKENS: "tokens",
}
_EASING = {Relation.AT_LEAST: -1, Relation.MORE: -1, Relation.AT_MOST: 1, Relation.LESS: 1, Relation.EQUAL: 0}


class Size(NamedTuple):
    """The fields of a `Number`, but for its item."""

    name: str
    value: int
    low: int
    high: int
    helps: int


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _side(cards: Cards) -> int:
    if cards.zone is Zone.THIS:
        return 1
    return 0 if cards.zone is Zone.THAT else {Whose.OWN: 1, Whose.OPPOSING: -1}.get(cards.whose, 0)


def _worth(do: Do) -> int:
    """1 if the effect is good for the card's holder, -1 if it is bad, and 0 if that depends."""
    if do.verb in (Verb.REVIVE, Verb.COPY):
        return 1
    if do.verb is Verb.CHANGE and do.amount:
        return _side(do.target) * _sign(_sign(do.amount.fixed) + _sign(do.amount.times))
    return _side(do.target) * ((do.verb in _BOONS) - (do.verb in _BANES)) * (-1 if do.dealt else 1)


def _slope(do: Do) -> int:
    """The same for a greater amount, its sign counted."""
    if do.verb <= Verb.AT_LEAST:
        return _side(do.target)
    return -_worth(do) if do.verb is Verb.CAP_DAMAGE else _worth(do)


def _agreed(worths: Iterable[int]) -> int:
    signs = set(worths) - {0}
    return signs.pop() if len(signs) == 1 else 0


def _part_worth(part: Part) -> int:
    """Of its condition holding."""
    return _agreed([*(_worth(do) for do in sum(part.options, ())), *(-_worth(do) for do in part.otherwise)])


class _Walk:
    """Lists the sizes in clauses, and puts in new ones. `gain` is the holder's from more of a node."""

    def __init__(self, changes: Mapping[str, int]) -> None:
        self.changes = changes
        self.found: list[Size] = []
        self._names: Counter[str] = Counter()

    def size(self, name: str, value: int, gain: int, low: int = 1, high: int = MAX_STAT) -> int:
        if abs(value) < low:
            return value
        self._names[name] += 1
        name += str(self._names[name]) * (self._names[name] > 1)
        self.found.append(Size(name, abs(value), low, max(high, abs(value)), gain * _sign(value)))
        return _sign(value) * self.changes.get(name, abs(value))

    def clause(self, clause: Clause) -> Clause:
        worth = _agreed(map(_worth, clause.effects))
        return clause.but(
            subject=clause.subject and self.cards(clause.subject, worth),
            price=tuple(self.effect(do, paid=True) for do in clause.price),
            parts=tuple(map(self.part, clause.parts)),
            only_if=clause.only_if and self.condition(clause.only_if, worth),
        )

    def part(self, part: Part) -> Part:
        return part.but(
            condition=part.condition and self.condition(part.condition, _part_worth(part)),
            options=tuple(tuple(map(self.effect, option)) for option in part.options),
            otherwise=tuple(map(self.effect, part.otherwise)),
        )

    def effect(self, do: Do, paid: bool = False) -> Do:
        """A price is the lighter for having more cards that could pay it."""
        worth = -1 if paid else _worth(do)
        slope = -1 if paid and do.verb is Verb.REMOVE_TOKENS else _slope(do)
        target = self.cards(do.target, 1 if paid and do.target.number else worth)
        if target.number < ROUNDS and do.verb is not Verb.SWAP_PLACES:
            target = target.but(number=self.size("cards", target.number, worth, 2, ROUNDS - 1))
        do = do.but(target=target)
        if do.amount and not (do.verb is Verb.REMOVE_TOKENS and do.amount.of):
            name = Stat(do.stat).name.lower() if do.verb <= Verb.NO_LOSSES else _NAMES.get(do.verb, "damage")
            name = "bonus" if do.verb is Verb.MULTIPLY_DOMAIN_BONUS else name
            limits = (2, ROUNDS) if do.verb in _FACTORS else (1, ROUNDS if name == "attacks" else MAX_STAT)
            do = do.but(amount=self.amount(name, do.amount, slope, *limits))
        if do.verb is Verb.LESS_DAMAGE:
            do = do.but(detail=self.size("minimum", do.detail, -worth))
        if do.span and do.span.last < ROUNDS:
            rounds = self.size("rounds", do.span.last - do.span.first + 1, worth, 2, ROUNDS - 1)
            do = do.but(span=do.span.but(last=do.span.first + rounds - 1))
        return do

    def amount(self, name: str, amount: Amount, gain: int, low: int = 1, high: int = MAX_STAT) -> Amount:
        if amount.of is None:
            return amount.but(fixed=self.size(name, amount.fixed, gain, low, high))
        growing = gain * _sign(amount.times)
        return amount.but(
            fixed=self.size(name, amount.fixed, gain),
            times=amount.times if name == "threshold" else self.size(name, amount.times, gain),
            of=self.value(amount.of, growing),
            per=self.size("per", amount.per, -growing, 2),
            most=self.size("maximum", amount.most, growing),
        )

    def value(self, value: Value, gain: int) -> Value:
        if isinstance(value, Measured):
            return value.but(cards=self.cards(value.cards, gain))
        if isinstance(value, Excess):
            gain *= not value.either_way
            return value.but(value=self.value(value.value, gain), over=self.value(value.over, -gain))
        return value

    def cards(self, cards: Cards, gain: int) -> Cards:
        return cards.but(traits=tuple(self.trait(trait, gain) for trait in cards.traits))

    def trait(self, trait: Trait, gain: int) -> Trait:
        if trait.than is None:
            return trait
        gain *= _EASING[trait.relation] * (-1 if trait.negated else 1)
        return trait.but(than=self.amount("threshold", trait.than, gain))

    def condition(self, condition: Condition, gain: int) -> Condition:
        match condition:
            case Not(inner):
                return Not(self.condition(inner, -gain))
            case AllOf(each) | AnyOf(each):
                return condition.but(conditions=tuple(self.condition(inner, gain) for inner in each))
            case Exists(cards):
                return Exists(self.cards(cards, gain))
            case Compare(value, relation, than):
                gain *= _EASING[relation]
                than = self.amount("threshold", than, gain, 1, _greatest(value))
                return Compare(self.value(value, -gain), relation, than)
        return condition


def _greatest(value: Value) -> int:
    if isinstance(value, Measured) and value.measure in (Measure.CARDS, Measure.DOMAINS):
        return (
            3 if value.measure is Measure.DOMAINS else PLACES if value.cards.whose is Whose.BOTH else ROUNDS
        )
    return ROUNDS if isinstance(value, Gauge) and value is not Gauge.THAT_MUCH else MAX_STAT


def _walked(ability: Ability, walk: _Walk) -> Ability:
    if (effects := shorthand_of(ability)) is None:
        return tuple(map(walk.clause, abilities_of(ability)))
    amounts = (walk.effect(lift((effect,))[0].effects[0]).amount or Amount() for effect in effects)
    return tuple(e._replace(amount=a.fixed or a.times) for e, a in zip(effects, amounts, strict=True))


@functools.lru_cache(maxsize=1024)
def sizes_in(ability: Ability) -> tuple[Size, ...]:
    walk = _Walk({})
    _walked(ability, walk)
    return tuple(walk.found)


def resized(ability: Ability, changes: Mapping[str, int]) -> Ability:
    """As its file would be read. `AbilityError` if the new sizes do not go together."""
    changed = _walked(ability, _Walk(changes))
    return ability if changed == ability else parse_ability(phrase(changed))
