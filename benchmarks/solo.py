"""The experts of D.E.I. and Fateforge: their speed beside search, their learning, and the solo table."""

import sys
import tempfile
from collections.abc import Iterator
from time import perf_counter

from benchmarks.expert import nothing_learnt
from benchmarks.processes import peak_megabytes, run
from benchmarks.report import Row, compared, figure
from benchmarks.simulating import simulation
from benchmarks.timing import Schedule, Work
from game_core.content.files import write_files
from wildlab import load_game

_WILDLAB = [sys.executable, "-m", "wildlab"]


def speed(game: str, schedule: Schedule, target: float | None = None) -> Iterator[Row]:
    """Each against the heuristic in D.E.I., and as the whole party in Fateforge."""
    rival = ",heuristic" * (game == "dei")
    jobs = (
        simulation(game, f"expert{rival}", 400, threads=1),
        simulation(game, f"mcts:10{rival}", 8, threads=1),
    )
    expert, search = schedule.race(*jobs)
    yield compared("The expert's games/s, one thread", expert, "mcts:10", search, target)


def _measured(
    title: str, command: list[str], seconds: float, megabytes: float | None = None
) -> Iterator[Row]:
    started = perf_counter()
    if (peak := peak_megabytes(command)) is None:
        run(command)
    taken = perf_counter() - started
    yield Row(title, f"{taken:.0f} s", target=f"{seconds:g} s", met=taken < seconds)
    if peak and megabytes:
        yield Row("Its peak memory", f"{peak:,.0f} MB", target=f"{megabytes:,g} MB", met=peak < megabytes)


def table(_: Schedule) -> Iterator[Row]:
    """The slowest faction for the expert is timed too."""
    run([*_WILDLAB, "solo", "dei", "--games", "20"])  # Compiles.
    for options in (["--factions", "Farm Z"], ["--factions", "Psionics", "--modules", "all"]):
        yield from _measured(
            f"The solo table, {' '.join(options[1::2])}", [*_WILDLAB, "solo", "dei", *options], 300
        )


def million(schedule: Schedule) -> Iterator[Row]:
    """A million would take long, and time grows in proportion, so this is worked out from their speed."""
    jobs = [simulation("dei", f"expert,automa:{name}", 500, threads=2) for name in ("fauns", "chrono")]
    (both,) = schedule.race(lambda: Work(*map(sum, zip(*(job() for job in jobs), strict=True))))
    yield Row("The expert against both Automas, games/s, two threads", figure(both))
    yield Row("A million such games, at that speed", f"{1e6 / both.rate / 60:.0f} minutes")


def learning(game: str) -> Iterator[Row]:
    """So many numbers are changed that the expert takes its longest course."""
    command = [*_WILDLAB, "simulate", game, "--games", "2", "--agents"]
    with tempfile.TemporaryDirectory() as folder:
        write_files(folder, load_game(game).setup().varied(0, spread=2).content_files())
        run([*command, "expert:0.001", "--content", folder])  # Compiles.
        with nothing_learnt():
            yield from _measured(
                "Adapting to new content", [*command, "expert", "--content", folder], 180, 1500
            )
