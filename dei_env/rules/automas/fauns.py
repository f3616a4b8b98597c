"""The Fauns Automa."""

from dei_env.constants import MAX_COLOURS, NOWHERE, SLOTS, Order, Resource, Target
from dei_env.events import EventKind
from dei_env.rules.automas.common import (
    Routes,
    Tally,
    automa_collect,
    choose_group,
    enterable,
    free_by_majority,
    move_group,
    place_scrapper,
    richest,
    showing,
)
from dei_env.rules.board.regions import gain_resource, has, pair, pick
from dei_env.rules.markets import affordable, capture, recycle_captures, refill_markets
from dei_env.state import Content, State
from game_core.events import NOTHING, Log, report
from game_core.jit import members, rule, scratch


@rule
def fauns_capture(state: State, content: Content, log: Log, seat: int, market: int) -> bool:
    """The rightmost card that it can pay for is turned face down. It needs no Outposts."""
    for slot in range((market + 1) * SLOTS - 1, market * SLOTS - 1, -1):
        if affordable(state, content, seat, slot):
            capture(state, content, log, seat, slot)
            return True
    return False


@rule
def fauns_move(state: State, content: Content, log: Log, seat: int, target: int) -> bool:
    """Free Units step to an adjacent Region with the object. Going up to a Roof costs a Technology."""
    player, board, free, routes = state.players[seat], state.board, scratch(Tally), scratch(Routes)
    free_by_majority(state, content, seat, free)
    unpaid = not player.resources[Resource.TECHNOLOGY]
    for source in members(free.regions):
        regions = board.adjacent[source] & showing(state, target)
        if content.fauns_avoid_roofs and unpaid and has(board.ground, source):
            regions &= board.ground
        routes.of[source] = enterable(state, content, seat, free, source, regions)
    source = choose_group(
        state, log, seat, free, routes, free.regions & player.majority, EventKind.MOST_BY_MAJORITY
    )
    if source == NOWHERE:
        weak = free.regions & ~player.majority
        source = choose_group(state, log, seat, free, routes, weak, EventKind.FEWEST_BY_MINORITY)
    if source == NOWHERE:
        return False
    to = richest(state, log, routes.of[source])
    if has(board.ground, source) and has(board.roofs, to):
        if unpaid:
            return False
        gain_resource(state, seat, Resource.TECHNOLOGY, -1)
        report(log, EventKind.PAY_TO_CLIMB, seat, NOTHING, 1, to)
    move_group(state, content, log, seat, free, source, to)
    return True


@rule
def fauns_enlist(state: State, content: Content, log: Log, seat: int, target: int) -> bool:
    """A Scrapper appears in a Region with the object. A colour may stand for the Lair on such an Outpost."""
    regions = showing(state, target)
    if content.fauns_enlist_at_lairs and target <= Target.GREEN:
        regions &= state.lairs
    if not regions:
        return False
    free = scratch(Tally)
    free_by_majority(state, content, seat, free)
    return place_scrapper(state, content, log, seat, pick(state, log, regions), free)


@rule
def fauns_act(state: State, content: Content, log: Log, seat: int, order: int, target: int) -> bool:
    """Carry out one order of a card. False if it cannot be."""
    if order == Order.COLLECT:
        return automa_collect(state, content, log, seat, target)
    if order == Order.CAPTURE:
        return fauns_capture(state, content, log, seat, target)
    if order == Order.MOVE:
        return fauns_move(state, content, log, seat, target)
    return fauns_enlist(state, content, log, seat, target)


@rule
def fauns_mission(state: State, content: Content, log: Log, seat: int) -> None:
    """Captured cards are recycled, Outposts under Majority are sacrificed, and their Lairs move on."""
    recycle_captures(state, seat)
    refill_markets(state, content, log)
    player, outposts = state.players[seat], state.board.outposts
    stranded = state.lairs & player.majority
    for colour in range(MAX_COLOURS):
        taken = outposts[colour] & player.majority
        outposts[colour] ^= taken
        for region in members(taken):
            player.sacrificed[colour] += 1
            report(log, EventKind.SACRIFICE_OUTPOST, seat, NOTHING, colour, region)
        for region in members(taken & stranded):
            homes = outposts[colour] & ~state.lairs
            if homes:
                home = pick(state, log, homes)
                state.lairs ^= 1 << region | 1 << home
                stranded ^= 1 << region
                report(log, EventKind.LAIR, seat, NOTHING, 0, pair(region, home))
