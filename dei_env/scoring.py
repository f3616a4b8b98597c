"""Counting things, Missions, and the final count."""

from dei_env.board import controlled, has, held, rivals_present
from dei_env.state import Content, State
from dei_env.terms import (
    COLOURS,
    MISSIONS_A_ROUND,
    NONE,
    ROUNDS,
    SCRAPPERS,
    Automa,
    Construction,
    Happened,
    Measure,
    Resource,
)
from game_core.contract import Outcome
from game_core.events import NOTHING, Log, report
from game_core.jit import count, inline_rule, members, rule

SUPPLIES_FOR_OUTPOST = 2
SUPPLIES_FOR_ADVANTAGE = 3
SUPPLIES_FOR_SACRIFICES = (0, 5, 15, 30)  # By how many Outposts of one colour the Fauns Automa has taken.


@rule
def measure(state: State, content: Content, seat: int, what: int) -> int:
    player, board = state.players[seat], state.board
    total = 0
    if what == Measure.ONE:
        total = 1
    elif what <= Measure.GREEN_OUTPOST:
        total = controlled(state, seat, what - Measure.RED_OUTPOST)
    elif what <= Measure.OUTPOST_COLOUR:
        for colour in range(COLOURS):
            outposts = controlled(state, seat, colour)
            total += outposts if what == Measure.OUTPOST else min(outposts, 1)
    elif what == Measure.MAJORITY:
        total = count(player.majority)
    elif what <= Measure.GROUND_MAJORITY:
        total = count(player.majority & (board.roofs if what == Measure.ROOF_MAJORITY else board.ground))
    elif what == Measure.SUPREMACY:
        total = count(player.majority & rivals_present(state, content, seat))
    elif what == Measure.DISTRICT:
        districts = 0
        for region in members(player.majority):
            districts |= 1 << board.district[region]
        total = count(districts)
    elif what == Measure.SCRAPPER:
        total = SCRAPPERS - player.reserve
    elif what <= Measure.BRIDGE:
        total = player.built[what - Measure.REFUGE]
    elif what == Measure.CONSTRUCTION:
        for construction in range(Construction.BRIDGE + 1):
            total += player.built[construction]
    elif what <= Measure.ENERGY_CELL:
        total = player.resources[what - Measure.TECHNOLOGY]
    elif what == Measure.RESOURCE:
        total = held(player)
    elif what == Measure.MARKET_CARD:
        total = player.bought
    else:
        total = count(player.revealed)
    return total


@inline_rule
def score(
    state: State, log: Log, kind: int, seat: int, supplies: int, item: int = NOTHING, detail: int = 0
) -> None:
    state.players[seat].supplies += supplies
    report(log, kind, seat, item, supplies, detail)


@rule
def open_missions(state: State, seat: int) -> int:
    """The Missions of the columns that a seat has not used."""
    places = 0
    for column in range(ROUNDS):
        if not has(state.players[seat].columns_used, column):
            places |= ((1 << MISSIONS_A_ROUND) - 1) << MISSIONS_A_ROUND * column
    return places


@inline_rule
def is_late(state: State, place: int) -> bool:
    return place // MISSIONS_A_ROUND < state.round


@rule
def mission_supplies(state: State, content: Content, seat: int, place: int, late: bool) -> int:
    mission = content.missions[state.missions[place]]
    return measure(state, content, seat, mission.measure) // mission.every * mission.supplies[int(late)]


@rule
def score_mission(state: State, content: Content, log: Log, seat: int, place: int) -> None:
    """A Mission is late, and pays less, once the round of its column is past."""
    late = is_late(state, place)
    state.players[seat].columns_used |= 1 << place // MISSIONS_A_ROUND
    supplies = mission_supplies(state, content, seat, place, late)
    score(
        state, log, Happened.SCORE_MISSION, seat, supplies, content.missions[state.missions[place]].item, late
    )


@rule
def final_count(state: State, content: Content, log: Log, seat: int) -> None:
    """All count Market cards and Resources. Outposts count for players, and for the Fauns once taken."""
    player = state.players[seat]
    score(state, log, Happened.SCORE_CARDS, seat, player.card_supplies)
    resources = player.resources[Resource.TECHNOLOGY] // 2 + player.resources[Resource.ENERGY]
    score(state, log, Happened.SCORE_RESOURCES, seat, resources)
    if player.automa == NONE:
        outposts = measure(state, content, seat, Measure.OUTPOST)
        score(state, log, Happened.SCORE_OUTPOSTS, seat, SUPPLIES_FOR_OUTPOST * outposts)
        score(state, log, Happened.SCORE_ADVANTAGES, seat, SUPPLIES_FOR_ADVANTAGE * count(player.revealed))
    elif player.automa == Automa.FAUNS:
        supplies = 0
        for colour in range(COLOURS):
            supplies += SUPPLIES_FOR_SACRIFICES[min(player.sacrificed[colour], 3)]
        score(state, log, Happened.SCORE_SACRIFICES, seat, supplies)


@inline_rule
def standing(state: State, seat: int) -> int:
    """Supplies, with Resources to break a tie."""
    return 256 * state.players[seat].supplies + held(state.players[seat])


@rule
def outcome(state: State, content: Content, result: Outcome) -> None:
    """The win is divided among the seats with the best standing."""
    best = winners = 0
    for seat in range(content.seats):
        best = max(best, standing(state, seat))
    for seat in range(content.seats):
        winners += standing(state, seat) == best
    for seat in range(content.seats):
        result.points[seat] = state.players[seat].supplies
        result.share[seat] = (standing(state, seat) == best) / winners
