"""Progress bars: on standard error, or in a notebook's cell."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from game_core.errors import printable
from game_core.render.html import as_text

_LOG_SECONDS = 10
_SHOWING: ContextVar[Callable[[float, str], None] | None] = ContextVar("showing", default=None)
_CHECK: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
_REDRAW_SECONDS = 0.25  # In a notebook. Work that is over by then shows no bar.


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return bool(ipython and hasattr(ipython.get_ipython(), "kernel"))


def checkpoint() -> None:
    """For long work that has no status to report. It raises if the work is no longer wanted."""
    _CHECK.get()()


@contextmanager
def watched(show: Callable[[float, str], None], check: Callable[[], None]) -> Iterator[None]:
    """Within the block all progress goes to `show`, and `check` is often called, so that it can raise."""

    def both(done: float, status: str) -> None:
        check()
        show(done, status)

    with ExitStack() as stack:
        stack.callback(_SHOWING.reset, _SHOWING.set(both))
        stack.callback(_CHECK.reset, _CHECK.set(check))
        yield


def bar_html(done: float, status: str) -> str:
    return f'<div><progress value="{done:.3f}" max="1"></progress> {as_text(status)}</div>'


def _in_cell(stack: ExitStack) -> Callable[[float, str], None]:
    """An output that is redrawn in place, which needs no widgets. It is emptied at the end."""
    display: Any = sys.modules["IPython"].display.display
    handle, due = None, time.monotonic() + _REDRAW_SECONDS

    def show(done: float, status: str) -> None:
        nonlocal handle, due
        if time.monotonic() >= due:
            output, due = (
                {"text/html": bar_html(done, status), "text/plain": printable(status)},
                time.monotonic() + _REDRAW_SECONDS,
            )
            if handle is None:
                handle = display(output, raw=True, display_id=True)
                stack.callback(handle.update, {"text/html": "", "text/plain": ""}, raw=True)
            else:
                handle.update(output, raw=True)

    return show


def _in_terminal(stack: ExitStack) -> Callable[[float, str], None]:
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("", total=1)
    next_line = time.monotonic() + _LOG_SECONDS

    def show(done: float, status: str) -> None:
        nonlocal next_line
        if console.is_terminal:
            if not bar.live.is_started:  # Not before now, so that the notice of compiling keeps its line.
                stack.enter_context(bar)
            bar.update(task, completed=done, description=printable(status))
        elif done == 1 or time.monotonic() > next_line:
            console.out(printable(status), highlight=False)
            next_line = time.monotonic() + _LOG_SECONDS

    return show


@contextmanager
def status_bar(shown: bool | None) -> Iterator[Callable[[float, str], None]]:
    """Gives a function to call with the share done and a status. Into a pipe it writes a few lines.

    With None it shows in a notebook alone. Inside another bar it borrows that one.
    """
    if not (in_notebook() if shown is None else shown):
        yield lambda done, status: None
        return
    if outer := _SHOWING.get():
        yield outer
        return
    with ExitStack() as stack:
        show = (_in_cell if in_notebook() else _in_terminal)(stack)
        stack.callback(_SHOWING.reset, _SHOWING.set(show))
        yield show


@contextmanager
def progress_bar(shown: bool | None) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the games done so far, and the games that are wanted."""
    with status_bar(shown) as show:
        yield lambda done, games: show(done / games, f"{done:,} of {games:,} games")
