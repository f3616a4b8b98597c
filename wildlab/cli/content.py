"""The verbs `rules`, `export`, `check` and `print`."""

from typing import TYPE_CHECKING, Annotated

import typer

from game_core.errors import printable
from wildlab.cli.common import (
    GameName,
    Json,
    command,
    print_json,
)
from wildlab.options import Options

if TYPE_CHECKING:
    from game_core.game import Setup


def _load(game: str, options: Options) -> "Setup":
    from game_core.game import as_setup

    setup = as_setup(game, dict(options.setup))
    options.announce(setup.notes)
    return setup


@command()
def rules(
    game: GameName,
    *,
    options: Options,
    as_json: Json = False,
) -> None:
    """List every rule, ruling and item, with its source."""
    from wildlab.output import terminal
    from wildlab.verbs import content

    setup = _load(game, options)
    frame = content.rules(setup)
    if as_json:
        print_json(frame.to_dict("records"))
    else:
        titles = {True: "", False: "Not in play with these settings"}
        parts = [(frame[frame["in_play"] == in_play], title) for in_play, title in titles.items()]
        tables = [terminal.entry_table(part, title) for part, title in parts if len(part)]
        terminal.show(*tables, terminal.text(setup.stand_in_notice, "yellow"))


@command()
def export(
    game: GameName,
    out: Annotated[str, typer.Option(metavar="DIR", help="The folder to write into.")],
    *,
    options: Options,
    as_json: Json = False,
) -> None:
    """Write the content out for editing."""
    from wildlab.verbs import content

    setup = _load(game, options)
    files = [str(path) for path in content.export(setup, out)]
    if as_json:
        print_json({"files": files, "stand_ins": bool(setup.stand_ins)})
    else:
        print(*(f"Wrote {printable(file)}" for file in files), setup.stand_in_notice, sep="\n")


@command()
def check(
    game: GameName,
    *,
    options: Options,
    as_json: Json = False,
) -> None:
    """Validate your content, and show how it was understood."""
    from wildlab.output import terminal
    from wildlab.verbs import content

    setup = _load(game, options)
    frame = content.check(setup)
    if as_json:
        items = frame.to_dict("records")
        print_json({"stand_ins": bool(setup.stand_ins), "notes": list(setup.notes), "items": items})
    else:
        verdict = f"No faults found in {len(frame)} items. {setup.stand_in_notice}"
        terminal.show(terminal.reading_table(frame), terminal.text(verdict))


@command()
def print_cards(
    game: GameName,
    *,
    options: Options,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="By default cards.pdf.")] = None,
    paper: Annotated[str, typer.Option(metavar="SIZE", help="a4 or letter.")] = "a4",
    changed_from: Annotated[
        str | None, typer.Option(metavar="DECK", help="Print only the cards that this earlier deck lacks.")
    ] = None,
    font: Annotated[str | None, typer.Option(metavar="FILE", help="A .ttf or .otf font to print in.")] = None,
    as_json: Json = False,
) -> None:
    """Make a PDF of poker-size cards, nine to a page."""
    from wildlab.verbs import sheets

    setup = _load(game, options)
    before = changed_from and sheets.earlier(setup, changed_from, options.setup.get("encoding"))
    written = sheets.print_cards(setup, out, paper=paper, changed_from=before, font=font)
    options.announce(written.notes)
    if as_json:
        print_json({"file": str(written.path), "notes": list(written.notes)})
    else:
        print(printable(written.message))
