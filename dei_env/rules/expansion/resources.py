"""Deeds with Resources. Only Mind Control's is a Collect action, and fires the abilities of one."""

from dei_env.constants import BOOSTS, NONE, Pick, Resource, Task
from dei_env.events import EventKind
from dei_env.rules.board.regions import (
    collect,
    has,
    leader_regions,
    pad_room,
    remove_resource,
    stock,
    stocked,
    with_scrappers,
)
from dei_env.rules.board.routes import movable
from dei_env.rules.collecting import clear_out, perform_collect
from dei_env.rules.expansion.displacing import compensate
from dei_env.rules.legal import collectable, odd_collect_regions, resources_in
from dei_env.rules.reactions import is_quiet
from dei_env.rules.resources import effect_kind, keep_boost, pay, receive, score, total_of
from dei_env.rules.stack import NO, YES, push_deed, rivals_of, top
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Primitive
from game_core.events import NOTHING, Log, report
from game_core.jit import lowest, rule


@rule
def resource_answers(state: State, content: Content, frame: Frame) -> int:
    primitive, player = frame.primitive, state.players[frame.seat]
    if primitive == Primitive.EXCHANGE:
        return player.resources[Resource.TECHNOLOGY] > 0
    if primitive == Primitive.BRIBE:
        return player.resources[Resource.TECHNOLOGY] > 0 and total_of(state.bag) > 0
    if primitive == Primitive.PICK_BOOST:
        found = NO  # It keeps the question open, whatever the bag holds: rivals learn nothing from it.
        for face in range(BOOSTS):
            found |= YES * (state.bag[face] > 0) << face
        return found
    if primitive != Primitive.OFFER and not pad_room(player):
        return 0
    if frame.task == Task.WHOSE:
        return rivals_of(content)
    if primitive == Primitive.CONTROL_COLLECT:
        if frame.task == Task.OPTION:
            return collectable(state, content, frame.seat, 0, frame.here)
        rival = state.players[frame.whose]
        regions = frame.scope & rival.majority & (with_scrappers(rival) | leader_regions(rival))
        regions = odd_collect_regions(state, content, frame.seat, 0, regions)
        return movable(state, content, frame.whose, regions, frame.style)
    if frame.task == Task.OPTION:
        return resources_in(state, frame.here)
    regions = frame.scope & stocked(state.board)
    return regions & ~frame.used if primitive == Primitive.OFFER else regions


@rule
def handle_resource(state: State, content: Content, log: Log, frame: Frame) -> None:
    primitive, seat, here, resource = frame.primitive, frame.seat, frame.here, frame.what - Pick.RESOURCE
    if primitive == Primitive.TAKE_ALL:
        clear_out(state, log, seat, here)
    elif primitive == Primitive.OFFER:
        top(state).used |= 1 << here
        score(state, log, effect_kind(frame), seat, stock(state.board, here))
        remove_resource(state, here, resource)
        report(log, EventKind.SPOIL, seat, NOTHING, resource, here)
    elif primitive == Primitive.EXCHANGE:
        pay(state, log, seat, Resource.TECHNOLOGY)
        receive(state, log, seat, Resource.ENERGY, 1)
    elif primitive == Primitive.BRIBE:
        pay(state, log, seat, Resource.TECHNOLOGY)
        push_deed(state, seat, Primitive.PICK_BOOST, 0)
    elif primitive == Primitive.PICK_BOOST:
        if not has(NO, frame.what):
            state.bag[frame.what - lowest(YES)] -= 1
            keep_boost(state, log, seat, frame.what - lowest(YES))
    elif primitive == Primitive.CONTROL_COLLECT:
        rival, frame.whose, frame.quiet = frame.whose, NONE, is_quiet(frame)
        perform_collect(state, content, log, frame, frame.what)
        compensate(state, log, rival)
    else:
        collect(state, log, seat, here, resource)
