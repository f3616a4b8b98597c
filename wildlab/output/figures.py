"""Figures and their intervals as text, alike in every table."""

import math

# Units: a difference between two shares, a share, a difference in the game's own points, and a plain number.
RATE, USE, POINTS, NUMBER = "win rate", "share", "points", "number"


def figure(value: float, unit: str) -> str:
    if math.isnan(value):
        return "-"
    return {
        RATE: f"{100 * value:+z.2f}",
        USE: f"{value:z.2%}",
        POINTS: f"{value:+z.2f}",
        NUMBER: f"{value:z.2f}",
    }[unit]


def interval(low: float, high: float, unit: str = USE) -> str:
    """A dash joins shares. Figures that may have a sign take the word 'to'."""
    if math.isnan(low):
        return "-"
    joint = "-" if unit == USE and low >= 0 else " to "
    return f"{figure(low, unit).rstrip('%')}{joint}{figure(high, unit)}"


def with_interval(value: float, low: float, high: float, unit: str) -> str:
    return figure(value, unit) + f" ({interval(low, high, unit)})" * (not math.isnan(low))
