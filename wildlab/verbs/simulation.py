"""`simulate`: play many games and estimate who and what wins."""

import json
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from agents.lineup import Agents, Lineup
from experiments import statistics
from experiments.chunks import Totals, games_per_deal
from experiments.engine import Engine
from experiments.frames import SUMMARY_FORMAT, frame_csv, records
from experiments.pieces import Sums
from experiments.progress import progress_bar
from experiments.runner import Match
from experiments.runs import Run, Venue, prepare
from experiments.store import Command
from experiments.tally import Measure
from game_core.events import MAX_KINDS, MAX_SEATS
from game_core.files import write_files
from game_core.game import FilePath, Game, Setup

DEFAULT_GAMES = 100_000
FRAMES = ("players", "seats", "players_by_seat", "items", "events", "scores", "points")
_RATE_COLUMNS = (
    *("win_rate", "ci_low", "ci_high"),
    *("mean_margin", "margin_low", "margin_high"),
    *("mean_points", "points_low", "points_high"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """The result of `simulate`. docs/python.md describes each frame."""

    setup: Setup
    games: int
    decisions: int
    seed: int
    paired: bool
    draws: statistics.Estimate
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

    def __repr__(self) -> str:
        from experiments.terminal import as_text, simulation_tables

        return as_text(simulation_tables(self))


def simulate(
    game: str | Game | Setup,
    *,
    games: int | None = None,
    precision: float | None = None,
    agents: Agents = "heuristic",
    seed: int = 0,
    threads: int | None = None,
    out: FilePath | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **options: Any,
) -> Simulation:
    """Play 100,000 games, or `games`, or as many as give every win rate to within ± `precision`.

    `options` are the game's content and settings, such as `deck=PATH`.
    """
    run = prepare(game, options, games=games, precision=precision, agents=agents, seed=seed, threads=threads)
    for note in run.lineup.notes:
        warnings.warn(note, stacklevel=2)
    return simulation(run, Venue(out, scheduler, progress))


def simulation(run: Run, venue: Venue) -> Simulation:
    command = Command("simulate", run.described(DEFAULT_GAMES), {"content": run.setup})
    with venue.opened(command, run) as engine, progress_bar(venue.progress) as advance:
        result = simulated(run, engine, "games", Match(run.setup, run.lineup, run.seed), advance)
        engine.finish(result.files)
    return result


def simulated(
    run: Run, engine: Engine, name: str, job: Match, on_progress: Callable[[int, int], None]
) -> Simulation:
    setup, lineup, lens = run.setup, run.lineup, run.setup.lens()
    watched = [start + n for start in (Measure.PLAYER, Measure.SEAT) for n in range(setup.seats)]
    watched += [Measure.ITEM + item for item in lens.dealt]

    def reach(sums: Sums) -> float:
        rates = (statistics.win_rate(Totals(sums).of(measure)) for measure in watched)
        return max(max(high - rate, rate - low) for rate, low, high in rates if not math.isnan(rate))

    piece = run.play(engine, name, job, DEFAULT_GAMES, reach, on_progress)
    totals = Totals(piece.sums)
    frames = _frames(setup, lineup, totals, piece.games)
    for frame in frames.values():
        frame.attrs["notice"] = setup.stand_in_notice
    draws = statistics.win_rate(totals.of(Measure.SHARED_WIN))
    paired = games_per_deal(setup, lineup) > 1
    return Simulation(
        setup, piece.games, totals.decisions, run.seed, paired, draws, **frames, notes=run.notes
    )


def _frames(setup: Setup, lineup: Lineup, totals: Totals, games: int) -> dict[str, pd.DataFrame]:
    def rates(measure: int) -> dict[str, Any]:
        sums = totals.of(measure)
        values = (
            *statistics.win_rate(sums),
            *statistics.mean(sums, "margin"),
            *statistics.mean(sums, "points"),
        )
        return {"games": sums["games"]} | dict(zip(_RATE_COLUMNS, values, strict=True))

    players = [{"player": player, "agent": name} for player, name in enumerate(lineup.names)]
    seats = range(setup.seats)
    events = [
        {**who, "event": kind.name.lower(), "count": int(number), "amount": int(amount)}
        for who, counts in zip([{"player": -1, "agent": ""}, *players], totals.events, strict=True)
        for kind in setup.game.events
        for number, amount in [counts[kind % MAX_KINDS]]
        if number or who["agent"]
    ]
    rows = {
        "players": [who | rates(Measure.PLAYER + player) for player, who in enumerate(players)],
        "seats": [{"seat": seat} | rates(Measure.SEAT + seat) for seat in seats],
        "players_by_seat": [
            who | {"seat": seat} | rates(Measure.PLAYER_IN_SEAT + player * MAX_SEATS + seat)
            for player, who in enumerate(players)
            for seat in seats
        ],
        "items": [
            {
                "name": item.name,
                "kind": item.kind,
                "source": item.source.value,
                "uses": int(totals.uses[index]),
            }
            | rates(Measure.ITEM + index)
            for index, item in enumerate(setup.items)
        ],
        "events": events,
        "scores": [
            who | {"points": points, "games": number}
            for player, who in enumerate(players)
            for points, number in sorted(totals.scores(player).items())
        ],
    }
    frames = {name: pd.DataFrame(table) for name, table in rows.items()}
    origins = [
        (player, name, origin, games, totals.events[player + 1, kind % MAX_KINDS, 1] / games)
        for player, name in enumerate(lineup.names)
        for kind, origin in setup.game.scores.items()
        if totals.events[player + 1, kind % MAX_KINDS, 0]
    ]
    return frames | {
        "points": pd.DataFrame(origins, columns=["player", "agent", "origin", "games", "mean_points"])
    }
