"""A rule's own source, with each operator turned into a call to `arithmetic.py`.

File names, line numbers and variables stay as they are, so debuggers and coverage see the rule as written.
"""

import ast
import builtins
import copy
import linecache
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from game_core.jit.python import arithmetic

# The rewritten code holds this module as a constant, so that it adds no name to a rule's scope.
_OPERATORS = ModuleType("operators")
vars(_OPERATORS).update(arithmetic.BINARY, USub=arithmetic.negative, Invert=arithmetic.inverted)
vars(_OPERATORS).update(converted=arithmetic.converted, Increment=arithmetic.Increment)
_PLACEHOLDER = "<the operators of compiled code>"


def _operator(name: str) -> ast.expr:
    return ast.Attribute(ast.Constant(_PLACEHOLDER), name, ast.Load())


def _call(name: str, place: ast.expr, *args: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(_operator(name), list(args), []), place)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        name = type(node.op).__name__
        return _call(name, node, node.left, node.right) if name in arithmetic.BINARY else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.USub | ast.Invert) and not isinstance(node.operand, ast.Constant):
            return _call(type(node.op).__name__, node, node.operand)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        node.value = _call("Increment", node.value, _operator(type(node.op).__name__), node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        kind = self._global(node.func)
        if len(node.args) == 1 and (kind is int or (isinstance(kind, type) and issubclass(kind, np.integer))):
            return _call("converted", node, node.func, *node.args)
        return node

    def _global(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            return getattr(self._global(node.value), node.attr, None)
        return self._names.get(node.id) if isinstance(node, ast.Name) else None


@lru_cache(maxsize=256)
def _definitions(source: str) -> dict[tuple[str, int], ast.FunctionDef]:
    """By name and first line, which is that of the first decorator."""
    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return {(f.name, min([f.lineno, *(node.lineno for node in f.decorator_list)])): f for f in functions}


def _inner(code: CodeType) -> Iterator[CodeType]:
    return (constant for constant in code.co_consts if isinstance(constant, CodeType))


def _filled(value: Any) -> Any:
    if isinstance(value, CodeType):
        return value.replace(co_consts=tuple(map(_filled, value.co_consts)))
    return _OPERATORS if isinstance(value, str) and value == _PLACEHOLDER else value


def rewritten(function: Any) -> Any:
    """A function that has no source, such as one made by `exec`, keeps Python's own operators."""
    code = function.__code__
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    definition = _definitions(source).get((code.co_name, code.co_firstlineno))
    if definition is None:
        return function
    # Inside another function, its free variables compile as such.
    module = ast.parse(f"def enclosing({', '.join(code.co_freevars)}): pass")
    enclosing: Any = module.body[0]
    enclosing.body = [_Rewriter(vars(builtins) | function.__globals__).visit(copy.deepcopy(definition))]
    if code.co_name not in code.co_freevars:
        enclosing.body.insert(0, ast.Global([code.co_name]))
    (outer,) = _inner(compile(ast.fix_missing_locations(module), code.co_filename, "exec", dont_inherit=True))
    new = _filled(next(inner for inner in _inner(outer) if inner.co_name == code.co_name))
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    closure = tuple(cells[name] for name in new.co_freevars)
    twin = FunctionType(new, function.__globals__, None, function.__defaults__, closure)
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin
