"""From the names that a user gives to who plays."""

from collections.abc import Sequence
from typing import NamedTuple

from game_core.errors import InputError, unknown
from game_core.game import Game, Setup
from game_core.players import AUTOMA, Player, agent_names, automa_of, player_of


class Lineup(NamedTuple):
    """One entry for each player."""

    names: tuple[str, ...]
    players: tuple[Player, ...]

    @property
    def mixed(self) -> bool:
        return len(set(self.names)) > 1


def checked_names(game: Game, agents: str | Sequence[str]) -> list[str]:
    given = agents.split(",") if isinstance(agents, str) else agents
    names, valid = [str(name).strip().casefold() for name in given], agent_names(game)
    if problems := [unknown("agent", name, valid) for name in dict.fromkeys(names) if name not in valid]:
        raise InputError(*problems)
    return names


def line_up(setup: Setup, agents: str | Sequence[str]) -> tuple[Setup, Lineup]:
    """The setup for these agents, and who they are. One name stands for all the players but the Automas."""
    names = checked_names(setup.game, agents)
    if len(names) == 1 and automa_of(names[0]):
        raise InputError(f"an Automa takes one seat. Name its opponent too, as in heuristic,{names[0]}")
    if len(names) == 1:
        names = [AUTOMA + automa if automa else names[0] for automa in setup.automas] or names * setup.seats
    return setup.seated([automa_of(name) for name in names]), Lineup(
        tuple(names), tuple(map(player_of, names))
    )
