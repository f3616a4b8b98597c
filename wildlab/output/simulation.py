"""The result of `simulate` as frames, JSON, files and tables."""

import json
import math
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import RenderableType
from rich.table import Table

from game_core.content.files import write_files
from game_core.game import FilePath, Setup
from wildlab.output.figures import interval
from wildlab.output.frames import SUMMARY_FORMAT, frame_csv, records
from wildlab.output.notebook import Result
from wildlab.output.terminal import RATE_HEADINGS, heading, number, rate_cells, rows_of, table, text
from wildlab.stats.intervals import Estimate

FRAMES = ("players", "seats", "players_by_seat", "items", "events", "scores", "points")
_QUANTILES = {"Lowest": 0, "5%": 0.05, "25%": 0.25, "Median": 0.5, "75%": 0.75, "95%": 0.95, "Highest": 1}


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Result):
    """The result of `simulate`. docs/reference/python.md describes each frame."""

    setup: Setup
    games: int
    decisions: int
    seed: int
    paired: bool
    draws: Estimate
    players: pd.DataFrame
    seats: pd.DataFrame
    players_by_seat: pd.DataFrame
    items: pd.DataFrame
    events: pd.DataFrame
    scores: pd.DataFrame
    points: pd.DataFrame
    notes: tuple[str, ...] = ()

    @property
    def stand_ins(self) -> bool:
        return bool(self.setup.stand_ins)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "format": SUMMARY_FORMAT,
            "wildlab": version("wildlab"),
            "game": self.setup.game.name,
            "games": self.games,
            "decisions": self.decisions,
            "seed": self.seed,
            "paired": self.paired,
            "settings": dict(self.setup.settings),
            "content_digest": self.setup.digest,
            "stand_ins": self.stand_ins,
            "notice": self.setup.stand_in_notice,
            "notes": list(self.notes),
            "draws": {"rate": self.draws.value, "ci95": [self.draws.low, self.draws.high]},
        } | {name: records(getattr(self, name)) for name in FRAMES}

    def files(self) -> dict[str, str]:
        files = {"summary.json": json.dumps(self.to_dict(), indent=1) + "\n"}
        for name in FRAMES:
            files[f"{name}.csv"] = frame_csv(getattr(self, name).assign(stand_ins=self.stand_ins))
        return files

    def save(self, out: FilePath) -> list[Path]:
        """Write `summary.json` and a CSV file for each frame. Another run's files are never replaced."""
        return write_files(out, self.files())

    def tables(self) -> list[RenderableType]:
        """What a terminal shows."""
        return simulation_tables(self)


def simulation_tables(result: Simulation) -> list[RenderableType]:
    setup = result.setup
    pairing = ", each deal from every seat" if result.paired else ""
    summary = (
        f"{result.games:,} games{pairing}, seed {result.seed}, "
        f"{result.decisions / result.games:.1f} decisions a game"
    )
    together = setup.game.cooperative
    if together:  # All have the same results, so one player stands for the party.
        party = {"player": "party", "agent": f"({', '.join(result.players['agent'])})"}
        frames = {
            name: getattr(result, name).query("player == 0").assign(**party)
            for name in ("players", "scores", "points")
        }
        result = replace(result, **frames, seats=result.seats[:0], players_by_seat=result.players_by_seat[:0])
    origins = [_origins(result)] if len(result.points) else []
    parts = [*heading(setup, summary), *origins, _agents(result), _scores(result)]
    for kind, items in result.items.groupby("kind", sort=False) if len(result.items) else ():
        if setup.game.featured:
            items = items[items["games"] > 0]
            if kind not in setup.game.featured or items.empty:
                continue
        rows = [
            (row.name, row.source, *rate_cells(row), number(row.mean_margin, ".2f" if together else "+.2f"))
            for row in rows_of(items.sort_values("win_rate", ascending=False, kind="stable"))
        ]
        title, points = (f"With each {kind}", "Points") if together else (f"Each {kind}'s holder", "Margin")
        parts.append(
            table(title, (str(kind)[0].upper() + str(kind)[1:], "Source"), (*RATE_HEADINGS, points), rows)
        )
        if kind in setup.game.chosen:
            parts.append(text(f"Players choose each {kind}: a rate shows who takes it, not what it causes."))
    draws = result.draws
    shared = f"Draws: {draws.value:.2%} ({interval(draws.low, draws.high)}). A draw counts as a shared win."
    return parts if together else [*parts, text(shared)]


def _agents(result: Simulation) -> Table:
    def cells(player: str, seat: object, row: Any) -> tuple[object, ...]:
        return player, seat, *rate_cells(row), number(row.mean_points, ".2f")

    rows = []
    for player in rows_of(result.players):
        rows.append(cells(f"{player.player} {player.agent}", "all", player))
        rows += [
            cells("", row.seat, row) for row in rows_of(result.players_by_seat) if row.player == player.player
        ]
    rows += [cells("" if row.seat else "any", row.seat, row) for row in rows_of(result.seats)]
    return table("Agents and seats", ("Agent", "Seat"), (*RATE_HEADINGS, "Points"), rows)


def _scores(result: Simulation) -> Table:
    rows = []
    for (player, agent), counts in result.scores.groupby(["player", "agent"], sort=False):
        below = counts["games"].cumsum() / result.games
        marks = [counts["points"][below >= share].iloc[0] for share in _QUANTILES.values()]
        rows.append((f"{player} {agent}", *marks))
    return table("Points in a game", ("Agent",), tuple(_QUANTILES), rows)


def _origins(result: Simulation) -> Table:
    means = result.points.set_index(["origin", "player"])["mean_points"]
    players = list(rows_of(result.players))
    rows = [
        (origin, *(number(means.get((origin, player.player), math.nan), ".2f") for player in players))
        for origin in result.setup.game.scores.values()
        if origin in means.index
    ]
    return table("Where the points came from", ("Mean",), [f"{p.player} {p.agent}" for p in players], rows)
