"""The compiled rules. flow.py has the course of a game."""

from biowild_env.rules.flow import apply, legal, outcome, redeal, reset

__all__ = ["apply", "legal", "outcome", "redeal", "reset"]
