"""The search behind `tune`.

docs/reference/methods.md gives the method, and why it is not a general optimiser.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from game_core.chance import MAX_SEED
from game_core.game import Number, Setup
from game_core.jit import Array
from wildlab.agents.expert.learning import Regimen
from wildlab.agents.lineup import Entrant, Lineup
from wildlab.lab.experts import BEGINNER, adapting
from wildlab.lab.goals import Goal, leeways, targets_of
from wildlab.lab.patches import A_NUMBER, AIM, SAFE, Patches
from wildlab.lab.rivals import replaced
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
# The shares of the budget after which the patch is checked, and the last; a check's size, in versions.
_STAGES, _CHECK = (0.6, 0.8, 1.0), 8
_OVERTIME = (1.2, 1.4)  # Further shares, while new experts find that it misses.
_FAR = 0.12  # A miss that small steps may not mend.
_SURE, _DRAWS_AIM = 0.8, 0.9  # Of the tolerance, and of the rise allowed in draws.
_AN_EXPERT = 0.004  # How far one expert's win rates stray from another's.
# Beside experts: the miss that is aimed at for beginners, and how many times fewer games they play.
_FOR_BEGINNERS, _FEWER = 0.05, 3
_TO_THE_BEST, _TO_A_VERSION = Regimen(0.04, rate=0.0025), Regimen(0.005, rate=0.002, unedited=0.2)
# The prior, in win rate: a step's usual effect on its own item, and the spreads of its effects.
_SLOPE, _OWN, _OTHERS, _DRAWS, _TOGETHER = 0.012, 0.018, 0.003, 0.0008, 0.01


@dataclass
class Tuner:
    """The outputs that it models are the goals' misses, any for beginners, and last the share of draws."""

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
    restrain: bool = False  # As in `levers_for`. It also checks its patch, and goes on if that fails.
    wider: Sequence[Number] = ()  # The levers as they are for an item that begins far from its goal.
    more_changes: int = 0  # Added to `max_changes` if a patch that uses them all fails its check.
    persist: bool = False  # Whether a restrained search that fails may go on past its budget.

    def __post_init__(self) -> None:
        numbers = self.run.setup.numbers()
        owners = {goal.owner for goal in self.goals}
        if owners <= {number.item for number in numbers}:
            kin = {self.run.setup.items[peer].name for goal in self.goals for peer in goal.peers}
            self.levers = [lever for lever in self.levers if lever.item in owners | kin]
        # A band's misses are scaled, so that its ends lie one tolerance from its middle.
        self._scales = self.tolerance / leeways(self.goals, self.tolerance)
        # Another expert will rate the patch a little otherwise.
        self._doubt = _AN_EXPERT if self.run.lineup.experts else 0.0
        self._promised, self.tolerance = (
            self.tolerance,
            max(self.tolerance - 2 * self._doubt, self.tolerance / 2),
        )
        limits = self.tolerance, self.max_changes, fresh_seed(self.run.seed, "search"), self.restrain
        # The experts that play the search, and the version that they last learnt.
        self._lineup, self._learnt = self._fresh(0), self.run.setup
        self.patches = Patches(self.run.setup, self.levers, *limits)
        # What a beginner's miss is multiplied by. A lesser aim, it chooses among patches that suit experts.
        levelling = self.run.lineup.experts and all(goal.peers for goal in self.goals)
        self._lenience = AIM * self.tolerance / max(_FOR_BEGINNERS, self.tolerance) if levelling else 0.0
        self.patches.goals = len(self.goals)
        self._sums: dict[tuple[int, ...], Array] = {}  # By version: precisions, and means weighted by them.
        self._rounds, self._pruned = 0, set[int]()
        self._granted = 1.0  # In budgets.
        self._checks: list[tuple[float, Array]] = []  # How much of its limits each version checked uses.

    def search(self) -> dict[tuple[str, str], int]:
        if not self.levers or not self.max_changes:
            return {}
        self._play([self.patches.own], 4 * self._full)
        self.patches.most_draws = self._seen().mean[0, -1] + _DRAWS_AIM * self.more_draws
        misses = zip(self.goals, self._seen().mean[0, : len(self.goals)] / self._scales, strict=True)
        far = {goal.owner for goal, miss in misses if abs(miss) > _FAR}
        self.patches.widen([lever for lever in self.wider if lever.item in far])
        if not self.restrain:
            return self.patches.patch(self._best_within(self.budget))
        start = {key: sums.copy() for key, sums in self._sums.items()}
        best = self._attempt(0)
        if not self.persist or self._checks[-1][0] <= 1:
            return self.patches.patch(best)
        if self._lineup.experts:
            for number, share in enumerate(_OVERTIME, len(_STAGES) + 1):
                self._granted = share
                self._stands(self._best_within(share * self.budget), number)
                if self._checks[-1][0] <= 1:
                    break
        else:  # It may be caught where no one item's change helps, and a second try takes another path.
            self._sums, self._pruned, self.patches.max_changes = start, set(), self.max_changes
            self._granted = 2
            self._attempt(self.played)
        return self.patches.patch(min(self._checks, key=lambda check: check[0])[1])

    def _attempt(self, played: int) -> Array:
        for number, share in enumerate(_STAGES, 1):
            best = self._best_within(played + share * self.budget)
            if (share == 1 and not self.persist) or self._stands(best, number):
                break
        return best

    @property
    def _full(self) -> int:
        """A version's games in a round."""
        return max(self.budget // (_ROUNDS * _BATCH), 10)

    def _best_within(self, budget: float) -> Array:
        prior, full, leaders = self._prior(), self._full, list[int]()
        closing = budget - _CLOSING * (budget - self.played * self.restrain)
        while True:
            versions = np.array(list(self._sums))
            response = Surrogate(prior, versions, self._seen())
            firm = [*range(len(self.goals)), -1]
            risk = self.patches.shortfall(
                response.played.mean[:, firm], response.played.variance[:, firm], SAFE
            )
            cost = (
                3 * risk
                + self.patches.shortfall(*response.played)
                + self.patches.price(versions, self.patches.own)
            )
            order = np.argsort(cost, kind="stable")
            leaders.append(best := int(order[0]))
            settled = risk[best] < A_NUMBER / 4 and leaders[-_SETTLED - 1 :].count(best) > _SETTLED
            if settled and self.restrain and best not in self._pruned and self.played < budget:
                self._pruned.add(best)
                self._play([versions[best], *self.patches.pruned(response, best, _BATCH - 1)], full)
                continue
            if settled or self.played >= budget or self._rounds > _MOST_ROUNDS * self._granted:
                return np.asarray(versions[best])
            self._follow(versions[best])
            worst = float(abs(response.played.mean[best, : len(self.goals)]).max()) / self.tolerance
            if self.played > closing:
                self._play(list(versions[order[:3]]), _BATCH * full // 6)
            else:
                games = max(int(full / min(max(worst / 3, 1) ** 2, 6)), 10)
                self._play(
                    [versions[best], *self.patches.proposals(response, best, max(worst / 2, 1), _BATCH - 1)],
                    games,
                )

    def _setup(self, version: Array) -> Setup:
        return self.run.setup.with_numbers(self.patches.patch(version))

    def _fresh(self, number: int) -> Lineup:
        """With one member of each panel, who learns any version from nothing."""
        return self.run.lineup.with_experts(
            lambda own: own.changed(members=1, seed=(own.seed + number) & MAX_SEED)
        )

    def _follow(self, version: Array) -> None:
        """The experts go on learning the best version so far."""
        self._lineup, self._learnt = self._adapted(_TO_THE_BEST), self._setup(version)

    def _adapted(self, course: Regimen) -> Lineup:
        return self._lineup.with_experts(adapting(self._learnt, course))

    def _stands(self, version: Array, number: int) -> bool:
        """Whether it meets the target on new deals, for new experts. These then carry on the search."""
        self._lineup, self._learnt = self._fresh(number), self._setup(version)
        (seen,) = self._measure([version], [Arm(self._learnt, self._lineup)], _CHECK * self._full)
        worst = abs(seen[: len(self.goals)]).max()
        more_draws = _DRAWS_AIM + (seen[-1] - self.patches.most_draws) / self.more_draws
        self._checks.append((max(worst / self._promised, more_draws), version))
        if worst > self._promised and len(self.patches.patch(version)) >= self.max_changes - 1:
            self.patches.max_changes = self.max_changes + self.more_changes
        return bool(worst <= _SURE * self._promised and seen[-1] <= self.patches.most_draws)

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
        together, goals = np.array([_TOGETHER] * len(self.goals) + [2 * _DRAWS]), len(self.goals)
        rows = [*range(goals), *range(goals * bool(self._lenience)), -1]
        scale = np.array([*self._scales] + [self._lenience] * (len(rows) - goals - 1) + [1.0])
        return Prior(
            self.patches.units,
            scale[:, None] * spread[rows],
            spread[rows] >= _OWN,
            scale[:, None] * slope[rows],
            scale * together[rows],
        )

    def _seen(self) -> Belief:
        precision, weighted = np.array(list(self._sums.values())).transpose(1, 0, 2)
        return Belief(weighted / precision, 1 / precision)

    def _play(self, versions: Sequence[Array], games: int) -> None:
        distinct = [np.array(own) for own in dict.fromkeys(tuple(version.tolist()) for version in versions)]
        arms = [Arm(setup, self._lineup) for setup in map(self._setup, distinct)]
        if self._lineup.experts:
            known = self._learnt.digest
            arms = [
                arm if arm.setup.digest == known else arm._replace(lineup=self._adapted(_TO_A_VERSION))
                for arm in arms
            ]
        self._measure(distinct, arms, games * len(versions) // len(distinct))
        for expert in self._lineup.experts:
            expert.rest()

    def _measure(self, versions: Sequence[Array], arms: Sequence[Arm], games: int) -> list[Array]:
        run, before, keys = self.run, self.played, [tuple(version.tolist()) for version in versions]
        name = f"search{self._rounds:02d}_{digest(repr((keys, games)).encode())[:8]}"
        job = Versions(arms, fresh_seed(run.seed, name), games_per_deal(run.setup, run.lineup))

        def report(done: int, _: int) -> None:
            played, budget = before + done * len(arms), round(self._granted * self.budget)
            self.show(min(played / budget, 0.99), f"Searching: {played:,} of {budget:,} games")

        sums, means = self.engine.run(name, job, games, report).sums, []
        self.played, self._rounds = before + games * len(arms), self._rounds + 1
        beginners = self._beginners(name, job, games) if self._lenience else []
        for arm, key in enumerate(keys):
            mean, variance = self._outputs(Standings(sums, run.setup.seats, arm))
            variance[:-1] += (self._doubt * self._scales) ** 2
            if beginners:
                mean = np.insert(mean, -1, self._lenience * beginners[arm].mean[:-1])
                variance = np.insert(variance, -1, self._lenience**2 * beginners[arm].variance[:-1])
            self._sums[key] = self._sums.get(key, 0) + np.array([1 / variance, mean / variance])
            means.append(mean)
        return means

    def _beginners(self, name: str, job: Versions, games: int) -> list[Belief]:
        seats = self.run.setup.seats
        lineup = replaced(self.run.lineup, range(seats), Entrant(BEGINNER, BEGINNER))
        job = replace(job, arms=[Arm(arm.setup, lineup) for arm in job.arms])
        sums = self.engine.run(f"{name}_beginners", job, -(-games // _FEWER), lambda *_: None).sums
        return [self._outputs(Standings(sums, seats, arm)) for arm in range(len(job.arms))]

    def _outputs(self, table: Standings) -> Belief:
        """A miss goes by the log of the odds, so that it does not level off for a card that always wins."""
        rows = [goal.row(table) for goal in self.goals]
        games, (all_games,) = table.games(rows), table.games(table.DRAWS)
        targets = np.clip(np.nan_to_num(targets_of(self.goals, table)[0], nan=0.5), 0.01, 0.99)
        rates = (np.nan_to_num(table.rates(rows)[0]) * games + targets) / (games + 1)
        scale, draws = self._scales * targets * (1 - targets), table.rates(table.DRAWS)[0, 0]
        mean = [*(scale * (logit(rates) - logit(targets))), draws]
        variance = [*(scale**2 / (rates * (1 - rates) * (games + 1))), (draws + 1 / all_games) / all_games]
        return Belief(np.array(mean), np.array(variance))
