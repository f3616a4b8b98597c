"""Any game as an OpenSpiel game, with explicit chance and perfect recall."""

import hashlib
import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from game_core.batch.turns import Turn, as_array, layout_of
from game_core.errors import InputError, quoted
from game_core.events import MAX_ITEMS, MAX_SEATS, NOBODY
from game_core.game import Game, Setup, as_game, as_setup, game_of
from game_core.layouts import NATIVE
from game_core.tree import Node, Tree

try:
    import pyspiel
    from open_spiel.python.policy import Policy
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{__name__} needs OpenSpiel: pip install open_spiel", name=error.name
    ) from error

__all__ = ["AgentPolicy", "load", "register"]

# OpenSpiel asks for bounds, and the contract has none. These are loose.
MAX_OUTCOMES = MAX_ITEMS
MAX_LENGTH = 10_000

_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_SYNTAX = frozenset("(),=\n")  # OpenSpiel saves a game as name(key=value,...), and escapes nothing.


def register(game: str | Game | Setup, layout: str = NATIVE) -> str:
    """Make a game known to `pyspiel.load_game`. Returns its name there.

    A game takes its content and settings as parameters. A `Setup` has a name of its own, and no parameters.
    """
    source = game if isinstance(game, Setup) else as_game(game)
    layout = game_of(source).layout(layout).name
    kind = _game_type(source, as_setup(source, {}), layout)

    # OpenSpiel lets go of this after Python has shut down. A class outlives that; a function crashes.
    class Factory:
        def __new__(cls, parameters: Mapping[str, Any]) -> Any:
            given = {k: v for k, v in parameters.items() if v != kind.parameter_specification[k]}
            setup = as_setup(source, given)
            if any(_SYNTAX.intersection(str(value)) for value in given.values()):
                return load(setup, layout=layout)
            return _Game(source, setup, given, layout)

    pyspiel.register_game(kind, Factory)
    return str(kind.short_name)


def load(game: str | Game | Setup, *, layout: str = NATIVE, **options: Any) -> Any:
    """A `pyspiel.Game`, from a `Setup` or from any options that the environments take for the content."""
    return _load(as_setup(game, options), {}, layout)


def _load(source: Game | Setup, parameters: Mapping[str, Any], layout: str = NATIVE) -> Any:
    return pyspiel.load_game(register(source, layout), parameters)


def _parameters(game: Game) -> dict[str, Any]:
    """A game's paths, and those of its settings that OpenSpiel has a type for, with their defaults."""
    keywords = inspect.signature(game.setup).parameters.values()
    paths = {keyword.name: "" for keyword in keywords if keyword.default is None}
    settings = game.setup().settings
    return paths | {name: value for name, value in settings.items() if isinstance(value, int | float | str)}


def _utility(setup: Setup) -> tuple[Any, float | None]:
    """The kind of game, and the sum of its returns if that is fixed. Rivals share one win."""
    kinds = pyspiel.GameType.Utility
    if setup.seats == 1:
        return kinds.GENERAL_SUM, None
    if setup.game.cooperative:
        return kinds.IDENTICAL, None
    return kinds.ZERO_SUM if setup.seats == 2 else kinds.CONSTANT_SUM, 2.0 - setup.seats


def _game_type(source: Game | Setup, setup: Setup, layout: str) -> Any:
    name, parameters = f"wildlab_{setup.game.name}" + f"_{layout}" * (layout != NATIVE), {}
    if isinstance(source, Game):
        parameters = _parameters(source)
    else:
        name += "_" + hashlib.sha256(setup.packed_content() + setup.digest.encode()).hexdigest()[:16]
    fewest, most = (1, MAX_SEATS) if "seats" in parameters else (setup.seats, setup.seats)
    return pyspiel.GameType(
        short_name=name,
        long_name=f"Wildlab {setup.game.title}",
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=_utility(setup)[0],
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=most,
        min_num_players=fewest,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=parameters,
    )


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, source: Game | Setup, setup: Setup, parameters: dict[str, Any], layout: str) -> None:
        info = pyspiel.GameInfo(
            num_distinct_actions=len(setup.game.layout(layout).actions),
            max_chance_outcomes=MAX_OUTCOMES,
            num_players=setup.seats,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=_utility(setup)[1],
            max_game_length=MAX_LENGTH,
        )
        super().__init__(_game_type(source, setup, layout), info, parameters)
        self.setup, self.tree = setup, Tree(setup, layout)
        self._origin = source, parameters, layout

    def new_initial_state(self) -> "_State":
        return _State(self)

    def max_chance_nodes_in_history(self) -> int:
        return MAX_LENGTH

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        if not isinstance(iig_obs_type, pyspiel.IIGObservationType):  # Given no type, C++ passes only params.
            iig_obs_type, params = pyspiel.IIGObservationType(perfect_recall=False), iig_obs_type or params
        own_view = iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or not (own_view and iig_obs_type.public_info):
            raise InputError("an observer shows all that one seat knows, and takes no parameters")
        return _Observer(self.tree, iig_obs_type.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return _load, self._origin


class _State(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel copies and serialises a state's attributes, so its only one is a node."""

    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self.node: Node = game.tree.root

    def current_player(self) -> int:
        if self.node.seat != NOBODY:
            return self.node.seat
        return _CHANCE if self.node.branches else _TERMINAL

    def is_terminal(self) -> bool:
        return not self.node.branches

    def returns(self) -> list[float]:
        return list(self.node.returns)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        results = self.node.branches if self.node.seat == NOBODY else ()
        if len(results) > MAX_OUTCOMES:
            raise InputError(f"a draw has {len(results):,} outcomes; the limit is {MAX_OUTCOMES:,}")
        return [(result, 1 / len(results)) for result in results]

    def _legal_actions(self, player: int) -> tuple[int, ...]:
        return self.node.branches

    def _apply_action(self, action: int) -> None:
        self.node = self.get_game().tree.child(self.node, action)

    def _action_to_string(self, player: int, action: int) -> str:
        return (
            f"draw {action}" if player == _CHANCE else str(self.get_game().tree.layout.actions[action].name)
        )

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> "_State":
        """Its history starts empty, since the true one would give the secrets away."""
        game = self.get_game()
        state = _State(game)
        state.node = game.tree.resampled(self.node, player_id, int(probability_sampler() * 2**53))
        return state

    def __str__(self) -> str:
        node, text = self.node, str(self.get_game().tree.render(self.node, None))
        if not self.is_chance_node():
            return text
        after = "" if node.action is None else f" after action {node.action}"
        return f"{text}\nDrawn so far{after}: {list(node.drawn)}"


class _Observer:
    def __init__(self, tree: Tree, perfect_recall: bool) -> None:
        self._tree, self._recalls = tree, perfect_recall
        self._look = tree.recall_tensor if perfect_recall else tree.observe
        self.tensor = np.zeros(len(self._look(tree.root, 0)), np.float32)
        self.dict = (
            {"information_state": self.tensor}
            if perfect_recall
            else tree.layout.observation.blocks(self.tensor)
        )

    def set_from(self, state: _State, player: int) -> None:
        self.tensor[:] = self._look(state.node, player)

    def string_from(self, state: _State, player: int) -> str:
        return (self._tree.recall if self._recalls else self._tree.render)(state.node, player)


class AgentPolicy(Policy):  # type: ignore[misc]
    """An agent's `probabilities(turn)` as an OpenSpiel policy for every seat.

    Positions come in any order, so the agent must not remember earlier turns.
    """

    def __init__(self, game: Any, agent: Any) -> None:
        if not isinstance(game, _Game):
            raise InputError(f"expected a game from {__name__}, not {game}")
        if isinstance(agent, type) or not hasattr(agent, "probabilities"):
            raise InputError(f"the agent must be an instance with probabilities(turn), not {agent!r}")
        super().__init__(game, list(range(game.num_players())))
        self.agent = agent

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        seat, legal = state.node.seat, list(state.node.branches)
        if seat == NOBODY or player_id not in (None, seat):
            raise InputError(f"{'no seat is' if seat == NOBODY else f'seat {player_id} is not'} to move here")
        tree = self.game.tree
        positions, layout = (
            tree.positions(state.node),
            layout_of(self.agent, tree.setup.game, tree.layout.name).name,
        )
        masks = positions.masks(layout)
        turn = Turn(
            observations=tree.observe(state.node, seat, layout)[None],
            masks=masks.copy(),
            seats=np.array([seat]),
            game_ids=np.zeros(1, np.int64),
            new_game=np.array([all(move.player != seat for move in state.full_history())]),
            seeds=np.zeros(1, np.uint64),
            _positions=positions,
            layout=layout,
        )
        reply, who = self.agent.probabilities(turn), f"{type(self.agent).__name__}.probabilities"
        try:
            given = as_array(reply).astype(np.float64, casting="safe")
        except (TypeError, ValueError):
            raise InputError(f"{who} must return an array of numbers, not {quoted(reply)}") from None
        if given.shape != masks.shape:
            raise InputError(f"{who} must return shape {masks.shape}, not {given.shape}")
        shares = positions.by_action(given, layout, tree.layout.name, 0)[0, legal]
        if not ((given >= 0).all() and np.allclose([shares.sum(), given.sum()], 1, atol=1e-4)):
            raise InputError(
                f"{who} must share 1 among the legal actions {legal}, but gave them {shares.tolist()} "
                f"and the others {given.sum() - shares.sum():.3g}, after the moves {state.history()}"
            )
        return dict(zip(legal, (shares / shares.sum()).tolist(), strict=True))
