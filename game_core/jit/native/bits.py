"""The compiled forms of the functions in `jit/bits.py`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from game_core.jit.bits import count, lowest, members
from game_core.jit.native.views import WORD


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
