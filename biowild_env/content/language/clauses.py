"""From a draft to its clauses: whether each holds, fires or is used, and when. What could not work is refused."""

from collections.abc import Iterator
from typing import Any

from biowild_env.constants import Domain
from biowild_env.content.language.binding import HARMING, Settled
from biowild_env.content.language.conditions import FACE_UP, both, either, negated
from biowild_env.content.language.drafts import CHOSEN, Head, Played, Window
from biowild_env.content.language.references import facing, side_of
from biowild_env.content.language.sentences import OWN_TURN, Draft, Piece
from biowild_env.content.language.syntax import (
    ALL_HARM,
    ATTACKS,
    FOR_GOOD,
    HIDDEN,
    NEXT_ROUND,
    OPPONENT,
    OUT_OF_PLAY,
    OWN_FIGHTER,
    THAT,
    THIS,
    THIS_ROUND,
    AbilityError,
    AllOf,
    Amount,
    AnyOf,
    Cards,
    Clause,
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
_HURT = 1 << Moment.HIT | 1 << Moment.STRUCK | 1 << Moment.DAMAGED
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
_STILL_FACE_UP = Exists(THIS.having(FACE_UP))
_SELF_SACRIFICE = Do(Verb.SACRIFICE, THIS)


def _tidy(tree: Any, scope: Scope) -> Any:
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


def _without(condition: Any, known: Any) -> Any:
    conditions = condition.conditions if isinstance(condition, AllOf) else (condition,)
    return both(*(each for each in conditions if each != known))


def _hidden_reads(*nodes: Any) -> list[Cards]:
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


def _depends(node: Any) -> bool:
    """Whether it needs a step before it."""
    gauges = {Gauge.THAT_MUCH, Gauge.THAT_MANY} & set(find(node, Gauge))
    return (
        bool(gauges) or Fact.DONE in find(node, Fact) or any(c.zone is Zone.THAT for c in find(node, Cards))
    )


# --- Abilities that hold


def _holds(each: Settled, piece: Piece, presence: Scope | None) -> bool:
    do = each.do
    spans = (None, THIS_ROUND, NEXT_ROUND) if presence is Scope.FACE_UP else (None, THIS_ROUND)
    turning = do.verb in (Verb.NO_TURNING, Verb.MUST_TURN)
    if turning and (do.span or (each.scope if presence is None else presence) is not Scope.FACE_UP):
        return False
    once = not do.lasts or do.verb in (Verb.SHIELD, Verb.WARD) or do.span not in spans
    chosen = piece.may or len(piece.options) > 1
    return not (once or chosen or _depends((do, piece.condition)) or _hidden_reads(do, piece.condition))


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


def _aimed(each: Settled, own: Cards) -> Do:
    """With `own` for a target that its sentence leaves out."""
    if each.do.target.zone is not Zone.IMPLIED:
        return each.do
    return each.do.but(target=own)


def _static(draft: Draft, condition: Any, effects: list[Settled]) -> Iterator[Clause]:
    condition = _without(condition, _STILL_FACE_UP)
    scoped: dict[Scope, list[Do]] = {}
    for each in effects:
        scope = _scope(each, draft)
        do = _aimed(each, THIS if scope is Scope.FIGHTER or each.do.verb >= Verb.NO_DESTROY else OWN_FIGHTER)
        if scope is Scope.FIGHTER and do.target == OWN_FIGHTER:
            do = do.but(target=THIS)
        if races(do := do.but(span=None)) and {Fact.FIRST, Fact.SECOND} & set(find(condition, Fact)):
            raise AbilityError("Speed decides who is first, so it cannot depend on that")
        _check_reach(do, scope is Scope.FIGHTER)
        scoped.setdefault(scope, []).append(do)
    for scope, same in scoped.items():
        yield _tidy(Clause((Part((tuple(same),), condition),), scope), scope)


def _check_reach(do: Do, own_round: bool) -> None:
    target = do.target
    if own_round and target.zone is Zone.FIGHTER and target.whose is Whose.OWN and target.other:
        raise AbilityError("this card is your only fighter in its round, so that would do nothing")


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
            left += [each for each in effects if not _holds(each, piece, draft.presence)]
            yield from _static(draft, condition, [each for each in effects if each not in left])
        if rest.otherwise and not rest.options[0]:
            rest = Piece(failing, options=[rest.otherwise])
        happening += [rest] * bool(rest.effects)
    if not happening:
        return
    effects = [each.do for piece in happening for each in piece.effects]
    if draft.each_round and all(do.lasts or do.verb is Verb.LOOK for do in effects):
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
        survives = any(each == _STILL_FACE_UP for each in find(happening[0].condition, Exists))
        if happening[0].may and happening[0].effects[0].do.verb is Verb.NO_ATTACK:
            yield _fired(draft, OWN_TURN, happening)
            return
        yield _fired(draft, _ROUND_END if looks_back or survives else _REVEAL, happening)


# --- Abilities that fire or are used


def _at_the_blow(draft: Draft, head: Head) -> Iterator[Clause]:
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
                    if not plain or _depends((condition, do.amount)):
                        raise AbilityError("the damage has been dealt by then. Say 'when you are attacked'")
                    effects.remove(each)
                    yield from _static(draft, condition, [_beforehand(do, head, deals)])


def _beforehand(do: Do, head: Head, deals: bool) -> Settled:
    assert head.subject is not None and head.scope is not None
    target = head.subject.but(zone=Zone.FIGHTER) if head.subject.zone is Zone.FACE_UP else head.subject
    if do.verb is Verb.WARD:
        do = do.but(verb=Verb.CAP_DAMAGE, amount=Amount(0))
    verb = Verb.LESS_DAMAGE if do.verb is Verb.SHIELD else do.verb
    harms = ALL_HARM if target.zone is Zone.PLAYER else ATTACKS
    return Settled(do.but(verb=verb, target=target, dealt=deals, stat=harms), head.scope)


def _timed(each: Settled, draft: Draft, clause: Clause) -> Do:
    """An effect of an ability that fires, with its target and its duration."""
    gone = _SELF_SACRIFICE in clause.price or (clause.subject == THIS and not clause.moments & ~LEAVING)
    on_card = each.do.verb >= Verb.NO_DESTROY and not gone and clause.scope is Scope.FIGHTER
    do = _aimed(each, THIS if on_card else OWN_FIGHTER)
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
        _check_reach(do, clause.scope is Scope.FIGHTER)
        if races(do) and clause.moments & ~_EARLY:
            raise AbilityError(
                "initiative is already fixed by then, so Speed can matter only in the next round"
            )
        if not clause.moments & ~_OVER:
            raise AbilityError("the round is over by then, so that can matter only in the next round")
    if do.verb is Verb.GIVE and do.target == THIS and clause.scope is Scope.FIGHTER:
        raise AbilityError("a fighter cannot change hands while it fights")
    return do


def _waits_for_next(part: Part) -> Part:
    """ "If your next creature is Air, it gets +1" needs no look at it."""
    asked = part.condition
    if not isinstance(asked, Exists) or asked.cards.zone is not Zone.NEXT or not asked.cards.single:
        return part
    fighter, (trait,) = Cards(Zone.FIGHTER, asked.cards.whose), asked.cards.traits
    alike = all(do.target == fighter and do.span == NEXT_ROUND for do in part.effects)
    if not alike or part.may or part.options[1:] or trait.cards or trait.than and trait.than.of:
        return part
    branches = (trait, part.options[0]), (trait.but(negated=not trait.negated), part.otherwise)
    return Part((tuple(do.but(target=fighter.having(each)) for each, effects in branches for do in effects),))


def _with_looks(parts: list[Part]) -> list[Part]:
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
        needed = [cards for cards in _hidden_reads(part.condition) if cards not in shown]
        needed += [cards for cards in _hidden_reads(*asks[1:]) if cards not in shown | looked]
        for do in (None, *part.effects):
            reading = part.condition if do is None else do.amount
            if secret and any(cards.zone is Zone.THAT for cards in find(reading, Cards)):
                raise AbilityError("a face-down card must be revealed before an ability can ask about it")
            if do and do.verb >= Verb.SACRIFICE and do.target.zone is not Zone.THAT:
                secret = do.target.zone in HIDDEN and do.verb is not Verb.LOOK
            secret &= not (do and do.verb is Verb.LOOK)
        if needed and _depends(asks):
            raise AbilityError("a face-down card must be revealed before an ability can ask about it")
        result += [Part((tuple(Do(Verb.LOOK, cards) for cards in dict.fromkeys(needed)),))] * bool(needed)
        result.append(part)
        shown |= {*needed, *looked}
    return result


def _follows(part: Part) -> bool:
    return Fact.DONE in find(part.condition, Fact)


def _plain(part: Part) -> bool:
    return not (part.condition or part.may or part.options[1:])


def _merged(parts: list[Part]) -> tuple[Part, ...]:
    merged: list[Part] = []
    for part in parts:
        if merged and _plain(part) and _plain(merged[-1]):
            merged[-1] = Part((merged[-1].effects + part.effects,))
        else:
            merged.append(part)
    return tuple(merged)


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
        parts.append(_waits_for_next(part))
    if not parts:
        raise AbilityError("players always know their own cards, so looking at them does nothing")
    if not clause.moments & LEAVING and not clause.price and not parts[0].otherwise:
        parts[0] = parts[0].but(condition=_without(parts[0].condition, _STILL_FACE_UP))
    if Fact.DONE in find(parts[0].condition, Fact):
        raise AbilityError("there is no 'may' or coin before it for it to ask about")
    if _hidden_reads(clause.only_if, clause.subject and clause.subject.traits, clause.price):
        raise AbilityError("a face-down card must be revealed before an ability can ask about it")
    first, *rest = _merged(_with_looks(parts))
    if clause.only_if and not clause.used and not first.otherwise and all(map(_follows, rest)):
        first, clause = first.but(condition=both(clause.only_if, first.condition)), clause.but(only_if=None)
    return _tidy(clause.but(parts=(first, *rest)), clause.scope)  # type: ignore[no-any-return]


def _fired(draft: Draft, head: Head, pieces: list[Piece]) -> Clause:
    assert head.scope is not None
    scope = draft.presence if draft.presence is not None and head.subject != THIS else head.scope
    if draft.presence is Scope.FIGHTER:
        scope = Scope.FIGHTER
    if scope is Scope.NEXT_ROUND or (scope is Scope.FIGHTER and head.moments == 1 << Moment.ROUND_START):
        raise AbilityError("it says two different things about when it works")
    only_if = _without(both(head.condition, draft.only_if), _STILL_FACE_UP)
    again = head.moments & _ATTACKING and any(
        e.do.verb is Verb.ATTACK_AGAIN for p in pieces for e in p.effects
    )
    limit = Limit.ROUND if again and not draft.limit else draft.limit
    return _finished(draft, Clause((), scope, head.moments, head.subject, (), only_if, limit), pieces)


def _price(pieces: list[Piece]) -> tuple[Do, ...]:
    price = []
    for each in (each for piece in pieces for each in piece.effects):
        do = _aimed(each, OWN_FIGHTER)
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
        if len(pieces) == 1 and not pieces[0].otherwise and not _hidden_reads(pieces[0].condition):
            only_if, pieces[0].condition = both(only_if, pieces[0].condition), None
    if any(do.verb is Verb.NO_ATTACK for do in price):
        only_if = both(only_if, Not(Fact.HAS_ATTACKED))
    effects = [each.do for piece in pieces for each in piece.effects]
    for_itself = bool(effects) and all(do.target == THIS and do.verb < Verb.NO_DESTROY for do in effects)
    fights = draft.presence is Scope.FIGHTER or (for_itself and _SELF_SACRIFICE not in price)
    scope = Scope.FIGHTER if fights or draft.context.fighting else Scope.FACE_UP
    limit = Limit.ROUND if draft.each_round and not draft.limit else draft.limit
    clause = Clause(
        (), scope, window.value << Moment.OWN_TURN, None, price, _without(only_if, _STILL_FACE_UP), limit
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
        if trait and not trait.negated and trait.quality is Quality.WITHIN and trait.cards and trait.cards.zone in OUT_OF_PLAY:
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
    clauses = list(_at_the_blow(draft, draft.head))
    if not clauses or any(piece.effects for piece in draft.pieces):
        clauses.append(_fired(draft, draft.head, draft.pieces))
    return clauses
