"""The results of `train`: one run, or a run for each of several seeds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from rich.console import RenderableType

from game_core.game import Setup
from wildlab.agents.policy import Policy
from wildlab.output.curves import curve_figure
from wildlab.output.frames import SUMMARY_FORMAT, records
from wildlab.output.notebook import Result
from wildlab.output.terminal import RATE_HEADINGS, heading, rate_cells, rows_of, table, text
from wildlab.stats.intervals import crossed, widened, wilson

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SNAPSHOTS = "snapshots"
_POINTS = 21  # Of a mean curve.


@dataclass(frozen=True, eq=False, repr=False)
class Training(Result):
    """The result of `train`. docs/reference/agents.md describes it."""

    setup: Setup
    folder: Path
    policy: Policy
    steps: int
    games: int
    seconds: float
    curve: pd.DataFrame

    @property
    def final(self) -> pd.DataFrame:
        """The curve's last point against each opponent."""
        return self.curve[self.curve["steps"] == self.steps].reset_index(drop=True)

    @property
    def snapshots(self) -> list[Policy]:
        """The earlier versions that the run has kept, from the first on."""
        module = getattr(self.policy.network, "module", None)
        folders = sorted((self.folder / SNAPSHOTS).glob("[0-9]*"), key=lambda path: path.name.zfill(20))
        return [
            Policy.load(path, network=None if module is None else self.policy.to_torch()) for path in folders
        ]

    def plot(self) -> Figure:
        return curve_figure(self.curve, f"PPO on {self.setup.game.title}", self.setup.stand_in_notice)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        manifest = {key: value for key, value in self.policy.manifest.items() if key != "layout"}
        return manifest | {
            "format": SUMMARY_FORMAT,
            "notice": self.setup.stand_in_notice,
            "policy": self.policy.name,
            "final": records(self.final),
            "curve": records(self.curve),
        }

    def tables(self) -> list[RenderableType]:
        """What a terminal shows."""
        return training_tables(self)


def effort(result: Training) -> str:
    length = f"{result.seconds / 60:.1f} minutes" if result.seconds >= 60 else f"{result.seconds:.1f} seconds"
    return f"{result.steps:,} steps in {result.games:,} games, {length}"


def training_tables(result: Training) -> list[RenderableType]:
    rows = [(row.opponent, *rate_cells(row)) for row in rows_of(result.final)]
    advice = f"Play it as {result.policy.name}" + ", once its path has no comma" * ("," in result.policy.name)
    if hasattr(result.policy.network, "module"):
        advice = f"Load it with Policy.load({str(result.folder)!r}, network=module)"
    return [
        *heading(result.setup, f"trained for {effort(result)}"),
        table("", ("Against",), RATE_HEADINGS, rows),
        text(advice),
    ]


@dataclass(frozen=True, eq=False, repr=False)
class Trainings(Result):
    """The result of `train` with several seeds. Its intervals are over those."""

    folder: Path
    seeds: tuple[int, ...]
    runs: tuple[Training, ...]

    def __len__(self) -> int:
        return len(self.runs)

    def __iter__(self) -> Iterator[Training]:
        return iter(self.runs)

    def __getitem__(self, index: int) -> Training:
        return self.runs[index]

    @property
    def policies(self) -> list[Policy]:
        return [run.policy for run in self.runs]

    @cached_property
    def curve(self) -> pd.DataFrame:
        """Each run is interpolated at the same shares of its length. `steps` is their mean."""
        rows, shares = [], np.linspace(0, 1, _POINTS)
        for opponent in self.runs[0].curve["opponent"].unique():
            own = [(run.curve[run.curve["opponent"] == opponent], run.steps * shares) for run in self.runs]
            rates, games = (
                np.array([np.interp(steps, curve["steps"], curve[name]) for curve, steps in own])
                for name in ("win_rate", "games")
            )
            for point, steps in enumerate(np.mean([steps for _, steps in own], axis=0)):
                rate, played = crossed(rates[:, [point]]), round(games[:, point].sum())
                rows.append(
                    (round(steps), opponent, len(own), played, *widened(rate, wilson(rate.value, played)))
                )
        frame = pd.DataFrame(
            rows, columns=["steps", "opponent", "seeds", "games", "win_rate", "ci_low", "ci_high"]
        )
        frame.attrs["notice"] = self.runs[0].setup.stand_in_notice
        return frame.sort_values("steps", kind="stable", ignore_index=True)

    @property
    def final(self) -> pd.DataFrame:
        return self.curve.groupby("opponent", sort=False).tail(1).reset_index(drop=True)

    def plot(self) -> Figure:
        setup = self.runs[0].setup
        title = f"PPO on {setup.game.title}: the mean of {len(self)} seeds"
        return curve_figure(self.curve, title, setup.stand_in_notice)

    def to_dict(self) -> dict[str, Any]:
        frames = {"final": records(self.final), "curve": records(self.curve)}
        return {
            "format": SUMMARY_FORMAT,
            "seeds": list(self.seeds),
            **frames,
            "runs": [run.to_dict() for run in self.runs],
        }

    def tables(self) -> list[RenderableType]:
        rows = [(row.opponent, *rate_cells(row)) for row in rows_of(self.final)]
        return [
            *heading(self.runs[0].setup, f"the mean of {len(self)} seeds, with intervals over those"),
            table("", ("Against",), RATE_HEADINGS, rows),
            text(f"Play them as {', '.join(policy.name for policy in self.policies)}"),
        ]
