"""Experiments on any registered game. Each `wildlab` verb is a thin layer over one of these functions."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from experiments.content import check, export, rules
    from experiments.simulation import Simulation, simulate
    from experiments.sweeps import sweep

__all__ = ["Simulation", "check", "export", "rules", "simulate", "sweep"]

_HOMES = {
    "Simulation": "simulation",
    "check": "content",
    "export": "content",
    "rules": "content",
    "simulate": "simulation",
    "sweep": "sweeps",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `wildlab --help` does not wait for numba and pandas."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
