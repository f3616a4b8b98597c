"""A progress bar on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TimeRemainingColumn

_LOG_SECONDS = 10


@contextmanager
def progress_bar(games: int, shown: bool) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the games done so far. Into a file or a pipe it writes a few lines."""
    if not shown:
        yield lambda done: None
        return
    console = Console(stderr=True)
    columns = "{task.completed:,} of {task.total:,} games", BarColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("", total=games)
    next_line = time.monotonic() + _LOG_SECONDS

    def advance(done: int) -> None:
        nonlocal next_line
        if console.is_terminal or console.is_jupyter:
            if not bar.live.is_started:  # Not before now, so that the notice of compiling keeps its line.
                stack.enter_context(bar)
            bar.update(task, completed=done)
        elif done == games or time.monotonic() > next_line:
            console.out(f"{done:,} of {games:,} games", highlight=False)
            next_line = time.monotonic() + _LOG_SECONDS

    with ExitStack() as stack:
        yield advance
