"""The result of `solo`: its sentences, its tables and its plot."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from wildlab.lab.study import Section, Statement, Study
from wildlab.output.notebook import as_html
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
    return (
        f"you start {abs(handicap)} point{'s' * (abs(handicap) != 1)} {'ahead' if handicap > 0 else 'behind'}"
    )


@dataclass(frozen=True, eq=False, repr=False)
class Solo(Study):
    """The result of `solo`. `games` is for each cell. docs/reference/lab.md describes each frame."""

    verb = "solo"
    reading = "Figures in brackets are 95% intervals, each taken alone. Margins are in the game's own points."

    titles: Mapping[str, str]  # Of the Automas.
    record: str  # The player's wins, as they were read.
    level: str  # The one that the advice and the points are for.
    skill: Estimate | None = None  # In rungs above the weakest level, if a record was given.
    too_short: bool = False
    misfit: bool = False  # Whether no level could well have given the record.

    @property
    def subtitle(self) -> str:
        return f"{self.games:,} games a cell, for each of the levels {', '.join(self.agents)}"

    @property
    def heading(self) -> str:
        chosen = (self.setup.settings.get(name) for name in ("factions", "modules"))
        table_words = "".join(f", {' and '.join(names)}" for names in chosen if names)
        return f"{self.setup.game.title}, solo{table_words}: {self.games:,} games a cell, seed {self.seed}"

    def facts(self) -> dict[str, Any]:
        skill = self.skill and {"rungs": self.skill.value, "ci95": [self.skill.low, self.skill.high]}
        return {
            "level": self.level,
            "skill": skill,
            "record": self.record,
            "record_too_short": self.too_short,
            "record_fits_no_level": self.misfit,
        }

    def _estimate(self) -> Iterator[Statement]:
        if self.skill is None:
            return
        levels = list(self.estimate["level"])
        low, high = (levels[min(max(round(end), 0), len(levels) - 1)] for end in self.skill[1:])
        read = f"You won {self.record}."
        if self.misfit:
            why = "You may be beyond the ladder, or your results may disagree with each other."
            advice = f"The advice is for {self.level}, the nearest, and may be far from even for you."
            yield Statement(f"{read} No level fits that record.", f"{why} {advice}")
        elif self.too_short:
            advice = "Play more games, at a difficulty where you win about half."
            yield Statement(f"{read} That is too short to tell your level: it fits {low} to {high}.", advice)
        else:
            span = f"With 95% probability you are {low}" + f" to {high}" * (low != high)
            yield Statement(f"{read} That puts you nearest the level {self.level}.", f"{span}.")

    def _swing(self, automa: str) -> str:
        """The source whose points differ most between wins and losses, on each side, if beyond chance."""
        points, parts = self.points[self.points["automa"] == automa].dropna(subset="difference"), []
        for whose, sign, words in (
            ("player", 1, "you score {:.1f} more"),
            ("Automa", -1, "it scores {:.1f} less"),
        ):
            sure = points["difference_low"] * points["difference_high"] > 0
            own = points[(points["whose"] == whose) & sure]
            if len(own) and (sign * own["difference"]).max() > 0:
                row = own.iloc[int((sign * own["difference"]).argmax())]
                parts.append(f"{words.format(sign * row['difference'])} from {row['origin']}")
        return f"In a win, {', and '.join(parts)}, than in a loss." if parts else ""

    def _has_choice(self, automa: str) -> bool:
        return self.odds[self.odds["automa"] == automa]["difficulty"].nunique() > 1

    def statements(self) -> list[Statement]:
        found, personal = list(self._estimate()), YOU in set(self.advice["level"])
        for row in rows_of(self.advice[self.advice["level"] == (YOU if personal else self.level)]):
            who = "for you" if personal else f"at the level {self.level}"
            line = f"Against the {self.titles[row.automa]}"
            if self._has_choice(str(row.automa)):
                line += f", the fairest difficulty {who} is {row.difficulty}: you win {_rate(row)}."
            else:
                line += f" at {row.difficulty}, the win rate {who} is {_rate(row)}."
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

        return ladder_curves(odds, self.advice[self.advice["level"] == YOU], self.titles)

    def _grid(self, automa: str) -> RenderableType:
        odds, advice = (frame[frame["automa"] == automa] for frame in (self.odds, self.advice))
        fairest, rows = {row.level: row for row in rows_of(advice)}, []
        star = " *" * self._has_choice(automa)
        for level, own in odds.groupby("level", sort=False):
            best = fairest[level]
            cells = [_rate(row) + star * (row.difficulty == best.difficulty) for row in rows_of(own)]
            rows.append((level, *(cell.replace(" to ", "-") for cell in cells), f"{best.handicap or '-'}"))
        title = f"Your win rate against the {self.titles[automa]}, with 95% intervals"
        title += f".{star} marks the fairest" * bool(star)
        return table(title, ("Level", *dict.fromkeys(odds["difficulty"])), ("Handicap",), rows)

    def tables(self) -> list[RenderableType]:
        *opening, points = super().tables()
        grids = [self._grid(automa) for automa in dict.fromkeys(self.odds["automa"])]
        key = (
            "A handicap is your head start in points at the fairest difficulty. Below 0, it is the Automa's."
        )
        return [*opening, *grids, text(key), "", points]

    def _repr_html_(self) -> str:
        return as_html(self.tables())
