"""A game of practice for an expert that chooses by rollouts: its values learn by TD(λ) (Sutton, 1988)."""

from typing import Any

import numpy as np

from game_core.chance import fork
from game_core.contract import Choices, apply, list_choices
from game_core.events import NOBODY, Log
from game_core.expert.deep_set import Description, blame_estimate
from game_core.expert.expertise import Lesson
from game_core.expert.lookahead import Lookahead
from game_core.jit import Ints, Record, Table, absent, copy, field, inline_rule, scratch
from game_core.network import Gradient, Network, clipped

LAMBDA = 0.3
MOST_CHOICES, MOST_STOPS = 4096, 128  # A longer game is not learnt from.
_LARGEST_ERROR = 3.0  # In the network's units.


_A_CORRECTION = 10  # As work.


class Stop(Record):
    """A position of the kind that rollouts end in, and the choice that led to it."""

    choice: int = field(np.int32)
    seat: int = field(np.int32)
    value: float = field(np.float64)
    error: float = field(np.float64)


class Episode(Record):
    """Positions are large, so a game is kept as its choices, and is played again to learn from it."""

    choices: int = field(np.int64)
    stop_count: int = field(np.int64)
    actions: Ints = field(np.int16, MOST_CHOICES)
    stops: Table[Stop] = field(Stop, MOST_STOPS)


@inline_rule
def find_errors(episode: Episode, network: Network, seat: int, result: float) -> None:
    target = result
    for number in range(episode.stop_count - 1, -1, -1):
        stop = episode.stops[number]
        if stop.seat == seat:
            stop.error = clipped((stop.value - target) / network.unit, _LARGEST_ERROR)
            target += (1 - LAMBDA) * (stop.value - target)


@inline_rule
def practise_game(
    state: Any,
    content: Any,
    network: Network,
    rival: Network,
    lesson: Lesson,
    lookahead: Lookahead,
    gradient: Gradient,
    choose: Any,
    stop_after: Any,
    worth: Any,
    describe: Any,
) -> None:
    """The last four are the game's own rules.

    choose(state, content, network, lookahead, choices): the place of the listed choice to take.
    stop_after(state, content, action, after): takes it in a copy, and gives the seat for which that copy is
        a stop, or NOBODY.
    worth(state, content, network, seat): of a stop, or of a finished game.
    describe(state, content, seat, description): the network's inputs.
    """
    episode, choices, again, after = scratch(Episode), scratch(Choices), scratch(state), scratch(state)
    copy(again, state)
    fork(lookahead.stream, lesson.stream)
    episode.choices = episode.stop_count = 0
    while not state.finished:
        if episode.choices == MOST_CHOICES or episode.stop_count == MOST_STOPS:
            return
        list_choices(state, content, choices)
        opposing = lesson.rival_seats >> state.to_move & 1
        lookahead.lapses = 0.0 if opposing else lesson.lapses
        action = choices.action[choose(state, content, rival if opposing else network, lookahead, choices)]
        seat = stop_after(state, content, action, after)
        if seat != NOBODY and not lesson.rival_seats >> seat & 1:
            stop = episode.stops[episode.stop_count]
            stop.choice, stop.seat, stop.value = episode.choices, seat, worth(after, content, network, seat)
            episode.stop_count += 1
        apply(state, content, absent(Log), action)
        episode.actions[episode.choices] = action
        episode.choices += 1
    for seat in range(content.seats):
        find_errors(episode, network, seat, worth(state, content, network, seat))
    description, taken = scratch(Description), 0
    for number in range(episode.stop_count):
        stop = episode.stops[number]
        for choice in range(taken, stop.choice):
            apply(again, content, absent(Log), episode.actions[choice])
        taken = stop.choice
        stop_after(again, content, episode.actions[taken], after)
        describe(after, content, stop.seat, description)
        blame_estimate(network, gradient, description, stop.error)
    lookahead.work += episode.choices + _A_CORRECTION * episode.stop_count
