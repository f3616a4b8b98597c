"""A user's own `torch.nn.Module` as a policy network, and Wildlab's own network as a module."""

import copy
import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from game_core.errors import InputError, quoted
from game_core.jit import Array
from wildlab.agents.policy.logits import LogitNetwork
from wildlab.agents.policy.network import Network


def title_of(module: nn.Module) -> str:
    return f"the network {type(module).__name__}"


def takes_masks(module: nn.Module) -> bool:
    names = list(inspect.signature(module.forward).parameters.values())[1:2]
    return any(
        p.kind is p.POSITIONAL_OR_KEYWORD and (p.default is p.empty or "mask" in p.name) for p in names
    )


def tensors_of(module: nn.Module) -> dict[str, Tensor]:
    return dict(module.named_parameters()) | dict(module.named_buffers())


def arrays_of(module: nn.Module) -> dict[str, Array]:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors_of(module).items()}


@torch.no_grad()
def load_arrays(module: nn.Module, arrays: Mapping[str, Array]) -> None:
    own = tensors_of(module)
    for name in own | dict(arrays):
        here, there = (
            str(tuple(table[name].shape)) if name in table else "absent" for table in (own, arrays)
        )
        if here != there:
            raise InputError(
                f"{title_of(module)} does not fit the weights: {name} is {here} in it, and {there} in them"
            )
    for name, tensor in own.items():
        tensor.copy_(torch.tensor(arrays[name]))


def copied(module: nn.Module, shared: bool = False) -> nn.Module:
    """Tensors that it kept from its last pass are not copied, as those of a graph cannot be."""
    kept = [value for part in module.modules() for value in vars(part).values() if isinstance(value, Tensor)]
    own = [*(value for value in kept if not value.is_leaf), *(tensors_of(module).values() if shared else ())]
    try:
        return copy.deepcopy(module, {id(tensor): tensor for tensor in own})
    except Exception as error:  # It is the user's object.
        raise InputError(f"{title_of(module)} cannot be copied: {type(error).__name__}: {error}") from error


def split(who: str, result: Any, rows: int, actions: int) -> tuple[Tensor, Tensor | None]:
    """A network's result as logits, and values if it has any."""
    parts = list(result) if isinstance(result, tuple | list) else [result]
    shapes = [tuple(part.shape) if isinstance(part, Tensor) else type(part).__name__ for part in parts]
    if shapes == [(rows, actions)]:
        return parts[0], None
    if shapes in ([(rows, actions), (rows,)], [(rows, actions), (rows, 1)]):
        return parts[0], parts[1].reshape(-1)
    raise InputError(
        f"{who} must return logits of shape {(rows, actions)}, alone or with values of shape {(rows,)}, "
        f"for {rows} observations. It returned {' and '.join(map(str, shapes))}"
    )


def call(module: nn.Module, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor | None]:
    try:
        result = module(observations, masks) if takes_masks(module) else module(observations)
    except InputError:
        raise
    except Exception as error:  # It is the user's code.
        raise InputError(
            f"{title_of(module)} failed on observations of shape {tuple(observations.shape)}: "
            f"{type(error).__name__}: {error}"
        ) from error
    return split(title_of(module), result, *masks.shape)


class ModuleNetwork(LogitNetwork):
    """It runs the module as it stands, in evaluation mode."""

    def __init__(self, module: nn.Module, inputs: int, actions: int) -> None:
        if not isinstance(module, nn.Module):
            raise InputError(f"network must be an instance of a torch.nn.Module, not {quoted(module)}")
        self.module, self.title, self.sizes = module, title_of(module), (inputs, actions)

    def arrays(self) -> dict[str, Array]:
        return arrays_of(self.module)

    @torch.no_grad()
    def outputs(self, observations: Array, masks: Array, threads: int = 1) -> tuple[Array, Array]:
        like = next(self.module.parameters(), torch.zeros((), dtype=torch.float32))
        learning = [part for part in self.module.modules() if part.training]
        self.module.eval()
        try:
            given = torch.tensor(observations).to(like), torch.tensor(masks, device=like.device).bool()
            logits, values = call(self.module, *given)
        finally:
            for part in learning:
                part.training = True
        worths = np.zeros(len(masks), np.float32) if values is None else values.float().cpu().numpy()
        if not np.isfinite(worths).all():
            raise InputError(f"{self.title} gave NaN or infinity among its values")
        return logits.float().cpu().numpy(), worths


class Perceptron(nn.Module):
    """Wildlab's own network in torch. It maps observations to logits and values."""

    centre: Tensor

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.register_buffer("centre", torch.tensor(network.centre))
        weights = network.first.T, *network.hidden.transpose(0, 2, 1), network.heads
        self.weights = nn.ParameterList(torch.tensor(np.ascontiguousarray(weight)) for weight in weights)
        self.biases = nn.ParameterList(torch.tensor(bias) for bias in (*network.biases, network.head_biases))

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        outputs = observations - self.centre
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            outputs = nn.functional.linear(outputs.relu() if depth else outputs, weight, bias)
        return outputs[..., :-1], outputs[..., -1]
