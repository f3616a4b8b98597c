"""A deal that the user names, as the draws that lead to it."""

from collections.abc import Iterable, Sequence

from biowild_env.constants import PLACES
from biowild_env.content.deck import Deck, rounds_of
from game_core.errors import InputError, quoted, unknown, whole_number


def _rows(deck: Deck, option: str, cards: object) -> list[int]:
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise InputError(f"{option} must be a list of cards' names or rows, not {quoted(cards)}")
    by_name, rows = {card.name.casefold(): row for row, card in enumerate(deck)}, []
    for card in cards:
        if not isinstance(card, str):
            rows.append(whole_number(f"a row in {option}", card, 0, len(deck) - 1))
        elif card.strip().casefold() in by_name:
            rows.append(by_name[card.strip().casefold()])
        else:
            raise InputError(f"{option}: {unknown('card', card, [each.name for each in deck])}")
    if len(rows) != rounds_of(deck):
        raise InputError(f"{option} has {len(rows)} cards, and a hand has {rounds_of(deck)}")
    return rows


def _draws(wanted: Sequence[int], among: int) -> list[int]:
    """Those with which `flow.pick` picks these numbers."""
    pile, draws = list(range(among)), []
    for index, number in enumerate(wanted):
        other = pile.index(number, index)
        draws.append(other - index)
        pile[other] = pile[index]
    return draws


def dealing(deck: Deck, cards: object, opposing_cards: object, seat: int) -> list[int]:
    rows = [*range(len(deck)), *(row for row, card in enumerate(deck) for _ in range(card.copies - 1))]
    left, hands = list(range(len(rows))), dict[int, list[int]]()
    for holder, option, given in ((seat, "cards", cards), (1 - seat, "opposing_cards", opposing_cards)):
        if given is None and len(rows) > PLACES:
            raise InputError(f"the deck has more than {PLACES} cards, so give both cards and opposing_cards")
        for row in [] if given is None else _rows(deck, option, given):
            if (copy := next((index for index in left if rows[index] == row), None)) is None:
                raise InputError(f"{option}: {deck[row].name} is dealt more often than the deck has it")
            hands.setdefault(holder, []).append(copy)
            left.remove(copy)
    first, second = (hands.get(holder, left) for holder in range(2))
    in_play = sorted(first + second)
    drawn = _draws(in_play, len(rows)) * (len(rows) > PLACES)
    return drawn + _draws([in_play.index(copy) for copy in first], len(in_play))
