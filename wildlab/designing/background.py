"""Work on another thread, of which only the latest request matters."""

import atexit
import threading
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakSet

Check = Callable[[], None]  # It raises once the work is no longer wanted.


class Cancelled(Exception):
    pass


class Background:
    """A new task cancels the one before. The thread ends whenever there is nothing to do."""

    def __init__(self) -> None:
        self._lock, self._idle = threading.Lock(), threading.Event()
        self._next: Callable[[Check], None] | None = None
        self._requests = 0
        self._idle.set()
        _EVERY.add(self)

    def submit(self, task: Callable[[Check], None] | None) -> None:
        with self._lock:
            self._next, self._requests = task, self._requests + 1
            if task and self._idle.is_set():
                self._idle.clear()
                threading.Thread(target=self._work, name="wildlab workbench", daemon=True).start()

    def wait(self, seconds: float | None = None) -> bool:
        return self._idle.wait(seconds)

    def _work(self) -> None:
        while True:
            with self._lock:
                task, self._next, request = self._next, None, self._requests
                if task is None:
                    self._idle.set()
                    return

            def check(request: int = request) -> None:
                if request != self._requests:
                    raise Cancelled

            with suppress(Cancelled):
                task(check)


_EVERY: WeakSet[Background] = WeakSet()


@atexit.register
def _stop_all() -> None:
    """A kernel that is still running must not outlive its arrays."""
    for each in (every := list(_EVERY)):
        each.submit(None)
    for each in every:
        each.wait()
