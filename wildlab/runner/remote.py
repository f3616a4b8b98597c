"""What runs on a Dask worker, and the parcel in which a job gets there."""

from __future__ import annotations

import functools
import os
import pickle
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from game_core.errors import InputError
from wildlab.agents import sources
from wildlab.agents.expert import Expert
from wildlab.agents.identity import comes_with_game, identity_of, is_built_in
from wildlab.agents.plugins import UserAgent, folders_searched
from wildlab.agents.policy import Policy
from wildlab.agents.search import Search
from wildlab.runner.jobs import BETWEEN_MOVES, Job
from wildlab.runner.threads import Timed, timed

_LOOK_SECONDS = 0.1
_PROCESS = uuid.uuid4().hex
_LOADING, _COMPILING = threading.Lock(), threading.Lock()


def identifier() -> Callable[[tuple[str, ...]], str]:
    """Dask sends a nested function by value, so this one runs on a worker with any Wildlab, or none."""

    def identity(packages: tuple[str, ...]) -> str:
        import hashlib
        import sys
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
            folders = spec.submodule_search_locations
            files = [file for folder in folders or () for file in Path(folder).rglob("*.py")]
            for file in sorted(files, key=Path.as_posix) if folders else [Path(spec.origin or "")]:
                code.update(file.read_text("utf-8").encode())
        python = "{}.{}".format(*sys.version_info)
        return f"Wildlab {release} (code {code.hexdigest()[:8]}) on Python {python}"

    return identity


own_identity = functools.cache(identifier())


def require_same(who: str, found: str, wanted: str) -> None:
    if found != wanted:
        raise InputError(
            f"{who} has {found}, and this is {wanted}. Install the same one there and restart it, or stop it"
        )


class Parcel(NamedTuple):
    job: bytes
    run: str  # A worker outlives a run, and must not play the next one with this one's agents.
    process: str
    modules: tuple[tuple[str, str | None], ...] | None  # With a user's agent, the sender's own code.


def packed(job: Job, run: str) -> Parcel:
    """Take its agents' identity first: that loads the modules which they import only as they play."""
    import cloudpickle

    try:
        data = bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(f"an agent cannot be sent to the workers: {error}") from None
    if not (own := [agent for agent in job.pace(1).agents if not is_built_in(agent)]):
        return Parcel(data, run, _PROCESS, None)
    homes = [agent.module if isinstance(agent, UserAgent) else type(agent).__module__ for agent in own]
    modules = tuple((name, sources.source_digest(name)) for name in sources.reloadable(homes))
    return Parcel(data, run, _PROCESS, modules)


@functools.lru_cache(maxsize=16)
def _begun(run: str, sender: str, modules: tuple[str, ...]) -> threading.Lock:
    """A run loads the user's code afresh. Its lock has an agent asked from one thread at a time."""
    if sender != _PROCESS:
        sources.forget(sources.reloadable(modules))
    return threading.Lock()


@functools.lru_cache(maxsize=4)
def _unpacked(parcel: Parcel, threads: int) -> tuple[Job, str | None]:
    """With the digest of its agents as they are here."""
    if parcel.modules is not None and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        job: Job = pickle.loads(parcel.job)
    except InputError:
        raise
    except ModuleNotFoundError as error:
        raise InputError(
            f"on a worker, an agent needs the module '{error.name}', which is not installed there or in its "
            f"working folder. {folders_searched(error.name)}"
        ) from None
    except Exception as error:  # The user's modules run as they load.
        raise InputError(f"on a worker, an agent failed to load: {type(error).__name__}: {error}") from None
    identity = identity_of(job.pace(1).agents)
    for name, digest in parcel.modules or ():
        if name in sys.modules and sources.source_digest(name) != digest:
            raise InputError(f"the module {name} has other code on a worker than here. Copy it there again")
    for agent in job.pace(1).agents:
        if isinstance(agent, Search | Policy | Expert) or comes_with_game(agent):
            agent.threads = threads
    return job, identity.digest if identity else None


class _Dropped(Exception):
    """Nobody waits for this piece any more. Dask cannot stop a task, so the task stops itself."""


@contextmanager
def _holding(lock: threading.Lock | None, look: Callable[[], None]) -> Iterator[None]:
    while lock and not lock.acquire(timeout=_LOOK_SECONDS):
        look()
    try:
        look()
        yield
    finally:
        if lock:
            lock.release()


def play_piece(
    parcel: Parcel, packages: tuple[str, ...], wanted: str, first: int, end: int, rows: bool
) -> Timed:
    """The worker may have joined since the last check."""
    from distributed import get_worker

    worker = get_worker()
    require_same(f"the worker {worker.address}", own_identity(packages), wanted)
    key = worker.get_current_task()

    def look() -> None:
        if getattr(worker.state.tasks.get(key), "state", "cancelled") == "cancelled":
            raise _Dropped

    token = BETWEEN_MOVES.set(look)
    try:
        with _holding(_LOADING, look):
            turns = None
            if parcel.modules is not None:
                turns = _begun(parcel.run, parcel.process, tuple(dict(parcel.modules)))
            job, digest = _unpacked(parcel, worker.state.nthreads)
        with _holding(_COMPILING, look):
            job.play(0, 0, False)  # Once, and off the clock.
        with _holding(turns, look):
            piece, seconds = timed(job, first, end, rows)
        piece.identity = digest
        return piece, seconds
    finally:
        BETWEEN_MOVES.reset(token)
