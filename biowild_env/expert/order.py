"""Laying the line: a policy that picks one card after another, and the Stance in which each is laid."""

import numpy as np

from biowild_env.constants import ROUNDS, SEATS
from biowild_env.expert.layout import LAYINGS, Laying, OfCard, Shared, of_card
from biowild_env.state import Content, State, rival
from game_core.expert.expertise import Commitment
from game_core.jit import Floats, Ints, Record, field, inline_rule, members, rule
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


@rule
def keep_to(state: State, seat: int, commitment: Commitment, options: Options) -> None:
    """Leave only the cards that a commitment allows next. Its part for a card that is not held is void."""
    position, due, whole = state.placed[seat], -1, 0.0
    for index in range(options.count):
        card, spare = state.card[options.place[index]], 0
        for other in range(options.count):
            spare += state.card[options.place[other]] == card
        for part in range(commitment.count):
            if commitment.item[part] == card:
                spare -= commitment.turn[part] > position
                due = index if commitment.turn[part] == position else due
        options.chance[index] = max(options.chance[index], 1e-9) * (1.0 if spare > 0 else 1e-20)
        whole += options.chance[index]
    for index in range(options.count):
        options.chance[index] = options.chance[index] / whole if due < 0 else 1.0 * (index == due)


@inline_rule
def committed_chance(commitment: Commitment, card: int, position: int, in_b: float) -> float:
    """The probability of Stance B: `in_b`, unless a commitment settles it."""
    for part in range(commitment.count):
        if (
            commitment.item[part] == card
            and commitment.turn[part] == position
            and commitment.option[part] >= 0
        ):
            return commitment.option[part]
    return in_b
