"""The expert's choices. In its own turn it tries each likely answer, as far as the end of the turn."""

import numpy as np

from dei_env.constants import NONE, PHASES, ROUNDS, Step
from dei_env.expert.value import describe, worth
from dei_env.heuristic.advice import SHARPNESS
from dei_env.state import Content, State
from game_core.chance import fraction
from game_core.contract import Choices, advise, apply, list_choices
from game_core.events import NOBODY, Log
from game_core.expert.episodes import practise_game
from game_core.expert.expertise import Lesson, Thought
from game_core.expert.lookahead import (
    Lookahead,
    best_of,
    imagine,
    misjudged,
    play_by_habit,
    prepare_lookahead,
    settle_on,
    shortlist,
    try_choices,
)
from game_core.jit import absent, clear, copy, inline_rule, rule, scratch
from game_core.network import Gradient, Network

WIDTH, GAP = 6, 3 * SHARPNESS
TRUST = 0.15 / SHARPNESS  # The best of many estimates is too high. The heuristic's opinion tempers that.
DEEP_WIDTH = 3  # How many of the best are tried again, with the expert itself playing on.
PRACTICE_NOISE = 0.05  # In Supplies.
AN_ESTIMATE, A_CHOICE = 3, 10  # The first in choices, and the second in steps of work.


@inline_rule
def confine(state: State, content: Content) -> None:
    """Make a copy stop at the end of the turn. The game's last turn is played to the final count."""
    last = state.round == ROUNDS - 1 and state.phase == PHASES - 1 and state.turn == content.seats - 1
    state.stops_after_turn = not last


@inline_rule
def in_own_turn(state: State) -> bool:
    return state.priority[state.turn] == state.to_move and state.step < Step.NEXT_PHASE


@rule
def rollout(guess: State, content: Content, network: Network, action: int, lookahead: Lookahead) -> float:
    state = scratch(State)
    copy(state, guess)
    apply(state, content, absent(Log), action)
    play_by_habit(state, content, lookahead)
    lookahead.work += AN_ESTIMATE
    return worth(state, content, network, guess.to_move)


@rule
def choose(state: State, content: Content, network: Network, lookahead: Lookahead, choices: Choices) -> int:
    """What it is asked in a rival's turn, or in a lapse, it answers as the heuristic would."""
    listed, guess = scratch(Choices), scratch(State)
    advise(state, content, choices)
    if not in_own_turn(state) or fraction(lookahead.stream) < lookahead.lapses:
        return misjudged(lookahead, choices, SHARPNESS)
    shortlist(
        choices.score,
        choices.count,
        lookahead.width,
        lookahead.gap,
        listed,
    )
    if listed.count == 1:
        return listed.action[0]
    imagine(guess, state, content, lookahead.stream)
    confine(guess, content)
    try_choices(guess, content, network, lookahead, choices, listed, rollout)
    return misjudged(lookahead, choices, 1.0)


@rule
def careful_rollout(
    guess: State, content: Content, network: Network, action: int, lookahead: Lookahead
) -> float:
    state, choices = scratch(State), scratch(Choices)
    copy(state, guess)
    apply(state, content, absent(Log), action)
    while not state.finished:
        list_choices(state, content, choices)
        apply(
            state, content, absent(Log), choices.action[choose(state, content, network, lookahead, choices)]
        )
    return worth(state, content, network, guess.to_move)


@rule
def weigh(state: State, content: Content, network: Network, thought: Thought, choices: Choices) -> None:
    lookahead = scratch(Lookahead)
    prepare_lookahead(lookahead, thought, WIDTH, GAP, TRUST)
    if not (thought.deep or thought.valuing):
        settle_on(choices, choose(state, content, network, lookahead, choices))
        return
    listed, guess = scratch(Choices), scratch(State)
    advise(state, content, choices)
    shortlist(choices.score, choices.count, choices.count * in_own_turn(state), np.inf, listed)
    if listed.count or thought.valuing:
        imagine(guess, state, content, lookahead.stream)
        confine(guess, content)
        if not thought.valuing:
            try_choices(guess, content, network, lookahead, choices, listed, rollout)
            shortlist(choices.score, choices.count, DEEP_WIDTH, np.inf, listed)
        clear(choices.score)  # The heuristic has no say in the second look.
        try_choices(guess, content, network, lookahead, choices, listed, careful_rollout)
    if not thought.valuing:
        settle_on(choices, best_of(choices.score, choices.count))


@rule
def stop_after(state: State, content: Content, action: int, after: State) -> int:
    copy(after, state)
    confine(after, content)
    apply(after, content, absent(Log), action)
    seat = state.priority[state.turn]
    own = after.finished and after.turn == state.turn and state.step < Step.NEXT_PHASE
    return seat if own and after.stops_after_turn and state.players[seat].automa == NONE else NOBODY


@rule
def rehearse(
    state: State, content: Content, network: Network, rival: Network, lesson: Lesson, gradient: Gradient
) -> None:
    lookahead = scratch(Lookahead)
    clear(lookahead)
    lookahead.width, lookahead.gap, lookahead.noise = WIDTH, GAP, PRACTICE_NOISE
    lookahead.trust = TRUST / 2
    practise_game(
        state, content, network, rival, lesson, lookahead, gradient, choose, stop_after, worth, describe
    )
    lesson.work += A_CHOICE * lookahead.work
