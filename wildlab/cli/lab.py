"""The verbs `balance`, `compare` and `tune`."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from experiments.cli.common import (
    Content,
    Deck,
    GameName,
    Json,
    Players,
    Precision,
    RunFolder,
    Scheduler,
    Seed,
    Settings,
    Threads,
    game_options,
    print_json,
    print_note,
    print_notes,
)
from game_core.errors import InputError, printable

if TYPE_CHECKING:
    from experiments.lab.study import Study

Tolerance = Annotated[str, typer.Option(metavar="P", help="How far a win rate may be off.")]


def _print(study: "Study", noted: tuple[str, ...], out: str | None, as_json: bool) -> None:
    from experiments import terminal

    print_notes(note for note in study.notes if note not in noted)
    if as_json:
        print_json(study.to_dict())
    else:
        terminal.show(*study.tables())
    report = f"The report is {printable(os.path.join(out, 'report.html'))}" if out else ""
    print(report or "For the full report, give --out DIR.", file=sys.stderr)


def balance(
    game: GameName,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="The survey's games. The other parts are sized by it.")
    ] = None,
    precision: Precision = None,
    agents: Players = "heuristic",
    tolerance: Tolerance = "0.015",
    stronger: Annotated[
        str | None,
        typer.Option(metavar="AGENT", help="Who rechecks the findings. By default ppo or mcts:10."),
    ] = None,
    stronger_games: Annotated[int | None, typer.Option(metavar="N", help="That agent's games.")] = None,
    skip: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B", help="Any of: removals, abilities, restrictions, luck, stronger, rulings."
        ),
    ] = None,
    seed: Seed = 0,
    threads: Threads = None,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    out: RunFolder = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Find what is off in the content, and write a report."""
    from experiments.lab.balancing import balanced
    from experiments.runs import Venue, prepare

    options = game_options(settings, deck=deck, content=content)
    run = prepare(game, options, games=games, precision=precision, agents=agents, seed=seed, threads=threads)
    print_notes(run.notes)
    venue = Venue(out, scheduler, progress=True, note=print_note)
    result = balanced(run, venue, tolerance, stronger, stronger_games, ",".join(skip or ()))
    _print(result, run.notes, out, as_json)


def compare(
    game: GameName,
    versions: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BEFORE] AFTER",
            help="Decks or content folders. BEFORE is by default --deck, --content or the shipped content.",
        ),
    ] = None,
    after_set: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A setting of the version after alone.")
    ] = None,
    games: Annotated[int | None, typer.Option(metavar="N", help="The games of each version.")] = None,
    precision: Precision = None,
    agents: Players = "heuristic",
    seed: Seed = 0,
    threads: Threads = None,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    out: RunFolder = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Play two versions of the content on the same deals."""
    from experiments.lab.comparing import compared, prepare_versions, source_of
    from experiments.runs import Venue

    paths = versions or []
    if len(paths) > 2 or not (paths or after_set):
        raise InputError(
            "compare takes AFTER, or BEFORE AFTER, or --after-set NAME=VALUE, as in: compare biowild new.csv"
        )
    if len(paths) == 2 and (deck or content):
        raise InputError("BEFORE and --deck or --content both name the version before. Remove one")
    options = game_options(settings)
    before = source_of(paths[0]) if len(paths) == 2 else game_options(None, deck=deck, content=content)
    after = (source_of(paths[-1]) if paths else before) | game_options(after_set)
    common = {"games": games, "precision": precision, "agents": agents, "seed": seed, "threads": threads}
    runs = prepare_versions(game, [before, after], options, common)
    _print(compared(*runs, Venue(out, scheduler, progress=True, note=print_note)), (), out, as_json)


def tune(
    game: GameName,
    target: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help="A kind, such as cards or pets, or NAME=RATE as in automa:fauns=0.4. May be repeated.",
        ),
    ] = None,
    tolerance: Tolerance = "0.015",
    more_draws: Annotated[
        str, typer.Option(metavar="P", help="How far the share of draws may rise.")
    ] = "0.02",
    lock: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Items or fields to leave alone. May be repeated.")
    ] = None,
    bounds: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=LOW..HIGH", help="For an item, a field or *, as in attack=1..9. May be repeated."
        ),
    ] = None,
    max_changes: Annotated[
        int | None, typer.Option(metavar="N", help="The most numbers to change. By default a quarter.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(metavar="N", help="About the most games to search for.")
    ] = None,
    second: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Who confirms the patch. By default ppo or mcts:10.")
    ] = None,
    games: Annotated[int | None, typer.Option(metavar="N", help="The fresh games that confirm it.")] = None,
    agents: Players = "heuristic",
    seed: Seed = 0,
    threads: Threads = None,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    out: RunFolder = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Search for the smallest patch that meets a target."""
    from experiments.lab.tuning import Limits, tuned
    from experiments.runs import Venue, prepare

    options = game_options(settings, deck=deck, content=content)
    run = prepare(game, options, games=games, agents=agents, seed=seed, threads=threads)
    print_notes(run.notes)
    limits = Limits(target, tolerance, more_draws, lock or (), bounds, max_changes, budget, second)
    _print(tuned(run, Venue(out, scheduler, progress=True, note=print_note), limits), run.notes, out, as_json)
