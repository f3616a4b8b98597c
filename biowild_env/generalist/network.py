"""The generalist's network in compiled code. It scores each option from its inputs and the position's."""

from typing import Annotated, TypeAlias

import numpy as np

from biowild_env.constants import STANCES, Phase
from biowild_env.generalist.cards import FACE
from biowild_env.generalist.features import BAGS, GIVEN, OPTION_BAGS, TOLD, Reading, Situation, describe
from game_core.chance import Stream, seek
from game_core.contract import Choices, Counter, States, Variants, content_of
from game_core.jit import (
    SOME,
    Array,
    Floats,
    Record,
    Table,
    field,
    inline_rule,
    kernel,
    reads,
    row,
    rule,
    scratch,
    writes,
)
from game_core.jit.hardware import claim
from game_core.jit.vectors import WIDTH, Vector, load, splat, store, total, where_positive
from game_core.network import Lanes, sampled, softmax

DEPTH = 2  # Residual layers.
_ROWS_AT_ONCE = 8


class Weights(Record):
    """Each row is what one input adds to a layer."""

    given: Table[Floats] = field(np.float32, GIVEN, WIDTH)
    bags: Table[Floats] = field(np.float32, BAGS * FACE, WIDTH)
    position: Table[Floats] = field(np.float32, WIDTH, WIDTH)
    told: Table[Floats] = field(np.float32, TOLD, WIDTH)
    option_bags: Table[Floats] = field(np.float32, OPTION_BAGS * FACE, WIDTH)
    gate: Table[Floats] = field(np.float32, WIDTH, WIDTH)  # The position scales an option's first layer.
    hidden: Table[Floats] = field(np.float32, DEPTH * WIDTH, WIDTH)
    biases: Table[Floats] = field(np.float32, DEPTH, WIDTH)
    heads: Table[Floats] = field(np.float32, Phase.REVEAL + 1, WIDTH)  # For laying, Stances and combat.


@inline_rule
def product(rows: Table[Floats], first: int, inputs: Floats, length: int) -> Vector:
    result = splat(0.0)
    for index in range(length):
        result += load(rows[first + index]) * inputs[index]
    return result


@inline_rule
def bag_products(
    rows: Table[Floats], bags: Table[Floats], number: int, reading: Reading, faces: int
) -> Vector:
    result, pooled = splat(0.0), scratch(Lanes).of
    for index in range(number):
        bag, mixed, filled = bags[index], splat(0.0), False
        for face in range(faces):
            if bag[face]:
                mixed, filled = mixed + load(reading.faces[face]) * bag[face], True
        if filled:
            store(pooled, mixed)
            result += product(rows, index * FACE, pooled, FACE)
    return result


@rule
def score(
    weights: Weights, reading: Reading, faces: int, phase: int, situation: Situation, logits: Floats
) -> None:
    lanes, shift, gate = scratch(Lanes).of, scratch(Lanes).of, scratch(Lanes).of
    layer = product(weights.given, 0, situation.numbers, GIVEN)
    layer += bag_products(weights.bags, situation.bags, BAGS, reading, faces)
    store(lanes, where_positive(layer, layer))
    store(shift, product(weights.position, 0, lanes, WIDTH))
    store(gate, product(weights.gate, 0, lanes, WIDTH) + 1.0)
    for index in range(situation.count):
        option = situation.options[index]
        layer = product(weights.told, 0, option.numbers, TOLD)
        layer += bag_products(weights.option_bags, option.bags, OPTION_BAGS, reading, faces)
        layer = layer * load(gate) + load(shift)
        for depth in range(DEPTH):
            store(lanes, where_positive(layer, layer))
            layer += product(weights.hidden, depth * WIDTH, lanes, WIDTH) + load(weights.biases[depth])
        logits[index] = total(where_positive(layer, layer) * load(weights.heads[min(phase, Phase.REVEAL)]))


Readings: TypeAlias = Annotated[Array, reads(Reading, SOME)]


@kernel("the generalist")
def decide(
    states: States,
    contents: Variants,
    readings: Readings,
    weights: Annotated[Array, reads(Weights, 1)],
    seeds: Annotated[Array, reads(np.uint64, "games")],
    taken: Counter,
    actions: Annotated[Array, writes(np.int64, "games")],
    probabilities: Annotated[Array, writes(np.float64, "games", "actions", optional=True)],
    situations: Annotated[Array, writes(Situation, "games", optional=True)],
) -> None:
    """There is a reading for each content. Threads share `taken`. The last two may be empty."""
    own, stream, chances = scratch(Situation), scratch(Stream), scratch(Choices).score
    while True:
        first = claim(taken, _ROWS_AT_ONCE)
        if first >= len(states):
            return
        for i in range(first, min(first + _ROWS_AT_ONCE, len(states))):
            state, situation = row(states, i), row(situations, i) if len(situations) else own
            content, reading = content_of(contents, state), content_of(readings, state)
            describe(state, content, reading, situation)
            score(row(weights, 0), reading, STANCES * content.cards, state.phase, situation, chances)
            softmax(chances, situation.count)
            seek(stream, seeds[i])
            actions[i] = situation.actions[sampled(chances, situation.count, stream)]
            for index in range(situation.count if len(probabilities) else 0):
                probabilities[i, situation.actions[index]] = chances[index]
