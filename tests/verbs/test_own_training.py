"""`train` with a user's network, its switches, pools, seeds, snapshots, callbacks and longer budgets."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy import stats
from torch import nn

from game_core import InputError, load_game
from wildlab import Batch, Policy, benchmark, exploit, simulate, tournament, train
from wildlab.agents.training import ppo
from wildlab.stats.intervals import wilson

pytestmark = pytest.mark.filterwarnings("ignore:(Resuming|Extending|.*was trained on other)")

FIXTURE = Path(__file__).parents[1] / "fixtures" / "policy-v2"
GAME = load_game("biowild")
V0 = GAME.observation.size(), len(GAME.actions)
SMALL = {"batch": 1024, "minibatch": 512}
QUICK = {"steps": 3000, "games": 40, "config": SMALL | {"width": 8, "layers": 2}}
OWN = QUICK | {"config": SMALL}


class Attending(nn.Module):
    """Attention over v1's cards, with `len(x)`, dropout, a buffer, and a tensor kept from the last pass."""

    def __init__(self, inputs, actions):
        super().__init__()
        self.register_buffer("scale", torch.tensor(0.5))
        self.card, self.rest = nn.Linear(96, 8), nn.Linear(inputs, 8)
        self.attention = nn.TransformerEncoderLayer(8, 2, 8, batch_first=True)
        self.actor, self.critic = nn.Linear(8, actions), nn.Linear(8, 1)

    def forward(self, x, masks):
        cards = self.attention(self.card(x[:, 270:1998].reshape(len(x), 18, 96)))
        self.last = self.scale * cards.mean(1) + self.rest(x)
        return self.actor(self.last).masked_fill(~masks, -torch.inf), self.critic(self.last)


class Branching(nn.Linear):
    """No graph can hold it."""

    def forward(self, x):
        return super().forward(x) * (1 if np.asarray(x).sum() > 0 else 2)


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    out = tmp_path_factory.mktemp("own") / "run"
    return train("biowild", out=out, network=Attending, decks="1000-1002", threads=2, **OWN)


def test_a_users_network_plays_from_its_folder_as_it_does_in_torch_without_its_code(own):
    batch = Batch("biowild", 70, seed=0, layout="v1")
    module = Attending(*own.policy.network.sizes)
    in_torch = Policy.load(own.folder, network=module)
    assert np.allclose(own.policy.probabilities(batch), in_torch.probabilities(batch), atol=1e-5)
    assert own.policy.digest == in_torch.digest != own.snapshots[0].digest
    assert (own.policy.manifest["format"], own.policy.layout) == (2, "v1")
    stored = b"".join(path.read_bytes() for path in own.folder.glob("*.*"))
    assert b"test_own_training" not in stored


def test_a_users_network_plays_in_the_other_verbs(own, run_cli):
    name = f"policy:{own.folder}"
    assert json.loads(
        run_cli("simulate", "biowild", "--agents", f"{name},ppo", "--games", 8, "--out", "run", "--json").out
    )
    assert run_cli("replay", "run", 1).code == 0
    assert len(tournament("biowild", agents=[name, "random"], games=4).ratings) == 2
    assert benchmark(agents=name, decks="0-1", games=4, opponents="random").scores.games[0] == 8
    assert 0.3 < exploit("biowild", name, deck="four", method="exact").exact.exploitability < 1
    skipped = "abilities,removals,stronger,rulings,combos"
    assert (
        run_cli(
            "balance", "biowild", "--agents", name, "--games", 40, "--skip", skipped, "--deck", "six"
        ).code
        == 0
    )


@pytest.mark.long
def test_the_exact_solver_agrees_with_openspiel_about_a_policy_of_v1(tmp_path):
    from open_spiel.python.algorithms.exploitability import exploitability

    from game_core.open_spiel import AgentPolicy, load

    policy = train("biowild", out=tmp_path, layout="v1", deck="four", **QUICK).policy
    game = load("biowild", deck="four")
    exact = exploit("biowild", policy, deck="four", method="exact").exact
    assert exact.exploitability == pytest.approx(exploitability(game, AgentPolicy(game, policy)), abs=1e-5)


@pytest.fixture
def no_export(monkeypatch):
    """Exporting takes seconds."""

    def refuse(*_):
        raise InputError("it is not exported here")

    monkeypatch.setattr("wildlab.agents.training.custom.exported", refuse)


@pytest.mark.filterwarnings("ignore:The policy will need its code")
def test_a_module_without_values_learns_in_place_by_textbook_ppo(tmp_path, no_export, monkeypatch):
    monkeypatch.setattr(ppo, "muon_step", None)
    torch.manual_seed(0)
    module = nn.Sequential(nn.Linear(V0[0], 64), nn.ReLU(), nn.Linear(64, V0[1]))
    config = {
        "muon": False,
        "resets": False,
        "magnet": 0,
        "points": 0,
        "pool": 0,
        "entropy": 0.01,
        "final_entropy": 0.01,
    }
    config |= {"batch": 8192, "minibatch": 1024, "epochs": 2, "learning_rate": 0.003}
    run = train(
        "biowild", out=tmp_path, network=module, opponent="random", steps=200_000, games=2000, config=config
    )
    assert run.final.ci_low[0] > 0.56
    assert simulate("biowild", agents=[module, "random"], games=2000).players.ci_low[0] > 0.56


@pytest.mark.filterwarnings("ignore:The policy will need its code")
def test_a_users_network_ends_alike_on_any_threads_and_after_a_stop(tmp_path, no_export):
    options = OWN | {
        "network": Attending,
        "layout": "v1",
        "deck": "six",
        "config": {"batch": 2100},
        "steps": 4000,
    }
    whole = train("biowild", out=tmp_path / "a", threads=1, **options)
    stopped = train(
        "biowild", out=tmp_path / "b", threads=2, callback=lambda now: np.float64(now.number) < 1, **options
    )
    assert stopped.steps < whole.steps and not stopped.policy.manifest["training"]["finished"]
    assert len(stopped.final) == 2
    assert train("biowild", out=tmp_path / "b", threads=2, **options).policy.digest == whole.policy.digest


@pytest.mark.filterwarnings("ignore:The policy will need its code")
def test_a_run_refuses_a_network_whose_code_has_changed_and_gives_a_module_its_mode_back(tmp_path, no_export):
    module, options = Returning(torch.relu), OWN | {"steps": 1}
    assert "Load it with Policy.load(" in repr(train("biowild", out=tmp_path, network=module, **options))
    assert module.training
    with pytest.raises(InputError, match="the network now gives other logits"):
        train("biowild", out=tmp_path, network=Returning(torch.sigmoid), **options)


def test_a_network_that_has_no_graph_trains_and_says_how_to_load_it(tmp_path):
    with pytest.warns(UserWarning, match=r"will need its code.*Branching: it cannot be exported to ONNX"):
        run = train("biowild", out=tmp_path, network=Branching(*V0), **OWN)
    assert simulate("biowild", agents=[run.policy, run.snapshots[0]], games=4).games == 4
    with pytest.raises(InputError, match=r"'Branching', has no graph.*Policy.load\(DIR, network=module\)"):
        Policy.load(tmp_path)
    with pytest.raises(InputError, match=r"weight is \(94, 3\) in it, and \(94, \d+\) in them"):
        Policy.load(tmp_path, network=nn.Linear(3, V0[1]))


def test_a_stored_policy_of_format_2_plays_and_a_changed_graph_is_refused(tmp_path):
    folder = shutil.copytree(FIXTURE, tmp_path / "policy")
    shares = Policy.load(folder).probabilities(Batch("biowild", 1, seed=0, deck="four"))
    assert shares[shares > 0] == pytest.approx(json.loads((folder / "expected.json").read_text()), abs=1e-5)
    (folder / "network.onnx").write_bytes((folder / "network.onnx").read_bytes()[:-1])
    with pytest.raises(InputError, match=r"network\.onnx: the file is damaged"):
        Policy.load(folder)


def test_loading_a_policy_imports_nothing_that_its_files_name(tmp_path, monkeypatch):
    folder = shutil.copytree(FIXTURE, tmp_path / "policy")
    (folder / "planted.py").write_text("Net = None")
    monkeypatch.syspath_prepend(folder)
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["network"]["name"] = manifest["training"]["network"] = "planted:Net"
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert simulate("biowild", agents=f"policy:{folder}", games=2).games == 2 and "planted" not in sys.modules


class Returning(nn.Linear):
    def __init__(self, change):
        super().__init__(*V0)
        self.change = change

    def forward(self, x):
        return self.change(super().forward(x))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            {"network": nn.Linear(V0[0], 5)},
            r"Linear must return logits of shape \(\d+, 94\).*returned \(\d+, 5\)",
        ),
        ({"network": Returning(lambda y: (y, y))}, r"Returning must return .* It returned \(\d+, 94\) and"),
        ({"network": nn.Linear(5, 94)}, r"Linear failed on observations of shape"),
        ({"network": Returning(lambda y: y * torch.nan)}, "Returning gave NaN among its logits"),
        (
            {"network": Returning(lambda y: (y, y[:, 0] / 0))},
            "Returning gave NaN or infinity among its values",
        ),
        (
            {"network": Returning(lambda y: y + (y * 0).sqrt())},
            "the gradient of the network Returning is NaN",
        ),
        ({"network": Returning(torch.Tensor.detach)}, "do not depend on its parameters"),
        ({"network": nn.ReLU()}, "ReLU has no parameters to train"),
        ({"network": nn.Linear(2602, 127)}, "It fits the layout v1, so give layout=v1"),
        ({"network": "nets.py"}, "name the network as FILE.py:OBJECT"),
        ({"seeds": [0, 1]}, r"as in seed=\[0, 1, 2\]"),
        ({"network": 3}, "network must be a torch.nn.Module"),
        ({"network": "nowhere:Net"}, "the network nowhere:Net: no module 'nowhere'"),
        ({"network": nn.Linear, "config": {"width": 16}}, "width shapes Wildlab's own network"),
        ({"start": "ppo", "layout": "v1"}, "ppo was made for the layout v0, and this run is in v1"),
        ({"seed": [1, 1]}, "different seeds"),
        ({"callback": 3}, "callback must be a function"),
        ({"extend": True}, "holds no run to extend"),
        ({"decks": "1000", "vary": 1}, "give decks or vary, not both"),
        ({"opponent": ["random@-1", "self"]}, "the weight of random must be a number of 0 or more"),
    ],
)
@pytest.mark.filterwarnings("ignore:The policy will need its code")
def test_bad_input_is_named_by_the_first_step(options, cause, tmp_path, no_export):
    with pytest.raises(InputError, match=cause):
        train("biowild", out=tmp_path, **OWN | {"callback": pytest.fail} | options)


@pytest.mark.parametrize("options", [{"deck": "random:7"}, {"decks": "7,1000"}])
def test_training_on_a_test_deck_gets_a_warning_and_so_does_its_benchmark(options, tmp_path):
    with pytest.warns(UserWarning, match=r"trains on the test set \(deck 7\)"):
        run = train("biowild", out=tmp_path, **QUICK | {"steps": 1}, **options)
    later = train("biowild", out=tmp_path / ".later", start=run.policy, **QUICK | {"steps": 1})
    with pytest.warns(UserWarning, match="was trained on the test decks 7"):
        benchmark(agents=later, decks="7", games=2, opponents="random")


def test_each_switch_changes_the_run_and_the_resets_stay_off(tmp_path, monkeypatch):
    monkeypatch.setattr(ppo, "REVIVAL_ITERATIONS", 1)
    monkeypatch.setattr(ppo.Model, "revive", lambda *_: revived.append(name))
    revived, digests = [], {}
    for name, value in {"clip": 0.2, "muon": False, "points": 0, "resets": False}.items():
        config = QUICK["config"] | {name: value, "learning_rate": 0.008}
        digests[name] = train(
            "biowild", out=tmp_path / name, **QUICK | {"config": config, "steps": 1}
        ).policy.digest
    assert len({digests[name] for name in ("clip", "muon", "points")}) == 3
    assert revived == ["clip", "muon", "points"]


def test_a_run_is_extended_and_its_snapshots_are_opponents_in_a_pool(tmp_path, run_cli):
    heard = []
    first = train("biowild", out="a", callback=heard.append, snapshots=2, **QUICK)
    assert [now.number for now in heard] == list(range(1, len(heard) + 1)) and heard[-1].steps == first.steps
    assert heard[-1].policy().digest == first.policy.digest == first.snapshots[-1].digest
    assert len(first.snapshots) == 2 and "entropy" in heard[0].figures
    with pytest.raises(InputError, match=r"steps is '3000' there and '6000' here.*with extend"):
        train("biowild", out="a", **QUICK | {"steps": 6000})
    with pytest.raises(InputError, match=r"already has .* give a larger budget"):
        train("biowild", out="a", extend=True, **QUICK | {"steps": 2000})
    longer = train("biowild", out="a", extend=True, **QUICK | {"steps": 6000})
    assert longer.steps >= 6000 and longer.curve[: len(first.curve)].equals(first.curve)
    assert longer.policy.manifest["training"]["finished"] and len(longer.final) == 2

    early = first.snapshots[0].name
    pool = [word for name in ("self@2", "heuristic", f"{early}@1") for word in ("--opponent", name)]
    result = json.loads(
        run_cli(
            "train",
            "biowild",
            "--out",
            "b",
            "--steps",
            1,
            "--games",
            20,
            "--ppo",
            "batch=512",
            *pool,
            "--json",
        ).out
    )
    assert result["training"]["opponent"] == f"self@0.5, heuristic@0.25, {early}@0.25"
    assert [row["opponent"] for row in result["final"]] == ["heuristic", early]


def test_several_seeds_give_a_mean_curve_with_students_interval_over_them(tmp_path):
    runs = train("biowild", out=tmp_path / "all", seed=[0, 1, 2], opponent="random", **QUICK)
    assert (
        runs[1].policy.digest
        == train("biowild", out=tmp_path / "one", seed=1, opponent="random", **QUICK).policy.digest
    )
    ends = [run.final.win_rate[0] for run in runs]
    students, wilsons = stats.ttest_1samp(ends, 0).confidence_interval(), wilson(np.mean(ends), 120)
    expected = np.mean(ends), max(min(students.low, wilsons.low), 0), min(max(students.high, wilsons.high), 1)
    assert tuple(runs.final.loc[0, ["win_rate", "ci_low", "ci_high"]]) == pytest.approx(expected)
    assert (runs.curve.ci_high - runs.curve.ci_low).min() > 0.15
    assert len(runs.plot().axes[0].lines[0].get_xdata()) == 21 and runs[0].plot().axes[0].lines
    scores = benchmark(agents=f"policy:{tmp_path / 'all'}", decks="0-1", games=2, opponents="random").scores
    assert scores.loc[0, ["seeds", "decks", "games"]].tolist() == [3, 2, 12]
