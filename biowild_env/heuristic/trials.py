"""The heuristic's choices in combat, in a deck whose abilities go beyond the shorthand.

It tries each action on a copy, from which all that its seat cannot know has been wiped.
"""

import numpy as np

from biowild_env.constants import NO_PLACE, Asking, Move, Phase, Stat
from biowild_env.heuristic.card_values import Purpose
from biowild_env.heuristic.evaluate import Outlook
from biowild_env.heuristic.playout import final_lead, foreseen_lead, hasty_answer, named_card, play_out
from biowild_env.heuristic.tactics import LONGEST_CHAIN, SHARPNESS, appraisal_at, timely
from biowild_env.rules.combat import ON_ATTACK
from biowild_env.rules.effects import answer, usable, use
from biowild_env.rules.flow import lay_anew
from biowild_env.rules.triggers import ALL_CARDS
from biowild_env.state import Content, State, copy_position, holds, rival
from biowild_env.vocabulary import Moment, Verb
from game_core.chance import start
from game_core.contract import Choices
from game_core.events import Log
from game_core.jit import absent, clear, copy, count, inline_rule, members, noinline_rule, rule, scratch

FOLLOW_UPS = 3  # The questions after an action whose answers are tried out too.
FEW_ANSWERS = 3  # Of more than these, only the likeliest are.
SAMPLES = 6  # Trials of an action whose outcome hangs on chance. A coin and a die both come out even.
BEFORE_BLOW = ON_ATTACK | 1 << Moment.TURN_START
EVERY_PURPOSE = sum(Purpose)
SLICE = np.uint64(2**64 // SAMPLES)


@inline_rule
def survey(state: State, content: Content, outlook: Outlook) -> None:
    """The copy gets a stream of its own, and a guess at the opponent's face-down cards."""
    copy_position(outlook.state, state)
    clear(outlook.known)
    seat = outlook.seat = state.to_move
    outlook.awake[rival(seat)] = ALL_CARDS
    outlook.awake[seat] = ALL_CARDS if state.running.asking else ~state.face_up[seat]
    start(outlook.state.chance, np.uint64(0), state.round, 0)
    if content.moves_cards:  # Or else nothing in a round depends on them.
        lay_anew(outlook.state, content, seat)
        outlook.line_worths[0] = outlook.line_worths[1] = np.nan


@inline_rule
def likeliest(state: State, answers: Choices, hasty: int) -> int:
    """The answers that are worth a trial, by their index: the hasty one, none, and either fighter."""
    asking, seat, indices = state.running.asking, state.to_move, 0
    # To pay with the fighter is in doubt only between its attack and the counter-attack.
    between = state.phase >= Phase.AFTER_ATTACK and state.attacker == state.first == seat
    for index in range(answers.count):
        action = answers.action[index]
        fighter = named_card(action) == state.fighter[0] or named_card(action) == state.fighter[1]
        if asking == Asking.PAYMENT:
            likely = fighter and between
        else:
            likely = asking != Asking.ORDER and (fighter or answers.count <= FEW_ANSWERS)
        indices |= (likely or action == hasty or action == Move.PASS) << index
    return indices


@rule
def follow_up(state: State, content: Content, outlook: Outlook) -> float:
    """Give the next few answers, each the best for whoever is asked. Returns the lead, or NaN if untried."""
    answers, trial, best_lead = scratch(Choices), scratch(State), np.nan
    for _ in range(FOLLOW_UPS):
        if not state.running.asking:
            break
        best = hasty_answer(state, content, outlook, answers)
        indices, sign = likeliest(state, answers, best), 1 if state.to_move == outlook.seat else -1
        if count(indices) > 1:  # A hasty answer leaves the lead as it was foreseen.
            best_lead = -sign * np.inf
            for index in members(indices):
                copy_position(trial, state)
                answer(trial, content, absent(Log), answers.action[index])
                lead = final_lead(trial, content, outlook)
                if sign * lead > sign * best_lead:
                    best, best_lead = answers.action[index], lead
        answer(state, content, absent(Log), best)
    return best_lead


@inline_rule
def purposes_at(state: State, content: Content, place: int) -> int:
    purposes = appraisal_at(state, content, place).purposes
    if state.copying >> place & 1:
        return purposes | content.appraisals[state.copied[place] >> 1, state.copied[place] & 1].purposes
    return purposes


@inline_rule
def lands(state: State, attacker: int) -> bool:
    attack = state.total[attacker, Stat.ATTACK] + holds(state, attacker, Verb.HIT_ON_TIE)
    return attack > state.total[rival(attacker), Stat.DEFENCE] or holds(state, attacker, Verb.ALWAYS_HIT)


@inline_rule
def lead_by_use(trial: State, content: Content, outlook: Outlook, place: int) -> float:
    """The lead after using an ability, and a few more after it if one is too little to turn the attack."""
    seat, answering = outlook.seat, trial.phase == Phase.ANSWER
    purpose = Purpose.SHIELD if answering else Purpose.SWORD
    best = -np.inf
    for _ in range(LONGEST_CHAIN):
        swings = purposes_at(trial, content, place) == purpose and trial.phase != Phase.AFTER_ATTACK
        use(trial, content, absent(Log), seat, place)
        lead = follow_up(trial, content, outlook)
        place = NO_PLACE
        if swings and lands(trial, trial.attacker) == answering and not trial.running.asking:
            for other in members(usable(trial, content, seat, answering)):
                if purposes_at(trial, content, other) == purpose:
                    place = other
        if place == NO_PLACE:
            return max(best, final_lead(trial, content, outlook) if np.isnan(lead) else lead)
        best = max(best, foreseen_lead(trial, content, outlook) if np.isnan(lead) else lead)
    return best


@rule
def expected_lead(state: State, content: Content, outlook: Outlook, action: int) -> float:
    """The lead after an action. The first draws of its trials are spread evenly over their outcomes."""
    trial, total, outlook.drew = scratch(State), 0.0, False
    for sample in range(SAMPLES):
        copy_position(trial, state)
        if sample:
            start(trial.chance, np.uint64(0), state.round, sample)
        trial.chance.ready = SLICE * np.uint64(sample) + (SLICE >> np.uint64(1))
        if state.running.asking:
            answer(trial, content, absent(Log), action)
            lead = follow_up(trial, content, outlook)
            total += final_lead(trial, content, outlook) if np.isnan(lead) else lead
        elif action == Move.PASS:
            total += final_lead(trial, content, outlook)
        else:
            total += lead_by_use(trial, content, outlook, action - Move.USE)
        if not outlook.drew:
            return total
    return total / SAMPLES


@inline_rule
def fitting_purposes(state: State, content: Content) -> int:
    """As `timely`, but a shield is for any attack that may land, and for no other."""
    purposes, phase, seat = timely(state, content), state.phase, state.to_move
    if phase == Phase.DURING_ATTACK:
        return purposes | Purpose.UPSET * (not lands(state, seat))
    if phase == Phase.ANSWER or (phase == Phase.AFTER_ATTACK and seat == state.first):
        threat = lands(state, rival(seat)) or state.watched & BEFORE_BLOW != 0
        purposes = purposes & ~Purpose.SHIELD | Purpose.SHIELD * threat
        purposes |= Purpose.UPSET * (purposes & Purpose.SWORD != 0)
    if phase == Phase.AFTER_ATTACK and state.watched >> Moment.SACRIFICED & 1 and not state.unrevealed[seat]:
        return EVERY_PURPOSE  # The last chance to have a Sacrifice set something off.
    return purposes


@rule
def gain_after_attack(content: Content, outlook: Outlook, place: int) -> float:
    """What an ability would gain if it were held back until after the attack."""
    later = scratch(State)
    copy_position(later, outlook.state)
    play_out(later, content, outlook, False)
    if later.running.asking or not usable(later, content, outlook.seat, False) >> place & 1:
        return 0.0
    later.to_move = outlook.seat
    if not purposes_at(later, content, place) & fitting_purposes(later, content):
        return 0.0  # It would not be tried then.
    copy(later.chance, outlook.state.chance)
    passing = expected_lead(later, content, outlook, Move.PASS)
    return max(expected_lead(later, content, outlook, Move.USE + place) - passing, 0.0)


@noinline_rule
def advise_by_trial(state: State, content: Content, choices: Choices) -> None:
    outlook = scratch(Outlook)
    if state.running.asking:
        survey(state, content, outlook)
        first = 0.0
        for index in range(choices.count):
            lead = expected_lead(outlook.state, content, outlook, choices.action[index])
            first = first if index else lead
            choices.score[index] = SHARPNESS * (lead - first)
        return
    # Passing comes first in the list. Its 1 keeps a use that gains nothing from being a near-tie.
    choices.score[0] = 1
    purposes, passing = fitting_purposes(state, content), np.nan
    for index in range(1, choices.count):
        place = choices.action[index] - Move.USE
        choices.score[index] = -1
        if purposes_at(state, content, place) & purposes:
            if np.isnan(passing):
                survey(state, content, outlook)
                passing = expected_lead(outlook.state, content, outlook, Move.PASS)
            gain = expected_lead(outlook.state, content, outlook, Move.USE + place) - passing
            if gain > 0 and state.phase in (Phase.BEFORE_ATTACK, Phase.DURING_ATTACK):
                gain -= gain_after_attack(content, outlook, place)
            choices.score[index] = SHARPNESS * gain
