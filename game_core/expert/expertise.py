"""What a game gives so as to have an `expert`. Learning, caching and playing it are shared code."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from game_core.chance import Stream
from game_core.contract import BaseState, Choices
from game_core.jit import Array, Ints, Record, field, per_game
from game_core.jit.exports import EXPERT, EXPORTS, Export, Exports
from game_core.network import Gradient, Network

MAX_COMMITTED = 16
FREE = -1  # As an option of a commitment.
UNTRIED = -1e9  # As the value of a choice.
SHARED = -1  # As the item that a row is about.


class Commitment(Record):
    """A plan that a player keeps to, whatever it would rather do: which items to play when, and how."""

    count: int = field(np.int8)
    item: Ints = field(np.int16, MAX_COMMITTED)
    turn: Ints = field(np.int8, MAX_COMMITTED)  # The bout, from 0.
    option: Ints = field(np.int8, MAX_COMMITTED)


class Skill(NamedTuple):
    """How far short of the expert a level plays."""

    lapses: float = 0.0  # The share of its choices that it makes by habit, without looking ahead.
    noise: float = 0.0  # By how many points it tends to misjudge a choice.


class Thought(Record):
    """How one choice is to be made."""

    seed: Any = field(np.uint64)
    deep: bool = field(np.bool_)  # With more search.
    valuing: bool = field(np.bool_)  # Score each choice by the final lead that it promises. See `odds`.
    lapses: float = field(np.float64)  # As in `Skill`, here and next.
    noise: float = field(np.float64)
    commitment: Commitment = field(Commitment)


class Lesson(Record):
    """How one game of practice is to be played."""

    stream: Stream = field(Stream)  # For the players' own random choices.
    exploration: float = field(np.float64)  # It falls from 1 to 0 over the course of learning.
    lapses: float = field(np.float64)  # As in `Skill`. Games with many are quick.
    rival_seats: int = field(np.int64)  # As bits. The rival plays these as it would in earnest.
    committed_seats: int = field(np.int64)
    commitment: Commitment = field(Commitment)
    work: int = field(np.int64)  # The game adds what it cost, in steps of about 100 ns. No clock is read.


@per_game
def weigh(state: Any, content: Any, network: Network, thought: Thought, choices: Choices) -> None:
    """Score each listed choice with the probability of taking it, from what the seat to move knows."""


@per_game
def rehearse(
    state: Any, content: Any, network: Network, rival: Network, lesson: Lesson, gradient: Gradient
) -> None:
    """Play out a game that has just begun, and add what it teaches to the gradient."""


class Untrained(NamedTuple):
    """As many of the network's rows as some content uses."""

    rows: Array
    rates: Array  # For each row: its learning rate, as a multiple of the usual one.
    items: Array  # For each row: the item that it is about, or SHARED.


class Syllabus(NamedTuple):
    """Where an expert that comes with weights adapts them to some content, and for how long."""

    setups: Sequence[Any]  # It practises at each in turn.
    length: float  # As a share of the usual work. 0 if the weights were learnt on this content.


@dataclass(frozen=True)
class Expertise:
    weigh: Any
    rehearse: Any
    # From a `Setup` and a generator.
    untrained: Callable[[Any, np.random.Generator], Untrained]
    # Writes learnt rows into the untrained ones of other content, given each kept item's old and new number.
    carry: Callable[[Array, Array, Mapping[int, int]], None]
    # What learning may take at an effort of 1: the work, and the games for each item.
    work: int
    games: int
    # For an expert that comes with weights: their file, and from a `Setup` its syllabus.
    shipped: Callable[[], Path] | None = None
    syllabus: Callable[[Any], Syllabus] | None = None
    # Named levels below the expert's own, from the weakest up. Each is an agent.
    levels: Sequence[tuple[str, Skill]] = ()
    # If it can value choices: from a setup, a position and the lead promised there, the chance of a win.
    odds: Callable[[Any, Any, float], float] | None = None
    # Whether it is quick enough to play the lab's many games, unless other agents are named.
    default_in_lab: bool = True

    def export(self, title: str, state: type[BaseState]) -> None:
        """Make these the functions that shared code reaches through a state of this type."""
        functions = {}
        for declared, own in ((weigh, self.weigh), (rehearse, self.rehearse)):
            shared: Any = declared
            shared.rules[state.dtype] = own
            _, _, *parameters = shared.signature.parameters.values()
            functions[shared.__name__] = Export(own, tuple(parameter.annotation for parameter in parameters))
        EXPORTS[state.dtype, EXPERT] = Exports(title, functions)
