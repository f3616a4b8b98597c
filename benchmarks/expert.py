"""The expert's sections: its games beside the heuristic's, its learning, and the lab's verbs with it."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter
from unittest import mock

from benchmarks.lab import timed
from benchmarks.processes import peak_megabytes, run
from benchmarks.report import Row, compared
from benchmarks.simulating import simulation
from benchmarks.timing import Schedule
from biowild_env.setup import load
from game_core.jit.native.cache import cache_folder
from wildlab import Expert, simulate

_DECKS = range(10)
_LEARNT_DECKS = None, "random:0", "random:1"
_SPEED, _LIMIT_MB = 0.3, 1000


@contextmanager
def nothing_learnt() -> Iterator[None]:
    """A cache with the compiled kernels, and no expert."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(cache_folder(), Path(folder, "cache"), ignore=shutil.ignore_patterns("experts"))
        with mock.patch.dict(os.environ, WILDLAB_CACHE=str(Path(folder, "cache"))):
            yield


def speed(schedule: Schedule) -> Iterator[Row]:
    def race(deck: str | None, schedule: Schedule) -> Row:
        jobs = (simulation(load(deck=deck), name, 5000, threads=2) for name in ("expert", "heuristic"))
        ours, theirs = schedule.race(*jobs)
        ratios.append(median(ours.ratios(theirs)))
        return compared("Games/s, two threads", ours, "heuristic", theirs, _SPEED)

    ratios: list[float] = []
    yield race(None, schedule)
    for number in _DECKS:
        race(f"random:{number}", Schedule(min(schedule.rounds, 3), schedule.seconds))
    generated = ratios[1:]
    ratio = f"{median(generated):.2f}× ({min(generated):.2f}–{max(generated):.2f})"
    yield Row(
        "The same, over ten generated decks",
        "",
        "heuristic",
        ratio,
        f"{_SPEED}×",
        median(generated) >= _SPEED,
    )


def learning(schedule: Schedule) -> Iterator[Row]:
    simulate("biowild", games=1, agents="expert:0.001")  # Compiles.
    seconds: tuple[list[float], list[float]] = [], []
    with nothing_learnt():
        for deck in _LEARNT_DECKS:
            setup = load(deck=deck)
            for taken, own in zip(
                seconds, (setup, setup.with_card(setup.items[3].name, attack_a=1)), strict=True
            ):
                started = perf_counter()
                Expert(threads=2).learnt(own)
                taken.append(perf_counter() - started)
    yield timed("Learning a deck", seconds[0], 30)
    yield timed("Learning it again after one card's edit", seconds[1], 5)


def verb(name: str, limit: float, *options: str) -> Iterator[Row]:
    """One run with the defaults, its learning included."""
    command = [sys.executable, "-m", "wildlab", name, "biowild", *options]
    run(
        [*command, "--agents", "expert:0.001", "--games", "100", *["--budget", "100"] * (name == "tune")]
    )  # Compiles.
    with nothing_learnt(), tempfile.TemporaryDirectory() as folder:
        started = perf_counter()
        if (peak := peak_megabytes([*command, "--out", folder])) is None:
            run([*command, "--out", folder])
        seconds = perf_counter() - started
    yield Row(
        f"A default {' '.join([name, *options])}, with its report",
        f"{seconds:.0f} s",
        target=f"{limit:g} s",
        met=seconds < limit,
    )
    if peak:
        yield Row("Its peak memory", f"{peak:,.0f} MB", target="1 GB", met=peak < _LIMIT_MB)
