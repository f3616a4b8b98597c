"""The network's inputs for one choice: numbers, and bags of cards, for the position and for each option.

They are read from a copy in which all that the seat cannot know has been redrawn. Damage and stats are
in the deck's own unit, its mean Attack.
"""

import math
from enum import IntEnum

import numpy as np

from biowild_env.constants import MAX_CARDS, PLACES, ROUNDS, SEATS, STANCES, STATS, Asking, Move, Phase, Stat
from biowild_env.expert.tactics import copy_state
from biowild_env.generalist.relabel import Relabelling, original_action, relabel, sort_places
from biowild_env.generalist.trials import (
    ASSETS,
    SUMMARY,
    Asset,
    Clashes,
    Summary,
    fighting,
    finish_round,
    play_clashes,
    sum_up,
)
from biowild_env.heuristic.advice import given_and_received, stance_lead
from biowild_env.state import TEXTS, Content, State, controller, rival
from game_core.chance import REDEAL_LANE, start
from game_core.contract import Choices, advise, apply, list_choices, redeal
from game_core.events import Log
from game_core.jit import (
    Floats,
    Ints,
    Record,
    Table,
    absent,
    clear,
    count,
    field,
    inline_rule,
    members,
    rule,
    scratch,
)
from game_core.jit.vectors import WIDTH

MAX_OPTIONS = PLACES + 2


class Given(IntEnum):
    """Where each kind of number about the position starts."""

    PHASE = 0
    ASKING = PHASE + len(Phase)
    ROUNDS_LEFT = ASKING + len(Asking)  # In laying the line, the cards left to lay.
    FIRST = ROUNDS_LEFT + ROUNDS + 1
    ATTACKER = FIRST + 1
    KINSHIP = ATTACKER + 1
    TOTALS = KINSHIP + 1
    HITS = TOTALS + SEATS * STATS
    NOW = HITS + SEATS
    AFTER = NOW + SUMMARY  # The mean change over the options.
    END = AFTER + SUMMARY


class Kind(IntEnum):
    LAY_FIRST = 0
    LAY = 1
    KEEP = 2
    TURN = 3
    PASS = 4
    USE = 5
    PAY = 6
    NAME = 7  # + side
    YES = NAME + SEATS
    ORDER = YES + 1


class Told(IntEnum):
    """The same about an option. Those from `TRIAL` on are measured from their mean over the options."""

    KIND = 0
    FIGHTER = KIND + Kind.ORDER + 1
    ADVISED = FIGHTER + 1
    ADVICE = ADVISED + 1  # How far the heuristic has it behind its best, on two scales.
    TRIAL = ADVICE + 2
    HITS = TRIAL + SUMMARY
    GAPS = HITS + SEATS
    ANSWERED = GAPS + SEATS
    FORESEEN = ANSWERED + 1
    WORST = FORESEEN + 2
    SPREAD = WORST + 1
    GIVES = SPREAD + 1  # By side, here and below.
    GETS = GIVES + SEATS
    FOLLOWS = GETS + SEATS
    TIMING = FOLLOWS + 1
    MARGIN = TIMING + 1
    OPENING = MARGIN + 1
    END = OPENING + 1


class Bag(IntEnum):
    """Each is by side."""

    FACE_DOWN = 0
    FACE_UP = FACE_DOWN + SEATS
    FIGHTER = FACE_UP + SEATS  # In laying the line, the card before.
    NEXT = FIGHTER + SEATS
    ASKER = NEXT + 1


GIVEN, TOLD, BAGS = int(Given.END), int(Told.END), Bag.ASKER + 1
OPTION_BAGS = 1 + SEATS  # The card that it names, and by side the change in the face-up cards.


class Reading(Record):
    """A deck as the network has read it. A face is a card in a Stance: 2 × card + Stance."""

    faces: Table[Floats] = field(np.float32, TEXTS, WIDTH)
    ranks: Ints = field(np.int8, MAX_CARDS)  # Its cards in an order that their rows and names do not change.
    scale: float = field(np.float32)


class Option(Record):
    numbers: Floats = field(np.float32, TOLD)
    bags: Table[Floats] = field(np.float32, OPTION_BAGS, TEXTS)  # How much of each face.


class Situation(Record):
    numbers: Floats = field(np.float32, GIVEN)
    bags: Table[Floats] = field(np.float32, BAGS, TEXTS)
    count: int = field(np.int32)
    actions: Ints = field(np.int32, MAX_OPTIONS)
    options: Table[Option] = field(Option, MAX_OPTIONS)


@inline_rule
def squashed(value: float) -> float:
    """Nearly as it is up to 1, and never beyond 4."""
    return value / (1 + abs(value) / 4)


@inline_rule
def face_at(state: State, place: int) -> int:
    return STANCES * state.card[place] + state.stance[place]


@rule
def add_faces(state: State, places: int, size: float, bag: Floats) -> None:
    for place in members(places):
        bag[face_at(state, place)] += size


@rule
def add_cards(state: State, places: int, bag: Floats) -> None:
    """Their mean, in both Stances."""
    for place in members(places):
        for stance in range(STANCES):
            bag[STANCES * state.card[place] + stance] += 1 / count(places)


@inline_rule
def gap_of(state: State, attacker: int) -> int:
    return state.total[attacker, Stat.ATTACK] - state.total[rival(attacker), Stat.DEFENCE]


@rule
def describe_position(world: State, content: Content, scale: float, situation: Situation) -> None:
    seat, numbers, bags = world.to_move, situation.numbers, situation.bags
    laying = world.phase == Phase.PLACE
    later = world.unplaced[seat] if laying else world.unrevealed[seat]
    numbers[Given.PHASE + world.phase] = numbers[Given.ASKING + world.running.asking] = 1
    numbers[Given.ROUNDS_LEFT + count(later)], numbers[Given.KINSHIP] = 1, content.kinship
    add_cards(world, later, bags[Bag.FACE_DOWN])
    add_cards(world, world.unrevealed[rival(seat)], bags[Bag.FACE_DOWN + 1])
    if laying and world.placed[seat]:
        add_cards(world, 1 << world.line[seat, world.placed[seat] - 1], bags[Bag.FIGHTER])
    if not laying and world.round + 1 < content.rounds:
        add_cards(world, 1 << world.line[seat, world.round + 1], bags[Bag.NEXT])
    if world.running.asking:
        add_faces(world, 1 << world.running.place, 1.0, bags[Bag.ASKER])
    for side in range(SEATS):
        add_faces(world, world.face_up[seat ^ side], 0.3, bags[Bag.FACE_UP + side])
    if fighting(world):
        numbers[Given.FIRST], numbers[Given.ATTACKER] = world.first == seat, world.attacker == seat
        for side in range(SEATS):
            owner = seat ^ side
            add_faces(world, world.face_up[owner] & 1 << world.fighter[owner], 1.0, bags[Bag.FIGHTER + side])
            numbers[Given.HITS + side] = gap_of(world, owner) > 0
            for stat in range(STATS):
                numbers[Given.TOTALS + side * STATS + stat] = squashed(scale * world.total[owner, stat] - 1)


@rule
def describe_laying(world: State, content: Content, scale: float, action: int, option: Option) -> None:
    seat, place, stance, numbers = world.to_move, action >> 1, action & 1, option.numbers
    card, position = world.card[place], world.placed[seat]
    numbers[Told.KIND + (Kind.LAY if position else Kind.LAY_FIRST)] = option.bags[0][
        STANCES * card + stance
    ] = 1
    for side in range(SEATS):
        others = world.unrevealed[rival(seat)] if side else world.unplaced[seat] & ~(1 << place)
        in_a, in_b, received = given_and_received(world, content, card, side, others)
        numbers[Told.GIVES + side] = scale * (in_b if stance else in_a)
        numbers[Told.GETS + side] = scale * received
    for before in range(STANCES * (position > 0)):
        previous = content.appraisals[world.card[world.line[seat, position - 1]], before]
        numbers[Told.FOLLOWS] += 4 * scale * previous.popularity * previous.next_round[0, card]
    numbers[Told.TIMING] = 4 * scale * content.appraisals[card, stance].timing[position]
    numbers[Told.MARGIN] = scale * content.appraisals[card, stance].margin
    if not position:  # Only the first card fights as it is laid.
        for other in members(world.unplaced[seat] & ~(1 << place)):
            world.line[seat, 1] = other  # The lead looks at the card that follows. Any will do.
        numbers[Told.OPENING] = (2 * stance - 1) * scale * stance_lead(world, content, seat, place)


@rule
def describe_stances(world: State, content: Content, scale: float, situation: Situation) -> None:
    """Keeping the Stance comes first in the list."""
    clashes, place = scratch(Clashes), world.line[world.to_move, world.round]
    play_clashes(world, content, scale, clashes)
    for turned in range(STANCES):
        option, stance = situation.options[turned], world.stance[place] ^ turned
        numbers = option.numbers
        numbers[Told.KIND + Kind.KEEP + turned] = option.bags[0][STANCES * world.card[place] + stance] = 1
        for index in range(SUMMARY):
            numbers[Told.TRIAL + index] = clashes.mean[stance].of[index]
        numbers[Told.ANSWERED], numbers[Told.WORST] = clashes.answered[stance], clashes.worst[stance]
        for index in range(2):
            numbers[Told.FORESEEN + index] = 2 * clashes.foreseen[stance, index]
        numbers[Told.SPREAD] = math.sqrt(clashes.square[stance])


@inline_rule
def name_card(world: State, action: int, option: Option) -> None:
    asking, place, kind = world.running.asking, (action - Move.USE) % PLACES, int(Kind.USE)
    if action == Move.PASS:
        option.numbers[Told.KIND + Kind.PASS] = 1
        return
    if asking == Asking.ORDER:
        place, kind = action >> 1, int(Kind.ORDER)
    elif asking == Asking.PAYMENT:
        kind = int(Kind.PAY)
    elif asking == Asking.TARGET:
        kind = Kind.NAME + (controller(world, place) ^ world.to_move)
    elif asking:
        kind = int(Kind.YES)
    option.numbers[Told.KIND + kind] = option.bags[0][face_at(world, place)] = 1
    option.numbers[Told.FIGHTER] = place == world.fighter[0] or place == world.fighter[1]


@rule
def describe_move(world: State, content: Content, scale: float, action: int, option: Option) -> None:
    """A choice in combat: what it does at once, and how the round ends if both then follow the heuristic."""
    seat, trial, end, numbers = world.to_move, scratch(State), scratch(Summary), option.numbers
    name_card(world, action, option)
    copy_state(trial, world, content)
    apply(trial, content, absent(Log), action)
    shown = trial if fighting(trial) and trial.round == world.round else world
    for side in range(SEATS):
        gap = gap_of(shown, seat ^ side)
        numbers[Told.HITS + side], numbers[Told.GAPS + side] = gap > 0, scale * gap
    finish_round(trial, content, world.hand, world.round, True)
    sum_up(trial, content, seat, world.hand, scale, end)
    for index in range(SUMMARY):
        numbers[Told.TRIAL + index] = end.of[index]
    for side in range(SEATS * (not trial.finished and trial.hand == world.hand)):
        add_faces(trial, trial.face_up[seat ^ side], 1.0, option.bags[1 + side])
        add_faces(world, world.face_up[seat ^ side], -1.0, option.bags[1 + side])


@inline_rule
def add_advice(choices: Choices, scale: float, situation: Situation) -> None:
    best = -np.inf
    for index in range(choices.count):
        best = max(best, choices.score[index])
    for index in range(choices.count):
        numbers, behind = situation.options[index].numbers, best - choices.score[index]
        numbers[Told.ADVISED] = math.exp(-8 * behind)
        numbers[Told.ADVICE], numbers[Told.ADVICE + 1] = squashed(2 * behind), squashed(scale * behind / 2)


@rule
def centre(world: State, content: Content, scale: float, situation: Situation) -> None:
    now, numbers = scratch(Summary), situation.numbers
    sum_up(world, content, world.to_move, world.hand, scale, now)
    for column in range(Told.TRIAL, TOLD):
        mean = 0.0
        for index in range(situation.count):
            mean += situation.options[index].numbers[column]
        mean /= situation.count
        for index in range(situation.count):
            told = situation.options[index].numbers
            told[column] = squashed(4 * (told[column] - mean))
        if column < Told.TRIAL + SUMMARY and world.phase != Phase.PLACE:
            numbers[Given.AFTER + column - Told.TRIAL] = squashed(mean - now.of[column - Told.TRIAL])
    for side in range(SEATS):
        now.of[side * ASSETS + Asset.DAMAGE] /= ROUNDS
    for index in range(SUMMARY):
        numbers[Given.NOW + index] = squashed(now.of[index] / 2)


@rule
def describe(state: State, content: Content, reading: Reading, situation: Situation) -> None:
    labels, world, choices, scale = scratch(Relabelling), scratch(State), scratch(Choices), reading.scale
    sort_places(state, content, reading.ranks, labels)
    relabel(world, state, content, labels)
    start(world.chance, np.uint64(0), world.damage_dealt[0] + world.damage_dealt[1], REDEAL_LANE)
    redeal(world, content, world.to_move)
    list_choices(world, content, choices)
    advise(world, content, choices)
    clear(situation.numbers)
    clear(situation.bags)
    situation.count = choices.count
    describe_position(world, content, scale, situation)
    for index in range(choices.count):
        action, option = choices.action[index], situation.options[index]
        situation.actions[index] = original_action(labels, action)
        clear(option)
        if world.phase == Phase.PLACE:
            describe_laying(world, content, scale, action, option)
        elif world.phase != Phase.STANCE:
            describe_move(world, content, scale, action, option)
    if world.phase == Phase.STANCE:
        describe_stances(world, content, scale, situation)
    add_advice(choices, scale, situation)
    centre(world, content, scale, situation)
