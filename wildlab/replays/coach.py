"""The expert's view of a person's choices: a hint with its reason, and the costliest choices of a game."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from game_core.errors import InputError
from game_core.game import Game, Setup
from game_core.match import Match
from wildlab.agents.expert import Expert

LEAST_COST = 0.5  # In points. Less is within the expert's own error.
_LEAST_CHANCE = 0.05  # Choices that lose less of the chance of a win are ranked by their points.
_PLANNED = 12  # The most choices of a plan that a hint tells.


class Mistake(NamedTuple):
    """`cost` is in points of the final lead. The odds are those of a win, were the expert to play on."""

    step: int
    seat: int
    question: str
    choice: str
    better: str
    cost: float
    odds: float
    better_odds: float

    def __str__(self) -> str:
        return (
            f'Choice {self.step}, "{self.choice}" ({self.question}), cost about {self.cost:.1f} points. '
            f'The expert prefers "{self.better}", which wins {self.better_odds:.0%} of games '
            f"and not {self.odds:.0%}."
        )


def _gravity(mistake: Mistake) -> tuple[float, float]:
    lost = mistake.better_odds - mistake.odds
    return lost if lost >= _LEAST_CHANCE else 0, mistake.cost


def can_coach(game: Game) -> bool:
    return bool(game.expertise and game.expertise.odds)


class Coach:
    """It sees only what the seat to move does."""

    def __init__(self, setup: Setup) -> None:
        if not (setup.game.expertise and setup.game.expertise.odds):
            raise InputError(
                f"{setup.game.title}'s expert cannot value single choices, so it marks no mistakes"
            )
        self._setup, self._expert, self._odds = setup, Expert(), setup.game.expertise.odds

    def _ranked(self, match: Match) -> dict[int, float]:
        """The legal actions' values, the best first. Empty where the expert does not look ahead."""
        values = self._expert.values(match.turn(0))[0]
        return {
            int(action): float(values[action])
            for action in np.argsort(-values)
            if not np.isnan(values[action])
        }

    def _chance(self, match: Match, value: float) -> float:
        return self._odds(self._setup, match.state, value)

    def _words(self, match: Match, action: int) -> str:
        return self._setup.choice(match.state, action).partition(":")[0]

    def _plan(self, match: Match, action: int) -> Iterator[str]:
        """What it would do next, up to a rival's choice or a draw, which might tell of what is hidden."""
        match, seat = match.copy(), match.state.to_move
        for _ in range(_PLANNED):
            match.step(action)
            if (
                match.state.finished
                or match.draws
                or match.state.to_move != seat
                or not (ranked := self._ranked(match))
            ):
                return
            action = next(iter(ranked))
            yield self._words(match, action)

    def hint(self, match: Match) -> tuple[int, list[str]]:
        """The action, and sentences that say why."""
        if len(ranked := list(self._ranked(match).items())) < 2:
            return int(self._expert.act(match.turn(0))[0]), []
        (best, value), (second, lower) = ranked[:2]
        lead = f"{abs(value):.1f} points {'ahead of' if value >= 0 else 'behind'}"
        rivals = "its rival" if self._setup.seats == 2 else "its rivals' mean"
        gap = f"{value - lower:.1f} points worse" if value - lower >= 0.05 else "as good"
        reasons = [
            f"It expects to end {lead} {rivals}. Its chance of winning is {self._chance(match, value):.0%}.",
            f'The next best, "{self._words(match, second)}", is {gap}.',
        ]
        plan = list(self._plan(match, best))
        return best, reasons + [f"Its plan goes on: {'; '.join(plan)}."] * bool(plan)

    def mistakes(self, choices: Iterable[tuple[int, Match, int]], count: int) -> list[Mistake]:
        """The choices that lost the most chance of a win, and then the most points.

        Each is given as its number, its position and its action.
        """
        found = []
        for step, match, action in choices:
            if action in (ranked := self._ranked(match)):
                best, value = next(iter(ranked.items()))
                question = self._setup.question(match.state).rstrip(".:")
                words = question, self._words(match, action), self._words(match, best)
                odds = self._chance(match, ranked[action]), self._chance(match, value)
                found.append(Mistake(step, match.state.to_move, *words, value - ranked[action], *odds))
        found.sort(key=_gravity, reverse=True)
        return [mistake for mistake in found if mistake.cost >= LEAST_COST][:count]
