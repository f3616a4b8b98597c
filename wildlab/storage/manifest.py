"""Reading Wildlab's own JSON files, and the manifest that says what a folder holds."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from game_core.content.files import MANIFEST as MANIFEST
from game_core.content.files import format_problem, read_bytes
from game_core.errors import InputError, quoted, whole_number

MAX_VALUES = 4_000_000  # Each takes far more memory than text.


def read_json(path: Path, trouble: str, megabytes: int = 1) -> Any:
    """`trouble` says what it means if the file is no JSON."""
    data = read_bytes(path, megabytes)
    if sum(map(data.count, b",[{")) > MAX_VALUES:
        raise InputError(f"{path}: it holds more than the limit of {MAX_VALUES:,} values")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {trouble}: {error}") from None


def revision_of(stored: Mapping[str, Any]) -> int:
    """Of the rules under which a run or a replay was played. The first release did not record it."""
    return whole_number("its revision", stored.get("revision", 1), 1, 10**6)


class FolderFormat(NamedTuple):
    holds: str
    version: int
    parts: Mapping[str, type]  # What its manifest must have. `a.b` comes after `a`.

    def read(self, folder: Path) -> dict[str, Any]:
        path = folder / MANIFEST
        manifest = read_json(path, "cut short or damaged: it is not valid JSON")
        table = manifest if isinstance(manifest, dict) else {}
        if problem := format_problem(table.get("format", 1), self.version):
            raise InputError(f"{path}: {problem}")
        for key, kind in self.parts.items():
            outer, _, inner = key.rpartition(".")
            holder = table[outer] if outer else table
            if inner not in holder or not isinstance(holder[inner], kind):
                raise InputError(
                    f"{folder} holds something other than {self.holds}: "
                    f"{quoted(key)} is missing or damaged in its {MANIFEST}"
                )
        return table
