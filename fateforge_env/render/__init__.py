"""Positions and events as text and pictures."""
