"""The compiled forms of the functions in `jit/vectors.py`. LLVM splits a vector to fit the processor."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model, type_callable

from game_core.jit.native.views import View
from game_core.jit.vectors import (
    LARGEST_WHOLE,
    WIDTH,
    add_whole,
    load,
    root,
    splat,
    store,
    total,
    where_positive,
)

_INT = ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(_INT, WIDTH)
_FLOAT_ROW, _INT_ROW = (np.dtype((kind, (WIDTH,))) for kind in (np.float32, np.int32))


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("Vector")


VECTOR = _VectorType()


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, _FLOATS)


@type_callable(splat)
def _type_splat(context: Any) -> Any:
    return lambda number: VECTOR(types.float64)


@type_callable(load)
def _type_load(context: Any) -> Any:
    return lambda row: VECTOR if row.layout in (_FLOAT_ROW, _INT_ROW) else None


@type_callable(store)
def _type_store(context: Any) -> Any:
    return lambda row, vector: types.none(row, VECTOR) if row.layout == _FLOAT_ROW else None


@type_callable(add_whole)
def _type_add_whole(context: Any) -> Any:
    return lambda row, vector: types.none(row, VECTOR) if row.layout == _INT_ROW else None


@type_callable(where_positive)
def _type_where_positive(context: Any) -> Any:
    return lambda test, vector: VECTOR(VECTOR, VECTOR)


@type_callable(root)
def _type_root(context: Any) -> Any:
    return lambda vector: VECTOR(VECTOR)


@type_callable(total)
def _type_total(context: Any) -> Any:
    return lambda vector: types.float64(VECTOR)


def shuffled(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


def spread(builder: Any, number: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, lanes)(ir.Undefined), number, _INT(0))
    return shuffled(builder, first, [0] * lanes)


def _every(builder: Any, number: Any) -> Any:
    return spread(builder, builder.fptrunc(number, ir.FloatType()), WIDTH)


def _define(instruction: str, *operations: Any) -> None:
    class Typing(AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> Any:
            if args[0] == VECTOR and isinstance(args[1], _VectorType | types.Number):
                return VECTOR(VECTOR, VECTOR if args[1] == VECTOR else types.float64)
            return None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        right = args[1] if signature.args[1] == VECTOR else _every(builder, args[1])
        return getattr(builder, instruction)(args[0], right)

    for operation in operations:
        infer_global(operation)(Typing)
        lower_builtin(operation, _VectorType, _VectorType)(lower)
        lower_builtin(operation, _VectorType, types.float64)(lower)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv, operator.itruediv)


@lower_builtin(splat, types.float64)
def _splat(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _every(builder, args[0])


@lower_builtin(load, View)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if signature.args[0].layout == _FLOAT_ROW:
        return builder.load(builder.bitcast(args[0], _FLOATS.as_pointer()), align=4)
    return builder.sitofp(builder.load(builder.bitcast(args[0], _INTS.as_pointer()), align=4), _FLOATS)


@lower_builtin(store, View, _VectorType)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[1], builder.bitcast(args[0], _FLOATS.as_pointer()), align=4)
    return context.get_dummy_value()


@lower_builtin(add_whole, View, _VectorType)
def _add_whole(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    lanes, address = args[1], builder.bitcast(args[0], _INTS.as_pointer())
    for test, limit in ((">", _FLOATS([-LARGEST_WHOLE] * WIDTH)), ("<", _FLOATS([LARGEST_WHOLE] * WIDTH))):
        lanes = builder.select(builder.fcmp_ordered(test, lanes, limit), lanes, limit)
    builder.store(builder.add(builder.load(address, align=4), builder.fptosi(lanes, _INTS)), address, align=4)
    return context.get_dummy_value()


@lower_builtin(where_positive, _VectorType, _VectorType)
def _where_positive(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", args[0], _FLOATS(None)), args[1], _FLOATS(None))


@lower_builtin(root, _VectorType)
def _root(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = ir.FunctionType(_FLOATS, [_FLOATS])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{WIDTH}f32"), args)


@lower_builtin(total, _VectorType)
def _total(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    lanes, half = args[0], WIDTH // 2
    while half:
        low, high = (shuffled(builder, lanes, list(range(first, first + half))) for first in (0, half))
        lanes, half = builder.fadd(low, high), half // 2
    return builder.fpext(builder.extract_element(lanes, _INT(0)), ir.DoubleType())
