"""The changes worth trying on one item's numbers."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import median_low
from typing import TypeAlias

import numpy as np

from game_core.game import Number

Key: TypeAlias = tuple[str, str]
Patch: TypeAlias = Mapping[Key, int]
_USUAL_WORTH = 0.025  # Of one step of a number, in win rate. It only sizes the steps that are tried.


def key_of(number: Number) -> Key:
    return number.item, number.field


def typical_values(numbers: Sequence[Number]) -> dict[str, int]:
    fields = dict.fromkeys(number.field for number in numbers)
    return {field: median_low(n.value for n in numbers if n.field == field) for field in fields}


class Moves:
    """Each move gives new values for some of `levers`. A lever's own `value` is the user's."""

    def __init__(
        self, levers: Sequence[Number], patch: Patch, typical: Mapping[str, int], random: np.random.Generator
    ) -> None:
        self.levers, self.typical, self.random = levers, typical, random
        self.now = {lever: patch.get(key_of(lever), lever.value) for lever in levers}
        self.changed = [lever for lever in levers if self.now[lever] != lever.value]

    def _move(self, values: Mapping[Number, int]) -> Patch:
        """A number that starts outside its bounds may stay there, or go back."""
        inside = {
            n: v if v in (n.value, self.now[n]) else min(max(v, n.low), n.high) for n, v in values.items()
        }
        return {key_of(lever): value for lever, value in inside.items() if value != self.now[lever]}

    def _steps(self, levers: Sequence[Number], step: int) -> Patch:
        return self._move({lever: self.now[lever] + step * (lever.helps or 1) for lever in levers})

    def _shuffled(self, moves: Iterator[Patch]) -> list[Patch]:
        listed = list(moves)
        return [listed[n] for n in self.random.permutation(len(listed))]

    def mending(self, miss: float) -> Iterator[Patch]:
        """For an item whose win rate is `miss` too high, the likeliest first."""
        way, size = -1 if miss > 0 else 1, max(round(abs(miss) / _USUAL_WORTH), 1)
        odd = [n for n in self.levers if (self.typical[n.field] - self.now[n]) * n.helps * way > 1]
        families: dict[str, list[Number]] = {}
        for lever in self.levers:
            families.setdefault(lever.field.rpartition("_")[0] or lever.field, []).append(lever)
        if size > 3:
            groups = [[n for n in family if n in odd] for family in families.values()]
            for levers in (odd, *([n for n in odd if n not in group] for group in groups), *groups):
                yield self._move({lever: self.typical[lever.field] for lever in levers})
        for step in dict.fromkeys((size, 1) if size <= 3 else (size,)):
            yield from self._shuffled(
                self._steps([lever], sign * step)
                for lever in self.levers
                for sign in ((way,) if lever.helps else (1, -1))
            )
        yield from (
            self._steps(family, way * max(size // 2, 1)) for family in families.values() if len(family) > 1
        )
        yield from self._shuffled(self._others(way, size))

    def _others(self, way: int, size: int) -> Iterator[Patch]:
        for lever in self.levers:
            yield from (self._steps([lever], way * step) for step in (1, size + 1, 2 * size + 2))
        for one, other in combinations(self.levers, 2):
            yield {**self._steps([one], way * size), **self._steps([other], way)}
            if one in self.changed or other in self.changed:
                yield {**self._steps([one], way), **self._steps([other], -way)}
                yield {**self._steps([one], -way), **self._steps([other], way)}

    def trimming(self) -> Iterator[Patch]:
        """Moves that make the patch smaller: undo a change, perhaps making up for it with another."""
        yield from (self._move({lever: lever.value}) for lever in self.changed)
        yield from (self._move({n: self.now[n] + int(np.sign(n.value - self.now[n]))}) for n in self.changed)
        yield from self._shuffled(
            self._move(
                {
                    undone: undone.value,
                    other: self.now[other] + step * int(np.sign(self.now[other] - other.value)),
                }
            )
            for undone in self.changed
            for other in self.changed
            for step in (1, 2, 3)
            if other != undone
        )
