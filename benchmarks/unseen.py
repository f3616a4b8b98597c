"""The sections on unseen decks: BioWild-v1 beside v0, and the generalist."""

from collections.abc import Iterator

from benchmarks import skill
from benchmarks.biowild import ENV_ID
from benchmarks.report import Row, compared, figure
from benchmarks.simulating import simulation
from benchmarks.stepping import vector_steps
from benchmarks.timing import Job, Schedule, Work
from wildlab import load_game

V1 = "biowild_env:BioWild-v1"
_DECKS = range(20)  # Of the test set.
_LEAST_GAMES = 500


def steps(schedule: Schedule) -> Iterator[Row]:
    for threads, size in ((1, 4096), (2, 4096), (1, 256)):
        new, shipped, drawn = schedule.race(
            vector_steps(V1, threads, size, decks="train"),
            vector_steps(ENV_ID, threads, size),
            vector_steps(ENV_ID, threads, size, decks="train"),
        )
        measure = f"Steps/s with a new deck each game, {size:,} environments, threads: {threads}"
        yield compared(measure, new, "v0 on the shipped deck", shipped, target=0.5)
        yield compared(measure, new, "v0 on the same decks", drawn)


def generalist(schedule: Schedule) -> Iterator[Row]:
    def self_play(deck: str | None) -> Job:
        return simulation(load_game("biowild").setup(deck=deck), "generalist", 256, threads=1)

    jobs = [self_play(f"random:{number}") for number in _DECKS]
    speeds = schedule.race(
        self_play(None), lambda: Work(*map(sum, zip(*(job() for job in jobs), strict=True)))
    )
    for decks, speed in zip(("the shipped deck", "20 test decks"), speeds, strict=True):
        measure = f"Generalist against itself, games/s, one thread, {decks}"
        yield Row(measure, figure(speed), target=str(_LEAST_GAMES), met=speed.rate >= _LEAST_GAMES)


def training(_: Schedule) -> Iterator[Row]:
    return skill.training_memory("biowild", "--decks", "train")
