"""An expert's choices in compiled code: for the rows of a turn, and for the runner's games."""

from typing import Annotated, Any

import numpy as np

from game_core.chance import Stream, seek
from game_core.contract import Choices, Contents, Counter, States, list_choices
from game_core.events import MAX_SEATS
from game_core.expert.expertise import Thought, weigh
from game_core.jit import (
    SOME,
    Array,
    Flags,
    Floats,
    Ints,
    Record,
    copy,
    field,
    inline_rule,
    kernel,
    reads,
    row,
    scratch,
    writes,
)
from game_core.jit.hardware import claim
from game_core.network import Network, sampled
from wildlab.stats.blocks import BLOCKS

_ROWS_AT_ONCE = 16


class Bench(Record):
    """Which networks play for each player. It has none if it is no expert, and several if it is a panel."""

    first: Ints = field(np.int64, MAX_SEATS)
    members: Ints = field(np.int64, MAX_SEATS)
    deep: Flags = field(np.bool_, MAX_SEATS)
    lapses: Floats = field(np.float64, MAX_SEATS)
    noise: Floats = field(np.float64, MAX_SEATS)


@inline_rule
def member_for(deal: int, members: int) -> int:
    """`stats.blocks.member_of`."""
    return deal % BLOCKS * members // BLOCKS


@inline_rule
def expert_action(state: Any, content: Any, network: Network, thought: Thought, choices: Choices) -> int:
    """`choices` is left with each action's probability."""
    stream = scratch(Stream)
    list_choices(state, content, choices)
    weigh(state, content, network, thought, choices)
    seek(stream, thought.seed)
    return choices.action[sampled(choices.score, choices.count, stream)]


@kernel("the expert's choices")
def decide(
    states: States,
    contents: Contents,
    networks: Annotated[Array, reads(Network, SOME)],
    seeds: Annotated[Array, reads(np.uint64, "games")],
    thoughts: Annotated[Array, reads(Thought, 1)],
    taken: Counter,
    actions: Annotated[Array, writes(np.int64, "games")],
    probabilities: Annotated[Array, writes(np.float64, "games", "actions", optional=True)],
) -> None:
    """Threads share the counter `taken`. `probabilities` may be empty."""
    content, choices, thought = row(contents, 0), scratch(Choices), scratch(Thought)
    copy(thought, row(thoughts, 0))
    while True:
        first = claim(taken, _ROWS_AT_ONCE)
        if first >= len(states):
            return
        for i in range(first, min(first + _ROWS_AT_ONCE, len(states))):
            thought.seed = seeds[i]
            actions[i] = expert_action(row(states, i), content, row(networks, 0), thought, choices)
            for index in range(choices.count if len(probabilities) else 0):
                probabilities[i, choices.action[index]] = choices.score[index]
