"""What the heuristic expects from each action, in Supplies."""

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
from dei_env.outlook import Outlook, spot_at, stake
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
from game_core.jit import inline_rule, lowest, members, rule

HOPELESS = -99.0


@inline_rule
def strength_gain(state: State, outlook: Outlook, region: int, change: int) -> float:
    spot = spot_at(state, outlook, region)
    return stake(spot, max(state.players[outlook.seat].strength[region] + change, 0)) - spot.now


@inline_rule
def enlist_gain(state: State, outlook: Outlook, region: int) -> float:
    return outlook.unit + strength_gain(state, outlook, region, 1)


@inline_rule
def best_shift(state: State, outlook: Outlook, source: int, to: int, candidates: int) -> float:
    """What the best of these groups gains by Moving."""
    player = state.players[outlook.seat]
    here, there = spot_at(state, outlook, source), spot_at(state, outlook, to)
    base = max(player.strength[to], place_bonus(state, outlook.seat, to))
    whole = player.scrappers[source] + Group.WITH_LEADER * (player.leader == source)
    best = HOPELESS
    for group in members(candidates):
        moved = group % Group.WITH_LEADER + leader_strength(player) * (group // Group.WITH_LEADER)
        left = (player.strength[source] - moved) * (group != whole)
        best = max(best, stake(here, left) + stake(there, base + moved))
    return best - here.now - there.now


@inline_rule
def route_gain(state: State, content: Content, outlook: Outlook, colour: int, source: int, to: int) -> float:
    """The best of four groups: the smallest, just enough, all that can be spared, and the whole."""
    player = state.players[outlook.seat]
    here, there = spot_at(state, outlook, source), spot_at(state, outlook, to)
    allowed = groups(state, content, outlook.seat, colour, source, to)
    spare = min(max(player.strength[source] - here.rival - 1, 0), 15)
    enough = min(max(there.rival + 1 - player.strength[to], 1), 15)
    likely = 1 << lowest(allowed) | 1 << spare | 1 << enough | 1 << player.scrappers[source]
    if player.leader == source:
        escorts = 1 | 1 << player.scrappers[source] | 1 << max(spare - leader_strength(player), 0)
        likely |= escorts << Group.WITH_LEADER
    return best_shift(state, outlook, source, to, allowed & likely)


@rule
def source_gain(state: State, content: Content, outlook: Outlook, colour: int, source: int) -> float:
    best = HOPELESS
    for to in members(destinations(state, content, outlook.seat, colour, source, outlook.rivals)):
        best = max(best, route_gain(state, content, outlook, colour, source, to))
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
def usual_gain(state: State, content: Content, outlook: Outlook, effect: Effect) -> float:
    """What an effect gives as a rule, without a look at the board."""
    primitive = effect.primitive
    if primitive >= Primitive.GAIN_SUPPLIES:
        amount = effect.amount * measure(state, content, outlook.seat, effect.per)
        if primitive == Primitive.GAIN_SUPPLIES:
            return amount
        if primitive == Primitive.GAIN_BOOST:
            return amount * weights.USUAL_BOOST
        return (
            min(amount, pad_room(state.players[outlook.seat]))
            * outlook.resource[primitive - Primitive.GAIN_TECHNOLOGY]
        )
    if primitive == Primitive.ACTIVATE:
        return weights.USUAL_DRONE
    worth = weights.USUAL_OTHER
    if primitive in (Primitive.MOVE, Primitive.COLLECT):
        worth = weights.USUAL_MOVE if primitive == Primitive.MOVE else weights.USUAL_COLLECT
    return worth * (
        weights.USUAL_COLOURED if effect.colour != Colour.PLAIN or effect.where == Where.AT_LEADER else 1.0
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
                gain += weights.AIRLIFT + strength_gain(state, outlook, region, -1)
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
def effect_gain(
    state: State, content: Content, outlook: Outlook, effect: Effect, here: int, enough: float
) -> float:
    """The most that an effect would give now, or the first gain over `enough`. HOPELESS if there is none."""
    if effect.primitive >= Primitive.GAIN_SUPPLIES:
        return usual_gain(state, content, outlook, effect)
    scope, best = regions_for(state, content, outlook.seat, effect, here), HOPELESS
    for choice in members(first_options(state, content, outlook.seat, effect, scope)):
        best = max(best, first_gain(state, content, outlook, effect.primitive, effect.colour, scope, choice))
        if best > enough:
            break
    return best
