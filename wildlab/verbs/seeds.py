"""Training with several seeds: a run for each, and their mean curve."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from game_core.chance import MAX_SEED
from game_core.content.files import encoded
from game_core.errors import InputError, quoted, whole_number
from wildlab.output.curves import as_png
from wildlab.output.frames import frame_csv
from wildlab.output.training import Training, Trainings
from wildlab.storage.folder import claimed, replace_files
from wildlab.verbs.plan import TrainingPlan

_MOST_SEEDS = 100


def seeds_in(given: object) -> tuple[int, ...] | None:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable) or not getattr(given, "ndim", 1):
        return None
    seeds = tuple(whole_number("seed", seed, 0, MAX_SEED) for seed in islice(given, _MOST_SEEDS + 1))
    if not 1 <= len(set(seeds)) == len(seeds) <= _MOST_SEEDS:
        raise InputError(f"give 1 to {_MOST_SEEDS} different seeds, not {quoted(given)}")
    return seeds


def run_each(
    plan: TrainingPlan, seeds: tuple[int, ...], folder: Path, run: Callable[[TrainingPlan, Path], Training]
) -> Trainings:
    """One run after another. Each has a copy of a user's module."""
    from torch import nn

    from wildlab.agents.policy.modules import copied

    with claimed(folder, min((path.name for path in folder.glob("seed-*")), default="seed-")):
        runs = []
        for seed in seeds:
            network = copied(plan.network) if isinstance(plan.network, nn.Module) else plan.network
            runs.append(run(replace(plan, seed=seed, network=network), folder / f"seed-{seed}"))
        result = Trainings(folder, seeds, tuple(runs))
        table = frame_csv(result.curve.assign(stand_ins=bool(plan.setup.stand_ins)))
        files = {"curve.csv": encoded("curve.csv", table), "curve.png": as_png(result.plot())}
        replace_files(folder, files, optional=files)
    return result
