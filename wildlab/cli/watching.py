"""The verbs `play` and `replay`."""

import os
from typing import Annotated

import typer

from game_core.errors import InputError, printable
from game_core.registry import game_names
from wildlab.cli.common import (
    GameName,
    Json,
    assignment,
    command,
    print_notes,
)
from wildlab.options import AGENT_NAMES, Options


@command()
def play(
    game: GameName,
    *,
    options: Options,
    agents: Annotated[
        str | None,
        typer.Option(
            "--agents",
            "--opponent",
            metavar="A,B",
            help=f"The other players, or all with 'human' for each person: {AGENT_NAMES}. "
            "By default the heuristic; in a co-operative game, you have every seat.",
        ),
    ] = None,
    seat: Annotated[
        int | None, typer.Option(metavar="S", help="Your seat, from 0. By default it is drawn.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Fixes the deal. By default a new one.")
    ] = None,
    save: Annotated[str | None, typer.Option(metavar="FILE", help="Where the game is saved.")] = None,
    resume: Annotated[str | None, typer.Option(metavar="FILE", help="Go on with a saved game.")] = None,
) -> None:
    """Play against agents or Automas, with undo, hints, and save and resume."""
    from wildlab.replays import prompt

    prompt.play(game, agents=agents, seat=seat, seed=seed, save=save, resume=resume, **options.setup)


def replay(
    what: Annotated[
        list[str],
        typer.Argument(
            metavar="[GAME] FILE | RUN NUMBER", help="A replay file; or a run's folder and a game's number."
        ),
    ],
    at: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE", help="A comparison's version, or a point of a sweep. May be repeated."
        ),
    ] = None,
    seat: Annotated[int | None, typer.Option(metavar="S", help="Show only what this seat saw.")] = None,
    agents: Annotated[
        str | None, typer.Option(metavar="A,B", help="The run's agents, if they have moved.")
    ] = None,
    out: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            help="Write a page (.html), a replay file (.json) or the text (.txt). May be repeated.",
        ),
    ] = None,
    mistakes: Annotated[
        bool | None,
        typer.Option(
            "--mistakes/--no-mistakes",
            help="Mark the seat's three costliest choices, by the expert's estimate. "
            "By default, in a person's finished game, if the expert can.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Tell a recorded game, or make a page to step through it."""
    from wildlab.replays import recall
    from wildlab.replays.coach import can_coach
    from wildlab.replays.record import HUMAN

    named = (
        what[0].casefold()
        if len(what) > 1 and what[0].casefold() in game_names() and not what[1].isdecimal()
        else ""
    )
    source, *rest = what[bool(named) :]
    if len(rest) > 1 or not all(text.isascii() and text.isdecimal() and len(text) < 19 for text in rest):
        raise InputError("replay takes a file, or a run's folder and a game's number, as in: replay run 17")
    labels = dict(assignment("--at", text) for text in at or ())
    found = recall.replay(source, *map(int, rest), at=labels, agents=agents)
    if named not in ("", found.setup.game.name):
        raise InputError(f"{source} is of {found.setup.game.title}, not of {named}")
    reviewed = found.result and HUMAN in found.players and can_coach(found.setup.game) and not as_json
    if mistakes or (mistakes is None and reviewed):
        found.mistakes(seat)
    written = [f"Wrote {printable(os.fspath(found.save(file, seat)))}" for file in out or ()]
    if written or as_json:
        print_notes(found.notes)
    print(found.to_json(seat).rstrip() if as_json else "\n".join(written) or found.text(seat))
