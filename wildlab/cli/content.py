"""The verbs `rules`, `export` and `check`."""

from typing import TYPE_CHECKING, Annotated

import typer

import experiments
from experiments.cli.common import (
    Content,
    Deck,
    GameName,
    Json,
    Settings,
    game_options,
    print_json,
    print_notes,
)
from game_core.errors import printable
from game_core.registry import load_game

if TYPE_CHECKING:
    from game_core.game import Setup


def _load(game: str, settings: list[str] | None, **given: str | None) -> "Setup":
    setup = load_game(game).setup(**game_options(settings, **given))
    print_notes(setup.notes)
    return setup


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
        print_json(frame.to_dict("records"))
    else:
        titles = {True: "", False: "Not in play with these settings"}
        parts = [(frame[frame["in_play"] == in_play], title) for in_play, title in titles.items()]
        tables = [terminal.entry_table(part, title) for part, title in parts if len(part)]
        terminal.show(*tables, terminal.text(setup.stand_in_notice, "yellow"))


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
        print_json({"files": files, "stand_ins": bool(setup.stand_ins)})
    else:
        print(*(f"Wrote {printable(file)}" for file in files), setup.stand_in_notice, sep="\n")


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
        print_json({"stand_ins": bool(setup.stand_ins), "notes": list(setup.notes), "items": items})
    else:
        verdict = f"No faults found in {len(frame)} items. {setup.stand_in_notice}"
        terminal.show(terminal.entry_table(frame), terminal.text(verdict))
