"""What a position between two rounds is worth to a seat that knows its own line.

A value is the lead in damage, plus what the network adds for the rounds to come, in the network's unit.
A utility is what the player wants: the chance of winning, and a little for the lead, so that a game
that is decided is still played well.
"""

import math

from biowild_env.constants import DOMAINS, SEATS, STANCES, STATS
from biowild_env.expert.layout import NETS, OfCard, Shared, of_card
from biowild_env.state import Boosts, Content, State, rival
from biowild_env.vocabulary import Limit
from game_core.jit import inline_rule, members, rule
from game_core.jit.vectors import WIDTH, Vector
from game_core.network import Inputs, Network, activate, clipped, logistic, output, weight

LARGEST_LEAD = 8.0  # In units. More is worth no more.
LARGEST_INPUT = 4.0
A_UNIT_OF_LEAD = 0.01  # In utility, where a win is 1 more than a loss.


@inline_rule
def lead_of(state: State, network: Network, seat: int) -> float:
    return (state.damage_dealt[seat] - state.damage_dealt[rival(seat)]) / network.unit


@inline_rule
def rounds_left(state: State, content: Content, coming: int) -> int:
    return (content.hands - state.hand) * content.rounds - coming


@inline_rule
def spread_cell(left: int, of_clash: bool) -> int:
    return (Shared.SPREAD + of_clash) * WIDTH + left


@inline_rule
def steepness(network: Network, cell: int) -> float:
    return math.exp(-weight(network, cell))


@inline_rule
def utility(value: float, steep: float) -> float:
    return logistic(value * steep) - 0.5 + A_UNIT_OF_LEAD * clipped(value, LARGEST_LEAD)


@inline_rule
def slope(value: float, steep: float) -> float:
    """Of the utility."""
    chance = logistic(value * steep)
    return steep * chance * (1 - chance) + A_UNIT_OF_LEAD


@inline_rule
def add_card(inputs: Inputs, card: int, kind: int, index: int, size: float = 1.0) -> None:
    activate(inputs, of_card(card, kind + NETS * index), size)


@inline_rule
def describe_line(state: State, content: Content, seat: int, coming: int, inputs: Inputs) -> None:
    """What only this seat knows, from the round `coming` on."""
    add_card(inputs, state.card[state.line[seat, coming]], OfCard.NEXT, 0)
    for position in range(coming, content.rounds):
        place = state.line[seat, position]
        add_card(inputs, state.card[place], OfCard.POSITION, position)
        if content.asks_turns and state.stance[place]:
            add_card(inputs, state.card[place], OfCard.LAID_IN_B, 0)


@inline_rule
def describe_hands(
    state: State, content: Content, seat: int, coming: int, fighter: int, inputs: Inputs
) -> None:
    """The face-down cards, but for the set `fighter`."""
    activate(inputs, Shared.ROUND + NETS * coming, 1.0)
    if state.hand + 1 < content.hands:
        activate(inputs, Shared.HANDS_LEFT + NETS * (content.hands - 1 - state.hand), 1.0)
    for side in range(SEATS):
        for place in members(state.unrevealed[seat ^ side] & ~fighter):
            add_card(inputs, state.card[place], OfCard.IN_HAND, side)


@inline_rule
def describe_promises(boosts: Boosts, network: Network, own: int, inputs: Inputs) -> None:
    """Changes that wait for the next fighters. `own` is the index of this seat's side in `boosts`."""
    any_at_all = 0
    for side in range(SEATS):
        for domain in range(DOMAINS):
            for stat in range(STATS):
                any_at_all |= boosts.size[side, domain, stat]
    if not any_at_all:
        return
    for side in range(SEATS):
        for domain in range(DOMAINS):
            for stat in range(STATS):
                size = boosts.size[side ^ own, domain, stat]
                if size:
                    row = Shared.PROMISED + NETS * ((side * DOMAINS + domain) * STATS + stat)
                    activate(inputs, row, clipped(size / network.unit, LARGEST_INPUT))


@inline_rule
def describe_table(state: State, content: Content, network: Network, seat: int, inputs: Inputs) -> None:
    for side in range(SEATS):
        for place in members(state.face_up[seat ^ side]):
            add_card(inputs, state.card[place], OfCard.FACE_UP, side * STANCES + state.stance[place])
    if content.rich:
        for side in range(SEATS):
            describe_leftovers(state, content, network, seat ^ side, side, inputs)


@rule
def describe_leftovers(
    state: State, content: Content, network: Network, owner: int, side: int, inputs: Inputs
) -> None:
    """What abilities beyond the shorthand leave behind. They may also look at the damage."""
    damage = min(state.damage_dealt[owner] / (4 * network.unit), LARGEST_INPUT)
    activate(inputs, Shared.DAMAGE + NETS * side, damage)
    for place in members(state.gone[owner]):
        add_card(inputs, state.card[place], OfCard.GONE, side)
    for place in members(state.face_up[owner]):
        if state.tokens[place]:
            add_card(
                inputs, state.card[place], OfCard.TOKENS, side, min(state.tokens[place] / 2, LARGEST_INPUT)
            )
        if state.spent[Limit.GAME - 1, place, state.stance[place]]:
            add_card(inputs, state.card[place], OfCard.SPENT, side)
        if state.copying >> place & 1:
            text = state.copied[place]
            add_card(inputs, text >> 1, OfCard.COPIED, side * STANCES + (text & 1))
    for place in members(state.seen & state.unrevealed[owner]):
        next_up = place == state.line[owner, state.round]
        add_card(inputs, state.card[place], OfCard.SEEN, side * 2 + next_up)
    for index in range(state.lingering_count):
        entry = state.lingering[index]
        if entry.seat == owner:
            card, text = state.card[entry.place], side * STANCES + state.stance[entry.place]
            add_card(inputs, card, OfCard.LINGERING_ROUNDS, text, (entry.last + 1 - state.round) / 3)
            amount = min(abs(entry.amount) / network.unit, LARGEST_INPUT)
            add_card(inputs, card, OfCard.LINGERING_AMOUNT, text, amount)
    if state.locked >> owner & 1:
        activate(inputs, Shared.LOCKED + NETS * side, 1.0)


@inline_rule
def future(network: Network, coming: int, hidden: Vector) -> float:
    """What the rounds from `coming` on add to a value, given the layer of `Net.VALUE`."""
    return output(network, Shared.VALUE_HEAD + 2 * coming, hidden)
