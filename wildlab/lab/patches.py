"""The versions that `tune` may choose among: what each costs, and which to play next."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from game_core.errors import InputError
from game_core.game import Number, Setup
from game_core.jit import Array
from wildlab.lab.moves import neighbours, typical_values
from wildlab.lab.restraint import in_character, step_of
from wildlab.lab.surrogate import Belief, Surrogate

AIM, SAFE = 0.66, 0.85  # Of the tolerance. The rest is left for the luck of the confirmation.
A_NUMBER, _A_STEP = 0.06, 0.008  # What a changed number, and each step of it, costs, in tolerances missed.
_A_LEAP = 0.03  # For a change of more than one step.
_BARRED, _PRICE_RISES = 1e6, 20


def _excess(mean: Array, variance: Array, limit: Array | float) -> Array:
    """The expected amount by which a normal quantity passes a limit."""
    gap, deviation = mean - limit, np.sqrt(variance + 1e-12)
    z = gap / deviation
    excess: Array = gap * ndtr(z) + deviation * np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    return excess


def _in_steps(lever: Number, step: int) -> Number:
    value, rest = divmod(lever.value, step)
    return lever._replace(value=value, low=-((rest - lever.low) // step), high=(lever.high - rest) // step)


class Patches:
    """A version is a row of values for `levers`, counted in their steps. A unit is one item's levers."""

    def __init__(
        self,
        setup: Setup,
        levers: Sequence[Number],
        tolerance: float,
        max_changes: int,
        seed: int,
        restrain: bool = False,
    ) -> None:
        numbers, self._given, self._restrain = setup.numbers(), levers, restrain
        self._steps = [step_of(lever, numbers) if restrain else 1 for lever in levers]
        levers = [_in_steps(lever, step) for lever, step in zip(levers, self._steps, strict=True)]
        self.setup, self.levers, self.tolerance, self.max_changes = setup, levers, tolerance, max_changes
        items, typical = np.array([lever.item for lever in levers]), typical_values(numbers)
        self._fixed = [number for number in numbers if number[:2] not in {lever[:2] for lever in levers}]
        self.units: list[Array] = [np.flatnonzero(items == item) for item in dict.fromkeys(items)]
        self.own = np.array([lever.value for lever in levers], np.int64)
        self.typical = np.array([typical[lever.field] for lever in levers], np.int64) // self._steps
        self.random = np.random.default_rng(seed)
        self.most_draws = 1.0
        self.goals = -1  # How many of the outputs must be met, from the first. By default, all but the draws.
        self._illegal: set[tuple[int, ...]] = set()
        self._free = np.array([lever.varies for lever in levers], bool)  # Any value within bounds is legal.
        self._verdicts: dict[bytes, bool] = {}

    def widen(self, wider: Sequence[Number]) -> None:
        """Take these levers' bounds."""
        given = {lever[:2]: lever for lever in wider}
        self.levers = [
            _in_steps(given[lever[:2]], step) if lever[:2] in given else lever
            for lever, step in zip(self.levers, self._steps, strict=True)
        ]

    def patch(self, version: Array) -> dict[tuple[str, str], int]:
        pairs = zip(self._given, self._values(version).tolist(), strict=True)
        return {(lever.item, lever.field): value for lever, value in pairs if value != lever.value}

    def _values(self, steps: Array, unit: Array | slice = slice(None)) -> Array:
        given = np.array([lever.value for lever in self._given], np.int64)[unit]
        return np.asarray(given + (steps - self.own[unit]) * np.array(self._steps, np.int64)[unit])

    def shortfall(self, mean: Array, variance: Array, aim: float = AIM) -> Array:
        """The expected misses beyond the aim, and draws beyond their limit, in tolerances."""
        aim, misses, doubt = aim * self.tolerance, mean[..., :-1], variance[..., :-1]
        beyond = (_excess(misses, doubt, aim) + _excess(-misses, doubt, aim)).sum(axis=-1)
        shortfall: Array = beyond + 6 * _excess(mean[..., -1], variance[..., -1], self.most_draws)
        return shortfall / self.tolerance

    def price(self, values: Array, own: Array) -> Array:
        price: Array = A_NUMBER * (values != own).sum(axis=-1) + _A_STEP * abs(values - own).sum(axis=-1)
        leaps: Array = (abs(values - own) > 1).sum(axis=-1)
        return price + self._restrain * _A_LEAP * leaps

    def _options(self, response: Surrogate, origin: int, unit: Array, stuck: bool) -> Array:
        levers, now = [self.levers[lever] for lever in unit], response.versions[origin, unit]
        rows = np.unique(
            [*neighbours(levers, now, self.typical[unit], stuck), *response.versions[:, unit]], axis=0
        )
        if self._restrain:
            fixed = [number for number in self._fixed if number.item == levers[0].item]
            rows = rows[in_character([self._given[lever] for lever in unit], fixed, self._values(rows, unit))]
        return np.array([values for values in rows.tolist() if (unit[0], *values) not in self._illegal])

    def proposals(self, response: Surrogate, origin: int, dearness: float, count: int) -> list[Array]:
        """Versions that would be best if the doubt were small, and the own effects were as drawn."""
        direct = response.prior.direct.copy()
        direct[:-1] |= ~direct[:-1].any(axis=1, keepdims=True)
        off = abs(response.played.mean[origin]) > SAFE * self.tolerance
        misses, stuck = response.played.mean[origin], (direct & off[:, None]).any(axis=0)
        options = [self._options(response, origin, *unit) for unit in zip(self.units, stuck, strict=True)]
        changes, found = response.changes(origin, options), []
        worst = int(abs(misses[: self.goals]).argmax())
        for number, boldness in enumerate(np.linspace(0, 1, count)):
            drawn = []
            for own, bad, (mean, variance) in zip(direct.T, stuck, changes, strict=True):
                noise = boldness * (1.2 if bad else 0.6) * self.random.standard_normal(mean.shape)
                caution = 0.6 * (1 - boldness) ** 2 + 0.05 * (not bad)
                drawn.append(Belief(mean + own * noise * np.sqrt(variance), caution * variance))
            if off[worst] and number % 2 and direct[worst].sum() == 1:
                # Mend the worst goal whatever that does to the rest, and let them adapt.
                unit = int(direct[worst].argmax())
                left = abs(misses[worst] + drawn[unit].mean[:, worst]) / self.tolerance
                left += self.price(options[unit], self.own[self.units[unit]])
                barred = np.arange(len(left)) != left.argmin()
            else:
                unit, barred = 0, np.zeros(len(options[0]), bool)
            prices = [self.price(rows, self.own[own]) for own, rows in zip(self.units, options, strict=True)]
            prices[unit] = prices[unit] + _BARRED * barred
            price = dearness * self.random.choice([1, 1, 2, 4])
            for _ in range(_PRICE_RISES):
                version = self._descent(response, origin, options, drawn, [price * own for own in prices])
                if len(self.patch(version)) <= self.max_changes:
                    break
                price *= 1.5
            found.append(self._legal(version, response.versions[origin]))
        return found

    def pruned(self, response: Surrogate, origin: int, count: int) -> list[Array]:
        """The version without one of its changes, for each of those that seem to matter least."""
        now, found = response.versions[origin], []
        options = [np.where(np.eye(len(unit), dtype=bool), self.own[unit], now[unit]) for unit in self.units]
        for unit, rows, (effects, _) in zip(
            self.units, options, response.changes(origin, options), strict=True
        ):
            allowed = self._options(response, origin, unit, False).tolist()
            for values, effect in zip(rows.tolist(), effects, strict=True):
                version = now.copy()
                version[unit] = values
                if values in allowed and (version != now).any():
                    found.append((float(abs(effect).sum()), version))
        return [self._legal(version, now) for _, version in sorted(found, key=lambda pair: pair[0])[:count]]

    def _descent(
        self,
        response: Surrogate,
        origin: int,
        options: Sequence[Array],
        changes: Sequence[Belief],
        prices: Sequence[Array],
    ) -> Array:
        """Each unit in turn takes its best option, given the others'."""
        version: Array = response.versions[origin].copy()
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
                picks[number] = pick = int((self.shortfall(means, variances) + prices[number]).argmin())
                mean, variance = means[pick], variances[pick]
                version[self.units[number]] = options[number][pick]
        return version

    def _legal(self, version: Array, origin: Array) -> Array:
        """With the origin's values for each item whose numbers the game refuses.

        Changes that are legal one at a time may yet together break a limit that the items share.
        """
        for unit in () if self._allowed(version) else self.units:
            alone = origin.copy()
            alone[unit] = version[unit]
            if not self._allowed(alone):
                self._illegal.add((unit[0], *version[unit].tolist()))
                version[unit] = origin[unit]
        return version if len(self.patch(version)) <= self.max_changes and self._allowed(version) else origin

    def _allowed(self, version: Array) -> bool:
        doubtful = np.where(self._free, self.own, version)
        key = doubtful.tobytes()
        if key not in self._verdicts:
            try:
                self._verdicts[key] = bool(self.setup.with_numbers(self.patch(doubtful)))
            except InputError:
                self._verdicts[key] = False
        return self._verdicts[key]
