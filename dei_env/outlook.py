"""What the heuristic makes of a position: the worth, in Supplies, of Regions, Units and Resources."""

import numpy as np

from dei_env import weights
from dei_env.board import (
    all_outposts,
    around,
    controlled,
    has,
    held,
    linked,
    rival_strength,
    rivals_present,
)
from dei_env.scoring import measure, open_missions
from dei_env.state import Content, State
from dei_env.terms import (
    COLOURS,
    MEASURES,
    MISSIONS_A_ROUND,
    NONE,
    PHASES,
    REGIONS,
    RESOURCES,
    ROUNDS,
    Automa,
    Measure,
    Resource,
)
from dei_env.weather import deadly
from game_core.jit import Floats, Record, Table, clear, field, inline_rule, members, rule

STRENGTHS = 16  # More strength than this, less one, is taken to add nothing.


class Spot(Record):
    """One Region, as the seat to move sees it."""

    rival: int = field(np.int64)  # The strongest rival's Majority value.
    worth: float = field(np.float32)  # Of having Majority.
    denial: float = field(np.float32)  # Of a rival's not having it.
    safety: float = field(np.float32)  # Of each of the first two points of strength to spare.
    pull: float = field(np.float32)  # Of a spare Unit's being there.
    now: float = field(np.float32)
    stakes: Floats = field(np.float32, STRENGTHS)  # What it is worth to have each strength there.


class Outlook(Record):
    seat: int = field(np.int64)
    rounds_ahead: float = field(np.float64)  # After this one.
    time_left: float = field(np.float64)  # From 1 in the first phase to 0 in the last.
    rivals: int = field(np.int64)  # Where other seats have Units.
    threatened: int = field(np.int64)
    doomed: int = field(np.int64)  # Where the Weather will take Scrappers.
    fauns: int = field(np.int64)  # Where the Fauns Automa has Majority.
    # The Outposts still to be won, and the Regions one and two Moves from them.
    targets: int = field(np.int64)
    next_door: int = field(np.int64)
    beside: int = field(np.int64)  # Adjacent, but not Linked.
    nearby: int = field(np.int64)
    outposts: int = field(np.int64)
    unit: float = field(np.float64)
    toll: float = field(np.float64)  # Of a Unit's standing where the Weather will take it.
    haste: float = field(np.float64)  # How much it is still worth to get near a target.
    level: Floats = field(np.float64, 2)  # Of any Majority: on the Ground, and on a Roof.
    outpost: Floats = field(np.float64, COLOURS)
    resource: Floats = field(np.float64, RESOURCES)
    # What the open Missions will pay for one more of each thing.
    wanted: Floats = field(np.float64, MEASURES)
    known: int = field(np.int64)  # The Regions that have been sized up.
    spots: Table[Spot] = field(Spot, REGIONS)


@rule
def weigh_missions(state: State, content: Content, outlook: Outlook) -> None:
    """Each open Mission counts by how soon it is due, and the most promising one that is due counts most."""
    clear(outlook.wanted)
    leader, best = NONE, -1.0
    for place in members(open_missions(state, outlook.seat)):
        mission, column = content.missions[state.missions[place]], place // MISSIONS_A_ROUND
        rate = mission.supplies[int(column < state.round)] / mission.every
        outlook.wanted[mission.measure] += rate * (
            weights.MISSION_OPEN if column <= state.round else weights.MISSION_LATER
        )
        if column <= state.round:
            promise = rate * (measure(state, content, outlook.seat, mission.measure) + 1)
            if promise > best:
                leader, best = place, promise
    if leader != NONE:
        mission = content.missions[state.missions[leader]]
        rate = mission.supplies[int(leader // MISSIONS_A_ROUND < state.round)] / mission.every
        outlook.wanted[mission.measure] += rate * (
            weights.MISSION_CHOSEN + weights.MISSION_CLOSING * state.phase
        )


@rule
def survey(state: State, content: Content, outlook: Outlook) -> None:
    seat = outlook.seat = state.to_move
    player, board, wanted = state.players[seat], state.board, outlook.wanted
    outlook.known = 0
    outlook.rounds_ahead = ROUNDS - 1 - state.round
    outlook.time_left = 1 - (state.round * PHASES + state.phase) / (ROUNDS * PHASES - 1)
    weigh_missions(state, content, outlook)
    outlook.unit = weights.UNIT * outlook.time_left + wanted[Measure.SCRAPPER]
    for colour in range(COLOURS):
        mine = controlled(state, seat, colour)
        worth = (
            weights.OUTPOST
            + weights.OUTPOST_EARLY * outlook.time_left
            + wanted[Measure.OUTPOST]
            + wanted[Measure.RED_OUTPOST + colour]
        )
        if not has(player.revealed, colour) and (outlook.rounds_ahead or state.phase < PHASES - 1):
            worth += weights.TOWARDS_ADVANTAGE if mine else weights.FIRST_OF_COLOUR
        outlook.outpost[colour] = worth + wanted[Measure.OUTPOST_COLOUR] * (1.0 if mine <= 1 else 0.0)
    spending = weights.SPENDING * (outlook.time_left > 0) * (1 - held(player) * weights.SPENDING_FALL)
    for resource in range(RESOURCES):
        worth = 1.0 if resource == Resource.ENERGY else 0.5
        worth += wanted[Measure.RESOURCE] + wanted[Measure.TECHNOLOGY + resource]
        outlook.resource[resource] = worth + spending * (
            1.0 if resource == Resource.TECHNOLOGY else weights.SPENDING_ENERGY
        )

    anywhere = wanted[Measure.MAJORITY] + weights.NEW_DISTRICT * wanted[Measure.DISTRICT]
    outlook.level[0] = anywhere + wanted[Measure.GROUND_MAJORITY]
    outlook.level[1] = anywhere + wanted[Measure.ROOF_MAJORITY]
    outlook.toll = outlook.unit * (weights.TOLL + weights.TOLL_CLOSING * state.phase)
    outlook.haste = min(3 * outlook.time_left, 1.0)

    outlook.outposts = all_outposts(board)
    outlook.rivals = rivals_present(state, content, seat)
    outlook.threatened = outlook.rivals | around(board, outlook.rivals)
    outlook.doomed = deadly(state, content, seat)
    outlook.fauns = 0
    for rival in range(content.seats):
        if state.players[rival].automa == Automa.FAUNS:
            outlook.fauns = state.players[rival].majority
            outlook.threatened |= outlook.outposts  # They can Enlist on any Outpost.
    outlook.targets = outlook.outposts & ~player.majority
    outlook.next_door = 0
    for region in members(outlook.targets):
        outlook.next_door |= linked(state, content, seat, region)
    outlook.beside = around(board, outlook.targets)
    outlook.nearby = around(board, (outlook.next_door | outlook.beside) & board.ground) & board.ground


@inline_rule
def pull_of(outlook: Outlook, region: int) -> float:
    pull = weights.PULL_NEARBY if has(outlook.nearby, region) else 0.0
    pull = weights.PULL_BESIDE if has(outlook.beside, region) else pull
    pull = weights.PULL_NEXT_DOOR if has(outlook.next_door, region) else pull
    return pull * outlook.haste


@rule
def size_up(state: State, outlook: Outlook, region: int, spot: Spot) -> None:
    board, wanted = state.board, outlook.wanted
    rival = spot.rival = rival_strength(state, outlook.seat, region)
    worth = outlook.level[int(has(board.roofs, region))] + (wanted[Measure.SUPREMACY] if rival else 0.0)
    worth += weights.ENERGY_IN_REACH * min(board.resources[region, Resource.ENERGY], 3)
    spot.denial = spot.safety = 0
    if has(outlook.outposts, region):
        prize = 0.0
        for colour in range(COLOURS):
            prize += outlook.outpost[colour] if has(board.outposts[colour], region) else 0.0
        worth += prize
        spot.denial = (rival > 0) * (
            weights.DENIAL * prize + weights.DENIAL_OF_FAUNS * has(outlook.fauns, region)
        )
        spot.safety = weights.SAFETY * prize * has(outlook.threatened, region)
    spot.worth, spot.pull = worth, pull_of(outlook, region)
    garrison = (rival + 1) * (worth > weights.WORTH_HOLDING)
    fill_stakes(spot, garrison, outlook.toll if has(outlook.doomed, region) else 0.0)
    spot.now = stake(spot, state.players[outlook.seat].strength[region])


@inline_rule
def fill_stakes(spot: Spot, garrison: int, toll: float) -> None:
    """`garrison` is the strength that stays to hold the Region. Single precision makes this vectorise."""
    zero, one, two, five = np.float32(0), np.float32(1), np.float32(2), np.float32(5)
    rival, held, loss = np.float32(spot.rival), np.float32(garrison), np.float32(toll)
    worth, denial, safety = np.float32(spot.worth), np.float32(spot.denial), np.float32(spot.safety)
    pull, foothold = np.float32(spot.pull / 2), np.float32(0.2 * spot.worth / (spot.rival + 1))
    for index in range(STRENGTHS):
        strength = np.float32(index)
        lead = strength - rival
        spare = strength - held if lead > zero else strength
        margin = lead - one if lead < two + one else two
        total = worth + margin * safety if lead > zero else foothold * strength
        total += denial if lead >= zero else zero
        total += pull * ((spare if spare < two else two) + (spare if spare < five else five))
        spot.stakes[index] = float(total - loss * strength)


@inline_rule
def spot_at(state: State, outlook: Outlook, region: int) -> Spot:
    if not has(outlook.known, region):
        outlook.known |= 1 << region
        size_up(state, outlook, region, outlook.spots[region])
    return outlook.spots[region]


@inline_rule
def stake(spot: Spot, strength: int) -> float:
    return spot.stakes[min(strength, STRENGTHS - 1)]
