"""The kernels of learning: games of practice on any number of threads, and then one step of RMSprop."""

from typing import Annotated, Any

import numpy as np

from game_core.chance import AGENT_LANE, Stream, below, start
from game_core.contract import (
    Choices,
    Contents,
    Counter,
    Outcome,
    StateLayout,
    apply,
    begin,
    list_choices,
    margin,
    outcome,
)
from game_core.events import NOBODY, Log
from game_core.expert.expertise import Commitment, Lesson, rehearse
from game_core.jit import (
    SOME,
    Array,
    Record,
    absent,
    clear,
    copy,
    field,
    kernel,
    reads,
    row,
    rule,
    scratch,
    writes,
)
from game_core.jit.hardware import claim
from game_core.jit.vectors import WIDTH, load, root, store
from game_core.network import GRAIN, Gradient, Network

_GAUGE_GAMES = 512
_MOST_DEALS = 1024  # That are tried for one in which a seat holds a commitment's items.
_MEMORY, _FLOOR = 0.99, 0.005  # Of the mean square of a gradient, and under its root.
_NEVER_DENORMAL = 1e-15


class Session(Record):
    """What all the games of a batch have in common."""

    seed: Any = field(np.uint64)
    end: int = field(np.int64)  # The number of the first game after it.
    exploration: float = field(np.float64)
    lapses: float = field(np.float64)
    responding: bool = field(np.bool_)  # One seat learns, in turn, and the rival has the others.
    commitment: Commitment = field(Commitment)


@rule
def holder_of(log: Log, commitment: Commitment) -> int:
    """The seat that has had all of a commitment's items, which must differ, or NOBODY."""
    seats = -1
    for part in range(commitment.count):
        holders = 0
        for index in range(log.holdings):
            holders |= (log.held[index] == commitment.item[part]) << log.holder[index]
        seats &= holders
    for index in range(log.holdings):
        if seats >> log.holder[index] & 1:
            return log.holder[index]
    return NOBODY


@rule
def deal_to_holder(
    state: Any, content: Any, log: Log, seed: Any, game: int, commitment: Commitment
) -> tuple[int, int]:
    """Begin a game's first deal in which a seat holds the items. Gives that seat, and the deal."""
    for deal in range(game * _MOST_DEALS, (game + 1) * _MOST_DEALS):
        log.holdings = 0
        begin(state, content, log, seed, deal, 0)
        holder = holder_of(log, commitment)
        if holder != NOBODY:
            return holder, deal
    return NOBODY, game * _MOST_DEALS


@kernel("the expert's practice")
def practise(
    states: StateLayout,
    contents: Contents,
    networks: Annotated[Array, reads(Network, 1)],
    rivals: Annotated[Array, reads(Network, 1)],
    sessions: Annotated[Array, reads(Session, 1)],
    taken: Counter,
    logs: Annotated[Array, writes(Log, 1)],
    gradients: Annotated[Array, writes(Gradient, 1)],
) -> int:
    """Returns the work done. Threads share the counter `taken`, and each has its own of the last two."""
    content, session = row(contents, 0), row(sessions, 0)
    state, lesson = scratch(row(states, 0)), scratch(Lesson)
    lesson.exploration, lesson.lapses, lesson.work = session.exploration, session.lapses, 0
    copy(lesson.commitment, session.commitment)
    while True:
        game, lesson.committed_seats = claim(taken, 1), 0
        if game >= session.end:
            return lesson.work
        if session.commitment.count and game % 2:
            holder = deal_to_holder(state, content, row(logs, 0), session.seed, game, session.commitment)[0]
            lesson.committed_seats = 0 if holder == NOBODY else 1 << holder
        else:
            begin(state, content, absent(Log), session.seed, game * _MOST_DEALS, 0)
        start(lesson.stream, session.seed, game, AGENT_LANE)
        lesson.rival_seats = ~(1 << game % content.seats) if session.responding else 0
        rehearse(state, content, row(networks, 0), row(rivals, 0), lesson, row(gradients, 0))


@kernel("the expert's learning")
def descend(
    networks: Annotated[Array, writes(Network, 1)],
    gradients: Annotated[Array, writes(Gradient, SOME)],
    squares: Annotated[Array, writes(Network, 1)],
    rates: Annotated[Array, reads(np.float64, "rows")],
    ages: Annotated[Array, writes(np.float64, "rows")],
    rate: float,
) -> None:
    """Move the rows that have a gradient, and clear it. `ages` corrects the mean squares for their start."""
    network, gradient, square = row(networks, 0), row(gradients, 0), row(squares, 0)
    for thread in range(1, len(gradients)):
        other = row(gradients, thread)
        for number in range(len(rates)):
            if other.touched[number]:
                other.touched[number], gradient.touched[number] = False, True
                for lane in range(WIDTH):
                    gradient.rows[number][lane] += other.rows[number][lane]
                clear(other.rows[number])
    for number in range(len(rates)):
        if gradient.touched[number]:
            gradient.touched[number] = False
            slope = load(gradient.rows[number]) * (1 / GRAIN)
            clear(gradient.rows[number])
            ages[number] = _MEMORY * ages[number] + 1 - _MEMORY
            mean = load(square.rows[number]) * _MEMORY + slope * slope * (1 - _MEMORY) + _NEVER_DENORMAL
            store(square.rows[number], mean)
            step = slope * (rate * rates[number]) / (root(mean * (1 / ages[number])) + _FLOOR)
            store(network.rows[number], load(network.rows[number]) - step)


@kernel("gauging a game")
def gauge(states: Annotated[Array, writes("state", 1)], contents: Contents, cooperative: bool) -> float:
    """The usual size of a margin when every move is made at random."""
    state, content = row(states, 0), row(contents, 0)
    choices, stream, result, margins = scratch(Choices), scratch(Stream), scratch(Outcome), 0
    for deal in range(_GAUGE_GAMES):
        begin(state, content, absent(Log), np.uint64(0), deal, 0)
        start(stream, np.uint64(0), deal, AGENT_LANE)
        while not state.finished:
            list_choices(state, content, choices)
            apply(state, content, absent(Log), choices.action[below(stream, choices.count)])
        outcome(state, content, result)
        margins += abs(margin(result, content.seats, 0, cooperative))
    return margins / _GAUGE_GAMES
