"""A position of BioWild as a picture: two facing lines of cards."""

from typing import NamedTuple

from biowild_env.constants import ROUNDS, SEATS, Stat
from biowild_env.content.abilities import phrase
from biowild_env.content.deck import STANCE_LETTERS, Deck, is_rich
from biowild_env.render.text import Shown, coming_boosts, in_force, is_seen, line_of, marks, status
from biowild_env.state import State
from game_core.render.picture import EDGE, FAINT, INK, SEAT_COLOURS, WHITE, Box, Picture

_DOMAIN_COLOURS = ("#6a7fb0", "#6f7a2e", "#1d6fa5")
_CARD_WIDTH, _GAP = 136, 6
_WIDTH = ROUNDS * (_CARD_WIDTH + _GAP) + 18
_CHOSEN, _UNSEEN = "#fff1bf", "#e4e4e0"


class _Room(NamedTuple):
    """The heights that depend on the deck. What is too long for one is cut short."""

    question: int  # For a second line.
    effects: int
    stance: int
    marks: int

    @property
    def card(self) -> int:
        return 46 + 2 * self.stance + self.marks

    @property
    def seat(self) -> int:
        return 80 + self.effects + self.card


_SHORTHAND, _ENGLISH = _Room(0, 0, 85, 0), _Room(18, 44, 145, 38)


def draw(deck: Deck, title: str, hands: int, state: State, viewer: int | None) -> Picture:
    room = _ENGLISH if is_rich(deck) else _SHORTHAND
    picture = Picture(_WIDTH, 72 + room.question + SEATS * room.seat, title)
    picture.text(12, 8, title, 16, bold=True)
    if room.question:
        picture.paragraph(Box(12, 32, _WIDTH - 24, 2 * room.question), status(deck, hands, state), 13)
    else:
        picture.text(12, 32, status(deck, hands, state), 13)
    for seat in range(SEATS):
        top = 62 + room.question + room.seat * seat
        role = " (you)" * (seat == viewer) + ", first" * (seat == state.first)
        picture.text(
            12,
            top,
            f"Seat {seat}{role}: {state.damage_dealt[seat]} damage dealt",
            15,
            SEAT_COLOURS[seat],
            True,
        )
        totals = ", ".join(f"{stat.name.title()} {state.total[seat, stat]}" for stat in Stat)
        boosts = ", ".join(coming_boosts(state, seat))
        facts = [f"Totals: {totals}."] * (state.first >= 0) + [
            f"Boosts for the next round: {boosts}."
        ] * bool(boosts)
        picture.text(12, top + 22, " ".join(facts), 12)
        if effects := ". ".join(in_force(deck, state, seat)):
            picture.paragraph(Box(12, top + 39, _WIDTH - 24, room.effects), f"In force: {effects}.", 11)
        for number, shown in enumerate(line_of(deck, state, seat, viewer in (seat, None))):
            box = Box(12 + number * (_CARD_WIDTH + _GAP), top + 60 + room.effects, _CARD_WIDTH, room.card)
            _frame(picture, box, deck, state, shown, seat)
            if shown.label != "gone":
                _face(picture, box, room, deck, state, shown)
    picture.text(
        12,
        picture.height - 20,
        "Stats are Attack/Defence/Speed. A card's Stance is lit. Hidden cards are not in order of play.",
        11,
        FAINT,
    )
    return picture


def _frame(picture: Picture, box: Box, deck: Deck, state: State, shown: Shown, seat: int) -> None:
    """A card that was taken stays in its line, in the colour of the seat that has it."""
    card, taken, dim = (
        deck[state.card[shown.place]],
        shown.label == "taken",
        shown.label in ("gone", "hidden"),
    )
    colour, marked = SEAT_COLOURS[seat ^ taken], taken or shown.label == "fighter"
    label = shown.label + f" by seat {seat ^ 1}" * taken + ", seen" * is_seen(state, shown)
    picture.text(box.x + 2, box.y - 17, label, 11, colour if marked else FAINT, marked)
    thickness = 2 if taken else 4 if marked else 1
    picture.rect(box, _UNSEEN if dim else WHITE, colour if marked else EDGE, thickness, 6)
    picture.rect(Box(box.x + 4, box.y + 4, box.width - 8, 36), FAINT if dim else _DOMAIN_COLOURS[card.domain])
    picture.text(box.x + 8, box.y + 6, card.name, 11, WHITE, True, box.width - 14)
    domain = card.domain.name.title() + f", #{shown.place}" * (card.copies > 1)
    picture.text(box.x + 8, box.y + 22, domain, 10, WHITE)


def _face(picture: Picture, box: Box, room: _Room, deck: Deck, state: State, shown: Shown) -> None:
    for side, stance in enumerate(deck[state.card[shown.place]].stances):
        half = Box(box.x + 4, box.y + 44 + room.stance * side, box.width - 8, room.stance - 2)
        ink = INK if shown.stance in (side, None) else FAINT
        if side == shown.stance:
            picture.rect(half, _CHOSEN)
        picture.text(
            half.x + 4,
            half.y + 2,
            f"{STANCE_LETTERS[side].upper()}: {'/'.join(map(str, stance.stats))}",
            13,
            ink,
            True,
        )
        picture.paragraph(half.inset(4, 16), phrase(stance.ability), 9, ink)
    foot = Box(box.x + 8, box.y + box.height - room.marks - 2, box.width - 16, room.marks)
    picture.paragraph(foot, "; ".join(marks(deck, state, shown.place)), 9, "#a3261c")
