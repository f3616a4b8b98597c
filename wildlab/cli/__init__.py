"""The `wildlab` command. Heavy imports wait inside the verbs, so that help is quick."""

import atexit
import gc
import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from game_core.errors import InputError, printable
from wildlab.cli import content, lab, learning, playing, watching
from wildlab.cli.verb import GameCommand

_OBJECTS_A_COLLECTION = 10_000  # With Python's 700, collecting takes a tenth of the start.

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _verb in (
    playing.simulate,
    content.rules,
    content.export,
    content.check,
    learning.train,
    playing.tournament,
    learning.exploit,
    learning.benchmark,
    learning.dataset,
    lab.balance,
    lab.explain,
    lab.compare,
    lab.tune,
    playing.solo,
    watching.play,
):
    app.command(cls=GameCommand)(_verb)
app.command("print", cls=GameCommand)(content.print_cards)
app.command()(watching.replay)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"wildlab {version('wildlab')}")
        raise typer.Exit


@app.callback()
def _about(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Simulate tabletop games and measure their balance. The shipped content is stand-ins."""


def main() -> None:
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)  # The last collection would only delay the exit.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A card's name may not fit the terminal's encoding.
            stream.reconfigure(errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    try:
        app(prog_name="wildlab")
    except InputError as error:
        for problem in error.problems:
            print(f"Error: {problem}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        if error.filename is None:
            raise
        # A path that cannot even be looked at: too long, or in a folder that is barred.
        print(f"Error: {printable(str(error.filename))}: {error.strerror}", file=sys.stderr)
        sys.exit(2)
