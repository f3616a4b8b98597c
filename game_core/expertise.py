"""What a game gives so as to have an `expert`. Learning, caching and playing it are shared code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from game_core.chance import Stream
from game_core.contract import BaseState, Choices
from game_core.jit import Array, Record, field, per_game
from game_core.jit.exports import EXPERT, EXPORTS, Export, Exports
from game_core.network import Gradient, Network


class Lesson(Record):
    """How one game of practice is to be played."""

    stream: Stream = field(Stream)  # For the players' own random choices.
    progress: float = field(np.float64)  # From 0 to 1 over the whole of learning.
    rival_seats: int = field(np.int64)  # As bits: the seats of the rival, which learns nothing.


class Thought(Record):
    """How one choice is to be made."""

    seed: Any = field(np.uint64)
    deep: bool = field(np.bool_)  # With search on top.


@per_game
def weigh(state: Any, content: Any, network: Network, thought: Thought, choices: Choices) -> None:
    """Score each listed choice with the probability of taking it, from what the seat to move knows."""


@per_game
def rehearse(
    state: Any, content: Any, network: Network, rival: Network, lesson: Lesson, gradient: Gradient
) -> None:
    """Play out a game that has just begun, and add what it teaches to the gradient."""


class Untrained(NamedTuple):
    rows: Array  # As many of the network's as this content uses.
    rates: Array  # For each: its learning rate.


@dataclass(frozen=True)
class Expertise:
    weigh: Any
    rehearse: Any
    # From a setup and a `numpy.random.Generator`.
    untrained: Callable[[Any, np.random.Generator], Untrained]

    def export(self, title: str, state: type[BaseState]) -> None:
        """Make these the functions that shared code reaches through a state of this type."""
        functions = {}
        for declared, own in ((weigh, self.weigh), (rehearse, self.rehearse)):
            shared: Any = declared
            shared.rules[state.dtype] = own
            _, _, *parameters = shared.signature.parameters.values()
            functions[shared.__name__] = Export(own, tuple(parameter.annotation for parameter in parameters))
        EXPORTS[state.dtype, EXPERT] = Exports(title, functions)
