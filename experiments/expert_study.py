"""How strong is `expert`, how far can it be beaten, and does more effort change what it says of the cards?

Run `python -m experiments.expert_study [PART ...]`. All parts take an hour.
docs/reference/results.md has the figures.
"""

import warnings
from collections.abc import Callable, Iterator

import numpy as np

from experiments.parts import run_parts
from wildlab import Agent, Expert, exploit, load_game, simulate

GAME = load_game("biowild")
TEST_DECKS = [f"random:{number}" for number in range(10)]
RESPONSE_STEPS = 8_000_000


def duel(deck: str | None, agent: str | Agent, opponent: str | Agent, games: int) -> str:
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        own = simulate(GAME, deck=deck, agents=[agent, opponent], games=games).players.iloc[0]
    return f"{own.win_rate:.1%} ({100 * own.ci_low:.1f} to {100 * own.ci_high:.1f}) of {games:,}"


def shipped(effort: float = 1, scale: float = 1) -> Iterator[str]:
    for opponent, games in (("heuristic", 40_000), ("ppo", 20_000), ("mcts:100", 4000)):
        yield f"against {opponent}: {duel(None, Expert(effort), opponent, round(scale * games))}"
    deeper = duel(None, Expert(effort, search=True), Expert(effort), round(scale * 20_000))
    yield f"with more search, against itself: {deeper}"


def generated(effort: float = 1, scale: float = 1) -> Iterator[str]:
    for deck in TEST_DECKS:
        for opponent, games in (("heuristic", 10_000), ("mcts:100", 2000)):
            yield f"{deck}, against {opponent}: {duel(deck, Expert(effort), opponent, round(scale * games))}"


def responses(effort: float = 1, scale: float = 1) -> Iterator[str]:
    """A response starts as a copy of the expert, and makes half of the choices in its games."""
    setup, expert = GAME.setup(), Expert(effort)
    steps_a_game = simulate(setup, agents=expert, games=1000).decisions / 2000
    length, steps = effort, 0.0
    while steps < scale * RESPONSE_STEPS:  # Learning is measured in work, so a first try gives the pace.
        length *= 1.05 * scale * RESPONSE_STEPS / steps if steps else 1
        response = expert.response(setup, length)
        steps = response.learnt(setup)[0].games * steps_a_game
    yield f"a response after {steps:,.0f} steps: {duel(None, response, expert, round(scale * 40_000))}"
    for deck in ("four", "six")[: 2 if scale >= 1 else 1]:
        edges = (
            exploit(GAME, agent, deck=deck, method="exact").exact_edge for agent in (expert, "heuristic")
        )
        yield "exact edge on {}: {:.1%}, and against the heuristic {:.1%}".format(deck, *edges)


def convergence(effort: float = 1, scale: float = 1) -> Iterator[str]:
    games = round(scale * 200_000)
    usual, *others = (
        simulate(GAME, agents=expert, games=games).items["win_rate"]
        for expert in (Expert(effort), Expert(effort, seed=1), Expert(10 * effort))
    )
    for change, rates in zip(("another seed", "ten times the effort"), others, strict=True):
        moved = 100 * np.sqrt(((rates - usual) ** 2).mean())
        yield f"with {change} the cards move by {moved:.2f} points (root mean square, {games:,} games each)"


PARTS: dict[str, Callable[..., Iterator[str]]] = {
    part.__name__: part for part in (shipped, generated, responses, convergence)
}

if __name__ == "__main__":
    run_parts("experiments.expert_study", __doc__, PARTS)
    print(GAME.setup().stand_in_notice)
