"""The phrases that say when, and for how long. Each function is an alias of the grammar."""

from typing import Any

from biowild_env.constants import ROUNDS
from biowild_env.content.language.drafts import IMPLIED, Bound, Deeds, Head, Kind, Mark, Order, Parts
from biowild_env.content.language.phrases.conditions import CONDITIONS, FACE_UP, both, compared
from biowild_env.content.language.phrases.history import won
from biowild_env.content.language.syntax import (
    FOR_GOOD,
    NEXT_ROUND,
    OPPOSING_FIGHTER,
    THIS,
    THIS_ROUND,
    AbilityError,
    Amount,
    Cards,
    Compare,
    Exists,
    Gauge,
    Relation,
    Span,
    Zone,
    rewrite,
)
from biowild_env.vocabulary import Limit, Moment, Period, Scope, Whose

_A_ROUND_LATER = Compare(Gauge.AGE, Relation.EQUAL, Amount(1))
NEXT_ROUND_START = Head(1 << Moment.ROUND_START, None, Scope.FACE_UP, _A_ROUND_LATER)
CONSTANTS = {
    "this_round": THIS_ROUND,
    "next_round": NEXT_ROUND,
    "two_rounds": Span(0, 1),
    "for_good": FOR_GOOD,
    "from_next_round": Span(1, ROUNDS),
    "on_reveal": Head(1 << Moment.REVEAL, THIS),
    "this_round_start": Head(1 << Moment.REVEAL, THIS),
    "this_round_end": Head(1 << Moment.ROUND_END, None, Scope.FIGHTER),
    "next_round_start": NEXT_ROUND_START,
    "next_round_end": NEXT_ROUND_START.but(moments=1 << Moment.ROUND_END),
    "game_end": Head(1 << Moment.GAME_END, None, Scope.FACE_UP),
    "after_attacking": Head(1 << Moment.AFTER_ATTACK, IMPLIED),
    "when_attacking": Head(1 << Moment.ATTACK, IMPLIED),
    "when_defending": Head(1 << Moment.ATTACKED, IMPLIED),
    "counterattacks": Head(1 << Moment.ATTACK, condition=Order(IMPLIED, False)),  # type: ignore[arg-type]
    "has_made_attack": Head(1 << Moment.AFTER_ATTACK),
    "when_destroyed": Head(1 << Moment.DESTROYED, THIS),
    "when_sacrificed": Head(1 << Moment.SACRIFICED, THIS),
    "misses": Head(1 << Moment.MISS),
    "blocks": Head(1 << Moment.BLOCK),
    "attacked": Head(1 << Moment.ATTACKED),
    "is_hit": Head(1 << Moment.STRUCK),
    "heals": Head(1 << Moment.HEALED),
    "is_destroyed": Head(1 << Moment.DESTROYED),
    "is_sacrificed": Head(1 << Moment.SACRIFICED),
    "is_turned_down": Head(1 << Moment.TURNED_DOWN),
    "leaves": Head(1 << Moment.DESTROYED | 1 << Moment.SACRIFICED | 1 << Moment.TURNED_DOWN),
    "is_flipped": Head(1 << Moment.FLIPPED),
    "survives": Head(1 << Moment.ROUND_END, condition=Exists(IMPLIED.having(FACE_UP))),
}
# Damage is dealt to players; when a creature is said to deal or take it, an attack is meant.
_DEALS, _TAKES = 1 << 30, 1 << 29
_FOR_PLAYERS = 1 << Moment.DAMAGED | 1 << Moment.HEALED


def _rounds(parts: Parts) -> int:
    if not 0 < (rounds := parts.get(1)) <= ROUNDS:
        raise AbilityError(f"a number of rounds must be from 1 to {ROUNDS}")
    return rounds


def for_rounds(parts: Parts) -> Span:
    return Span(0, _rounds(parts) - 1)


def next_rounds(parts: Parts) -> Span:
    return Span(1, _rounds(parts))


def _in_round(parts: Parts) -> Any:
    number = parts.one(int)
    return Compare(Gauge.ROUND, Relation.EQUAL, Amount(_rounds(parts))) if number is not None else None


def each_round_start(parts: Parts) -> Head:
    return Head(1 << Moment.ROUND_START, None, Scope.FACE_UP, _in_round(parts))


def each_round(parts: Parts) -> Head:
    return Head(1 << Moment.ROUND_END, None, Scope.FACE_UP, both(_in_round(parts), parts.one(*CONDITIONS)))


def turn_time(parts: Parts) -> Head:
    scope = Scope.FIGHTER if THIS in parts else Scope.FACE_UP
    return Head(1 << parts.the(Moment), Cards(Zone.PLAYER, parts.get(Whose.OWN)), scope)


def timed_trigger(parts: Parts) -> Head:
    if head := parts.one(Head):
        return head
    moment = parts.the(Moment)
    return Head(1 << moment, None, Scope.FACE_UP if moment is Moment.GAME_END else Scope.FIGHTER)


bare_time = timed_trigger


def own_event(parts: Parts) -> Head:
    return Head(1 << parts.the(Moment), THIS)


def before_attacking(parts: Parts) -> Head:
    return _about(parts.get(IMPLIED), Head(1 << Moment.ATTACK))


def revealed(parts: Parts) -> Head:
    return Head(1 << Moment.REVEAL, Cards(Zone.IMPLIED, Whose.OWN) if parts.all(Whose) else None)


def _object(moment: Moment, parts: Parts) -> Head:
    return Head(1 << moment, parts.get(Cards(Zone.FACE_UP, number=1)))


def reveals(parts: Parts) -> Head:
    return _object(Moment.REVEAL, parts)


def sacrifices(parts: Parts) -> Head:
    return _object(Moment.SACRIFICED, parts)


def loses(parts: Parts) -> Head:
    return _object(Moment.DESTROYED, parts)


def flips(parts: Parts) -> Head:
    return _object(Moment.FLIPPED, parts)


def _aimed(moments: int, parts: Parts) -> Head:
    """An attack, with what it is aimed at and how much it does."""
    kind, bound = parts.one(Kind), parts.one(Bound)
    if bound and bound.relation is Relation.AT_MOST and bound.than == Amount(0) and moments == _DEALS:
        return Head(1 << Moment.MISS)
    sized = compared(Gauge.THAT_MUCH, bound) if bound and bound.than != Amount(1) else None
    if bound and bound.than == Amount(0):
        raise AbilityError("taking no damage is not something that happens. Say in which round")
    if Mark.BY_ATTACK in parts:
        moments = 1 << (Moment.HIT if moments == _DEALS else Moment.STRUCK)
    if kind and (kind.cards.zone is not Zone.IMPLIED or kind.cards.extreme):
        raise AbilityError("only a fighter is attacked")
    meets = OPPOSING_FIGHTER.having(*kind.cards.traits) if kind else parts.one(Cards)
    return Head(moments, condition=sized, meets=meets if meets and meets.zone is Zone.FIGHTER else None)


def attacks(parts: Parts) -> Head:
    return _aimed(1 << Moment.ATTACK, parts)


def hits(parts: Parts) -> Head:
    return _aimed(1 << Moment.HIT, parts)


def deals(parts: Parts) -> Head:
    return _aimed(_DEALS, parts)


def takes(parts: Parts) -> Head:
    return _aimed(_TAKES, parts)


def wins_round(parts: Parts) -> Head:
    now = rewrite(
        won(parts), lambda node: node.but(period=Period.THIS_ROUND) if isinstance(node, Deeds) else node
    )
    return Head(1 << Moment.ROUND_END, condition=now)


def _acting(subject: Cards, event: Head) -> Head:
    def named(node: Any) -> Any:
        if isinstance(node, (Deeds, Order)) and node.actor == IMPLIED:
            return node.but(actor=subject)
        return Exists(subject.having(FACE_UP)) if node == Exists(IMPLIED.having(FACE_UP)) else node

    return event.but(condition=rewrite(event.condition, named))


def _about(subject: Cards, event: Head) -> Head:
    """An event with its subject. What a player does to a card is told as what happens to the card."""
    event, moments = _acting(subject, event), event.moments
    player = subject.zone in (Zone.PLAYER, Zone.THEY)
    whose = Whose.OPPOSING if subject.zone is Zone.THEY else subject.whose
    if event.subject and event.subject.zone is Zone.IMPLIED:
        return event.but(subject=subject.but(whose=Whose.OWN))
    if event.subject:
        if not player and subject != IMPLIED:
            raise AbilityError("it is players who do that, and not creatures")
        cards = event.subject
        mine = cards.zone not in (Zone.FACE_UP, Zone.FIGHTER)
        if not mine and cards.whose not in (whose, Whose.BOTH) and subject != IMPLIED:
            raise AbilityError("a player does that only to their own cards")
        return event.but(subject=cards if mine else cards.but(whose=whose if player else Whose.OWN))
    if moments == 1 << Moment.ROUND_END:
        return event.but(scope=Scope.FIGHTER if subject.single else Scope.FACE_UP)
    if moments in (_DEALS, _TAKES) and not player:
        moments = 1 << (Moment.HIT if moments == _DEALS else Moment.STRUCK)
    elif moments in (_DEALS, _TAKES):
        flipped = moments == _DEALS and whose is not Whose.BOTH
        moments, whose = 1 << Moment.DAMAGED, Whose(whose ^ flipped)
    if moments & _FOR_PLAYERS:
        if not player and subject != IMPLIED:
            raise AbilityError("it is players who heal, and not creatures")
        return event.but(moments=moments, subject=Cards(Zone.PLAYER, whose if player else Whose.OWN))
    return event.but(moments=moments, subject=Cards(Zone.FACE_UP, whose) if player else subject)


def happening(parts: Parts) -> Head:
    first, *others = (_about(parts.get(IMPLIED), event) for event in parts.all(Head))
    if any(other.but(moments=first.moments) != first for other in others):
        raise AbilityError("those events need an ability each")
    head = first.but(moments=first.moments | sum({other.moments for other in others}))
    head = head.but(they=parts.get(IMPLIED).zone is Zone.THEY)
    return head.but(scope=Scope.FIGHTER) if Mark.FIGHTING in parts else head


def attack_fails(parts: Parts) -> Head:
    return _about(parts.the(Cards), Head(1 << Moment.BLOCK))


def after(parts: Parts) -> Head:
    head = parts.the(Head)
    if head.moments >> Moment.ATTACKED & 1:
        return head.but(moments=head.moments ^ 1 << Moment.ATTACKED | 1 << Moment.STRUCK | 1 << Moment.BLOCK)
    if head.moments >> Moment.ATTACK & 1:
        return head.but(moments=head.moments ^ 1 << Moment.ATTACK | 1 << Moment.AFTER_ATTACK)
    return head


def when(parts: Parts) -> Head:
    return parts.the(Head).but(whenever=parts.typed != "when")


def if_happens(parts: Parts) -> Head:
    return parts.the(Head).but(iffy=True)


def first_time(parts: Parts) -> Head:
    return parts.the(Head).but(limit=parts.get(Limit.GAME))
