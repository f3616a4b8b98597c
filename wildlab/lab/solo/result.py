"""The result of `solo`: its sentences, its tables and its plot."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from wildlab.lab.study import Section, Statement, Study
from wildlab.output.terminal import rows_of, table, text
from wildlab.stats.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType

YOU = "you"  # As a level: the one that the record gives.
FAIR = 0.05  # A win rate this near a half needs no handicap.


def _rate(row: Any) -> str:
    return f"{row.win_rate:.0%} ({100 * row.ci_low:.0f} to {100 * row.ci_high:.0f})"


def _handicap(handicap: int) -> str:
    return f"you start {abs(handicap)} points {'ahead' if handicap > 0 else 'behind'}"


@dataclass(frozen=True, eq=False, repr=False)
class Solo(Study):
    """The result of `solo`. `games` is for each cell. docs/solo.md describes each frame."""

    verb = "solo"

    titles: Mapping[str, str]  # Of the Automas.
    level: str  # The one that the advice and the points are for.
    skill: Estimate | None = None  # In rungs above the weakest level, if a record was given.
    too_short: bool = False

    @property
    def heading(self) -> str:
        chosen = (self.setup.settings.get(name) for name in ("factions", "modules"))
        table_words = "".join(f", {' and '.join(names)}" for names in chosen if names)
        return f"{self.setup.game.title}, solo{table_words}: {self.games:,} games a cell, seed {self.seed}"

    def facts(self) -> dict[str, Any]:
        skill = self.skill and {"rungs": self.skill.value, "ci95": [self.skill.low, self.skill.high]}
        return {"level": self.level, "skill": skill, "record_too_short": self.too_short}

    def _estimate(self) -> Iterator[Statement]:
        if self.skill is None:
            return
        levels = list(self.estimate["level"])
        low, high = (levels[min(max(round(end), 0), len(levels) - 1)] for end in self.skill[1:])
        if self.too_short:
            advice = "Play more games, at a difficulty where you win about half."
            yield Statement(f"Your record is too short to tell your level: it fits {low} to {high}.", advice)
            return
        beyond = " or below" * (self.skill.low < -0.45) + " or above" * (self.skill.high > len(levels) - 0.55)
        span = f"With 95% probability you are {low}" + f" to {high}" * (low != high)
        span += f", and the ladder may not reach your level: {self.level}{beyond}" * (
            low == high and bool(beyond)
        )
        yield Statement(f"Your record puts you nearest the level {self.level}.", f"{span}.")

    def _swing(self, automa: str) -> str:
        """The source whose points differ most between wins and losses, on each side."""
        points, parts = self.points[self.points["automa"] == automa].dropna(subset="difference"), []
        for whose, sign, words in (
            ("player", 1, "you score {:.1f} more"),
            ("Automa", -1, "it scores {:.1f} less"),
        ):
            own = points[points["whose"] == whose]
            if len(own) and (sign * own["difference"]).max() > 0:
                row = own.iloc[int((sign * own["difference"]).argmax())]
                parts.append(f"{words.format(sign * row['difference'])} from {row['origin']}")
        return f"In a win, {', and '.join(parts)}, than in a loss." if parts else ""

    def statements(self) -> list[Statement]:
        found, personal = list(self._estimate()), self.skill is not None and not self.too_short
        for row in rows_of(self.advice[self.advice["level"] == (YOU if personal else self.level)]):
            who = "for you" if personal else f"at the level {self.level}"
            line = (
                f"Against the {self.titles[row.automa]}, the fairest difficulty {who} is {row.difficulty}: "
            )
            line += f"you win {_rate(row)}."
            if row.handicap:
                line += (
                    f" With the handicap {row.handicap}, {_handicap(row.handicap)} and win {row.even:.0%}."
                )
            found.append(Statement(line, self._swing(str(row.automa))))
        return found

    def layout(self) -> Iterator[Section]:
        yield Section("odds", "Win rates", "The player's, in each cell.", self._plot)
        yield Section("advice", "The fairest difficulty", "With the handicap that would make it even.")
        yield Section(
            "estimate", "Your level", "The probability that each is the nearest, given your record."
        )
        about = f"Mean points in wins and in losses, for the level {self.level} at the difficulty advised."
        yield Section("points", "Where the points are won and lost", about, brief=True, left_out=("level",))

    def plot(self, name: str = "odds") -> Figure:
        return super().plot(name)

    def _plot(self, odds: pd.DataFrame) -> Figure:
        from wildlab.lab.plots import ladder_curves

        return ladder_curves(odds, self.titles)

    def _grid(self, automa: str) -> RenderableType:
        odds, advice = (frame[frame["automa"] == automa] for frame in (self.odds, self.advice))
        fairest, rows = {row.level: row for row in rows_of(advice)}, []
        for level, own in odds.groupby("level", sort=False):
            best = fairest[level]
            cells = [_rate(row) + " *"[: 2 * (row.difficulty == best.difficulty)] for row in rows_of(own)]
            rows.append((level, *(cell.replace(" to ", "-") for cell in cells), f"{best.handicap or '-'}"))
        title = f"Your win rate against the {self.titles[automa]}, with 95% intervals. * marks the fairest"
        return table(title, ("Level", *dict.fromkeys(odds["difficulty"])), ("Handicap",), rows)

    def tables(self) -> list[RenderableType]:
        *opening, points = super().tables()
        grids = [self._grid(automa) for automa in dict.fromkeys(self.odds["automa"])]
        key = (
            "A handicap is your head start in points at the fairest difficulty. Below 0, it is the Automa's."
        )
        return [*opening, *grids, text(key), "", points]
