"""Information-set Monte Carlo tree search: the agent `mcts:N`."""

from wildlab.agents.search.agent import Search

__all__ = ["Search"]
