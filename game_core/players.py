"""The two agents that every game has."""

from enum import IntEnum
from typing import Any

from game_core.chance import Stream, below, fraction
from game_core.contract import Choices, advise, list_choices
from game_core.game import Game
from game_core.jit import inline_rule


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
