"""Do order, Stance, Sacrifice and Speed matter in BioWild? Run `python -m experiments.biowild_study`."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from experiments.simulation import simulate
from experiments.statistics import Estimate, student
from game_core import Batch, load_game
from game_core.game import Game, Setup
from game_core.jit import Array

GAMES = 40_000
GAMES_FOR_A_CARD = 100_000
EXTRA_SPEED = 3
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
    """The win rate of the heuristic with a handicap against the whole one, on each deal from both seats."""
    random, deals = np.random.default_rng(seed), games // setup.seats
    shares = np.zeros(deals)
    for seat in range(setup.seats):
        batch, returns = Batch(setup, deals, seed=seed, illegal="raise"), np.zeros(deals)
        while not batch.finished.all():
            scores = batch.advise()
            scores += random.random(scores.shape, np.float32)  # As the compiled agent mixes near-ties.
            moves = batch.to_move == seat
            if moves.any():
                own = scores[moves]
                handicap(setup.game, own, random)
                scores[moves] = own
            returns += batch.step(scores.argmax(axis=1))[:, seat]
        shares += (returns + 1) / 2 / setup.seats
    rate, reach = float(shares.mean()), student(deals - 1) * float(shares.std(ddof=1)) / math.sqrt(deals)
    return Estimate(rate, rate - reach, rate + reach)


def faster(setup: Setup, card: str) -> Setup:
    speeds = [n for n in setup.numbers() if n.item == card and n.field.startswith("speed")]
    return setup.with_numbers({(card, speed.field): speed.value + EXTRA_SPEED for speed in speeds})


def holders(setup: Setup, games: int) -> dict[str, Estimate]:
    items = simulate(setup, games=games).items[["name", "win_rate", "ci_low", "ci_high"]]
    return {name: Estimate(*rate) for name, *rate in items.itertuples(index=False)}


def shown(rate: Estimate) -> str:
    return f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})"


def main() -> None:
    setup = load_game("biowild").setup()
    print(f"Win rate against the whole heuristic, {GAMES:,} games each")
    for handicap in HANDICAPS:
        print(f"  {handicap.__name__.replace('_', ' '):16} {shown(handicapped(setup, handicap, GAMES))}")
    print(f"A holder's win rate without and with {EXTRA_SPEED:+d} Speed, {GAMES_FOR_A_CARD:,} games each")
    for card, before in holders(setup, GAMES_FOR_A_CARD).items():
        print(f"  {card:16} {shown(before)}  {shown(holders(faster(setup, card), GAMES_FOR_A_CARD)[card])}")
    print(setup.stand_in_notice)


if __name__ == "__main__":
    main()
