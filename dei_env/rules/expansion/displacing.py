"""Deeds that take Units from one Region to another without their owner's Move."""

from dei_env.constants import NEUTRAL, NOWHERE, Construction, Group, Pick, Role, Task, Weather
from dei_env.events import EventKind
from dei_env.rules.abilities import fire
from dei_env.rules.board.links import linked, own_or_neutral, tunnels, walks
from dei_env.rules.board.regions import (
    able,
    has,
    leader_regions,
    move_party,
    only,
    rivals_present,
    seat_after,
    weather_is,
    wind_allows,
    with_scrappers,
)
from dei_env.rules.board.routes import (
    LONE_LEADER,
    LONE_SCRAPPER,
    ends_for,
    group_crossings,
    movable,
    unit_figures,
    whole_group,
)
from dei_env.rules.measures import controls_citadel
from dei_env.rules.reactions import after_move, after_rivals_move, after_shift
from dei_env.rules.resources import gain_boosts, score
from dei_env.rules.stack import STAGES, blank, push_deed, rivals_of, seek
from dei_env.rules.tolls import pay_for_link
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Perk, Primitive, Style, Trigger
from game_core.events import Log
from game_core.jit import inline_rule, rule

SUPPLIES_FOR_LOOT = 3
EVERYONE_FLEES = 0  # As the answer to which Unit does.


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
    return plain | unit_figures(state, content, seat, region) << Group.FIGURE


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
        return regions & movable(state, content, frame.seat, frame.scope, frame.style)
    if frame.primitive == Primitive.CONTROL_MOVE:
        return movable(state, content, frame.whose, frame.scope, frame.style)
    if frame.primitive == Primitive.LOOT:
        return regions & content.wall_regions
    if frame.style & (Style.CARD | Style.DRONE | Style.FIGURE | Style.SKILL):
        regions &= able(state, content, frame.whose, frame.style)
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
def open_to_unit(state: State, content: Content, seat: int, here: int, unit: int) -> int:
    """What the wind and a Unit's own nature leave of the Regions to which it might be sent."""
    regions = wind_allows(state, content, seat, here) & ~(1 << here)
    return regions & state.board.ground if party_of(unit) & content.bearers[Perk.PROWLS] else regions


@rule
def displaced_to(state: State, content: Content, frame: Frame) -> int:
    primitive, seat, here, board = frame.primitive, frame.seat, frame.here, state.board
    player, party = state.players[seat], party_of(frame.unit)
    if primitive == Primitive.CONTROL_MOVE:
        return ends_for(state, content, frame.whose, 0, here, group_of(frame.unit), party, -1)
    if primitive == Primitive.RECALL:
        return leader_regions(player) & wind_allows(state, content, seat, here)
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
        led = has(leader_units(content), frame.unit)
        regions = walks(board, here) | tunnels(state, seat, here)
        regions |= group_crossings(state, content, seat, here, led, group_of(frame.unit))
    else:
        regions = frame.scope
    if party & content.roles[Role.MACHINE]:  # A link between the levels is an Elevator, and closed to it.
        regions &= board.roofs if has(board.roofs, here) else board.ground
    return regions & open_to_unit(state, content, frame.whose, here, frame.unit)


@rule
def flight_answers(state: State, content: Content, frame: Frame) -> int:
    """All flee together, to the Ground if they can and one goes only there. In a Snowstorm one Unit flees."""
    seat, here, board = frame.seat, frame.here, state.board
    present, alone = units_in(state, content, seat, here), weather_is(state, content, seat, Weather.SNOWSTORM)
    prowlers = unit_figures(state, content, seat, here) & content.bearers[Perk.PROWLS]
    if frame.task == Task.TARGET:
        regions = board.adjacent[here] & wind_allows(state, content, seat, here) if present else 0
        return (regions & board.ground or regions) if prowlers and not alone else regions
    if has(board.roofs, frame.to):
        present &= ~(prowlers << Group.FIGURE)
    return present if alone or not present else 1 << EVERYONE_FLEES


@rule
def fugitives(state: State, content: Content, frame: Frame) -> tuple[int, int]:
    """The group and the figures that flee, once the answers are in."""
    if frame.unit != EVERYONE_FLEES:
        return group_of(frame.unit), party_of(frame.unit)
    party = unit_figures(state, content, frame.seat, frame.here)
    party &= ~content.bearers[Perk.PROWLS] if has(state.board.roofs, frame.to) else -1
    return whole_group(state.players[frame.seat], frame.here), party


@rule
def displacing_answers(state: State, content: Content, frame: Frame) -> int:
    seat = frame.seat
    if frame.primitive == Primitive.FLEE:
        return flight_answers(state, content, frame)
    if frame.primitive == Primitive.HOWL:
        if frame.task == Task.TARGET:
            return linked(state, content, seat, frame.here)
        pack = with_scrappers(state.players[seat]) & able(state, content, seat, frame.style)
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
    group, party = group_of(frame.unit), party_of(frame.unit)
    move_party(state, content, log, frame.whose, frame.here, to, group, party)
    if primitive == Primitive.CONTROL_MOVE:
        compensate(state, log, frame.whose)
    elif primitive in (Primitive.EVACUATE, Primitive.RETREAT):
        if not has(walks(state.board, frame.here) | tunnels(state, seat, frame.here), to):
            pay_for_link(state, content, log, seat, frame.here, to)
    elif primitive == Primitive.LOOT:
        state.looted = True
        score(state, log, EventKind.SCORE_LOOT, seat, SUPPLIES_FOR_LOOT)
    if primitive in (Primitive.CONTROL_MOVE, Primitive.EVACUATE):
        after_rivals_move(state, content, log, frame)
    elif primitive not in (Primitive.RECALL, Primitive.LOOT, Primitive.SUMMON):
        after_shift(state, content, log, seat, to, group, party)
    elif frame.whose == seat:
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
        group, party = fugitives(state, content, frame)
        move_party(state, content, log, seat, here, to, group, party)
        frame.quiet = False  # It is the seat's own Move action, and no ability of its own gave it.
        after_move(state, content, log, frame, group, party)
    elif frame.primitive == Primitive.BANISH:
        push_deed(state, frame.whose, Primitive.GO_HOME, 1 << here)
        gain_boosts(state, log, frame.whose, 1)
    else:
        displace_unit(state, content, log, frame)


@rule
def prepare_second_move(state: State, content: Content, frame: Frame, source: Frame) -> int:
    """Make the frame in which a rival's Unit is Moved again, as it just was. Returns where it can go."""
    blank(frame, source.seat)
    frame.primitive, frame.style, frame.scope, frame.quiet = source.primitive, source.style, -1, True
    frame.whose, frame.here, frame.unit = source.whose, source.here, source.unit
    seek(frame, STAGES - 1)
    there = has(displaced_from(state, content, frame), frame.here)
    there = there and has(units_in(state, content, frame.whose, frame.here), frame.unit)
    return displaced_to(state, content, frame) if there else 0
