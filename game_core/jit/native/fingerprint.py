"""A digest of all the code and constants that a kernel reaches.

It is taken from the loaded functions, not from their files: a path, a date or a comment changes nothing,
a constant counts in whatever file it stands, and a file edited while Python runs cannot put old code
under a new digest.
"""

import hashlib
import sys
from collections.abc import Iterator
from enum import EnumMeta
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from game_core.jit.records import Record

_VERSIONED = {"builtins", "cmath", "llvmlite", "math", "numba", "numpy", "operator"}
_COMPILER = b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))


def fingerprint(root: object) -> str:
    digest = hashlib.sha256(_COMPILER)
    for part in _describe(root, (), {}):
        digest.update(repr(part).encode() + b"\0")
    return digest.hexdigest()


def _describe(value: Any, names: tuple[str, ...], seen: dict[object, int]) -> Iterator[object]:
    """What matters about a value. `names` are those used by the function that refers to it."""
    if isinstance(value, tuple | list):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from _describe(item, names, seen)
    elif isinstance(value, frozenset):
        yield sorted(map(repr, value))
    elif isinstance(value, np.ndarray):
        yield str(value.dtype), value.shape, value.tobytes()
    elif isinstance(value, EnumMeta):
        yield repr(dict(value.__members__))
    elif isinstance(value, type) and issubclass(value, Record):
        yield str(value.dtype)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames
        yield from _describe(value.co_consts, names, seen)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if not _versioned(value.__name__) and (value, names) not in seen:
            seen[value, names] = len(seen)
            yield from _describe([vars(value)[name] for name in names if name in vars(value)], names, seen)
    elif isinstance(function := getattr(value, "py_func", value), FunctionType):
        inlining = getattr(value, "inline", None), getattr(value, "noinline", None)
        yield function.__qualname__, inlining, seen.get(function)
        if function not in seen and not _versioned(function.__module__):
            seen[function] = len(seen)
            yield from _describe_function(function, seen)
            if function is value and names:
                yield _source_of(function)
    elif callable(value):
        yield getattr(value, "__name__", None), _source_of(value)
    else:
        yield value


def _describe_function(function: FunctionType, seen: dict[object, int]) -> Iterator[object]:
    names = tuple(_names(function.__code__))
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    yield {name: getattr(kind, "__name__", kind) for name, kind in function.__annotations__.items()}
    defaults = function.__defaults__, list((function.__kwdefaults__ or {}).items())
    yield from _describe((function.__code__, defaults, used, enclosed), names, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _versioned(module: str | None) -> bool:
    """Whether the compiler's own digest, or the versions in the cache key, already speak for this module."""
    name = module or "builtins"
    return name.partition(".")[0] in _VERSIONED or name.startswith("game_core.jit")


def _source_of(value: Any) -> bytes:
    """A callable that is not a rule gets its compiled form from elsewhere, as a rule in its own file."""
    module = getattr(value, "__module__", None)
    if module is None or _versioned(module):
        return b""
    path = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    return path.read_bytes() if path.is_file() else b""
