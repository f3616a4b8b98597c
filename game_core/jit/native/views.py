"""How compiled code reads and writes a record: as a bare pointer with constant offsets.

numba's own record type builds a whole array object for each access to an array field, and lets an index
of -1 pass its bounds check. A `View` compiles to one load or store, widens every number to 64 bits so
that a rule is compiled once, and under `NUMBA_BOUNDSCHECK=1` checks both ends of each index and that
each stored number fits its field.
"""

import hashlib
import operator
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils, errors
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import lower_builtin, models, register_model

from game_core.jit.records import CONSTANT_FIELDS

BYTE = ir.IntType(8)
POINTER = BYTE.as_pointer()
WORD = ir.IntType(64)
# What an annotation makes of a rule's argument or result.
DECLARED: dict[Any, Any] = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}


@cache
def digest_of(layout: np.dtype[Any]) -> str:
    return hashlib.sha256(str(layout).encode()).hexdigest()[:16]


class View(types.Type):
    """The address of a record, or of an array field `label` within one."""

    def __init__(self, layout: np.dtype[Any], label: str = "") -> None:
        self.layout = layout
        self.label = label if layout.shape else ""
        super().__init__(f"View_{self.label}_{digest_of(layout)}")

    def member(self, name: str) -> tuple[np.dtype[Any], int]:
        """A field's layout and offset."""
        assert self.layout.fields is not None
        return self.layout.fields[name][:2]

    def element(self, depth: int) -> np.dtype[Any]:
        """The layout that is left after `depth` indices."""
        rest = self.layout.shape[depth:]
        return np.dtype((self.layout.base, rest)) if rest else self.layout.base


@register_model(View)
class _ViewModel(models.PrimitiveModel):
    def __init__(self, manager: Any, view: View) -> None:
        super().__init__(manager, view, POINTER)


def _value_type(layout: np.dtype[Any], label: str) -> Any:
    if layout.names or layout.shape:
        return View(layout, label)
    if layout == np.uint64:
        return types.uint64
    return {"b": types.boolean, "f": types.float64}.get(layout.kind, types.int64)


def mark_field(builder: Any, access: Any, label: str, layout: np.dtype[Any]) -> None:
    """Tell LLVM that fields of different names or types never overlap, so a store does not force reloads."""
    module, label = builder.module, f"{label} {layout}"
    kind = module.add_metadata([label, module.add_metadata(["wildlab"]), WORD(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, WORD(0)]))


def _load(
    context: Any, builder: Any, address: Any, layout: np.dtype[Any], label: str, constant: bool = False
) -> Any:
    wide = _value_type(layout, label)
    if isinstance(wide, View):
        return address
    stored = types.uint8 if layout.kind == "b" else from_dtype(layout)
    value = builder.load(builder.bitcast(address, context.get_value_type(stored).as_pointer()))
    mark_field(builder, value, label, layout)
    if constant:
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return context.cast(builder, value, stored, wide)


def _store(context: Any, builder: Any, address: Any, layout: np.dtype[Any], label: str, value: Any) -> None:
    wide = _value_type(layout, label)
    stored = types.uint8 if layout.kind == "b" else from_dtype(layout)
    narrow = context.cast(builder, value, wide, stored)
    if context.enable_boundscheck and layout.kind in "iu":
        changed = builder.icmp_signed("!=", context.cast(builder, narrow, stored, wide), value)
        _raise_if(context, builder, changed, OverflowError, f"a value does not fit the field {label!r}")
    mark_field(
        builder, builder.store(narrow, builder.bitcast(address, narrow.type.as_pointer())), label, layout
    )


def _raise_if(context: Any, builder: Any, condition: Any, error: type[Exception], message: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, error, (message,))


def check_index(context: Any, builder: Any, index: Any, size: Any, label: str) -> None:
    if context.enable_boundscheck:
        outside = builder.icmp_unsigned(">=", index, size)
        _raise_if(context, builder, outside, IndexError, f"an index is outside {label!r}")


@infer_getattr
class _Attributes(AttributeTemplate):
    key = View

    def generic_resolve(self, view: View, name: str) -> Any:
        names = view.layout.names
        if names and name not in names:
            raise errors.TypingError(f"the record has no field {name!r}. Its fields: {', '.join(names)}")
        return _value_type(view.member(name)[0], name) if names else None


@lower_getattr_generic(View)
def _get_field(context: Any, builder: Any, view: View, address: Any, name: str) -> Any:
    layout, offset = view.member(name)
    address = builder.gep(address, [WORD(offset)], inbounds=True)
    return _load(context, builder, address, layout, name, (view.layout, name) in CONSTANT_FIELDS)


@lower_setattr_generic(View)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    layout, offset = signature.args[0].member(name)
    if (signature.args[0].layout, name) in CONSTANT_FIELDS:
        raise TypeError(f"{name!r} is constant, so compiled code cannot assign it")
    if layout.names or layout.shape:
        raise TypeError(f"{name!r} is an array or a record: use copy() to assign it")
    value = context.cast(builder, args[1], signature.args[1], _value_type(layout, name))
    _store(context, builder, builder.gep(args[0], [WORD(offset)], inbounds=True), layout, name, value)


def _indexing(view: Any, index: Any) -> tuple[Any, Any] | None:
    """The types of the index and of the element, if this is a valid way to index a view."""
    parts = tuple(index) if isinstance(index, types.BaseTuple) else (index,)
    if not isinstance(view, View) or not 0 < len(parts) <= len(view.layout.shape):
        return None
    if not all(isinstance(part, types.Integer) for part in parts):
        return None
    wide = types.UniTuple(types.int64, len(parts)) if isinstance(index, types.BaseTuple) else types.int64
    return wide, _value_type(view.element(len(parts)), view.label)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        found = _indexing(*args)
        return found and found[1](args[0], found[0])


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        found = _indexing(*args[:2])
        return types.none(args[0], *found) if found and not isinstance(found[1], View) else None


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        return types.int64(*args) if isinstance(args[0], View) and args[0].layout.shape else None


def _locate(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, np.dtype[Any], str]:
    view, index_type = signature.args[:2]
    several = isinstance(index_type, types.BaseTuple)
    indices = cgutils.unpack_tuple(builder, args[1]) if several else [args[1]]
    address = args[0]
    for depth, index in enumerate(indices):
        check_index(context, builder, index, WORD(view.layout.shape[depth]), view.label)
        step = builder.mul(index, WORD(view.element(depth + 1).itemsize), flags=["nsw"])
        address = builder.gep(address, [step], inbounds=True)
    return address, view.element(len(indices)), view.label


@lower_builtin(operator.getitem, View, types.Any)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _load(context, builder, *_locate(context, builder, signature, args))


@lower_builtin(operator.setitem, View, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _store(context, builder, *_locate(context, builder, signature, args), args[2])
    return context.get_dummy_value()


@lower_builtin(len, View)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return WORD(signature.args[0].layout.shape[0])
