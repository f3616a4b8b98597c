"""Is a tuned deck level for agents that had no part in tuning it?

Run `python -m experiments.tuning_study [PART ...]`. It takes half an hour.
docs/reference/results.md has the figures.
"""

from collections.abc import Callable, Iterator

from experiments.parts import run_parts
from game_core.game import Setup
from wildlab import Agent, Expert, load_game, simulate, tune

GAME = load_game("biowild")
UNTUNED_DECKS = [f"random:{number}" for number in range(1, 5)]
_JUDGE = 1000  # The seed of an expert that has no part in tuning.


def furthest(setup: Setup, agent: str | Agent, games: int) -> str:
    """The card that is furthest from even."""
    items = simulate(setup, agents=agent, games=games, seed=2**40).items
    own = items.iloc[int((items["win_rate"] - 0.5).abs().argmax())]
    interval = f"{100 * own.ci_low:.1f} to {100 * own.ci_high:.1f}"
    return f"{own['name']} {own.win_rate:.1%} ({interval}) in {games:,} games"


def shipped(effort: float = 1, scale: float = 1) -> Iterator[str]:
    judges: dict[str, str | Agent] = {"expert": Expert(effort, seed=_JUDGE), "heuristic": "heuristic"}
    for deck in (None, "level", "tuned"):
        for name, agent in judges.items():
            card = furthest(GAME.setup(deck=deck), agent, round(scale * 160_000))
            yield f"{deck or 'the default deck'}, {name}: {card}"


def generated(effort: float = 1, scale: float = 1) -> Iterator[str]:
    judge, games = Expert(effort, seed=_JUDGE).afresh(), round(scale * 100_000)
    for deck in UNTUNED_DECKS:
        budget = None if scale == 1 else 30 * games
        patch = tune(GAME, deck=deck, agents=Expert(effort), budget=budget, games=budget and games)
        worst = 100 * patch.goals["miss_before"].abs().max()
        yield f"{deck} began {worst:.1f} points out. {patch.statements()[0][0]}"
        yield f"    a fresh expert: {furthest(patch.setup, judge, games)}"
        yield f"    mcts:30: {furthest(patch.setup, 'mcts:30', round(scale * 4000))}"


PARTS: dict[str, Callable[..., Iterator[str]]] = {part.__name__: part for part in (shipped, generated)}

if __name__ == "__main__":
    run_parts("experiments.tuning_study", __doc__, PARTS)
    print(GAME.setup().stand_in_notice)
