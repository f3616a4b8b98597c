"""The Chrono Cult Automa."""

from dei_env.constants import (
    COLOURS,
    CONSTRUCTIONS_EACH,
    MARKETS,
    NOWHERE,
    SLOTS,
    Construction,
    Order,
    Target,
    Weather,
)
from dei_env.events import EventKind
from dei_env.rules.abilities import fire_for_rivals
from dei_env.rules.automas.common import (
    Routes,
    Tally,
    automa_collect,
    choose_group,
    enterable,
    extremes,
    fewest_units,
    free_by_majority,
    free_by_minority,
    move_group,
    place_scrapper,
    richest,
    showing,
)
from dei_env.rules.board.links import build, free_ends, link_between, linked, spans
from dei_env.rules.board.regions import able, controlled, has, kill, pair, pick, shift, units, weather_is
from dei_env.rules.markets import buyable, pay_for, recycle_slot
from dei_env.rules.resources import score
from dei_env.state import Content, Player, State
from game_core.events import NOTHING, Log, report
from game_core.jit import inline_rule, lowest, members, rule, scratch


@rule
def shuffle_needs(state: State, log: Log, seat: int) -> None:
    """Rank the Markets at random. The most needed has a bonus of 3, and the least none."""
    left = (1 << MARKETS) - 1
    for bonus in range(MARKETS - 1, -1, -1):
        market = pick(state, log, left)
        left ^= 1 << market
        state.need[market] = bonus
        report(log, EventKind.NEED, seat, NOTHING, bonus, market)


@rule
def chrono_buy(state: State, content: Content, log: Log, seat: int, target: int) -> bool:
    """The leftmost card that it may buy, in the Market shown or else in the most needed one that has any."""
    slots, chosen = buyable(state, content, seat), -1
    for market in range(MARKETS):
        wanted = target == market or (
            target == Target.NEED and (chosen < 0 or state.need[market] > state.need[chosen])
        )
        if wanted and slots >> market * SLOTS & (1 << SLOTS) - 1:
            chosen = market
    if chosen < 0:
        return False
    slot = lowest(slots & -1 << chosen * SLOTS)
    pay_for(state, content, log, EventKind.BUY, seat, slot)
    recycle_slot(state, seat, slot)
    score(state, log, EventKind.SCORE_NEED, seat, state.need[chosen])
    return True


@rule
def chrono_free(state: State, content: Content, seat: int, free: Tally) -> None:
    """Units are Free by Minority only while none on the board is Free by Majority."""
    free_by_majority(state, content, seat, free)
    if not free.regions:
        free.regions = free_by_minority(state, content, seat, free)


@rule
def reinforce(state: State, content: Content, log: Log, seat: int, regions: int) -> bool:
    if not regions:
        return False
    free = scratch(Tally)
    chrono_free(state, content, seat, free)
    return place_scrapper(state, content, log, seat, pick(state, log, regions), free)


@rule
def enlist_leader(state: State, content: Content, log: Log, seat: int) -> bool:
    """A Free Balthazar falls on the smallest force that has Supremacy over the Cult. A Scrapper joins him."""
    player, free, forces = state.players[seat], scratch(Tally), scratch(Tally)
    chrono_free(state, content, seat, free)
    oppressed = 0
    if has(free.regions & able(state, content, seat), player.leader):
        for rival in range(content.seats):
            for region in members(state.players[rival].majority & player.present if rival != seat else 0):
                forces.of[region] = units(state, content, rival, region)
                oppressed |= 1 << region
    if oppressed:
        region = pick(state, log, extremes(forces, oppressed, False))
        report(log, EventKind.BALTHAZAR, seat, NOTHING, 0, pair(player.leader, region))
        for rival in range(content.seats):
            if has(state.players[rival].majority, region):
                kill(state, content, log, rival, region)
                break
        shift(state, content, seat, player.leader, region, 0, True)
    return reinforce(state, content, log, seat, 1 << player.leader) or oppressed != 0


@rule
def emptiest_refuges(state: State, content: Content, seat: int) -> int:
    """The Cult's Refuges with the fewest Units, and of those the ones with the most needed Outpost."""
    regions, needs = (
        fewest_units(state, content, seat, state.board.constructions[seat, Construction.REFUGE]),
        scratch(Tally),
    )
    for region in members(regions):
        needs.of[region] = -1
        for colour in range(COLOURS):
            if has(state.board.outposts[colour], region):
                needs.of[region] = max(needs.of[region], state.need[colour])
    return extremes(needs, regions, True)


@inline_rule
def has_no_links_left(player: Player) -> bool:
    return player.built[Construction.ELEVATOR] + player.built[Construction.BRIDGE] == 2 * CONSTRUCTIONS_EACH


@rule
def reserve_paths(state: State, content: Content, seat: int, source: int) -> int:
    """Where a new Elevator or Bridge would lead. With all of both out it builds none, and needs no site."""
    player, regions = state.players[seat], 0
    for construction in range(Construction.ELEVATOR, Construction.BRIDGE + 1):
        if has_no_links_left(player):
            regions |= spans(state.board, construction, source)
        elif player.built[construction] < CONSTRUCTIONS_EACH and not weather_is(
            state, content, seat, Weather.BLACK_ICE
        ):
            regions |= free_ends(state.board, construction, source)
    return regions


@rule
def pave(state: State, content: Content, log: Log, seat: int, source: int, to: int) -> None:
    """A Reserve Move places its Elevator or Bridge. With none left it costs a Supply, even if on credit."""
    if has_no_links_left(state.players[seat]):
        score(state, log, EventKind.SCORE_RESERVE_MOVE, seat, -1)
    else:
        build(state, content, log, seat, link_between(state.board, source, to), source, to)
        fire_for_rivals(state, content, log, seat, source, to, False)


@rule
def outnumbered_groups(state: State, content: Content, seat: int, free: Tally) -> int:
    """Count the Free Units for a Move. Returns the Regions of those that are Free by Minority."""
    free_by_majority(state, content, seat, free)
    if content.minority_as_fallback or not free.regions:
        return free_by_minority(state, content, seat, free)
    return 0


@rule
def cross_new_link(state: State, content: Content, log: Log, seat: int, source: int, to: int) -> bool:
    """Rivals have answered the Construction, so the group and its Majority on arrival are counted anew."""
    free = scratch(Tally)
    groups = outnumbered_groups(state, content, seat, free)
    if not (has(groups | free.regions, source) and enterable(state, content, seat, free, source, 1 << to)):
        return False
    move_group(state, content, log, seat, free, source, to)
    return True


@rule
def chrono_move(state: State, content: Content, log: Log, seat: int, target: int) -> bool:
    """Four steps, of which the first with a group that can Move is taken."""
    free, routes = scratch(Tally), scratch(Routes)
    by_minority, depth, turn = outnumbered_groups(state, content, seat, free), state.depth, state.automa_turn
    for clause in range(EventKind.MOST_BY_MAJORITY, EventKind.RESERVE_FEWEST_BY_MINORITY + 1):
        reserve = clause >= EventKind.RESERVE_MOST_BY_MAJORITY
        by_majority = clause in (EventKind.MOST_BY_MAJORITY, EventKind.RESERVE_MOST_BY_MAJORITY)
        groups = free.regions if by_majority else by_minority
        for source in members(groups):
            regions = (
                reserve_paths(state, content, seat, source)
                if reserve
                else linked(state, content, seat, source)
            )
            routes.of[source] = enterable(
                state, content, seat, free, source, regions & showing(state, target)
            )
        source = choose_group(state, log, seat, free, routes, groups, clause)
        if source != NOWHERE:
            to = richest(state, log, routes.of[source])
            if reserve:
                pave(state, content, log, seat, source, to)
            if state.depth > depth:
                turn.paved, turn.source, turn.to = True, source, to
            else:
                move_group(state, content, log, seat, free, source, to)
            return True
    return False


@rule
def chrono_act(state: State, content: Content, log: Log, seat: int, order: int, target: int) -> bool:
    """Carry out one order of a card. False if it cannot be."""
    if order == Order.COLLECT:
        return automa_collect(state, content, log, seat, target)
    if order == Order.BUY:
        return chrono_buy(state, content, log, seat, target)
    if order == Order.MOVE:
        return chrono_move(state, content, log, seat, target)
    if target == Target.LEADER:
        return enlist_leader(state, content, log, seat)
    if target == Target.ALTAR:
        return reinforce(state, content, log, seat, fewest_units(state, content, seat, state.board.altars))
    return reinforce(state, content, log, seat, emptiest_refuges(state, content, seat))


@rule
def chrono_mission(state: State, log: Log, seat: int) -> None:
    """Each Outpost that it controls pays the need bonus of its colour."""
    supplies = 0
    for colour in range(COLOURS):
        supplies += controlled(state, seat, colour) * state.need[colour]
    score(state, log, EventKind.SCORE_NEED_OUTPOSTS, seat, supplies)
