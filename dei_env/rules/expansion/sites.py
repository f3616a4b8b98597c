"""Deeds that put something in a Region or take it away: Scrappers, Lairs, Barracks and Constructions."""

from dei_env.constants import LAIRS, MAX_COLOURS, NOWHERE, Construction, Outpost, Pick, Task
from dei_env.events import EventKind
from dei_env.rules.abilities import fire
from dei_env.rules.board.links import build, demolish, others_constructions, standing_in
from dei_env.rules.board.regions import (
    all_outposts,
    credit,
    enlist,
    has,
    kill,
    pair,
    recount_all,
    regions_of,
    rivals_present,
    seat_after,
    with_scrappers,
)
from dei_env.rules.board.routes import LONE_SCRAPPER
from dei_env.rules.legal import build_sites
from dei_env.rules.resources import gain_boosts, score
from dei_env.rules.stack import NO, YES, point, rivals_of, top
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Perk, Primitive, Trigger
from game_core.events import NOTHING, Log, report
from game_core.jit import count, lowest, rule

CUBES_OF_A_COLOUR = 3


@rule
def add_lair(state: State, log: Log, seat: int, region: int) -> None:
    player = state.players[seat]
    if count(player.lairs) < LAIRS and not has(player.lairs, region):
        player.lairs |= 1 << region
        report(log, EventKind.LAIR, seat, NOTHING, 0, pair(region, region))


@rule
def growth_answers(state: State, frame: Frame) -> int:
    """An Outpost of a colour in which the seat controls enough, and has not yet removed three."""
    player, found = state.players[frame.seat], 0
    for colour in range(MAX_COLOURS):
        regions = state.board.outposts[colour] & player.majority
        if count(regions) >= frame.amount and player.sacrificed[colour] < CUBES_OF_A_COLOUR:
            found |= (
                regions & frame.scope
                if frame.task == Task.SOURCE
                else int(has(regions, frame.here)) << Pick.OPTION + colour
            )
    return found


@rule
def site_answers(state: State, content: Content, frame: Frame) -> int:
    primitive, seat, board = frame.primitive, frame.seat, state.board
    player = state.players[seat]
    if primitive == Primitive.CHOOSE:
        return frame.scope
    if primitive == Primitive.PLACE:
        return frame.scope if player.reserve else 0
    if primitive == Primitive.LOSE_SCRAPPER:
        return frame.scope & with_scrappers(player)
    if primitive == Primitive.SHIELD:
        return NO | YES if frame.scope & with_scrappers(player) else 0
    if primitive == Primitive.LAIR:
        return frame.scope & ~player.lairs if count(player.lairs) < LAIRS else 0
    if primitive == Primitive.BARRACKS:
        vacant = board.ground & ~(rivals_present(state, content, seat) | all_outposts(board))
        return build_sites(state, seat, Construction.REFUGE, frame.scope & vacant)
    if primitive == Primitive.GROW:
        return growth_answers(state, frame)
    if frame.task == Task.SOURCE:
        return frame.scope & others_constructions(state, seat) & ~frame.used
    return rivals_of(content) if frame.task == Task.WHOSE else standing_in(state, frame.whose, frame.here)


@rule
def grow(state: State, content: Content, log: Log, frame: Frame) -> None:
    """A Lair takes the Outpost's place, and its cube goes on the Growth track."""
    seat, region, colour = frame.seat, frame.here, frame.what - Pick.OPTION
    state.board.outposts[colour] ^= 1 << region
    state.players[seat].sacrificed[colour] += 1
    report(log, EventKind.SACRIFICE_OUTPOST, seat, NOTHING, colour, region)
    add_lair(state, log, seat, region)
    recount_all(state, content, seat, regions_of(state, state.players[seat].figures))
    if colour == Outpost.RED:
        credit(state, log, seat, Perk.RED_CUBE_STRENGTH)
    elif colour == Outpost.BLUE:
        credit(state, log, seat, Perk.BLUE_CUBE_RANGE)
    fire(state, content, log, seat, Trigger.AFTER_GROWTH, region, frame.quiet)


@rule
def raze(state: State, content: Content, log: Log, seat: int, region: int) -> None:
    """Each rival Construction there earns the seat a Supply, and its owner a Candy Boost."""
    for steps in range(1, content.seats):
        owner = seat_after(content, seat, steps)
        while standing_in(state, owner, region):
            demolish(state, content, log, owner, region, lowest(standing_in(state, owner, region)))
            score(state, log, EventKind.SCORE_EFFECT, seat, 1)
            gain_boosts(state, log, owner, 1)


@rule
def work_site(state: State, content: Content, log: Log, frame: Frame) -> None:
    primitive, seat, to = frame.primitive, frame.seat, frame.to
    if primitive == Primitive.CHOOSE:
        point(top(state), to)
    elif primitive == Primitive.PLACE:
        enlist(state, content, log, seat, to, EventKind.PLACE)
        fire(state, content, log, seat, Trigger.AFTER_PLACE, to, frame.quiet, 0, NOWHERE, LONE_SCRAPPER)
    elif primitive == Primitive.LOSE_SCRAPPER:
        kill(state, content, log, seat, to)
    elif primitive == Primitive.SHIELD:
        if has(YES, frame.what):
            top(state).scope = 0
            credit(state, log, seat, Perk.DRONE_IMMUNITY)
    elif primitive == Primitive.LAIR:
        add_lair(state, log, seat, to)
    elif primitive == Primitive.BARRACKS:
        build(state, content, log, seat, Construction.REFUGE, to, to)
        if state.players[seat].reserve:
            enlist(state, content, log, seat, to, EventKind.PLACE)
    elif primitive == Primitive.GROW:
        grow(state, content, log, frame)
    elif primitive == Primitive.DEMOLISH:
        top(state).used |= 1 << frame.here
        demolish(state, content, log, frame.whose, frame.here, to)
    else:
        raze(state, content, log, seat, frame.here)
