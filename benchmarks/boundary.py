"""What the checks of a kernel's arrays cost the environments."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest.mock import patch

from benchmarks.report import Row, compared
from benchmarks.stepping import BATCH, single_steps, vector_steps
from benchmarks.timing import Job, Schedule, Work
from game_core.jit.boundary import Boundary

_ENV = "biowild_env:BioWild-v0"  # The quickest game, in which the checks weigh most.
_TURNS_A_ROUND = 100


def _unchecked(job: Job) -> Job:
    """Each kernel's machine code is called directly, with no look at its arguments, not even numba's."""
    code: dict[Boundary, Callable[..., Any]] = {}
    admitted = Boundary._admitted

    def known(boundary: Boundary, args: Sequence[Any]) -> Callable[..., Any]:
        return code.get(boundary) or code.setdefault(boundary, admitted(boundary, args))

    def run() -> Work:
        with patch.object(Boundary, "_admitted", known):
            return job()

    return run


def checks(schedule: Schedule) -> Iterator[Row]:
    schedule = Schedule(_TURNS_A_ROUND * schedule.rounds, seconds=0.005)
    jobs = {
        f"Vector steps/s, {size:,} environments": vector_steps(_ENV, 1, size) for size in (BATCH, 256, 16)
    }
    for measure, job in (jobs | {"Single environment steps/s": single_steps(_ENV)}).items():
        checked, unchecked = schedule.race(job, _unchecked(job))
        yield compared(measure, checked, "unchecked", unchecked, target=0.98)
