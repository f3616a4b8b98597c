import json
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from safetensors.numpy import save_file

from game_core import Batch, InputError, load_game
from tests.agents.builders import advance, random_network, random_policy, save, turn_of
from tests.core.toy_games import DARE
from wildlab import Policy, simulate
from wildlab.agents.policy.agent import SHIPPED

FIXTURE = Path(__file__).parents[1] / "fixtures" / "training-1"


@pytest.fixture(scope="module")
def setup():
    return load_game("biowild").setup()


@pytest.fixture
def folder(setup, tmp_path):
    return save(random_policy(setup), tmp_path / "Policy One")


@pytest.mark.parametrize(("width", "layers"), [(9, 1), (16, 2), (500, 3)])
def test_the_compiled_network_is_a_masked_softmax_perceptron(setup, width, layers):
    network, turn = random_network(setup, 0, width, layers), turn_of(advance(Batch(setup, 200, seed=0), 20))
    units = turn.observations.astype(float) - network.centre
    for weights, bias in zip((network.first, *network.hidden), network.biases, strict=True):
        units = np.maximum(units @ weights + bias, 0)
    outputs = units @ network.heads.T + network.head_biases
    logits = np.where(turn.masks, outputs[:, :-1], -np.inf)
    expected = np.exp(logits - logits.max(axis=1, keepdims=True))
    expected /= expected.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(network.probabilities(turn.observations, turn.masks, 2), expected, atol=1e-4)
    decided = network.decide(turn.observations, turn.masks, turn.seeds, 2)
    np.testing.assert_allclose(decided.values, outputs[:, -1], atol=1e-3)
    taken = expected[np.arange(200), decided.actions]
    np.testing.assert_allclose(np.exp(decided.log_probabilities), taken, atol=1e-4)


def test_moves_are_sampled_by_their_probabilities(setup):
    turn, policy = turn_of(Batch(setup, 1, seed=0).copy([0] * 20_000)), random_policy(setup)
    expected = policy.probabilities(turn)[0]
    assert (expected > 0.02).sum() > 5
    seen = np.bincount(policy.act(turn), minlength=len(expected)) / 20_000
    assert (abs(seen - expected) <= 4 * np.sqrt(expected / 20_000)).all()


def test_a_saved_policy_plays_the_same_on_any_threads(setup, folder):
    results = [
        simulate(setup, games=300, agents=[agent, "random"], threads=threads).players.drop(columns="agent")
        for agent, threads in ((random_policy(setup), 1), (f"policy:{folder}", 1), (f"policy:{folder}", 3))
    ]
    assert results[0].equals(results[1]) and results[0].equals(results[2])


def test_playing_imports_no_torch(folder):
    code = (
        "import sys, wildlab;"
        f"wildlab.simulate('biowild', games=4, agents=['ppo', {f'policy:{folder}'!r}]);"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_policy_is_an_environments_opponent(folder):
    seen = [
        gymnasium.make_vec("biowild_env:BioWild-v0", 8, opponent=opponent, seat=1).reset(seed=0)[0]
        for opponent in (f"policy:{folder}", Policy.load(folder / "policy.safetensors"))
    ]
    assert np.array_equal(*seen)
    with pytest.warns(UserWarning, match="other content"):
        gymnasium.make("biowild_env:BioWild-v0", opponent=f"policy:{folder}", hands=2)
    with pytest.raises(InputError, match="trained for 'biowild', not for dei"):
        gymnasium.make("dei_env:DEI-v0", opponent=f"policy:{folder}")


def test_other_content_runs_with_a_note(setup, folder):
    edited = setup.with_numbers({("Ash Raven", "attack_a"): 1})
    with pytest.warns(UserWarning, match="trained on other content"):
        result = simulate(edited, games=4, agents=f"policy:{folder}")
    assert len(result.to_dict()["notes"]) == 1
    assert not simulate(setup, games=4, agents=f"policy:{folder}").notes


@pytest.mark.parametrize("name", ["policy.safetensors", "manifest.json"])
@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.99])
def test_a_truncated_file_is_refused(folder, name, share):
    whole = (folder / name).read_bytes()
    (folder / name).write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(InputError, match=f"{name}: .*(truncated|cut short)"):
        Policy.load(folder)


def test_a_changed_byte_is_refused(folder):
    data = bytearray((folder / "policy.safetensors").read_bytes())
    data[-40] ^= 1
    (folder / "policy.safetensors").write_bytes(data)
    with pytest.raises(InputError, match="checksum"):
        Policy.load(folder)


@pytest.mark.parametrize(
    "change",
    [
        lambda arrays: {"weight": arrays["first"]},
        lambda arrays: arrays | {"first": arrays["first"][:5]},
        lambda arrays: arrays | {"heads": arrays["heads"].astype(np.float64)},
        lambda arrays: arrays | {"biases": arrays["biases"] * np.float32("nan")},
        lambda arrays: arrays | {"biases": arrays["biases"][0]},
    ],
)
def test_weights_of_another_shape_are_refused(setup, folder, change):
    save_file(change(random_network(setup).arrays()), folder / "policy.safetensors")
    with pytest.raises(InputError, match="not the weights of a Wildlab policy"):
        Policy.load(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.update(format=3), "format '3' is not known"),
        (lambda m: m.pop("layout"), "'layout' is missing"),
        (lambda m: m.update(game="dei"), "trained for 'dei', not for biowild"),
        (lambda m: m["layout"].update(actions=90), "another layout.*'90' actions"),
        (
            lambda m: m["layout"]["observation"].update(role={"offset": 8, "shape": [4]}),
            "another layout.*'role' differs",
        ),
    ],
)
def test_a_policy_for_something_else_is_refused(folder, change, cause):
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=cause):
        simulate("biowild", games=2, agents=f"policy:{folder}")


def test_a_manifest_may_be_saved_again_in_any_order(setup, folder):
    manifest = json.loads((folder / "manifest.json").read_text(), parse_int=float)
    (folder / "manifest.json").write_text(json.dumps(manifest, sort_keys=True), "utf-16")
    assert Policy.load(folder).check(setup) == []


def test_weights_that_belie_their_manifest_are_refused(folder):
    (folder / "policy.safetensors").write_bytes(random_policy(DARE.setup()).files()["policy.safetensors"])
    with pytest.raises(InputError, match="do not have the layout"):
        simulate("biowild", games=2, agents=f"policy:{folder}")


def test_a_game_without_a_shipped_policy_says_how_to_make_one():
    with pytest.raises(InputError, match="wildlab train dei"):
        simulate("dei", games=2, agents="ppo")


def test_the_shipped_policy_is_small_and_was_made_for_the_shipped_deck(setup):
    assert sum(file.stat().st_size for file in (SHIPPED / "biowild").iterdir()) < 2_000_000
    assert Policy.shipped(setup.game).check(setup) == []


def test_the_shipped_policy_beats_the_heuristic_from_both_seats(setup):
    result = simulate(setup, games=4000, agents="ppo,heuristic", seed=3)
    assert result.players.ci_low[0] > 0.58
    assert (result.players_by_seat.query("player == 0").ci_low > 0.5).all()


def test_a_policy_in_format_1_plays_as_it_did_when_it_was_saved(setup):
    expected = json.loads((FIXTURE / "probabilities.json").read_text())
    turn = turn_of(Batch(setup, 4, seed=0))
    np.testing.assert_allclose(Policy.load(FIXTURE).probabilities(turn)[turn.masks > 0], expected, atol=1e-5)
    with pytest.warns(UserWarning, match="has not finished its training"):
        assert simulate(setup, games=2, agents=f"policy:{FIXTURE}").games == 2
