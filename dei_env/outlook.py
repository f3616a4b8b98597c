"""What the heuristic makes of a position: the worth, in Supplies, of Regions, Units and Resources."""

import numpy as np

from dei_env.board import (
    all_outposts,
    around,
    controlled,
    has,
    held,
    linked,
    rival_strength,
    rivals_present,
    stock,
)
from dei_env.scoring import measure, open_missions
from dei_env.state import Content, State
from dei_env.terms import (
    COLOURS,
    MEASURES,
    MISSIONS_A_ROUND,
    NONE,
    PHASES,
    RESOURCES,
    ROUNDS,
    Automa,
    Measure,
    Resource,
)
from dei_env.weather import deadly
from game_core.jit import Floats, Record, clear, copy, field, inline_rule, members, rule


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
    unit: float = field(np.float64)
    outpost: Floats = field(np.float64, COLOURS)
    resource: Floats = field(np.float64, RESOURCES)
    # What the open Missions will pay for one more of each thing.
    wanted: Floats = field(np.float64, MEASURES)
    w: Floats = field(np.float64, 48)


class Spot(Record):
    """One Region, as the seat to move sees it."""

    rival: int = field(np.int64)  # The strongest rival's Majority value.
    keep: int = field(np.int64)  # The strength that it takes to hold it, if it is worth holding.
    worth: float = field(np.float64)
    denial: float = field(np.float64)  # Of a rival's not holding it.
    safety: float = field(np.float64)
    pull: float = field(np.float64)  # Of a spare Unit's being there.
    toll: float = field(np.float64)


@rule
def weigh_missions(state: State, content: Content, outlook: Outlook) -> None:
    """Each open Mission counts by how soon it is due; of this round's two, the more promising one counts most."""
    clear(outlook.wanted)
    leader, best = NONE, -1.0
    for place in members(open_missions(state, outlook.seat)):
        mission, column = content.missions[state.missions[place]], place // MISSIONS_A_ROUND
        rate = mission.supplies[int(column < state.round)] / mission.every
        outlook.wanted[mission.measure] += rate * (outlook.w[0] if column <= state.round else outlook.w[1])
        if column <= state.round:
            promise = rate * (measure(state, content, outlook.seat, mission.measure) + 1)
            if promise > best:
                leader, best = place, promise
    if leader != NONE:
        mission = content.missions[state.missions[leader]]
        rate = mission.supplies[int(leader // MISSIONS_A_ROUND < state.round)] / mission.every
        outlook.wanted[mission.measure] += rate * (outlook.w[2] + outlook.w[3] * state.phase)


@rule
def survey(state: State, content: Content, outlook: Outlook) -> None:
    seat = outlook.seat = state.to_move
    player, board, wanted = state.players[seat], state.board, outlook.wanted
    copy(outlook.w, content.tuning[int(seat != state.rotation)])
    outlook.rounds_ahead = ROUNDS - 1 - state.round
    outlook.time_left = 1 - (state.round * PHASES + state.phase) / (ROUNDS * PHASES - 1)
    weigh_missions(state, content, outlook)
    outlook.unit = outlook.w[4] * outlook.time_left + wanted[Measure.SCRAPPER]
    for colour in range(COLOURS):
        mine = controlled(state, seat, colour)
        worth = (
            outlook.w[5]
            + outlook.w[6] * outlook.time_left
            + wanted[Measure.OUTPOST]
            + wanted[Measure.RED_OUTPOST + colour]
        )
        if not has(player.revealed, colour) and (outlook.rounds_ahead or state.phase < PHASES - 1):
            worth += outlook.w[7] if mine else outlook.w[8]
        outlook.outpost[colour] = worth + wanted[Measure.OUTPOST_COLOUR] * (1.0 if mine <= 1 else 0.0)
    spending = outlook.w[9] * (outlook.time_left > 0) * (1 - held(player) * outlook.w[10] / 10)
    for resource in range(RESOURCES):
        worth = 1.0 if resource == Resource.ENERGY else 0.5
        worth += wanted[Measure.RESOURCE] + wanted[Measure.TECHNOLOGY + resource]
        outlook.resource[resource] = worth + spending * (
            1.0 if resource == Resource.TECHNOLOGY else outlook.w[11]
        )

    outlook.rivals = rivals_present(state, content, seat)
    outlook.threatened = outlook.rivals | around(board, outlook.rivals)
    outlook.doomed = deadly(state, content, seat)
    outlook.fauns = 0
    for rival in range(content.seats):
        if state.players[rival].automa == Automa.FAUNS:
            outlook.fauns = state.players[rival].majority
            outlook.threatened |= all_outposts(board)  # They can Enlist on any Outpost.
    outlook.targets = all_outposts(board) & ~player.majority
    outlook.next_door = 0
    for region in members(outlook.targets):
        outlook.next_door |= linked(state, content, seat, region)
    outlook.beside = around(board, outlook.targets)
    outlook.nearby = around(board, (outlook.next_door | outlook.beside) & board.ground) & board.ground


@inline_rule
def size_up(state: State, outlook: Outlook, region: int, spot: Spot) -> None:
    board, wanted = state.board, outlook.wanted
    prize = 0.0
    for colour in range(COLOURS):
        prize += outlook.outpost[colour] * has(board.outposts[colour], region)
    spot.rival = rival_strength(state, outlook.seat, region)
    spot.denial = (spot.rival > 0) * (
        outlook.w[12] * prize + outlook.w[13] * (prize > 0) * has(outlook.fauns, region)
    )
    level = wanted[Measure.GROUND_MAJORITY] if has(board.ground, region) else wanted[Measure.ROOF_MAJORITY]
    worth = prize + level + wanted[Measure.MAJORITY] + wanted[Measure.SUPREMACY] * (spot.rival > 0)
    worth += outlook.w[14] * wanted[Measure.DISTRICT]
    worth += outlook.w[15] * min(stock(board, region), 3) + outlook.w[16] * min(
        board.resources[region, Resource.ENERGY], 3
    )
    spot.worth = worth
    spot.keep = (spot.rival + 1) * (worth > outlook.w[17])
    spot.safety = outlook.w[18] * prize * has(outlook.threatened, region)
    pull = outlook.w[19] * has(outlook.nearby, region)
    pull = max(
        pull, outlook.w[20] * has(outlook.beside, region), outlook.w[21] * has(outlook.next_door, region)
    )
    spot.pull = pull * min(3 * outlook.time_left + outlook.w[22], 1.0)
    spot.toll = has(outlook.doomed, region) * outlook.unit * (outlook.w[23] + outlook.w[24] * state.phase)


@inline_rule
def stake(spot: Spot, strength: int) -> float:
    """What it is worth to have this much strength in a Region."""
    lead = strength - spot.rival
    worth = (lead > 0) * spot.worth + (lead >= 0) * spot.denial + min(max(lead - 1, 0), 2) * spot.safety
    worth += (lead <= 0) * 0.2 * spot.worth * strength / (spot.rival + 1)  # A foothold.
    spare = strength - spot.keep * (lead > 0)
    return worth + spot.pull * (min(spare, 2) + min(spare, 5)) / 2 - spot.toll * strength
