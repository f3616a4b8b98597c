"""The result of `tournament`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rich.console import RenderableType

from game_core.content.files import write_files
from game_core.game import FilePath, Setup
from wildlab.output.figures import interval
from wildlab.output.frames import frame_csv, records
from wildlab.output.notebook import Result
from wildlab.output.terminal import number, rows_of, table, text

TOURNAMENT_FORMAT = 1
_WIDEST_MATRIX = 10


@dataclass(frozen=True, eq=False, repr=False)
class Tournament(Result):
    """The result of `tournament`. docs/reference/python.md describes each frame."""

    setup: Setup
    games: int  # Of each pair.
    seed: int
    notice: str
    notes: Sequence[str]  # What was known before the first game.
    sweeps: Sequence[str]  # A sentence for each gap in the ratings that the games cannot measure.
    pairs: pd.DataFrame
    matrix: pd.DataFrame
    ratings: pd.DataFrame

    @property
    def stand_ins(self) -> bool:
        return bool(self.notice)

    @property
    def total_games(self) -> int:
        return self.games * len(self.pairs)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        ratings, rates = records(self.ratings), self.matrix.to_numpy().tolist()
        return {
            "format": TOURNAMENT_FORMAT,
            "wildlab": version("wildlab"),
            "game": self.setup.game.name,
            "games": self.games,
            "total_games": self.total_games,
            "seed": self.seed,
            "settings": dict(self.setup.settings),
            "content_digest": self.setup.digest,
            "stand_ins": self.stand_ins,
            "notice": self.notice,
            "notes": list(self.notes),
            "sweeps": list(self.sweeps),
            "agents": list(self.matrix.index),
            "matrix": [[None if np.isnan(rate) else rate for rate in row] for row in rates],
            "pairs": records(self.pairs),
            "ratings": ratings,
        }

    def save(self, out: FilePath) -> list[Path]:
        """Write `tournament.json` and a CSV file for each frame. Another run's files are never replaced."""
        files = {"tournament.json": json.dumps(self.to_dict(), indent=1) + "\n"}
        matrix = self.matrix.reset_index(allow_duplicates=True)  # An agent may be named like a column.
        for name, frame in (("pairs", self.pairs), ("matrix", matrix), ("ratings", self.ratings)):
            labels = pd.Series(self.stand_ins, frame.index, name="stand_ins")
            files[f"{name}.csv"] = frame_csv(pd.concat([frame, labels], axis=1))
        return write_files(out, files)

    def tables(self) -> list[RenderableType]:
        summary = (
            f"{self.setup.game.title}: {len(self.ratings)} agents, {self.games:,} games a pair, "
            f"each deal from every seat, seed {self.seed}"
        )
        parts: list[RenderableType] = [text(summary, "bold")]
        if self.notice:
            parts.append(text(self.notice, "yellow"))
        parts += ["", _ratings_table(self.ratings), *(text(sweep, "yellow") for sweep in self.sweeps)]
        if 2 < len(self.ratings) <= _WIDEST_MATRIX:
            order = list(self.ratings["agent"])
            parts.append(_matrix_table(self.matrix.loc[order, order]))
        parts += [_pairs_table(self.pairs), text("A draw counts as a shared win.")]
        return parts


def _ratings_table(ratings: pd.DataFrame) -> RenderableType:
    rows = [
        (
            f"{rank} {row.agent}",
            f"{row.games:,}",
            number(row.elo, "+z.0f"),
            "-" if np.isnan(row.elo_low) else f"{row.elo_low:+z.0f} to {row.elo_high:+z.0f}",
            number(row.nash_weight, ".2f"),
            number(row.nash_average, ".2%"),
            interval(row.nash_low, row.nash_high),
        )
        for rank, row in enumerate(rows_of(ratings), 1)
    ]
    headings = "Games", "Elo", "95% interval", "Nash weight", "Nash average", "95% interval"
    return table("Ratings", ("Agent",), headings, rows)


def _matrix_table(matrix: pd.DataFrame) -> RenderableType:
    """Columns go by rank, since a heading would be read as markup."""
    rows = [
        (f"{rank} {agent}", *(number(rate, ".1%") for rate in rates))
        for rank, (agent, rates) in enumerate(zip(matrix.index, matrix.to_numpy(), strict=True), 1)
    ]
    return table("Row against column", ("Agent",), [str(rank + 1) for rank in range(len(rows))], rows)


def _pairs_table(pairs: pd.DataFrame) -> RenderableType:
    rows = [
        (row.agent, row.opponent, f"{row.games:,}", f"{row.win_rate:.2%}", interval(row.ci_low, row.ci_high))
        for row in rows_of(pairs)
    ]
    return table("Pairs", ("Agent", "Opponent"), ("Games", "Win rate", "95% interval"), rows)
