"""Learn the weights that ship with the experts of D.E.I. and Fateforge, from nothing.

    python -m experiments.expert_weights dei --out weights.safetensors

Learning counts its work, so the result does not depend on the threads or the clock.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from game_core.content.files import write_files
from game_core.game import load_game
from game_core.threads import thread_count
from wildlab.agents.expert.learning import Learnt, Regimen, expertise_of, learn
from wildlab.agents.expert.shipped import start_from, weights_file
from wildlab.progress import status_bar

_FIRST_SEED = 10**9  # Far from the seeds on which experts are measured.
_MODULES = (
    "none",
    "weather",
    "all",
    "citadel",
    "informant,mercenaries,equipment",
    "industrial,retribution,boost-market",
)
# By game: what a value of 1 stands for, and the courses. The first has the heuristic's quick games.
SCHOOLING = {
    "dei": (10.0, (Regimen(2, rate=0.13, lapses=1), Regimen(9, rate=0.025))),
    "fateforge": (1.0, (Regimen(0.3, rate=0.1, lapses=1), Regimen(2, rate=0.04, lapses=0.05))),
}


def dei_tables() -> Iterator[dict[str, Any]]:
    for number, difficulty in enumerate(("normal", "hard", "harder", "easy", "hard", "brutal")):
        for automa in ("fauns", "chrono"):
            solo = {"automas": automa, "difficulty": difficulty}
            yield solo | {"factions": ("base", "random")[number % 2]}
            yield solo | {"factions": ("random", "base")[number % 2], "modules": _MODULES[number]}
    yield from [{}] * 6 + [{"factions": "random"}] * 5
    yield from ({"factions": "random", "modules": modules} for modules in _MODULES[2:])
    yield {"automas": "fauns", "automa_mission": "turn", "fauns_enlist": "outpost"}
    yield {"seats": 3, "factions": "random"}
    yield {"seats": 3, "factions": "random", "automas": "chrono", "modules": "all"}
    yield {"seats": 4}


def fateforge_tables() -> Iterator[dict[str, Any]]:
    yield from ({}, {"seats": 3}, {}, {"pets": "none"}, {}, {"seats": 4}, {"purchases": "none"})


def learnt_weights(name: str, length: float = 1.0) -> Learnt:
    """`length` scales the courses."""
    game, (unit, courses) = load_game(name), SCHOOLING[name]
    tables = list(dei_tables() if name == "dei" else fateforge_tables())
    order = np.random.default_rng(0).permutation(len(tables))
    first, *others = (game.setup(**tables[number]) for number in order)
    rows = expertise_of(first).untrained(first, np.random.default_rng(0)).rows
    learnt = Learnt(np.arange(len(rows)), rows, unit, 0)
    with status_bar(True) as show:
        for seed, course in enumerate(courses, 1):

            def report(done: float, seed: int = seed) -> None:
                show(done, f"Regimen {seed} of {len(courses)}: {done:.0%}")

            scaled, start = course._replace(length=course.length * length), start_from(learnt, first)
            learnt = learn(first, _FIRST_SEED + seed, scaled, start, thread_count(None), report, others)
    return learnt


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.expert_weights", description=__doc__)
    parser.add_argument("game", choices=list(SCHOOLING))
    parser.add_argument("--out", type=Path, required=True, metavar="FILE")
    args = parser.parse_args()
    if args.out.exists():
        parser.error(f"{args.out} exists")
    learnt = learnt_weights(args.game)
    write_files(args.out.parent, {args.out.name: weights_file(learnt)})
    print(f"Wrote {args.out}. The last course had {learnt.games:,} games.")


if __name__ == "__main__":
    main()
