"""The heuristic player, compiled."""
