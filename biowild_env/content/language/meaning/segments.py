"""What the segments of a sentence share: a subject, a trigger, a duration, a condition or a choice."""

from biowild_env.content.language.drafts import (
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
)
from biowild_env.content.language.meaning.references import Doubt
from biowild_env.content.language.syntax import (
    OPPONENT,
    THAT,
    THIS,
    THIS_ROUND,
    YOU,
    AbilityError,
    Cards,
    Do,
    Node,
    Span,
    Zone,
    find,
)
from biowild_env.vocabulary import Verb, Whose

PAYING = (Joint.COLON, Joint.TO)
_LISTING = (Joint.AND, Joint.COMMA)


def phrases_in(segment: Segment) -> Parts:
    return Parts(segment.openers + segment.closers)


def happens_once(segment: Segment) -> bool:
    """Whether it is something that happens, as against something that holds."""
    targets = [do.target for do in segment.effects] + [segment.subject or IMPLIED]
    timed = phrases_in(segment).all(Span) or any(cards.zone is Zone.NEXT or cards.number for cards in targets)
    chosen = {Mark.OPTIONAL, Mark.CHOOSE, Mark.THEY_CHOOSE} & set(phrases_in(segment).all(Mark))
    return bool(timed or chosen) or any(
        do.verb >= Verb.DAMAGE or do.verb is Verb.SHIELD for do in segment.effects
    )


def _inherits(segment: Segment, before: Segment, chosen: bool) -> bool:
    """Whether a verb with no subject has that of the verb before it."""
    subject = before.subject
    if segment.subject or subject is None or segment.joint in PAYING or segment.openers:
        return False
    if segment.verbless:
        return all(do.verb is Verb.CHANGE for do in before.effects)
    if subject.zone is Zone.PLAYER:
        shared = before.modal or subject.whose is Whose.BOTH
        return (
            segment.inflected or subject == YOU or (shared and segment.joint is not Joint.THEN and not chosen)
        )
    if subject == THEY and not any(do.lasts for do in before.effects):
        return segment.joint is Joint.AND and all(do.target == IMPLIED for do in segment.effects)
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


def _is_about_them(node: Node) -> bool:
    return node == THEY or getattr(node, "whose", None) is Whose.OPPOSING


def _share_closers(segments: list[Segment], index: int, doubt: Doubt) -> None:
    segment = segments[index]
    closers = Parts(segment.closers)
    asked = find((*closers.all(If), *closers.all(Unless)), Node)
    if segment.subject == Cards(Zone.PLAYER) and any(map(_is_about_them, asked)):
        raise AbilityError("give each player's case a sentence of its own")
    timing = [each for each in segment.openers if isinstance(each, (Span, If))]
    if timing[1:] and isinstance(timing[0], Span) and timing[0].last and isinstance(timing[-1], If):
        raise AbilityError(
            "an effect for later rounds cannot check that then. Put 'if' first to check it now"
        )
    if Mark.LISTED in closers and (closers.all(If, Scale) or any(s.joint is Joint.OR for s in segments)):
        raise AbilityError("it is not clear how much of the list that covers. Join the list with 'and'")
    for kind in (If, Scale):
        run = _run_before(segments, index, kind) if closers.all(kind) else ()
        earlier = [at for at in run if kind is If or all(do.amount for do in segments[at].effects)]
        if earlier and Mark.INSTEAD not in closers and doubt.either():
            if kind is If and index + 1 == len(segments):  # It is checked once, before them all.
                first = segments[earlier[0]]
                segments[earlier[0]] = first.but(openers=first.openers + tuple(closers.all(If)))
                segments[index] = segment.but(closers=tuple(c for c in closers if not isinstance(c, If)))
                continue
            for at in earlier:
                segments[at] = segments[at].but(closers=segments[at].closers + tuple(closers.all(kind)))
    choice = segment.joint is Joint.OR
    for at in reversed(_run_before(segments, index, Span, choice) if closers.all(Span) else ()):
        same = segments[at].subject == segment.subject and (
            segments[at + 1].joint is not Joint.COMMA or choice
        )
        lasts = all(do.lasts for do in segments[at].effects)
        listed = segments[at + 1].joint is Joint.AND and closers.the(Span) != THIS_ROUND
        if not lasts or not (same or (listed and doubt.either())):
            break
        segments[at] = segments[at].but(closers=(*segments[at].closers, closers.the(Span)))


def _front_head(segments: list[Segment], index: int) -> None:
    """A trigger at the end covers the things that happen before it in the list."""
    segment, start = segments[index], index
    heads = [phrase for phrase in segment.closers if isinstance(phrase, Head) or phrase is Mark.EACH_ROUND]
    while heads and segments[start].joint in (*_LISTING, Joint.OR, *PAYING):
        before = segments[start - 1]
        alike = happens_once(before) or not happens_once(segment) or segments[start].joint is Joint.OR
        if phrases_in(before).all(Head) or not alike or any(do.target == THAT for do in before.effects):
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
        if {Mark.CHOOSE, Mark.THEY_CHOOSE} & {m for s in segments[:index] for m in phrases_in(s).all(Mark)}:
            return
        if phrases_in(segment).all(If):
            alone = not phrases_in(segments[index - 1]).all(If)
            kinds = [{(do.verb, do.stat) for do in each.effects} for each in segments[index - 1 : index + 1]]
            if alone and kinds[0] != kinds[1]:
                raise AbilityError("it is not clear what the condition covers. Put it first")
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


def spread_out(sentence: Sentence, doubt: Doubt) -> list[Segment]:
    """With what the segments share written into each."""
    segments = [each for segment in sentence.segments for each in _for_either_player(segment)]
    for index in range(1, len(segments)):
        if Mark.THEN in phrases_in(segments[index]) and segments[index].joint in _LISTING:
            segments[index] = segments[index].but(joint=Joint.THEN)
        chosen = any(
            {Mark.CHOOSE, Mark.THEY_CHOOSE} & set(phrases_in(each).all(Mark)) for each in segments[:index]
        )
        if _inherits(segments[index], before := segments[index - 1], chosen):
            assert before.subject
            subject = Cards(Zone.IT) if before.subject.number else before.subject
            segments[index] = segments[index].but(subject=subject, modal=before.modal)
    if len(segments) > 1 and segments[0].effects == (Do(Verb.SACRIFICE, THIS),):
        unpriced = not any(segment.joint in PAYING for segment in segments)
        plain = not (
            Parts(segments[0].openers).all(If) or Mark.THEN in segments[0].openers or segments[1].openers
        )
        if plain and unpriced and not any(phrases_in(segment).all(Head) for segment in segments):
            segments[1] = segments[1].but(joint=Joint.TO)
    joints = [segment.joint for segment in segments[1:]] + [Joint.STOP]
    if any(
        Mark.PRICE in each.closers and joint not in PAYING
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


def delayed(segment: Segment) -> bool:
    return all(do.verb >= Verb.DAMAGE and do.verb is not Verb.FLIP for do in segment.effects)
