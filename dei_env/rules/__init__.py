"""The compiled rules. flow.py has the course of a game."""

from dei_env.rules.flow import apply, legal, redeal, reset

__all__ = ["apply", "legal", "redeal", "reset"]
