"""Progress bars on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from importlib.util import find_spec

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from game_core.errors import printable

_LOG_SECONDS = 10
_SHOWING: ContextVar[Callable[[float, str], None] | None] = ContextVar("showing", default=None)


@contextmanager
def status_bar(shown: bool) -> Iterator[Callable[[float, str], None]]:
    """Gives a function to call with the share done and a status. Into a pipe it writes a few lines.

    Inside another bar it borrows that one.
    """
    if not shown:
        yield lambda done, status: None
        return
    if outer := _SHOWING.get():
        yield outer
        return
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("", total=1)
    next_line = time.monotonic() + _LOG_SECONDS

    def show(done: float, status: str) -> None:
        nonlocal next_line
        if console.is_terminal or (console.is_jupyter and find_spec("ipywidgets")):  # Rich needs it there.
            if not bar.live.is_started:  # Not before now, so that the notice of compiling keeps its line.
                stack.enter_context(bar)
            bar.update(task, completed=done, description=printable(status))
        elif done == 1 or time.monotonic() > next_line:
            console.out(printable(status), highlight=False)
            next_line = time.monotonic() + _LOG_SECONDS

    with ExitStack() as stack:
        stack.callback(_SHOWING.reset, _SHOWING.set(show))
        yield show


@contextmanager
def progress_bar(shown: bool) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the games done so far, and the games that are wanted."""
    with status_bar(shown) as show:
        yield lambda done, games: show(done / games, f"{done:,} of {games:,} games")
