"""What is installed. A game is registered by an entry point in the group `wildlab.games`."""

from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from typing import Any

_GAMES = "wildlab.games"
_AGENTS = "wildlab.agents"


def game_names() -> list[str]:
    """The names of the installed games."""
    return sorted(entry_points(group=_GAMES).names)


def game_entry(name: str) -> EntryPoint | None:
    return next(iter(entry_points(group=_GAMES, name=name)), None)


def load_agent(game: Any, name: str, threads: int | None) -> Any:
    """The agent of this name, for a `Game`. The package that knows the names lies above this one."""
    for entry in entry_points(group=_AGENTS, name="named"):
        return entry.load()(game, name, threads)
    return name


def adapted_agent(value: object) -> Any:
    """Another library's model as an agent, or None. The same package knows those."""
    for entry in entry_points(group=_AGENTS, name="named"):
        return import_module(entry.module).adapted(value)
    return None


def register_env(env_id: str, game: str, **options: Any) -> None:
    """Give a game its Gymnasium id, without importing its rules."""
    import gymnasium

    gymnasium.register(
        env_id,
        entry_point="game_core.gym_env:GameEnv",
        vector_entry_point="game_core.vector_env:GameVectorEnv",
        kwargs={"game": game, **options},
    )
    if "layout" in options:
        # A layout replaces no other. Under one name, Gymnasium would warn that v0 is out of date, and
        # would give the newest to a program that leaves the version out.
        gymnasium.registry[env_id].name = env_id
