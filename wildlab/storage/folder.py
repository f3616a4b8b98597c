"""A folder that one run owns: one writer at a time, and each file replaced whole or not at all."""

import os
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from game_core.errors import InputError, quoted

_LOCK = ".lock"
_PARTIAL = ".partial"
_RETRIES = (0, 0.05, 0.2, 0.5, 1)  # Seconds before each try.
# What file managers leave in any folder that is looked at.
_LITTER = ("thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx")


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror or error}") from None


def is_litter(path: Path) -> bool:
    return path.name.startswith((".", "~$")) or path.name.casefold() in _LITTER


@contextmanager
def claimed(folder: Path, mark: str) -> Iterator[None]:
    """Hold a folder that is new, empty, or has the file `mark`. The system lets go if the process dies."""
    lock = FileLock(folder / _LOCK, timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        present = sorted(path.name for path in folder.iterdir() if not is_litter(path))
        if present and mark not in present:
            raise InputError(
                f"{folder} already holds other files, such as {present[0]}. Choose another folder"
            )
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"{folder}: another process is writing this run") from None
        except NotImplementedError:
            raise InputError(
                f"{folder}: its file system has no locks. Upgrade filelock to 3.24 or later"
            ) from None
    try:
        yield
    finally:
        lock.release()


def replace_files(folder: Path, files: Mapping[str, bytes], optional: Collection[str] = ()) -> list[str]:
    """Returns the `optional` files that another program holds open, which are left as they are."""
    partial, skipped = folder / _PARTIAL, []
    with writing(folder):
        try:
            for name, content in files.items():
                with partial.open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                if _replaced(partial, folder / name, _RETRIES[:2] if name in optional else _RETRIES):
                    continue
                if name in optional:
                    skipped.append(name)
                elif not _holds(folder / name, content):
                    raise InputError(
                        f"{folder / name}: cannot be written: it is open in another program, or protected"
                    )
        finally:
            partial.unlink(missing_ok=True)
    return skipped


def _replaced(partial: Path, path: Path, pauses: Sequence[float]) -> bool:
    """Windows refuses to replace an open file. A virus scanner lets go of one soon, and Excel does not."""
    for pause in pauses:
        time.sleep(pause)
        with suppress(PermissionError):
            partial.replace(path)
            return True
    return False


def _holds(path: Path, content: bytes) -> bool:
    with suppress(OSError):
        return path.read_bytes() == content
    return False


def require_same(folder: Path, stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    """Refuse a folder whose run was started by another command, and say what differs."""

    def flat(table: Mapping[str, Any]) -> dict[str, Any]:
        parts = (flat(value) if isinstance(value, Mapping) else {key: value} for key, value in table.items())
        return {key: value for part in parts for key, value in part.items()}

    def shown(value: object) -> str:
        return "not given" if value is None else quoted(value)

    there, here = flat(stored), flat(wanted)
    differences = [
        f"its {key.removesuffix('_digest').replace('_', ' ')} differs"
        + ", or an agent's own digest does" * (key == "agent_code_digest")
        if key.endswith("_digest")
        else f"{key} is {shown(there.get(key))} there and {shown(here.get(key))} here"
        for key in there | here
        if there.get(key) != here.get(key)
    ]
    if differences:
        raise InputError(f"{folder} holds another run: {'; '.join(differences[:3])}. Choose another folder")
