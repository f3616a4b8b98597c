"""The search behind `tune`. docs/tuning.md gives the method, and why it is not a general optimiser."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from experiments.chunks import games_per_deal
from experiments.engine import Engine
from experiments.lab.goals import Goal, misses
from experiments.lab.moves import Moves, Patch, key_of, typical_values
from experiments.lab.standings import Standings
from experiments.lab.trials import Arm, Versions, fresh_seed
from experiments.runs import Run
from game_core.errors import InputError
from game_core.game import Number, Setup
from game_core.jit import Array

MORE_DRAWS = 0.02  # The most by which a patch may raise the share of drawn games.
_AIM = 0.72  # Of the tolerance. The rest is left for the luck of the search and of its confirmation.
_CANDIDATES, _FINALISTS = 16, 4
_TRIMS, _STALLS = 3, 4
# The costs of a move, in tolerances: for missing the aim, for each number changed, and for each step.
_OUTSIDE, _A_NUMBER, _A_STEP = 0.6, 0.35, 0.015


class Reading(NamedTuple):
    patch: Patch
    misses: Array
    draws: float
    games: int


class Tuner:
    """An item's numbers move its own win rate far more than any other, so one deck tries a move for many."""

    def __init__(
        self,
        run: Run,
        engine: Engine,
        goals: Sequence[Goal],
        levers: Sequence[Number],
        *,
        tolerance: float,
        max_changes: int,
        budget: int,
        show: Callable[[float, str], None],
    ) -> None:
        self.run, self.engine, self.goals, self.show = run, engine, goals, show
        self.tolerance, self.aim, self.max_changes, self.budget = (
            tolerance,
            _AIM * tolerance,
            max_changes,
            budget,
        )
        self.original = {key_of(lever): lever.value for lever in levers}
        self.typical = typical_values(run.setup.numbers())
        owners = {number.item for number in run.setup.numbers()}
        self.levers = [[n for n in levers if n.item == g.owner or g.owner not in owners] for g in goals]
        self.random = np.random.default_rng(fresh_seed(run.seed, "moves"))
        self.played = self._jobs = 0
        self._deviation = 0.5  # Of a miss, after one game.
        self._most_draws = math.inf

    def search(self) -> Patch:
        now = best = self._check({}, self.tolerance)
        self._most_draws = now.draws + 0.8 * MORE_DRAWS
        trims = stalls = 0
        while self.played < self.budget and stalls < _STALLS:
            worst = (
                max(abs(m) for m, levers in zip(now.misses, self.levers, strict=True) if levers or not m)
                if any(self.levers)
                else 0
            )
            if worst > self.aim:
                patch = self._improved(now, self._offenders(now, worst), trimming=False)
                stalls = stalls + 1 if patch == now.patch else 0
            elif now.patch and trims < _TRIMS:
                trims += 1
                patch = self._improved(now, self._patched(now), trimming=True)
                if patch == now.patch:
                    continue
            else:
                break
            now = self._check(patch, worst)
            best = min(best, now, key=self._rank)
            if now.draws > self._most_draws:
                now, stalls = best, stalls + 1
        return best.patch

    def _rank(self, reading: Reading) -> tuple[float, int, int]:
        """A miss within the noise of the aim counts as met."""
        beyond = np.maximum(abs(reading.misses) - (self.aim + self.tolerance) / 2.15, 0).sum()
        return beyond + (reading.draws > self._most_draws), *self._size(reading.patch)

    def _size(self, patch: Patch) -> tuple[int, int]:
        return len(patch), sum(abs(value - self.original[key]) for key, value in patch.items())

    def _with(self, patch: Patch, move: Patch) -> Patch:
        return {key: value for key, value in {**patch, **move}.items() if value != self.original[key]}

    def _games(self, error: float, share: int) -> int:
        """Enough for this standard error, but no more than one such share of the budget."""
        return max(min(math.ceil((self._deviation / error) ** 2), self.budget // share), 10)

    def _read(self, patches: Sequence[Patch], games: int) -> list[Reading]:
        run, before = self.run, self.played
        arms = [Arm(run.setup.with_numbers(patch), run.lineup) for patch in patches]
        name = f"search{self._jobs:04d}"
        job = Versions(arms, fresh_seed(run.seed, name), games_per_deal(run.setup, run.lineup))

        def report(done: int, _: int) -> None:
            played = before + done * len(arms)
            self.show(
                min(played / self.budget, 0.99),
                f"Searching: {played:,} of about {self.budget:,} games at most",
            )

        sums = self.engine.run(name, job, games, report).sums
        self.played, self._jobs = before + games * len(arms), self._jobs + 1
        readings = []
        for arm, patch in enumerate(patches):
            table = Standings(sums, run.setup.seats, arm)
            figures = misses(self.goals, table)
            if not arm:
                self._deviation = max(float(np.nan_to_num(figures.error).max()) * math.sqrt(games), 0.3)
            readings.append(
                Reading(patch, np.nan_to_num(figures.value), table.rates(table.DRAWS)[0, 0], games)
            )
        return readings

    def _check(self, patch: Patch, worst: float) -> Reading:
        """Roughly while something is far off, and closely once nothing is."""
        fine = self._games(self.tolerance / 10, 20)
        if (worst >= self.tolerance and not patch) or worst > 4 * self.tolerance:
            (rough,) = self._read([patch], max(fine // 8, 10))
            if abs(rough.misses).max() > 4 * self.tolerance:
                return rough
        return self._read([patch], fine)[0]

    def _apart(self, goals: Iterable[int]) -> list[int]:
        """As many of these as can move at once: with levers of their own, and leaving a yardstick."""
        chosen, taken = [], set[Number]()
        for goal in goals:
            if self.levers[goal] and not taken & set(self.levers[goal]):
                chosen.append(goal)
                taken.update(self.levers[goal])
        return chosen[: max(2 * len(self.goals) // 3, 1)]

    def _offenders(self, now: Reading, worst: float) -> list[int]:
        """What is far off hides what is a little off, and so goes first."""
        order = np.argsort(-abs(now.misses), kind="stable").tolist()
        return self._apart(goal for goal in order if abs(now.misses[goal]) > max(self.aim, worst / 3))

    def _patched(self, now: Reading) -> list[int]:
        order = self.random.permutation(len(self.goals)).tolist()
        return self._apart(g for g in order if any(key_of(lever) in now.patch for lever in self.levers[g]))

    def _legal(self, patch: Patch) -> Setup | None:
        try:
            return self.run.setup.with_numbers(patch) if len(patch) <= self.max_changes else None
        except InputError:
            return None

    def _candidates(self, now: Reading, goal: int, trimming: bool) -> list[Patch]:
        moves = Moves(self.levers[goal], now.patch, self.typical, self.random)
        tried = moves.trimming() if trimming else moves.mending(now.misses[goal])
        distinct = {frozenset(move.items()): move for move in tried if move}.values()
        return list(
            islice((move for move in distinct if self._legal(self._with(now.patch, move))), _CANDIDATES)
        )

    def _costs(self, now: Reading, moves: Mapping[int, Sequence[Patch]], games: int) -> dict[int, Array]:
        """Deck k makes the k-th move for each goal. A goal that has fewer tries them again."""
        picks = [
            {goal: k % len(own) for goal, own in moves.items()} for k in range(max(map(len, moves.values())))
        ]
        patches = [
            self._with(now.patch, {key: v for goal, k in pick.items() for key, v in moves[goal][k].items()})
            for pick in picks
        ]
        seen: dict[int, list[list[tuple[float, float]]]] = {g: [[] for _ in own] for g, own in moves.items()}
        for pick, reading in zip(picks, self._read(patches, games), strict=True):
            for goal, k in pick.items():
                # The others' moves shift the average. The peers that stay put are the yardstick.
                peers = self.goals[goal].peers
                still = [
                    g
                    for g, other in enumerate(self.goals)
                    if peers and other.peers == peers and g not in moves
                ]
                yardstick = reading.misses[still].mean() if len(still) > 2 else 0.0
                seen[goal][k].append((reading.misses[goal] - yardstick, reading.draws))
        return {
            goal: np.array(
                [
                    self._cost(self._with(now.patch, move), *np.mean(results, axis=0))
                    for move, results in zip(moves[goal], own, strict=True)
                ]
            )
            for goal, own in seen.items()
        }

    def _cost(self, patch: Patch, miss: float, draws: float) -> float:
        numbers, steps = self._size(patch)
        beyond = max(abs(miss) - self.aim, 0)
        price = _OUTSIDE * (beyond > 0) + _A_NUMBER * numbers + _A_STEP * steps
        return (
            0.3 * abs(miss) + 0.7 * beyond + 3 * max(draws - self._most_draws, 0)
        ) / self.tolerance + price

    def _improved(self, now: Reading, goals: Sequence[int], trimming: bool) -> Patch:
        """A heat among all candidates, and a final between the best of them and no move at all."""
        moves = {goal: own for goal in goals if (own := self._candidates(now, goal, trimming))}
        if not moves:
            return now.patch
        scale = max(self.tolerance, float(abs(now.misses[list(moves)]).min()) / 3)
        if max(map(len, moves.values())) > _FINALISTS:
            heat = self._costs(now, moves, self._games(scale / 2.5, 25 * _CANDIDATES))
            moves = {g: [moves[g][k] for k in np.argsort(heat[g], kind="stable")[:_FINALISTS]] for g in moves}
        # Each goal's turn at standing still comes in another deck.
        finalists = {
            goal: [*own[: goal % (len(own) + 1)], {}, *own[goal % (len(own) + 1) :]]
            for goal, own in moves.items()
        }
        final = self._costs(now, finalists, self._games(scale / 5, 25 * _FINALISTS))
        gains = {goal: costs[finalists[goal].index({})] - costs.min() for goal, costs in final.items()}
        patch = now.patch
        for goal in sorted(gains, key=lambda goal: -gains[goal]):
            if len(wider := self._with(patch, finalists[goal][final[goal].argmin()])) <= self.max_changes:
                patch = wider
        return patch
