import json
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import torch

from game_core import Batch, InputError, load_game
from tests.agents.builders import Acting, advance, by_seed, turn_of
from tests.core.toy_games import DARE, FACES
from wildlab import simulate, sweep
from wildlab.agents.lineup import line_up
from wildlab.runner import lockstep
from wildlab.runner.chunks import Chunk
from wildlab.runner.engine import Engine
from wildlab.runner.games import SimulationJob, played
from wildlab.runner.lockstep import play_in_step
from wildlab.runner.threads import Threads
from wildlab.storage.writer import plain

MODULE = """
import numpy as np

def first(turn):
    return turn.masks.argmax(axis=1)

class First:
    def act(self, turn):
        return first(turn)

instance = First()
number = 3

def cheat(turn):
    return turn.masks.argmin(axis=1)

def short(turn):
    return first(turn)[1:]

def broken(turn):
    return 1 / 0
"""


@pytest.fixture
def module(run_cli, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("MyBots.py").write_text(MODULE)
    yield
    sys.modules.pop("MyBots", None)


@pytest.mark.parametrize(
    ("game", "agents"), [("biowild", "heuristic,random"), ("dei", "heuristic,random,automa:fauns")]
)
def test_games_in_step_are_the_compiled_runners_games(game, agents):
    setup, lineup = line_up(load_game(game).setup(), agents)
    stepped, compiled = (Chunk(setup, lineup, 4, 6, 37, holdings=True) for _ in range(2))
    play_in_step(stepped)
    assert plain(stepped.sums()) == plain(played(compiled).sums())
    assert stepped.held.any() and (stepped.held == compiled.held).all()


def test_results_do_not_depend_on_how_games_are_batched(monkeypatch):
    setup, lineup = line_up(DARE.setup(seats=3), [Acting(by_seed), "heuristic", Acting(by_seed)])
    whole = Engine(Threads(1)).run("", SimulationJob(setup, lineup, 1), 100)
    monkeypatch.setattr(lockstep, "GAMES_AT_ONCE", 7)
    parts = Engine(Threads(2)).run("", SimulationJob(setup, lineup, 1), 30)
    parts.add(Engine(Threads(2)).run("", SimulationJob(setup, lineup, 1, start=30), 70))
    assert plain(whole.sums) == plain(parts.sums)


def test_an_agent_that_imagines_can_play_as_the_heuristic_does():
    def act(turn):
        scores = turn.imagine().advise()
        noise = [np.random.default_rng(seed).random(scores.shape[1]) for seed in turn.seeds]
        return (scores + noise).argmax(axis=1)

    player = simulate("biowild", games=600, agents=[Acting(act), "heuristic"]).players.iloc[0]
    assert player.agent == "Acting"
    assert player.ci_low < 0.5 < player.ci_high


def test_an_agent_can_remember_by_game_and_seat(monkeypatch):
    """Cards placed, as the observation has them, against the agent's own count of its choices."""
    monkeypatch.setattr(lockstep, "GAMES_AT_ONCE", 8)
    choices, starts = {}, []

    def act(turn):
        placed = load_game("biowild").observation.blocks(turn.observations)["progress"][:, 0] * 9
        for key, new, cards in zip(
            zip(turn.game_ids, turn.seats, strict=True), turn.new_game, placed, strict=True
        ):
            choices[key] = 0 if new else choices[key] + 1
            assert round(cards) == min(choices[key], 9)
        starts.append(turn.new_game.sum())
        return by_seed(turn)

    simulate("biowild", games=20, agents=Acting(act))
    assert sum(starts) == 40


def test_imagined_games_hide_what_the_seat_cannot_know():
    batch = advance(Batch("biowild", 6, seed=0), 24)
    twin = batch.copy()
    twin.redeal(seed=1)
    turn, rows = turn_of(batch), [3, 0, 3, 3, 5]
    worlds, others = turn.imagine(rows), turn_of(twin).imagine(rows)
    assert np.array_equal(worlds.observe(), turn.observations[rows])
    assert np.array_equal(worlds.masks(), turn.masks[rows])
    texts = [worlds.render(game) for game in range(5)]
    assert texts == [others.render(game) for game in range(5)]
    assert len({batch.render(3), texts[0], texts[2], texts[3], turn.imagine([3], seed=1).render(0)}) == 5
    assert turn.imagine([3, 3]).render(1) == texts[2]
    for each in (worlds, others):
        advance(each, 150)
    assert worlds.finished.all() and np.array_equal(worlds.points, others.points)
    with pytest.raises(InputError, match="rows from 0 to 5"):
        turn.imagine([6])


def test_guesses_are_uniform():
    dice = turn_of(Batch(DARE, 1, seed=0)).imagine([0] * 4000).observe(1)[:, 0]
    assert np.bincount(dice.astype(int)) / 4000 == pytest.approx([1 / FACES] * FACES, abs=0.03)


def test_two_objects_of_one_class_are_paired_and_can_be_named():
    result = simulate("biowild", games=4, agents=[Acting(by_seed), Acting(by_seed)])
    assert result.paired
    named = simulate("biowild", games=4, agents={"mine": Acting(by_seed), "theirs": "random"})
    assert named.players.agent.tolist() == ["mine", "theirs"]
    frame = sweep("biowild", {"agents": [[Acting(by_seed), "random"], "mcts:2"]}, games=4)
    assert frame.agents.tolist() == ["Acting,random"] * 2 + ["mcts:2"] * 2


def test_a_function_a_class_an_instance_and_a_file_are_all_agents(run_cli, module):
    names = ["MyBots:first", "MyBots:First", "MyBots:instance", "./MyBots.py:first"]
    runs = [
        run_cli("simulate", "biowild", "--games", 20, "--agents", f"{name},random", "--json")
        for name in names
    ]
    players = [json.loads(run.out)["players"][0] for run in runs]
    assert [player.pop("agent") for player in players] == names
    assert all(one == other for one, other in pairwise(players))


@pytest.mark.parametrize(
    "verb",
    [
        ("simulate", "biowild", "--games", 4, "--agents", "random,{}"),
        ("tournament", "biowild", "--games", 4, "--agents", "random,{}"),
        ("train", "biowild", "--steps", 1, "--out", "run", "--opponent", "{}"),
        ("exploit", "biowild", "--steps", 1, "--agent", "{}"),
    ],
    ids=lambda verb: verb[0],
)
def test_an_illegal_action_names_the_agent_and_the_seed_in_every_verb(run_cli, module, verb):
    run = run_cli(*(str(word).format("MyBots:cheat") for word in verb))
    assert run.code == 2
    assert "MyBots:cheat: action" in run.err and " of seed " in run.err and "legal: [" in run.err


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("MyBots:short", "the agent MyBots:short must return 4 whole-number actions, not shape (3,)"),
        ("MyBots:short", "game 0 of seed 7"),
        ("MyBots:broken", "failed in act: ZeroDivisionError: division by zero"),
        ("MyBots:broken", "MyBots.py, line 21"),
        ("MyBots:frist", "Did you mean 'First'"),
        ("MyBots:number", "has no act(turn)"),
        ("NoBots:first", "no module 'NoBots'"),
        ("NoBots.py:first", "no file 'NoBots.py'"),
        ("mcts", "as in mcts:100"),
        ("mcts:many", "as in mcts:100"),
        ("mcts:0", "from 1 to 100,000"),
        ("policy:", "needs its folder"),
        ("policy:nowhere", "no such folder"),
        ("pppo", "Did you mean 'ppo'"),
    ],
)
def test_a_bad_agent_is_named_with_the_cause(run_cli, module, name, message):
    run = run_cli("simulate", "biowild", "--games", 4, "--seed", 7, "--agents", f"{name},random")
    assert (run.code, run.out) == (2, "")
    assert message in run.err and "Traceback" not in run.err


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("typo.py", "def act(:", "failed to load: SyntaxError"),
        ("needy.py", "import not_installed", "No module named 'not_installed'"),
        ("needy.py", "import not_installed", "Folders searched: "),
        ("json.py", MODULE, "an installed module hides your json.py"),
    ],
)
def test_a_module_that_cannot_be_loaded_says_why(run_cli, module, file, text, message):
    Path(file).write_text(text)
    run = run_cli("simulate", "biowild", "--agents", f"{Path(file).stem}:first")
    assert run.code == 2 and message in run.err


def test_what_an_agent_prints_stays_out_of_the_json(run_cli, module):
    Path("chatty.py").write_text(
        "print('hello')\ndef act(turn): print('hm'); return turn.masks.argmax(axis=1)"
    )
    run = run_cli("simulate", "biowild", "--games", 2, "--agents", "chatty.py:act", "--json")
    assert json.loads(run.out)["games"] == 2 and "hello\nhm" in run.err


def test_a_function_is_an_agent_and_a_tensor_an_answer():
    def tensor(turn):
        return torch.from_numpy(by_seed(turn))

    one, other = (simulate("biowild", games=20, agents=[act, act]) for act in (by_seed, tensor))
    assert other.players.agent[0] == "tensor" and not other.paired
    assert one.seats.equals(other.seats)
    with pytest.raises(InputError, match=r"not shape \(2,\) of float32"):
        simulate("biowild", games=2, agents=lambda turn: torch.ones(2, requires_grad=True))
    with pytest.raises(InputError, match="Acting is a class"):
        simulate("biowild", games=2, agents=Acting)


def test_an_agents_check_gives_notes():
    agent = Acting(by_seed)
    agent.check = lambda setup: f"made for {setup.seats}"
    with pytest.warns(UserWarning, match="made for 2"):
        assert simulate("biowild", games=2, agents=agent).notes == ("made for 2",)
    agent.check = lambda setup: True
    with pytest.raises(InputError, match="check must return a list of notes"):
        simulate("biowild", games=2, agents=agent)


def test_changing_its_masks_does_not_let_an_agent_cheat():
    def act(turn):
        masked = turn.masks.argmin(axis=1)
        turn.masks[:] = 1
        return masked

    with pytest.raises(InputError, match="is masked in game 0 of seed 0"):
        simulate("biowild", games=2, agents=Acting(act))
