"""Agents that work on any game, and their names."""

__all__: list[str] = []
