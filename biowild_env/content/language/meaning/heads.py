"""What a trigger waits for, and when it works."""

from biowild_env.content.language.drafts import (
    Head,
)
from biowild_env.content.language.meaning.pieces import Draft
from biowild_env.content.language.meaning.references import facing, side_of
from biowild_env.content.language.phrases.conditions import both
from biowild_env.content.language.phrases.timing import NEXT_ROUND_START
from biowild_env.content.language.syntax import (
    OPPOSING_FIGHTER,
    THAT,
    THIS,
    AbilityError,
    Cards,
    Exists,
    Zone,
)
from biowild_env.vocabulary import DEFENDING, OF_CARDS, Moment, Pick, Scope, Whose

_WITH_AMOUNT = 1 << Moment.HIT | 1 << Moment.STRUCK | 1 << Moment.DAMAGED | 1 << Moment.HEALED
_LATE = 1 << Moment.ROUND_END | 1 << Moment.TURN_END | 1 << Moment.AFTER_ATTACK


def settled_head(head: Head, draft: Draft) -> Head:
    context, subject, condition = draft.context, head.subject, head.condition
    context.much, context.hit = head.moments & ~_WITH_AMOUNT == 0, head.moments == 1 << Moment.HIT
    context.recent = head.moments & _LATE != 0
    if head.they and context.group:
        raise AbilityError("it is not clear whom 'they' stands for. Name them")
    if subject is not None and side_of(subject) is not Whose.BOTH and head.moments & _OF_COMBAT:
        context.attacker = Whose(side_of(subject) ^ bool(head.moments & DEFENDING))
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
