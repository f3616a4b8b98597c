"""The compiled forms of the functions in `jit/sparse.py`.

They work on a register's worth of lanes at a time. Given whole vectors, LLVM would run out of registers.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from game_core.jit.native.bits import listed_bytes
from game_core.jit.native.pipeline import has_feature
from game_core.jit.native.vectors import VECTOR, shuffled, spread
from game_core.jit.native.views import WORD, View, check_index
from game_core.jit.sparse import add_rows, compress, load_at
from game_core.jit.vectors import WIDTH

_LANES = 8  # Of a register in AVX2.
_INT, _FLOAT = ir.IntType(32), ir.FloatType()
_INTS, _FLOATS = ir.VectorType(_INT, _LANES), ir.VectorType(_FLOAT, _LANES)


def _is_plain(values: Any) -> bool:
    return isinstance(values, types.Array) and values.copy(readonly=False) == types.float32[::1]


def _are_lists(numbers: Any, sizes: Any) -> bool:
    kinds = numbers.layout.base, sizes.layout.base, sizes.layout.shape
    return kinds == (np.int32, np.float32, numbers.layout.shape[:1])


@type_callable(load_at)
def _type_load_at(context: Any) -> Any:
    return lambda values, first: VECTOR(values, types.int64) if _is_plain(values) else None


@type_callable(compress)
def _type_compress(context: Any) -> Any:
    def typed(numbers: Any, sizes: Any, count: Any, vector: Any, first: Any) -> Any:
        signature = types.int64(numbers, sizes, types.int64, VECTOR, types.int64)
        return signature if _are_lists(numbers, sizes) else None

    return typed


@type_callable(add_rows)
def _type_add_rows(context: Any) -> Any:
    def typed(vector: Any, rows: Any, first: Any, numbers: Any, sizes: Any, count: Any) -> Any:
        signature = VECTOR(VECTOR, rows, types.int64, numbers, sizes, types.int64)
        return signature if _is_plain(rows) and _are_lists(numbers, sizes) else None

    return typed


def _at(builder: Any, start: Any, place: Any, kind: Any) -> Any:
    """The address of a four-byte number, as that of a `kind`."""
    return builder.bitcast(builder.gep(builder.bitcast(start, _INT.as_pointer()), [place]), kind.as_pointer())


def _row(context: Any, builder: Any, kind: Any, values: Any, first: Any, lanes: Any) -> Any:
    array = context.make_array(kind)(context, builder, values)
    for index in (first, builder.add(first, WORD(WIDTH - 1))):
        check_index(context, builder, index, builder.extract_value(array.shape, 0), "an array of numbers")
    return _at(builder, array.data, first, lanes)


def _registers(builder: Any, vector: Any) -> list[Any]:
    return [shuffled(builder, vector, list(range(lane, lane + _LANES))) for lane in range(0, WIDTH, _LANES)]


def _permuted(builder: Any, register: Any, lanes: Any) -> Any:
    if has_feature("avx2"):
        kind = ir.FunctionType(_FLOATS, [_FLOATS, _INTS])
        permute = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.permps")
        return builder.call(permute, [register, lanes])
    result = _FLOATS(ir.Undefined)
    for lane in map(_INT, range(_LANES)):
        number = builder.extract_element(register, builder.extract_element(lanes, lane))
        result = builder.insert_element(result, number, lane)
    return result


@lower_builtin(load_at, types.Array, types.int64)
def _load_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(
        _row(context, builder, signature.args[0], args[0], args[1], ir.VectorType(_FLOAT, WIDTH)), align=4
    )


@lower_builtin(compress, View, View, types.int64, VECTOR, types.int64)
def _compress(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    numbers, sizes, count, vector, first = args
    for index in (count, builder.add(count, WORD(WIDTH - 1))):
        check_index(context, builder, index, WORD(signature.args[0].layout.shape[0]), "a list of lanes")
    firsts = spread(builder, builder.trunc(first, _INT), _LANES)
    for register in _registers(builder, vector):
        kept = builder.bitcast(builder.fcmp_unordered("!=", register, _FLOATS(None)), ir.IntType(_LANES))
        kept = builder.zext(kept, WORD)
        lanes = builder.zext(listed_bytes(builder, kept), _INTS)
        builder.store(builder.add(lanes, firsts), _at(builder, numbers, count, _INTS), align=4)
        builder.store(_permuted(builder, register, lanes), _at(builder, sizes, count, _FLOATS), align=4)
        count, firsts = builder.add(count, builder.ctpop(kept)), builder.add(firsts, _INTS([_LANES] * _LANES))
    return count


@lower_builtin(add_rows, VECTOR, types.Array, types.int64, View, View, types.int64)
def _add_rows(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    vector, rows, first, numbers, sizes, count = args
    sums = [cgutils.alloca_once_value(builder, register) for register in _registers(builder, vector)]

    def term(place: Any) -> Callable[[int], Any]:
        check_index(context, builder, place, WORD(signature.args[3].layout.shape[0]), "a list of rows")
        number = builder.zext(builder.load(_at(builder, numbers, place, _INT)), WORD)
        start = builder.add(first, builder.mul(number, WORD(WIDTH)))
        row = _row(context, builder, signature.args[1], rows, start, _FLOATS)
        size = spread(builder, builder.load(_at(builder, sizes, place, _FLOAT)), _LANES)
        return lambda part: builder.fmul(builder.load(builder.gep(row, [WORD(part)]), align=4), size)

    fours = builder.and_(count, WORD(-4))
    with cgutils.for_range_slice(builder, WORD(0), fours, WORD(4)) as (place, _):
        a, b, c, d = (term(builder.add(place, WORD(n))) for n in range(4))
        for part, own in enumerate(sums):
            four = builder.fadd(builder.fadd(a(part), b(part)), builder.fadd(c(part), d(part)))
            builder.store(builder.fadd(builder.load(own), four), own)
    with cgutils.for_range_slice(builder, fours, count, WORD(1)) as (place, _):
        a = term(place)
        for part, own in enumerate(sums):
            builder.store(builder.fadd(builder.load(own), a(part)), own)
    parts = list(map(builder.load, sums))
    while len(parts) > 1:
        both = ir.VectorType(_INT, 2 * parts[0].type.count)(list(range(2 * parts[0].type.count)))
        parts = [builder.shuffle_vector(*pair, both) for pair in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]
