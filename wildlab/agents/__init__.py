"""Agents that work on any game, and their names."""
