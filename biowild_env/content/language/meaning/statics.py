"""Effects that simply hold, and need nothing to set them off."""

from collections.abc import Iterator
from typing import Any

from biowild_env.content.language.drafts import Head
from biowild_env.content.language.meaning.binding import HARMING, Settled
from biowild_env.content.language.meaning.normal_form import hidden_reads, leaving_out, needs_a_step, tidied
from biowild_env.content.language.meaning.pieces import Draft, Piece
from biowild_env.content.language.meaning.references import facing, side_of
from biowild_env.content.language.phrases.conditions import FACE_UP, both
from biowild_env.content.language.syntax import (
    ALL_HARM,
    ATTACKS,
    NEXT_ROUND,
    OWN_FIGHTER,
    THIS,
    THIS_ROUND,
    AbilityError,
    Amount,
    Cards,
    Clause,
    Do,
    Exists,
    Fact,
    Part,
    Zone,
    find,
    races,
)
from biowild_env.vocabulary import Moment, Scope, Verb, Whose

_HURT = 1 << Moment.HIT | 1 << Moment.STRUCK | 1 << Moment.DAMAGED
STILL_FACE_UP = Exists(THIS.having(FACE_UP))


def can_hold(each: Settled, piece: Piece, presence: Scope | None) -> bool:
    do = each.do
    spans = (None, THIS_ROUND, NEXT_ROUND) if presence is Scope.FACE_UP else (None, THIS_ROUND)
    turning = do.verb in (Verb.NO_TURNING, Verb.MUST_TURN)
    if turning and (do.span or (each.scope if presence is None else presence) is not Scope.FACE_UP):
        return False
    once = not do.lasts or do.verb in (Verb.SHIELD, Verb.WARD) or do.span not in spans
    chosen = piece.may or len(piece.options) > 1
    return not (once or chosen or needs_a_step((do, piece.condition)) or hidden_reads(do, piece.condition))


def _scope(each: Settled, draft: Draft) -> Scope:
    do = each.do
    if do.target == THIS and do.verb < Verb.NO_DESTROY:
        return Scope.FIGHTER
    if do.span == NEXT_ROUND:
        return Scope.NEXT_ROUND
    if draft.presence is not None:
        return draft.presence
    if draft.each_round:
        return Scope.FACE_UP
    return Scope.FIGHTER if do.span or draft.context.fighting else each.scope


def with_target(each: Settled, own: Cards) -> Do:
    """With `own` for a target that its sentence leaves out."""
    if each.do.target.zone is not Zone.IMPLIED:
        return each.do
    return each.do.but(target=own)


def static_clauses(draft: Draft, condition: Any, effects: list[Settled]) -> Iterator[Clause]:
    condition = leaving_out(condition, STILL_FACE_UP)
    scoped: dict[Scope, list[Do]] = {}
    for each in effects:
        scope = _scope(each, draft)
        do = with_target(
            each, THIS if scope is Scope.FIGHTER or each.do.verb >= Verb.NO_DESTROY else OWN_FIGHTER
        )
        if scope is Scope.FIGHTER and do.target == OWN_FIGHTER:
            do = do.but(target=THIS)
        if races(do := do.but(span=None)) and {Fact.FIRST, Fact.SECOND} & set(find(condition, Fact)):
            raise AbilityError("Speed decides who is first, so it cannot depend on that")
        check_reach(do, scope is Scope.FIGHTER)
        scoped.setdefault(scope, []).append(do)
    for scope, same in scoped.items():
        yield tidied(Clause((Part((tuple(same),), condition),), scope), scope)


def check_reach(do: Do, own_round: bool) -> None:
    target = do.target
    if own_round and target.zone is Zone.FIGHTER and target.whose is Whose.OWN and target.other:
        raise AbilityError("this card is your only fighter in its round, so that would do nothing")


def at_the_blow(draft: Draft, head: Head) -> Iterator[Clause]:
    """ "When this hits, it deals double damage" is about that hit, and so holds beforehand."""
    if head.moments & ~_HURT or head.subject is None or head.moments & head.moments - 1:
        return
    deals = head.moments == 1 << Moment.HIT
    hurt = facing(head.subject).whose if deals else side_of(head.subject)
    for piece in draft.pieces:
        for effects in (*piece.options, piece.otherwise):
            for each in [e for e in effects if e.do.verb in HARMING and e.do.span in (None, THIS_ROUND)]:
                do = each.do
                if do.verb is Verb.MORE_DAMAGE and hurt is not Whose.BOTH:
                    extra = Do(Verb.DAMAGE, Cards(Zone.PLAYER, hurt), do.amount)
                    effects[effects.index(each)] = Settled(extra)
                elif do.span is None:
                    condition = both(head.condition, piece.condition)
                    plain = not (
                        piece.may or piece.otherwise or draft.paid or draft.limit or piece.options[1:]
                    )
                    if not plain or needs_a_step((condition, do.amount)):
                        raise AbilityError("the damage has been dealt by then. Say 'when you are attacked'")
                    effects.remove(each)
                    yield from static_clauses(draft, condition, [_beforehand(do, head, deals)])


def _beforehand(do: Do, head: Head, deals: bool) -> Settled:
    assert head.subject is not None and head.scope is not None
    target = head.subject.but(zone=Zone.FIGHTER) if head.subject.zone is Zone.FACE_UP else head.subject
    if do.verb is Verb.WARD:
        do = do.but(verb=Verb.CAP_DAMAGE, amount=Amount(0))
    verb = Verb.LESS_DAMAGE if do.verb is Verb.SHIELD else do.verb
    harms = ALL_HARM if target.zone is Zone.PLAYER else ATTACKS
    return Settled(do.but(verb=verb, target=target, dealt=deals, stat=harms), head.scope)
