"""From a draft to its clauses: whether each holds, fires or is used, and when."""

from collections.abc import Iterator
from typing import Any

from biowild_env.constants import Domain
from biowild_env.content.language.drafts import CHOSEN, Head, Window
from biowild_env.content.language.meaning.binding import Settled
from biowild_env.content.language.meaning.normal_form import (
    follows_on,
    hidden_reads,
    leaving_out,
    merged_parts,
    tidied,
    waits_for_next,
    with_looks,
)
from biowild_env.content.language.meaning.pieces import OWN_TURN, Draft, Piece
from biowild_env.content.language.meaning.references import side_of
from biowild_env.content.language.meaning.statics import (
    STILL_FACE_UP,
    at_the_blow,
    can_hold,
    check_reach,
    static_clauses,
    with_target,
)
from biowild_env.content.language.phrases.conditions import both, negated
from biowild_env.content.language.syntax import (
    FOR_GOOD,
    HIDDEN,
    NEXT_ROUND,
    OPPONENT,
    OUT_OF_PLAY,
    OWN_FIGHTER,
    THIS,
    THIS_ROUND,
    AbilityError,
    Cards,
    Clause,
    Compare,
    Do,
    Exists,
    Fact,
    Measure,
    Measured,
    Not,
    Part,
    Quality,
    Relation,
    Tallied,
    Trait,
    Zone,
    find,
    races,
    rewrite,
)
from biowild_env.vocabulary import LEAVING, Limit, Moment, Period, Pick, Scope, Tally, Verb, Whose

_REVEAL = Head(1 << Moment.REVEAL, THIS, Scope.FIGHTER)
_ROUND_END = Head(1 << Moment.ROUND_END, None, Scope.FIGHTER)
_EARLY = 1 << Moment.REVEAL | 1 << Moment.ROUND_START
_OVER = 1 << Moment.ROUND_END | 1 << Moment.GAME_END
_ATTACKING = 1 << Moment.ATTACK | 1 << Moment.HIT | 1 << Moment.MISS | 1 << Moment.AFTER_ATTACK
_PRICES = (
    Verb.SACRIFICE,
    Verb.DAMAGE,
    Verb.REMOVE_TOKENS,
    Verb.TURN_DOWN,
    Verb.DESTROY,
    Verb.FLIP,
    Verb.NO_ATTACK,
)
_SELF_SACRIFICE = Do(Verb.SACRIFICE, THIS)


def _varies(condition: Any) -> bool:
    """Whether it may come true at some time after the reveal."""
    fighters = (Zone.THIS, Zone.FIGHTER, Zone.PREVIOUS)
    others = any(cards.zone not in fighters for cards in find(condition, Cards))
    tokens = any(each.measure is Measure.TOKENS for each in find(condition, Measured))
    return others or tokens or any(each.period is not Period.LAST_ROUND for each in find(condition, Tallied))


def _by_default(draft: Draft) -> Iterator[Clause]:
    """With no trigger or price: what can hold holds, and the rest happens at the reveal."""
    happening: list[Piece] = []
    for piece in draft.pieces:
        rest = Piece(piece.condition, piece.may, piece.theirs, [[] for _ in piece.options], [], piece.lasting)
        failing = negated(piece.condition) if piece.otherwise else None
        branches = [(piece.condition, *pair) for pair in zip(piece.options, rest.options, strict=True)]
        for condition, effects, left in (*branches, (failing, piece.otherwise, rest.otherwise)):
            left += [each for each in effects if not can_hold(each, piece, draft.presence)]
            yield from static_clauses(draft, condition, [each for each in effects if each not in left])
        if rest.otherwise and not rest.options[0]:
            rest = Piece(failing, options=[rest.otherwise])
        happening += [rest] * bool(rest.effects)
    if not happening:
        return
    steps = [each.do for piece in happening for each in piece.effects]
    if _SELF_SACRIFICE in steps and not (happening[0].condition or draft.each_round):
        raise AbilityError(
            "it does not say when this card is Sacrificed, or what for. Write 'Sacrifice: ...'"
        )
    if draft.each_round and all(do.lasts or do.verb is Verb.LOOK for do in steps):
        later = Head(1 << Moment.ROUND_START, None, Scope.FACE_UP)
        yield from (_fired(draft, head, happening) for head in (_REVEAL, later))
    elif draft.each_round:
        yield _fired(draft, _ROUND_END.but(scope=Scope.FACE_UP), happening)
    elif draft.presence in (Scope.FACE_UP, Scope.NEXT_ROUND):
        raise AbilityError("it does not say when that happens. Add, say, 'at the end of each round'")
    elif any(piece.lasting and _varies(piece.condition) for piece in happening):
        raise AbilityError(
            "it does not say when that is checked. Start with, say, 'At the end of each round'"
        )
    else:
        asked = find(happening[0].condition, Tallied)
        looks_back = any(each.period is Period.THIS_ROUND and each.tally is not Tally.TURNS for each in asked)
        survives = any(each == STILL_FACE_UP for each in find(happening[0].condition, Exists))
        if happening[0].may and happening[0].effects[0].do.verb is Verb.NO_ATTACK:
            yield _fired(draft, OWN_TURN, happening)
            return
        yield _fired(draft, _ROUND_END if looks_back or survives else _REVEAL, happening)


def _timed(each: Settled, draft: Draft, clause: Clause) -> Do:
    """An effect of an ability that fires, with its target and its duration."""
    gone = _SELF_SACRIFICE in clause.price or (clause.subject == THIS and not clause.moments & ~LEAVING)
    on_card = each.do.verb >= Verb.NO_DESTROY and not gone and clause.scope is Scope.FIGHTER
    do = with_target(each, THIS if on_card else OWN_FIGHTER)
    if do.lasts and do.span is None:
        turning = do.verb in (Verb.NO_TURNING, Verb.MUST_TURN)
        recurs = clause.moments & 1 << Moment.ROUND_START
        for_good = each.vague and not recurs and draft.context.doubt.either()
        do = do.but(span=NEXT_ROUND if turning else FOR_GOOD if for_good else THIS_ROUND)
    now = not do.lasts or do.span == THIS_ROUND
    if now and clause.scope is Scope.FIGHTER and do.target == OWN_FIGHTER:
        do = do.but(target=THIS)
    if gone and do.target == THIS and do.verb not in (Verb.REVIVE, Verb.REMOVE_TOKENS):
        raise AbilityError("this card has left play by then. Say 'your fighter' or 'your next creature'")
    if do.span == THIS_ROUND and do.lasts:
        check_reach(do, clause.scope is Scope.FIGHTER)
        if races(do) and clause.moments & ~_EARLY:
            raise AbilityError(
                "initiative is already fixed by then, so Speed can matter only in the next round"
            )
        if not clause.moments & ~_OVER:
            raise AbilityError("the round is over by then, so that can matter only in the next round")
    if do.verb is Verb.GIVE and do.target == THIS and clause.scope is Scope.FIGHTER:
        raise AbilityError("a fighter cannot change hands while it fights")
    return do


def _finished(draft: Draft, clause: Clause, pieces: list[Piece]) -> Clause:
    parts = []
    for piece in (piece for piece in pieces if piece.effects or piece.options[1:]):
        options = tuple(tuple(_timed(each, draft, clause) for each in option) for option in piece.options)
        otherwise = tuple(_timed(each, draft, clause) for each in piece.otherwise)
        part = Part(
            options, piece.condition, piece.may, otherwise, piece.theirs and (piece.may or bool(options[1:]))
        )
        if piece.lasting and any(do.lasts and do.span and do.span.last for do in part.effects):
            raise AbilityError("an effect for later rounds cannot check that then. Say 'if' to check it now")
        if not all(options):
            raise AbilityError("players always know their own cards, so looking at them does nothing")
        parts.append(waits_for_next(part))
    if not parts:
        raise AbilityError("players always know their own cards, so looking at them does nothing")
    if not clause.moments & LEAVING and not clause.price and not parts[0].otherwise:
        parts[0] = parts[0].but(condition=leaving_out(parts[0].condition, STILL_FACE_UP))
    if Fact.DONE in find(parts[0].condition, Fact):
        raise AbilityError("there is no 'may' or coin before it for it to ask about")
    if hidden_reads(clause.only_if, clause.subject and clause.subject.traits, clause.price):
        raise AbilityError("a face-down card must be revealed before an ability can ask about it")
    first, *rest = merged_parts(with_looks(parts))
    if clause.only_if and not clause.used and not first.otherwise and all(map(follows_on, rest)):
        first, clause = first.but(condition=both(clause.only_if, first.condition)), clause.but(only_if=None)
    return tidied(clause.but(parts=(first, *rest)), clause.scope)  # type: ignore[no-any-return]


def _fired(draft: Draft, head: Head, pieces: list[Piece]) -> Clause:
    assert head.scope is not None
    scope = draft.presence if draft.presence is not None and head.subject != THIS else head.scope
    if draft.presence is Scope.FIGHTER:
        scope = Scope.FIGHTER
    if scope is Scope.NEXT_ROUND or (scope is Scope.FIGHTER and head.moments == 1 << Moment.ROUND_START):
        raise AbilityError("it says two different things about when it works")
    only_if = leaving_out(both(head.condition, draft.only_if), STILL_FACE_UP)
    again = head.moments & _ATTACKING and any(
        e.do.verb is Verb.ATTACK_AGAIN for p in pieces for e in p.effects
    )
    limit = Limit.ROUND if again and not draft.limit else draft.limit
    return _finished(draft, Clause((), scope, head.moments, head.subject, (), only_if, limit), pieces)


def _price(pieces: list[Piece]) -> tuple[Do, ...]:
    price = []
    for each in (each for piece in pieces for each in piece.effects):
        do = with_target(each, OWN_FIGHTER)
        mine = side_of(do.target) is Whose.OWN and do.target.pick is not Pick.OPPONENT
        if (
            do.verb not in _PRICES
            or not mine
            or do.span not in (None, THIS_ROUND)
            or do.target.zone in HIDDEN
        ):
            raise AbilityError(
                "a price is something that you give up: cards, tokens, an attack, or damage taken"
            )
        price.append(do.but(span=THIS_ROUND) if do.lasts else do)
    return tuple(sorted(price, key=lambda do: do.verb is not Verb.SACRIFICE))


def _used(draft: Draft, window: Window, only_if: Any) -> Clause:
    paid, pieces = draft.pieces[: draft.paid], draft.pieces[draft.paid :]
    if any(piece.options[1:] or piece.otherwise or piece.theirs for piece in paid):
        raise AbilityError("a price holds no choice between options")
    price = _price(paid)
    only_if = both(only_if, draft.only_if, *(piece.condition for piece in paid))
    if not price and pieces and not draft.colon:
        pieces[0].may &= pieces[0].theirs
        if len(pieces) == 1 and not pieces[0].otherwise and not hidden_reads(pieces[0].condition):
            only_if, pieces[0].condition = both(only_if, pieces[0].condition), None
    if any(do.verb is Verb.NO_ATTACK for do in price):
        only_if = both(only_if, Not(Fact.HAS_ATTACKED))
    effects = [each.do for piece in pieces for each in piece.effects]
    for_itself = bool(effects) and all(do.target == THIS and do.verb < Verb.NO_DESTROY for do in effects)
    fights = draft.presence is Scope.FIGHTER or (for_itself and _SELF_SACRIFICE not in price)
    scope = Scope.FIGHTER if fights or draft.context.fighting else Scope.FACE_UP
    limit = Limit.ROUND if draft.each_round and not draft.limit else draft.limit
    clause = Clause(
        (), scope, window.value << Moment.OWN_TURN, None, price, leaving_out(only_if, STILL_FACE_UP), limit
    )
    return _finished(draft, clause, pieces)


def _find_price(draft: Draft) -> None:
    """ "You may Sacrifice this. If you do, ..." is a Sacrifice ability."""
    if (
        draft.paid
        or len(draft.pieces) < 2
        or draft.pieces[1].condition != Fact.DONE
        or draft.pieces[1].otherwise
    ):
        return
    first = draft.pieces[0]
    sacrifices = first.may and not first.theirs and {e.do.verb for e in first.effects} == {Verb.SACRIFICE}
    if sacrifices or (draft.used and all(each.do.verb in _PRICES for each in first.effects)):
        draft.paid, draft.bought, draft.pieces[1].condition = 1, 1, None


def _window(draft: Draft) -> tuple[Window, Any] | None:
    """The windows of an ability that is used, and when in them. None for any other ability."""
    head, price = draft.head, [each.do for piece in draft.pieces[: draft.paid] for each in piece.effects]
    if head is None:
        stored = any(do.verb in (Verb.SACRIFICE, Verb.REMOVE_TOKENS, Verb.TURN_DOWN) for do in price)
        used = draft.colon or draft.window or draft.limit or stored
        return (draft.window or Window.OWN_TURN, None) if used else None
    side = head.subject is not None and head.subject.zone is Zone.FACE_UP and not head.subject.traits
    optional = not draft.must
    if (head.bare or side) and optional and (price == [_SELF_SACRIFICE] or (draft.colon and price)):
        assert head.subject
        attacks = {Whose.OWN: Moment.ATTACKED, Whose.OPPOSING: Moment.ATTACK}.get(side_of(head.subject))
        if attacks is not None and head.moments == 1 << attacks:
            return Window(Window.ANSWER.value | (draft.window or Window.ANSWER).value), head.condition
        if side_of(head.subject) is Whose.OWN and head.moments in (
            1 << Moment.ATTACK,
            1 << Moment.AFTER_ATTACK,
        ):
            after = head.moments == 1 << Moment.AFTER_ATTACK
            return Window.OWN_TURN, both(
                head.condition, Fact.HAS_ATTACKED if after else Not(Fact.HAS_ATTACKED)
            )
    if draft.window:
        raise AbilityError("it says two different things about when it works")
    return None


def _bought(draft: Draft) -> None:
    """In an ability that fires, "do this to get that" is "do this; if you do, get that"."""
    if not draft.paid:
        return
    _price(draft.pieces[draft.paid - 1 : draft.paid])
    price = draft.pieces[draft.paid - 1]
    price.may = price.may or draft.colon or (not draft.must and draft.context.doubt.either())
    bought = draft.pieces[draft.paid : draft.paid + draft.bought]
    if len(bought) != 1 or bought[0].otherwise:
        raise AbilityError("what the price buys must be one list of effects")
    bought[0].condition = both(Fact.DONE, bought[0].condition)


def _each_domain(draft: Draft) -> None:
    """To choose a Domain is to choose among three options."""

    def named(node: Any, bits: int) -> Any:
        if isinstance(node, Do) and node.detail == CHOSEN.value and node.verb >= Verb.ADD_DOMAINS:
            return node.but(detail=bits)
        return node.but(value=bits) if isinstance(node, Trait) and node.but(negated=False) == CHOSEN else node

    def option(effects: list[Settled], bits: int) -> list[Settled]:
        return [each._replace(do=rewrite(each.do, lambda node: named(node, bits))) for each in effects]

    if draft.domain_chosen is not None:
        pieces = draft.pieces[draft.domain_chosen :]
        if not pieces or any(each.condition or each.may or each.options[1:] for each in pieces):
            raise AbilityError("plain effects must follow the choice of a Domain, with no 'if' or 'against'")
        effects = [each for piece in pieces for each in piece.effects]
        draft.pieces[draft.domain_chosen :] = [Piece(options=[option(effects, 1 << each) for each in Domain])]
    said = (draft.only_if, draft.head, *((p.condition, *(e.do for e in p.effects)) for p in draft.pieces))
    if rewrite(said, lambda node: named(node, 1)) != said:
        raise AbilityError("no Domain has been chosen. Start with 'Choose a Domain'")


def _after_the_blow(draft: Draft) -> None:
    """Once the attack is over, "deal 2 extra damage" can only be damage of its own."""
    head = draft.head
    over = head is not None and not head.moments & ~(1 << Moment.AFTER_ATTACK | _OVER)
    for piece in draft.pieces:
        asked = [each.value for each in find(piece.condition, Compare) if each.relation is Relation.AT_LEAST]
        if over or any(
            Tallied(tally, Whose.OWN, Period.THIS_ROUND) in asked for tally in (Tally.HITS, Tally.DAMAGE)
        ):
            for option in piece.options:
                for index, (do, *_) in enumerate(option):
                    mine = do.dealt and side_of(do.target) is Whose.OWN
                    if do.verb is Verb.MORE_DAMAGE and mine and do.span in (None, THIS_ROUND):
                        option[index] = Settled(Do(Verb.DAMAGE, OPPONENT, do.amount))


def _possible(clause: Clause) -> Clause:
    for asked in find(clause, Exists) if not (clause.moments & LEAVING or clause.used) else ():
        trait = asked.cards.traits[0] if asked.cards.zone is Zone.THIS else None
        if (
            trait
            and not trait.negated
            and trait.quality is Quality.WITHIN
            and trait.cards
            and trait.cards.zone in OUT_OF_PLAY
        ):
            raise AbilityError("a card that has left play has no ability. Say 'when this is destroyed'")
    return clause


def clauses_of(draft: Draft) -> list[Clause]:
    return list(map(_possible, _clauses(draft)))


def _clauses(draft: Draft) -> list[Clause]:
    if not draft.pieces and draft.domain_chosen is None:
        raise AbilityError("it has no effect")
    _each_domain(draft)
    _after_the_blow(draft)
    _find_price(draft)
    if (window := _window(draft)) is not None:
        return [_used(draft, *window)]
    _bought(draft)
    if draft.head is None:
        if not any(piece.effects for piece in draft.pieces):
            raise AbilityError("players always know their own cards, so looking at them does nothing")
        return list(_by_default(draft))
    clauses = list(at_the_blow(draft, draft.head))
    if not clauses or any(piece.effects for piece in draft.pieces):
        clauses.append(_fired(draft, draft.head, draft.pieces))
    return clauses
