"""Playing a command's jobs: here or on a cluster, to a number of games or a precision, and resumably."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field

from game_core.errors import InputError
from wildlab.agents.identity import ADVICE, Identity, identity_of, trusted
from wildlab.runner.jobs import Job, Pace
from wildlab.runner.threads import Workers, pieces
from wildlab.stats.sums import Piece, add_sums, same_sums
from wildlab.storage.writer import Store

_FIRST_LOOK = 512  # Deals.
_LOOKS_A_DOUBLING = 32


def next_look(pace: Pace, done: int) -> int:
    """Where precision is next checked. That depends on nothing else, so a run always stops alike."""
    deals = done // pace.group
    step = max(_FIRST_LOOK, (1 << deals.bit_length()) // (2 * _LOOKS_A_DOUBLING))
    return min((deals // step + 1) * step * pace.group, (done // pace.chunk + 1) * pace.chunk)


def _in_doubt(identity: Identity, kept: Piece, confirmed: bool) -> bool:
    """An agent that looks unchanged may yet read a file, so one chunk is played again even then."""
    same = identity.digest is not None and kept.identity == identity.digest
    return not (trusted() or (same and (identity.declared or confirmed)))


@dataclass
class Engine:
    workers: Workers
    store: Store | None = None
    _explained: bool = field(default=False, init=False)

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
        identity, confirmed = identity_of(pace.agents) if store else None, False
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
                if identity and _in_doubt(identity, kept, confirmed):
                    prepare()
                    self._confirm(store, job, identity, kept, total.games, cut)
                    confirmed = True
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
                            chunk.identity = identity.digest if identity else None
                            store.save(name, (total.games - 1) // pace.chunk, chunk)
                            chunk = Piece()
                    if over:
                        return total

    def _confirm(
        self, store: Store, job: Job, identity: Identity, kept: Piece, first: int, cut: Callable[[int], int]
    ) -> None:
        """Play a stored chunk again. Its folder is left as it is if the games come out otherwise."""
        if (identity.digest is None or kept.identity != identity.digest) and not self._explained:
            self._explained = True
            store.note(
                f"It cannot be told whether {identity.names} is still the agent that played "
                f"{store.folder}, so its games are played again and compared."
            )
        again = Piece()
        with closing(pieces(self.workers, job, first, first + kept.games, False, cut)) as played:
            for piece in played:
                again.add(piece)
        if not same_sums(again.sums, kept.sums):
            raise InputError(
                f"{store.folder} holds another run: {identity.names} now plays its games otherwise. An "
                f"agent's weights or code have changed, or its chance is not from turn.seeds. {ADVICE}"
            )

    def finish(self, files: Callable[[], Mapping[str, str | bytes]]) -> None:
        if self.store:
            self.store.finish(files())
