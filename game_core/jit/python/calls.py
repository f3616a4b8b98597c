"""Calling rules and kernels as plain Python, with the conversions that a compiled call makes."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from game_core.jit.mode import KERNEL
from game_core.jit.python.arithmetic import signed
from game_core.jit.python.rewrite import rewritten

_DECLARED: dict[Any, Callable[[Any], Any]] = {int: signed, float: float, bool: bool}


def as_rule(function: Callable[..., Any], signature: inspect.Signature) -> Callable[..., Any]:
    """Arguments and results annotated `int`, `float` or `bool` are converted to those."""
    body, kinds = rewritten(function), {name: p.annotation for name, p in signature.parameters.items()}
    declared = [(place, kind) for place, kind in enumerate(kinds.values()) if kind in _DECLARED]
    returns = signature.return_annotation

    def call(args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        given = list(args)
        for place, kind in declared:
            if place < len(given) and type(given[place]) is not kind:
                given[place] = _DECLARED[kind](given[place])
        for name, value in keywords.items():
            if kinds.get(name) in _DECLARED:
                keywords[name] = _DECLARED[kinds[name]](value)
        result = body(*given, **keywords)
        return _DECLARED[returns](result) if type(result) is not returns and returns in _DECLARED else result

    return call


def as_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    body = rewritten(function)

    def call(*args: Any, **keywords: Any) -> Any:
        given = [np.uint64(arg) if type(arg) is int and arg >= 2**63 else arg for arg in args]
        before, KERNEL.running = KERNEL.running, True
        try:
            with np.errstate(all="ignore"):
                result = body(*given, **keywords)
        finally:
            KERNEL.running = before
        return result.item() if isinstance(result, np.generic) else result

    return call
