"""The compiled forms of the functions in `jit/hardware.py`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from game_core.jit.hardware import CACHE_LINE, claim, prefetch, unlikely
from game_core.jit.native.views import POINTER, WORD

_INT = ir.IntType(32)
_READ_DATA_INTO_L2 = _INT(0), _INT(2), _INT(1)


@type_callable(prefetch)
def _type_prefetch(context: Any) -> Any:
    return lambda rows, index, first, end: types.none(rows, types.int64, types.int64, types.int64)


@type_callable(claim)
def _type_claim(context: Any) -> Any:
    return lambda counter, amount: types.int64(counter, types.int64)


@lower_builtin(prefetch, types.Array, types.int64, types.int64, types.int64)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    rows, index, first, end = args
    array = context.make_array(signature.args[0])(context, builder, rows)
    step = builder.mul(index, builder.extract_value(array.strides, 0))
    address = builder.gep(builder.bitcast(array.data, POINTER), [step])
    kind = ir.FunctionType(ir.VoidType(), [POINTER, _INT, _INT, _INT])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    with cgutils.for_range_slice(builder, first, end, WORD(CACHE_LINE)) as (offset, _):
        builder.call(hint, [builder.gep(address, [offset]), *_READ_DATA_INTO_L2])
    return context.get_dummy_value()


@type_callable(unlikely)
def _type_unlikely(context: Any) -> Any:
    return lambda condition: types.boolean(types.boolean)


@lower_builtin(unlikely, types.boolean)
def _unlikely(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    flag = args[0].type
    expect = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(flag, [flag, flag]), "llvm.expect.i1"
    )
    return builder.call(expect, [args[0], flag(0)])


@lower_builtin(claim, types.Array, types.int64)
def _claim(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.atomic_rmw("add", array.data, args[1], "monotonic")
