"""The verbs `simulate` and `tournament`."""

from typing import Annotated, Any

import typer

from experiments.cli.common import (
    AGENT_NAMES,
    Content,
    Deck,
    GameName,
    Json,
    Out,
    Players,
    Precision,
    RunFolder,
    Scheduler,
    Seed,
    Settings,
    Threads,
    assignment,
    game_options,
    print_json,
    print_note,
    print_notes,
)
from game_core.errors import InputError, quoted


def simulate(
    game: GameName,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="How many games to play. By default 100,000.")
    ] = None,
    precision: Precision = None,
    agents: Players = "heuristic",
    seed: Seed = 0,
    threads: Threads = None,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    sweeps: Annotated[
        list[str] | None,
        typer.Option(
            "--sweep",
            metavar="NAME=A,B",
            help="Play N games for each value of a setting, or of agents. Repeat it for a grid. "
            "Separate values that have commas with |.",
        ),
    ] = None,
    out: RunFolder = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Play many games, and give win rates by agent, seat and item."""
    from experiments import terminal
    from experiments.runs import Venue, prepare
    from experiments.simulation import simulation
    from experiments.sweeps import sweep_summary, swept

    options = game_options(settings, deck=deck, content=content)
    common: dict[str, Any] = {"agents": agents, "seed": seed, "threads": threads}
    common |= {"games": games, "precision": precision}
    venue = Venue(out, scheduler, progress=True, note=print_note)
    if sweeps:
        frame = swept(game, _grid(sweeps), options, common, venue)
        print_notes(frame.attrs["notes"])
        if as_json:
            print_json(sweep_summary(frame))
        else:
            terminal.show(terminal.sweep_table(frame), terminal.text(frame.attrs["notice"], "yellow"))
        return
    run = prepare(game, options, **common)
    print_notes(run.notes)
    result = simulation(run, venue)
    if as_json:
        print_json(result.to_dict())
    else:
        terminal.show(*terminal.simulation_tables(result))


def _grid(sweeps: list[str]) -> dict[str, list[str]]:
    grid = {}
    for name, values in (assignment("--sweep", text) for text in sweeps):
        if name in grid:
            raise InputError(f"{quoted(name)} is swept twice. Give all its values at once")
        grid[name] = [value.strip() for value in values.split("|" if "|" in values else ",")]
    return grid


def tournament(
    game: GameName,
    agents: Annotated[str, typer.Option(metavar="A,B,C", help=f"Two or more of: {AGENT_NAMES}.")],
    games: Annotated[int, typer.Option(metavar="N", help="How many games each pair plays.")] = 10_000,
    seed: Seed = 0,
    threads: Threads = None,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Play every agent against every other, and rank them."""
    from experiments import terminal
    from experiments.progress import progress_bar
    from experiments.tournaments import prepare_tournament

    options = game_options(settings, deck=deck, content=content)
    run = prepare_tournament(game, options, games=games, agents=agents, seed=seed, threads=threads)
    print_notes(run.notes)
    with progress_bar(shown=True) as advance:
        result = run.play(lambda done: advance(done, run.total_games))
    if as_json:
        print_json(result.to_dict())
    else:
        terminal.show(*result.tables())
    if out is not None:
        result.save(out)
