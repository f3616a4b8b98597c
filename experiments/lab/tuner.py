"""The search behind `tune`. docs/tuning.md gives the method, and why it is not a general optimiser."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit, ndtr

from experiments.chunks import games_per_deal
from experiments.engine import Engine
from experiments.lab.goals import Goal, targets_of
from experiments.lab.moves import neighbours, typical_values
from experiments.lab.response import Belief, Prior, Response
from experiments.lab.standings import Standings
from experiments.lab.trials import Arm, Versions, fresh_seed
from experiments.runs import Run
from experiments.store import digest
from game_core.errors import InputError
from game_core.game import Number
from game_core.jit import Array

_AIM, _SAFE = 0.66, 0.85  # Of the tolerance. The rest is left for the luck of the confirmation.
_BATCH = 10  # The versions of a round.
_ROUNDS = 38  # Of full size, in the budget.
_MOST_ROUNDS = 70
_CLOSING = 0.12  # The part of the budget that goes to telling the best versions apart.
_SETTLED = 3  # Rounds with the same best version that end the search, if it is sure to meet the target.
_A_NUMBER, _A_STEP = 0.06, 0.008  # What a changed number, and each step of it, costs, in tolerances missed.
_BARRED, _PRICE_RISES = 1e6, 20
# The prior, in win rate: a step's usual effect on its own item, and the spreads of its effects.
_SLOPE, _OWN, _OTHERS, _DRAWS, _TOGETHER = 0.012, 0.018, 0.003, 0.0008, 0.01


def _excess(mean: Array, variance: Array, limit: Array | float) -> Array:
    """The expected amount by which a normal quantity passes a limit."""
    gap, deviation = mean - limit, np.sqrt(variance + 1e-12)
    z = gap / deviation
    excess: Array = gap * ndtr(z) + deviation * np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    return excess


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
        items = np.array([lever.item for lever in self.levers])
        self.units = [np.flatnonzero(items == item) for item in dict.fromkeys(items)]
        self.own = np.array([lever.value for lever in self.levers], np.int64)
        typical = typical_values(numbers)
        self.typical = np.array([typical[lever.field] for lever in self.levers], np.int64)
        self.random = np.random.default_rng(fresh_seed(self.run.seed, "search"))
        self._sums: dict[tuple[int, ...], Array] = {}  # By version: precisions, and means weighted by them.
        self._illegal: set[tuple[int, ...]] = set()
        self._rounds, self._most_draws = 0, 1.0

    def patch(self, version: Array) -> dict[tuple[str, str], int]:
        pairs = zip(self.levers, version.tolist(), strict=True)
        return {(lever.item, lever.field): value for lever, value in pairs if value != lever.value}

    def search(self) -> dict[tuple[str, str], int]:
        if not self.levers or not self.max_changes:
            return {}
        prior, full = self._prior(), max(self.budget // (_ROUNDS * _BATCH), 10)
        self._play([self.own], 4 * full)
        self._most_draws = self._seen().mean[0, -1] + 0.9 * self.more_draws
        leaders: list[int] = []
        while True:
            versions = np.array(list(self._sums))
            response = Response(prior, versions, self._seen())
            risk = self._shortfall(*response.played, _SAFE)
            cost = 3 * risk + self._shortfall(*response.played) + self._price(versions, self.own)
            order = np.argsort(cost, kind="stable")
            leaders.append(best := int(order[0]))
            settled = risk[best] < _A_NUMBER / 4 and leaders[-_SETTLED - 1 :].count(best) > _SETTLED
            if settled or self.played >= self.budget or self._rounds > _MOST_ROUNDS:
                return self.patch(versions[best])
            worst = float(abs(response.played.mean[best, :-1]).max()) / self.tolerance
            if self.played > (1 - _CLOSING) * self.budget:
                self._play(list(versions[order[:3]]), _BATCH * full // 6)
            else:
                games = max(int(full / min(max(worst / 3, 1) ** 2, 6)), 10)
                self._play([versions[best], *self._proposals(response, best, max(worst / 2, 1))], games)

    def _prior(self) -> Prior:
        names = [self.levers[unit[0]].item for unit in self.units]
        spread = np.full((len(self.goals) + 1, len(names)), _OTHERS)
        slope, helps = np.zeros((len(spread), len(self.own))), np.array([n.helps for n in self.levers])
        for output, goal in enumerate(self.goals):
            for number, (name, unit) in enumerate(zip(names, self.units, strict=True)):
                if name == goal.owner:
                    spread[output, number], slope[output, unit] = _OWN, _SLOPE * helps[unit]
                elif goal.peers:
                    slope[output, unit] = -_SLOPE * helps[unit] / (len(goal.peers) - 1)
                    spread[output, number] = max(_OTHERS, _OWN / (len(goal.peers) - 1))
        spread[-1] = _DRAWS
        return Prior(self.units, spread, slope, np.array([_TOGETHER] * len(self.goals) + [2 * _DRAWS]))

    def _seen(self) -> Belief:
        precision, weighted = np.array(list(self._sums.values())).transpose(1, 0, 2)
        return Belief(weighted / precision, 1 / precision)

    def _play(self, versions: Sequence[Array], games: int) -> None:
        run, before = self.run, self.played
        distinct = list(dict.fromkeys(tuple(version.tolist()) for version in versions))
        games = games * len(versions) // len(distinct)
        arms = [
            Arm(run.setup.with_numbers(self.patch(np.array(version))), run.lineup) for version in distinct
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

    def _shortfall(self, mean: Array, variance: Array, aim: float = _AIM) -> Array:
        """The expected misses beyond the aim, and draws beyond their limit, in tolerances."""
        aim, misses, doubt = aim * self.tolerance, mean[..., :-1], variance[..., :-1]
        beyond = (_excess(misses, doubt, aim) + _excess(-misses, doubt, aim)).sum(axis=-1)
        shortfall: Array = beyond + 6 * _excess(mean[..., -1], variance[..., -1], self._most_draws)
        return shortfall / self.tolerance

    def _price(self, values: Array, own: Array) -> Array:
        price: Array = _A_NUMBER * (values != own).sum(axis=-1) + _A_STEP * abs(values - own).sum(axis=-1)
        return price

    def _options(self, response: Response, origin: int, unit: Array, stuck: bool) -> Array:
        levers, now = [self.levers[lever] for lever in unit], response.versions[origin, unit]
        rows = np.unique(
            [*neighbours(levers, now, self.typical[unit], stuck), *response.versions[:, unit]], axis=0
        )
        return rows[[(unit[0], *values) not in self._illegal for values in rows.tolist()]]

    def _proposals(self, response: Response, origin: int, dearness: float) -> list[Array]:
        """Versions that would be best if the doubt were small, and the own effects were as drawn."""
        direct = response.prior.spread >= _OWN
        direct[:-1] |= ~direct[:-1].any(axis=1, keepdims=True)
        off = abs(response.played.mean[origin]) > _SAFE * self.tolerance
        misses, stuck = response.played.mean[origin], (direct & off[:, None]).any(axis=0)
        options = [self._options(response, origin, *unit) for unit in zip(self.units, stuck, strict=True)]
        changes, found = response.changes(origin, options), []
        worst = int(abs(misses[:-1]).argmax())
        for number, boldness in enumerate(np.linspace(0, 1, _BATCH - 1)):
            drawn = []
            for own, bad, (mean, variance) in zip(direct.T, stuck, changes, strict=True):
                luck = boldness * (1.2 if bad else 0.6) * self.random.standard_normal(mean.shape)
                caution = 0.6 * (1 - boldness) ** 2 + 0.05 * (not bad)
                drawn.append(Belief(mean + own * luck * np.sqrt(variance), caution * variance))
            if off[worst] and number % 2 and direct[worst].sum() == 1:
                # Mend the worst goal whatever that does to the rest, and let them adapt.
                unit = int(direct[worst].argmax())
                left = abs(misses[worst] + drawn[unit].mean[:, worst]) / self.tolerance
                left += self._price(options[unit], self.own[self.units[unit]])
                barred = np.arange(len(left)) != left.argmin()
            else:
                unit, barred = 0, np.zeros(len(options[0]), bool)
            prices = [self._price(rows, self.own[own]) for own, rows in zip(self.units, options, strict=True)]
            prices[unit] = prices[unit] + _BARRED * barred
            price = dearness * self.random.choice([1, 1, 2, 4])
            for _ in range(_PRICE_RISES):
                version = self._descent(response, origin, options, drawn, [price * own for own in prices])
                if len(self.patch(version)) <= self.max_changes:
                    break
                price *= 1.5
            found.append(self._legal(version, response.versions[origin]))
        return found

    def _descent(
        self,
        response: Response,
        origin: int,
        options: Sequence[Array],
        changes: Sequence[Belief],
        prices: Sequence[Array],
    ) -> Array:
        """Each unit in turn takes its best option, given the others'."""
        version = response.versions[origin].copy()
        picks = [
            int((rows == version[unit]).all(axis=1).argmax())
            for unit, rows in zip(self.units, options, strict=True)
        ]
        mean, variance = (part[origin] for part in response.played)
        for _ in range(3):
            for number in self.random.permutation(len(picks)):
                effects, doubts = changes[number]
                means = mean - effects[picks[number]] + effects
                variances = np.maximum(variance - doubts[picks[number]], 0) + doubts
                picks[number] = pick = int((self._shortfall(means, variances) + prices[number]).argmin())
                mean, variance, version[self.units[number]] = (
                    means[pick],
                    variances[pick],
                    options[number][pick],
                )
        return version

    def _legal(self, version: Array, origin: Array) -> Array:
        """With the origin's values for each item whose numbers the game refuses."""
        for unit in self.units:
            if (version[unit] != origin[unit]).any() and not all(self.levers[n].varies for n in unit):
                alone = origin.copy()
                alone[unit] = version[unit]
                try:
                    self.run.setup.with_numbers(self.patch(alone))
                except InputError:
                    self._illegal.add((unit[0], *version[unit].tolist()))
                    version[unit] = origin[unit]
        return version if len(self.patch(version)) <= self.max_changes else origin
