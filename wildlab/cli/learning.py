"""The verbs `train` and `exploit`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from experiments.cli.common import (
    AGENT_NAMES,
    Content,
    Deck,
    GameName,
    Json,
    Settings,
    Threads,
    assignment,
    game_options,
    print_json,
    print_notes,
)
from game_core.errors import printable

Minutes = Annotated[float | None, typer.Option(metavar="M", help="Train for this long.  [default: 5]")]
Steps = Annotated[int | None, typer.Option(metavar="N", help="Or train for this many of its own choices.")]
Start = Annotated[str | None, typer.Option(metavar="POLICY", help="Go on from ppo or policy:DIR.")]
Recipe = Annotated[
    list[str] | None,
    typer.Option(
        "--ppo", metavar="NAME=VALUE", help="A setting of PPO, such as entropy=0.1. May be repeated."
    ),
]
Games = Annotated[int, typer.Option(metavar="N", help="The games of the final measurement.")]
Seed = Annotated[int, typer.Option(metavar="S", help="With --steps, the same seed gives the same policy.")]
Device = Annotated[str, typer.Option(metavar="NAME", help="Where torch learns: cpu, cuda, mps.")]


def _recipe(texts: list[str] | None) -> dict[str, str]:
    return dict(assignment("--ppo", text) for text in texts or ())


def _tell(note: str) -> None:
    print_notes([note])


@contextmanager
def _resumable(out: str | None) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if out is not None:
            print(
                f"Stopped. The same command goes on from the checkpoint in {printable(out)}.", file=sys.stderr
            )
        raise


def train(
    game: GameName,
    out: Annotated[str, typer.Option(metavar="DIR", help="The run's folder. The same command resumes it.")],
    minutes: Minutes = None,
    steps: Steps = None,
    opponent: Annotated[str, typer.Option(metavar="AGENT", help=f"self, {AGENT_NAMES}.")] = "self",
    start: Start = None,
    vary: Annotated[int, typer.Option(metavar="N", help="Move the content's numbers by up to N.")] = 0,
    recipe: Recipe = None,
    games: Games = 10_000,
    seed: Seed = 0,
    device: Device = "cpu",
    threads: Threads = None,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """Learn a policy with PPO, by self-play or against an opponent."""
    from experiments import terminal
    from experiments.course import plan_course
    from experiments.training import follow

    course = plan_course(
        game,
        game_options(settings, deck=deck, content=content),
        opponent=opponent,
        start=start,
        minutes=minutes,
        steps=steps,
        seed=seed,
        vary=vary,
        recipe=_recipe(recipe),
        games=games,
        device=device,
        threads=threads,
    )
    print_notes(course.notes)
    with _resumable(out):
        result = follow(course, out, progress=True, tell=_tell)
    if as_json:
        print_json(result.to_dict())
    else:
        terminal.show(*terminal.training_tables(result))


def exploit(
    game: GameName,
    agent: Annotated[str, typer.Option("--agent", "--agents", metavar="AGENT", help=f"{AGENT_NAMES}.")],
    method: Annotated[
        str, typer.Option(metavar="NAME", help="train, exact, or auto: train, and solve a small game too.")
    ] = "auto",
    minutes: Minutes = None,
    steps: Steps = None,
    start: Start = None,
    recipe: Recipe = None,
    games: Games = 10_000,
    seed: Seed = 0,
    device: Device = "cpu",
    threads: Threads = None,
    deck: Deck = None,
    content: Content = None,
    settings: Settings = None,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Keep the run here, to resume or play.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure how far an agent can be beaten."""
    from experiments import terminal
    from experiments.exploits import prepare_exploit

    options = game_options(settings, deck=deck, content=content)
    training: dict[str, Any] = {"minutes": minutes, "steps": steps, "start": start, "recipe": _recipe(recipe)}
    training |= {"games": games, "seed": seed, "device": device}
    attempt = prepare_exploit(game, options, agent, method, threads, training)
    print_notes(attempt.notes)
    with _resumable(out if attempt.course else None):
        result = attempt.make(out, progress=True, tell=_tell)
    if as_json:
        print_json(result.to_dict())
    else:
        terminal.show(*terminal.exploit_tables(result))
    if out is not None:
        result.save(out)
