"""The primitives that compiled rules are written with."""

from contextlib import nullcontext
from enum import IntEnum

import numpy as np
import pytest
from numba import njit
from numba.core.caching import NullCache
from numba.core.errors import NumbaError

from game_core.jit import (
    Flags,
    Floats,
    Ints,
    Record,
    Table,
    absent,
    clear,
    copy,
    copy_leading,
    count,
    field,
    inline_rule,
    kernel,
    lowest,
    members,
    noinline_rule,
    optional_row,
    plain_python,
    present,
    row,
    rule,
    scratch,
)
from game_core.jit.native.fingerprint import fingerprint
from game_core.jit.native.pipeline import Library, require_hooks


class Colour(IntEnum):
    RED = 0
    BLUE = 2


class Pair(Record):
    small: int = field(np.int8)
    wide: int = field(np.int64)


class Box(Record):
    before: int = field(np.int8)
    grid: Ints = field(np.int16, 2, 3)
    pairs: Table[Pair] = field(Pair, 2)
    flag: bool = field(np.bool_)
    weights: Floats = field(np.float32, 2)
    after: int = field(np.uint8)


def run(function, *args):
    return kernel("the tests")(function).bind("a probe")(*args)


@kernel("the tests")
def describe_set(bits, found):
    for index, member in enumerate(members(bits)):
        found[index] = member
    return count(bits), lowest(bits)


@pytest.mark.parametrize("expected", [[], [0], [63], [0, 31, 32, 63], list(range(64))], ids=len)
def test_sets_hold_members_up_to_63_compiled_and_in_python(expected):
    bits = np.array(sum(1 << member for member in expected), np.uint64).view(np.int64).item()
    found, summary = np.full(64, -1), (len(expected), min(expected, default=64))
    assert describe_set.bind("a probe")(bits, found) == (count(bits), lowest(bits)) == summary
    assert found[found >= 0].tolist() == list(members(bits)) == expected


def test_compiled_code_and_python_agree_on_every_kind_of_field():
    def probe(boxes):
        box = row(boxes, 1)
        box.grid[1, 2] = box.before * box.after  # Both are widened first.
        box.grid[0][1] = len(box.grid) * 10 + len(box.grid[0])
        box.pairs[1].wide = box.pairs[0].small << 40
        box.flag = box.before < 0
        box.weights[1] = box.weights[0] / 2

    boxes = Box.zeros(2)
    box = row(boxes, 1)
    box.before, box.after, box.pairs[0].small, box.weights[0] = -100, 200, -3, 0.5
    run(probe, boxes)
    assert box.grid.tolist() == [[0, 23, 0], [0, 0, -20_000]]
    assert (box.pairs[1].wide, box.flag, box.weights[1]) == (-3 << 40, True, 0.25)
    assert not any(boxes[:1].tobytes())


def test_a_record_may_hold_an_array_of_flags():
    class Switches(Record):
        on: Flags = field(np.bool_, 3)

    def probe(records):
        switches = row(records, 0)
        switches.on[2] = not switches.on[0]

    records = Switches.zeros()
    run(probe, records)
    assert records["on"].tolist() == [[False, False, True]]


def test_copy_and_clear_touch_their_target_alone():
    def probe(boxes):
        spare = scratch(Box)
        copy(spare, row(boxes, 0))
        clear(row(boxes, 0))
        copy(row(boxes, 1), spare)
        clear(row(boxes, 1).grid[0])
        copy(row(boxes, 2).pairs[1], spare.pairs[0])

    boxes = Box.zeros(3)
    boxes["before"][0], boxes["grid"][0], boxes["pairs"][0] = 7, [[1, 2, 3], [4, 5, 6]], [(8, 9), (1, 1)]
    expected = Box.zeros(3)
    expected[1] = boxes[0]
    expected["grid"][1, 0], expected["pairs"][2, 1] = 0, (8, 9)
    run(probe, boxes)
    assert np.array_equal(boxes, expected)


def test_a_read_sees_a_write_made_through_another_name():
    @rule
    def write_and_read(one, other):
        one.wide = 1
        other.wide = 2
        first = one.wide
        clear(other)
        return first, one.wide

    def probe(pairs, index):
        return write_and_read(row(pairs, 0), row(pairs, index))

    compiled = kernel("the tests")(probe).bind("a probe")
    assert (compiled(Pair.zeros(2), 0), compiled(Pair.zeros(2), 1)) == ((2, 0), (1, 1))


@pytest.mark.parametrize("in_python", [False, True])
def test_the_leading_bytes_of_a_record_can_be_copied_alone(in_python):
    def probe(pairs):
        copy_leading(row(pairs, 0), row(pairs, 1), 8)

    pairs = np.array([(1, 2), (3, 4)], Pair.dtype)
    with plain_python() if in_python else nullcontext():
        run(probe, pairs)
    assert pairs.tolist() == [(3, 2), (3, 4)]


def test_a_record_may_be_absent():
    def probe(some, none):
        return present(optional_row(some, 0)), present(optional_row(none, 0)), present(absent(Pair))

    assert run(probe, Pair.zeros(1), Pair.zeros(0)) == (True, False, False)


@pytest.mark.parametrize("decorate", [rule, inline_rule, noinline_rule])
def test_rules_take_defaults_and_keywords(decorate):
    @decorate
    def digits(first: int, second: int = 2, third: int = Colour.BLUE) -> int:
        return first * 100 + second * 10 + third

    def probe():
        return digits(1), digits(1, 5), digits(1, third=7), digits(third=1, second=2, first=True)

    assert run(probe) == (122, 152, 127, 121)


def test_an_enum_works_wherever_a_number_does():
    favourite = Colour.BLUE

    def probe(boxes):
        box = row(boxes, 0)
        box.before = Colour.BLUE
        box.grid[Colour.RED, Colour.BLUE] = (1 << Colour.BLUE) + favourite
        return box.before == Colour.BLUE, max(Colour.RED, box.before), box.grid[0, 2]

    assert run(probe, Box.zeros()) == (True, 2, 6)


@rule
def countdown(number: int) -> int:
    return 0 if number == 0 else countdown(number - 1)


@rule
def ping(number: int) -> int:
    return 0 if number == 0 else pong(number - 1)


@rule
def pong(number: int) -> int:
    return ping(number)


@pytest.mark.parametrize("recursive", [countdown, ping], ids=["direct", "mutual"])
def test_recursion_is_refused(recursive):
    with pytest.raises(NumbaError, match=f"{recursive.__name__} calls itself"):
        run(lambda: recursive(3))


@rule
def misspelt() -> int:
    return scratch(Pair).nothing


@rule
def listing() -> int:
    numbers = [1, 2]
    numbers.append(3)
    return len(numbers)


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        (misspelt, f"no field 'nothing'. Its fields: {', '.join(Pair.dtype.names)}"),
        (listing, "making a list, a dict or an array. A rule cannot"),
    ],
    ids=["field", "list"],
)
def test_a_common_slip_in_a_rule_is_refused_with_its_cause(faulty, cause):
    with pytest.raises(NumbaError, match=cause):
        run(lambda: faulty())


def test_a_copy_between_different_layouts_is_refused():
    with pytest.raises(NumbaError, match="copy"):
        run(lambda: copy(scratch(Pair), scratch(Box)))


def test_a_mistyped_field_is_named():
    with pytest.raises(NumbaError, match="smal"):
        run(lambda: scratch(Pair).smal)


def test_a_rule_runs_only_inside_a_kernel():
    @rule
    def double(number: int) -> int:
        return 2 * number

    for caller in (double, njit(lambda number: double(number))):
        with pytest.raises((TypeError, NumbaError), match="only be called from a @rule or a @kernel"):
            caller(1)


def digest_of(source, filename="rules.py"):
    names = globals().copy()
    exec(compile(source, filename, "exec"), names)
    return fingerprint(names["root"])


@pytest.mark.parametrize(
    ("source", "one", "other"),
    [
        ("def root(): return {}", "1", "2"),
        ("def root(): return {}", "1", "1.0"),
        ("def root(a): return a {} 1", "<", "<="),
        ("def root(a): return a in {{1, {}}}", "2", "3"),
        ("def root(a={}): return a", "1", "2"),
        ("def root(*, a={}): return a", "1", "2"),
        ("def root(a: {}): return a", "int", "bool"),
        ("K = {}\ndef root(): return K", "(1, (2, 3))", "((1, 2), 3)"),
        ("K = np.arange(5000); K[2500] = {}\ndef root(): return K[0]", "1", "2"),
        ("K = {}\ndef root():\n def inner(): return K\n return inner()", "1", "2"),
        ("class E(IntEnum): A = {}\ndef root(): return E.A", "1", "2"),
        ("class R(Record): a = field(np.int{})\ndef root(): return R", "8", "16"),
        ("root = (lambda k: lambda: k)({})", "1", "2"),
        ("@rule\ndef helper(): return {}\ndef root(): return helper()", "1", "2"),
    ],
)
def test_the_digest_follows_all_that_a_function_reaches(source, one, other):
    assert digest_of(source.format(one)) == digest_of(source.format(one))
    assert digest_of(source.format(one)) != digest_of(source.format(other))


def test_the_digest_ignores_paths_comments_and_code_that_is_not_reached():
    plain = digest_of("def root(): return 1")
    assert digest_of("# A comment.\nUNUSED = 5\n\ndef root():\n    return 1\n", "moved.py") == plain


def test_the_changes_to_numbas_compiler_take_effect():
    """They override private methods, which a new numba could stop calling."""

    @rule
    def halve(number: int) -> int:
        return number // 2

    compiled = kernel("the tests")(lambda number: halve(number)).bind("a probe")
    compiled._cache = NullCache()
    assert compiled(7) == 3
    (result,) = compiled.overloads.values()
    assert isinstance(result.library, Library)
    # Only a private function can be dropped once it is inlined.
    assert not [function for function in result.library.get_defined_functions() if "halve" in function.name]
    assert "+avx512" not in result.library.codegen._tm_features


def test_a_numba_that_lacks_a_hook_is_refused_with_the_way_out():
    with pytest.raises(RuntimeError, match=r"lacks _no_such_hook.*NUMBA_DISABLE_JIT=1"):
        require_hooks(Library, "finalize", "_no_such_hook")
