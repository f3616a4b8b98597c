"""Training beside MaskablePPO, and its memory."""

import sys
import tempfile
from collections.abc import Iterator
from statistics import median

from benchmarks import learning
from benchmarks.processes import peak_megabytes
from benchmarks.report import Row
from benchmarks.timing import Schedule

_MOST_SEEDS = 3
_MEMORY_STEPS = 2_500_000  # Enough to fill the pool of past versions.
_MEMORY_LIMIT_MB = 2000


def training(schedule: Schedule) -> Iterator[Row]:
    """Each contender takes a turn for each seed."""
    seeds = range(min(schedule.rounds, _MOST_SEEDS))
    runs = [(learning.wildlab(seed), learning.maskable_ppo(seed)) for seed in seeds]
    ratios = [theirs.seconds / ours.seconds for ours, theirs in runs]
    ours, theirs = (
        f"{median(run.seconds for run in side):.1f} s ({median(run.done for run in side):,.0f} steps)"
        for side in zip(*runs, strict=True)
    )
    ratio = f"{median(ratios):.2f}× ({min(ratios):.2f}–{max(ratios):.2f})"
    measure = f"Time to win {learning.GOAL:.0%} against random"
    yield Row(measure, ours, f"MaskablePPO: {theirs}", ratio, "10×", median(ratios) >= 10)


def training_memory(game: str, *flags: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "wildlab", "train", game, "--out", folder, *flags]
        peak = peak_megabytes([*command, "--steps", str(_MEMORY_STEPS), "--games", "1000"])
    shown = "not measured on Windows" if peak is None else f"{peak:,.0f} MB"
    yield Row(
        "Peak memory of training", shown, target="2 GB", met=None if peak is None else peak < _MEMORY_LIMIT_MB
    )
