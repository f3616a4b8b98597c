"""One game of self-play, with the exploration that learning needs."""

import numpy as np

from biowild_env.constants import ROUNDS, SEATS, Move, Phase
from biowild_env.expert.layout import MAX_HANDS
from biowild_env.expert.order import Options, committed_chance, consider_cards, keep_to
from biowild_env.expert.play import chance_of_b, earnest_effort
from biowild_env.expert.stances import TEMPERATURE, Outlook, look_ahead
from biowild_env.expert.tactics import Effort, Verdict, choose_in_combat, set_effort
from biowild_env.expert.targets import (
    HABIT_TEMPERATURE,
    Line,
    Step,
    blame_beliefs,
    blame_habits,
    blame_laid_stance,
    blame_line,
    blame_round,
)
from biowild_env.expert.value import A_UNIT_OF_LEAD, LARGEST_LEAD, lead_of, rounds_left
from biowild_env.state import Content, State, rival
from game_core.chance import below, fraction, next_bits
from game_core.contract import Choices, Outcome, apply, list_choices, outcome
from game_core.events import Log
from game_core.expert.expertise import Lesson, Thought
from game_core.jit import (
    Flags,
    Floats,
    Ints,
    Record,
    Table,
    absent,
    copy,
    count,
    field,
    inline_rule,
    rule,
    scratch,
)
from game_core.network import Gradient, Network, clipped, logistic, sampled

# A wild player lays its line at random, and picks many of its Stances so. Cards that are good only together
# are thus tried together. These are the shares of such players, at first and at last, and of such Stances.
WILD_AT_FIRST, WILD_AT_LAST, WILD_STANCES = 0.25, 0.02, 0.6
# In utility. It keeps the order mixed, and so hard to read. Against a rival that cannot learn, less will do.
LINE_TEMPERATURE, RESPONSE_TEMPERATURE = 0.011, 0.003
CURIOUS_STANCES = 0.03  # Those that any other player picks at random.
CURIOUS_TEMPERATURE = 0.06
CURIOUS_FIGHTS = 0.1  # The choices in combat of which every action is tried.
# The cost, in the steps of `Lesson.work`: of a step of search, in shorthand and beyond it, and of a round.
A_STEP, A_RICH_STEP, A_ROUND = 2, 5, 80


class Hand(Record):
    rounds: int = field(np.int64)  # Those in which somebody could choose a Stance.
    steps: Table[Step] = field(Step, ROUNDS, SEATS)
    lines: Table[Line] = field(Line, SEATS)
    wild: Flags = field(np.bool_, SEATS)


class Hands(Record):
    of: Table[Hand] = field(Hand, MAX_HANDS)


class Intentions(Record):
    """By seat."""

    outlook: Table[Outlook] = field(Outlook, SEATS)
    stance: Ints = field(np.int64, SEATS)
    in_b: Floats = field(np.float64, SEATS)  # As the opponent should expect it.


@inline_rule
def learns(lesson: Lesson, seat: int) -> bool:
    return not lesson.rival_seats >> seat & 1


@inline_rule
def committed(lesson: Lesson, seat: int) -> bool:
    return lesson.committed_seats >> seat & 1 != 0


@rule
def lay_line(state: State, content: Content, network: Network, lesson: Lesson, seat: int, hand: Hand) -> None:
    """Without `apply`, so that the first Stance can be chosen when the whole line is known."""
    wildness = WILD_AT_LAST + (WILD_AT_FIRST - WILD_AT_LAST) * lesson.exploration
    hand.wild[seat] = (
        learns(lesson, seat) and not committed(lesson, seat) and fraction(lesson.stream) < wildness
    )
    line, allowed = hand.lines[seat], scratch(Options)
    for position in range(content.rounds):
        options = line.options[position]
        consider_cards(state, content, network, seat, options)
        if hand.wild[seat]:
            index = below(lesson.stream, options.count)
        elif committed(lesson, seat):
            copy(allowed, options)
            keep_to(state, seat, lesson.commitment, allowed)
            index = sampled(allowed.chance, options.count, lesson.stream)
        else:
            index = sampled(options.chance, options.count, lesson.stream)
        place = options.place[index]
        line.picked[position], state.line[seat, position] = index, place
        state.stance[place] = fraction(lesson.stream) < logistic(options.stances[state.card[place]])
        state.unplaced[seat] ^= 1 << place
        state.placed[seat] += 1


@rule
def intend(
    state: State, content: Content, network: Network, lesson: Lesson, seat: int, hand: Hand, plans: Intentions
) -> None:
    outlook, step, place = plans.outlook[seat], hand.steps[hand.rounds, seat], state.line[seat, state.round]
    look_ahead(state, content, network, seat, outlook)
    in_b = readily = logistic(outlook.gain / TEMPERATURE)
    if state.locked >> seat & 1 or (state.round == 0 and not learns(lesson, seat)):
        in_b = readily = float(state.stance[place])
    elif learns(lesson, seat):
        blind = WILD_STANCES if hand.wild[seat] else CURIOUS_STANCES
        last = state.round + 1 == content.rounds
        readily = blind / 2 + (1 - blind) * (in_b if last else logistic(outlook.gain / CURIOUS_TEMPERATURE))
    else:
        thought = scratch(Thought)
        thought.seed, thought.deep = next_bits(lesson.stream), False
        in_b = readily = chance_of_b(state, content, network, seat, thought, outlook)
    plans.in_b[seat] = in_b
    if committed(lesson, seat) and not state.locked >> seat & 1:
        plans.in_b[seat] = committed_chance(lesson.commitment, state.card[place], state.round, in_b)
        readily = committed_chance(lesson.commitment, state.card[place], state.round, readily)
    plans.stance[seat] = fraction(lesson.stream) < readily
    step.trace = min(in_b / readily if plans.stance[seat] else (1 - in_b) / (1 - readily), 1.0)
    step.expected = in_b * outlook.utility[1] + (1 - in_b) * outlook.utility[0]
    step.round, step.left = state.round, rounds_left(state, content, state.round)
    step.lead = lead_of(state, network, seat)


@rule
def note_clash(
    state: State, content: Content, gradient: Gradient, seat: int, hand: Hand, plans: Intentions
) -> None:
    """Keep what the round's end will judge, and learn at once what needs no result."""
    outlook, step, other, index = plans.outlook[seat], hand.steps[hand.rounds, seat], rival(seat), 0
    while outlook.place[index] != state.line[other, state.round]:
        index += 1
    copy(step.clash, outlook.clashes[index, plans.stance[other], plans.stance[seat]])
    copy(step.inputs, outlook.inputs)
    blame_beliefs(state, gradient, seat, outlook, index, plans.in_b[other])
    options, place = hand.lines[seat].options[state.round], state.line[seat, state.round]
    if options.place[hand.lines[seat].picked[state.round]] == place and not state.locked >> seat & 1:
        blame_laid_stance(gradient, options, state.card[place], laid_in_b(state, content, seat, plans))


@inline_rule
def laid_in_b(state: State, content: Content, seat: int, plans: Intentions) -> float:
    """A card is laid in the Stance in which it will fight, unless turning it is worth something."""
    outlook = plans.outlook[seat]
    if content.asks_turns and state.round > 0 and outlook.turning > TEMPERATURE:
        return 1 - plans.in_b[seat]
    return plans.in_b[seat]


@rule
def open_round(state: State, content: Content, plans: Intentions) -> None:
    coming = state.round
    for seat in range(SEATS if coming == 0 else 0):  # The first Stance is laid, and not turned.
        state.stance[state.line[seat, 0]] = plans.stance[seat]
    while state.phase == Phase.STANCE and state.round == coming:
        stance = plans.stance[state.to_move]
        keeps = stance == state.stance[state.line[state.to_move, coming]]
        apply(state, content, absent(Log), Move.KEEP_STANCE if keeps else Move.TURN_TO + stance)


@rule
def fight(state: State, content: Content, network: Network, lesson: Lesson, gradient: Gradient) -> None:
    choices, verdict, effort = scratch(Choices), scratch(Verdict), scratch(Effort)
    learning = learns(lesson, state.to_move)
    if learning:
        set_effort(effort, np.inf if fraction(lesson.stream) < CURIOUS_FIGHTS else 2.0, 1.2, 36, 2)
        effort.window = 4 * HABIT_TEMPERATURE
    else:
        earnest_effort(effort, False)
    list_choices(state, content, choices)
    best = choose_in_combat(state, content, network, next_bits(lesson.stream), effort, choices, verdict)
    if learning and count(verdict.tried) > 1:
        blame_habits(state, content, network, gradient, choices, verdict)
    apply(state, content, absent(Log), choices.action[best])
    lesson.work += (effort.spent + 1) * (A_RICH_STEP if content.rich else A_STEP)


@rule
def look_back(
    state: State,
    content: Content,
    network: Network,
    gradient: Gradient,
    seat: int,
    hands: Hands,
    temperature: float,
) -> None:
    result = scratch(Outcome)
    outcome(state, content, result)
    later = result.share[seat] - 0.5 + A_UNIT_OF_LEAD * clipped(lead_of(state, network, seat), LARGEST_LEAD)
    for number in range(content.hands - 1, -1, -1):
        hand, target = hands.of[number], later
        for index in range(hand.rounds - 1, -1, -1):
            later, target = blame_round(network, gradient, hand.steps[index, seat], later)
        blame_line(state, content, gradient, hand.lines[seat], target, temperature)


@rule
def rehearse(
    state: State, content: Content, network: Network, rival: Network, lesson: Lesson, gradient: Gradient
) -> None:
    hands, plans = scratch(Hands), scratch(Intentions)
    temperature = RESPONSE_TEMPERATURE if lesson.rival_seats else LINE_TEMPERATURE * ROUNDS / content.rounds
    while not state.finished:
        hand = hands.of[state.hand]
        if state.phase == Phase.PLACE:
            for seat in range(SEATS):
                lay_line(state, content, network if learns(lesson, seat) else rival, lesson, seat, hand)
            state.phase, hand.rounds = Phase.STANCE, 0
        if state.phase == Phase.STANCE:
            for seat in range(SEATS):
                intend(state, content, network if learns(lesson, seat) else rival, lesson, seat, hand, plans)
            for seat in range(SEATS):
                if learns(lesson, seat):
                    note_clash(state, content, gradient, seat, hand, plans)
            hand.rounds += 1
            lesson.work += A_ROUND
            open_round(state, content, plans)
        else:
            fight(state, content, network if learns(lesson, state.to_move) else rival, lesson, gradient)
    for seat in range(SEATS):
        if learns(lesson, seat):
            look_back(state, content, network, gradient, seat, hands, temperature)
