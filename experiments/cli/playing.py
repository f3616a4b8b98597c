"""The verbs `simulate` and `tournament`."""

from typing import Annotated, Any

import typer

import experiments
from experiments.cli.common import (
    AGENT_NAMES,
    Content,
    Deck,
    Difficulty,
    Factions,
    GameName,
    Json,
    Modules,
    Out,
    Seed,
    Settings,
    Threads,
    assignment,
    game_options,
    print_json,
    print_notes,
)
from game_core.errors import InputError, quoted


def simulate(
    game: GameName,
    games: Annotated[int, typer.Option(metavar="N", help="How many games to play.")] = 100_000,
    agents: Annotated[
        str, typer.Option(metavar="A,B", help=f"One for each seat, or one for all: {AGENT_NAMES}.")
    ] = "heuristic",
    seed: Seed = 0,
    threads: Threads = None,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    factions: Factions = None,
    modules: Modules = None,
    difficulty: Difficulty = None,
    sweeps: Annotated[
        list[str] | None,
        typer.Option(
            "--sweep",
            metavar="NAME=A,B",
            help="Play N games for each value of a setting, or of agents. Repeat it for a grid. "
            "Separate values that have commas with |.",
        ),
    ] = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Play many games, and give win rates by agent, seat and item."""
    from experiments import terminal
    from experiments.progress import progress_bar
    from experiments.simulation import prepare

    named = {"factions": factions, "modules": modules, "difficulty": difficulty}
    options = game_options(settings, deck=deck, content=content, **named)
    common: dict[str, Any] = {"games": games, "agents": agents, "seed": seed, "threads": threads}
    if sweeps:
        _sweep(game, sweeps, common, options, out, as_json)
        return
    run = prepare(game, options, **common)
    print_notes(run.notes)
    with progress_bar(run.games, shown=True) as advance:
        result = run.play(advance)
    # Printed first, so that a folder that is refused does not cost the result.
    if as_json:
        print_json(result.to_dict())
    else:
        terminal.show(*terminal.simulation_tables(result))
    if out is not None:
        result.save(out)


def _sweep(
    game: str,
    sweeps: list[str],
    common: dict[str, Any],
    options: dict[str, Any],
    out: str | None,
    as_json: bool,
) -> None:
    from experiments import terminal
    from experiments.sweeps import save_sweep, sweep_summary

    if clashes := sorted(options.keys() & {*common, "game", "grid", "progress"}):
        raise InputError(f"{clashes[0]} is not a setting of a game")
    grid = {}
    for name, values in (assignment("--sweep", text) for text in sweeps):
        if name in grid:
            raise InputError(f"{quoted(name)} is swept twice. Give all its values at once")
        grid[name] = [value.strip() for value in values.split("|" if "|" in values else ",")]
    frame = experiments.sweep(game, grid, progress=True, **common, **options)
    print_notes(frame.attrs["notes"])
    if as_json:
        print_json(sweep_summary(frame))
    else:
        terminal.show(terminal.sweep_table(frame), terminal.text(frame.attrs["notice"], "yellow"))
    if out is not None:
        save_sweep(frame, out)


def tournament(
    game: GameName,
    agents: Annotated[str, typer.Option(metavar="A,B,C", help=f"Two or more of: {AGENT_NAMES}.")],
    games: Annotated[int, typer.Option(metavar="N", help="How many games each pair plays.")] = 10_000,
    seed: Seed = 0,
    threads: Threads = None,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    factions: Factions = None,
    modules: Modules = None,
    difficulty: Difficulty = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Play every agent against every other, and rank them."""
    from experiments import terminal
    from experiments.progress import progress_bar
    from experiments.tournaments import prepare_tournament

    named = {"factions": factions, "modules": modules, "difficulty": difficulty}
    options = game_options(settings, deck=deck, content=content, **named)
    run = prepare_tournament(game, options, games=games, agents=agents, seed=seed, threads=threads)
    print_notes(run.notes)
    with progress_bar(run.total_games, shown=True) as advance:
        result = run.play(advance)
    if as_json:
        print_json(result.to_dict())
    else:
        terminal.show(*result.tables())
    if out is not None:
        result.save(out)
