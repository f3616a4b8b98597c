"""How a command gets the options that verbs share, and how it prints."""

import functools
import inspect
import json
import sys
from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer

from game_core.errors import InputError, printable, quoted
from wildlab.options import FIELDS, REQUIRED, TAKEN, Options, spliced

GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="A game's name, such as biowild, dei or fateforge.")
]
Content = Annotated[str | None, typer.Option("--content", metavar="DIR", help="A folder of content files.")]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="That of your text files, such as cp1251. By default it is detected.",
    ),
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting. May be repeated.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]


def flag(name: str, text: str | None = None) -> Any:
    """A shared option as typer's annotation, with its own help or with `text`."""
    about = FIELDS[name].metadata
    option = typer.Option(f"--{name}".replace("_", "-"), metavar=about["metavar"], help=text or about["help"])
    kind = about["kind"] | None
    return Annotated[kind, option]


def command(**texts: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command its verb's shared options, content and settings. `texts` replace the help of some."""

    def decorate(body: Callable[..., None]) -> Callable[..., None]:
        taken = TAKEN.get(body.__name__, {})
        kinds = {name: flag(name, texts.get(name)) for name in taken} | {
            "content": Content,
            "encoding": Encoding,
            "settings": Settings,
        }
        keyword = inspect.Parameter.KEYWORD_ONLY
        shared = [inspect.Parameter(n, keyword, default=taken.get(n), annotation=k) for n, k in kinds.items()]
        signature = spliced(body, shared)

        @functools.wraps(body)
        def run(
            *args: Any,
            content: str | None = None,
            encoding: str | None = None,
            settings: list[str] | None = None,
            **given: Any,
        ) -> None:
            chosen = {
                name: given.pop(name) if v is REQUIRED else given.pop(name, v) for name, v in taken.items()
            }
            files = {name: given.pop(name) for name in list(given) if name not in signature.parameters}
            setup = game_options(settings, content=content, encoding=encoding, **files)
            body(*args, **given, options=Options(**chosen, progress=True, setup=setup, note=_noter()))

        vars(run)["__signature__"] = signature
        run.__annotations__ = {name: parameter.annotation for name, parameter in signature.parameters.items()}
        return run

    return decorate


def _noter() -> Callable[[str], None]:
    """It prints each note once."""
    return functools.cache(print_note)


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


def print_result(result: Any, as_json: bool) -> None:
    from wildlab.output import terminal

    if as_json:
        print_json(result.to_dict())
    else:
        terminal.show(*result.tables())
