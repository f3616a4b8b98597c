"""The Regions that each place in a phrase stands for."""

from dei_env.constants import NEUTRAL, NONE, NOWHERE
from dei_env.rules.board.links import (
    around,
    constructions_of,
    drone_range,
    linked,
    others_constructions,
    within,
)
from dei_env.rules.board.regions import able, all_outposts, drone_regions, leader_regions, only, units
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Where
from game_core.jit import inline_rule, members, rule


@rule
def on_the_way(state: State, seat: int, origin: int, end: int) -> int:
    """The Regions that a Drone can have passed through."""
    regions, reach = 0, drone_range(state, seat)
    for steps in range(1, reach):
        regions |= within(state.board, origin, steps) & within(state.board, end, reach - steps)
    return regions & ~(1 << origin | 1 << end)


@rule
def from_here(state: State, content: Content, source: Frame, where: int) -> int:
    seat, here, board, regions = source.seat, source.scope, state.board, 0
    if where == Where.NEARBY:
        regions = here | around(board, here)
    elif where == Where.IN_REACH:
        for region in members(here):
            regions |= 1 << region | linked(state, content, seat, region)
    elif where == Where.THERE:
        regions = here
    elif where == Where.BELOW:
        regions = around(board, here) & board.ground
    elif where == Where.AT_FOREIGN_CONSTRUCTION:
        regions = here & (others_constructions(state, seat) | constructions_of(state, NEUTRAL))
    elif source.origin != NOWHERE:
        passed = where == Where.ON_THE_WAY
        regions = on_the_way(state, seat, source.origin, source.here) if passed else 1 << source.origin
    return regions


@rule
def pack_scope(state: State, content: Content, source: Frame, where: int) -> int:
    seat, regions = source.seat, 0
    player = state.players[seat]
    if where < Where.WITH_LEADER:
        regions = from_here(state, content, source, where)
    elif where == Where.WITH_LEADER:
        regions = leader_regions(player)
    elif where == Where.WITH_FORTIFIED_LEADER:
        regions = leader_regions(player) & constructions_of(state, seat)
    elif where == Where.WITH_FIGURE:
        regions = only(state.figure[source.figure]) if source.figure != NONE else 0
    elif where == Where.ALONE:
        for region in members(player.present):
            regions |= int(units(state, content, seat, region) == 1) << region
    elif where == Where.UNDER_MAJORITY:
        regions = player.majority
    elif where == Where.AT_OUTPOST:
        regions = player.majority & all_outposts(state.board)
    elif where == Where.OVER_LEADER:
        for rival in range(content.seats):
            regions |= player.majority & leader_regions(state.players[rival]) * (rival != seat)
    else:
        regions = player.majority & drone_regions(state, content)
    return regions


@inline_rule
def scope_of(state: State, content: Content, source: Frame, where: int) -> int:
    """`source` is the frame of the effects that the phrase is among."""
    if where == Where.ANYWHERE:
        return -1
    if where > Where.ON_GROUND:
        return pack_scope(state, content, source, where)
    if where <= Where.AT_LEADER:
        return source.scope if where == Where.HERE else leader_regions(state.players[source.seat])
    return state.board.roofs if where == Where.ON_ROOF else state.board.ground


@inline_rule
def granted(state: State, content: Content, seat: int, where: int, style: int = 0) -> int:
    """An action at some places needs no Refuge or Majority. A Leader must be able to act."""
    if where in (Where.HERE, Where.NEARBY, Where.IN_REACH):
        return -1
    return able(state, content, seat, style) if where == Where.AT_LEADER else 0
