"""What the amounts and conditions of an ability are likely to come to, for its sketch."""

import math
from typing import NamedTuple

from biowild_env.constants import DOMAINS, Domain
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
from biowild_env.content.program import Step, program
from biowild_env.vocabulary import TALLIES, Code, Period, Scope, Tally, Verb, Whose

# For one player in one round. Damage is in Attacks.
_RATES = {Tally.DAMAGE: 0.7, Tally.HEALING: 0.3, Tally.SACRIFICES: 0.2, Tally.LOSSES: 0.1, Tally.TURNS: 0.2}
_SHARES = {Quality.ABILITY: 0.8, Quality.TOKENS: 0.2, Quality.KIN: 1 / DOMAINS, Quality.BEATS: 1 / DOMAINS}
# Terms whose value is the same before the reveal as after it, and is no secret.
_STEADY = {
    *(Code.NUMBER, Code.ITSELF, Code.FACE_UP, Code.PREVIOUS, Code.GONE, Code.DESTROYED, Code.SACRIFICED),
    *(Code.PLAYED, Code.ROUND, Code.ROUNDS_LEFT, Code.TALLY, Code.OF_DOMAIN, Code.KIN, Code.BETTER),
    *(Code.COUNT, Code.DOMAINS, Code.NOT, *(code for code in Code if code >= Code.AND)),
}


class Scene(NamedTuple):
    """All that is taken for granted about a card and the game."""

    domain: Domain
    own: tuple[float, ...]  # Its stats.
    usual: tuple[float, ...]  # The deck's mean stats.
    rounds: int
    round: int = 0  # Counted from 0.
    tokens: float = 2.0

    @property
    def left(self) -> int:
        return self.rounds - 1 - self.round

    def _share(self, cards: Cards, trait: Trait) -> float:
        if trait.quality is Quality.DOMAIN:
            own = cards.zone is Zone.THIS
            share = trait.value >> self.domain & 1 if own else trait.value.bit_count() / DOMAINS
        elif trait.quality is Quality.WITHIN:
            share = 0.2
        elif trait.quality is Quality.STAT and trait.relation is Relation.EQUAL:
            share = 0.1
        elif trait.quality.value >= Quality.HIGHEST.value:
            return 1.0
        else:
            share = _SHARES.get(trait.quality, 0.5)
        return 1 - share if trait.negated else share

    def share(self, cards: Cards) -> float:
        """Of the cards in their zone, those that have the traits."""
        return math.prod(self._share(cards, trait) for trait in cards.traits)

    def found(self, cards: Cards) -> float:
        """How many cards fit the words, before any are picked."""
        past = self.round
        each = {
            Zone.PREVIOUS: min(past, 1),
            Zone.NEXT: min(cards.depth, self.left),
            Zone.FACE_DOWN: self.left,
            Zone.FACE_UP: 1 + 0.7 * past,
            Zone.PLAYED: 1 + past,
            Zone.DESTROYED: 0.1 * past,
            Zone.SACRIFICED: 0.2 * past,
            Zone.GONE: 0.3 * past,
        }.get(cards.zone, 1)
        number = each * (2 if cards.whose is Whose.BOTH and not cards.single else 1)
        if cards.other and cards.zone in (Zone.FACE_UP, Zone.PLAYED) and cards.whose is not Whose.OPPOSING:
            number -= 1
        number *= self.share(cards)
        return min(number, 1) if cards.extreme else number

    def picked(self, cards: Cards) -> float:
        found = self.found(cards)
        return cards.number * self._any(cards, found / cards.number) if cards.number else found

    def _any(self, cards: Cards, found: float) -> float:
        return min(found, 1) if cards.single or not cards.traits else 1 - math.exp(-found)

    def value(self, value: Value) -> float:
        match value:
            case Gauge():
                known = {
                    Gauge.ROUND: self.round + 1,
                    Gauge.ROUNDS_PLAYED: self.round,
                    Gauge.ROUNDS_LEFT: self.left,
                    Gauge.THAT_MUCH: self.own[0],
                }
                return known.get(value, 1.5)
            case Tallied(tally, whose, period):
                rounds = {Period.SO_FAR: self.round, Period.LAST_ROUND: min(self.round, 1)}.get(period, 1)
                rate = _RATES.get(tally, 0.5) * (self.usual[0] if tally is Tally.DAMAGE else 1)
                return rate * rounds * (2 if whose is Whose.BOTH else 1)
            case Excess(one, other, either_way):
                gap = self.value(one) - self.value(other)
                return abs(gap) + 2 if either_way else max(gap, 0) + 1
            case Measured(Measure.STAT, cards, stat, _):
                return (self.own if cards.zone is Zone.THIS else self.usual)[stat] * self.found(cards)
            case Measured(Measure.TOKENS, _, _, _):
                return self.tokens
            case Measured(Measure.DOMAINS, cards, _, _):
                return float(DOMAINS * (1 - (1 - 1 / DOMAINS) ** self.found(cards)))
        return self.found(value.cards)

    def amount(self, amount: Amount | None) -> float:
        if amount is None or amount.of is None:
            return amount.fixed if amount else 0
        size = amount.fixed + amount.times * self.value(amount.of) / amount.per
        return max(min(size, amount.most), -amount.most) if amount.most else size

    def _comparison(self, compare: Compare) -> float:
        """Both sides are taken to scatter as counts do. The round is certain."""
        value, than = self.value(compare.value), self.amount(compare.than)
        certain = (
            compare.value in (Gauge.ROUND, Gauge.ROUNDS_PLAYED, Gauge.ROUNDS_LEFT) and compare.than.of is None
        )
        spread = 0.01 if certain else 0.1 + math.sqrt(abs(value) + abs(than) * bool(compare.than.of))

        def above(least: float) -> float:
            return (1 + math.erf((value - least) / (spread * math.sqrt(2)))) / 2

        reaches, exceeds = above(than - 0.5), above(than + 0.5)
        return {
            Relation.AT_LEAST: reaches,
            Relation.MORE: exceeds,
            Relation.AT_MOST: 1 - exceeds,
            Relation.LESS: 1 - reaches,
            Relation.EQUAL: reaches - exceeds,
        }[compare.relation]

    def chance(self, condition: Condition | None) -> float:
        match condition:
            case None:
                return 1.0
            case Fact.ODD_ROUND:
                return 1 - self.round % 2
            case Not(inner):
                return 1 - self.chance(inner)
            case AllOf(conditions):
                return math.prod(map(self.chance, conditions))
            case AnyOf(conditions):
                return 1 - math.prod(1 - self.chance(each) for each in conditions)
            case Exists(cards):
                return self._any(cards, self.found(cards))
            case Compare():
                return self._comparison(condition)
        return 0.5


def foreseeable(step: Step) -> bool:
    """Whether it is a bonus to its own card whose size is known before the reveal."""
    terms = step.guard + step.size
    stale = any(term.code is Code.TALLY and term.b // TALLIES == Period.THIS_ROUND for term in terms)
    own = step.verb is Verb.CHANGE and step.scope == Scope.FIGHTER and step.whose == Whose.ITSELF
    return own and not step.cards and not stale and all(term.code in _STEADY for term in terms)


def foreseen(clause: Clause, do: Do, domain: Domain) -> bool:
    alone = clause.but(parts=(clause.parts[0].but(options=((do,),)),))
    return any(map(foreseeable, program((alone,), domain).unfolded))
