"""Kernels that walk a game's whole tree: every outcome of a move, and random probes of the tree's size.

States are rows of 64-bit words here, so that they can be hashed, and copied without regard to their fields.
"""

import math
from typing import Annotated, Any

import numpy as np

from game_core.chance import AGENT_LANE, ODD, Stream, below, fold, mix, start
from game_core.contract import (
    Choices,
    Contents,
    ObservationLayout,
    Outcome,
    StateLayout,
    apply,
    begin,
    list_choices,
    observe,
    outcome,
)
from game_core.events import MAX_EVENTS, MAX_SCRIPT, Log
from game_core.jit import (
    SOME,
    Array,
    Record,
    clear,
    copy,
    field,
    inline_rule,
    kernel,
    overlay,
    reads,
    row,
    rule,
    scratch,
    writes,
)

DEAL = -1  # In place of an action: start the game.
EVENTS_LOST = -1


class HistoryNode(Record):
    """Histories that lead to one state, and that the responding seat cannot tell apart."""

    recall: Any = field(np.uint64)  # A hash of all that the responder has seen and done.
    position: Any = field(np.uint64)  # A hash of the state.
    view: Any = field(np.uint64)  # A hash of the seat to move, its observation and its legal actions.
    reach: float = field(np.float64)  # The probability that chance and the other seat play this way.
    histories: float = field(np.float64)
    sequence: int = field(np.int64)  # The responder's last choice.
    responding: bool = field(np.bool_)


@inline_rule
def digest(words: Array, index: int) -> Any:
    """Stronger and slower than `jit/digests.py`, since billions of histories must not collide."""
    total = np.uint64(0)
    for place in range(words.shape[1]):
        total += mix(words[index, place] + ODD * np.uint64(place + 1))
    return total


@rule
def move(state: Any, content: Any, log: Log, action: int, deal: int) -> None:
    log.length = log.draws = log.holdings = 0
    if action == DEAL:
        begin(state, content, log, np.uint64(0), deal, 0)
    else:
        apply(state, content, log, action)


@rule
def log_outcomes(log: Log) -> float:
    """The logarithm of 1 in how many the last move's draws were."""
    total = 0.0
    for index in range(min(log.draws, MAX_SCRIPT)):
        total += math.log(log.outcomes[index])
    return total


@rule
def next_script(log: Log) -> bool:
    """Turn the script like an odometer, on to the next way that the last move's draws can fall."""
    for index in range(log.draws - 1, -1, -1):
        log.script[index] += 1
        if log.script[index] < log.outcomes[index]:
            return True
        log.script[index] = 0
    return False


@rule
def remember(log: Log, seat: int, recall: Any) -> Any:
    for index in range(log.length):
        event = log.events[index]
        if event.audience >> seat & 1:
            recall = fold(fold(fold(recall, event.kind), event.seat), event.item)
            recall = fold(fold(recall, event.detail), event.amount)
    return recall


@kernel("solving")
def expand(
    contents: Contents,
    state_layout: StateLayout,
    observation_layout: ObservationLayout,
    logs: Annotated[Array, writes(Log, 1)],
    observed: Annotated[Array, writes(np.uint64, 1, "observed words")],
    responder: int,
    states: Annotated[Array, reads(np.uint64, SOME, "state words")],
    parents: Annotated[Array, reads(np.int64, "moves")],
    actions: Annotated[Array, reads(np.int64, "moves")],
    moves: Annotated[Array, reads(HistoryNode, "moves")],
    children: Annotated[Array, writes(np.uint64, "children", "state words")],
    nodes: Annotated[Array, writes(HistoryNode, "children")],
    returns: Annotated[Array, writes(np.float64, "moves")],
    histories: Annotated[Array, writes(np.float64, "moves")],
) -> int:
    """Take `actions[i]` in `states[parents[i]]`, whose node is `moves[i]`, with every outcome of chance.

    A game that ends adds to `returns[i]`; one that goes on gets a row of `children` and `nodes`. The result
    is how many went on. If that is all the rows, there were too few. The log comes with a script of zeros.
    """
    content, log, layout = row(contents, 0), row(logs, 0), row(state_layout, 0)
    seen = overlay(row(observation_layout, 0), observed, 0)
    choices, result = scratch(Choices), scratch(Outcome)
    made = 0
    for i in range(len(moves)):
        parent, more = row(moves, i), True
        while more:
            state = overlay(layout, children, made)
            copy(state, overlay(layout, states, parents[i]))
            move(state, content, log, actions[i], 0)
            if log.length > MAX_EVENTS or log.draws > MAX_SCRIPT:
                return EVENTS_LOST
            reach = parent.reach
            for index in range(log.draws):
                reach /= log.outcomes[index]
            histories[i] += parent.histories
            more = next_script(log)
            if state.finished:
                outcome(state, content, result)
                returns[i] += reach * (2 * result.share[responder] - 1)
                continue

            clear(seen)
            observe(state, content, state.to_move, seen)
            list_choices(state, content, choices)
            view = digest(observed, 0)
            for index in range(choices.count):
                view += fold(np.uint64(state.to_move), choices.action[index])
            node = row(nodes, made)
            copy(node, parent)
            node.reach, node.view, node.position = reach, view, digest(children, made)
            node.responding = state.to_move == responder
            recall = fold(parent.recall, actions[i]) if parent.responding else parent.recall
            node.recall = remember(log, responder, recall)
            if node.responding:
                node.recall = fold(node.recall, view)
            made += 1
            if made == len(nodes):
                return made
    return made


@kernel("sizing its tree")
def probe(
    states: Annotated[Array, writes("state", 1)],
    contents: Contents,
    logs: Annotated[Array, writes(Log, 1)],
    first: int,
    sizes: Annotated[Array, writes(np.float64, None)],
) -> None:
    """Knuth's estimate, as a logarithm: each step of a random game stands for all that it might have been."""
    state, content, log = row(states, 0), row(contents, 0), row(logs, 0)
    choices, stream = scratch(Choices), scratch(Stream)
    for i in range(len(sizes)):
        start(stream, np.uint64(0), first + i, AGENT_LANE)
        action, width, size = int(DEAL), 0.0, -np.inf
        while True:
            move(state, content, log, action, first + i)
            width += log_outcomes(log)
            size = width + math.log1p(math.exp(size - width))
            if state.finished:
                break
            list_choices(state, content, choices)
            action = choices.action[below(stream, choices.count)]
            width += math.log(choices.count)
        sizes[i] = size
