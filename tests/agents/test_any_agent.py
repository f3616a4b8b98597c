"""Any agent on a `Batch` and in any layout; modules, greedy play, and `ppo` on a sorted deck."""

import numpy as np
import pytest
import torch
from torch import nn

from game_core import InputError, load_game
from tests.core.playing import SeededAgent, sample
from wildlab import Batch, Expert, Policy, make_agent, simulate

GAME = load_game("biowild")
V0, V1 = ((GAME.layout(name).observation.size(), len(GAME.layout(name).actions)) for name in ("v0", "v1"))


def midgame(steps=22, **options):
    batch, random = Batch("biowild", 16, seed=0, **options), np.random.default_rng(0)
    for _ in range(steps):
        batch.step(sample(batch.masks(), random))
    return batch


@pytest.mark.parametrize("layout", ["v0", "v1"])
@pytest.mark.parametrize(
    "agent",
    [
        "random",
        "heuristic",
        "mcts:2",
        "ppo",
        "ppo+greedy",
        "generalist",
        Expert(0.001),
        SeededAgent(),
        nn.Linear(*V0),
    ],
    ids=lambda agent: agent if isinstance(agent, str) else type(agent).__name__,
)
def test_any_agent_plays_a_batch_to_its_end_in_either_layout(agent, layout):
    ends = []
    for _ in range(2):
        batch = Batch("biowild", 5, seed=2, decks="1001-1002", layout=layout, illegal="raise")
        player = make_agent("biowild", agent)
        while not batch.finished.all():
            batch.step(player.act(batch))
        ends.append(batch.points.tolist())
    assert ends[0] == ends[1] and np.any(ends[0])


def test_the_heuristic_and_random_as_objects_are_as_strong_as_their_names():
    players = [make_agent("biowild", name) for name in ("heuristic", "random")]
    for name, player in zip(("heuristic", "random"), players, strict=True):
        rate = simulate("biowild", agents=[player, name], games=2000).players.win_rate[0]
        assert 0.46 < rate < 0.54


def test_the_shipped_policy_in_torch_has_its_probabilities_and_greedy_play_takes_the_likeliest():
    policy, batch = Policy.shipped(GAME), midgame()
    logits, values = policy.to_torch()(torch.tensor(batch.observe()))
    shares = logits.masked_fill(torch.tensor(batch.masks()) == 0, -torch.inf).softmax(1).detach().numpy()
    assert np.allclose(shares, policy.probabilities(batch), atol=1e-4) and values.shape == (16,)
    assert np.allclose(make_agent(GAME, policy.to_torch()).probabilities(batch), shares, atol=1e-6)
    assert np.array_equal(make_agent(GAME, "ppo", greedy=True).act(batch), shares.argmax(axis=1))
    assert not np.array_equal(policy.act(early := midgame(1)), make_agent(GAME, "PPO+Greedy").act(early))


def test_a_module_gets_the_layout_that_it_fits_and_is_left_in_its_mode():
    module = nn.Sequential(nn.Linear(*V1), nn.Dropout(0.9))
    first, second = (simulate("biowild", agents=[module, "ppo"], games=8).to_dict() for _ in range(2))
    assert first == second and module.training
    with pytest.raises(InputError, match="agent for the layout v1 cannot play these games of the layout v0"):
        make_agent(GAME, module).act(midgame())


def test_a_module_that_takes_the_turn_is_still_a_function_of_it():
    class First(nn.Module):
        def forward(self, t):
            return t.masks.argmax(axis=1)

    assert simulate("biowild", agents=First(), games=2).games == 2


def test_a_module_plays_alone_in_a_sequence_or_with_an_act_of_another_kind():
    class Activated(nn.Linear):
        def forward(self, x):
            return self.act(super().forward(x))

    class Sampling(nn.Linear):
        def act(self, obs):
            return self(obs).argmax(1)

    class Agent(nn.Linear):
        def act(self, t):
            return np.argmax(t.masks, 1)

    activated, agent = Activated(*V0), Agent(1, 1)
    activated.act = nn.ReLU()
    for module in (activated, Sampling(*V0), nn.Sequential(nn.Linear(*V0), nn.ReLU()), agent):
        assert simulate("biowild", agents=module, games=2).players.agent[0] == type(module).__name__


def not_a_number():
    module = nn.Linear(*V0)
    nn.init.constant_(module.bias, torch.nan)
    return module


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        (nn.Linear(V0[0], 7), rf"Linear must return logits of shape \(2, {V0[1]}\).*It returned \(2, 7\)"),
        (nn.Linear(5, 5), r"Linear cannot play BioWild.*act\(turn\).*layout v0.*layout v1"),
        (not_a_number(), "the network Linear gave NaN among its logits"),
        ("mcts:2+greedy", "mcts:2 cannot play greedily"),
    ],
    ids=["outputs", "inputs", "nan", "greedy"],
)
def test_what_cannot_play_is_named_with_the_cause(agent, cause):
    with pytest.raises(InputError, match=cause):
        simulate("biowild", agents=[agent, "random"], games=2)


@pytest.mark.parametrize("column", ["name", "attack_a"])
def test_ppo_plays_the_shipped_deck_alike_in_any_order_of_its_rows(column, recwarn):
    cards = GAME.setup().cards().drop(columns="source")
    order = cards.sort_values(column).index.to_numpy()
    policy, usual, other = Policy.shipped(GAME), Batch(GAME, 1), Batch(GAME, 1, deck=cards.loc[order])
    hand = list(cards.name[:9])
    for batch in (usual, other):
        batch.reset(seed=0, options={"cards": hand})
    while not usual.finished.all():
        one, two = policy.probabilities(usual)[0], policy.probabilities(other)[0]
        assert np.allclose(np.sort(one), np.sort(two))
        usual.step([one.argmax()])
        other.step([two.argmax()])
    assert np.array_equal(usual.points, other.points)
    rates = simulate(other.setup, agents="ppo,heuristic", games=4000).players
    assert rates.ci_low[0] > 0.66 and not recwarn
