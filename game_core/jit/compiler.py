"""`@rule` for compiled functions that call each other, `@kernel` for those that Python calls."""

import functools
import inspect
import threading
import types as pytypes
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core import compiler, errors
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, fold_arguments, infer_global
from numba.extending import lower_builtin

from game_core.jit.cache import DiskCache
from game_core.jit.fingerprint import fingerprint
from game_core.jit.pipeline import Library, Pipeline

F = TypeVar("F", bound=Callable[..., Any])
_DECLARED = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}
_failures: list[Exception] = []


class Rule:
    """A function that exists only inside compiled code. It allocates nothing and does not recurse.

    Arguments and results annotated `int`, `float` or `bool` are converted to those, so a rule is compiled
    once for each game whose records it is given.
    """

    def __init__(self, function: Callable[..., Any], inline: bool = False) -> None:
        functools.update_wrapper(self, function)
        self.py_func = function
        self.inline = inline
        self._signature = inspect.signature(function, eval_str=True)
        self._compiled: dict[tuple[Any, ...], Any] = {}

        def generic(template: Any, args: Any, keywords: Any) -> Any:
            return self._call_type(args, keywords)

        template = type(function.__name__, (AbstractTemplate,), {"key": self, "generic": generic})
        infer_global(self, types.Function(template))
        lower_builtin(self, types.VarArg(types.Any))(lambda *call: self._call(*call))

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        raise TypeError(f"{self.py_func.__name__} can only be called from a @rule or a @kernel")

    def _call_type(self, args: Any, keywords: Any) -> Any:
        def given(index: int, parameter: inspect.Parameter, kind: Any) -> Any:
            return _DECLARED.get(parameter.annotation) or types.unliteral(kind)

        def default(index: int, parameter: inspect.Parameter, value: Any) -> Any:
            return given(index, parameter, numba.typeof(value))

        folded = fold_arguments(self._signature, args, keywords, given, default, None)
        return self.compiled(tuple(folded)).signature.replace(pysig=self._signature)

    def _call(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not isinstance(context.active_code_library, Library):
            self()
        result = self.compiled(tuple(signature.args))
        context.active_code_library.callees.append(result.library)
        return context.call_internal(builder, result.fndesc, signature, args)

    def compiled(self, args: tuple[Any, ...]) -> Any:
        """numba's result for these argument types. A failure is kept too, as numba asks again and again."""
        if args not in self._compiled:
            self._compiled[args] = errors.TypingError(f"{self.py_func.__name__} calls itself")
            failed = len(_failures)
            try:
                self._compiled[args] = self._compile(args)
            except errors.NumbaError as error:
                # numba wraps an error once for each caller. Only the innermost says what is wrong.
                error.add_context(f"compiling the rule {self.py_func.__module__}.{self.py_func.__name__}")
                self._compiled[args] = _failures[failed] if len(_failures) > failed else error
                _failures.append(error)
            except BaseException:
                del self._compiled[args]
                raise
        if isinstance(self._compiled[args], Exception):
            raise self._compiled[args]
        return self._compiled[args]

    def _compile(self, args: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.error_model = "python" if numba.config.BOUNDSCHECK else "numpy"
        flags.nrt = False
        flags.forceinline = self.inline
        returns = _DECLARED.get(self._signature.return_annotation)
        contexts = cpu_target.typing_context, cpu_target.target_context
        return compiler.compile_extra(*contexts, self.py_func, args, returns, flags, {}, None, Pipeline)


class PerGame(Rule):
    """A function of the contract: a call goes to the rule of the game whose state is passed first."""

    def __init__(self, declaration: Callable[..., Any]) -> None:
        super().__init__(declaration)
        self.rules: dict[np.dtype[Any], Rule] = {}

    def compiled(self, args: tuple[Any, ...]) -> Any:
        return self.rules[args[0].layout].compiled(args)


class Kernel:
    """An entry point into compiled code. It takes arrays and numbers, and runs without the GIL."""

    def __init__(self, function: Callable[..., Any], purpose: str) -> None:
        self.py_func = function
        self._purpose = purpose
        self._bound: dict[tuple[Rule, ...], Callable[..., Any]] = {}
        self._lock = threading.Lock()

    def bind(self, title: str, rules: tuple[Rule, ...] = ()) -> Callable[..., Any]:
        """The kernel over one game's rules. Its first call compiles it or loads it from the disk cache."""
        if rules not in self._bound:
            with self._lock:
                if rules not in self._bound:
                    self._bound[rules] = self._dispatcher(title, rules)
        return self._bound[rules]

    def _dispatcher(self, title: str, rules: tuple[Rule, ...]) -> Callable[..., Any]:
        if numba.config.DISABLE_JIT:
            raise RuntimeError("Wildlab's rules run only compiled: unset NUMBA_DISABLE_JIT")
        source = self.py_func
        digest = fingerprint((source, rules))
        # numba names machine code after the function, so each game's copy needs a name of its own.
        function = pytypes.FunctionType(source.__code__, source.__globals__, closure=source.__closure__)
        function.__qualname__ = f"{source.__name__}_{digest[:16]}"
        options = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
        dispatcher = numba.njit(function, pipeline_class=Pipeline, **options)
        dispatcher._cache = DiskCache(source.__name__, digest, f"{title} for {self._purpose}")
        return cast(Callable[..., Any], dispatcher)


def pinned(bound: Any, *args: Any) -> Callable[[], Any]:
    """A bound kernel's call on these very arrays, without numba's search for their types each time."""
    signature = tuple(map(numba.typeof, args))
    bound.compile(signature)
    return functools.partial(bound.overloads[signature].entry_point, *args)


def rule(function: F) -> F:
    return cast(F, Rule(function))


def inline_rule(function: F) -> F:
    """A rule that is copied into each caller: for small ones whose arguments are often constants."""
    return cast(F, Rule(function, inline=True))


def per_game(declaration: F) -> F:
    return cast(F, PerGame(declaration))


def kernel(purpose: str) -> Callable[[Callable[..., Any]], Kernel]:
    """`purpose` completes the notice 'Compiling BioWild for ...'."""
    return lambda function: Kernel(function, purpose)
