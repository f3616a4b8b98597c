import numpy as np
import pytest
import torch

from game_core import Batch, load_game
from tests.agents.builders import advance, random_network, turn_of
from tests.core.toy_games import DARE, RELAY
from wildlab import simulate
from wildlab.agents.policy.agent import Policy, manifest_for
from wildlab.agents.training import ppo
from wildlab.agents.training.config import PPOConfig
from wildlab.agents.training.muon import orthogonalised
from wildlab.agents.training.ppo import Learner, workers
from wildlab.agents.training.randomization import Randomization
from wildlab.agents.training.rollouts import Moves, Rollout, leads_of, play_out

SMALL = PPOConfig(width=32, layers=2, batch=4096)


@pytest.fixture(scope="module")
def setup():
    return load_game("biowild").setup()


def learn(learner, iterations, threads=2, of=None):
    with workers(threads) as spread_over:
        for _ in range(iterations):
            learner.iterate(learner.iterations / (of or iterations), spread_over)
    return Policy(learner.model.snapshot(), manifest_for(learner.setup, {}))


@pytest.mark.parametrize("opponent", [None, "random"])
def test_a_short_run_learns_from_both_seats(setup, opponent):
    learner = Learner(setup, opponent, PPOConfig(width=64, layers=2, batch=4096, minibatch=512), seed=0)
    before, after = (
        simulate(setup, games=2000, agents=[policy, "random"]).players_by_seat.query("player == 0")
        for policy in (learn(learner, 0), learn(learner, 20))
    )
    assert (before.ci_high < 0.56).all()
    assert (after.ci_low > 0.7).all()


def test_partners_learn_to_win_where_points_mislead():
    setup = RELAY.setup()
    policy = learn(Learner(setup, None, PPOConfig(width=32, batch=2048, minibatch=256), seed=0), 100)
    assert simulate(setup, games=1000, agents=policy).players.ci_low[0] > 0.85


def test_it_learns_at_a_table_of_three():
    setup = DARE.setup(seats=3)
    policy = learn(Learner(setup, None, PPOConfig(width=32, batch=2048, minibatch=256), seed=0), 12)
    assert simulate(setup, games=3000, agents=[policy, "random", "random"]).players.ci_low[0] > 0.42


def test_a_seed_gives_the_same_weights_on_any_threads(setup):
    one, three = (learn(Learner(setup, None, SMALL, 5, vary=1), 3, threads).digest for threads in (1, 3))
    assert one == three != learn(Learner(setup, None, SMALL, 6, vary=1), 3).digest


def test_a_restored_learner_goes_on_exactly(setup):
    first, second = (Learner(setup, None, SMALL, seed=5, vary=1) for _ in range(2))
    learn(first, 12, of=14)
    first.magnet.pull = 0.5
    second.restore(*first.state())
    assert len(second.pool) == 2
    assert learn(first, 2, of=14).digest == learn(second, 2, of=14).digest


def test_torch_and_the_compiled_network_agree_and_a_start_is_adopted(setup):
    learner = Learner(setup, None, SMALL, seed=0)
    policy, turn = learn(learner, 3), turn_of(advance(Batch(setup, 100, seed=0), 25))
    logits, values = learner.model(torch.from_numpy(learner.model.inputs.scaled(turn.observations)))
    expected = torch.where(torch.from_numpy(turn.masks > 0), logits, -torch.inf).softmax(1).detach()
    np.testing.assert_allclose(policy.probabilities(turn), expected, atol=1e-5)
    decided = policy.network.decide(turn.observations, turn.masks, turn.seeds)
    np.testing.assert_allclose(decided.values, values.detach(), atol=1e-4)
    heir = learn(Learner(setup, "random", SMALL, seed=1, start=policy.network), 0)
    np.testing.assert_allclose(heir.probabilities(turn), expected, atol=1e-5)


def moves(seat, lead, value):
    return Moves(np.array([0]), np.array([seat]), np.array([lead]), None, None, None, None, np.array([value]))


def test_each_seat_is_credited_along_its_own_moves():
    """Seat 0 moves, then seat 1 twice, then seat 0. Seat 1 ends 3 points ahead."""
    steps = [moves(0, 0, 0.1), moves(1, -2, 0.2), moves(1, -2, 0.3), moves(0, -4, 0.4)]
    rollout = Rollout(steps, results=np.array([[-1.0, 1.0]]), leads=np.array([[-3.0, 3.0]]))
    returns = rollout.advantages(result_worth=1, point_worth=0, trace=1) + rollout.column("values")
    assert returns == pytest.approx([-1, 1, 1, -1])
    returns = rollout.advantages(result_worth=0, point_worth=1, trace=1) + rollout.column("values")
    assert returns == pytest.approx([-3, 5, 5, 1])
    surprises = rollout.advantages(result_worth=1, point_worth=1, trace=0)
    assert surprises == pytest.approx([-4 + 0.4 - 0.1, 0.3 - 0.2, 5 + 1 - 0.3, 1 - 1 - 0.4])


def test_a_lead_is_over_the_best_rival():
    assert leads_of(np.array([[5, 9, 2], [4, 4, 1]]), False).tolist() == [[-4, 4, -7], [0, 0, -3]]


@pytest.mark.parametrize("opponent", [None, "heuristic"])
def test_every_row_is_a_real_choice_of_the_learners(setup, opponent):
    rollout = play_out(setup, random_network(setup), opponent, 40, np.random.default_rng(0))
    masks, games, seats = (rollout.column(name) for name in ("masks", "games", "seats"))
    assert (masks.sum(axis=1) >= 2).all()
    assert masks[np.arange(len(masks)), rollout.column("actions")].all()
    assert setup.game.observation.blocks(rollout.column("observations"))["role"][:, 0].all()
    assert {len(set(seats[games == game])) for game in range(40)} == {1 if opponent else 2}
    assert set(seats) == {0, 1}
    assert np.array_equal(rollout.results, np.sign(rollout.leads))


def test_a_batch_plays_many_variants_at_once_and_they_turn_over(setup):
    variants = Randomization(setup, 2, seed=0)
    variants.turn_to(0)
    rollout = play_out(setup, random_network(setup), None, 64, np.random.default_rng(0), variants.contents)
    cards = setup.game.observation.blocks(rollout.steps[0].observations)["cards"][:, :, :6]
    for game in (0, 5, 37, 63):
        stats = [number.value for number in variants.setups[game % 32].numbers() if not number.group]
        assert (10 * cards[game]).round().ravel().tolist() == stats
    assert abs(cards - cards[31]).max() == pytest.approx(0.2)
    before = [each.digest for each in variants.setups]
    variants.turn_to(1)
    assert sum(old != new.digest for old, new in zip(before, variants.setups, strict=True)) == 1


@pytest.mark.parametrize("shape", [(20, 60), (60, 20)])
def test_muon_keeps_singular_vectors_and_levels_the_values(shape):
    matrix = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    levelled = left.T @ orthogonalised(matrix) @ right.T
    assert torch.allclose(levelled, levelled.diag().diag(), atol=1e-4)
    assert levelled.diag().min() > 0.6 and levelled.diag().max() < 1.25


def test_only_a_clear_loss_to_a_past_version_starts_the_pull(setup):
    magnet = Learner(setup, None, SMALL, seed=0).magnet
    for surplus in (np.full(100, 0.5), np.full(100, -0.2), np.full(4, -1.0)):
        magnet.hear(surplus)
        assert magnet.pull == 0
    magnet.hear(np.full(1000, -0.2))
    assert 0 < (pull := magnet.pull) < SMALL.magnet
    magnet.hear(np.zeros(1000))
    assert 0 < magnet.pull < pull
    magnet.hear(np.full(1000, -1.0))
    assert magnet.pull == SMALL.magnet


def test_a_silent_unit_is_revived_without_changing_the_policy(setup):
    learner = Learner(setup, None, SMALL, seed=0)
    learn(learner, 2)
    model, turn = learner.model, turn_of(advance(Batch(setup, 400, seed=0), 25))
    scaled = torch.from_numpy(model.inputs.scaled(turn.observations))
    for bias in model.biases[:2]:
        bias.data[:5] = -1000
    before = model(scaled)[0].detach()
    model.revive(scaled, np.random.default_rng(0))
    assert torch.allclose(model(scaled)[0], before, atol=1e-5)
    outputs = scaled
    for weight, bias in zip(model.weights[:2], model.biases[:2], strict=True):
        outputs = torch.nn.functional.linear(outputs, weight, bias).relu()
        assert ((outputs[:, :5] > 0).float().mean(dim=0) > 0.1).all()


@pytest.mark.parametrize(("sparring", "expected"), [(0, [None] * 3), (2, [None, "heuristic", "heuristic"])])
def test_self_play_meets_a_past_version_at_one_table(setup, monkeypatch, sparring, expected):
    met = []
    monkeypatch.setattr(ppo, "play_out", lambda *given: met.append(given[2]) or play_out(*given))
    learn(Learner(setup, None, PPOConfig(width=8, batch=256, sparring=sparring), seed=0), 1, threads=1)
    assert isinstance(met[0], Policy) and met[1:] == expected
