"""Contenders take turns, so that a machine whose speed drifts favours none of them."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple, TypeAlias


class Work(NamedTuple):
    """What one call of a job did, and how long the timed part of it took."""

    seconds: float
    done: int  # Games or steps.
    decisions: float = 0  # In those games.


Job: TypeAlias = Callable[[], Work]


@dataclass(frozen=True)
class Speed:
    rates: tuple[float, ...]  # A second, in each round.
    decisions_per_game: float = 0

    @property
    def rate(self) -> float:
        return median(self.rates)

    def in_decisions(self) -> "Speed":
        return Speed(tuple(rate * self.decisions_per_game for rate in self.rates))

    def ratios(self, other: "Speed") -> list[float]:
        """Round by round."""
        return [own / theirs for own, theirs in zip(self.rates, other.rates, strict=True)]


@dataclass(frozen=True)
class Schedule:
    rounds: int
    seconds: float

    def race(self, *jobs: Job) -> list[Speed]:
        """Each job's speed. A first call warms it up, and every other round goes in reverse order."""
        for job in jobs:
            job()
        turns: list[list[Work]] = [[] for _ in jobs]
        order = list(zip(jobs, turns, strict=True))
        for _ in range(self.rounds):
            for job, taken in order:
                taken.append(self._turn(job))
            order.reverse()
        return [_speed(taken) for taken in turns]

    def _turn(self, job: Job) -> Work:
        total = Work(0, 0)
        while total.seconds < self.seconds:
            work = job()
            total = Work(
                total.seconds + work.seconds, total.done + work.done, total.decisions + work.decisions
            )
        return total


def _speed(turns: list[Work]) -> Speed:
    decisions_per_game = sum(turn.decisions for turn in turns) / sum(turn.done for turn in turns)
    return Speed(tuple(turn.done / turn.seconds for turn in turns), decisions_per_game)
