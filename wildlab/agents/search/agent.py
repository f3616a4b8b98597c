"""`mcts:N` as an agent. The search itself is in `mcts.py`."""

from weakref import WeakKeyDictionary

import numpy as np

from game_core.batch.turns import Turn, answering, positions_of
from game_core.errors import one_of, whole_number
from game_core.game import Setup
from game_core.jit import Array, row
from game_core.jit.compiler import pinned
from game_core.layouts import NATIVE
from game_core.threads import thread_count, together
from wildlab.agents.search.mcts import MOST_KEYS, SearchNode, SearchPlan, search

MAX_SIMULATIONS = 100_000
_SIMULATIONS_A_CALL = 2000  # Then Python gets to see a Ctrl-C.
_WORTHS: WeakKeyDictionary[Setup, tuple[float, float]] = WeakKeyDictionary()


class Search:
    """Plays `simulations` games to their end for each move. It keeps nothing from one move to the next."""

    layout = NATIVE

    def __init__(self, simulations: int, *, playouts: str = "heuristic", threads: int | None = None) -> None:
        self.simulations = whole_number("the simulations of mcts", simulations, 1, MAX_SIMULATIONS)
        self.threads = thread_count(threads)
        self.playouts = one_of("value for playouts", playouts, ("heuristic", "random"))
        self.name = f"mcts:{self.simulations}" + " with random playouts" * (playouts == "random")

    @answering(one_deck=True)
    def act(self, turn: Turn) -> Array:
        setup, states = positions_of(turn)
        plans, seeds = SearchPlan.zeros(), np.ascontiguousarray(turn.seeds, np.uint64)
        plan = row(plans, 0)
        plan.simulations, plan.cooperative = self.simulations, setup.game.cooperative
        plan.actions = len(setup.game.actions)
        plan.at_random = self.playouts == "random"
        plan.rows = max(_SIMULATIONS_A_CALL // self.simulations, 1)
        plan.win_worth, plan.point_worth = _WORTHS.get(setup, (0.0, 0.0))
        actions, taken = np.zeros(len(states), np.int64), np.zeros(1, np.int64)
        given = states, setup.content, setup.game.observation.zeros(), plans, seeds, actions, taken
        size = min(1 << (2 * self.simulations * setup.seats).bit_length(), MOST_KEYS)
        run = setup.game.bind(search)

        def work() -> None:
            seen = np.zeros((1, (setup.game.observation.size() + 1) // 2), np.uint64)
            room = seen, np.empty(size, np.uint64), np.empty(size, SearchNode.dtype)
            try:
                search_on = pinned(run, *given, *room)
                while search_on():
                    pass
            except BaseException:
                taken[0] = len(states)
                raise

        if not plan.win_worth:  # The kernel's first call gauges the game.
            work()
            _WORTHS[setup] = plan.win_worth, plan.point_worth
        together(work, min(self.threads, len(states)))
        return actions
