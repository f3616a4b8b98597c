"""Playing games in step with each other, so that an agent in Python answers many at once.

Game k has the same deal, seats and streams as in `runner.play_games`. A log needs a game's events together,
so the games are first played without one, and then replayed one by one from the actions that Python gave.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from agents.lineup import Lineup
from agents.search import Search
from experiments.chunks import Chunk, Seats, count_game, seat_players
from experiments.referee import Referee, overruled, take
from experiments.tally import end_cluster
from experiments.watcher import Cells, Course, Watcher, watch
from game_core.chance import next_bits
from game_core.contract import Choices, Outcome, outcome
from game_core.events import NOBODY, Log
from game_core.game import Setup
from game_core.jit import Array, Record, field, kernel, optional_row, present, row, scratch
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


class Watched(NamedTuple):
    cells: Array
    courses: Array


@kernel("agents in Python and the balance lab")
def play_on(
    states: Array,
    slots: Array,
    seatings: Array,
    contents: Array,
    plans: Array,
    referees: Array,
    trials: Array,
    tallies: Array,
    results: Array,
    decisions: Array,
    held: Array,
    logs: Array,
    watchers: Array,
    cells: Array,
    courses: Array,
    orders: Array,
    trace: Array,
) -> None:
    """Carry out each game's column of orders, playing up to Python's next choice after each.

    With logs, the orders are those of whole games, which are counted and may share one state.
    `trace` gets the last game's actions, as far as it has room.
    """
    content, plan, tally = row(contents, 0), row(plans, 0), row(tallies, 0)
    referee, choices, result = optional_row(referees, 0), scratch(Choices), scratch(Outcome)
    for i in range(len(decisions)):
        place = i % len(states)
        state, slot, seats = row(states, place), row(slots, place), row(seatings, place)
        log = optional_row(logs, (plan.first + i) % content.seats)
        for step in range(len(orders)):
            action = int(orders[step, i])
            if action == Order.SKIP:
                continue
            if action == Order.RESET:
                seat_players(state, content, log, plan, seats, plan.first + i)
                decisions[i] = 0
            slot.waits_for = NOBODY
            while not state.finished:
                seat = state.to_move
                player, kind = (seat - state.rotation + content.seats) % content.seats, seats.player[seat]
                if action < 0 and kind == Player.PYTHON:
                    slot.waits_for, slot.turn_seed = player, next_bits(seats.stream[seat])
                    slot.first_turn = not slot.asked >> seat & 1
                    slot.asked |= 1 << seat
                    break
                if action < 0:
                    action = choose(state, content, kind, seats.stream[seat], choices)
                if present(referee) and player == referee.player:
                    blind = kind == Player.RANDOM
                    action = overruled(
                        state, content, referee, row(trials, 0), seats.stream[seat], blind, action
                    )
                take(state, content, log, action)
                if decisions[i] < len(trace):
                    trace[decisions[i]] = action
                decisions[i] += 1
                action = Order.SKIP
        if len(watchers):
            outcome(state, content, result)
            watch(
                row(watchers, 0), row(cells, 0), row(courses, i), log, result, content.seats, plan.cooperative
            )
            if (plan.first + i + 1) % plan.games_per_deal == 0 or i + 1 == len(decisions):
                end_cluster(row(cells, 0))
        if len(logs):
            count_game(state, content, log, plan, tally, i, results, held)
    end_cluster(tally)


def searches(lineup: Lineup) -> list[bool]:
    """For each agent in Python, whether it is a search."""
    return [isinstance(agent, Search) for agent in lineup.agents if agent is not None]


def games_at_once(setup: Setup, lineup: Lineup, threads: int) -> int:
    """Only among searches, which keep nothing, does this depend on the threads."""
    if any(searches(lineup)):
        return _SEARCHED_GAMES * (threads if all(searches(lineup)) else 4)
    return max(min(GAMES_AT_ONCE, _VALUES_AT_ONCE // setup.game.observation.size()), 1)


def play_in_step(
    chunk: Chunk, referee: Array | None = None, watcher: Array | None = None, trace: Array | None = None
) -> Watched:
    """Fill in a chunk, and what the watcher saw, if there is one."""
    setup, lineup = chunk.setup, chunk.lineup
    # One object may play for several players, and is asked for them all together.
    agents = {id(agent): (name, agent) for name, agent in zip(lineup.names, lineup.agents, strict=False)}
    agents.pop(id(None), None)
    plays = {key: np.array([*(id(agent) == key for agent in lineup.agents), False]) for key in agents}
    size = chunk.games if agents else 1
    states, slots, seatings = (kind.zeros(size) for kind in (setup.game.state, Slot, Seats))
    referees = Referee.zeros(0) if referee is None else referee
    given = setup.content, chunk.plans, referees, Log.zeros(len(referees)), *chunk.outputs
    run, unwatched = setup.game.bind(play_on), (Watcher.zeros(0), Cells.zeros(0), Course.zeros(0))

    trace = np.zeros(0, np.int16) if trace is None else trace

    def place(game: int) -> str:
        return f"game {chunk.first + game} of seed {chunk.seed}"

    history = [np.full(chunk.games, Order.RESET, np.int16)]
    while agents:
        run(states, slots, seatings, *given, chunk.logs[:0], *unwatched, history[-1][None], trace)
        if (slots["waits_for"] == NOBODY).all():
            break
        history.append(np.full(size, Order.SKIP, np.int16))
        for key, (name, agent) in agents.items():
            if agent is not None and len(games := np.flatnonzero(plays[key][slots["waits_for"]])):
                history[-1][games] = _ask(setup, name, agent, states, slots, games, place)
    watching = unwatched if watcher is None else (watcher, Cells.zeros(), Course.zeros(chunk.games))
    chunk.logs["recording"] = watcher is not None
    run(states, slots, seatings, *given, chunk.logs, *watching, np.array(history), trace)
    return Watched(*watching[1:])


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
