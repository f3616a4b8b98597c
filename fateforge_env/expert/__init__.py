"""Fateforge's part of the agent `expert`. docs/expert.md gives the method."""
