"""A user's own network as torch trains it. It stands where `Model` does."""

import contextlib
import copy
import hashlib
import inspect
import threading
from collections.abc import Mapping
from typing import Any, Self, cast

import numpy as np
import torch
from torch import Tensor, nn

from game_core.batch.batch import Batch
from game_core.errors import InputError, quoted
from game_core.game import Setup
from game_core.jit import Array
from wildlab.agents.plugins import load_network
from wildlab.agents.policy.agent import POLICY_FORMAT
from wildlab.agents.policy.export import exported
from wildlab.agents.policy.graph import GraphNetwork
from wildlab.agents.policy.logits import LogitNetwork
from wildlab.agents.policy.modules import (
    ModuleNetwork,
    arrays_of,
    call,
    copied,
    load_arrays,
    tensors_of,
    title_of,
)

_CRITIC_WIDTH = 128


def built(network: Any, inputs: int, actions: int, seed: int) -> nn.Module:
    """From a module, what makes one, or the name of either. A maker may take the two sizes."""
    if isinstance(network, str) and ":" not in network:
        raise InputError(f"name the network as FILE.py:OBJECT or MODULE:OBJECT, not {quoted(network)}")
    made = load_network(network) if isinstance(network, str) else network
    if callable(made) and not isinstance(made, nn.Module):
        parameters = inspect.signature(made).parameters.values()
        sized = any(p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD for p in parameters)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            try:
                made = made(inputs, actions) if sized else made()
            except Exception as error:  # It is the user's code.
                raise InputError(f"the network could not be made: {type(error).__name__}: {error}") from error
    if not isinstance(made, nn.Module):
        raise InputError(f"network must be a torch.nn.Module, or make one, not {quoted(made)}")
    if not any(parameter.requires_grad for parameter in made.parameters()):
        raise InputError(f"{title_of(made)} has no parameters to train")
    if other := next((p.dtype for p in made.parameters() if p.dtype != torch.float32), None):
        raise InputError(f"{title_of(made)} has parameters of {other}, and training needs float32")
    return made


class OwnNetwork:
    """What a run keeps about a user's network, to store it as a policy."""

    def __init__(self, network: Any, setup: Setup, layout: str, seed: int) -> None:
        self._rows = first_rows(setup, layout)
        self._sizes = self._rows[0].shape[1], self._rows[1].shape[1]
        self.module, self._graph = built(network, *self._sizes, seed), b""
        self._modes = {part: part.training for part in self.module.modules()}
        try:
            self.probe()
        except InputError as error:
            others = [own.name for own in (setup.game.layout(), *setup.game.layouts) if own.name != layout]
            hints = [
                f". It fits the layout {own}, so give layout={own}"
                for own in others
                if self._fits(setup, own)
            ]
            raise InputError(f"{error}{''.join(hints)}") from error

    def _fits(self, setup: Setup, layout: str) -> bool:
        chosen = setup.game.layout(layout)
        inputs, actions = chosen.observation.size(), len(chosen.actions)
        with contextlib.suppress(InputError):
            ModuleNetwork(self.module, inputs, actions).outputs(
                np.zeros((2, inputs), np.float32), np.ones((2, actions))
            )
            return True
        return False

    def probe(self) -> Array:
        """Its logits in some fixed positions. With the same weights, other code gives others."""
        logits, _ = ModuleNetwork(self.module, *self._sizes).outputs(*self._rows)
        return np.asarray(logits[self._rows[1] != 0])

    def release(self) -> None:
        """Put the user's module back in the mode that it came in."""
        for part, training in self._modes.items():
            part.training = training

    def described(self) -> dict[str, str]:
        """It tells one run from another."""
        shapes = [(name, tuple(tensor.shape)) for name, tensor in tensors_of(self.module).items()]
        digest = hashlib.sha256(repr(shapes).encode()).hexdigest()[:16]
        return {"network": type(self.module).__name__, "network_digest": digest}

    def export(self) -> list[str]:
        """Returns any note for the user."""
        try:
            self._graph = exported(self.module, *self._rows)
        except InputError as error:
            return [
                f"The policy will need its code, as in Policy.load(DIR, network=module), and cannot be named "
                f"as policy:DIR. The cause is in {title_of(self.module)}: {error}."
            ]
        return []

    def stand_in(self) -> nn.Module | None:
        """What `Policy.load` needs in place of a graph."""
        return None if self._graph else copied(self.module)

    def playable(self) -> LogitNetwork:
        if self._graph:
            return GraphNetwork(self._graph, arrays_of(self.module), title_of(self.module))
        return ModuleNetwork(copied(self.module), *self._sizes)

    def manifest(self) -> dict[str, Any]:
        digest = hashlib.sha256(self._graph).hexdigest() if self._graph else None
        about = {"name": type(self.module).__name__, "inputs": self._sizes[0], "graph_digest": digest}
        return {"format": POLICY_FORMAT, "network": about}


class CustomModel(nn.Module):
    """If the user's network gives no values, it gets a critic of its own."""

    def __init__(self, module: nn.Module, observations: Array, masks: Array, seed: int) -> None:
        super().__init__()
        self.module, self.sizes = module, (observations.shape[1], masks.shape[1])
        self.critic: nn.Module | None = None
        ModuleNetwork(module, *self.sizes).probabilities(observations, masks)
        module.eval()  # PPO compares two passes over a row, so dropout must not tell them apart.
        device = next(module.parameters()).device
        logits, values = call(
            module, torch.tensor(observations, device=device), torch.tensor(masks, device=device).bool()
        )
        if not logits.requires_grad:
            raise InputError(f"the logits of {title_of(module)} do not depend on its parameters")
        if values is None:
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(seed)
                hidden = nn.Linear(self.sizes[0], _CRITIC_WIDTH), nn.Linear(_CRITIC_WIDTH, _CRITIC_WIDTH)
                self.critic = nn.Sequential(
                    hidden[0], nn.ReLU(), hidden[1], nn.ReLU(), nn.Linear(_CRITIC_WIDTH, 1)
                )
        self._replicas = [{threading.get_ident(): module}]  # In a list, they are no submodules.

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = type(self).__new__(type(self))
        nn.Module.__init__(twin)
        twin.module, twin.critic, twin.sizes = copied(self.module), copy.deepcopy(self.critic), self.sizes
        twin._replicas = [{}]
        return twin

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """A module may keep things on itself as it runs, so each thread has its own. They share weights."""
        (replicas,) = self._replicas
        if (thread := threading.get_ident()) not in replicas:
            replicas[thread] = copied(self.module, shared=True)
        logits, values = call(replicas[thread], observations, masks)
        return logits, cast(nn.Module, self.critic)(observations).squeeze(1) if values is None else values

    def prepared(self, observations: Array) -> Array:
        return observations

    def matrices(self) -> list[Tensor]:
        """For Muon: the weights of the linear layers but the heads."""
        heads = 1, self.sizes[1], self.sizes[1] + 1
        layers = (part for part in self.modules() if isinstance(part, nn.Linear))
        weights = {id(part.weight): part.weight for part in layers if part.out_features not in heads}
        return [weight for weight in weights.values() if weight.requires_grad and weight.is_leaf]

    def snapshot(self) -> "Snapshot":
        return Snapshot(copy.deepcopy(self))

    def restored(self, arrays: Mapping[str, Array]) -> "Snapshot":
        snapshot = self.snapshot()
        load_arrays(snapshot.module, arrays)
        return snapshot

    def state(self) -> dict[str, Tensor]:
        return tensors_of(self)

    def restore(self, arrays: Mapping[str, Array]) -> None:
        load_arrays(self, arrays)


class Snapshot(ModuleNetwork):
    def __init__(self, model: CustomModel) -> None:
        super().__init__(model, *model.sizes)
        self.title = title_of(model.module)


def first_rows(setup: Setup, layout: str) -> tuple[Array, Array]:
    """Observations and masks from all through some random games, to try a network on."""
    batch, random, rows = Batch(setup, 2, seed=0, layout=layout, threads=1), np.random.default_rng(0), []
    while not batch.finished.any():
        rows.append((batch.observe(), masks := batch.masks()))
        batch.step((masks * (1 + random.random(masks.shape))).argmax(axis=1))
    observations, masks = map(np.concatenate, zip(*rows[:: len(rows) // 24 + 1], strict=True))
    return observations, masks
