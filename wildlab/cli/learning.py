"""The verbs for those who train agents."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any

import typer

from game_core.errors import InputError, printable, quoted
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
Layout = Annotated[
    str | None, typer.Option(metavar="NAME", help="v0, or BioWild's v1.  [default: v0; with --decks, v1]")
]
Decks = Annotated[
    str | None,
    typer.Option("--decks", metavar="DECKS", help="Generated decks: train, test, or such as 1000-1099."),
]
Opponents = Annotated[
    list[str] | None,
    typer.Option(
        metavar="AGENT",
        help=f"self (the default), {AGENT_NAMES}. Repeat it for a pool, as AGENT or AGENT@WEIGHT.",
    ),
]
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
    opponent: Opponents = None,
    start: Start = None,
    vary: Annotated[int, typer.Option(metavar="N", help="Move the content's numbers by up to N.")] = 0,
    config: Config = None,
    device: Device = "cpu",
    layout: Layout = None,
    decks: Decks = None,
    network: Annotated[
        str | None, typer.Option(metavar="MODULE:OBJECT", help="A torch network of your own.")
    ] = None,
    seeds: Annotated[
        str | None, typer.Option(metavar="S,S", help="In place of --seed: a run for each.")
    ] = None,
    snapshots: Annotated[int, typer.Option(metavar="N", help="Keep so many versions, to play later.")] = 4,
    extend: Annotated[
        bool, typer.Option("--extend", help="Take the run in --out on to this budget.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Learn a policy with PPO, by self-play or against an opponent."""
    from wildlab.verbs import training

    own: dict[str, Any] = {"minutes": minutes, "steps": steps, "start": start, "config": _config(config)}
    own |= {"layout": layout, "decks": decks, "network": network, "snapshots": snapshots, "extend": extend}
    if seeds is not None:
        if options.seed or not all(part.strip().isdecimal() for part in seeds.split(",")):
            raise InputError(
                f"--seeds takes whole numbers such as 0,1,2, in place of --seed, not {quoted(seeds)}"
            )
        options = replace(options, seed=[int(part) for part in seeds.split(",")])  # type: ignore[arg-type]
    with _resumable(options.out):
        result = training.train.run(
            game, options=options, opponent=opponent or "self", vary=vary, device=device, **own
        )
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


@command(
    agents=f"The agent; or several, as one method's training seeds: {AGENT_NAMES}.",
    games="On each deck, against each opponent.  [default: 200]",
    out="Save the result in this folder.",
)
def benchmark(
    game: GameName,
    *,
    options: Options,
    decks: Decks = None,
    opponents: Annotated[
        str | None, typer.Option(metavar="A,B", help="By default, all the baselines.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score an agent on decks that it never saw."""
    from wildlab.verbs import benchmarks

    shown = replace(options, on_result=lambda result: print_result(result, as_json))
    benchmarks.benchmark.run(game, options=shown, decks=decks, opponents=opponents)


@command(out="The file to write, not a folder. It ends in .npz.")
def dataset(
    game: GameName,
    *,
    options: Options,
    layout: Layout = None,
    decks: Decks = None,
    reward: Annotated[
        str, typer.Option(metavar="NAME", help="What the returns add up: result or points.")
    ] = "result",
    as_json: Json = False,
) -> None:
    """Export agents' games as arrays."""
    from wildlab.verbs import datasets

    if options.out is None:
        raise InputError("dataset needs --out, the file to write")
    print_result(
        datasets.dataset.run(game, options=options, layout=layout, decks=decks, reward=reward), as_json
    )
