"""The loop for `random`, `heuristic` and Automas: one game after another, wholly in compiled code."""

from typing import Annotated

from game_core.contract import Contents, StateLayout
from game_core.events import NOTHING, Log
from game_core.jit import SEATS, Array, clear, copy_leading, kernel, row, scratch, writes
from game_core.players import Players, Seats, play_compiled, take_seats
from wildlab.runner.chunks import (
    Decisions,
    Held,
    Plans,
    Results,
    Tallies,
    count_game,
    flush_tally,
    seat_in_rotation,
)


@kernel("simulation")
def play_games(
    states: StateLayout,
    contents: Contents,
    plans: Plans,
    logs: Annotated[Array, writes(Log, SEATS)],
    tallies: Tallies,
    results: Results,
    decisions: Decisions,
    held: Held,
) -> None:
    content, plan, tally = row(contents, 0), row(plans, 0), row(tallies, 0)
    state, seats, players = scratch(row(states, 0)), scratch(Seats), scratch(Players)
    rotation, zeros = plan.first % content.seats, row(states, 0)
    clear(state)
    for i in range(len(decisions)):
        log = row(logs, rotation)
        if plan.stepped_bytes:
            copy_leading(state, zeros, plan.stepped_bytes)
        else:
            clear(state)
        seat_in_rotation(state, content, log, plan, seats, plan.first + i, rotation)
        rotation = rotation + 1 if rotation + 1 < content.seats else 0
        take_seats(state, content, plan.player, players)
        play_compiled(state, content, log, seats, players, NOTHING)
        decisions[i] = players.decisions
        count_game(state, content, log, plan, tally, i, results, held, True)
    flush_tally(tally)
