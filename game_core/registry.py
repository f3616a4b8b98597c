"""What is installed. A game is registered by an entry point in the group `wildlab.games`."""

from importlib.metadata import EntryPoint, entry_points
from typing import Any

_GAMES = "wildlab.games"
_AGENTS = "wildlab.agents"


def game_names() -> list[str]:
    return sorted(entry_points(group=_GAMES).names)


def game_entry(name: str) -> EntryPoint | None:
    return next(iter(entry_points(group=_GAMES, name=name)), None)


def load_agent(game: Any, name: str, threads: int | None) -> Any:
    """The agent of this name, for a `Game`. The package that knows the names lies above this one."""
    for entry in entry_points(group=_AGENTS, name="named"):
        return entry.load()(game, name, threads)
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
