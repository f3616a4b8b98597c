"""Playing games in step with each other, so that an agent in Python answers many at once.

Game k has the same deal, seats and streams as in `runner.play_games`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from agents.lineup import Lineup
from agents.search import Search
from experiments.chunks import Chunk, Seats, Totals, count_game, seat_players
from experiments.tally import end_cluster
from game_core.chance import next_bits
from game_core.contract import Choices, apply
from game_core.events import MAX_EVENTS, NOBODY
from game_core.game import Setup
from game_core.jit import Array, Ints, Record, field, kernel, row, scratch
from game_core.players import Player, choose
from game_core.stepping import Order, look, mark_legal
from game_core.turns import Agent, Positions, Turn, checked_reply

GAMES_AT_ONCE = 2048
_VALUES_AT_ONCE = 2**21  # Of observations.
_SEARCHED_GAMES = 32  # For each thread. Few, so that progress shows.


class Slot(Record):
    waits_for: int = field(np.int8)  # A player, or NOBODY once the game is over.
    first_turn: bool = field(np.bool_)
    turn_seed: Any = field(np.uint64)
    asked: int = field(np.int64)  # The seats that have had a choice.


class Holdings(Record):
    """A game's part of the log that must wait for its result."""

    count: int = field(np.int64)
    holder: Ints = field(np.int16, MAX_EVENTS)
    held: Ints = field(np.int16, MAX_EVENTS)


@kernel("simulation with agents in Python")
def play_on(
    states: Array,
    contents: Array,
    plans: Array,
    logs: Array,
    tallies: Array,
    points: Array,
    first: int,
    slots: Array,
    seatings: Array,
    holdings: Array,
    orders: Array,
) -> None:
    """Carry out each game's order, and play up to Python's next choice. When all are over, count them."""
    content, plan, tally, choices = row(contents, 0), row(plans, 0), row(tallies, 0), scratch(Choices)
    going = False
    for i in range(len(states)):
        state, slot, seats, kept = row(states, i), row(slots, i), row(seatings, i), row(holdings, i)
        action = orders[i]
        if action != Order.SKIP:
            log = row(logs, (first + i) % content.seats)
            if action == Order.RESET:
                seat_players(state, content, log, plan, seats, first + i)
            while True:
                if action >= 0:
                    apply(state, content, log, action)
                    tally.decisions += 1
                seat = state.to_move
                if state.finished or seats.player[seat] == Player.PYTHON:
                    break
                action = choose(state, content, seats.player[seat], seats.stream[seat], choices)
            for index in range(min(log.holdings, MAX_EVENTS - kept.count)):
                kept.holder[kept.count], kept.held[kept.count] = log.holder[index], log.held[index]
                kept.count += 1
            log.holdings = 0
            slot.waits_for = NOBODY
            if not state.finished:
                slot.waits_for = (seat - state.rotation + content.seats) % content.seats
                slot.turn_seed = next_bits(seats.stream[seat])
                slot.first_turn = not slot.asked >> seat & 1
                slot.asked |= 1 << seat
        going |= not state.finished
    if going:
        return
    log = row(logs, 0)
    for i in range(len(states)):
        kept = row(holdings, i)
        log.holdings = kept.count
        for index in range(kept.count):
            log.holder[index], log.held[index] = kept.holder[index], kept.held[index]
        count_game(row(states, i), content, log, plan, tally, first + i, points[i])
    end_cluster(tally)


def games_at_once(setup: Setup, lineup: Lineup, threads: int) -> int:
    """Only among searches, which keep nothing, does this depend on the threads."""
    searches = [isinstance(agent, Search) for agent in lineup.agents if agent is not None]
    if any(searches):
        return _SEARCHED_GAMES * (threads if all(searches) else 4)
    return max(min(GAMES_AT_ONCE, _VALUES_AT_ONCE // setup.game.observation.size()), 1)


def play_in_step(setup: Setup, lineup: Lineup, seed: int, first: int, end: int) -> Totals:
    """Games `first` to `end` - 1 of a run. `first` must be the first game of its deal."""
    size, chunk = end - first, Chunk(setup, lineup, seed, end - first)
    states, slots, seatings, holdings = (
        kind.zeros(size) for kind in (setup.game.state, Slot, Seats, Holdings)
    )
    # One object may play for several players, and is asked for them all together.
    agents = {id(agent): (name, agent) for name, agent in zip(lineup.names, lineup.agents, strict=True)}
    agents.pop(id(None), None)
    plays = {key: np.array([*(id(agent) == key for agent in lineup.agents), False]) for key in agents}
    orders = np.full(size, Order.RESET, np.int64)
    while True:
        setup.game.bind(play_on)(states, *chunk.arrays, first, slots, seatings, holdings, orders)
        if (slots["waits_for"] == NOBODY).all():
            return chunk.totals()
        orders[:] = Order.SKIP
        for key, (name, agent) in agents.items():
            if agent is not None and len(games := np.flatnonzero(plays[key][slots["waits_for"]])):
                orders[games] = _ask(
                    setup,
                    name,
                    agent,
                    states,
                    slots,
                    games,
                    lambda game: f"game {first + game} of seed {seed}",
                )


def _ask(
    setup: Setup,
    name: str,
    agent: Agent,
    states: Array,
    slots: Array,
    games: Array,
    place: Callable[[int], str],
) -> Array:
    game, states = setup.game, states.take(games)
    seats = states["to_move"].astype(np.int64)
    observations = np.empty((len(games), game.observation.size()), np.float32)
    game.bind(look)(states, setup.content, game.observation.zeros(), seats, observations)
    masks = np.zeros((len(games), len(game.actions)), np.int8)
    game.bind(mark_legal)(states, setup.content, masks)
    new_game, seeds = slots["first_turn"][games], slots["turn_seed"][games]
    turn = Turn(observations, masks.copy(), seats, games.copy(), new_game, seeds, Positions(setup, states))
    return checked_reply(
        f"the agent {name}", agent.act(turn), masks, setup, lambda index: place(games[index])
    )
