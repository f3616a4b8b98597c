"""The conditions on the round, and on what has happened. Each function is an alias of the grammar."""

from typing import Any

from biowild_env.constants import ROUNDS
from biowild_env.content.language.drafts import (
    IMPLIED,
    Bound,
    Deed,
    Deeds,
    Kind,
    Mark,
    Order,
    Parts,
    Played,
)
from biowild_env.content.language.phrases.amounts import VALUES, counting
from biowild_env.content.language.phrases.conditions import (
    CONDITIONS,
    NONE,
    SOME,
    both,
    compared,
    either,
    negated,
    negated_if,
    two_sides,
)
from biowild_env.content.language.phrases.nouns import strict
from biowild_env.content.language.syntax import (
    YOU,
    AbilityError,
    Amount,
    Cards,
    Compare,
    Condition,
    Fact,
    Gauge,
    Relation,
    Tallied,
    Zone,
)
from biowild_env.vocabulary import Period, Tally, Whose


def _round(number: int, relation: Relation = Relation.EQUAL) -> Compare:
    if not 0 < number <= ROUNDS:
        raise AbilityError(f"the rounds are numbered from 1 to {ROUNDS}")
    return Compare(Gauge.ROUND, relation, Amount(number))


def one_round(parts: Parts) -> Compare:
    return _round(parts.the(int))


def listed_rounds(parts: Parts) -> Any:
    return either(*map(_round, parts.all(int)))


def round_range(parts: Parts) -> Any:
    first, last = parts.all(int)
    if first > last:
        raise AbilityError("the range of rounds runs backwards")
    return both(_round(first, Relation.AT_LEAST) if first != 1 else None, _round(last, Relation.AT_MOST))


def from_round(parts: Parts) -> Compare:
    return _round(parts.the(int), Relation.AT_LEAST)


def after_round(parts: Parts) -> Compare:
    return _round(parts.the(int) + 1, Relation.AT_LEAST)


def before_round(parts: Parts) -> Compare:
    return _round(parts.the(int) - 1, Relation.AT_MOST)


def first_rounds(parts: Parts) -> Compare:
    return _round(parts.the(int), Relation.AT_MOST)


def last_rounds(parts: Parts) -> Compare:
    _round(parts.get(1))
    return Compare(Gauge.ROUNDS_LEFT, Relation.AT_MOST, Amount(parts.get(1) - 1))


def timed(parts: Parts) -> Played:
    return Played(parts.the(*CONDITIONS))


def parity(parts: Parts) -> Any:
    if parts.the(*VALUES) is not Gauge.ROUND:
        raise AbilityError("only the round's number can be asked to be odd or even")
    return parts.the(*CONDITIONS)


def in_order(parts: Parts) -> Any:
    order = Order(parts.get(IMPLIED), parts.the(Fact) is Fact.FIRST, parts.one(Period))
    return negated_if(parts, order)


def _lead(actor: Cards, relation: Relation, period: Period | None, margin: int = 0) -> Compare:
    dealt = Deeds(Tally.DAMAGE, actor, period=period)
    than = Amount(margin, 1, dealt.but(suffered=True))  # type: ignore[arg-type]
    return Compare(dealt, relation, than)  # type: ignore[arg-type]


def standing(parts: Parts) -> Any:
    actor, relation, by = parts.get(YOU), parts.the(Relation), parts.one(Bound)
    if by is None:
        return negated_if(parts, _lead(actor, relation, Period.SO_FAR))
    at_least, margin = strict(by.relation, by.than or Amount())
    if at_least is not Relation.AT_LEAST:
        raise AbilityError("a lead is given as 'N or more'")
    if relation is Relation.MORE:
        return negated_if(parts, _lead(actor, Relation.AT_LEAST, Period.SO_FAR, margin.fixed))
    return negated_if(parts, _lead(actor, Relation.AT_MOST, Period.SO_FAR, -margin.fixed))


def level(parts: Parts) -> Compare:
    return _lead(YOU, Relation.EQUAL, Period.SO_FAR)


def has_attacked(parts: Parts) -> Any:
    return negated_if(parts, Fact.HAS_ATTACKED)


def _deed(tally: Tally, parts: Parts, suffered: bool = False) -> Condition:
    return compared(Deeds(tally, suffered=suffered), parts.get(SOME))


def took(parts: Parts) -> Condition:
    return _deed(Tally.DAMAGE, parts, suffered=True)


def dealt(parts: Parts) -> Condition:
    return _deed(Tally.DAMAGE, parts)


def healed(parts: Parts) -> Condition:
    return _deed(Tally.HEALING, parts)


def _any_card(parts: Parts) -> None:
    if (kind := parts.one(Kind)) and (kind.cards != IMPLIED or kind.period is not None):
        raise AbilityError("past Sacrifices and losses are counted whatever the card was")


def sacrificed(parts: Parts) -> Condition:
    _any_card(parts)
    return _deed(Tally.SACRIFICES, parts)


def lost(parts: Parts) -> Condition:
    _any_card(parts)
    return _deed(Tally.LOSSES, parts)


def blocked(parts: Parts) -> Condition:
    return _deed(Tally.BLOCKS, parts)


def was_hit(parts: Parts) -> Condition:
    return _deed(Tally.DAMAGE if "damaged" in parts else Tally.HITS, parts, suffered=True)


def landed(parts: Parts) -> Condition:
    if parts.typed != "hit":
        raise AbilityError("an ability cannot set up a later one. To look back, say 'has hit this round'")
    return _deed(Tally.HITS, parts)


def missed(parts: Parts) -> Condition:
    return _deed(Tally.BLOCKS, parts, suffered=True)


def turned(parts: Parts) -> Condition:
    """A Stance that is changed just before the reveal counts for the round that follows."""
    own_round = parts.all(Cards) or "before" in parts
    return compared(Deeds(Tally.TURNS, period=Period.THIS_ROUND if own_round else None), SOME)


def won(parts: Parts) -> Compare:
    return _lead(IMPLIED, Relation.LESS if Mark.OTHER in parts else Relation.MORE, None)


def _of(actor: Cards, deed: Compare, parts: Parts) -> Compare:
    def done_by(deeds: Any) -> Any:
        period = parts.one(Period)
        return deeds.but(
            actor=actor, period=deeds.period if period is None else period, perfect="have" in parts
        )

    than = deed.than.but(of=done_by(deed.than.of)) if deed.than.of else deed.than
    value = done_by(deed.value)
    # All that a creature deals or takes, it does in an attack.
    whether = Bound(deed.relation, deed.than) in (SOME, NONE)
    if value.tally is Tally.DAMAGE and whether and actor.zone not in (Zone.PLAYER, Zone.THEY):
        value = value.but(tally=Tally.HITS)
    return deed.but(value=value, than=than)


def did(parts: Parts) -> Any:
    if parts.words[0] in ("both", "players") or parts.words[:2] == ("you", "and"):
        raise AbilityError("ask that of one player at a time")
    asked = negated_if(parts, _of(parts.the(Cards), parts.the(Compare), parts))
    if parts.the(Cards).zone is Zone.PREVIOUS and getattr(asked, "relation", None) in (
        Relation.AT_MOST,
        Relation.LESS,
    ):
        return both(_round(2, Relation.AT_LEAST), asked)  # In round 1 there is no such creature.
    return asked


def neither_did(parts: Parts) -> Any:
    return negated(_of(Cards(Zone.PLAYER if "nobody" in parts else Zone.FIGHTER), parts.the(Compare), parts))


def no_damage(parts: Parts) -> Condition:
    return compared(Tallied(Tally.DAMAGE, Whose.BOTH, parts.the(Period)), NONE)


def outdid(parts: Parts) -> Compare:
    actor, other = parts.all(Cards)
    if actor.zone is Zone.PLAYER:
        two_sides([actor, other])
    deed, period = parts.the(Deed), parts.one(Period)
    tally = Tally.HEALING if deed is Deed.HEALED else Tally.DAMAGE
    own = Deeds(tally, actor, deed is Deed.TAKEN, period, "have" in parts)
    than = Amount(times=1, of=own.but(suffered=not own.suffered))  # type: ignore[arg-type]
    return Compare(own, parts.the(Relation), than)  # type: ignore[arg-type]


def departed(parts: Parts) -> Condition:
    kind = parts.the(Kind)
    if kind.cards.zone not in (Zone.IMPLIED, Zone.FACE_UP):
        raise AbilityError("no card is in both of those places")
    kind = kind.but(cards=kind.cards.but(zone=parts.the(Zone)), period=parts.one(Period))
    if kind.period is None and "have" not in parts:
        raise AbilityError("it does not say when. Add 'this round', 'last round' or 'this game'")
    return compared(counting(kind), parts.the(Bound))
