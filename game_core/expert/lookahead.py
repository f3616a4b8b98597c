"""Choosing by rollouts: each likely answer is tried, the heuristic plays on, and the result is valued.

This is the rollout algorithm with truncation (Bertsekas, 2020). A game marks a copy of the position so that
it counts as finished at a good place to stop, and gives the rule that tries one answer in that copy.
"""

import math
from typing import Any

import numpy as np

from game_core.chance import AGENT_LANE, Stream, fork, fraction, start
from game_core.contract import Choices, advise, apply, list_choices, redeal
from game_core.events import Log
from game_core.expert.expertise import UNTRIED, Thought
from game_core.jit import Floats, Record, absent, copy, field, inline_rule, rule, scratch
from game_core.network import Network

_TIE = 1e-5


class Lookahead(Record):
    """How to think about one choice."""

    stream: Stream = field(Stream)
    lapses: float = field(np.float64)  # As in `Skill`, here and next.
    noise: float = field(np.float64)
    width: int = field(np.int64)  # The most answers that are tried: those that the heuristic likes best.
    gap: float = field(np.float64)  # How far below its favourite it may have scored one.
    trust: float = field(np.float64)  # How much of the heuristic's score is added to a rollout's value.
    deep: bool = field(np.bool_)
    work: int = field(np.int64)  # In choices of the heuristic's.


@inline_rule
def prepare_lookahead(lookahead: Lookahead, thought: Thought, width: int, gap: float, trust: float) -> None:
    start(lookahead.stream, thought.seed, 0, AGENT_LANE)
    lookahead.lapses, lookahead.noise, lookahead.deep = thought.lapses, thought.noise, thought.deep
    lookahead.width, lookahead.gap, lookahead.trust, lookahead.work = width, gap, trust, 0


@inline_rule
def best_of(scores: Floats, count: int) -> int:
    best = 0
    for index in range(1, count):
        best = index if scores[index] > scores[best] else best
    return best


@rule
def play_by_habit(state: Any, content: Any, lookahead: Lookahead) -> None:
    """Every seat takes the heuristic's favourite, until the position counts as finished."""
    choices = scratch(Choices)
    while not state.finished:
        list_choices(state, content, choices)
        advise(state, content, choices)
        apply(state, content, absent(Log), choices.action[best_of(choices.score, choices.count)])
        lookahead.work += 1


@rule
def imagine(guess: Any, state: Any, content: Any, stream: Stream) -> None:
    """Make a position that the seat to move cannot tell from this one."""
    copy(guess, state)
    fork(guess.chance, stream)
    redeal(guess, content, state.to_move)


@rule
def shortlist(scores: Floats, count: int, width: int, gap: float, listed: Choices) -> None:
    """The places of the best scores, from the highest down."""
    top, listed.count = scores[best_of(scores, count)], 0
    for index in range(count):
        listed.score[index] = scores[index]
    while listed.count < min(count, width):
        best = best_of(listed.score, count)
        if listed.score[best] < top - gap:
            return
        listed.action[listed.count], listed.score[best] = best, -np.inf
        listed.count += 1


@inline_rule
def try_choices(
    guess: Any,
    content: Any,
    network: Network,
    lookahead: Lookahead,
    choices: Choices,
    listed: Choices,
    rollout: Any,
) -> None:
    """Score the listed choices by their rollouts, and the rest as UNTRIED. A tie goes to the earlier."""
    for index in range(choices.count):
        listed.score[index], choices.score[index] = choices.score[index], UNTRIED
    for rank in range(listed.count):
        index = listed.action[rank]
        doubt = lookahead.trust * (listed.score[listed.action[0]] - listed.score[index]) + _TIE * rank
        choices.score[index] = rollout(guess, content, network, choices.action[index], lookahead) - doubt


@rule
def misjudged(lookahead: Lookahead, choices: Choices, scale: float) -> int:
    """The place of the best score once Gumbel noise is added, which is a draw from their softmax."""
    for index in range(choices.count if lookahead.noise else 0):
        uniform = fraction(lookahead.stream) + 2.0**-25
        choices.score[index] -= scale * lookahead.noise * math.log(-math.log(uniform))
    return best_of(choices.score, choices.count)


@inline_rule
def settle_on(choices: Choices, chosen: int) -> None:
    for index in range(choices.count):
        choices.score[index] = index == chosen
