"""Muon (Jordan and others, 2024): a weight matrix steps along its momentum, made nearly orthogonal.

`torch.optim.Muon` does this in bfloat16, which most CPUs only emulate.
"""

from typing import cast

import torch
from torch import Tensor

_MOMENTUM = 0.9
_ITERATIONS = 4
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.775, 2.0315  # The published coefficients of the iteration.
_ADAM_SIZE = 0.2  # The usual root mean square of Adam's step, so that learning rates compare.


def orthogonalised(matrix: Tensor) -> Tensor:
    """The same singular vectors, with all but the smallest singular values near 1."""
    tall = matrix.shape[0] > matrix.shape[1]
    wide = (matrix.T if tall else matrix) / (matrix.norm() + 1e-12)
    for _ in range(_ITERATIONS):
        gram = wide @ wide.T
        wide = torch.addmm(
            wide, torch.addmm(gram, gram, gram, beta=_CUBIC, alpha=_QUINTIC), wide, beta=_LINEAR
        )
    return cast(Tensor, wide.T if tall else wide)


@torch.no_grad()
def muon_step(weight: Tensor, momentum: Tensor, rate: float) -> None:
    assert weight.grad is not None
    momentum.lerp_(weight.grad, 1 - _MOMENTUM)
    direction = orthogonalised(weight.grad.lerp(momentum, _MOMENTUM))
    weight.add_(direction, alpha=-rate * _ADAM_SIZE * max(weight.shape) ** 0.5)
