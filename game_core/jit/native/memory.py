"""The compiled forms of the functions in `jit/memory.py`."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable, typeof_impl

from game_core.jit.memory import (
    absent,
    clear,
    copy,
    copy_leading,
    copy_past_cache,
    optional_row,
    overlay,
    present,
    row,
    scratch,
)
from game_core.jit.native.views import BYTE, POINTER, WORD, View, check_index
from game_core.jit.records import Record


class _RecordClass(types.Dummy):
    def __init__(self, layout: np.dtype[Any]) -> None:
        self.view = View(layout)
        super().__init__(f"Class_{self.view.name}")


_typeof_class = typeof_impl.dispatch(type)


@typeof_impl.register(type)
def _typeof_record_class(value: type, context: Any) -> Any:
    return _RecordClass(value.dtype) if issubclass(value, Record) else _typeof_class(value, context)


def _view_of(kind: Any) -> View:
    """A record stands for its own class, so that code shared by all games can ask for 'another state'."""
    return kind if isinstance(kind, View) else kind.view


@type_callable(row)
@type_callable(optional_row)
def _type_row(context: Any) -> Any:
    return lambda records, index: View(records.dtype.dtype)(records, types.int64)


@type_callable(overlay)
def _type_overlay(context: Any) -> Any:
    return lambda kind, rows, index: _view_of(kind)(kind, rows, types.int64)


@type_callable(scratch)
@type_callable(absent)
def _type_new(context: Any) -> Any:
    return lambda kind: _view_of(kind)


@type_callable(present)
def _type_present(context: Any) -> Any:
    return lambda record: types.boolean


@type_callable(copy)
def _type_copy(context: Any) -> Any:
    return lambda target, source: types.none if target.layout == source.layout else None


@type_callable(copy_leading)
def _type_copy_leading(context: Any) -> Any:
    return lambda target, source, size: types.none(target, source, types.int64) if target == source else None


@type_callable(clear)
def _type_clear(context: Any) -> Any:
    return lambda target: types.none


@lower_builtin(row, types.Array, types.int64)
@lower_builtin(overlay, types.Any, types.Array, types.int64)
def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[-2])(context, builder, args[-2])
    check_index(context, builder, args[-1], builder.extract_value(array.shape, 0), "an array of records")
    step = builder.mul(args[-1], builder.extract_value(array.strides, 0))
    return builder.gep(builder.bitcast(array.data, POINTER), [step])


@lower_builtin(optional_row, types.Array, types.int64)
def _optional_row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    found = cgutils.alloca_once_value(builder, POINTER(None))
    with builder.if_then(cgutils.is_not_null(builder, array.nitems)):
        builder.store(_row(context, builder, signature, args), found)
    return builder.load(found)


@lower_builtin(scratch, types.Any)
def _scratch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with builder.goto_entry_block():
        space = builder.alloca(BYTE, signature.return_type.layout.itemsize)
        space.align = 32
    return space


@lower_builtin(absent, types.Any)
def _absent(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return POINTER(None)


@lower_builtin(present, View)
def _present(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.is_not_null(builder, args[0])


@lower_builtin(copy, View, View)
def _copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memmove(builder, args[0], args[1], WORD(signature.args[0].layout.itemsize), 1)
    return context.get_dummy_value()


@type_callable(copy_past_cache)
def _type_copy_past_cache(context: Any) -> Any:
    return lambda target, source: types.none if isinstance(target, View) and target == source else None


@lower_builtin(copy_past_cache, View, View)
def _copy_past_cache(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words, rest = divmod(signature.args[0].layout.itemsize, 8)
    hint = builder.module.add_metadata([ir.IntType(32)(1)])
    with cgutils.for_range(builder, WORD(words)) as loop:
        target, source = (builder.gep(builder.bitcast(own, WORD.as_pointer()), [loop.index]) for own in args)
        builder.store(builder.load(source, align=1), target, align=1).set_metadata("nontemporal", hint)
    target, source = (builder.gep(own, [WORD(8 * words)]) for own in args)
    cgutils.raw_memmove(builder, target, source, WORD(rest), 1)
    return context.get_dummy_value()


@lower_builtin(copy_leading, View, View, types.int64)
def _copy_leading(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    check_index(context, builder, args[2], WORD(signature.args[0].layout.itemsize + 1), "a record")
    cgutils.raw_memmove(builder, args[0], args[1], args[2], 1)
    return context.get_dummy_value()


@lower_builtin(clear, View)
def _clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], WORD(signature.args[0].layout.itemsize), 0)
    return context.get_dummy_value()
