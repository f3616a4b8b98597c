"""`simulate`: play many games and estimate who and what wins."""

import json
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from agents.lineup import Agents, Lineup, entrants, line_up
from experiments import statistics
from experiments.progress import progress_bar
from experiments.runner import Totals, games_per_deal, play
from experiments.tally import Measure
from game_core.chance import MAX_SEED
from game_core.errors import Faults, whole_number
from game_core.events import MAX_KINDS, MAX_SEATS
from game_core.files import write_files
from game_core.game import FilePath, Game, Setup
from game_core.registry import as_game, as_setup
from game_core.tables import to_csv
from game_core.threads import thread_count

MAX_GAMES = 10**12
SUMMARY_FORMAT = 1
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

    def save(self, out: FilePath) -> list[Path]:
        """Write `summary.json` and a CSV file for each frame. Another run's files are never replaced."""
        files = {"summary.json": json.dumps(self.to_dict(), indent=1) + "\n"}
        for name in FRAMES:
            files[f"{name}.csv"] = frame_csv(getattr(self, name).assign(stand_ins=self.stand_ins))
        return write_files(out, files)

    def __repr__(self) -> str:
        from experiments.terminal import as_text, simulation_tables

        return as_text(simulation_tables(self))


def simulate(
    game: str | Game | Setup,
    *,
    games: int = 100_000,
    agents: Agents = "heuristic",
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
    **options: Any,
) -> Simulation:
    """Play `games` games to their end. `options` are the game's content and settings, such as `deck=PATH`."""
    run = prepare(game, options, games=games, agents=agents, seed=seed, threads=threads)
    for note in run.lineup.notes:
        warnings.warn(note, stacklevel=2)
    with progress_bar(run.games, progress) as advance:
        return run.play(advance)


@dataclass(frozen=True)
class Run:
    """A simulation whose arguments have all been checked."""

    setup: Setup
    lineup: Lineup
    games: int
    seed: int
    threads: int

    @property
    def notes(self) -> tuple[str, ...]:
        return *self.setup.notes, *self.lineup.notes

    def play(self, on_progress: Callable[[int], None]) -> Simulation:
        totals = play(self.setup, self.lineup, self.games, self.seed, self.threads, on_progress)
        frames = _frames(self.setup, self.lineup, totals)
        for frame in frames.values():
            frame.attrs["notice"] = self.setup.stand_in_notice
        draws = statistics.win_rate(totals.of(Measure.SHARED_WIN))
        paired = games_per_deal(self.setup, self.lineup) > 1
        return Simulation(
            self.setup, self.games, totals.decisions, self.seed, paired, draws, **frames, notes=self.notes
        )


def prepare(
    game: str | Game | Setup,
    options: dict[str, Any],
    *,
    games: int,
    agents: Agents,
    seed: int,
    threads: int | None,
) -> Run:
    faults, workers, table = Faults(), 1, None
    with faults:
        games = whole_number("games", games, 1, MAX_GAMES)
    with faults:
        seed = whole_number("seed", seed, 0, MAX_SEED)
    with faults:
        workers = thread_count(threads)
    with faults:
        table = entrants(game.game if isinstance(game, Setup) else as_game(game), agents, workers)
    with faults:
        setup = as_setup(game, options)
        if table is not None:
            setup, lineup = line_up(setup, table)
    faults.raise_any()
    return Run(setup, lineup, games, seed, workers)


def _frames(setup: Setup, lineup: Lineup, totals: Totals) -> dict[str, pd.DataFrame]:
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
            for who, counts in zip(players, totals.points, strict=True)
            for points, number in sorted(counts.items())
        ],
    }
    frames = {name: pd.DataFrame(table) for name, table in rows.items()}
    origins = [
        (player, name, origin, totals.games, totals.events[player + 1, kind % MAX_KINDS, 1] / totals.games)
        for player, name in enumerate(lineup.names)
        for kind, origin in setup.game.scores.items()
        if totals.events[player + 1, kind % MAX_KINDS, 0]
    ]
    return frames | {
        "points": pd.DataFrame(origins, columns=["player", "agent", "origin", "games", "mean_points"])
    }


def _plain(frame: pd.DataFrame) -> pd.DataFrame:
    """With Python's own numbers, and None for what is unknown."""
    return frame.astype(object).where(frame.notna(), None)


def frame_csv(frame: pd.DataFrame) -> str:
    return to_csv(list(frame.columns), _plain(frame).itertuples(index=False))


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """A frame's rows for JSON, each interval as a pair."""
    rows = _plain(frame).to_dict("records")
    for record in rows:
        for prefix, key in (("ci", "ci95"), ("margin", "margin_ci95"), ("points", "points_ci95")):
            if f"{prefix}_low" in record:
                record[key] = [record.pop(f"{prefix}_low"), record.pop(f"{prefix}_high")]
    return rows
