"""One game of self-play, and the gradients that it gives."""

import math

import numpy as np

from biowild_env.constants import ROUNDS, SEATS, STANCES, Move, Phase
from biowild_env.expert.habits import blame_habit
from biowild_env.expert.layout import MAX_HANDS, Laying, Net, Shared
from biowild_env.expert.order import BASELINE, Options, consider_cards
from biowild_env.expert.play import chance_of_b, usual_effort
from biowild_env.expert.stances import Clash, Outlook, add_last_fighter, describe_clash, look_ahead
from biowild_env.expert.tactics import MAX_ANSWERS, Effort, Verdict, choose_in_combat
from biowild_env.expert.value import (
    LARGEST_LEAD,
    future,
    lead_of,
    rounds_left,
    slope,
    spread_cell,
    steepness,
    utility,
)
from biowild_env.state import Content, State, rival
from game_core.chance import below, fraction, next_bits
from game_core.contract import Choices, Outcome, apply, list_choices, outcome
from game_core.events import Log
from game_core.expertise import Lesson
from game_core.jit import (
    Floats,
    Ints,
    Record,
    Table,
    absent,
    clear,
    copy,
    count,
    field,
    inline_rule,
    members,
    rule,
    scratch,
)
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
    sampled,
    softmax,
)


class Step(Record):
    """One seat's part in a round."""

    inputs: Inputs = field(Inputs)
    clash: Clash = field(Clash)
    round: int = field(np.int64)
    left: int = field(np.int64)
    lead: float = field(np.float64)
    expected: float = field(np.float64)  # The utility, over both Stances and what the opponent may show.
    trace: float = field(np.float64)  # Below 1 if the Stance was taken more readily than it would be in earnest.


class Line(Record):
    options: Table[Options] = field(Options, ROUNDS)
    picked: Ints = field(np.int64, ROUNDS)


class History(Record):
    count: int = field(np.int64)
    steps: Table[Step] = field(Step, ROUNDS, SEATS)
    lines: Table[Line] = field(Line, SEATS)


class Outlooks(Record):
    of: Table[Outlook] = field(Outlook, SEATS)
    in_b: Floats = field(np.float64, SEATS)


class Chances(Record):
    model: Floats = field(np.float32, MAX_ANSWERS)
    target: Floats = field(np.float32, MAX_ANSWERS)


@inline_rule
def learns(lesson: Lesson, seat: int) -> bool:
    return not lesson.rival_seats >> seat & 1


@rule
def lay_line(state: State, content: Content, network: Network, lesson: Lesson, seat: int, line: Line) -> None:
    """Without `apply`, which would go on to the reveal."""
    wild = learns(lesson, seat) and fraction(lesson.stream) < network.knobs[5]
    for position in range(content.rounds):
        options = line.options[position]
        consider_cards(state, content, network, seat, options)
        index = sampled(options.chance, options.count, lesson.stream)
        line.picked[position] = index = below(lesson.stream, options.count) if wild else index
        place = state.line[seat, position] = options.place[index]
        state.stance[place] = fraction(lesson.stream) < logistic(options.stances[state.card[place]])
        state.unplaced[seat] ^= 1 << place
        state.placed[seat] += 1


@rule
def blame_beliefs(
    state: State, gradient: Gradient, seat: int, outlook: Outlook, index: int, in_b: float
) -> None:
    """The opponent has the card `index`, and has it in Stance B with this probability."""
    error, inputs = scratch(Lanes), outlook.inputs
    add_last_fighter(state, seat, inputs)
    if outlook.rivals > 1:
        clear(error)
        for other in range(outlook.rivals):
            error.of[state.card[outlook.place[other]]] += outlook.chance[other] - (other == index)
        blame_layer(gradient, inputs, Net.NEXT_CARD, error, outlook.public)
    if not state.locked >> rival(seat) & 1:
        miss, lane = outlook.in_b[index] - in_b, state.card[outlook.place[index]]
        for entry in range(outlook.public, inputs.count):
            blame_weight(gradient, (inputs.row[entry] + Net.NEXT_STANCE) * WIDTH + lane, miss * inputs.size[entry])
        blame_weight(gradient, Shared.READING * WIDTH + state.round, miss * outlook.temptation[index])


@inline_rule
def blame_laid_stance(state: State, gradient: Gradient, seat: int, options: Options, in_b: float) -> None:
    """A card is laid in the Stance in which it is likely to fight."""
    lane, inputs = state.card[state.line[seat, state.round]], options.inputs
    miss = logistic(options.stances[lane]) - in_b
    for entry in range(inputs.count):
        blame_weight(gradient, (inputs.row[entry] + Laying.STANCE) * WIDTH + lane, miss * inputs.size[entry])


@rule
def choose_stances(
    state: State,
    content: Content,
    network: Network,
    rival_network: Network,
    lesson: Lesson,
    gradient: Gradient,
    history: History,
) -> None:
    views, steps, turning = scratch(Outlooks), history.steps[history.count], 0
    for seat in range(SEATS):
        own, outlook, step = network if learns(lesson, seat) else rival_network, views.of[seat], steps[seat]
        look_ahead(state, content, own, seat, outlook)
        laid = state.stance[state.line[seat, state.round]]
        in_b = readily = chance_of_b(own, outlook)
        if state.locked >> seat & 1 or (state.round == 0 and not learns(lesson, seat)):
            in_b = readily = float(laid)
        elif learns(lesson, seat):
            wild = own.knobs[6] + (own.knobs[7] - own.knobs[6]) * lesson.progress
            readily = wild / 2 + (1 - wild) * logistic(outlook.gain / own.knobs[8])
        stance = fraction(lesson.stream) < readily
        turning |= (stance != laid) << seat
        views.in_b[seat] = in_b
        step.trace = min(in_b / readily if stance else (1 - in_b) / (1 - readily), 1.0)
        step.expected = in_b * outlook.utility[1] + (1 - in_b) * outlook.utility[0]
        step.round, step.left = state.round, rounds_left(state, content, state.round)
        step.lead = lead_of(state, own, seat)
    for seat in members(~lesson.rival_seats & 3):
        outlook, other, index = views.of[seat], rival(seat), 0
        while outlook.place[index] != state.line[other, state.round]:
            index += 1
        its = state.stance[outlook.place[index]] ^ turning >> other & 1
        stance = state.stance[state.line[seat, state.round]] ^ turning >> seat & 1
        copy(steps[seat].clash, outlook.clashes[index, its, stance])
        copy(steps[seat].inputs, outlook.inputs)
        blame_beliefs(state, gradient, seat, outlook, index, views.in_b[other])
        if not (content.moves_cards and state.round or state.locked >> seat & 1):
            blame_laid_stance(state, gradient, seat, history.lines[seat].options[state.round], views.in_b[seat])
    history.count += 1
    first_round, coming = state.round == 0, state.round
    for seat in range(SEATS if first_round else 0):  # Its Stance is laid, and not turned.
        state.stance[state.line[seat, 0]] ^= turning >> seat & 1
    while state.phase == Phase.STANCE and state.round == coming:
        place = state.line[state.to_move, coming]
        turns = turning >> state.to_move & 1 and not first_round
        apply(state, content, absent(Log), Move.TURN_TO + (state.stance[place] ^ 1) if turns else Move.KEEP_STANCE)


@rule
def fight(state: State, content: Content, network: Network, lesson: Lesson, gradient: Gradient) -> None:
    """One choice in combat. The habits learn which of the actions tried are the best."""
    choices, verdict, effort, chances = scratch(Choices), scratch(Verdict), scratch(Effort), scratch(Chances)
    usual_effort(network, effort)
    learning = learns(lesson, state.to_move)
    if learning:
        effort.at_root, effort.below, effort.window = network.knobs[9], network.knobs[10], 4 * network.knobs[11]
        if fraction(lesson.stream) < network.knobs[12]:
            effort.at_root = np.inf
    list_choices(state, content, choices)
    best = choose_in_combat(state, content, network, next_bits(lesson.stream), effort, choices, verdict)
    if learning and count(verdict.tried) > 1:
        tried = 0
        for index in members(verdict.tried):
            chances.model[tried] = choices.score[index]
            chances.target[tried] = (verdict.value[index] - network.knobs[13] * (index > 0)) / network.knobs[11]
            tried += 1  # noqa: SIM113
        softmax(chances.model, tried)
        softmax(chances.target, tried)
        tried = 0
        for index in members(verdict.tried):
            error = chances.model[tried] - chances.target[tried]
            blame_habit(state, content, network, gradient, choices.action[index], error)
            tried += 1  # noqa: SIM113
    apply(state, content, absent(Log), choices.action[best])


@inline_rule
def blame_value(network: Network, gradient: Gradient, cell: int, value: float, target: float) -> float:
    """Returns the error of the value, and corrects the spread."""
    steep = steepness(network, cell)
    error = utility(network, value, steep) - target
    blame_weight(gradient, cell, -error * clipped(value * steep, 3.0))
    return clipped(error, 1.0)


@rule
def blame_round(network: Network, gradient: Gradient, step: Step, later: float) -> tuple[float, float]:
    """`later` is the λ-return after this round. Returns those before it: as they go on, and as they are here."""
    error, inputs, cell = scratch(Lanes), step.inputs, spread_cell(step.left, True)
    surprise = later - utility(network, step.clash.value, steepness(network, cell))
    target = step.expected + network.knobs[14] * step.trace * surprise

    hidden = layer(network, inputs, Net.VALUE)
    value = step.lead + future(network, step.round, hidden)
    miss = blame_value(network, gradient, spread_cell(step.left, False), value, target)
    store(error.of, blame_head(network, gradient, Shared.VALUE_HEAD + 2 * step.round, hidden, miss))
    blame_layer(gradient, inputs, Net.VALUE, error)
    before = target + (1 - network.knobs[15]) * miss

    describe_clash(step.clash, inputs)
    miss = blame_value(network, gradient, cell, step.clash.value, later)
    hidden = layer(network, inputs, Net.CLASH)
    store(error.of, blame_head(network, gradient, Shared.CLASH_HEAD + 2 * step.round, hidden, miss))
    blame_layer(gradient, inputs, Net.CLASH, error)
    blame_weight(gradient, step.clash.matchup, miss)
    return before, target


@rule
def blame_line(
    state: State, content: Content, network: Network, gradient: Gradient, line: Line, result: float
) -> None:
    """Trajectory balance: a line's log-probability is to be its gain over the deal's worth, by the temperature."""
    error, surprise = scratch(Lanes), 0.0
    for position in range(content.rounds):
        options = line.options[position]
        surprise += math.log(options.chance[line.picked[position]] * options.count)
    miss = clipped(line.options[0].cards[BASELINE] * 0.2 + network.knobs[16] * surprise - result, 0.5)
    for position in range(content.rounds - 1):
        options = line.options[position]
        clear(error)
        error.of[BASELINE] = miss * (position == 0)
        for index in range(options.count):
            taken = index == line.picked[position]
            error.of[state.card[options.place[index]]] += miss * (taken - options.chance[index])
        blame_layer(gradient, options.inputs, Laying.CARD, error)


@rule
def rehearse(
    state: State, content: Content, network: Network, rival_network: Network, lesson: Lesson, gradient: Gradient
) -> None:
    hands, result = scratch(Hands).of, scratch(Outcome)
    while not state.finished:
        history = hands[state.hand]
        if state.phase == Phase.PLACE:
            for seat in range(SEATS):
                own = network if learns(lesson, seat) else rival_network
                lay_line(state, content, own, lesson, seat, history.lines[seat])
            state.phase, history.count = Phase.STANCE, 0
        if state.phase == Phase.STANCE:
            choose_stances(state, content, network, rival_network, lesson, gradient, history)
        else:
            fight(state, content, network if learns(lesson, state.to_move) else rival_network, lesson, gradient)
    outcome(state, content, result)
    for seat in members(~lesson.rival_seats & 3):
        later = result.share[seat] - 0.5 + network.knobs[0] * clipped(lead_of(state, network, seat), LARGEST_LEAD)
        for hand in range(content.hands - 1, -1, -1):
            history, target = hands[hand], later
            for index in range(history.count - 1, -1, -1):
                later, target = blame_round(network, gradient, history.steps[index, seat], later)
            blame_line(state, content, network, gradient, history.lines[seat], target)


class Hands(Record):
    of: Table[History] = field(History, MAX_HANDS)
