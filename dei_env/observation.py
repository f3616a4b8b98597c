"""What one seat sees. docs/dei-environment.md describes each block.

Seats are counted from the viewer's, which is 0. The spare blocks are zero, and are kept for the rest of the
Candy Boost Pack so that the layout need not change.
"""

from dei_env.board import has, linked, only
from dei_env.effects import top
from dei_env.options import seat_after
from dei_env.scoring import is_late, mission_supplies
from dei_env.state import Content, State
from dei_env.terms import (
    BOOSTS,
    COLOURS,
    HAND,
    MARKETS,
    MAX_ABILITIES,
    MAX_ADVANTAGES,
    MAX_COLOURS,
    MAX_DRONES,
    MAX_FACTIONS,
    MAX_MARKETS,
    MISSIONS_A_ROUND,
    MISSIONS_LAID,
    NEUTRAL,
    NONE,
    PHASES,
    REGIONS,
    RESOURCES,
    ROUNDS,
    SEATS,
    SLOTS,
    WEATHERS,
    Automa,
    Colour,
    Construction,
    Primitive,
    Task,
)
from game_core.jit import Floats, Table, count, inline_rule, members, rule
from game_core.observation import BaseObservation, block

LIMIT = 100
QUESTIONS = 40
MISSION_MEASURES = 32
# A card is the number of its effects of each kind, and then these.
KINDS = 12
TACTIC, LOGISTIC, MACHINERY, PRINTED_SUPPLIES, NAMED_DRONE = range(KINDS, KINDS + 5)
CARD_FEATURES = KINDS + 5
KIND_OF = (0, 1, 2, 3, 4, 5, 6, 5, 7, 8, 9, 10, 11)  # By primitive.
DRONE_PLANES = 5


class Observation(BaseObservation):
    question: Floats = block(QUESTIONS)
    colour: Floats = block(len(Colour))
    subject: Floats = block(MAX_DRONES)
    effects_left: Floats = block(CARD_FEATURES, high=LIMIT)
    round: Floats = block(ROUNDS)
    phase: Floats = block(PHASES)
    turn: Floats = block(2, high=LIMIT)
    weather: Floats = block(2, WEATHERS)
    needs: Floats = block(MAX_MARKETS)

    seats: Floats = block(SEATS, 4)
    factions: Floats = block(SEATS, MAX_FACTIONS + len(Automa))
    pads: Floats = block(SEATS, 12, high=LIMIT)
    outposts_held: Floats = block(SEATS, MAX_COLOURS, high=LIMIT)
    columns_used: Floats = block(SEATS, ROUNDS)
    advantages: Floats = block(SEATS, MAX_ADVANTAGES)
    boosts: Floats = block(BOOSTS)
    abilities_spent: Floats = block(MAX_ABILITIES)

    hand: Floats = block(HAND, 3)
    cards: Table[Floats] = block(HAND, CARD_FEATURES, high=LIMIT)
    rival_hands: Table[Floats] = block(SEATS - 1, CARD_FEATURES, high=LIMIT)
    market: Floats = block(MAX_MARKETS * SLOTS, 4, high=LIMIT)
    market_cards: Table[Floats] = block(MAX_MARKETS * SLOTS, CARD_FEATURES, high=LIMIT)
    missions: Floats = block(MISSIONS_LAID, MISSION_MEASURES)
    mission_supplies: Floats = block(MISSIONS_LAID, 3, high=LIMIT)

    # From here on, one number for each Region.
    levels: Table[Floats] = block(2, REGIONS)
    facing: Floats = block(2, REGIONS, low=-1)
    resources: Floats = block(RESOURCES, REGIONS, high=LIMIT)
    outposts: Table[Floats] = block(MAX_COLOURS, REGIONS)
    scrappers: Floats = block(SEATS, REGIONS, high=LIMIT)
    leaders: Table[Floats] = block(SEATS, REGIONS)
    lead: Floats = block(REGIONS, low=-LIMIT, high=LIMIT)
    majority: Table[Floats] = block(2, REGIONS)
    refuges: Table[Floats] = block(SEATS + 1, REGIONS)
    links: Table[Floats] = block(3, REGIONS)
    bridged: Floats = block(REGIONS)
    drones: Floats = block(DRONE_PLANES, REGIONS)
    automa_sites: Table[Floats] = block(2, REGIONS)
    reach: Floats = block(REGIONS)
    chosen: Table[Floats] = block(2, REGIONS)
    spare_planes: Floats = block(6, REGIONS, low=-LIMIT, high=LIMIT)
    spare: Floats = block(256, low=-LIMIT, high=LIMIT)


@inline_rule
def mark(plane: Floats, regions: int) -> None:
    for region in members(regions):
        plane[region] = 1


@inline_rule
def scaled(value: float, unit: int) -> float:
    return max(min(value / unit, LIMIT), -LIMIT)


@rule
def describe(content: Content, program: int, left: int, features: Floats) -> None:
    """Add some of a program's effects to a card's features: a quarter for each, or for each point gained."""
    for index in members(left & (1 << content.programs[program].length) - 1):
        effect = content.programs[program].effects[index]
        size = effect.amount if effect.primitive >= Primitive.GAIN_SUPPLIES else 1
        features[KIND_OF[effect.primitive]] = min(features[KIND_OF[effect.primitive]] + size / 4, LIMIT)
        if effect.primitive == Primitive.ACTIVATE:
            features[NAMED_DRONE] = (effect.amount + 1) / MAX_DRONES
        if effect.colour:
            features[TACTIC + effect.colour - Colour.TACTIC] += 1 / 4


@inline_rule
def describe_card(content: Content, card: int, features: Floats) -> None:
    describe(content, content.cards[card].program, -1, features)
    features[PRINTED_SUPPLIES] = min(features[PRINTED_SUPPLIES] + content.cards[card].supplies / 4, LIMIT)


@rule
def observe_question(state: State, content: Content, seen: Observation) -> None:
    frame = top(state)
    seen.question[frame.task] = seen.colour[frame.colour] = 1
    if frame.task in (Task.BUILD_IN, Task.BUILD_TO, Task.DRONE_TO):
        seen.subject[frame.what] = 1
    mark(seen.chosen[0], only(frame.here))
    mark(seen.chosen[1], only(frame.to))
    for depth in range(state.depth):
        if state.stack[depth].task == Task.EFFECTS:
            describe(content, state.stack[depth].program, state.stack[depth].left, seen.effects_left)
    seen.turn[0], seen.turn[1] = state.cards_played / 2, state.buys


@rule
def observe_player(state: State, content: Content, seat: int, side: int, seen: Observation) -> None:
    player = state.players[seat]
    seen.seats[side, 0] = 1
    seen.seats[side, 1] = seat == state.to_move and not state.finished
    seen.seats[side, 2] = seat == state.priority[state.turn]
    for turn in range(content.seats):
        seen.seats[side, 3] += (state.priority[turn] == seat) * turn / (SEATS - 1)
    seen.factions[side, player.faction if player.automa == NONE else MAX_FACTIONS + player.automa] = 1
    boosts = 0
    for face in range(BOOSTS):
        boosts += player.boosts[face]
    seen.pads[side, 0] = scaled(player.supplies, 20)
    seen.pads[side, 1] = scaled(player.card_supplies, 20)
    seen.pads[side, 2] = scaled(player.bought, 5)
    seen.pads[side, 3] = player.reserve / 15
    seen.pads[side, 4] = boosts / 4
    seen.pads[side, 5] = count(player.revealed) / 3
    for resource in range(RESOURCES):
        seen.pads[side, 6 + resource] = player.resources[resource] / 5
    for construction in range(Construction.BRIDGE + 1):
        seen.pads[side, 8 + construction] = player.built[construction] / 3
    seen.pads[side, 11] = count(player.hand) / 8
    for column in members(player.columns_used):
        seen.columns_used[side, column] = 1
    for colour in range(COLOURS):
        outposts = count(player.majority & state.board.outposts[colour]) + player.sacrificed[colour]
        seen.outposts_held[side, colour] = outposts / 3
        if player.automa == NONE and (side == 0 or has(player.revealed, colour)):
            seen.advantages[side, player.advantage[colour]] = 1 if has(player.revealed, colour) else 0.5
    for place in members(player.hand if side else 0):
        describe_card(content, player.cards[place], seen.rival_hands[side - 1])
    for region in members(player.present):
        seen.scrappers[side, region] = player.scrappers[region] / 4
    mark(seen.leaders[side], only(player.leader))
    mark(seen.majority[min(side, 1)], player.majority)
    mark(seen.refuges[side], state.board.constructions[seat, Construction.REFUGE])


@rule
def observe_table(state: State, content: Content, seat: int, seen: Observation) -> None:
    player = state.players[seat]
    seen.round[state.round] = seen.phase[state.phase] = 1
    if state.weather != NONE:
        seen.weather[0, state.weather] = 1
    if state.forecast != NONE:
        seen.weather[1, state.forecast] = 1
    for face in range(BOOSTS):
        seen.boosts[face] = player.boosts[face] / 4
    mark(seen.abilities_spent, player.spent)
    for place in members(player.hand | player.face_up | player.face_down):
        seen.hand[place, has(player.face_up, place) + 2 * has(player.face_down, place)] = 1
        describe_card(content, player.cards[place], seen.cards[place])
    for slot in range(MARKETS * SLOTS):
        seen.needs[slot // SLOTS] = state.need[slot // SLOTS] / 3
        if state.market[slot] != NONE and not has(state.captured, slot):
            card = content.cards[state.market[slot]]
            seen.market[slot, 0] = 1
            seen.market[slot, 1], seen.market[slot, 2] = card.cost[0] / 5, card.cost[1] / 5
            seen.market[slot, 3] = card.outposts / 3
            describe_card(content, state.market[slot], seen.market_cards[slot])
    for place in range(MISSIONS_LAID):
        mission = content.missions[state.missions[place]]
        seen.missions[place, mission.measure] = 1
        for late in range(2):
            seen.mission_supplies[place, late] = mission.supplies[late] / mission.every / 4
        if not has(player.columns_used, place // MISSIONS_A_ROUND):
            now = mission_supplies(state, content, seat, place, is_late(state, place))
            seen.mission_supplies[place, 2] = scaled(now, 10)


@rule
def observe_board(state: State, content: Content, seat: int, seen: Observation) -> None:
    board, player = state.board, state.players[seat]
    mark(seen.levels[0], board.ground)
    mark(seen.levels[1], board.roofs)
    for region in members(board.ground | board.roofs):
        for resource in range(RESOURCES):
            seen.resources[resource, region] = board.resources[region, resource] / 4
        rival = state.second[region] if has(player.majority, region) else state.highest[region]
        seen.lead[region] = scaled(player.strength[region] - rival, 4)
        own, neutral = board.joined_by[seat, region], board.joined_by[NEUTRAL, region]
        seen.links[0][region], seen.links[1][region] = own != 0, neutral != 0
        seen.links[2][region] = board.joined[region] & ~(own | neutral) != 0
    for region in members(board.roofs if content.tile_count else 0):
        side = board.faces[region]
        seen.facing[side & 1, region] = 1 if side in (1, 2) else -1
    for colour in range(COLOURS):
        mark(seen.outposts[colour], board.outposts[colour])
    mark(seen.refuges[NEUTRAL], board.constructions[NEUTRAL, Construction.REFUGE])
    mark(seen.bridged, board.bridged)
    for drone in range(content.drone_count):
        seen.drones[min(drone, DRONE_PLANES - 1), state.drone[drone]] = 1
    mark(seen.automa_sites[0], board.altars)
    mark(seen.automa_sites[1], state.lairs)
    for region in members(player.present):
        mark(seen.reach, linked(state, content, seat, region))


@rule
def observe(state: State, content: Content, seat: int, seen: Observation) -> None:
    if state.depth and not state.finished:
        observe_question(state, content, seen)
    for side in range(content.seats):
        observe_player(state, content, seat_after(content, seat, side), side, seen)
    observe_table(state, content, seat, seen)
    observe_board(state, content, seat, seen)
