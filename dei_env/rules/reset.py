"""Setting a game up, and redrawing what a seat cannot know of it."""

import numpy as np

from dei_env.constants import (
    BOOSTS,
    BOOSTS_EACH,
    COLOURS,
    MARKETS,
    MAX_COLOURS,
    MAX_MARKETS,
    MISSIONS_A_ROUND,
    MISSIONS_LAID,
    NONE,
    PENALTIES_HELD,
    RESOURCES,
    SCRAPPERS,
    SIGNALS,
    SIGNALS_EACH,
    SLOTS,
    WEATHERS,
    Automa,
    Construction,
    Lodged,
    Module,
    Task,
)
from dei_env.events import EventKind
from dei_env.rules.abilities import grant
from dei_env.rules.board.layout import lay_tiles
from dei_env.rules.board.links import anyones, build
from dei_env.rules.board.regions import all_outposts, enlist, has, in_play, only, pair, pick
from dei_env.rules.expansion.missions import redraw_orders
from dei_env.rules.markets import refill_markets, take_card
from dei_env.rules.modules import deal_starters, draw_modules, set_up_modules, sift_market
from dei_env.rules.resources import gain_boosts, score
from dei_env.state import Content, Player, State
from dei_env.vocabulary import Perk, Primitive
from game_core.events import NOBODY, NOTHING, Log, report
from game_core.jit import Ints, Record, absent, clear, copy, field, lowest, members, rule, scratch


class Bag(Record):
    bag: Ints = field(np.int8, BOOSTS)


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
    state.drone_count = content.drone_count + content.pack_drones * in_play(state, Module.YEAGER)
    for drone in range(state.drone_count):
        starts = starts or state.board.drone_starts
        state.drone[drone] = lowest(starts)
        starts &= starts - 1


@rule
def set_up_table(state: State, content: Content, log: Log) -> None:
    """In Citadel mode, each round's second Mission is a Citadel Mission."""
    missions, citadel = (1 << content.mission_count) - 1, (1 << content.citadel_missions.length) - 1
    for place in range(MISSIONS_LAID):
        if in_play(state, Module.CITADEL) and place % MISSIONS_A_ROUND:
            drawn = pick(state, log, citadel)
            citadel ^= 1 << drawn
            state.missions[place] = content.citadel_missions.first + drawn
        else:
            state.missions[place] = pick(state, log, missions)
            missions ^= 1 << state.missions[place]
        report(log, EventKind.MISSION_LAID, NOBODY, content.missions[state.missions[place]].item, 0, place)
    for slot in range(MAX_MARKETS * SLOTS):
        state.market[slot] = NONE
    state.market_count = (
        MAX_MARKETS if state.modules & (1 << Module.INFORMANT | 1 << Module.EQUIPMENT) else MARKETS
    )
    for market in range(state.market_count):
        state.market_deck[market] = (1 << content.markets[market].length) - 1
        if state.modules & ~(1 << Module.WEATHER | 1 << Module.BLACK):
            sift_market(state, content, log, market)
    refill_markets(state, content, log)
    for face in range(BOOSTS):
        state.bag[face] = BOOSTS_EACH
    state.forecast, state.weather_deck, state.commander = NONE, (1 << WEATHERS) - 1, NONE
    seats = (1 << content.seats) - 1
    for turn in range(content.seats):
        state.priority[turn] = pick(state, log, seats)
        seats ^= 1 << state.priority[turn]
        report(log, EventKind.PRIORITY, state.priority[turn], NOTHING, turn)


@rule
def take_faction(state: State, content: Content, log: Log, seat: int) -> None:
    player = state.players[seat]
    faction = content.factions[player.faction]
    report(log, EventKind.FACTION, seat, faction.powers.item)
    grant(state, content, seat, faction.powers.abilities)
    player.reserve, player.lacking = faction.scrappers, SCRAPPERS - faction.scrappers
    for place in range(faction.cards.length):
        take_card(state, content, log, seat, faction.cards.first + place, place)
        player.drone_cards += content.cards[faction.cards.first + place].drone != NONE
    player.spares = (1 << faction.spares.length) - 1
    for goal in range(faction.goals.length):
        player.goals |= int(content.goals[faction.goals.first + goal].figure == NONE) << goal
    for signal in range(SIGNALS):
        if signal % SIGNALS_EACH < player.perks[Perk.SIGNALS]:
            player.signals[signal] = Lodged.SUPPLY


@rule
def place_bases(state: State, content: Content, log: Log, seat: int) -> None:
    """An Automa starts with Lairs or Refuges on Outposts, the colours taken in turn."""
    automa = state.players[seat].automa
    deck = content.automas[automa]
    report(log, EventKind.FACTION, seat, deck.item)
    for base in range(deck.bases):
        taken = anyones(state.board, Construction.REFUGE) | state.lairs
        sites = state.board.outposts[base % COLOURS] & ~taken or all_outposts(state.board) & ~taken
        if not sites:
            return
        region = pick(state, log, sites)
        if automa == Automa.FAUNS:
            state.lairs |= 1 << region
            report(log, EventKind.LAIR, seat, NOTHING, 0, pair(region, region))
        else:
            build(state, content, log, seat, Construction.REFUGE, region, region)
        for _ in range(deck.garrison):
            enlist(state, content, log, seat, region)


@rule
def deal_tokens(state: State, content: Content, log: Log, seat: int) -> None:
    """A faction's own tokens take the three base colours' places: in order, or if it has more, at random."""
    player = state.players[seat]
    pile = content.factions[player.faction].tokens
    tokens = (1 << pile.length) - 1
    for colour in members(player.revealed & (1 << COLOURS) - 1):
        tokens ^= 1 << player.advantage[colour] - pile.first
    for colour in members(~player.revealed & (1 << min(pile.length, COLOURS)) - 1):
        token = pick(state, log, tokens) if pile.length > COLOURS else colour
        tokens ^= 1 << token
        player.advantage[colour] = pile.first + token
        report(log, EventKind.HOLDS, seat, content.advantages[pile.first + token].item, 0, 0, 1 << seat)


@rule
def deal_advantages(state: State, content: Content, log: Log, knower: int) -> None:
    """Deal every face-down Advantage but those of one seat."""
    dealt = own = 0
    for seat in range(content.seats):
        player = state.players[seat]
        if player.automa == NONE and (
            player.advantage[0] != NONE or not has(player.traits, Perk.NO_ADVANTAGES)
        ):
            dealt |= 1 << seat
            own |= int(content.factions[player.faction].tokens.length > 0) << seat
    for colour in range(MAX_COLOURS):
        tokens, hidden = content.advantages_of[colour], 0
        for seat in members(dealt & ~own if colour < COLOURS else dealt * (tokens != 0)):
            if seat == knower or has(state.players[seat].revealed, colour):
                tokens &= ~(1 << state.players[seat].advantage[colour])
            else:
                hidden |= 1 << seat
        for seat in members(hidden):
            token = state.players[seat].advantage[colour] = pick(state, log, tokens)
            tokens ^= 1 << token
            report(log, EventKind.HOLDS, seat, content.advantages[token].item, 0, 0, 1 << seat)
    for seat in members(own & ~only(knower)):
        deal_tokens(state, content, log, seat)


@rule
def clear_seat(player: Player) -> None:
    player.leader = player.chosen_leader = player.faction = NONE
    player.reserve = SCRAPPERS
    for colour in range(MAX_COLOURS):
        player.advantage[colour] = NONE
    for place in range(PENALTIES_HELD):
        player.penalties[place] = NONE
    for signal in range(SIGNALS):
        player.signals[signal] = Lodged.BOX


@rule
def seat_players(state: State, content: Content, log: Log) -> None:
    """Factions that are named are set aside, and then the others are drawn, those from fewer first."""
    taken = 0
    for index in range(content.seats):
        player = state.players[(index + state.rotation) % content.seats]
        clear_seat(player)
        player.automa = content.automa[index]
        if player.automa == NONE and not content.drawn[index]:
            player.faction = lowest(content.factions_for[index])
            taken |= content.factions_for[index]
    for wider in range(2):
        for seat in range(content.seats):
            player = state.players[seat]
            factions = content.factions_for[
                (seat + content.seats - state.rotation % content.seats) % content.seats
            ]
            if player.automa == NONE and int(factions > (1 << content.base_factions) - 1) == wider:
                if player.faction == NONE:
                    player.faction = pick(state, log, factions & ~taken)
                    taken |= 1 << player.faction
                take_faction(state, content, log, seat)


@rule
def set_up(state: State, content: Content, log: Log) -> None:
    """What does not depend on who sits where is drawn first, so that paired games share it."""
    draw_modules(state, content, log)
    set_up_board(state, content, log)
    set_up_table(state, content, log)
    set_up_modules(state, content, log)
    seat_players(state, content, log)
    deal_advantages(state, content, log, NOBODY)
    deal_starters(state, content, log)
    for seat in range(content.seats):
        automa = state.players[seat].automa != NONE
        if automa:
            place_bases(state, content, log, seat)
        head_start = -content.handicap if automa else content.handicap
        if head_start > 0:
            score(state, log, EventKind.SCORE_HANDICAP, seat, head_start)


@rule
def redraw_boosts(state: State, content: Content, seat: int) -> None:
    """A seat that is looking into the bag knows which Candy Boosts its rivals have, but not who has which."""
    frame, bag = state.stack[max(state.depth - 1, 0)], scratch(Bag)
    looking = frame.task == Task.OPTION and frame.primitive == Primitive.PICK_BOOST and frame.seat == seat
    copy(bag.bag, state.bag)
    if looking:
        clear(state.bag)
    numbers = held_back = 0  # How many each rival has, a byte for each seat.
    for rival in range(content.seats):
        player = state.players[rival]
        for face in range(BOOSTS if rival != seat else 0):
            numbers += player.boosts[face] << 8 * rival
            held_back += player.held_boosts[face] << 8 * rival
            state.bag[face] += player.boosts[face]
            player.boosts[face] = player.held_boosts[face] = 0
    for rival in range(content.seats):
        for number in range(numbers >> 8 * rival & 255):
            gain_boosts(state, absent(Log), rival, 1, number < held_back >> 8 * rival & 255)
    if looking:
        copy(state.bag, bag.bag)


@rule
def redraw_secrets(state: State, content: Content, seat: int) -> None:
    """The rivals' face-down Advantages and Orders, and the faces of their Candy Boosts."""
    deal_advantages(state, content, absent(Log), seat)
    redraw_boosts(state, content, seat)
    if state.commander not in (NONE, seat):
        redraw_orders(state)
