"""Fateforge's part of the agent `expert`. docs/reference/methods.md gives the method."""
