"""Wildlab inside a project that has an `agents` and an `experiments` of its own.

`.ci/installed` runs these tests against the wheel too, with WILDLAB_TESTED_PYTHON naming its interpreter.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PYTHON = os.environ.get("WILDLAB_TESTED_PYTHON", sys.executable)
# An editable Wildlab comes after every folder. This puts the checkout on the path, as a wheel would be.
AS_A_WHEEL = {"PYTHONPATH": str(Path(__file__).parents[2])} if sys.executable == PYTHON else {}
BOT = "OWNER = 'user'\n\ndef bot(turn):\n    return turn.masks.argmax(axis=1)\n"
# The user's modules have names that Wildlab's own `agents` and `experiments` released.
FILES = {
    "agents/ppo.py": BOT,
    "agents/search.py": BOT,
    "agents/lineup.py": BOT,
    "experiments/runner.py": BOT,
    "experiments/simulate.py": BOT,
}
THEIRS = """
import agents.ppo, experiments.runner
from agents import lineup, search
from experiments import simulate
assert {module.OWNER for module in (agents.ppo, experiments.runner, lineup, search, simulate)} == {"user"}
"""
OURS = """
import gymnasium, wildlab
for opponent in ("ppo", "mcts:2", "agents.ppo:bot"):
    gymnasium.make("biowild_env:BioWild-v0", opponent=opponent, seat=1).reset(seed=0)
assert wildlab.simulate("biowild", games=200, agents="ppo,agents.ppo:bot").players.ci_low[0] > 0.5
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def run(folder, *command, code=0, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=inherited | variables, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return done


def wildlab(folder, *words, **options):
    return run(folder, Path(PYTHON).with_name("wildlab"), *words, **options)


@pytest.fixture(params=["packages", "plain folders"])
def project(request, tmp_path):
    marks = {f"{name}/__init__.py": "" for name in ("agents", "experiments")}
    return write(tmp_path, FILES | (marks if request.param == "packages" else {}))


@pytest.mark.parametrize("script", [THEIRS + OURS, OURS + THEIRS], ids=["theirs first", "ours first"])
def test_a_script_gets_the_users_modules_and_wildlabs_agents(project, script):
    run(write(project, {"main.py": script}), PYTHON, "main.py")


def test_the_command_line_plays_the_users_agent(project):
    words = "simulate", "biowild", "--games", "20", "--json", "--agents"
    by_module, by_file = (
        json.loads(wildlab(project, *words, f"{name}:bot,mcts:2").stdout)["players"]
        for name in ("agents.ppo", "agents/ppo.py")
    )
    assert by_module[0]["agent"] == "agents.ppo:bot" and by_module[1] == by_file[1]


def test_the_users_module_is_a_command(project):
    write(project, {"experiments/runner.py": "import wildlab; print('mine', wildlab.game_names()[0])"})
    assert run(project, PYTHON, "-m", "experiments.runner").stdout == "mine biowild\n"
    write(project, {"experiments/__main__.py": "from . import runner"})
    assert run(project, PYTHON, "-m", "experiments").stdout == "mine biowild\n"


def test_a_missing_agent_is_told_with_the_folders_searched(project):
    error = wildlab(project, "simulate", "biowild", "--agents", "agents.dqn:bot", code=2).stderr
    assert "no module 'agents.dqn'" in error and f"Folders searched: {project / 'agents'}" in error


def test_a_single_file_called_agents_is_the_users(tmp_path):
    write(tmp_path, {"agents.py": BOT})
    assert (
        "agents:bot"
        in wildlab(tmp_path, "simulate", "biowild", "--games", "2", "--agents", "agents:bot").stdout
    )


def test_a_package_that_lies_later_on_the_path_is_the_users(tmp_path):
    """As an editable install of the user's project does."""
    write(tmp_path / "src", {"agents/__init__.py": BOT, "agents/ppo.py": BOT})
    script = "import sys; sys.path.append('src'); import agents.ppo; print(agents.OWNER, agents.ppo.OWNER)"
    assert run(tmp_path, PYTHON, "-c", script).stdout == "user user\n"


def test_folders_of_results_leave_the_released_names_working(tmp_path):
    write(tmp_path, {"experiments/runs/first.csv": "", "agents/policy/weights.bin": ""})
    script = """
from experiments import simulate
from experiments.runs import prepare
from agents.policy import Policy
import wildlab
assert simulate is wildlab.simulate and Policy is wildlab.Policy
"""
    run(tmp_path, PYTHON, "-c", script, **AS_A_WHEEL)


@pytest.mark.parametrize("module", ["agents.ppo", "agents.search", "experiments.runner"])
def test_from_the_wrong_folder_a_name_that_wildlab_released_is_not_found(tmp_path, module):
    error = wildlab(tmp_path, "simulate", "biowild", "--agents", f"{module}:bot", code=2).stderr
    assert f"no module '{module}'" in error and str(tmp_path) in error.partition("Folders searched")[2]


def test_the_users_package_comes_before_a_library_of_its_name(tmp_path):
    library = write(tmp_path / "library", {"agents/__init__.py": ""})
    files = {"agents/__init__.py": "", "agents/base.py": BOT, "agents/mine.py": "from .base import bot"}
    words = "simulate", "biowild", "--games", "2", "--agents", "agents.mine:bot"
    assert "agents.mine:bot" in wildlab(write(tmp_path / "project", files), *words, PYTHONPATH=library).stdout


def test_a_plain_folder_that_only_a_path_hook_knows_is_the_users(tmp_path):
    """That is how setuptools makes an editable install of one."""
    write(tmp_path / "project", FILES)
    script = """
import importlib.machinery as m, sys
def hook(entry):
    if entry != "editable":
        raise ImportError
    return m.FileFinder("project", (m.SourceFileLoader, [".py"]))
sys.path_hooks.insert(0, hook)
sys.path.append("editable")
"""
    run(tmp_path, PYTHON, "-c", script + THEIRS, **AS_A_WHEEL)
