"""Other libraries' models as agents: a bare `torch.nn.Module`, and a model of Stable-Baselines3."""

import inspect
import sys
from typing import Any

import numpy as np

from game_core.batch.turns import Adapter, Agent, Turn, answering, is_agent
from game_core.errors import InputError
from game_core.game import Game, Setup
from game_core.jit import Array
from game_core.layouts import NATIVE, Layout
from wildlab.agents.policy.logits import drawn, softmax


def _layouts(game: Game) -> list[Layout]:
    return [game.layout(NATIVE), *game.layouts]


def _sizes(layout: Layout) -> tuple[int, int]:
    return layout.observation.size(), len(layout.actions)


class ModuleAgent(Adapter):
    """It draws from the module's logits, over the legal actions. Its layout is the first that it fits."""

    def __init__(self, module: Any) -> None:
        self.module, self.name = module, type(module).__name__
        self._fitted: dict[str, str] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.module,), {"name": self.name}

    def layout_in(self, game: Game) -> str:
        if game.name not in self._fitted:
            self._fitted[game.name] = self._fit(game)
        return self._fitted[game.name]

    def _fit(self, game: Game) -> str:
        named, faults = getattr(self.module, "layout", None), []
        for layout in [game.layout(named)] if isinstance(named, str) else _layouts(game):
            inputs, actions = _sizes(layout)
            try:
                self._logits(np.zeros((2, inputs), np.float32), np.ones((2, actions), np.int8))
                return layout.name
            except InputError as error:
                faults.append(f"In the layout {layout.name}, {error}")
        how = f"{self.name} cannot play {game.title}. A module plays if it maps observations to logits"
        raise InputError(f"{how}; for anything else, give it a method act(turn). {'. '.join(faults)}")

    def check(self, setup: Setup) -> None:
        self.layout_in(setup.game)

    def _logits(self, observations: Array, masks: Array) -> Array:
        from wildlab.agents.policy.modules import ModuleNetwork

        return ModuleNetwork(self.module, observations.shape[1], masks.shape[1]).outputs(observations, masks)[
            0
        ]

    @answering(0.0)
    def probabilities(self, turn: Turn) -> Array:
        return softmax(f"the network {self.name}", self._logits(turn.observations, turn.masks), turn.masks)

    @answering()
    def act(self, turn: Turn) -> Array:
        return drawn(self.probabilities(turn), turn.seeds)


class SB3Agent(ModuleAgent):
    """Its module is the model's policy. One that learns action values takes the best legal action."""

    def _fit(self, game: Game) -> str:
        space = self.module.observation_space
        box = getattr(space, "spaces", {}).get("observation", space)
        own = getattr(box, "shape", None), getattr(self.module.action_space, "n", None)
        for layout in _layouts(game):
            inputs, actions = _sizes(layout)
            if own == ((inputs,), actions):
                return layout.name
        known = " and ".join("{} has {} and {}".format(each.name, *_sizes(each)) for each in _layouts(game))
        raise InputError(
            f"{self.name} takes observations of shape {own[0]} and has {own[1]} actions. "
            f"In {game.title}, {known}"
        )

    def _logits(self, observations: Array, masks: Array) -> Array:
        import torch

        policy, with_mask = self.module, hasattr(self.module.observation_space, "spaces")
        policy.set_training_mode(False)
        given, _ = policy.obs_to_tensor(
            {"observation": observations, "action_mask": masks} if with_mask else observations
        )
        with torch.no_grad():
            if not hasattr(policy, "q_net"):
                return np.asarray(policy.get_distribution(given).distribution.logits.cpu())
            values = np.where(masks, policy.q_net(given).cpu().numpy(), -np.inf)
        return np.where(values < values.max(axis=1, keepdims=True), -np.inf, values)


def _takes_a_turn(module: Any, method: Any) -> bool:
    first = next(iter(inspect.signature(method).parameters.values()), None)
    if first and ("turn" in first.name.casefold() or "Turn" in str(first.annotation)):
        return True
    names = getattr(getattr(method, "__code__", None), "co_names", ())
    return bool({"observations", "masks"} & (set(names) - set(dir(module))))


def _plays_by_itself(module: Any) -> bool:
    """Many modules have an `act` of another kind: an activation, or a method that takes observations."""
    if not inspect.ismethod(act := getattr(module, "act", None)):
        return _takes_a_turn(module, module.forward) or (
            inspect.isfunction(act) and _takes_a_turn(module, act)
        )
    first = next(iter(inspect.signature(act).parameters), "")
    return _takes_a_turn(module, act) or not first.startswith(("x", "obs", "state", "input"))


def adapted(value: object) -> Agent | None:
    """A library that is not loaded has made no model."""
    torch, sb3 = sys.modules.get("torch"), sys.modules.get("stable_baselines3.common.policies")
    if sb3 and not is_agent(value) and isinstance(policy := getattr(value, "policy", value), sb3.BasePolicy):
        if not (hasattr(policy, "q_net") or hasattr(policy, "action_net")) or hasattr(policy, "lstm_actor"):
            raise InputError(
                f"{type(value).__name__} cannot play as it is. Wrap it in a class with act(turn)"
            )
        agent = SB3Agent(policy)
        agent.name = type(value).__name__
        return agent
    if torch and isinstance(value, torch.nn.Module) and not _plays_by_itself(value):
        return ModuleAgent(value)
    return None
