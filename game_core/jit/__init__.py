"""What compiled code is written with: records, `@rule`, `@kernel` and a few primitives."""

from game_core.jit.bits import count, lowest, members, nth
from game_core.jit.boundary import SEATS, SOME, reads, writes
from game_core.jit.compiler import Kernel, Rule, inline_rule, kernel, noinline_rule, per_game, rule
from game_core.jit.memory import (
    absent,
    as_array,
    clear,
    copy,
    copy_leading,
    optional_row,
    overlay,
    present,
    row,
    scratch,
)
from game_core.jit.mode import plain_python
from game_core.jit.records import Array, Flags, Floats, Ints, Record, Table, field

__all__ = [
    "SEATS",
    "SOME",
    "Array",
    "Flags",
    "Floats",
    "Ints",
    "Kernel",
    "Record",
    "Rule",
    "Table",
    "absent",
    "as_array",
    "clear",
    "copy",
    "copy_leading",
    "count",
    "field",
    "inline_rule",
    "kernel",
    "lowest",
    "members",
    "noinline_rule",
    "nth",
    "optional_row",
    "overlay",
    "per_game",
    "plain_python",
    "present",
    "reads",
    "row",
    "rule",
    "scratch",
    "writes",
]
