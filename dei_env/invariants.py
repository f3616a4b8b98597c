"""What holds in every position of D.E.I.: nothing is made or lost, and what is derived is up to date."""

from typing import Any

import numpy as np

from dei_env.board import MAX_PAD, UNDISPUTED, WOLF_PACK
from dei_env.terms import (
    BOOSTS_EACH,
    CONSTRUCTIONS_EACH,
    LAIRS,
    NONE,
    NOWHERE,
    PAD,
    REGIONS,
    SCRAPPERS,
    SIGNALS,
    SIGNALS_EACH,
    Construction,
    Lodged,
    Outpost,
    Role,
)
from dei_env.vocabulary import PERKS, Perk
from game_core.jit import Array, count, members


def _flags(bits: int) -> Array:
    return np.array(np.int64(bits) >> np.arange(REGIONS) & 1, np.bool_)


def _strength(state: Any, content: Any, seat: int) -> tuple[Array, Array]:
    """A seat's Units and its Majority value, by Region."""
    player, board = state.players[seat], state.board
    perks, regions = player.perks, np.arange(REGIONS)
    leaders = regions == player.leader
    units = player.scrappers + leaders.astype(int)
    strength = units + perks[Perk.PACK_STRENGTH] * (player.scrappers >= WOLF_PACK)
    symbols = 1 + np.arange(SIGNALS) // SIGNALS_EACH
    for figure in members(player.figures):
        region, cloak = state.figure[figure], symbols[player.signals == Lodged.CLOAK].sum()
        assert region != NOWHERE, "a seat's figure is off the board"
        units[region] += not content.roles[Role.COMPANION] >> figure & 1
        leaders[region] |= bool(content.roles[Role.LEADER] >> figure & 1)
        strength[region] += content.figures[figure].strength + state.rallied[figure]
        for perk, tokens in (
            (Perk.CLOAK_STRENGTH, cloak),
            (Perk.RED_CUBE_STRENGTH, player.sacrificed[Outpost.RED]),
        ):
            strength[region] += int(perks[perk]) * tokens * (content.bearers[perk] >> figure & 1)
    assert (_flags(player.led) <= leaders).all() and (
        leaders <= _flags(player.led) + (regions == player.leader)
    ).all(), "the Leaders' Regions are out of date"
    signals = np.bincount(player.signals, symbols, REGIONS)[:REGIONS].astype(int)
    assert (_flags(player.signalled) == (signals > 0)).all(), "the Signals' Regions are out of date"
    drones = np.bincount(state.drone[: state.drone_count], minlength=REGIONS)
    strength += signals + perks[Perk.DRONE_STRENGTH] * drones
    strength += (perks[Perk.LEADER_STRENGTH] + UNDISPUTED * player.undisputed) * leaders
    bonus = perks[Perk.ROOF_STRENGTH] * _flags(board.roofs)
    bonus += perks[Perk.REFUGE_STRENGTH] * _flags(board.constructions[seat, Construction.REFUGE])
    return units, strength + bonus * (units > 0)


def check_invariants(state: Any, content: Any) -> None:
    players = [state.players[seat] for seat in range(content.seats)]
    board = state.board
    strengths = np.array([player.strength for player in players])
    for seat, player in enumerate(players):
        assert player.reserve >= 0 and player.scrappers.min() >= 0, "a count of Scrappers is negative"
        assert player.reserve + player.scrappers.sum() + player.lacking == SCRAPPERS, (
            "a Scrapper is made or lost"
        )
        units, strength = _strength(state, content, seat)
        assert (_flags(player.present) == (units > 0)).all(), "presence is out of date"
        assert not player.present & ~(board.ground | board.roofs), "a Unit is off the board"
        assert (player.strength == strength).all(), "a Majority value is out of date"
        assert (_flags(player.present | state.felt) >= (strength > 0)).all(), (
            "strength without a Unit is missed"
        )
        rivals = np.delete(strengths, seat, axis=0).max(axis=0)
        assert (_flags(player.majority) == (player.strength > rivals)).all(), "Majority is out of date"
        assert (_flags(player.traits)[:PERKS] == (player.perks > 0)).all(), "the perks are out of date"
        assert count(player.lairs) <= LAIRS, "there are too many Lairs"
        assert (
            (player.held_boosts >= 0) & (player.held_boosts <= player.boosts)
        ).all() or not player.held_boosts.any(), "a held Candy Boost is spent"
        assert player.built.max() <= CONSTRUCTIONS_EACH, "too many Constructions are built"
        links = sum(map(count, board.joined_by[seat])) // 2
        assert links + count(board.constructions[seat, Construction.REFUGE]) == player.built.sum(), (
            "a Construction is made or lost"
        )
        assert player.resources.min() >= 0, "a pad holds less than nothing"
        limit = MAX_PAD if player.perks[Perk.NO_PAD_LIMIT] else PAD + player.perks[Perk.PAD_SIZE]
        assert player.resources.sum() <= limit, "a pad is over its limit"
        assert player.supplies >= 0, "Supplies are negative"

    assert board.resources.min() >= 0, "a Region holds less than nothing"
    on_pads = sum(player.resources.astype(int) for player in players)
    assert (board.resources.sum(axis=0) + on_pads == state.in_play).all(), "a Resource is made or lost"
    for resource, stocked in enumerate(board.stocked):
        assert (_flags(stocked) == (board.resources[:, resource] > 0)).all(), "the stock is out of date"
    boosts = state.bag + sum(player.boosts for player in players)
    assert (boosts == BOOSTS_EACH).all() and state.bag.min() >= 0, "a Candy Boost is made or lost"
    owned = [figure for player in players for figure in members(player.figures)]
    assert len(set(owned)) == len(owned), "a figure has two owners"
    penalties = [card for player in players for card in player.penalties.tolist() if card != NONE]
    assert len({*penalties, *members(state.penalty_deck)}) == len(penalties) + count(state.penalty_deck), (
        "a Retribution card is in two places"
    )
    _check_cards(state, content, players)


def _check_cards(state: Any, content: Any, players: list[Any]) -> None:
    piles = [content.markets[market] for market in range(state.market_count)]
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
        if player.automa == NONE:
            faction = content.factions[player.faction]
            piles += [faction.cards, faction.spares]
            found += [faction.spares.first + spare for spare in members(player.spares)]
    expected = [pile.first + card for pile in (*piles, content.starters) for card in range(pile.length)]
    assert sorted(found) == sorted(expected), "a card is made or lost"
