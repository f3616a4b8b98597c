"""`generalist`: its strength on decks that it never saw, and what its play may not depend on."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from biowild_env.generalist.agent import WEIGHTS, Generalist
from game_core import InputError, load_game
from game_core.batch.turns import turn_of
from tests.core.playing import sample
from tests.tiers import sizes
from wildlab import Batch, benchmark, simulate

GAME = load_game("biowild")
DESIGNED = sorted((Path(__file__).parents[2] / "benchmarks" / "decks").glob("*.csv"))


def test_it_beats_the_heuristic_on_test_decks():
    assert (
        benchmark(agents="generalist", opponents="heuristic", decks="0-11", games=100).scores.ci_low[0] > 0.55
    )


@sizes("games", (200, 0.4), (10_000, 0.47))
def test_it_beats_the_heuristic_over_decks_in_a_designers_manner(games):
    rates = [
        simulate(GAME, deck=deck, agents="generalist,heuristic", games=games[0]).players for deck in DESIGNED
    ]
    assert len(rates) == 10 and min(own.win_rate[0] for own in rates) > games[1]
    assert np.mean([own.win_rate[0] for own in rates]) > 0.53


@sizes("decks", 12, 150)
def test_its_play_depends_neither_on_rows_nor_names_nor_secrets(decks):
    agent, random = Generalist(1), np.random.default_rng(0)
    for number in range(decks):
        cards = GAME.setup(deck=f"random:{5000 + number}").cards().drop(columns="source")
        order, hand = random.permutation(18), random.permutation(18)[:9]
        renamed = cards.iloc[order].assign(name=[f"Card {n}" for n in range(18)])
        usual, other = (Batch(GAME, 3, deck=deck) for deck in (cards, renamed))
        usual.reset(seed=number, options={"cards": hand})
        other.reset(seed=number, options={"cards": order.argsort()[hand]})
        for batch in (usual, other):  # The draws of the two deals differ, so their later chance would too.
            batch._driver.states["chance"] = usual._driver.states["chance"]
        while not usual.finished.all():
            shares, twin = agent.probabilities(usual), usual.copy()
            twin.redeal(seed=number)
            assert np.array_equal(agent.probabilities(twin), shares)
            assert np.allclose(np.sort(agent.probabilities(other)), np.sort(shares), atol=1e-3)
            usual.step(agent.act(usual))
            other.step(agent.act(other))
        assert np.array_equal(usual.points, other.points)


@pytest.mark.parametrize(
    "options", [{"deck": "four"}, {"hands": 3, "domain_mode": "kinship"}, {"deck": DESIGNED[6], "hands": 2}]
)
def test_it_plays_alike_on_any_threads_and_after_pickling(options):
    agents = Generalist(1), pickle.loads(pickle.dumps(Generalist(2)))
    one, two = (simulate(GAME, agents=[agent, "random"], games=100, **options).players for agent in agents)
    assert one.equals(two) and one.win_rate[0] > 0.6


def test_it_is_small_needs_no_torch_and_knows_its_game():
    assert WEIGHTS.stat().st_size < 5_000_000
    code = "import sys, wildlab; wildlab.simulate('biowild', agents='generalist', games=2)"
    code += "; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
    with pytest.raises(InputError, match="generalist plays BioWild, not Fateforge"):
        simulate("fateforge", agents=Generalist(), games=1)


def test_the_script_that_made_it_learns_with_a_twin_of_its_network():
    import torch

    from experiments import generalist_weights as script

    agent, batch, random = Generalist(1), Batch(GAME, 8, seed=0, deck="random:1000"), np.random.default_rng(0)
    parts = script.lesson(batch.setup, agent, 0.5, 12, 0, 0.001)
    model = script.Model(parts[0][0].numbers.shape[1])
    assert script.fit(model, parts, 2) > script.fit(model, parts, 20)
    model.eval().weights.load_state_dict({name: torch.tensor(own) for name, own in agent.weights.items()})
    for _ in range(26):
        situations, shares = script.Situation.zeros(8), np.zeros(batch.masks().shape)
        agent.decide(turn_of(batch), shares, situations)
        logs, compiled = model([(parts[0][0], script.choices_of(situations, shares, 36))])
        assert torch.allclose(logs.exp(), compiled, atol=0.03)
        batch.step(sample(batch.masks(), random))
