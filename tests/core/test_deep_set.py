"""The value network of the experts that choose by rollouts."""

import numpy as np
import pytest

from game_core.expert import deep_set
from game_core.expert.deep_set import Description
from game_core.jit import kernel, row
from game_core.network import GRAIN, Gradient, Network
from wildlab import plain_python

WHOLE, SECOND, HEAD = [(0, 1.0), (2, 0.5)], 3, 9
PARTS = [[(6, 1.0), (7, 2.0)], [(8, 1.0)], [(6, 0.5)]]


@kernel("a test")
def run(networks, gradients, descriptions):
    network, description = row(networks, 0), row(descriptions, 0)
    deep_set.blame_estimate(network, row(gradients, 0), description, 1.0)
    return deep_set.estimate(network, description)


def valued(rows, parts=PARTS):
    """The estimate, and its gradient."""
    networks, gradients, descriptions = Network.zeros(), Gradient.zeros(), Description.zeros()
    networks["rows"][0, : len(rows)] = rows
    own, details = row(descriptions, 0), [pair for part in parts for pair in part]
    own.head, own.second, own.parts, own.whole.count = HEAD, SECOND, len(parts), len(WHOLE)
    own.whole.row[:2], own.whole.size[:2] = zip(*WHOLE, strict=True)
    own.row[: len(details)], own.size[: len(details)] = zip(*details, strict=True)
    own.ends[: len(parts)] = np.cumsum([len(part) for part in parts])
    with plain_python():
        return run.bind("Test")(networks, gradients, descriptions), gradients["rows"][0, : len(rows)] / GRAIN


def formula(rows):
    whole, shared = (sum(size * rows[number + offset] for number, size in WHOLE) for offset in (0, SECOND))
    pooled = sum((shared + sum(size * rows[number] for number, size in part)).clip(0) for part in PARTS)
    return whole.clip(0) @ rows[HEAD] + whole @ rows[HEAD + 1] + pooled @ rows[HEAD + 2] / 4


ROWS = np.random.default_rng(0).normal(0, 0.5, (HEAD + deep_set.HEAD_ROWS, 64))


def test_the_estimate_is_the_formula_whatever_the_order_of_the_parts():
    assert [valued(ROWS, parts)[0] for parts in (PARTS, PARTS[::-1])] == pytest.approx(
        [formula(ROWS)] * 2, 1e-4
    )


def test_the_gradient_is_that_of_finite_differences():
    slopes = np.zeros_like(ROWS)
    for place in np.ndindex(ROWS.shape):
        nudged = ROWS.copy()
        nudged[place] += 1e-6
        slopes[place] = (formula(nudged) - formula(ROWS)) / 1e-6
    assert valued(ROWS)[1] == pytest.approx(slopes, abs=1e-3)
