"""The Markdown table, and the machine that it was measured on."""

import contextlib
import platform
from collections.abc import Sequence
from importlib.metadata import distributions, version
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.timing import Schedule, Speed
from game_core.threads import thread_count

PACKAGES = (
    "wildlab",
    "numba",
    "numpy",
    "gymnasium",
    "open_spiel",
    "pgx",
    "jax",
    "torch",
    "sb3_contrib",
    "cmaes",
)
HEADINGS = ("Measure", "Wildlab", "Beside", "Ratio (range)", "Target", "Result")


class Row(NamedTuple):
    measure: str
    ours: str
    beside: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def figure(speed: Speed) -> str:
    """Three digits are more than a timing can bear out."""
    rate = f"{float(f'{speed.rate:.3g}'):,.0f}" if speed.rate >= 100 else f"{speed.rate:.3g}"
    return f"{rate} ({speed.decisions_per_game:.1f} decisions a game)" if speed.decisions_per_game else rate


def compared(measure: str, ours: Speed, peer: str, theirs: Speed, target: float | None = None) -> Row:
    """`target` is the least ratio that is wanted."""
    ratios = ours.ratios(theirs)
    ratio = f"{median(ratios):.2f}× ({min(ratios):.2f}–{max(ratios):.2f})"
    row = Row(measure, figure(ours), f"{peer}: {figure(theirs)}", ratio)
    return row if target is None else row._replace(target=f"{target:g}×", met=median(ratios) >= target)


def _processor() -> str:
    with contextlib.suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _cells(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def heading(schedule: Schedule) -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES if any(distributions(name=name)))
    return "\n".join(
        [
            f"{_processor()}, {thread_count(None)} cores, {platform.system()} {platform.machine()}.",
            f"Python {platform.python_version()}, {versions}.",
            f"Speeds and ratios are medians of {schedule.rounds} interleaved rounds.",
            "Goofspiel and Leduc are the same games as the peers'. The others have their stand-in content.",
            "",
            _cells(HEADINGS),
            _cells(["---"] * len(HEADINGS)),
        ]
    )


def line(row: Row) -> str:
    return _cells([*row[:-1], {True: "met", False: "**missed**", None: ""}[row.met]])
