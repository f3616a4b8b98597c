"""`@rule` for functions that call each other, `@kernel` for those that Python calls.

`native` turns them into machine code, and is imported only then. `python` runs them as they stand.
"""

import functools
import inspect
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar, cast

from game_core.jit.boundary import Boundary
from game_core.jit.exports import Layout
from game_core.jit.mode import KERNEL, in_python
from game_core.jit.python.calls import as_kernel, as_rule

F = TypeVar("F", bound=Callable[..., Any])


class Rule:
    """A function that runs only inside a kernel. It allocates nothing and does not recurse.

    Arguments and results annotated `int`, `float` or `bool` are converted to those, so a rule is compiled
    once for each game whose records it is given.
    """

    def __init__(self, function: Callable[..., Any], inline: bool = False, *, noinline: bool = False) -> None:
        functools.update_wrapper(self, function)
        self.py_func = function
        self.inline = inline
        self.noinline = noinline

    @functools.cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.py_func, eval_str=True)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if not KERNEL.running:
            raise TypeError(f"{self.py_func.__name__} can only be called from a @rule or a @kernel")
        return self._python(args, keywords)

    @functools.cached_property
    def _python(self) -> Callable[..., Any]:
        return as_rule(self.py_func, self.signature)

    @functools.cached_property
    def _native(self) -> Any:
        from game_core.jit.native.rules import NativeRule

        return NativeRule(self.py_func, self.signature, self.inline, self.noinline)

    @property
    def _numba_type_(self) -> Any:
        return self._native.type

    def compiled(self, args: tuple[Any, ...]) -> Any:
        """numba's result for these argument types."""
        return self._native.compiled(args)


class PerGame(Rule):
    """A function of the contract: a call goes to the rule of the game whose state is passed first."""

    def __init__(self, declaration: Callable[..., Any]) -> None:
        super().__init__(declaration)
        self.rules: dict[Layout, Rule] = {}

    @functools.cached_property
    def _python(self) -> Callable[..., Any]:
        def chosen(state: Any, *args: Any, **keywords: Any) -> Any:
            return self.rules[state._layout](state, *args, **keywords)

        return as_rule(chosen, self.signature)

    @functools.cached_property
    def _native(self) -> Any:
        from game_core.jit.native.rules import NativeContract

        return NativeContract(self.py_func, self.signature, self.rules)


class LibraryRule(PerGame):
    """Shared code that is compiled into each game's library, so that it can inline the game's rules."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.body = Rule(function)
        self.rules = defaultdict(lambda: self.body)


class Kernel:
    """An entry point into compiled code. It takes arrays and numbers, and runs without the GIL."""

    def __init__(self, function: Callable[..., Any], purpose: str) -> None:
        self.py_func = function
        self._purpose = purpose
        self._dispatchers: dict[tuple[Any, ...], Any] = {}
        self._bound: dict[tuple[Any, ...], Boundary] = {}
        self._lock = threading.Lock()

    def bind(
        self, title: str, rules: tuple[Any, ...] = (), known: frozenset[tuple[str, Any]] = frozenset()
    ) -> Callable[..., Any]:
        """The kernel for one game. Its first call compiles it or loads it from the disk cache.

        `rules` tells that game from others: it has the game's state class, or rules that have no library.
        `known` has the game's lengths and layouts, by the names that the kernel's declarations use.
        """
        if (key := (rules, known, in_python())) not in self._bound:
            with self._lock:
                self._bound[key] = self._boundary(title, rules, dict(known))
        return self._bound[key]

    def _boundary(self, title: str, rules: tuple[Any, ...], known: dict[str, Any]) -> Boundary:
        if in_python():
            return Boundary(self.py_func, as_kernel(self.py_func), known)
        from game_core.jit.native.kernels import dispatcher, entry_point

        if rules not in self._dispatchers:
            self._dispatchers[rules] = dispatcher(self.py_func, rules, f"{title} for {self._purpose}")
        run = self._dispatchers[rules]
        return Boundary(self.py_func, run, known, functools.partial(entry_point, run))


def pinned(bound: Any, *args: Any) -> Callable[[], Any]:
    """A bound kernel's call on these very arrays, without checking them each time."""
    return cast(Boundary, bound).pinned(*args)


def rule(function: F) -> F:
    return cast(F, Rule(function))


def inline_rule(function: F) -> F:
    """A rule that is copied into each caller: for small ones whose arguments are often constants."""
    return cast(F, Rule(function, inline=True))


def noinline_rule(function: F) -> F:
    """A rule that is never copied into a caller: for a rare path that would slow the common one beside it."""
    return cast(F, Rule(function, noinline=True))


def per_game(declaration: F) -> F:
    return cast(F, PerGame(declaration))


def library_rule(function: F) -> F:
    return cast(F, LibraryRule(function))


def kernel(purpose: str) -> Callable[[Callable[..., Any]], Kernel]:
    """`purpose` completes the notice 'Compiling GAME for ...'."""
    return lambda function: Kernel(function, purpose)
