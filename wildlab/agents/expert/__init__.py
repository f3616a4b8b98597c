"""The agent `expert`, for any game that has an `Expertise`."""

from wildlab.agents.expert.agent import Expert

__all__ = ["Expert"]
