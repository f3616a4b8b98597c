"""The verbs `rules`, `export` and `check`."""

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
