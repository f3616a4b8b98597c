"""The two agents that every game has, and the interface of an agent written in Python."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Protocol, runtime_checkable

from numpy.typing import ArrayLike

from game_core.chance import Stream, below, fraction
from game_core.contract import Choices, advise, list_choices
from game_core.game import Game
from game_core.jit import Array, inline_rule


class Player(IntEnum):
    """Who makes a seat's choices."""

    PYTHON = 0
    RANDOM = 1
    HEURISTIC = 2


BUILT_IN = {"random": Player.RANDOM, "heuristic": Player.HEURISTIC}
AUTOMA = "automa:"


def agent_names(game: Game) -> list[str]:
    return [*BUILT_IN, *(AUTOMA + name for name in game.automas)]


def automa_of(agent: object) -> str | None:
    return agent.removeprefix(AUTOMA) if isinstance(agent, str) and agent.startswith(AUTOMA) else None


def player_of(name: str) -> Player:
    """An Automa's seat is never asked, so any compiled player can stand for it."""
    return BUILT_IN.get(name, Player.RANDOM)


@inline_rule
def choose(state: Any, content: Any, player: int, stream: Stream, choices: Choices) -> int:
    """A compiled agent's action. The heuristic adds up to 1 to each score, which mixes near-ties."""
    list_choices(state, content, choices)
    if player == Player.RANDOM:
        return choices.action[below(stream, choices.count)]
    advise(state, content, choices)
    best = 0
    for index in range(choices.count):
        choices.score[index] += fraction(stream)
        if choices.score[index] > choices.score[best]:
            best = index
    return choices.action[best]


@dataclass(frozen=True)
class Turn:
    """The choices that an agent is asked to make at once: one row for each game in which it is to move."""

    observations: Array  # float32, rows × observation size
    masks: Array  # int8, rows × actions
    seats: Array  # The seat that each row speaks for.
    game_ids: Array  # The slot of the batch. With the seat, a key for what the agent remembers.
    new_game: Array  # True at a seat's first choice of a game.
    seeds: Array  # uint64. Draw a row's randomness from its seed, and results repeat in any batch.


@runtime_checkable
class Agent(Protocol):
    def act(self, turn: Turn) -> ArrayLike:
        """One legal action for each row."""
