"""Run the chosen sections and print one Markdown table."""

import argparse
import sys
from collections.abc import Callable, Iterator
from importlib.util import find_spec

from benchmarks import biowild, boundary, dei, expert, fateforge, lab, release, skill, solo, unseen, workbench
from benchmarks.processes import help_time
from benchmarks.report import Row, report
from benchmarks.timing import Schedule
from wildlab import game_names, load_game

# A section's name starts with its game's, if it has one.
SECTIONS: dict[str, Callable[[Schedule], Iterator[Row]]] = {
    "biowild.games": biowild.games,
    "biowild.decks": biowild.decks,
    "biowild.vector": biowild.vector,
    "biowild.single": biowild.single,
    "biowild.memory": biowild.memory,
    "biowild.start": biowild.start,
    "biowild.search": skill.search,
    "biowild.learning": skill.training,
    "biowild.training": lambda _: skill.training_memory("biowild", "--vary", "2"),
    "biowild.notebook": lab.notebook,
    "expert.speed": expert.speed,
    "expert.learning": expert.learning,
    "expert.balance": lambda _: expert.verb("balance", 240),
    "expert.unpaged": lambda _: expert.verb("balance", 240, "--skip", "pages"),
    "expert.tune": lambda _: expert.verb("tune", 600),
    "workbench.answering": workbench.answering,
    "workbench.pages": workbench.pages,
    "workbench.edits": workbench.memory,
    "biowild.rows": lab.rows,
    "biowild.long": lab.long_run,
    "biowild.tune": lab.tuning,
    "v1.steps": unseen.steps,
    "v1.generalist": unseen.generalist,
    "v1.training": unseen.training,
    "dei.games": dei.games,
    "dei.modules": dei.modules,
    "dei.memory": dei.memory,
    "dei.start": dei.start,
    "dei.rollouts": lambda schedule: solo.speed("dei", schedule, target=20),
    "dei.solo": solo.table,
    "dei.adapting": lambda _: solo.learning("dei"),
    "dei.training": lambda _: skill.training_memory("dei"),
    "fateforge.games": fateforge.games,
    "fateforge.memory": fateforge.memory,
    "fateforge.start": fateforge.start,
    "fateforge.rollouts": lambda schedule: solo.speed("fateforge", schedule),
    "fateforge.adapting": lambda _: solo.learning("fateforge"),
    "boundary.checks": boundary.checks,
    "release.speed": release.speed,
    "release.compiling": release.compiling,
    "wildlab.help": lambda _: help_time(),
}


def selects(choice: str, section: str) -> bool:
    return choice == section or choice in section.split(".")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", help=f"any of {', '.join(SECTIONS)}, or either half of a name; all by default"
    )
    parser.add_argument("--rounds", type=int, default=7, help="turns for each contender (default 7)")
    parser.add_argument("--seconds", type=float, default=1.0, help="least length of a turn (default 1)")
    args = parser.parse_args()
    choices = args.sections or list(SECTIONS)
    for choice in choices:
        if not any(selects(choice, name) for name in SECTIONS):
            parser.error(f"unknown section {choice!r}; choose from {', '.join(SECTIONS)}")
    if args.rounds < 1 or not args.seconds > 0:
        parser.error("--rounds and --seconds must be above 0")
    alone = all(
        choice.startswith(("release", "expert", "boundary", "v1", "workbench"))
        or choice.endswith(("decks", "rollouts", "solo", "adapting"))
        for choice in choices
    )
    if not alone and not all(map(find_spec, ("pyspiel", "pgx", "rlcard", "sb3_contrib", "cmaes"))):
        parser.error('the peers are not installed: pip install -c constraints.txt -e ".[peers]"')

    schedule = Schedule(args.rounds, args.seconds)
    rows: list[Row] = []
    for name, section in SECTIONS.items():
        if any(selects(choice, name) for choice in choices):
            print(f"Measuring {name}", file=sys.stderr)
            owner = name.partition(".")[0]
            title = load_game(owner).title if owner in game_names() else owner
            rows += (row._replace(measure=f"{title}: {row.measure}") for row in section(schedule))
    print(report(rows, schedule))


if __name__ == "__main__":
    main()
