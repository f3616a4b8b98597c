"""The compiled form of `jit/digests.py`."""

import functools
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from game_core.jit.digests import digest, salts
from game_core.jit.native.views import WORD, View


@type_callable(digest)
def _type_digest(context: Any) -> Any:
    return lambda record: types.uint64 if record.layout.itemsize % 4 == 0 else None


@lower_builtin(digest, View)
def _digest(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Eight numbers at a time, and then the rest."""
    size, number = signature.args[0].layout.itemsize, ir.IntType(32)
    eight, pairs = ir.VectorType(number, 8), ir.VectorType(WORD, 4)
    keys = salts(size).tolist()
    keys += [0] * (-len(keys) % 8)
    table = cgutils.global_constant(builder, "salts", ir.ArrayType(number, len(keys))(keys))
    sums = cgutils.alloca_once_value(builder, pairs(None))

    def at(address: Any, index: Any) -> Any:
        return builder.load(builder.gep(builder.bitcast(address, eight.as_pointer()), [index]), align=4)

    def add(numbers: Any, index: Any) -> None:
        both = builder.bitcast(builder.add(numbers, at(table, index)), pairs)
        product = builder.mul(builder.and_(both, pairs([2**32 - 1] * 4)), builder.lshr(both, pairs([32] * 4)))
        builder.store(builder.add(builder.load(sums), product), sums)

    with cgutils.for_range(builder, WORD(size // 32)) as loop:
        add(at(args[0], loop.index), loop.index)
    if size % 32:
        rest, numbers = eight(None), builder.bitcast(args[0], number.as_pointer())
        for place in range(size // 32 * 8, size // 4):
            rest = builder.insert_element(
                rest, builder.load(builder.gep(numbers, [WORD(place)])), WORD(place % 8)
            )
        add(rest, WORD(size // 32))
    return functools.reduce(
        builder.add, (builder.extract_element(builder.load(sums), WORD(n)) for n in range(4))
    )
