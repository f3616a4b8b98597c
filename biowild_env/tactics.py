"""The heuristic's Sacrifices, payments and targets: it tries each on a copy and plays the round out."""

import numpy as np

from biowild_env.appraisal import ANSWERS, REPEATABLE
from biowild_env.effects import destroy, fire, pay, payers, targets, usable, use
from biowild_env.rules import strike
from biowild_env.state import Appraisal, Content, State, rival
from biowild_env.terms import NO_PLACE, PLACES, SEATS, STATS, Asking, Move, Phase, Side, Stat, Trigger
from game_core.contract import Choices
from game_core.events import Log
from game_core.jit import (
    Floats,
    Ints,
    Record,
    absent,
    copy,
    count,
    field,
    inline_rule,
    members,
    rule,
    scratch,
)

SHARPNESS = 10.0  # Score for a point of damage.
LONGEST_CHAIN = 3


@inline_rule
def T(state: State, content: Content, i: int) -> float:
    return content.tuning[state.to_move ^ state.rotation, i]


class Board(Record):
    """What each face-up card is worth to its owner after this round, in the Stance that it had."""

    worth: Floats = field(np.float32, PLACES)
    stance: Ints = field(np.int8, PLACES)
    fodder: Floats = field(np.float32, SEATS)


@inline_rule
def appraisal_at(state: State, content: Content, place: int) -> Appraisal:
    return content.appraisals[state.card[place], state.stance[place]]


@inline_rule
def lasting_worth(state: State, table: Floats, side: int, fighters: int) -> float:
    worth = 0.0
    for place in members(fighters):
        worth += table[side, state.card[place]]
    return worth


@rule
def keeping_worth(state: State, content: Content, seat: int, owner: int, place: int) -> float:
    """What a face-up card is worth to its owner after this round, as `seat` can judge it."""
    appraisal = appraisal_at(state, content, place)
    own, opposing = state.unrevealed[owner], state.unrevealed[rival(owner)]
    rounds = count(own)
    # An answer has one more chance if its owner has still to be attacked in this round.
    awaited = (state.attacker == state.first) == (owner == state.first) and (
        owner == state.first or state.phase < Phase.ANSWER
    )
    chances = rounds + (awaited and appraisal.triggers & ANSWERS != 0)
    w = content.tuning[seat ^ state.rotation]
    worth = appraisal.option[chances] * (w[18] if appraisal.triggers & REPEATABLE else w[19])
    lasting = lasting_worth(state, appraisal.lasting, Side.OWN, own)
    worth += w[20] * (lasting + lasting_worth(state, appraisal.lasting, Side.OPPOSING, opposing))
    if rounds and place == state.fighter[owner] and appraisal.triggers >> Trigger.NEXT_ROUND & 1:
        for side in range(SEATS):
            known = owner ^ side == seat
            fighters = 1 << state.line[seat, state.round + 1] if known else state.unrevealed[rival(seat)]
            worth += w[21] * lasting_worth(state, appraisal.next_round, side, fighters) / count(fighters)
    return worth


@rule
def survey(state: State, content: Content, board: Board) -> None:
    copy(board.stance, state.stance)
    engines = state.having[Trigger.SACRIFICE_OTHER] | state.having[Trigger.ANSWER_OTHER]
    for owner in range(SEATS):
        # Any card is worth something to a player who can Sacrifice it to another.
        fodder = 0.0
        for place in members(state.face_up[owner] & engines if state.unrevealed[owner] else 0):
            fodder = max(fodder, T(state, content, 22) * appraisal_at(state, content, place).option[1])
        for place in members(state.face_up[owner]):
            worth = keeping_worth(state, content, state.to_move, owner, place)
            board.worth[place] = max(worth, fodder) if fodder else worth


@rule
def settle(trial: State, content: Content, board: Board) -> None:
    """Answer a Destroy's question in the plain way: the fighter while it matters, else the best card."""
    while trial.running.asking == Asking.TARGET:
        victim = rival(trial.running.seat)
        fighting = trial.phase < Phase.AFTER_ATTACK or trial.attacker == trial.first
        best, best_worth = NO_PLACE, -np.inf
        for place in members(targets(trial, content)):
            worth = board.worth[place]
            if fighting and place == trial.fighter[victim]:
                worth += trial.total[victim, Stat.ATTACK] / 2
            if worth > best_worth:
                best, best_worth = place, worth
        destroy(trial, content, absent(Log), best)


@rule
def land_attack(trial: State, content: Content, board: Board) -> None:
    trial.phase = Phase.AFTER_ATTACK
    strike(trial, content, absent(Log))
    settle(trial, content, board)


@rule
def judge(state: State, content: Content, board: Board, seat: int) -> float:
    """A seat's lead, in damage and in what stays face up, once the round is over with no more Sacrifices."""
    trial = scratch(State)
    copy(trial, state)
    settle(trial, content, board)
    if trial.phase == Phase.SECOND_ON_REVEAL:
        fire(trial, content, absent(Log), rival(trial.first), Trigger.ON_REVEAL)
        settle(trial, content, board)
    if trial.phase < Phase.AFTER_ATTACK:
        land_attack(trial, content, board)
    if trial.attacker == trial.first:
        trial.attacker = rival(trial.first)
        land_attack(trial, content, board)
    lead = 0.0
    for owner in range(SEATS):
        worth = float(trial.damage_dealt[owner])
        for place in members(trial.face_up[owner]):
            same = trial.stance[place] == board.stance[place]
            worth += board.worth[place] if same else keeping_worth(trial, content, seat, owner, place)
        for stat in range(STATS if trial.unrevealed[owner] else 0):
            worth += trial.next_change[owner, stat] * content.point_worth[stat]
        lead += worth if owner == seat else -worth
    return lead


@rule
def judge_choice(state: State, content: Content, board: Board, seat: int, place: int) -> float:
    """The lead after this payment or this target."""
    trial = scratch(State)
    copy(trial, state)
    choose_card(trial, content, place)
    return judge(trial, content, board, seat)


@inline_rule
def choose_card(trial: State, content: Content, place: int) -> None:
    if trial.running.asking == Asking.PAYMENT:
        pay(trial, content, absent(Log), place)
    else:
        destroy(trial, content, absent(Log), place)


@rule
def use_well(trial: State, content: Content, board: Board, seat: int, place: int) -> None:
    """Use an ability. At each question, weigh the fighter against the likeliest other card."""
    use(trial, content, absent(Log), seat, place)
    while trial.running.asking:
        paying = trial.running.asking == Asking.PAYMENT
        cards = payers(trial, content) if paying else targets(trial, content)
        fighter = trial.fighter[seat if paying else rival(seat)]
        best = NO_PLACE
        for other in members(cards & ~(1 << fighter)):
            if best == NO_PLACE or (board.worth[other] < board.worth[best]) == paying:
                best = other
        if cards >> fighter & 1:
            with_fighter = judge_choice(trial, content, board, seat, fighter)
            best = fighter if with_fighter > judge_choice(trial, content, board, seat, best) else best
        choose_card(trial, content, best)


@rule
def judge_use(state: State, content: Content, board: Board, seat: int, place: int) -> float:
    """The lead after using an ability, and a few more after it if one is too little to turn the attack."""
    trial = scratch(State)
    copy(trial, state)
    answering = state.phase == Phase.ANSWER
    best = -np.inf
    for _ in range(LONGEST_CHAIN):
        swings = appraisal_at(trial, content, place).swings
        use_well(trial, content, board, seat, place)
        best = max(best, judge(trial, content, board, seat))
        hits = trial.total[trial.attacker, Stat.ATTACK] > trial.total[rival(trial.attacker), Stat.DEFENCE]
        if not swings or hits != answering or trial.phase == Phase.AFTER_ATTACK:
            break
        place = NO_PLACE
        for other in members(usable(trial, content, seat, answering)):
            if appraisal_at(trial, content, other).swings:
                place = other
        if place == NO_PLACE:
            break
    return best


@rule
def worth_a_look(state: State, content: Content, place: int) -> bool:
    """All can wait until the defender has answered, except Destroying the card that would answer."""
    if state.phase != Phase.BEFORE_ATTACK:
        return True
    return (
        appraisal_at(state, content, place).destroys
        and usable(state, content, rival(state.to_move), True) != 0
    )


@rule
def gain_from_waiting(state: State, content: Content, board: Board, place: int) -> float:
    """What the same ability would gain after the attack instead."""
    seat, later = state.to_move, scratch(State)
    copy(later, state)
    land_attack(later, content, board)
    if not usable(later, content, seat, False) >> place & 1:
        return 0.0
    return max(judge_use(later, content, board, seat, place) - judge(later, content, board, seat), 0.0)


@rule
def advise_combat(state: State, content: Content, choices: Choices) -> None:
    seat, board = state.to_move, scratch(Board)
    if state.running.asking:
        survey(state, content, board)
        move = Move.PAY if state.running.asking == Asking.PAYMENT else Move.DESTROY
        for index in range(choices.count):
            choices.score[index] = SHARPNESS * judge_choice(
                state, content, board, seat, choices.action[index] - move
            )
        return
    # Passing comes first in the list. Its 1 keeps a Sacrifice that gains nothing from being a near-tie.
    choices.score[0] = 1
    surveyed, passing = False, 0.0
    for index in range(1, choices.count):
        place = choices.action[index] - Move.USE
        choices.score[index] = -1
        if worth_a_look(state, content, place):
            if not surveyed:
                survey(state, content, board)
                surveyed, passing = True, judge(state, content, board, seat)
            gain = judge_use(state, content, board, seat, place) - passing
            if gain > 0 and state.phase in (Phase.BEFORE_ATTACK, Phase.DURING_ATTACK):
                gain -= gain_from_waiting(state, content, board, place)
            choices.score[index] = SHARPNESS * gain
