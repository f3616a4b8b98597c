"""Setting a game up, and redrawing what a seat cannot know of it."""

from dei_env.board import all_outposts, anyones, build, enlist, has, pair, pick
from dei_env.effects import draw_boost, grant
from dei_env.layout import lay_tiles
from dei_env.markets import refill_markets
from dei_env.state import Content, State
from dei_env.terms import (
    BOOSTS,
    BOOSTS_EACH,
    COLOURS,
    MARKETS,
    MAX_MARKETS,
    MISSIONS_LAID,
    NONE,
    NOWHERE,
    RESOURCES,
    SCRAPPERS,
    SLOTS,
    WEATHERS,
    Automa,
    Construction,
    Happened,
)
from game_core.events import NOBODY, NOTHING, Log, report
from game_core.jit import absent, copy, lowest, members, rule


@rule
def set_up_board(state: State, content: Content, log: Log) -> None:
    if content.tile_count:
        lay_tiles(state, content, log)
    else:
        copy(state.board, content.map)
    for resource in range(RESOURCES):
        for region in members(state.board.stocked[resource]):
            state.in_play[resource] += state.board.resources[region, resource]
    starts = 0
    for drone in range(content.drone_count):
        starts = starts or state.board.drone_starts
        state.drone[drone] = lowest(starts)
        starts &= starts - 1


@rule
def set_up_table(state: State, content: Content, log: Log) -> None:
    missions = (1 << content.mission_count) - 1
    for place in range(MISSIONS_LAID):
        state.missions[place] = pick(state, log, missions)
        missions ^= 1 << state.missions[place]
        report(log, Happened.MISSION_LAID, NOBODY, content.missions[state.missions[place]].item, 0, place)
    for slot in range(MAX_MARKETS * SLOTS):
        state.market[slot] = NONE
    for market in range(MARKETS):
        state.market_deck[market] = (1 << content.markets[market].length) - 1
    refill_markets(state, content, log)
    for face in range(BOOSTS):
        state.bag[face] = BOOSTS_EACH
    state.forecast, state.weather_deck = NONE, (1 << WEATHERS) - 1
    seats = (1 << content.seats) - 1
    for turn in range(content.seats):
        state.priority[turn] = pick(state, log, seats)
        seats ^= 1 << state.priority[turn]
        report(log, Happened.PRIORITY, state.priority[turn], NOTHING, turn)


@rule
def take_faction(state: State, content: Content, log: Log, seat: int) -> None:
    player = state.players[seat]
    faction = content.factions[player.faction]
    report(log, Happened.FACTION, seat, faction.powers.item)
    grant(state, content, seat, faction.powers)
    player.hand = (1 << faction.cards.length) - 1
    for place in range(faction.cards.length):
        player.cards[place] = faction.cards.first + place
        report(log, Happened.HOLDS, seat, content.cards[player.cards[place]].item)


@rule
def place_bases(state: State, content: Content, log: Log, seat: int) -> None:
    """An Automa starts with Lairs or Refuges on Outposts, the colours taken in turn."""
    automa = state.players[seat].automa
    deck = content.automas[automa]
    report(log, Happened.FACTION, seat, deck.item)
    for base in range(deck.bases):
        taken = anyones(state.board, Construction.REFUGE) | state.lairs
        sites = state.board.outposts[base % COLOURS] & ~taken or all_outposts(state.board) & ~taken
        if not sites:
            return
        region = pick(state, log, sites)
        if automa == Automa.FAUNS:
            state.lairs |= 1 << region
            report(log, Happened.LAIR, seat, NOTHING, 0, pair(region, region))
        else:
            build(state, content, log, seat, Construction.REFUGE, region, region)
        for _ in range(deck.garrison):
            enlist(state, content, log, seat, region)


@rule
def deal_advantages(state: State, content: Content, log: Log, knower: int) -> None:
    """Deal every face-down Advantage but those of one seat."""
    for colour in range(COLOURS):
        tokens, hidden = content.advantages_of[colour], 0
        for seat in range(content.seats):
            player = state.players[seat]
            if player.automa == NONE:
                if seat == knower or has(player.revealed, colour):
                    tokens &= ~(1 << player.advantage[colour])
                else:
                    hidden |= 1 << seat
        for seat in members(hidden):
            token = state.players[seat].advantage[colour] = pick(state, log, tokens)
            tokens ^= 1 << token
            report(log, Happened.HOLDS, seat, content.advantages[token].item, 0, 0, 1 << seat)


@rule
def set_up(state: State, content: Content, log: Log) -> None:
    """What does not depend on who sits where is drawn first, so that paired games share it."""
    set_up_board(state, content, log)
    set_up_table(state, content, log)
    factions = (1 << content.faction_count) - 1
    for index in range(content.seats):
        player = state.players[(index + state.rotation) % content.seats]
        player.faction, player.automa = content.faction[index], content.automa[index]
        player.leader, player.reserve = NOWHERE, SCRAPPERS
        if player.faction != NONE:
            factions &= ~(1 << player.faction)
    for seat in range(content.seats):
        player = state.players[seat]
        if player.automa == NONE:
            if player.faction == NONE:
                player.faction = pick(state, log, factions)
                factions ^= 1 << player.faction
            take_faction(state, content, log, seat)
    deal_advantages(state, content, log, NOBODY)
    for seat in range(content.seats):
        if state.players[seat].automa != NONE:
            place_bases(state, content, log, seat)


@rule
def redraw_secrets(state: State, content: Content, seat: int) -> None:
    """The rivals' face-down Advantages, and the faces of their Candy Boosts."""
    deal_advantages(state, content, absent(Log), seat)
    numbers = 0  # How many each rival holds, a byte for each seat.
    for rival in range(content.seats):
        for face in range(BOOSTS if rival != seat else 0):
            numbers += state.players[rival].boosts[face] << 8 * rival
            state.bag[face] += state.players[rival].boosts[face]
            state.players[rival].boosts[face] = 0
    for rival in range(content.seats):
        for _ in range(numbers >> 8 * rival & 255):
            state.players[rival].boosts[draw_boost(state, absent(Log))] += 1
