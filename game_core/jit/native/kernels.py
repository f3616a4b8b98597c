"""A kernel as a numba dispatcher that compiles with Wildlab's pipeline and keeps the result on disk."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, cast

import numba

from game_core.jit.boundary import Declared
from game_core.jit.native import rules  # noqa: F401  It registers the primitives.
from game_core.jit.native.cache import DiskCache
from game_core.jit.native.fingerprint import fingerprint
from game_core.jit.native.pipeline import Pipeline, require_hooks


def dispatcher(source: Callable[..., Any], game: object, description: str) -> Callable[..., Any]:
    if numba.config.DISABLE_JIT:
        raise RuntimeError("to run the rules as Python, set NUMBA_DISABLE_JIT=1 before Wildlab is imported")
    digest = fingerprint((source, game))
    # numba names machine code after the function, so each game's copy needs a name of its own.
    function = FunctionType(source.__code__, source.__globals__, closure=source.__closure__)
    function.__qualname__ = f"{source.__name__}_{digest[:16]}"
    options = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled = numba.njit(function, pipeline_class=Pipeline, **options)
    require_hooks(compiled, "_cache")
    compiled._cache = DiskCache(source.__name__, digest, description)
    return cast(Callable[..., Any], compiled)


def entry_point(compiled: Any, kinds: tuple[Any, ...]) -> Callable[..., Any]:
    """Its machine code, which trusts its arguments to be declared arrays and numbers of these kinds."""
    signature = tuple(map(_numba_type, kinds))
    compiled.compile(signature)
    return cast(Callable[..., Any], compiled.overloads[signature].entry_point)


def _numba_type(kind: Any) -> Any:
    if not isinstance(kind, Declared):
        return numba.typeof(kind())
    element, order = numba.from_dtype(kind.kind), "A" if kind.strided else "C"
    return numba.types.Array(element, len(kind.shape), order, readonly=not kind.written)
