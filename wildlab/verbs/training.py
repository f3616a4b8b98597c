"""`train`: run PPO into a folder, measure it as it goes, and resume where it stopped."""

import json
import time
import warnings
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from rich.console import RenderableType

from game_core.batch.turns import Agent
from game_core.content.files import as_path, encoded, format_problem
from game_core.errors import InputError
from game_core.game import FilePath, Game, Setup
from game_core.players import automa_of
from wildlab.agents.identity import ADVICE, identity_of, trusted
from wildlab.agents.lineup import Entrant
from wildlab.agents.policy.agent import Policy, manifest_for
from wildlab.options import Options, verb
from wildlab.output.curves import curve_png
from wildlab.output.frames import SUMMARY_FORMAT, frame_csv, records
from wildlab.output.terminal import RATE_HEADINGS, as_text, heading, rate_cells, rows_of, table, text
from wildlab.progress import status_bar
from wildlab.runner.games import play
from wildlab.stats import intervals
from wildlab.stats.tally import Measure
from wildlab.storage.folder import claimed, patient_interrupt, replace_files, require_same, writing
from wildlab.storage.tensors import read_tensors, tensor_bytes
from wildlab.verbs.plan import SELF, TrainingPlan, against, plan_training

CHECKPOINT_FORMAT = 1
CHECKPOINT_FILE = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 15.0
_CURVE, _PLOT = "curve.csv", "curve.png"
_BEHIND = ".curve-behind"  # It marks a folder in which one of those two could not be replaced.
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

    def tables(self) -> list[RenderableType]:
        """What a terminal shows."""
        return training_tables(self)

    def __repr__(self) -> str:
        return as_text(self.tables())


def effort(result: Training) -> str:
    length = f"{result.seconds / 60:.1f} minutes" if result.seconds >= 60 else f"{result.seconds:.1f} seconds"
    return f"{result.steps:,} steps in {result.games:,} games, {length}"


def training_tables(result: Training) -> list[RenderableType]:
    rows = [(row.opponent, *rate_cells(row)) for row in rows_of(result.final)]
    return [
        *heading(result.setup, f"trained for {effort(result)}"),
        table("", ("Against",), RATE_HEADINGS, rows),
        text(
            f"Play it as {result.policy.name}" + ", once its path has no comma" * ("," in result.policy.name)
        ),
    ]


@verb
def train(
    game: str | Game | Setup,
    *,
    options: Options,
    minutes: float | None = None,
    steps: int | None = None,
    opponent: str | Agent = SELF,
    start: str | Policy | None = None,
    vary: int = 0,
    config: Mapping[str, Any] | None = None,
    device: str = "cpu",
) -> Training:
    """Learn a policy for `minutes` (5 by default) or for `steps`. The same call resumes a run in `out`."""
    plan = plan_training(
        game,
        dict(options.setup),
        opponent=opponent,
        start=start,
        minutes=minutes,
        steps=steps,
        seed=options.seed,
        vary=vary,
        config=config,
        games=cast(int, options.games),
        device=device,
        threads=options.threads,
    )
    options.announce(plan.notes, plan.notes[len(plan.unseated.notes) :])
    return follow(plan, cast(FilePath, options.out), options.progress, options.note)


def follow(
    plan: TrainingPlan, out: FilePath, progress: bool, tell: Callable[[str], None] = warnings.warn
) -> Training:
    """`tell` hears at once of a run that was already in the folder."""
    from wildlab.agents.training.model import checked_device

    folder = as_path("out", out)
    checked_device(plan.device)
    with claimed(folder, CHECKPOINT_FILE), status_bar(progress) as show:
        return _Trainer(plan, folder, tell).run(show)


class _Trainer:
    """The checkpoint alone says where a run stands. Every other file is written from it."""

    def __init__(self, plan: TrainingPlan, folder: Path, tell: Callable[[str], None]) -> None:
        from wildlab.agents.training.ppo import Learner

        self.plan, self.folder, self._tell, self._locked = plan, folder, tell, set[str]()
        setup = plan.setup
        identity = {"game": setup.game.name, "settings": dict(setup.settings), "content_digest": setup.digest}
        self.command = json.loads(json.dumps(identity | plan.description()))
        stored = self._stored()
        opponent = plan.opponent.agent if plan.opponent else None
        start = plan.start.network if plan.start else None
        self.learner = Learner(setup, opponent, plan.config, plan.seed, plan.vary, plan.device, start)
        self.seconds, self.points, self._drawn = 0.0, 0, time.monotonic()
        self.curve: list[dict[str, Any]] = []
        self._identity = identity_of([opponent])
        self._opening: dict[str, Any] = {}  # A user's opponent as the run began, and its first games.
        if stored:
            arrays, facts = stored
            self._require_same_opponent(facts)
            self.learner.restore(arrays, facts["learner"])
            self.seconds, self.points, self.curve = facts["seconds"], facts["points"], facts["curve"]
            if self.points > _POINTS:
                tell(f"{folder} holds this run, finished, so these are its saved results.{self._mend()}")
            else:
                tell(f"Resuming {folder} from {self.learner.steps:,} steps.")
        else:
            self._measure()
            self._save(first=True)

    def _require_same_opponent(self, facts: Mapping[str, Any]) -> None:
        """Its code and data must be as they were, and it must play the curve's first games as it did."""
        identity, then = self._identity, facts.get("opponent", {})
        if identity and not trusted():
            if then and (identity.digest is None or identity.digest not in (then["first"], then["last"])):
                cause = "has changed" if identity.digest else "cannot be examined, and has no digest"
                raise InputError(f"{self.folder} may hold another run: {identity.names} {cause}. {ADVICE}")
            if not (then and identity.declared):
                self._measure()
                same = self._opening["games"] == then["games"] if then else self.curve[0] == facts["curve"][0]
                if not same:
                    raise InputError(
                        f"{self.folder} holds another run: {identity.names} now plays otherwise. Its weights "
                        f"or code have changed, or its chance is not from turn.seeds. {ADVICE}"
                    )
        self._opening = then or self._opening

    def _mend(self) -> str:
        """A policy that can be read is left as it is, whoever has changed it."""
        try:
            same = Policy.load(self.folder).digest == self._policy().digest
        except InputError:
            self._save()
            return " Its policy could not be read, and has been restored from the checkpoint."
        if (self.folder / _BEHIND).exists():
            self._write(self._curve_files(drawn=True))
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
        return self.plan.progress(self.learner.steps, self.seconds)

    def run(self, show: Callable[[float, str], None]) -> Training:
        if self.points <= _POINTS:
            self._learn(show)
        learner, policy = self.learner, Policy.load(self.folder, threads=self.plan.threads)
        frame = self._frame()
        return Training(
            self.plan.setup, self.folder, policy, learner.steps, learner.games, self.seconds, frame
        )

    def _learn(self, show: Callable[[float, str], None]) -> None:
        from torch.utils.tensorboard import SummaryWriter

        from wildlab.agents.training.ppo import workers

        learner = self.learner
        with writing(self.folder):  # A killed run may have logged steps beyond its checkpoint.
            board: Any = SummaryWriter(str(self.folder / "tensorboard"), purge_step=learner.steps + 1)
        with closing(board), workers(self.plan.threads) as spread_over, patient_interrupt() as interrupted:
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
            show(1.0, f"{learner.steps:,} steps. Measuring over {self.plan.games:,} games")
            self._measure()
            self._log(board)
        self._save()

    def _rivals(self) -> list[Entrant]:
        """Whom the curve is measured against."""
        plan, setup = self.plan, self.plan.setup
        if plan.opponent:
            return [plan.opponent]
        if setup.game.cooperative or setup.seats == 1 or (setup.automas and all(setup.automas[1:])):
            return [Entrant("the game", "random")]
        return [Entrant(name, name) for name in ("random", "heuristic")]

    def _measure(self) -> None:
        """Add a point to the curve. The last has deals of its own, and the others all share theirs."""
        plan, learner, last = self.plan, self.learner, self.progress >= 1
        since = learner.games - (self.curve[-1]["games_learned"] if self.curve else 0)
        games = plan.games if last else min(max(int(_MEASURING * since), _FEWEST_GAMES), plan.games)
        seed = int(np.random.SeedSequence([plan.seed, 2**32 - 1, last]).generate_state(1, np.uint64)[0])
        policy = self._policy()
        for rival in self._rivals():
            table = plan.unseated if automa_of(rival.agent) else plan.setup
            setup, lineup = against(table, Entrant("the learner", policy), rival)
            sums = play(setup, lineup, games, seed, plan.threads, lambda done: None).of(Measure.PLAYER)
            if self._identity and not self.curve:
                self._opening = {"first": self._identity.digest, "games": sums}
            rate = intervals.win_rate(sums)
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
        training = self.plan.description() | {"done": done, "finished": self.points > _POINTS}
        manifest = manifest_for(self.plan.setup, training)
        return Policy(learner.model.snapshot(), manifest, threads=self.plan.threads)

    def _frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.curve)
        frame.attrs["notice"] = self.plan.setup.stand_in_notice
        return frame

    def _save(self, first: bool = False) -> None:
        """The checkpoint comes last, so that no other file is behind it. But it marks a new folder."""
        arrays, counts = self.learner.state()
        facts = {"format": CHECKPOINT_FORMAT, "command": self.command, "learner": counts}
        facts |= {"seconds": self.seconds, "points": self.points, "curve": self.curve}
        if self._opening and (now := identity_of([self.learner.opponent])):
            facts["opponent"] = self._opening | {"last": now.digest}
        drawn = self.points > _POINTS or self._drawn < time.monotonic() - _DRAWING_SECONDS
        checkpoint = {CHECKPOINT_FILE: tensor_bytes(arrays, facts)}
        files = self._policy().files() | self._curve_files(drawn)
        self._write(checkpoint | files if first else files | checkpoint)

    def _curve_files(self, drawn: bool) -> dict[str, bytes]:
        setup, frame = self.plan.setup, self._frame()
        files = {_CURVE: encoded(_CURVE, frame_csv(frame.assign(stand_ins=bool(setup.stand_ins))))}
        if drawn:
            files[_PLOT] = curve_png(frame, f"PPO on {setup.game.title}", setup.stand_in_notice)
            self._drawn = time.monotonic()
        return files

    def _write(self, files: Mapping[str, bytes]) -> None:
        try:
            locked = set(replace_files(self.folder, files, optional=(_CURVE, _PLOT)))
        except InputError as error:
            raise InputError(f"{error}. Once it can be, the same command resumes the training") from None
        for name in sorted(locked - self._locked):
            self._tell(
                f"{self.folder / name} is open in another program, and is left out of date. "
                "Once it is closed, the next save or the same command writes it."
            )
        self._locked |= locked
        with writing(self.folder):
            if locked:
                (self.folder / _BEHIND).touch()
            elif _PLOT in files:
                (self.folder / _BEHIND).unlink(missing_ok=True)
