"""The expert's choices: each likely answer is tried as far as the end of the round, Enemy Turns included."""

import numpy as np

from fateforge_env.constants import Horizon, Question
from fateforge_env.expert.value import describe, worth
from fateforge_env.state import Content, State
from game_core.chance import Stream, fork, fraction
from game_core.contract import Choices, advise, apply
from game_core.events import NOBODY, Log
from game_core.expert.episodes import practise_game
from game_core.expert.expertise import Lesson, Thought
from game_core.expert.lookahead import (
    Lookahead,
    imagine,
    misjudged,
    play_by_habit,
    prepare_lookahead,
    settle_on,
    shortlist,
    try_choices,
)
from game_core.jit import absent, clear, copy, rule, scratch
from game_core.network import Gradient, Network

WIDTH = 8
# How often an answer is tried with other chance: before the re-rolls are settled, and after.
PREPARING_TRIES, ACTING_TRIES, DEEPER = 6, 2, 4
HABIT_SCALE, PRACTICE_NOISE = (
    100.0,
    0.002,
)  # From a chance of winning to the heuristic's scores; and a chance.
AN_ESTIMATE, A_CHOICE = 5, 4  # The first in choices, and the second in steps of work.


@rule
def rollout(guess: State, content: Content, network: Network, action: int, lookahead: Lookahead) -> float:
    """Every answer meets the same run of chance."""
    state, stream, total = scratch(State), scratch(Stream), 0.0
    tries = PREPARING_TRIES if guess.question == Question.PREPARE else ACTING_TRIES
    tries *= DEEPER if lookahead.deep else 1
    copy(stream, guess.chance)
    for _ in range(tries):
        copy(state, guess)
        fork(state.chance, stream)
        apply(state, content, absent(Log), action)
        play_by_habit(state, content, lookahead)
        lookahead.work += AN_ESTIMATE
        total += worth(state, content, network, 0)
    return total / tries


@rule
def choose(state: State, content: Content, network: Network, lookahead: Lookahead, choices: Choices) -> int:
    listed, guess = scratch(Choices), scratch(State)
    advise(state, content, choices)
    if fraction(lookahead.stream) < lookahead.lapses:
        return misjudged(lookahead, choices, HABIT_SCALE)
    shortlist(choices.score, choices.count, lookahead.width, lookahead.gap, listed)
    imagine(guess, state, content, lookahead.stream)
    guess.horizon = Horizon.ROUND
    try_choices(guess, content, network, lookahead, choices, listed, rollout)
    return misjudged(lookahead, choices, 1.0)


@rule
def weigh(state: State, content: Content, network: Network, thought: Thought, choices: Choices) -> None:
    lookahead = scratch(Lookahead)
    prepare_lookahead(lookahead, thought, WIDTH, np.inf, 0.0)
    settle_on(choices, choose(state, content, network, lookahead, choices))


@rule
def stop_after(state: State, content: Content, action: int, after: State) -> int:
    copy(after, state)
    after.horizon = Horizon.ROUND
    apply(after, content, absent(Log), action)
    return 0 if after.horizon == Horizon.REACHED else NOBODY


@rule
def rehearse(
    state: State, content: Content, network: Network, rival: Network, lesson: Lesson, gradient: Gradient
) -> None:
    """Of a campaign, only the first scene. The party has no rival."""
    lookahead = scratch(Lookahead)
    clear(lookahead)
    lookahead.width, lookahead.gap, lookahead.noise = WIDTH, np.inf, PRACTICE_NOISE
    state.horizon, lesson.rival_seats = Horizon.SCENE, 0
    practise_game(
        state, content, network, network, lesson, lookahead, gradient, choose, stop_after, worth, describe
    )
    lesson.work += A_CHOICE * lookahead.work
