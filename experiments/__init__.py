"""Experiments on any registered game. Each `wildlab` verb is a thin layer over one of these functions."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from experiments.content import check, export, rules
    from experiments.exploits import Exploit, exploit
    from experiments.lab.balancing import Balance, balance
    from experiments.lab.comparing import Comparison, compare
    from experiments.lab.tuning import Tuning, tune
    from experiments.replays.prompt import play
    from experiments.replays.recall import replay
    from experiments.replays.record import Replay
    from experiments.simulation import Simulation, simulate
    from experiments.stored import StoredRun, open_run
    from experiments.sweeps import sweep
    from experiments.tournaments import Tournament, tournament
    from experiments.training import Training, train

__all__ = [
    "Balance",
    "Comparison",
    "Exploit",
    "Replay",
    "Simulation",
    "StoredRun",
    "Tournament",
    "Training",
    "Tuning",
    "balance",
    "check",
    "compare",
    "exploit",
    "export",
    "open_run",
    "play",
    "replay",
    "rules",
    "simulate",
    "sweep",
    "tournament",
    "train",
    "tune",
]

_HOMES = {
    "Balance": "lab.balancing",
    "Comparison": "lab.comparing",
    "Exploit": "exploits",
    "Replay": "replays.record",
    "Simulation": "simulation",
    "StoredRun": "stored",
    "Tournament": "tournaments",
    "Training": "training",
    "Tuning": "lab.tuning",
    "balance": "lab.balancing",
    "check": "content",
    "compare": "lab.comparing",
    "exploit": "exploits",
    "export": "content",
    "open_run": "stored",
    "play": "replays.prompt",
    "replay": "replays.recall",
    "rules": "content",
    "simulate": "simulation",
    "sweep": "sweeps",
    "tournament": "tournaments",
    "train": "training",
    "tune": "lab.tuning",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `wildlab --help` does not wait for numba and pandas."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
