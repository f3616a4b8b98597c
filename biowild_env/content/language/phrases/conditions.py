"""The phrases that say whether. Each function is an alias of the grammar."""

from typing import Any

from biowild_env.constants import DOMAINS, Stat
from biowild_env.content.language.drafts import (
    IMPLIED,
    Bound,
    Deed,
    If,
    Kind,
    Mark,
    Order,
    Parts,
    Played,
    Whichever,
)
from biowild_env.content.language.phrases.amounts import VALUES, count_value, counting, whole
from biowild_env.content.language.phrases.nouns import placed, stat_trait, strict, within
from biowild_env.content.language.syntax import (
    OPPOSING_FIGHTER,
    OWN_FIGHTER,
    THIS,
    AbilityError,
    AllOf,
    Amount,
    AnyOf,
    Cards,
    Compare,
    Condition,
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
    Zone,
    find,
)
from biowild_env.vocabulary import Period, Reading, Tally, Whose

CONDITIONS: tuple[Any, ...] = (Compare, Exists, Fact, Not, AllOf, AnyOf, Order, Played)
FACE_UP = Trait(Quality.WITHIN, cards=Cards(Zone.FACE_UP))
SOME = Bound(Relation.AT_LEAST, Amount(1))
NONE = Bound(Relation.AT_MOST, Amount(0))
_OPPOSITES = {
    Relation.AT_LEAST: Relation.LESS,
    Relation.LESS: Relation.AT_LEAST,
    Relation.AT_MOST: Relation.MORE,
    Relation.MORE: Relation.AT_MOST,
}
CONSTANTS = {
    "not_done": Not(Fact.DONE),
    "even_round": Not(Fact.ODD_ROUND),
    "first_round": Compare(Gauge.ROUND, Relation.EQUAL, Amount(1)),
    "second_round": Compare(Gauge.ROUND, Relation.EQUAL, Amount(2)),
    "this_is_face_up": Exists(THIS.having(FACE_UP)),
    "this_fights": Exists(THIS.having(Trait(Quality.WITHIN, cards=Cards(Zone.FIGHTER)))),
    "mirror_domain": Exists(OPPOSING_FIGHTER.having(Trait(Quality.KIN, cards=OWN_FIGHTER))),
    "mirror_stance": Exists(OPPOSING_FIGHTER.having(Trait(Quality.SAME_STANCE, cards=OWN_FIGHTER))),
}


def compared(value: Any, bound: Bound) -> Condition:
    """In normal form: a question about one card is a trait, and so is whether there is any."""
    if isinstance(value, Measured) and value.measure is Measure.STAT:
        trait = stat_trait(value.stat, value.reading, bound)
        if value.cards.single or value.cards.zone is Zone.THEY:
            return Exists(value.cards.having(trait))
        bound = Bound(trait.relation, trait.than)
    if bound.than is None:
        raise AbilityError("it does not say what that is compared with")
    relation, than = strict(bound.relation, bound.than.but(fixed=bound.than.fixed + bound.margin))
    if relation is Relation.EQUAL and than == Amount(0):
        relation = Relation.AT_MOST
    if isinstance(value, Measured) and value.measure is Measure.CARDS and not value.cards.single:
        if Bound(relation, than) == SOME:
            return Exists(value.cards)
        if Bound(relation, than) == NONE:
            return Not(Exists(value.cards))
    return Compare(value, relation, than)


def negated(condition: Any) -> Any:
    match condition:
        case Not(inner):
            return inner
        case Order():
            return condition.but(first=not condition.first)
        case Fact.FIRST | Fact.SECOND:
            return Fact.SECOND if condition is Fact.FIRST else Fact.FIRST
        case Compare(value, relation, than) if relation in _OPPOSITES:
            return compared(value, Bound(_OPPOSITES[relation], than))
        case Exists(cards) if (
            cards.single and cards.zone in (Zone.THIS, Zone.FIGHTER) and len(cards.traits) == 1
        ):
            return Exists(cards.but(traits=(cards.traits[0].but(negated=not cards.traits[0].negated),)))
        case AllOf(conditions):
            return either(*map(negated, conditions))
        case AnyOf(conditions):
            return both(*map(negated, conditions))
    return Not(condition)


def both(*conditions: Any) -> Any:
    """None stands for no condition."""
    nested = (each.conditions if isinstance(each, AllOf) else (each,) for each in conditions if each)
    flat = tuple(dict.fromkeys(each for group in nested for each in group))
    return AllOf(flat) if len(flat) > 1 else next(iter(flat), None)


def either(*conditions: Any) -> Any:
    if any(isinstance(each, AllOf) for each in conditions):
        raise AbilityError("it mixes 'and' with 'or'. Give each case a sentence of its own")
    nested = (each.conditions if isinstance(each, AnyOf) else (each,) for each in conditions)
    flat = tuple(dict.fromkeys(each for group in nested for each in group))
    return AnyOf(flat) if len(flat) > 1 else flat[0]


def all_of(parts: Parts) -> Any:
    return both(*parts.all(*CONDITIONS))


def any_of(parts: Parts) -> Any:
    return either(*parts.all(*CONDITIONS))


def negation(parts: Parts) -> Any:
    return negated(parts.the(*CONDITIONS))


def negated_if(parts: Parts, condition: Any) -> Any:
    return negated(condition) if "not" in parts else condition


def condition(parts: Parts) -> If:
    if "once" in parts and parts.words[1] not in ("you", "opponent"):
        raise AbilityError("'once' is understood of what a player has done")
    return parts.one(If) or If(
        parts.the(*CONDITIONS), lasting="while" in parts or "when" in parts or "once" in parts
    )


def against(parts: Parts) -> If:
    kind = parts.one(Kind) or Kind(IMPLIED.having(*parts.all(Trait)), None, True)
    if (
        kind.whose is Whose.OWN
        or kind.cards.zone not in (Zone.IMPLIED, Zone.FIGHTER)
        or not kind.cards.traits
    ):
        raise AbilityError("it does not say which opposing creatures it is against")
    if kind.cards.extreme or kind.cards.other:
        raise AbilityError("there is only one opposing creature in a round")
    tests = (Exists(OPPOSING_FIGHTER.having(trait)) for trait in kind.cards.traits)
    return If(both(*tests), against=True, lasting=True)


def faces(parts: Parts) -> Any:
    if parts.the(Cards).whose is Whose.OPPOSING:
        raise AbilityError("say what your own creature is instead")
    return against(parts).condition


def _has(cards: Cards, trait: Trait) -> Any:
    if cards.zone is Zone.PLAYER:
        cards = cards.but(zone=Zone.FIGHTER)
    if cards.single or cards.zone is Zone.THEY:
        return both(*(Exists(cards.but(traits=(each,))) for each in (*cards.traits, trait)))
    if cards.zone is Zone.FIGHTER and IMPLIED in find(trait, Cards):
        raise AbilityError("it does not say what the fighters are compared with")
    if cards.number and not cards.extreme:
        matching = Measured(Measure.CARDS, whole(cards.but(number=0)).having(trait))
        return compared(matching, Bound(Relation.AT_LEAST, Amount(cards.number)))
    if cards.extreme:
        raise AbilityError("the highest or lowest of some cards can be picked or measured, but not tested")
    return Not(Exists(cards.having(trait.but(negated=not trait.negated))))


def is_so(parts: Parts) -> Any:
    if Mark.EVERY_DOMAIN in parts:
        raise AbilityError("a creature has one Domain. Join the Domains with 'or'")
    return _has(parts.get(IMPLIED), parts.the(Trait))


fighter_is_so = this_is_so = is_so


def is_not_so(parts: Parts) -> Any:
    trait = parts.the(Trait)
    return _has(parts.the(Cards), trait.but(negated=not trait.negated))


def played_before(parts: Parts) -> Any:
    kind = parts.the(Kind)
    if kind.cards.but(traits=()) != IMPLIED or not kind.cards.traits or kind.cards.extreme:
        raise AbilityError("it does not say what the previous creature was")
    previous = Cards(Zone.PREVIOUS, _side(parts.the(Cards)))
    return both(*(Exists(previous.having(trait)) for trait in kind.cards.traits))


def has_left(parts: Parts) -> Any:
    """A fighter that is out of play has left in this round."""
    cards = parts.the(Cards)
    if "round" in parts and cards.zone not in (Zone.THIS, Zone.FIGHTER, Zone.IT):
        raise AbilityError("only of a fighter is it known in which round it left")
    if not cards.single:
        raise AbilityError("count those cards instead")
    return (is_not_so if "not" in parts else is_so)(Parts((cards, within(parts))))


def outpaces(parts: Parts) -> Any:
    trait, by = parts.the(Trait), parts.the(Bound)
    relation, margin = strict(by.relation, by.than or Amount())
    if relation is not Relation.AT_LEAST or trait.than is None:
        raise AbilityError("a lead is given as 'N or more'")
    faster = trait.relation is Relation.MORE
    than = trait.than.but(fixed=margin.fixed if faster else -margin.fixed)
    return _has(parts.get(IMPLIED), trait.but(relation=relation if faster else Relation.AT_MOST, than=than))


def whichever(parts: Parts) -> Whichever:
    """Nobody is meant while the players are level."""
    quality = parts.one(Quality)
    relation = parts.get(Relation.MORE if quality is Quality.HIGHEST else Relation.LESS)
    if parts.all(Bound) or relation is Relation.EQUAL or parts.one(Deed) is Deed.TAKEN_BY_YOU:
        raise AbilityError("give each player's case a sentence of its own")
    if parts.all(Kind, *VALUES):
        values = [_held(parts, whose) for whose in (Whose.OWN, Whose.OPPOSING)]
    else:
        deed = parts.get(Deed.TAKEN if "damage" in parts else Deed.DEALT)
        tally = Tally.HEALING if deed is Deed.HEALED else Tally.DAMAGE
        values = [
            Tallied(tally, Whose(side ^ (deed is Deed.TAKEN)), parts.get(Period.SO_FAR)) for side in (0, 1)
        ]
    return Whichever(
        tuple(Compare(one, relation, Amount(times=1, of=other)) for one, other in (values, values[::-1]))
    )


def survived(parts: Parts) -> Any:
    return _has(parts.the(Cards), within(Parts((Zone.FACE_UP,))))


def mirror_stat(parts: Parts) -> Exists:
    bound = Bound(Relation.EQUAL, like=OWN_FIGHTER)
    return Exists(OPPOSING_FIGHTER.having(stat_trait(parts.the(Stat), parts.get(Reading.CURRENT), bound)))


def compare(parts: Parts) -> Condition:
    bound = parts.the(Bound)
    return compared(parts.the(*VALUES), bound.but(relation=Relation.EQUAL) if bound.bare else bound)


def _side(player: Cards) -> Whose:
    if player.zone is Zone.THEY:
        return Whose.OPPOSING
    if player.whose is Whose.BOTH:
        raise AbilityError("ask that of one player at a time")
    return player.whose


def _held(parts: Parts, whose: Whose) -> Any:
    if kind := parts.one(Kind):
        return counting(kind, whose)
    value = parts.the(*VALUES)
    if isinstance(value, Measured) and value.measure is Measure.DOMAINS:
        return value.but(cards=value.cards.but(whose=whose))
    if isinstance(value, Measured) and value.cards.whose in (whose, Whose.BOTH) and whose is Whose.OWN:
        return value
    raise AbilityError("that is not something that a player has")


def _enough(parts: Parts) -> Bound:
    bound = parts.get(SOME)
    if bound.bare and bound.than == Amount(1):
        raise AbilityError("'one' may be exactly one or at least one. Say which")
    return bound


def possesses(parts: Parts) -> Any:
    whose, kind = _side(parts.the(Cards)), parts.one(Kind)
    if kind and kind.every_domain and not parts.all(Bound):
        named, *others = kind.cards.traits
        each = (named.but(value=1 << domain) for domain in range(DOMAINS) if named.value >> domain & 1)
        cards = placed(kind, whose)
        return negated_if(parts, both(*(Exists(cards.but(traits=(trait, *others))) for trait in each)))
    if kind and kind.cards.extreme:
        raise AbilityError("the highest or lowest of some cards can be picked or measured, but not tested")
    return negated_if(parts, compared(_held(parts, whose), _enough(parts)))


def possesses_another(parts: Parts) -> Any:
    cards = placed(parts.the(Kind), _side(parts.the(Cards)))
    return negated_if(parts, Exists(whole(cards.but(other=cards.whose is not Whose.OPPOSING))))


def possesses_each(parts: Parts) -> Any:
    return both(*(Exists(whole(placed(kind, _side(parts.the(Cards))))) for kind in parts.all(Kind)))


def possesses_only(parts: Parts) -> Any:
    cards = placed(parts.the(Kind), _side(parts.the(Cards)))
    if len(cards.traits) != 1 or cards.extreme:
        raise AbilityError("'only' needs one thing that the cards have in common")
    return _has(cards.but(traits=()), cards.traits[0])


def every_domain_held(parts: Parts) -> Compare:
    if not set(parts.all(int)) <= {1, DOMAINS}:
        raise AbilityError(f"there are {DOMAINS} Domains, and one card of each is asked for")
    cards = placed(parts.get(Kind(IMPLIED, None, True)), _side(parts.the(Cards)))
    return Compare(Measured(Measure.DOMAINS, whole(cards)), Relation.AT_LEAST, Amount(DOMAINS))


def two_sides(players: list[Cards]) -> tuple[Whose, Whose]:
    one, other = map(_side, players)
    if one is other:
        raise AbilityError("a player is compared with themselves")
    return one, other


def outnumbers(parts: Parts) -> Compare:
    one, other = two_sides(parts.all(Cards))
    return Compare(_held(parts, one), parts.the(Relation), Amount(times=1, of=_held(parts, other)))


def more_of_kind(parts: Parts) -> Compare:
    one, other = (counting(kind, _side(parts.the(Cards))) for kind in parts.all(Kind))
    return Compare(one, parts.the(Relation), Amount(times=1, of=other))


def has_most(parts: Parts) -> Compare:
    relation = Relation.MORE if parts.the(Quality) is Quality.HIGHEST else Relation.LESS
    whose = _side(parts.the(Cards))
    return Compare(_held(parts, whose), relation, Amount(times=1, of=_held(parts, Whose(not whose))))


def has_damage(parts: Parts) -> Condition:
    """The damage that a player has is what they have taken."""
    return compared(Tallied(Tally.DAMAGE, Whose(not _side(parts.the(Cards))), Period.SO_FAR), _enough(parts))


def more_damaged(parts: Parts) -> Compare:
    one, other = (Tallied(Tally.DAMAGE, side, Period.SO_FAR) for side in two_sides(parts.all(Cards)))
    return Compare(other, parts.the(Relation), Amount(times=1, of=one))


def has_tokens(parts: Parts) -> Any:
    cards, bound = whole(parts.the(Cards)), parts.the(Bound)
    if bound in (SOME, NONE):
        return _has(cards, Trait(Quality.TOKENS, negated=bound == NONE))
    return compared(Measured(Measure.TOKENS, cards), bound)


def there_are(parts: Parts) -> Condition:
    if zone := parts.one(Zone):
        kind = parts.the(Kind)
        if kind.cards.zone not in (zone, Zone.IMPLIED):
            raise AbilityError("no card is in both of those places")
        return compared(counting(kind.but(cards=kind.cards.but(zone=zone), in_play=True)), _enough(parts))
    kinds = (part.but(in_play=True) if isinstance(part, Kind) else part for part in parts)
    return compared(count_value(Parts(kinds)), _enough(parts))


def there_is_another(parts: Parts) -> Exists:
    cards = placed(parts.the(Kind))
    return Exists(whole(cards.but(zone=parts.the(Zone), other=cards.whose is not Whose.OPPOSING)))


def is_alone(parts: Parts) -> Not:
    if parts.the(Whose) is not Whose.OWN:
        raise AbilityError("this card is yours")
    return Not(Exists(whole(placed(parts.the(Kind), Whose.OWN).but(other=True))))
