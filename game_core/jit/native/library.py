"""A game's library: all its rules, optimised together, compiled once and cached in one file.

Kernels call the functions of the contract by symbol. A symbol depends on the layouts of the records alone,
so a new kernel compiles none of the game's rules, and an edited rule compiles no kernel.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from game_core.jit.exports import EXPERT, EXPORTS, RULES, Export, Layout
from game_core.jit.native.cache import CacheFile
from game_core.jit.native.fingerprint import fingerprint
from game_core.jit.native.pipeline import Library, codegen
from game_core.jit.native.views import DECLARED, View, digest_of

_loaded: dict[str, Any] = {}


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """At Python's usual threshold, looking for garbage takes a tenth of a compilation."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], 200_000))
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class GameLibrary(NamedTuple):
    """A cached kernel lists those that it needs, to be loaded before it."""

    state: Layout
    content: Layout
    part: str

    @property
    def name(self) -> str:
        return f"wildlab.{digest_of(self.state)}.{digest_of(self.content)}.{self.part}"

    def arguments(self, export: Export) -> tuple[Any, ...]:
        rest = (DECLARED.get(kind) or View(kind.dtype) for kind in export.parameters)
        return View(self.state), View(self.content), *rest

    @global_compiler_lock
    def load(self) -> None:
        """Make its symbols known to LLVM, from the cache or by compiling."""
        if self.name in _loaded:
            return
        title, functions = EXPORTS[self.state, self.part]
        key = self.name, fingerprint(list(functions.values()))
        file = CacheFile(self.part, key, f"{title}'s {self.part}")
        library = file.load(codegen(), codegen().unserialize_library)
        if library is None:
            with _seldom_collecting():
                library = self._compile()
            file.save(codegen(), library, library.serialize_using_object_code)
        for name in functions:
            binding.add_symbol(f"{self.name}.{name}", library.get_pointer_to_function(f"{self.name}.{name}"))
        _loaded[self.name] = library

    def _compile(self) -> Library:
        context, library = cpu_target.target_context, Library(codegen(), self.name)
        module = library.create_ir_module(self.name)
        for name, export in EXPORTS[self.state, self.part].functions.items():
            args = self.arguments(export)
            result = export.rule.compiled(args)
            library.callees.append(result.library)
            function = _declared(context, module, f"{self.name}.{name}", args)
            if export.rule.inline:
                function.attributes.add("alwaysinline")
            builder = ir.IRBuilder(function.append_basic_block())
            values = context.call_conv.decode_arguments(builder, args, function)
            context.call_internal(builder, result.fndesc, result.signature, values)
            context.call_conv.return_native_none(builder)
        library.add_ir_module(module)
        library.provides = self
        library.finalize()
        return library


def _declared(context: Any, module: Any, symbol: str, args: tuple[Any, ...]) -> Any:
    function = cgutils.get_or_insert_function(
        module, context.call_conv.get_function_type(types.none, args), symbol
    )
    # The records never overlap, nor do the places where numba's calls leave a result and an exception.
    for argument in function.args:
        if isinstance(argument.type, ir.PointerType):
            argument.add_attribute("noalias")
    return function


def exporter(name: str, rule: Any, args: tuple[Any, ...]) -> GameLibrary | None:
    """The library of the state `args[0]` that has this rule under this name, for these types."""
    for part in (RULES, EXPERT):
        game = EXPORTS.get((args[0].layout, part))
        export = game.functions.get(name) if game else None
        if export is not None and export.rule is rule:
            library = GameLibrary(args[0].layout, args[1].layout, part)
            return library if args == library.arguments(export) else None
    return None


def call(context: Any, builder: Any, needed: GameLibrary, name: str, signature: Any, args: Any) -> Any:
    context.active_code_library.needs.add(needed)
    function = _declared(context, builder.module, f"{needed.name}.{name}", signature.args)
    status, _ = context.call_conv.call_function(builder, function, types.none, signature.args, args)
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return context.get_dummy_value()
