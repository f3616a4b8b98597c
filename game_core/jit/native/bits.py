"""The compiled forms of the functions in `jit/bits.py`."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from game_core.jit.bits import SPARE, count, list_members, lowest, members, nth
from game_core.jit.native.pipeline import has_feature
from game_core.jit.native.vectors import spread
from game_core.jit.native.views import BYTE, WORD, View, check_index, mark_field

_SHORT = ir.IntType(16)
_BYTES, _SHORTS = ir.VectorType(BYTE, 8), ir.VectorType(_SHORT, 8)
# For each set that fits in a byte, its members as the bytes of a word.
_LISTED = [int.from_bytes(bytes(members(bits)), "little") for bits in range(256)]


class _Members(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("Members", types.int64)


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Members) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


@type_callable(members)
def _type_members(context: Any) -> Any:
    return lambda bits: _Members()(types.int64)


@type_callable(count)
@type_callable(lowest)
def _type_number(context: Any) -> Any:
    return lambda bits: types.int64(types.int64)


@type_callable(nth)
def _type_nth(context: Any) -> Any:
    return lambda bits, place: types.int64(types.int64, types.int64)


@type_callable(list_members)
def _type_list_members(context: Any) -> Any:
    def typed(target: Any, place: Any, bits: Any, first: Any) -> Any:
        fits = target.layout.base == np.int16 and len(target.layout.shape) == 1
        return types.none(target, types.int64, types.int64, types.int64) if fits else None

    return typed


@lower_builtin(nth, types.int64, types.int64)
def _nth(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """With BMI2 it has no loop, whose random length the processor would mispredict."""
    bits, place = args
    if has_feature("bmi2"):
        kind = ir.FunctionType(WORD, [WORD, WORD])
        deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return _lowest(context, builder, None, [builder.call(deposit, [builder.shl(WORD(1), place), bits])])
    left = cgutils.alloca_once_value(builder, bits)
    with cgutils.for_range(builder, place):
        builder.store(builder.and_(rest := builder.load(left), builder.sub(rest, WORD(1))), left)
    return _lowest(context, builder, None, [builder.load(left)])


def listed_bytes(builder: Any, byte: Any) -> Any:
    """The members of a set below 256, as a vector of eight bytes that ends in zeros."""
    table = builder.module.globals.get("listed_members") or cgutils.global_constant(
        builder, "listed_members", ir.ArrayType(WORD, 256)(_LISTED)
    )
    return builder.bitcast(builder.load(builder.gep(table, [WORD(0), byte])), _BYTES)


@lower_builtin(list_members, View, types.int64, types.int64, types.int64)
def _list_members(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Sixteen bits at a time: each byte is looked up, and stored as a vector of eight places."""
    view, (target, place, bits, first) = signature.args[0], args
    end = builder.add(builder.add(place, builder.ctpop(bits)), WORD(SPARE - 1))
    for index in (place, end):
        check_index(context, builder, index, WORD(view.layout.shape[0]), view.label)
    kept = [cgutils.alloca_once_value(builder, value) for value in (place, bits, first)]
    loop, done = builder.append_basic_block(), builder.append_basic_block()
    builder.branch(loop)
    builder.position_at_end(loop)
    place, bits, first = map(builder.load, kept)
    for _ in range(SPARE // 8):
        byte = builder.and_(bits, WORD(255))
        listed = listed_bytes(builder, byte)
        starts = spread(builder, builder.trunc(first, _SHORT), 8)
        address = builder.bitcast(builder.gep(target, [builder.add(place, place)]), _SHORTS.as_pointer())
        mark_field(
            builder,
            builder.store(builder.add(builder.zext(listed, _SHORTS), starts), address, 2),
            view.label,
            view.layout.base,
        )
        place, first = builder.add(place, builder.ctpop(byte)), builder.add(first, WORD(8))
        bits = builder.lshr(bits, WORD(8))
    for value, space in zip((place, bits, first), kept, strict=True):
        builder.store(value, space)
    builder.cbranch(cgutils.is_not_null(builder, bits), loop, done)
    builder.position_at_end(done)
    return context.get_dummy_value()


@lower_builtin(count, types.int64)
def _count(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


@lower_builtin(lowest, types.int64)
def _lowest(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], ir.IntType(1)(0))


@lower_builtin(members, types.int64)
def _members(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    left = builder.load(args[0])
    result.set_valid(cgutils.is_not_null(builder, left))
    result.yield_(builder.cttz(left, ir.IntType(1)(0)))
    builder.store(builder.and_(left, builder.sub(left, WORD(1))), args[0])
