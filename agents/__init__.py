"""Agents that work on any game, and their names."""

from agents.policy import Policy
from agents.search import Search

__all__ = ["Policy", "Search"]
