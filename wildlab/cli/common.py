"""The options that verbs share, and how they print."""

import json
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from game_core.errors import InputError, printable, quoted

AGENT_NAMES = "random, heuristic, mcts:N, ppo, policy:DIR, automa:NAME or module:object"

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's name: biowild, dei, fateforge.")]
Deck = Annotated[
    str | None,
    typer.Option("--deck", metavar="FILE", help="A BioWild deck, as CSV or xlsx; or tuned, four, six."),
]
Content = Annotated[str | None, typer.Option("--content", metavar="DIR", help="A folder of content files.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting. May be repeated.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]
Seed = Annotated[int, typer.Option(metavar="S", help="The same seed gives the same result.")]
Threads = Annotated[int | None, typer.Option(metavar="T", help="By default, one for each core.")]
Players = Annotated[
    str, typer.Option("--agents", metavar="A,B", help=f"One for each seat, or one for all: {AGENT_NAMES}.")
]
Precision = Annotated[
    str | None,
    typer.Option(metavar="P", help="In place of --games: play until rates are known to ±P, such as 0.002."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]
RunFolder = Annotated[
    str | None, typer.Option("--out", metavar="DIR", help="Keep the run in this folder, or resume it there.")
]
Out = Annotated[str | None, typer.Option(metavar="DIR", help="Also save the result in this folder.")]


def assignment(option: str, text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{option} takes NAME=VALUE, not {quoted(text)}")
    return name.strip(), value


def game_options(settings: list[str] | None, **given: str | None) -> dict[str, Any]:
    options = {name: value for name, value in given.items() if value is not None}
    assigned = dict(assignment("--set", text) for text in settings or ())
    if twice := [name for name in options if name in assigned]:
        raise InputError(*(f"--{name} and --set {name} are one setting. Remove one" for name in twice))
    return options | assigned


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {printable(note)}", file=sys.stderr)


def print_note(note: str) -> None:
    print_notes([note])


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1, allow_nan=False))
