"""What the heuristic makes of a position: the worth, in Supplies, of Regions, Units and Resources."""

import numpy as np

from dei_env.constants import (
    COLOURS,
    MARKETS,
    MAX_COLOURS,
    MISSIONS_A_ROUND,
    PAD,
    PHASES,
    REGIONS,
    RESOURCES,
    ROUNDS,
    Automa,
    Module,
    Resource,
    Role,
)
from dei_env.heuristic import weights
from dei_env.rules.board.links import around, built_up, linked
from dei_env.rules.board.regions import (
    all_outposts,
    controlled,
    drone_regions,
    has,
    held,
    in_play,
    leader_regions,
    only,
    opposed,
    pad_room,
    regions_of,
    rival_strength,
    rivals_present,
    stocked,
)
from dei_env.rules.expansion.retribution import penalties_held
from dei_env.rules.measures import holds, measure, yeagers_reach
from dei_env.rules.scoring import is_late, open_missions
from dei_env.rules.weather import deadly
from dei_env.state import Board, Content, State
from dei_env.vocabulary import MEASURES, Measure, Perk
from game_core.jit import Floats, Ints, Record, Table, clear, count, field, inline_rule, members, rule

ZONES = 8
STRENGTHS = 16  # More strength than this, less one, is taken to add nothing.


class Spot(Record):
    """One Region, as the seat to move sees it."""

    stakes: Floats = field(np.float32, STRENGTHS)  # What it is worth to have each strength there.
    rival: int = field(np.int32)  # The strongest rival's Majority value.
    garrison: int = field(np.int32)  # The strength that stays to hold the Region.
    worth: float = field(np.float32)  # Of having Majority.
    denial: float = field(np.float32)  # Of a rival's not having it.
    safety: float = field(np.float32)  # Of each of the first two points of strength to spare.
    pull: float = field(np.float32)  # Of a spare Unit's being there.
    foothold: float = field(np.float32)  # Of each point of strength short of Majority.
    toll: float = field(np.float32)  # What the Weather will take of each point.


class Outlook(Record):
    """Its small tables stand in for branches, which the processor would often guess wrong."""

    spots: Table[Spot] = field(Spot, REGIONS)
    known: int = field(np.int64)  # The Regions that have been sized up.
    routes: Ints = field(np.int64, REGIONS)  # From each source of the Move that was last planned.
    seat: int = field(np.int64)
    rounds_ahead: float = field(np.float64)  # After this one.
    time_left: float = field(np.float64)  # From 1 in the first phase to 0 in the last.
    rivals: int = field(np.int64)  # Where other seats have Units.
    opposed: int = field(np.int64)  # Where they may have strength.
    exposed: int = field(np.int64)  # Where they have Units, or can Enlist.
    doomed: int = field(np.int64)  # Where the Weather will take Scrappers.
    fauns: int = field(np.int64)  # The Outposts that the Fauns Automa controls.
    # The Outposts still to be won, and the Regions one Move from them.
    targets: int = field(np.int64)
    next_door: int = field(np.int64)
    beside: int = field(np.int64)  # Adjacent, but not Linked.
    approaches: int = field(np.int64)  # The Ground Regions among those.
    unit: float = field(np.float64)
    toll: Floats = field(np.float32, 2)  # Of a Unit's standing where it is safe, and where it is doomed.
    pull: Floats = field(np.float32, 4)  # Far from any target, nearby, beside one, and next door.
    level: Floats = field(np.float64, 2)  # Of any Majority: on the Ground, and on a Roof.
    prize: Table[Floats] = field(np.float64, 2, 1 << COLOURS)  # Of each set of Outposts.
    resource: Floats = field(np.float64, RESOURCES)
    best_resource: Floats = field(np.float64, 1 << RESOURCES)  # Of each set but the empty one.
    # What the open Missions will pay for one more of each thing.
    wanted: Floats = field(np.float64, MEASURES)
    # Sets of Regions where the pack makes Majority worth more, and then those where it rewards a Leader.
    zone_count: int = field(np.int64)
    lure_count: int = field(np.int64)
    zones: Ints = field(np.int64, 2, ZONES)
    zone_worth: Floats = field(np.float64, 2, ZONES)


@rule
def weigh_goals(state: State, content: Content, outlook: Outlook) -> None:
    """Any of a faction's open missions may be the next, and the most promising counts most."""
    player = state.players[outlook.seat]
    chosen, chosen_rate, best = 0, 0.0, -1.0
    for number in members(player.goals):
        goal = content.goals[content.factions[player.faction].goals.first + number]
        outlook.wanted[goal.measure] += goal.rate * weights.GOAL_OPEN * min(1.0, 3 / count(player.goals))
        promise = goal.rate * (measure(state, content, outlook.seat, goal.measure) + 1)
        if promise > best:
            chosen, chosen_rate, best = goal.measure, goal.rate, promise
    outlook.wanted[chosen] += chosen_rate * (weights.GOAL_CHOSEN + weights.MISSION_CLOSING * state.phase)
    outlook.wanted[Measure.OUTPOST] += outlook.wanted[Measure.REACHED_OUTPOST]
    outlook.wanted[Measure.MAJORITY] += outlook.wanted[Measure.SIGNAL_MAJORITY]
    outlook.wanted[Measure.SUPREMACY] += (
        outlook.wanted[Measure.SUBDUED_UNIT_HERE] + outlook.wanted[Measure.UNIT_HERE]
    )
    outlook.wanted[Measure.RESOURCE] += (
        outlook.wanted[Measure.RESOURCE_AHEAD] + outlook.wanted[Measure.SCARCER_RESOURCE] / 2
    )


@inline_rule
def add_zone(outlook: Outlook, regions: int, worth: float) -> None:
    if regions and worth:
        outlook.zones[0, outlook.zone_count], outlook.zone_worth[0, outlook.zone_count] = regions, worth
        outlook.zone_count += 1


@inline_rule
def add_lure(outlook: Outlook, regions: int, worth: float) -> None:
    if regions and worth:
        outlook.zones[1, outlook.lure_count], outlook.zone_worth[1, outlook.lure_count] = regions, worth
        outlook.lure_count += 1


@inline_rule
def lure(outlook: Outlook, region: int) -> float:
    worth = 0.0
    for zone in range(outlook.lure_count):
        worth += outlook.zone_worth[1, zone] * has(outlook.zones[1, zone], region)
    return worth


@rule
def survey_pack(state: State, content: Content, outlook: Outlook) -> None:
    seat, wanted, board = outlook.seat, outlook.wanted, state.board
    player = state.players[seat]
    if wanted[Measure.CONSTRUCTION_MAJORITY]:
        add_zone(outlook, built_up(state), wanted[Measure.CONSTRUCTION_MAJORITY])
    if wanted[Measure.DRONE_MAJORITY]:
        add_zone(outlook, drone_regions(state, content), wanted[Measure.DRONE_MAJORITY])
    if wanted[Measure.YEAGER_MAJORITY]:
        add_zone(outlook, yeagers_reach(state, content, seat), wanted[Measure.YEAGER_MAJORITY])
    if in_play(state, Module.CITADEL):
        add_zone(
            outlook,
            content.wall_regions,
            weights.WALL + wanted[Measure.CITADEL] + wanted[Measure.WALL_SCRAPPER],
        )
    rank = 0
    for place in members(penalties_held(player)):
        rank = max(rank, content.penalties[player.penalties[place]].rank)
    add_zone(outlook, 1 << content.big_ben, weights.BIG_BEN * rank)
    if has(player.traits, Perk.SUBJUGATES) and pad_room(player):
        add_zone(outlook, outlook.rivals & stocked(board), weights.PREY)
        add_lure(
            outlook,
            outlook.rivals & stocked(board),
            weights.PREY * has(player.traits, Perk.LEADER_UNDISPUTED),
        )
    if has(player.traits, Perk.ENLISTS_ONLY_AT_LEADER_LAIR):
        add_lure(outlook, player.lairs | all_outposts(board), weights.LAIR * outlook.time_left)
    add_lure(outlook, board.roofs, wanted[Measure.LEADER_ON_ROOF])
    add_lure(outlook, regions_of(state, content.roles[Role.ALLY]), wanted[Measure.LEADER_WITH_ALLY])
    willing = supplies = 0
    waiting = content.roles[Role.MERCENARY] * in_play(state, Module.MERCENARIES)
    for rival in range(content.seats):
        waiting &= ~state.players[rival].figures
    for figure in members(waiting * (not player.figures & content.roles[Role.MERCENARY])):
        if holds(state, content, seat, content.figures[figure].hire):
            willing, supplies = (
                willing | only(state.figure[figure]),
                max(supplies, content.figures[figure].supplies),
            )
    add_lure(outlook, willing & ~leader_regions(player), supplies + weights.HIRE)
    add_lure(outlook, around(board, willing) & board.ground & ~willing, weights.HIRE)


@rule
def weigh_missions(state: State, content: Content, outlook: Outlook) -> None:
    """Each open Mission counts by how soon it is due, and the most promising one that is due counts most."""
    clear(outlook.wanted)
    if has(state.players[outlook.seat].traits, Perk.OWN_MISSIONS):
        weigh_goals(state, content, outlook)
        return
    places, due = open_missions(state, outlook.seat), (1 << MISSIONS_A_ROUND * (state.round + 1)) - 1
    chosen, chosen_rate, best = 0, 0.0, -1.0
    for place in members(places & due):
        mission = content.missions[state.missions[place]]
        rate = mission.rate[int(is_late(state, place))]
        if mission.condition.length:
            outlook.wanted[mission.condition.measure[0]] += rate * weights.MISSION_OPEN
            rate *= 1.0 if holds(state, content, outlook.seat, mission.condition) else weights.UNMET
        outlook.wanted[mission.measure] += rate * weights.MISSION_OPEN
        promise = rate * (measure(state, content, outlook.seat, mission.measure) + 1)
        if promise > best:
            chosen, chosen_rate, best = mission.measure, rate, promise
    for place in members(places & ~due):
        mission = content.missions[state.missions[place]]
        outlook.wanted[mission.measure] += mission.rate[0] * weights.MISSION_LATER
    outlook.wanted[chosen] += chosen_rate * (weights.MISSION_CHOSEN + weights.MISSION_CLOSING * state.phase)


@rule
def survey(state: State, content: Content, outlook: Outlook) -> None:
    seat = outlook.seat = state.to_move
    player, board, wanted = state.players[seat], state.board, outlook.wanted
    outlook.known = outlook.zone_count = outlook.lure_count = 0
    outlook.rounds_ahead = ROUNDS - 1 - state.round
    outlook.time_left = 1 - (state.round * PHASES + state.phase) / (ROUNDS * PHASES - 1)
    weigh_missions(state, content, outlook)
    outlook.unit = weights.UNIT * outlook.time_left + wanted[Measure.SCRAPPER]
    outlook.prize[0][0] = outlook.prize[1][0] = 0.0
    for colour in range(COLOURS if state.market_count == MARKETS else MAX_COLOURS):
        mine = controlled(state, seat, colour)
        of_colour = (
            Measure.RED_OUTPOST + colour if colour < COLOURS else Measure.YELLOW_OUTPOST + colour - COLOURS
        )
        worth = (
            weights.OUTPOST
            + weights.OUTPOST_EARLY * outlook.time_left
            + wanted[Measure.OUTPOST]
            + wanted[of_colour]
        )
        worth += weights.GROWTH * has(player.traits, Perk.CUBE_SUPPLIES)
        if not has(player.revealed, colour) and (outlook.rounds_ahead or state.phase < PHASES - 1):
            worth += weights.TOWARDS_ADVANTAGE if mine else weights.FIRST_OF_COLOUR
        worth += wanted[Measure.OUTPOST_COLOUR] * (mine <= 1)
        # The pack's colours have a table of their own, which starts with the empty set too.
        table, bit = outlook.prize[int(colour >= COLOURS)], 1 << colour % COLOURS
        for others in range(bit):
            table[bit | others] = table[others] + worth
    spending = (
        weights.SPENDING * (outlook.time_left > 0) * (1 - min(held(player), 2 * PAD) * weights.SPENDING_FALL)
    )
    for resource in range(RESOURCES):
        worth = 1.0 if resource == Resource.ENERGY else 0.5
        worth += wanted[Measure.RESOURCE] + wanted[Measure.TECHNOLOGY + resource]
        outlook.resource[resource] = worth + spending * (
            1.0 if resource == Resource.TECHNOLOGY else weights.SPENDING_ENERGY
        )
        outlook.best_resource[1 << resource] = outlook.resource[resource]
    outlook.best_resource[3] = max(outlook.resource[Resource.TECHNOLOGY], outlook.resource[Resource.ENERGY])

    anywhere = wanted[Measure.MAJORITY] + weights.NEW_DISTRICT * wanted[Measure.DISTRICT]
    outlook.level[0] = anywhere + wanted[Measure.GROUND_MAJORITY]
    outlook.level[1] = anywhere + wanted[Measure.ROOF_MAJORITY]
    outlook.toll[0], outlook.toll[1] = 0.0, outlook.unit * (weights.TOLL + weights.TOLL_CLOSING * state.phase)
    haste = min(3 * outlook.time_left, 1.0)
    outlook.pull[0], outlook.pull[1] = 0.0, weights.PULL_NEARBY * haste
    outlook.pull[2], outlook.pull[3] = weights.PULL_BESIDE * haste, weights.PULL_NEXT_DOOR * haste

    outposts = all_outposts(board)
    outlook.exposed = outlook.rivals = rivals_present(state, content, seat)
    outlook.opposed = opposed(state, content, seat)
    outlook.doomed = deadly(state, content, seat)
    outlook.fauns = 0
    for rival in members(((1 << content.seats) - 1) ^ 1 << seat):
        if state.players[rival].automa == Automa.FAUNS:
            outlook.fauns = state.players[rival].majority & outposts
            outlook.exposed |= outposts
    outlook.targets = outposts & ~player.majority
    next_door = beside = 0
    for region in members(outlook.targets):
        next_door |= linked(state, content, seat, region)
        beside |= board.adjacent[region]
    outlook.next_door, outlook.beside = next_door, beside
    outlook.approaches = (next_door | beside) & board.ground
    if content.pack:
        survey_pack(state, content, outlook)


@inline_rule
def threatened(board: Board, outlook: Outlook, region: int) -> bool:
    return (board.adjacent[region] & outlook.rivals) | (outlook.exposed & 1 << region) != 0


@inline_rule
def pull_of(board: Board, outlook: Outlook, region: int) -> float:
    nearby = has(board.ground, region) & (board.adjacent[region] & outlook.approaches != 0)
    return outlook.pull[max(int(nearby), 2 * has(outlook.beside, region), 3 * has(outlook.next_door, region))]


@inline_rule
def appraise(state: State, outlook: Outlook, region: int) -> None:
    board, spot = state.board, outlook.spots[region]
    rival = spot.rival = rival_strength(state, outlook.seat, region)
    contested, colours = min(rival, 1), 0
    for colour in range(MAX_COLOURS):
        colours |= (board.outposts[colour] >> region & 1) << colour
    prize = outlook.prize[0][colours % (1 << COLOURS)] + outlook.prize[1][colours >> COLOURS]
    worth = outlook.level[int(has(board.roofs, region))] + outlook.wanted[Measure.SUPREMACY] * contested
    worth += weights.ENERGY_IN_REACH * min(board.resources[region, Resource.ENERGY], 3)
    worth += prize
    for zone in range(outlook.zone_count):
        worth += outlook.zone_worth[0, zone] * has(outlook.zones[0, zone], region)
    spot.denial = contested * (
        weights.DENIAL * prize + weights.DENIAL_OF_FAUNS * (outlook.fauns >> region & 1)
    )
    spot.safety = weights.SAFETY * prize * threatened(board, outlook, region)
    spot.worth, spot.pull = worth, pull_of(board, outlook, region)
    spot.garrison = (rival + 1) * (worth > weights.WORTH_HOLDING)
    spot.foothold = 0.2 * spot.worth / (rival + 1)
    spot.toll = outlook.toll[outlook.doomed >> region & 1]


@inline_rule
def fill_stakes(spot: Spot) -> None:
    """Single precision makes this vectorise."""
    zero, one, two, five = np.float32(0), np.float32(1), np.float32(2), np.float32(5)
    rival, held, loss = np.float32(spot.rival), np.float32(spot.garrison), np.float32(spot.toll)
    worth, denial, safety = np.float32(spot.worth), np.float32(spot.denial), np.float32(spot.safety)
    pull, foothold = np.float32(spot.pull / 2), np.float32(spot.foothold)
    for index in range(STRENGTHS):
        strength = np.float32(index)
        lead = strength - rival
        spare = strength - held if lead > zero else strength
        margin = lead - one if lead < two + one else two
        total = worth + margin * safety if lead > zero else foothold * strength
        total += denial if lead >= zero else zero
        total += pull * ((spare if spare < two else two) + (spare if spare < five else five))
        spot.stakes[index] = float(total - loss * strength)


@rule
def size_up_anew(state: State, outlook: Outlook, regions: int) -> None:
    """In a single loop the compiler would branch on the garrison, which is hard to predict."""
    outlook.known |= regions
    for region in members(regions):
        appraise(state, outlook, region)
    for region in members(regions):
        fill_stakes(outlook.spots[region])


@inline_rule
def size_up(state: State, outlook: Outlook, regions: int) -> None:
    """Prepare the spots of these Regions. Many at once cost less than one at a time."""
    if regions & ~outlook.known:
        size_up_anew(state, outlook, regions & ~outlook.known)


@inline_rule
def spot_at(state: State, outlook: Outlook, region: int) -> Spot:
    size_up(state, outlook, 1 << region)
    return outlook.spots[region]


@inline_rule
def stake(spot: Spot, strength: int) -> float:
    return spot.stakes[min(strength, STRENGTHS - 1)]


@inline_rule
def stake_now(state: State, outlook: Outlook, region: int) -> float:
    return stake(outlook.spots[region], state.players[outlook.seat].strength[region])
