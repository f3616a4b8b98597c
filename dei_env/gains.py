"""What the heuristic expects from each action, in Supplies."""

from dei_env.board import (
    free_ends,
    has,
    leader_strength,
    linked,
    pad_room,
    place_bonus,
    refuges,
    stock,
    units,
    with_scrappers,
)
from dei_env.markets import technology_cost
from dei_env.options import (
    build_sites,
    destinations,
    drone_reach,
    first_options,
    groups,
    regions_for,
    resources_in,
    seat_after,
)
from dei_env.outlook import Outlook, Spot, size_up, stake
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
    Where,
)
from game_core.jit import inline_rule, lowest, members, rule, scratch

HOPELESS = -99.0


@rule
def strength_gain(state: State, outlook: Outlook, region: int, change: int) -> float:
    spot, strength = scratch(Spot), state.players[outlook.seat].strength[region]
    size_up(state, outlook, region, spot)
    return stake(spot, max(strength + change, 0)) - stake(spot, strength)


@inline_rule
def enlist_gain(state: State, outlook: Outlook, region: int) -> float:
    return outlook.unit + strength_gain(state, outlook, region, 1)


@inline_rule
def group_strength(state: State, seat: int, group: int) -> int:
    return (group & 15) + leader_strength(state.players[seat]) * (group >= Group.WITH_LEADER)


@inline_rule
def shift_gain(state: State, seat: int, source: int, to: int, here: Spot, there: Spot, group: int) -> float:
    player, moved = state.players[seat], group_strength(state, seat, group)
    emptied = (group & 15) + (group >= Group.WITH_LEADER) == units(player, source)
    left = 0 if emptied else player.strength[source] - moved
    arrived = max(player.strength[to], place_bonus(state, seat, to)) + moved
    return (
        stake(here, left)
        + stake(there, arrived)
        - stake(here, player.strength[source])
        - stake(there, player.strength[to])
    )


@rule
def route_gain(
    state: State, content: Content, outlook: Outlook, colour: int, source: int, to: int, here: Spot
) -> float:
    """The best of the groups worth a look: the smallest, the whole, and all that can be spared."""
    seat, there = outlook.seat, scratch(Spot)
    size_up(state, outlook, to, there)
    allowed = groups(state, content, seat, colour, source, to)
    player = state.players[seat]
    spare = min(max(player.strength[source] - here.rival - 1, 0), 15)
    enough = min(max(there.rival + 1 - player.strength[to], 1), 15)
    likely = 1 << lowest(allowed) | 1 << spare | 1 << enough | 1 << player.scrappers[source]
    if player.leader == source:
        likely |= (
            1 | 1 << player.scrappers[source] | 1 << max(spare - leader_strength(player), 0)
        ) << Group.WITH_LEADER
    best = HOPELESS
    for group in members(allowed & likely):
        best = max(best, shift_gain(state, seat, source, to, here, there, group))
    return best


@rule
def source_gain(state: State, content: Content, outlook: Outlook, colour: int, source: int) -> float:
    here, best = scratch(Spot), HOPELESS
    size_up(state, outlook, source, here)
    for to in members(destinations(state, content, outlook.seat, colour, source, outlook.rivals)):
        best = max(best, route_gain(state, content, outlook, colour, source, to, here))
    return best


@inline_rule
def resource_gain(outlook: Outlook, what: int) -> float:
    return outlook.resource[Resource.ENERGY if what == EXCHANGED else what]


@rule
def collect_gain(state: State, outlook: Outlook, colour: int, region: int) -> float:
    """Take first what a rival could take, and what leaves a Unit free to go."""
    best = HOPELESS
    for choice in members(resources_in(state, region, colour)):
        best = max(best, resource_gain(outlook, choice - Pick.RESOURCE))
    return best + 0.1 * has(outlook.threatened, region) - 0.03 * stock(state.board, region)


@rule
def link_gain(state: State, content: Content, outlook: Outlook, region: int, to: int) -> float:
    """A link is worth the Region that it opens."""
    player, spot = state.players[outlook.seat], scratch(Spot)
    if has(player.majority, to) or (linked(state, content, outlook.seat, to) & player.present):
        return 0.0
    size_up(state, outlook, to, spot)
    force = 1.0 if player.strength[region] > spot.rival + 1 else outlook.w[25]
    return outlook.w[26] * force * (spot.worth + spot.denial) * (1.0 if outlook.time_left else 0.5)


@rule
def site_gain(state: State, content: Content, outlook: Outlook, construction: int, region: int) -> float:
    gain = outlook.wanted[Measure.CONSTRUCTION] + outlook.wanted[Measure.REFUGE + construction] + 0.05
    if construction == Construction.REFUGE:
        spot = scratch(Spot)
        size_up(state, outlook, region, spot)
        apart = not state.board.adjacent[region] & refuges(state, content, outlook.seat)
        return gain + outlook.time_left * (
            outlook.w[27] * spot.pull + outlook.w[28] * spot.safety + outlook.w[29] * apart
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
def usual_gain(state: State, content: Content, outlook: Outlook, effect: Effect) -> float:
    """What an effect gives as a rule, without a look at the board."""
    primitive = effect.primitive
    if primitive >= Primitive.GAIN_SUPPLIES:
        amount = effect.amount * measure(state, content, outlook.seat, effect.per)
        if primitive == Primitive.GAIN_SUPPLIES:
            return amount
        if primitive == Primitive.GAIN_BOOST:
            return amount * outlook.w[30]
        return (
            min(amount, pad_room(state.players[outlook.seat]))
            * outlook.resource[primitive - Primitive.GAIN_TECHNOLOGY]
        )
    if primitive == Primitive.ACTIVATE:
        return outlook.w[31]
    worth = (
        outlook.w[32]
        if primitive == Primitive.COLLECT
        else outlook.w[33]
        if primitive == Primitive.MOVE
        else outlook.w[34]
        if primitive == Primitive.ENLIST
        else outlook.w[35]
    )
    return worth * (
        outlook.w[36] if effect.colour != Colour.PLAIN or effect.where == Where.AT_LEADER else 1.0
    )


@rule
def usual_worth(state: State, content: Content, outlook: Outlook, card: int) -> float:
    program, worth = content.programs[content.cards[card].program], 0.0
    for index in range(program.length):
        worth += usual_gain(state, content, outlook, program.effects[index])
    return worth


@rule
def purchase_gain(state: State, content: Content, outlook: Outlook, slot: int) -> float:
    """Its Supplies and its better effects in the rounds to come, less its price."""
    card, player = content.cards[state.market[slot]], state.players[outlook.seat]
    upgrade = max(usual_worth(state, content, outlook, state.market[slot]) - outlook.w[37], 0.0)
    plays = outlook.rounds_ahead + (state.phase < 2 or state.cards_played == 0)
    price = technology_cost(player, card) * (
        0.5 + outlook.w[38] * (outlook.resource[Resource.TECHNOLOGY] - 0.5)
    )
    price += card.cost[Resource.ENERGY] * (1 + outlook.w[38] * (outlook.resource[Resource.ENERGY] - 1))
    return card.supplies + outlook.wanted[Measure.MARKET_CARD] + outlook.w[39] * upgrade * plays - price


@rule
def kill_gain(state: State, outlook: Outlook, victim: int, region: int) -> float:
    """A rival's losing a Scrapper is much like one's own gaining one."""
    strongest = state.players[victim].strength[region] == state.highest[region]
    worth = (
        strength_gain(state, outlook, region, 1)
        if strongest and has(state.players[outlook.seat].present, region)
        else 0.0
    )
    return outlook.w[40] * (0.3 + outlook.time_left) + max(worth, 0.0)


@rule
def victim_gain(state: State, outlook: Outlook, victim: int, scope: int) -> float:
    """The victim will choose the Region where it hurts least."""
    least = -HOPELESS
    for region in members(with_scrappers(state.players[victim]) & scope):
        least = min(least, kill_gain(state, outlook, victim, region))
    return least if least < -HOPELESS else 0.0


@rule
def landing_gain(state: State, content: Content, outlook: Outlook, drone: int, region: int) -> float:
    """What a Drone's effects would give in this Region."""
    program, player = content.programs[content.drones[drone].program], state.players[outlook.seat]
    gain, enlisted, collected = 0.0, 0, 0
    for index in range(program.length):
        effect = program.effects[index]
        if effect.where != Where.HERE:
            gain += usual_gain(state, content, outlook, effect)
        elif effect.primitive == Primitive.ENLIST:
            enlisted += enlisted < player.reserve
        elif effect.primitive == Primitive.COLLECT:
            collected += 1
        elif effect.primitive == Primitive.AIRLIFT:
            if player.scrappers[region]:
                gain += outlook.w[41] + strength_gain(state, outlook, region, -1)
        elif effect.primitive in (Primitive.KILL, Primitive.KILL_EACH) and has(outlook.rivals, region):
            for steps in range(1, content.seats):
                gain += victim_gain(state, outlook, seat_after(content, outlook.seat, steps), 1 << region)
    if enlisted:
        gain += enlisted * outlook.unit + strength_gain(state, outlook, region, enlisted)
    collected = min(collected, pad_room(player), stock(state.board, region))
    if collected > 0:
        energy = min(collected, state.board.resources[region, Resource.ENERGY])
        gain += (
            energy * outlook.resource[Resource.ENERGY]
            + (collected - energy) * outlook.resource[Resource.TECHNOLOGY]
        )
    return gain


@rule
def drone_gain(state: State, content: Content, outlook: Outlook, drone: int) -> float:
    best = HOPELESS
    for region in members(drone_reach(state, outlook.seat, drone)):
        best = max(best, landing_gain(state, content, outlook, drone, region))
    return best


@inline_rule
def first_gain(
    state: State, content: Content, outlook: Outlook, primitive: int, colour: int, scope: int, choice: int
) -> float:
    """The best that can follow from one answer to an effect's first question."""
    if primitive == Primitive.MOVE:
        return source_gain(state, content, outlook, colour, choice)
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


@rule
def effect_gain(state: State, content: Content, outlook: Outlook, effect: Effect, here: int) -> float:
    """What an effect would give now, at best. HOPELESS if it cannot be had."""
    if effect.primitive >= Primitive.GAIN_SUPPLIES:
        return usual_gain(state, content, outlook, effect)
    scope, best = regions_for(state, content, outlook.seat, effect, here), HOPELESS
    for choice in members(first_options(state, content, outlook.seat, effect, scope)):
        best = max(best, first_gain(state, content, outlook, effect.primitive, effect.colour, scope, choice))
    return best
