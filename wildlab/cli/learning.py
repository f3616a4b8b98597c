"""The verbs `train` and `exploit`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any

import typer

from game_core.errors import printable
from wildlab.cli.common import (
    GameName,
    Json,
    assignment,
    command,
    print_result,
)
from wildlab.options import AGENT_NAMES, Options

Minutes = Annotated[float | None, typer.Option(metavar="M", help="Train for this long.  [default: 5]")]
Steps = Annotated[int | None, typer.Option(metavar="N", help="Or train for this many of its own choices.")]
Start = Annotated[str | None, typer.Option(metavar="POLICY", help="Go on from ppo or policy:DIR.")]
Config = Annotated[
    list[str] | None,
    typer.Option(
        "--ppo", metavar="NAME=VALUE", help="A setting of PPO, such as entropy=0.1. May be repeated."
    ),
]
Device = Annotated[str, typer.Option(metavar="NAME", help="Where torch learns: cpu, cuda, mps.")]
_GAMES = "The games of the final measurement."
_SEED = "With --steps, the same seed gives the same policy."


def _config(texts: list[str] | None) -> dict[str, str]:
    return dict(assignment("--ppo", text) for text in texts or ())


@contextmanager
def _resumable(out: object) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if out is not None:
            folder = printable(str(out))
            print(f"Stopped. The same command goes on from the checkpoint in {folder}.", file=sys.stderr)
        raise


@command(out="The run's folder. The same command resumes it.", games=_GAMES, seed=_SEED)
def train(
    game: GameName,
    *,
    options: Options,
    minutes: Minutes = None,
    steps: Steps = None,
    opponent: Annotated[str, typer.Option(metavar="AGENT", help=f"self, {AGENT_NAMES}.")] = "self",
    start: Start = None,
    vary: Annotated[int, typer.Option(metavar="N", help="Move the content's numbers by up to N.")] = 0,
    config: Config = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Learn a policy with PPO, by self-play or against an opponent."""
    from wildlab.verbs import training

    own: dict[str, Any] = {"minutes": minutes, "steps": steps, "start": start, "config": _config(config)}
    with _resumable(options.out):
        result = training.train.run(game, options=options, opponent=opponent, vary=vary, device=device, **own)
    print_result(result, as_json)


@command(out="Keep the run here, to resume or play.", games=_GAMES, seed=_SEED)
def exploit(
    game: GameName,
    *,
    options: Options,
    agent: Annotated[str, typer.Option("--agent", "--agents", metavar="AGENT", help=f"{AGENT_NAMES}.")],
    method: Annotated[
        str, typer.Option(metavar="NAME", help="train, exact, or auto: train, and solve a small game too.")
    ] = "auto",
    minutes: Minutes = None,
    steps: Steps = None,
    start: Start = None,
    config: Config = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Measure how far an agent can be beaten."""
    from wildlab.verbs import exploits

    own: dict[str, Any] = {"minutes": minutes, "steps": steps, "start": start, "config": _config(config)}
    shown = replace(options, on_result=lambda result: print_result(result, as_json))
    with _resumable(None if method == "exact" else options.out):
        exploits.exploit.run(game, agent, options=shown, method=method, device=device, **own)
