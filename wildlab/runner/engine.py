"""Playing a command's jobs: here or on a cluster, to a number of games or a precision, and resumably."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass

from wildlab.runner.jobs import Job, Pace
from wildlab.runner.threads import Workers, pieces
from wildlab.stats.sums import Piece, add_sums
from wildlab.storage.writer import Store

_FIRST_LOOK = 512  # Deals.
_LOOKS_A_DOUBLING = 32


def next_look(pace: Pace, done: int) -> int:
    """Where precision is next checked. That depends on nothing else, so a run always stops alike."""
    deals = done // pace.group
    step = max(_FIRST_LOOK, (1 << deals.bit_length()) // (2 * _LOOKS_A_DOUBLING))
    return min((deals // step + 1) * step * pace.group, (done // pace.chunk + 1) * pace.chunk)


@dataclass
class Engine:
    workers: Workers
    store: Store | None = None

    def run(
        self,
        name: str,
        job: Job,
        games: int,
        on_progress: Callable[[int, int], None] = lambda done, wanted: None,
        needed: Callable[[Piece], int] | None = None,
        rows: bool = False,
    ) -> Piece:
        """The sums of `games` games, or of as few as `needed` asks for, given the sums so far."""
        pace, store, total, wanted = job.pace(self.workers.threads), self.store, Piece(), games
        look, prepare = 0, functools.cache(lambda: self.workers.prepare(job))
        if not (store and pace.learns):  # Experts need not learn for a job that is all kept.
            prepare()
        on_progress(0, games)

        def cut(done: int) -> int:
            if needed:
                return next_look(pace, done)
            return (done // pace.chunk + 1) * pace.chunk if store else games

        def finished(piece: Piece) -> bool:
            nonlocal wanted, look
            look = look if look > total.games else cut(total.games)
            total.games += piece.games
            add_sums(total.sums, piece.sums)
            if needed and total.games >= look:
                wanted = min(max(needed(total), total.games), games)
            elif needed:
                wanted = max(wanted, look)
            on_progress(total.games, wanted)
            return total.games >= wanted

        while True:
            if store and (kept := store.load(name, total.games // pace.chunk)):
                if finished(kept):
                    return total
                continue
            prepare()
            later = store.next_kept(name, total.games // pace.chunk) if store else None
            end, chunk = games if later is None else min(later * pace.chunk, games), Piece()
            with closing(pieces(self.workers, job, total.games, end, rows and bool(store), cut)) as played:
                for piece in played:
                    over = finished(piece)
                    if store:
                        chunk.add(piece)
                        if over or total.games % pace.chunk == 0:
                            store.save(name, (total.games - 1) // pace.chunk, chunk)
                            chunk = Piece()
                    if over:
                        return total

    def finish(self, files: Callable[[], Mapping[str, str | bytes]]) -> None:
        if self.store:
            self.store.finish(files())
