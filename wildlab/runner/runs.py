"""What the verbs that play many games share: their checked arguments, and where the games are played."""

import hashlib
import json
import math
import numbers
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from game_core.chance import MAX_SEED
from game_core.content.files import as_path
from game_core.errors import Faults, InputError, quoted, whole_number
from game_core.game import FilePath, Game, Setup, as_setup, game_of
from game_core.players import Player
from game_core.threads import thread_count
from wildlab.agents.lineup import Agents, Lineup, entrants, line_up
from wildlab.options import Options
from wildlab.runner.engine import Engine
from wildlab.runner.games import SimulationJob
from wildlab.runner.jobs import Job
from wildlab.runner.threads import Threads, Workers
from wildlab.stats.sums import Piece, Sums
from wildlab.storage.writer import Command, opened, plain

MAX_GAMES = 10**12
FINEST_PRECISION = 0.00001
ORIGIN = "origin"
_PROBED_GAMES = 16
_LONGEST_WAIT = 7 * 24 * 3600


def fresh_seed(seed: int, purpose: str) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:8])


def fraction(name: str, value: object, low: float, high: float) -> float:
    """Also from text, such as 0.015 or 1.5%."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = round(float(value.strip().removesuffix("%")) / (100 if "%" in value else 1), 12)
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and low <= float(value) <= high:
        return float(value)
    raise InputError(
        f"{name} must be a fraction from {low:.5f}".rstrip("0")
        + f" to {high:g}, where 0.01 is one percentage point, not {quoted(value)}"
    )


@dataclass(frozen=True)
class Run:
    """Checked arguments. With neither `games` nor `precision`, the verb's default holds."""

    setup: Setup
    lineup: Lineup
    games: int | None
    precision: float | None
    seed: int
    threads: int

    @property
    def notes(self) -> tuple[str, ...]:
        return *self.setup.notes, *self.lineup.notes

    def described(self, default_games: int) -> dict[str, Any]:
        games = None if self.precision else self.games or default_games
        return {"games": games, "precision": self.precision, "seed": self.seed} | self.lineup.described(
            self.setup
        )

    def play(
        self,
        engine: Engine,
        name: str,
        job: Job,
        default_games: int,
        half_width: Callable[[Sums], float],
        on_progress: Callable[[int, int], None],
    ) -> Piece:
        """The job that keeps rows. `half_width` gives that of its widest interval."""
        if not (precision := self.precision):
            return engine.run(name, job, self.games or default_games, on_progress, rows=True)

        def needed(piece: Piece) -> int:
            return math.ceil(piece.games * (half_width(piece.sums) / precision) ** 2)

        return engine.run(name, job, MAX_GAMES, on_progress, needed, rows=True)


def prepare(
    game: str | Game | Setup,
    options: dict[str, Any],
    *,
    games: int | None,
    precision: float | str | None = None,
    agents: Agents,
    seed: int,
    threads: int | None,
) -> Run:
    faults, workers, table = Faults(), 1, None
    if games is not None and precision is not None:
        faults.add("give games or precision, not both")
    with faults:
        games = None if games is None else whole_number("games", games, 1, MAX_GAMES)
    with faults:
        half_width = None if precision is None else fraction("precision", precision, FINEST_PRECISION, 0.1)
    with faults:
        seed = whole_number("seed", seed, 0, MAX_SEED)
    with faults:
        workers = thread_count(threads)
    with faults:
        table = entrants(game_of(game), agents, workers)
    with faults:
        setup = as_setup(game, options)
        if table is not None:
            setup, lineup = line_up(setup, table)
    faults.raise_any()
    return Run(setup, lineup, games, half_width, seed, workers)


def prepared(game: str | Game | Setup, options: Options) -> Run:
    return prepare(game, dict(options.setup), **options.playing)


@dataclass(frozen=True)
class Venue:
    """What does not change a run's result."""

    out: FilePath | None = None
    scheduler: str | None = None
    progress: bool | None = False
    note: Callable[[str], None] = Options.note
    worker_wait: int | None = None

    @classmethod
    def of(cls, options: Options) -> "Venue":
        return cls(options.out, options.scheduler, options.progress, options.note, options.worker_wait)

    @contextmanager
    def opened(self, command: Command, run: Run) -> Iterator[Engine]:
        with ExitStack() as stack:
            folder = None if self.out is None else as_path("out", self.out)
            workers: Workers = Threads(run.threads)
            if self.scheduler is not None:
                from wildlab.runner.cluster import connected

                wait = self.worker_wait
                wait = None if wait is None else whole_number("worker_wait", wait, 1, _LONGEST_WAIT)
                workers = stack.enter_context(connected(self.scheduler, command.game, run.threads, wait))
            if folder is None:
                yield Engine(workers)
            else:
                store = opened(folder, command, lambda: _play_digest(workers, run), self.note)
                try:
                    engine = Engine(workers, stack.enter_context(store))
                    _keep_origin(engine, command, run)
                    yield engine
                except KeyboardInterrupt:
                    self.note(f"Interrupted. The same command resumes the run in {folder}.")
                    raise


def _keep_origin(engine: Engine, command: Command, run: Run) -> None:
    """The original content, if the experts continued from those of another. A replay needs it."""
    edits = (expert.edit_behind(next(iter(command.setups.values()))) for expert in run.lineup.experts)
    if engine.store and (edit := next(filter(None, edits), None)):
        engine.store.write_results({f"{ORIGIN}/{name}": text for name, text in edit.before.files().items()})


def _play_digest(workers: Workers, run: Run) -> str:
    """A few games between heuristics tell whether the rules still play as they did when a run began."""
    seats = run.setup.seats
    job = SimulationJob(run.setup, Lineup(("",) * seats, (Player.HEURISTIC,) * seats), 0)
    sums = plain(Engine(workers).run("", job, _PROBED_GAMES).sums)
    outcomes = {key: value for key, value in sums.items() if key.startswith(("decisions", "points"))}
    return hashlib.sha256(json.dumps(outcomes, sort_keys=True).encode()).hexdigest()[:16]
