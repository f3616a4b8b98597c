import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
import torch
from filelock import FileLock
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from game_core import InputError, load_game
from tests.agents.builders import Acting, by_seed, random_policy, save
from tests.core.toy_games import DARE, RELAY
from wildlab import Policy, exploit, simulate, train
from wildlab.agents.solvers.exact import exploitability
from wildlab.agents.training.ppo import Learner
from wildlab.storage.tensors import read_tensors
from wildlab.verbs import training

pytestmark = pytest.mark.filterwarnings("ignore:Resuming")

FIXTURE = Path(__file__).parents[1] / "fixtures" / "training-1"
CONFIG = {"width": 8, "layers": 2, "batch": 1024, "minibatch": 512, "pool": 1}
QUICK = {"steps": 6000, "games": 100, "config": CONFIG}
FLAGS = ["--games", 100, *(word for name, value in CONFIG.items() for word in ("--ppo", f"{name}={value}"))]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train("biowild", out=tmp_path_factory.mktemp("runs") / "first", **QUICK)


def test_a_run_leaves_a_policy_a_curve_and_tensorboard_logs(run):
    manifest = json.loads((run.folder / "manifest.json").read_text())
    assert (manifest["format"], manifest["game"], manifest["stand_ins"]) == (1, "biowild", True)
    assert manifest["content_digest"] == run.setup.digest
    assert manifest["training"]["finished"] and manifest["training"]["recipe"]["width"] == 8
    assert 6000 <= run.steps == manifest["training"]["done"]["steps"] < 7500
    curve = pd.read_csv(run.folder / "curve.csv")
    pd.testing.assert_frame_equal(curve.drop(columns="stand_ins"), run.curve)
    assert (curve.steps.min(), curve.steps.max()) == (0, run.steps)
    assert run.final.opponent.tolist() == ["random", "heuristic"]
    assert ((curve.ci_low <= curve.win_rate) & (curve.win_rate <= curve.ci_high) & (curve.games == 100)).all()
    assert (run.folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    logs = EventAccumulator(str(run.folder / "tensorboard")).Reload()
    logged = [point.value for point in logs.Scalars("win_rate/random")]
    assert logged == pytest.approx(curve.query("opponent == 'random'").win_rate.tolist())
    assert logs.Scalars("ppo/entropy")[-1].step == run.steps
    assert "Stand-ins" in repr(run) and f"policy:{run.folder}" in repr(run)


def test_a_finished_run_is_given_back_untouched(run):
    before = contents(run.folder)
    with pytest.warns(UserWarning, match="finished, so these are its saved results"):
        assert train("biowild", out=run.folder, threads=1, **QUICK).to_dict() == run.to_dict()
    assert contents(run.folder) == before


def test_a_finished_runs_policy_is_restored_only_if_it_cannot_be_read(run, tmp_path):
    folder = save(random_policy(run.setup), shutil.copytree(run.folder, tmp_path / "run"))
    before = contents(folder)
    with pytest.warns(UserWarning, match="replaced by another"):
        train("biowild", out=folder, **QUICK)
    assert contents(folder) == before
    (folder / "policy.safetensors").write_bytes(b"")
    with pytest.warns(UserWarning, match="restored from the checkpoint"):
        assert train("biowild", out=folder, **QUICK).policy.digest == run.policy.digest


def test_a_run_against_an_agent_that_was_edited_is_another_run(run_cli):
    flags = "exploit", "biowild", "--agent", "bot.py:act", "--steps", 1, "--out", "run", *FLAGS
    Path("bot.py").write_text("def act(turn): return turn.masks.argmax(axis=1)")
    assert run_cli(*flags).code == 0
    Path("bot.py").write_text("def act(turn): return turn.masks.cumsum(axis=1).argmax(axis=1)")
    assert "its opponent differs" in run_cli(*flags).err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "seed is '0' there and '1' here"),
        ({"steps": 9000}, "steps is '6000' there"),
        ({"opponent": "random"}, "opponent is 'self' there"),
        ({"deck": "six"}, "its content differs"),
        ({"config": CONFIG | {"entropy": 0.3}}, "entropy is"),
    ],
)
def test_another_run_is_never_overwritten(run, change, cause):
    before = contents(run.folder)
    with pytest.raises(InputError, match=f"holds another run: {cause}"):
        train("biowild", out=run.folder, **QUICK | change)
    assert contents(run.folder) == before


def test_a_folder_with_other_files_or_another_writer_is_refused(run, tmp_path):
    (tmp_path / "manifest.json").write_text("mine")
    with pytest.raises(InputError, match=r"other files, such as manifest\.json"):
        train("biowild", out=tmp_path, **QUICK)
    with pytest.raises(InputError, match="cannot be written"):
        train("biowild", out=tmp_path / "manifest.json", **QUICK)
    assert contents(tmp_path) == {tmp_path / "manifest.json": b"mine"}
    with FileLock(run.folder / ".lock"), pytest.raises(InputError, match="another process"):
        train("biowild", out=run.folder, **QUICK)


def test_a_damaged_checkpoint_is_refused_and_the_policy_kept(run, tmp_path):
    folder = shutil.copytree(run.folder, tmp_path / "run")
    (folder / "checkpoint.safetensors").write_bytes((folder / "checkpoint.safetensors").read_bytes()[:-9])
    with pytest.raises(InputError, match=r"checkpoint\.safetensors: the file is truncated"):
        train("biowild", out=folder, **QUICK)
    assert Policy.load(folder).digest == run.policy.digest


def test_a_killed_run_resumes_to_the_uninterrupted_result(run_cli, tmp_path):
    flags = ["train", "biowild", "--steps", 12000, *FLAGS]
    hang = (
        "import time; from agents.ppo import Learner; from experiments import cli, training\n"
        "training.CHECKPOINT_SECONDS, iterate = 0, Learner.iterate\n"
        "def slow(self, *given):\n"
        "    if self.iterations == 4: open('there', 'w').close(); time.sleep(600)\n"
        "    return iterate(self, *given)\n"
        "Learner.iterate = slow; cli.main()"
    )
    with subprocess.Popen([sys.executable, "-c", hang, *map(str, flags), "--out", "killed"]) as process:
        while process.poll() is None and not Path("there").exists():
            time.sleep(0.05)
        process.kill()
    halfway = Policy.load("killed").manifest["training"]
    assert 0 < halfway["done"]["steps"] < 12000 and not halfway["finished"]
    curves = []
    for out in ("killed", "whole"):
        assert run_cli(*flags, "--out", out).code == 0
        curves.append(pd.read_csv(f"{out}/curve.csv").drop(columns="seconds"))
    assert Policy.load("killed").digest == Policy.load("whole").digest
    assert curves[0].equals(curves[1])


def test_a_full_disk_leaves_the_last_checkpoint_whole(run, tmp_path, monkeypatch):
    writes = iter(range(1000))

    def fsync(file):
        if next(writes) == 8:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(training, "CHECKPOINT_SECONDS", 0)
        patch.setattr("os.fsync", fsync)
        with pytest.raises(InputError, match="cannot be written: No space"):
            train("biowild", out=tmp_path, **QUICK)
    assert train("biowild", out=tmp_path, **QUICK).policy.digest == run.policy.digest


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize(("presses", "saved"), [(1, True), (2, False)])
def test_ctrl_c_saves_the_iteration_unless_it_is_pressed_again(run_cli, monkeypatch, presses, saved):
    iterate = Learner.iterate

    def interrupted(*given):
        for _ in range(presses):
            signal.raise_signal(signal.SIGINT)
        return iterate(*given)

    monkeypatch.setattr(Learner, "iterate", interrupted)
    stopped = run_cli("train", "biowild", "--out", "run", *FLAGS)
    assert stopped.code == 130 and "The same command goes on" in stopped.err
    assert (Policy.load("run").manifest["training"]["done"]["steps"] > 0) == saved
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert "Resuming run from" in run_cli("train", "biowild", "--out", "run", *FLAGS).err


def test_a_checkpoint_in_format_1_resumes(tmp_path):
    folder = shutil.copytree(FIXTURE, tmp_path / "run")
    _, facts = read_tensors(folder / "checkpoint.safetensors")
    assert 0 < facts["learner"]["steps"] < 6000
    result = train("biowild", out=folder, **QUICK | {"config": facts["command"]["recipe"]})
    assert result.steps >= 6000
    assert result.curve.to_dict("records")[: len(facts["curve"])] == facts["curve"]


def test_minutes_end_a_run_and_json_stands_alone(run_cli):
    done = run_cli("train", "biowild", "--minutes", 0.005, "--out", "run", "--json", "--vary", 1, *FLAGS)
    summary = json.loads(done.out)
    assert summary["training"]["done"]["seconds"] >= 0.3 and summary["training"]["vary"] == 1
    assert (
        summary["stand_ins"] and summary["policy"] == "policy:run" and len(summary["final"][0]["ci95"]) == 2
    )
    assert "steps" in done.err


@pytest.mark.parametrize(
    ("game", "options", "rivals"),
    [
        ("dei", {"opponent": "automa:fauns"}, ["automa:fauns"]),
        ("dei", {"seats": 3, "automas": "chrono", "vary": 1}, ["random", "heuristic"]),
        ("biowild", {"opponent": "mcts:2", "vary": 1}, ["mcts:2"]),
        ("biowild", {"opponent": Acting(by_seed)}, ["Acting"]),
        (RELAY, {}, ["the game"]),
        (DARE, {"seats": 5}, ["random", "heuristic"]),
    ],
)
def test_it_trains_against_anybody_in_any_game(tmp_path, game, options, rivals):
    result = train(game, out=tmp_path, **QUICK | {"steps": 1500, "games": 10} | options)
    assert result.final.opponent.tolist() == rivals
    assert result.policy.check(result.setup) == []


def test_training_goes_on_from_a_start(tmp_path):
    result = train("biowild", out=tmp_path, start="ppo", steps=1, games=200, config={"batch": 1024})
    assert result.curve.query("steps == 0 and opponent == 'random'").ci_low.item() > 0.9


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--minutes", 1, "--steps", 5], "not both"),
        (["--minutes", 0], "minutes must be a number above 0"),
        (["--minutes", "nan"], "minutes must be a number above 0"),
        (["--steps", 0], "steps must be a whole number"),
        (["--vary", -1], "vary must be"),
        (["--ppo", "entorpy=1"], "Did you mean 'entropy'"),
        (["--ppo", "entropy=nan"], "entropy cannot be"),
        (["--ppo", "batch=1000000"], "batch can be at most"),
        (["--device", "abacus"], "the device 'abacus' cannot be used"),
        (["--device", "cuda:99"], "the device 'cuda:99' cannot be used"),
        (["--opponent", "heurstic"], "Did you mean 'heuristic'"),
        (["--start", "random"], "can start from ppo or policy:DIR"),
        (["--start", "ppo", "--ppo", "width=9"], "width must stay"),
        (["--opponent", "random", "--ppo", "sparring=1"], "sparring is for self-play"),
        (["--deck", "missing.csv"], "missing.csv"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(run_cli, flags, cause):
    refused = run_cli("train", "biowild", "--out", "run", *flags)
    assert refused.code == 2 and cause in refused.err
    assert not Path("run").exists()


def test_without_torch_it_says_how_to_install_it(run_cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    refused = run_cli("train", "biowild", "--out", "run")
    assert refused.code == 2 and "needs torch" in refused.err and '".[rl]"' in refused.err
    assert run_cli("exploit", "biowild", "--deck", "four", "--agent", "random", "--method", "exact").code == 0


def test_exact_exploitability_falls_as_ppo_trains(tmp_path):
    """Good play mixes its moves here, so self-play without the magnet circles."""
    setup = load_game("biowild").setup(deck="four")
    config = {"width": 32, "batch": 4096, "minibatch": 512, "points": 0}
    untrained, trained = (
        exploitability(setup, train(setup, out=tmp_path / str(n), steps=n, games=2, config=config).policy)
        for n in (1, 600_000)
    )
    assert trained.exploitability < untrained.exploitability / 2


def test_a_trained_response_comes_close_to_the_exact_one_and_never_passes_it(tmp_path):
    config = {"width": 32, "batch": 2048, "minibatch": 256}
    result = exploit("biowild", "random", deck="four", steps=80_000, games=4000, config=config, out=tmp_path)
    assert result.exact_edge - 0.05 < result.lower_bound < result.exact_edge
    saved = json.loads((tmp_path / "exploit.json").read_text())
    assert saved["trained"]["games"] == 4000 and saved["stand_ins"]
    assert saved["trained"]["edge"] == pytest.approx(saved["trained"]["win_rate"] - 0.5)
    assert saved["exact"]["exploitability"] == pytest.approx(2 * result.exact_edge)
    replayed = simulate(result.setup, games=4000, agents=f"policy:{tmp_path},random").players.iloc[0]
    assert replayed.win_rate == pytest.approx(0.5 + result.edge.value, abs=0.03)
    assert "lower bound" in repr(result) and "Exact" in repr(result)


def test_a_response_that_loses_bounds_the_edge_at_zero(run_cli):
    done = run_cli("exploit", "biowild", "--agent", "heuristic", "--steps", 1, "--json", *FLAGS)
    summary = json.loads(done.out)
    assert summary["trained"]["edge"] < 0 == summary["trained"]["lower_bound"]
    assert summary["exact"] is None


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--agent", "heuristic", "--method", "exact"], "the limit for exact exploitability"),
        (["--agent", "mcts:5", "--method", "exact", "--deck", "four"], "probability of every move"),
        (["--agent", "random", "--method", "exact", "--minutes", 1], "takes no minutes"),
        (["--agent", "random", "--method", "exakt"], "Did you mean 'exact'"),
    ],
)
def test_exploit_refuses_what_it_cannot_do(run_cli, flags, cause):
    refused = run_cli("exploit", "biowild", *flags)
    assert refused.code == 2 and cause in refused.err


@pytest.fixture
def held_open(monkeypatch):
    """By name, how many more times a file cannot be replaced, as on Windows while a program has it open."""
    refusals, replace = {}, Path.replace

    def refusing(source, target):
        refusals[target.name] = refusals.get(target.name, 0) - 1
        if refusals[target.name] >= 0:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    return refusals


def test_a_curve_that_is_open_in_excel_stops_nothing_and_is_written_later(run, tmp_path, held_open):
    held_open.update({"curve.csv": 10**6, "checkpoint.safetensors": 2})
    with pytest.warns(UserWarning, match=r"curve\.csv is open in another program"):
        assert train("biowild", out=tmp_path, **QUICK).policy.digest == run.policy.digest
    held_open.clear()
    with pytest.warns(UserWarning, match="finished"):
        train("biowild", out=tmp_path, **QUICK)
    assert pd.read_csv(tmp_path / "curve.csv")["win_rate"].tolist() == run.curve["win_rate"].tolist()


def test_a_checkpoint_that_stays_open_is_named(tmp_path, held_open):
    held_open["checkpoint.safetensors"] = 10**6
    with pytest.raises(InputError, match=r"checkpoint\.safetensors: .* open in another program.* resumes"):
        train("biowild", out=tmp_path, **QUICK)


@pytest.mark.parametrize("threads", [1, 2])
def test_training_neither_follows_nor_changes_a_notebooks_torch_settings(run, tmp_path, threads):
    torch.set_default_dtype(torch.float64)
    try:
        with torch.no_grad() if threads == 1 else torch.inference_mode():
            trained = train("biowild", out=tmp_path, threads=threads, **QUICK)
            assert not torch.is_grad_enabled() and torch.get_default_dtype() == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)
    assert trained.policy.digest == run.policy.digest
