"""What holds in every position of D.E.I.: nothing is made or lost, and what is derived is up to date.

The checks are compiled, so that a sweep of many games can make them as it plays.
"""

from enum import IntEnum, auto
from typing import Annotated

import numpy as np

from dei_env.constants import (
    BOOSTS,
    BOOSTS_EACH,
    CONSTRUCTIONS_EACH,
    LAIRS,
    MAX_MARKETS,
    NONE,
    PAD,
    PENALTIES_HELD,
    REGIONS,
    RESOURCES,
    SCRAPPERS,
    SIGNALS,
    SLOTS,
    Automa,
    Construction,
    Lodged,
    Outpost,
    Role,
)
from dei_env.rules.board.regions import (
    MAX_PAD,
    UNDISPUTED,
    WOLF_PACK,
    all_regions,
    has,
    held,
    only,
    place_bonus,
    symbols_of,
)
from dei_env.rules.resources import total_of
from dei_env.state import ALL_CARDS, Content, Pile, State
from dei_env.vocabulary import PERKS, Perk
from game_core.contract import Contents
from game_core.jit import (
    Array,
    Ints,
    Record,
    clear,
    count,
    field,
    kernel,
    members,
    row,
    rule,
    scratch,
    writes,
)


class Flaw(IntEnum):
    SCRAPPERS_NEGATIVE = 0
    SCRAPPERS = auto()
    PRESENCE = auto()
    OFF_BOARD = auto()
    STRENGTH = auto()
    MAJORITY = auto()
    SETS = auto()
    PERKS = auto()
    OVERBUILT = auto()
    CONSTRUCTIONS = auto()
    PAD_NEGATIVE = auto()
    PAD_LIMIT = auto()
    SUPPLIES = auto()
    STOCK_NEGATIVE = auto()
    RESOURCES = auto()
    STOCK = auto()
    BOOSTS = auto()
    SHARED = auto()
    CARD_PLACES = auto()
    CARDS = auto()


FLAWS = {
    Flaw.SCRAPPERS_NEGATIVE: "a count of Scrappers is negative",
    Flaw.SCRAPPERS: "a Scrapper is made or lost",
    Flaw.PRESENCE: "presence is out of date",
    Flaw.OFF_BOARD: "a Unit is off the board",
    Flaw.STRENGTH: "a Majority value is out of date",
    Flaw.MAJORITY: "Majority is out of date",
    Flaw.SETS: "a seat's sets of Regions are out of date",
    Flaw.PERKS: "the perks are out of date",
    Flaw.OVERBUILT: "too many Constructions are built",
    Flaw.CONSTRUCTIONS: "a Construction is made or lost",
    Flaw.PAD_NEGATIVE: "a pad holds less than nothing",
    Flaw.PAD_LIMIT: "a pad is over its limit",
    Flaw.SUPPLIES: "Supplies are negative",
    Flaw.STOCK_NEGATIVE: "a Region holds less than nothing",
    Flaw.RESOURCES: "a Resource is made or lost",
    Flaw.STOCK: "the stock is out of date",
    Flaw.BOOSTS: "a Candy Boost is made or lost",
    Flaw.SHARED: "a figure or a Retribution card is in two places",
    Flaw.CARD_PLACES: "a card is in two places",
    Flaw.CARDS: "a card is made or lost",
}


class Census(Record):
    """A seat's pieces by Region, counted afresh."""

    units: Ints = field(np.int64, REGIONS)
    strength: Ints = field(np.int64, REGIONS)
    led: int = field(np.int64)
    signalled: int = field(np.int64)


class Whereabouts(Record):
    places: Ints = field(np.int8, ALL_CARDS)  # By card: how many it is found in, less how many it should be.


@rule
def take_census(state: State, content: Content, seat: int, census: Census) -> None:
    player, cloak = state.players[seat], 0
    clear(census)
    for signal in range(SIGNALS):
        cloak += symbols_of(signal) * (player.signals[signal] == Lodged.CLOAK)
        if player.signals[signal] < REGIONS:
            census.strength[player.signals[signal]] += symbols_of(signal)
            census.signalled |= 1 << player.signals[signal]
    for drone in range(state.drone_count):
        census.strength[state.drone[drone]] += player.perks[Perk.DRONE_STRENGTH]
    for figure in members(player.figures):
        region, cubes = state.figure[figure], player.sacrificed[Outpost.RED]
        census.units[region] += not has(content.roles[Role.COMPANION], figure)
        census.led |= int(has(content.roles[Role.LEADER], figure)) << region
        bonus = cloak * player.perks[Perk.CLOAK_STRENGTH] * has(content.bearers[Perk.CLOAK_STRENGTH], figure)
        bonus += (
            cubes
            * player.perks[Perk.RED_CUBE_STRENGTH]
            * has(content.bearers[Perk.RED_CUBE_STRENGTH], figure)
        )
        census.strength[region] += content.figures[figure].strength + state.rallied[figure] + bonus


@rule
def board_flaws(state: State, content: Content, seat: int) -> int:
    player, census, flaws, scrappers = state.players[seat], scratch(Census), 0, 0
    take_census(state, content, seat, census)
    for region in range(REGIONS):
        plain = player.scrappers[region] + (player.leader == region)
        manned = plain + census.units[region] > 0
        strength = census.strength[region] + plain + place_bonus(state, seat, region) * manned
        strength += player.perks[Perk.PACK_STRENGTH] * (player.scrappers[region] >= WOLF_PACK)
        if player.leader == region or has(census.led, region):
            strength += player.perks[Perk.LEADER_STRENGTH] + UNDISPUTED * player.undisputed
        rival = 0
        for other in range(content.seats):
            rival = max(rival, state.players[other].strength[region] * (other != seat))
        stale = has(player.bare, region) != (census.units[region] > 0 and player.scrappers[region] == 0)
        stale |= strength > 0 and not has(player.present | state.felt, region)
        flaws |= int(player.scrappers[region] < 0) << Flaw.SCRAPPERS_NEGATIVE
        flaws |= int(has(player.present, region) != manned) << Flaw.PRESENCE
        flaws |= int(player.strength[region] != strength) << Flaw.STRENGTH
        flaws |= int(has(player.majority, region) != (player.strength[region] > rival)) << Flaw.MAJORITY
        flaws |= int(stale) << Flaw.SETS
        scrappers += player.scrappers[region]
    flaws |= int(player.reserve < 0) << Flaw.SCRAPPERS_NEGATIVE
    flaws |= int(player.reserve + scrappers + player.lacking != SCRAPPERS) << Flaw.SCRAPPERS
    flaws |= int((player.present | player.signalled) & ~all_regions(state.board) != 0) << Flaw.OFF_BOARD
    return flaws | int(player.led != census.led or player.signalled != census.signalled) << Flaw.SETS


@rule
def pad_flaws(state: State, seat: int) -> int:
    player, board = state.players[seat], state.board
    flaws = int(count(player.lairs) > LAIRS) << Flaw.OVERBUILT
    flaws |= int(player.supplies < 0 and player.automa != Automa.CHRONO) << Flaw.SUPPLIES
    for perk in range(PERKS):
        flaws |= int(has(player.traits, perk) != (player.perks[perk] > 0)) << Flaw.PERKS
    ends = 2 * count(board.constructions[seat, Construction.REFUGE])
    for region in range(REGIONS):
        ends += count(board.joined_by[seat, region])
    for construction in range(Construction.BRIDGE + 1):
        flaws |= int(player.built[construction] > CONSTRUCTIONS_EACH) << Flaw.OVERBUILT
    flaws |= int(ends != 2 * total_of(player.built)) << Flaw.CONSTRUCTIONS
    for resource in range(RESOURCES):
        flaws |= int(player.resources[resource] < 0) << Flaw.PAD_NEGATIVE
    limit = MAX_PAD if has(player.traits, Perk.NO_PAD_LIMIT) else PAD + player.perks[Perk.PAD_SIZE]
    return flaws | int(held(player) > limit) << Flaw.PAD_LIMIT


@rule
def table_flaws(state: State, content: Content) -> int:
    board, flaws = state.board, 0
    for resource in range(RESOURCES):
        total = 0
        for region in range(REGIONS):
            number = board.resources[region, resource]
            total += number
            flaws |= int(number < 0) << Flaw.STOCK_NEGATIVE
            flaws |= int(has(board.stocked[resource], region) != (number > 0)) << Flaw.STOCK
        for seat in range(content.seats):
            total += state.players[seat].resources[resource]
        flaws |= int(total != state.in_play[resource]) << Flaw.RESOURCES
    for face in range(BOOSTS):
        total = state.bag[face]
        for seat in range(content.seats):
            total += state.players[seat].boosts[face]
            flaws |= (
                int(state.players[seat].held_boosts[face] > state.players[seat].boosts[face]) << Flaw.BOOSTS
            )
        flaws |= int(total != BOOSTS_EACH or state.bag[face] < 0) << Flaw.BOOSTS
    figures, penalties = 0, state.penalty_deck
    for seat in range(content.seats):
        player = state.players[seat]
        flaws |= int(figures & player.figures != 0) << Flaw.SHARED
        figures |= player.figures
        for place in range(PENALTIES_HELD):
            flaws |= int(penalties & only(player.penalties[place]) != 0) << Flaw.SHARED
            penalties |= only(player.penalties[place])
    return flaws


@rule
def expect(found: Whereabouts, pile: Pile, left: int) -> None:
    """Each card of a pile is to be found once. `left` are those that are still in it."""
    for index in range(pile.length):
        found.places[pile.first + index] += has(left, index) - 1


@rule
def card_flaws(state: State, content: Content) -> int:
    found, flaws = scratch(Whereabouts), 0
    for card in range(ALL_CARDS):
        found.places[card] = state.recycled[card] != 0
    expect(found, content.starters, 0)
    for market in range(state.market_count):
        expect(found, content.markets[market], state.market_deck[market])
    for slot in range(MAX_MARKETS * SLOTS):
        if state.market[slot] != NONE:
            found.places[state.market[slot]] += 1
    for seat in range(content.seats):
        player = state.players[seat]
        twice = player.hand & player.face_up | (player.hand | player.face_up) & player.face_down
        flaws |= int(twice != 0) << Flaw.CARD_PLACES
        for place in members(player.hand | player.face_up | player.face_down):
            found.places[player.cards[place]] += 1
        if player.automa == NONE:
            expect(found, content.factions[player.faction].cards, 0)
            expect(found, content.factions[player.faction].spares, player.spares)
    for card in range(ALL_CARDS):
        flaws |= int(found.places[card] != 0) << Flaw.CARDS
    return flaws


@rule
def flaws_in(state: State, content: Content) -> int:
    """The set of a position's flaws."""
    flaws = table_flaws(state, content) | card_flaws(state, content)
    for seat in range(content.seats):
        flaws |= board_flaws(state, content, seat) | pad_flaws(state, seat)
    return flaws


@kernel("checking a position")
def first_flaws(states: Annotated[Array, writes(State, 1)], contents: Contents) -> int:
    return flaws_in(row(states, 0), row(contents, 0))


def describe_flaws(flaws: int) -> str:
    return "; ".join(FLAWS[Flaw(flaw)] for flaw in members(flaws))
