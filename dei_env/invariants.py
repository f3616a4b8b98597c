"""What holds in every position of D.E.I.: nothing is made or lost, and what is derived is up to date."""

from typing import Any

import numpy as np

from dei_env.terms import (
    BOOSTS_EACH,
    CONSTRUCTIONS_EACH,
    MARKETS,
    NONE,
    PAD,
    REGIONS,
    SCRAPPERS,
    Construction,
    Perk,
)
from game_core.jit import Array, count, members


def _flags(bits: int) -> Array:
    return np.array(np.int64(bits) >> np.arange(REGIONS) & 1, np.bool_)


def check_invariants(state: Any, content: Any) -> None:
    players = [state.players[seat] for seat in range(content.seats)]
    board = state.board
    strengths = np.array([player.strength for player in players])
    for seat, player in enumerate(players):
        assert player.reserve >= 0 and player.scrappers.min() >= 0, "a count of Scrappers is negative"
        assert player.reserve + player.scrappers.sum() == SCRAPPERS, "a Scrapper is made or lost"
        units = player.scrappers + (np.arange(REGIONS) == player.leader)
        assert (_flags(player.present) == (units > 0)).all(), "presence is out of date"
        assert not player.present & ~(board.ground | board.roofs), "a Unit is off the board"
        bonus = player.perks[Perk.LEADER_STRENGTH] * (np.arange(REGIONS) == player.leader)
        bonus += player.perks[Perk.ROOF_STRENGTH] * _flags(board.roofs)
        bonus += player.perks[Perk.REFUGE_STRENGTH] * _flags(board.constructions[seat, Construction.REFUGE])
        assert (player.strength == units + bonus * (units > 0)).all(), "a Majority value is out of date"
        rivals = np.delete(strengths, seat, axis=0).max(axis=0)
        assert (_flags(player.majority) == (player.strength > rivals)).all(), "Majority is out of date"
        assert player.built.max() <= CONSTRUCTIONS_EACH, "too many Constructions are built"
        links = sum(map(count, board.joined_by[seat])) // 2
        assert links + count(board.constructions[seat, Construction.REFUGE]) == player.built.sum(), (
            "a Construction is made or lost"
        )
        assert player.resources.min() >= 0, "a pad holds less than nothing"
        assert player.resources.sum() <= PAD + player.perks[Perk.PAD_SIZE], "a pad is over its limit"
        assert player.supplies >= 0, "Supplies are negative"

    assert board.resources.min() >= 0, "a Region holds less than nothing"
    on_pads = sum(player.resources.astype(int) for player in players)
    assert (board.resources.sum(axis=0) + on_pads == state.in_play).all(), "a Resource is made or lost"
    for resource, stocked in enumerate(board.stocked):
        assert (_flags(stocked) == (board.resources[:, resource] > 0)).all(), "the stock is out of date"
    boosts = state.bag + sum(player.boosts for player in players)
    assert (boosts == BOOSTS_EACH).all() and state.bag.min() >= 0, "a Candy Boost is made or lost"
    _check_cards(state, content, players)


def _check_cards(state: Any, content: Any, players: list[Any]) -> None:
    piles = [content.markets[market] for market in range(MARKETS)]
    found = [
        pile.first + card
        for pile, deck in zip(piles, state.market_deck, strict=False)
        for card in members(deck)
    ]
    found += [card for card in state.market.tolist() if card != NONE] + np.flatnonzero(
        state.recycled
    ).tolist()
    for player in players:
        assert not (player.hand & player.face_up or (player.hand | player.face_up) & player.face_down), (
            "a card is in two places"
        )
        found += [player.cards[place] for place in members(player.hand | player.face_up | player.face_down)]
        piles += [content.factions[player.faction].cards] if player.automa == NONE else []
    expected = [pile.first + card for pile in piles for card in range(pile.length)]
    assert sorted(found) == sorted(expected), "a card is made or lost"
