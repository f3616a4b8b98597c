"""Whom each effect of a sentence is for, and how long it lasts."""

from typing import Any, NamedTuple

from biowild_env.constants import ROUNDS
from biowild_env.content.language.drafts import IMPLIED, IT, Mark, Parts
from biowild_env.content.language.meaning.references import Context, facing, side_of
from biowild_env.content.language.meaning.sizes import check_amount, check_remarks, with_amount, with_floor
from biowild_env.content.language.meaning.stances import as_rotation, between_rounds
from biowild_env.content.language.phrases.amounts import ALL_TOKENS
from biowild_env.content.language.syntax import (
    ALL_HARM,
    ATTACKS,
    FOR_GOOD,
    HIDDEN,
    NEXT_ROUND,
    OPPONENT,
    OPPOSING_FIGHTER,
    OUT_OF_PLAY,
    OWN_FIGHTER,
    THAT,
    THIS,
    THIS_ROUND,
    YOU,
    AbilityError,
    Amount,
    Cards,
    Do,
    Exists,
    Measure,
    Measured,
    Span,
    Zone,
    find,
    rewrite,
)
from biowild_env.vocabulary import Pick, Scope, Verb, Whose

HARMING = frozenset(Verb(verb) for verb in range(Verb.MORE_DAMAGE, Verb.WARD + 1))
_FOR_PLAYERS = frozenset(Verb(verb) for verb in range(Verb.NO_HEALING, Verb.NO_DESTROY))
_OF_LINES = (Verb.LOOK, Verb.REORDER, Verb.SHUFFLE, Verb.SWAP_PLACES, Verb.POSTPONE, Verb.ADVANCE)
_REVEALED = (Zone.THIS, Zone.THAT, Zone.FIGHTER, Zone.PREVIOUS, Zone.FACE_UP, Zone.ADJACENT)


class Settled(NamedTuple):
    """An effect with its target settled."""

    do: Do
    scope: Scope = Scope.FIGHTER  # When it would hold, if nothing set it off.
    vague: bool = False  # It is about several creatures, and so might last for the round or for good.
    implied: bool = False  # Its sentence names no target.
    only: Any = None  # A condition that its subject implies.


def _for_each_player(do: Do) -> list[tuple[Do, Cards]]:
    """In "each player Sacrifices one of their cards", "their" is each in turn."""

    def own(node: Any) -> Any:
        if getattr(node, "pick", None) is Pick.OPPONENT:
            node = node.but(pick=Pick.OWNER)
        return node.but(whose=Whose.OWN) if getattr(node, "whose", None) is Whose.OPPOSING else node

    def theirs(node: Any) -> Any:
        return OPPONENT if isinstance(node, Cards) and node.zone is Zone.THEY else node

    do = rewrite(do, theirs)
    return [(rewrite(do, own), YOU), (do, OPPONENT)]


class Binder:
    def __init__(self, context: Context, inflected: bool, phrases: Parts) -> None:
        self.context, self.inflected, self.phrases = context, inflected, phrases
        self.earlier: Cards | None = None  # What "it" was before the subject was named.

    def bind(self, effects: tuple[Do, ...], subject: Cards | None) -> list[Settled]:
        check_remarks(effects, self.phrases)
        bound: list[Settled] = []
        sized = [each for do in effects for each in with_floor(with_amount(do, self.phrases), self.phrases)]
        for do in sized:
            check_amount(do)
            personal = do.target.zone is not Zone.IMPLIED or any(
                cards.whose is Whose.OPPOSING or cards.zone is Zone.THEY for cards in find(do.amount, Cards)
            )
            if subject == Cards(Zone.PLAYER) and personal and (do.verb >= Verb.DAMAGE or do.amount):
                bound += [each for pair in _for_each_player(do) for each in self._one(*pair)]
            else:
                bound += self._one(do, subject)
                if subject and subject.number and subject.whose is Whose.BOTH:
                    subject = Cards(Zone.IT)
        return bound

    def _one(self, do: Do, subject: Cards | None) -> list[Settled]:
        context, span = self.context, self.phrases.one(Span)
        self.earlier = context.it if context.mentioned else None
        to_player = do.verb in (Verb.DAMAGE, Verb.HEAL) or do.verb in _FOR_PLAYERS
        if subject is not None:
            acts = (
                to_player or do.target.zone not in (Zone.IMPLIED, Zone.RIVAL) or do.verb is Verb.NO_SACRIFICE
            )
            subject = context.cards(context.player(subject) if acts else subject)
            if subject.zone is not Zone.PLAYER:
                context.mention(subject)
        context.subject = subject or IMPLIED
        if do.lasts:
            bound = self._lasting(do.but(span=span), subject)
        else:
            bound = [Settled(each) for each in self._at_once(do, subject, span)]
        return bound

    def _amount(self, do: Do) -> Do:
        """In "it gains its Attack", the second creature is one that was named before."""
        context, value = self.context, do.amount and do.amount.of
        if isinstance(value, Measured) and value.cards == IT and self.earlier not in (None, context.it):
            same = do.lasts and value.measure is Measure.STAT and value.stat == do.stat
            if value.measure is Measure.STAT and (same or context.doubt.either()):
                do = rewrite(do, lambda node: self.earlier if node == IT else node)
        return do.but(amount=context.amount(do.amount)) if do.amount else do

    # Effects that last.

    def _lasting(self, do: Do, subject: Cards | None) -> list[Settled]:
        if do.verb is Verb.NO_TURNING:
            do, subject = as_rotation(do, subject, self.context.doubt)
        context, named, only = self.context, do.target, None
        if named.zone is Zone.IMPLIED:
            target = about = subject or IMPLIED
        elif named.zone is Zone.RIVAL:
            about = subject or IMPLIED
            if about.zone is Zone.NEXT:
                do = self._later(do, about)
            elif about.zone not in (Zone.IMPLIED, Zone.THIS, Zone.FIGHTER, Zone.FACE_UP, Zone.PLAYER):
                raise AbilityError("only a fighter faces another")
            if about.traits or about.other:
                only = Exists(about.but(zone=Zone.FIGHTER, number=0))
            target = facing(about)
        else:
            if subject and do.verb is not Verb.NO_DESTROY and do.verb is not Verb.NO_FLIP:
                self._check_agent(subject)
            target = about = context.cards(named)
            context.mention(target)
        if target.zone is Zone.THAT and context.secret:
            raise AbilityError(
                "an effect can wait for the next card of a line, but for no other face-down card"
            )
        if Mark.UNSURE in self.phrases and (
            do.span or target.whose is Whose.OPPOSING or context.doubt.either()
        ):
            do = do.but(verb=Verb.SET_DOMAINS)
        if do.second:  # The cards that a player cannot Sacrifice.
            target = context.cards(do.second.but(whose=side_of(target)))
            do = do.but(second=None)
        do = self._amount(do)
        standing = about.plural or about.zone in (Zone.PLAYER, Zone.FACE_UP, Zone.ADJACENT)
        bound = Settled(
            do.but(target=target),
            Scope.FACE_UP
            if standing
            or (
                about.zone is Zone.FIGHTER
                and about.whose is Whose.OWN
                and (not about.unowned or context.doubt.either())
            )
            else Scope.FIGHTER,
            (about.zone is Zone.FACE_UP or (about.plural and about.whose is not Whose.BOTH))
            and not about.number,
            target.zone is Zone.IMPLIED,
            only,
        )
        if do.verb is Verb.NO_FLIP and between_rounds(bound.do, subject):
            bound = bound._replace(do=bound.do.but(verb=Verb.NO_TURNING))
        if bound.do.verb in _FOR_PLAYERS or bound.do.verb in (Verb.SHIELD, Verb.WARD):
            return [self._for_player(bound)]
        return self._for_cards(bound) if do.verb >= Verb.NO_DESTROY else self._for_fighters(bound)

    @staticmethod
    def _later(do: Do, cards: Cards) -> Do:
        """What is said of the next cards holds in their rounds."""
        span = Span(1, cards.depth)
        if cards.traits or cards.number:
            raise AbilityError("an effect cannot wait for a later card of one kind. Say 'next round' instead")
        if do.span not in (None, span):
            raise AbilityError("the next creature fights in the next round, and in no other")
        return do.but(span=span)

    def _for_player(self, bound: Settled) -> Settled:
        do, target = bound.do, bound.do.target
        if target.traits or target.zone not in (
            Zone.PLAYER,
            Zone.IMPLIED,
            Zone.THIS,
            Zone.FIGHTER,
            Zone.NEXT,
        ):
            raise AbilityError("that is said of a player, and not of cards")
        if target.zone is Zone.NEXT:
            do = self._later(do, target)
        if do.verb in (Verb.SHIELD, Verb.WARD):
            do = do.but(stat=do.stat or ALL_HARM)
            if do.span is None and Mark.LATER in self.phrases and Mark.EACH_ROUND not in self.phrases:
                do = do.but(span=FOR_GOOD)
        if do.verb in (Verb.NO_TURNING, Verb.MUST_TURN) and do.span:
            do = do.but(span=Span(1, max(do.span.last, 1)))
        return bound._replace(do=do.but(target=Cards(Zone.PLAYER, side_of(target))), implied=False)

    def _picked(self, bound: Settled, among: Cards) -> list[Settled]:
        self.context.touch(Verb.SELECT, among)
        return [Settled(Do(Verb.SELECT, among)), bound._replace(do=bound.do.but(target=THAT), vague=False)]

    def _for_cards(self, bound: Settled) -> list[Settled]:
        do, target = bound.do, bound.do.target
        if target.zone is Zone.PLAYER:
            target = target.but(zone=Zone.FACE_UP)
        elif target.zone is Zone.NEXT:
            do, target = self._later(do, target), Cards(Zone.FIGHTER, target.whose)
        elif target.zone is Zone.IMPLIED and do.span and do.span.first:
            target = OWN_FIGHTER
        elif target.zone not in (*_REVEALED, Zone.IMPLIED):
            raise AbilityError("that can be said of face-up cards only")
        if target.zone in (Zone.THIS, Zone.IMPLIED):
            bound = bound._replace(scope=Scope.FACE_UP)
            if do.verb is Verb.BLANK and do.span is None and target.zone is Zone.IMPLIED:
                raise AbilityError("it does not say which creature loses its ability")
        if (target.number or target.zone is Zone.THAT) and do.span is None:
            do = do.but(span=FOR_GOOD)
        bound = bound._replace(do=do.but(target=target))
        return self._picked(bound, target) if target.number else [bound]

    def _for_fighters(self, bound: Settled) -> list[Settled]:
        do, target = bound.do, bound.do.target
        if do.verb in HARMING:
            if target.zone is Zone.IMPLIED and not do.dealt and not self.inflected:
                target = YOU
                if self.context.attacker is Whose.OPPOSING:  # "That damage" is the attack's.
                    do = do.but(stat=do.stat or ATTACKS)
            personal = target.zone is Zone.PLAYER
            do = do.but(
                stat=(do.stat or (ALL_HARM if personal else ATTACKS)) & (0b011 if do.dealt else ALL_HARM)
            )
            if personal:
                return [bound._replace(do=do.but(target=target), implied=False)]
        if do.verb is Verb.SLOWER_FIRST:
            return [bound._replace(scope=Scope.FIGHTER)]
        named_one = target == OPPOSING_FIGHTER and not target.plural
        if named_one and do.span and do.span.first < 1 < do.span.last and self.context.doubt.either():
            do = do.but(span=THIS_ROUND)  # That card alone, or each fighter in its turn.
        if target.zone is Zone.NEXT:
            do, target = self._later(do, target), Cards(Zone.FIGHTER, target.whose)
        elif target.zone is Zone.PLAYER or (target.zone is Zone.FACE_UP and not target.extreme):
            target = target.but(zone=Zone.FIGHTER)
        elif target.zone not in (
            Zone.IMPLIED,
            Zone.THIS,
            Zone.THAT,
            Zone.FIGHTER,
            Zone.FACE_UP,
            Zone.ADJACENT,
        ):
            raise AbilityError("only fighters have stats and attacks, and that card does not fight")
        if target.zone in (Zone.THIS, Zone.THAT) and do.span and do.span.last:
            if do.span.first:
                raise AbilityError("a creature fights in one round only. Say 'your next creature'")
            do = do.but(span=THIS_ROUND)
        if do.verb is Verb.EXCHANGE and side_of(target) is Whose.BOTH:
            raise AbilityError("a stat is swapped once, between the two fighters")
        if target.number and target.zone is Zone.FIGHTER and target.whose is Whose.BOTH:
            if do.span and do.span.first:
                raise AbilityError("a creature fights in one round only. Say 'your next creature'")
            return self._picked(bound._replace(do=do.but(span=do.span and THIS_ROUND)), target)
        if target.number > 1 or target.pick is not Pick.OWNER:
            raise AbilityError("each side has one fighter, so there is nothing to pick")
        scope = Scope.FIGHTER if target.number and not target.extreme else bound.scope
        return [bound._replace(do=do.but(target=target.but(number=0)), scope=scope)]

    # Effects that are over at once.

    @staticmethod
    def _check_agent(subject: Cards) -> None:
        if side_of(subject) is not Whose.OWN or not (subject.single or subject.zone is Zone.PLAYER):
            raise AbilityError("only you, or this creature, can be said to do that")

    def _at_once(self, do: Do, subject: Cards | None, span: Span | None) -> list[Do]:
        context = self.context
        if do.verb is Verb.FLIP and do.target.zone in (Zone.IMPLIED, Zone.THEY) and span and span.first:
            player = Cards(Zone.PLAYER, side_of(subject or IMPLIED))
            return [Do(Verb.MUST_TURN, player, span=span)]
        if do.verb is Verb.COPY:
            if span not in (None, THIS_ROUND, FOR_GOOD):
                raise AbilityError("an ability is copied for this round or for good")
        elif span and (span != THIS_ROUND or Verb.TURN_DOWN <= do.verb <= Verb.GIVE):
            raise AbilityError("that happens once, and cannot be given a duration")
        if do.verb in (Verb.DAMAGE, Verb.HEAL):
            do = self._amount(do.but(target=self._patient(do, subject)))
            context.much, context.hit = True, False
            return [do]
        if do.verb is Verb.TOSS:
            return [do]
        agent = YOU if do.target.zone is Zone.IMPLIED else subject or YOU
        target = (
            context.cards(subject or THIS) if do.target.zone is Zone.IMPLIED else context.cards(do.target)
        )
        if do.target.zone is Zone.IT and context.other and do.verb is Verb.DESTROY and context.rival_it:
            target = context.other
        elif do.target == IT and do.verb is Verb.DESTROY and target == THIS and context.hit and context.other:
            target = context.other if context.doubt.either() else THIS  # The one that hits, or the one hit.
        if target.zone is Zone.PLAYER:
            if do.verb in _OF_LINES or (target.whose is not Whose.OPPOSING and do.verb is not Verb.FLIP):
                raise AbilityError("that is done to cards, and not to players")
            target = target.but(zone=Zone.FIGHTER)
        do = self._by(agent, do.but(target=target, span=span if do.verb is Verb.COPY else None))
        if do.verb is Verb.MUST_TURN:
            return [do]
        if do.amount == ALL_TOKENS:
            if do.verb is Verb.ADD_TOKENS:
                raise AbilityError("it does not say how many tokens")
            everywhere = do.target.but(number=0, pick=Pick.OWNER)
            do = do.but(amount=Amount(times=1, of=Measured(Measure.TOKENS, everywhere)))
        else:
            do = self._amount(do)
        effects = self._in_line(do) if do.verb in _OF_LINES else [_checked(do)]
        if effects and do.verb >= Verb.SACRIFICE:
            context.touch(do.verb, effects[0].target)
        else:
            context.mention(do.target)
        return effects

    def _patient(self, do: Do, subject: Cards | None) -> Cards:
        """The player who takes damage, or heals."""
        if do.target.zone is Zone.RIVAL:
            return Cards(Zone.PLAYER, facing(subject or IMPLIED).whose)
        target = self.context.player(do.target) if do.target.zone is not Zone.IMPLIED else subject or YOU
        if do.verb is Verb.HEAL and do.target.zone is Zone.IMPLIED and side_of(target) is Whose.OWN:
            return YOU
        if target.zone is not Zone.PLAYER:
            raise AbilityError(
                "creatures have no health: it is players who take damage and heal. Name a player"
            )
        return target

    def _by(self, agent: Cards, do: Do) -> Do:
        """With the side that the verb implies, and with the opponent choosing what the opponent does."""
        target, theirs = do.target, agent.zone is Zone.PLAYER and agent.whose is Whose.OPPOSING
        if not theirs and agent != target:
            self._check_agent(agent)
        side, unfit = Whose(theirs), Pick.CHANCE if theirs else Pick.OPPONENT
        if target.unowned and do.verb in (Verb.SACRIFICE, Verb.REVIVE, Verb.GIVE, Verb.REORDER):
            target = target.but(whose=side)
        elif target.unowned and (do.verb is Verb.TAKE or (do.verb is Verb.LOOK and not do.detail)):
            target = target.but(whose=Whose(not theirs))
        elif target.unowned and theirs and target.zone in HIDDEN:
            target = target.but(whose=side)
        target = target.but(unowned=False, other=target.other and target.whose is not Whose.OPPOSING)
        foreign = side_of(target) is not side and (target.zone is not Zone.THAT or theirs)
        if do.verb is Verb.SACRIFICE and (foreign or target.pick is unfit):
            raise AbilityError("players Sacrifice their own cards, and choose which. Say 'destroy'")
        if not theirs:
            return do.but(target=target)
        if do.verb is Verb.FLIP and target == Cards(Zone.NEXT, Whose.OPPOSING):
            return Do(Verb.MUST_TURN, OPPONENT, span=NEXT_ROUND)
        if do.verb in (Verb.REVIVE, Verb.COPY, Verb.REORDER, Verb.GIVE) or target.pick is Pick.UP_TO:
            raise AbilityError("the opponent cannot be given that choice")
        if do.verb is Verb.LOOK and not do.detail and side_of(target) is Whose.OWN:
            do = do.but(detail=1)
        chosen = target.number and target.pick is Pick.OWNER and do.verb is not Verb.SACRIFICE
        do = do.but(target=target.but(pick=Pick.OPPONENT) if chosen else target)
        return do.but(verb=Verb.GIVE) if do.verb is Verb.TAKE else do

    def _in_line(self, do: Do) -> list[Do]:
        target = do.target
        if target.zone not in (*HIDDEN, Zone.THAT) or target.traits:
            raise AbilityError("that is done to face-down cards, which are named by their place in the line")
        if do.verb is Verb.LOOK:
            if side_of(target) is Whose.OWN and not do.detail:  # Players know their own lines.
                return [Do(Verb.SELECT, target)] if target.number else []
            return [do.but(detail=0)]
        if side_of(target) is Whose.BOTH and do.verb is not Verb.SHUFFLE:
            raise AbilityError("cards move within one line. Say whose")
        if do.verb is Verb.SHUFFLE and (target.zone is not Zone.FACE_DOWN or target.number):
            raise AbilityError("all of a line's face-down cards are shuffled, or none")
        if do.verb is Verb.REORDER and (target.single or target.number):
            raise AbilityError("it is the next few cards of a line, or all of them, that are rearranged")
        if do.verb is not Verb.SWAP_PLACES:
            return [do]
        second = self.context.cards(do.second) if do.second else None
        if second and second.zone is Zone.ADJACENT:
            raise AbilityError("only face-down cards can change places")
        one = target.single and not target.number
        if second and not (one and second.zone in HIDDEN and (second.single or second.number == 1)):
            raise AbilityError("a swap is of two face-down cards of one line")
        if second and (second.traits or (second.whose is not target.whose and not second.unowned)):
            raise AbilityError("a swap is of two face-down cards of one line")
        pair = target.number == 2 and target.pick is not Pick.UP_TO
        if (
            not second
            and not pair
            and not (target.zone is Zone.NEXT and target.depth == 2 and not target.number)
        ):
            raise AbilityError("a swap is of two face-down cards of one line")
        return [do.but(second=second.but(whose=target.whose) if second else None)]


def _checked(do: Do) -> Do:
    zone, whose = do.target.zone, side_of(do.target)
    if do.verb is Verb.REVIVE:
        if zone is Zone.FACE_UP and do.target.number:
            return do.but(target=do.target.but(zone=Zone.GONE))
        if zone not in (*OUT_OF_PLAY, Zone.THIS, Zone.THAT, Zone.PREVIOUS):
            raise AbilityError("only a card that has left play can return to it")
    elif zone in HIDDEN:
        if do.verb not in (Verb.FLIP, Verb.SELECT) or do.target.traits:
            raise AbilityError("that cannot be done to a face-down card")
    elif zone not in _REVEALED and do.verb not in (Verb.COPY, Verb.SELECT):
        raise AbilityError("that card has already left play")
    if do.verb in (Verb.TAKE, Verb.GIVE):
        if zone is Zone.FIGHTER:
            raise AbilityError("a fighter cannot change hands while it fights")
        if whose is (Whose.OWN if do.verb is Verb.TAKE else Whose.OPPOSING):
            raise AbilityError("that player controls the card already")
    if do.verb is Verb.SACRIFICE and whose is Whose.OPPOSING:
        return do.but(target=do.target.but(pick=Pick.OWNER))
    if do.verb is Verb.COPY:
        if not (do.target.single or do.target.number == 1) or zone is Zone.THIS or do.target == OWN_FIGHTER:
            raise AbilityError("a creature copies the ability of one other card")
        return do.but(span=do.span or FOR_GOOD)
    if do.target.number > ROUNDS:
        raise AbilityError(f"a number of cards must be from 1 to {ROUNDS}")
    return do
