"""A position of BioWild as a picture: two facing lines of cards."""

from biowild_env.constants import ROUNDS, SEATS, Stat
from biowild_env.content.abilities import phrase
from biowild_env.content.deck import STANCE_LETTERS, Deck
from biowild_env.render.text import Shown, coming_boosts, line_of, status
from biowild_env.state import State
from game_core.render.picture import EDGE, FAINT, INK, SEAT_COLOURS, WHITE, Box, Picture

_DOMAIN_COLOURS = ("#6a7fb0", "#6f7a2e", "#1d6fa5")
_CARD_WIDTH, _CARD_HEIGHT, _GAP = 136, 216, 6
_CHOSEN, _UNSEEN = "#fff1bf", "#e4e4e0"


def draw(deck: Deck, title: str, hands: int, state: State, viewer: int | None) -> Picture:
    picture = Picture(ROUNDS * (_CARD_WIDTH + _GAP) + 18, 664, title)
    picture.text(12, 8, title, 16, bold=True)
    picture.text(12, 32, status(deck, hands, state), 13)
    for seat in range(SEATS):
        top, role = 62 + 296 * seat, " (you)" * (seat == viewer) + ", first" * (seat == state.first)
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
        for number, shown in enumerate(line_of(deck, state, seat, viewer in (seat, None))):
            box = Box(12 + number * (_CARD_WIDTH + _GAP), top + 60, _CARD_WIDTH, _CARD_HEIGHT)
            _card(picture, box, deck, state, shown, SEAT_COLOURS[seat])
    picture.text(
        12,
        644,
        "Stats are Attack/Defence/Speed. A card's Stance is lit. Hidden cards are not in order of play.",
        11,
        FAINT,
    )
    return picture


def _card(picture: Picture, box: Box, deck: Deck, state: State, shown: Shown, colour: str) -> None:
    card, fights, dim = (
        deck[state.card[shown.place]],
        shown.label == "fighter",
        shown.label in ("gone", "hidden"),
    )
    picture.text(box.x + 2, box.y - 17, shown.label, 11, colour if fights else FAINT, fights)
    picture.rect(box, _UNSEEN if dim else WHITE, colour if fights else EDGE, 4 if fights else 1, 6)
    picture.rect(Box(box.x + 4, box.y + 4, box.width - 8, 36), FAINT if dim else _DOMAIN_COLOURS[card.domain])
    picture.text(box.x + 8, box.y + 6, card.name, 11, WHITE, True, box.width - 14)
    picture.text(box.x + 8, box.y + 22, card.domain.name.title(), 10, WHITE)
    for side, stance in enumerate(card.stances if shown.label != "gone" else ()):
        half = Box(box.x + 4, box.y + 44 + 85 * side, box.width - 8, 83)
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
