"""The two agents that every game has, and the loop in which they play."""

from enum import IntEnum
from typing import Any

import numpy as np

from game_core.chance import Stream, below, fraction
from game_core.contract import Choices, advise, apply, is_one_set, list_choices, player_in_seat
from game_core.events import MAX_SEATS, Log
from game_core.jit import Ints, Record, Table, field, inline_rule, nth, scratch
from game_core.jit.compiler import library_rule


class Player(IntEnum):
    """Who makes a seat's choices."""

    PYTHON = 0
    RANDOM = 1
    HEURISTIC = 2


class Players(Record):
    in_seat: Ints = field(np.int8, MAX_SEATS)  # A `Player` for each seat.
    one_stream: bool = field(np.bool_)  # They all draw from seat 0's.
    decisions: int = field(np.int64)  # How many the last `play_compiled` made.


class Seats(Record):
    """A game's books for each seat. Apart from `Slot`, which Python reads at each step and wants small."""

    streams: Table[Stream] = field(Stream, MAX_SEATS)
    paid: Ints = field(np.int32, MAX_SEATS)  # The margin that dense rewards have already paid.


BUILT_IN = {"random": Player.RANDOM, "heuristic": Player.HEURISTIC}
AUTOMA = "automa:"


def agent_names(game: Any) -> list[str]:
    return [*BUILT_IN, *(AUTOMA + name for name in game.automas)]


def automa_of(agent: object) -> str | None:
    return agent.removeprefix(AUTOMA) if isinstance(agent, str) and agent.startswith(AUTOMA) else None


def player_of(name: str) -> Player:
    """An Automa's seat is never asked, so any compiled player can stand for it."""
    return BUILT_IN.get(name, Player.RANDOM)


@inline_rule
def random_action(state: Any, content: Any, stream: Stream) -> int:
    """As `choose`, but the compiler can often drop the list of choices."""
    choices = scratch(Choices)
    list_choices(state, content, choices)
    place = below(stream, choices.count)
    if is_one_set(choices):
        return choices.last_first + nth(choices.last_set, place)
    return choices.action[place]


@inline_rule
def choose(state: Any, content: Any, player: int, stream: Stream, choices: Choices) -> int:
    """A compiled agent's action. The heuristic adds up to 1 to each score, which mixes near-ties."""
    list_choices(state, content, choices)
    if player == Player.RANDOM:
        return choices.action[below(stream, choices.count)]
    advise(state, content, choices)
    best = 0
    for index in range(choices.count):
        choices.score[index] += fraction(stream)
        if choices.score[index] > choices.score[best]:
            best = index
    return choices.action[best]


@inline_rule
def take_seats(state: Any, content: Any, by_player: Ints, players: Players) -> None:
    players.one_stream = False
    for seat in range(content.seats):
        players.in_seat[seat] = by_player[player_in_seat(state, content, seat)]


@library_rule
def play_compiled(state: Any, content: Any, log: Log, seats: Seats, players: Players, action: int) -> None:
    """Take the action unless it is negative, then play on to the end or to the turn of an agent in Python."""
    choices, made, own = scratch(Choices), 0, players.one_stream - 1
    while True:
        if action >= 0:
            apply(state, content, log, action)
        if state.finished:
            break
        player = players.in_seat[state.to_move]
        if player == Player.PYTHON:
            break
        stream = seats.streams[state.to_move & own]
        if player == Player.RANDOM:
            action = random_action(state, content, stream)
        else:
            action = choose(state, content, Player.HEURISTIC, stream, choices)
        made += 1
    players.decisions = made
