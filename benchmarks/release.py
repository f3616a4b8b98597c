"""Today's code beside the last release's, each in a process of its own, taking turns."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import Any, TypeAlias

from benchmarks.processes import run
from benchmarks.report import Row, compared
from benchmarks.timing import Job, Schedule, Work

RELEASE = "7619c7f"
_ROOT = Path(__file__).parents[1]
_COLD_STARTS = 3
_TURNS_A_ROUND = 15
_Ask: TypeAlias = Callable[..., Any]

_JOBS = {
    "BioWild, random games/s": ("simulate", "biowild", "random", 100_000),
    "BioWild, heuristic games/s": ("simulate", "biowild", "heuristic", 3000),
    "BioWild, mcts:50 games/s": ("simulate", "biowild", "mcts:50,heuristic", 4),
    "BioWild, ppo games/s": ("simulate", "biowild", "ppo,heuristic", 512),
    "BioWild, vector steps/s": ("step", "biowild_env:BioWild-v0", 4096),
    "BioWild, single environment steps/s": ("single", "biowild_env:BioWild-v0"),
    "D.E.I., random games/s": ("simulate", "dei", "random", 4000),
    "D.E.I., heuristic games/s against the Fauns": ("simulate", "dei", "heuristic,automa:fauns", 600),
    "D.E.I., mcts:10 games/s": ("simulate", "dei", "mcts:10,heuristic", 1),
    "D.E.I., vector steps/s": ("step", "dei_env:DEI-v0", 512),
    "Fateforge, random games/s": ("simulate", "fateforge", "random", 10_000),
    "Fateforge, heuristic games/s": ("simulate", "fateforge", "heuristic", 4000),
    "Fateforge, mcts:20 games/s": ("simulate", "fateforge", "mcts:20", 4),
    "Fateforge, vector steps/s": ("step", "fateforge_env:Fateforge-v0", 1024),
}
_NO_SLOWER = "BioWild, random games/s", "D.E.I., random games/s"


@contextmanager
def _installed_release() -> Iterator[Path]:
    """From the checkout's history, with the dependencies that are installed here."""
    with tempfile.TemporaryDirectory() as folder:
        source = f"git+{_ROOT.as_uri()}@{RELEASE}"
        run([sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, source])
        yield Path(folder)


@contextmanager
def _contender(code: Path, **variables: str) -> Iterator[_Ask]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("contender.py"))]
    environment = os.environ | variables | {"PYTHONPATH": str(code)}
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:

        def ask(*job: Any) -> Any:
            assert child.stdin and child.stdout
            print(json.dumps(job), file=child.stdin, flush=True)
            return json.loads(child.stdout.readline())

        yield ask


def _job(ask: _Ask, job: tuple[Any, ...]) -> Job:
    return lambda: Work(*ask(*job))


def speed(schedule: Schedule) -> Iterator[Row]:
    """On one thread. A few percent show only if the turns are short and many, so each is one small job."""
    schedule = Schedule(_TURNS_A_ROUND * schedule.rounds, seconds=1e-9)
    with _installed_release() as release, ExitStack() as stack:
        contenders = [stack.enter_context(_contender(code)) for code in (_ROOT, release)]
        for measure, job in _JOBS.items():
            now, then = schedule.race(*(_job(ask, job) for ask in contenders))
            yield compared(measure, now, RELEASE, then, target=1 if measure in _NO_SLOWER else 0.95)


def compiling(schedule: Schedule) -> Iterator[Row]:
    def cold(code: Path) -> Any:
        with tempfile.TemporaryDirectory() as cache, _contender(code, WILDLAB_CACHE=cache) as ask:
            return ask("first_uses", "dei")

    with _installed_release() as release:
        rounds = [(*cold(_ROOT), *cold(release)) for _ in range(_COLD_STARTS)]
    first, later, first_then, later_then = map(median, zip(*rounds, strict=True))
    yield Row(
        "D.E.I.'s first simulation, from an empty cache",
        f"{first:.1f} s",
        f"{RELEASE}: {first_then:.1f} s",
        f"{first / first_then:.2f}×",
        "at most 1×",
        first <= first_then,
    )
    yield Row(
        "Then its first replay, search and Batch, against that simulation",
        f"{later:.1f} s",
        f"{RELEASE}: {later_then:.1f} s, {later_then / first_then:.2f}×",
        f"{later / first:.2f}×",
        "at most 0.5×",
        later <= first / 2,
    )
