"""From sentences to drafts of abilities: which effects belong together, and under what condition."""

import copy
import functools
import operator
from collections.abc import Sequence
from typing import Any

from biowild_env.content.language.drafts import (
    CHOSEN,
    IMPLIED,
    Head,
    If,
    Joint,
    Mark,
    Parts,
    Scale,
    Segment,
    Sentence,
    Unless,
    Window,
)
from biowild_env.content.language.meaning.binding import Binder, Settled
from biowild_env.content.language.meaning.heads import settled_head
from biowild_env.content.language.meaning.pieces import OWN_TURN, Draft, Piece
from biowild_env.content.language.meaning.references import PRONOUNS, Context, Doubt, facing
from biowild_env.content.language.meaning.segments import (
    PAYING,
    delayed,
    happens_once,
    phrases_in,
    spread_out,
)
from biowild_env.content.language.phrases.conditions import both, negated
from biowild_env.content.language.phrases.timing import NEXT_ROUND_START
from biowild_env.content.language.syntax import (
    FOR_GOOD,
    NEXT_ROUND,
    OPPOSING_FIGHTER,
    THIS,
    THIS_ROUND,
    WHILE_FACE_UP,
    YOU,
    AbilityError,
    Cards,
    Do,
    Exists,
    Fact,
    Gauge,
    Measure,
    Measured,
    Not,
    Span,
    Trait,
    Zone,
    find,
    rewrite,
)
from biowild_env.vocabulary import Limit, Moment, Scope, Verb, Whose

_PRESENCE = {Mark.FACE_UP: Scope.FACE_UP, Mark.FIGHTING: Scope.FIGHTER, Mark.NEXT_ROUND: Scope.NEXT_ROUND}


def _leans_back(segment: Segment, context: Context) -> bool:
    """Whether it starts from something that the sentence before has set up."""
    nodes = segment.openers, segment.subject, segment.effects, segment.closers
    first = next((cards for cards in find(nodes, Cards) if cards.zone is not Zone.IMPLIED), None)
    pronoun = (
        first is not None and first.zone in PRONOUNS and (first.zone is not Zone.IT or context.it != THIS)
    )
    removed = any(cards.zone is Zone.THAT for cards in find(nodes, Cards))
    chosen = any(do.detail == CHOSEN.value for do in segment.effects) or CHOSEN in find(nodes, Trait)
    return pronoun or removed or chosen or bool({Gauge.THAT_MUCH, Gauge.THAT_MANY} & set(find(nodes, Gauge)))


class Drafter:
    def __init__(self, doubt: Doubt) -> None:
        self.doubt = doubt
        self.drafts: list[Draft] = []
        # Within a sentence.
        self.fronted: Any = None
        self.carried: tuple[Any, ...] = ()
        self.bucket: list[Settled] | None = None
        self.choosing = False

    def add(self, sentence: Sentence, new_line: bool) -> None:
        segments = spread_out(sentence, self.doubt)
        if not segments[0].effects and not {Mark.USE, Mark.CHOOSE_DOMAIN} & set(
            Parts(segments[0].closers).all(Mark)
        ):
            self._restrict(phrases_in(segments[0]))
            return
        self.fronted, self.carried, self.bucket, self.choosing = None, (), None, False
        if not self._continues(segments, new_line):
            self._open(phrases_in(segments[0]), new_line)
        for index, segment in enumerate(segments):
            if self._ties(segment):
                closers = (Mark.TIED if each is Mark.FACE_UP else each for each in segment.closers)
                segment = segment.but(closers=tuple(closers))
            if index and self._has_head(segment) and segment.joint not in PAYING:
                if self.choosing:
                    raise AbilityError("an option cannot have a trigger of its own")
                self._open_within(phrases_in(segment))
            self._segment(segment)
        draft = self.drafts[-1]
        if self.choosing and not draft.pieces[-1].options[1:]:
            raise AbilityError("a choice needs two options or more. Put 'or' between them")
        draft.must |= any(Mark.MUST in segment.closers for segment in segments)
        if any(segment.joint in PAYING for segment in segments):
            draft.bought = len(draft.pieces) - draft.paid

    def _ties(self, segment: Segment) -> bool:
        """Whether a closing "while this is face up" is an effect's duration, and not an ability's scope."""
        phrases = phrases_in(segment)
        chosen = self.choosing or Mark.CHOOSE in phrases or Mark.THEY_CHOOSE in phrases
        fires = chosen or self.drafts[-1].fires or self.drafts[-1].context.that or phrases.all(Head)
        lasts = all(do.lasts for do in segment.effects) and not phrases.all(Span)
        return bool(Mark.FACE_UP in segment.closers and fires and lasts)

    @staticmethod
    def _has_head(segment: Segment) -> bool:
        phrases = phrases_in(segment)
        marks = {*_PRESENCE, Mark.EACH_ROUND, Mark.INSTEAD_OF_ATTACKING, Mark.USE} & set(phrases.all(Mark))
        return bool(marks or phrases.all(Head))

    def _continues(self, segments: Sequence[Segment], new_line: bool) -> bool:
        first, phrases = segments[0], phrases_in(segments[0])
        marks = Mark.THEN in first.openers[:1] or Mark.OTHERWISE in phrases or Mark.INSTEAD in phrases
        if marks or Fact.DONE in find(tuple(phrases.all(If)), Fact):
            if not self.drafts or (self._has_head(first) and not self._ties(first)):
                raise AbilityError("there is nothing before it for it to follow on from")
            return True
        paying = any(segment.joint in PAYING for segment in segments)
        tied = Mark.FACE_UP in first.closers and not phrases.all(Head)
        if self.drafts and not new_line and tied and _leans_back(first, self.drafts[-1].context):
            return True
        if not self.drafts or new_line or self._has_head(first) or phrases.all(Window, Limit):
            return False
        draft = self.drafts[-1]
        if paying and (
            (first.effects[:1] != () and Mark.OPTIONAL not in phrases) or draft.paid or not draft.head
        ):
            return False
        if paying and first.effects[0].verb in (Verb.SACRIFICE, Verb.REMOVE_TOKENS):
            return False
        return self._belongs(first, draft)

    def _belongs(self, first: Segment, draft: Draft) -> bool:
        """Whether a sentence with no trigger and no "then" is part of the ability before it."""
        last = draft.pieces[-1] if draft.pieces else Piece()
        subject, leans = first.subject or IMPLIED, _leans_back(first, draft.context)
        counts_tokens = any(each.measure is Measure.TOKENS for each in find(first, Measured))
        adds = (subject.zone in PRONOUNS or first.also) and not counts_tokens
        holds = not happens_once(first) and not phrases_in(first).all(If)
        later = any(each.do.span and each.do.span.last for each in last.effects)
        unsure = last.condition or last.may or (holds and later)
        if unsure and (leans or adds) and not phrases_in(first).all(If):
            raise AbilityError(
                "it is not clear whether the condition or duration before it covers it. Use 'and'"
            )
        if leans or (draft.fires and (adds or happens_once(first))):
            return True
        # "Sacrifice: Heal 5. You cannot attack." may be one ability or two.
        at_reveal = draft.head is not None and draft.head.moments == 1 << Moment.REVEAL
        own = subject == THIS or (subject == IMPLIED and not draft.used)
        standing = own or subject.plural or subject.zone is Zone.FACE_UP or counts_tokens
        return draft.fires and not at_reveal and not standing and self.doubt.either()

    def _open(self, phrases: Parts, new_line: bool) -> None:
        before = self.drafts[-1] if self.drafts and not new_line else None
        head = next(iter(phrases.all(Head)), None)
        if before and head and not set(_PRESENCE) & set(phrases.all(Mark)):
            waits = head.scope is Scope.FIGHTER or head.condition == NEXT_ROUND_START.condition
            optional = before.used or any(piece.may for piece in before.pieces)
            triggered = before.head is not None and before.head.moments != 1 << Moment.REVEAL
            if (optional and (waits or head.iffy)) or (triggered and waits):
                raise AbilityError(
                    "an ability cannot set up a later one. If this one stands alone, give it its own line"
                )
        context = Context(self.doubt)
        if before and (it := before.context.it) and it.zone is not Zone.THAT:
            context.it = it
        if before and (group := before.context.group) and group.zone is not Zone.THAT:
            context.group = group
        self.drafts.append(Draft(context))

    def _open_within(self, phrases: Parts) -> None:
        """A second ability in one sentence."""
        before = self.drafts[-1]
        timed = phrases.all(Head) or Mark.EACH_ROUND in phrases
        if not timed and before.presence is None and not before.fires:
            return  # "While this is face up" at the end of a list covers it all.
        if Mark.DELAYED in phrases and before.fires and self.fronted:
            raise AbilityError("an ability cannot set up a later one")
        self._open(phrases, new_line=Mark.DELAYED not in phrases)
        self.fronted = self.fronted if Mark.DELAYED in phrases else None
        self.carried, self.bucket, self.choosing = (), None, False

    def _restrict(self, phrases: Parts) -> None:
        """A sentence such as "Use this only once per game"."""
        draft = self.drafts[-1] if self.drafts else None
        understood = phrases.all(If, Limit, Window) + [Mark.REPEATABLE] * (Mark.REPEATABLE in phrases)
        if draft is None or len(understood) < len(phrases) or not (draft.fires or phrases.all(Limit, Window)):
            raise AbilityError("it has no effect, and restricts no ability before it")
        self._note(draft, phrases)
        draft.only_if = both(
            draft.only_if, *(draft.context.condition(each.condition) for each in phrases.all(If))
        )

    def _note(self, draft: Draft, phrases: Parts) -> None:
        """What a segment says of its ability as a whole."""
        limits = {draft.limit, *phrases.all(Limit), *(head.limit for head in phrases.all(Head))} - {
            Limit.NONE
        }
        scopes = {draft.presence, *(_PRESENCE.get(mark) for mark in phrases.all(Mark))} - {None}
        if len(limits) > 1 or len(scopes) > 1:
            raise AbilityError("it says two different things about when it works")
        draft.limit, draft.presence = next(iter(limits), Limit.NONE), next(iter(scopes), None)
        for window in phrases.all(Window):
            draft.window = Window(window.value | (draft.window or window).value)
        if Mark.REPEATABLE in phrases and not draft.used:
            draft.window = Window.OWN_TURN
        if draft.window is Window.ANSWER:
            draft.context.attacker = Whose.OPPOSING
        draft.each_round |= Mark.EACH_ROUND in phrases
        draft.colon |= Mark.USE in phrases
        if heads := phrases.all(Head) + [OWN_TURN] * (Mark.INSTEAD_OF_ATTACKING in phrases):
            about_itself = all(each.subject in (THIS, IMPLIED) and not each.condition for each in heads)
            if draft.head or (heads[1:] and not (about_itself and Mark.ALSO_WHEN in phrases)):
                raise AbilityError("an ability has one trigger, and cannot set up a later one")
            moments = functools.reduce(operator.or_, (each.moments for each in heads))
            draft.head = settled_head(heads[0].but(moments=moments), draft)
        draft.context.recent |= draft.each_round or draft.used

    def _segment(self, segment: Segment) -> None:
        draft, openers = self.drafts[-1], Parts(segment.openers)
        if segment.joint in PAYING:
            self._pay(draft, segment.joint)
        self.carried = tuple(openers.all(Span, Scale)) or self.carried * (not openers.all(If))
        own = phrases_in(segment)
        phrases = Parts((*own, *(each for each in self.carried if not own.all(type(each)))))
        if phrases.all(Span) == [NEXT_ROUND] and not draft.fires and not draft.pieces and delayed(segment):
            phrases = Parts((*(each for each in phrases if each != NEXT_ROUND), NEXT_ROUND_START))
            self.carried = ()
        self._note(draft, phrases)
        if Mark.THAT_ROUND in phrases and draft.fires:
            phrases = Parts((*phrases, THIS_ROUND))
        context, subject = draft.context, segment.subject
        if subject and subject.zone not in PRONOUNS:
            context.subject = subject
        if openers.all(If):
            self.fronted, self.bucket = _condition(context, openers.all(If), subject), None
        before = copy.copy(context)
        effects = Binder(context, segment.inflected, phrases).bind(segment.effects, subject)
        if Mark.INSTEAD_OF_ATTACKING in phrases:
            effects.insert(0, Settled(Do(Verb.NO_ATTACK, THIS)))
        about = (
            context.subject if subject else next((each.do.target for each in effects if each.do.lasts), None)
        )
        trailing = _condition(
            context.as_before(before, [e.do for e in effects]), Parts(segment.closers).all(If), about
        )
        context.fighting |= before.fighting
        if Mark.ONLY in phrases:
            if trailing is None:
                raise AbilityError("it does not say when the creature can attack")
            trailing = negated(trailing)
        trailing = both(trailing, *(each.only for each in effects))
        if Mark.CHOOSE_DOMAIN in phrases:
            if self.fronted or trailing or Mark.OPTIONAL in phrases or subject not in (None, YOU):
                raise AbilityError("it is you who choose a Domain, with no 'if' or 'may'")
            draft.domain_chosen, self.bucket = len(draft.pieces), None
            return
        if Mark.TIED in phrases:
            effects = [_tied(each) for each in effects]
        elif draft.domain_chosen is not None and not draft.used:
            effects = [
                _tied(each) if each.do.lasts and each.scope is Scope.FACE_UP else each for each in effects
            ]
        if Mark.USE in phrases:
            draft.only_if, self.fronted = self.fronted, None
            return
        if unless := phrases.one(Unless):
            self._avert(draft, unless, both(self.fronted, trailing))
            draft.pieces.append(Piece(Not(Fact.DONE), options=[effects]))
            self.bucket = None
            return
        self._place(draft, segment, phrases, effects, trailing)
        settled = isinstance(self.fronted, Fact) and not trailing
        draft.pieces[-1].lasting |= any(test.lasting for test in phrases.all(If)) and not settled

    def _pay(self, draft: Draft, joint: Joint) -> None:
        if draft.paid:
            raise AbilityError("an ability has one price. Join its parts with 'and'")
        draft.paid = len(draft.pieces)
        draft.colon |= joint is Joint.COLON
        draft.context.recent = True
        if draft.context.it == THIS and draft.context.last_verb is Verb.SACRIFICE:
            draft.context.mentioned = False
        self.fronted, self.bucket, self.choosing, self.carried = None, None, False, ()

    def _avert(self, draft: Draft, unless: Unless, condition: Any) -> None:
        player = draft.context.player(unless.player)
        effects = Binder(draft.context, True, Parts()).bind(unless.effects, player)
        draft.pieces.append(Piece(condition, True, player.whose is Whose.OPPOSING, [effects]))

    def _place(
        self, draft: Draft, segment: Segment, phrases: Parts, effects: list[Settled], trailing: Any
    ) -> None:
        may, choice = Mark.OPTIONAL in phrases, Mark.CHOOSE in phrases or Mark.THEY_CHOOSE in phrases
        subject = draft.context.subject if segment.subject else IMPLIED
        theirs = (
            Mark.THEY_CHOOSE in phrases
            or Mark.THEIRS in phrases
            or (_is_rival(subject) and Mark.OPTIONAL in segment.closers)
        )
        if Mark.OPTIONAL in segment.closers and subject.zone is Zone.PLAYER and subject.whose is Whose.BOTH:
            raise AbilityError("give each player's choice a sentence of its own")
        if Mark.OWN_CHOICE in phrases and not (self.choosing or any(e.do.target.number for e in effects)):
            raise AbilityError("there is nothing to choose among")
        condition = both(self.fronted, trailing)
        last = draft.pieces[-1] if len(draft.pieces) > draft.paid else None
        if Mark.INSTEAD in phrases:
            _replace(draft, condition, effects)
            self.bucket = None
        elif self.choosing and not choice:
            if trailing or may or self.bucket is None or last is None:
                raise AbilityError("an option cannot have a condition or a 'may' of its own")
            if segment.joint in (Joint.OR, Joint.COMMA):
                self.bucket = []
                last.options.append(self.bucket)
            self.bucket += effects
        elif Mark.OTHERWISE in phrases or _is_else(last, condition):
            self._otherwise(draft, None if Mark.OTHERWISE not in phrases else condition, may or choice)
            assert self.bucket is not None
            self.bucket += effects
            draft.pieces[-1].may |= may
        elif self.bucket is not None and not (trailing or may or choice):
            self.bucket += effects
        else:
            if self.bucket is not None and last and last.may and not may:
                raise AbilityError("it is not clear how much 'may' covers. Use two sentences")
            if choice and trailing:
                raise AbilityError("an option cannot have a condition or a 'may' of its own")
            draft.pieces.append(Piece(condition, may, theirs, [effects]))
            self.bucket = None if trailing else effects
        self.choosing |= choice

    def _otherwise(self, draft: Draft, condition: Any, optional: bool) -> None:
        last = draft.pieces[-1] if draft.pieces else None
        if last is None or last.otherwise or not (last.condition or last.may):
            raise AbilityError("'otherwise' needs an 'if' or a 'may' just before it")
        if last.condition and not condition and not optional:
            self.bucket = last.otherwise
            return
        self.fronted = both(negated(last.condition or Fact.DONE), condition)
        draft.pieces.append(Piece(self.fronted))
        self.bucket = draft.pieces[-1].options[0]


def _condition(context: Context, tests: list[If], subject: Cards | None) -> Any:
    """ "Against" is about the fighter that faces the subject."""

    def opposed(node: Any) -> Any:
        is_fighter = isinstance(node, Exists) and node.cards.but(traits=()) == OPPOSING_FIGHTER
        return Exists(node.cards.but(whose=facing(subject or IMPLIED).whose)) if is_fighter else node

    conditions = []
    for test in tests:
        before = context.it, context.group
        conditions.append(
            context.condition(rewrite(test.condition, opposed) if test.against else test.condition)
        )
        if test.against:
            context.it, context.group = before
    return both(*conditions)


def _tied(each: Settled) -> Settled:
    """To last for as long as its card is face up, unless it says how long."""
    do = each.do
    if do.span is not None and do.span is not FOR_GOOD:
        return each
    if do.target.zone in (Zone.THIS, Zone.IMPLIED) and do.verb >= Verb.NO_DESTROY:
        return each._replace(do=do.but(span=FOR_GOOD))
    if do.target.single and (do.target.zone is not Zone.FIGHTER or do.verb >= Verb.NO_DESTROY):
        if do.verb < Verb.NO_DESTROY and do.target.zone in (Zone.THIS, Zone.IMPLIED):
            return each
        raise AbilityError("an effect on one card cannot last for as long as another stays face up")
    turning = do.verb in (Verb.NO_TURNING, Verb.MUST_TURN)
    return each._replace(do=do.but(span=WHILE_FACE_UP.but(first=int(turning))))


def _is_rival(subject: Cards) -> bool:
    return subject.zone is Zone.PLAYER and subject.whose is Whose.OPPOSING


def _is_else(last: Piece | None, condition: Any) -> bool:
    """ "If you don't" after "if you do" asks about the same step."""
    pair = {condition, last.condition if last else None}
    return pair == {Fact.DONE, Not(Fact.DONE)} and last is not None and not (last.otherwise or last.may)


def _replace(draft: Draft, condition: Any, effects: list[Settled]) -> None:
    """With "instead": the effects of the same kind just before become what happens otherwise."""
    last = draft.pieces[-1] if len(draft.pieces) > draft.paid else None
    if not condition or last is None or last.condition or last.may or len(last.options) > 1:
        raise AbilityError("'instead' needs a condition, and a plain effect just before it")
    kinds = {(each.do.verb, each.do.stat) for each in effects}
    replaced = [each for each in last.options[0] if (each.do.verb, each.do.stat) in kinds] or last.options[0]
    last.options[0] = [each for each in last.options[0] if each not in replaced]
    if not last.options[0]:
        draft.pieces.pop()
    span = replaced[0].do.span
    effects = [
        each._replace(do=each.do.but(span=each.do.span or span)) if each.do.lasts else each
        for each in effects
    ]
    draft.pieces.append(Piece(condition, options=[effects], otherwise=replaced))
