"""One tree for each meaning, and a look at every face-down card that it asks about."""

from typing import Any

from biowild_env.content.language.drafts import Played
from biowild_env.content.language.phrases.conditions import both, either, negated
from biowild_env.content.language.syntax import (
    HIDDEN,
    NEXT_ROUND,
    AbilityError,
    AllOf,
    AnyOf,
    Cards,
    Compare,
    Do,
    Excess,
    Exists,
    Fact,
    Gauge,
    Measure,
    Measured,
    Not,
    Part,
    Quality,
    Zone,
    find,
    rewrite,
)
from biowild_env.vocabulary import Scope, Verb, Whose


def tidied(tree: Any, scope: Scope) -> Any:
    """In normal form, with nothing of a draft left."""

    def in_own_round(node: Any) -> Any:
        if isinstance(node, Compare) and node.value is Gauge.ROUND:
            return node.but(value=Excess(Gauge.ROUND, Gauge.AGE))
        if isinstance(node, Compare):
            raise AbilityError("give the round in which this card was played by its number")
        return node

    def tidy(node: Any) -> Any:
        match node:
            case Played(condition):
                if scope is not Scope.FIGHTER and Fact.ODD_ROUND in find(condition, Fact):
                    raise AbilityError("give the round in which this card was played by its number")
                return condition if scope is Scope.FIGHTER else rewrite(condition, in_own_round)
            case Cards(Zone.THAT):
                return node.but(whose=Whose.BOTH)
            case Not(inner):
                return negated(inner)
            case AllOf(conditions):
                return both(*conditions)
            case AnyOf(conditions):
                return either(*conditions)
        return node

    return rewrite(tree, tidy)


def leaving_out(condition: Any, known: Any) -> Any:
    conditions = condition.conditions if isinstance(condition, AllOf) else (condition,)
    return both(*(each for each in conditions if each != known))


def hidden_reads(*nodes: Any) -> list[Cards]:
    """The face-down cards that must be shown before these can be worked out. Who holds which is no secret."""
    read = [each.cards for each in find(nodes, Exists)]
    read += [
        each.cards for each in find(nodes, Measured) if each.measure is not Measure.CARDS or each.cards.traits
    ]
    read += [trait.cards for cards in read for trait in cards.traits if trait.cards and trait.cards.single]
    stats = {each.cards for each in find(nodes, Measured) if each.measure is Measure.STAT}
    return [
        cards.but(traits=())
        for cards in read
        if cards.zone in HIDDEN
        and (
            cards.zone is not Zone.FACE_DOWN
            or cards in stats
            or any(trait.quality is not Quality.DOMAIN for trait in cards.traits)
        )
    ]


def needs_a_step(node: Any) -> bool:
    """Whether it needs a step before it."""
    gauges = {Gauge.THAT_MUCH, Gauge.THAT_MANY} & set(find(node, Gauge))
    return (
        bool(gauges) or Fact.DONE in find(node, Fact) or any(c.zone is Zone.THAT for c in find(node, Cards))
    )


def waits_for_next(part: Part) -> Part:
    """ "If your next creature is Air, it gets +1" needs no look at it."""
    asked = part.condition
    if not isinstance(asked, Exists) or asked.cards.zone is not Zone.NEXT or not asked.cards.single:
        return part
    fighter, (trait,) = Cards(Zone.FIGHTER, asked.cards.whose), asked.cards.traits
    alike = all(do.target == fighter and do.span == NEXT_ROUND for do in part.effects)
    if not alike or part.may or part.options[1:] or trait.cards or (trait.than and trait.than.of):
        return part
    branches = (trait, part.options[0]), (trait.but(negated=not trait.negated), part.otherwise)
    return Part((tuple(do.but(target=fighter.having(each)) for each, effects in branches for do in effects),))


def with_looks(parts: list[Part]) -> list[Part]:
    """A face-down card that an ability asks about is shown first, so that no outcome betrays a secret."""
    shown: set[Cards] = set()
    result = []
    secret = False  # Whether `THAT` is a face-down card that has not been shown.
    for part in parts:
        asks = [
            part.condition,
            *(do.amount for do in part.effects),
            *(do.target.traits for do in part.effects),
        ]
        looked = {do.target for do in part.effects if do.verb is Verb.LOOK and not do.target.number}
        needed = [cards for cards in hidden_reads(part.condition) if cards not in shown]
        needed += [cards for cards in hidden_reads(*asks[1:]) if cards not in shown | looked]
        for do in (None, *part.effects):
            reading = part.condition if do is None else do.amount
            if secret and any(cards.zone is Zone.THAT for cards in find(reading, Cards)):
                raise AbilityError("a face-down card must be revealed before an ability can ask about it")
            if do and do.verb >= Verb.SACRIFICE and do.target.zone is not Zone.THAT:
                secret = do.target.zone in HIDDEN and do.verb is not Verb.LOOK
            secret &= not (do and do.verb is Verb.LOOK)
        if needed and needs_a_step(asks):
            raise AbilityError("a face-down card must be revealed before an ability can ask about it")
        result += [Part((tuple(Do(Verb.LOOK, cards) for cards in dict.fromkeys(needed)),))] * bool(needed)
        result.append(part)
        shown |= {*needed, *looked}
    return result


def follows_on(part: Part) -> bool:
    return Fact.DONE in find(part.condition, Fact)


def _plain(part: Part) -> bool:
    return not (part.condition or part.may or part.options[1:])


def merged_parts(parts: list[Part]) -> tuple[Part, ...]:
    merged: list[Part] = []
    for part in parts:
        if merged and _plain(part) and _plain(merged[-1]):
            merged[-1] = Part((merged[-1].effects + part.effects,))
        else:
            merged.append(part)
    return tuple(merged)
