"""The generalist's network in torch, and its inputs as tensors."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from biowild_env.constants import Phase
from biowild_env.content.describe import EffectRow
from biowild_env.generalist.cards import CODES, FACE, Faces, embedded, faces_of
from biowild_env.generalist.features import Given
from biowild_env.generalist.network import DEPTH, Weights
from game_core.jit import Array
from game_core.jit.vectors import WIDTH

# There are few decks to learn from. So that it cannot learn them by heart, each step hides some of their
# texts and bags of cards, and adds noise to the cards' numbers.
HIDDEN_TEXTS, HIDDEN_BAGS, NOISE = 0.3, 0.5, 0.2
_TEXT = 32


class Choices(NamedTuple):
    """Some choices in one deck. From `owner` on there is a row for each option."""

    given: Tensor
    bags: Tensor
    owner: Tensor
    told: Tensor
    option_bags: Tensor
    target: Tensor


def _blurred(faces: Faces) -> Faces:
    shown = torch.rand(len(faces.sizes), 1, 1) > HIDDEN_TEXTS
    return Faces(faces.numbers + NOISE * torch.randn_like(faces.numbers), faces.codes, faces.sizes * shown)


class Model(nn.Module):
    """The twin of `generalist/network.py`."""

    def __init__(self, numbers: int) -> None:
        super().__init__()
        shapes = {name: Weights.dtype[name].shape for name in Weights.dtype.names or ()}
        shapes |= {
            "codes": (CODES * len(EffectRow._fields), _TEXT),
            "sizes": (3, _TEXT),
            "texts": (_TEXT, WIDTH),
        }
        shapes |= {"numbers": (numbers, WIDTH), "bias": (1, WIDTH)}
        shapes |= dict.fromkeys(("own", "other", "deck"), (WIDTH, FACE))
        self.weights = nn.ParameterDict(
            {n: torch.randn(s) * 0.7 / max(s[0], WIDTH) ** 0.5 for n, s in shapes.items()}
        )

    def arrays(self, sharpness: Sequence[float]) -> dict[str, Array]:
        arrays = {name: weight.detach().numpy().copy() for name, weight in self.weights.items()}
        return arrays | {"heads": arrays["heads"] * np.array(sharpness, np.float32)[:, None]}

    def forward(self, decks: Sequence[tuple[Faces, Choices]]) -> tuple[Tensor, Tensor]:
        """Each option's log probability, and its target."""
        w, parts, first = self.weights, [], 0
        for faces, choices in decks:
            vectors = embedded(dict(w), _blurred(faces) if self.training else faces)
            bags, own = (bag.float() @ vectors for bag in (choices.bags, choices.option_bags))
            if self.training:
                bags = bags * (torch.rand(bags.shape[1], 1) > HIDDEN_BAGS) / (1 - HIDDEN_BAGS)
            bags, own = bags.flatten(1), own.flatten(1)
            parts.append(choices._replace(bags=bags, option_bags=own, owner=choices.owner + first))
            first += len(bags)
        given, bags, owner, told, option_bags, target = map(torch.cat, zip(*parts, strict=True))
        position = (given.float() @ w["given"] + bags @ w["bags"]).relu()
        layer = told.float() @ w["told"] + option_bags @ w["option_bags"]
        gate, shift = ((position @ w[name]).index_select(0, owner) for name in ("gate", "position"))
        layer = layer * (gate + 1) + shift
        for hidden, bias in zip(w["hidden"].chunk(DEPTH), w["biases"], strict=True):
            layer = layer + torch.addmm(bias, layer.relu(), hidden)
        head = given[:, : Given.ASKING].argmax(1).clamp(max=Phase.REVEAL)[owner, None]
        logits = (layer.relu() @ w["heads"].T).gather(1, head).squeeze(1)
        logits = (
            logits - torch.full((first,), -torch.inf).scatter_reduce(0, owner, logits.detach(), "amax")[owner]
        )
        return logits - torch.zeros(first).index_add(0, owner, logits.exp()).log()[owner], target


def choices_of(situations: Array, shares: Array, faces: int) -> Choices:
    owner, index = np.nonzero(np.arange(situations["actions"].shape[1]) < situations["count"][:, None])
    options = situations["options"]
    halves = situations["numbers"], situations["bags"][..., :faces]
    given, bags, told, option_bags = (
        torch.from_numpy(np.ascontiguousarray(part)).half()
        for part in (*halves, options["numbers"][owner, index], options["bags"][..., :faces][owner, index])
    )
    target = torch.from_numpy(shares[owner, situations["actions"][owner, index]]).float()
    return Choices(given, bags, torch.from_numpy(owner), told, option_bags, target)


def faces_in(setup: Any) -> Faces:
    numbers, codes, sizes = map(torch.from_numpy, faces_of(setup.orderless_content()[0]))
    return Faces(numbers.float(), codes, sizes.float())
