"""A policy plays the same whether its rows come singly, in a batch, or in the runner's own kernel."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from game_core import Batch, load_game
from game_core.jit import plain_python
from tests.agents.builders import Acting, advance, random_network, random_policy, turn_of
from tests.core.toy_games import DARE
from wildlab import InputError, Policy, simulate
from wildlab.agents.lineup import line_up
from wildlab.runner.chunks import Chunk
from wildlab.runner.games import played
from wildlab.runner.policies import compiled_policies


@pytest.mark.parametrize(("width", "layers"), [(9, 1), (64, 2), (128, 3), (200, 4)])
def test_a_rows_bits_do_not_depend_on_the_batch(width, layers):
    setup = load_game("biowild").setup()
    network, turn = random_network(setup, 0, width, layers), turn_of(advance(Batch(setup, 150, seed=0), 22))
    given = turn.observations, turn.masks, turn.seeds
    whole = network.decide(*given, 2)
    singly = [network.decide(*(part[[i]] for part in given)) for i in range(150)]
    for together, apart in zip(whole, zip(*singly, strict=True), strict=True):
        assert together.tobytes() == np.concatenate(apart).tobytes()
    assert np.array_equal(
        network.probabilities(*given[:2])[:5], network.probabilities(*(p[:5] for p in given[:2]))
    )


def test_logits_that_overflow_are_refused_on_every_path():
    setup, ppo = load_game("biowild").setup(), Policy.shipped(load_game("biowild"))
    huge = Policy(replace(ppo.network, heads=ppo.network.heads + np.float32(3e38)), ppo.manifest, "huge")
    few, many = (turn_of(Batch(setup, size, seed=0)) for size in (2, 150))
    for use in (
        lambda: simulate(setup, agents=[ppo, huge], games=4),
        lambda: huge.act(few),
        lambda: huge.act(many),
        lambda: huge.probabilities(many),
    ):
        with pytest.raises(InputError, match="huge: its logits are not finite"):
            use()


def assert_same_games(setup, agents, first, end):
    """The same agents, hidden behind `Acting`, are asked from Python."""
    hidden = {id(agent): Acting(agent.act) for agent in agents if isinstance(agent, Policy)}
    for agent in agents:
        if id(agent) in hidden:
            hidden[id(agent)].layout = agent.layout
    chunks = []
    for own, compiles in ((agents, True), ([hidden.get(id(agent), agent) for agent in agents], False)):
        seated, lineup = line_up(setup, own)
        assert bool(compiled_policies(seated, lineup)) == compiles
        chunks.append(played(Chunk(seated, lineup, 5, first, end, holdings=True)))
    ours, theirs = chunks
    for name in ("points", "shares", "decisions", "held"):
        assert np.array_equal(getattr(ours, name), getattr(theirs, name)), name
    assert np.array_equal(ours.origins(), theirs.origins())
    np.testing.assert_equal(ours.sums(), theirs.sums())


@pytest.mark.parametrize(("rival", "first"), [("itself", 33), ("heuristic", 6), ("another", 0)])
def test_the_runners_kernel_plays_the_games_that_act_does(rival, first):
    setup, ppo = load_game("biowild").setup(), Policy.shipped(load_game("biowild"))
    another = Policy(random_network(setup, 1, 128, 3), ppo.manifest, "another")
    assert_same_games(setup, [ppo, {"itself": ppo, "another": another}.get(rival, rival)], first, first + 100)


def test_it_does_so_in_dei_with_three_seats_and_an_automa():
    setup = load_game("dei").setup(seats=3)
    assert_same_games(setup, [random_policy(setup), "random", "automa:fauns"], 3, 45)


def test_it_does_so_in_another_layout():
    setup = load_game("biowild").setup()
    assert_same_games(setup, [random_policy(setup, layout="v1"), "random"], 0, 40)


def test_it_does_so_in_plain_python():
    with plain_python():
        assert_same_games(DARE.setup(), [random_policy(DARE.setup()), "random"], 0, 6)


def test_a_policy_whose_act_was_replaced_is_asked():
    setup, policy = load_game("biowild").setup(), Policy.shipped(load_game("biowild"))
    policy.act = lambda turn: turn.masks.argmax(axis=1)
    assert not compiled_policies(*line_up(setup, [policy]))


def test_a_processor_without_avx2_plays_the_same_games(tmp_path):
    script = """
from examples.leduc import GAME
from tests.agents.builders import random_policy
from wildlab import simulate
print(simulate(GAME, agents=[random_policy(GAME.setup()), "random"], games=2000).players.to_json())
"""
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    root = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    own, plain = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | variables, cwd=root)
        for variables in ({}, generic)
    )
    assert own == plain and b"win_rate" in own


@pytest.mark.parametrize("rows", [2, 100])
def test_a_malformed_network_is_refused_in_any_batch(rows):
    setup = load_game("biowild").setup()
    network, turn = random_network(setup), turn_of(Batch(setup, rows, seed=0))
    faults = {
        "centre": network.centre[:1],
        "head_biases": network.head_biases[:64],
        "first": network.first.astype(float),
    }
    for name, array in faults.items():
        with pytest.raises((TypeError, ValueError), match=r"forward: "):
            replace(network, **{name: array}).decide(turn.observations, turn.masks, turn.seeds)
