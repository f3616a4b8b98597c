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
from biowild_env.state import Content, State, holds, rival
from biowild_env.vocabulary import Verb
from game_core.chance import start
from game_core.contract import Choices
from game_core.events import Log
from game_core.jit import absent, clear, copy, count, inline_rule, members, rule, scratch

FOLLOW_UPS = 3  # The questions after an action whose answers are tried out too.
FEW_ANSWERS = 3  # Of more than these, only the likeliest are.
SAMPLES = 6  # Trials of an action whose outcome hangs on chance. A coin and a die both come out even.
SLICE = np.uint64(2**64 // SAMPLES)


@inline_rule
def survey(state: State, content: Content, outlook: Outlook) -> None:
    """The copy gets a stream of its own, and a guess at the opponent's face-down cards."""
    copy(outlook.state, state)
    clear(outlook.known)
    seat = outlook.seat = state.to_move
    outlook.awake[rival(seat)] = ALL_CARDS
    outlook.awake[seat] = ALL_CARDS if state.running.asking else ~state.face_up[seat]
    start(outlook.state.chance, np.uint64(0), state.round, 0)
    if content.moves_cards:  # Or else nothing in a round depends on them.
        lay_anew(outlook.state, content, seat)


@inline_rule
def likeliest(state: State, answers: Choices, hasty: int) -> int:
    """The answers that are worth a trial, by their index: the hasty one, none, and either fighter."""
    indices = 0
    for index in range(answers.count):
        action = answers.action[index]
        fighter = named_card(action) == state.fighter[0] or named_card(action) == state.fighter[1]
        likely = action == Move.PASS or fighter or answers.count <= FEW_ANSWERS
        indices |= (action == hasty or (likely and state.running.asking != Asking.ORDER)) << index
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
                copy(trial, state)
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
def lands(state: State) -> bool:
    attack, defence = (
        state.total[state.attacker, Stat.ATTACK],
        state.total[rival(state.attacker), Stat.DEFENCE],
    )
    return attack > defence or holds(state, state.attacker, Verb.ALWAYS_HIT)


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
        if swings and lands(trial) == answering and not trial.running.asking:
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
        copy(trial, state)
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


@rule
def gain_after_attack(content: Content, outlook: Outlook, place: int) -> float:
    """What an ability would gain if it were held back until after the attack."""
    later = scratch(State)
    copy(later, outlook.state)
    play_out(later, content, outlook, False)
    if later.running.asking or not usable(later, content, outlook.seat, False) >> place & 1:
        return 0.0
    copy(later.chance, outlook.state.chance)
    passing = expected_lead(later, content, outlook, Move.PASS)
    return max(expected_lead(later, content, outlook, Move.USE + place) - passing, 0.0)


@inline_rule
def fitting_purposes(state: State, content: Content) -> int:
    """As `timely`. An attack that looks harmless may yet land, if an ability has a say in it."""
    rules = 1 << Verb.ALWAYS_HIT | 1 << Verb.HIT_ON_TIE
    unsure = state.modifiers.rules[state.attacker] & rules or state.watched & ON_ATTACK
    return timely(state, content) | (Purpose.SHIELD if unsure and state.phase == Phase.ANSWER else 0)


@rule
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
