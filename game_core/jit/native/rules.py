"""How numba types, compiles and calls a rule."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numba
from numba import types
from numba.core import compiler, errors
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, fold_arguments
from numba.extending import lower_builtin

from game_core.jit.exports import Layout
from game_core.jit.native import bits, digests, hardware, library, memory, sparse  # noqa: F401  Primitives.
from game_core.jit.native.pipeline import Library, Pipeline
from game_core.jit.native.views import DECLARED

_failures: list[Exception] = []


class NativeRule:
    def __init__(
        self, function: Callable[..., Any], signature: inspect.Signature, inline: bool, noinline: bool = False
    ) -> None:
        self._function, self._signature, self._inline, self._noinline = function, signature, inline, noinline
        self._compiled: dict[tuple[Any, ...], Any] = {}

        def generic(template: Any, args: Any, keywords: Any) -> Any:
            return self._call_type(self._folded(args, keywords)).replace(pysig=signature)

        def call(context: Any, builder: Any, typed: Any, args: Any) -> Any:
            if not isinstance(context.active_code_library, Library):
                raise TypeError(f"{function.__name__} can only be called from a @rule or a @kernel")
            return self._call(context, builder, typed, args)

        self.type = types.Function(
            type(function.__name__, (AbstractTemplate,), {"key": self, "generic": generic})
        )
        lower_builtin(self, types.VarArg(types.Any))(call)

    def _folded(self, args: Any, keywords: Any) -> tuple[Any, ...]:
        def given(index: int, parameter: inspect.Parameter, kind: Any) -> Any:
            return DECLARED.get(parameter.annotation) or types.unliteral(kind)

        def default(index: int, parameter: inspect.Parameter, value: Any) -> Any:
            return given(index, parameter, numba.typeof(value))

        return tuple(fold_arguments(self._signature, args, keywords, given, default, None))

    def _call_type(self, args: tuple[Any, ...]) -> Any:
        return self.compiled(args).signature

    def _call(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = self.compiled(tuple(signature.args))
        context.active_code_library.callees.append(result.library)
        return context.call_internal(builder, result.fndesc, signature, args)

    def compiled(self, args: tuple[Any, ...]) -> Any:
        """numba's result for these argument types. A failure is kept too, as numba asks again and again."""
        function = self._function
        if args not in self._compiled:
            self._compiled[args] = errors.TypingError(f"{function.__name__} calls itself")
            failed = len(_failures)
            try:
                self._compiled[args] = self._compile(args)
            except errors.NumbaError as error:
                # numba wraps an error once for each caller. Only the innermost says what is wrong.
                error.add_context(f"compiling the rule {function.__module__}.{function.__name__}")
                if isinstance(error, errors.NumbaRuntimeError):
                    error.add_context(
                        "making a list, a dict or an array. A rule cannot: use a record's field"
                    )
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
        flags.forceinline = self._inline
        returns = DECLARED.get(self._signature.return_annotation)
        contexts = cpu_target.typing_context, cpu_target.target_context
        result = compiler.compile_extra(*contexts, self._function, args, returns, flags, {}, None, Pipeline)
        if self._noinline:
            result.library.get_function(result.fndesc.llvm_func_name).add_function_attribute("noinline")
        else:
            own = len(self._function.__code__.co_code)
            result.library.bytecode = own + sum(callee.bytecode for callee in result.library.callees)
        return result


class NativeContract(NativeRule):
    """A call goes by symbol into the game's library. A function that no library exports is linked in."""

    def __init__(
        self, declaration: Callable[..., Any], signature: inspect.Signature, rules: Mapping[Layout, Any]
    ) -> None:
        super().__init__(declaration, signature, inline=False)
        self._rules = rules

    def compiled(self, args: tuple[Any, ...]) -> Any:
        return self._rules[args[0].layout].compiled(args)

    def _exporter(self, args: tuple[Any, ...]) -> library.GameLibrary | None:
        return library.exporter(self._function.__name__, self._rules[args[0].layout], args)

    def _call_type(self, args: tuple[Any, ...]) -> Any:
        return types.none(*args) if self._exporter(args) else super()._call_type(args)

    def _call(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if needed := self._exporter(tuple(signature.args)):
            return library.call(context, builder, needed, self._function.__name__, signature, args)
        return super()._call(context, builder, signature, args)
