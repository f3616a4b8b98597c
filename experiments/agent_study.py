"""How does `ppo` fare on edited decks, and how does exploitability fall in training?

Run `python -m experiments.agent_study`. docs/reference/results.md has the figures.
"""

import tempfile
import warnings
from collections.abc import Iterator

import numpy as np

from game_core.game import Setup
from wildlab import exploit, load_game, simulate, train
from wildlab.stats.intervals import Estimate, student

DECKS = 20
GAMES_A_DECK = 2000
SPREADS = (1, 2, 3)
STEPS = (1, 1_000_000, 3_000_000)


def on_edited_decks(setup: Setup, spread: int, decks: int, games: int) -> tuple[Estimate, float]:
    """`ppo` against the heuristic with every stat moved: the mean over decks, and the worst deck's rate."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # That the content is another.
        results = [
            simulate(setup.varied(seed, spread), games=games, agents="ppo,heuristic", seed=seed)
            for seed in range(decks)
        ]
    rates = np.array([result.players["win_rate"][0] for result in results])
    mean, half_width = rates.mean(), student(decks - 1) * rates.std(ddof=1) / decks**0.5
    return Estimate(mean, mean - half_width, mean + half_width), rates.min()


def exploitabilities(setup: Setup, budgets: tuple[int, ...]) -> Iterator[tuple[int, float]]:
    """For each budget, a self-play run of its own: its steps, and its exact exploitability."""
    for steps in budgets:
        with tempfile.TemporaryDirectory() as folder:
            run = train(setup, out=folder, steps=steps, games=2)
        exact = exploit(setup, run.policy, method="exact").exact
        assert exact is not None
        yield run.steps, exact.exploitability


def main() -> None:
    game = load_game("biowild")
    print(f"ppo against the heuristic on {DECKS} edited decks, {GAMES_A_DECK:,} games each")
    for spread in SPREADS:
        rate, worst = on_edited_decks(game.setup(), spread, DECKS, GAMES_A_DECK)
        print(f"  stats ±{spread}: {rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%}), worst {worst:.1%}")
    for deck in ("four", "six"):
        print(f"Exact exploitability on the deck {deck}")
        for steps, value in exploitabilities(game.setup(deck=deck), STEPS):
            print(f"  {steps:>10,} steps: {value:.3f}")
    print(game.setup().stand_in_notice)


if __name__ == "__main__":
    main()
