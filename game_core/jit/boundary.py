"""The one place where arrays enter kernels. Compiled code checks nothing, so all is checked here.

A kernel declares each array in its annotation, as in `Annotated[Array, writes(np.int8, "games", "actions")]`.
"""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from operator import attrgetter, call
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np

from game_core.jit.records import LAYOUTS, Array, Record
from game_core.jit.recycling import LEAST_BYTES, Recycler

# A length; or a name, which stands for one length all through a call; or None for any.
Length: TypeAlias = int | str | None
_Form: TypeAlias = tuple[np.dtype[Any], tuple[int, ...], int]

SOME = -1  # Any length but 0.
SEATS = "seats"  # This length is the field of that name in the kernel's argument `contents`.

_CONTIGUOUS, _ALIGNED, _WRITABLE = 0x1, 0x100, 0x400  # NumPy's flags.
_FORM = attrgetter("dtype", "shape", "flags.num")
_REMEMBERED = 1024  # Sets of shapes that have passed.


class Declared(NamedTuple):
    """`kind` is a dtype, or a name that stands for one layout of records all through a call."""

    kind: np.dtype[Any] | str
    shape: tuple[Length, ...]
    written: bool
    optional: bool  # It may be empty instead.
    strided: bool  # Its records need not be contiguous.


def reads(kind: type | str, *shape: Length, optional: bool = False) -> Declared:
    return Declared(_dtype(kind), shape, False, optional, False)


def writes(kind: type | str, *shape: Length, optional: bool = False, strided: bool = False) -> Declared:
    return Declared(_dtype(kind), shape, True, optional, strided)


def _dtype(kind: type | str) -> np.dtype[Any] | str:
    return kind if isinstance(kind, str) else kind.dtype if issubclass(kind, Record) else np.dtype(kind)


def frozen(array: Array) -> Array:
    """The same values, in memory that NumPy cannot be made to write to."""
    if is_frozen(array):
        return array
    return np.ndarray(array.shape, LAYOUTS.get(array.dtype, array.dtype), array.tobytes())


def is_frozen(array: Array) -> bool:
    return isinstance(cast(object, array.base), bytes) and not array.flags.writeable


def owned(array: Array) -> Array:
    """A copy to write to. An unpickled array may be read-only, or share its memory with the original."""
    return np.array(array, order="C").view(LAYOUTS.get(array.dtype, array.dtype))


class _Scattered(Exception):
    """An array that is only read must be copied first."""


class Boundary:
    """A kernel as Python calls it.

    `known` has the lengths and layouts that its game gives names to. `typed` gives the code for arguments
    of these kinds, and spares numba its search for their types at each call.
    """

    def __init__(
        self,
        source: Callable[..., Any],
        run: Callable[..., Any],
        known: Mapping[str, Any],
        typed: Callable[[tuple[Any, ...]], Callable[..., Any]] | None = None,
    ) -> None:
        self._name, self._run, self._known = source.__name__, run, known
        self._signature = inspect.signature(source, eval_str=True)
        self._kinds = {name: _kind(p.annotation) for name, p in self._signature.parameters.items()}
        self._declared = {name: kind for name, kind in self._kinds.items() if isinstance(kind, Declared)}
        self._is_array = [name in self._declared for name in self._kinds]
        self.undeclared = [name for name, kind in self._kinds.items() if kind is None]
        seated = any(SEATS in kind.shape for kind in self._declared.values())
        self._contents = list(self._kinds).index("contents") if seated else None
        self._typed = functools.cache(typed) if typed and self._declared and not self.undeclared else None
        self._code_for = functools.lru_cache(_REMEMBERED)(self._checked)

    def __getattr__(self, name: str) -> Any:
        """Those of numba's dispatcher, such as `inspect_asm`."""
        return getattr(self._run, name)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        args = self._complete(args, keywords)
        try:
            return self._admitted(args)(*args)
        except _Scattered:
            kinds = zip(args, self._kinds.values(), strict=True)
            return self(*(owned(a) if isinstance(k, Declared) and not k.written else a for a, k in kinds))

    def _complete(self, args: tuple[Any, ...], keywords: Mapping[str, Any]) -> tuple[Any, ...]:
        if not keywords and len(args) == len(self._kinds):
            return args
        given = self._signature.bind(*args, **keywords)
        given.apply_defaults()
        return given.args

    def pinned(self, *args: Any) -> Callable[[], Any]:
        """A call on these very arrays, which are checked only now."""
        args = self._complete(args, {})
        try:
            return functools.partial(self._admitted(args), *args)
        except _Scattered:
            return functools.partial(self, *args)

    def renewing(self, count: int, *args: Any) -> Callable[[], tuple[Callable[[], Any], list[Array]]]:
        """Like `pinned`, for calls whose last `count` arrays are new each time, and not yet filled in.

        The function that it returns makes those in the form of these, and gives the call with them.
        """
        code, held = self._admitted(args), args[:-count]
        makers = [
            Recycler(own.shape, own.dtype)
            if own.nbytes >= LEAST_BYTES
            else functools.partial(np.empty, own.shape, own.dtype)
            for own in args[-count:]
        ]

        def renewed() -> tuple[Callable[[], Any], list[Array]]:
            arrays = list(map(call, makers))
            return functools.partial(code, *held, *arrays), arrays

        return renewed

    def _admitted(self, args: Sequence[Any]) -> Callable[..., Any]:
        if self.undeclared:
            for (name, kind), arg in zip(self._kinds.items(), args, strict=True):
                self._check_undeclared(name, None if kind else arg)
        try:
            forms = tuple(map(_FORM, compress(args, self._is_array)))
            seats = None if self._contents is None else args[self._contents][SEATS].tobytes()
        except (AttributeError, IndexError, ValueError):
            arrays = zip(self._declared, compress(args, self._is_array), strict=True)
            if other := next((name for name, arg in arrays if not isinstance(arg, np.ndarray)), None):
                raise TypeError(f"{self._name}: {other} must be a NumPy array") from None
            raise TypeError(f"{self._name}: contents must be a game's content records") from None
        return self._code_for(forms, seats)

    def _check_undeclared(self, name: str, value: object) -> None:
        """numba refuses a write to read-only numbers, but cannot see one to a record."""
        if isinstance(value, tuple):
            for part in value:
                self._check_undeclared(name, part)
        elif (
            isinstance(value, np.ndarray)
            and value.dtype.names
            and not (value.flags.writeable or is_frozen(value))
        ):
            raise ValueError(f"{self._name}: {name} is read-only. Copy it, or declare it with reads()")

    def _checked(self, forms: tuple[_Form, ...], seats: bytes | None) -> Callable[..., Any]:
        named, kinds = dict(self._known), dict(self._kinds)
        if seats:
            named[SEATS] = max(seats)
        for (name, declared), (dtype, shape, flags) in zip(self._declared.items(), forms, strict=True):
            place = f"{self._name}: {name}"
            _check_type(place, declared, dtype, named)
            _check_shape(place, declared, shape, named)
            _check_memory(place, declared, flags)
            kinds[name] = declared._replace(kind=dtype)
        return self._typed(tuple(kinds.values())) if self._typed else self._run


def _kind(annotation: Any) -> Any:
    """A `Declared`, a type of number, or None."""
    marks = (mark for mark in getattr(annotation, "__metadata__", ()) if isinstance(mark, Declared))
    return annotation if annotation in (int, float, bool) else next(marks, None)


def _check_type(place: str, declared: Declared, dtype: np.dtype[Any], named: dict[str, Any]) -> None:
    def shown(kind: np.dtype[Any]) -> str:
        return f"records of {kind.itemsize:,} bytes" if kind.names else str(kind)

    if isinstance(declared.kind, str):
        if not dtype.names or named.setdefault(declared.kind, dtype) != dtype:
            raise TypeError(f"{place} must hold the game's {declared.kind} records, not {shown(dtype)}")
    elif dtype != declared.kind:
        raise TypeError(f"{place} must hold {shown(declared.kind)}, not {shown(dtype)}")


def _check_shape(place: str, declared: Declared, shape: tuple[int, ...], named: dict[str, Any]) -> None:
    if len(shape) != len(declared.shape):
        raise ValueError(f"{place} must have {len(declared.shape)} axes, not the shape {shape}")
    if declared.optional and not shape[0]:
        return
    for axis, (length, found) in enumerate(zip(declared.shape, shape, strict=True)):
        wanted = named.setdefault(length, found) if isinstance(length, str) else length
        if not found if wanted == SOME else wanted not in (None, found):
            what = "some rows" if wanted == SOME else f"{wanted} {length}" if wanted is not length else wanted
            raise ValueError(f"{place} must have {what} along axis {axis}, not the shape {shape}")


def _check_memory(place: str, declared: Declared, flags: int) -> None:
    if declared.written and not flags & _WRITABLE:
        raise ValueError(f"{place} must be writable, and is read-only")
    if not flags & _ALIGNED or not (flags & _CONTIGUOUS or declared.strided):
        raise ValueError(f"{place} must be C-contiguous and aligned") if declared.written else _Scattered()
