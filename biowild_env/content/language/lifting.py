"""Between the shorthand's effects and clauses. Whatever the shorthand can say is kept in that form."""

from collections.abc import Iterator
from itertools import groupby, product

from biowild_env.constants import ANY_DOMAIN, MAX_EFFECTS, MAX_STAT, Domain, Primitive, Side, Stat, Trigger
from biowild_env.constants import Condition as When
from biowild_env.content.language.shorthand import BOOSTS, Effect, nonsense
from biowild_env.content.language.syntax import (
    NEXT_ROUND,
    OPPONENT,
    OPPOSING_FIGHTER,
    OWN_FIGHTER,
    THIS,
    THIS_ROUND,
    YOU,
    Amount,
    Cards,
    Clause,
    Condition,
    Do,
    Exists,
    Fact,
    Measure,
    Measured,
    Part,
    Quality,
    Trait,
    Zone,
)
from biowild_env.vocabulary import Moment, Scope, Verb, Whose

_SELF = (Do(Verb.SACRIFICE, THIS),)
_OTHER = (Do(Verb.SACRIFICE, Cards(Zone.FACE_UP, Whose.OWN, other=True, number=1)),)
HEADS = {
    Trigger.FIGHTING: Clause(()),
    Trigger.BOOST: Clause((), Scope.FACE_UP),
    Trigger.NEXT_ROUND: Clause((), Scope.NEXT_ROUND),
    Trigger.ON_REVEAL: Clause((), Scope.FIGHTER, 1 << Moment.REVEAL, THIS),
    Trigger.ON_HIT: Clause((), Scope.FIGHTER, 1 << Moment.HIT, THIS),
    Trigger.ON_BLOCK: Clause((), Scope.FIGHTER, 1 << Moment.BLOCK, THIS),
    Trigger.SACRIFICE_SELF: Clause((), Scope.FACE_UP, 1 << Moment.OWN_TURN, price=_SELF),
    Trigger.SACRIFICE_OTHER: Clause((), Scope.FACE_UP, 1 << Moment.OWN_TURN, price=_OTHER),
    Trigger.ANSWER_SELF: Clause((), Scope.FACE_UP, 1 << Moment.ANSWER, price=_SELF),
    Trigger.ANSWER_OTHER: Clause((), Scope.FACE_UP, 1 << Moment.ANSWER, price=_OTHER),
}
_TRIGGERS = {head: trigger for trigger, head in HEADS.items()}
_ANY_OPPOSING = Cards(Zone.FACE_UP, Whose.OPPOSING, number=1)
SUPPORT = Trait(Quality.WITHIN, negated=True, cards=Cards(Zone.FIGHTER))
_DESTROYED = {
    Primitive.DESTROY_FIGHTER: OPPOSING_FIGHTER,
    Primitive.DESTROY_CARD: _ANY_OPPOSING,
    Primitive.DESTROY_SUPPORT: _ANY_OPPOSING.having(SUPPORT),
}
_PRIMITIVES = {
    Verb.CHANGE: (Primitive.CHANGE, Primitive.CHANGE_NEXT_ROUND),
    Verb.DAMAGE: (Primitive.DAMAGE,),
    Verb.HEAL: (Primitive.HEAL,),
    Verb.FLIP: (Primitive.FLIP,),
    Verb.DESTROY: tuple(_DESTROYED),
}


def _of_domain(cards: Cards, domain: int) -> Cards:
    return cards if domain == ANY_DOMAIN else cards.having(Trait(Quality.DOMAIN, 1 << domain))


def _counted(condition: When, domain: int) -> Measured:
    whose = Whose(condition - When.PER_OWN)
    return Measured(Measure.CARDS, _of_domain(Cards(Zone.FACE_UP, whose, whose != Whose.OPPOSING), domain))


def _condition(condition: When, domain: int) -> Condition | None:
    if condition is When.AGAINST:
        return Exists(_of_domain(OPPOSING_FIGHTER, domain))
    return {When.WHEN_FIRST: Fact.FIRST, When.WHEN_SECOND: Fact.SECOND}.get(condition)


def _do(effect: Effect) -> Do:
    amount = Amount(effect.amount)
    if effect.condition >= When.PER_OWN:
        amount = Amount(times=effect.amount, of=_counted(effect.condition, effect.domain))
    own = THIS if HEADS[effect.trigger].scope is Scope.FIGHTER else OWN_FIGHTER
    fighter = OPPOSING_FIGHTER if effect.side else own
    if effect.trigger in BOOSTS:
        fighter = fighter.but(other=effect.trigger is Trigger.BOOST and not effect.side)
        return Do(Verb.CHANGE, _of_domain(fighter, effect.domain), amount, effect.stat)
    if effect.primitive is Primitive.CHANGE:
        span = None if effect.trigger is Trigger.FIGHTING else THIS_ROUND
        return Do(Verb.CHANGE, fighter, amount, effect.stat, span=span)
    if effect.primitive is Primitive.CHANGE_NEXT_ROUND:
        return Do(Verb.CHANGE, Cards(Zone.FIGHTER, Whose(effect.side)), amount, effect.stat, span=NEXT_ROUND)
    if effect.primitive is Primitive.DAMAGE:
        return Do(Verb.DAMAGE, OPPONENT, amount)
    if effect.primitive is Primitive.HEAL:
        return Do(Verb.HEAL, YOU, amount)
    if effect.primitive is Primitive.FLIP:
        return Do(Verb.FLIP, fighter)
    return Do(Verb.DESTROY, _DESTROYED[effect.primitive])


def lift(effects: tuple[Effect, ...]) -> tuple[Clause, ...]:
    """Neighbours that share a trigger are one clause, and those that share a condition too are one part."""
    clauses = []
    for trigger, group in groupby(effects, lambda effect: effect.trigger):
        alike = groupby(group, lambda effect: _condition(effect.condition, effect.domain))
        parts = [Part((tuple(map(_do, same)),), condition) for condition, same in alike]
        if trigger >= Trigger.ON_REVEAL:
            clauses.append(HEADS[trigger].but(parts=tuple(parts)))
        else:
            clauses += [HEADS[trigger].but(parts=(part,)) for part in parts]
    return tuple(clauses)


def trigger_of(clause: Clause) -> Trigger | None:
    return _TRIGGERS.get(clause.but(parts=()))


def _candidates(trigger: Trigger, condition: Condition | None, do: Do) -> Iterator[Effect]:
    size = do.amount.fixed or do.amount.times if do.amount else 0
    if abs(size) > MAX_STAT or (do.amount and not size):
        return
    counts = do.amount is not None and do.amount.of is not None
    whens = list(When)[When.PER_OWN :] if counts else list(When)[: When.PER_OWN]
    for when, domain in product(whens, (ANY_DOMAIN, *Domain)):
        named = when is When.AGAINST or counts or trigger in BOOSTS
        if (domain != ANY_DOMAIN and not named) or (when is When.AGAINST and domain == ANY_DOMAIN):
            continue
        if _condition(when, domain) == condition:
            side = Side(do.target.whose is Whose.OPPOSING and do.verb is not Verb.DAMAGE)
            for primitive in _PRIMITIVES[do.verb]:
                yield Effect(trigger, primitive, side, Stat(do.stat), size, when, domain)


def as_effect(trigger: Trigger, condition: Condition | None, do: Do) -> Effect | None:
    """The effect that says just this, if there is one."""
    if do.verb not in _PRIMITIVES:
        return None
    return next((effect for effect in _candidates(trigger, condition, do) if _do(effect) == do), None)


def lower(clauses: tuple[Clause, ...]) -> tuple[Effect, ...] | None:
    """The same ability in shorthand, if it can be said so."""
    effects = []
    for clause in clauses:
        if (trigger := trigger_of(clause)) is None:
            return None
        for part in clause.parts:
            if part.may or part.otherwise or len(part.options) > 1:
                return None
            for do in part.effects:
                effect = as_effect(trigger, part.condition, do)
                if effect is None or nonsense(effect, effect.domain if trigger in BOOSTS else ANY_DOMAIN):
                    return None
                effects.append(effect)
    return tuple(effects) if len(effects) <= MAX_EFFECTS else None
