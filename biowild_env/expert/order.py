"""Laying the line: a policy that picks one card after another, and the Stance in which each is laid."""

import numpy as np

from biowild_env.constants import ROUNDS, SEATS
from biowild_env.expert.layout import LAYINGS, Laying, OfCard, Shared, of_card
from biowild_env.state import Content, State, rival
from game_core.jit import Floats, Ints, Record, field, members, rule
from game_core.jit.vectors import WIDTH, store
from game_core.network import Inputs, Network, activate, layer, softmax

BASELINE = WIDTH - 1  # No card has this lane. At the first position it has the worth of the deal.


class Options(Record):
    """The cards that may come next in a line."""

    inputs: Inputs = field(Inputs)
    count: int = field(np.int64)
    place: Ints = field(np.int64, ROUNDS)
    chance: Floats = field(np.float32, ROUNDS)
    cards: Floats = field(np.float32, WIDTH)  # Logits, by card: of coming next, and of Stance B.
    stances: Floats = field(np.float32, WIDTH)


@rule
def consider_cards(state: State, content: Content, network: Network, seat: int, options: Options) -> None:
    inputs, position = options.inputs, state.placed[seat]
    inputs.count = options.count = 0
    activate(inputs, Shared.POSITION + LAYINGS * position, 1.0)
    if position:
        activate(inputs, of_card(state.card[state.line[seat, position - 1]], OfCard.PREVIOUS), 1.0)
    lateness = 2 * position / content.rounds - 1
    for side in range(SEATS):
        for place in members(state.unrevealed[rival(seat)] if side else state.unplaced[seat]):
            row = of_card(state.card[place], OfCard.UNPLACED + LAYINGS * 2 * side)
            activate(inputs, row, 0.5)
            activate(inputs, row + LAYINGS, 0.5 * lateness)
    store(options.cards, layer(network, inputs, Laying.CARD))
    store(options.stances, layer(network, inputs, Laying.STANCE))
    for place in members(state.unplaced[seat]):
        options.place[options.count], options.chance[options.count] = place, options.cards[state.card[place]]
        options.count += 1
    softmax(options.chance, options.count)
