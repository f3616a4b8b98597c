"""What each network learns from a game of practice: its target, and the gradient of its error."""

import math

import numpy as np

from biowild_env.constants import ROUNDS
from biowild_env.expert.habits import blame_habit
from biowild_env.expert.layout import Laying, Net, Shared
from biowild_env.expert.order import BASELINE, Options
from biowild_env.expert.stances import Clash, Outlook, add_last_fighter, describe_clash
from biowild_env.expert.tactics import MAX_ANSWERS, Verdict
from biowild_env.expert.value import future, spread_cell, steepness, utility
from biowild_env.state import Content, State, rival
from game_core.contract import Choices
from game_core.jit import Floats, Ints, Record, Table, clear, field, inline_rule, members, rule, scratch
from game_core.jit.vectors import WIDTH, store
from game_core.network import (
    Gradient,
    Inputs,
    Lanes,
    Network,
    blame_head,
    blame_layer,
    blame_weight,
    clipped,
    layer,
    logistic,
    softmax,
)

# The λ of TD(λ): from a clash back to its round, and from a round back to the clash before it.
TRACE_OF_CLASH, TRACE_OF_ROUND = 0.8, 0.55
BASELINE_SCALE = 0.2
HABIT_TEMPERATURE = 0.02  # In units.
RELUCTANCE = 0.02  # Of two equal actions, the habits learn the first of the list. That spares search.


class Step(Record):
    """One seat's part in a round."""

    inputs: Inputs = field(Inputs)
    clash: Clash = field(Clash)
    round: int = field(np.int64)
    left: int = field(np.int64)
    lead: float = field(np.float64)
    expected: float = field(np.float64)  # The utility, over both Stances and what the opponent may show.
    trace: float = field(np.float64)  # Below 1 if its Stance was taken more readily than in earnest.


class Line(Record):
    options: Table[Options] = field(Options, ROUNDS)
    picked: Ints = field(np.int64, ROUNDS)


class Chances(Record):
    model: Floats = field(np.float32, MAX_ANSWERS)
    target: Floats = field(np.float32, MAX_ANSWERS)


@inline_rule
def blame_lane(gradient: Gradient, inputs: Inputs, first: int, offset: int, lane: int, error: float) -> None:
    for entry in range(first, inputs.count):
        blame_weight(gradient, (inputs.row[entry] + offset) * WIDTH + lane, error * inputs.size[entry])


@rule
def blame_beliefs(
    state: State, gradient: Gradient, seat: int, outlook: Outlook, index: int, in_b: float
) -> None:
    """The opponent's next card is the outlook's `index`, and takes Stance B with this probability."""
    error, inputs = scratch(Lanes), outlook.inputs
    add_last_fighter(state, seat, inputs)
    if outlook.rivals > 1:
        clear(error)
        for other in range(outlook.rivals):
            error.of[state.card[outlook.place[other]]] += outlook.chance[other] - (other == index)
        blame_layer(gradient, inputs, Net.NEXT_CARD, error, outlook.public)
    if not (state.locked >> rival(seat) & state.seen_stance >> outlook.place[index] & 1):
        miss = outlook.in_b[index] - in_b
        blame_lane(gradient, inputs, outlook.public, Net.NEXT_STANCE, state.card[outlook.place[index]], miss)
        blame_weight(gradient, Shared.READING * WIDTH + state.round, miss * outlook.temptation[index])


@inline_rule
def blame_laid_stance(gradient: Gradient, options: Options, card: int, in_b: float) -> None:
    blame_lane(gradient, options.inputs, 0, Laying.STANCE, card, logistic(options.stances[card]) - in_b)


@rule
def blame_habits(
    state: State, content: Content, network: Network, gradient: Gradient, choices: Choices, verdict: Verdict
) -> None:
    """Cross-entropy with a softmax of the values, over the actions that were tried."""
    chances, tried = scratch(Chances), 0
    for index in members(verdict.tried):
        chances.model[tried] = choices.score[index]
        chances.target[tried] = (verdict.value[index] - RELUCTANCE * (index > 0)) / HABIT_TEMPERATURE
        tried += 1
    softmax(chances.model, tried)
    softmax(chances.target, tried)
    tried = 0
    for index in members(verdict.tried):
        error = chances.model[tried] - chances.target[tried]
        blame_habit(state, content, network, gradient, choices.action[index], error)
        tried += 1  # noqa: SIM113


@inline_rule
def blame_spread(network: Network, gradient: Gradient, cell: int, value: float, target: float) -> float:
    """Returns the error of the value's utility."""
    steep = steepness(network, cell)
    error = utility(value, steep) - target
    blame_weight(gradient, cell, -error * clipped(value * steep, 3.0))
    return clipped(error, 1.0)


@rule
def blame_round(network: Network, gradient: Gradient, step: Step, later: float) -> tuple[float, float]:
    """From the λ-return after a round: the one before it, and the target of its value.

    The target starts from the expectation over the clashes, so the luck of which one came is left out.
    """
    error, inputs, cell = scratch(Lanes), step.inputs, spread_cell(step.left, True)
    surprise = later - utility(step.clash.value, steepness(network, cell))
    target = step.expected + TRACE_OF_CLASH * step.trace * surprise

    hidden = layer(network, inputs, Net.VALUE)
    value = step.lead + future(network, step.round, hidden)
    miss = blame_spread(network, gradient, spread_cell(step.left, False), value, target)
    store(error.of, blame_head(network, gradient, Shared.VALUE_HEAD + 2 * step.round, hidden, miss))
    blame_layer(gradient, inputs, Net.VALUE, error)
    before = target + (1 - TRACE_OF_ROUND) * miss

    describe_clash(step.clash, inputs)
    miss = blame_spread(network, gradient, cell, step.clash.value, later)
    hidden = layer(network, inputs, Net.CLASH)
    store(error.of, blame_head(network, gradient, Shared.CLASH_HEAD + 2 * step.round, hidden, miss))
    blame_layer(gradient, inputs, Net.CLASH, error)
    blame_weight(gradient, step.clash.matchup, miss)
    return before, target


@rule
def blame_line(
    state: State, content: Content, gradient: Gradient, line: Line, result: float, temperature: float
) -> None:
    """Trajectory balance: a line's probability is to go as exp(utility / temperature), whoever picked it."""
    error, odds = scratch(Lanes), 0.0
    for position in range(content.rounds):
        options = line.options[position]
        odds += math.log(options.chance[line.picked[position]] * options.count)
    miss = clipped(BASELINE_SCALE * line.options[0].cards[BASELINE] + temperature * odds - result, 0.5)
    for position in range(content.rounds - 1):
        options = line.options[position]
        clear(error)
        error.of[BASELINE] = miss * (position == 0)
        for index in range(options.count):
            taken = index == line.picked[position]
            error.of[state.card[options.place[index]]] += miss * (taken - options.chance[index])
        blame_layer(gradient, options.inputs, Laying.CARD, error)
