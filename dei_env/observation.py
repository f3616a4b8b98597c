"""What one seat sees. docs/reference/dei.md describes each block.

Seats are counted from the viewer's, which is 0. The layout is the same whatever is in play.
"""

from dei_env.constants import (
    AHAB_ROW,
    BOOSTS,
    HAND,
    MAX_ADVANTAGES,
    MAX_COLOURS,
    MAX_DRONES,
    MAX_FACTIONS,
    MAX_FIGURES,
    MAX_GOALS,
    MAX_MARKETS,
    MAX_PILE,
    MAX_SPARES,
    MISSIONS_A_ROUND,
    MISSIONS_LAID,
    NEUTRAL,
    NONE,
    NOWHERE,
    PENALTIES_DRAWN,
    PHASES,
    REGIONS,
    RESOURCES,
    ROUNDS,
    SEATS,
    SLOTS,
    WALLS,
    WEATHERS,
    Automa,
    Colour,
    Construction,
    Lodged,
    Module,
    Play,
    Task,
)
from dei_env.rules.board.links import linked
from dei_env.rules.board.regions import has, in_play, leader_regions, only, regions_of, seat_after, symbols_at
from dei_env.rules.expansion.citadel import ahab_options
from dei_env.rules.expansion.displacing import party_of
from dei_env.rules.expansion.retribution import penalties_held
from dei_env.rules.expansion.signals import hackable
from dei_env.rules.markets import on_show
from dei_env.rules.measures import controls_citadel
from dei_env.rules.playing import program_of
from dei_env.rules.resources import total_of
from dei_env.rules.scoring import is_late, known_order, mission_supplies
from dei_env.rules.stack import top
from dei_env.state import Content, State
from dei_env.vocabulary import FIRST_DEED, Primitive, Style
from game_core.jit import Floats, Table, count, inline_rule, members, rule
from game_core.observation import BaseObservation, block, mark

LIMIT = 100
QUESTIONS = 40
MISSION_MEASURES = 32
# A card is the number of its effects of each kind, and then these.
KINDS = 12
TACTIC, LOGISTIC, MACHINERY, PRINTED_SUPPLIES, NAMED_DRONE = range(KINDS, KINDS + 5)
CARD_FEATURES = KINDS + 5
_ALIKE = (
    (Primitive.ENLIST, Primitive.PLACE),
    (Primitive.MOVE,),
    (Primitive.COLLECT, Primitive.TAKE, Primitive.TAKE_ALL),
    (Primitive.BUILD,),
    (Primitive.BUY,),
    (Primitive.KILL, Primitive.KILL_EACH),
    (Primitive.ACTIVATE, Primitive.OPERATE),
    (),  # Any other.
    (Primitive.GAIN_SUPPLIES,),
    (Primitive.GAIN_TECHNOLOGY,),
    (Primitive.GAIN_ENERGY,),
    (Primitive.GAIN_BOOST, Primitive.GAIN_HELD_BOOST),
)
KIND_OF = tuple(
    next((k for k, alike in enumerate(_ALIKE) if p in alike), _ALIKE.index(())) for p in Primitive
)
ABILITIES_SHOWN = 18
DEEDS = 64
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
    abilities_spent: Floats = block(ABILITIES_SHOWN)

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
    signals: Floats = block(REGIONS, low=-LIMIT, high=LIMIT)
    figures: Floats = block(3, REGIONS, high=LIMIT)
    landmarks: Floats = block(REGIONS, low=-LIMIT, high=LIMIT)
    subjects: Floats = block(REGIONS)

    # The rest of the pack, which is not by Region.
    deed: Floats = block(DEEDS)
    modules: Floats = block(len(Module))
    figure_owners: Floats = block(MAX_FIGURES, low=-1)
    goals: Floats = block(MAX_GOALS, low=-1)
    orders: Floats = block(2, MISSIONS_LAID + 1, low=-1)
    ahab_cards: Floats = block(AHAB_ROW, 2)
    pack_pads: Floats = block(SEATS, 7, high=LIMIT)
    held_boosts: Floats = block(BOOSTS)
    market_marks: Floats = block(3, MAX_MARKETS * SLOTS)
    penalties_drawn: Floats = block(PENALTIES_DRAWN, 2)
    spares: Floats = block(MAX_SPARES)
    spare: Floats = block(8, low=-LIMIT, high=LIMIT)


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
            features[NAMED_DRONE] = max(effect.amount + 1, 0) / MAX_DRONES
        if effect.style & Style.COLOUR:
            features[TACTIC + (effect.style & Style.COLOUR) - Colour.TACTIC] += 1 / 4


@inline_rule
def describe_card(state: State, content: Content, seat: int, card: int, features: Floats) -> None:
    """As it would be if this seat played it now."""
    describe(content, program_of(state, content, seat, card), -1, features)
    features[PRINTED_SUPPLIES] = min(features[PRINTED_SUPPLIES] + content.cards[card].supplies / 4, LIMIT)


@rule
def observe_question(state: State, content: Content, seen: Observation) -> None:
    frame = top(state)
    seen.question[frame.task] = seen.colour[frame.style & Style.COLOUR] = 1
    if frame.task >= Task.WHOSE:
        seen.deed[frame.primitive - FIRST_DEED] = 1
        mark(seen.subjects, regions_of(state, party_of(frame.unit) | only(frame.figure)))
    if frame.primitive == Primitive.SHED_PENALTY:
        for card in members(frame.party):
            place = count(frame.party & (1 << card) - 1)
            seen.penalties_drawn[place, 0] = content.penalties[card].rank / 9
            seen.penalties_drawn[place, 1] = (card + 1) / MAX_PILE
    elif frame.task == Task.MOVE_GROUP:
        mark(seen.subjects, regions_of(state, frame.party))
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
    seen.factions[
        side, min(player.faction, MAX_FACTIONS - 1) if player.automa == NONE else MAX_FACTIONS + player.automa
    ] = 1
    seen.pads[side, 0] = scaled(max(player.supplies, 0), 20)
    seen.pads[side, 1] = scaled(player.card_supplies, 20)
    seen.pads[side, 2] = scaled(player.bought, 5)
    seen.pads[side, 3] = player.reserve / 15
    seen.pads[side, 4] = total_of(player.boosts) / 4
    seen.pads[side, 5] = count(player.revealed) / 3
    for resource in range(RESOURCES):
        seen.pads[side, 6 + resource] = player.resources[resource] / 5
    for construction in range(Construction.BRIDGE + 1):
        seen.pads[side, 8 + construction] = player.built[construction] / 3
    seen.pads[side, 11] = count(player.hand) / 8
    for column in members(player.columns_used):
        seen.columns_used[side, column] = 1
    for colour in range(MAX_COLOURS):
        outposts = count(player.majority & state.board.outposts[colour]) + player.sacrificed[colour]
        seen.outposts_held[side, colour] = outposts / 3
        if player.advantage[colour] != NONE and (side == 0 or has(player.revealed, colour)):
            column = content.advantages[player.advantage[colour]].rank
            seen.advantages[side, column] = 1 if has(player.revealed, colour) else 0.5
    for place in members(player.hand if side else 0):
        describe_card(state, content, seat, player.cards[place], seen.rival_hands[side - 1])
    for region in members(player.present):
        seen.scrappers[side, region] = player.scrappers[region] / 4
    mark(seen.leaders[side], leader_regions(player))
    mark(seen.automa_sites[1], player.lairs)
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
    mark(seen.abilities_spent, player.spent & (1 << ABILITIES_SHOWN) - 1)
    for place in members(player.hand | player.face_up | player.face_down):
        seen.hand[place, has(player.face_up, place) + 2 * has(player.face_down, place)] = 1
        describe_card(state, content, seat, player.cards[place], seen.cards[place])
    for slot in range(state.market_count * SLOTS):
        seen.needs[slot // SLOTS] = state.need[slot // SLOTS] / 3
        if state.market[slot] != NONE and not has(state.captured, slot):
            card = content.cards[state.market[slot]]
            seen.market[slot, 0] = 1
            seen.market[slot, 1], seen.market[slot, 2] = card.cost[0] / 5, card.cost[1] / 5
            seen.market[slot, 3] = card.outposts / 3
            describe_card(state, content, seat, state.market[slot], seen.market_cards[slot])
    for place in range(MISSIONS_LAID):
        mission = content.missions[state.missions[place]]
        seen.missions[place, min(mission.measure, MISSION_MEASURES - 1)] = 1
        for late in range(2):
            seen.mission_supplies[place, late] = mission.rate[late] / 4
        if not has(player.columns_used, place // MISSIONS_A_ROUND):
            now = mission_supplies(
                state, content, seat, place, is_late(state, place), known_order(state, seat, place)
            )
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
    for colour in range(MAX_COLOURS):
        mark(seen.outposts[colour], board.outposts[colour])
    mark(seen.refuges[NEUTRAL], board.constructions[NEUTRAL, Construction.REFUGE])
    mark(seen.bridged, board.bridged)
    for drone in range(state.drone_count):
        seen.drones[min(drone, DRONE_PLANES - 1), state.drone[drone]] = 1
    mark(seen.automa_sites[0], board.altars)
    mark(seen.automa_sites[1], state.lairs)
    for region in members(player.present):
        mark(seen.reach, linked(state, content, seat, region))


@rule
def observe_pack_seat(state: State, content: Content, seat: int, side: int, seen: Observation) -> None:
    player, sign = state.players[seat], 1 if side == 0 else -1
    for region in members(player.signalled):
        seen.signals[region] += sign * symbols_at(player, region) / 4
    for figure in members(player.figures):
        seen.figure_owners[figure] = sign
    for goal in members(player.goals):
        seen.goals[goal] = max(sign, seen.goals[goal]) if seen.goals[goal] else sign
    seen.pack_pads[side, 0] = controls_citadel(state, content, seat)
    seen.pack_pads[side, 1] = player.retribution / 10
    for place in members(penalties_held(player)):
        seen.pack_pads[side, 2 + place] = content.penalties[player.penalties[place]].rank / 3
    seen.pack_pads[side, 4] = symbols_at(player, Lodged.SUPPLY) / 12
    seen.pack_pads[side, 5] = symbols_at(player, Lodged.CLOAK) / 4
    if player.chosen_leader != NONE:
        seen.pack_pads[side, 6] = 1 + player.chosen_leader - content.factions[player.faction].leaders.first


@rule
def observe_pack(state: State, content: Content, seat: int, seen: Observation) -> None:
    player = state.players[seat]
    for side in range(content.seats):
        observe_pack_seat(state, content, seat_after(content, seat, side), side, seen)
    for figure in range(MAX_FIGURES):
        if state.figure[figure] != NOWHERE:
            owner = seen.figure_owners[figure]
            seen.figures[0 if owner > 0 else 1 if owner < 0 else 2, state.figure[figure]] += 1
    if in_play(state, Module.CITADEL):
        for wall in range(WALLS):
            seen.landmarks[content.walls[(state.yeager + wall) % WALLS]] = 1 - wall / WALLS
    if in_play(state, Module.RETRIBUTION):
        seen.landmarks[content.big_ben] -= 2
    for place in range(MISSIONS_LAID + 1):
        seen.orders[0, place], seen.orders[1, place] = (
            state.orders[place] != 0,
            known_order(state, seat, place),
        )
    for place in range(AHAB_ROW):
        seen.ahab_cards[place, 0] = (state.ahab_row[place] + 1) / MAX_PILE
    for place in members(ahab_options(state, content, seat) >> Play.AHAB):
        seen.ahab_cards[place, 1] = 1
    for face in range(BOOSTS):
        seen.held_boosts[face] = player.held_boosts[face] / 4
    for slot in range(state.market_count * SLOTS):
        if on_show(state, slot):
            card = content.cards[state.market[slot]]
            seen.market_marks[0, slot] = has(state.sponsored, slot)
            seen.market_marks[1, slot] = card.drone != NONE and not hackable(
                state, content, state.market[slot]
            )
            seen.market_marks[2, slot] = card.moment != NONE or card.abilities.length > 0
    mark(seen.spares, player.spares)


@rule
def observe(state: State, content: Content, seat: int, seen: Observation) -> None:
    if state.depth and not state.finished:
        observe_question(state, content, seen)
    for side in range(content.seats):
        observe_player(state, content, seat_after(content, seat, side), side, seen)
    observe_table(state, content, seat, seen)
    observe_board(state, content, seat, seen)
    mark(seen.modules, state.modules)
    if content.pack:
        observe_pack(state, content, seat, seen)
