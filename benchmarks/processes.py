"""What only a new process can show: peak memory, and the time from the command to its result."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from statistics import median
from time import perf_counter

from benchmarks.report import Row

_COLD_STARTS = 3
_WARM_STARTS = 5
# A child's peak starts from its parent's size, so a small process stands between this one and the command.
_WATCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""
_STEPPER = """
import gymnasium, sys
envs = gymnasium.make_vec(sys.argv[1], int(sys.argv[2]))
observations, info = envs.reset(seed=0)
for _ in range(50):
    observations, *_, info = envs.step(info["action_mask"].argmax(axis=1))
"""


def _simulate(game: str, agents: str, games: int) -> list[str]:
    return [sys.executable, "-m", "wildlab", "simulate", game, "--agents", agents, "--games", str(games)]


def run(command: Sequence[str], **environment: str) -> str:
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"a benchmark's command failed:\n{done.stderr}")
    return done.stdout


def peak_megabytes(command: Sequence[str]) -> float | None:
    return None if os.name == "nt" else int(run([sys.executable, "-c", _WATCHER, *command])) / 1e6


def peak_memory(game: str, agents: str, few: int, many: int, *, limit_mb: int) -> Iterator[Row]:
    measure = f"Peak memory, {many:,} games of {agents}"
    run(_simulate(game, agents, 1))  # Compiling takes memory of its own.
    started, small = perf_counter(), peak_megabytes(_simulate(game, agents, few))
    between, large = perf_counter(), peak_megabytes(_simulate(game, agents, many))
    short, long = between - started, perf_counter() - between
    yield Row(f"The command's time, {many:,} games", f"{long:.1f} s", f"{few:,} games: {short:.1f} s")
    if small is None or large is None:
        yield Row(measure, "not measured on Windows")
        return
    yield Row(
        measure,
        f"{large:.0f} MB",
        f"{few:,} games: {small:.0f} MB",
        f"{large / small:.2f}×",
        f"within 10%, under {limit_mb} MB",
        large <= 1.1 * small and large < limit_mb,
    )


def start_times(game: str, agents: str, *, cold_limit: float, warm_limit: float) -> Iterator[Row]:
    """From starting Python to the printed table of 1,000 games, with an empty cache and a filled one."""

    def seconds(cache: str) -> float:
        started = perf_counter()
        run(_simulate(game, agents, 1000), WILDLAB_CACHE=cache)
        return perf_counter() - started

    with tempfile.TemporaryDirectory() as folder:
        caches = [os.path.join(folder, str(index)) for index in range(_COLD_STARTS)]
        cold = median(seconds(cache) for cache in caches)
        warm = median(seconds(caches[0]) for _ in range(_WARM_STARTS))
    for kind, time, limit in (("cold", cold, cold_limit), ("warm", warm, warm_limit)):
        yield Row(f"Start to first result, {kind}", f"{time:.1f} s", target=f"{limit:g} s", met=time <= limit)


def help_time() -> Iterator[Row]:
    def seconds() -> float:
        started = perf_counter()
        run([shutil.which("wildlab", path=sysconfig.get_path("scripts")) or "wildlab", "--help"])
        return perf_counter() - started

    time = median(seconds() for _ in range(2 * _WARM_STARTS + 1))
    yield Row("--help", f"{time:.2f} s", target="0.5 s", met=time < 0.5)


def vector_memory(env_id: str, few: int, many: int) -> Iterator[Row]:
    small, large = (peak_megabytes([sys.executable, "-c", _STEPPER, env_id, str(n)]) for n in (few, many))
    if small and large:
        yield Row(f"Peak memory, {many:,} environments", f"{large:.0f} MB", f"{few:,}: {small:.0f} MB")
