"""Run the chosen sections and print one Markdown table, each row as soon as it is measured."""

import argparse
from collections.abc import Callable, Iterator
from importlib.util import find_spec

from benchmarks import (
    biowild,
    boundary,
    dei,
    expert,
    fateforge,
    lab,
    release,
    same_game,
    skill,
    solo,
    unseen,
    workbench,
)
from benchmarks.processes import help_time
from benchmarks.report import Row, heading, line
from benchmarks.timing import Schedule
from game_core.errors import unknown
from wildlab import game_names, load_game

# A section's name starts with its game's, if it has one.
SECTIONS: dict[str, Callable[[Schedule], Iterator[Row]]] = {
    "goofspiel.games": same_game.games,
    "goofspiel.search": same_game.search,
    "leduc.vector": same_game.vector,
    "biowild.games": biowild.games,
    "biowild.threads": biowild.threads,
    "biowild.million": biowild.million,
    "biowild.decks": biowild.decks,
    "biowild.vector": biowild.vector,
    "biowild.single": biowild.single,
    "biowild.memory": biowild.memory,
    "biowild.start": biowild.start,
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
    "dei.million": solo.million,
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
# The modules that sections need beyond Wildlab's own requirements.
PEERS = {
    **dict.fromkeys(
        ("goofspiel.games", "goofspiel.search", "biowild.games", "dei.games", "fateforge.games"), "pyspiel"
    ),
    **dict.fromkeys(("leduc.vector", "biowild.vector"), "pgx"),
    **dict.fromkeys(("biowild.training", "dei.training", "v1.training"), "torch"),
    "biowild.learning": "sb3_contrib",
    "biowild.tune": "cmaes",
}
INSTALL = 'pip install -c constraints.txt -e ".[peers]"'


def selects(choice: str, section: str) -> bool:
    return choice == section or choice in section.split(".")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "sections",
        nargs="*",
        help=f"any of {', '.join(SECTIONS)}, or half of a name, such as leduc or vector; all by default",
    )
    parser.add_argument("--rounds", type=int, default=7, help="turns for each contender (default 7)")
    parser.add_argument("--seconds", type=float, default=1.0, help="least length of a turn (default 1)")
    args = parser.parse_args()
    choices = args.sections or list(SECTIONS)
    for choice in choices:
        if not any(selects(choice, name) for name in SECTIONS):
            parser.error(unknown("section", choice, SECTIONS))
    if args.rounds < 1 or not args.seconds > 0:
        parser.error("--rounds and --seconds must be above 0")
    chosen = [name for name in SECTIONS if any(selects(choice, name) for choice in choices)]
    if lacking := [name for name in chosen if name in PEERS and not find_spec(PEERS[name])]:
        needs = ", ".join(f"{name} needs {PEERS[name]}" for name in lacking)
        parser.exit(2, f"A peer is not installed: {needs}.\nInstall the peers with: {INSTALL}\n")

    schedule = Schedule(args.rounds, args.seconds)
    print(heading(schedule), flush=True)
    for name in chosen:
        owner = name.partition(".")[0]
        title = load_game(owner).title if owner in game_names() else owner.title()
        for row in SECTIONS[name](schedule):
            print(line(row._replace(measure=f"{title}: {row.measure}")), flush=True)


if __name__ == "__main__":
    main()
