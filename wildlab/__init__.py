"""Wildlab: compiled tabletop games for AI research and balance measurement.

Each verb of the `wildlab` command is a function here. The shipped content is stand-ins.
"""

from typing import TYPE_CHECKING

from game_core.lazy import lazy_names

if TYPE_CHECKING:
    from game_core.batch.batch import Batch
    from game_core.batch.turns import Agent, Turn
    from game_core.conformance import check_game
    from game_core.errors import InputError
    from game_core.game import load_game
    from game_core.jit.mode import plain_python
    from game_core.registry import game_names
    from wildlab.agents.expert import Expert
    from wildlab.agents.lineup import make_agent
    from wildlab.agents.policy import Policy
    from wildlab.agents.search import Search
    from wildlab.lab.balancing import Balance, balance
    from wildlab.lab.comparing import Comparison, compare
    from wildlab.lab.solo.advising import solo
    from wildlab.lab.solo.result import Solo
    from wildlab.lab.tuning import Tuning, tune
    from wildlab.output.benchmark import Benchmark
    from wildlab.output.simulation import Simulation
    from wildlab.output.training import Trainings
    from wildlab.replays.prompt import play
    from wildlab.replays.recall import replay
    from wildlab.replays.record import Replay
    from wildlab.storage.reader import StoredRun, open_run
    from wildlab.verbs.benchmarks import benchmark
    from wildlab.verbs.content import check, export, rules
    from wildlab.verbs.datasets import Dataset, dataset
    from wildlab.verbs.exploits import Exploit, exploit
    from wildlab.verbs.simulation import simulate
    from wildlab.verbs.sweeps import sweep
    from wildlab.verbs.tournaments import Tournament, tournament
    from wildlab.verbs.training import Training, train

__all__ = [
    "Agent",
    "Balance",
    "Batch",
    "Benchmark",
    "Comparison",
    "Dataset",
    "Expert",
    "Exploit",
    "InputError",
    "Policy",
    "Replay",
    "Search",
    "Simulation",
    "Solo",
    "StoredRun",
    "Tournament",
    "Training",
    "Trainings",
    "Tuning",
    "Turn",
    "balance",
    "benchmark",
    "check",
    "check_game",
    "compare",
    "dataset",
    "exploit",
    "export",
    "game_names",
    "load_game",
    "make_agent",
    "open_run",
    "plain_python",
    "play",
    "replay",
    "rules",
    "simulate",
    "solo",
    "sweep",
    "tournament",
    "train",
    "tune",
]

_HOMES = {
    "Agent": "game_core.batch.turns",
    "Balance": "wildlab.lab.balancing",
    "Batch": "game_core.batch.batch",
    "Benchmark": "wildlab.output.benchmark",
    "Comparison": "wildlab.lab.comparing",
    "Dataset": "wildlab.verbs.datasets",
    "Expert": "wildlab.agents.expert",
    "Exploit": "wildlab.verbs.exploits",
    "InputError": "game_core.errors",
    "Policy": "wildlab.agents.policy",
    "Replay": "wildlab.replays.record",
    "Search": "wildlab.agents.search",
    "Simulation": "wildlab.output.simulation",
    "StoredRun": "wildlab.storage.reader",
    "Tournament": "wildlab.verbs.tournaments",
    "Training": "wildlab.verbs.training",
    "Trainings": "wildlab.output.training",
    "Tuning": "wildlab.lab.tuning",
    "Turn": "game_core.batch.turns",
    "balance": "wildlab.lab.balancing",
    "benchmark": "wildlab.verbs.benchmarks",
    "check": "wildlab.verbs.content",
    "check_game": "game_core.conformance",
    "compare": "wildlab.lab.comparing",
    "dataset": "wildlab.verbs.datasets",
    "exploit": "wildlab.verbs.exploits",
    "export": "wildlab.verbs.content",
    "game_names": "game_core.registry",
    "load_game": "game_core.game",
    "make_agent": "wildlab.agents.lineup",
    "open_run": "wildlab.storage.reader",
    "plain_python": "game_core.jit.mode",
    "play": "wildlab.replays.prompt",
    "replay": "wildlab.replays.recall",
    "rules": "wildlab.verbs.content",
    "simulate": "wildlab.verbs.simulation",
    "solo": "wildlab.lab.solo.advising",
    "Solo": "wildlab.lab.solo.result",
    "sweep": "wildlab.verbs.sweeps",
    "tournament": "wildlab.verbs.tournaments",
    "train": "wildlab.verbs.training",
    "tune": "wildlab.lab.tuning",
}

__getattr__, __dir__ = lazy_names(__name__, _HOMES)
