"""Getting, copying and clearing records. Only `row` and `as_array` are for use outside rules and kernels.

These bodies are what runs in plain Python. `native/memory.py` has the compiled forms.
"""

from typing import Any, TypeVar, cast

import numpy as np

from game_core.jit.mode import KERNEL
from game_core.jit.python.views import View, bytes_of, view_of
from game_core.jit.records import Array, Fields, Record

R = TypeVar("R", bound=Record)
T = TypeVar("T")
_UNDEFINED = b"\xa5"  # Far from zero in any field, so that a read before the first write shows.


def _layout(kind: Any) -> np.dtype[Any]:
    """A record stands for its own class, so that code shared by all games can ask for 'another state'."""
    return cast(np.dtype[Any], kind._layout if isinstance(kind, View) else kind.dtype)


def _row_bytes(rows: Array, index: int) -> memoryview:
    if not 0 <= index < len(rows):
        raise IndexError(f"the index {index} is outside an array of {len(rows)} records")
    return rows[int(index) : int(index) + 1].view(np.uint8).reshape(-1).data


def row(records: Array, index: int) -> Any:
    """One record of an array, in place."""
    if KERNEL.running:
        return view_of(records.dtype, _row_bytes(records, index))
    return Fields(records[index])


def as_array(record: Any) -> Array:
    """A copy of what `row` gave in Python, as an array of one."""
    return np.array([record._data])


def optional_row(records: Array, index: int) -> Any:
    """Like `row`, but an absent record if the array is empty."""
    return row(records, index) if len(records) else None


def overlay(kind: type[R], rows: Array, index: int) -> R:
    """A row of a 2-D array, read as a record of the same size."""
    return cast(R, view_of(_layout(kind), _row_bytes(rows, index)))


def scratch(kind: type[R]) -> R:
    """A record on the stack, with undefined contents. It lasts until the calling rule returns."""
    layout = _layout(kind)
    return cast(R, view_of(layout, memoryview(bytearray(_UNDEFINED * layout.itemsize))))


def absent(kind: type[R]) -> R:
    """A record that is not there. Its fields must not be touched."""
    return cast(R, None)


def present(record: Record) -> bool:
    return record is not None


def copy(target: T, source: T) -> None:
    """Overwrite a record or an array field with another of the same layout."""
    if _layout(target) != _layout(source):
        raise TypeError("copy needs a target and a source of the same layout")
    bytes_of(target)[:] = bytes_of(source)


def copy_past_cache(target: R, source: R) -> None:
    """`copy`, without reading the target into the cache. Other threads see it after this one's `claim`."""
    copy(target, source)


def copy_leading(target: R, source: R, size: int) -> None:
    """Overwrite only the first `size` bytes."""
    if _layout(target) != _layout(source):
        raise TypeError("copy_leading needs a target and a source of the same layout")
    if not 0 <= size <= _layout(target).itemsize:
        raise IndexError("an index is outside 'a record'")
    bytes_of(target)[:size] = bytes_of(source)[:size]


def clear(target: object) -> None:
    """Fill a record or an array field with zeros."""
    bytes_of(target)[:] = bytes(_layout(target).itemsize)
