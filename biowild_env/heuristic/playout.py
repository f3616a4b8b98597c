"""The rest of a round, played on a copy by the real rules. Nobody uses an ability, and answers are hasty."""

import numpy as np

from biowild_env.constants import Asking, Move, Phase, Stat
from biowild_env.heuristic.evaluate import Outlook, evaluate, face_up_worth, printed_worth
from biowild_env.rules.combat import attack_on, close_turn, fire_on_reveal, open_turn, start_turn
from biowild_env.rules.effects import answer, next_effect
from biowild_env.rules.flow import offer_answers, reached
from biowild_env.rules.lines import position_of
from biowild_env.state import Content, State, controller, copy_position, rival
from biowild_env.vocabulary import Verb
from game_core.contract import Choices
from game_core.events import Log
from game_core.jit import absent, inline_rule, rule, scratch

MAX_QUESTIONS = 64  # In one playout. After that the position is weighed as it stands.


@inline_rule
def named_card(action: int) -> int:
    return action - (Move.PAY if action < Move.DESTROY else Move.DESTROY)


@rule
def appeal(trial: State, content: Content, outlook: Outlook, action: int) -> float:
    """An answer at first sight: yes to an offer, a line as it lies, and a card by what it is worth."""
    asking, chooser = trial.running.asking, trial.to_move
    if action == Move.PASS:
        return 0.0
    if asking == Asking.ORDER:
        return -position_of(trial, action >> 1)
    if asking == Asking.CONSENT or asking == Asking.POSITION:
        return 1.0
    place, verb = named_card(action), next_effect(trial, content).verb
    owner = controller(trial, place)
    if verb == Verb.REVIVE or verb == Verb.COPY:
        return face_up_worth(trial, content, outlook, chooser, place)
    worth = face_up_worth(trial, content, outlook, owner, place)
    if verb == Verb.FLIP:
        worth -= printed_worth(outlook, content, owner, place, trial.stance[place] ^ 1)
    elif verb == Verb.ADD_TOKENS:
        worth = -content.appraisals[trial.card[place], trial.stance[place]].token_worth
    elif place == trial.fighter[owner] and (
        trial.phase < Phase.AFTER_ATTACK or trial.attacker == trial.first
    ):
        worth += trial.total[owner, Stat.ATTACK] / 2
    return -worth if owner == chooser else worth


@rule
def hasty_answer(trial: State, content: Content, outlook: Outlook, answers: Choices) -> int:
    """It lists the `answers` too."""
    answers.count = 0
    offer_answers(trial, content, answers)
    best, best_appeal = answers.action[0], -np.inf
    for index in range(answers.count):
        worth = appeal(trial, content, outlook, answers.action[index])
        if worth > best_appeal:
            best, best_appeal = answers.action[index], worth
    return best


@inline_rule
def play_on(trial: State, content: Content, whole_round: bool) -> bool:
    """As `flow.run`, with every window passed. Returns whether it stopped at a question."""
    log = absent(Log)
    for order in range(2):
        if reached(trial, Phase.FIRST_ON_REVEAL + order) and fire_on_reveal(
            trial, content, log, trial.first ^ order
        ):
            return True
    while True:
        if open_turn(trial, content, log):
            return True
        if trial.phase <= Phase.AFTER_ATTACK and attack_on(trial, content, log):
            return True
        if not whole_round:
            return False
        trial.phase = Phase.END_OF_TURN
        if close_turn(trial, content, log):
            return True
        if trial.attacker != trial.first:
            return False
        trial.phase = Phase.BEFORE_ATTACK
        start_turn(trial, rival(trial.first))


@rule
def play_out(trial: State, content: Content, outlook: Outlook, whole_round: bool) -> None:
    """To the end of the round, or else to the window after this turn's attack."""
    answers = scratch(Choices)
    for _ in range(MAX_QUESTIONS):
        if not (trial.running.asking or play_on(trial, content, whole_round)):
            return
        answer(trial, content, absent(Log), hasty_answer(trial, content, outlook, answers))


@rule
def final_lead(trial: State, content: Content, outlook: Outlook) -> float:
    """The lead at the end of the round. It uses the trial up."""
    play_out(trial, content, outlook, True)
    outlook.drew |= trial.chance.position != outlook.state.chance.position
    return evaluate(trial, content, outlook)


@inline_rule
def foreseen_lead(state: State, content: Content, outlook: Outlook) -> float:
    trial = scratch(State)
    copy_position(trial, state)
    return final_lead(trial, content, outlook)
