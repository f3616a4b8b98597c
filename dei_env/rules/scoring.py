"""Missions, and the final count."""

from typing import Annotated

import numpy as np

from dei_env.constants import (
    MAX_COLOURS,
    MISSIONS_A_ROUND,
    NONE,
    PAD,
    ROUNDS,
    SEATS,
    Automa,
    Module,
    Outpost,
    Resource,
    Role,
)
from dei_env.events import EventKind
from dei_env.rules.board.regions import has, held, in_play
from dei_env.rules.measures import holds, measure
from dei_env.rules.resources import score
from dei_env.state import Content, Player, State
from dei_env.vocabulary import Measure, Perk
from game_core.contract import Contents, Outcome
from game_core.events import NOTHING, Log, report
from game_core.jit import Array, absent, count, inline_rule, kernel, members, row, rule, writes

GROWTH_COLOURS = Outpost.YELLOW + 1  # The Growth track has no place for the Equipment Market's cubes.
SUPPLIES_FOR_OUTPOST = 2
SUPPLIES_FOR_ADVANTAGE = 3
SUPPLIES_FOR_SACRIFICES = (0, 5, 15, 30)  # By how many Outposts of one colour the Fauns Automa has taken.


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
def mission_count(state: State, content: Content, seat: int, what: int) -> int:
    """Resources beyond the usual limit of a pad count for no Mission."""
    counted = measure(state, content, seat, what)
    if Measure.TECHNOLOGY <= what <= Measure.RESOURCE:
        return min(counted, PAD + state.players[seat].perks[Perk.PAD_SIZE])
    return counted


@rule
def mission_supplies(
    state: State, content: Content, seat: int, place: int, late: bool, order: int = 0
) -> int:
    """An increased reward is both values, or if late the upper one. A reduced reward is the lower one."""
    mission = content.missions[state.missions[place]]
    if mission.condition.length and not holds(state, content, seat, mission.condition):
        return 0
    counted = mission_count(state, content, seat, mission.measure)
    if not order:
        return counted // mission.every[int(late)] * mission.supplies[int(late)]
    upper, lower = (
        counted // mission.every[0] * mission.supplies[0],
        counted // mission.every[1] * mission.supplies[1],
    )
    return lower if order < 0 else upper + lower * (not late)


@inline_rule
def known_order(state: State, seat: int, place: int) -> int:
    """The sign of the Order on a Mission, if the seat knows it."""
    return state.orders[place] * (seat == state.commander or has(state.orders_shown, place))


@rule
def score_mission(state: State, content: Content, log: Log, seat: int, place: int) -> None:
    """A Mission is late, and pays less, once the round of its column is past."""
    late, order = is_late(state, place), state.orders[place]
    state.players[seat].columns_used |= 1 << place // MISSIONS_A_ROUND
    if order and not has(state.orders_shown, place):
        state.orders_shown |= 1 << place
        report(log, EventKind.ORDER_SHOWN, seat, NOTHING, order, place)
    supplies = mission_supplies(state, content, seat, place, late, order)
    score(
        state,
        log,
        EventKind.SCORE_MISSION,
        seat,
        supplies,
        content.missions[state.missions[place]].item,
        late,
    )


@inline_rule
def growth_supplies(player: Player) -> int:
    cubes = 0
    for colour in range(GROWTH_COLOURS):
        cubes += player.sacrificed[colour]
    return player.perks[Perk.CUBE_SUPPLIES] * cubes


@inline_rule
def resource_supplies(player: Player) -> int:
    return player.resources[Resource.TECHNOLOGY] // 2 + player.resources[Resource.ENERGY]


@inline_rule
def sacrifice_supplies(player: Player) -> int:
    supplies = 0
    for colour in range(MAX_COLOURS):
        supplies += SUPPLIES_FOR_SACRIFICES[min(player.sacrificed[colour], 3)]
    return supplies


@rule
def count_pack(state: State, content: Content, log: Log, seat: int) -> None:
    player = state.players[seat]
    for figure in members(player.figures & content.roles[Role.MERCENARY]):
        score(state, log, EventKind.SCORE_MERCENARY, seat, content.figures[figure].supplies)
    if has(player.traits, Perk.CUBE_SUPPLIES):
        score(state, log, EventKind.SCORE_GROWTH, seat, growth_supplies(player))
    if in_play(state, Module.RETRIBUTION):
        score(state, log, EventKind.SCORE_RETRIBUTION, seat, player.retribution)


@rule
def final_count(state: State, content: Content, log: Log, seat: int) -> None:
    """All count Market cards and Resources. Outposts count for players, and for the Fauns once taken."""
    player = state.players[seat]
    score(state, log, EventKind.SCORE_CARDS, seat, player.card_supplies)
    score(state, log, EventKind.SCORE_RESOURCES, seat, resource_supplies(player))
    if player.automa == NONE:
        outposts = measure(state, content, seat, Measure.OUTPOST)
        score(state, log, EventKind.SCORE_OUTPOSTS, seat, SUPPLIES_FOR_OUTPOST * outposts)
        score(state, log, EventKind.SCORE_ADVANTAGES, seat, SUPPLIES_FOR_ADVANTAGE * count(player.revealed))
        count_pack(state, content, log, seat)
    elif player.automa == Automa.FAUNS:
        score(state, log, EventKind.SCORE_SACRIFICES, seat, sacrifice_supplies(player))


@rule
def score_if_ended(state: State, content: Content, seat: int) -> int:
    """A seat's Supplies, were the final count made now. All that it counts is public."""
    player = state.players[seat]
    supplies = player.supplies
    if state.finished and not state.stops_after_turn:
        return supplies
    final_count(state, content, absent(Log), seat)
    supplies, player.supplies = player.supplies, supplies
    return supplies


@kernel("the score so far")
def scores_if_ended(
    states: Annotated[Array, writes(State, 1)],
    contents: Contents,
    scores: Annotated[Array, writes(np.int64, SEATS)],
) -> None:
    for seat in range(row(contents, 0).seats):
        scores[seat] = score_if_ended(row(states, 0), row(contents, 0), seat)


@inline_rule
def standing(state: State, seat: int) -> int:
    """Supplies, with Resources to break a tie."""
    return 256 * state.players[seat].supplies + held(state.players[seat])


@rule
def outcome(state: State, content: Content, result: Outcome) -> None:
    """The win is divided among the seats with the best standing."""
    best, winners = standing(state, 0), 0
    for seat in range(1, content.seats):
        best = max(best, standing(state, seat))
    for seat in range(content.seats):
        winners += standing(state, seat) == best
    for seat in range(content.seats):
        result.points[seat] = state.players[seat].supplies
        result.share[seat] = (standing(state, seat) == best) / winners
