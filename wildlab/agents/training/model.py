"""The network as torch trains it. `snapshot` turns it into the `Network` that plays."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from game_core.errors import InputError, quoted
from game_core.jit import Array
from wildlab.agents.policy.network import Network
from wildlab.agents.training.survey import Inputs

_REVIVED_SIZE = 0.5  # Of a revived unit's weights, beside the others of its layer.


def checked_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.ones(1, device=device).item()
    except Exception as error:  # Each backend fails in a way of its own.
        cause = str(error).strip().partition("\n")[0][:200]
        raise InputError(f"the device {quoted(name)} cannot be used: {cause}") from None
    return device


class Model(nn.Module):
    def __init__(self, inputs: Inputs, actions: int, width: int, layers: int, seed: int) -> None:
        super().__init__()
        self.inputs = inputs
        sizes = [len(inputs.columns), *[width] * layers, actions + 1]
        generator = torch.Generator().manual_seed(seed)
        gains = [1.0, *[2**0.5] * (layers - 1), 0.01]
        self.weights = nn.ParameterList(
            nn.init.orthogonal_(torch.empty(after, before), gain, generator)
            for (before, after), gain in zip(pairwise(sizes), gains, strict=True)
        )
        self.biases = nn.ParameterList(torch.zeros(size) for size in sizes[1:])

    def forward(self, scaled: Tensor, masks: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The actions' logits, and the value."""
        outputs = scaled
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            outputs = nn.functional.linear(outputs.relu_() if depth else outputs, weight, bias)
        logits, values = torch.split(outputs, [outputs.shape[1] - 1, 1], dim=1)
        return logits, values.squeeze(1)

    def prepared(self, observations: Array) -> Array:
        return self.inputs.scaled(observations)

    def matrices(self) -> list[Tensor]:
        """For Muon."""
        return list(self.weights)[:-1]

    def restored(self, arrays: Mapping[str, Array]) -> Network:
        """A snapshot, from its arrays."""
        return Network(**arrays)

    def state(self) -> dict[str, Tensor]:
        return self.state_dict()

    def restore(self, arrays: Mapping[str, Array]) -> None:
        self.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})

    @torch.no_grad()
    def revive(self, scaled: Tensor, random: np.random.Generator) -> None:
        """Give new inputs, and no outputs yet, to each unit that is silent on all these rows.

        Otherwise most of the last hidden layer dies in a long run.
        """
        outputs = scaled
        for weight, bias, onward in zip(self.weights, self.biases, self.weights[1:], strict=False):
            inputs, outputs = outputs, nn.functional.linear(outputs, weight, bias)
            silent = outputs.amax(dim=0) <= 0
            fresh = torch.tensor(random.normal(size=(int(silent.sum()), weight.shape[1])), dtype=weight.dtype)
            weight[silent] = fresh.to(weight.device) * weight.square().mean().sqrt() * _REVIVED_SIZE
            bias[silent] = -weight[silent] @ inputs.mean(dim=0)
            onward[:, silent] = 0
            outputs.relu_()

    def adopt(self, network: Network) -> None:
        """Take on a network's weights: the reverse of `snapshot`."""
        centre, columns, mean, scale = self.inputs
        usual = centre.copy()
        usual[columns] = mean
        shift = np.einsum("i,ij->j", usual - network.centre, network.first)
        weights = network.first[columns].T / scale, *network.hidden.transpose(0, 2, 1), network.heads
        biases = network.biases[0] + shift, *network.biases[1:], network.head_biases
        for parameter, values in zip((*self.weights, *self.biases), (*weights, *biases), strict=True):
            parameter.data.copy_(torch.from_numpy(values))

    def snapshot(self) -> Network:
        """The scaling of the inputs is folded into the first layer."""
        weights = [weight.detach().cpu().numpy() for weight in self.weights]
        biases = [bias.detach().cpu().numpy() for bias in self.biases]
        centre, columns, mean, scale = self.inputs
        width = len(weights[0])
        first = np.zeros((len(centre), width), np.float32)
        first[columns] = weights[0].T * scale[:, None]
        shift = np.einsum("i,ij->j", centre[columns] - mean, first[columns])
        hidden = np.array([weight.T for weight in weights[1:-1]], np.float32, order="C").reshape(
            -1, width, width
        )
        stacked = np.array([biases[0] + shift, *biases[1:-1]], np.float32)
        return Network(centre, first, hidden, stacked, weights[-1].copy(), biases[-1].copy())
