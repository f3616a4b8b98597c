"""Stored games are used again only for the agent that played them."""

import functools
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import torch

from game_core import InputError
from tests.beginners import balance
from tests.verbs.test_runs import contents
from tests.verbs.test_train import QUICK
from wildlab import Policy, Search, exploit, load_game, simulate, train
from wildlab.agents import sources
from wildlab.agents.identity import TRUST, identity_of
from wildlab.runner import lockstep

pytestmark = pytest.mark.filterwarnings("ignore:.*holds this run")
SMALL = {"deck": "six", "games": 96}  # Three chunks.
SETTINGS = {"last": False}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(lockstep, "GAMES_AT_ONCE", 4)
    monkeypatch.setitem(SETTINGS, "last", False)


@pytest.fixture
def asked(monkeypatch):
    """Counts the questions to agents, where no agent can see the count."""
    questions, ask = [], lockstep.ask
    monkeypatch.setattr(lockstep, "ask", lambda *args: questions.append(1) or ask(*args))
    return questions


def choose(turn, last):
    return (turn.masks * np.arange(1, turn.masks.shape[1] + 1) ** (1.0 if last else -1.0)).argmax(axis=1)


class Weighted:
    def __init__(self):
        self.weights = np.zeros(3)

    def act(self, turn):
        return choose(turn, self.weights[0])


class Network(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.weights = torch.nn.Parameter(torch.zeros(3), requires_grad=False)

    def act(self, turn):
        return choose(turn, self.weights[0])


class Locked(Weighted):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()


def by_global(turn):
    return choose(turn, SETTINGS["last"])


def changeable(kind, folder):
    """An agent, and a function that changes its play."""
    if kind == "global":
        return by_global, lambda: SETTINGS.update(last=True)
    if kind == "closure":
        weights = [0]
        return lambda turn: choose(turn, weights[0]), lambda: weights.insert(0, 1)
    if kind == "file":
        flag = str(folder / "flag")
        return lambda turn: choose(turn, os.path.exists(flag)), Path(flag).touch
    agent = {"array": Weighted, "torch": Network, "locked": Locked}[kind]()
    return agent, lambda: agent.weights.__setitem__(0, 1)


@pytest.mark.filterwarnings("ignore:It cannot be told")
@pytest.mark.parametrize("kind", ["array", "torch", "global", "closure", "file", "locked"])
def test_a_changed_agent_is_refused_and_an_unchanged_one_resumes(kind, tmp_path):
    agent, change = changeable(kind, tmp_path)
    run = functools.partial(simulate, "biowild", agents=[agent, "random"], out=tmp_path / "r", **SMALL)
    first, files = run().to_dict(), contents(tmp_path / "r")
    (tmp_path / "r" / "chunks" / "games-00000002.json.gz").unlink()
    with pytest.warns(UserWarning):
        assert run().to_dict() == first and contents(tmp_path / "r") == files
    change()
    with pytest.raises(InputError, match=rf"r holds another run: \S+ now plays its games otherwise.*{TRUST}"):
        run()
    assert contents(tmp_path / "r") == files


def test_how_much_is_played_again_depends_on_how_well_the_agent_is_known(tmp_path, asked, monkeypatch):
    def questions(agent, folder):
        asked.clear()
        simulate("biowild", agents=[agent, "random"], out=tmp_path / folder, **SMALL)
        return len(asked)

    vouching = Locked()
    vouching.digest = "version 1"
    every = questions(vouching, "vouched")
    assert questions(vouching, "vouched") == 0
    assert questions(Weighted(), "examined") == every and 0 < questions(Weighted(), "examined") < every / 2
    assert questions(Locked(), "unknown") == every
    with pytest.warns(UserWarning, match="cannot be told whether Locked is still the agent"):
        assert questions(Locked(), "unknown") == every
    monkeypatch.setenv(TRUST, "1")
    assert questions(Locked(), "unknown") == 0


@pytest.mark.filterwarnings("ignore:It cannot be told")
def test_a_change_that_shows_only_in_a_late_game_is_found(tmp_path):
    class Late:
        seeds = ()

        def act(self, turn):
            return np.where(np.isin(turn.seeds, self.seeds), choose(turn, True), choose(turn, False))

    seen = []
    simulate(
        "biowild", agents=[lambda turn: seen.extend(turn.seeds) or choose(turn, False), "random"], **SMALL
    )
    run = functools.partial(simulate, "biowild", agents=[Late(), "random"], out=tmp_path, **SMALL)
    run()
    Late.seeds = seen[-40:]
    with pytest.raises(InputError, match="now plays its games otherwise"):
        run()


@pytest.mark.filterwarnings("ignore:It cannot be told")
def test_the_lab_checks_its_second_agent_too(tmp_path):
    agent = Weighted()
    options = {
        "deck": "six",
        "games": 40,
        "stronger": agent,
        "skip": "removals,abilities,restrictions,rulings",
    }
    balance("biowild", out=tmp_path, **options)
    agent.weights += 1
    with pytest.raises(InputError, match="Weighted now plays its games otherwise"):
        balance("biowild", out=tmp_path, **options)


def test_what_wildlab_did_not_name_or_write_is_a_users_agent():
    class Greedy(Policy):
        temperature = 1

    shipped, renamed = Policy.shipped(load_game("biowild")), Search(5)
    renamed.name = "mine"
    assert identity_of([shipped, Search(5), "random", None]) is None and identity_of([renamed])
    greedy = Greedy(shipped.network, shipped.manifest)
    before = identity_of([greedy])
    greedy.temperature = 0
    assert not before.declared and before.digest != identity_of([greedy]).digest


def test_an_agent_is_known_again_in_another_process(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import dataclasses, enum, functools, logging, numpy as np\n"
        "LOG, Mood = logging.getLogger('mine'), enum.Enum('Mood', 'calm wild')\n"
        "@functools.cache\ndef helper(): return {'a', 'b', 'c', 'd'}\n"
        "@dataclasses.dataclass\nclass Bot:\n"
        "    names: frozenset = frozenset('abcdef')\n    mood: Mood = Mood.calm\n"
        "    rng = np.random.default_rng(1)\n"
        "    @property\n    def size(self): return len(helper())\n"
        "    @classmethod\n    def made(cls): return cls()\n"
        "    def act(self, turn): LOG.info('x'); return turn.masks.argmax(axis=1)\n"
    )
    script = "import mine, wildlab.agents.identity as i; print(i.identity_of([mine.Bot()]).digest)"
    digests = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    }
    assert len(digests) == 1 and len(digests.pop().strip()) == 16


def test_a_named_agent_plays_its_edited_code_in_the_same_process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("edited_bot.py").write_text(
        "from edited_helper import LAST\nfrom tests.verbs.test_agent_identity import choose\n"
        "def bot(turn): return choose(turn, LAST)\n"
    )
    for last in (0, 1):
        Path("edited_helper.py").write_text(f"LAST = {last}\n")
        named = simulate("biowild", agents="edited_bot:bot,random", **SMALL)
        expected = simulate("biowild", agents=[functools.partial(choose, last=last), "random"], **SMALL)
        assert named.players["mean_points"].tolist() == expected.players["mean_points"].tolist()


@pytest.mark.parametrize("kind", ["array", "file", "locked"])
@pytest.mark.parametrize("verb", ["train", "exploit"])
def test_training_goes_on_only_against_the_same_opponent(verb, kind, tmp_path, monkeypatch):
    monkeypatch.setattr(lockstep, "GAMES_AT_ONCE", 2048)
    agent, change = changeable(kind, tmp_path)
    options = QUICK | {"steps": 500, "deck": "six", "out": tmp_path / "r"}
    if verb == "train":
        run = functools.partial(train, "biowild", opponent=agent, **options)
    else:
        run = functools.partial(exploit, "biowild", agent, method="train", **options)
    first, files = run().to_dict(), contents(tmp_path / "r")
    if kind != "locked":
        assert run().to_dict() == first
        change()
    causes = {"array": "has changed", "file": "now plays otherwise", "locked": "cannot be examined"}
    with pytest.raises(InputError, match=causes[kind]):
        run()
    monkeypatch.setenv(TRUST, "1")
    assert run().to_dict() == first and contents(tmp_path / "r") == files


@pytest.mark.parametrize(
    "body",
    [
        "def act(turn): import reached; return reached.V",
        "def act(turn): from reached import V; return V",
        "import reached\ndef act(turn): return getattr(reached, 'V')",
        "import reached\ndef act(turn, settings=reached): return settings.V",
        "from reached import V\ndef act(turn): return globals()['V']",
    ],
)
def test_a_helper_module_counts_however_it_is_reached(body, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    digests = []
    for value in (0, 0, 1):
        (tmp_path / "reached.py").write_text(f"V = {value}\n")
        exec(body, scope := {"__name__": "mine"})
        digests.append(identity_of([scope["act"]]).digest)
        sources.forget(["reached"])
    assert None is not digests[0] == digests[1] != digests[2]
