"""The `wildlab` command. Heavy imports wait inside the verbs, so that help is quick."""

import io
import json
import sys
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

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's name, such as biowild.")]
Deck = Annotated[str | None, typer.Option("--deck", metavar="FILE", help="A BioWild deck, as CSV.")]
Content = Annotated[str | None, typer.Option("--content", metavar="DIR", help="A folder of content files.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting. May be repeated.")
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


def _options(settings: list[str] | None, **given: str | None) -> dict[str, Any]:
    options = {name: value for name, value in given.items() if value is not None}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {quoted(setting)}")
        options[name] = value
    return options


def _load(game: str, settings: list[str] | None, **given: str | None) -> "Setup":
    setup = load_game(game).setup(**_options(settings, **given))
    _print_notes(setup)
    return setup


def _print_notes(setup: "Setup") -> None:
    for note in setup.notes:
        print(f"Note: {printable(note)}", file=sys.stderr)


def _print_json(value: object) -> None:
    print(json.dumps(value, indent=1, allow_nan=False))


@app.command()
def simulate(
    game: GameName,
    games: Annotated[int, typer.Option(metavar="N", help="How many games to play.")] = 100_000,
    agents: Annotated[
        str, typer.Option(metavar="A,B", help="random or heuristic: one for each seat, or one for all.")
    ] = "heuristic",
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same result.")] = 0,
    threads: Annotated[int | None, typer.Option(metavar="T", help="By default, one for each core.")] = None,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Also save the result in this folder.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play many games, and give win rates by agent, seat and item."""
    from experiments import terminal
    from experiments.simulation import prepare

    options = _options(settings, deck=deck, content=content)
    run = prepare(game, options, games=games, agents=agents, seed=seed, threads=threads)
    _print_notes(run.setup)
    result = run.play(progress=True)
    # Printed first, so that a folder that is refused does not cost the result.
    if as_json:
        _print_json(result.to_dict())
    else:
        terminal.show(*terminal.simulation_tables(result))
    if out is not None:
        result.save(out)


@app.command()
def rules(
    game: GameName,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """List every rule, ruling and item, with its source."""
    from experiments import terminal

    setup = _load(game, settings, deck=deck, content=content)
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
    as_json: Json = False,
) -> None:
    """Write the content out for editing."""
    setup = _load(game, settings, deck=deck, content=content)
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
    as_json: Json = False,
) -> None:
    """Validate your content, and show how it was understood."""
    from experiments import terminal

    setup = _load(game, settings, deck=deck, content=content)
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
            stream.reconfigure(
                errors="backslashreplace"
            )  # A card's name may not fit the terminal's encoding.
    try:
        app(prog_name="wildlab")
    except InputError as error:
        for problem in error.problems:
            print(f"Error: {problem}", file=sys.stderr)
        sys.exit(2)
