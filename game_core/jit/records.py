"""Fixed-size NumPy records, declared as classes so that rules can be type-checked."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Array: TypeAlias = NDArray[Any]


class Table(Protocol[T]):
    """An array inside a record. Compiled code indexes it from 0 up: no slices, no negative indices."""

    def __getitem__(self, index: int | tuple[int, ...], /) -> T: ...
    def __setitem__(self, index: int | tuple[int, ...], value: T, /) -> None: ...
    def __len__(self) -> int: ...


Ints: TypeAlias = Table[int]
Floats: TypeAlias = Table[float]
Flags: TypeAlias = Table[bool]


@dataclass(frozen=True)
class Field:
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    _: KW_ONLY
    constant: bool = False


# NumPy compares two layouts quickly only if they are one object.
LAYOUTS: dict[np.dtype[Any], np.dtype[Any]] = {}
CONSTANT_FIELDS: set[tuple[np.dtype[Any], str]] = set()  # Each with the layout of its record.


def field(kind: type, *shape: int, constant: bool = False) -> Any:
    """Declare a field of a NumPy scalar type or of another `Record`; with a shape, an array of them.

    No kernel writes a number that is `constant`, so the compiler may test it once for a whole run of code.
    """
    dtype = kind.dtype if issubclass(kind, Record) else np.dtype(kind)
    if shape and dtype == np.bool_:
        dtype = np.dtype(np.uint8)  # numba has no type for an array of booleans within a record.
    return Field(dtype, tuple(int(size) for size in shape), constant=constant)


class Record:
    """Subclass this and declare fields; `dtype` is then the record's layout, inherited fields first."""

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        fields = {
            name: value
            for base in reversed(cls.__mro__)
            for name, value in vars(base).items()
            if isinstance(value, Field)
        }
        layout = np.dtype([(name, f.dtype, f.shape) for name, f in fields.items()], align=True)
        cls.dtype = LAYOUTS.setdefault(layout, layout)
        CONSTANT_FIELDS.update((cls.dtype, name) for name, f in fields.items() if f.constant)

    @classmethod
    def zeros(cls, length: int = 1) -> Array:
        return np.zeros(length, cls.dtype)


def carried_over(old: Array, new: Array) -> Array:
    """Fill in the fields of `new` that `old` has too, by name and at any depth. Returns `new`."""
    for name in set(old.dtype.names or ()) & set(new.dtype.names or ()):
        if new[name].dtype.names:
            carried_over(old[name], new[name])
        else:
            new[name] = old[name]
    return new


class Fields:
    """A record, or an array of them, read and written from Python as compiled code would."""

    _data: Any

    def __init__(self, data: Any) -> None:
        object.__setattr__(self, "_data", data)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._data.dtype.names:
            raise AttributeError(name)
        return _unwrap(self._data[name])

    def __setattr__(self, name: str, value: Any) -> None:
        self._data[name] = value

    def __getitem__(self, index: Any) -> Any:
        return _unwrap(self._data[index])

    def __len__(self) -> int:
        return len(self._data)


def _unwrap(value: Any) -> Any:
    if value.dtype.names:
        return Fields(value)
    return value.item() if value.ndim == 0 else value
