"""Deeds with figures and Drones: bringing them into play, and moving them by their cards."""

from dei_env.constants import NEUTRAL, NONE, NOWHERE, Construction, Gait, Group, Outpost, Role, Task
from dei_env.events import EventKind
from dei_env.rules.abilities import grant, revoke
from dei_env.rules.board.links import crossings, other_level, tunnels, walks, within
from dei_env.rules.board.regions import (
    MAX_PAD,
    able,
    figures_in,
    has,
    land_drone,
    leader_regions,
    move_party,
    pick,
    recount,
    recount_all,
    regions_of,
    wind_allows,
    with_scrappers,
    withdraw,
)
from dei_env.rules.board.routes import movable
from dei_env.rules.legal import drones_for
from dei_env.rules.measures import holds
from dei_env.rules.stack import point, push_program, top
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Perk, Primitive, Style
from game_core.events import Log, report
from game_core.jit import count, inline_rule, lowest, members, rule

GOALS_SHOWN = 2


@rule
def owner_of(state: State, content: Content, figure: int) -> int:
    for seat in range(content.seats):
        if has(state.players[seat].figures, figure):
            return seat
    return NONE


@rule
def enrol(state: State, content: Content, log: Log, seat: int, figure: int, region: int) -> None:
    state.players[seat].figures |= 1 << figure
    state.figure[figure] = region
    report(log, EventKind.FIGURE, seat, content.figures[figure].powers.item, 0, region)
    grant(state, content, seat, content.figures[figure].powers.abilities)
    recount(state, content, seat, region)


@rule
def release(state: State, content: Content, seat: int, figure: int) -> None:
    """The figure stays where it is, and is nobody's."""
    region = state.figure[figure]
    state.figure[figure] = NOWHERE
    revoke(state, content, seat, content.figures[figure].powers.abilities)
    recount(state, content, seat, region)
    state.players[seat].figures ^= 1 << figure
    state.figure[figure] = region


@rule
def figure_reach(state: State, content: Content, seat: int, figure: int) -> int:
    """Where its card can take a figure. It ignores Majority, and may stay where it is."""
    player, board, start = state.players[seat], state.board, state.figure[figure]
    gait, steps = content.figures[figure].gait, content.figures[figure].range
    if has(content.bearers[Perk.BLUE_CUBE_RANGE], figure):
        steps += player.perks[Perk.BLUE_CUBE_RANGE] * player.sacrificed[Outpost.BLUE]
    if gait in (Gait.ADJACENT, Gait.TUNNEL):
        return within(board, start, steps) & (board.ground if gait == Gait.TUNNEL else -1)
    reached = 1 << start
    for _ in range(steps):
        for region in members(reached):
            if has(board.roofs, region):
                reached |= crossings(state, content, seat, region) & board.roofs
            elif gait == Gait.LINKS:
                reached |= walks(board, region) | tunnels(state, seat, region) & board.ground
            else:  # It was driven or carried to the Ground.
                reached |= other_level(board, region)
    return reached & board.roofs if gait == Gait.BRIDGES else reached


@inline_rule
def can_act(state: State, content: Content, seat: int, figure: int, style: int = 0) -> bool:
    """The Weather binds a figure that is a Unit."""
    unbound = has(content.roles[Role.COMPANION], figure)
    return has(state.players[seat].figures, figure) and (
        unbound or has(able(state, content, seat, style), state.figure[figure])
    )


@rule
def for_hire(state: State, content: Content, seat: int, region: int) -> int:
    """The Mercenaries in a Region whose terms a seat meets. It may have one."""
    found, mercenaries = 0, content.roles[Role.MERCENARY]
    for figure in members(
        figures_in(state, mercenaries, region) if not state.players[seat].figures & mercenaries else 0
    ):
        if owner_of(state, content, figure) == NONE and holds(
            state, content, seat, content.figures[figure].hire
        ):
            found |= 1 << figure
    return found


@rule
def figure_answers(state: State, content: Content, frame: Frame) -> int:
    primitive, seat, figure, board = frame.primitive, frame.seat, frame.figure, state.board
    player = state.players[seat]
    if primitive == Primitive.ASCEND:
        if frame.task == Task.TARGET:
            return board.constructions[NEUTRAL, Construction.REFUGE]
        leaders = content.factions[player.faction].figures & content.roles[Role.LEADER]
        return (leaders & ~player.figures) << Group.FIGURE
    if primitive == Primitive.HIRE:
        return 1 | for_hire(state, content, seat, lowest(frame.scope)) << Group.FIGURE
    if primitive == Primitive.FETCH_DRONE:
        return drones_for(state, content, frame, NONE, -1) if frame.task == Task.UNIT else frame.scope
    if primitive == Primitive.DISMISS_DRONE:
        return (
            drones_for(state, content, frame, NONE, frame.scope)
            if frame.task == Task.UNIT
            else board.drone_starts
        )
    if figure == NONE:
        return 0
    if primitive == Primitive.DEPLOY:
        gait = content.figures[figure].gait
        level = board.roofs if gait == Gait.BRIDGES else board.ground if gait == Gait.TUNNEL else -1
        return (
            movable(state, content, seat, with_scrappers(player) & level, frame.style)
            if state.figure[figure] == NOWHERE
            else 0
        )
    if not can_act(state, content, seat, figure, frame.style):
        return 0
    if primitive == Primitive.RALLY:
        return 1
    regions = figure_reach(state, content, seat, figure) if primitive == Primitive.OPERATE else frame.scope
    unbound = has(content.roles[Role.COMPANION], figure)
    return regions if unbound else regions & wind_allows(state, content, seat, state.figure[figure])


@rule
def ascend(state: State, content: Content, log: Log, seat: int, figure: int, region: int) -> None:
    """A Leader enters, and two of its missions are turned up."""
    player, goals = state.players[seat], content.figures[figure].goals
    enrol(state, content, log, seat, figure, region)
    for _ in range(min(GOALS_SHOWN, count(goals))):
        goal = pick(state, log, goals & ~player.goals)
        player.goals |= 1 << goal
        report(
            log,
            EventKind.GOAL_SHOWN,
            seat,
            content.goals[content.factions[player.faction].goals.first + goal].item,
        )


@rule
def operate(state: State, content: Content, log: Log, frame: Frame) -> None:
    """Where the figure stops is the 'here' of its own effects, and of the rest of the card's."""
    figure, origin = frame.figure, state.figure[frame.figure]
    move_party(state, content, log, frame.seat, origin, frame.to, 0, 1 << figure)
    point(top(state), frame.to)
    top(state).figure = figure
    effects = push_program(state, content, frame.seat, content.figures[figure].program, frame.to, frame.quiet)
    effects.figure, effects.origin, effects.style = (
        figure,
        origin,
        Style.FIGURE | frame.style & Style.OFF_CARD,
    )
    effects.style |= Style.LADEN * (not has(content.roles[Role.COMPANION], figure))


@rule
def handle_figure(state: State, content: Content, log: Log, frame: Frame) -> None:
    primitive, seat, figure, to = frame.primitive, frame.seat, frame.figure, frame.to
    if primitive == Primitive.OPERATE:
        operate(state, content, log, frame)
    elif primitive == Primitive.DEPLOY:
        withdraw(state, content, seat, to, 1)
        enrol(state, content, log, seat, figure, to)
    elif primitive == Primitive.BRING:
        move_party(state, content, log, seat, state.figure[figure], to, 0, 1 << figure)
    elif primitive == Primitive.RALLY:
        state.rallied[figure] = min(state.rallied[figure] + frame.amount, MAX_PAD)
        recount(state, content, seat, state.figure[figure])
    elif primitive == Primitive.ASCEND:
        ascend(state, content, log, seat, frame.unit - Group.FIGURE, to)
    elif primitive == Primitive.HIRE:
        if frame.unit:
            enrol(state, content, log, seat, frame.unit - Group.FIGURE, lowest(frame.scope))
    else:
        report(log, EventKind.DRONE_PLACED, seat, content.drones[frame.unit - Group.DRONE].item, 0, to)
        land_drone(state, content, log, frame.unit - Group.DRONE, to)


@rule
def stand_down(state: State, content: Content, seat: int) -> None:
    """What lasts until the end of a seat's Action Phase is over."""
    player = state.players[seat]
    player.undisputed = False
    for figure in members(player.figures):
        state.rallied[figure] = 0
    recount_all(state, content, seat, leader_regions(player) | regions_of(state, player.figures))
