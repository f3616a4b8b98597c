"""How a rule reads and writes a record in plain Python: numbers widen when read and narrow when stored.

An index is always checked at both ends. A number that does not fit its field wraps round, as it does in
compiled code, and raises under `NUMBA_BOUNDSCHECK=1`.
"""

import math
import operator
import struct
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, TypeAlias

import numpy as np

from game_core.jit.mode import BOUNDS_CHECKED
from game_core.jit.python.arithmetic import signed

_Load: TypeAlias = Callable[[memoryview, int], Any]
_Store: TypeAlias = Callable[[memoryview, int, Any], None]


class View:
    """A record, or an array field within one, at an offset into some bytes."""

    __slots__ = ("_bytes", "_offset")
    _layout: ClassVar[np.dtype[Any]]

    def __init__(self, data: memoryview, offset: int) -> None:
        self._bytes, self._offset = data, offset

    def __repr__(self) -> str:
        if names := self._layout.names:
            return (
                f"({', '.join(f'{name}={getattr(self, name)!r}' for name in names if name.isidentifier())})"
            )
        return repr(list(self))  # type: ignore[call-overload]


def view_of(layout: np.dtype[Any], data: memoryview) -> Any:
    return _record_class(layout)(data, 0)


def bytes_of(view: Any) -> memoryview:
    data: memoryview = view._bytes
    return data[view._offset : view._offset + view._layout.itemsize]


@cache
def _record_class(layout: np.dtype[Any]) -> type[View]:
    def member(name: str, kind: np.dtype[Any], start: int) -> property:
        load, store = _access(kind, name)
        return property(
            lambda view: load(view._bytes, view._offset + start),
            lambda view, value: store(view._bytes, view._offset + start, value),
        )

    members = {name: member(name, *place[:2]) for name, place in (layout.fields or {}).items()}
    return type("Record", (View,), {"__slots__": (), "_layout": layout, **members})


def _array_class(layout: np.dtype[Any], label: str) -> type[View]:
    size, rest = int(layout.shape[0]), layout.shape[1:]
    element = np.dtype((layout.base, rest)) if rest else layout.base
    (load, store), stride = _access(element, label), element.itemsize

    def step(index: Any) -> int:
        if 0 <= index < size:
            return int(operator.index(index) * stride)
        raise IndexError(f"the index {index} is outside {label!r}, which has {size} places")

    class ArrayView(View):
        __slots__ = ()
        _layout = layout

        def __len__(self) -> int:
            return size

        def __getitem__(self, index: Any) -> Any:
            if type(index) is not tuple:
                return load(self._bytes, self._offset + step(index))
            found: Any = self
            for part in index:
                found = found[part]
            return found

        def __setitem__(self, index: Any, value: Any) -> None:
            if type(index) is tuple:
                self[index[:-1]][index[-1]] = value
            else:
                store(self._bytes, self._offset + step(index), value)

    return ArrayView


def _access(layout: np.dtype[Any], label: str) -> tuple[_Load, _Store]:
    if layout.names or layout.shape:

        def refuse(data: memoryview, offset: int, value: Any) -> None:
            raise TypeError(f"{label!r} is an array or a record: use copy() to assign it")

        return _array_class(layout, label) if layout.shape else _record_class(layout), refuse

    packing, narrow = struct.Struct(layout.char), _narrowing(layout, label)
    unpack, pack = packing.unpack_from, packing.pack_into

    def store(data: memoryview, offset: int, value: Any) -> None:
        pack(data, offset, narrow(value))

    if layout == np.uint64:
        return lambda data, offset: np.uint64(unpack(data, offset)[0]), store
    return lambda data, offset: unpack(data, offset)[0], store


def _narrowing(layout: np.dtype[Any], label: str) -> Callable[[Any], Any]:
    if layout.kind == "b":
        return bool
    if layout.kind == "f":
        most = float(np.finfo(layout).max)
        return lambda value: math.copysign(math.inf, value) if abs(float(value)) > most else value
    low, span = int(np.iinfo(layout).min), 2 ** (8 * layout.itemsize)

    def narrow(value: Any) -> Any:
        number = int(value)
        wrapped = (number - low) % span + low
        if BOUNDS_CHECKED and wrapped != number and signed(wrapped) != signed(number):
            raise OverflowError(f"the value {number} does not fit the field {label!r}")
        return wrapped

    return narrow
