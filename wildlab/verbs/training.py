"""`train`: run PPO into a folder, measure it as it goes, and resume where it stopped."""

import json
import time
import warnings
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from agents.lineup import Entrant
from agents.policy import Policy, manifest_for
from agents.tensors import read_tensors, tensor_bytes
from experiments import statistics
from experiments.course import SELF, Course, against, plan_course
from experiments.curves import curve_png
from experiments.frames import SUMMARY_FORMAT, frame_csv, records
from experiments.progress import status_bar
from experiments.run_folder import claimed, patient_interrupt, replace_files, require_same, writing
from experiments.runner import play
from experiments.tally import Measure
from game_core.errors import InputError
from game_core.files import as_path, encoded, format_problem
from game_core.game import FilePath, Game, Setup
from game_core.players import automa_of
from game_core.turns import Agent

CHECKPOINT_FORMAT = 1
CHECKPOINT_FILE = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 15.0
_POINTS = 20  # Of a learning curve.
_MEASURING = 0.01  # The games of a point, as a share of the games learned from since the last.
_FEWEST_GAMES = 200
_DRAWING_SECONDS = 60.0


@dataclass(frozen=True, eq=False, repr=False)
class Training:
    """The result of `train`. docs/training.md describes it."""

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

    def __repr__(self) -> str:
        from experiments.terminal import as_text, training_tables

        return as_text(training_tables(self))


def train(
    game: str | Game | Setup,
    *,
    out: FilePath,
    minutes: float | None = None,
    steps: int | None = None,
    opponent: str | Agent = SELF,
    start: str | Policy | None = None,
    vary: int = 0,
    recipe: Mapping[str, Any] | None = None,
    games: int = 10_000,
    seed: int = 0,
    device: str = "cpu",
    threads: int | None = None,
    progress: bool = False,
    **options: Any,
) -> Training:
    """Learn a policy for `minutes` (5 by default) or for `steps`. The same call resumes a run in `out`."""
    course = plan_course(
        game,
        options,
        opponent=opponent,
        start=start,
        minutes=minutes,
        steps=steps,
        seed=seed,
        vary=vary,
        recipe=recipe,
        games=games,
        device=device,
        threads=threads,
    )
    for note in course.notes[len(course.unseated.notes) :]:
        warnings.warn(note, stacklevel=2)
    return follow(course, out, progress)


def follow(
    course: Course, out: FilePath, progress: bool, tell: Callable[[str], None] = warnings.warn
) -> Training:
    """`tell` hears at once of a run that was already in the folder."""
    from agents.model import checked_device

    folder = as_path("out", out)
    checked_device(course.device)
    with claimed(folder, CHECKPOINT_FILE), status_bar(progress) as show:
        return _Trainer(course, folder, tell).run(show)


class _Trainer:
    """The checkpoint alone says where a run stands. Every other file is written from it."""

    def __init__(self, course: Course, folder: Path, tell: Callable[[str], None]) -> None:
        from agents.ppo import Learner

        self.course, self.folder = course, folder
        setup = course.setup
        identity = {"game": setup.game.name, "settings": dict(setup.settings), "content_digest": setup.digest}
        self.command = json.loads(json.dumps(identity | course.description()))
        stored = self._stored()
        opponent = course.opponent.agent if course.opponent else None
        start = course.start.network if course.start else None
        self.learner = Learner(setup, opponent, course.recipe, course.seed, course.vary, course.device, start)
        self.seconds, self.points, self._drawn = 0.0, 0, time.monotonic()
        self.curve: list[dict[str, Any]] = []
        if stored:
            arrays, facts = stored
            self.learner.restore(arrays, facts["learner"])
            self.seconds, self.points, self.curve = facts["seconds"], facts["points"], facts["curve"]
            if self.points > _POINTS:
                tell(f"{folder} holds this run, finished, so these are its saved results.{self._mend()}")
            else:
                tell(f"Resuming {folder} from {self.learner.steps:,} steps.")
        else:
            self._measure()
            self._save(first=True)

    def _mend(self) -> str:
        """A policy that can be read is left as it is, whoever has changed it."""
        try:
            same = Policy.load(self.folder).digest == self._policy().digest
        except InputError:
            self._save()
            return " Its policy could not be read, and has been restored from the checkpoint."
        return "" if same else " Its policy has since been replaced by another."

    def _stored(self) -> tuple[dict[str, Any], Any] | None:
        path = self.folder / CHECKPOINT_FILE
        if not path.exists():
            return None
        arrays, facts = read_tensors(path)
        if not isinstance(facts, dict) or "format" not in facts:
            raise InputError(f"{path}: this is not a checkpoint of Wildlab's. Choose another folder")
        if problem := format_problem(facts["format"], CHECKPOINT_FORMAT):
            raise InputError(f"{path}: {problem}")
        require_same(self.folder, facts["command"], self.command)
        return arrays, facts

    @property
    def progress(self) -> float:
        return self.course.progress(self.learner.steps, self.seconds)

    def run(self, show: Callable[[float, str], None]) -> Training:
        if self.points <= _POINTS:
            self._learn(show)
        learner, policy = self.learner, Policy.load(self.folder, threads=self.course.threads)
        frame = self._frame()
        return Training(
            self.course.setup, self.folder, policy, learner.steps, learner.games, self.seconds, frame
        )

    def _learn(self, show: Callable[[float, str], None]) -> None:
        from torch.utils.tensorboard import SummaryWriter

        from agents.ppo import workers

        learner = self.learner
        with writing(self.folder):  # A killed run may have logged steps beyond its checkpoint.
            board: Any = SummaryWriter(str(self.folder / "tensorboard"), purge_step=learner.steps + 1)
        with closing(board), workers(self.course.threads) as spread_over, patient_interrupt() as interrupted:
            if not learner.steps:
                self._log(board)
            saved = clock = time.monotonic()
            while self.progress < 1:
                show(self.progress, self._status())
                for name, value in learner.iterate(self.progress, spread_over).items():
                    board.add_scalar(f"ppo/{name}", value, learner.steps)
                self.seconds, clock = self.seconds + time.monotonic() - clock, time.monotonic()
                if self.points <= self.progress * _POINTS < _POINTS:
                    self._measure()
                    self._log(board)
                if clock - saved >= CHECKPOINT_SECONDS or self.progress >= 1 or interrupted():
                    board.flush()
                    self._save()
                    saved = clock
                if interrupted():
                    raise KeyboardInterrupt
            show(1.0, f"{learner.steps:,} steps. Measuring over {self.course.games:,} games")
            self._measure()
            self._log(board)
        self._save()

    def _rivals(self) -> list[Entrant]:
        """Whom the curve is measured against."""
        course, setup = self.course, self.course.setup
        if course.opponent:
            return [course.opponent]
        if setup.game.cooperative or setup.seats == 1 or (setup.automas and all(setup.automas[1:])):
            return [Entrant("the game", "random")]
        return [Entrant(name, name) for name in ("random", "heuristic")]

    def _measure(self) -> None:
        """Add a point to the curve. The last has deals of its own, and the others all share theirs."""
        course, learner, last = self.course, self.learner, self.progress >= 1
        since = learner.games - (self.curve[-1]["games_learned"] if self.curve else 0)
        games = course.games if last else min(max(int(_MEASURING * since), _FEWEST_GAMES), course.games)
        seed = int(np.random.SeedSequence([course.seed, 2**32 - 1, last]).generate_state(1, np.uint64)[0])
        policy = self._policy()
        for rival in self._rivals():
            table = course.unseated if automa_of(rival.agent) else course.setup
            setup, lineup = against(table, Entrant("the learner", policy), rival)
            sums = play(setup, lineup, games, seed, course.threads, lambda done: None).of(Measure.PLAYER)
            rate = statistics.win_rate(sums)
            self.curve.append(
                {"steps": learner.steps, "games_learned": learner.games, "seconds": round(self.seconds, 1)}
                | {"opponent": rival.name, "games": games}
                | {"win_rate": rate.value, "ci_low": rate.low, "ci_high": rate.high}
            )
        self.points = min(int(self.progress * _POINTS), _POINTS) + 1

    def _latest(self) -> list[dict[str, Any]]:
        return self.curve[-len(self._rivals()) :]

    def _log(self, board: Any) -> None:
        for point in self._latest():
            board.add_scalar(f"win_rate/{point['opponent']}", point["win_rate"], point["steps"])

    def _status(self) -> str:
        rates = (
            f"{p['win_rate']:.0%} ({100 * p['ci_low']:.0f}-{100 * p['ci_high']:.0f}) against {p['opponent']}"
            for p in self._latest()
        )
        return f"{self.learner.steps:,} steps; in {self.curve[-1]['games']:,} games, {', '.join(rates)}"

    def _policy(self) -> Policy:
        learner = self.learner
        done = {"steps": learner.steps, "games": learner.games, "seconds": round(self.seconds, 1)}
        training = self.course.description() | {"done": done, "finished": self.points > _POINTS}
        manifest = manifest_for(self.course.setup, training)
        return Policy(learner.model.snapshot(), manifest, threads=self.course.threads)

    def _frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.curve)
        frame.attrs["notice"] = self.course.setup.stand_in_notice
        return frame

    def _save(self, first: bool = False) -> None:
        """The checkpoint comes last, so that no other file is behind it. But it marks a new folder."""
        arrays, counts = self.learner.state()
        facts = {"format": CHECKPOINT_FORMAT, "command": self.command, "learner": counts}
        facts |= {"seconds": self.seconds, "points": self.points, "curve": self.curve}
        setup, frame = self.course.setup, self._frame()
        checkpoint, files = {CHECKPOINT_FILE: tensor_bytes(arrays, facts)}, self._policy().files()
        files["curve.csv"] = encoded("curve.csv", frame_csv(frame.assign(stand_ins=bool(setup.stand_ins))))
        if self.points > _POINTS or self._drawn < time.monotonic() - _DRAWING_SECONDS:
            files["curve.png"] = curve_png(frame, f"PPO on {setup.game.title}", setup.stand_in_notice)
            self._drawn = time.monotonic()
        replace_files(self.folder, checkpoint | files if first else files | checkpoint)
