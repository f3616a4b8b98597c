"""The search behind `tune`. docs/tuning.md gives the method, and why it is not a general optimiser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from game_core.game import Number
from game_core.jit import Array
from wildlab.lab.goals import Goal, targets_of
from wildlab.lab.patches import A_NUMBER, SAFE, Patches
from wildlab.lab.standings import Standings
from wildlab.lab.surrogate import Belief, Prior, Surrogate
from wildlab.lab.trials import Arm, Versions
from wildlab.runner.chunks import games_per_deal
from wildlab.runner.engine import Engine
from wildlab.runner.runs import Run, fresh_seed
from wildlab.storage.chunks import digest

_BATCH = 10  # The versions of a round.
_ROUNDS = 38  # Of full size, in the budget.
_MOST_ROUNDS = 70
_CLOSING = 0.12  # The part of the budget that goes to telling the best versions apart.
_SETTLED = 3  # Rounds with the same best version that end the search, if it is sure to meet the target.
# The prior, in win rate: a step's usual effect on its own item, and the spreads of its effects.
_SLOPE, _OWN, _OTHERS, _DRAWS, _TOGETHER = 0.012, 0.018, 0.003, 0.0008, 0.01


@dataclass
class Tuner:
    """The outputs that it models are the goals' misses, and last the share of draws."""

    run: Run
    engine: Engine
    goals: Sequence[Goal]
    levers: Sequence[Number]
    tolerance: float
    more_draws: float
    max_changes: int
    budget: int
    show: Callable[[float, str], None]
    played: int = 0

    def __post_init__(self) -> None:
        numbers = self.run.setup.numbers()
        owners = {goal.owner for goal in self.goals}
        if owners <= {number.item for number in numbers}:
            kin = {self.run.setup.items[peer].name for goal in self.goals for peer in goal.peers}
            self.levers = [lever for lever in self.levers if lever.item in owners | kin]
        limits = self.tolerance, self.max_changes, fresh_seed(self.run.seed, "search")
        self.patches = Patches(self.run.setup, self.levers, *limits)
        self._sums: dict[tuple[int, ...], Array] = {}  # By version: precisions, and means weighted by them.
        self._rounds = 0

    def search(self) -> dict[tuple[str, str], int]:
        if not self.levers or not self.max_changes:
            return {}
        prior, full = self._prior(), max(self.budget // (_ROUNDS * _BATCH), 10)
        self._play([self.patches.own], 4 * full)
        self.patches.most_draws = self._seen().mean[0, -1] + 0.9 * self.more_draws
        leaders: list[int] = []
        while True:
            versions = np.array(list(self._sums))
            response = Surrogate(prior, versions, self._seen())
            risk = self.patches.shortfall(*response.played, SAFE)
            cost = (
                3 * risk
                + self.patches.shortfall(*response.played)
                + self.patches.price(versions, self.patches.own)
            )
            order = np.argsort(cost, kind="stable")
            leaders.append(best := int(order[0]))
            settled = risk[best] < A_NUMBER / 4 and leaders[-_SETTLED - 1 :].count(best) > _SETTLED
            if settled or self.played >= self.budget or self._rounds > _MOST_ROUNDS:
                return self.patches.patch(versions[best])
            worst = float(abs(response.played.mean[best, :-1]).max()) / self.tolerance
            if self.played > (1 - _CLOSING) * self.budget:
                self._play(list(versions[order[:3]]), _BATCH * full // 6)
            else:
                games = max(int(full / min(max(worst / 3, 1) ** 2, 6)), 10)
                self._play(
                    [versions[best], *self.patches.proposals(response, best, max(worst / 2, 1), _BATCH - 1)],
                    games,
                )

    def _prior(self) -> Prior:
        names = [self.levers[unit[0]].item for unit in self.patches.units]
        spread = np.full((len(self.goals) + 1, len(names)), _OTHERS)
        slope, helps = (
            np.zeros((len(spread), len(self.patches.own))),
            np.array([n.helps for n in self.levers]),
        )
        for output, goal in enumerate(self.goals):
            for number, (name, unit) in enumerate(zip(names, self.patches.units, strict=True)):
                if name == goal.owner:
                    spread[output, number], slope[output, unit] = _OWN, _SLOPE * helps[unit]
                elif goal.peers:
                    slope[output, unit] = -_SLOPE * helps[unit] / (len(goal.peers) - 1)
                    spread[output, number] = max(_OTHERS, _OWN / (len(goal.peers) - 1))
        spread[-1] = _DRAWS
        return Prior(
            self.patches.units,
            spread,
            spread >= _OWN,
            slope,
            np.array([_TOGETHER] * len(self.goals) + [2 * _DRAWS]),
        )

    def _seen(self) -> Belief:
        precision, weighted = np.array(list(self._sums.values())).transpose(1, 0, 2)
        return Belief(weighted / precision, 1 / precision)

    def _play(self, versions: Sequence[Array], games: int) -> None:
        run, before = self.run, self.played
        distinct = list(dict.fromkeys(tuple(version.tolist()) for version in versions))
        games = games * len(versions) // len(distinct)
        arms = [
            Arm(run.setup.with_numbers(self.patches.patch(np.array(version))), run.lineup)
            for version in distinct
        ]
        name = f"search{self._rounds:02d}_{digest(repr((distinct, games)).encode())[:8]}"
        job = Versions(arms, fresh_seed(run.seed, name), games_per_deal(run.setup, run.lineup))

        def report(done: int, _: int) -> None:
            played = before + done * len(arms)
            self.show(min(played / self.budget, 0.99), f"Searching: {played:,} of {self.budget:,} games")

        sums = self.engine.run(name, job, games, report).sums
        self.played, self._rounds = before + games * len(arms), self._rounds + 1
        for arm, version in enumerate(distinct):
            mean, variance = self._outputs(Standings(sums, run.setup.seats, arm))
            self._sums[version] = self._sums.get(version, 0) + np.array([1 / variance, mean / variance])

    def _outputs(self, table: Standings) -> Belief:
        """A miss goes by the log of the odds, so that it does not level off for a card that always wins."""
        rows = [goal.row(table) for goal in self.goals]
        games, (all_games,) = table.games(rows), table.games(table.DRAWS)
        targets = np.clip(np.nan_to_num(targets_of(self.goals, table)[0], nan=0.5), 0.01, 0.99)
        rates = (np.nan_to_num(table.rates(rows)[0]) * games + targets) / (games + 1)
        scale, draws = targets * (1 - targets), table.rates(table.DRAWS)[0, 0]
        mean = [*(scale * (logit(rates) - logit(targets))), draws]
        variance = [*(scale**2 / (rates * (1 - rates) * (games + 1))), (draws + 1 / all_games) / all_games]
        return Belief(np.array(mean), np.array(variance))
