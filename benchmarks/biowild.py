"""BioWild's sections: what is set beside what, and the targets."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import peers
from benchmarks.processes import peak_memory, start_times, vector_memory
from benchmarks.report import Row, compared
from benchmarks.simulating import searching, simulation
from benchmarks.stepping import BATCH, single_steps, vector_steps
from benchmarks.timing import Job, Schedule, Work
from biowild_env.content.abilities import forget_texts
from biowild_env.content.generator import made_deck
from game_core.content.tables import to_csv
from wildlab import load_game

ENV_ID = "biowild_env:BioWild-v0"
_DECKS = range(20)  # Of the test set.
_HEADER = "name,domain,attack_a,defence_a,speed_a,ability_a,attack_b,defence_b,speed_b,ability_b"


def games(schedule: Schedule) -> Iterator[Row]:
    goofspiel, random, heuristic, policy = schedule.race(
        peers.goofspiel_bots(),
        simulation("biowild", "random", 400_000, threads=1),
        simulation("biowild", "heuristic", 40_000, threads=1),
        simulation("biowild", "ppo", 20_000, threads=1),
    )
    yield compared("Random games/s, one thread", random, "OpenSpiel's bots in Goofspiel", goofspiel)
    yield compared("ppo games/s, one thread", policy, "heuristic", heuristic, target=0.5)


def threads(schedule: Schedule) -> Iterator[Row]:
    jobs: dict[str, Callable[[int], Job]] = {
        "expert games/s": lambda n: simulation("biowild", "expert", 12_000 * n, n),
        "mcts:1000 simulations/s": lambda n: searching("biowild", 1000, 4 * n, n),
        "ppo games/s": lambda n: simulation("biowild", "ppo", 16_000 * n, n),
    }
    for measure, job in jobs.items():
        two, one = schedule.race(job(2), job(1))
        yield compared(f"{measure}, two threads", two, "one thread", one, target=1.8)


def _generated(agents: str, games: int) -> Job:
    """As many games of each deck, so that the slow decks weigh most."""
    jobs = [
        simulation(load_game("biowild").setup(deck=f"random:{n}"), agents, games, threads=1) for n in _DECKS
    ]
    return lambda: Work(*map(sum, zip(*(job() for job in jobs), strict=True)))


def _reading_time(number: int) -> float:
    """Of a deck's file as a designer would type it, with no ability remembered from another."""
    rows = [
        [card.name, card.domain.name, *(cell for face in card.faces for cell in (*face.stats, face.text))]
        for card in made_deck(number)
    ]
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "deck.csv").write_text(to_csv(_HEADER.split(","), rows), "utf-8")
        forget_texts()
        started = perf_counter()
        load_game("biowild").setup(deck=path)
        return perf_counter() - started


def decks(schedule: Schedule) -> Iterator[Row]:
    for agent, games in (("random", 100_000), ("heuristic", 5000)):
        agents = f"{agent},{agent}"
        generated, shipped = schedule.race(
            _generated(agents, games), simulation(load_game("biowild").setup(), agents, games, threads=1)
        )
        yield compared(
            f"{agent.title()} games/s on generated decks", generated, "the shipped deck", shipped, 0.5
        )
    times = sorted(median(_reading_time(n) for _ in range(3)) for n in _DECKS)
    ours = f"{median(times):.3f} s ({times[0]:.3f}–{times[-1]:.3f})"
    yield Row("Reading a deck in card English", ours, target="0.2 s", met=times[-1] < 0.2)


def vector(schedule: Schedule) -> Iterator[Row]:
    default, pgx, one, large = schedule.race(
        vector_steps(ENV_ID),
        peers.pgx_leduc(),
        vector_steps(ENV_ID, threads=1),
        vector_steps(ENV_ID, size=10 * BATCH),
    )
    yield compared(f"Vector steps/s, {BATCH:,} environments", default, "Pgx Leduc", pgx, target=5)
    yield compared(f"Vector steps/s, {BATCH:,} environments, one thread", one, "Pgx Leduc", pgx)
    yield compared(f"Vector steps/s, {10 * BATCH:,} environments", large, f"{BATCH:,}", default)
    yield from vector_memory(ENV_ID, BATCH, 10 * BATCH)


def single(schedule: Schedule) -> Iterator[Row]:
    ours, cart_pole = schedule.race(single_steps(ENV_ID), single_steps("CartPole-v1"))
    yield compared("Single environment steps/s", ours, "CartPole", cart_pole, target=1)


def memory(schedule: Schedule) -> Iterator[Row]:
    return peak_memory("biowild", "random,random", 1_000_000, 10_000_000, limit_mb=500)


def million(schedule: Schedule) -> Iterator[Row]:
    return peak_memory("biowild", "expert", 100_000, 1_000_000, limit_mb=500)


def start(schedule: Schedule) -> Iterator[Row]:
    return start_times("biowild", "heuristic,heuristic", cold_limit=45, warm_limit=3)
