"""Playing a job's pieces on a Dask cluster."""

from __future__ import annotations

import asyncio
import functools
import logging
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import Any

from game_core.errors import InputError, quoted
from game_core.game import Game
from wildlab.runner.jobs import Job
from wildlab.runner.threads import Timed, timed

CONNECT_SECONDS = 4
FIRST_WORKER_SECONDS = 10
IDLE_SECONDS = 60  # How long a run outlives its last worker.
_POLL_SECONDS = 1
_ONE_AT_A_TIME = threading.Lock()


def _identifier() -> Callable[[tuple[str, ...]], str]:
    """Dask sends a nested function by value, so this one runs on a worker with any Wildlab, or none."""

    def identity(packages: tuple[str, ...]) -> str:
        import hashlib
        from importlib import metadata, util
        from pathlib import Path

        code = hashlib.sha256()
        try:
            release = metadata.version("wildlab")
        except metadata.PackageNotFoundError:
            return "no Wildlab"
        for package in packages:
            if (spec := util.find_spec(package)) is None:
                return f"Wildlab {release} without {package}"
            for folder in spec.submodule_search_locations or ():
                for file in sorted(Path(folder).rglob("*.py"), key=Path.as_posix):
                    code.update(file.read_text("utf-8").encode())
        return f"Wildlab {release} (code {code.hexdigest()[:8]})"

    return identity


_own_identity = functools.cache(_identifier())


def _require(worker: str, found: str, wanted: str) -> None:
    if found != wanted:
        raise InputError(
            f"the worker {worker} has {found}, and this is {wanted}. Install the same one there, or stop it"
        )


@functools.lru_cache(maxsize=4)
def _unpacked(payload: bytes) -> Job:
    job: Job = pickle.loads(payload)
    return job


def _play(payload: bytes, packages: tuple[str, ...], wanted: str, first: int, end: int, rows: bool) -> Timed:
    """Runs on a worker, which may have joined after the first check."""
    from distributed import get_worker

    _require(get_worker().address, _own_identity(packages), wanted)
    job = _unpacked(payload)
    with _ONE_AT_A_TIME:
        job.play(0, 0, False)  # Compiles once, and off the clock.
    with _ONE_AT_A_TIME if job.pace(1).at_once else nullcontext():  # A user's agent need not be thread-safe.
        return timed(job, first, end, rows)


class Cluster:
    seconds = 0.5

    def __init__(self, client: Any, address: str, game: Game, threads: int) -> None:
        self.threads, self._client, self._address = threads, client, address
        # The packages whose code plays a piece: the runner's, the contract's and the game's.
        self._packages = tuple(kind.__module__.partition(".")[0] for kind in (Cluster, Game, game.state))
        self._identity = _own_identity(self._packages)
        self._packed = b""
        self._payload: Any = None
        self._pending: set[Any] = set()
        self._width, self._counted = 0, 0.0

    def check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                f"the scheduler {self._address} has no worker. Start one with: dask worker {self._address}"
            ) from None
        for worker, found in self._client.run(_identifier(), self._packages, on_error="ignore").items():
            _require(worker, found, self._identity)

    def _lost(self, cause: str = "was lost") -> InputError:
        return InputError(f"the scheduler {self._address} {cause}. With --out, the same command resumes")

    def _threads(self) -> int:
        if time.monotonic() > self._counted + _POLL_SECONDS:
            try:
                counts = self._client.nthreads(callback_timeout=IDLE_SECONDS)
            except (OSError, AttributeError, RuntimeError):  # A closed client has no scheduler to ask.
                raise self._lost() from None
            self._width, self._counted = sum(counts.values()), time.monotonic()
        return self._width

    def prepare(self, job: Job) -> None:
        if job.pace(1).learns:
            job.play(0, 0, False)  # Here, once. The workers get what was learnt.
        self._packed = _packed(job)

    def width(self, job: Job) -> int:
        return 2 * max(self._threads(), 1)

    def submit(self, job: Job, first: int, end: int, rows: bool) -> Callable[[], Timed]:
        if self._client.status != "running":
            raise self._lost()
        if self._payload is None:
            # The result of a task, unlike scattered data, is made again when its worker dies.
            self._payload = self._client.submit(bytes, self._packed, pure=False)
        arguments = self._packages, self._identity, first, end, rows
        future = self._client.submit(_play, self._payload, *arguments, pure=False)
        self._pending.add(future)
        return functools.partial(self._result, future)

    def _result(self, future: Any) -> Timed:
        from distributed import KilledWorker

        manned = time.monotonic()
        while True:
            try:
                result: Timed = future.result(timeout=_POLL_SECONDS)
            except TimeoutError:
                if self._threads():
                    manned = time.monotonic()
                elif time.monotonic() > manned + IDLE_SECONDS:
                    raise self._lost(f"has had no worker for {IDLE_SECONDS} seconds") from None
            except KilledWorker:
                raise self._lost("lost every worker that it gave one piece to") from None
            except (CancelledError, OSError):
                raise self._lost() from None
            else:
                self._pending.discard(future)
                return result

    def drop(self) -> None:
        """Dask forgets a task that nobody holds."""
        for future in self._pending:
            future.release()
        self._payload = None
        self._pending.clear()


def _packed(job: Job) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(f"an agent cannot be sent to the workers: {error}") from None


async def _greet(address: str) -> None:
    """Dask's own client waits for ever on a port that accepts and then says nothing."""
    from distributed import Security
    from distributed.comm import connect

    connecting = connect(address, CONNECT_SECONDS, **Security().get_connection_args("client"))
    await (await asyncio.wait_for(connecting, CONNECT_SECONDS)).close()


@contextmanager
def connected(address: str, game: Game, threads: int) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. In Wildlab's folder, run: pip install '.[cluster]'"
        ) from None
    if not isinstance(address, str) or not address.strip():
        raise InputError(f"the scheduler must be an address, as in tcp://HOST:8786, not {quoted(address)}")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # Its tracebacks repeat our errors.
    try:
        with ThreadPoolExecutor(1) as apart:  # A notebook's thread already has an event loop.
            apart.submit(asyncio.run, _greet(address.strip())).result()
        client = Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, OverflowError, TypeError) as error:
        cause = "does not answer" if isinstance(error, OSError) else f"is no address: {error}"
        raise InputError(f"the scheduler {quoted(address)} {cause}") from None
    try:
        cluster = Cluster(client, address, game, threads)
        cluster.check_workers()
        yield cluster
    finally:
        try:
            client.close(timeout=CONNECT_SECONDS)
        except OSError:
            logging.getLogger(__name__).debug("The scheduler was gone before the client closed.")
