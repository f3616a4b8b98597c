"""Each client is the real library."""

import json
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

from game_core import InputError, load_game
from game_core.aec_env import GameAECEnv
from tests.clients.recipes import IDS, run
from tests.core.playing import SeededAgent, play_out, same, sample
from wildlab import Batch, make_agent, simulate

ROOT = Path(__file__).parents[2]
GAMES = pytest.mark.parametrize("game", IDS)
pytestmark = pytest.mark.filterwarnings("ignore")


@GAMES
def test_torchrl_rolls_out_a_whole_game_within_the_mask_and_reads_info(game):
    from torchrl.envs import GymEnv

    rollout = run("TorchRL", IDS[game])["rollout"]
    assert (
        rollout["next", "terminated"][-1]
        and rollout["action_mask"].gather(1, rollout["action"][:, None]).all()
    )

    env = GymEnv(IDS[game], categorical_action_encoding=True).auto_register_info_dict()
    first = env.reset()
    first["action"] = first["action_mask"].argmax()
    after = env.step(first)["next"]
    assert after["action_mask"].any() and not after["illegal_action"] and after["seat"].numel() == 1


@GAMES
def test_tianshou_learns_with_the_mask(game):
    collector = run("Tianshou", IDS[game])["collector"]
    kept = collector.buffer.sample(0)[0]
    assert len(kept) >= 300 and kept.obs.mask[np.arange(len(kept)), kept.act].all()


@GAMES
def test_a_state_is_every_seats_observation(game):
    from pettingzoo.test.state_test import test_state_space

    env, random = GameAECEnv(game), np.random.default_rng(0)
    test_state_space(env)
    env.reset(seed=0)
    for _ in range(6):
        views = [env.observe(agent) for agent in env.possible_agents]
        assert env.state_space.contains(env.state())
        assert np.array_equal(env.state(), np.concatenate([view["observation"] for view in views]))
        env.step(sample(env.observe(env.agent_selection)["action_mask"], random))


@GAMES
def test_sb3_records_a_video_and_its_model_plays_as_it_is(game, tmp_path):
    import torch
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import VecVideoRecorder

    from game_core.sb3 import GameVecEnv

    envs = GameVecEnv(game, 1, render_mode="rgb_array")
    recorder = VecVideoRecorder(envs, str(tmp_path), lambda step: step == 0, video_length=2)
    model = MaskablePPO(
        "MlpPolicy", recorder, n_steps=4, batch_size=4, n_epochs=1, seed=0, device="cpu"
    ).learn(4)
    recorder.close()
    assert [video.stat().st_size > 1000 for video in tmp_path.glob("*.mp4")] == [True]

    first, second = (simulate(game, agents=model, games=4, seed=1) for _ in range(2))
    assert first.players.agent[0] == "MaskablePPO" and first.to_dict() == second.to_dict()
    batch = Batch(game, 3, seed=0)
    with torch.no_grad():
        own = model.policy.get_distribution(torch.tensor(batch.observe()), batch.masks()).distribution.probs
    assert np.allclose(make_agent(game, model).probabilities(batch), own, atol=1e-5)


def test_a_model_with_action_values_or_a_dict_plays_and_one_for_another_game_is_refused():
    from stable_baselines3 import DQN

    env = gymnasium.make("biowild_env:BioWild-v1", mask_in_observation=True)
    model = DQN("MultiInputPolicy", env, buffer_size=1, device="cpu")
    assert simulate("biowild", agents=[model, "random"], games=4).games == 4
    with pytest.raises(InputError, match=r"DQN takes observations of shape \(2602,\).*In Fateforge"):
        simulate("fateforge", agents=model, games=1)


@GAMES
def test_minari_recovers_an_environment_that_was_made_from_a_setup(game, tmp_path, monkeypatch):
    import minari

    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    setup = load_game(game).setup().varied(1)
    env = minari.DataCollector(gymnasium.make(IDS[game], game=setup, mask_in_observation=True))
    steps = play_out(env, env.reset(seed=3)[1])
    env.create_dataset("wildlab/trial-v0")
    again = minari.load_dataset("wildlab/trial-v0").recover_environment()
    assert again.unwrapped.setup.digest == setup.digest != load_game(game).setup().digest
    assert same(play_out(again, again.reset(seed=3)[1]), steps)


def test_a_spec_with_a_path_a_frame_or_a_range_is_json_and_needs_no_file(tmp_path):
    deck = tmp_path / "deck.csv"
    deck.write_text((setup := load_game("biowild").setup(deck="six")).files()["deck.csv"])
    texts = [
        gymnasium.make(IDS["biowild"], deck=given, hands=2).spec.to_json() for given in (deck, setup.cards())
    ]
    deck.unlink()
    for text in texts:
        again = gymnasium.make(EnvSpec.from_json(text)).unwrapped.setup
        assert again.settings["hands"] == 2 and list(again.cards().name) == list(setup.cards().name)
    spec = gymnasium.make("biowild_env:BioWild-v1", decks=range(1000, 1002), seat=np.int64(1)).spec
    assert gymnasium.make(EnvSpec.from_json(spec.to_json())).unwrapped.setup.decks == (1000, 1001)
    with pytest.raises(InputError, match=r"holds the object SeededAgent\. Give an opponent by its name"):
        gymnasium.make(IDS["biowild"], opponent=SeededAgent()).spec.to_json()


def test_a_stored_spec_of_format_1_opens_and_a_newer_one_is_refused():
    text = (ROOT / "tests" / "fixtures" / "spec-v1.json").read_text()
    assert len(gymnasium.make(EnvSpec.from_json(text)).unwrapped.setup.cards()) == 4
    with pytest.raises(InputError, match="format '2' is not known"):
        gymnasium.make(IDS["biowild"], game=json.loads(text)["kwargs"]["game"] | {"format": 2})


def choice_in(game, moves, **options):
    from game_core.open_spiel import load

    state, random = load(game, **options).new_initial_state(), np.random.default_rng(moves)
    while state.is_chance_node() or (moves := moves - 1) >= 0:
        state.apply_action(random.choice(state.legal_actions()))
    return state


@GAMES
def test_a_resampled_state_looks_the_same_to_its_seat_and_is_mcts_searches_it(game):
    import pyspiel
    from open_spiel.python.algorithms import ismcts, mcts

    state = choice_in(game, 3)
    seat, sampler = state.current_player(), pyspiel.UniformProbabilitySampler(0, 0.0, 1.0)
    others = [state.resample_from_infostate(seat, sampler) for _ in range(4)]
    for other in others:
        assert other.information_state_string(seat) == state.information_state_string(seat)
        assert other.information_state_tensor(seat) == state.information_state_tensor(seat)
        assert other.legal_actions() == state.legal_actions() and not other.history()
    assert len({other.node.state for other in others}) == 4

    class Even(mcts.Evaluator):
        def evaluate(self, state):
            return np.zeros(state.num_players())

        def prior(self, state):
            return [(action, 1 / len(state.legal_actions())) for action in state.legal_actions()]

    bot = ismcts.ISMCTSBot(state.get_game(), Even(), 2.0, 12, random_state=np.random.RandomState(0))
    assert bot.step(state) in state.legal_actions()


def test_resampling_gives_the_other_seat_no_memory_of_its_true_secrets():
    state = choice_in("biowild", 12, layout="v1")
    assert state.current_player() == 1
    others = [state.resample_from_infostate(1, lambda n=n: n / 8) for n in range(8)]
    tensors = {tuple(each.information_state_tensor(0)) for each in (state, *others)}
    assert len(tensors) == len({each.information_state_string(0) for each in (state, *others)}) == 9


@pytest.mark.long
def test_the_information_state_tensor_tells_apart_just_what_the_string_does():
    from open_spiel.python.algorithms.get_all_states import get_all_states

    from game_core.open_spiel import load

    states = get_all_states(load("biowild", deck="four", layout="v1"), include_terminals=False).values()
    pairs = {(s.information_state_string(), tuple(s.information_state_tensor())) for s in states}
    assert len(pairs) == len({text for text, _ in pairs}) == len({tensor for _, tensor in pairs}) > 100


@GAMES
def test_deep_cfr_has_a_tensor_to_learn_from(game):
    """It tries every action of a seat, so it can finish only a small game. The others give it states."""
    from open_spiel.python.pytorch import deep_cfr

    state = choice_in(game, 2, **({"deck": "four"} if game == "biowild" else {}))
    sizes = {"policy_network_layers": (8,), "advantage_network_layers": (8,), "memory_capacity": 500}
    sizes |= {"batch_size_advantage": 4, "batch_size_strategy": 4}  # Or it reads its buffers' empty rows.
    solver = deep_cfr.DeepCFRSolver(state.get_game(), num_iterations=2, num_traversals=4, **sizes)
    assert np.count_nonzero(state.information_state_tensor()) > 10
    if game == "biowild":
        _, losses, _ = solver.solve()
        assert all(np.isfinite(losses[seat][-1]) for seat in (0, 1))
    assert set(solver.action_probabilities(state)) == set(state.legal_actions())
