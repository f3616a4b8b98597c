"""Which of a Dask cluster's workers can play. Nothing here waits for one worker, or for ever."""

import asyncio
import logging
import sys
import time
from collections.abc import Coroutine
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from game_core.errors import InputError
from wildlab.agents.sources import TOOLKIT
from wildlab.runner.remote import identifier, own_identity, require_same

T = TypeVar("T")

SILENT_SECONDS = 8  # A worker's heart beats twice a second, and every 5 seconds in a large cluster.
SCHEDULER_SECONDS = 60
PAUSED = "is paused, as it is near its memory limit. Restart it with a higher --memory-limit"
SILENT = f"has not answered for {SILENT_SECONDS} seconds or more"
logger = logging.getLogger("wildlab")


@dataclass
class _Worker:
    checked: Future[None]
    joined: float
    heartbeat: object = None
    heard: float = 0.0
    threads: int = 1
    trouble: str = ""


class Roster:
    def __init__(self, client: Any, address: str, packages: tuple[str, ...]) -> None:
        self._client, self._address, self._packages = client, address, packages
        self._workers: dict[str, _Worker] = {}
        self._silence: float = SILENT_SECONDS

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        """On the client's own loop, where no timeout of ours cancels it."""
        try:
            return asyncio.run_coroutine_threadsafe(work, self._client.loop.asyncio_loop)
        except RuntimeError:
            work.close()
            raise self.lost() from None

    def lost(self, cause: str = "was lost") -> InputError:
        return InputError(f"the scheduler {self._address} {cause}. With --out, the same command resumes")

    @property
    def usable(self) -> frozenset[str]:
        return frozenset(address for address, worker in self._workers.items() if not worker.trouble)

    @property
    def troubles(self) -> dict[str, str]:
        return {address: worker.trouble for address, worker in self._workers.items() if worker.trouble}

    @property
    def threads(self) -> int:
        return sum(self._workers[address].threads for address in self.usable)

    @property
    def unchecked(self) -> bool:
        return not all(self._workers[address].checked.done() for address in self.usable)

    def check_scheduler(self) -> None:
        """It unpickles every task, so it needs the toolkit too."""

        async def check() -> None:
            who = f"the scheduler {self._address}"
            _require_python(who, await self._client.scheduler.versions())
            found = await self._client.run_on_scheduler(identifier(), TOOLKIT, asynchronous=True)
            require_same(who, found, own_identity(TOOLKIT))

        self._answer(check())

    def refresh(self) -> None:
        """A worker that has other code is refused."""

        async def listed() -> dict[str, Any]:
            return dict((await self._client.scheduler.identity(n_workers=-1))["workers"])

        found, now = self._answer(listed()), time.monotonic()
        for address in self._workers.keys() - found.keys():
            self._workers.pop(address).checked.cancel()
        for address, about in found.items():
            if address not in self._workers:
                self._workers[address] = _Worker(self.start(self._check(address)), now)
            worker = self._workers[address]
            if worker.checked.done():
                worker.checked.result()
            if about["last_seen"] != worker.heartbeat:
                if worker.trouble == SILENT and worker.checked.done():
                    # An agent that holds the GIL silences any worker. Its games must not be moved for ever.
                    self._silence = max(self._silence, 2 * (now - worker.heard))
                worker.heartbeat, worker.heard = about["last_seen"], now
            silent = now - (worker.heard if worker.checked.done() else worker.joined) > self._silence
            trouble = SILENT if silent else PAUSED if about["status"] == "paused" else ""
            if trouble and trouble != worker.trouble:
                logger.warning("The worker %s %s. It gets no games meanwhile.", address, trouble)
            worker.threads, worker.trouble = about["nthreads"], trouble

    def close(self) -> None:
        for worker in self._workers.values():
            worker.checked.cancel()

    async def _check(self, address: str) -> None:
        """One that dies meanwhile gives no answer, and leaves the list."""
        who, only = f"the worker {address}", {"workers": [address], "on_error": "ignore"}
        try:
            for versions in (await self._client.scheduler.broadcast(msg={"op": "versions"}, **only)).values():
                _require_python(who, versions)
                answers = await self._client.run(identifier(), self._packages, asynchronous=True, **only)
                for found in answers.values():
                    require_same(who, found, own_identity(self._packages))
        except (OSError, AttributeError, RuntimeError):
            logger.debug("The scheduler was lost while %s was checked.", who)

    def _answer(self, question: Coroutine[Any, Any, T]) -> T:
        asked = self.start(question)
        try:
            if not wait([asked], SILENT_SECONDS).done:
                if self._client.status != "running":
                    raise self.lost()
                logger.warning("The scheduler %s %s. Still waiting.", self._address, SILENT)
            return asked.result(SCHEDULER_SECONDS - SILENT_SECONDS)
        except (OSError, AttributeError, RuntimeError):  # A closed client has no scheduler to ask.
            raise self.lost() from None
        finally:
            asked.cancel()


def _require_python(who: str, versions: dict[str, Any]) -> None:
    """Before any code is sent: another Python's bytecode crashes it."""
    there, here = ".".join(versions["host"]["python"].split(".")[:2]), "{}.{}".format(*sys.version_info)
    if there != here:
        raise InputError(f"{who} runs Python {there}, and this is Python {here}. Dask needs the same on both")
