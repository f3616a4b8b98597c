"""Damping for self-play that goes round in circles, as it does where good play must mix its moves.

The magnet is a slow average of the learner, and a term of the loss pulls the learner towards it. That also
slows honest progress, so the pull is off until the learner clearly loses to a past version of itself.
"""

import copy
import math
from typing import Any

import torch
from torch import Tensor, nn

from game_core.jit import Array

_MEMORY = 30  # Iterations.
_DEVIATIONS = 3  # A loss within so many standard errors may be luck.
_GAIN = 4.0
_FADING = 0.998
_LEAST_PULL = 0.02


class Magnet:
    def __init__(self, model: Any, most: float) -> None:
        self.model, self._most = copy.deepcopy(model).requires_grad_(False), most
        self.pull = 0.0

    def hear(self, surplus: Array) -> None:
        """`surplus` is the learner's result less an even one, in each game against a past version."""
        shortfall = -float(surplus.mean()) - _DEVIATIONS / math.sqrt(len(surplus))
        pull = min(_FADING * self.pull + _GAIN * max(shortfall, 0.0), self._most)
        self.pull = pull if pull >= _LEAST_PULL else 0.0

    @torch.no_grad()
    def follow(self, model: nn.Module, iterations: int) -> None:
        """Early on it forgets faster, so as not to hold the learner to its untrained self."""
        for own, latest in zip(self.model.parameters(), model.parameters(), strict=True):
            own.lerp_(latest, 1 / min(_MEMORY, 1 + iterations / 3))

    def penalty(self, observations: Tensor, masks: Tensor, logs: Tensor) -> Tensor:
        """Cross-entropy from the magnet to the learner, summed. It also brings back moves that died out."""
        held = torch.where(masks, self.model(observations, masks)[0], -1e4).softmax(1)
        return -self.pull * (held * logs).sum()
