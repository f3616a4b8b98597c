"""What the two Automas do alike: Free Units, Collect, choosing a group to Move, and placing Scrappers."""

import numpy as np

from dei_env.constants import NOWHERE, REGIONS, Group, Target, Weather
from dei_env.events import EventKind
from dei_env.rules.board.regions import (
    able,
    all_outposts,
    arrivals_needed,
    collect,
    enlist,
    has,
    move,
    pad_room,
    pick,
    rival_strength,
    stock,
    stocked,
    units,
    weather_is,
    with_scrappers,
    withdraw,
)
from dei_env.state import Content, State
from game_core.events import NOTHING, Log, report
from game_core.jit import Ints, Record, field, inline_rule, members, rule, scratch


class Tally(Record):
    """Something counted in some of the Regions."""

    regions: int = field(np.int64)
    of: Ints = field(np.int16, REGIONS)


class Routes(Record):
    """Where each Region's group could go."""

    of: Ints = field(np.int64, REGIONS)


@rule
def extremes(tally: Tally, regions: int, most: bool) -> int:
    """Those of these Regions in which the count is greatest, or least."""
    found, best = 0, 0
    for region in members(regions):
        value = tally.of[region] if most else -tally.of[region]
        if not found or value > best:
            found, best = 0, value
        found |= int(value == best) << region
    return found


@inline_rule
def showing(state: State, target: int) -> int:
    """The Regions with the object that an Automa card shows."""
    if target <= Target.GREEN:
        return state.board.outposts[target]
    return state.board.altars if target == Target.ALTAR else state.board.stocked[target - Target.TECHNOLOGY]


@rule
def fewest_units(state: State, content: Content, seat: int, regions: int) -> int:
    tally = scratch(Tally)
    for region in members(regions):
        tally.of[region] = units(state, content, seat, region)
    return extremes(tally, regions, False)


@rule
def free_by_majority(state: State, content: Content, seat: int, free: Tally) -> None:
    """Units that can leave without losing Majority, and all Units of a Region with no Resource or Outpost."""
    player = state.players[seat]
    prized = stocked(state.board) | all_outposts(state.board)
    free.regions = 0
    for region in members(player.present):
        spare = player.strength[region] - rival_strength(state, seat, region) - 1
        free.of[region] = spare if has(prized, region) else units(state, content, seat, region)
        free.regions |= int(free.of[region] > 0) << region


@rule
def free_by_minority(state: State, content: Content, seat: int, free: Tally) -> int:
    """Count as Free the Units of the remaining Regions without Majority. Returns those Regions."""
    player = state.players[seat]
    regions = player.present & ~player.majority & ~free.regions
    for region in members(regions):
        free.of[region] = units(state, content, seat, region)
    return regions


@rule
def automa_collect(state: State, content: Content, log: Log, seat: int, target: int) -> bool:
    """One of the Resource shown, under Majority, from the Region that has the fewest of it."""
    resource, tally = target - Target.TECHNOLOGY, scratch(Tally)
    regions = state.players[seat].majority & showing(state, target) & able(state, content, seat)
    if not regions or pad_room(state.players[seat]) <= 0:
        return False
    for region in members(regions):
        tally.of[region] = state.board.resources[region, resource]
    collect(state, log, seat, pick(state, log, extremes(tally, regions, False)), resource)
    return True


@rule
def place_scrapper(state: State, content: Content, log: Log, seat: int, region: int, free: Tally) -> bool:
    """An empty reserve is made good from its largest Free group that has a Scrapper."""
    player = state.players[seat]
    if not player.reserve:
        sources = free.regions & with_scrappers(player) & able(state, content, seat)
        if not sources:
            return False
        source = pick(state, log, extremes(free, sources, True))
        withdraw(state, content, seat, source, 1)
        report(log, EventKind.REDEPLOY, seat, NOTHING, 1, source)
    enlist(state, content, log, seat, region)
    return True


@inline_rule
def movers(state: State, content: Content, seat: int, free: Tally, source: int) -> int:
    return 1 if weather_is(state, content, seat, Weather.SNOWSTORM) else free.of[source]


@rule
def enterable(state: State, content: Content, seat: int, free: Tally, source: int, regions: int) -> int:
    """Those of these Regions that a group may enter."""
    if not has(able(state, content, seat), source):
        return 0
    for region in members(regions if content.automa_needs_majority else 0):
        too_few = movers(state, content, seat, free, source) < arrivals_needed(state, content, seat, region)
        regions ^= int(too_few) << region
    return regions


@rule
def choose_group(
    state: State, log: Log, seat: int, free: Tally, routes: Routes, groups: int, clause: int
) -> int:
    """Of the groups that can Move: by Majority the largest, by Minority the smallest. NOWHERE if none can."""
    for region in members(groups):
        groups ^= int(routes.of[region] == 0) << region
    if not groups:
        return NOWHERE
    most = clause in (EventKind.MOST_BY_MAJORITY, EventKind.RESERVE_MOST_BY_MAJORITY)
    source = pick(state, log, extremes(free, groups, most))
    report(log, clause, seat, NOTHING, free.of[source], source)
    return source


@rule
def richest(state: State, log: Log, regions: int) -> int:
    """A group goes to the Region with the most Resources."""
    tally = scratch(Tally)
    for region in members(regions):
        tally.of[region] = stock(state.board, region)
    return pick(state, log, extremes(tally, regions, True))


@rule
def move_group(
    state: State, content: Content, log: Log, seat: int, free: Tally, source: int, to: int
) -> None:
    """Scrappers go first. The Leader goes only if the group is not whole without it."""
    number, scrappers = movers(state, content, seat, free, source), state.players[seat].scrappers[source]
    move(
        state,
        content,
        log,
        seat,
        source,
        to,
        number if number <= scrappers else Group.WITH_LEADER + scrappers,
    )
