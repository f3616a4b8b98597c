"""Sets, digests and sparse products: compiled, in plain Python, and on a processor without AVX2 or BMI2."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from game_core.jit import Array, Floats, Ints, Record, field, kernel, nth, plain_python, row
from game_core.jit.bits import SPARE, list_members
from game_core.jit.digests import digest
from game_core.jit.native.pipeline import has_feature
from game_core.jit.sparse import add_rows, compress, load_at
from game_core.jit.vectors import WIDTH, store

SETS = [
    0,
    1,
    -1,
    1 << 62,
    -(1 << 63),
    0x8000_0001_0100,
    *np.random.default_rng(0).integers(2**63, size=20).tolist(),
]


class Listing(Record):
    listed: Ints = field(np.int16, 3 + 64 + SPARE)
    picked: Ints = field(np.int8, 64)


class Odd(Record):
    of: Floats = field(np.float32, 13)


class Product(Record):
    count: int = field(np.int64)
    number: Ints = field(np.int32, 2 * WIDTH)
    size: Floats = field(np.float32, 2 * WIDTH)
    sums: Floats = field(np.float32, WIDTH)


@kernel("a test")
def list_set(listings: Array, bits: int) -> None:
    listing = row(listings, 0)
    list_members(listing.listed, 3, bits, 100)
    for place in range(64):
        listing.picked[place] = nth(bits, place)


@kernel("a test")
def digest_all(records: Array, digests: Array) -> None:
    for i in range(len(records)):
        digests[i] = digest(row(records, i))


@kernel("a test")
def multiply(products: Array, inputs: Array, weights: Array) -> None:
    own = row(products, 0)
    for first in (0, WIDTH):
        own.count = compress(own.number, own.size, own.count, load_at(inputs, first), first)
    store(own.sums, add_rows(load_at(weights, 0), weights, WIDTH, own.number, own.size, own.count))


def listed(bits):
    listings = Listing.zeros()
    list_set.bind("Sparse")(listings, bits)
    return listings["listed"][0, : 3 + (bits % 2**64).bit_count()].tolist(), listings["picked"][0].tolist()


def digests():
    """Of every record with one or two numbers at 1, as observations are."""
    records, (one, other) = Odd.zeros(91), np.triu_indices(13)
    records["of"][np.arange(91), one] = records["of"][np.arange(91), other] = 1
    digest_all.bind("Sparse")(records, found := np.zeros(91, np.uint64))
    return found.tolist()


def multiplied(live):
    random, products = np.random.default_rng(live), Product.zeros()
    inputs, weights = (
        np.zeros(2 * WIDTH, np.float32),
        random.normal(size=(1 + 2 * WIDTH, WIDTH)).astype(np.float32),
    )
    inputs[random.permutation(2 * WIDTH)[:live]] = random.normal(size=live)
    multiply.bind("Sparse")(products, inputs, weights.ravel())
    assert products["number"][0, : products["count"][0]].tolist() == np.flatnonzero(inputs).tolist()
    return products["sums"][0], weights[0] + inputs.astype(float) @ weights[1:]


def everything():
    return repr(
        ([listed(bits) for bits in SETS], digests(), [multiplied(n)[0].tobytes() for n in (0, 7, 128)])
    )


@pytest.mark.parametrize("bits", SETS)
def test_a_sets_members_are_listed_and_picked_in_order(bits):
    members = [member for member in range(64) if bits >> member & 1]
    assert listed(bits) == ([0, 0, 0, *(100 + n for n in members)], members + [64] * (64 - len(members)))


def test_records_that_differ_have_different_digests():
    assert len(set(digests())) == 91


@pytest.mark.parametrize("live", [0, 1, 4, 7, 50, 128])
def test_a_sparse_product_is_numpys(live):
    np.testing.assert_allclose(*multiplied(live), atol=1e-4)


def test_plain_python_gives_the_same_bits():
    compiled = everything()
    with plain_python():
        assert everything() == compiled


def in_a_new_process(tmp_path, **variables):
    """The results, and the machine code. That can be read only as it is compiled."""
    script = (
        "from tests.core.test_sparse import *; print(everything());"
        "print(*(code for own in (multiply, list_set) for code in own.bind('Sparse').inspect_asm().values()))"
    )
    environment = os.environ | {"WILDLAB_CACHE": str(tmp_path)} | variables
    command, root = [sys.executable, "-c", script], Path(__file__).parents[2]
    done = subprocess.run(command, env=environment, cwd=root, capture_output=True, text=True, check=True)
    return done.stdout.split("\n", 1)


def test_the_machine_code_uses_the_vector_instructions_that_the_processor_has(tmp_path):
    _, code = in_a_new_process(tmp_path)
    assert bool(re.search(r"vmulps.*ymm", code) and re.search(r"vperm(ps|d)", code)) == has_feature("avx2")
    assert ("pdep" in code) == has_feature("bmi2")
    assert not re.search("vfmadd|zmm|insertq", code)


def test_a_processor_without_them_gives_the_same_bits(tmp_path):
    results, code = in_a_new_process(tmp_path, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    assert results == everything() and not re.search("ymm|pdep", code)
