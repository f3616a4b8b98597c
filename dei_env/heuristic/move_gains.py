"""What the heuristic expects from a Move."""

import numpy as np

from dei_env.constants import Colour, Group, Resource, Weather
from dei_env.heuristic.evaluate import Outlook, lure, size_up, stake, stake_now
from dei_env.heuristic.gains import HOPELESS
from dei_env.rules.board.regions import (
    figures_in,
    has,
    leader_strength,
    place_bonus,
    stocked,
    strength_with,
    weather_is,
)
from dei_env.rules.board.routes import destinations, ends_for, is_led, is_odd, joiners, paths
from dei_env.state import Content, State
from dei_env.vocabulary import Perk, Style
from game_core.jit import count, inline_rule, lowest, members, rule


@inline_rule
def strength_met(state: State, seat: int, region: int) -> int:
    """What the strength of arrivals is added to."""
    return max(state.players[seat].strength[region], place_bonus(state, seat, region))


@inline_rule
def stakes_after(state: State, outlook: Outlook, source: int, to: int, scrappers: int, leader: bool) -> float:
    """What two sized-up Regions are worth once a group has Moved."""
    player = state.players[outlook.seat]
    moved = scrappers + leader_strength(player) * leader
    stays = (scrappers != player.scrappers[source]) | (leader != (player.leader == source))
    left = stake(outlook.spots[source], (player.strength[source] - moved) * stays)
    return left + stake(outlook.spots[to], strength_met(state, outlook.seat, to) + moved)


@inline_rule
def net_gain(state: State, outlook: Outlook, source: int, to: int, after: float) -> float:
    return max(HOPELESS, after) - stake_now(state, outlook, source) - stake_now(state, outlook, to)


@inline_rule
def group_gain(state: State, outlook: Outlook, source: int, to: int, group: int) -> float:
    after = stakes_after(state, outlook, source, to, group % Group.WITH_LEADER, group >= Group.WITH_LEADER)
    lured = (lure(outlook, to) - lure(outlook, source)) * (group >= Group.WITH_LEADER)
    return net_gain(state, outlook, source, to, after + lured)


@inline_rule
def route_gain(
    state: State, content: Content, outlook: Outlook, style: int, source: int, to: int, led: bool
) -> float:
    """The best of four groups: the smallest, just enough, all that can be spared, and the whole.

    One that `groups` would not allow is replaced by another of the four. `led`: the Leader is at `source`.
    """
    seat = outlook.seat
    player, rival = state.players[seat], outlook.spots[to].rival
    needed = rival - strength_met(state, seat, to) + (not content.tie_is_enough)
    needed *= style & Style.COLOUR != Colour.TACTIC
    alone = weather_is(state, content, seat, Weather.SNOWSTORM)
    spare = min(max(player.strength[source] - outlook.spots[source].rival - 1, 0), 15)
    fewest, most = max(needed, 1), min(player.scrappers[source], 1 if alone else 15)
    # Whether Scrappers may go without the Leader.
    unled = not led or (fewest <= most and has(paths(state, content, seat, style, source), to))
    best = HOPELESS
    if unled:
        best = max(
            stakes_after(state, outlook, source, to, fewest, False),
            stakes_after(state, outlook, source, to, min(max(spare, fewest), most), False),
            stakes_after(state, outlook, source, to, most, False),
        )
        enough = rival + 1 - player.strength[to]
        if enough > fewest:
            best = max(best, stakes_after(state, outlook, source, to, min(enough, most), False))
    if led:
        fewest, most = max(needed - leader_strength(player), 0), 0 if alone else player.scrappers[source]
        spare = max(spare - leader_strength(player), 0)
        with_leader = max(
            stakes_after(state, outlook, source, to, most if unled and fewest else fewest, True),
            stakes_after(state, outlook, source, to, min(spare, most) if spare >= fewest else most, True),
            stakes_after(state, outlook, source, to, most, True),
        )
        best = max(best, with_leader + (lure(outlook, to) - lure(outlook, source)))
    return net_gain(state, outlook, source, to, best)


@rule
def party_gain(
    state: State, content: Content, outlook: Outlook, source: int, to: int, group: int, party: int
) -> float:
    """Like `group_gain`, for any seat and with figures."""
    seat, scrappers, leader = outlook.seat, group % Group.WITH_LEADER, group >= Group.WITH_LEADER
    player = state.players[seat]
    size_up(state, outlook, 1 << source | 1 << to)
    staying, met = figures_in(state, player.figures, source) & ~party, figures_in(state, player.figures, to)
    behind = player.leader == source and not leader
    left = strength_with(state, content, seat, source, player.scrappers[source] - scrappers, behind, staying)
    come = strength_with(
        state, content, seat, to, player.scrappers[to] + scrappers, leader or player.leader == to, met | party
    )
    gain = net_gain(
        state, outlook, source, to, stake(outlook.spots[source], left) + stake(outlook.spots[to], come)
    )
    if party & content.bearers[Perk.PROWLS] and has(stocked(state.board) | outlook.rivals, to):
        gain += outlook.resource[Resource.TECHNOLOGY]
    return gain + (lure(outlook, to) - lure(outlook, source)) * is_led(content, leader, party)


@rule
def best_escort(
    state: State, content: Content, outlook: Outlook, style: int, source: int, to: int, party: int
) -> float:
    """The best group that may go with just these figures."""
    player, best = state.players[outlook.seat], HOPELESS
    for leader in range(1 + (player.leader == source)):
        for scrappers in range(player.scrappers[source] + 1):
            group = scrappers + Group.WITH_LEADER * leader
            if ends_for(state, content, outlook.seat, style, source, group, party, 1 << to):
                best = max(best, party_gain(state, content, outlook, source, to, group, party))
    return best


@rule
def odd_route_gain(
    state: State, content: Content, outlook: Outlook, style: int, source: int, to: int, party: int = 0
) -> float:
    """With these figures, and with none of the later ones, one of them or all."""
    best, later = (
        best_escort(state, content, outlook, style, source, to, party),
        joiners(state, content, outlook.seat, source, party, style),
    )
    for figure in members(later):
        best = max(best, best_escort(state, content, outlook, style, source, to, party | 1 << figure))
    if count(later) > 1:
        best = max(best, best_escort(state, content, outlook, style, source, to, party | later))
    return best


@rule
def plan_moves(state: State, content: Content, outlook: Outlook, style: int, sources: int) -> int:
    """Find the routes from these Regions, and size up their ends. Returns the Regions that have any."""
    starts = ends = 0
    for source in members(sources):
        routes = outlook.routes[source] = destinations(
            state, content, outlook.seat, style, source, outlook.opposed
        )
        starts |= int(routes != 0) << source
        ends |= routes
    size_up(state, outlook, starts | ends)
    return starts


@rule
def source_gain(state: State, content: Content, outlook: Outlook, style: int, source: int) -> float:
    """The best of the routes that `plan_moves` found from a Region."""
    regions, best = outlook.routes[source], HOPELESS
    if is_odd(state, outlook.seat, style):
        for to in members(regions):
            best = max(best, odd_route_gain(state, content, outlook, style, source, to))
    elif state.players[outlook.seat].leader == source:
        for to in members(regions):
            best = max(best, route_gain(state, content, outlook, style, source, to, True))
    else:
        for to in members(regions):
            best = max(best, route_gain(state, content, outlook, style, source, to, False))
    return best


@inline_rule
def move_gain(
    state: State, content: Content, outlook: Outlook, style: int, sources: int, enough: float
) -> float:
    """Sources are planned one by one if an early one may be enough, and otherwise all together."""
    best = HOPELESS
    while sources and best <= enough:
        batch = sources if enough == np.inf else 1 << lowest(sources)
        sources ^= batch
        for source in members(plan_moves(state, content, outlook, style, batch)):
            best = max(best, source_gain(state, content, outlook, style, source))
    return best
