"""What a ban on changing Stance is about: a player's change between rounds, or certain face-up cards."""

from biowild_env.content.language.drafts import IMPLIED
from biowild_env.content.language.meaning.references import Doubt, side_of
from biowild_env.content.language.syntax import YOU, AbilityError, Cards, Do, Zone
from biowild_env.vocabulary import Verb, Whose


def _later(do: Do) -> bool:
    return do.span is not None and do.span.first > 0


def _whole_line(cards: Cards) -> bool:
    all_creatures = cards.zone is Zone.FACE_UP and cards.unplaced and not cards.traits
    return all_creatures or cards.zone is Zone.FACE_DOWN


def as_rotation(do: Do, subject: Cards | None, doubt: Doubt) -> tuple[Do, Cards | None]:
    """Restate "cannot change Stance" as "cannot be rotated", with its subject."""
    cards, side = do.target, side_of(subject or YOU)
    theirs = side is Whose.BOTH and cards.whose is Whose.OPPOSING  # Each player's, or the opponent's.
    if theirs and (_whole_line(cards) or cards.zone is Zone.NEXT or doubt.either()):
        cards = cards.but(whose=side)
    if _whole_line(cards) and (cards.unowned or cards.whose in (Whose.BOTH, side)):
        cards, subject = IMPLIED, Cards(Zone.PLAYER, side)
    elif subject and cards.zone is Zone.IMPLIED and not subject.number:
        may_mean_player = _whole_line(subject) or (subject.zone is Zone.THIS and _later(do))
        if may_mean_player and doubt.either():
            subject = Cards(Zone.PLAYER, side)
    return do.but(verb=Verb.NO_FLIP, target=cards), subject


def between_rounds(do: Do, subject: Cards | None) -> bool:
    """Whether a settled ban is on a player's own change of Stance."""
    zone = do.target.zone
    if zone not in (Zone.PLAYER, Zone.NEXT) and not (_later(do) and zone in (Zone.IMPLIED, Zone.FIGHTER)):
        return False
    if subject and side_of(subject) not in (Whose.BOTH, side_of(do.target)):
        raise AbilityError("between rounds, a player changes the Stance of their own card only")
    return True
