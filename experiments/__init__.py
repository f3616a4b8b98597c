"""The studies, as scripts. The names below are those of `wildlab`.

A user's own `experiments` takes precedence, so nothing else in Wildlab imports this.
"""

from typing import TYPE_CHECKING

from game_core.compat.folders import share
from game_core.lazy import lazy_names

if TYPE_CHECKING:
    from wildlab import (
        Balance,
        Comparison,
        Exploit,
        Replay,
        Simulation,
        StoredRun,
        Tournament,
        Training,
        Tuning,
        balance,
        check,
        compare,
        exploit,
        export,
        open_run,
        play,
        replay,
        rules,
        simulate,
        sweep,
        tournament,
        train,
        tune,
    )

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

_released, __dir__ = lazy_names(__name__, dict.fromkeys(__all__, "wildlab"))
__getattr__ = share(__name__, _released)
