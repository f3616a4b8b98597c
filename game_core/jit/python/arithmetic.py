"""Operators as compiled code has them. Python's integers never overflow, and NumPy's overflow too soon.

Integers work in 64 bits and wrap round. A result is unsigned only if both operands are, or the left one of
a shift. Division by zero gives 0, or infinity among floats, and raises under `NUMBA_BOUNDSCHECK=1`.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from game_core.jit.mode import BOUNDS_CHECKED

_Operator: TypeAlias = Callable[[Any, Any], Any]
_WHOLE = (int, np.integer, np.bool_)
_REAL = (*_WHOLE, float, np.floating)
_SHIFTS = (operator.lshift, operator.rshift)


def signed(number: Any) -> int:
    return (int(number) + 2**63) % 2**64 - 2**63


def _mixed(apply: _Operator, left: Any, right: Any) -> Any:
    """For operands that are not both Python's integers."""
    if isinstance(left, _WHOLE) and isinstance(right, _WHOLE):
        if isinstance(left, np.unsignedinteger) and (
            isinstance(right, np.unsignedinteger) or apply in _SHIFTS
        ):
            result = apply(int(left), int(right))
            return np.uint64(result % 2**64) if isinstance(result, int) else result
        left, right = (bool(n) if isinstance(n, bool | np.bool_) else signed(n) for n in (left, right))
    elif isinstance(left, _REAL) and isinstance(right, _REAL) and not type(left) is type(right) is np.float32:
        left, right = float(left), float(right)
    return apply(left, right)


def _compiled(apply: _Operator) -> _Operator:
    def operation(left: Any, right: Any) -> Any:
        try:
            if isinstance(left, int) and isinstance(right, int):
                result = apply(left, right)
            else:
                result = _mixed(apply, left, right)
        except ZeroDivisionError:
            if BOUNDS_CHECKED:
                raise
            whole = isinstance(left, _WHOLE) and isinstance(right, _WHOLE) and apply is not operator.truediv
            return 0 if whole else float(apply(np.float64(left), np.float64(right)))
        return signed(result) if type(result) is int and not -(2**63) <= result < 2**63 else result

    return operation


# By the names that the module `ast` gives them.
BINARY = {
    "Add": _compiled(operator.add),
    "Sub": _compiled(operator.sub),
    "Mult": _compiled(operator.mul),
    "Div": _compiled(operator.truediv),
    "FloorDiv": _compiled(operator.floordiv),
    "Mod": _compiled(operator.mod),
    "Pow": _compiled(operator.pow),
    "LShift": _compiled(operator.lshift),
    "RShift": _compiled(operator.rshift),
    "BitAnd": _compiled(operator.and_),
    "BitOr": _compiled(operator.or_),
    "BitXor": _compiled(operator.xor),
}


def negative(value: Any) -> Any:
    if isinstance(value, np.unsignedinteger):
        return np.uint64(-int(value) % 2**64)
    return signed(-int(value)) if isinstance(value, _WHOLE) else -value


def inverted(value: Any) -> Any:
    return not value if isinstance(value, bool | np.bool_) else ~value


def converted(kind: type, value: Any) -> Any:
    """`int(value)`, `np.uint64(value)` and the like. They keep the low bits of what does not fit."""
    if kind is int:
        return value if isinstance(value, np.unsignedinteger) else signed(value)
    return np.uint64(int(value) % 2**64).astype(kind)


class Increment:
    """The right side of `target += value` or the like, which takes the operation over from the left side."""

    __array_ufunc__ = None  # NumPy's scalars then give way to it.

    def __init__(self, operation: _Operator, value: Any) -> None:
        self._operation, self._value = operation, value

    def _applied(self, left: Any) -> Any:
        return self._operation(left, self._value)

    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _applied
    __rlshift__ = __rrshift__ = __rand__ = __ror__ = __rxor__ = _applied
