"""From the names that a user gives to who plays."""

from collections.abc import Sequence
from typing import NamedTuple

from game_core.errors import InputError, unknown
from game_core.game import Setup
from game_core.players import BUILT_IN, Player


class Lineup(NamedTuple):
    """One entry for each player."""

    names: tuple[str, ...]
    players: tuple[Player, ...]

    @property
    def mixed(self) -> bool:
        return len(set(self.names)) > 1


def split_names(agents: str | Sequence[str]) -> list[str]:
    return [
        str(name).strip().casefold() for name in (agents.split(",") if isinstance(agents, str) else agents)
    ]


def line_up(setup: Setup, names: Sequence[str]) -> Lineup:
    """One name stands for all the players."""
    if problems := [
        unknown("agent", name, BUILT_IN) for name in dict.fromkeys(names) if name not in BUILT_IN
    ]:
        raise InputError(*problems)
    if len(names) == 1:
        names = list(names) * setup.seats
    if len(names) != setup.seats:
        raise InputError(
            f"{setup.game.title} has {setup.seats} seats here, but {len(names)} agents were given"
        )
    return Lineup(tuple(names), tuple(BUILT_IN[name] for name in names))
