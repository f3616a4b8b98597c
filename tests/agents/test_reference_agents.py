"""The one-file agents of `agents/` learn."""

from agents import behaviour_cloning, selfplay_ppo
from tests.tiers import sizes
from wildlab import simulate


def against_random(network):
    return simulate("biowild", agents=[network, "random"], games=2000).players.iloc[0]


@sizes("budget", (16, 0.62), (200, 0.9))
def test_ppo_learns_by_self_play_to_beat_random_play(budget):
    iterations, goal = budget
    assert against_random(selfplay_ppo.train(selfplay_ppo.Config(iterations=iterations))).ci_low > goal


def test_a_clone_of_the_heuristic_agrees_with_it_and_beats_random_play():
    config = behaviour_cloning.Config(teacher="heuristic", games=800, epochs=3, width=64, minibatch=128)
    network, agreement = behaviour_cloning.train(config)
    assert agreement > 0.6 and against_random(network).ci_low > 0.75
