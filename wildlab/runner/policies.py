"""Games of trained policies, wholly in compiled code.

A group of games advances in step, so that a network serves them together. Game k has the same deal, seats,
streams and choices as in `lockstep.py`, which plays any line-up that this cannot.
"""

from typing import Annotated, Any

import numpy as np

from game_core.chance import next_bits
from game_core.contract import Choices, Contents, ObservationLayout, list_choices, player_in_seat
from game_core.events import NOTHING, Log
from game_core.game import Setup
from game_core.jit import SEATS, Array, inline_rule, kernel, overlay, reads, row, scratch, writes
from game_core.layouts import show, to_layout, to_rules
from game_core.players import Players, Seats, play_compiled, take_seats
from wildlab.agents.lineup import Lineup
from wildlab.agents.policy import Policy
from wildlab.agents.policy.blocks import (
    GROUP,
    Actives,
    Packings,
    Seen,
    Weights,
    packed,
    room_for,
    run_layers,
    score_choices,
    take_in,
)
from wildlab.agents.policy.sampling import drawn_place, exponentiate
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


@inline_rule
def list_in_order(layout: Any, state: Any, content: Any, choices: Choices) -> None:
    """The legal actions by the layout's numbers, from the lowest up, as a mask has them."""
    list_choices(state, content, choices)
    for index in range(choices.count):
        action, place = to_layout(layout, state, content, choices.action[index]), index
        while place and choices.action[place - 1] > action:
            choices.action[place] = choices.action[place - 1]
            place -= 1
        choices.action[place] = action


@inline_rule
def advance_game(state: Any, content: Any, log: Log, plan: Any, seats: Seats, action: int) -> int:
    """Up to a policy's next choice. Returns the decisions of the compiled players."""
    players = scratch(Players)
    take_seats(state, content, plan.player, players)
    play_compiled(state, content, log, seats, players, action)
    return players.decisions


@inline_rule
def log_at(logs: Array, plan: Any, place: int) -> Any:
    """A log's number has the remainder by the seats that its games' numbers have."""
    return row(logs, (plan.first + place) % len(logs))


@kernel("games of trained policies")
def play_groups(
    states: Annotated[Array, writes("state", "group")],
    books: Annotated[Array, writes(Seats, "group")],
    waiting: Annotated[Array, writes(np.int64, "group")],
    contents: Contents,
    layouts: ObservationLayout,
    plans: Plans,
    starts: Annotated[Array, reads(np.int64, SEATS)],  # Of each player's network.
    weights: Weights,
    packings: Packings,
    seen: Seen,
    actives: Actives,
    logs: Annotated[Array, writes(Log, "group")],
    tallies: Tallies,
    results: Results,
    decisions: Decisions,
    held: Held,
) -> int:
    """The group's size is a multiple of the seats, so each place keeps one rotation, and has its own log.

    If a network's logits overflow, this stops and returns its number. Otherwise it returns `NOTHING`.
    """
    content, layout, plan = row(contents, 0), row(layouts, 0), row(plans, 0)
    packing, tally, choices = row(packings, 0), row(tallies, 0), scratch(Choices)
    view = overlay(layout, seen[:, : layouts.itemsize // 4], 0)
    for first in range(0, len(decisions), len(states)):
        games = min(len(states), len(decisions) - first)
        for place in range(games):
            state, log, seats = row(states, place), log_at(logs, plan, place), row(books, place)
            seat_players(state, content, log, plan, seats, plan.first + first + place)
            decisions[first + place] = advance_game(state, content, log, plan, seats, NOTHING)
        moved = 1
        while moved:
            moved = 0
            for start in range(0, len(weights), packing.length):
                rows = 0
                for place in range(games):
                    state = row(states, place)
                    if not state.finished and starts[player_in_seat(state, content, state.to_move)] == start:
                        show(view, state, content, state.to_move)
                        take_in(weights, start, packing, seen[0], row(actives[0], rows))
                        waiting[rows] = place
                        rows += 1
                run_layers(weights, start, packing, actives, rows)
                for index in range(rows):
                    place = waiting[index]
                    state, log, seats = row(states, place), log_at(logs, plan, place), row(books, place)
                    list_in_order(layout, state, content, choices)
                    score_choices(weights, start, packing, actives, index, choices)
                    total = exponentiate(choices)
                    if not total > 0:
                        return int(start // packing.length)
                    drawn = drawn_place(choices, total, next_bits(seats.streams[state.to_move]))
                    action = to_rules(layout, state, content, choices.action[drawn])
                    decisions[first + place] += 1 + advance_game(state, content, log, plan, seats, action)
                moved += rows
        for place in range(games):
            log = log_at(logs, plan, place)
            count_game(row(states, place), content, log, plan, tally, first + place, results, held, True)
    flush_tally(tally)
    return NOTHING


def compiled_policies(setup: Setup, lineup: Lineup) -> list[Policy]:
    """The line-up's agents, if they are all policies that `play_groups` can run together. Otherwise none."""
    agents: list[Any] = list({id(agent): agent for agent in lineup.agents if agent is not None}.values())
    if not all(type(agent) is Policy and agent.compiles_on(setup) for agent in agents):
        return []
    kinds = {(agent.layout, agent.network.first.shape, len(agent.network.biases)) for agent in agents}
    return agents if len(kinds) == 1 else []


def play_policies(chunk: Chunk, policies: list[Any]) -> None:
    setup, game, networks = chunk.setup, chunk.setup.game, [policy.network for policy in policies]
    size, layout = -(-GROUP // setup.seats) * setup.seats, game.layout(policies[0].layout)
    weights, packings = packed(networks)
    numbers = [NOTHING if agent is None else policies.index(agent) for agent in chunk.lineup.agents]
    chunk.logs = Log.zeros(size)
    faulty = game.bind(play_groups, layout.name)(
        game.state.zeros(size),
        Seats.zeros(size),
        np.zeros(size, np.int64),
        setup.content,
        layout.observation.zeros(),
        chunk.plans,
        np.array(numbers, np.int64) * packings["length"],
        weights,
        packings,
        *room_for(networks[0], size),
        chunk.logs,
        *chunk.outputs,
    )
    if faulty != NOTHING:
        raise policies[faulty].overflow()
    require_countable(chunk.tallies)
