"""Vectors and the networks made of them."""

import numpy as np
import pytest

from game_core.jit import Array, Floats, Ints, Record, Table, field, kernel, plain_python, row, scratch
from game_core.jit.vectors import WIDTH, add_whole, load, root, splat, store, total, where_positive
from game_core.network import (
    GRAIN,
    Gradient,
    Inputs,
    Lanes,
    Network,
    activate,
    aligned,
    blame_head,
    blame_layer,
    layer,
    output,
)


class Sheet(Record):
    floats: Table[Floats] = field(np.float32, 4, WIDTH)
    whole: Ints = field(np.int32, WIDTH)


@kernel("a test")
def reckon(sheets: Array) -> float:
    sheet = row(sheets, 0)
    one, other = load(sheet.floats[0]), load(sheet.floats[1])
    mixed = (one - other) * 0.3 + one * other / (root(other * other) + 1)
    mixed += splat(2.0)
    store(sheet.floats[2], mixed)
    store(sheet.floats[3], where_positive(one, other))
    add_whole(sheet.whole, one * 1e9)
    return total(mixed)


def reckoned():
    sheets = Sheet.zeros()
    sheets["floats"][0, :2] = np.random.default_rng(0).normal(size=(2, WIDTH))
    return reckon.bind("Vectors")(sheets), sheets


def test_vectors_reckon_as_numpy_does():
    summed, sheets = reckoned()
    one, other, mixed, gated = sheets["floats"][0].astype(float)
    assert mixed == pytest.approx((one - other) * 0.3 + one * other / (abs(other) + 1) + 2, abs=1e-5)
    assert summed == pytest.approx(mixed.sum(), abs=1e-4) and (gated == other * (one > 0)).all()
    assert sheets["whole"][0] == pytest.approx((one * 1e9).clip(-(2**30), 2**30), rel=1e-6)


def test_plain_python_gives_the_same_bits():
    summed, sheets = reckoned()
    with plain_python():
        again, others = reckoned()
    assert again == summed and others.tobytes() == sheets.tobytes()


@kernel("a test")
def differentiate(networks: Array, gradients: Array) -> float:
    network, gradient, inputs, error = row(networks, 0), row(gradients, 0), scratch(Inputs), scratch(Lanes)
    inputs.count = 0
    activate(inputs, 2, 1.0)
    activate(inputs, 3, -0.5)
    hidden = layer(network, inputs, 0)
    store(error.of, blame_head(network, gradient, 0, hidden, 1.0))
    blame_layer(gradient, inputs, 0, error)
    return output(network, 0, hidden)


def test_the_gradient_is_that_of_finite_differences():
    networks, gradients, run = aligned(Network), aligned(Gradient), differentiate.bind("Networks")
    networks["rows"][0, :4] = np.random.default_rng(1).normal(size=(4, WIDTH))
    value, slopes = run(networks, gradients), gradients["rows"][0, :4] / GRAIN
    assert np.flatnonzero(gradients["touched"]).tolist() == [0, 1, 2, 3]
    for number, lane in np.ndindex(4, 8):
        nudged = networks.copy()
        nudged["rows"][0, number, lane] += 0.004
        assert (run(nudged, gradients) - value) / 0.004 == pytest.approx(slopes[number, lane], abs=0.01)
