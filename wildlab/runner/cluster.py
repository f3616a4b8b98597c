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
from wildlab.agents.sources import TOOLKIT
from wildlab.runner.jobs import Job
from wildlab.runner.remote import Parcel, own_identity, packed, play_piece
from wildlab.runner.roster import Roster, logger
from wildlab.runner.threads import Timed

CONNECT_SECONDS = 4
FIRST_WORKER_SECONDS = 10
IDLE_SECONDS = 60  # How long a run outlives its last worker.
_TROUBLED_SECONDS = 20  # The same, if its workers are there but paused or silent.
_NOTICE_SECONDS = 20  # Then a wait is reported, and again each time that it has doubled.
_POLL_SECONDS = 1


@dataclass(eq=False)
class _Task:
    first: int
    end: int
    rows: bool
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
        self._sent: Any = None
        self._pending: list[_Task] = []
        self._allowed: frozenset[str] | None = None  # The workers that tasks are confined to, if they are.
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
                raise InputError(f"the scheduler {self._address} has no worker{self._remedy()}")
            if not roster.usable and waited > notice:
                logger.warning("Waiting up to %g seconds for a worker of %s.", patience, self._address)
                notice *= 4
            time.sleep(_POLL_SECONDS / 20)
            roster.refresh()
        demand.release()

    def _remedy(self) -> str:
        for worker, trouble in self._roster.troubles.items():
            return f" that can play: {worker} {trouble}"
        return f". Start one with: dask worker {self._address}, or wait longer with --worker-wait SECONDS"

    def _look(self) -> None:
        """Dask would leave a task with a silent worker for minutes, and with a paused one for ever."""
        if time.monotonic() < self._looked + _POLL_SECONDS:
            return
        self._roster.refresh()
        self._looked = time.monotonic()
        usable, troubled, before = self._roster.usable, self._roster.troubles.keys(), self._allowed
        stuck = bool(troubled) if before is None else bool(before & troubled or not before & usable)
        if usable and (stuck or (before is not None and usable - before)):
            self._allowed = usable if troubled else None
        if usable and stuck:
            self._sent = None
            for task in self._pending:
                if not task.fetched.done():
                    self._send(task)

    def prepare(self, job: Job) -> None:
        if job.pace(1).learns:
            job.play(0, 0, False)  # Here, once. The workers get what was learnt.
        self._parcel = packed(job, self._run)

    def width(self, job: Job) -> int:
        self._look()
        return 2 * max(self._roster.threads, 1)

    def submit(self, job: Job, first: int, end: int, rows: bool) -> Callable[[], Timed]:
        self._pending.append(task := _Task(first, end, rows))
        self._send(task)
        return functools.partial(self._result, task)

    def _send(self, task: _Task) -> None:
        if self._client.status != "running":
            raise self._roster.lost()
        task.release()
        options = {"pure": False, "workers": self._allowed and sorted(self._allowed)}
        if self._sent is None:
            # The result of a task, unlike scattered data, is made again when its worker dies.
            self._sent = self._client.submit(Parcel, *self._parcel or (), **options)
        arguments = self._packages, own_identity(self._packages), task.first, task.end, task.rows
        task.played = self._client.submit(play_piece, self._sent, *arguments, **options)
        task.fetched = self._roster.start(_download(task.played))

    def _result(self, task: _Task) -> Timed:
        started = manned = time.monotonic()
        notice = _NOTICE_SECONDS
        while not wait([task.fetched], _POLL_SECONDS).done and not task.fetched.done():
            self._look()
            now, patience = time.monotonic(), _TROUBLED_SECONDS if self._roster.troubles else IDLE_SECONDS
            patience = max(patience, round(self._worker_wait or 0))
            manned = now if self._roster.usable else manned
            if now > manned + patience:
                raise self._roster.lost(f"has had no worker for {patience} seconds{self._remedy()}")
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
        return task.fetched.result()

    def _failure(self, task: _Task) -> BaseException:
        """An agent's own error is raised as it would be here."""
        from distributed import KilledWorker

        error: BaseException = task.played.exception()
        if isinstance(error, KilledWorker):
            return self._roster.lost("lost every worker that it gave one piece to")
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
