"""Deeds with Missions: a faction's own, and the Orders on the board's."""

from dei_env.constants import MISSIONS_LAID, NONE, NOWHERE, Pick
from dei_env.events import EventKind
from dei_env.rules.abilities import point_at_bearer
from dei_env.rules.board.regions import credit, has
from dei_env.rules.resources import effect_kind, score
from dei_env.rules.scoring import mission_supplies
from dei_env.rules.stack import push_deed, push_program
from dei_env.state import Content, Frame, Goal, State
from dei_env.vocabulary import Perk, Primitive, Style
from game_core.chance import draw
from game_core.events import NOTHING, Log, report
from game_core.jit import absent, inline_rule, members, rule

ORDERS_OF_A_SIGN = 2
IN_HAND = MISSIONS_LAID  # The place of the Order that is about to be laid.


@inline_rule
def goal_named(state: State, content: Content, frame: Frame) -> Goal:
    faction = content.factions[state.players[frame.seat].faction]
    return content.goals[faction.goals.first + frame.what - Pick.OPTION]


@rule
def orders_left(state: State, sign: int) -> int:
    left = ORDERS_OF_A_SIGN
    for place in range(IN_HAND + 1):
        left -= state.orders[place] == sign
    return left


@rule
def draw_order(state: State, log: Log) -> int:
    increased = orders_left(state, 1)
    return 1 if draw(state.chance, log, increased + orders_left(state, -1)) < increased else -1


@rule
def redraw_orders(state: State) -> None:
    """Shuffle the face-down Orders with those still to be laid."""
    hidden = 0
    for place in range(IN_HAND + 1):
        if state.orders[place] and not has(state.orders_shown, place):
            hidden |= 1 << place
            state.orders[place] = 0
    for place in members(hidden):
        state.orders[place] = draw_order(state, absent(Log))


@rule
def mission_answers(state: State, content: Content, frame: Frame) -> int:
    if frame.primitive == Primitive.GOAL:
        return state.players[frame.seat].goals << Pick.OPTION
    if frame.primitive == Primitive.ORDER:
        return state.commander in (NONE, frame.seat) and orders_left(state, 1) + orders_left(state, -1) > 0
    places = (1 << MISSIONS_LAID) - 1
    for place in range(MISSIONS_LAID if frame.primitive == Primitive.LAY_ORDER else 0):
        places ^= int(state.orders[place] != 0) << place
    return places << Pick.MISSION


@rule
def handle_mission(state: State, content: Content, log: Log, frame: Frame) -> None:
    seat, place = frame.seat, frame.what - Pick.MISSION
    if frame.primitive == Primitive.GOAL:
        goal = goal_named(state, content, frame)
        state.players[seat].goals ^= 1 << frame.what - Pick.OPTION
        report(log, EventKind.GOAL, seat, goal.item)
        credit(state, log, seat, Perk.OWN_MISSIONS)
        effects = push_program(state, content, seat, goal.program, NOWHERE, True)
        effects.style = Style.GOAL | Style.OFF_CARD
        point_at_bearer(state, effects, goal.figure)
    elif frame.primitive == Primitive.COPY_MISSION:
        score(state, log, effect_kind(frame), seat, mission_supplies(state, content, seat, place, False))
    elif frame.primitive == Primitive.ORDER:
        # The Orders come in a secret sequence, so that rivals cannot tell them by when each was laid.
        state.commander = seat
        state.orders[IN_HAND] = draw_order(state, log)
        report(log, EventKind.ORDER_DRAWN, seat, NOTHING, state.orders[IN_HAND], 0, 1 << seat)
        push_deed(state, seat, Primitive.LAY_ORDER, 0)
    else:
        state.orders[place], state.orders[IN_HAND] = state.orders[IN_HAND], 0
        report(log, EventKind.ORDER, seat, NOTHING, 0, place)
