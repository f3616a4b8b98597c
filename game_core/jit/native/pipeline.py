"""numba's compiler, changed to optimise a kernel or a game's library once, as one program with its rules.

Left alone, numba optimises each function together with everything that it calls and turns the lot into
machine code, so a rule five calls deep is compiled five times.
"""

from enum import IntEnum
from functools import cache
from typing import Any

import numba
from numba.core import compiler, ir, ir_utils
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonRewrites
from numba.core.untyped_passes import IRProcessing

# In bytes of bytecode. Up to here, calls cost more than copies: every rule that may be inlined is.
_INLINED_WHOLE = 80_000


def require_hooks(owner: object, *names: str) -> None:
    """Overriding a private name that numba no longer has would do nothing, without a word."""
    if missing := [name for name in names if not hasattr(owner, name)]:
        raise RuntimeError(
            f"numba {numba.__version__} lacks {', '.join(missing)}, which Wildlab's compiler extends. "
            "Install the numba that Wildlab asks for, or set NUMBA_DISABLE_JIT=1 to run the rules as Python"
        )


require_hooks(JITCPUCodegen, "_customize_tm_features", "_function_pass_manager", "_module_pass_manager")
require_hooks(JITCodeLibrary, "_optimize_functions", "_optimize_final_module")


class _Codegen(JITCPUCodegen):
    """Without two extensions.

    A few stray AVX-512 instructions make some Xeons run all the rest a quarter slower, and SSE4a's `insertq`
    takes hundreds of cycles on some EPYCs.
    """

    def _customize_tm_features(self) -> str:
        return str(super()._customize_tm_features()).replace("+avx512", "-avx512").replace("+sse4a", "-sse4a")


@cache
def codegen() -> _Codegen:
    return _Codegen("wildlab")


def has_feature(name: str) -> bool:
    """Whether the code may use this extension of the processor's instructions."""
    return f"+{name}" in codegen().magic_tuple()[2].split(",")


class Library(JITCodeLibrary):
    """The LLVM code of one rule, kernel or game. A rule's is only ever linked into the others."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.callees: list[Library] = []
        # The games' libraries that it calls by symbol, and the one that it is.
        self.needs: set[Any] = set()
        self.provides: Any = None
        self.bytecode = 0  # The size of a rule, with a copy of another for each call that may be inlined.
        self.enable_object_caching()

    def finalize(self) -> None:
        self._exported = {function.name for function in self.get_defined_functions()}
        reached = dict.fromkeys(self.callees)
        waiting = list(reached)
        while waiting:
            callee = waiting.pop()
            self._final_module.link_in(callee._final_module, preserve=True)
            self._linking_libraries.extend(callee._linking_libraries)
            self.needs |= callee.needs
            waiting += [found for found in dict.fromkeys(callee.callees) if found not in reached]
            reached.update(dict.fromkeys(callee.callees))
        self.needs.discard(self.provides)
        for needed in self.needs:
            needed.load()
        super().finalize()

    def _optimize_functions(self, module: Any) -> None:
        """numba builds its passes anew for each function, even for one that is only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        small = sum(callee.bytecode for callee in self.callees) < _INLINED_WHOLE
        # Private symbols let LLVM drop and merge rules, and cannot clash with another cached kernel's.
        for function in self.get_defined_functions():
            if function.name not in self._exported:
                function.linkage = "internal"
            if small and not any(b"noinline" in attribute for attribute in function.attributes):
                function.add_function_attribute("alwaysinline")
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
        passes.run(self._final_module, builder)


@register_pass(mutates_CFG=False, analysis_only=False)
class _FoldEnums(FunctionPass):
    """Replace `Stat.ATTACK` by its number, so that an `IntEnum` works wherever an `int` does."""

    _name = "wildlab_fold_enums"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        for block in code.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                value = self._constant(code, assignment.value)
                if isinstance(value, IntEnum):
                    assignment.value = ir.Const(int(value), assignment.loc)
        code._definitions = ir_utils.build_definitions(code.blocks)
        return True

    def _constant(self, code: Any, expression: Any) -> Any:
        if isinstance(expression, ir.Global | ir.FreeVar):
            return expression.value
        if isinstance(expression, ir.Expr) and expression.op == "getattr":
            owner = self._constant(code, ir_utils.guard(ir_utils.get_definition, code, expression.value))
            return getattr(owner, expression.attr, None)
        return None


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        self.state.library = Library(codegen(), self.state.func_id.func_qualname)
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_FoldEnums, IRProcessing)
        # A slow pass for what rules do not use: whole arrays in expressions, and fields named by variables.
        passes.passes = [step for step in passes.passes if step[0] is not NopythonRewrites]
        passes.finalize()
        return [passes]
