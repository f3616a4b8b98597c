"""The verbs `simulate`, `tournament` and `solo`."""

from dataclasses import replace
from typing import Annotated

import typer

from game_core.errors import InputError, quoted
from wildlab.cli.common import GameName, Json, assignment, command, print_json, print_notes, print_result
from wildlab.options import AGENT_NAMES, Options


@command(games="How many games to play. By default 100,000.")
def simulate(
    game: GameName,
    *,
    options: Options,
    sweeps: Annotated[
        list[str] | None,
        typer.Option(
            "--sweep",
            metavar="NAME=A,B",
            help="Play N games for each value of a setting, of agents, or of ITEM.FIELD. "
            "Repeat it for a grid. Separate values that have commas with |.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Play many games, and give win rates by agent, seat and item."""
    from wildlab.output import terminal
    from wildlab.output.sweep import sweep_origins, sweep_table
    from wildlab.verbs import simulation
    from wildlab.verbs.sweeps import sweep, sweep_summary

    if not sweeps:
        print_result(simulation.simulate.run(game, options=options), as_json)
        return
    frame = sweep.run(game, _grid(sweeps), options=options)
    print_notes(frame.attrs["notes"])
    if as_json:
        print_json(sweep_summary(frame))
    else:
        origins = [sweep_origins(frame)] if frame.attrs["origins"] else []
        terminal.show(*origins, sweep_table(frame), terminal.text(frame.attrs["notice"], "yellow"))


def _grid(sweeps: list[str]) -> dict[str, list[str]]:
    grid = {}
    for name, values in (assignment("--sweep", text) for text in sweeps):
        if name in grid:
            raise InputError(f"{quoted(name)} is swept twice. Give all its values at once")
        grid[name] = [value.strip() for value in values.split("|" if "|" in values else ",")]
    return grid


@command(
    agents=f"Two or more of: {AGENT_NAMES}.",
    games="How many games each pair plays.",
    out="Also save the result in this folder.",
)
def tournament(game: GameName, *, options: Options, as_json: Json = False) -> None:
    """Play every agent against every other, and rank them."""
    from wildlab.verbs import tournaments

    shown = replace(options, on_result=lambda result: print_result(result, as_json))
    tournaments.tournament.run(game, options=shown)


@command(
    games="How many games each cell of the table has.",
    precision="In place of --games: how well each win rate is to be known. By default 0.03.",
    out="Keep the run here, with its plot in report.html; or resume it.",
)
def solo(
    game: GameName,
    *,
    options: Options,
    automa: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this one. By default, each.")
    ] = None,
    level: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The level to advise, from beginner to expert. By default casual."),
    ] = None,
    record: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT",
            help="Your own results, as in '3 of 10 at normal against the Fauns'. "
            "Repeat it, or put a semicolon between records.",
        ),
    ] = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write the plot: .png, .svg or .pdf.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find the Automa difficulty that gives you a fair game."""
    from wildlab.lab.solo import advising
    from wildlab.output.pictures import picture_path, save_picture

    file = None if plot is None else picture_path(plot)
    result = advising.solo.run(game, options=options, automa=automa, level=level, record=record or None)
    try:
        if file:
            save_picture(result.plot(), file)
    finally:
        print_result(result, as_json)
