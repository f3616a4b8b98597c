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
    from wildlab.designing.bench import Workbench
    from wildlab.designing.opening import workbench
    from wildlab.lab.balancing import Balance, balance
    from wildlab.lab.cards.page import CardPage
    from wildlab.lab.comparing import Comparison, compare
    from wildlab.lab.explaining import explain
    from wildlab.lab.solo.advising import solo
    from wildlab.lab.solo.result import Solo
    from wildlab.lab.tuning import Tuning, tune
    from wildlab.output.benchmark import Benchmark
    from wildlab.output.dataset import Dataset
    from wildlab.output.exploit import Exploit
    from wildlab.output.simulation import Simulation
    from wildlab.output.tournament import Tournament
    from wildlab.output.training import Trainings
    from wildlab.replays.prompt import play
    from wildlab.replays.recall import replay
    from wildlab.replays.record import Replay
    from wildlab.storage.reader import StoredRun, open_run
    from wildlab.verbs.benchmarks import benchmark
    from wildlab.verbs.content import check, export, rules
    from wildlab.verbs.datasets import dataset
    from wildlab.verbs.exploits import exploit
    from wildlab.verbs.sheets import print_cards, save_sheet
    from wildlab.verbs.simulation import simulate
    from wildlab.verbs.sweeps import sweep
    from wildlab.verbs.tournaments import tournament
    from wildlab.verbs.training import Training, train

__all__ = [
    "Agent",
    "Balance",
    "Batch",
    "Benchmark",
    "CardPage",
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
    "Workbench",
    "balance",
    "benchmark",
    "check",
    "check_game",
    "compare",
    "dataset",
    "explain",
    "exploit",
    "export",
    "game_names",
    "load_game",
    "make_agent",
    "open_run",
    "plain_python",
    "play",
    "print_cards",
    "replay",
    "rules",
    "save_sheet",
    "simulate",
    "solo",
    "sweep",
    "tournament",
    "train",
    "tune",
    "workbench",
]

_HOMES = {
    "Agent": "game_core.batch.turns",
    "Balance": "wildlab.lab.balancing",
    "Batch": "game_core.batch.batch",
    "Benchmark": "wildlab.output.benchmark",
    "CardPage": "wildlab.lab.cards.page",
    "Comparison": "wildlab.lab.comparing",
    "Dataset": "wildlab.output.dataset",
    "Expert": "wildlab.agents.expert",
    "Exploit": "wildlab.output.exploit",
    "InputError": "game_core.errors",
    "Policy": "wildlab.agents.policy",
    "Replay": "wildlab.replays.record",
    "Search": "wildlab.agents.search",
    "Simulation": "wildlab.output.simulation",
    "Solo": "wildlab.lab.solo.result",
    "StoredRun": "wildlab.storage.reader",
    "Tournament": "wildlab.output.tournament",
    "Training": "wildlab.verbs.training",
    "Trainings": "wildlab.output.training",
    "Tuning": "wildlab.lab.tuning",
    "Turn": "game_core.batch.turns",
    "Workbench": "wildlab.designing.bench",
    "balance": "wildlab.lab.balancing",
    "benchmark": "wildlab.verbs.benchmarks",
    "check": "wildlab.verbs.content",
    "check_game": "game_core.conformance",
    "compare": "wildlab.lab.comparing",
    "dataset": "wildlab.verbs.datasets",
    "explain": "wildlab.lab.explaining",
    "exploit": "wildlab.verbs.exploits",
    "export": "wildlab.verbs.content",
    "game_names": "game_core.registry",
    "load_game": "game_core.game",
    "make_agent": "wildlab.agents.lineup",
    "open_run": "wildlab.storage.reader",
    "plain_python": "game_core.jit.mode",
    "play": "wildlab.replays.prompt",
    "print_cards": "wildlab.verbs.sheets",
    "replay": "wildlab.replays.recall",
    "rules": "wildlab.verbs.content",
    "save_sheet": "wildlab.verbs.sheets",
    "simulate": "wildlab.verbs.simulation",
    "solo": "wildlab.lab.solo.advising",
    "sweep": "wildlab.verbs.sweeps",
    "tournament": "wildlab.verbs.tournaments",
    "train": "wildlab.verbs.training",
    "tune": "wildlab.lab.tuning",
    "workbench": "wildlab.designing.opening",
}

__getattr__, __dir__ = lazy_names(__name__, _HOMES)
