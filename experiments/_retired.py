"""Released names that nothing in Wildlab uses. `game_core/compat/names.py` gives each its old place."""

from collections.abc import Callable
from typing import Annotated, Any, TypeAlias

import numpy as np
import typer

from game_core.game import Game, Setup
from game_core.jit import Array
from wildlab import Turn, load_game, simulate
from wildlab.cli.common import flag
from wildlab.lab.comparing import version_options
from wildlab.stats.intervals import Estimate

Deck = Annotated[str | None, typer.Option("--deck", metavar="FILE", help="A BioWild deck.")]
Games, Precision, Players, Seed = map(flag, ("games", "precision", "agents", "seed"))
Threads, Scheduler, RunFolder, Out = map(flag, ("threads", "scheduler", "out", "out"))


def source_of(version: Any) -> dict[str, Any]:
    return version_options(load_game("biowild"), version)


_STANCES = 2  # A card's "order" actions stand side by side, one for each Stance.

# Changes the heuristic's scores, games × actions, in place. A masked action's is minus infinity.
Handicap: TypeAlias = Callable[[Game, Array, np.random.Generator], None]


def tagged(game: Game, *tags: str) -> list[int]:
    return [number for number, action in enumerate(game.actions) if set(tags) & set(action.tags)]


def unchanged(game: Game, scores: Array, random: np.random.Generator) -> None:
    """The control."""


def random_order(game: Game, scores: Array, random: np.random.Generator) -> None:
    """Any card, in the Stance that the heuristic likes better."""
    order = tagged(game, "order")
    cards = scores[:, order].reshape(len(scores), -1, _STANCES)
    best = np.isfinite(cards) & (cards == cards.max(axis=2, keepdims=True))
    scores[:, order] = np.where(best, random.random(cards.shape), -np.inf).reshape(len(scores), -1)


def random_stances(game: Game, scores: Array, random: np.random.Generator) -> None:
    """The heuristic's card in either Stance, and then kept or changed by a coin."""
    order, stance = tagged(game, "order"), tagged(game, "keep stance", "change stance")
    cards = scores[:, order].reshape(len(scores), -1, _STANCES)
    swapped = np.where(random.random((len(scores), 1, 1)) < 0.5, cards, cards[:, :, ::-1])
    scores[:, order] = swapped.reshape(len(scores), -1)
    coins = random.random((len(scores), len(stance)))
    scores[:, stance] = np.where(np.isfinite(scores[:, stance]), coins, -np.inf)


def never_sacrifice(game: Game, scores: Array, random: np.random.Generator) -> None:
    scores[:, tagged(game, "sacrifice")] = -np.inf


HANDICAPS: tuple[Handicap, ...] = (unchanged, random_order, random_stances, never_sacrifice)


def handicapped(setup: Setup, handicap: Handicap, games: int, seed: int = 0) -> Estimate:
    """A handicap as an ordinary agent against the heuristic. The study itself uses `restricted_rate`."""
    random = np.random.default_rng(seed)

    def act(turn: Turn) -> Any:
        scores = turn.imagine().advise() + random.random(turn.masks.shape, np.float32)
        handicap(setup.game, scores, random)
        return scores.argmax(axis=1)

    players = simulate(setup, agents=[act, "heuristic"], games=games, seed=seed).players
    return Estimate(*players.loc[0, ["win_rate", "ci_low", "ci_high"]])
