"""Playing games in step with each other, so that an agent in Python answers many at once.

Game k has the same deal, seats and streams as in `games.play_games`. A log needs a game's events together,
so the games are first played without one, and then replayed one by one from the actions that Python gave.
"""

import functools
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np

from game_core.batch.compiled import Positions
from game_core.batch.slots import Slot, wait_for_python
from game_core.batch.stepping import Order
from game_core.batch.turns import ask
from game_core.chance import next_bits
from game_core.contract import (
    Choices,
    Contents,
    Outcome,
    apply,
    outcome,
    player_in_seat,
)
from game_core.events import Log
from game_core.expert.expertise import Thought
from game_core.game import Setup
from game_core.jit import (
    SEATS,
    SOME,
    Array,
    absent,
    clear,
    inline_rule,
    kernel,
    optional_row,
    present,
    reads,
    row,
    rule,
    scratch,
    writes,
)
from game_core.network import Network
from game_core.players import Player, Seats, choose
from wildlab.agents.expert import Expert
from wildlab.agents.expert.bench import benched
from wildlab.agents.expert.choosing import Bench, expert_action, member_for
from wildlab.agents.lineup import Lineup
from wildlab.agents.search import Search
from wildlab.runner.chunks import (
    Chunk,
    Decisions,
    Held,
    Plans,
    Results,
    Tallies,
    count_game,
    flush_tally,
    require_countable,
    seat_players,
)
from wildlab.runner.jobs import BETWEEN_MOVES
from wildlab.runner.referee import Referee, corrected
from wildlab.runner.watcher import Cells, Course, Watcher, watch
from wildlab.stats.tally import end_cluster

GAMES_AT_ONCE = 2048
_VALUES_AT_ONCE = 2**21  # Of observations.
_SEARCHED_GAMES = 32  # For each thread. Few, so that progress shows.


class Watched(NamedTuple):
    cells: Array
    courses: Array


@inline_rule
def carry_out(
    given: Any, books: Any, orders: Array, trace: Array, networks: Array, bench: Bench, ask_expert: Any
) -> None:
    """Carry out each game's column of orders, playing up to Python's next choice after each.

    With logs, the orders are those of whole games, which are counted and may share one state.
    `trace` gets the last game's actions, as far as it has room. `cells` has one for each expert of a panel.
    """
    states, slots, seatings, contents, plans, referees, trials = given
    tallies, results, decisions, held, logs, watchers, cells, courses = books
    content, plan, tally = row(contents, 0), row(plans, 0), row(tallies, 0)
    referee, choices, result = optional_row(referees, 0), scratch(Choices), scratch(Outcome)
    thought = scratch(Thought)
    clear(thought)
    for i in range(len(decisions)):
        place, deal = i % len(states), (plan.first + i) // plan.games_per_deal
        state, slot, seats = row(states, place), row(slots, place), row(seatings, place)
        log = optional_row(logs, (plan.first + i) % content.seats)
        for step in range(len(orders)):
            action = int(orders[step, i])
            if action == Order.SKIP:
                continue
            if action == Order.RESET:
                seat_players(state, content, log, plan, seats, plan.first + i)
                decisions[i] = 0
            slot.waiting = False
            while not state.finished:
                seat = state.to_move
                player = player_in_seat(state, content, seat)
                kind = plan.player[player]
                weighed = absent(Choices)
                if action < 0 and present(bench) and bench.members[player]:
                    network = row(networks, bench.first[player] + member_for(deal, bench.members[player]))
                    thought.seed, thought.deep = next_bits(seats.streams[seat]), bench.deep[player]
                    thought.lapses, thought.noise = bench.lapses[player], bench.noise[player]
                    action, weighed = ask_expert(state, content, network, thought, choices), choices
                if action < 0 and kind == Player.PYTHON:
                    wait_for_python(slot, seats, seat)
                    break
                if action < 0:
                    action = choose(state, content, kind, seats.streams[seat], choices)
                if present(referee) and player == referee.player:
                    blind = kind == Player.RANDOM
                    action = corrected(
                        state, content, referee, row(trials, 0), seats.streams[seat], blind, action, weighed
                    )
                apply(state, content, log, action)
                if decisions[i] < len(trace):
                    trace[decisions[i]] = action
                decisions[i] += 1
                action = Order.SKIP
        if len(watchers):
            outcome(state, content, result)
            own = row(cells, member_for(deal, len(cells)))
            watch(row(watchers, 0), own, row(courses, i), log, result, content.seats, plan.cooperative)
            if (plan.first + i + 1) % plan.games_per_deal == 0 or i + 1 == len(decisions):
                end_cluster(own)
        if len(logs):
            count_game(state, content, log, plan, tally, i, results, held, True)
    flush_tally(tally)


@rule
def no_expert(state: Any, content: Any, network: Any, thought: Thought, choices: Choices) -> int:
    return 0


@kernel("agents in Python and the balance lab")
def play_on(
    states: Annotated[Array, writes("state", "places")],
    slots: Annotated[Array, writes(Slot, "places")],
    seatings: Annotated[Array, writes(Seats, "places")],
    contents: Contents,
    plans: Plans,
    referees: Annotated[Array, writes(Referee, "referees")],
    trials: Annotated[Array, writes(Log, "referees")],
    tallies: Tallies,
    results: Results,
    decisions: Decisions,
    held: Held,
    logs: Annotated[Array, writes(Log, SEATS, optional=True)],
    watchers: Annotated[Array, reads(Watcher, 1, optional=True)],
    cells: Annotated[Array, writes(Cells, None)],
    courses: Annotated[Array, writes(Course, "games", optional=True)],
    orders: Annotated[Array, reads(np.int16, None, "games")],
    trace: Annotated[Array, writes(np.int16, None)],
) -> None:
    given = states, slots, seatings, contents, plans, referees, trials
    books = tallies, results, decisions, held, logs, watchers, cells, courses
    carry_out(given, books, orders, trace, contents, absent(Bench), no_expert)


@kernel("games with experts")
def play_with_experts(
    networks: Annotated[Array, reads(Network, SOME)],
    benches: Annotated[Array, reads(Bench, 1)],
    states: Annotated[Array, writes("state", "places")],
    slots: Annotated[Array, writes(Slot, "places")],
    seatings: Annotated[Array, writes(Seats, "places")],
    contents: Contents,
    plans: Plans,
    referees: Annotated[Array, writes(Referee, "referees")],
    trials: Annotated[Array, writes(Log, "referees")],
    tallies: Tallies,
    results: Results,
    decisions: Decisions,
    held: Held,
    logs: Annotated[Array, writes(Log, SEATS, optional=True)],
    watchers: Annotated[Array, reads(Watcher, 1, optional=True)],
    cells: Annotated[Array, writes(Cells, None)],
    courses: Annotated[Array, writes(Course, "games", optional=True)],
    orders: Annotated[Array, reads(np.int16, None, "games")],
    trace: Annotated[Array, writes(np.int16, None)],
) -> None:
    """A kernel of its own, so that other games do not wait for the expert to compile."""
    given = states, slots, seatings, contents, plans, referees, trials
    books = tallies, results, decisions, held, logs, watchers, cells, courses
    carry_out(given, books, orders, trace, networks, row(benches, 0), expert_action)


def searches(lineup: Lineup) -> list[bool]:
    """For each agent in Python, whether it is a search."""
    return [isinstance(agent, Search) for agent in lineup.agents if not isinstance(agent, Expert | None)]


def games_at_once(setup: Setup, lineup: Lineup, threads: int) -> int:
    """Only among searches, which keep nothing, does this depend on the threads."""
    if any(searches(lineup)):
        return _SEARCHED_GAMES * (threads if all(searches(lineup)) else 4)
    return max(min(GAMES_AT_ONCE, _VALUES_AT_ONCE // setup.game.observation.size()), 1)


def _kernel_for(setup: Setup, lineup: Lineup) -> Callable[..., Any]:
    """It takes the arguments of `play_on`."""
    if not lineup.experts:
        return setup.game.bind(play_on)
    return functools.partial(setup.game.bind(play_with_experts), *benched(setup, lineup.agents))


def play_in_step(
    chunk: Chunk, referee: Array | None = None, watcher: Array | None = None, trace: Array | None = None
) -> Watched:
    """Fill in a chunk, and what the watcher saw, if there is one."""
    setup, lineup = chunk.setup, chunk.lineup
    # One object may play for several players, and is asked for them all together.
    agents = {id(agent): (name, agent) for name, agent in zip(lineup.names, lineup.agents, strict=False)}
    agents = {key: own for key, own in agents.items() if not isinstance(own[1], Expert | None)}
    plays = {key: np.array([id(agent) == key for agent in lineup.agents]) for key in agents}
    size = chunk.games if agents else 1
    states, slots, seatings = (kind.zeros(size) for kind in (setup.game.state, Slot, Seats))
    referees = Referee.zeros(0) if referee is None else referee
    given = setup.content, chunk.plans, referees, Log.zeros(len(referees)), *chunk.outputs
    run, unwatched = _kernel_for(setup, lineup), (Watcher.zeros(0), Cells.zeros(0), Course.zeros(0))

    trace = np.zeros(0, np.int16) if trace is None else trace

    def place(game: int) -> str:
        return f"game {chunk.first + game} of seed {chunk.seed}"

    history = [np.full(chunk.games, Order.RESET, np.int16)]
    while agents:
        run(states, slots, seatings, *given, chunk.logs[:0], *unwatched, history[-1][None], trace)
        if not slots["waiting"].any():
            break
        players = (slots["viewer"] - states["rotation"]) % setup.seats
        history.append(np.full(size, Order.SKIP, np.int16))
        for key, (name, agent) in agents.items():
            if agent is not None and len(games := np.flatnonzero(slots["waiting"] & plays[key][players])):
                BETWEEN_MOVES.get()()
                history[-1][games] = ask(
                    f"the agent {name}", agent, Positions(setup, states), slots, games, place
                )
    watching = (
        unwatched if watcher is None else (watcher, Cells.zeros(lineup.members), Course.zeros(chunk.games))
    )
    chunk.logs["recording"] = watcher is not None
    run(states, slots, seatings, *given, chunk.logs, *watching, np.array(history), trace)
    require_countable(chunk.tallies, watching[1])
    return Watched(*watching[1:])
