"""Exact methods, for games that are small enough."""
