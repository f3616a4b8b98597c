"""The games behind a card's page: its parts taken away, and its numbers moved one at a time."""

import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from game_core.errors import InputError
from game_core.game import Number, Setup
from wildlab.agents.expert.learning import Regimen
from wildlab.agents.lineup import Lineup
from wildlab.lab import tables
from wildlab.lab.cards.model import CardModel
from wildlab.lab.comparing import Paired
from wildlab.lab.experts import adapting
from wildlab.lab.restraint import step_of
from wildlab.lab.standings import Part
from wildlab.lab.survey import Surveyed, survey_of
from wildlab.lab.trials import Arm, Losses, Trial, Versions
from wildlab.runner.runs import fresh_seed
from wildlab.stats.jackknife import Figures
from wildlab.stats.sums import Piece, Sums

# One step hardly changes how a card is best played, and an expert that stays as it is adds no noise.
AS_IT_IS = Regimen(0)
_ARMS_AT_ONCE = 8  # Their networks take room.
_ORDINALS = {"": "", "2": "second ", "3": "third "}
Patch = Mapping[tuple[str, str], int]


class Tried(NamedTuple):
    """What a patch does to its card's win rate."""

    patch: Patch
    change: Figures


def paired(before: Sums, after: Sums, seats: int, arm: int = 0) -> Paired:
    """From two jobs that played the same deals."""
    return Paired(
        {
            "games": before["games"],
            "standings 0": before["standings 0"],
            "standings 1": after[f"standings {arm}"],
        },
        seats,
    )


def label_of(setup: Setup, field: str) -> str:
    """'Stance A Attack' for attack_a, and 'Stance A ability's second damage' for ability_a_damage2."""
    sheet = setup.sheet()
    for own in sheet.fields if sheet else ():
        if sheet and own.side is not None and field.startswith(own.column):
            side, rest = sheet.faces()[0].sides[own.side].label, field[len(own.column) + 1 :]
            word = rest.rstrip(string.digits)
            which = _ORDINALS.get(number := rest[len(word) :], f"{number}th ")
            return f"{side} {own.label.lower()}'s {which}{word}" if rest else f"{side} {own.label}"
    return field


@dataclass
class CardTrials:
    """One expert plays these, where a panel played the survey."""

    survey: Surveyed
    seed: int
    play: Callable[[str, str, Trial, int], Piece]
    contrast: Callable[[str, str, Sequence[Arm], int, int, Sequence[int]], Losses]
    games: int  # Of each trial.
    closer_games: int  # Of each remedy's confirmation.

    def __post_init__(self) -> None:
        self.setup = self.survey.setup
        self.lineup = self.survey.lineup.with_experts(
            lambda own: own.changed(members=1) if own.members > 1 else own
        )
        self._labels: dict[str, str] = {}
        self._alone: dict[int, dict[int, float]] = {}  # By item and side: the cost of having only that side.

    def name(self, item: int) -> str:
        return self.setup.items[item].name

    def label(self, field: str) -> str:
        if field not in self._labels:
            self._labels[field] = label_of(self.setup, field)
        return self._labels[field]

    def numbers(self, item: int) -> list[Number]:
        return [number for number in self.setup.numbers() if number.item == self.name(item)]

    def _adapted(self, course: Regimen) -> Lineup:
        return self.lineup.with_experts(adapting(self.setup, course))

    def causes(self, item: int) -> pd.DataFrame:
        assert self.survey.metrics.removals
        parts = self.survey.metrics.removals(item)
        arms = [
            Arm(self.setup, self.lineup),
            *(Arm(part.without(), self.lineup, item=item) for part in parts),
        ]
        losses = self.contrast(
            f"card{item}_parts", f"Taking {self.name(item)} apart", arms, self.seed, self.games, ()
        )
        costs = zip(parts, np.nan_to_num(losses.cost(Part.SHARE).value), strict=True)
        self._alone[item] = {part.leaves: float(cost) for part, cost in costs if part.leaves is not None}
        about = {key: [getattr(part, key) for part in parts] for key in ("part", "instead", "relative")}
        return tables.cost_frame({"name": self.name(item), **about}, losses, "worth")

    def model(self, item: int) -> CardModel:
        """Once `causes` has measured its sides."""
        table, sheet, costs = self.survey.standings, self.setup.sheet(), self._alone[item]
        rate, numbers = float(table.rates(table.items([item]))[0, 0]), self.numbers(item)
        fields = sheet.fields if sheet and costs else ()
        sides = [next((f.side or 0 for f in fields if n.field.startswith(f.column)), 0) for n in numbers]
        return CardModel(numbers, sides, rate, [rate - costs[side] for side in sorted(costs)] or [rate])

    @cached_property
    def _unchanged(self) -> Sums:
        job = Versions([Arm(self.setup, self.lineup)], self.seed, self.survey.group)
        return self.play("cards_unchanged", "The deck as it is", job, self.games).sums

    def tried(self, name: str, item: int, patches: Sequence[Patch], course: Regimen) -> Iterator[Tried]:
        """Those of the patches that the game accepts."""
        legal = [(patch, setup) for patch in patches if (setup := self.patched(patch))]
        for first in range(0, len(legal), _ARMS_AT_ONCE):
            own = legal[first : first + _ARMS_AT_ONCE]
            job = Versions(
                [Arm(setup, self._adapted(course)) for _, setup in own], self.seed, self.survey.group
            )
            sums = self.play(
                f"card{item}_{name}_{first}", f"Changing {self.name(item)}", job, self.games
            ).sums
            for arm, (patch, _) in enumerate(own):
                both = paired(self._unchanged, sums, self.setup.seats, arm)
                yield Tried(patch, both.change(*[both.before.items([item])] * 2))

    def patched(self, patch: Patch) -> Setup | None:
        try:
            return self.setup.with_numbers(patch)
        except InputError:
            return None

    def steps(self, item: int, towards: int) -> list[Tried]:
        """Each number one step either way; and two in the way that should help, if `towards` is not 0."""
        every = self.setup.numbers()
        patches = [
            {number[:2]: value}
            for number in self.numbers(item)
            for size in sorted({-1, 1, 2 * towards * number.helps} - {0})
            if number.low <= (value := number.value + size * step_of(number, every)) <= number.high
        ]
        return list(self.tried("steps", item, patches, AS_IT_IS))

    def step_frame(self, item: int, steps: Sequence[Tried]) -> pd.DataFrame:
        """A win rate is the survey's, plus the change on the same deals."""
        table, old = self.survey.standings, {number[:2]: number.value for number in self.numbers(item)}
        rate, rows = table.rate(table.items([item])), list[dict[str, Any]]()
        for patch, change in steps:
            ((key, value),) = patch.items()
            level = replace(
                change,
                value=change.value + rate.value,
                error=np.hypot(change.error, rate.error),
                limits=(0, 1),
            )
            about = {
                "name": key[0],
                "field": key[1],
                "number": self.label(key[1]),
                "old": old[key],
                "new": value,
            }
            figures = tables.named("win_rate", level.estimate(0, len(steps))) | tables.named(
                "change", change.estimate(0, len(steps))
            )
            rows.append(about | {"games": int(change.games[0])} | figures)
        return pd.DataFrame(rows)

    def _fresh(self, name: str, title: str, setup: Setup, lineup: Lineup) -> Surveyed:
        job = survey_of(setup, lineup, metrics := setup.metrics(), fresh_seed(self.seed, "remedies"))
        return Surveyed(job, metrics, self.play(name, title, job, self.closer_games))

    @cached_property
    def before_remedies(self) -> Surveyed:
        return self._fresh("cards_fresh", "The deck on fresh deals", self.setup, self.lineup)

    def confirmed(self, name: str, item: int, patch: Patch, course: Regimen) -> Surveyed:
        """On deals that the search for it never saw."""
        title = f"Confirming a remedy for {self.name(item)}"
        return self._fresh(f"card{item}_{name}", title, self.setup.with_numbers(patch), self._adapted(course))
