"""A folder that one run owns: one writer at a time, and each file replaced whole or not at all."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from game_core.errors import InputError, quoted

_LOCK = ".lock"
_PARTIAL = ".partial"


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror or error}") from None


@contextmanager
def claimed(folder: Path, mark: str) -> Iterator[None]:
    """Hold a folder that is new, empty, or has the file `mark`. The system lets go if the process dies."""
    lock = FileLock(folder / _LOCK, timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        present = sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))
        if present and mark not in present:
            raise InputError(
                f"{folder} already holds other files, such as {present[0]}. Choose another folder"
            )
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"{folder}: another process is writing this run") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def patient_interrupt() -> Iterator[Callable[[], bool]]:
    """Gives a function that tells whether Ctrl-C was pressed. Only a second press stops at once."""
    pressed = threading.Event()
    usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not usual or threading.current_thread() is not threading.main_thread():
        yield pressed.is_set
        return

    def remember(number: int, frame: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, remember)
    try:
        yield pressed.is_set
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def replace_files(folder: Path, files: Mapping[str, bytes]) -> None:
    partial = folder / _PARTIAL
    with writing(folder):
        try:
            for name, content in files.items():
                with partial.open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(folder / name)
        finally:
            partial.unlink(missing_ok=True)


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
        if key.endswith("_digest")
        else f"{key} is {shown(there.get(key))} there and {shown(here.get(key))} here"
        for key in there | here
        if there.get(key) != here.get(key)
    ]
    if differences:
        raise InputError(f"{folder} holds another run: {'; '.join(differences[:3])}. Choose another folder")
