"""What the heuristic expects from Enlists, Collects, Builds, Buys, Kills and gains, in Supplies."""

from dei_env.constants import (
    EXCHANGED,
    EXCHANGED_FROM_SUPPLY,
    NOWHERE,
    Colour,
    Construction,
    Module,
    Pick,
    Resource,
)
from dei_env.heuristic import weights
from dei_env.heuristic.evaluate import Outlook, spot_at, stake, stake_now, threatened
from dei_env.rules.board.links import free_ends, linked, refuges
from dei_env.rules.board.regions import has, pad_room, stock, with_scrappers
from dei_env.rules.legal import build_sites, subjugates
from dei_env.rules.markets import printed_supplies, technology_cost
from dei_env.rules.measures import measure
from dei_env.rules.playing import program_of
from dei_env.rules.resources import amount_of
from dei_env.state import Content, Effect, State
from dei_env.vocabulary import FIRST_DEED, Measure, Perk, Primitive, Style
from game_core.jit import inline_rule, members, rule

HOPELESS = -99.0


@inline_rule
def strength_gain(state: State, outlook: Outlook, region: int, change: int) -> float:
    spot = spot_at(state, outlook, region)
    strength = max(state.players[outlook.seat].strength[region] + change, 0)
    return stake(spot, strength) - stake_now(state, outlook, region)


@inline_rule
def enlist_gain(state: State, outlook: Outlook, region: int) -> float:
    return outlook.unit + strength_gain(state, outlook, region, 1)


@inline_rule
def resource_gain(outlook: Outlook, what: int) -> float:
    """Any other answer than those that give an Energy Cell stands for a Technology."""
    energy = what in (Resource.ENERGY, EXCHANGED, EXCHANGED_FROM_SUPPLY - Pick.RESOURCE)
    return outlook.resource[Resource.ENERGY if energy else Resource.TECHNOLOGY]


@inline_rule
def collect_gain(state: State, outlook: Outlook, style: int, region: int) -> float:
    """Take first what a rival could take, and what leaves a Unit free to go."""
    board = state.board
    technology = has(board.stocked[Resource.TECHNOLOGY], region)
    energy = has(board.stocked[Resource.ENERGY], region) | technology & (
        style & Style.COLOUR == Colour.LOGISTIC
    )
    kinds = int(technology) << Resource.TECHNOLOGY | int(energy) << Resource.ENERGY
    doubled = subjugates(state.players[outlook.seat]) and not style & Style.DRONE  # Or is a bare taking.
    best = outlook.best_resource[max(kinds, 1)] * (1 + doubled)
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
def counted_gain(
    state: State, content: Content, outlook: Outlook, effect: Effect, here: int = NOWHERE
) -> float:
    amount = amount_of(state, content, outlook.seat, effect, here)
    if effect.primitive == Primitive.LOSE_SUPPLIES:
        return -1.0 - amount
    if effect.primitive == Primitive.GAIN_SUPPLIES:
        return amount
    if effect.primitive >= Primitive.GAIN_BOOST:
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
    program = content.programs[program_of(state, content, outlook.seat, card)]
    worth = program.usual
    for index in range(program.actions, program.length):
        worth += usual_gain(state, content, outlook, program.effects[index])
    return worth


@rule
def program_value(state: State, content: Content, outlook: Outlook, program: int) -> float:
    """What some effects would give in an average position, on the scale of the gains."""
    value, player = 0.0, state.players[outlook.seat]
    for index in range(content.programs[program].length):
        effect = content.programs[program].effects[index]
        worth = 0.7 + 0.3 * (effect.style != 0)
        if effect.primitive >= Primitive.GAIN_SUPPLIES:
            worth = counted_gain(state, content, outlook, effect)
        elif effect.primitive >= FIRST_DEED or effect.primitive == Primitive.ACTIVATE:
            worth = effect.usual
        elif effect.primitive == Primitive.ENLIST:
            worth += outlook.unit * (player.reserve > 0 or player.lacking > 0)
        elif effect.primitive == Primitive.BUILD:
            worth *= not has(player.traits, Perk.NO_BUILDING)
        else:
            worth += 0.6
        if effect.per and effect.primitive < Primitive.GAIN_SUPPLIES:
            worth *= measure(state, content, outlook.seat, effect.per)
        value += worth
    return value


@rule
def card_value(state: State, content: Content, outlook: Outlook, card: int) -> float:
    lasting = 4 * weights.LASTING * content.cards[card].abilities.length
    return lasting + program_value(state, content, outlook, program_of(state, content, outlook.seat, card))


@rule
def upgrade_gain(state: State, content: Content, outlook: Outlook, card: int) -> float:
    """What one play of a Market card gives beyond a starting card's."""
    player = state.players[outlook.seat]
    if has(player.traits, Perk.CAPTURES):
        return 0.0
    if content.cards[card].module & ~(1 << Module.BLACK) or player.faction >= content.base_factions:
        return weights.PACK_UPGRADE * max(
            card_value(state, content, outlook, card) - weights.PLAIN_VALUE, 0.0
        )
    return weights.UPGRADE * max(usual_worth(state, content, outlook, card) - weights.PLAIN_CARD, 0.0)


@rule
def purchase_gain(state: State, content: Content, outlook: Outlook, slot: int) -> float:
    """Its Supplies and its better effects in the rounds to come, less its price."""
    card, player = content.cards[state.market[slot]], state.players[outlook.seat]
    upgrade = upgrade_gain(state, content, outlook, state.market[slot])
    plays = outlook.rounds_ahead + (state.phase < 2 or state.cards_played == 0)
    price = technology_cost(player, card) * (
        0.5 + weights.PRICE_PREMIUM * (outlook.resource[Resource.TECHNOLOGY] - 0.5)
    )
    price += card.cost[Resource.ENERGY] * (
        1 + weights.PRICE_PREMIUM * (outlook.resource[Resource.ENERGY] - 1)
    )
    price -= outlook.resource[Resource.ENERGY] * has(state.sponsored, slot)
    return printed_supplies(player, card) + outlook.wanted[Measure.MARKET_CARD] + upgrade * plays - price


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
