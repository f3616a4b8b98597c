"""The heuristic's Sacrifices, payments and targets: it tries each on a copy and plays the round out.

This is the short way, for a deck that is all shorthand. `trials.py` has the way for any other.
"""

import numpy as np

from biowild_env.constants import (
    DOMAINS,
    NO_PLACE,
    PLACES,
    SEATS,
    STATS,
    Asking,
    Move,
    Phase,
    Side,
    Stat,
    Trigger,
)
from biowild_env.heuristic.card_values import ANSWERS, REPEATABLE, Purpose
from biowild_env.rules.combat import strike
from biowild_env.rules.effects import destroy, fire, pay, usable, use
from biowild_env.state import Appraisal, Content, State, copy_plain, rival, standing
from game_core.contract import Choices
from game_core.events import Log
from game_core.jit import (
    Floats,
    Record,
    absent,
    count,
    field,
    inline_rule,
    members,
    rule,
    scratch,
)

SHARPNESS = 10.0  # Score for a point of damage.
LONGEST_CHAIN = 3
USES_A_ROUND = 3  # Of an ability that is paid for with other cards.
# How much of what a face-up card promises is counted. It may be Destroyed first, or never be needed.
KEPT_BOOST = 0.75
KEPT_OPTION = 0.97
KEPT_REPEATABLE = 0.75


class Board(Record):
    """The position being weighed. What a card is worth in it is worked out when first needed."""

    state: State = field(State)
    known: int = field(np.int64)
    worth: Floats = field(np.float32, PLACES)


@inline_rule
def appraisal_at(state: State, content: Content, place: int) -> Appraisal:
    return content.appraisals[state.card[place], state.stance[place]]


@inline_rule
def summed(state: State, table: Floats, side: int, places: int) -> float:
    """A table by side and card, summed over a set of places."""
    worth = 0.0
    for place in members(places):
        worth += table[side, state.card[place]]
    return worth


@rule
def keeping_worth(state: State, content: Content, owner: int, place: int) -> float:
    """What a face-up card is worth to its owner after this round."""
    return appraised_worth(state, appraisal_at(state, content, place), owner)


@rule
def appraised_worth(state: State, appraisal: Appraisal, owner: int) -> float:
    own, opposing = state.unrevealed[owner], state.unrevealed[rival(owner)]
    # An answer has one more chance if its owner has still to be attacked in this round.
    awaited = state.attacker == state.first if owner == state.attacker else state.phase < Phase.ANSWER
    chances = count(own) + (awaited and appraisal.triggers & ANSWERS != 0)
    worth = KEPT_OPTION * appraisal.option[chances]
    if appraisal.triggers & REPEATABLE:
        uses = min(USES_A_ROUND * chances, count(state.face_up[owner] | own) - 1)
        worth = KEPT_REPEATABLE * appraisal.option[1] * uses
    boosts = summed(state, appraisal.lasting, Side.OWN, own)
    return worth + KEPT_BOOST * (boosts + summed(state, appraisal.lasting, Side.OPPOSING, opposing))


@inline_rule
def card_worth(board: Board, content: Content, owner: int, place: int) -> float:
    if not board.known >> place & 1:
        board.worth[place] = keeping_worth(board.state, content, owner, place)
        board.known |= 1 << place
    return board.worth[place]


@rule
def settle(trial: State, content: Content, board: Board) -> None:
    """Answer a Destroy's question in the plain way: the fighter while it matters, else the best card."""
    while trial.running.asking == Asking.TARGET:
        victim = rival(trial.running.seat)
        fighting = trial.phase < Phase.AFTER_ATTACK or trial.attacker == trial.first
        best, best_worth = NO_PLACE, -np.inf
        for place in members(trial.running.offered):
            worth = card_worth(board, content, victim, place)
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


@inline_rule
def promised(trial: State, content: Content, owner: int) -> float:
    """The worth of the changes that wait for a seat's next fighter, whatever its Domain."""
    worth = 0.0
    for domain in range(DOMAINS):
        for stat in range(STATS):
            worth += trial.next_round.size[owner, domain, stat] * content.point_worth[stat]
    return worth / DOMAINS if trial.unrevealed[owner] else 0.0


@rule
def judge(state: State, content: Content, board: Board, seat: int) -> float:
    """A seat's lead, in damage and in what stays face up, once the round is over with no more Sacrifices."""
    trial = scratch(State)
    copy_plain(trial, state)
    return judge_in_place(trial, content, board, seat)


@rule
def judge_in_place(trial: State, content: Content, board: Board, seat: int) -> float:
    """The same, for a copy that may be used up."""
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
        for place in members(board.state.face_up[owner] & ~trial.face_up[owner]):
            worth -= card_worth(board, content, owner, place)
        fighter = trial.fighter[owner]
        if trial.stance[fighter] != board.state.stance[fighter] and standing(trial, owner):
            worth += keeping_worth(trial, content, owner, fighter)
            worth -= keeping_worth(board.state, content, owner, fighter)
        worth += promised(trial, content, owner)
        lead += worth if owner == seat else -worth
    return lead


@rule
def judge_choice(state: State, content: Content, board: Board, seat: int, place: int) -> float:
    """The lead after this payment or this target."""
    trial = scratch(State)
    copy_plain(trial, state)
    choose_card(trial, content, place)
    return judge_in_place(trial, content, board, seat)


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
        cards = trial.running.offered
        owner = seat if paying else rival(seat)
        fighter = trial.fighter[owner]
        best, best_worth = NO_PLACE, 0.0
        for other in members(cards & ~(1 << fighter)):
            worth = card_worth(board, content, owner, other)
            if best == NO_PLACE or (worth < best_worth) == paying:
                best, best_worth = other, worth
        # While its attack is still to come, the fighter is too dear to pay with.
        if cards >> fighter & 1 and not (
            paying and trial.phase < Phase.AFTER_ATTACK and trial.attacker == seat
        ):
            with_fighter = judge_choice(trial, content, board, seat, fighter)
            best = fighter if with_fighter > judge_choice(trial, content, board, seat, best) else best
        choose_card(trial, content, best)


@rule
def judge_use(state: State, content: Content, board: Board, seat: int, place: int) -> float:
    """The lead after using an ability, and a few more after it if one is too little to turn the attack."""
    trial = scratch(State)
    copy_plain(trial, state)
    answering = state.phase == Phase.ANSWER
    purpose = Purpose.SHIELD if answering else Purpose.SWORD
    best = -np.inf
    for _ in range(LONGEST_CHAIN):
        swings = appraisal_at(trial, content, place).purposes == purpose
        use_well(trial, content, board, seat, place)
        hits = trial.total[trial.attacker, Stat.ATTACK] > trial.total[rival(trial.attacker), Stat.DEFENCE]
        place = NO_PLACE
        if swings and hits == answering and trial.phase != Phase.AFTER_ATTACK:
            for other in members(usable(trial, content, seat, answering)):
                if appraisal_at(trial, content, other).purposes == purpose:
                    place = other
        if place == NO_PLACE:
            return max(best, judge_in_place(trial, content, board, seat))
        best = max(best, judge(trial, content, board, seat))
    return best


@rule
def timely(state: State, content: Content) -> int:
    """The purposes that are best served in this window. The rest can wait, or come too late."""
    attacker, defender = state.attacker, rival(state.attacker)
    if state.phase == Phase.BEFORE_ATTACK:
        return Purpose.SABOTAGE if usable(state, content, defender, True) else 0
    if state.phase == Phase.DURING_ATTACK:
        return Purpose.SWORD
    if state.phase == Phase.AFTER_ATTACK:
        return Purpose.PROFIT | (Purpose.SHIELD if attacker == state.first else 0)
    hits = state.total[attacker, Stat.ATTACK] > state.total[defender, Stat.DEFENCE]
    return (
        Purpose.PROFIT | (Purpose.SHIELD if hits else 0) | (Purpose.SWORD if attacker == state.first else 0)
    )


@rule
def gain_from_waiting(state: State, content: Content, board: Board, place: int) -> float:
    """What the same ability would gain after the attack instead."""
    seat, later = state.to_move, scratch(State)
    copy_plain(later, state)
    land_attack(later, content, board)
    if not usable(later, content, seat, False) >> place & 1:
        return 0.0
    using = judge_use(later, content, board, seat, place)
    return max(using - judge_in_place(later, content, board, seat), 0.0)


@rule
def advise_combat(state: State, content: Content, choices: Choices) -> None:
    seat, board = state.to_move, scratch(Board)
    board.known = 0
    if state.running.asking:
        copy_plain(board.state, state)
        move = Move.PAY if state.running.asking == Asking.PAYMENT else Move.DESTROY
        for index in range(choices.count):
            choices.score[index] = SHARPNESS * judge_choice(
                state, content, board, seat, choices.action[index] - move
            )
        return
    # Passing comes first in the list. Its 1 keeps a Sacrifice that gains nothing from being a near-tie.
    choices.score[0] = 1
    purposes, passing = timely(state, content), np.nan
    for index in range(1, choices.count):
        place = choices.action[index] - Move.USE
        choices.score[index] = -1
        if appraisal_at(state, content, place).purposes & purposes:
            if np.isnan(passing):
                copy_plain(board.state, state)
                passing = judge(state, content, board, seat)
            gain = judge_use(state, content, board, seat, place) - passing
            if gain > 0 and state.phase in (Phase.BEFORE_ATTACK, Phase.DURING_ATTACK):
                gain -= gain_from_waiting(state, content, board, place)
            choices.score[index] = SHARPNESS * gain
