"""Work that can be cut into pieces of any size, played anywhere, and added up in any order."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple, Protocol

from wildlab.stats.sums import Piece

# Called whenever an agent in Python is about to be asked. It may raise, to give up the piece.
BETWEEN_MOVES: ContextVar[Callable[[], None]] = ContextVar("between_moves", default=lambda: None)


class Pace(NamedTuple):
    """How a job may be cut, in games. Each size is a multiple of `group`."""

    group: int  # The games of one deal.
    chunk: int  # What is saved at once. It follows from the command alone.
    at_once: int  # With agents in Python, the size of a piece. Otherwise 0: any size, on any thread.
    fewest: int  # A smaller piece is mostly overhead.
    learns: bool = False  # It has experts, which learn when it first plays, even no game.
    agents: tuple[Any, ...] = ()  # Those that are objects, and not compiled players.
    most_deals: int = 2**15  # Of a piece, to bound its memory.


class Job(Protocol):
    """It can be pickled, and a game's result depends on that game's number alone."""

    def pace(self, threads: int) -> Pace: ...

    def play(self, first: int, end: int, rows: bool) -> Piece:
        """Games `first` to `end` - 1. `first` is the first game of its deal."""
