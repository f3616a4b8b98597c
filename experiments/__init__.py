"""Experiments on any registered game. Each `wildlab` verb is a thin layer over one of these functions."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from experiments.content import check, export, rules
    from experiments.exploits import Exploit, exploit
    from experiments.simulation import Simulation, simulate
    from experiments.sweeps import sweep
    from experiments.tournaments import Tournament, tournament
    from experiments.training import Training, train

__all__ = [
    "Exploit",
    "Simulation",
    "Tournament",
    "Training",
    "check",
    "exploit",
    "export",
    "rules",
    "simulate",
    "sweep",
    "tournament",
    "train",
]

_HOMES = {
    "Exploit": "exploits",
    "Simulation": "simulation",
    "Tournament": "tournaments",
    "Training": "training",
    "check": "content",
    "exploit": "exploits",
    "export": "content",
    "rules": "content",
    "simulate": "simulation",
    "sweep": "sweeps",
    "tournament": "tournaments",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `wildlab --help` does not wait for numba and pandas."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
