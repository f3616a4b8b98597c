"""`train`: run PPO into a folder, measure it as it goes, and resume where it stopped."""

import json
import time
import warnings
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
import pandas as pd

from game_core.batch.driver import Opponents
from game_core.content.files import as_path, encoded, format_problem
from game_core.errors import InputError, quoted
from game_core.game import FilePath, Game, Setup
from game_core.generation import as_ranges
from game_core.players import automa_of
from game_core.pool import Pool, held_out_decks
from wildlab.agents.identity import ADVICE, identity_of, is_built_in, trusted
from wildlab.agents.lineup import Entrant
from wildlab.agents.policy.agent import Policy, manifest_for
from wildlab.interrupts import patient_interrupt
from wildlab.options import Options, verb
from wildlab.output.curves import curve_png
from wildlab.output.frames import frame_csv
from wildlab.output.training import SNAPSHOTS
from wildlab.output.training import Training as Training
from wildlab.output.training import effort as effort
from wildlab.output.training import training_tables as training_tables
from wildlab.progress import status_bar
from wildlab.runner.games import play
from wildlab.stats import intervals
from wildlab.stats.tally import Measure
from wildlab.storage.folder import claimed, replace_files, require_same, writing
from wildlab.storage.tensors import read_tensors, tensor_bytes
from wildlab.verbs.plan import SELF, TrainingPlan, against, plan_training
from wildlab.verbs.seeds import run_each, seeds_in

CHECKPOINT_FORMAT = 1
CHECKPOINT_FILE = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 15.0
_CURVE, _PLOT = "curve.csv", "curve.png"
_BEHIND = ".curve-behind"  # It marks a folder in which one of those two could not be replaced.
_POINTS = 20  # Of a learning curve.
_MEASURING = 0.01  # The games of a point, as a share of the games learned from since the last.
_FEWEST_GAMES = 200
_DRAWING_SECONDS = 60.0
_MEASURED_DECKS = 50  # Of a pool.
_PROBE = "network/logits"
_BUDGET = ("minutes", "steps")


class Iteration(NamedTuple):
    """What a callback of `train` hears after each update."""

    number: int
    steps: int
    games: int
    seconds: float
    progress: float
    figures: Mapping[str, float]
    seed: int
    policy: Callable[[], Policy]  # Gives the learner as it stands.


Callback: TypeAlias = Callable[[Iteration], object]


@verb
def train(
    game: str | Game | Setup,
    *,
    options: Options,
    minutes: float | None = None,
    steps: int | None = None,
    opponent: Opponents = SELF,
    start: str | Policy | None = None,
    vary: int = 0,
    config: Mapping[str, Any] | None = None,
    device: str = "cpu",
    layout: str | None = None,
    decks: object = None,
    network: Any = None,
    callback: Callback | None = None,
    snapshots: int = 4,
    extend: bool = False,
) -> Any:
    """Learn a policy for `minutes` (5 by default) or for `steps`. The same call resumes a run in `out`.

    It returns a `Training`, or for a list of seeds `Trainings`.
    docs/reference/agents.md has the other arguments.
    """
    if not (callback is None or callable(callback)):
        raise InputError(f"callback must be a function of the iteration, not {quoted(callback)}")
    if "seeds" in options.setup:
        raise InputError("give several seeds as a list, as in seed=[0, 1, 2]")
    seeds = seeds_in(options.seed)
    plan = plan_training(
        game,
        dict(options.setup),
        opponent=opponent,
        start=start,
        minutes=minutes,
        steps=steps,
        seed=seeds[0] if seeds else options.seed,
        vary=vary,
        config=config,
        games=cast(int, options.games),
        device=device,
        threads=options.threads,
        layout=layout,
        decks=decks,
        network=network,
        snapshots=snapshots,
        extend=extend,
    )
    options.announce(plan.notes, plan.notes[len(plan.unseated.notes) :])

    def run(own: TrainingPlan, out: FilePath) -> Training:
        return follow(own, out, options.progress, options.note, callback)

    out = cast(FilePath, options.out)
    return run(plan, out) if seeds is None else run_each(plan, seeds, as_path("out", out), run)


def _is_false(answer: Any) -> bool:
    """NumPy's and torch's count too, but not a 0 or a None that a callback merely passes on."""
    return answer is False or ("bool" in str(getattr(answer, "dtype", "")) and not answer)


def follow(
    plan: TrainingPlan,
    out: FilePath,
    progress: bool | None,
    tell: Callable[[str], None] = warnings.warn,
    callback: Callback | None = None,
) -> Training:
    """`tell` hears at once of a run that was already in the folder."""
    from wildlab.agents.training.model import checked_device

    folder = as_path("out", out)
    checked_device(plan.device)
    if plan.extend and not (folder / CHECKPOINT_FILE).exists():
        raise InputError(f"{folder} holds no run to extend")
    with claimed(folder, CHECKPOINT_FILE), status_bar(progress) as show:
        return _Trainer(plan, folder, tell).run(show, callback)


class _Trainer:
    """The checkpoint alone says where a run stands. Every other file is written from it."""

    def __init__(self, plan: TrainingPlan, folder: Path, tell: Callable[[str], None]) -> None:
        from wildlab.agents.training.custom import OwnNetwork
        from wildlab.agents.training.ppo import Learner

        self.plan, self.folder, self._tell, self._locked = plan, folder, tell, set[str]()
        earlier = plan.start.manifest.get("training", {}).get("test_decks") if plan.start else None
        setup, self._held_out = (
            plan.setup,
            ",".join(filter(None, (earlier, as_ranges(held_out_decks(plan.setup))))),
        )
        identity = {"game": setup.game.name, "settings": dict(setup.settings), "content_digest": setup.digest}
        self.command = json.loads(json.dumps(identity | plan.description()))
        self._own = None if plan.network is None else OwnNetwork(plan.network, setup, plan.layout, plan.seed)
        self.command |= self._own.described() if self._own else {}
        stored, start = self._stored(), plan.start.network if plan.start else None
        given = plan.config, plan.seed, plan.vary, plan.device, start, plan.layout
        self.learner = Learner(setup, plan.opponents, *given, self._own.module if self._own else None)
        for note in self._own.export() if self._own else ():
            tell(note)
        self.seconds, self.points, self._drawn = 0.0, 0, time.monotonic()
        self.curve: list[dict[str, Any]] = []
        self._identity = identity_of(rival.agent for rival in plan.rivals)
        self._opening: dict[str, Any] = {}  # A user's opponent as the run began, and its first games.
        if stored:
            arrays, facts = stored
            self._require_same_opponent(facts)
            self.learner.restore(arrays, facts["learner"])
            if self._own and not np.allclose(self._own.probe(), arrays[_PROBE], 1e-3, 1e-4):
                raise InputError(
                    f"{folder} holds another run: with its weights, the network now gives other logits. "
                    "If its code has changed, choose another folder"
                )
            self.seconds, self.points, self.curve = facts["seconds"], facts["points"], facts["curve"]
            if any(facts["command"][name] != self.command[name] for name in _BUDGET):
                self._extend()
            elif self.points > _POINTS:
                tell(f"{folder} holds this run, finished, so these are its saved results.{self._mend()}")
            else:
                tell(f"Resuming {folder} from {self.learner.steps:,} steps.")
        else:
            self._measure()
            self._save(first=True)

    def _extend(self) -> None:
        """The schedules go on from where the new budget has these steps."""
        done = f"{self.learner.steps:,} steps in {self.seconds / 60:.1f} minutes"
        if self.progress >= 1:
            raise InputError(f"{self.folder} already has {done}. To extend it, give a larger budget in all")
        self.points = int(self.progress * _POINTS) + 1
        self._tell(f"Extending {self.folder} from {done}.")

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
            same = self._saved_policy().digest == self._policy().digest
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
        try:
            arrays, facts = read_tensors(path)
        except InputError as error:
            raise InputError(
                f"{error}. To go on from its policy, start from policy:{self.folder} in a new folder"
            ) from None
        if not isinstance(facts, dict) or "format" not in facts:
            raise InputError(f"{path}: this is not a checkpoint of Wildlab's. Choose another folder")
        if problem := format_problem(facts["format"], CHECKPOINT_FORMAT):
            raise InputError(f"{path}: {problem}")
        budget = {name: facts["command"][name] for name in _BUDGET}
        try:
            require_same(self.folder, facts["command"], self.command | (budget if self.plan.extend else {}))
        except InputError as error:
            longer = facts["command"] == self.command | budget
            raise InputError(
                f"{error}{', or go on to the new budget with extend (--extend)' * longer}"
            ) from None
        return arrays, facts

    def _saved_policy(self) -> Policy:
        return Policy.load(
            self.folder, threads=self.plan.threads, network=self._own.stand_in() if self._own else None
        )

    @property
    def progress(self) -> float:
        return self.plan.progress(self.learner.steps, self.seconds)

    def run(self, show: Callable[[float, str], None], callback: Callback | None = None) -> Training:
        if self.points <= _POINTS:
            self._learn(show, callback)
        if self._own:
            self._own.release()
        learner, policy = self.learner, self._saved_policy()
        frame = self._frame()
        return Training(
            self.plan.setup, self.folder, policy, learner.steps, learner.games, self.seconds, frame
        )

    def _learn(self, show: Callable[[float, str], None], callback: Callback | None) -> None:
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
                before, figures = self.progress, learner.iterate(self.progress, spread_over)
                for name, value in figures.items():
                    board.add_scalar(f"ppo/{name}", value, learner.steps)
                self.seconds, clock = self.seconds + time.monotonic() - clock, time.monotonic()
                if self.points <= self.progress * _POINTS < _POINTS:
                    self._measure()
                    self._log(board)
                if (
                    int(before * self.plan.snapshots) < int(self.progress * self.plan.snapshots)
                    and self.progress < 1
                ):
                    self._keep_snapshot()
                if callback:
                    counts = (
                        learner.iterations,
                        learner.steps,
                        learner.games,
                        self.seconds,
                        min(self.progress, 1.0),
                    )
                    if _is_false(callback(Iteration(*counts, figures, self.plan.seed, self._policy))):
                        break
                if clock - saved >= CHECKPOINT_SECONDS or self.progress >= 1 or interrupted():
                    board.flush()
                    self._save()
                    saved = clock
                if interrupted():
                    raise KeyboardInterrupt
            show(1.0, f"{learner.steps:,} steps. Measuring over {self.plan.games:,} games")
            self.curve = [point for point in self.curve if point["steps"] < learner.steps]
            self._measure(last=True)
            self._log(board)
        if self.plan.snapshots:
            self._keep_snapshot()
        self._save()

    def _keep_snapshot(self) -> None:
        policy, folder = self._policy(), self.folder / SNAPSHOTS / str(self.learner.steps)
        policy.manifest["training"] |= {"finished": None}  # type: ignore[index]
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        replace_files(folder, policy.files())

    def _rivals(self) -> list[Entrant]:
        """Whom the curve is measured against."""
        plan, setup = self.plan, self.plan.setup
        if plan.opponent:
            return plan.rivals
        if setup.game.cooperative or setup.seats == 1 or (setup.automas and all(setup.automas[1:])):
            return [Entrant("the game", "random")]
        return [Entrant(name, name) for name in ("random", "heuristic")]

    def _measure(self, last: bool = False) -> None:
        """Add a point to the curve. The last has deals of its own, and the others all share theirs."""
        plan, learner = self.plan, self.learner
        since = learner.games - (self.curve[-1]["games_learned"] if self.curve else 0)
        games = plan.games if last else min(max(int(_MEASURING * since), _FEWEST_GAMES), plan.games)
        seed = int(np.random.SeedSequence([plan.seed, 2**32 - 1, last]).generate_state(1, np.uint64)[0])
        player, opening = Entrant("the learner", self._policy()), not self.curve
        for rival in self._rivals():
            table = plan.unseated if automa_of(rival.agent) else plan.setup
            decks = min(len(table.decks), _MEASURED_DECKS, games) if isinstance(table, Pool) else 1
            each = [
                play(
                    *against(table.variant(n), player, rival),
                    (games + n) // decks,
                    seed ^ n,
                    plan.threads,
                    lambda done: None,
                ).of(Measure.PLAYER)
                for n in range(decks)
            ]
            sums = {name: sum(own[name] for own in each) for name in each[0]}
            if self._identity and opening and not is_built_in(rival.agent):
                self._opening, opening = {"first": self._identity.digest, "games": sums}, False
            rate = intervals.over_decks([each]) if decks > 1 else intervals.win_rate(sums)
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
        training |= {"test_decks": self._held_out} if self._held_out else {}
        manifest = manifest_for(self.plan.setup, training, self.plan.layout)
        if self._own:
            return Policy(self._own.playable(), manifest | self._own.manifest(), threads=self.plan.threads)
        return Policy(learner.model.snapshot(), manifest, threads=self.plan.threads)

    def _frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.curve)
        frame.attrs["notice"] = self.plan.setup.stand_in_notice
        return frame

    def _save(self, first: bool = False) -> None:
        """The checkpoint comes last, so that no other file is behind it. But it marks a new folder."""
        arrays, counts = self.learner.state()
        arrays |= {_PROBE: self._own.probe()} if self._own else {}
        facts = {"format": CHECKPOINT_FORMAT, "command": self.command, "learner": counts}
        facts |= {"seconds": self.seconds, "points": self.points, "curve": self.curve}
        if self._opening and (now := identity_of(rival.agent for rival in self.plan.rivals)):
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
