"""Deeds that take Units from one Region to another without their owner's Move."""

from dei_env.constants import NEUTRAL, NOWHERE, Construction, Group, Module, Pick, Role, Task
from dei_env.events import EventKind
from dei_env.rules.abilities import fire
from dei_env.rules.board.links import linked, own_or_neutral, tunnels, walks
from dei_env.rules.board.regions import (
    able,
    figures_in,
    has,
    in_play,
    leader_regions,
    move_party,
    only,
    rivals_present,
    seat_after,
    with_scrappers,
)
from dei_env.rules.board.routes import LONE_LEADER, LONE_SCRAPPER, ends_for, mobile, movable, whole_group
from dei_env.rules.measures import controls_citadel
from dei_env.rules.resources import gain_boosts, score
from dei_env.rules.stack import push_deed, rivals_of
from dei_env.rules.tolls import pay_for_link
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Perk, Primitive, Style, Trigger
from game_core.events import Log
from game_core.jit import inline_rule, rule

SUPPLIES_FOR_LOOT = 3


@rule
def offer_hire(state: State, content: Content, seat: int, region: int) -> None:
    """A seat has moved its Leader into this Region."""
    if in_play(state, Module.MERCENARIES) and figures_in(state, content.roles[Role.MERCENARY], region):
        push_deed(state, seat, Primitive.HIRE, 1 << region)


@rule
def compensate(state: State, log: Log, seat: int) -> None:
    """A seat whose Units a rival controls gains a Candy Boost, once in an Action Phase."""
    if not state.players[seat].compensated:
        state.players[seat].compensated = True
        gain_boosts(state, log, seat, 1)


@inline_rule
def group_of(unit: int) -> int:
    return unit if unit < Group.FIGURE else 0


@inline_rule
def party_of(unit: int) -> int:
    return 1 << unit - Group.FIGURE if unit >= Group.FIGURE else 0


@rule
def units_in(state: State, content: Content, seat: int, region: int) -> int:
    """As answers: each kind of Unit that a seat could move from a Region."""
    player = state.players[seat]
    plain = int(player.scrappers[region] > 0) << LONE_SCRAPPER | int(player.leader == region) << LONE_LEADER
    return plain | mobile(state, content, seat, region) << Group.FIGURE


@inline_rule
def leader_units(content: Content) -> int:
    return 1 << LONE_LEADER | content.roles[Role.LEADER] << Group.FIGURE


@rule
def displaced_seats(state: State, content: Content, frame: Frame) -> int:
    if frame.primitive in (Primitive.CONTROL_MOVE, Primitive.EVACUATE, Primitive.BANISH):
        return rivals_of(content)
    if frame.primitive == Primitive.LOOT and (
        state.looted or not controls_citadel(state, content, frame.seat)
    ):
        return 0
    return 1 << Pick.RIVAL | rivals_of(content) * (frame.primitive == Primitive.SUMMON)


@rule
def displaced_from(state: State, content: Content, frame: Frame) -> int:
    regions = state.players[frame.whose].present
    if frame.primitive == Primitive.EVACUATE:
        return regions & movable(state, content, frame.seat, frame.scope)
    if frame.primitive == Primitive.CONTROL_MOVE:
        return movable(state, content, frame.whose, frame.scope)
    if frame.primitive == Primitive.LOOT:
        return regions & content.wall_regions
    return regions if frame.primitive in (Primitive.SUMMON, Primitive.JOIN) else regions & frame.scope


@rule
def displaced_units(state: State, content: Content, frame: Frame) -> int:
    found = units_in(state, content, frame.whose, frame.here)
    if frame.primitive in (Primitive.GIVE_WAY, Primitive.RETREAT):
        return found
    if frame.primitive in (Primitive.TELEPORT, Primitive.JOIN, Primitive.GO_HOME):
        return found & leader_units(content)
    return found & (1 << LONE_SCRAPPER | leader_units(content) * (frame.primitive == Primitive.CONTROL_MOVE))


@rule
def displaced_to(state: State, content: Content, frame: Frame) -> int:
    primitive, seat, here, board = frame.primitive, frame.seat, frame.here, state.board
    player, party = state.players[seat], party_of(frame.unit)
    if primitive == Primitive.CONTROL_MOVE:
        return ends_for(state, content, frame.whose, 0, here, group_of(frame.unit), party, -1)
    if primitive == Primitive.RECALL:
        return leader_regions(player)
    if primitive == Primitive.EVACUATE:
        regions = linked(state, content, seat, here)
    elif primitive == Primitive.TELEPORT:
        regions = player.signalled | leader_regions(player)
    elif primitive == Primitive.LOOT:
        regions = board.constructions[NEUTRAL, Construction.REFUGE]
    elif primitive == Primitive.GIVE_WAY:
        regions = only(frame.origin)
    elif primitive == Primitive.GO_HOME:
        regions = own_or_neutral(board, seat, Construction.REFUGE)
    elif primitive == Primitive.RETREAT:
        regions = linked(state, content, seat, here)
    else:
        regions = frame.scope
    return regions & ~(1 << here) & (board.ground if party & content.bearers[Perk.PROWLS] else -1)


@rule
def displacing_answers(state: State, content: Content, frame: Frame) -> int:
    seat = frame.seat
    if frame.primitive == Primitive.FLEE:
        regions = state.board.adjacent[frame.here] if units_in(state, content, seat, frame.here) else 0
        prowling = mobile(state, content, seat, frame.here) & content.bearers[Perk.PROWLS]
        return (regions & state.board.ground or regions) if prowling else regions
    if frame.primitive == Primitive.HOWL:
        if frame.task == Task.TARGET:
            return linked(state, content, seat, frame.here)
        pack = with_scrappers(state.players[seat]) & able(state, content, seat)
        return pack & rivals_present(state, content, seat) & frame.scope
    if frame.primitive == Primitive.BANISH:
        if frame.task == Task.SOURCE:
            return frame.scope
        found = 0
        for steps in range(1, content.seats):
            leaders = leader_regions(state.players[seat_after(content, seat, steps)])
            found |= int(has(leaders, frame.here)) << Pick.RIVAL + steps
        return found
    if frame.task == Task.WHOSE:
        return displaced_seats(state, content, frame)
    if frame.task == Task.SOURCE:
        return displaced_from(state, content, frame)
    if frame.task == Task.UNIT:
        return displaced_units(state, content, frame)
    return displaced_to(state, content, frame)


@rule
def displace_unit(state: State, content: Content, log: Log, frame: Frame) -> None:
    primitive, seat, to = frame.primitive, frame.seat, frame.to
    move_party(state, content, log, frame.whose, frame.here, to, group_of(frame.unit), party_of(frame.unit))
    if primitive == Primitive.CONTROL_MOVE:
        compensate(state, log, frame.whose)
    elif primitive in (Primitive.EVACUATE, Primitive.RETREAT):
        if not has(walks(state.board, frame.here) | tunnels(state, seat, frame.here), to):
            pay_for_link(state, content, log, seat, frame.here, to)
    elif primitive in (Primitive.TELEPORT, Primitive.JOIN):
        offer_hire(state, content, seat, to)
    elif primitive == Primitive.LOOT:
        state.looted = True
        score(state, log, EventKind.SCORE_LOOT, seat, SUPPLIES_FOR_LOOT)
    if primitive in (Primitive.RECALL, Primitive.LOOT, Primitive.SUMMON) and frame.whose == seat:
        fire(state, content, log, seat, Trigger.AFTER_PLACE, to, frame.quiet, 0, NOWHERE, LONE_SCRAPPER)


@rule
def displace(state: State, content: Content, log: Log, frame: Frame) -> None:
    seat, here, to = frame.seat, frame.here, frame.to
    if frame.style & Style.BOOST:
        fire(state, content, log, seat, Trigger.AFTER_BOOST, here, frame.quiet)
    if frame.primitive == Primitive.HOWL:
        for turn in range(content.seats - 1, -1, -1):
            if state.priority[turn] != seat:
                push_deed(state, state.priority[turn], Primitive.GIVE_WAY, 1 << here).origin = to
    elif frame.primitive == Primitive.FLEE:
        party = mobile(state, content, seat, here)
        party &= ~content.bearers[Perk.PROWLS] if has(state.board.roofs, to) else -1
        move_party(state, content, log, seat, here, to, whole_group(state.players[seat], here), party)
    elif frame.primitive == Primitive.BANISH:
        push_deed(state, frame.whose, Primitive.GO_HOME, 1 << here)
        gain_boosts(state, log, frame.whose, 1)
    else:
        displace_unit(state, content, log, frame)
