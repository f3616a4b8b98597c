"""The verbs `balance`, `explain`, `compare` and `tune`."""

import os
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from game_core.errors import InputError, printable
from wildlab.cli.common import (
    GameName,
    Json,
    command,
    game_options,
    print_result,
)
from wildlab.options import AGENT_NAMES, Options

if TYPE_CHECKING:
    from wildlab.lab.study import Study

_AGENTS = f"One for each seat, or one for all: {AGENT_NAMES}. By default expert in BioWild, else heuristic."
Tolerance = Annotated[str, typer.Option(metavar="P", help="How far a win rate may be off.")]


def _print(study: "Study", options: Options, as_json: bool) -> None:
    options.announce(study.notes)
    print_result(study, as_json)
    report = f"The report is {printable(os.path.join(options.out, 'report.html'))}" if options.out else ""
    print(report or "For the full report, give --out DIR.", file=sys.stderr)


@command(games="The survey's games. The other parts are sized by it.", agents=_AGENTS)
def balance(
    game: GameName,
    *,
    options: Options,
    tolerance: Tolerance = "0.015",
    stronger: Annotated[
        str | None,
        typer.Option(
            metavar="AGENT", help="Who rechecks the findings. By default expert+search, ppo or mcts:10."
        ),
    ] = None,
    stronger_games: Annotated[int | None, typer.Option(metavar="N", help="That agent's games.")] = None,
    skip: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B",
            help="Any of: removals, abilities, pages, restrictions, luck, combos, stronger, rulings.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Find what is off in the content, and write a report."""
    from wildlab.lab import balancing

    result = balancing.balance.run(
        game,
        options=options,
        tolerance=tolerance,
        stronger=stronger,
        stronger_games=stronger_games,
        skip=",".join(skip or ()),
    )
    _print(result, options, as_json)


@command(games="The survey's games. The trials are sized by it.", agents=_AGENTS)
def explain(
    game: GameName,
    card: Annotated[str, typer.Argument(metavar="CARD", help="A card's name.")],
    *,
    options: Options,
    tolerance: Tolerance = "0.015",
    as_json: Json = False,
) -> None:
    """Say why a card is off, and which small changes would level it."""
    from wildlab.lab import explaining

    _print(explaining.explain.run(game, card, options=options, tolerance=tolerance), options, as_json)


@command(games="The games of each version.", agents=_AGENTS)
def compare(
    game: GameName,
    versions: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BEFORE] AFTER",
            help="Content files or folders. BEFORE is by default the content that the options give.",
        ),
    ] = None,
    *,
    options: Options,
    after_set: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A setting of the version after alone.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play two versions of the content on the same deals."""
    from game_core.game import load_game
    from wildlab.lab import comparing

    paths = versions or []
    if len(paths) > 2 or not (paths or after_set):
        raise InputError(
            "compare takes AFTER, or BEFORE AFTER, or --after-set NAME=VALUE, as in: compare biowild new.csv"
        )
    played, both = load_game(game), dict(options.setup)
    sources = ["content", *([played.file_option.name] if played.file_option else [])]
    before = {name: both.pop(name) for name in sources if name in both}
    if len(paths) == 2:
        if before:
            raise InputError(f"BEFORE and --{next(iter(before))} both name the version before. Remove one")
        before = comparing.version_options(played, paths[0])
    after = (comparing.version_options(played, paths[-1]) if paths else before) | game_options(after_set)
    _print(
        comparing.compare.run(played, before, after, options=replace(options, setup=both)), options, as_json
    )


@command(games="The fresh games that confirm it.", agents=_AGENTS)
def tune(
    game: GameName,
    *,
    options: Options,
    target: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help="A kind, such as cards or pets, or NAME=RATE as in automa:fauns=0.4, "
            "or a band as in rare=0.52..0.56. May be repeated.",
        ),
    ] = None,
    tolerance: Annotated[
        str | None,
        typer.Option(metavar="P", help="How far a win rate may be off: 0.015, or 0.025 with experts."),
    ] = None,
    more_draws: Annotated[
        str, typer.Option(metavar="P", help="How far the share of draws may rise.")
    ] = "0.02",
    lock: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B", help="Items, fields, groups such as rare, or abilities. May be repeated."
        ),
    ] = None,
    unlock: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Groups of numbers to free, or to count towards --max-changes."),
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
        str | None,
        typer.Option(
            metavar="AGENT", help="Who confirms the patch. By default expert+search, ppo or mcts:10."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Search for the smallest patch that meets a target."""
    from wildlab.lab import tuning

    result = tuning.tune.run(
        game,
        options=options,
        target=target,
        tolerance=tolerance,
        more_draws=more_draws,
        lock=lock or (),
        unlock=unlock or (),
        bounds=bounds,
        max_changes=max_changes,
        budget=budget,
        second=second,
    )
    _print(result, options, as_json)
    if options.out and result.sheet:
        print(
            f"Your sheet, with the changes, is {printable(os.path.join(options.out, result.sheet[0]))}",
            file=sys.stderr,
        )
