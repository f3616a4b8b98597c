"""What the heuristic expects from each action, in Supplies."""

import numpy as np

from dei_env import weights
from dei_env.board import (
    free_ends,
    has,
    leader_strength,
    linked,
    pad_room,
    place_bonus,
    refuges,
    stock,
    stocked,
    weather_is,
    with_scrappers,
)
from dei_env.markets import technology_cost
from dei_env.options import (
    build_sites,
    destinations,
    drone_reach,
    first_options,
    movable,
    paths,
    regions_for,
    seat_after,
)
from dei_env.outlook import Outlook, size_up, spot_at, stake, stake_now, threatened
from dei_env.scoring import measure
from dei_env.state import Content, Effect, State
from dei_env.terms import (
    EXCHANGED,
    Colour,
    Construction,
    Group,
    Measure,
    Pick,
    Primitive,
    Resource,
    Weather,
    Where,
)
from game_core.jit import Record, field, inline_rule, lowest, members, rule, scratch

HOPELESS = -99.0


class Payload(Record):
    """A Drone's effects, sorted once for all its landings."""

    program: int = field(np.int64)
    enlisted: int = field(np.int64)
    collected: int = field(np.int64)
    others: int = field(np.int64)  # The rest of the program's effects.
    telling: int = field(np.int64)  # All landings outside these Regions are worth the same.


@inline_rule
def strength_gain(state: State, outlook: Outlook, region: int, change: int) -> float:
    spot = spot_at(state, outlook, region)
    strength = max(state.players[outlook.seat].strength[region] + change, 0)
    return stake(spot, strength) - stake_now(state, outlook, region)


@inline_rule
def enlist_gain(state: State, outlook: Outlook, region: int) -> float:
    return outlook.unit + strength_gain(state, outlook, region, 1)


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
    return net_gain(state, outlook, source, to, after)


@inline_rule
def route_gain(
    state: State, content: Content, outlook: Outlook, colour: int, source: int, to: int, led: bool
) -> float:
    """The best of four groups: the smallest, just enough, all that can be spared, and the whole.

    One that `groups` would not allow is replaced by another of the four. `led`: the Leader is at `source`.
    """
    seat = outlook.seat
    player, rival = state.players[seat], outlook.spots[to].rival
    needed = rival - strength_met(state, seat, to) + (not content.tie_is_enough)
    needed *= colour != Colour.TACTIC
    alone = weather_is(state, content, seat, Weather.SNOWSTORM)
    spare = min(max(player.strength[source] - outlook.spots[source].rival - 1, 0), 15)
    fewest, most = max(needed, 1), min(player.scrappers[source], 1 if alone else 15)
    # Whether Scrappers may go without the Leader.
    unled = not led or (fewest <= most and has(paths(state, content, seat, colour, source), to))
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
        best = max(
            best,
            stakes_after(state, outlook, source, to, most if unled and fewest else fewest, True),
            stakes_after(state, outlook, source, to, min(spare, most) if spare >= fewest else most, True),
            stakes_after(state, outlook, source, to, most, True),
        )
    return net_gain(state, outlook, source, to, best)


@rule
def plan_moves(state: State, content: Content, outlook: Outlook, colour: int, sources: int) -> int:
    """Find the routes from these Regions, and size up their ends. Returns the Regions that have any."""
    starts = ends = 0
    for source in members(sources):
        routes = outlook.routes[source] = destinations(
            state, content, outlook.seat, colour, source, outlook.rivals
        )
        starts |= int(routes != 0) << source
        ends |= routes
    size_up(state, outlook, starts | ends)
    return starts


@rule
def source_gain(state: State, content: Content, outlook: Outlook, colour: int, source: int) -> float:
    """The best of the routes that `plan_moves` found from a Region."""
    regions, best = outlook.routes[source], HOPELESS
    if state.players[outlook.seat].leader == source:
        for to in members(regions):
            best = max(best, route_gain(state, content, outlook, colour, source, to, True))
    else:
        for to in members(regions):
            best = max(best, route_gain(state, content, outlook, colour, source, to, False))
    return best


@inline_rule
def move_gain(
    state: State, content: Content, outlook: Outlook, colour: int, sources: int, enough: float
) -> float:
    """Sources are planned one by one if an early one may be enough, and otherwise all together."""
    best = HOPELESS
    while sources and best <= enough:
        batch = sources if enough == np.inf else 1 << lowest(sources)
        sources ^= batch
        for source in members(plan_moves(state, content, outlook, colour, batch)):
            best = max(best, source_gain(state, content, outlook, colour, source))
    return best


@inline_rule
def resource_gain(outlook: Outlook, what: int) -> float:
    return outlook.resource[Resource.ENERGY if what == EXCHANGED else what]


@inline_rule
def collect_gain(state: State, outlook: Outlook, colour: int, region: int) -> float:
    """Take first what a rival could take, and what leaves a Unit free to go."""
    board = state.board
    technology = has(board.stocked[Resource.TECHNOLOGY], region)
    energy = has(board.stocked[Resource.ENERGY], region) | technology & (colour == Colour.LOGISTIC)
    best = outlook.best_resource[int(technology) << Resource.TECHNOLOGY | int(energy) << Resource.ENERGY]
    return best + 0.1 * threatened(board, outlook, region) - 0.03 * stock(board, region)


@rule
def link_gain(state: State, content: Content, outlook: Outlook, region: int, to: int) -> float:
    """A link is worth the Region that it opens."""
    player = state.players[outlook.seat]
    if has(player.majority, to) or (linked(state, content, outlook.seat, to) & player.present):
        return 0.0
    spot = spot_at(state, outlook, to)
    force = 1.0 if player.strength[region] > spot.rival + 1 else weights.LINK_UNMANNED
    return weights.LINK * force * (spot.worth + spot.denial) * (1.0 if outlook.time_left else 0.5)


@rule
def site_gain(state: State, content: Content, outlook: Outlook, construction: int, region: int) -> float:
    gain = outlook.wanted[Measure.CONSTRUCTION] + outlook.wanted[Measure.REFUGE + construction] + 0.05
    if construction == Construction.REFUGE:
        spot = spot_at(state, outlook, region)
        apart = not state.board.adjacent[region] & refuges(state, content, outlook.seat)
        return gain + outlook.time_left * (
            weights.REFUGE_PULL * spot.pull
            + weights.REFUGE_SAFETY * spot.safety
            + weights.REFUGE_APART * apart
        )
    best = 0.0
    for to in members(free_ends(state.board, construction, region)):
        best = max(best, link_gain(state, content, outlook, region, to))
    return gain + best


@rule
def construction_gain(
    state: State, content: Content, outlook: Outlook, construction: int, scope: int
) -> float:
    best = HOPELESS
    for region in members(build_sites(state, outlook.seat, construction, scope)):
        best = max(best, site_gain(state, content, outlook, construction, region))
    return best


@rule
def counted_gain(state: State, content: Content, outlook: Outlook, effect: Effect) -> float:
    amount = effect.amount * measure(state, content, outlook.seat, effect.per)
    if effect.primitive == Primitive.GAIN_SUPPLIES:
        return amount
    if effect.primitive == Primitive.GAIN_BOOST:
        return amount * weights.USUAL_BOOST
    resource = effect.primitive - Primitive.GAIN_TECHNOLOGY
    return min(amount, pad_room(state.players[outlook.seat])) * outlook.resource[resource]


@inline_rule
def usual_gain(state: State, content: Content, outlook: Outlook, effect: Effect) -> float:
    """What an effect gives as a rule, without a look at the board."""
    if effect.primitive >= Primitive.GAIN_SUPPLIES:
        return counted_gain(state, content, outlook, effect)
    return effect.usual


@inline_rule
def usual_worth(state: State, content: Content, outlook: Outlook, card: int) -> float:
    program = content.programs[content.cards[card].program]
    worth = program.usual
    for index in range(program.actions, program.length):
        worth += usual_gain(state, content, outlook, program.effects[index])
    return worth


@rule
def purchase_gain(state: State, content: Content, outlook: Outlook, slot: int) -> float:
    """Its Supplies and its better effects in the rounds to come, less its price."""
    card, player = content.cards[state.market[slot]], state.players[outlook.seat]
    upgrade = max(usual_worth(state, content, outlook, state.market[slot]) - weights.PLAIN_CARD, 0.0)
    plays = outlook.rounds_ahead + (state.phase < 2 or state.cards_played == 0)
    price = technology_cost(player, card) * (
        0.5 + weights.PRICE_PREMIUM * (outlook.resource[Resource.TECHNOLOGY] - 0.5)
    )
    price += card.cost[Resource.ENERGY] * (
        1 + weights.PRICE_PREMIUM * (outlook.resource[Resource.ENERGY] - 1)
    )
    return card.supplies + outlook.wanted[Measure.MARKET_CARD] + weights.UPGRADE * upgrade * plays - price


@rule
def kill_gain(state: State, outlook: Outlook, victim: int, region: int) -> float:
    """A rival's losing a Scrapper is much like one's own gaining one."""
    strongest = state.players[victim].strength[region] == state.highest[region]
    worth = (
        strength_gain(state, outlook, region, 1)
        if strongest and has(state.players[outlook.seat].present, region)
        else 0.0
    )
    return weights.KILL * (0.3 + outlook.time_left) + max(worth, 0.0)


@rule
def victim_gain(state: State, outlook: Outlook, victim: int, scope: int) -> float:
    """The victim will choose the Region where it hurts least."""
    least = -HOPELESS
    for region in members(with_scrappers(state.players[victim]) & scope):
        least = min(least, kill_gain(state, outlook, victim, region))
    return least if least < -HOPELESS else 0.0


@rule
def load_drone(state: State, content: Content, outlook: Outlook, drone: int, payload: Payload) -> None:
    payload.program = content.drones[drone].program
    program, player = content.programs[payload.program], state.players[outlook.seat]
    enlisted = collected = others = telling = 0
    for index in range(program.length):
        effect = program.effects[index]
        if effect.where != Where.HERE:
            others |= 1 << index
        elif effect.primitive == Primitive.ENLIST:
            enlisted += enlisted < player.reserve
        elif effect.primitive == Primitive.COLLECT:
            collected += collected < pad_room(player)
        else:
            others |= 1 << index
            telling |= player.present if effect.primitive == Primitive.AIRLIFT else outlook.rivals
    payload.enlisted, payload.collected, payload.others = enlisted, collected, others
    payload.telling = -1 if enlisted else telling | stocked(state.board) * (collected > 0)


@inline_rule
def landing_gain(state: State, content: Content, outlook: Outlook, payload: Payload, region: int) -> float:
    """What a Drone's effects would give in this Region."""
    gain = 0.0
    for index in members(payload.others):
        effect = content.programs[payload.program].effects[index]
        if effect.where != Where.HERE:
            gain += usual_gain(state, content, outlook, effect)
        elif effect.primitive == Primitive.AIRLIFT:
            if state.players[outlook.seat].scrappers[region]:
                gain += weights.AIRLIFT + strength_gain(state, outlook, region, -1)
        elif effect.primitive in (Primitive.KILL, Primitive.KILL_EACH) and has(outlook.rivals, region):
            for steps in range(1, content.seats):
                gain += victim_gain(state, outlook, seat_after(content, outlook.seat, steps), 1 << region)
    if payload.enlisted:
        gain += payload.enlisted * outlook.unit + strength_gain(state, outlook, region, payload.enlisted)
    if payload.collected:
        collected = min(payload.collected, stock(state.board, region))
        energy = min(collected, state.board.resources[region, Resource.ENERGY])
        gain += (
            energy * outlook.resource[Resource.ENERGY]
            + (collected - energy) * outlook.resource[Resource.TECHNOLOGY]
        )
    return gain


@rule
def drone_gain(state: State, content: Content, outlook: Outlook, drone: int) -> float:
    payload, reach, best = scratch(Payload), drone_reach(state, outlook.seat, drone), HOPELESS
    load_drone(state, content, outlook, drone, payload)
    size_up(state, outlook, reach if payload.enlisted else 0)
    alike = reach & ~payload.telling
    first_alike = alike & -alike
    for region in members(reach & payload.telling | first_alike):
        best = max(best, landing_gain(state, content, outlook, payload, region))
    return best


@inline_rule
def first_gain(
    state: State, content: Content, outlook: Outlook, primitive: int, colour: int, scope: int, choice: int
) -> float:
    """The best that can follow from one answer to the first question of any effect but a Move."""
    if primitive == Primitive.ENLIST:
        return enlist_gain(state, outlook, choice)
    if primitive == Primitive.COLLECT:
        return collect_gain(state, outlook, colour, choice)
    if primitive == Primitive.BUILD:
        return construction_gain(state, content, outlook, choice - Pick.CONSTRUCTION, scope)
    if primitive == Primitive.BUY:
        return purchase_gain(state, content, outlook, choice - Pick.SLOT)
    if primitive == Primitive.ACTIVATE:
        return drone_gain(state, content, outlook, choice - Group.DRONE)
    if primitive == Primitive.AIRLIFT:
        return strength_gain(state, outlook, choice, 1) + strength_gain(state, outlook, lowest(scope), -1)
    return victim_gain(state, outlook, seat_after(content, outlook.seat, choice - Pick.RIVAL), scope)


@inline_rule
def best_first(
    state: State,
    content: Content,
    outlook: Outlook,
    primitive: int,
    colour: int,
    scope: int,
    choices: int,
    enough: float,
) -> float:
    best = HOPELESS
    for choice in members(choices):
        best = max(best, first_gain(state, content, outlook, primitive, colour, scope, choice))
        if best > enough:
            break
    return best


@rule
def effect_gain(
    state: State, content: Content, outlook: Outlook, effect: Effect, here: int, enough: float
) -> float:
    """The most that an effect would give now, or the first gain over `enough`. HOPELESS if there is none.

    A Construction with no site is HOPELESS anyway, so a Build's answers are not sifted first.
    """
    primitive, colour = effect.primitive, effect.colour
    if primitive >= Primitive.GAIN_SUPPLIES:
        return counted_gain(state, content, outlook, effect)
    scope = regions_for(state, content, outlook.seat, effect, here)
    if primitive == Primitive.MOVE:
        sources = movable(state, content, outlook.seat, scope)
        return move_gain(state, content, outlook, colour, sources, enough)
    if primitive == Primitive.COLLECT:
        return best_first(state, content, outlook, Primitive.COLLECT, colour, scope, scope, enough)
    if primitive == Primitive.ENLIST:
        size_up(state, outlook, scope if enough == np.inf else 0)
        return best_first(state, content, outlook, Primitive.ENLIST, colour, scope, scope, enough)
    if primitive == Primitive.BUILD:
        choices = (1 << Construction.BRIDGE + 1) - 1 << Pick.CONSTRUCTION
    else:
        choices = first_options(state, content, outlook.seat, effect, scope)
    return best_first(state, content, outlook, primitive, colour, scope, choices, enough)
