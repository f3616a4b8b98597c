"""The `wildlab` command. Heavy imports wait inside the verbs, so that help is quick."""

import io
import json
import sys
from collections.abc import Iterable
from importlib.metadata import version
from typing import TYPE_CHECKING, Annotated, Any

import typer

import experiments
from game_core.errors import InputError, printable, quoted
from game_core.registry import load_game

if TYPE_CHECKING:
    from game_core.game import Setup

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's name: biowild, dei.")]
Deck = Annotated[str | None, typer.Option("--deck", metavar="FILE", help="A BioWild deck, as CSV.")]
Content = Annotated[str | None, typer.Option("--content", metavar="DIR", help="A folder of content files.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting. May be repeated.")
]
Modules = Annotated[str | None, typer.Option(metavar="A,B", help="D.E.I.: modules, such as weather.")]
Difficulty = Annotated[
    str | None, typer.Option(metavar="LEVEL", help="D.E.I.: the Automas' decks: easy, normal or hard.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]


def _print_version(asked: bool) -> None:
    if asked:
        print(f"wildlab {version('wildlab')}")
        raise typer.Exit


@app.callback()
def _about(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Simulate tabletop games and measure their balance. The shipped content is stand-ins."""


def _assignment(option: str, text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{option} takes NAME=VALUE, not {quoted(text)}")
    return name.strip(), value


def _options(settings: list[str] | None, **given: str | None) -> dict[str, Any]:
    options = {name: value for name, value in given.items() if value is not None}
    assigned = dict(_assignment("--set", text) for text in settings or ())
    if twice := [name for name in options if name in assigned]:
        raise InputError(*(f"--{name} and --set {name} are one setting. Remove one" for name in twice))
    return options | assigned


def _load(game: str, settings: list[str] | None, **given: str | None) -> "Setup":
    setup = load_game(game).setup(**_options(settings, **given))
    _print_notes(setup.notes)
    return setup


def _print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {printable(note)}", file=sys.stderr)


def _print_json(value: object) -> None:
    print(json.dumps(value, indent=1, allow_nan=False))


@app.command()
def simulate(
    game: GameName,
    games: Annotated[int, typer.Option(metavar="N", help="How many games to play.")] = 100_000,
    agents: Annotated[
        str,
        typer.Option(
            metavar="A,B", help="random, heuristic or automa:NAME: one for each seat, or one for all."
        ),
    ] = "heuristic",
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same result.")] = 0,
    threads: Annotated[int | None, typer.Option(metavar="T", help="By default, one for each core.")] = None,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    factions: Annotated[str | None, typer.Option(metavar="A,B", help="D.E.I.: factions, or random.")] = None,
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
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Also save the result in this folder.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play many games, and give win rates by agent, seat and item."""
    from experiments import terminal
    from experiments.progress import progress_bar
    from experiments.simulation import prepare

    named = {"factions": factions, "modules": modules, "difficulty": difficulty}
    options = _options(settings, deck=deck, content=content, **named)
    common: dict[str, Any] = {"games": games, "agents": agents, "seed": seed, "threads": threads}
    if sweeps:
        _sweep(game, sweeps, common, options, out, as_json)
        return
    run = prepare(game, options, **common)
    _print_notes(run.setup.notes)
    with progress_bar(run.games, shown=True) as advance:
        result = run.play(advance)
    # Printed first, so that a folder that is refused does not cost the result.
    if as_json:
        _print_json(result.to_dict())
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
    for name, values in (_assignment("--sweep", text) for text in sweeps):
        if name in grid:
            raise InputError(f"{quoted(name)} is swept twice. Give all its values at once")
        grid[name] = [value.strip() for value in values.split("|" if "|" in values else ",")]
    frame = experiments.sweep(game, grid, progress=True, **common, **options)
    _print_notes(frame.attrs["notes"])
    if as_json:
        _print_json(sweep_summary(frame))
    else:
        terminal.show(terminal.sweep_table(frame), terminal.text(frame.attrs["notice"], "yellow"))
    if out is not None:
        save_sweep(frame, out)


@app.command()
def rules(
    game: GameName,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    modules: Modules = None,
    difficulty: Difficulty = None,
    as_json: Json = False,
) -> None:
    """List every rule, ruling and item, with its source."""
    from experiments import terminal

    setup = _load(game, settings, deck=deck, content=content, modules=modules, difficulty=difficulty)
    frame = experiments.rules(setup)
    if as_json:
        _print_json(frame.to_dict("records"))
    else:
        terminal.show(terminal.entry_table(frame), terminal.text(setup.stand_in_notice, "yellow"))


@app.command()
def export(
    game: GameName,
    out: Annotated[str, typer.Option(metavar="DIR", help="The folder to write into.")],
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    modules: Modules = None,
    difficulty: Difficulty = None,
    as_json: Json = False,
) -> None:
    """Write the content out for editing."""
    setup = _load(game, settings, deck=deck, content=content, modules=modules, difficulty=difficulty)
    files = [str(path) for path in experiments.export(setup, out)]
    if as_json:
        _print_json({"files": files, "stand_ins": bool(setup.stand_ins)})
    else:
        print(*(f"Wrote {printable(file)}" for file in files), setup.stand_in_notice, sep="\n")


@app.command()
def check(
    game: GameName,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    modules: Modules = None,
    difficulty: Difficulty = None,
    as_json: Json = False,
) -> None:
    """Validate your content, and show how it was understood."""
    from experiments import terminal

    setup = _load(game, settings, deck=deck, content=content, modules=modules, difficulty=difficulty)
    frame = experiments.check(setup)
    if as_json:
        items = frame.to_dict("records")
        _print_json({"stand_ins": bool(setup.stand_ins), "notes": list(setup.notes), "items": items})
    else:
        verdict = f"No faults found in {len(frame)} items. {setup.stand_in_notice}"
        terminal.show(terminal.entry_table(frame), terminal.text(verdict))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A card's name may not fit the terminal's encoding.
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="wildlab")
    except InputError as error:
        for problem in error.problems:
            print(f"Error: {problem}", file=sys.stderr)
        sys.exit(2)
