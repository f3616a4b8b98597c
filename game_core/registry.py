"""Finding games by name. A game is registered by an entry point in the group `wildlab.games`."""

from __future__ import annotations

from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Any, cast

from game_core.errors import InputError, unknown

if TYPE_CHECKING:
    from game_core.game import Game, Setup
    from game_core.turns import Agent

_GROUP = "wildlab.games"
_AGENTS = "wildlab.agents"


def game_names() -> list[str]:
    return sorted(entry_points(group=_GROUP).names)


def load_game(name: str) -> Game:
    """An installed game, or one that this process has already defined."""
    from game_core.game import LOADED

    key = str(name).casefold()
    if key in LOADED:
        return LOADED[key]
    for entry in entry_points(group=_GROUP, name=key):
        return cast("Game", entry.load())
    raise InputError(unknown("game", name, game_names()))


def as_game(game: str | Game) -> Game:
    from game_core.game import Game

    if hasattr(game, "itertuples") or str(game).casefold().endswith((".csv", ".xlsx")):
        raise InputError("the game's name comes first, and a deck after it, as in ('biowild', deck=...)")
    return game if isinstance(game, Game) else load_game(game)


def as_setup(game: str | Game | Setup, options: dict[str, Any]) -> Setup:
    """What a user passed for a game, ready to play."""
    from game_core.game import Setup

    if not isinstance(game, Setup):
        return as_game(game).setup(**options)
    if options:
        raise InputError(
            f"this game is already set up, so {', '.join(options)} cannot be given with it. "
            "Check the spelling, or use with_settings"
        )
    return game


def load_agent(game: Game, name: str, threads: int | None) -> str | Agent:
    """The agent of this name. The package that knows the names lies above this one."""
    for entry in entry_points(group=_AGENTS, name="named"):
        return cast("str | Agent", entry.load()(game, name, threads))
    return name


def register_env(env_id: str, game: str) -> None:
    """Give a game its Gymnasium id, without importing its rules."""
    import gymnasium

    gymnasium.register(
        env_id,
        entry_point="game_core.gym_env:GameEnv",
        vector_entry_point="game_core.vector_env:GameVectorEnv",
        kwargs={"game": game},
    )
