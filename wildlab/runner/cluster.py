"""Playing a job's pieces on a Dask cluster."""

from __future__ import annotations

import asyncio
import functools
import logging
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

from game_core.errors import InputError, quoted
from game_core.game import Game
from wildlab.agents.identity import TRUST, Identity, identity_of, trusted
from wildlab.agents.sources import TOOLKIT
from wildlab.runner.jobs import Job
from wildlab.runner.remote import Parcel, own_identity, packed, play_piece
from wildlab.runner.roster import PAUSED, Roster, logger
from wildlab.runner.threads import Timed
from wildlab.stats.sums import Piece, same_sums

CONNECT_SECONDS = 4
FIRST_WORKER_SECONDS = 10
IDLE_SECONDS = 60  # How long a run outlives its last worker.
_PAUSED_SECONDS = 20  # The same, if Dask has paused one, which seldom mends by itself.
_NOTICE_SECONDS = 20  # Then a wait is reported, and again each time that it has doubled.
_POLL_SECONDS = 1


@dataclass(eq=False)
class _Task:
    first: int
    end: int
    rows: bool
    allowed: frozenset[str] | None = None  # The workers that it is confined to, if it is.
    played: Any = None  # Dask's future.
    fetched: Future[Timed] = field(default_factory=Future)

    def release(self) -> None:
        """Dask forgets a task that nobody holds."""
        self.fetched.cancel()
        if self.played is not None:
            self.played.release()


async def _download(played: Any) -> Timed:
    result: Timed = await played
    return result


class Cluster:
    """`threads` are the client's, and play no part: each worker uses its own."""

    seconds = 0.5

    def __init__(
        self, client: Any, address: str, game: Game, threads: int, worker_wait: float | None = None
    ) -> None:
        self.threads, self._client, self._address, self._worker_wait = 1, client, address, worker_wait
        self._packages = *TOOLKIT, game.state.__module__.partition(".")[0]
        self._roster, self._run = Roster(client, address, self._packages), uuid.uuid4().hex
        self._parcel: Parcel | None = None
        self._identity: Identity | None = None
        self._confirmed: set[str] = set()
        self._sent: Any = None
        self._pending: list[_Task] = []
        self._allowed: frozenset[str] | None = None  # For new tasks.
        self._looked = 0.0

    def check_workers(self) -> None:
        roster, patience = self._roster, self._worker_wait or FIRST_WORKER_SECONDS
        roster.check_scheduler()
        demand = self._client.submit(int, pure=False)  # An adaptive cluster grows only for waiting tasks.
        started, notice = time.monotonic(), _NOTICE_SECONDS / 4
        roster.refresh()
        while roster.unchecked or not roster.usable:
            waited = time.monotonic() - started
            if not roster.usable and waited > patience:
                raise InputError(self._unmanned(f"the scheduler {self._address} has no worker"))
            if not roster.usable and waited > notice:
                logger.warning("Waiting up to %g seconds for a worker of %s.", patience, self._address)
                notice *= 4
            time.sleep(_POLL_SECONDS / 20)
            roster.refresh()
        demand.release()

    def _unmanned(self, message: str) -> str:
        """The message, with its cause or its remedy."""
        for worker, trouble in self._roster.troubles.items():
            return f"{message}, but for {worker}, which {trouble}"
        return f"{message}. Start one with 'dask worker {self._address}', or give a longer --worker-wait"

    def _look(self) -> None:
        """Dask would leave a task with a silent worker for minutes, and with a paused one for ever."""
        if time.monotonic() < self._looked + _POLL_SECONDS:
            return
        self._roster.refresh()
        self._looked = time.monotonic()
        if not (usable := self._roster.usable):
            return
        troubled = self._roster.troubles.keys()
        if (allowed := usable if troubled else None) != self._allowed:
            self._allowed, self._sent = allowed, None
        for task in self._pending:
            its = task.allowed or usable | troubled
            if not task.fetched.done() and (its & troubled or not its & usable):
                self._send(task)

    def prepare(self, job: Job) -> None:
        if job.pace(1).learns:
            job.play(0, 0, False)  # Here, once. The workers get what was learnt.
        self._identity = identity_of(job.pace(1).agents)
        self._parcel = packed(job, self._run)

    def width(self, job: Job) -> int:
        self._look()
        return 2 * max(self._roster.threads, 1)

    def submit(self, job: Job, first: int, end: int, rows: bool) -> Callable[[], Timed]:
        self._pending.append(task := _Task(first, end, rows))
        self._send(task)
        return functools.partial(self._result, job, task)

    def _send(self, task: _Task) -> None:
        if self._client.status != "running":
            raise self._roster.lost()
        task.release()
        task.allowed = self._allowed
        options = {"pure": False, "workers": self._allowed and sorted(self._allowed)}
        if self._sent is None:
            # The result of a task, unlike scattered data, is made again when its worker dies.
            self._sent = self._client.submit(Parcel, *self._parcel or (), **options)
        arguments = self._packages, own_identity(self._packages), task.first, task.end, task.rows
        task.played = self._client.submit(play_piece, self._sent, *arguments, **options)
        task.fetched = self._roster.start(_download(task.played))

    def _result(self, job: Job, task: _Task) -> Timed:
        started = manned = time.monotonic()
        notice = _NOTICE_SECONDS
        while not wait([task.fetched], _POLL_SECONDS).done and not task.fetched.done():
            self._look()
            now, paused = time.monotonic(), PAUSED in self._roster.troubles.values()
            patience = max(_PAUSED_SECONDS if paused else IDLE_SECONDS, round(self._worker_wait or 0))
            manned = now if self._roster.usable else manned
            if now > manned + patience:
                raise self._roster.lost(self._unmanned(f"has had no worker for {patience} seconds"))
            if now > started + notice:
                doing = "a worker" if not self._roster.usable else "their results"
                doing = "the download of their results" if task.played.status == "finished" else doing
                games = f"{task.first:,} to {task.end - 1:,}"
                logger.warning("Games %s have waited %d seconds for %s.", games, notice, doing)
                notice *= 2
        self._pending.remove(task)
        if task.played.status == "error":
            raise self._failure(task)
        if task.fetched.cancelled() or task.fetched.exception():
            raise self._roster.lost()
        self._confirm(job, task, task.fetched.result()[0])
        return task.fetched.result()

    def _confirm(self, job: Job, task: _Task, piece: Piece) -> None:
        """A module's variables do not travel. Where the worker's differ from ours, its games must not."""
        own = self._identity
        if not own or own.digest == piece.identity or own.names in self._confirmed or trusted():
            return
        self._confirmed.add(own.names)
        logger.warning("%s has other data on a worker than here, so some games are compared here.", own.names)
        here = job.play(task.first, task.end, False).sums
        if same_sums(here, piece.sums):
            return
        if same_sums(here, job.play(task.first, task.end, False).sums):
            raise InputError(
                f"{own.names} plays otherwise on a worker than here. A worker has its own copy of each "
                "module's variables and data files: keep weights in the agent's attributes, and pass the "
                f"object. To use the worker's all the same, set {TRUST}=1"
            )
        logger.warning("%s does not repeat its games, so they cannot be compared.", own.names)

    def _failure(self, task: _Task) -> BaseException:
        """An agent's own error is raised as it would be here."""
        from distributed import KilledWorker

        error: BaseException = task.played.exception()
        if isinstance(error, KilledWorker):
            return self._roster.lost(
                "saw each worker die on the same games. An agent may be crashing, or out of memory"
            )
        if not isinstance(error, InputError):
            self._roster.refresh()  # A new worker may lack Wildlab.
            while self._roster.unchecked:
                time.sleep(_POLL_SECONDS / 20)
                self._roster.refresh()
            error.add_note(f"This was raised on a Dask worker, in games {task.first:,} to {task.end - 1:,}.")
        return error.with_traceback(task.played.traceback())

    def drop(self) -> None:
        for task in self._pending:
            task.release()
        self._sent = None
        self._pending.clear()

    def close(self) -> None:
        self._roster.close()


async def _greet(address: str) -> None:
    """Dask's own client waits for ever on a port that accepts and then says nothing."""
    from distributed import Security
    from distributed.comm import connect

    connecting = connect(address, CONNECT_SECONDS, **Security().get_connection_args("client"))
    await (await asyncio.wait_for(connecting, CONNECT_SECONDS)).close()


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. In Wildlab's folder, run: pip install '.[cluster]'"
        ) from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # Its tracebacks repeat our errors.
    try:
        with ThreadPoolExecutor(1) as apart:  # A notebook's thread already has an event loop.
            apart.submit(asyncio.run, _greet(address)).result()
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, OverflowError, TypeError, RuntimeError) as error:
        cause = "does not answer" if isinstance(error, OSError) else f"cannot be used: {error}"
        if "encryption required" in cause:
            cause = "is refused, as Dask's configuration has require-encryption. Give a tls:// address"
        elif isinstance(error, ValueError | OverflowError):
            cause = f"is no address: {error}"
        raise InputError(f"the scheduler {quoted(address)} {cause}") from None


@contextmanager
def connected(address: str, game: Game, threads: int, worker_wait: float | None = None) -> Iterator[Cluster]:
    """`address` may also be one of Dask's cluster objects."""
    address = getattr(address, "scheduler_address", address)
    if not isinstance(address, str) or not address.strip():
        raise InputError(f"the scheduler must be an address, as in tcp://HOST:8786, not {quoted(address)}")
    client = _client(address.strip())
    try:
        with closing(Cluster(client, address, game, threads, worker_wait)) as cluster:
            cluster.check_workers()
            yield cluster
    finally:
        try:
            client.close(timeout=CONNECT_SECONDS)
        except OSError:
            logger.debug("The scheduler was gone before the client closed.")
