"""From sentences to drafts of abilities: which effects belong together, and what covers which."""

import copy
import functools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from biowild_env.content.language.binding import Binder, Settled
from biowild_env.content.language.conditions import both, negated
from biowild_env.content.language.drafts import (
    CHOSEN,
    IMPLIED,
    THEY,
    Head,
    If,
    Joint,
    Mark,
    Parts,
    Scale,
    Segment,
    Sentence,
    Unless,
    Whichever,
    Window,
)
from biowild_env.content.language.references import PRONOUNS, Context, Doubt, facing, side_of
from biowild_env.content.language.syntax import (
    FOR_GOOD,
    NEXT_ROUND,
    OPPONENT,
    OPPOSING_FIGHTER,
    OWN_FIGHTER,
    THAT,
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
    Not,
    Span,
    Trait,
    Zone,
    find,
    rewrite,
)
from biowild_env.content.language.timing import NEXT_ROUND_START
from biowild_env.vocabulary import OF_CARDS, Limit, Moment, Pick, Scope, Verb, Whose

_PRESENCE = {Mark.FACE_UP: Scope.FACE_UP, Mark.FIGHTING: Scope.FIGHTER, Mark.NEXT_ROUND: Scope.NEXT_ROUND}
_PAYING = (Joint.COLON, Joint.TO)
_LISTING = (Joint.AND, Joint.COMMA)
_WITH_AMOUNT = 1 << Moment.HIT | 1 << Moment.STRUCK | 1 << Moment.DAMAGED | 1 << Moment.HEALED
_LATE = 1 << Moment.ROUND_END | 1 << Moment.TURN_END | 1 << Moment.AFTER_ATTACK
OWN_TURN = Head(1 << Moment.TURN_START, Cards(Zone.PLAYER, Whose.OWN), Scope.FIGHTER)


@dataclass
class Piece:
    """A `Part` in the making."""

    condition: Any = None
    may: bool = False
    theirs: bool = False
    options: list[list[Settled]] = field(default_factory=lambda: [[]])
    otherwise: list[Settled] = field(default_factory=list)
    lasting: bool = False  # Its condition is meant to be checked all along.

    @property
    def effects(self) -> list[Settled]:
        return [each for option in (*self.options, self.otherwise) for each in option]


@dataclass
class Draft:
    """One ability, or several that hold or happen by default."""

    context: Context
    head: Head | None = None
    pieces: list[Piece] = field(default_factory=list)
    paid: int = 0  # How many of the pieces are its price.
    bought: int = 0  # How many of them stand in the sentence of its price.
    colon: bool = False
    must: bool = False
    window: Window | None = None
    limit: Limit = Limit.NONE
    presence: Scope | None = None
    only_if: Any = None
    each_round: bool = False
    domain_chosen: int | None = None  # After how many pieces.

    @property
    def used(self) -> bool:
        return bool(self.colon or self.window or (self.head is None and (self.paid or self.limit)))

    @property
    def fires(self) -> bool:
        return self.head is not None or self.used


def _phrases(segment: Segment) -> Parts:
    return Parts(segment.openers + segment.closers)


def _at_once(segment: Segment) -> bool:
    """Whether it is something that happens, as against something that holds."""
    targets = [do.target for do in segment.effects] + [segment.subject or IMPLIED]
    timed = _phrases(segment).all(Span) or any(cards.zone is Zone.NEXT or cards.number for cards in targets)
    chosen = {Mark.OPTIONAL, Mark.CHOOSE, Mark.THEY_CHOOSE} & set(_phrases(segment).all(Mark))
    return bool(timed or chosen) or any(
        do.verb >= Verb.DAMAGE or do.verb is Verb.SHIELD for do in segment.effects
    )


def _inherits(segment: Segment, before: Segment, chosen: bool) -> bool:
    """Whether a verb with no subject has that of the verb before it."""
    subject = before.subject
    if segment.subject or subject is None or segment.joint in _PAYING or segment.openers:
        return False
    if segment.verbless:
        return all(do.verb is Verb.CHANGE for do in before.effects)
    if subject.zone is Zone.PLAYER:
        shared = before.modal or subject.whose is Whose.BOTH
        return segment.inflected or subject == YOU or (shared and segment.joint is not Joint.THEN and not chosen)
    about_it = all(do.lasts and do.target.zone in (Zone.IMPLIED, Zone.RIVAL) for do in segment.effects)
    return segment.inflected or (about_it and (not subject.single or before.modal))


def _run_before(segments: list[Segment], index: int, kind: type, choice: bool = False) -> range:
    """The segments of a list that a phrase at its end might cover too."""
    start = index
    joints = (*_LISTING, Joint.OR) if choice else _LISTING
    while segments[start].joint in joints and not Parts(segments[start - 1].closers).all(kind):
        if Parts(segments[start].openers).all(kind):
            break
        start -= 1
    return range(start, index)


def _share_closers(segments: list[Segment], index: int, doubt: Doubt) -> None:
    segment = segments[index]
    closers = Parts(segment.closers)
    if Mark.LISTED in closers and (closers.all(If, Scale) or any(s.joint is Joint.OR for s in segments)):
        raise AbilityError("it is not clear how much of the list that covers. Join the list with 'and'")
    for kind in (If, Scale):
        earlier = _run_before(segments, index, kind) if closers.all(kind) else ()
        earlier = [at for at in earlier if kind is If or all(do.amount for do in segments[at].effects)]
        if earlier and Mark.INSTEAD not in closers and doubt.either():
            for at in earlier:
                segments[at] = segments[at].but(closers=segments[at].closers + tuple(closers.all(kind)))
    choice = segment.joint is Joint.OR
    for at in reversed(_run_before(segments, index, Span, choice) if closers.all(Span) else ()):
        same = segments[at].subject == segment.subject and (
            segments[at + 1].joint is not Joint.COMMA or choice
        )
        if not same or not all(do.lasts for do in segments[at].effects):
            break
        segments[at] = segments[at].but(closers=(*segments[at].closers, closers.the(Span)))


def _front_head(segments: list[Segment], index: int) -> None:
    """A trigger at the end covers the things that happen before it in the list."""
    segment, start = segments[index], index
    heads = [phrase for phrase in segment.closers if isinstance(phrase, Head) or phrase is Mark.EACH_ROUND]
    while heads and segments[start].joint in (*_LISTING, Joint.OR, *_PAYING):
        before = segments[start - 1]
        alike = _at_once(before) or not _at_once(segment) or segments[start].joint is Joint.OR
        if _phrases(before).all(Head) or not alike or any(do.target == THAT for do in before.effects):
            break
        start -= 1
    if heads:
        segments[index] = segment.but(closers=tuple(each for each in segment.closers if each not in heads))
        segments[start] = segments[start].but(openers=(*heads, Mark.DELAYED, *segments[start].openers))


def _mark_choice(segments: list[Segment], doubt: Doubt) -> None:
    """ "A or B" is a choice, unless conditions say which applies."""
    for index, segment in enumerate(segments):
        if segment.joint is not Joint.OR:
            continue
        if {Mark.CHOOSE, Mark.THEY_CHOOSE} & {m for s in segments[:index] for m in _phrases(s).all(Mark)}:
            return
        if _phrases(segment).all(If):
            alone = not _phrases(segments[index - 1]).all(If)
            segments[index] = segment.but(joint=Joint.THEN, closers=segment.closers + (Mark.INSTEAD,) * alone)
            continue
        start = index - 1
        while segments[start].joint is Joint.COMMA:
            start -= 1
        if segments[start].joint is Joint.AND or any(s.joint is Joint.AND for s in segments[index:]):
            raise AbilityError("it is not clear what the options are. Start them with 'Choose one:'")
        first = segments[start]
        theirs = first.subject in (OPPONENT, THEY) and segment.subject == first.subject
        if first.subject == Cards(Zone.PLAYER):
            raise AbilityError("give each player's choice a sentence of its own")
        mine = any(Mark.OWN_CHOICE in each.closers for each in segments)
        chooser = Mark.THEY_CHOOSE if theirs and not mine and (first.modal or doubt.either()) else Mark.CHOOSE
        segments[start] = first.but(openers=(*first.openers, chooser))


def _for_either_player(segment: Segment) -> list[Segment]:
    """ "The player who is behind heals 1" is an effect for each player, under a condition."""
    if (whichever := Parts(segment.closers).one(Whichever)) is None:
        return [segment]
    if (
        Parts(segment.closers).all(If, Head)
        or Parts(segment.openers).all(If)
        or Mark.OPTIONAL in segment.closers
    ):
        raise AbilityError("give each player's case a sentence of its own")
    own, theirs = map(If, whichever.conditions)
    closers = tuple(each for each in segment.closers if each != whichever)
    second = segment.but(
        subject=OPPONENT, openers=(Mark.OTHERWISE, theirs), closers=closers, joint=Joint.THEN
    )
    if any(
        cards.zone is Zone.THEY or cards.whose is Whose.OPPOSING for cards in find(segment.effects, Cards)
    ):
        raise AbilityError("give each player's case a sentence of its own")
    first = segment.but(subject=YOU, openers=(*segment.openers, own), closers=closers)
    return [first, second]


def _spread(sentence: Sentence, doubt: Doubt) -> list[Segment]:
    """With what the segments share written into each."""
    segments = [each for segment in sentence.segments for each in _for_either_player(segment)]
    for index in range(1, len(segments)):
        chosen = any({Mark.CHOOSE, Mark.THEY_CHOOSE} & set(_phrases(each).all(Mark)) for each in segments[:index])
        if _inherits(segments[index], before := segments[index - 1], chosen):
            assert before.subject
            subject = Cards(Zone.IT) if before.subject.number else before.subject
            segments[index] = segments[index].but(subject=subject, modal=before.modal)
    if len(segments) > 1 and segments[0].effects == (Do(Verb.SACRIFICE, THIS),):
        unpriced = not any(segment.joint in _PAYING for segment in segments)
        plain = not (
            Parts(segments[0].openers).all(If) or Mark.THEN in segments[0].openers or segments[1].openers
        )
        if plain and unpriced and not any(_phrases(segment).all(Head) for segment in segments):
            segments[1] = segments[1].but(joint=Joint.TO)
    joints = [segment.joint for segment in segments[1:]] + [Joint.STOP]
    if any(
        Mark.PRICE in each.closers and joint not in _PAYING
        for each, joint in zip(segments, joints, strict=True)
    ):
        raise AbilityError("it does not say what the Sacrifice is for. Write 'Sacrifice: ...'")
    if any(Mark.FINAL in segment.closers for segment in segments[:-1]):
        raise AbilityError("damage can be changed as it comes, but nothing more can wait for it")
    for index in range(len(segments)):
        _share_closers(segments, index, doubt)
        _front_head(segments, index)
    _mark_choice(segments, doubt)
    return segments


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
        segments = _spread(sentence, self.doubt)
        if not segments[0].effects and not {Mark.USE, Mark.CHOOSE_DOMAIN} & set(
            Parts(segments[0].closers).all(Mark)
        ):
            self._restrict(_phrases(segments[0]))
            return
        self.fronted, self.carried, self.bucket, self.choosing = None, (), None, False
        if not self._continues(segments, new_line):
            self._open(_phrases(segments[0]), new_line)
        for index, segment in enumerate(segments):
            if self._ties(segment):
                closers = (Mark.TIED if each is Mark.FACE_UP else each for each in segment.closers)
                segment = segment.but(closers=tuple(closers))  # noqa: PLW2901
            if index and self._has_head(segment) and segment.joint not in _PAYING:
                if self.choosing:
                    raise AbilityError("an option cannot have a trigger of its own")
                self._open_within(_phrases(segment))
            self._segment(segment)
        draft = self.drafts[-1]
        if self.choosing and not draft.pieces[-1].options[1:]:
            raise AbilityError("a choice needs two options or more. Put 'or' between them")
        draft.must |= any(Mark.MUST in segment.closers for segment in segments)
        if any(segment.joint in _PAYING for segment in segments):
            draft.bought = len(draft.pieces) - draft.paid

    def _ties(self, segment: Segment) -> bool:
        """Whether a closing "while this is face up" is how long an effect lasts, and not when an ability works."""
        phrases = _phrases(segment)
        chosen = self.choosing or Mark.CHOOSE in phrases or Mark.THEY_CHOOSE in phrases
        fires = chosen or self.drafts[-1].fires or self.drafts[-1].context.that or phrases.all(Head)
        lasts = all(do.lasts for do in segment.effects) and not phrases.all(Span)
        return bool(Mark.FACE_UP in segment.closers and fires and lasts)

    @staticmethod
    def _has_head(segment: Segment) -> bool:
        phrases = _phrases(segment)
        marks = {*_PRESENCE, Mark.EACH_ROUND, Mark.INSTEAD_OF_ATTACKING, Mark.USE} & set(phrases.all(Mark))
        return bool(marks or phrases.all(Head))

    def _continues(self, segments: Sequence[Segment], new_line: bool) -> bool:
        first, phrases = segments[0], _phrases(segments[0])
        marks = Mark.THEN in first.openers[:1] or Mark.OTHERWISE in phrases or Mark.INSTEAD in phrases
        if marks or Fact.DONE in find(tuple(phrases.all(If)), Fact):
            if not self.drafts or (self._has_head(first) and not self._ties(first)):
                raise AbilityError("there is nothing before it for it to follow on from")
            return True
        paying = any(segment.joint in _PAYING for segment in segments)
        tied = Mark.FACE_UP in first.closers and not phrases.all(Head)
        if self.drafts and not new_line and tied and _leans_back(first, self.drafts[-1].context):
            return True
        if not self.drafts or new_line or self._has_head(first) or phrases.all(Window, Limit):
            return False
        draft = self.drafts[-1]
        if paying and (
            first.effects[:1] != () and Mark.OPTIONAL not in phrases or draft.paid or not draft.head
        ):
            return False
        if paying and first.effects[0].verb in (Verb.SACRIFICE, Verb.REMOVE_TOKENS):
            return False
        return _leans_back(first, draft.context) or (draft.fires and _at_once(first))

    def _open(self, phrases: Parts, new_line: bool) -> None:
        before = self.drafts[-1] if self.drafts and not new_line else None
        head = next(iter(phrases.all(Head)), None)
        if before and head and not set(_PRESENCE) & set(phrases.all(Mark)):
            waits = head.scope is Scope.FIGHTER or head.condition == NEXT_ROUND_START.condition
            optional = before.used or any(piece.may for piece in before.pieces)
            triggered = before.head is not None and before.head.moments != 1 << Moment.REVEAL
            if (optional and (waits or head.iffy)) or (triggered and waits):
                raise AbilityError(
                    "an ability cannot set up a later one. If this is an ability of its own, give it its own line"
                )
        context = Context(self.doubt)
        if before and (it := before.context.it) and it.zone is not Zone.THAT:
            context.it = it
        self.drafts.append(Draft(context))

    def _open_within(self, phrases: Parts) -> None:
        """A second ability in one sentence."""
        before = self.drafts[-1]
        if not phrases.all(Head) and Mark.EACH_ROUND not in phrases:
            if Mark.DELAYED not in phrases and before.presence is None and not before.fires:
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
        draft.each_round |= Mark.EACH_ROUND in phrases
        draft.colon |= Mark.USE in phrases
        head = OWN_TURN if Mark.INSTEAD_OF_ATTACKING in phrases else None
        if heads := phrases.all(Head) + [head] * (head is not None):
            about_itself = all(each.subject in (THIS, IMPLIED) and not each.condition for each in heads)
            if draft.head or (heads[1:] and not (about_itself and Mark.ALSO_WHEN in phrases)):
                raise AbilityError("an ability has one trigger, and cannot set up a later one")
            moments = functools.reduce(operator.or_, (each.moments for each in heads))
            draft.head = _settled_head(heads[0].but(moments=moments), draft)
        draft.context.recent |= draft.each_round or draft.used

    def _segment(self, segment: Segment) -> None:
        draft, openers = self.drafts[-1], Parts(segment.openers)
        if segment.joint in _PAYING:
            self._pay(draft, segment.joint)
        self.carried = tuple(openers.all(Span, Scale)) or self.carried * (not openers.all(If))
        own = _phrases(segment)
        phrases = Parts((*own, *(each for each in self.carried if not own.all(type(each)))))
        if phrases.all(Span) == [NEXT_ROUND] and not draft.fires and not draft.pieces and _delayed(segment):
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
        if may and subject.zone is Zone.PLAYER and subject.whose is Whose.BOTH:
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


def _delayed(segment: Segment) -> bool:
    return all(do.verb >= Verb.DAMAGE and do.verb is not Verb.FLIP for do in segment.effects)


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


def _settled_head(head: Head, draft: Draft) -> Head:
    context, subject, condition = draft.context, head.subject, head.condition
    context.much, context.hit = head.moments & ~_WITH_AMOUNT == 0, head.moments == 1 << Moment.HIT
    context.recent = head.moments & _LATE != 0
    scope = head.scope
    if subject is not None and subject.zone is Zone.IMPLIED:
        own = Cards(Zone.FACE_UP, Whose.OWN)
        subject = own if draft.presence is Scope.FACE_UP and not head.moments & _OF_ITSELF else THIS
        head = head.but(bare=True)
    elif subject is not None:
        subject = context.cards(subject).but(number=0, pick=Pick.OWNER)
    if subject is not None and subject.zone is Zone.NEXT and subject.single:
        subject, scope = subject.but(zone=Zone.FIGHTER), Scope.FACE_UP
        condition = both(NEXT_ROUND_START.condition, condition)
    if subject is not None and head.moments & OF_CARDS:
        past = subject.zone is Zone.PREVIOUS and not head.moments & ~_OF_ITSELF_LATER
        if not (past or subject.zone in (Zone.THIS, Zone.FIGHTER, Zone.FACE_UP)) or subject.extreme:
            raise AbilityError("an ability cannot wait for that card")
        if subject == Cards(Zone.FIGHTER) and head.moments == 1 << Moment.REVEAL:
            subject = THIS
        if subject != THIS:
            context.that = THAT.but(whose=side_of(subject))
        context.mention(subject if subject.single else context.that or subject)
    context.either_player = subject is not None and side_of(subject) is Whose.BOTH
    if head.meets and subject:
        met = facing(subject)
        condition = both(*(Exists(met.having(trait)) for trait in head.meets.traits), condition)
    own_round = subject in (THIS, OPPOSING_FIGHTER) and not (
        subject == THIS and head.moments & _OF_ITSELF_LATER
    )
    if subject and subject.zone is Zone.FIGHTER and subject.whose is not Whose.OWN:
        own_round = not (head.whenever and context.doubt.either())
    it = context.it
    condition = context.condition(condition)
    if head.meets and subject:
        context.it, context.rival_it, context.other = it, facing(subject), facing(subject)
    elif subject == THIS and head.moments & _OF_COMBAT:
        context.other = OPPOSING_FIGHTER
    if scope is None:
        scope = Scope.FIGHTER if own_round else Scope.FACE_UP
    return head.but(subject=subject, condition=condition, scope=scope)


_OF_ITSELF_LATER = (
    1 << Moment.DESTROYED | 1 << Moment.SACRIFICED | 1 << Moment.TURNED_DOWN | 1 << Moment.FLIPPED
)
_OF_ITSELF = _OF_ITSELF_LATER | 1 << Moment.REVEAL
_OF_COMBAT = OF_CARDS & ~_OF_ITSELF
