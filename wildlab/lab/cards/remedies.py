"""The smallest changes that level one card, and what else they do."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from game_core.game import Number
from game_core.jit import Array
from wildlab.agents.expert.learning import Regimen
from wildlab.lab import tables
from wildlab.lab.cards.model import strength
from wildlab.lab.cards.trials import CardTrials, Patch, Tried, paired
from wildlab.lab.choices import choice_frame
from wildlab.lab.restraint import LONG_REACH, in_character, restrained, step_of
from wildlab.lab.survey import Surveyed
from wildlab.stats.jackknife import column_names
from wildlab.storage.chunks import digest

REMEDIES, _ROUNDS, _SPARES = 3, 2, 2  # Spares are confirmed while fewer than two remedies have proved level.
_MOST_NUMBERS, _MOST_LEVERS, _SIZES = 4, 10, 4
# Brief practice needs a high rate, or a card that has been given a new use is rated too low.
_TO_SCREEN, _TO_CONFIRM = Regimen(0.008, rate=0.015, unedited=0.1), Regimen(0.03, rate=0.012, unedited=0.15)
# What a patch costs, beside the chance that it misses: each number, each step, and a change of character.
_A_NUMBER, _A_STEP, _OUT_OF_CHARACTER, _AN_OVERLAP = 0.06, 0.025, 0.05, 0.1
_IDLE, _AN_IDLE_NUMBER = 0.006, 0.3  # A change that adds less than this to the others only pads a remedy.
_A_SHIFT = 0.1  # In the use of an option. A smaller one is not worth a mention.
_UNUSED, _A_LOST_SIDE = 0.1, 0.12  # A side that is played less is as good as lost, which has its price.
_MOST_NAMED = 3


class _Search:
    """Patches are rows of steps for the card's numbers."""

    def __init__(
        self, trials: CardTrials, item: int, edge: float, tolerance: float, tried: Sequence[Tried]
    ) -> None:
        self.tolerance = tolerance
        self.numbers, every = trials.numbers(item), trials.setup.numbers()
        self.old = np.array([number.value for number in self.numbers])
        self.steps = np.array([step_of(number, every) for number in self.numbers])
        self.model = trials.model(item)
        self.edge = float(strength(self.model.rate) - strength(self.model.rate - edge))
        self.see(tried)
        self.model.fit_slopes()
        self.rows = self._candidates([restrained(number, every, LONG_REACH) for number in self.numbers])
        values = self.old + self.rows * self.steps
        self.prices = _A_NUMBER * (self.rows != 0).sum(axis=1) + _A_STEP * abs(self.rows).sum(axis=1)
        self.prices += _OUT_OF_CHARACTER * ~in_character(self.numbers, [], values)
        kept = self.model.uses(np.zeros((1, len(self.old))))[0] >= _UNUSED
        self.prices += _A_LOST_SIDE * (self.model.uses(self.rows)[:, kept] < _UNUSED).any(axis=1)
        # For each row and number: the row without that change. The row after the last has no change at all.
        places = {row: place for place, row in enumerate(map(tuple, self.rows.tolist()))}
        lesser = [[places.get((*row[:n], 0, *row[n + 1 :]), -1) for n in range(len(row))] for row in places]
        self._lesser = np.array(lesser, np.int64).reshape(self.rows.shape)

    def see(self, tried: Iterable[Tried]) -> None:
        for patch, change in tried:
            error = np.hypot(change.error, 1 / np.maximum(change.games, 1))
            self.model.see(self.row(patch), float(change.value[0]), float(error[0]))

    def row(self, patch: Patch) -> Array:
        values = np.array([patch.get(number[:2], number.value) for number in self.numbers])
        return np.asarray((values - self.old) // self.steps)

    def _candidates(self, levers: Sequence[Number]) -> Array:
        """Each number moves only in the way that helps. A number with no known way goes by its trials."""
        size = len(levers)
        up, down = (self.model.predicted(sign * np.eye(size, dtype=np.int64)).mean for sign in (1, -1))
        ways = -int(np.sign(self.edge)) * np.array(
            [n.helps or (1 if u > d else -1) for n, u, d in zip(levers, up, down, strict=True)]
        )
        moves = []
        for lever, number, way, step in zip(
            levers, self.numbers, ways.tolist(), self.steps.tolist(), strict=True
        ):
            reach = (lever.high - lever.value if way > 0 else lever.value - lever.low) // step
            # One that is at the end of the deck's range may still take a step beyond it.
            reach = max(reach, int(number.low <= lever.value + way * step <= number.high))
            sizes = sorted({*range(1, min(reach, _SIZES - 1) + 1), reach} - {0})
            moves.append([way * own for own in sizes])
        strongest = np.argsort(np.where(ways > 0, up, down) * np.sign(self.edge), kind="stable")[
            :_MOST_LEVERS
        ]
        rows = []
        for count in range(1, _MOST_NUMBERS + 1):
            for chosen in combinations(strongest, count):
                for sizes_chosen in product(*(moves[n] for n in chosen)):
                    rows.append(row := np.zeros(size, np.int64))
                    row[list(chosen)] = sizes_chosen
        return np.array(rows, np.int64).reshape(-1, size)

    def _overlap(self, row: Array) -> Array:
        return np.asarray(
            ((self.rows != 0) & (row != 0)).sum(axis=1) / ((self.rows != 0) | (row != 0)).sum(axis=1)
        )

    def best(
        self, count: int, besides: Sequence[Patch], doubt: float, unlike: Sequence[Patch] = ()
    ) -> list[Patch]:
        """Cheap ones that are likely to be level, and unlike each other. `doubt` weighs the model's own."""
        if not len(self.rows):
            return []
        mean, variance = self.model.predicted(self.rows)
        left, deviation = self.edge + mean, np.sqrt(doubt * variance + (self.tolerance / 3) ** 2)
        level = ndtr((self.tolerance - left) / deviation) - ndtr((-self.tolerance - left) / deviation)
        costs, found = (self.prices + 0.6 * (1 - level) + 4 * abs(left)).round(6), list[Patch]()
        idle = (abs(mean[:, None] - np.append(mean, 0)[self._lesser]) < _IDLE) & (self.rows != 0)
        costs += _AN_IDLE_NUMBER * idle.sum(axis=1)
        for patch in besides:
            costs[(self.rows == self.row(patch)).all(axis=1)] = np.inf
        costs += _AN_OVERLAP * sum(self._overlap(self.row(patch)) for patch in unlike)
        while len(found) < count and np.isfinite(costs.min()):
            row = self.rows[pick := int(costs.argmin())]
            values = (self.old + row * self.steps).tolist()
            found.append(
                {n[:2]: value for n, value in zip(self.numbers, values, strict=True) if value != n.value}
            )
            costs += _AN_OVERLAP * self._overlap(row)
            costs[pick] = np.inf
        return found


def _name(*parts: object) -> str:
    """A job that follows from earlier games is named after what it plays."""
    return digest(repr(parts).encode())[:8]


def remedy_frames(
    trials: CardTrials, item: int, edge: float, tolerance: float, steps: Sequence[Tried]
) -> dict[str, pd.DataFrame]:
    search, screened = _Search(trials, item, edge, tolerance, steps), list[Patch]()
    for _ in range(_ROUNDS):
        screened += (patches := search.best(REMEDIES, screened, 0.2))
        search.see(trials.tried(_name(patches), item, patches, _TO_SCREEN))
    before, seats, confirmed = trials.before_remedies, trials.setup.seats, list[tuple[Patch, Surveyed]]()
    peers = before.dealt_kinds.get(trials.setup.items[item].kind, [])
    if item not in peers:  # Nobody was dealt it in these few games.
        return {}

    def left(after: Surveyed) -> float:
        return float(after.standings.edge(after.standings.items(peers)).value[peers.index(item)].round(12))

    for attempt in range(REMEDIES + _SPARES):
        if attempt >= REMEDIES and sum(abs(left(after)) <= tolerance for _, after in confirmed) >= 2:
            break
        done = [patch for patch, _ in confirmed]
        fresh = (
            own for own in search.best(REMEDIES + _SPARES, done, 1.0, unlike=done) if trials.patched(own)
        )
        if not (patch := next(fresh, None)):
            break
        confirmed.append((patch, after := trials.confirmed(_name(patch), item, patch, _TO_CONFIRM)))
        rate = after.standings.rate(after.standings.items([item]))
        search.see([Tried(patch, replace(rate, value=np.array([left(after) - edge])))])

    def rank(pair: tuple[Patch, Surveyed]) -> tuple[float, bool, int, int]:
        miss = abs(left(pair[1]))
        return (
            miss * (miss > tolerance),
            bool(_lost(before, pair[1], item)),
            len(pair[0]),
            int(abs(search.row(pair[0])).sum()),
        )

    rows: dict[str, list[dict[str, Any]]] = {"remedies": [], "remedy_changes": [], "side_effects": []}
    old = {number[:2]: number.value for number in search.numbers}
    for number, (patch, after) in enumerate(sorted(confirmed, key=rank)[:REMEDIES], 1):
        about, table = {"name": trials.name(item), "remedy": number}, after.standings
        rate = table.rate(table.items([item]))
        words = "; ".join(f"{trials.label(key[1])} {old[key]} → {value}" for key, value in patch.items())
        effects = list(_side_effects(before, after, item, peers, seats))
        figures = {"games": int(rate.games[0])} | tables.named("win_rate", rate.estimate(0, 1))
        summary = {
            "level": abs(left(after)) <= tolerance,
            "loses": _lost(before, after, item),
            "side_effects": " ".join(map(_effect_words, effects)),
        }
        rows["remedies"].append(about | {"changes": words} | figures | summary)
        rows["remedy_changes"] += [
            about | {"field": key[1], "old": old[key], "new": new} for key, new in patch.items()
        ]
        rows["side_effects"] += [about | effect for effect in effects]
    return {name: pd.DataFrame(own) for name, own in rows.items() if own}


def _lost(before: Surveyed, after: Surveyed, item: int) -> str:
    """Any option of the card that a remedy leaves nearly unused."""
    choices = choice_frame(before, after)
    own = choices[(choices["name"] == before.setup.items[item].name) & (choices["after"] < _UNUSED)]
    return " and ".join(own["option"][own["withers"].astype(bool)])


def _side_effects(
    before: Surveyed, after: Surveyed, item: int, peers: Sequence[int], seats: int
) -> Iterator[dict[str, Any]]:
    """Those that are beyond doubt: on the card's own options, on the other cards, and on draws."""
    name, both = before.setup.items[item].name, paired(before.sums, after.sums, seats)
    kept = ["games", *column_names("before"), *column_names("after")]
    choices = choice_frame(before, after)
    fallen = (choices["before"] - choices["after"] >= _A_SHIFT) & (
        choices["after_high"] < choices["before_low"]
    )
    for row in choices[(choices["name"] == name) & (fallen | choices["withers"])].to_dict("records"):
        yield {"on": f"the use of its {row['option']}"} | {key: row[key] for key in kept}
    others = [peer for peer in peers if peer != item]
    subjects = [
        *(f"the win rate of {before.setup.items[peer].name}" for peer in others),
        "the share of draws",
    ]
    rows = [*both.before.items(others), *both.before.DRAWS]
    frame = pd.DataFrame({"on": subjects} | both.columns(rows, rows))
    moved = frame[(frame["change_low"] > 0) | (frame["change_high"] < 0)]
    for row in moved.sort_values("change", key=abs, ascending=False).head(_MOST_NAMED).to_dict("records"):
        yield {key: row[key] for key in ("on", *kept)}


def _effect_words(effect: dict[str, Any]) -> str:
    subject = effect["on"][0].upper() + effect["on"][1:]
    return f"{subject} goes from {effect['before']:.1%} to {effect['after']:.1%}."
